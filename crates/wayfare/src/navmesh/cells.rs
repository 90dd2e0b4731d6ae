//! Navmeshes from square cells.

use super::{Level, NavMesh};
use crate::{Error, ErrorKind, Kind, Result, geometry::Vec2};

/// Beyond this, `f32` is too coarse for the corners of cells.
const MOST_CELLS_ACROSS: u32 = 1 << 16;

impl NavMesh<2> {
    /// A mesh of `size` square cells, columns then rows, for agents of these radii. `kind_at` gives
    /// a cell's terrain, or `None` for a wall. Cells are 1 wide, with their centres on whole numbers.
    pub fn from_cells(
        size: [u32; 2],
        kind_at: impl Fn([u32; 2]) -> Option<Kind>,
        radii: &[f32],
    ) -> Result<Self> {
        if size.iter().any(|&count| count > MOST_CELLS_ACROSS) {
            let message =
                format!("{size:?} cells is too many; a side may have {MOST_CELLS_ACROSS}");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        let side = |cell: u32| cell as f32 - 0.5;
        let mut level = Level::default();
        for y in 0..size[1] {
            for [first, end] in runs(size[0], |x| kind_at([x, y]).is_some()) {
                let corners = [[first, y], [end, y], [end, y + 1], [first, y + 1]];
                level.walkable.push(corners.map(|corner| corner.map(side)).to_vec());
            }
        }
        let mut borders = Vec::new();
        for across in 0..2 {
            let cell =
                |line: u32, along: u32| if across == 0 { [line, along] } else { [along, line] };
            for line in 1..size[across] {
                let differs = |along| {
                    let kinds = kind_at(cell(line - 1, along)).zip(kind_at(cell(line, along)));
                    kinds.is_some_and(|(one, other)| one != other)
                };
                let point = |along| Vec2::from(cell(line, along).map(side));
                borders.extend(runs(size[1 - across], differs).map(|run| run.map(point)));
            }
        }
        let cell_at = |at: Vec2| [at.x, at.y].map(|value| (value + 0.5) as u32);
        level.build(radii, &borders, |at| kind_at(cell_at(at)).unwrap_or(0))
    }
}

/// The first of each run of numbers below `count` that `holds` for, and the number after its last.
fn runs(count: u32, holds: impl Fn(u32) -> bool) -> impl Iterator<Item = [u32; 2]> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let first = (end..count).find(|&index| holds(index))?;
        end = (first..count).find(|&index| !holds(index)).unwrap_or(count);
        Some([first, end])
    })
}
