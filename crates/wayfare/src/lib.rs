//! Shortest paths for games, with the same results on every machine.
//!
//! | Module | For |
//! | --- | --- |
//! | [`grid`] | Square and hex grids |
//! | [`navmesh`] | Free movement over polygons, in 2D or on several storeys |
//! | [`bake`] | Making a navmesh from a 3D level |
//! | [`waypoints`] | Graphs of places and the links between them |
//! | [`crowd`] | Agents that walk on any of these, and avoid each other |
//! | [`index`] | Precomputing, for maps that seldom change |
//! | [`save`] | Any of these to bytes and back |
//!
//! Each map has a `find_path` that needs no set-up. Maps are `Send + Sync`, and queries take `&self`.

pub mod bake;
pub mod crowd;
pub mod grid;
pub mod index;
pub mod navmesh;
pub mod save;
pub mod waypoints;

mod batch;
mod blocking;
mod convert;
mod error;
mod filter;
mod fingerprint;
mod footprint;
mod geometry;
mod ids;
mod journal;
mod map;
mod pages;
mod parallel;
mod progress;
mod search;
mod sight;
mod sort;
mod status;
mod table;
mod terrain;

pub use error::{Error, ErrorKind, Result};
pub use filter::{COSTS, Filter, Kind};
pub use footprint::{Footprint, MAX_CORNERS, Outline};
pub use ids::{AreaId, LinkId, ObstacleId};
pub use journal::{Change, Version};
pub use map::Walkable;
pub use progress::Progress;
pub use sight::{ConvertedSight, Sight};
pub use status::Status;
