//! Which open cells are joined to which, kept right through edits.
//!
//! Cells form regions within a chunk, regions form parts within a block of chunks, and parts form
//! islands. Most edits cannot change any of that, which shows from the cell's neighbours. The rest
//! go up a level only when they changed the one below, so none reads more than one block's cells.

use super::{
    bridges::Bridges,
    cells::Cells,
    chunk::{Board, Chunk, SIDE, inward},
    lattice::Point,
    race::{Numbered, UNNUMBERED},
    regions::{BLOCK, Region, Regions, all_chunks, block_of, chunk_of, corner_of},
    rules::{STEPS, members},
};
use crate::sort::Sort;

/// Past this number, all is built anew. One edit uses up far fewer than are left.
const LAST_NUMBER: u32 = 1 << 31;

#[derive(Clone, Debug)]
pub(super) struct Islands {
    regions: Regions,
    bridges: Bridges,
    last_number: u32,
    sides: [Vec<Region>; 2],
    /// As [`Cells::clumps`].
    pub clumps: i32,
}

/// One island, to test cells against.
#[derive(Clone, Copy)]
pub(super) struct Island<'a> {
    islands: &'a Islands,
    chunk: usize,
    /// Its number, or its cells if it is a pocket within that chunk.
    number: Result<u32, Board>,
}

impl Islands {
    pub fn new(cells: &Cells) -> Self {
        let (bridges, last_number, sides) = Default::default();
        let (regions, clumps) = (Regions::new(cells), cells.clumps());
        let mut islands = Self { regions, bridges, last_number, sides, clumps };
        for chunk in 0..islands.regions.chunks.len() {
            for region in islands.regions.in_chunk(chunk) {
                if islands.regions.number(region) == UNNUMBERED {
                    let number = fresh(&mut islands.last_number);
                    islands.regions.flood(region, number, &mut islands.sides[0]);
                }
            }
        }
        let mut blocks: Vec<Point> = all_chunks(&cells.lattice)
            .filter(|chunk| chunk.r % BLOCK == 0 || chunk.q % BLOCK == BLOCK - 1)
            .collect();
        blocks.order_stably_by_key(|&chunk| block_of(chunk));
        blocks.dedup_by_key(|chunk| block_of(*chunk));
        blocks.into_iter().for_each(|chunk| islands.bridge(chunk));
        islands
    }

    /// The island of an open cell.
    pub fn of(&self, point: Point) -> Island<'_> {
        let number = self.regions.region_of(point).map(|region| self.island_of(region));
        Island { islands: self, chunk: self.regions.place(point).0, number }
    }

    fn island_of(&self, region: Region) -> u32 {
        self.bridges.island(self.regions.part(region))
    }

    pub fn count(&self) -> usize {
        let (chunks, is_hex) = (&self.regions.chunks, self.regions.lattice.is_hex);
        let regions = (0..chunks.len()).flat_map(|chunk| self.regions.in_chunk(chunk));
        let mut numbers: Vec<u32> = regions.map(|region| self.island_of(region)).collect();
        numbers.order();
        numbers.dedup();
        numbers.len() + chunks.iter().map(|chunk| chunk.pocket_count(is_hex)).sum::<usize>()
    }

    pub fn memory_bytes(&self) -> usize {
        self.regions.memory_bytes() + self.bridges.memory_bytes()
    }

    /// Follows a cell that has just turned from open to wall, or back.
    pub fn flip(&mut self, cells: &Cells, point: Point) {
        let (chunk, cell) = self.regions.place(point);
        let (open, is_hex, is_on_rim) =
            (cells.open_neighbours(point), cells.lattice.is_hex, is_on_rim(point));
        let shores = shores_of(open, is_hex);
        self.clumps += (shores.count_ones() as i32 - 1) * if cells.is_open(point) { 1 } else { -1 };
        // A way round the cell may leave the block, so on its rim each neighbour is a shore.
        let shores = if is_on_rim { open } else { shores };
        self.regions.chunks[chunk].open.toggle(Board::of_cell(cell));
        if shores.count_ones() <= 1 && !is_on_rim && self.keeps_regions(chunk, cell, open) {
            return;
        }
        if self.last_number > LAST_NUMBER {
            return *self = Self::new(cells);
        }
        let has_merged = self.find_regions(chunk);
        let has_renumbered = if cells.is_open(point) {
            self.join_round(point)
        } else {
            self.part_round(point, shores)
        };
        if is_on_rim || has_merged || has_renumbered {
            self.bridge(chunk_of(point));
        }
    }

    /// For a flipped cell that joins and parts nothing, tries to spare finding the regions again.
    fn keeps_regions(&mut self, chunk: usize, cell: usize, open: u8) -> bool {
        let (border, is_hex) = (Board::of_cell(cell).border(), self.regions.lattice.is_hex);
        let shores = shores_of(open & inward(cell), is_hex);
        border == 0
            || shores.is_power_of_two() && {
                let step = STEPS[shores.ilog2() as usize];
                let shore = cell.wrapping_add_signed((step.r * SIDE + step.q) as isize);
                self.regions.chunks[chunk].extend_region(border, shore, is_hex)
            }
    }

    fn bridge(&mut self, chunk: Point) {
        self.bridges
            .set(block_of(chunk), self.regions.crossings(chunk), || fresh(&mut self.last_number));
    }

    /// Finds a changed chunk's regions again, each keeping a number that some of it had. Tells
    /// whether any had several.
    fn find_regions(&mut self, chunk: usize) -> bool {
        let (old, mut has_merged) = (self.regions.chunks[chunk], false);
        self.regions.chunks[chunk] = Chunk::new(old.open, self.regions.lattice.is_hex, |border| {
            let mut numbers = members(old.regions_at(border)).map(|region| old.numbers[region]);
            let number = numbers.next().unwrap_or(UNNUMBERED);
            has_merged |= numbers.any(|other| other != number);
            number
        });
        has_merged
    }

    /// Gives one number to all that a newly open cell has joined. Tells whether parts were joined.
    fn join_round(&mut self, point: Point) -> bool {
        let Ok(own) = self.regions.region_of(point) else { return false };
        let mut has_raced = false;
        loop {
            let (number, mut stranger) = (self.regions.number(own), None);
            self.regions.for_neighbours(own, |regions, other| {
                stranger = stranger.or((regions.number(other) != number).then_some(other));
            });
            match (number, stranger.map(|other| (other, self.regions.number(other)))) {
                (UNNUMBERED, None) => self.regions.set_number(own, fresh(&mut self.last_number)),
                (UNNUMBERED, Some((_, theirs))) => self.regions.set_number(own, theirs),
                (_, Some((other, theirs))) => {
                    has_raced |= self.regions.race([own, other], [theirs, number], &mut self.sides)
                }
                (_, None) => return has_raced,
            }
        }
    }

    /// Gives a new number to each part that a new wall has cut off. Tells whether there was one.
    fn part_round(&mut self, point: Point, shores: u8) -> bool {
        if shores.count_ones() <= 1 {
            return false;
        }
        let (mut regions, before) = ([None; 8], self.last_number);
        members(shores)
            .for_each(|shore| regions[shore] = self.regions.region_of(point + STEPS[shore]).ok());
        for later in members(shores) {
            for (a, b) in regions[..later].iter().filter_map(|earlier| earlier.zip(regions[later]))
            {
                if a != b && self.regions.part(a) == self.regions.part(b) {
                    if !self.regions.race([a, b], [self.last_number + 1; 2], &mut self.sides) {
                        break;
                    }
                    self.last_number += 1;
                }
            }
        }
        self.last_number != before
    }
}

