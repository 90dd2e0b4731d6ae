//! The grid as straight lines of cells: `x` runs along them, and neighbours are 1 apart. They are
//! its rows, or the columns of flat-topped hexes.

use super::{
    Cell, Grid, Moves,
    lattice::{MARGIN, Point},
    moves::HEX_PITCH,
};
use crate::{Kind, geometry::Vec2};
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub(super) struct Plane<'a> {
    pub grid: &'a Grid,
    /// The distance between two lines.
    pub pitch: f64,
    /// The world's lengths of a unit along `x` and `y`.
    pub spacing: Vec2,
    origin: Vec2,
}

impl<'a> Plane<'a> {
    #[inline]
    pub fn of(grid: &'a Grid) -> Self {
        let (origin, spacing) = grid.placement();
        let pitch = if grid.cells.lattice.is_hex { HEX_PITCH } else { 1.0 };
        let plane = Self { grid, pitch, spacing: spacing.into(), origin: origin.into() };
        Self { spacing: plane.upright(plane.spacing), ..plane }
    }

    #[inline(always)]
    pub fn is_hex(&self) -> bool {
        self.grid.cells.lattice.is_hex
    }

    #[inline(always)]
    fn upright(&self, at: Vec2) -> Vec2 {
        if self.grid.cells.lattice.transposed { Vec2::new(at.y, at.x) } else { at }
    }

    #[inline(always)]
    pub fn local(&self, world: Vec2) -> Vec2 {
        let offset = self.upright(world - self.origin);
        Vec2::new(offset.x / self.spacing.x, offset.y / self.spacing.y)
    }

    #[inline(always)]
    pub fn world(&self, local: Vec2) -> Vec2 {
        self.upright(self.stretched(local)) + self.origin
    }

    /// An offset with the length that it has in the world.
    #[inline(always)]
    pub fn stretched(&self, offset: Vec2) -> Vec2 {
        Vec2::new(offset.x * self.spacing.x, offset.y * self.spacing.y)
    }

    /// The least length in the world of a unit.
    #[inline(always)]
    pub fn cell_size(&self) -> f64 {
        self.spacing.x.abs().min(self.spacing.y.abs())
    }

    /// No world coordinate of the grid is larger.
    #[inline(always)]
    pub fn magnitude(&self) -> f64 {
        let lattice = &self.grid.cells.lattice;
        self.origin.magnitude()
            + self.spacing.magnitude() * f64::from(lattice.columns.max(lattice.rows))
    }

    #[inline(always)]
    fn shift(&self, line: i32) -> f64 {
        if let Moves::Hex(layout) = self.grid.moves() { layout.shift(line) } else { 0.0 }
    }

    /// The cell at a place along a line.
    pub fn cell(&self, place: i32, line: i32) -> Cell {
        if self.grid.cells.lattice.transposed { [line, place] } else { [place, line] }
    }

    #[inline(always)]
    pub fn center_at(&self, place: i32, line: i32) -> Vec2 {
        Vec2::new(f64::from(place) + self.shift(line), f64::from(line) * self.pitch)
    }

    #[inline(always)]
    pub fn center(&self, point: Point) -> Vec2 {
        self.center_at(point.q - self.grid.cells.lattice.row_start(point.r).q, point.r - MARGIN)
    }

    /// The cell of the grid at a position, or the nearest one.
    pub fn point_near(&self, at: Vec2) -> Point {
        let lattice = &self.grid.cells.lattice;
        let nearest_in = |line: i32| {
            let line = line.clamp(0, lattice.rows - 1);
            let place = ((at.x - self.shift(line) + 0.5) as i32).clamp(0, lattice.columns - 1);
            lattice.row_start(line + MARGIN) + Point::new(place, 0)
        };
        let line = (at.y / self.pitch) as i32;
        let [above, below] = [line, line.saturating_add(1)].map(nearest_in);
        let is_above = self.center(above).distance(at) < self.center(below).distance(at);
        if is_above { above } else { below }
    }

    /// Whether a position lies on the grid, or on the ring of walls round it.
    #[inline(always)]
    pub fn holds(&self, at: Vec2) -> bool {
        let lattice = &self.grid.cells.lattice;
        (-1.0..=f64::from(lattice.columns)).contains(&at.x)
            && (-self.pitch..=f64::from(lattice.rows) * self.pitch).contains(&at.y)
    }

    /// Whether `test` holds for the kind and the centre of any cell that a segment comes within
    /// `reach` of, on both axes. The ring of walls round the grid counts.
    #[inline(always)]
    pub fn any_along(
        &self,
        [from, to]: [Vec2; 2],
        reach: Vec2,
        mut test: impl FnMut(Kind, Vec2) -> bool,
    ) -> bool {
        let (cells, lattice) = (&self.grid.cells, &self.grid.cells.lattice);
        let (low, high) = if from.y <= to.y { (from, to) } else { (to, from) };
        // A segment that is about level lies beside every line for all its length.
        let slope = (high.y - low.y > 1.0).then(|| (high.x - low.x) / (high.y - low.y));
        let per_line = if self.is_hex() { 1.0 / HEX_PITCH } else { 1.0 };
        let lines = [(low.y - reach.y) * per_line, (high.y + reach.y) * per_line];
        whole_numbers(lines, lattice.rows).any(|line| {
            let (y, shift) = (f64::from(line) * self.pitch, self.shift(line));
            let [a, b] = slope.map_or([low.x, high.x], |slope| {
                [(y - reach.y).max(low.y), (y + reach.y).min(high.y)]
                    .map(|y| low.x + slope * (y - low.y))
            });
            let (left, right) = if a <= b { (a, b) } else { (b, a) };
            let first = lattice.row_start(line + MARGIN);
            let places = [left - reach.x - shift, right + reach.x - shift];
            whole_numbers(places, lattice.columns).any(|place| {
                test(
                    cells.kind(first + Point::new(place, 0)),
                    Vec2::new(f64::from(place) + shift, y),
                )
            })
        })
    }
}

/// Those above the first value and up to the second, from -1 to `most`. Casts round towards zero
/// and cost less than `floor`, hence the offset.
#[inline(always)]
fn whole_numbers([low, high]: [f64; 2], most: i32) -> RangeInclusive<i32> {
    let floor = |value: f64| ((value + 2.0) as i32).clamp(0, most + 2) - 2;
    floor(low) + 1..=floor(high)
}
