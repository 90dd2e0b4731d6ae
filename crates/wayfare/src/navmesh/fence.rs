//! Keeps a sweep from a point of a path near the line to the path's other end.
//!
//! On open ground an end sees most of the mesh, yet the path is nearly straight. A path no longer
//! than some limit stays inside an ellipse, so sight need not leave the box round that. If no such
//! path is found, the search tries again with a longer limit, and the sweep goes on where it stopped.

use super::{
    graph::Graph,
    ground::NONE,
    sweep::{Cone, Eye, Gate, Window},
};
use crate::geometry::Vec2;

/// Indoors, a sweep that meets no more edges than this is cheaper to finish than to come back to.
const FREE_EDGES: u32 = 200;

#[derive(Clone, Debug, Default)]
pub(super) struct Fence {
    /// From the eye towards the other end, with length 1.
    ahead: Vec2,
    distance: f64,
    /// The box: how far it reaches behind the eye, ahead of it and to each side.
    behind: f64,
    before: f64,
    aside: f64,
    free: u32,
    stopped: Vec<Cone>,
}

impl Fence {
    #[inline]
    pub(super) fn aim(&mut self, graph: &Graph, eye: Vec2, other: Vec2) {
        self.free = if graph.is_indoors { FREE_EDGES } else { 0 };
        self.distance = eye.distance(other);
        self.ahead = if self.distance > 0.0 {
            (other - eye) * (1.0 / self.distance)
        } else {
            Vec2::new(1.0, 0.0)
        };
        self.stopped.clear();
    }

    /// Makes room for every path up to this length.
    #[inline]
    pub(super) fn widen(&mut self, length: f64) {
        let length = length.max(self.distance);
        (self.behind, self.before) =
            ((length - self.distance) / 2.0, (length + self.distance) / 2.0);
        self.aside = (self.behind * self.before).sqrt();
    }

    pub(super) fn has_stopped_sight(&self) -> bool {
        !self.stopped.is_empty()
    }
}

impl Gate for Fence {
    #[inline(always)]
    fn passes(&mut self, eye: &Eye, edge: u32, window: Window) -> bool {
        if self.free > 0 {
            self.free -= 1;
            return true;
        }
        let ends = eye.ground.ends(edge).map(|end| end - eye.at);
        let ([a, b], [c, d]) =
            (ends.map(|end| self.ahead.dot(end)), ends.map(|end| self.ahead.cross(end)));
        let lesser = |a: f64, b: f64| if a < b { a } else { b };
        let is_outside = (lesser(a, b) > self.before)
            | (lesser(-a, -b) > self.behind)
            | (lesser(c, d) > self.aside)
            | (lesser(-c, -d) > self.aside);
        let entry = eye.ground.edge(edge).twin;
        if is_outside & (entry != NONE) {
            self.stopped.push(Cone { window, entry });
        }
        !is_outside
    }

    #[inline(always)]
    fn release(&mut self, cones: &mut Vec<Cone>) {
        cones.append(&mut self.stopped);
    }
}
