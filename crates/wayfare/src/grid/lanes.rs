//! Bitmaps that tell jump point search where each sweep and scan ends, without walking there.
//!
//! Each direction has a *lane*: a bit for each cell, in that direction's [`Frame`]. An edit
//! rewrites a few bits round its cell, and the runs of `hits` that lead up to them.

use super::{
    bits::Bits,
    cells::Cells,
    frame::Frame,
    lattice::Point,
    rules::{Direction, Rules, STEPS, has, members},
};

/// How many steps of a sweep are tested at once.
pub(super) const BATCH: u32 = 32;

#[derive(Clone, Debug)]
pub(super) struct Lanes {
    rules: &'static Rules,
    frames: [Frame; 8],
    pub sweeps: [Sweep; 8],
    /// Sweep lanes: the open cells from which the move is illegal.
    ends: Bits,
    /// Scan lanes: jump points, and the walls at both ends of a run of open cells.
    stops: Bits,
    /// Scan lanes: the cells whose first stop, counting themselves, is a jump point.
    hits: Bits,
}

/// What following a sweep needs, gathered in one place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    /// What a move adds to a node.
    pub step: u32,
    pub is_long: bool,
    pub branches: [Branch; 2],
}

/// A scan that branches off a sweep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub scan: u16,
    pub step: u32,
    pub frame: Frame,
    /// How many bits of the scan's lane the sweep moves in a step.
    pub stride: u32,
}

/// Up to 64 cells of one lane.
#[derive(Clone, Copy)]
struct Marks {
    stops: u64,
    jump_points: u64,
}

impl Lanes {
    pub fn new(cells: &Cells, rules: &'static Rules) -> Self {
        let (mut frames, mut used) = ([Frame::default(); 8], [0; 2]);
        for direction in members(rules.moves) {
            let used = &mut used[usize::from(has(rules.sweeps, direction))];
            frames[direction] = Frame::new(&cells.lattice, STEPS[direction], used);
        }
        let (ends, stops, hits) = (Bits::new(used[1]), Bits::new(used[0]), Bits::new(used[0]));
        let sweeps = std::array::from_fn(|sweep| Sweep {
            step: STEPS[sweep].node(),
            is_long: has(rules.long, sweep),
            branches: rules.branches[sweep].map(|scan| Branch {
                scan: scan as u16,
                step: STEPS[scan].node(),
                frame: frames[scan],
                stride: frames[scan].offset(STEPS[sweep]),
            }),
        });
        let mut lanes = Self { rules, frames, sweeps, ends, stops, hits };
        lanes.mark_all(cells);
        for word in (0..lanes.hits.words() - 1).rev() {
            lanes.spread_hits(word);
        }
        lanes
    }

    fn mark_all(&mut self, cells: &Cells) {
        const WINDOW: i32 = 56;
        let lattice = &cells.lattice;
        let open = cells.open_bits();
        // The walls just outside the grid are stops too.
        let rows = lattice.row_range();
        for r in rows.start - 1..=rows.end {
            for column in (-1..=lattice.columns).step_by(WINDOW as usize) {
                let first = lattice.row_start(r) + Point::new(column, 0);
                let wanted = (1 << WINDOW.min(lattice.columns + 1 - column)) - 1;
                let around: [u64; 9] = std::array::from_fn(|neighbour| {
                    let bit = lattice.index(first + *STEPS.get(neighbour).unwrap_or(&Point::ZERO));
                    open.window(bit as u32)
                });
                for direction in members(self.rules.moves) {
                    let marks = self.marks(direction, &around);
                    for cell in members(marks.stops & wanted) {
                        self.write(direction, first + Point::new(cell as i32, 0), marks, cell);
                    }
                }
            }
        }
    }

    /// Follows a cell that has just turned from open to wall, or back.
    pub fn flip(&mut self, cells: &Cells, point: Point) {
        // An 8x8 board whose top left 5x5 cells surround the point.
        let corner = point - Point::new(2, 2);
        let row = |r: i32| cells.open_eight(cells.lattice.index(corner + Point::new(0, r)));
        let board = (0..5).fold(0, |board, r| board | u64::from(row(r)) << (8 * r));
        let (before, after) = (shifted_boards(board ^ 1 << 18), shifted_boards(board));
        for direction in members(self.rules.moves) {
            let (old, new) = (self.marks(direction, &before), self.marks(direction, &after));
            for cell in members((old.stops ^ new.stops) | (old.jump_points ^ new.jump_points)) {
                let point = corner + Point::new(cell as i32 % 8, cell as i32 / 8);
                let mut word = self.write(direction, point, new, cell);
                if !has(self.rules.sweeps, direction) {
                    self.spread_hits(word);
                    while word > 0 && self.carries_wrongly_into(word - 1) {
                        word -= 1;
                        self.spread_hits(word);
                    }
                }
            }
        }
    }

