//! How a search ended.

/// How a search ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Status {
    /// The path reaches the goal.
    Complete,
    /// The goal cannot be reached; the path ends at the reachable place nearest to it.
    Partial,
    /// There is no path yet: the search stopped at its budget, and can be resumed.
    #[default]
    OutOfBudget,
}
