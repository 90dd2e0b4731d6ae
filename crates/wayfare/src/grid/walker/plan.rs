//! An agent's route on a grid: the cheapest cells, pulled straight, a slice of work at a time.

use super::{
    hull::Hull,
    lines::{Bead, Lines},
    ruler::Ruler,
};
use crate::{
    Result, Status,
    geometry::Vec2,
    grid::{Cell, Grid, GridQuery, GridSearch, Moves, lattice::Point, pull::Pull, unit::Unit},
    map::{Route, Trip},
};

/// The units of work in a slice.
const SLICE: u32 = 200;
/// How many expansions of the search make a slice.
const EXPANSIONS: u64 = 200;

#[derive(Default)]
pub(crate) struct Plan {
    stage: Stage,
    unit: Unit,
    search: GridSearch,
    /// Where the body can stand at the goal, if it can.
    goal: Option<Vec2>,
    status: Status,
    /// The start, the cells and the end.
    beads: Vec<Bead>,
    pull: Pull,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Begin,
    Search,
    Pull,
}

impl Plan {
    pub(super) fn reset(&mut self) {
        self.stage = Stage::Begin;
    }

    pub(super) fn advance(&mut self, grid: &Grid, trip: Trip, route: &mut Route) -> u32 {
        let ruler = Hull::new(grid, trip.body).map(|hull| Ruler { hull, trip, work: 4.into() });
        if ruler.as_ref().is_none_or(|ruler| self.go_on(ruler, route).is_err()) {
            (route.status, route.cost) = (Status::Partial, 0.0);
            route.push(trip.from.point());
        }
        ruler.map_or(1, |ruler| ruler.work.get())
    }

    /// Fails if the body has no cell to start from.
    fn go_on(&mut self, ruler: &Ruler, route: &mut Route) -> Result<()> {
        if matches!(self.stage, Stage::Begin) {
            self.begin(ruler)?;
        }
        if matches!(self.stage, Stage::Search) {
            self.search_on(ruler)?;
        }
        if matches!(self.stage, Stage::Pull) {
            self.pull_on(ruler, route)?;
        }
        Ok(())
    }

    fn begin(&mut self, ruler: &Ruler) -> Result<()> {
        let Ruler { hull, trip, .. } = ruler;
        let (grid, start, to) = (hull.plane.grid, ruler.start(), ruler.destination());
        self.unit.set(grid, trip.body.filter, hull.width)?;
        let goal = self.landing(hull, to);
        self.goal = goal.map(|goal| goal.1);
        self.beads.clear();
        self.beads.push(Bead { at: start, cost: 0.0, run: 0 });
        if let Some(goal) =
            self.goal.filter(|&goal| self.unit.is_uniform && ruler.sees(start, goal))
        {
            let price = self.unit.price(grid.cells.kind(hull.plane.point_near(start)));
            self.beads.push(Bead { at: goal, cost: price * ruler.length(start, goal), run: 0 });
            self.begin_pull(Status::Complete);
            return Ok(());
        }
        let fits = |point| self.unit.fits(&grid.cells, point);
        let is_in_sight = |point| fits(point) && hull.is_clear(start, hull.anchor(point));
        let rings = hull.width as i32 + 1;
        let seen = hull.nearest_anchor(start, rings, is_in_sight);
        let near = seen.or_else(|| hull.nearest_anchor(start, rings, fits));
        let first = near.unwrap_or_else(|| hull.plane.point_near(start));
        let last = goal.map_or_else(|| hull.plane.point_near(to - hull.offset()), |goal| goal.0);
        let [from, to] = [first, last].map(|point| grid.cells.lattice.cell(point));
        let (filter, width) = (trip.body.filter, hull.width);
        let query = GridQuery { filter, width, algorithm: ruler.algorithm() };
        self.search.begin(grid, from, to, &query)?;
        self.stage = Stage::Search;
        Ok(())
    }

    /// The cell from which the body reaches a destination, and where it then stands. One that is on
    /// open ground counts as reached when the body is as near as the walls beside it allow.
    fn landing(&self, hull: &Hull, to: Vec2) -> Option<(Point, Vec2)> {
        let (cells, home) = (&hull.plane.grid.cells, hull.plane.point_near(to));
        if hull.is_blocked_by(cells.kind(home)) || hull.plane.center(home).distance(to) > 0.71 {
            return None;
        }
        let slack = if hull.can_stand(to) { 0.0 } else { 1.5 * hull.margin };
        let end = |point| hull.approach(hull.anchor(point), to);
        let is_near = |end: Vec2| {
            end.distance(to) <= 1e-3 || end.distance(to) <= slack + 1e-3 && hull.sees(end, to)
        };
        let reaches = |point| self.unit.fits(cells, point) && is_near(end(point));
        hull.nearest_anchor(to, hull.width as i32 + 1, reaches).map(|point| (point, end(point)))
    }

