//! The lines that draw a grid's walls and fences.

use super::{
    Grid,
    lattice::Point,
    rules::{Direction, STEPS, has},
};

impl Grid {
    /// The sides of open cells that a wall, a fence or the grid's edge shuts, in the world. Sides
    /// in a straight line are joined, and lines that meet have the same bits at their ends.
    pub fn outline(&self) -> impl Iterator<Item = [[f32; 2]; 2]> {
        let (lattice, ways) = (&self.cells.lattice, self.ways_across_sides());
        let corner = move |point, index| {
            self.placed(self.moves.corner(lattice.cell(point), index % ways.len()))
        };
        let cells = lattice.points().map(|point| (point, self.shut_sides(point)));
        cells.filter(|&(_, shut)| shut != 0).flat_map(move |(first, shut)| {
            (0..ways.len()).filter(move |&side| has(shut, ways[side])).filter_map(move |side| {
                // A square's side runs the way that its next side faces.
                let along = STEPS[ways[(side + 1) % ways.len()]];
                let goes_on =
                    |&point: &Point| !lattice.is_hex && has(self.shut_sides(point), ways[side]);
                if goes_on(&(first - along)) {
                    return None;
                }
                let run =
                    std::iter::successors(Some(first), |&at| Some(at + along).filter(goes_on));
                Some([corner(first, side), corner(run.last()?, side + 1)])
            })
        })
    }

    /// The direction in which each side of a cell faces, in the order of its corners.
    fn ways_across_sides(&self) -> &'static [Direction] {
        match (self.cells.lattice.is_hex, self.cells.lattice.transposed) {
            (false, _) => &[1, 4, 6, 3],
            (true, false) => &[2, 4, 6, 5, 3, 1],
            (true, true) => &[1, 3, 5, 6, 4, 2],
        }
    }

    /// A fence counts for only one of its cells.
    #[inline]
    fn shut_sides(&self, point: Point) -> u8 {
        let cells = &self.cells;
        if !cells.is_open(point) {
            return 0;
        }
        (!cells.open_neighbours(point) | cells.fences_at(point) & 0xF0) & self.rules.edges()
    }
}
