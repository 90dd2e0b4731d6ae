//! Cells as polygons, in the plane of [`Moves::center`].

use wayfare::grid::Moves;

use super::TerrainMap;

impl TerrainMap {
    /// Polygons that cover the cells whose index in `cells` is chosen: each hex, or each run of
    /// squares in a row.
    pub fn outlines(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<Vec<[f32; 2]>> {
        let is_hex = matches!(self.moves, Moves::Hex(_));
        let mut outlines: Vec<Vec<[f32; 2]>> = Vec::new();
        for index in
            (0..self.width as usize * self.height as usize).filter(|&index| is_chosen(index))
        {
            let cell = self.cell(index);
            match outlines.last_mut() {
                Some(run) if !is_hex && cell[0] > 0 && is_chosen(index - 1) => {
                    run[1..3].iter_mut().for_each(|corner| corner[0] += 1.0);
                }
                _ => outlines.push(self.moves.corners(cell).collect()),
            }
        }
        outlines
    }
}
