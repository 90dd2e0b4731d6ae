//! Fits triangles to the heights of the floor under a polygon, by adding the worst sample until
//! all are near (Garland and Heckbert, 1995).

use super::{
    facet::{greater, lesser, whole},
    frame::{Frame, centre},
    graph::{EAST, Graph, NORTH},
    regions::Run,
};
use crate::geometry::{Vec2, sides};
use std::{collections::BinaryHeap, ops::Range};

/// How far the surface may be from a sample.
const TOLERANCE: f32 = 0.44;
const NO_NEIGHBOUR: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Sample {
    height: f32,
    /// Beside a step, the surface may pass at any height from one tread to the other.
    slack: f32,
}

const NO_SAMPLE: Sample = Sample { height: 0.0, slack: f32::INFINITY };

/// The heights of one region, by cell.
#[derive(Default)]
pub(super) struct Heights {
    width: usize,
    samples: Vec<Sample>,
    /// The stretches of `samples` that are in use.
    filled: Vec<Range<usize>>,
}

pub(super) type Point = (Vec2, f32);

impl Heights {
    pub(super) fn fill<'a>(
        &mut self,
        frame: &Frame,
        graph: &Graph,
        runs: impl Iterator<Item = &'a Run>,
    ) {
        self.filled.drain(..).for_each(|cells| self.samples[cells].fill(NO_SAMPLE));
        self.width = frame.width;
        self.samples.resize(frame.width * frame.width, NO_SAMPLE);
        for run in runs {
            let (mut node, row) = (run.first, graph.cell(0, run.row));
            for cell in row + run.start..row + run.end + 1 {
                for (cell, node) in [(cell, node), (cell + self.width, graph.next(node, NORTH))] {
                    if self.samples[cell].slack == f32::INFINITY {
                        let (height, slack) = (graph.node(node).height, graph.steps[node as usize]);
                        self.samples[cell] = Sample { height, slack };
                    }
                }
                node = graph.next(node, EAST);
            }
            self.filled
                .extend([row, row + self.width].map(|row| row + run.start..row + run.end + 1));
        }
    }

    /// Blended from the samples around a point, if there are any.
    pub(super) fn at(&self, at: Vec2) -> Option<f32> {
        let [x, z] = (at - centre(0, 0)).to_f32();
        let (mut sum, mut weights) = (0.0, 0.0);
        let cell = z as usize * self.width + x as usize;
        let (east, north) = (x - (x as usize) as f32, z - (z as usize) as f32);
        for (row, along) in [(cell, 1.0 - north), (cell + self.width, north)] {
            for (cell, weight) in [(row, along * (1.0 - east)), (row + 1, along * east)] {
                let sample = self.samples.get(cell).filter(|sample| sample.slack.is_finite());
                if let Some(sample) = sample {
                    (sum, weights) =
                        (sum + sample.height * (weight + 1e-6), weights + weight + 1e-6);
                }
            }
        }
        (weights > 0.0).then(|| sum / weights)
    }

    /// The sample inside a triangle that is farthest past the tolerance, and by how much.
    fn worst_in(&self, corners: [Point; 3]) -> Option<(f32, Point)> {
        let [(a, base), (b, _), (c, _)] = corners;
        let (ab, ac) = (b - a, c - a);
        let area = ab.cross(ac);
        if area < 1e-3 {
            return None;
        }
        let (up_b, up_c) = (f64::from(corners[1].1 - base), f64::from(corners[2].1 - base));
        let slope = (ab.left() * up_c - ac.left() * up_b) * (1.0 / area);
        let mut worst = (TOLERANCE, None);
        let rate = slope.x as f32;
        for_each_row([a, b, c], self.width, |z, cells| {
            let row = &self.samples[z * self.width..][cells.clone()];
            let start = base + (centre(cells.start, z) - a).dot(slope) as f32;
            let (most, index) = worst_of(row, start, rate, worst.0);
            if let Some(index) = index {
                worst = (most, Some((cells.start + index, z, row[index].height)));
            }
        });
        worst.1.map(|(x, z, height)| (worst.0, (centre(x, z), height)))
    }

    /// Adds the points between two that a side needs, the same whichever way it runs.
    fn split_side(&self, from: Point, to: Point, into: &mut Vec<Point>) {
        let is_reversed = (to.0.x, to.0.y) < (from.0.x, from.0.y);
        let (a, b) = if is_reversed { (to, from) } else { (from, to) };
        let count = (b.0 - a.0).magnitude() as usize;
        let mut worst = (TOLERANCE, None);
        for index in 1..count {
            let share = index as f64 / count as f64;
            let at = a.0.lerp(b.0, share);
            let nearest = self.samples[at.y as usize * self.width + at.x as usize];
            let line = a.1 + (b.1 - a.1) * share as f32;
            // Blending is dear, and rarely changes the answer where the nearest sample is close.
            if (nearest.height - line).abs() - nearest.slack > worst.0 / 2.0
                && let Some(height) = self.at(at)
                && (height - line).abs() - nearest.slack > worst.0
            {
                worst = ((height - line).abs() - nearest.slack, Some((at, height)));
            }
        }
        if let Some(middle) = worst.1 {
            self.split_side(from, middle, into);
            into.push(middle);
            self.split_side(middle, to, into);
        }
    }
}

