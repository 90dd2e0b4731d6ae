//! Which open cells are joined to which, kept right through edits.
//!
//! Each region of each [`Chunk`] bears the number of its island. Most edits cannot change that,
//! which shows from the cell's neighbours. Otherwise the two sides are flooded in turns, a region
//! at a time, until they meet or the smaller runs out and is renumbered.

use super::{
    cells::Cells,
    chunk::{Board, Chunk, Home, SIDE, across},
    lattice::{Lattice, MARGIN, Point},
    rules::{STEPS, members},
};

/// The numbers that the two sides of a race bear while it runs.
const RACING: [u32; 2] = [u32::MAX, u32::MAX - 1];
/// The number of a region that has yet to be given one.
const UNNUMBERED: u32 = u32::MAX - 2;

#[derive(Clone, Debug)]
pub(super) struct Islands {
    lattice: Lattice,
    /// In rows of `stride`, end to end as the cells are.
    chunks: Vec<Chunk>,
    stride: i32,
    last_number: u32,
    /// The regions that each side of a race has reached.
    sides: [Vec<Region>; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Region {
    chunk: u32,
    index: u8,
}

/// One island, to test cells against.
#[derive(Clone, Copy)]
pub(super) struct Island<'a> {
    islands: &'a Islands,
    chunk: usize,
    home: Home,
}

/// The chunk that holds a point, in chunks.
#[inline]
pub(super) fn chunk_of(point: Point) -> Point {
    Point::new((point.q - MARGIN).div_euclid(SIDE), (point.r - MARGIN).div_euclid(SIDE))
}

/// The first point of a chunk.
pub(super) fn corner_of(chunk: Point) -> Point {
    chunk * SIDE + Point::new(MARGIN, MARGIN)
}

/// The chunks that hold any of the grid's cells in a row of chunks.
pub(super) fn chunk_columns(lattice: &Lattice, row: i32) -> std::ops::Range<i32> {
    let top = corner_of(Point::new(0, row)).r;
    if !lattice.row_range().contains(&top) {
        return 0..0;
    }
    let bottom = (top + SIDE).min(lattice.row_range().end) - 1;
    let last = lattice.row_start(top) + Point::new(lattice.columns - 1, 0);
    chunk_of(lattice.row_start(bottom)).q..chunk_of(last).q + 1
}

impl Islands {
    pub fn new(cells: &Cells) -> Self {
        let lattice = cells.lattice;
        let rows = 0..(lattice.rows + SIDE - 1) / SIDE;
        // One empty chunk between rows keeps each from touching the next.
        let widest = rows.clone().map(|row| chunk_columns(&lattice, row).len() as i32).max();
        let stride = widest.unwrap_or(0) + 1 + i32::from(lattice.is_hex);
        let count = (rows.end - 1) * stride + chunk_columns(&lattice, rows.end - 1).end;
        let mut chunks = vec![Chunk::default(); count as usize];
        for row in rows {
            for column in chunk_columns(&lattice, row) {
                let corner = corner_of(Point::new(column, row));
                let open = Board::of_rows(|r| cells.open_sixteen(corner + Point::new(0, r)));
                chunks[(row * stride + column) as usize] =
                    Chunk::new(open, lattice.is_hex, |_| UNNUMBERED);
            }
        }
        let mut islands =
            Self { lattice, chunks, stride, last_number: 0, sides: Default::default() };
        islands.renumber_all();
        islands
    }

    fn renumber_all(&mut self) {
        for chunk in &mut self.chunks {
            let regions = chunk.regions();
            chunk.islands[regions].fill(UNNUMBERED);
        }
        self.last_number = 0;
        let mut stack = Vec::new();
        for chunk in 0..self.chunks.len() {
            for index in self.chunks[chunk].regions() {
                if self.chunks[chunk].islands[index] == UNNUMBERED {
                    self.last_number += 1;
                    self.claim(Region::new(chunk, index), self.last_number, &mut stack);
                    while let Some(region) = stack.pop() {
                        self.spread(region, UNNUMBERED, &mut stack);
                    }
                }
            }
        }
    }

    /// The chunk that holds a point of the grid, and the point's cell in it.
    #[inline]
    fn place(&self, point: Point) -> (usize, usize) {
        let chunk = chunk_of(point);
        let within = point - corner_of(chunk);
        ((chunk.r * self.stride + chunk.q) as usize, (within.r * SIDE + within.q) as usize)
    }

