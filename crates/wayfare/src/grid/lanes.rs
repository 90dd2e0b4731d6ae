//! Bitmaps that tell jump point search where each sweep and scan ends, without walking there.
//!
//! Each direction has a *lane*: a bit for each cell, in that direction's [`Frame`]. An edit
//! rewrites a few bits round its cell, and the runs of `hits` that lead up to them.

use super::{
    cells::Cells,
    frame::{Frame, SLACK},
    lattice::Point,
    rules::{Direction, Rules, STEPS, has, members},
};

/// How many steps of a sweep are tested in one call, and in one turn of its loop. The loop
/// overruns the sweep's end to save on branches.
pub(super) const BATCH: u32 = 32;
const GROUP: u32 = 4;
const _: () = assert!(GROUP < SLACK as u32);

#[derive(Clone, Debug)]
pub(super) struct Lanes {
    rules: &'static Rules,
    frames: [Frame; 8],
    pub sweeps: [Sweep; 8],
    /// Sweep lanes: the open cells from which the move is illegal.
    ends: Vec<u64>,
    /// Scan lanes: jump points, and the walls at both ends of a run of open cells.
    stops: Vec<u64>,
    /// Scan lanes: the cells whose first stop, counting themselves, is a jump point.
    hits: Vec<u64>,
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
        let [scans, sweeps] = used.map(|bits| bits as usize / 64 + 2);
        let (ends, stops, hits) = (vec![0; sweeps], vec![0; scans], vec![0; scans]);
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
        for word in (0..scans - 1).rev() {
            lanes.spread_hits(word);
        }
        lanes
    }

    fn mark_all(&mut self, cells: &Cells) {
        const WINDOW: i32 = 56;
        let lattice = &cells.lattice;
        let eights = (0..cells.kinds.len() - 7).step_by(8);
        let open: Vec<u8> = eights.map(|index| cells.open_eight(index)).chain([0; 9]).collect();
        // The walls just outside the grid are stops too.
        let rows = lattice.row_range();
        for r in rows.start - 1..=rows.end {
            for column in (-1..=lattice.columns).step_by(WINDOW as usize) {
                let first = lattice.row_start(r) + Point::new(column, 0);
                let wanted = (1 << WINDOW.min(lattice.columns + 1 - column)) - 1;
                let around: [u64; 9] = std::array::from_fn(|neighbour| {
                    let bit = lattice.index(first + *STEPS.get(neighbour).unwrap_or(&Point::ZERO));
                    let bytes = open[bit / 8..][..8].try_into().expect("eight bytes");
                    u64::from_le_bytes(bytes) >> (bit % 8)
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
        let [before, after] = [board ^ 1 << 18, board].map(|board| {
            std::array::from_fn(|neighbour| {
                let step = STEPS.get(neighbour).unwrap_or(&Point::ZERO);
                board.rotate_right((step.r * 8 + step.q) as u32)
            })
        });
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
        let (word, shift) = (bit as usize / 64, bit % 64);
        let put =
            |word: &mut u64, from: u64| *word = *word & !(1 << shift) | (from >> cell & 1) << shift;
        if has(self.rules.sweeps, direction) {
            put(&mut self.ends[word], marks.stops);
        } else {
            put(&mut self.stops[word], marks.stops);
            put(&mut self.hits[word], marks.jump_points);
        }
        word
    }

    /// Fills a word of `hits` backwards from its jump points and from the next word.
    #[inline(always)]
    fn spread_hits(&mut self, word: usize) {
        let mut plain = !self.stops[word];
        let mut hits = self.hits[word] & !plain | self.hits[word + 1] << 63 & plain;
        for shift in [1, 2, 4, 8, 16, 32] {
            hits |= hits >> shift & plain;
            plain &= plain >> shift;
        }
        self.hits[word] = hits;
    }

    fn carries_wrongly_into(&self, word: usize) -> bool {
        ((self.hits[word] ^ self.hits[word + 1] << 63) & !self.stops[word]) >> 63 == 1
    }

    /// How many moves a sweep can make from an open cell.
    #[inline(always)]
    pub fn sweep_length(&self, direction: Direction, point: Point) -> u32 {
        distance_to_one(|word| self.ends[word], self.frames[direction % 8].bit(point))
    }

    /// Two bits for each of a sweep's first `cells`, up to a [`BATCH`]: whether each of its scans
    /// finds a jump point. `bits` are those of the cells that the first two scans enter.
    #[inline(always)]
    pub fn hits_along(&self, sweep: &Sweep, mut bits: [u32; 2], cells: u32) -> u64 {
        let strides = [sweep.branches[0].stride, sweep.branches[1].stride];
        let (cells, mut tested, mut hits) = (cells.min(BATCH), 0, 0_u64);
        while tested < cells {
            for index in 0..2 * GROUP as usize {
                let bit = &mut bits[index % 2];
                // Each result comes in at the top, so the first ends up lowest.
                hits = hits >> 1 | self.hits[*bit as usize / 64] >> (*bit % 64) << 63;
                *bit = bit.wrapping_add(strides[index % 2]);
            }
            tested += GROUP;
        }
        hits << (2 * (tested - cells)) >> (64 - 2 * cells)
    }

    /// How many cells after this bit's the scan stops.
    #[inline(always)]
    pub fn scan_length(&self, bit: u32) -> u32 {
        distance_to_one(|word| self.stops[word], bit)
    }

    /// From how far back a scan reaches an open cell without meeting a wall.
    pub fn approach_length(&self, direction: Direction, point: Point) -> u32 {
        let bit = self.frames[direction].straight_bit(point);
        let walls = |word: u32| self.stops[word as usize] & !self.hits[word as usize];
        let mut word = bit / 64;
        let mut behind = walls(word) & !(u64::MAX << (bit % 64));
        while behind == 0 {
            word -= 1;
            behind = walls(word);
        }
        bit - (word * 64 + behind.ilog2()) - 1
    }

    pub fn memory_bytes(&self) -> usize {
        8 * (self.ends.capacity() + self.stops.capacity() + self.hits.capacity())
    }
}

#[inline(always)]
fn distance_to_one(words: impl Fn(usize) -> u64, bit: u32) -> u32 {
    let mut word = bit as usize / 64;
    // Two words at once, so that a short run never takes the loop, wherever it starts.
    let ahead =
        ((u128::from(words(word + 1)) << 64 | u128::from(words(word))) >> (bit % 64)) as u64;
    if ahead != 0 {
        return ahead.trailing_zeros();
    }
    loop {
        word += 1;
        let ahead = words(word);
        if ahead != 0 {
            return word as u32 * 64 + ahead.trailing_zeros() - bit;
        }
    }
}
