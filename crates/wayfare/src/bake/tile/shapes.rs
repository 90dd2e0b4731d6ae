//! Each region's simplified outlines, checked not to cross.

use super::{
    clearance::Clearance,
    frame::Frame,
    graph::Graph,
    simplify::{self, Simplifier, Vertex},
    trace::{Beyond, Outlines, Ring},
};
use crate::geometry::{Vec2, sides};
use std::ops::Range;

/// By then, whatever crossed is no longer simplified at all.
const ROUNDS: usize = 6;

#[derive(Clone, Copy)]
struct Side {
    ends: [Vec2; 2],
    /// Its extent along x.
    span: [f64; 2],
    ring: usize,
    marks: [usize; 2],
}

#[derive(Default)]
pub(super) struct Shapes {
    pub(super) vertices: Vec<Vertex>,
    /// The vertices of each traced ring.
    pub(super) rings: Vec<Range<usize>>,
    strikes: Vec<u8>,
    /// The nodes that have earned a strike in this round.
    faulted: Vec<u32>,
    sides: Vec<Side>,
    scratch: simplify::Scratch,
}

impl Shapes {
    /// Where sides cross, as they can in a narrow passage, they are redone more closely.
    pub(super) fn fit(
        &mut self,
        frame: &Frame,
        graph: &Graph,
        clearance: &Clearance,
        outlines: &Outlines,
    ) {
        self.strikes.clear();
        self.strikes.resize(graph.nodes.len(), 0);
        self.vertices.clear();
        self.rings.clear();
        self.rings.resize(outlines.rings.len(), 0..0);
        for round in 0..ROUNDS {
            let marks = &outlines.marks[..];
            let mut first = 0;
            for rings in outlines.rings.chunk_by(|a, b| a.region == b.region) {
                let simplifier =
                    Simplifier { frame, graph, clearance, marks, strikes: &self.strikes };
                let mut is_changed = false;
                for (ring, vertices) in rings.iter().zip(&mut self.rings[first..]) {
                    let is_struck = |mark: usize| simplifier.strikes[marks[mark].node as usize] > 0;
                    if round == 0 || ring.marks.clone().any(is_struck) {
                        let start = self.vertices.len();
                        simplifier.ring(
                            ring.marks.clone(),
                            ring.region,
                            &mut self.scratch,
                            &mut self.vertices,
                        );
                        self.vertices[start..].iter_mut().for_each(|v| v.at = frame.snapped(v.at));
                        (*vertices, is_changed) = (start..self.vertices.len(), true);
                    }
                }
                if is_changed {
                    self.find_faults(first..first + rings.len(), outlines);
                }
                first += rings.len();
            }
            if self.faulted.is_empty() {
                return;
            }
            self.faulted.sort_unstable();
            self.faulted.dedup();
            self.faulted.drain(..).for_each(|node| self.strikes[node as usize] += 1);
        }
    }

    fn find_faults(&mut self, rings: Range<usize>, outlines: &Outlines) {
        self.sides.clear();
        for ring in rings {
            let vertices = &self.vertices[self.rings[ring].clone()];
            let traced = &outlines.marks[outlines.rings[ring].marks.clone()];
            let area = doubled_area(vertices, |vertex| vertex.at);
            if vertices.len() < 3 || area * doubled_area(traced, |mark| mark.at) <= 0.0 {
                self.faulted.extend(traced.iter().map(|mark| mark.node));
            }
            self.sides.extend(sides(vertices).map(|(from, to)| Side {
                ends: [from.at, to.at],
                span: [from.at.x.min(to.at.x), from.at.x.max(to.at.x)],
                ring,
                marks: [from.marks[0], to.marks[1]],
            }));
        }
        self.sides.sort_unstable_by(|a, b| a.span[0].total_cmp(&b.span[0]));
        for (index, one) in self.sides.iter().enumerate() {
            let beside =
                self.sides[index + 1..].iter().take_while(|side| side.span[0] <= one.span[1]);
            for other in beside.filter(|other| cross(one.ends, other.ends)) {
                for side in [one, other] {
                    let marks = marks_along(&outlines.rings[side.ring], side.marks);
                    self.faulted.extend(marks.map(|mark| outlines.marks[mark].node));
                }
            }
        }
    }

    /// The sides of a ring that face a wall or a drop.
    pub(super) fn walls<'a>(
        &'a self,
        ring: usize,
        outlines: &'a Outlines,
    ) -> impl Iterator<Item = (Vertex, Vertex)> + 'a {
        let sides = sides(&self.vertices[self.rings[ring].clone()]);
        sides.filter(|side| outlines.marks[side.0.marks[1]].beyond == Beyond::Wall)
    }
}

pub(super) fn doubled_area<T: Copy>(ring: &[T], at: impl Fn(T) -> Vec2) -> f64 {
    sides(ring).map(|(from, to)| at(from).cross(at(to))).sum()
}

fn marks_along(ring: &Ring, [first, last]: [usize; 2]) -> impl Iterator<Item = usize> {
    let wraps = last <= first;
    let (head, tail) = if wraps { (ring.marks.end, last + 1) } else { (last + 1, 0) };
    (first..head).chain(ring.marks.start..tail)
}

/// Whether two segments have more in common than an end.
fn cross([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    if a.y.max(b.y) < c.y.min(d.y) || c.y.max(d.y) < a.y.min(b.y) {
        return false;
    }
    for (shared, one, same, other) in [(a, b, c, d), (a, b, d, c), (b, a, c, d), (b, a, d, c)] {
        if shared == same {
            let (one, other) = (one - shared, other - shared);
            return one.cross(other) == 0.0 && one.dot(other) > 0.0;
        }
    }
    let straddles = |from: Vec2, to: Vec2, p: Vec2, q: Vec2| {
        (to - from).cross(p - from) * (to - from).cross(q - from) <= 0.0
    };
    straddles(a, b, c, d) && straddles(c, d, a, b)
}