    /// The island of an open cell.
    pub fn of(&self, point: Point) -> Island<'_> {
        let (chunk, cell) = self.place(point);
        Island { islands: self, chunk, home: self.chunks[chunk].home(cell, self.lattice.is_hex) }
    }

    pub fn count(&self) -> usize {
        let mut numbers: Vec<u32> =
            self.chunks.iter().flat_map(|chunk| &chunk.islands[chunk.regions()]).copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.len()
            + self.chunks.iter().map(|chunk| chunk.pocket_count(self.lattice.is_hex)).sum::<usize>()
    }

    pub fn memory_bytes(&self) -> usize {
        size_of::<Chunk>() * self.chunks.capacity()
    }

    /// Follows a cell that has just turned from open to wall, or back.
    pub fn flip(&mut self, cells: &Cells, point: Point) {
        let (chunk, cell) = self.place(point);
        let shores = shores(cells.open_neighbours(point), self.lattice.is_hex);
        self.chunks[chunk].open.toggle(Board::of_cell(cell));
        if shores.count_ones() <= 1 && Board::of_cell(cell).border() == 0 {
            return;
        }
        if self.last_number > UNNUMBERED - 8 {
            self.renumber_all();
        }
        self.find_regions(chunk);
        if cells.is_open(point) {
            self.join_round(point);
        } else if shores.count_ones() > 1 {
            self.part_round(point, shores);
        }
    }

    /// Finds a changed chunk's regions again, each keeping an island that some part of it had.
    fn find_regions(&mut self, index: usize) {
        let old = self.chunks[index];
        let inherited = |border| {
            members(old.regions_at(border)).next().map_or(UNNUMBERED, |region| old.islands[region])
        };
        self.chunks[index] = Chunk::new(old.open, self.lattice.is_hex, inherited);
    }

    /// Gives one number to all that a newly open cell has joined.
    fn join_round(&mut self, point: Point) {
        let Some(own) = self.region_of(point) else { return };
        loop {
            let (number, mut stranger) = (self.number(own), None);
            self.for_neighbours(own, |islands, other| {
                stranger = stranger.or((islands.number(other) != number).then_some(other));
            });
            let Some(other) = stranger else { break };
            if number == UNNUMBERED {
                self.set_number(own, self.number(other));
            } else {
                let numbers = [number, self.number(other)];
                self.race([own, other], |loser| numbers[1 - loser]);
            }
        }
        if self.number(own) == UNNUMBERED {
            self.last_number += 1;
            self.set_number(own, self.last_number);
        }
    }

    /// Gives a new number to each part that a new wall has cut off.
    fn part_round(&mut self, point: Point, shores: u8) {
        let mut regions = [None; 8];
        members(shores).for_each(|shore| regions[shore] = self.region_of(point + STEPS[shore]));
        for later in members(shores) {
            for earlier in members(shores & !(u8::MAX << later)) {
                if let (Some(a), Some(b)) = (regions[earlier], regions[later])
                    && a != b
                    && self.number(a) == self.number(b)
                {
                    let fresh = self.last_number + 1;
                    if !self.race([a, b], |_| fresh) {
                        break;
                    }
                    self.last_number = fresh;
                }
            }
        }
    }

    /// Floods from two regions in turns, each through those of its own number. If one side runs
    /// out before they meet, it gets `new_number(side)`. Tells whether that happened.
    fn race(&mut self, starts: [Region; 2], new_number: impl Fn(usize) -> u32) -> bool {
        let old = starts.map(|region| self.number(region));
        let mut sides = std::mem::take(&mut self.sides);
        (0..2).for_each(|side| self.claim(starts[side], RACING[side], &mut sides[side]));
        let mut turn = 0;
        let loser = loop {
            let side = turn % 2;
            let Some(&region) = sides[side].get(turn / 2) else { break Some(side) };
            if self.spread(region, old[side], &mut sides[side]) && old[0] == old[1] {
                break None;
            }
            turn += 1;
        };
        for (side, regions) in sides.iter_mut().enumerate() {
            let number = if loser == Some(side) { new_number(side) } else { old[side] };
            regions.drain(..).for_each(|region| self.set_number(region, number));
        }
        self.sides = sides;
        loser.is_some()
    }

