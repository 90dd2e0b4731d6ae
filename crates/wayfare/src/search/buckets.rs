//! A queue in rough order, with constant-time operations (Dial, 1969).

use super::{Entry, Heap, Queue};

const WINDOW: usize = 64 * 64;
const END: u32 = u32::MAX;

/// A window of buckets of equal width, each last in, first out. Keys past the window wait in a
/// heap. It suits keys that never fall, with buckets narrower than the cheapest step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buckets {
    /// A bucket is `2^shift` wide.
    shift: u32,
    /// `WINDOW`, or 0 when everything goes through the heap.
    window: u64,
    /// The key at which the window starts, in buckets.
    first: u64,
    /// The newest link of each bucket.
    heads: Vec<u32>,
    /// A bit for each bucket that holds something, and a bit for each such word.
    filled: Vec<u64>,
    filled_words: u64,
    links: Vec<Link>,
    free: u32,
    later: Heap,
}

#[derive(Clone, Copy, Debug)]
struct Link {
    entry: Entry,
    next: u32,
}

impl Buckets {
    /// Makes the buckets of an empty queue at most `width` wide, starting at the key `lowest`.
    /// A width of 0 keeps exact order, whatever the keys do.
    pub(crate) fn fit(&mut self, width: u64, lowest: u64) {
        self.shift = width.max(1).ilog2();
        self.window = if width == 0 { 0 } else { WINDOW as u64 };
        self.first = lowest >> self.shift;
    }

    /// Lets an empty queue start again from a key of 0.
    pub(crate) fn rewind(&mut self) {
        self.first = 0;
    }

    #[inline(always)]
    fn link(&mut self, bucket: usize, entry: Entry) {
        let link = Link { entry, next: self.heads[bucket] };
        if let Some(spare) = self.links.get_mut(self.free as usize) {
            self.heads[bucket] = self.free;
            self.free = std::mem::replace(spare, link).next;
        } else {
            self.heads[bucket] = self.links.len() as u32;
            self.links.push(link);
        }
        self.filled[bucket / 64] |= 1 << (bucket % 64);
        self.filled_words |= 1 << (bucket / 64);
    }

    /// Moves the empty window on to the lowest key that waits.
    #[cold]
    fn advance(&mut self) -> Option<()> {
        self.first = self.later.lowest_rank()? >> self.shift;
        while let Some(key) = self.later.lowest_rank() {
            let bucket = (key >> self.shift) - self.first;
            if bucket >= WINDOW as u64 {
                break;
            }
            let entry = self.later.pop_below(u64::MAX)?;
            self.link(bucket as usize, entry);
        }
        Some(())
    }
}

impl Queue<u64> for Buckets {
    fn clear(&mut self) {
        self.heads.resize(WINDOW, END);
        self.filled.resize(WINDOW / 64, 0);
        while self.filled_words != 0 {
            let word = self.filled_words.trailing_zeros() as usize;
            self.heads[word * 64..][..64].fill(END);
            self.filled[word] = 0;
            self.filled_words &= self.filled_words - 1;
        }
        self.links.clear();
        self.free = END;
        Queue::<u64>::clear(&mut self.later);
    }

    #[inline(always)]
    fn push(&mut self, key: u64, rest: u64, entry: Entry) {
        let bucket = (key >> self.shift).saturating_sub(self.first);
        if bucket < self.window {
            self.link(bucket as usize, entry);
        } else {
            self.later.push(key, rest, entry);
        }
    }

    #[inline(always)]
    fn pop_below(&mut self, bound: u64) -> Option<Entry> {
        if self.filled_words == 0 {
            if self.window == 0 {
                return self.later.pop_below(bound);
            }
            self.advance()?;
        }
        let word = self.filled_words.trailing_zeros() as usize;
        let bit = self.filled[word].trailing_zeros() as usize;
        let bucket = word * 64 + bit;
        if (self.first + bucket as u64) << self.shift >= bound {
            return None;
        }
        let index = self.heads[bucket];
        let link = &mut self.links[index as usize];
        let (entry, next) = (link.entry, std::mem::replace(&mut link.next, self.free));
        self.free = index;
        self.heads[bucket] = next;
        self.filled[word] &= !(u64::from(next == END) << bit);
        self.filled_words &= !(u64::from(self.filled[word] == 0) << word);
        Some(entry)
    }
}
