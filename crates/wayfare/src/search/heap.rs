//! A queue in exact order, for costs with no known scale and estimates that may fall.

use super::{Cost, Entry, Queue};
use std::{cmp::Reverse, collections::BinaryHeap};

/// Orders by key, then by nearness to the goal, then by node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heap(BinaryHeap<Reverse<(u128, Entry)>>);

impl<C: Cost> Queue<C> for Heap {
    fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    fn push(&mut self, key: C, rest: C, entry: Entry) {
        self.0.push(Reverse((u128::from(key.rank()) << 64 | u128::from(rest.rank()), entry)));
    }

    #[inline(always)]
    fn pop_below(&mut self, bound: C) -> Option<Entry> {
        self.lowest_rank().filter(|&rank| rank < bound.rank())?;
        self.0.pop().map(|Reverse((_, entry))| entry)
    }
}

impl Heap {
    #[inline(always)]
    pub(super) fn lowest_rank(&self) -> Option<u64> {
        self.0.peek().map(|Reverse((order, _))| (order >> 64) as u64)
    }
}
