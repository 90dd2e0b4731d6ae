//! Answers a query from the index, if the path that it gives still holds and is still the cheapest.

use super::{
    Method, Survey,
    corners::{is_one_jump, length},
    drift::Drift,
    guide::Guide,
    numbering::Numbering,
};
use crate::{
    grid::{
        Grid,
        jumps::Jumps,
        lattice::Point,
        rules::STEPS,
        targets::Metric,
        unit::{StepCosts, Unit},
    },
    index::{Hubs, Lookup, Potential, Seed, fields::Span},
    search::{Reach, Space, Via},
};

/// A straight move, where costs count lengths.
const WHOLE: f64 = (1_u64 << 44) as f64;
const LENGTHS: StepCosts =
    StepCosts { straight: WHOLE as u64, long: (WHOLE * std::f64::consts::SQRT_2) as u64 };

/// The steps that joining two ends to the corners takes, and more for each that they see.
const STEPS_TO_JOIN: [u64; 2] = [400, 16];

/// Reusable memory for queries on an index.
#[derive(Clone, Debug, Default)]
pub(in crate::grid) struct Shortcut {
    pub(super) lookup: Lookup,
    pub(super) starts: Vec<Seed>,
    /// The seeds of all targets, and where each target's end.
    pub(super) goals: Vec<Seed>,
    goal_ends: Vec<usize>,
    nodes: Vec<u32>,
    /// The path's bends, from its end back to its start.
    pub bends: Vec<Point>,
    pub(super) guide: Option<Guide>,
    pub(super) potential: Potential,
    /// The targets among the landmarks; then the same with an allowance for openings, if known.
    pub(super) spans: Vec<Span>,
}

/// One query on an indexed grid.
#[derive(Clone, Copy)]
pub(super) struct Trip<'a> {
    pub grid: &'a Grid,
    pub drift: &'a Drift,
    pub survey: &'a Survey,
    pub unit: &'a Unit,
    pub start: Point,
    pub targets: &'a [Point],
}

impl<'a> Trip<'a> {
    /// `None` unless the index knows of all the ends, and they are far enough apart.
    #[inline]
    pub fn new(grid: &'a Grid, unit: &'a Unit, start: Point, targets: &'a [Point]) -> Option<Self> {
        let indexed = grid.indexed.as_ref()?;
        let survey = indexed.tables.survey.as_ref()?;
        let is_known = |&point: &Point| survey.base.cells.is_open(point);
        let trip = Self { grid, drift: &indexed.drift, survey, unit, start, targets };
        // The trials were of searches on the grid as it was, by a plain unit.
        let is_near = trip.span() < survey.near && (unit.is_uniform || !survey.is_on_corners());
        (!is_near && (trip.drift.is_none() || targets.iter().chain([&start]).all(is_known)))
            .then_some(trip)
    }

    /// The length over open ground to the nearest target.
    #[inline]
    pub fn span(&self) -> f64 {
        self.targets
            .iter()
            .map(|&target| length(self.grid, target - self.start))
            .fold(f64::MAX, f64::min)
    }

    /// The least that the unit pays for a unit of indexed cost, and whether it pays that on all the
    /// ground that was indexed.
    #[inline]
    pub fn rate(&self) -> (f64, bool) {
        let Self { grid, unit, survey, .. } = self;
        let rates =
            grid.kinds_in_use().map(|kind| unit.price(kind) / f64::from(survey.base.cost(kind)));
        let [least, most] = rates
            .filter(|&rate| rate > 0.0)
            .fold([f64::MAX, 0.0], |[least, most], rate| [least.min(rate), most.max(rate)]);
        (least, least == most && unit.is_plain && self.drift.is_none())
    }

    pub fn metric(&self) -> Metric {
        Metric::new(&self.grid.cells.lattice, self.grid.rules, self.unit.cheapest)
    }

    /// Whether no way through an opening can cost less than this.
    fn is_unbeaten(&self, cost: f64) -> bool {
        let metric = self.metric();
        self.drift.openings.iter().all(|opening| {
            let rest = self.targets.iter().map(|&target| opening.away(&metric, target)).min();
            (opening.away(&metric, self.start) + rest.unwrap_or(0)) as f64 >= cost * self.unit.scale
        })
    }

    /// Whether the unit can still take every move through some bends, and pays `rate` for it.
    fn is_walkable(&self, bends: &[Point], rate: f64) -> bool {
        let (Self { grid, unit, .. }, base) = (self, &self.survey.base);
        let is_as_dear = |point| {
            unit.price(grid.cells.kind(point)) / f64::from(base.cost(base.cells.kind(point)))
                == rate
        };
        let mut point = self.start;
        let mut follow = |(direction, count): (usize, u32)| {
            (0..count).all(|_| {
                let from = point;
                point = point + STEPS[direction];
                unit.can_move(grid, from, point) && is_as_dear(point)
            })
        };
        let mut legs = bends.windows(2).rev().flat_map(|pair| grid.rules.split(pair[0] - pair[1]));
        is_as_dear(self.start) && legs.all(&mut follow)
    }
}

impl Shortcut {
    /// Gives the cost of the cheapest path if the index knows it, with its [`bends`](Self::bends)
    /// if they are wanted. Otherwise it readies a guide for the search, if one would help.
    #[inline]
    pub fn find(
        &mut self,
        grid: &Grid,
        unit: &Unit,
        (start, targets): (Point, &[Point]),
        wants_bends: bool,
    ) -> Option<f64> {
        let trip = Trip::new(grid, unit, start, targets)?;
        let (rate, is_sure) = trip.rate();
        let looked_up = self.look_up(trip, wants_bends || !is_sure);
        let cost = rate * looked_up;
        if cost.is_finite()
            && (is_sure || trip.is_unbeaten(cost) && trip.is_walkable(&self.bends, rate))
        {
            return Some(cost);
        }
        self.ready_guide(trip, looked_up);
        None
    }

