//! Finds a route by looking it up in hubs, in place of searching.

use super::{FIRST_SLACK, Router, SLACK_GROWTH, Stage};
use crate::{
    geometry::Vec2,
    index::{Lookup, Seed, landmarks::Bearings},
    navmesh::{
        corners::Role,
        fence::Fence,
        ground::{Place, Point},
        index::{Survey, landing},
        prices::Prices,
        refine::Pivot,
        route::{BY_LINK, Trip},
        walkable::Walkable,
    },
    search::Via,
};

/// A leg's cost at the lowest price may be rounded by this share.
const ROUNDING: f64 = 1e-9;

/// Seeds are kept if the landmarks put them within this share of a known path.
const SIFTING: f64 = 1e-5;

/// Reusable memory for look-ups.
#[derive(Clone, Debug, Default)]
pub(super) struct Joins {
    lookup: Lookup,
    /// What the start and the goal see.
    seeds: [Vec<Seed>; 2],
    /// Those of them that could be on a better path, as the hubs know them.
    hopeful: [Vec<Seed>; 2],
    nodes: Vec<u32>,
}

impl Joins {
    /// The cost of the cheapest path between the seeds, of which some are `known` to give this.
    fn find(&mut self, walkable: &Walkable, survey: &Survey, prices: &Prices, known: f64) -> f64 {
        let Walkable { graph, landmarks, .. } = walkable;
        let rate = prices.least / survey.price;
        let can_sift = known.is_finite() && walkable.is_all_measured();
        let (per_length, limit) =
            (prices.least.min(prices.least_for_links), known * (1.0 + SIFTING));
        for (end, hopeful) in self.hopeful.iter_mut().enumerate() {
            let mut bearings = Bearings::default();
            for &(corner, cost) in self.seeds[1 - end].iter().filter(|_| can_sift) {
                landmarks.add(&mut bearings, corner, cost / prices.least);
            }
            let is_hopeful = |&&(corner, cost): &&Seed| {
                !can_sift || cost + per_length * landmarks.bound(&bearings, corner) <= limit
            };
            hopeful.clear();
            hopeful.extend(self.seeds[end].iter().filter(is_hopeful).map(|&(node, cost)| {
                let corner = graph.corner(node);
                let has_landed = end == 1 && corner.role == Role::Stop;
                (if has_landed { landing(walkable, corner.edge) } else { node }, cost / rate)
            }));
        }
        let [starts, goals] = self.hopeful.each_ref().map(|seeds| seeds.iter().copied());
        rate * self.lookup.find(&survey.hubs, starts, goals, Some(&mut self.nodes))
    }
}

impl Router {
    /// As [`begin`](Self::begin) and [`resume`](Self::resume) together, for flattened prices. No
    /// link may have become cheaper against the ground.
    pub(in crate::navmesh) fn look_up(
        &mut self,
        walkable: &Walkable,
        survey: &Survey,
        start: Place,
        wish: Point,
        goal: Option<Place>,
    ) {
        self.find_homes(walkable, start, wish, goal);
        self.check_islands(walkable, goal);
        self.joins.nodes.clear();
        if let Some(least) = self.try_straight(walkable) {
            let cost = self.join_and_find(walkable, survey, least);
            self.engine.reset(0.0);
            if cost < self.straight.unwrap_or(f64::INFINITY) {
                self.plant(walkable);
            }
        }
        self.stage = Stage::Ended;
        self.collect_turns(walkable);
        self.engine.reset(0.0);
    }