/// Visits the cells whose centres are inside a counter-clockwise triangle, and not at its sides.
#[inline(always)]
fn for_each_row(corners: [Vec2; 3], width: usize, mut visit: impl FnMut(usize, Range<usize>)) {
    const INSET: f32 = 4e-3;
    // Each side bounds the rows from the west or from the east, and is far off on the other hand.
    let (mut west, mut east) = ([[0.0; 3]; 3], [[width as f32, 0.0, 0.0]; 3]);
    for side in 0..3 {
        let (from, to) = (corners[side], corners[(side + 1) % 3]);
        let line = [from.x as f32, from.y as f32, ((to.x - from.x) / (to.y - from.y)) as f32];
        if to.y > from.y + 1e-6 {
            east[side] = line;
        } else if to.y < from.y - 1e-6 {
            west[side] = line;
        }
    }
    let [a, b, c] = [corners[0].y as f32, corners[1].y as f32, corners[2].y as f32];
    let cell = |at: f32| whole(lesser(greater(at + 0.5, 0.0), width as f32));
    for z in cell(lesser(lesser(a, b), c) + INSET)..cell(greater(greater(a, b), c) - INSET) {
        let x = |[x, from, rate]: [f32; 3]| x + (z as i32 as f32 + 0.5 - from) * rate;
        let first = cell(greater(greater(x(west[0]), x(west[1])), x(west[2])) + INSET);
        let end = cell(lesser(lesser(x(east[0]), x(east[1])), x(east[2])) - INSET);
        if first < end {
            visit(z, first..end);
        }
    }
}

/// The largest error of a line along a row, and where it is if that is above `known`.
#[inline(always)]
fn worst_of(row: &[Sample], start: f32, rate: f32, known: f32) -> (f32, Option<usize>) {
    let (mut worst, mut line) = ((known, None), start);
    for (index, sample) in row.iter().enumerate() {
        let error = (line - sample.height).abs() - sample.slack;
        if error > worst.0 {
            worst = (error, Some(index));
        }
        line += rate;
    }
    worst
}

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

    /// Starts from triangles that fill the polygon, given by places in `outline`.
    pub(super) fn fit(&mut self, heights: &Heights, outline: impl Iterator<Item = Point>) {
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
        while let Some((bits, triangle)) = self.queue.pop() {
            if let Some((error, point)) = self.worst[triangle as usize]
                && error.to_bits() == bits
            {
                self.insert_in(triangle, point);
                self.rescan(heights);
            }
        }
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
            return self.insert_on(edge, point);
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
        self.changed.sort_unstable();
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
