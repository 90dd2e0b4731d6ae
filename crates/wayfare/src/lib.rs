//! Shortest paths for games.

pub mod bake;
pub mod grid;
pub mod navmesh;
pub mod save;

mod batch;
mod error;
mod filter;
mod geometry;
mod search;
mod sight;
mod status;

pub use error::{Error, ErrorKind, Result};
pub use filter::{Filter, Kind};
pub use sight::Sight;
pub use status::Status;
