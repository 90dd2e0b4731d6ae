//! [Wayfare](wayfare)'s maps, paths and agents in Bevy. `docs/bevy.md` is the guide.
//!
//! Add [`WayfarePlugin`], spawn a [`NavMap`], and give each [`NavAgent`] a [`Destination`].
//! [`NavObstacle`], [`NavArea`] and [`NavLink`] edit the map for as long as they exist.

mod agents;
#[cfg(feature = "assets")]
mod asset;
#[cfg(feature = "bake")]
mod bake;
mod events;
#[cfg(feature = "gizmos")]
mod gizmos;
mod map;
mod parts;
mod plane;
mod plugin;
mod roster;

pub use agents::{
    AgentStatus, Destination, FinishLink, LinkCrossing, MovingObstacle, NavAgent, NavFilter,
    NavStopped, WhenIdle,
};
#[cfg(feature = "assets")]
pub use asset::{NavMapAsset, NavMapHandle};
#[cfg(feature = "bake")]
pub use bake::{BakeStatus, NavBake, NavSource};
pub use events::{AgentEvent, Fault, MapEvent, MapEventKind, NavError};
#[cfg(feature = "gizmos")]
pub use gizmos::{NavGizmos, WayfareGizmosPlugin};
pub use map::{MapKind, NavCrowd, NavMap, NavSight};
pub use parts::{NavArea, NavLink, NavObstacle, NavShape};
pub use plane::MapPlane;
pub use plugin::{WayfarePlugin, WayfareSystems};
pub use roster::OnMap;
pub use wayfare::{
    self,
    crowd::{EventKind as AgentEventKind, State as AgentState},
};

/// All of this crate, and the kinds of map.
pub mod prelude {
    pub use crate::*;
    pub use wayfare::{grid::Grid, navmesh::NavMesh, waypoints::Graph};
}

/// Runs the code of the guide as tests. It is the README, so that a package holds it too.
#[cfg(all(doctest, feature = "assets", feature = "bake", feature = "gizmos"))]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Guide;
