//! The maps and the peer that the grid benchmarks share.

pub mod peer;
pub mod scene;
