//! A coarse map of the heights at which anything could be in an agent's way, so that most walls
//! and ceilings are dismissed without visiting their cells.

use super::{
    facet::{Facet, Strip, greater, lesser, whole},
    frame::Rules,
};

/// The cells along a side of a block.
const BLOCK: usize = 4;
/// The height of a band, in cells.
const BAND: f32 = 2.0;

/// For each block, a bit for each band of heights. Bands repeat after 64, which costs only time.
#[derive(Default)]
pub(super) struct Reach {
    blocks: Vec<u64>,
    columns: usize,
}

/// The bands from one height to another.
#[inline(always)]
pub(super) fn bands(low: f32, high: f32) -> u64 {
    // Adding this leaves a whole number in the low bits. Any rounding will do that keeps order.
    const SHIFT: f32 = 12_582_912.0;
    let (first, last) = ((low / BAND + SHIFT).to_bits(), (high / BAND + SHIFT).to_bits());
    (u64::MAX >> (63 - last.wrapping_sub(first).min(63))).rotate_left(first)
}

impl Reach {
    pub(super) fn clear(&mut self, width: usize) {
        self.columns = width.div_ceil(BLOCK);
        self.blocks.clear();
        self.blocks.resize(self.columns * self.columns, 0);
    }

    /// Notes the room above floors in a row, from `low` to `high`.
    #[inline(always)]
    pub(super) fn add(&mut self, strip: &Strip, [low, high]: [f32; 2], rules: &Rules) {
        let room = bands(low + rules.step, high + rules.height);
        let row = strip.line / BLOCK * self.columns;
        let blocks = &mut self.blocks[row + strip.first / BLOCK..row + strip.last / BLOCK + 1];
        blocks.iter_mut().for_each(|block| *block |= room);
    }

    #[inline(always)]
    fn touches(&self, row: usize, first: usize, last: usize, bands: u64) -> bool {
        let row = row * self.columns;
        let blocks = &self.blocks[row + first / BLOCK..row + last / BLOCK + 1];
        blocks.iter().any(|block| block & bands != 0)
    }

    /// Whether part of a row may be in the way.
    #[inline(always)]
    pub(super) fn meets_strip(&self, strip: &Strip) -> bool {
        self.touches(strip.line / BLOCK, strip.first, strip.last, bands(strip.bottom, strip.top))
    }

    #[inline(always)]
    pub(super) fn meets(&self, facet: &Facet) -> bool {
        let limit = (self.columns * BLOCK - 1) as f32;
        let cell = |at: f32| whole(lesser(greater(at, 0.0), limit));
        let ([west, south], [east, north]) = (facet.low, facet.high);
        let bands = bands(facet.bottom, facet.top);
        let mut rows = cell(south) / BLOCK..cell(north) / BLOCK + 1;
        rows.any(|row| self.touches(row, cell(west), cell(east), bands))
    }
}
