//! Reads maps from files.
//!
//! Errors name the file, the line where there is one, and the cause. Each reader has a way in that
//! needs no file system: it parses text or bytes, or takes its [`Files`] from [`Memory`].

pub mod grids;
pub mod levels;
pub mod meshes;
pub mod obstacles;
pub mod queries;
pub mod scenes;
pub mod text;
pub mod tiles;
pub mod waypoints;

mod error;
mod files;
mod format;
mod position;
mod table;

pub use error::{Error, Result};
pub use files::{Disk, Files, Memory};
pub use format::Format;
pub use position::Position;
