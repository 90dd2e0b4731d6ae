//! The heights of the floor under one region, and how far a triangle or a line is from them.

use super::{
    facet::{greater, lesser, whole},
    frame::centre,
    graph::{EAST, NORTH},
    regions::Run,
    sites::Surroundings,
};
use crate::geometry::Vec2;
use std::ops::Range;

/// How far the surface may be from a sample on level ground.
const TOLERANCE: f32 = 0.45;
/// On a slope it must be nearer by this share of a cell's rise, as a ridge can lie between samples.
const RIDGE: f32 = 0.3;
/// Twice the area of the smallest sliver that is worth mending.
const LEAST_SLIVER: f64 = 0.5;
/// Facets that are this near in height are parts of one floor.
pub(super) const SAME_FLOOR: f32 = 2.0;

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
    /// The facets of the region's slopes.
    pub(super) facets: Vec<u32>,
    is_listed: Vec<bool>,
    /// The stretches of `samples` that are in use.
    filled: Vec<Range<usize>>,
}

pub(super) type Point = (Vec2, f32);

impl Heights {
    pub(super) fn fill(&mut self, ground: &Surroundings, width: usize, runs: &[Run]) {
        self.filled.drain(..).for_each(|cells| self.samples[cells].fill(NO_SAMPLE));
        self.width = width;
        self.samples.resize(width * width, NO_SAMPLE);
        self.facets.clear();
        self.is_listed.clear();
        self.is_listed.resize(ground.facets.len(), false);
        let graph = ground.graph;
        for run in runs {
            let (mut node, row) = (run.first, graph.cell(0, run.row));
            for cell in row + run.start..row + run.end + 1 {
                if self.samples[cell].slack == f32::INFINITY {
                    self.samples[cell] = self.sample(ground, cell, node);
                }
                self.samples[cell + width] =
                    self.sample(ground, cell + width, graph.next(node, NORTH));
                node = graph.next(node, EAST);
            }
            self.filled.extend([row, row + width].map(|row| row + run.start..row + run.end + 1));
        }
    }

    #[inline(always)]
    fn sample(&mut self, ground: &Surroundings, cell: usize, index: u32) -> Sample {
        let (node, step) = (ground.graph.node(index), ground.graph.steps[index as usize]);
        if node.rise < 1e-3 {
            return Sample { height: node.height, slack: step };
        }
        // The node has the height of the highest plane, but at a crease that may not be the one here.
        let (mut height, mut is_crease) = (None, false);
        let patches = || ground.columns.near(cell, node.height, SAME_FLOOR);
        for patch in patches() {
            if !std::mem::replace(&mut self.is_listed[patch.facet as usize], true) {
                self.facets.push(patch.facet);
            }
            is_crease |= patch.height != node.height;
        }
        if is_crease {
            let under =
                patches().filter(|patch| ground.facets[patch.facet as usize].bears(node.at()));
            height = under.map(|patch| patch.height).reduce(greater);
        }
        Sample {
            height: height.unwrap_or(node.height),
            slack: step - RIDGE * lesser(node.rise, 1.2),
        }
    }

    /// Blended from the samples around a point that `is_near` in height, if there are any.
    pub(super) fn at(&self, at: Vec2, is_near: impl Fn(f32) -> bool) -> Option<f32> {
        let [x, z] = (at - centre(0, 0)).to_f32();
        let (mut sum, mut weights) = (0.0, 0.0);
        let cell = z as usize * self.width + x as usize;
        let (east, north) = (x - (x as usize) as f32, z - (z as usize) as f32);
        for (row, along) in [(cell, 1.0 - north), (cell + self.width, north)] {
            for (cell, weight) in [(row, along * (1.0 - east)), (row + 1, along * east)] {
                let sample = self.samples.get(cell).filter(|sample| sample.slack.is_finite());
                if let Some(sample) = sample.filter(|sample| is_near(sample.height)) {
                    (sum, weights) =
                        (sum + sample.height * (weight + 1e-6), weights + weight + 1e-6);
                }
            }
        }
        (weights > 0.0).then(|| sum / weights)
    }

    /// The sample inside a triangle that is farthest past the tolerance, and by how much.
    pub(super) fn worst_in(&self, corners: [Point; 3]) -> Option<(f32, Point)> {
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
        let is_sliver = || {
            let longest =
                [ab, ac, c - b].map(|side| side.dot(side)).into_iter().fold(0.0, f64::max);
            area >= LEAST_SLIVER && area * area < longest
        };
        match worst.1 {
            Some((x, z, height)) => Some((worst.0, (centre(x, z), height))),
            // One that is thinner than a cell may pass between the samples.
            None if is_sliver() => {
                let middle = (ab + ac) * (1.0 / 3.0);
                self.error_at((a + middle, base + middle.dot(slope) as f32), TOLERANCE)
            }
            None => None,
        }
    }

    /// How far a point is past the slack, and the floor's point there, if that is more than `known`.
    #[inline(always)]
    fn error_at(&self, (at, own): Point, known: f32) -> Option<(f32, Point)> {
        let nearest = self.samples[at.y as usize * self.width + at.x as usize];
        let error = |height: f32| (height - own).abs() - nearest.slack;
        // Blending is dear, and rarely changes the answer where the nearest sample is close.
        let height = (error(nearest.height) > known / 2.0).then(|| self.at(at, |_| true))??;
        (error(height) > known).then(|| (error(height), (at, height)))
    }

    /// Adds the points between two that a side needs, the same whichever way it runs.
    pub(super) fn split_side(&self, from: Point, to: Point, into: &mut Vec<Point>) {
        let is_reversed = (to.0.x, to.0.y) < (from.0.x, from.0.y);
        let (a, b) = if is_reversed { (to, from) } else { (from, to) };
        let count = (b.0 - a.0).magnitude() as usize;
        let mut worst = (TOLERANCE, None);
        for index in 1..count {
            let share = index as f64 / count as f64;
            let on_line = (a.0.lerp(b.0, share), a.1 + (b.1 - a.1) * share as f32);
            if let Some((error, point)) = self.error_at(on_line, worst.0) {
                worst = (error, Some(point));
            }
        }
        if let Some(middle) = worst.1 {
            self.split_side(from, middle, into);
            into.push(middle);
            self.split_side(middle, to, into);
        }
    }
}

/// Visits the cells whose centres are in or on a counter-clockwise triangle.
#[inline(always)]
fn for_each_row(corners: [Vec2; 3], width: usize, mut visit: impl FnMut(usize, Range<usize>)) {
    const ROUNDING: f32 = 2e-3;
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
    for z in cell(lesser(lesser(a, b), c) - ROUNDING)..cell(greater(greater(a, b), c) + ROUNDING) {
        let x = |[x, from, rate]: [f32; 3]| x + (z as i32 as f32 + 0.5 - from) * rate;
        let first = cell(greater(greater(x(west[0]), x(west[1])), x(west[2])) - ROUNDING);
        let end = cell(lesser(lesser(x(east[0]), x(east[1])), x(east[2])) + ROUNDING);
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
