//! 2D levels, and ready-made navmeshes in the `.mesh` format.

pub mod level;
pub mod mesh;
