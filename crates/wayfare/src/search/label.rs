//! What a search knows about a node.

use std::{fmt::Debug, ops::Add};

/// A cost that is never negative.
pub(crate) trait Cost: Copy + Debug + PartialOrd + Add<Output = Self> {
    const ZERO: Self;
    const INFINITE: Self;

    /// An integer that sorts as the cost does.
    fn rank(self) -> u64;
}

impl Cost for u64 {
    const ZERO: Self = 0;
    const INFINITE: Self = Self::MAX;

    #[inline(always)]
    fn rank(self) -> u64 {
        self
    }
}

impl Cost for f64 {
    const ZERO: Self = 0.0;
    const INFINITE: Self = Self::INFINITY;

    #[inline(always)]
    fn rank(self) -> u64 {
        self.to_bits()
    }
}

/// The cheapest known way to a node.
pub(crate) trait Label: Copy {
    type Cost: Cost;
    /// The label of a node that has not been reached: dearer than any other.
    const UNREACHED: Self;

    fn cost(self) -> Self::Cost;
    fn is_expanded(self) -> bool;
    fn expanded(self) -> Self;

    fn is_reached(self) -> bool {
        self.cost() < Self::UNREACHED.cost()
    }
}

/// The usual label: a cost, the node before, and a `tag` for the space's own use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Via<C> {
    pub(crate) cost: C,
    /// A node that the search starts from is its own parent.
    pub(crate) parent: u32,
    pub(crate) tag: u16,
    expanded: bool,
}

impl<C> Via<C> {
    #[inline(always)]
    pub(crate) const fn new(cost: C, parent: u32, tag: u16) -> Self {
        Self { cost, parent, tag, expanded: false }
    }
}

impl<C: Cost> Label for Via<C> {
    type Cost = C;
    const UNREACHED: Self = Self::new(C::INFINITE, 0, 0);

    #[inline(always)]
    fn cost(self) -> C {
        self.cost
    }

    #[inline(always)]
    fn is_expanded(self) -> bool {
        self.expanded
    }

    #[inline(always)]
    fn expanded(self) -> Self {
        Self { expanded: true, ..self }
    }
}
