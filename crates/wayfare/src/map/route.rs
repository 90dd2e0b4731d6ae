//! A path as agents follow it.

use crate::{
    LinkId, Status,
    geometry::coordinates::{Point, distance},
};
use serde::{Deserialize, Serialize};

/// The [`tag`](crate::navmesh::Link::tag) of a generated drop.
pub const DROP_TAG: u64 = u64::MAX;
/// The [`tag`](crate::navmesh::Link::tag) of a generated jump.
pub const JUMP_TAG: u64 = u64::MAX - 1;

/// Whether a link is a drop or a jump: it leads level to above its landing, and then straight down.
pub(crate) fn is_leap(tag: u64) -> bool {
    matches!(tag, DROP_TAG | JUMP_TAG)
}

/// A link that is not walked along, but jumped, climbed or teleported through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// A link that came with a navmesh's tile has no handle.
    pub(crate) link: Option<LinkId>,
    pub(crate) tag: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub(crate) point: Point,
    /// The link that leads from here to the next corner.
    pub(crate) passage: Option<Passage>,
}

/// The length in space of the way through some corners.
pub(crate) fn length(corners: &[Corner]) -> f64 {
    corners.windows(2).map(|leg| distance(leg[0].point, leg[1].point)).sum()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    /// Out of budget until the search has ended.
    pub(crate) status: Status,
    pub(crate) cost: f64,
    /// From the start to the end. Every leg that is no passage can be walked in a straight line.
    pub(crate) corners: Vec<Corner>,
}

impl Route {
    pub(crate) fn clear(&mut self) {
        (self.status, self.cost) = (Status::OutOfBudget, 0.0);
        self.corners.clear();
    }

    /// Adds a corner that is walked on from.
    pub(crate) fn push(&mut self, point: Point) {
        self.corners.push(Corner { point, passage: None });
    }
}
