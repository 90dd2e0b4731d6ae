//! Grids, tested through the public API against plain Dijkstra.

mod cases;
mod edits;
mod errors;
mod fences;
mod fields;
mod footprints;
mod memory;
mod obstacles;
mod oracle;
mod paths;
mod smoothing;
mod touched;
