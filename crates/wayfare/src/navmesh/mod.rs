//! Navigation meshes in 2D and 3D, with exactly shortest paths.

mod input;

pub use input::{AgentSize, Layer, Link, Tile};
