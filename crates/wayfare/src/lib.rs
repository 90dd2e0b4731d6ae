//! Shortest paths for games.

pub mod bake;
pub mod grid;
pub mod navmesh;
pub mod save;
pub mod waypoints;

mod batch;
mod error;
mod filter;
mod geometry;
mod index;
mod search;
mod sight;
mod status;
mod terrain;

pub use error::{Error, ErrorKind, Result};
pub use filter::{Filter, Kind};
pub use sight::Sight;
pub use status::Status;
