//! Positions between cells, from the editor's columns and rows to the grid's plane and back.
//!
//! Whole numbers are the centres of cells. Where lines of cells are shifted against each other, the
//! shift changes evenly from one line to the next.

use wayfare::grid::{HexLayout, Moves};

use super::TerrainMap;
use super::numbering::Stagger;

impl Stagger {
    fn of(layout: HexLayout) -> Self {
        Self {
            columns: matches!(layout, HexLayout::OddColumns | HexLayout::EvenColumns),
            even: matches!(layout, HexLayout::EvenRows | HexLayout::EvenColumns),
        }
    }

    /// From 0 on a line that is not shifted to 1 on one that is.
    fn shift(self, line: f64) -> f64 {
        1.0 - ((line + f64::from(self.even)).rem_euclid(2.0) - 1.0).abs()
    }
}

/// The distance between two lines of hexes.
fn pitch() -> f64 {
    0.75_f64.sqrt()
}

impl TerrainMap {
    /// Where a position in the editor's cells lies in the world of [`to_grid`](Self::to_grid).
    pub fn to_plane(&self, position: [f32; 2]) -> [f32; 2] {
        let mut at = position.map(f64::from);
        if let Some(stagger) = self.numbering.stagger {
            let [along, line] = stagger.upright(at);
            let halves = 2.0 * along + stagger.shift(line) - f64::from(stagger.even);
            let [x, y] = stagger.upright([halves, line]);
            at = [(x + y) / 2.0, (y - x) / 2.0];
        }
        at = [0, 1].map(|axis| at[axis] - f64::from(self.numbering.origin[axis]));
        if let Moves::Hex(layout) = self.moves {
            let stagger = Stagger::of(layout);
            let [along, line] = stagger.upright(at);
            at = stagger.upright([along + stagger.shift(line) / 2.0, line * pitch()]);
        }
        at.map(|value| value as f32)
    }

    /// The reverse of [`to_plane`](Self::to_plane).
    pub fn to_cells(&self, position: [f32; 2]) -> [f32; 2] {
        let mut at = position.map(f64::from);
        if let Moves::Hex(layout) = self.moves {
            let stagger = Stagger::of(layout);
            let [along, across] = stagger.upright(at);
            let line = across / pitch();
            at = stagger.upright([along - stagger.shift(line) / 2.0, line]);
        }
        at = [0, 1].map(|axis| at[axis] + f64::from(self.numbering.origin[axis]));
        if let Some(stagger) = self.numbering.stagger {
            let [halves, line] = stagger.upright([at[0] - at[1], at[0] + at[1]]);
            let along = (halves - stagger.shift(line) + f64::from(stagger.even)) / 2.0;
            at = stagger.upright([along, line]);
        }
        at.map(|value| value as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grids::Numbering;

    #[test]
    fn whole_numbers_are_centres_and_all_positions_come_back() {
        let both = [false, true];
        let staggers = both.map(|columns| both.map(|even| Some(Stagger { columns, even })));
        let layouts = [
            HexLayout::OddRows,
            HexLayout::EvenRows,
            HexLayout::OddColumns,
            HexLayout::EvenColumns,
        ];
        let diamonds = staggers.concat().into_iter().chain([None]).map(|by| (by, Moves::Eight));
        for (stagger, moves) in diamonds.chain(layouts.map(|layout| (None, Moves::Hex(layout)))) {
            let numbering = Numbering { origin: [-3, 2], stagger };
            let map = TerrainMap { numbering, moves, ..TerrainMap::default() };
            let is_near =
                |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).abs() + (a[1] - b[1]).abs() < 1e-4;
            for cell in (0..36).map(|index| [index % 6 - 2, index / 6 - 3]) {
                let at = cell.map(|value| value as f32);
                assert!(is_near(map.to_plane(at), moves.center(numbering.to_grid(cell))));
                let between = [at[0] + 0.3, at[1] + 0.6];
                assert!(is_near(map.to_cells(map.to_plane(between)), between));
            }
        }
    }
}