    fn search_on(&mut self, ruler: &Ruler) -> Result<()> {
        let (hull, grid) = (&ruler.hull, ruler.hull.plane.grid);
        let mut spent = 0;
        // Short searches are the usual ones, and should not be charged a whole slice.
        let path = loop {
            spent += EXPANSIONS / 8;
            ruler.charge(SLICE / 8);
            if self.search.resume(grid, EXPANSIONS / 8)?.status != Status::OutOfBudget {
                break self.search.resume(grid, 0)?;
            } else if spent >= EXPANSIONS {
                return Ok(());
            }
        };
        ruler.charge(path.cells.len() as u32 / 8);
        let mut thread = Thread { ruler, unit: &self.unit, beads: &mut self.beads, last: None };
        let is_whole = path.cells.iter().all(|&cell| thread.walk_to(cell));
        let goal = self.goal.filter(|_| is_whole && path.status == Status::Complete);
        let at = thread.end().at;
        let end = if is_whole { hull.approach(at, ruler.destination()) } else { at };
        thread.add(goal.unwrap_or(end), thread.price());
        self.begin_pull(if goal.is_some() { Status::Complete } else { Status::Partial });
        Ok(())
    }

    fn begin_pull(&mut self, status: Status) {
        self.pull.reset(self.beads.len());
        (self.status, self.stage) = (status, Stage::Pull);
    }

    fn pull_on(&mut self, ruler: &Ruler, route: &mut Route) -> Result<()> {
        let lines = Lines::new(ruler, &self.unit, &self.beads)?;
        while !self.pull.is_done() {
            if ruler.work.get() >= SLICE {
                return Ok(());
            }
            self.pull.step(|from, to| lines.short_cut(from, to));
        }
        route.status = self.status;
        lines.write(&self.pull.bends, route);
        Ok(())
    }
}

/// Strings a path's cells on the beads.
struct Thread<'a> {
    ruler: &'a Ruler<'a>,
    unit: &'a Unit,
    beads: &'a mut Vec<Bead>,
    last: Option<Point>,
}

impl Thread<'_> {
    fn end(&self) -> Bead {
        self.beads[self.beads.len() - 1]
    }

    fn price(&self) -> f64 {
        let cells = &self.ruler.hull.plane.grid.cells;
        self.last.map_or(0.0, |point| self.unit.price(cells.kind(point)))
    }

    fn add(&mut self, at: Vec2, price: f64) {
        let (last, count) = (self.end(), self.beads.len());
        let step = at - last.at;
        let goes_on = count > 1 && (last.at - self.beads[count - 2].at - step).magnitude() < 1e-9;
        if step != Vec2::ZERO {
            let cost = last.cost + price * self.ruler.length(last.at, at);
            self.beads.push(Bead { at, cost, run: if goes_on { last.run } else { count - 1 } });
        }
    }

    /// Tells whether the cell is free of posts.
    fn walk_to(&mut self, cell: Cell) -> bool {
        let grid = self.ruler.hull.plane.grid;
        let Some(point) = grid.cells.lattice.point(cell) else { return false };
        if let Some(last) = self.last {
            let at = self.ruler.hull.anchor(point);
            if self.ruler.meets_post(at, at) {
                return false;
            }
            // A body cannot cut a corner as its unit may, so it goes by the open side.
            if grid.moves() == Moves::EightCuttingCorners {
                let sides = [Point::new(last.q, point.r), Point::new(point.q, last.r)];
                let is_free = |side| {
                    let is_fenced =
                        grid.cells.is_fenced(last, side) || grid.cells.is_fenced(side, point);
                    self.unit.fits(&grid.cells, side) && !is_fenced
                };
                match sides.map(is_free) {
                    [true, true] => {}
                    [_, is_second] => self.step(sides[usize::from(is_second)]),
                }
            }
        }
        self.step(point);
        true
    }

    fn step(&mut self, point: Point) {
        let before = self.last.map(|_| self.price());
        self.last = Some(point);
        let price = self.price();
        self.add(self.ruler.hull.anchor(point), before.unwrap_or(price).midpoint(price));
    }
}
