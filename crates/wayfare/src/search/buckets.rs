//! A queue in rough order, with constant-time operations (Dial, 1969).

use super::{Cost, Entry, Heap, Queue};

const WORDS: usize = 16;
const RING: usize = 64 * WORDS;
/// Link 0 is never used, so 0 ends a list.
const END: u32 = 0;
const PAST_ALL_KEYS: u64 = 1 << 63;
const LINKS_AT_ONCE: u32 = 32;

/// A ring of buckets of equal width, each last in, first out. Keys outside the ring wait in heaps.
/// It suits keys that seldom fall, with buckets narrower than the cheapest step.
#[derive(Clone, Debug)]
pub(crate) struct Buckets<C> {
    divisor: C,
    /// The bucket last taken from. Rounded keys within it keep exact order: otherwise differences in
    /// their last bits could have nodes expanded again without end.
    current: u64,
    /// The lowest key that the ring holds, in buckets: a multiple of 64.
    first: u64,
    /// The newest link of each bucket, and a bit for each bucket that has one.
    heads: [u32; RING],
    filled: [u64; WORDS],
    links: Vec<Link>,
    /// A list of the links that are not in use.
    free: u32,
    earlier: Heap,
    later: Heap,
}

#[derive(Clone, Copy, Debug, Default)]
struct Link {
    entry: Entry,
    next: u32,
}

impl<C: Cost> Default for Buckets<C> {
    fn default() -> Self {
        let (links, earlier, later) = Default::default();
        Self {
            divisor: C::ZERO,
            current: 0,
            first: 0,
            heads: [END; RING],
            filled: [0; WORDS],
            links,
            free: END,
            earlier,
            later,
        }
    }
}

impl<C: Cost> Buckets<C> {
    /// Makes the buckets of an empty queue at most `width` wide, starting at the key `lowest`.
    /// A width of 0 keeps exact order, whatever the keys do.
    pub(crate) fn fit(&mut self, width: C, lowest: C) {
        self.divisor = width.divisor();
        self.current = lowest.bucket(self.divisor);
        self.first = if width == C::ZERO { PAST_ALL_KEYS } else { self.current & !63 };
    }

    /// Lets an empty queue start again from a key of 0.
    pub(crate) fn rewind(&mut self) {
        (self.first, self.current) = (0, 0);
    }

    #[inline(always)]
    fn link(&mut self, bucket: u64, entry: Entry) {
        if self.free == END {
            self.add_links();
        }
        let (bucket, index) = (bucket as usize % RING, self.free);
        let link = Link { entry, next: std::mem::replace(&mut self.heads[bucket], index) };
        self.free = std::mem::replace(&mut self.links[index as usize], link).next;
        self.filled[bucket / 64] |= 1 << (bucket % 64);
    }

    #[cold]
    fn add_links(&mut self) {
        let first = self.links.len() as u32;
        let before = |index: u32| if index == first { END } else { index - 1 };
        let links = (first..first + LINKS_AT_ONCE)
            .map(|index| Link { entry: Entry::default(), next: before(index) });
        self.links.extend(links);
        self.free = first + LINKS_AT_ONCE - 1;
    }

    #[inline(always)]
    fn first_word(&mut self) -> &mut u64 {
        &mut self.filled[self.first as usize / 64 % WORDS]
    }

    fn next_later(&self) -> Option<u64> {
        self.later.lowest_rank().map(|rank| C::of_rank(rank).bucket(self.divisor))
    }

    /// Turns the ring until its first word holds something, if anything is left.
    #[inline(never)]
    fn turn(&mut self) -> Option<()> {
        if self.filled == [0; WORDS] {
            self.first = self.next_later()? & !63;
        }
        loop {
            while let Some(bucket) = self.next_later()
                && bucket - self.first < RING as u64
            {
                let entry = self.later.pop_below(C::INFINITE)?;
                self.link(bucket, entry);
            }
            if *self.first_word() != 0 {
                return Some(());
            }
            self.first += 64;
        }
    }

    /// Takes entries from one bucket until `entries` is full, and counts them. It takes none only
    /// if no key is below `bound`.
    #[inline(always)]
    pub(super) fn pop_several(&mut self, bound: C, entries: &mut [Entry]) -> usize {
        let Some(first) = self.pop_below(bound) else { return 0 };
        entries[0] = first;
        let bucket = self.current as usize % RING;
        let (mut head, mut free, mut count) = (self.heads[bucket], self.free, 1);
        while head != END && count < entries.len() {
            let link = &mut self.links[head as usize];
            (entries[count], count) = (link.entry, count + 1);
            (head, free) = (std::mem::replace(&mut link.next, free), head);
        }
        (self.heads[bucket], self.free) = (head, free);
        self.filled[bucket / 64] &= !(u64::from(head == END) << (bucket % 64));
        count
    }

    #[inline(always)]
    fn pop_ring(&mut self, bound: C) -> Option<Entry> {
        if *self.first_word() == 0 {
            self.turn()?;
        }
        let filled = *self.first_word();
        self.current = self.first + u64::from(filled.trailing_zeros());
        if self.current > bound.bucket(self.divisor) {
            return None;
        }
        let head = &mut self.heads[self.current as usize % RING];
        let link = &mut self.links[*head as usize];
        let (entry, next) = (link.entry, std::mem::replace(&mut link.next, self.free));
        self.free = std::mem::replace(head, next);
        *self.first_word() = filled & filled.wrapping_sub(u64::from(next == END));
        Some(entry)
    }

    #[inline(never)]
    fn push_outside(&mut self, key: C, entry: Entry) {
        let heap =
            if key.bucket(self.divisor) < self.first { &mut self.earlier } else { &mut self.later };
        heap.push(key, entry);
    }

    #[inline(never)]
    fn pop_earlier(&mut self, bound: C) -> Option<Entry> {
        self.earlier.pop_below(bound)
    }
}

impl<C: Cost> Queue<C> for Buckets<C> {
    fn clear(&mut self) {
        for (word, heads) in self.filled.iter_mut().zip(self.heads.chunks_exact_mut(64)) {
            if std::mem::take(word) != 0 {
                heads.fill(END);
            }
        }
        self.links.clear();
        self.free = END;
        Queue::<C>::clear(&mut self.earlier);
        Queue::<C>::clear(&mut self.later);
    }

    #[inline(always)]
    fn push(&mut self, key: C, entry: Entry) {
        let bucket = key.bucket(self.divisor);
        if C::IS_ROUNDED && bucket <= self.current {
            self.earlier.push(key, entry);
        } else if bucket.wrapping_sub(self.first) < RING as u64 {
            self.link(bucket, entry);
        } else {
            self.push_outside(key, entry);
        }
    }

    #[inline(always)]
    fn pop_below(&mut self, bound: C) -> Option<Entry> {
        if self.earlier.lowest_rank().is_some_and(|rank| rank < bound.rank()) {
            return if C::IS_ROUNDED {
                self.earlier.pop_below(bound)
            } else {
                self.pop_earlier(bound)
            };
        }
        self.pop_ring(bound)
    }
}
