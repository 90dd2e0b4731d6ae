//! Plane geometry, with no knowledge of maps.

pub(crate) mod coordinates;

mod boxes;
mod convex;
mod outline;
mod triangulate;
mod vector;

pub(crate) use boxes::{Bounds, BoxTree, Quartet};
pub(crate) use convex::{clip, dissolve, doubled_area, is_convex, merge_convex, sides};
pub(crate) use outline::{Lattice, Region};
pub(crate) use triangulate::triangulate;
pub(crate) use vector::Vec2;
