//! Gives equal keys equal numbers, in order of first appearance.

const EMPTY: u32 = u32::MAX;

/// Several times faster than std's map for these small keys, and with no random seed.
pub(super) struct Numbering<const N: usize> {
    keys: Vec<[u32; N]>,
    slots: Vec<u32>,
}

impl<const N: usize> Numbering<N> {
    pub(super) fn with_capacity(count: usize) -> Self {
        let slots = vec![EMPTY; (2 * count).max(16).next_power_of_two()];
        Self { keys: Vec::with_capacity(count), slots }
    }

    /// By number.
    pub(super) fn keys(&self) -> &[[u32; N]] {
        &self.keys
    }

    #[inline]
    fn slot(&self, key: [u32; N]) -> usize {
        let mix = |hash: u64, word: u32| {
            (hash.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let mut slot = (key.into_iter().fold(0, mix) >> (64 - self.slots.len().ilog2())) as usize;
        while self.keys.get(self.slots[slot] as usize).is_some_and(|&held| held != key) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    #[inline]
    pub(super) fn get(&self, key: [u32; N]) -> Option<u32> {
        Some(self.slots[self.slot(key)]).filter(|&number| number != EMPTY)
    }

    #[inline]
    pub(super) fn number(&mut self, key: [u32; N]) -> u32 {
        if 2 * self.keys.len() >= self.slots.len() {
            self.grow();
        }
        let slot = self.slot(key);
        if self.slots[slot] == EMPTY {
            self.slots[slot] = self.keys.len() as u32;
            self.keys.push(key);
        }
        self.slots[slot]
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![EMPTY; 2 * self.slots.len()];
        for number in 0..self.keys.len() {
            let slot = self.slot(self.keys[number]);
            self.slots[slot] = number as u32;
        }
    }
}