    /// Leaves the next search unguided.
    pub fn rest(&mut self) {
        self.guide = None;
    }

    /// The cost on the grid as it was indexed.
    pub(super) fn look_up(&mut self, trip: Trip, wants_bends: bool) -> f64 {
        self.bends.clear();
        match &trip.survey.method {
            Method::Corners(corners, hubs) => self.by_corners(trip, corners, hubs, wants_bends),
            Method::Cells(cells, hubs) => {
                self.join_goals(trip);
                let starts = cells.number(trip.start).map(|node| (node, 0.0));
                let nodes = wants_bends.then_some(&mut self.nodes);
                let cost = self.lookup.find(hubs, starts, self.goals.iter().copied(), nodes);
                if wants_bends {
                    self.bends.extend(self.nodes.iter().rev().map(|&node| cells.point(node)));
                }
                cost
            }
            Method::Fields(..) => f64::INFINITY,
        }
    }

    pub(super) fn join_goals(&mut self, trip: Trip) {
        self.goals.clear();
        self.goal_ends.clear();
        for &target in trip.targets {
            trip.survey.join(target, &mut self.goals);
            self.goal_ends.push(self.goals.len());
        }
    }

    /// The cheapest path is one jump, or else its first jump ends at a corner. From the target back
    /// to that corner, the same holds.
    fn by_corners(
        &mut self,
        trip: Trip,
        corners: &Numbering,
        hubs: &Hubs,
        wants_bends: bool,
    ) -> f64 {
        let (Trip { start, targets, .. }, base) = (trip, &trip.survey.base);
        let price = f64::from(base.cost(base.cells.kind(start)));
        let mut best = f64::INFINITY;
        for &target in targets.iter().filter(|&&target| is_one_jump(base, start, target)) {
            let cost = price * length(base, target - start);
            if cost < best {
                best = cost;
                self.bends.splice(.., [target, start]);
            }
        }
        if best.is_finite() && targets.len() == 1 {
            return best;
        }
        self.join_goals(trip);
        self.starts.clear();
        trip.survey.join(start, &mut self.starts);
        self.lookup.work +=
            STEPS_TO_JOIN[0] + STEPS_TO_JOIN[1] * (self.starts.len() + self.goals.len()) as u64;
        let (starts, goals) = (self.starts.iter().copied(), self.goals.iter().copied());
        let cost = self.lookup.find(hubs, starts, goals, wants_bends.then_some(&mut self.nodes));
        if cost < best {
            best = cost;
            if wants_bends {
                self.write_bends(trip, corners);
            }
        }
        for &target in targets {
            for &(node, cost) in &self.starts {
                let corner = corners.point(node);
                let cost = cost + price * length(base, corner - target);
                if cost < best && is_one_jump(base, target, corner) {
                    best = cost;
                    self.bends.splice(.., [target, elbow(base, target, corner), corner, start]);
                }
            }
        }
        best
    }

    fn write_bends(&mut self, trip: Trip, corners: &Numbering) {
        let last = self.nodes[self.nodes.len() - 1];
        let target = if let [only] = *trip.targets {
            only
        } else {
            let seeds = self.goals.iter().enumerate().filter(|(_, seed)| seed.0 == last);
            let place = seeds.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).map_or(0, |(place, _)| place);
            trip.targets[self.goal_ends.partition_point(|&end| end <= place)]
        };
        self.bends.splice(.., [target, elbow(trip.grid, target, corners.point(last))]);
        self.bends.extend(self.nodes.iter().rev().map(|&node| corners.point(node)));
        self.bends.push(trip.start);
    }
}

/// Where a jump turns from its sweep to its scan.
fn elbow(grid: &Grid, from: Point, to: Point) -> Point {
    let [(sweep, steps), _] = grid.rules.split(to - from);
    from + STEPS[sweep] * steps as i32
}

impl Survey {
    pub(super) fn is_on_corners(&self) -> bool {
        matches!(self.method, Method::Corners(..))
    }

    /// Adds the nodes by which a cell that was open joins the hubs.
    #[inline(never)]
    pub(super) fn join(&self, point: Point, seeds: &mut Vec<Seed>) {
        let Grid { cells, lanes, rules, .. } = &self.base;
        match &self.method {
            Method::Corners(corners, _) => {
                let per_whole = f64::from(self.base.cost(cells.kind(point))) / WHOLE;
                let (node, mut jumps) =
                    (point.node(), Jumps { cells, lanes, rules, costs: LENGTHS });
                let label = Via::new(0, node, rules.sweeps.into());
                jumps.expand(node, label, &mut Joiner { corners, per_whole, seeds });
            }
            Method::Cells(cells, _) => seeds.extend(cells.number(point).map(|node| (node, 0.0))),
            Method::Fields(..) => {}
        }
    }
}

/// Lists the corners that jumps come to.
struct Joiner<'a> {
    corners: &'a Numbering,
    per_whole: f64,
    seeds: &'a mut Vec<Seed>,
}

impl Reach<Via<u64>> for Joiner<'_> {
    #[inline(always)]
    fn reach_with(&mut self, node: u32, cost: u64, _: impl FnOnce() -> Via<u64>) {
        if let Some(number) = self.corners.number(Point::of_node(node)) {
            self.seeds.push((number, cost as i64 as f64 * self.per_whole));
        }
    }
}
