//! How a file's cells map to a grid's.

use serde::{Deserialize, Serialize};
use wayfare::grid::Cell;

/// Turns the columns and rows that an editor shows into a grid's cells, and back.
///
/// The two differ on a map that does not start at 0, 0, and on a staggered map, whose diamonds
/// form a square grid that is turned by 45 degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Numbering {
    pub(crate) origin: Cell,
    pub(crate) stagger: Option<Stagger>,
}

/// Which lines of a map are shifted by half a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stagger {
    pub columns: bool,
    pub even: bool,
}

impl Stagger {
    /// A cell's position in half tiles, from that of cell 0, 0.
    pub fn halves(self, cell: Cell) -> Cell {
        let [along, line] = self.upright(cell);
        let even = i32::from(self.even);
        self.upright([2 * along + ((line ^ even) & 1) - even, line])
    }

    fn cell(self, halves: Cell) -> Cell {
        let [along, line] = self.upright(halves);
        self.upright([(along + i32::from(self.even)).div_euclid(2), line])
    }

    pub fn upright<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.columns { [y, x] } else { [x, y] }
    }
}

/// No map reaches this far, and nothing within it overflows.
pub(crate) const FARTHEST: i32 = 1 << 24;

impl Numbering {
    /// Whether the editor's cells and the grid's are the same.
    pub fn is_plain(self) -> bool {
        self == Self::default()
    }

    /// The grid's cell for the editor's.
    pub fn to_grid(self, cell: Cell) -> Cell {
        let cell = self.stagger.map_or(cell, |stagger| {
            let [x, y] = stagger.halves(cell.map(|value| value.clamp(-4 * FARTHEST, 4 * FARTHEST)));
            [(x + y) / 2, (y - x) / 2]
        });
        [0, 1].map(|axis| cell[axis].saturating_sub(self.origin[axis]))
    }

    /// The editor's cell for the grid's.
    pub fn to_editor(self, cell: Cell) -> Cell {
        let [u, v] = [0, 1].map(|axis| cell[axis].wrapping_add(self.origin[axis]));
        self.stagger.map_or([u, v], |stagger| stagger.cell([u.wrapping_sub(v), u.wrapping_add(v)]))
    }
}
