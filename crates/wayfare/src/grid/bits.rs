//! Long rows of bits that can be read from any byte.

/// Bit `n` is bit `n % 8` of byte `n / 8`.
#[derive(Clone, Debug)]
pub(super) struct Bits(Vec<[u8; 8]>);

impl Bits {
    /// Zeros, with words to spare for reading past the end.
    pub fn new(bits: u32) -> Self {
        Self(vec![[0; 8]; bits as usize / 64 + 3])
    }

    pub fn words(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn word(&self, index: usize) -> u64 {
        u64::from_le_bytes(self.0[index])
    }

    #[inline(always)]
    pub fn set_word(&mut self, index: usize, word: u64) {
        self.0[index] = word.to_le_bytes();
    }

    /// Copies the lowest bit of `value` to a position.
    #[inline(always)]
    pub fn set(&mut self, bit: u32, value: u64) {
        let (index, shift) = (bit as usize / 64, bit % 64);
        self.set_word(index, self.word(index) & !(1 << shift) | (value & 1) << shift);
    }

    /// At least 57 bits, from this one on; the rest are zero.
    #[inline(always)]
    pub fn window(&self, bit: u32) -> u64 {
        self.word_from_byte(bit / 8) >> (bit % 8)
    }

    /// How far it is from a bit to the first that is set, counting itself. There must be one.
    #[inline(always)]
    pub fn distance_to_one(&self, bit: u32) -> u32 {
        let mut distance = 0;
        loop {
            let ahead = self.window(bit + distance);
            if ahead != 0 {
                return distance + ahead.trailing_zeros();
            }
            distance += 56;
        }
    }

    /// Packs `count` bits, from 1 to 32, of each of two evenly spaced series into a word's halves.
    #[inline(always)]
    pub fn gather(&self, firsts: [u32; 2], strides: [u32; 2], count: u32) -> u64 {
        let bit =
            |half: usize, step: u32| firsts[half].wrapping_add(strides[half].wrapping_mul(step));
        let both = |step| self.window(bit(0, step)) & 1 | (self.window(bit(1, step)) & 1) << 32;
        (0..count).fold(0, |packed, step| packed | both(step) << step)
    }

    /// [`gather`](Self::gather) for strides of whole bytes and one bit. Each bit then lies one
    /// place higher in its word than the last, so masking is all that it needs. It takes two steps
    /// a turn, and so may read one past the end.
    #[inline(always)]
    pub fn gather_slanted(&self, firsts: [u32; 2], strides: [u32; 2], count: u32) -> u64 {
        let strides = [strides[0] as i32 >> 3, strides[1] as i32 >> 3];
        let mut places = [firsts[0] / 8, firsts[1] / 8];
        let (mut masks, mut found) = ([1_u64 << (firsts[0] % 8), 1 << (firsts[1] % 8)], [0; 2]);
        for _ in 0..count.div_ceil(2) {
            for half in [0, 1, 0, 1] {
                found[half] |= self.word_from_byte(places[half]) & masks[half];
                masks[half] <<= 1;
                places[half] = places[half].wrapping_add_signed(strides[half]);
            }
        }
        let wanted = (1 << count) - 1;
        found[0] >> (firsts[0] % 8) & wanted | (found[1] >> (firsts[1] % 8) & wanted) << 32
    }

    #[inline(always)]
    fn word_from_byte(&self, byte: u32) -> u64 {
        let bytes = &self.0.as_flattened()[byte as usize..byte as usize + 8];
        u64::from_le_bytes(bytes.try_into().expect("eight bytes"))
    }
}