    /// Passes a region's number to its neighbours that bear `old`, and lists them. Tells whether
    /// any neighbour bears a third number.
    fn spread(&mut self, region: Region, old: u32, claimed: &mut Vec<Region>) -> bool {
        let (own, mut meets_another) = (self.number(region), false);
        self.for_neighbours(region, |islands, other| match islands.number(other) {
            number if number == old => islands.claim(other, own, claimed),
            number => meets_another |= number != own,
        });
        meets_another
    }

    fn claim(&mut self, region: Region, number: u32, claimed: &mut Vec<Region>) {
        self.set_number(region, number);
        claimed.push(region);
    }

    #[inline(always)]
    fn for_neighbours(&mut self, region: Region, mut visit: impl FnMut(&mut Self, Region)) {
        let border = self.chunks[region.chunk as usize].border_of(region.index.into());
        for ((q, r), touched) in across(border, self.lattice.is_hex) {
            let index = region.chunk.wrapping_add_signed(r * self.stride + q) as usize;
            let found = self.chunks.get(index).map_or(0, |chunk| chunk.regions_at(touched));
            members(found).for_each(|other| visit(self, Region::new(index, other)));
        }
    }

    fn region_of(&self, point: Point) -> Option<Region> {
        let Island { chunk, home, .. } = self.of(point);
        if let Home::Region(index) = home { Some(Region::new(chunk, index)) } else { None }
    }

    fn number(&self, region: Region) -> u32 {
        self.chunks[region.chunk as usize].islands[usize::from(region.index)]
    }

    fn set_number(&mut self, region: Region, number: u32) {
        self.chunks[region.chunk as usize].islands[usize::from(region.index)] = number;
    }
}

impl Region {
    fn new(chunk: usize, index: usize) -> Self {
        Self { chunk: chunk as u32, index: index as u8 }
    }
}

impl Island<'_> {
    /// Whether an open cell is on this island.
    pub fn holds(&self, point: Point) -> bool {
        let (chunk, cell) = self.islands.place(point);
        match self.home {
            Home::Pocket(cells) => chunk == self.chunk && cells.has(cell),
            Home::Region(_) => {
                self.islands.region_of(point).map(|region| self.islands.number(region))
                    == self.number()
            }
        }
    }

    fn number(&self) -> Option<u32> {
        let Home::Region(index) = self.home else { return None };
        Some(self.islands.chunks[self.chunk].islands[index])
    }

    /// Whether any of the island lies in a chunk of the grid.
    pub fn touches(&self, chunk: Point) -> bool {
        let index = self.islands.place(corner_of(chunk)).0;
        self.number().map_or(index == self.chunk, |number| {
            self.islands.chunks[index].islands.contains(&number)
        })
    }

    /// The island's cells in a chunk that it [`touches`](Self::touches).
    pub fn cells_in(&self, chunk: Point) -> impl Iterator<Item = Point> {
        let corner = corner_of(chunk);
        let chunk = &self.islands.chunks[self.islands.place(corner).0];
        let cells = match self.home {
            Home::Pocket(cells) => cells,
            Home::Region(_) => chunk.cells_of(self.islands.lattice.is_hex, |region| {
                Some(chunk.islands[region]) == self.number()
            }),
        };
        cells.cells().map(move |cell| corner + Point::new(cell as i32 % SIDE, cell as i32 / SIDE))
    }
}

/// One neighbour from each run of open cells round a cell that shares an edge with it. With at
/// most one run, the cell neither joins nor parts anything.
fn shores(open: u8, is_hex: bool) -> u8 {
    // Each neighbour, with those that must be open to join it to the one before.
    const SQUARE: [(u8, u8); 4] =
        [(1, 0b0000_1001), (4, 0b0000_0110), (6, 0b1001_0000), (3, 0b0110_0000)];
    const HEX: [(u8, u8); 6] =
        [(1, 1 << 3), (2, 1 << 1), (4, 1 << 2), (6, 1 << 4), (5, 1 << 6), (3, 1 << 5)];
    let ring: &[(u8, u8)] = if is_hex { &HEX } else { &SQUARE };
    ring.iter().fold(0, |shores, &(shore, link)| shores | u8::from(open & link != link) << shore)
        & open
}
