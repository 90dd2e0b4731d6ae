//! What a map charges for each kind of terrain, and which kinds it has.

use crate::{Kind, Result, filter::checked_cost};

#[derive(Clone, Debug)]
pub(crate) struct Terrain {
    costs: [f32; 256],
    counts: [u32; 256],
    /// A bit for each kind whose count is above zero, so that a query prices only those.
    in_use: [u64; 4],
}

impl Default for Terrain {
    fn default() -> Self {
        Self { costs: [1.0; 256], counts: [0; 256], in_use: [0; 4] }
    }
}

impl Terrain {
    pub(crate) fn cost(&self, kind: Kind) -> f32 {
        self.costs[usize::from(kind)]
    }

    /// Tells whether that was a change.
    pub(crate) fn set_cost(&mut self, kind: Kind, cost: f32) -> Result<bool> {
        Ok(std::mem::replace(&mut self.costs[usize::from(kind)], checked_cost(kind, cost)?) != cost)
    }

    /// The kinds that do not cost 1.
    pub(crate) fn special_costs(&self) -> Vec<(Kind, f32)> {
        (0..=Kind::MAX).zip(self.costs).filter(|&(_, cost)| cost != 1.0).collect()
    }

    pub(crate) fn count(&self, kind: Kind) -> u32 {
        self.counts[usize::from(kind)]
    }

    pub(crate) fn recount(&mut self, kind: Kind, change: i32) {
        let count = &mut self.counts[usize::from(kind)];
        *count = count.wrapping_add_signed(change);
        let (word, bit) = (&mut self.in_use[usize::from(kind / 64)], kind % 64);
        *word = *word & !(1 << bit) | u64::from(*count > 0) << bit;
    }

    /// A bit for each kind in use.
    pub(crate) fn in_use_bits(&self) -> [u64; 4] {
        self.in_use
    }

    pub(crate) fn in_use(&self) -> impl Iterator<Item = Kind> {
        let (mut left, mut word) = (self.in_use, 0);
        std::iter::from_fn(move || {
            while *left.get(word)? == 0 {
                word += 1;
            }
            let bit = left[word].trailing_zeros();
            left[word] &= left[word] - 1;
            Some((64 * word as u32 + bit) as Kind)
        })
    }
}
