//! A queue in rough order, with constant-time operations (Dial, 1969).

use super::{Entry, Heap, Queue};

const WORDS: usize = 16;
const RING: usize = 64 * WORDS;
/// Link 0 is never used, so 0 ends a list.
const END: u32 = 0;
const PAST_ALL_KEYS: u64 = 1 << 63;
const LINKS_AT_ONCE: u32 = 32;

/// A ring of buckets of equal width, each last in, first out. Keys outside the ring wait in heaps.
/// It suits keys that seldom fall, with buckets narrower than the cheapest step.
#[derive(Clone, Debug)]
pub(crate) struct Buckets {
    /// A bucket is `2^shift` wide.
    shift: u32,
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

impl Default for Buckets {
    fn default() -> Self {
        let (links, earlier, later) = Default::default();
        Self {
            shift: 0,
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

impl Buckets {
    /// Makes the buckets of an empty queue at most `width` wide, starting at the key `lowest`.
    /// A width of 0 keeps exact order, whatever the keys do.
    pub(crate) fn fit(&mut self, width: u64, lowest: u64) {
        self.shift = width.max(1).ilog2();
        self.first = if width == 0 { PAST_ALL_KEYS } else { lowest >> self.shift & !63 };
    }

    /// Lets an empty queue start again from a key of 0.
    pub(crate) fn rewind(&mut self) {
        self.first = 0;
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

    /// Turns the ring until its first word holds something, if anything is left.
    #[inline(never)]
    fn turn(&mut self) -> Option<()> {
        if self.filled == [0; WORDS] {
            self.first = self.later.lowest_rank()? >> self.shift & !63;
        }
        loop {
            while let Some(bucket) = self.later.lowest_rank().map(|key| key >> self.shift)
                && bucket - self.first < RING as u64
            {
                let entry = self.later.pop_below(u64::MAX)?;
                self.link(bucket, entry);
            }
            if *self.first_word() != 0 {
                return Some(());
            }
            self.first += 64;
        }
    }

    #[inline(never)]
    fn push_outside(&mut self, key: u64, rest: u64, entry: Entry) {
        let heap = if key >> self.shift < self.first { &mut self.earlier } else { &mut self.later };
        heap.push(key, rest, entry);
    }

    #[inline(never)]
    fn pop_earlier(&mut self, bound: u64) -> Option<Entry> {
        self.earlier.pop_below(bound)
    }
}

impl Queue<u64> for Buckets {
    fn clear(&mut self) {
        for (word, heads) in self.filled.iter_mut().zip(self.heads.chunks_exact_mut(64)) {
            if std::mem::take(word) != 0 {
                heads.fill(END);
            }
        }
        self.links.clear();
        self.free = END;
        Queue::<u64>::clear(&mut self.earlier);
        Queue::<u64>::clear(&mut self.later);
    }

    #[inline(always)]
    fn push(&mut self, key: u64, rest: u64, entry: Entry) {
        let bucket = key >> self.shift;
        if bucket.wrapping_sub(self.first) < RING as u64 {
            self.link(bucket, entry);
        } else {
            self.push_outside(key, rest, entry);
        }
    }

    #[inline(always)]
    fn pop_below(&mut self, bound: u64) -> Option<Entry> {
        if self.earlier.lowest_rank().is_some() {
            return self.pop_earlier(bound);
        }
        if *self.first_word() == 0 {
            self.turn()?;
        }
        let filled = *self.first_word();
        let bucket = self.first + u64::from(filled.trailing_zeros());
        if bucket << self.shift >= bound {
            return None;
        }
        let head = &mut self.heads[bucket as usize % RING];
        let link = &mut self.links[*head as usize];
        let (entry, next) = (link.entry, std::mem::replace(&mut link.next, self.free));
        self.free = std::mem::replace(head, next);
        *self.first_word() = filled & filled.wrapping_sub(u64::from(next == END));
        Some(entry)
    }
}
