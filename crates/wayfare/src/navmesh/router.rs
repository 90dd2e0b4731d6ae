//! One search from end to end, whatever the number of dimensions.

mod hubs;

use super::{
    approach::{Approach, Leeway, Target},
    corners::{Corner, Role},
    fence::Fence,
    flood::Flood,
    ground::{Place, Point, plan},
    islands::IslandSet,
    memo::Memo,
    prices::Prices,
    refine::{Pivot, Turn},
    route::{BY_LINK, Engine, Legs, Trip},
    sweep::Sweep,
    walkable::{Node, Walkable},
};
use crate::{
    Status,
    geometry::Bounds,
    search::{Goal, Via},
};

/// How much dearer than a straight line the first attempt lets a path be, as a share.
const FIRST_SLACK: f64 = 0.02;
/// What multiplies that for each further attempt.
const SLACK_GROWTH: f64 = 6.0;
/// Past this many times the straight line's cost, the next attempt has no limit.
const MOST_DETOUR: f64 = 100.0;
/// Where the way winds, a sweep that meets no more edges than this is cheaper to finish than to
/// come back to.
const FREE_EDGES: u32 = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    /// Finding out whether a filter cuts the goal off.
    Flooding,
    Routing,
    #[default]
    Ended,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Router {
    pub(super) prices: Prices,
    /// The path, once the search has ended.
    pub(super) turns: Vec<Turn>,
    pub(super) status: Status,
    /// The polygons that hold the start.
    pub(super) homes: Vec<u32>,
    /// If set, a path that costs more or is partial is of no interest, and may be missed.
    pub(super) ceiling: Option<f64>,
    stage: Stage,
    start: Place,
    goal: Place,
    /// The goal as it was asked for.
    wish: Point,
    /// The cost of going straight there, if that is possible.
    straight: Option<f64>,
    /// The search under way looks only for paths that are cheaper than this.
    limit: f64,
    /// Whether another, with a higher limit, follows if it finds none.
    is_fenced: bool,
    /// For the start and for the goal.
    fences: [Fence; 2],
    /// The first legs. Each is its own parent.
    seeds: Vec<Via<f64>>,
    approach: Approach,
    engine: Engine,
    sweep: Sweep,
    memo: Memo,
    islands: IslandSet,
    joins: hubs::Joins,
}

impl Router {
    /// `goal` is the place of `wish`, if that is near the mesh. The prices must have been set.
    pub(super) fn begin(
        &mut self,
        walkable: &Walkable,
        start: Place,
        wish: Point,
        goal: Option<Place>,
    ) {
        self.find_homes(walkable, start, wish, goal);
        if self.prices.forbids {
            let (toward, goals) = (plan(wish), &self.approach.homes[..]);
            Flood { walkable, prices: &self.prices, toward, goals }
                .begin(&mut self.engine, &self.homes);
            self.stage = Stage::Flooding;
            return;
        }
        self.check_islands(walkable, goal);
        self.begin_route(walkable);
    }

    #[inline(always)]
    fn find_homes(&mut self, walkable: &Walkable, start: Place, wish: Point, goal: Option<Place>) {
        let ground = &walkable.ground;
        (self.start, self.wish, self.status) = (start, wish, Status::Complete);
        let allows = self.prices.allows(ground);
        ground.homes(start, allows, &mut self.homes);
        self.approach.homes.clear();
        if let Some(goal) = goal {
            self.goal = goal;
            ground.homes(goal, allows, &mut self.approach.homes);
        }
    }

    /// Settles for the nearest point that can be reached, if the goal cannot.
    #[inline(always)]
    fn check_islands(&mut self, walkable: &Walkable, goal: Option<Place>) {
        let ground = &walkable.ground;
        let island = |place: Place| ground.polygon(place.polygon).island;
        if goal.map(island) != Some(island(self.start)) {
            self.islands.fill(walkable, &self.homes);
            let is_reachable = |polygon| self.islands.holds(ground, polygon);
            if !self.approach.homes.iter().copied().any(is_reachable) {
                self.settle_for(walkable, ground.nearest(self.wish, is_reachable));
            }
        }
    }

    fn settle_for(&mut self, walkable: &Walkable, nearest: Option<Place>) {
        let ground = &walkable.ground;
        (self.goal, self.status) = (nearest.unwrap_or(self.start), Status::Partial);
        ground.homes(self.goal, self.prices.allows(ground), &mut self.approach.homes);
    }

