//! Which landmarks guide a search, and which corners have distances to them.
//!
//! Those of the uncarved ground hold whatever obstacles come and go, but know nothing of the corners
//! that obstacles make. So refreshing a mesh *settles* its shapes, and measures among them. These
//! landmarks hold while more shapes come and go, until a settled one is taken away.

use super::{
    graph::Glimpses,
    ground::{Edge, NONE, Place},
    landmarks,
    walkable::Walkable,
};
use std::{mem::replace, sync::Arc};

/// A way winds if it is longer than the straight line by this factor.
const WINDING: f64 = 1.1;

impl Walkable {
    /// The sight lines must just have been found.
    pub(super) fn settle(&mut self, glimpses: &[Glimpses]) {
        if self.shapes.is_empty() || self.cells.iter().any(|cell| cell.is_lost) {
            return;
        }
        let landmarks = landmarks::measure(&self.ground, &self.links, &self.graph, glimpses);
        self.spare_landmarks = Some(replace(&mut self.landmarks, Arc::new(landmarks)));
        self.shapes.settle();
        for number in 0..self.graph.corners.len() {
            let corner = &mut self.graph.corners[number];
            corner.is_settled = corner.edge != NONE;
        }
    }

    /// Goes back to the landmarks of the uncarved ground, before a way is opened.
    pub(super) fn unsettle(&mut self) {
        if let Some(spare) = self.spare_landmarks.take() {
            self.landmarks = spare;
        }
    }

    fn is_settled(&self) -> bool {
        self.spare_landmarks.is_some()
    }

    /// Takes `NONE` too.
    #[inline(always)]
    pub(super) fn has_distances(&self, corner: u32) -> bool {
        corner < self.graph.measured
            || self.is_settled() && self.graph.corners.get(corner).is_some_and(|own| own.is_settled)
    }

    /// Whether every corner of a mesh that has just been made or loaded has distances.
    pub(super) fn is_all_measured(&self) -> bool {
        self.is_settled() || self.graph.corners.len() == self.graph.measured && self.allowance == 0
    }

    /// By how much links can make the landmarks' bounds too high.
    #[inline]
    pub(super) fn overshoot_allowed(&self) -> f64 {
        if self.is_settled() { 0.0 } else { self.allowance as f64 * self.landmarks.unit }
    }

    /// The edges of a convex shape round a polygon, which was all ground when it was measured.
    #[inline(always)]
    pub(super) fn measured_round(&self, polygon: u32) -> &[Edge] {
        match self.is_settled() {
            true => self.ground.sides(polygon),
            false => self.base.ground.sides(self.ground.polygon(polygon).cell),
        }
    }

    /// A guess, from a corner near each place.
    #[inline]
    pub(super) fn is_winding(&self, ends: [Place; 2]) -> bool {
        let near = |end: Place| {
            self.measured_round(end.polygon).iter().find(|edge| self.has_distances(edge.corner))
        };
        let [Some(from), Some(to)] = ends.map(near) else { return false };
        let straight = from.at().distance(to.at());
        self.landmarks.overshoot([from.corner, to.corner], WINDING * straight) > 0.0
    }
}
