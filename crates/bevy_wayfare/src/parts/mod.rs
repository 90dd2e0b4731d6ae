//! Obstacles, areas and links: the parts of a map that are entities.

mod edits;
mod shape;
mod sync;

pub use shape::NavShape;
pub(crate) use sync::{Parts, edit_maps};

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use wayfare::Kind;

/// Carves a shape out of a navmesh, or walls up the cells of a grid that it overlaps. It follows
/// its entity. For what moves all the time, [`MovingObstacle`](crate::MovingObstacle) is cheaper.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
#[require(Transform)]
pub struct NavObstacle(pub NavShape);

impl NavObstacle {
    /// An obstacle in the shape of one of Bevy's primitives, or of a [`NavShape`].
    pub fn new(shape: impl Into<NavShape>) -> Self {
        Self(shape.into())
    }
}

/// Gives a kind of terrain to the ground of a navmesh or a grid that lies within a shape. The map's
/// `set_cost` or an agent's [`NavFilter`](crate::NavFilter) prices it.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
#[require(Transform)]
pub struct NavArea {
    /// What it covers.
    pub shape: NavShape,
    /// Where areas overlap, the one that was spawned on a later frame counts.
    pub kind: Kind,
    /// Whether it counts.
    pub enabled: bool,
}

impl NavArea {
    /// An enabled area.
    pub fn new(shape: impl Into<NavShape>, kind: Kind) -> Self {
        Self { shape: shape.into(), kind, enabled: true }
    }
}

/// A jump, a ladder or a teleporter. On a navmesh its ends snap to the ground; on a waypoint graph
/// it joins the waypoints that are nearest to them when it is placed.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
#[require(Transform)]
pub struct NavLink {
    /// Where it starts, in its entity's own coordinates.
    pub from: Vec3,
    /// Where it lands.
    pub to: Vec3,
    /// On a navmesh, both ends reach this far to either side, as along a ledge.
    pub half_width: Vec3,
    /// The whole cost of taking it, from zero up. By default it is its length.
    pub cost: Option<f32>,
    /// Whether it leads only from `from` to `to`.
    pub one_way: bool,
    /// With a kind, a filter can forbid the link, and the kind's price multiplies its cost.
    pub kind: Option<Kind>,
    /// On a navmesh, the game's own mark, which paths and crossings hand back.
    pub tag: u64,
    /// Whether it can be taken.
    pub enabled: bool,
}

impl NavLink {
    /// An enabled two-way link between two points.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        let half_width = Vec3::ZERO;
        Self { from, to, half_width, cost: None, one_way: false, kind: None, tag: 0, enabled: true }
    }
}
