//! Plane geometry, with no knowledge of maps.

pub(crate) mod coordinates;

mod boxes;
mod convex;
mod fill;
mod outline;
mod trees;
mod triangulate;
mod vector;
mod weld;

pub(crate) use boxes::{Bounds, BoxTree, Quartet};
pub(crate) use convex::{Dissolver, clip, doubled_area, is_convex, merge_convex, sides};
pub(crate) use fill::{Filler, faults};
pub(crate) use outline::{Lattice, Region, grown};
pub(crate) use trees::{Root, Trees};
pub(crate) use triangulate::triangulate;
pub(crate) use vector::Vec2;
pub(crate) use weld::weld;
