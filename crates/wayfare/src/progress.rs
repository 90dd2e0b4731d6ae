//! How far long work has come.

/// How far a bake or the building of an index has come. A bake counts each agent's tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// From 1 to `total`. Calls from different threads can overtake each other.
    pub done: usize,
    /// The same in every call.
    pub total: usize,
}
