//! Cells as polygons, in the plane of [`Moves::center`].

use wayfare::grid::Moves;

use super::TerrainMap;

impl TerrainMap {
    /// Polygons that cover the cells whose index in `cells` is chosen: each hex, or each run of
    /// squares in a row.
    pub fn outlines(
        &self,
        is_chosen: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = Vec<[f32; 2]>> {
        let is_hex = matches!(self.moves, Moves::Hex(_));
        let area = self.width as usize * self.height as usize;
        let mut chosen = (0..area).filter(move |&index| is_chosen(index)).peekable();
        std::iter::from_fn(move || {
            let mut last = chosen.next()?;
            let mut outline: Vec<_> = self.moves.corners(self.cell(last)).collect();
            while let Some(next) =
                chosen.next_if(|&next| !is_hex && next == last + 1 && self.cell(next)[0] > 0)
            {
                outline[1..3].iter_mut().for_each(|corner| corner[0] += 1.0);
                last = next;
            }
            Some(outline)
        })
    }
}
