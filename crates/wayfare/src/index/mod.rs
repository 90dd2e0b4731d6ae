//! Precomputed speed-ups on the sparse graph that a map reduces to.

pub(crate) mod landmarks;
