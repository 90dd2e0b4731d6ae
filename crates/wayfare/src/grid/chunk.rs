//! Connectivity within a square of 16x16 cells, on bitboards.

use super::rules::members;

pub(super) const SIDE: i32 = 16;
/// Sixty cells on the border keep at most this many regions apart.
pub(super) const MOST_REGIONS: usize = 30;

const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;

/// A set of a chunk's cells: four rows to a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Board([u64; 4]);

/// A set of the cells on a chunk's border: 16 bits each for its top, bottom, left and right.
pub(super) type Border = u64;

impl Board {
    pub fn of_rows(row: impl Fn(i32) -> u16) -> Self {
        let word = |word: usize| {
            (0..4).fold(0, |bits, r| bits | u64::from(row(4 * word as i32 + r)) << (16 * r))
        };
        Self(std::array::from_fn(word))
    }

    /// Cells are numbered in reading order.
    #[inline]
    pub fn of_cell(cell: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == cell / 64) << (cell % 64)))
    }

    fn of_border(border: Border) -> Self {
        let [top, bottom, left, right] = [0, 16, 32, 48].map(|shift| border >> shift & 0xFFFF);
        let column = |bits: u64, word: usize| {
            (bits >> (4 * word) & 15).wrapping_mul(0x0000_2000_4000_8001) & FIRST_COLUMN
        };
        let ends = [top, 0, 0, bottom << 48];
        Self(std::array::from_fn(|word| {
            ends[word] | column(left, word) | column(right, word) << 15
        }))
    }

    #[inline]
    pub fn border(self) -> Border {
        let column = |shift: u32| {
            let four = |word: usize| {
                (self.0[word] >> shift & FIRST_COLUMN).wrapping_mul(0x1000_2000_4000_8000) >> 60
            };
            (0..4).fold(0, |bits, word| bits | four(word) << (4 * word))
        };
        self.0[0] & 0xFFFF | self.0[3] >> 48 << 16 | column(0) << 32 | column(15) << 48
    }

    pub fn cells(self) -> impl Iterator<Item = usize> {
        (0..4).flat_map(move |word| members(self.0[word]).map(move |bit| 64 * word + bit))
    }

    pub fn toggle(&mut self, other: Self) {
        self.0 = std::array::from_fn(|word| self.0[word] ^ other.0[word]);
    }

    /// These cells and those of `open` next to them.
    #[inline(always)]
    fn grown(self, open: Self, is_hex: bool) -> Self {
        let words = [0, self.0[0], self.0[1], self.0[2], self.0[3], 0];
        let slant = if is_hex { u64::MAX } else { 0 };
        Self(std::array::from_fn(|word| {
            let own = words[word + 1];
            let (down, up) = (own << 16 | words[word] >> 48, own >> 16 | words[word + 2] << 48);
            let right = (own | up & slant) << 1 & !FIRST_COLUMN;
            let left = ((own | down & slant) & !FIRST_COLUMN) >> 1;
            (own | down | up | right | left) & open.0[word]
        }))
    }

    /// Spreads through `open` until it can go no further, or `is_enough`.
    #[inline(always)]
    fn flood(mut self, open: Self, is_hex: bool, is_enough: impl Fn(Self) -> bool) -> Self {
        while !is_enough(self) {
            let grown = self.grown(open, is_hex).grown(open, is_hex);
            if std::mem::replace(&mut self, grown) == grown {
                break;
            }
        }
        self
    }
}

/// Where a cell of a chunk belongs.
#[derive(Clone, Copy, Debug)]
pub(super) enum Home {
    Region(usize),
    /// These cells, which do not reach the border.
    Pocket(Board),
}

/// The open cells of a chunk. A *region* is a connected set of them that reaches the border.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chunk {
    pub open: Board,
    /// The binary digits of each open border cell's region, counted from 1.
    digits: [Border; 5],
    /// The number of each region, or 0 past the last.
    pub numbers: [u32; MOST_REGIONS],
}

impl Chunk {
    /// Finds the regions, and asks `number_of` for each one's number.
    pub fn new(open: Board, is_hex: bool, mut number_of: impl FnMut(Border) -> u32) -> Self {
        let mut chunk = Self { open, ..Self::default() };
        let (mut left, mut region) = (open.border(), 0);
        while left != 0 {
            // Starting from a whole run of the border's cells shortens the flood.
            let side = 0xFFFF << (left.trailing_zeros() / 16 * 16);
            let run = left & !left.wrapping_add(left & left.wrapping_neg()) & side;
            let border = Board::of_border(run).flood(open, is_hex, |found| found == open).border();
            chunk.numbers[region] = number_of(border);
            region += 1;
            members(region as u8).for_each(|digit| chunk.digits[digit] |= border);
            left &= !border;
        }
        chunk
    }

