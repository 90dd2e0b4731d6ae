//! Fits triangles to the heights of the floor under a polygon, by adding the worst sample until
//! all are near (Garland and Heckbert, 1995).

use super::heights::{Heights, Point};
use crate::{
    geometry::{Vec2, sides},
    sort::Sort,
};
use std::collections::BinaryHeap;

const NO_NEIGHBOUR: u32 = u32::MAX;

/// A Delaunay triangulation of one convex polygon, as half-edges: three to a triangle.
#[derive(Default)]
pub(super) struct Relief {
    /// The polygon's corners come first.
    pub(super) points: Vec<Point>,
    /// The point that each half-edge starts from.
    starts: Vec<u32>,
    twins: Vec<u32>,
    /// For each triangle, its worst sample.
    worst: Vec<Option<(f32, Point)>>,
    queue: BinaryHeap<(u32, u32)>,
    changed: Vec<u32>,
    unchecked: Vec<u32>,
    side: Vec<Point>,
}

fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

impl Relief {
    pub(super) fn triangles(&self) -> impl Iterator<Item = [u32; 3]> {
        self.starts.as_chunks().0.iter().copied()
    }

    /// Fits a polygon, far enough to tell whether it is planar.
    pub(super) fn begin(&mut self, heights: &Heights, outline: impl Iterator<Item = Point>) {
        self.queue.clear();
        self.points.clear();
        self.points.extend(outline);
        self.fan();
        let corners: Vec<u32> = (0..self.points.len() as u32).collect();
        for (mut from, to) in sides(&corners) {
            self.side.clear();
            heights.split_side(
                self.points[from as usize],
                self.points[to as usize],
                &mut self.side,
            );
            for index in 0..self.side.len() {
                let is_side =
                    |&edge: &u32| self.start(edge) == from && self.twin(edge) == NO_NEIGHBOUR;
                let Some(edge) = (0..self.starts.len() as u32).rev().find(is_side) else { break };
                from = self.points.len() as u32;
                self.insert_on(edge, self.side[index]);
            }
        }
        self.changed.clear();
        self.changed.extend(0..self.starts.len() as u32 / 3);
        self.rescan(heights);
    }

    /// Goes on until the fit is good or has `most` triangles, and tells whether it is good.
    pub(super) fn refine(&mut self, heights: &Heights, most: usize) -> bool {
        while self.starts.len() / 3 < most
            && let Some((bits, triangle)) = self.queue.pop()
        {
            if let Some((error, point)) = self.worst[triangle as usize]
                && error.to_bits() == bits
            {
                self.insert_in(triangle, point);
                self.rescan(heights);
            }
        }
        self.queue.is_empty()
    }

    fn start(&self, edge: u32) -> u32 {
        self.starts[edge as usize]
    }

    fn twin(&self, edge: u32) -> u32 {
        self.twins[edge as usize]
    }

    fn at(&self, edge: u32) -> Vec2 {
        self.points[self.start(edge) as usize].0
    }

    /// Writes a triangle over an old one or at the end, and makes its twins point back.
    fn set(&mut self, triangle: u32, starts: [u32; 3], twins: [u32; 3]) {
        let first = 3 * triangle as usize;
        let needed =
            twins.iter().filter(|&&twin| twin != NO_NEIGHBOUR).map(|&twin| twin as usize / 3 * 3);
        let count = self.starts.len().max(needed.fold(first, usize::max) + 3);
        self.starts.resize(count, 0);
        self.twins.resize(count, NO_NEIGHBOUR);
        self.starts[first..first + 3].copy_from_slice(&starts);
        self.twins[first..first + 3].copy_from_slice(&twins);
        for (edge, twin) in (3 * triangle..).zip(twins).filter(|pair| pair.1 != NO_NEIGHBOUR) {
            self.twins[twin as usize] = edge;
        }
        self.changed.push(triangle);
    }

    fn fan(&mut self) {
        self.starts.clear();
        self.twins.clear();
        let count = self.points.len() as u32 - 2;
        for triangle in 0..count {
            let before = if triangle == 0 { NO_NEIGHBOUR } else { 3 * triangle - 1 };
            self.set(
                triangle,
                [0, triangle + 1, triangle + 2],
                [before, NO_NEIGHBOUR, NO_NEIGHBOUR],
            );
        }
        for _ in 1..count {
            self.unchecked.extend(0..3 * count);
            if !self.flip_all() {
                break;
            }
        }
    }

