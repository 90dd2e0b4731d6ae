//! The shapes of grids, and where their cells lie.

/// A column, then a row from the top.
pub type Cell = [i32; 2];

/// The distance between two rows of hexes whose neighbours are 1 apart.
pub(super) const HEX_PITCH: f64 = 0.866_025_403_784_438_6;
/// From the centre of such a hex to a corner.
pub(super) const HEX_RADIUS: f64 = 0.5 / HEX_PITCH;

/// The shape of a grid's cells, and the moves between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Moves {
    /// Squares, with no diagonal moves.
    Four,
    /// Squares. A diagonal move needs both cells beside it to be open.
    #[default]
    Eight,
    /// Squares. A diagonal move needs one of the cells beside it to be open.
    EightCuttingCorners,
    /// Hexagons, with six moves of length 1.
    Hex(HexLayout),
}

/// Which lines of a hex grid are shifted by half a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HexLayout {
    /// Pointy tops; odd rows are shifted right.
    #[default]
    OddRows,
    /// Pointy tops; even rows are shifted right.
    EvenRows,
    /// Flat tops; odd columns are shifted down.
    OddColumns,
    /// Flat tops; even columns are shifted down.
    EvenColumns,
}

impl HexLayout {
    pub(super) fn is_flat(self) -> bool {
        matches!(self, Self::OddColumns | Self::EvenColumns)
    }

    /// 1 if line 0 is shifted, else 0.
    pub(super) fn parity(self) -> i32 {
        i32::from(matches!(self, Self::EvenRows | Self::EvenColumns))
    }

    /// Turns columns into rows on a flat layout, and back again.
    pub(super) fn upright<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.is_flat() { [y, x] } else { [x, y] }
    }

    pub(super) fn shift(self, row: i32) -> f64 {
        0.5 * f64::from((row ^ self.parity()) & 1)
    }
}

impl Moves {
    /// In the order of their numbers in a saved map.
    pub(super) const ALL: [Self; 7] = [
        Self::Four,
        Self::Eight,
        Self::EightCuttingCorners,
        Self::Hex(HexLayout::OddRows),
        Self::Hex(HexLayout::EvenRows),
        Self::Hex(HexLayout::OddColumns),
        Self::Hex(HexLayout::EvenColumns),
    ];

    pub(super) fn number(self) -> u8 {
        Self::ALL.iter().take_while(|&&moves| moves != self).count() as u8
    }

    /// The centre of a cell, in units where neighbours are 1 apart.
    pub fn center(self, cell: Cell) -> [f32; 2] {
        let Self::Hex(layout) = self else { return cell.map(|value| value as f32) };
        let [column, row] = layout.upright(cell);
        let center = [f64::from(column) + layout.shift(row), f64::from(row) * HEX_PITCH];
        layout.upright(center).map(|value| value as f32)
    }

    /// A cell's corners, wound from X towards Y, in the units of [`center`](Self::center).
    /// Neighbours get the same bits for a shared corner.
    pub fn corners(self, cell: Cell) -> impl Iterator<Item = [f32; 2]> {
        let count = if matches!(self, Self::Hex(_)) { 6 } else { 4 };
        (0..count).map(move |index| self.corner(cell, index))
    }

    #[inline]
    pub(super) fn corner(self, cell: Cell, index: usize) -> [f32; 2] {
        /// Half of a hex's side.
        const HALF: f32 = 0.288_675_13;
        const SQUARE: [[i64; 2]; 4] = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
        const POINTY: [[i64; 2]; 6] = [[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]];
        const FLAT: [[i64; 2]; 6] = [[-2, 0], [-1, -1], [1, -1], [2, 0], [1, 1], [-1, 1]];
        let cell = cell.map(i64::from);
        let (unit, center, step) = match self {
            Self::Hex(layout) => {
                let [column, row] = layout.upright(cell);
                let center = [2 * column + ((row ^ i64::from(layout.parity())) & 1), 3 * row];
                let steps = if layout.is_flat() { FLAT } else { POINTY };
                (layout.upright([0.5, HALF]), layout.upright(center), steps[index])
            }
            _ => ([0.5; 2], cell.map(|value| 2 * value), SQUARE[index]),
        };
        [0, 1].map(|axis| (center[axis] + step[axis]) as f32 * unit[axis])
    }

    /// The cell that covers a position, in the units of [`center`](Self::center).
    pub fn cell_at(self, position: [f32; 2]) -> Cell {
        let position = position.map(f64::from);
        let Self::Hex(layout) = self else {
            return position.map(|value| (value + 0.5).floor() as i32);
        };
        let [x, y] = layout.upright(position);
        let nearest_in = |row: i32| {
            let column = (x - layout.shift(row) + 0.5).floor();
            let (dx, dy) = (x - layout.shift(row) - column, y - f64::from(row) * HEX_PITCH);
            (dx * dx + dy * dy, [column as i32, row])
        };
        let row = (y / HEX_PITCH).floor() as i32;
        let (above, below) = (nearest_in(row), nearest_in(row.saturating_add(1)));
        layout.upright(if above.0 < below.0 { above.1 } else { below.1 })
    }
}