    /// Follows a flipped border cell whose open neighbours in the chunk are all joined to `shore`
    /// without it. Tells whether that was enough: whether the regions are still the same.
    pub fn extend_region(&mut self, cell: Border, shore: usize, is_hex: bool) -> bool {
        if let Some(region) = members(self.regions_at(cell)).next() {
            let keeps_a_border = self.border_of(region) != cell;
            self.digits =
                self.digits.map(|digit| if keeps_a_border { digit & !cell } else { digit });
            return keeps_a_border;
        }
        let found =
            Board::of_cell(shore).flood(self.open, is_hex, |found| found.border() & !cell != 0);
        let Some(region) = members(self.regions_at(found.border())).next() else { return false };
        members(region as u8 + 1).for_each(|digit| self.digits[digit] |= cell);
        true
    }

    pub fn regions(&self) -> std::ops::Range<usize> {
        0..self.numbers.iter().position(|&number| number == 0).unwrap_or(MOST_REGIONS)
    }

    #[inline]
    pub fn border_of(&self, region: usize) -> Border {
        let digit =
            |digit: usize| self.digits[digit] ^ ((region as u64 + 1) >> digit & 1).wrapping_sub(1);
        (0..5).fold(u64::MAX, |border, index| border & digit(index))
    }

    /// A bit for each region that holds any of these border cells.
    #[inline(always)]
    pub fn regions_at(&self, border: Border) -> u32 {
        if self.numbers[1] == 0 {
            return u32::from(border & self.digits[0] != 0);
        }
        let (mut left, mut regions) =
            (border & self.digits.iter().fold(0, |open, digit| open | digit), 0);
        while let Some(bit) = members(left).next() {
            let number =
                (0..5).fold(0, |number, digit| number | (self.digits[digit] >> bit & 1) << digit);
            left &= !self.border_of(number as usize - 1);
            regions |= 1 << (number - 1);
        }
        regions
    }

    /// The home of an open cell.
    pub fn home(&self, cell: usize, is_hex: bool) -> Home {
        let found = Board::of_cell(cell).flood(self.open, is_hex, |found| found.border() != 0);
        members(self.regions_at(found.border())).next().map_or(Home::Pocket(found), Home::Region)
    }

    /// The cells of the regions that are `wanted`.
    pub fn cells_of(&self, is_hex: bool, wanted: impl Fn(usize) -> bool) -> Board {
        let regions = self.regions().filter(|&region| wanted(region));
        let border = regions.fold(0, |border, region| border | self.border_of(region));
        Board::of_border(border).flood(self.open, is_hex, |found| found == self.open)
    }

    pub fn pocket_count(&self, is_hex: bool) -> usize {
        let mut left = self.open;
        left.toggle(self.cells_of(is_hex, |_| true));
        std::iter::from_fn(|| {
            let pocket = Board::of_cell(left.cells().next()?).flood(left, is_hex, |_| false);
            left.toggle(pocket);
            Some(())
        })
        .count()
    }
}

/// The directions in which a cell's neighbour is in the same chunk.
pub(super) fn inward(cell: usize) -> u8 {
    let (q, r) = (cell as i32 % SIDE, cell as i32 / SIDE);
    let outward = [
        (r == 0, 0b0000_0111),
        (r == SIDE - 1, 0b1110_0000),
        (q == 0, 0b0010_1001),
        (q == SIDE - 1, 0b1001_0100),
    ];
    !outward.iter().fold(0, |all, &(is_out, directions)| all | (u8::from(is_out) * directions))
}

/// The neighbouring chunks, each with its border cells that touch `border`.
#[inline]
pub(super) fn across(border: Border, is_hex: bool) -> [((i32, i32), Border); 6] {
    let [top, bottom, left, right] = [0, 16, 32, 48].map(|shift| (border >> shift) as u16);
    let slant = |bits: u16| if is_hex { bits } else { 0 };
    [
        ((0, -1), u64::from(top | slant(top << 1)) << 16),
        ((0, 1), u64::from(bottom | slant(bottom >> 1))),
        ((-1, 0), u64::from(left | slant(left << 1)) << 48),
        ((1, 0), u64::from(right | slant(right >> 1)) << 32),
        ((1, -1), u64::from(slant(top >> 15)) << 16),
        ((-1, 1), u64::from(slant(bottom << 15))),
    ]
}