    /// The marks of many cells, given which of them are open (last) and which of their neighbours.
    #[inline(always)]
    fn marks(&self, direction: Direction, open: &[u64; 9]) -> Marks {
        let (own, ahead, behind) = (open[8], open[direction], open[7 - direction]);
        if has(self.rules.sweeps, direction) {
            let [left, right] = self.rules.branches[direction];
            let fits =
                if has(self.rules.long, direction) { open[left] & open[right] } else { u64::MAX };
            return Marks { stops: own & !(ahead & fits), jump_points: 0 };
        }
        let [left, right] = &self.rules.turns[direction];
        let jump_points =
            own & (open[left.side] & !open[left.wall] | open[right.side] & !open[right.wall]);
        Marks { stops: jump_points | !own & (ahead | behind), jump_points }
    }

    /// Stores one of `marks` at a point, and tells which word that changed.
    #[inline(always)]
    fn write(&mut self, direction: Direction, point: Point, marks: Marks, cell: usize) -> usize {
        let bit = self.frames[direction].bit(point);
        if has(self.rules.sweeps, direction) {
            self.ends.set(bit, marks.stops >> cell);
        } else {
            self.stops.set(bit, marks.stops >> cell);
            self.hits.set(bit, marks.jump_points >> cell);
        }
        bit as usize / 64
    }

    /// Fills a word of `hits` backwards from its jump points and from the next word.
    #[inline(always)]
    fn spread_hits(&mut self, word: usize) {
        let mut plain = !self.stops.word(word);
        let mut hits = self.hits.word(word) & !plain | self.hits.word(word + 1) << 63 & plain;
        for shift in [1, 2, 4, 8, 16, 32] {
            hits |= hits >> shift & plain;
            plain &= plain >> shift;
        }
        self.hits.set_word(word, hits);
    }

    fn carries_wrongly_into(&self, word: usize) -> bool {
        ((self.hits.word(word) ^ self.hits.word(word + 1) << 63) & !self.stops.word(word)) >> 63
            == 1
    }

    /// How many moves a sweep can make from an open cell.
    #[inline(always)]
    pub fn sweep_length(&self, direction: Direction, point: Point) -> u32 {
        self.ends.distance_to_one(self.frames[direction % 8].bit(point))
    }

    /// A half for each of a sweep's scans, with a bit for each of its first `cells` up to a
    /// [`BATCH`]: whether the scan finds a jump point. `bits` are those that the first scans enter.
    #[inline(always)]
    pub fn hits_along(&self, sweep: &Sweep, bits: [u32; 2], cells: u32) -> u64 {
        let strides = [sweep.branches[0].stride, sweep.branches[1].stride];
        if sweep.is_long {
            self.hits.gather_slanted(bits, strides, cells.min(BATCH))
        } else {
            self.hits.gather(bits, strides, cells.min(BATCH))
        }
    }

    /// How many cells after this bit's the scan stops.
    #[inline(always)]
    pub fn scan_length(&self, bit: u32) -> u32 {
        self.stops.distance_to_one(bit)
    }

    /// From how far back a scan reaches an open cell without meeting a wall.
    pub fn approach_length(&self, direction: Direction, point: Point) -> u32 {
        let bit = self.frames[direction].straight_bit(point);
        let walls = |word: u32| self.stops.word(word as usize) & !self.hits.word(word as usize);
        let mut word = bit / 64;
        let mut behind = walls(word) & !(u64::MAX << (bit % 64));
        while behind == 0 {
            word -= 1;
            behind = walls(word);
        }
        bit - (word * 64 + behind.ilog2()) - 1
    }

    pub fn memory_bytes(&self) -> usize {
        8 * (self.ends.words() + self.stops.words() + self.hits.words())
    }
}

/// An 8x8 board as seen from each cell's neighbours, and last from the cell itself.
#[inline(always)]
fn shifted_boards(board: u64) -> [u64; 9] {
    let mut boards = [board; 9];
    for (shifted, step) in boards.iter_mut().zip(STEPS) {
        *shifted = board.rotate_right((step.r * 8 + step.q) as u32);
    }
    boards
}
