//! What a graph is made of.

use crate::{Kind, ids::handles};
use serde::{Deserialize, Serialize};

handles! {
    /// Names a waypoint of one graph, until it is removed.
    WaypointId,
}

/// A place that paths go through.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint<const D: usize> {
    /// In 3D, Y is up.
    #[serde(with = "serde_arrays")]
    pub position: [f32; D],
    /// No two waypoints of a graph have the same name.
    pub name: Option<String>,
    /// The game's own marks, such as `"cover"`.
    pub tags: Vec<String>,
    /// Paths and lookups ignore a waypoint that is not enabled, and its links.
    pub enabled: bool,
}

impl<const D: usize> Waypoint<D> {
    /// An enabled waypoint with no name and no tags.
    pub fn at(position: impl Into<[f32; D]>) -> Self {
        Self { position: position.into(), name: None, tags: Vec::new(), enabled: true }
    }

    /// Gives it a name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Adds a tag.
    #[must_use]
    pub fn tagged(mut self, tag: impl Into<String>) -> Self {
        self.tags.push(tag.into());
        self
    }
}

/// A way between two waypoints. Its ends are handles, or indices for [`Graph::from_parts`].
///
/// [`Graph::from_parts`]: super::Graph::from_parts
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link<Id = WaypointId> {
    /// Where it starts.
    pub from: Id,
    /// Where it ends.
    pub to: Id,
    /// Whether it leads only from `from` to `to`.
    pub one_way: bool,
    /// Its whole cost, from zero up; by default its length. A link that costs under a quarter of
    /// its length is a jump or a teleporter: paths take it from end to end, and never join it midway.
    pub cost: Option<f32>,
    /// The price of its kind multiplies its cost, and a filter can forbid it.
    pub kind: Kind,
    /// Paths and lookups ignore a link that is not enabled.
    pub enabled: bool,
}

impl<Id> Link<Id> {
    /// An enabled two-way link of kind 0 that costs its length.
    pub fn new(from: Id, to: Id) -> Self {
        Self { from, to, one_way: false, cost: None, kind: 0, enabled: true }
    }

    pub(super) fn between<Other>(&self, from: Other, to: Other) -> Link<Other> {
        Link {
            from,
            to,
            one_way: self.one_way,
            cost: self.cost,
            kind: self.kind,
            enabled: self.enabled,
        }
    }
}

/// Where a path starts or ends. Positions and waypoint handles convert to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End<const D: usize> {
    /// Anywhere, on or off the graph.
    Position([f32; D]),
    /// Exactly this waypoint.
    Waypoint(WaypointId),
}

impl<const D: usize> From<[f32; D]> for End<D> {
    fn from(position: [f32; D]) -> Self {
        Self::Position(position)
    }
}

impl<const D: usize> From<WaypointId> for End<D> {
    fn from(waypoint: WaypointId) -> Self {
        Self::Waypoint(waypoint)
    }
}

impl Link {
    /// Whether it is more than open ground: it has one way, or a cost of its own.
    pub(super) fn is_fixed(&self) -> bool {
        self.one_way || self.cost.is_some()
    }
}
