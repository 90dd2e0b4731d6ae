//! Cells as polygons, in the plane of [`Moves::center`].

use wayfare::grid::{Cell, HexLayout, Moves};

use super::TerrainMap;

/// A cell's corners, wound from X towards Y. Neighbours get the same bits for a shared corner.
pub fn cell_corners(moves: Moves, cell: Cell) -> impl Iterator<Item = [f32; 2]> {
    /// Half of a hex's side.
    const HALF: f32 = 0.288_675_13;
    let (unit, steps): ([f32; 2], &[[i8; 2]]) = match moves {
        Moves::Hex(HexLayout::OddRows | HexLayout::EvenRows) => {
            ([0.5, HALF], &[[0, -2], [1, -1], [1, 1], [0, 2], [-1, 1], [-1, -1]])
        }
        Moves::Hex(_) => ([HALF, 0.5], &[[-2, 0], [-1, -1], [1, -1], [2, 0], [1, 1], [-1, 1]]),
        _ => ([0.5; 2], &[[-1, -1], [1, -1], [1, 1], [-1, 1]]),
    };
    let centre = moves.center(cell);
    let corner = move |step: [i8; 2], i: usize| {
        ((centre[i] / unit[i]).round() + f32::from(step[i])) * unit[i]
    };
    steps.iter().map(move |&step| [corner(step, 0), corner(step, 1)])
}

impl TerrainMap {
    /// Polygons that cover the cells whose index in `cells` is chosen: each hex, or each run of
    /// squares in a row.
    pub fn outlines(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<Vec<[f32; 2]>> {
        let is_hex = matches!(self.moves, Moves::Hex(_));
        let mut outlines: Vec<Vec<[f32; 2]>> = Vec::new();
        let width = self.width as usize;
        for index in (0..width * self.height as usize).filter(|&index| is_chosen(index)) {
            let cell = [(index % width) as i32, (index / width) as i32];
            match outlines.last_mut() {
                Some(run) if !is_hex && cell[0] > 0 && is_chosen(index - 1) => {
                    run[1..3].iter_mut().for_each(|corner| corner[0] += 1.0);
                }
                _ => outlines.push(cell_corners(self.moves, cell).collect()),
            }
        }
        outlines
    }
}
