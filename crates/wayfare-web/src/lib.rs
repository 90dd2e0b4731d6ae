//! Wayfare as WebAssembly. `web/src` gives these classes their types and their documentation, and
//! is their only caller; this crate only converts values.

mod bake;
mod crowd;
mod edits;
mod graph;
mod grid;
mod index;
mod kinds;
mod map;
mod navmesh;
mod search;
mod walls;