    /// Gives a lower bound on the cost, unless going straight meets it.
    #[inline(always)]
    fn try_straight(&mut self, walkable: &Walkable) -> Option<f64> {
        let (start, goal) = (self.start.at, self.goal.at);
        let trip = Trip { walkable, prices: &self.prices, start, goal };
        self.approach.weigh(trip);
        let target = Target { trip, approach: &self.approach };
        let from_home = |&polygon: &u32| target.straight_from(Place { at: start, polygon });
        self.straight = self.homes.iter().filter_map(from_home).reduce(f64::min);
        self.stage = Stage::Routing;
        let least = self.approach.at_least(start.distance(goal));
        self.is_fenced = false;
        if self.straight.is_some_and(|cost| cost <= least) {
            self.engine.reset(0.0);
            return None;
        }
        Some(least)
    }

    fn begin_route(&mut self, walkable: &Walkable) {
        let Some(least) = self.try_straight(walkable) else { return };
        let Bounds { min, max } = walkable.ground.bounds;
        let floor = plan(min).distance(plan(max)) * self.prices.least * 1e-3;
        self.seeds.clear();
        self.aim_fences(walkable);
        let likely = if self.prices.is_uniform { least } else { self.likely_cost(walkable, least) };
        self.attempt(walkable, likely + floor.max(likely * FIRST_SLACK));
    }

    /// Between ends on dear ground, a search for a way at nearly the lowest price would be in vain.
    fn likely_cost(&self, walkable: &Walkable, least: f64) -> f64 {
        let [from, to] = [self.start, self.goal];
        let price = self.prices.on(&walkable.ground);
        least.max(from.at.distance(to.at) * (price(from.polygon) + price(to.polygon)) / 2.0)
    }

    fn aim_fences(&mut self, walkable: &Walkable) {
        let is_winding = walkable.is_winding([self.start, self.goal]);
        let (ahead, free) = (self.goal.at - self.start.at, if is_winding { FREE_EDGES } else { 0 });
        self.fences[0].aim(ahead, free);
        self.fences[1].aim(-ahead, free);
    }

    /// Sets up a search that is sure to find any path cheaper than `limit`.
    fn attempt(&mut self, walkable: &Walkable, limit: f64) {
        let trip =
            Trip { walkable, prices: &self.prices, start: self.start.at, goal: self.goal.at };
        let ceiling =
            self.ceiling.map(|most| if self.status == Status::Partial { 0.0 } else { most });
        let bound = self.straight.into_iter().chain(ceiling).fold(f64::INFINITY, f64::min);
        let longest = self.approach.longest(limit.min(bound), trip.start.distance(trip.goal));
        self.fences.iter_mut().for_each(|fence| fence.widen(longest));
        let ([from_start, from_goal], is_first) = (&mut self.fences, !self.is_fenced);
        self.approach.survey(trip, &mut self.sweep, from_goal, is_first);
        if !self.prices.is_uniform {
            self.seeds.clear();
        }
        let (eye, homes) = (walkable.eye(trip.start, None), self.homes.iter().copied());
        let found = |node, cost, tag| self.seeds.push(Via::new(cost, node, tag));
        match self.prices.is_uniform {
            true => {
                trip.tangents(&mut self.sweep, eye, homes.filter(|_| is_first), from_start, found)
            }
            false => {
                let leeway = Leeway::new(trip, &self.approach, limit.min(bound), trip.start, 0.0);
                trip.legs(&mut self.sweep, eye, homes, leeway, found);
            }
        }
        let may_miss = self.fences.iter().any(Fence::has_stopped_sight)
            || longest.is_finite() && !walkable.graph.is_whole
            || !self.prices.is_uniform;
        self.is_fenced = may_miss && limit < bound;
        self.limit = if self.is_fenced { limit } else { bound };
        self.engine.reset(self.limit);
        let target = Target { trip, approach: &self.approach };
        for &seed in &self.seeds {
            self.engine.seed(seed.parent, seed, &target);
        }
    }

    /// The limit to try after one has failed: well above it, and above what the landmarks suggest.
    fn next_limit(&self, trip: Trip, failed: f64) -> f64 {
        let least = self.approach.at_least(trip.start.distance(trip.goal));
        if failed > MOST_DETOUR * least {
            return f64::INFINITY;
        }
        let target = Target { trip, approach: &self.approach };
        let bounds = self.seeds.iter().map(|seed| seed.cost + target.estimate(seed.parent));
        let likely = bounds.reduce(f64::min).unwrap_or(0.0) * (1.0 + FIRST_SLACK);
        likely.max(least + (failed - least) * SLACK_GROWTH)
    }

    /// The box round the ends and all that the search has reached.
    pub(super) fn explored(&self, walkable: &Walkable) -> Bounds {
        let at = |(node, _)| match self.stage {
            Stage::Flooding => walkable.ground.sides(node)[0].at(),
            _ => walkable.position(node),
        };
        Bounds::flat(self.engine.nodes.iter().map(at).chain([self.start.at, plan(self.wish)]))
    }