impl Island<'_> {
    /// Whether an open cell is on this island.
    pub fn holds(&self, point: Point) -> bool {
        let other = self.islands.of(point);
        other.number == self.number && (self.number.is_ok() || other.chunk == self.chunk)
    }

    fn has(&self, region: Region) -> bool {
        self.number == Ok(self.islands.island_of(region))
    }

    /// Whether any of the island lies in a chunk of the grid.
    pub fn touches(&self, chunk: Point) -> bool {
        let (regions, index) = (&self.islands.regions, self.islands.regions.index(chunk));
        index == self.chunk
            || (self.number.is_ok() && regions.in_chunk(index).any(|region| self.has(region)))
    }

    /// The island's cells in a chunk that it [`touches`](Self::touches).
    pub fn cells_in(&self, chunk: Point) -> impl Iterator<Item = Point> {
        let (regions, index) = (&self.islands.regions, self.islands.regions.index(chunk));
        let is_own = |region| self.has(Region::new(index, region));
        let cells = self
            .number
            .err()
            .unwrap_or_else(|| regions.chunks[index].cells_of(regions.lattice.is_hex, is_own));
        cells
            .cells()
            .map(move |cell| corner_of(chunk) + Point::new(cell as i32 % SIDE, cell as i32 / SIDE))
    }
}

fn fresh(last_number: &mut u32) -> u32 {
    *last_number += 1;
    *last_number
}

/// Whether a cell has a neighbour in another block.
fn is_on_rim(point: Point) -> bool {
    let Point { q, r } = point - corner_of(Point::ZERO);
    [q, r].iter().any(|value| (value + 1).rem_euclid(BLOCK * SIDE) < 2)
}

/// One neighbour from each run of open cells round a cell that shares an edge with it. With at
/// most one run, the cell neither joins nor parts anything.
fn shores_of(open: u8, is_hex: bool) -> u8 {
    // Each neighbour, with those that must be open to join it to the one before.
    const SQUARE: [(u8, u8); 4] =
        [(1, 0b0000_1001), (4, 0b0000_0110), (6, 0b1001_0000), (3, 0b0110_0000)];
    const HEX: [(u8, u8); 6] =
        [(1, 1 << 3), (2, 1 << 1), (4, 1 << 2), (6, 1 << 4), (5, 1 << 6), (3, 1 << 5)];
    let ring: &[(u8, u8)] = if is_hex { &HEX } else { &SQUARE };
    ring.iter().fold(0, |shores, &(shore, link)| shores | u8::from(open & link != link) << shore)
        & open
}
