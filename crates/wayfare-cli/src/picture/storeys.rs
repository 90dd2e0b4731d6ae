//! Cuts a 3D navmesh into bands of height, in each of which little floor hides other floor.

use std::ops::Range;

use super::frame::Bounds;
use super::mesh::{Facet, plan};

const MOST_STOREYS: usize = 5;
/// Samples along the longer side.
const SAMPLES: f32 = 128.0;
/// A cut must uncover this share of the floor to be worth another plan.
const WORTHWHILE: f32 = 0.03;

/// The bands from the lowest up. A facet belongs to the one that holds its mean height.
pub fn bands(facets: &[Facet], bounds: Bounds) -> Vec<Range<f32>> {
    let columns = columns(facets, bounds);
    let samples: usize = columns.iter().map(Vec::len).sum();
    let mut stacked: Vec<[f32; 2]> =
        columns.iter().flat_map(|column| column.array_windows()).copied().collect();
    let mut cuts = vec![f32::NEG_INFINITY, f32::INFINITY];
    while cuts.len() <= MOST_STOREYS {
        let worthwhile = |(_, count): &(f32, i32)| *count as f32 >= WORTHWHILE * samples as f32;
        let Some((cut, _)) = best_cut(&stacked).filter(worthwhile) else { break };
        stacked.retain(|&[low, high]| !(low < cut && cut <= high));
        cuts.push(cut);
    }
    cuts.sort_by(f32::total_cmp);
    cuts.array_windows().map(|&[low, high]| low..high).collect()
}

/// For each point of a lattice, the mean heights of the facets over it, rising.
fn columns(facets: &[Facet], bounds: Bounds) -> Vec<Vec<f32>> {
    let (spacing, side) = (bounds.longer_side() / SAMPLES, SAMPLES as usize + 1);
    let mut columns = vec![Vec::new(); side * side];
    for facet in facets {
        let Some(own) = facet.bounds() else { continue };
        let index = |point: [f32; 2], axis: usize| (point[axis] - bounds.min[axis]) / spacing;
        let lines = |axis| {
            index(own.min, axis).ceil() as usize..((index(own.max, axis) + 1.0) as usize).min(side)
        };
        for (x, y) in lines(1).flat_map(|y| lines(0).map(move |x| (x, y))) {
            if covers(
                facet,
                [bounds.min[0] + x as f32 * spacing, bounds.min[1] + y as f32 * spacing],
            ) {
                columns[y * side + x].push(facet.height());
            }
        }
    }
    columns.iter_mut().for_each(|column| column.sort_by(f32::total_cmp));
    columns
}

fn covers(facet: &Facet, [x, y]: [f32; 2]) -> bool {
    let is_inside = |[a, b]: [[f32; 2]; 2]| (b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]);
    facet.sides().all(|side| is_inside(side.map(plan)))
}

/// The height that parts the most pairs of a lower and an upper floor, and how many it parts.
fn best_cut(stacked: &[[f32; 2]]) -> Option<(f32, i32)> {
    let mut events: Vec<_> =
        stacked.iter().flat_map(|&[low, high]| [(low, 1), (high, -1)]).collect();
    events.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let gaps = events.array_windows().scan(0, |open, &[(height, change), (next, _)]| {
        *open += change;
        Some(((height + next) / 2.0, *open))
    });
    gaps.max_by_key(|(_, open)| *open)
}