    /// How many polygons its sweeps have crossed, ever.
    pub(super) fn swept(&self) -> u64 {
        self.sweep.crossed
    }

    /// Searches on, and tells whether the search ended in this call.
    pub(super) fn resume(&mut self, walkable: &Walkable, budget: &mut u64) -> bool {
        if self.stage == Stage::Flooding {
            let (toward, goals) = (plan(self.wish), &self.approach.homes[..]);
            if !(Flood { walkable, prices: &self.prices, toward, goals })
                .run(&mut self.engine, budget)
            {
                return false;
            }
            if self.engine.arrival().is_none() {
                let is_reachable = |polygon| self.engine.nodes.get(polygon).is_some();
                self.settle_for(walkable, walkable.ground.nearest(self.wish, is_reachable));
            }
            self.begin_route(walkable);
        }
        while self.stage == Stage::Routing {
            let trip =
                Trip { walkable, prices: &self.prices, start: self.start.at, goal: self.goal.at };
            let (sweep, memo, approach) = (&mut self.sweep, &mut self.memo, &self.approach);
            // Where prices differ, each arrival is worth a closer fence.
            let arrival = self.engine.arrival().filter(|_| !self.prices.is_uniform);
            let limit = arrival.map_or(self.limit, |(_, cost)| cost);
            let share = if self.prices.is_uniform { *budget } else { 1.min(*budget) };
            let mut left = share;
            let mut legs = Legs { trip, sweep, memo, approach, limit };
            let has_ended = self.engine.run(&mut legs, &mut Target { trip, approach }, &mut left);
            *budget -= share - left;
            if !has_ended {
                match *budget {
                    0 => break,
                    _ => continue,
                }
            }
            if self.is_fenced && self.engine.arrival().is_none() {
                self.attempt(walkable, self.next_limit(trip, self.limit));
            } else {
                self.stage = Stage::Ended;
                self.collect_turns(walkable);
                return true;
            }
        }
        false
    }

    fn collect_turns(&mut self, walkable: &Walkable) {
        let ground = &walkable.ground;
        let end =
            |place, cost| Turn { place, point: ground.point(place), cost, pivot: Pivot::Fixed };
        self.turns.clear();
        let arrival = self.engine.arrival();
        match arrival.map(|(_, cost)| cost).or(self.straight) {
            Some(cost) => self.turns.push(end(self.goal, cost)),
            None => self.status = Status::Partial,
        }
        let (mut next, mut takes_off, mut has_links) =
            (arrival.map(|(node, _)| node), false, false);
        while let Some((node, label)) =
            next.and_then(|node| Some((node, self.engine.nodes.get(node)?)))
        {
            let mut turn = turn_at(walkable, node, label.cost);
            if std::mem::replace(&mut takes_off, label.tag == BY_LINK) {
                (turn.pivot, has_links) =
                    (Pivot::Takeoff { stop: walkable.graph.corner(node).edge }, true);
            } else if takes_off {
                turn.pivot = Pivot::Landing;
            }
            self.turns.push(turn);
            next = Some(label.parent).filter(|&parent| parent != node);
        }
        self.turns.push(end(self.start, 0.0));
        for index in 1..self.turns.len() {
            self.turns[index - 1].cost -= self.turns[index].cost;
        }
        self.turns.reverse();
        if has_links || !self.prices.is_uniform {
            let (start, goal) = (self.start.at, self.goal.at);
            Trip { walkable, prices: &self.prices, start, goal }.refine(&mut self.turns);
        }
    }
}

#[inline(always)]
fn turn_at(walkable: &Walkable, node: u32, cost: f64) -> Turn {
    let Walkable { ground, links, graph, .. } = walkable;
    let junction = |edge| (ground.edge(edge).start, Pivot::Junction { edge });
    let (point, pivot) = match walkable.node(node) {
        Node::Corner(corner) => match *graph.corner(corner) {
            Corner { role: Role::Stop, edge: stop, .. } => {
                (links.lane(stop).footing.points[stop as usize % 2], Pivot::Fixed)
            }
            Corner { is_border: true, edge, .. } => junction(edge),
            Corner { edge, .. } => (ground.edge(edge).start, Pivot::Fixed),
        },
        Node::OnEdge { edge, share: 0.0 } => junction(edge),
        Node::OnEdge { edge, share } => return Turn::on_border(ground, edge, share, cost),
    };
    Turn { place: walkable.place(node), point, cost, pivot }
}
