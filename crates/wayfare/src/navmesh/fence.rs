//! Keeps a sweep from a point of a path near the line to the path's other end.
//!
//! On open ground an end sees most of the mesh, yet the path is nearly straight. A path no longer
//! than some limit stays inside an ellipse, so sight need not leave that. If no such path is found,
//! the search tries again with a longer limit, and the sweep goes on where it stopped.

use super::{
    ground::NONE,
    sweep::{Cone, Eye, Gate, Window},
};
use crate::geometry::Vec2;

/// The points through which the way from the eye to the other end is short enough. They are given
/// as offsets from the eye.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ellipse {
    other: Vec2,
    length: f64,
    /// By how much the square of the length exceeds that of `other`.
    excess: f64,
}

impl Ellipse {
    #[inline]
    pub(super) fn new(other: Vec2, length: f64) -> Self {
        let straight = other.dot(other);
        Self { other, length, excess: (length * length - straight).max(straight * 1e-9) }
    }

    #[inline(always)]
    pub(super) fn holds(&self, offset: Vec2) -> bool {
        let room = self.excess + 2.0 * offset.dot(self.other);
        self.length == f64::INFINITY
            || 4.0 * self.length * self.length * offset.dot(offset) <= room * room.abs()
    }

    /// Whether it misses all that a window shows of an edge. The shortest way through that goes
    /// straight, or by a reflection if the other end is on this side, or else along a side of the
    /// window (Cui, Harabor and Grastien, 2017).
    #[inline(always)]
    fn misses(&self, eye: &Eye, edge: u32, [right, left]: Window) -> bool {
        let [from, to] = eye.ground.ends(edge).map(|end| end - eye.at);
        let (along, eye_depth) = (to - from, from.cross(to));
        let (width, depth) = (along.dot(along), along.cross(self.other - from));
        let depth = if depth > 0.0 { depth } else { 0.0 };
        let image = self.other * width - along.left() * (2.0 * depth);
        let (is_right, is_left) = (right.cross(image) < 0.0, image.cross(left) < 0.0);
        let ray = [left, right][usize::from(is_right)];
        let room = self.excess * ray.cross(along) + 2.0 * eye_depth * ray.dot(self.other);
        let need = 2.0 * self.length * eye_depth;
        (4.0 * eye_depth * depth > self.excess * width)
            | (is_right | is_left) & (need * need * ray.dot(ray) > room * room.abs())
    }
}

impl Gate for Ellipse {
    #[inline(always)]
    fn passes(&mut self, eye: &Eye, edge: u32, window: Window) -> bool {
        self.length == f64::INFINITY || !self.misses(eye, edge, window)
    }
}

/// An ellipse that can be widened.
#[derive(Clone, Debug, Default)]
pub(super) struct Fence {
    ellipse: Ellipse,
    /// How many more edges it lets pass, wherever they are.
    free: u32,
    stopped: Vec<Cone>,
}

impl Fence {
    #[inline]
    pub(super) fn aim(&mut self, other: Vec2, free: u32) {
        (self.ellipse.other, self.free) = (other, free);
        self.stopped.clear();
    }

    /// Makes room for every path up to this length.
    #[inline]
    pub(super) fn widen(&mut self, length: f64) {
        self.ellipse = Ellipse::new(self.ellipse.other, length);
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
        let entry = eye.ground.edge(edge).twin;
        let is_stopped = entry != NONE && self.ellipse.misses(eye, edge, window);
        if is_stopped {
            self.stopped.push(Cone { window, entry });
        }
        !is_stopped
    }

    #[inline(always)]
    fn release(&mut self, cones: &mut Vec<Cone>) {
        cones.append(&mut self.stopped);
    }
}
