//! Smoothing: replaces runs of a path's cells with straight lines that cost no more.

use super::{
    Grid, GridPath, GridQuery,
    disc::Disc,
    lattice::Point,
    pull::{Pull, TIE},
};
use crate::{Error, Result};

impl GridPath {
    /// Straightens a path that was found with `query`, keeping only the cells at which it bends.
    /// Each new line has [`line_of_sight`](Grid::line_of_sight) for `radius`, and costs no more
    /// than the steps that it replaces. Fails if the path is not a walk from cell to cell, as when
    /// the grid has since been walled across it.
    pub fn smoothed(&self, grid: &Grid, radius: f32, query: &GridQuery) -> Result<Self> {
        let thread = Thread::along(grid, self, Disc::new(grid, radius, query)?)?;
        let mut pull = Pull::default();
        pull.reset(thread.points.len());
        while !pull.is_done() {
            pull.step(|from, to| thread.line_cost(from, to));
        }
        let bends = pull.bends;
        let lines = || bends.windows(2).map(|pair| (pair[0], pair[1]));
        let cost: f64 = lines()
            .filter_map(|(from, to)| thread.line_cost(from, to))
            .fold(0.0, |sum, cost| sum + cost);
        Ok(Self {
            status: self.status,
            cost: if (self.cost..self.cost * (1.0 + 1e-6)).contains(&cost) {
                self.cost
            } else {
                cost
            },
            length: lines().fold(0.0, |sum, (from, to)| {
                sum + thread.disc.length(thread.points[to] - thread.points[from])
            }),
            cells: bends.iter().map(|&bend| self.cells[bend]).collect(),
            version: grid.version(),
            // Among shifted lines of hexes, a straight line strays from its cells' numbers.
            reach: if grid.cells.lattice.is_hex {
                1.2 * (radius + self.reach) + 1.0
            } else {
                radius + self.reach
            },
        })
    }
}

/// A path's cells. Its bends are indices into them.
struct Thread<'a> {
    disc: Disc<'a>,
    points: Vec<Point>,
    /// The cost of walking to each point.
    costs: Vec<f64>,
}

impl<'a> Thread<'a> {
    fn along(grid: &Grid, path: &GridPath, disc: Disc<'a>) -> Result<Self> {
        let points = path.cells.iter().map(|&cell| disc.unit.stand(grid, "path's cell", cell));
        let points = points.collect::<Result<Vec<Point>>>()?;
        let mut costs = vec![0.0; points.len()];
        for index in 1..points.len() {
            let (from, to) = (points[index - 1], points[index]);
            if !disc.unit.can_move(grid, from, to) {
                return Err(Error::invalid(format!(
                    "cell {index} of the path is not a legal move from the one before"
                )));
            }
            costs[index] = costs[index - 1]
                + 0.5 * (disc.price(from) + disc.price(to)) * disc.length(to - from);
        }
        Ok(Self { disc, points, costs })
    }

    /// The cost of going straight between two points, if that is allowed and no dearer than
    /// walking. Whatever the radius, the path's own straight runs are allowed.
    fn line_cost(&self, from: usize, to: usize) -> Option<f64> {
        let walk = self.costs[to] - self.costs[from];
        let step = self.points[from + 1] - self.points[from];
        if self.points[to] == self.points[from] + step * (to - from) as i32
            && self.points[from..=to].windows(2).all(|pair| pair[1] - pair[0] == step)
        {
            return Some(walk);
        }
        let line = self.disc.cost(self.points[from], self.points[to])?;
        (self.costs[from] + line <= self.costs[to] * TIE).then_some(line)
    }
}
