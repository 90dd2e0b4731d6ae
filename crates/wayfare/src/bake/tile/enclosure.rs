//! Which floors are inside closed solids.
//!
//! A point is, if on the way straight up one at some point has left more solids than one has entered.
//! Real levels repeat faces, leave out hidden ones and mirror props, so where that is in doubt the
//! floor is kept: an island inside a rock does less harm than a missing storey.

use super::facet::Facet;
use crate::{
    geometry::Vec2,
    sort::{Sort, float_key},
};

/// A region is tried at this many spots, and most of them decide.
pub(super) const SPOTS: usize = 5;
/// Off the lines on which levels are drawn, so that the way up passes through no edge.
const ASIDE: Vec2 = Vec2::new(0.013_71, 0.029_37);

/// Where the way up from a spot passes through a solid's surface.
struct Crossing {
    spot: usize,
    height: f32,
    /// 1 where it leaves the solid, and -1 where it enters.
    winding: i32,
    /// It tells one surface from most others.
    seal: f32,
}

/// For each region, from some spots on it with their heights.
pub(super) fn are_in_solids(
    facets: &[Facet],
    regions: impl Iterator<Item = [(Vec2, f32); SPOTS]>,
) -> Vec<bool> {
    let spot =
        |((at, height), number): ((Vec2, f32), usize)| ((at + ASIDE).to_f32(), height, number);
    let mut spots: Vec<_> = regions.flatten().zip(0..).map(spot).collect();
    spots.order_by_key(|&([x, _], _, number)| (float_key(x), number));
    let mut crossings = Vec::new();
    for lid in facets.iter().filter(|facet| facet.is_lid()) {
        let from_left = &spots[spots.partition_point(|spot| spot.0[0] < lid.low[0])..];
        for &([x, z], floor, spot) in from_left.iter().take_while(|spot| spot.0[0] <= lid.high[0]) {
            if (lid.seal < floor) & (floor < lid.top) & (lid.low[1] <= z) & (z <= lid.high[1]) {
                let (winding, height) = (lid.winding_at([x, z].into()), lid.height_at(x, z));
                if winding != 0 && height > floor {
                    crossings.push(Crossing { spot, height, winding, seal: lid.seal });
                }
            }
        }
    }
    // Of two faces that touch, the one that is entered counts first.
    let rank = |crossing: &Crossing| float_key(crossing.height + 0.05 * crossing.winding as f32);
    crossings.order_stably_by_key(|crossing| (crossing.spot, rank(crossing)));
    let mut votes = vec![0; spots.len() / SPOTS];
    for way_up in crossings.chunk_by(|a, b| a.spot == b.spot) {
        votes[way_up[0].spot / SPOTS] += usize::from(starts_inside(way_up));
    }
    votes.into_iter().map(|votes| 2 * votes > SPOTS).collect()
}

/// A surface that was entered cannot be left twice, as a slab with a carpet on it would be. Two faces
/// back to back within one surface, as between stacked boxes, count as none.
fn starts_inside(mut way_up: &[Crossing]) -> bool {
    let (mut entered, mut left) = (Vec::<(f32, i32)>::new(), 0);
    while let Some(&Crossing { winding, seal, height, .. }) = way_up.split_off_first() {
        let cancels = |next: &Crossing| {
            (next.winding, next.seal) == (-winding, seal) && (next.height - height).abs() < 0.01
        };
        if way_up.first().is_some_and(cancels) {
            way_up = &way_up[1..];
            continue;
        }
        match entered.iter_mut().find(|surface| surface.0 == seal) {
            Some((_, 0)) if winding > 0 => continue,
            Some((_, depth)) => *depth -= winding,
            None if winding < 0 => entered.push((seal, 1)),
            None => {}
        }
        left += winding;
        if left > 0 {
            return true;
        }
    }
    false
}
