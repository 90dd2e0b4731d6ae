//! What a search knows about a node.

use std::{fmt::Debug, ops::Add};

/// A cost that is never negative.
pub(crate) trait Cost: Copy + Debug + Default + PartialOrd + Add<Output = Self> {
    const ZERO: Self;
    const INFINITE: Self;
    /// Whether sums are rounded, so that equal paths seldom tie exactly.
    const IS_ROUNDED: bool;

    /// An integer that sorts as the cost does.
    fn rank(self) -> u64;
    fn of_rank(rank: u64) -> Self;

    /// What [`bucket`](Self::bucket) needs, for buckets at most this wide.
    fn divisor(self) -> Self;
    /// Never falls as the cost rises, and is below 2⁶³ for any key.
    fn bucket(self, divisor: Self) -> u64;
}

impl Cost for u64 {
    const ZERO: Self = 0;
    const INFINITE: Self = Self::MAX;
    const IS_ROUNDED: bool = false;

    #[inline(always)]
    fn rank(self) -> u64 {
        self
    }

    fn of_rank(rank: u64) -> Self {
        rank
    }

    fn divisor(self) -> Self {
        self.max(1).ilog2().into()
    }

    #[inline(always)]
    fn bucket(self, shift: Self) -> u64 {
        self >> shift
    }
}

impl Cost for f64 {
    const ZERO: Self = 0.0;
    const INFINITE: Self = Self::INFINITY;
    const IS_ROUNDED: bool = true;

    #[inline(always)]
    fn rank(self) -> u64 {
        self.to_bits()
    }

    fn of_rank(rank: u64) -> Self {
        Self::from_bits(rank)
    }

    fn divisor(self) -> Self {
        (1.0 / self).min(Self::MAX)
    }

    #[inline(always)]
    fn bucket(self, reciprocal: Self) -> u64 {
        (self * reciprocal) as i64 as u64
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

    #[inline(always)]
    fn is_cheaper_than(self, other: Self) -> bool {
        self.cost() < other.cost()
    }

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
