//! Numbers for some of a grid's cells, by which the index knows them.

use crate::grid::{
    Grid,
    lattice::{Lattice, Point},
    rules::members,
};

/// Numbers a set of cells from 0, in reading order.
pub(super) struct Numbering {
    lattice: Lattice,
    /// For each 32 places of the lattice: a bit for each that is in the set, and how many came before.
    words: Vec<[u32; 2]>,
    /// By number, as [`Point::node`].
    points: Vec<u32>,
}

impl Numbering {
    pub fn new(grid: &Grid, is_in: impl Fn(Point) -> bool) -> Self {
        let lattice = grid.cells.lattice;
        let mut words = vec![[0; 2]; lattice.padded_len().div_ceil(32)];
        let mut points = Vec::new();
        for point in lattice.points().filter(|&point| grid.cells.is_open(point) && is_in(point)) {
            let index = lattice.index(point);
            let [bits, before] = &mut words[index / 32];
            if *bits == 0 {
                *before = points.len() as u32;
            }
            *bits |= 1 << (index % 32);
            points.push(point.node());
        }
        points.shrink_to_fit();
        Self { lattice, words, points }
    }

    pub fn count(&self) -> usize {
        self.points.len()
    }

    #[inline(always)]
    pub fn number(&self, point: Point) -> Option<u32> {
        let index = self.lattice.index(point);
        let [bits, before] = self.words[index / 32];
        (bits >> (index % 32) & 1 == 1)
            .then(|| before + (bits & !(u32::MAX << (index % 32))).count_ones())
    }

    #[inline(always)]
    pub fn point(&self, number: u32) -> Point {
        Point::of_node(self.points[number as usize])
    }

    pub fn points(&self) -> impl Iterator<Item = (u32, Point)> {
        (0..).zip(self.points.iter().map(|&node| Point::of_node(node)))
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..]) + size_of_val(&self.points[..])
    }
}

/// Numbers the cells of each tile of 8 by 4 that has any open. Neighbours on the map are then
/// near in memory, and solid rock takes none.
pub(super) struct Tiles {
    stride: usize,
    /// The number of each tile's first cell. Tiles that are all wall share the first 32.
    firsts: Vec<u32>,
    pub count: usize,
}

impl Tiles {
    pub fn new(grid: &Grid) -> Self {
        let lattice = grid.cells.lattice;
        let rows = lattice.row_range();
        let stride = (lattice.row_start(rows.start).q + lattice.columns) as usize / 8 + 1;
        let mut tiles =
            Self { stride, firsts: vec![0; stride * (rows.end as usize / 4 + 1)], count: 32 };
        for point in lattice.points().filter(|&point| grid.cells.is_open(point)) {
            let tile = tiles.tile(point);
            if tiles.firsts[tile] == 0 {
                tiles.firsts[tile] = tiles.count as u32;
                tiles.count += 32;
            }
        }
        tiles
    }

    #[inline(always)]
    fn tile(&self, point: Point) -> usize {
        (point.r >> 2) as usize * self.stride + (point.q >> 3) as usize
    }

    #[inline(always)]
    pub fn number(&self, point: Point) -> u32 {
        self.firsts[self.tile(point)] + ((point.r & 3) << 3 | point.q & 7) as u32
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.firsts[..])
    }
}

/// The cells where a path may have to turn round a wall. Every jump ends at one.
pub(super) fn corners(grid: &Grid) -> Numbering {
    let rules = grid.rules;
    let is_corner: [bool; 256] = std::array::from_fn(|open| {
        let turns =
            |scan: usize| open >> (7 - scan) & 1 == 1 && rules.forced_sweeps[scan][open] != 0;
        members(rules.edges()).any(turns)
    });
    Numbering::new(grid, |point| is_corner[usize::from(grid.cells.open_neighbours(point))])
}
