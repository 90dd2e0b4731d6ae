//! Reads maps from files.
//!
//! Errors name the file, the line where there is one, and the cause.

pub mod grids;
pub mod levels;
pub mod meshes;
pub mod queries;
pub mod text;
pub mod tiles;
pub mod waypoints;

mod error;

pub use error::{Error, Result};
