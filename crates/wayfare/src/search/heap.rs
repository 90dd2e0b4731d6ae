//! A queue in exact order, for costs with no known scale.

use super::{Cost, Entry, Queue};

/// A heap with four children a node, which picks among them without branching. Of equal keys, the
/// newest tends to come first, so a search runs down a plateau instead of flooding it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Heap {
    ranks: Vec<u64>,
    entries: Vec<Entry>,
    len: usize,
}

impl<C: Cost> Queue<C> for Heap {
    fn clear(&mut self) {
        // Filling nothing in a vector with no memory stalls some processors for 200 cycles.
        if self.len > 0 {
            self.ranks[..self.len].fill(u64::MAX);
            self.len = 0;
        }
    }

    #[inline(always)]
    fn push(&mut self, key: C, entry: Entry) {
        if self.len + 5 > self.ranks.len() {
            self.grow();
        }
        self.len += 1;
        self.rise(self.len - 1, key.rank(), entry);
    }

    #[inline(always)]
    fn pop_below(&mut self, bound: C) -> Option<Entry> {
        self.lowest_rank().filter(|&rank| rank < bound.rank())?;
        let top = self.entries[0];
        self.len -= 1;
        let (rank, entry) =
            (std::mem::replace(&mut self.ranks[self.len], u64::MAX), self.entries[self.len]);
        if self.len > 0 {
            // The last entry belongs near the bottom, so the gap sinks all the way before it is placed.
            let mut gap = 0;
            while 4 * gap + 1 < self.len {
                let [a, b, c, d] = *self.ranks[4 * gap + 1..].first_chunk().expect("spare places");
                let (left, right) = (usize::from(b < a), 2 + usize::from(d < c));
                let child =
                    4 * gap + 1 + std::hint::select_unpredictable(c.min(d) < a.min(b), right, left);
                (self.ranks[gap], self.entries[gap]) =
                    (a.min(b).min(c.min(d)), self.entries[child]);
                gap = child;
            }
            self.rise(gap, rank, entry);
        }
        Some(top)
    }
}

impl Heap {
    #[inline(always)]
    pub(super) fn lowest_rank(&self) -> Option<u64> {
        (self.len > 0).then(|| self.ranks[0])
    }

    #[inline(always)]
    fn rise(&mut self, mut gap: usize, rank: u64, entry: Entry) {
        while gap > 0 && rank <= self.ranks[(gap - 1) / 4] {
            let parent = (gap - 1) / 4;
            (self.ranks[gap], self.entries[gap]) = (self.ranks[parent], self.entries[parent]);
            gap = parent;
        }
        (self.ranks[gap], self.entries[gap]) = (rank, entry);
    }

    #[cold]
    fn grow(&mut self) {
        let size = (2 * self.ranks.len()).max(64);
        self.ranks.resize(size, u64::MAX);
        self.entries.resize(size, Entry::default());
    }
}
