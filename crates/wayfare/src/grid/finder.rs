//! A path query from start to finish: choosing where to head, within a budget, and the answer.

use super::{
    Algorithm, Cell, Grid, GridPath, GridQuery, engine::Engine, lattice::Point, nearest::Nearest,
    probe::Probe, unit::Unit,
};
use crate::{Error, Filter, Result, Status, fingerprint::Fingerprint, search::after_restarts};

/// Reusable memory for path queries, and a query in progress. Once warm, it allocates nothing.
///
/// ```
/// use wayfare::{Status, grid::{Grid, GridQuery, GridSearch, Moves}};
///
/// let grid = Grid::new(100, 100, Moves::Eight)?;
/// let mut search = GridSearch::new();
/// search.begin(&grid, [0, 0], [99, 40], &GridQuery::default())?;
/// while search.resume(&grid, 500)?.status == Status::OutOfBudget {
///     // Go on next frame.
/// }
/// # Ok::<(), wayfare::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GridSearch {
    request: Request,
    /// The fingerprint of the grid for which the rest was set up.
    fingerprint: Option<Fingerprint>,
    restarts: u32,
    start: Point,
    unit: Unit,
    /// The goals, or the cells nearest to them if `is_partial`.
    targets: Vec<Point>,
    is_partial: bool,
    engine: Engine,
    nearest: Nearest,
    probe: Probe,
    path: GridPath,
}

/// The query as it was asked, kept to start again if the grid changes.
#[derive(Clone, Debug, Default)]
struct Request {
    from: Cell,
    goals: Vec<Cell>,
    filter: Filter,
    width: u32,
    algorithm: Algorithm,
}

impl GridSearch {
    /// Empty memory, which grows with what the searches touch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cheapest path, or a partial one to the reachable cell nearest the goal. Fails if either
    /// end is off the grid, or the unit cannot stand at the start.
    pub fn find_path(
        &mut self,
        grid: &Grid,
        from: Cell,
        to: Cell,
        query: &GridQuery,
    ) -> Result<&GridPath> {
        self.find_nearest(grid, from, &[to], query)
    }

    /// The path to the goal that is cheapest to reach. If none can be reached, the path is partial,
    /// towards the goal that is nearest in a straight line.
    pub fn find_nearest(
        &mut self,
        grid: &Grid,
        from: Cell,
        goals: &[Cell],
        query: &GridQuery,
    ) -> Result<&GridPath> {
        self.begin_nearest(grid, from, goals, query)?;
        self.resume(grid, u64::MAX)
    }

    /// Sets up [`find_path`](Self::find_path), to be run by [`resume`](Self::resume).
    pub fn begin(&mut self, grid: &Grid, from: Cell, to: Cell, query: &GridQuery) -> Result<()> {
        self.begin_nearest(grid, from, &[to], query)
    }

    /// Sets up [`find_nearest`](Self::find_nearest), to be run by [`resume`](Self::resume).
    pub fn begin_nearest(
        &mut self,
        grid: &Grid,
        from: Cell,
        goals: &[Cell],
        query: &GridQuery,
    ) -> Result<()> {
        let request = &mut self.request;
        (request.from, request.width, request.algorithm) =
            (from, query.width, query.algorithm.clone());
        request.filter.copy_from(query.filter);
        goals.clone_into(&mut request.goals);
        self.restarts = 0;
        self.restart(grid)
    }

    /// Searches on for at most `steps` expansions, each some tens of nanoseconds. The path does not
    /// depend on how the steps are shared out. If the grid has changed since the last call, the
    /// search starts again, and so can fail as [`begin`](Self::begin) does. Each further restart
    /// doubles the steps, so that a search ends however often the grid changes.
    pub fn resume(&mut self, grid: &Grid, steps: u64) -> Result<&GridPath> {
        if self.fingerprint != Some(grid.fingerprint) {
            self.restarts +=
                u32::from(self.fingerprint.is_some() && self.path.status == Status::OutOfBudget);
            self.restart(grid)?;
        }
        let mut budget = after_restarts(steps, self.restarts);
        while self.path.status == Status::OutOfBudget && budget > 0 {
            if self.probe.take_turn(grid, &self.unit, self.start, &mut budget) {
                self.head_for_nearest(grid);
            } else if self
                .probe
                .yield_turn(&mut budget, |turn| self.engine.run(grid, &self.unit, turn))
            {
                self.finish(grid);
            }
        }
        Ok(&self.path)
    }

    /// The cells that the last search reached. A search by jumps reaches only corners.
    pub fn explored(&self, grid: &Grid) -> impl Iterator<Item = Cell> {
        self.engine.reached().map(|point| grid.cells.lattice.cell(point))
    }

    pub(super) fn into_path(self) -> GridPath {
        self.path
    }

    fn restart(&mut self, grid: &Grid) -> Result<()> {
        self.fingerprint = None;
        self.path.cells.clear();
        (self.path.status, self.path.cost, self.path.length) = (Status::OutOfBudget, 0.0, 0.0);
        let Request { from, goals, filter, width, algorithm } = &self.request;
        if goals.is_empty() {
            return Err(Error::invalid("the search has no goal"));
        }
        self.engine.choose(algorithm)?;
        self.unit.set(grid, filter, *width)?;
        self.start = self.unit.stand(grid, "start", *from)?;
        self.targets.clear();
        for &goal in goals {
            self.targets.push(grid.locate("goal", goal)?);
        }
        let lattice = &grid.cells.lattice;
        let closest =
            self.targets.iter().min_by_key(|&&goal| lattice.length_squared(goal - self.start));
        self.nearest.reset(closest.copied().unwrap_or(self.start));
        let island = grid.islands.of(self.start);
        self.targets.retain(|&goal| self.unit.fits(&grid.cells, goal) && island.holds(goal));
        self.probe.reset(&self.unit);
        self.is_partial = false;
        if self.targets.is_empty() {
            self.head_for_nearest(grid);
        } else {
            self.launch(grid);
        }
        self.fingerprint = Some(grid.fingerprint);
        Ok(())
    }

    /// Gives up on the targets, for the nearest cells that are not yet known to be out of reach.
    fn head_for_nearest(&mut self, grid: &Grid) {
        let is_useful =
            |point| self.unit.fits(&grid.cells, point) && !self.probe.has_reached(point);
        self.nearest.find(
            &grid.cells.lattice,
            &grid.islands.of(self.start),
            is_useful,
            &mut self.targets,
        );
        self.is_partial = true;
        self.launch(grid);
    }

    fn launch(&mut self, grid: &Grid) {
        self.engine.launch(grid, &self.unit, self.start, &self.targets);
        self.probe.launch(&self.targets);
    }

    fn finish(&mut self, grid: &Grid) {
        let arrived =
            self.engine.write_path(grid, &self.unit, self.nearest.center(), &mut self.path);
        self.path.status =
            if arrived && !self.is_partial { Status::Complete } else { Status::Partial };
    }
}
