//! Each region's simplified outlines, checked not to cross.

use super::{
    clearance::Clearance,
    frame::Frame,
    graph::Graph,
    simplify::{self, Simplifier, Vertex},
    trace::{Beyond, Mark, Outlines},
};
use crate::{
    geometry::{Vec2, sides},
    sort::Sort,
};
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
        let marks = &outlines.marks[..];
        for round in 0..ROUNDS {
            let simplifier = Simplifier { frame, graph, clearance, marks, strikes: &self.strikes };
            for (ring, vertices) in outlines.rings.iter().zip(&mut self.rings) {
                let is_struck = |mark: &Mark| simplifier.strikes[mark.node as usize] > 0;
                if round == 0 || marks[ring.marks.clone()].iter().any(is_struck) {
                    let start = self.vertices.len();
                    simplifier.ring(
                        ring.marks.clone(),
                        ring.region,
                        &mut self.scratch,
                        &mut self.vertices,
                    );
                    self.vertices[start..]
                        .iter_mut()
                        .for_each(|vertex| vertex.at = frame.snapped(vertex.at));
                    *vertices = start..self.vertices.len();
                }
            }
            self.find_faults(outlines, frame.rules.height / 2.0);
            if self.faulted.is_empty() {
                return;
            }
            self.faulted.order();
            self.faulted.dedup();
            self.faulted.drain(..).for_each(|node| self.strikes[node as usize] += 1);
        }
    }

    /// Sides of different regions may cross if they are more than `gap` apart in height.
    fn find_faults(&mut self, outlines: &Outlines, gap: f32) {
        self.sides.clear();
        for ring in 0..self.rings.len() {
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
        self.sides.order_by(|a, b| a.span[0].total_cmp(&b.span[0]));
        for (index, one) in self.sides.iter().enumerate() {
            let beside =
                self.sides[index + 1..].iter().take_while(|side| side.span[0] <= one.span[1]);
            for other in beside.filter(|other| cross(one.ends, other.ends)) {
                if one.meets(other, outlines, gap) {
                    let marks = one.marks(outlines).chain(other.marks(outlines));
                    self.faulted.extend(marks.map(|mark| mark.node));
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

impl Side {
    fn marks<'a>(&self, outlines: &'a Outlines) -> impl Iterator<Item = &'a Mark> + use<'a> {
        let (ring, [first, last]) = (&outlines.rings[self.ring].marks, self.marks);
        let (head, tail) =
            if last <= first { (ring.end, last + 1) } else { (last + 1, ring.start) };
        outlines.marks[first..head].iter().chain(&outlines.marks[ring.start..tail])
    }

    /// Whether two sides that cross on the plane do so on one storey.
    fn meets(&self, other: &Self, outlines: &Outlines, gap: f32) -> bool {
        if outlines.rings[self.ring].region == outlines.rings[other.ring].region {
            return true;
        }
        let ([a, b], [c, d]) = (self.ends, other.ends);
        let turn = (b - a).cross(d - c);
        // Those that run together are the two hands of a border, or on different storeys.
        if turn == 0.0 {
            return false;
        }
        let at = a.lerp(b, (c - a).cross(d - c) / turn);
        let height = |side: &Self| {
            let distance = |mark: &&Mark| (mark.at - at).magnitude().to_bits();
            side.marks(outlines).min_by_key(distance).map_or(0.0, |mark| mark.height)
        };
        (height(self) - height(other)).abs() < gap
    }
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