    fn insert_in(&mut self, triangle: u32, point: Point) {
        let edges = [0, 1, 2].map(|side| 3 * triangle + side);
        let touches = |&edge: &u32| {
            let along = self.at(next(edge)) - self.at(edge);
            along.cross(point.0 - self.at(edge)) <= 1e-6 * along.magnitude()
        };
        if let Some(edge) = edges.into_iter().find(touches) {
            // The polygon's sides must stay as its neighbours have them, and no point may come twice.
            let is_new = || self.points.iter().all(|known| (known.0 - point.0).magnitude() > 0.01);
            if self.twin(edge) != NO_NEIGHBOUR && is_new() {
                self.insert_on(edge, point);
            }
            return;
        }
        let new = self.points.len() as u32;
        self.points.push(point);
        let rim = edges.map(|edge| (self.start(edge), self.start(next(edge)), self.twin(edge)));
        let end = self.starts.len() as u32 / 3;
        self.fill_round(new, &rim, &[triangle, end, end + 1], true);
    }

    fn insert_on(&mut self, edge: u32, point: Point) {
        let new = self.points.len() as u32;
        self.points.push(point);
        let others = |edge: u32| {
            [next(edge), next(next(edge))]
                .map(|edge| (self.start(edge), self.start(next(edge)), self.twin(edge)))
        };
        let (twin, end) = (self.twin(edge), self.starts.len() as u32 / 3);
        if twin == NO_NEIGHBOUR {
            self.fill_round(new, &others(edge), &[edge / 3, end], false);
        } else {
            let rim = [others(edge), others(twin)];
            self.fill_round(new, rim.as_flattened(), &[edge / 3, twin / 3, end, end + 1], true);
        }
    }

    /// Joins a new point to consecutive edges, each given by its ends and its twin.
    fn fill_round(
        &mut self,
        new: u32,
        rim: &[(u32, u32, u32)],
        triangles: &[u32],
        is_closed: bool,
    ) {
        for (index, &(from, to, outer)) in rim.iter().enumerate() {
            let before = index.checked_sub(1).map_or(NO_NEIGHBOUR, |i| 3 * triangles[i] + 1);
            let closes = is_closed && index + 1 == rim.len();
            let after = if closes { 3 * triangles[0] + 2 } else { NO_NEIGHBOUR };
            self.set(triangles[index], [from, to, new], [outer, after, before]);
            self.unchecked.push(3 * triangles[index]);
        }
        self.flip_all();
    }

    /// Flips the unchecked edges that are not Delaunay, and tells whether there were any.
    fn flip_all(&mut self) -> bool {
        let mut has_flipped = false;
        while let Some(edge) = self.unchecked.pop() {
            let twin = self.twin(edge);
            if twin == NO_NEIGHBOUR {
                continue;
            }
            let ring = [next(edge), next(next(edge)), next(twin), next(next(twin))];
            let [b, apex, a, far] = ring.map(|edge| self.at(edge));
            if in_circle([a, b, apex], far) {
                let ([b, apex, a, far], outer) =
                    (ring.map(|e| self.start(e)), ring.map(|e| self.twin(e)));
                let (one, other) = (edge / 3, twin / 3);
                self.set(one, [a, far, apex], [outer[2], NO_NEIGHBOUR, outer[1]]);
                self.set(other, [far, b, apex], [outer[3], outer[0], 3 * one + 1]);
                self.unchecked.extend([3 * one, 3 * other]);
                has_flipped = true;
            }
        }
        has_flipped
    }

    fn rescan(&mut self, heights: &Heights) {
        self.worst.resize(self.starts.len() / 3, None);
        self.changed.order();
        self.changed.dedup();
        for triangle in self.changed.drain(..) {
            let corner = |i: usize| self.points[self.starts[3 * triangle as usize + i] as usize];
            let corners = [corner(0), corner(1), corner(2)];
            let worst = heights.worst_in(corners);
            self.worst[triangle as usize] = worst;
            self.queue.extend(worst.map(|(error, _)| (error.to_bits(), triangle)));
        }
    }
}

/// By a margin far above rounding, so that flipping always ends.
fn in_circle(triangle: [Vec2; 3], point: Vec2) -> bool {
    let [a, b, c] = triangle.map(|corner| corner - point);
    let terms = [a.dot(a) * b.cross(c), b.dot(b) * c.cross(a), c.dot(c) * a.cross(b)];
    let size = a.dot(a) + b.dot(b) + c.dot(c);
    terms[0] + terms[1] + terms[2] > 1e-12 * size * size
}