    /// Looks round from both ends, no further than a cheaper path could stray.
    fn join_and_find(&mut self, walkable: &Walkable, survey: &Survey, least: f64) -> f64 {
        self.aim_fences(walkable);
        let Self { prices, approach, fences, sweep, homes, joins, start, goal, .. } = self;
        let (trip, ends) =
            (Trip { walkable, prices, start: start.at, goal: goal.at }, [start.at, goal.at]);
        let homes = [&homes[..], &approach.homes[..]];
        let mut unswept = homes;
        let (bound, mut slack) = (self.straight.unwrap_or(f64::INFINITY), least * FIRST_SLACK);
        joins.seeds.iter_mut().for_each(Vec::clear);
        let (mut cost, mut limit, mut seen) = (f64::INFINITY, least + slack, 0);
        loop {
            for (end, seeds) in joins.seeds.iter_mut().enumerate() {
                fences[end].widen(approach.longest(limit, start.at.distance(goal.at)));
                let (eye, own) = (walkable.eye(ends[end], None), std::mem::take(&mut unswept[end]));
                let mut gate = survey.pockets.toward(homes[1 - end], &mut fences[end]);
                let found = |corner, cost, _| seeds.push((corner, cost));
                trip.tangents(sweep, eye, own.iter().copied(), &mut gate, found);
            }
            if std::mem::replace(&mut seen, joins.seeds[0].len() + joins.seeds[1].len()) != seen {
                cost = joins.find(walkable, survey, prices, cost);
            }
            if cost.min(bound) <= limit || !fences.iter().any(Fence::has_stopped_sight) {
                return cost;
            }
            slack = if slack > 0.0 { slack * SLACK_GROWTH } else { f64::INFINITY };
            limit = if cost.min(bound).is_finite() { cost.min(bound) } else { least + slack };
        }
    }

    /// Leaves the looked-up nodes in the engine, as a search would have.
    fn plant(&mut self, walkable: &Walkable) {
        let (links, price) = (&walkable.links, self.prices.least);
        let (mut at, mut cost, mut last) = (self.start.at, 0.0, None);
        for &node in &self.joins.nodes {
            let stop = node.checked_sub(landing(walkable, 0));
            let corner = stop.map_or(node, |stop| links.corner(stop));
            let next: Vec2 = walkable.graph.corner(corner).at;
            let by_link = |stop| {
                links
                    .price(stop ^ 1, &self.prices)
                    .map_or(f64::MAX, |price| price * links.cost(stop))
            };
            cost += stop.map_or_else(|| at.distance(next) * price, by_link);
            // Links that cost nothing can tie in a ring.
            if let Some(earlier) = self.engine.nodes.get(corner) {
                cost = earlier.cost;
            } else {
                let has_landed = stop.is_some_and(|stop| last == Some(links.corner(stop ^ 1)));
                let tag = if has_landed { BY_LINK } else { 0 };
                self.engine.nodes.set(corner, Via::new(cost, last.unwrap_or(corner), tag));
            }
            (at, last) = (next, Some(corner));
        }
        if let Some(last) = last {
            self.engine.settle(last, cost + at.distance(self.goal.at) * price);
        }
    }

    /// Whether the route that was looked up keeps to ground of the lowest price, and so is also the
    /// cheapest at the prices as they were before they were flattened.
    pub(in crate::navmesh) fn keeps_to_cheapest(&self, walkable: &Walkable, forbids: bool) -> bool {
        let ground = &walkable.ground;
        let price = |polygon| self.prices.of(ground.polygon(polygon).kind);
        let is_cheapest = |from: Place, to: Vec2| {
            let most = from.at.distance(to) * self.prices.least * (1.0 + ROUNDING);
            ground.priced_walk(from, to, price).is_some_and(|(_, cost)| cost <= most)
        };
        // Forbidden ground may touch a corner, and shut the way round it.
        let corners = self.joins.nodes.iter().filter_map(|&node| walkable.graph.corners.get(node));
        let is_pinched = forbids
            && (corners.into_iter().any(|corner| corner.is_border)
                || self.turns.iter().any(|turn| price(turn.place.polygon).is_infinite()));
        let mut legs =
            self.turns.windows(2).filter(|leg| !matches!(leg[0].pivot, Pivot::Takeoff { .. }));
        !is_pinched && legs.all(|leg| is_cheapest(leg[0].place, leg[1].place.at))
    }

    pub(in crate::navmesh) fn take_lookup_work(&mut self) -> u64 {
        std::mem::take(&mut self.joins.lookup.work)
    }

    pub(in crate::navmesh) fn seed_count(&self) -> u64 {
        self.seeds.len() as u64
    }
}
