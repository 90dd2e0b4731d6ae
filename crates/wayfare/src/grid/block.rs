//! The cells round an edit.

use super::{Cell, Grid, lattice::Point, steps::StepSearch};
use crate::Change;

/// From its first cell to its last. It may reach off the grid.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block([Cell; 2]);

impl Block {
    pub fn around(change: &Change, margin: i32) -> Self {
        let [first, last] = change.bounds.map(|corner| corner.map(|value| i32::from(value as i16)));
        Self([first.map(|value| value - margin), last.map(|value| value + margin)])
    }

    /// An offset that is no longer than the way from a cell to the block, on squares and on hexes.
    pub fn gap(self, cell: Cell) -> Point {
        let Self([first, last]) = self;
        let [x, y] =
            [0, 1].map(|axis| (first[axis] - cell[axis]).max(cell[axis] - last[axis]).max(0));
        Point::new(x, -y)
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        let Self([first, last]) = self;
        (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| [x, y]))
    }

    pub fn is_reached(self, grid: &Grid, search: &StepSearch) -> bool {
        let mut points = self.cells().filter_map(|cell| grid.cells.lattice.point(cell));
        points.any(|point| search.nodes.get(point.node()).is_some())
    }
}
