//! Closes the hairlines that rounding leaves where polygons meet, as where the corner of one lies
//! on a slanted side of another.

use super::{Bounds, BoxTree, Vec2, sides};
use crate::sort::Sort;

/// Merges corners that are within `reach` of each other, and bends each side through the corners
/// that are within `reach` of it. Polygons that meet exactly stay as they are.
pub(crate) fn weld(polygons: &mut [&mut Vec<[f32; 2]>], reach: f64) {
    let corners = Corners::new(polygons.iter().flat_map(|polygon| polygon.iter().copied()), reach);
    let mut near = Vec::new();
    for polygon in polygons {
        let mut merged = Vec::from_iter(polygon.iter().map(|&corner| corners.merged(corner)));
        merged.dedup();
        // A speck is still in the way.
        if merged.len() < 2 {
            continue;
        }
        let mut welded = Vec::with_capacity(polygon.len());
        for (from, to) in sides(&merged).filter(|(from, to)| from != to) {
            corners.find_along([from, to].map(Vec2::from), &mut near);
            welded.push(from);
            welded.extend(near.iter().map(|at| at.to_f32()));
        }
        **polygon = welded;
    }
}

struct Corners {
    /// Distinct, and in order.
    points: Vec<[f32; 2]>,
    /// For each, the one that stands for it.
    leaders: Vec<u32>,
    tree: BoxTree,
    reach: f64,
    /// How far apart they would be if they were spread evenly.
    pitch: f64,
}

fn key(point: [f32; 2]) -> [u32; 2] {
    point.map(|at| (at + 0.0).to_bits())
}

impl Corners {
    fn new(points: impl Iterator<Item = [f32; 2]>, reach: f64) -> Self {
        let mut points: Vec<_> = points.collect();
        points.order_by_key(|&point| key(point));
        points.dedup();
        let boxes = Vec::from_iter(points.iter().map(|&point| Bounds::flat([point.into()])));
        let [low, high] = boxes.iter().copied().fold(Bounds::EMPTY, Bounds::join).corners();
        let pitch = low.distance(high) / (points.len() as f64).sqrt();
        let (tree, mut leaders) = (BoxTree::new(&boxes), Vec::from_iter(0..points.len() as u32));
        for (index, bounds) in (0..).zip(&boxes) {
            if leaders[index as usize] == index {
                tree.touching(bounds.grown(reach as f32, 0.0), |other| {
                    let leader = &mut leaders[other as usize];
                    *leader = if other > index { index.min(*leader) } else { *leader };
                    true
                });
            }
        }
        Self { points, leaders, tree, reach, pitch }
    }

    fn merged(&self, point: [f32; 2]) -> [f32; 2] {
        let index = self.points.partition_point(|&other| key(other) < key(point));
        self.points[self.leaders[index] as usize]
    }

    /// The corners beside a side, in order along it. There are none if all lie exactly on it.
    fn find_along(&self, [from, to]: [Vec2; 2], near: &mut Vec<Vec2>) {
        let along = to - from;
        let (squared, widest) = (along.dot(along), self.reach * along.length());
        near.clear();
        // The box round a long slanted side would hold a large share of all corners.
        let pieces = (along.x.abs().min(along.y.abs()) / self.pitch) as u32 + 1;
        for piece in 0..pieces {
            let ends =
                [piece, piece + 1].map(|end| from.lerp(to, f64::from(end) / f64::from(pieces)));
            self.tree.touching(Bounds::flat(ends).grown(2.0 * self.reach as f32, 0.0), |index| {
                let at = Vec2::from(self.points[index as usize]);
                let (ahead, aside) = (along.dot(at - from), along.cross(at - from));
                let is_beside = 0.0 < ahead && ahead < squared && aside.abs() <= widest;
                near.extend((is_beside && self.leaders[index as usize] == index).then_some(at));
                true
            });
        }
        if near.iter().all(|&at| along.cross(at - from) == 0.0) {
            near.clear();
        }
        near.order_by(|&a, &b| along.dot(a - from).total_cmp(&along.dot(b - from)));
        near.dedup();
    }
}
