//! An agent's route on a grid: the cheapest cells, pulled straight, a slice of work at a time.

use super::hull::Hull;
use crate::{
    Result, Status,
    geometry::Vec2,
    grid::{
        Algorithm, Cell, Grid, GridQuery, GridSearch, Moves,
        disc::Disc,
        lattice::Point,
        pull::{Pull, TIE},
        unit::Unit,
    },
    map::{Navigator, Post, Route, Trip},
};
use std::sync::Arc;

/// The units of work in a slice.
const SLICE: u32 = 200;
/// How many expansions of the search make a slice.
const EXPANSIONS: u64 = 200;
/// How many cells of a line are looked along in a unit of work.
const CELLS_A_UNIT: f64 = 6.0;

#[derive(Default)]
pub(crate) struct Plan {
    stage: Stage,
    unit: Unit,
    search: GridSearch,
    /// Where the body can stand at the goal, if it can.
    goal: Option<Vec2>,
    status: Status,
    /// The start, the cells and the end, each with the cost of walking there.
    beads: Vec<(Vec2, f64)>,
    pull: Pull,
}

#[derive(Clone, Copy, Default)]
enum Stage {
    #[default]
    Begin,
    Search,
    Pull,
}

/// What judges straight lines for one trip.
struct Ruler<'a> {
    hull: Hull<'a>,
    trip: Trip<'a>,
    work: std::cell::Cell<u32>,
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
        self.beads.push((start, 0.0));
        if let Some(goal) =
            self.goal.filter(|&goal| self.unit.is_uniform && ruler.sees(start, goal))
        {
            let price = self.unit.price(grid.cells.kind(hull.plane.point_near(start)));
            self.beads.push((goal, price * ruler.length(start, goal)));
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
        let reaches =
            |point| self.unit.fits(cells, point) && end(point).distance(to) <= slack + 1e-3;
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
        let at = thread.end().0;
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
        let (beads, plane) = (&self.beads, &ruler.hull.plane);
        let query = GridQuery { filter: ruler.trip.body.filter, ..GridQuery::default() };
        let point =
            if self.unit.is_uniform { None } else { Some(Disc::new(plane.grid, 0.0, &query)?) };
        let price = self.unit.price(plane.grid.cells.kind(plane.point_near(beads[0].0)));
        let cost = |from: usize, to: usize| {
            let ((a, before), (b, after)) = (beads[from], beads[to]);
            if to == from + 1 {
                return Some(after - before);
            }
            let price =
                point.as_ref().map_or(Some(price), |point| ruler.mean_price(point, a, b))?;
            let line = price * ruler.length(a, b);
            (before + line <= after * TIE).then_some(line)
        };
        let line_cost = |from: usize, to: usize| {
            (to == from + 1 || ruler.sees(beads[from].0, beads[to].0)).then(|| cost(from, to))?
        };
        while !self.pull.is_done() {
            if ruler.work.get() >= SLICE {
                return Ok(());
            }
            self.pull.step(line_cost);
        }
        let bends = &self.pull.bends;
        route.status = self.status;
        route.cost = bends.windows(2).filter_map(|pair| cost(pair[0], pair[1])).sum();
        route.push(ruler.trip.from.point());
        for at in bends[1..].iter().map(|&bend| beads[bend].0) {
            let [x, y] = plane.world(at).to_f32();
            let [to_x, to_y, _] = ruler.trip.to;
            route.push(if at == ruler.destination() { [to_x, to_y, 0.0] } else { [x, y, 0.0] });
        }
        Ok(())
    }
}

/// Strings a path's cells on the beads.
struct Thread<'a> {
    ruler: &'a Ruler<'a>,
    unit: &'a Unit,
    beads: &'a mut Vec<(Vec2, f64)>,
    last: Option<Point>,
}

impl Thread<'_> {
    fn end(&self) -> (Vec2, f64) {
        self.beads[self.beads.len() - 1]
    }

    fn price(&self) -> f64 {
        let cells = &self.ruler.hull.plane.grid.cells;
        self.last.map_or(0.0, |point| self.unit.price(cells.kind(point)))
    }

    fn add(&mut self, at: Vec2, price: f64) {
        let (from, cost) = self.end();
        if at != from {
            self.beads.push((at, cost + price * self.ruler.length(from, at)));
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
                match sides.map(|side| self.unit.fits(&grid.cells, side)) {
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

impl Ruler<'_> {
    fn start(&self) -> Vec2 {
        self.hull.plane.local(self.trip.from.at)
    }

    fn destination(&self) -> Vec2 {
        self.hull.plane.local([self.trip.to[0], self.trip.to[1]].into())
    }

    fn charge(&self, work: u32) {
        self.work.set(self.work.get().saturating_add(work));
    }

    /// In the world.
    fn length(&self, from: Vec2, to: Vec2) -> f64 {
        self.hull.plane.stretched(to - from).length()
    }

    fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.charge(1 + ((to - from).magnitude() / CELLS_A_UNIT) as u32);
        self.hull.is_clear(from, to) && !self.meets_post(from, to)
    }

    fn meets_post(&self, from: Vec2, to: Vec2) -> bool {
        self.trip.posts.iter().any(|post| {
            let ([from, to], foot) = ([from, to].map(|at| self.hull.plane.world(at)), foot(post));
            foot.nearest_on(from, to).distance(foot) < self.berth(post)
        })
    }

    /// How far the body keeps from a post's middle. It starts and ends as near as it must.
    fn berth(&self, post: &Post) -> f64 {
        let ends = [self.trip.from.at, [self.trip.to[0], self.trip.to[1]].into()];
        let touching = f64::from(post.radius + self.trip.body.radius);
        0.99 * ends.into_iter().fold(touching, |berth, end| berth.min(end.distance(foot(post))))
    }

    /// A unit pays for the cell that it is said to be on.
    fn mean_price(&self, point: &Disc, from: Vec2, to: Vec2) -> Option<f64> {
        self.charge(1 + ((to - from).magnitude() / CELLS_A_UNIT) as u32);
        let [from, to] = [from, to].map(|at| {
            let at = at - self.hull.offset();
            let cell = self.hull.plane.point_near(at);
            (cell, at - self.hull.plane.center(cell))
        });
        point.mean_price(from, to)
    }

    /// The search enters the cells that posts take up only when there is no other way, if they seem
    /// endlessly far from the goal.
    fn algorithm(&self) -> Algorithm {
        if self.trip.posts.is_empty() {
            return Algorithm::Fastest;
        }
        let (hull, grid) = (&self.hull, self.hull.plane.grid);
        let mut taken = Vec::new();
        for post in self.trip.posts {
            let at = hull.plane.local(foot(post)) - hull.offset();
            let reach = self.berth(post) / hull.plane.cell_size();
            hull.plane.any_along([at; 2], Vec2::new(reach, reach), |_, center| {
                let point = hull.plane.point_near(center);
                let is_taken = self.meets_post(hull.anchor(point), hull.anchor(point));
                taken.extend(is_taken.then(|| grid.cells.lattice.cell(point)));
                false
            });
        }
        taken.sort_unstable();
        let (moves, price) = (grid.moves(), grid.least_price(self.trip.body));
        Algorithm::Heuristic(Arc::new(move |from, to| match taken.binary_search(&from) {
            Ok(_) => f64::INFINITY,
            Err(_) => price * Vec2::from(moves.center(from)).distance(moves.center(to).into()),
        }))
    }
}

fn foot(post: &Post) -> Vec2 {
    [post.foot[0], post.foot[1]].into()
}
