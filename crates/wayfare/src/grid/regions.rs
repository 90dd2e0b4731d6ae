//! The lower level of a grid's connectivity: its chunks, and which of their regions touch.

use super::{
    bridges::Part,
    cells::Cells,
    chunk::{Board, Chunk, Home, SIDE, across},
    lattice::{Lattice, MARGIN, Point},
    race::{Numbered, UNNUMBERED},
    rules::members,
};

/// Chunks along the side of a block. Each region bears the number of its part of its block.
pub(super) const BLOCK: i32 = 16;

#[derive(Clone, Debug)]
pub(super) struct Regions {
    pub lattice: Lattice,
    /// In rows of `stride`, end to end as the cells are.
    pub chunks: Vec<Chunk>,
    /// The block of each chunk.
    blocks: Vec<u16>,
    stride: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Region {
    chunk: u32,
    index: u8,
}

impl Region {
    pub fn new(chunk: usize, index: usize) -> Self {
        Self { chunk: chunk as u32, index: index as u8 }
    }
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

/// Every chunk of the grid, in reading order.
pub(super) fn all_chunks(lattice: &Lattice) -> impl Iterator<Item = Point> {
    let rows = 0..(lattice.rows + SIDE - 1) / SIDE;
    rows.flat_map(|row| chunk_columns(lattice, row).map(move |column| Point::new(column, row)))
}

pub(super) fn block_of(chunk: Point) -> u16 {
    (chunk.r / BLOCK * 256 + chunk.q / BLOCK) as u16
}

impl Regions {
    /// With no region numbered yet.
    pub fn new(cells: &Cells) -> Self {
        let (lattice, last_row) = (cells.lattice, (cells.lattice.rows - 1) / SIDE);
        // One empty chunk between rows keeps each from touching the next.
        let widest = (0..=last_row).map(|row| chunk_columns(&lattice, row).len() as i32).max();
        let stride = widest.unwrap_or(0) + 1 + i32::from(lattice.is_hex);
        let count = (last_row * stride + chunk_columns(&lattice, last_row).end) as usize;
        let mut regions =
            Self { lattice, chunks: vec![Chunk::default(); count], blocks: vec![0; count], stride };
        for chunk in all_chunks(&lattice) {
            let open = Board::of_rows(|r| cells.open_sixteen(corner_of(chunk) + Point::new(0, r)));
            let index = regions.index(chunk);
            regions.chunks[index] = Chunk::new(open, lattice.is_hex, |_| UNNUMBERED);
            regions.blocks[index] = block_of(chunk);
        }
        regions
    }

    #[inline]
    pub fn index(&self, chunk: Point) -> usize {
        (chunk.r * self.stride + chunk.q) as usize
    }

    /// The chunk that holds a point of the grid, and the point's cell in it.
    #[inline]
    pub fn place(&self, point: Point) -> (usize, usize) {
        let chunk = chunk_of(point);
        let within = point - corner_of(chunk);
        (self.index(chunk), (within.r * SIDE + within.q) as usize)
    }

    /// The region of an open cell, or else the cells of its pocket.
    pub fn region_of(&self, point: Point) -> Result<Region, Board> {
        let (chunk, cell) = self.place(point);
        match self.chunks[chunk].home(cell, self.lattice.is_hex) {
            Home::Region(index) => Ok(Region::new(chunk, index)),
            Home::Pocket(cells) => Err(cells),
        }
    }

    pub fn in_chunk(&self, chunk: usize) -> impl Iterator<Item = Region> + use<> {
        self.chunks[chunk].regions().map(move |index| Region::new(chunk, index))
    }

    pub fn part(&self, region: Region) -> Part {
        Part { block: self.blocks[region.chunk as usize], number: self.number(region) }
    }

    /// The parts that touch across the rim of a chunk's block, with repeats.
    pub fn crossings(&self, inside: Point) -> Vec<[Part; 2]> {
        let (first, mut pairs) =
            (Point::new(inside.q / BLOCK, inside.r / BLOCK) * BLOCK, Vec::new());
        for r in 0..BLOCK {
            let (columns, is_end) =
                (chunk_columns(&self.lattice, first.r + r), r % (BLOCK - 1) == 0);
            let rim =
                (first.q..first.q + BLOCK).step_by(if is_end { 1 } else { BLOCK as usize - 1 });
            for q in rim.filter(|q| columns.contains(q)) {
                for region in self.in_chunk(self.index(Point::new(q, first.r + r))) {
                    for (chunk, touched) in self.touching(region, false) {
                        let others =
                            members(touched).map(|other| self.part(Region::new(chunk, other)));
                        pairs.extend(others.map(|other| [self.part(region), other]));
                    }
                }
            }
        }
        pairs
    }

    /// Each neighbouring chunk, within the region's block or else outside it, with a bit for each
    /// of its regions that touches this one.
    #[inline(always)]
    fn touching(&self, region: Region, is_within: bool) -> [(usize, u32); 6] {
        let own = region.chunk as usize;
        let border = self.chunks[own].border_of(region.index.into());
        let mut found = [(0, 0); 6];
        for (found, ((q, r), touched)) in found.iter_mut().zip(across(border, self.lattice.is_hex))
        {
            let chunk = region.chunk.wrapping_add_signed(r * self.stride + q) as usize;
            if self.blocks.get(chunk).is_some_and(|&block| (block == self.blocks[own]) == is_within)
            {
                *found = (chunk, self.chunks[chunk].regions_at(touched));
            }
        }
        found
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.chunks[..]) + size_of_val(&self.blocks[..])
    }
}

impl Numbered for Regions {
    type Node = Region;

    fn number(&self, region: Region) -> u32 {
        self.chunks[region.chunk as usize].numbers[usize::from(region.index)]
    }

    fn set_number(&mut self, region: Region, number: u32) {
        self.chunks[region.chunk as usize].numbers[usize::from(region.index)] = number;
    }

    #[inline(always)]
    fn for_neighbours(&mut self, region: Region, mut visit: impl FnMut(&mut Self, Region)) {
        for (chunk, touched) in self.touching(region, true) {
            members(touched).for_each(|other| visit(self, Region::new(chunk, other)));
        }
    }
}
