//! A path query from start to finish: choosing where to head, within a budget, and the answer.

use super::{
    Algorithm, Cell, Grid, GridPath, GridQuery,
    block::Block,
    engine::{Engine, fill_in_cells},
    index::Shortcut,
    lattice::Point,
    nearest::Nearest,
    probe::Probe,
    unit::Unit,
};
use crate::{
    Change, Error, Filter, Result, Status, Version,
    search::{Cost, after_restarts},
};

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
    /// The version of the grid for which the rest holds, and the kinds that it had.
    version: Option<Version>,
    kinds: [u64; 4],
    /// A search by jumps has gone on after edits that matter only to paths of at least this cost.
    sound_below: u64,
    restarts: u32,
    start: Point,
    unit: Unit,
    /// The goals, or the cells nearest to them if `is_partial`.
    targets: Vec<Point>,
    is_partial: bool,
    engine: Engine,
    shortcut: Shortcut,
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
    /// Nobody will read the cells of the path, or any path that is partial.
    is_for_cost: bool,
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
        self.request.is_for_cost = false;
        self.ask(grid, from, goals, query)
    }

    /// The cost of the cheapest path, or infinity if there is none. It fails as
    /// [`find_path`](Self::find_path) does, and ends any search in progress.
    pub fn distance(
        &mut self,
        grid: &Grid,
        from: Cell,
        to: Cell,
        query: &GridQuery,
    ) -> Result<f64> {
        self.request.is_for_cost = true;
        let found = self.ask(grid, from, &[to], query).and_then(|()| {
            let path = self.resume(grid, u64::MAX)?;
            Ok(if path.status == Status::Complete { path.cost } else { f64::INFINITY })
        });
        (self.request.is_for_cost, self.version) = (false, None);
        found
    }

    fn ask(&mut self, grid: &Grid, from: Cell, goals: &[Cell], query: &GridQuery) -> Result<()> {
        let request = &mut self.request;
        (request.from, request.width, request.algorithm) =
            (from, query.width, query.algorithm.clone());
        request.filter.copy_from(query.filter);
        goals.clone_into(&mut request.goals);
        self.restarts = 0;
        self.restart(grid)
    }

    /// Searches on for at most `steps` expansions, each some tens of nanoseconds. It may run up to 64
    /// ahead, which the next call makes up for, so the path does not depend on how the steps are
    /// shared out. If an edit has touched the search, it starts again, and so can fail as
    /// [`begin`](Self::begin) does. Each further restart doubles the steps, so that a search ends
    /// however often the grid changes.
    pub fn resume(&mut self, grid: &Grid, steps: u64) -> Result<&GridPath> {
        if self.version != Some(grid.version()) || self.shortcut.has_lost_guide(grid) {
            self.catch_up(grid)?;
        }
        let mut budget = after_restarts(steps, self.restarts);
        while self.path.status == Status::OutOfBudget && budget > 0 {
            if self.probe.take_turn(grid, &self.unit, self.start, &mut budget) {
                self.head_for_nearest(grid);
            } else if self.probe.yield_turn(&mut budget, |turn| match self.shortcut.guiding(grid) {
                Some(guiding) => self.engine.run_guided(grid, &self.unit, guiding, turn),
                None => self.engine.run(grid, &self.unit, turn),
            }) {
                if self.sound_below == u64::INFINITE
                    || self.engine.has_jumped_below(self.sound_below)
                {
                    self.finish(grid);
                } else {
                    self.restarts += 1;
                    self.restart(grid)?;
                }
            }
        }
        Ok(&self.path)
    }

    /// Whether no edit has touched what a suspended search has explored, so that it can go on, or
    /// the path of one that has ended.
    pub fn is_current(&self, grid: &Grid) -> bool {
        if self.path.status == Status::OutOfBudget {
            self.soundness(grid).is_some()
        } else {
            grid.is_current(&self.path)
        }
    }

    /// The last answer.
    pub fn path(&self) -> &GridPath {
        &self.path
    }

    /// The cells that the last search reached. A search by jumps reaches only corners, and one
    /// that the index answers none.
    pub fn explored(&self, grid: &Grid) -> impl Iterator<Item = Cell> {
        self.engine.reached().map(|point| grid.cells.lattice.cell(point))
    }

    pub(super) fn into_path(self) -> GridPath {
        self.path
    }

    #[cold]
    fn catch_up(&mut self, grid: &Grid) -> Result<()> {
        let is_suspended = self.version.is_some() && self.path.status == Status::OutOfBudget;
        let Some(sound_below) = is_suspended.then(|| self.soundness(grid)).flatten() else {
            self.restarts += u32::from(is_suspended);
            return self.restart(grid);
        };
        (self.version, self.sound_below) = (Some(grid.version()), sound_below);
        Ok(())
    }

    /// The cost below which the work done so far still holds, or `None` if edits have touched it.
    fn soundness(&self, grid: &Grid) -> Option<u64> {
        let changes = grid.changes_since(self.version?)?;
        let island = grid.islands.of(self.start);
        let is_open = |point: Point| self.unit.fits(&grid.cells, point);
        let has_same_ends = is_open(self.start)
            && self.targets.iter().all(|&goal| is_open(goal) && island.holds(goal));
        let has_dropped_goals = self.is_partial || self.targets.len() < self.request.goals.len();
        if self.kinds != grid.terrain.in_use_bits()
            || !has_same_ends
            || self.shortcut.has_lost_guide(grid)
        {
            return None;
        }
        let mut sound_below = self.sound_below;
        let minds_openings = has_dropped_goals || self.shortcut.is_guiding();
        for change in changes {
            if change.bounds == Change::EVERYWHERE || (change.opens && minds_openings) {
                return None;
            }
            let block = Block::around(change, 1 + self.request.width as i32 / 2);
            if self.probe.has_reached_any(grid, block) {
                return None;
            }
            sound_below =
                sound_below.min(self.engine.soundness(grid, &self.unit, self.start, block)?);
        }
        Some(sound_below).filter(|&cost| {
            cost == self.sound_below || !self.engine.has_expanded_above(grid, &self.unit, cost)
        })
    }

    fn restart(&mut self, grid: &Grid) -> Result<()> {
        (self.version, self.sound_below) = (None, u64::INFINITE);
        self.path.cells.clear();
        (self.path.status, self.path.cost, self.path.length) = (Status::OutOfBudget, 0.0, 0.0);
        let Request { from, goals, filter, width, algorithm, .. } = &self.request;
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
        (self.version, self.kinds) = (Some(grid.version()), grid.terrain.in_use_bits());
        Ok(())
    }

    /// Gives up on the targets, for the nearest cells that are not yet known to be out of reach.
    fn head_for_nearest(&mut self, grid: &Grid) {
        if self.request.is_for_cost {
            self.engine.rest();
            return self.end(grid, false);
        }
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
        let (ends, wants_cells) = ((self.start, &self.targets[..]), !self.request.is_for_cost);
        self.shortcut.rest();
        if grid.indexed.is_some() && self.engine.may_use_index(self.targets.len()) {
            if let Some(cost) = self.shortcut.find(grid, &self.unit, ends, wants_cells) {
                self.path.cost = cost;
                if wants_cells {
                    fill_in_cells(grid, &self.unit, &self.shortcut.bends, &mut self.path);
                }
                self.engine.rest();
                return self.end(grid, true);
            }
            // A search that need not be exact is faster still without a guide.
            if self.engine.is_bounded() {
                self.shortcut.rest();
            }
        }
        self.engine.launch(grid, &self.unit, ends, self.shortcut.is_guiding());
        self.probe.launch(&self.targets);
    }

    fn finish(&mut self, grid: &Grid) {
        let arrived =
            self.engine.write_path(grid, &self.unit, self.nearest.center(), &mut self.path);
        self.end(grid, arrived);
    }

    fn end(&mut self, grid: &Grid, arrived: bool) {
        (self.path.version, self.path.reach) =
            (grid.version(), (self.request.width / 2) as f32 + 0.5);
        self.path.status =
            if arrived && !self.is_partial { Status::Complete } else { Status::Partial };
    }
}
