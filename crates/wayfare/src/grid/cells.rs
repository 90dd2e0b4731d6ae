//! The kind of each cell, read one at a time or eight at once.

use super::{
    WALL,
    bits::Bits,
    lattice::{Lattice, Point},
};
use crate::Kind;
use std::sync::Arc;
use wide::u8x16;

/// Kinds by [`Lattice::index`], with walls all round.
#[derive(Clone, Debug)]
pub(super) struct Cells {
    pub lattice: Lattice,
    pub kinds: Vec<Kind>,
    /// Likewise the directions in which each cell is fenced off. Empty if none is.
    pub fences: Arc<[u8]>,
}

impl Cells {
    /// From kinds in the grid's own rows.
    pub fn new(lattice: Lattice, given: &[Kind]) -> Self {
        let mut kinds = vec![WALL; lattice.padded_len()];
        let (columns, rows) = (lattice.columns as usize, lattice.rows as usize);
        for (row, r) in lattice.row_range().enumerate() {
            let cells = &mut kinds[lattice.index(lattice.row_start(r))..][..columns];
            if lattice.transposed {
                cells
                    .iter_mut()
                    .zip(given[row..].iter().step_by(rows))
                    .for_each(|(cell, kind)| *cell = *kind);
            } else {
                cells.copy_from_slice(&given[row * columns..][..columns]);
            }
        }
        Self { lattice, kinds, fences: Arc::default() }
    }

    #[inline(always)]
    pub fn kind(&self, point: Point) -> Kind {
        self.kinds[self.lattice.index(point)]
    }

    #[inline(always)]
    pub fn is_open(&self, point: Point) -> bool {
        self.kind(point) != WALL
    }

    /// The kinds of eight cells along a row, a byte each.
    #[inline(always)]
    fn eight(&self, index: usize) -> u64 {
        u64::from_le_bytes(self.kinds[index..index + 8].try_into().expect("eight bytes"))
    }

    /// The kinds of a cell's neighbours, a byte for each direction.
    #[inline(always)]
    pub fn neighbours(&self, point: Point) -> u64 {
        self.surroundings(point).1
    }

    /// A cell's own kind, and its [`neighbours`](Self::neighbours).
    #[inline(always)]
    pub fn surroundings(&self, point: Point) -> (Kind, u64) {
        self.read_round(&self.kinds, point)
    }

    /// Whether a cell or any of its neighbours has a fence.
    #[inline(always)]
    pub fn is_near_fence(&self, point: Point) -> bool {
        self.has_fences() && self.read_round(&self.fences, point).1 != 0
    }

    #[inline(always)]
    fn read_round(&self, layer: &[u8], point: Point) -> (u8, u64) {
        let index = self.lattice.index(point);
        // Indices of 32 bits cannot overflow, which leaves one check for each row.
        let (first, stride) = (index as u32 - 1, self.lattice.index(Point::new(0, 1)) as u32);
        let row = |first: u32| {
            let bytes = &layer[first as usize..first as usize + 4];
            u64::from(u32::from_le_bytes(bytes.try_into().expect("four bytes")))
        };
        let (above, level, below) = (row(first - stride), row(first), row(first + stride));
        let sides = (level & 0xFF) << 24 | (level & 0xFF_0000) << 16;
        ((level >> 8) as u8, above & 0xFF_FFFF | sides | below << 40)
    }

    /// The directions in which a cell's neighbour is open.
    #[inline(always)]
    pub fn open_neighbours(&self, point: Point) -> u8 {
        bytes_other_than(self.neighbours(point), WALL)
    }

    /// A bit for each index, set if its cell is open.
    pub fn open_bits(&self) -> Bits {
        let mut open = Bits::new(self.kinds.len() as u32);
        for (word, kinds) in self.kinds.chunks(64).enumerate() {
            let bytes = kinds
                .as_chunks()
                .0
                .iter()
                .map(|&eight| bytes_other_than(u64::from_le_bytes(eight), WALL));
            open.set_word(word, bytes.rfold(0, |bits, byte| bits << 8 | u64::from(byte)));
        }
        open
    }

    /// How many clumps of wall stand free, less the number of islands: minus the Euler
    /// characteristic of the open cells.
    pub fn clumps(&self) -> i32 {
        const WINDOW: usize = 56;
        let (open, stride) = (self.open_bits(), self.lattice.index(Point::new(0, 1)));
        let clumps = |first: usize| {
            let [own, right, below, after, before] = [0, 1, stride, stride + 1, stride - 1]
                .map(|step| open.window((first + step) as u32));
            let own = own & ((1 << WINDOW) - 1);
            let count = |cells: u64| (own & cells).count_ones() as i32;
            let beside = count(right) + count(below) - count(own);
            if self.lattice.is_hex {
                beside + count(before & !below) - count(right & below)
            } else {
                beside - count(right & below & after)
            }
        };
        (0..self.kinds.len() - stride).step_by(WINDOW).map(clumps).sum()
    }

    /// A bit for each of sixteen cells along a row, which may leave the grid, set if it is open.
    pub fn open_sixteen(&self, first: Point) -> u16 {
        let last = first + Point::new(15, 0);
        if self.lattice.contains(first) && self.lattice.contains(last) {
            let index = self.lattice.index(first);
            return u16::from_le_bytes([self.open_eight(index), self.open_eight(index + 8)]);
        }
        let is_open = |point: Point| self.lattice.contains(point) && self.is_open(point);
        (0..16).fold(0, |bits, q| bits | u16::from(is_open(first + Point::new(q, 0))) << q)
    }

    /// A bit for each of eight cells along a row, set if it is open.
    #[inline(always)]
    pub fn open_eight(&self, index: usize) -> u8 {
        bytes_other_than(self.eight(index), WALL)
    }
}

/// A bit for each byte that differs from `kind`.
#[inline(always)]
pub(super) fn bytes_other_than(bytes: u64, kind: Kind) -> u8 {
    let bytes = u8x16::from(u128::from(bytes).to_le_bytes());
    !bytes.simd_eq(u8x16::splat(kind)).to_bitmask() as u8
}
