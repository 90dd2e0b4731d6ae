//! Distance and flow fields, and the cells within a movement budget.

use super::{
    Cell, Grid, GridQuery,
    lattice::{Lattice, Point},
    steps::{StepSearch, Steps, Trail, trail_from},
    unit::Unit,
};
use crate::{
    Error, Result,
    search::{Batches, Everywhere, Label},
};

/// Costs are given as `f32`, so ten steps of 0.1 come to a little over 1. A limit forgives that.
const LIMIT_SLACK: f64 = 1.0 + 1e-6;

/// The cheapest way between each cell and the nearest of some sources. A step costs the same both
/// ways, so it serves both as a flow field towards goals and as the range of a unit.
///
/// ```
/// use wayfare::grid::{Field, Grid, GridQuery, Moves};
///
/// let grid = Grid::new(9, 9, Moves::Four)?;
/// let mut field = Field::new();
/// field.fill_within(&grid, &[[4, 4]], 2.0, &GridQuery::default())?;
/// assert_eq!(field.cells().count(), 13);
/// assert_eq!(field.cost([4, 6]), Some(2.0));
/// assert_eq!(field.next([4, 6]), Some([4, 5]));
/// # Ok::<(), wayfare::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Field {
    lattice: Lattice,
    unit: Unit,
    search: StepSearch,
    batches: Batches<Trail>,
}

impl Field {
    /// A field that holds no cell. Filling it again reuses its memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Covers all that can be reached from the sources. Fails, leaving the field empty, if the unit
    /// cannot stand on one of them. The query's algorithm plays no part.
    pub fn fill(&mut self, grid: &Grid, sources: &[Cell], query: &GridQuery) -> Result<()> {
        self.fill_within(grid, sources, f64::INFINITY, query)
    }

    /// Like [`fill`](Self::fill), but covers only the cells that cost at most `limit`.
    pub fn fill_within(
        &mut self,
        grid: &Grid,
        sources: &[Cell],
        limit: f64,
        query: &GridQuery,
    ) -> Result<()> {
        self.lattice = grid.cells.lattice;
        self.search.reset(0);
        if limit.is_nan() || limit < 0.0 {
            return Err(Error::invalid(format!("the limit is {limit}; it must be zero or more")));
        }
        self.unit.set(grid, query.filter, query.width)?;
        sources.iter().try_for_each(|&source| self.unit.stand(grid, "source", source).map(drop))?;
        self.search.reset(((limit * LIMIT_SLACK * self.unit.scale) as u64).saturating_add(1));
        // No step stays within a bucket this wide, so the queue's order is as good as exact.
        self.search.queue.fit(self.unit.cheapest.straight, 0);
        for source in sources.iter().filter_map(|&source| self.lattice.point(source)) {
            self.search.seed(source.node(), Trail::START, &Everywhere);
        }
        let mut steps = Steps::new(grid, &self.unit, true);
        self.batches.reset(1);
        self.batches.run(&mut self.search, &mut steps, &mut Everywhere, &mut { u64::MAX });
        Ok(())
    }

    /// The cost between a cell and its nearest source, if the field covers it.
    pub fn cost(&self, cell: Cell) -> Option<f64> {
        self.trail(cell).map(|(_, trail)| trail.cost() as f64 / self.unit.scale)
    }

    /// The neighbour to step to, towards the nearest source. `None` on a source or off the field.
    pub fn next(&self, cell: Cell) -> Option<Cell> {
        let (point, trail) = self.trail(cell)?;
        trail.before(point).map(|point| self.lattice.cell(point))
    }

    /// Every cell from this one to its nearest source; none if the field does not cover it.
    pub fn path_from(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let points = self
            .trail(cell)
            .into_iter()
            .flat_map(|(point, _)| trail_from(&self.search.nodes, point));
        points.map(|point| self.lattice.cell(point))
    }

    /// Every covered cell, with its cost.
    pub fn cells(&self) -> impl Iterator<Item = (Cell, f64)> {
        self.points().map(|(point, cost)| (self.lattice.cell(point), cost))
    }

    pub(super) fn points(&self) -> impl Iterator<Item = (Point, f64)> {
        let per_whole = 1.0 / self.unit.scale;
        let covered =
            self.search.nodes.iter().filter(|&(_, trail)| self.search.is_within_bound(trail));
        covered.map(move |(node, trail)| {
            (Point::of_node(node), trail.cost() as i64 as f64 * per_whole)
        })
    }

    fn trail(&self, cell: Cell) -> Option<(Point, Trail)> {
        let point = self.lattice.point(cell)?;
        self.search
            .nodes
            .get(point.node())
            .filter(|&trail| self.search.is_within_bound(trail))
            .map(|trail| (point, trail))
    }
}
