//! The goal of a search: bounds on the way to it, and the last legs.

use super::{
    ground::{Edge, Place},
    route::Trip,
    sweep::{Cone, Eye, Gate, Seen, Sweep, Window, retain},
    walkable::{Node, Walkable},
};
use crate::{geometry::Vec2, index::landmarks::Bearings, search::Goal};

/// What is known of the way to a goal, in reusable memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Approach {
    /// The polygons that hold the goal.
    pub(super) homes: Vec<u32>,
    /// The corners from which a last leg can start, and a bit for each by its number modulo 256.
    lasts: Vec<u32>,
    last_bits: [u64; 4],
    /// Where prices differ, a bit for each polygon that the goal sees into, by its number modulo 2,048.
    view_bits: [u64; 32],
    /// From those that have landmark distances, and from anything near that has.
    bearings: Bearings,
    near_bearings: Bearings,
    /// Made from the latter. They hold too where the last leg starts from a point with no distances.
    rough_bearings: Bearings,
    has_unmeasured_last: bool,
    /// What is taken off the landmarks' bounds.
    allowance: f64,
    /// What a unit of straight-line distance and of landmark distance costs at least.
    rates: [f64; 2],
    /// No way that takes a link cheaper than walking straight costs less.
    by_shortcut: f64,
    /// All ground within this distance of the goal costs at least so much more than the cheapest.
    dear_radius: f64,
    surcharge: f64,
}

impl Approach {
    /// Forgets the last goal, and sets what [`Approach::at_least`] needs.
    #[inline]
    pub(super) fn weigh(&mut self, trip: Trip) {
        let Trip { walkable: walkable @ Walkable { links, .. }, prices, goal, .. } = trip;
        (self.allowance, self.has_unmeasured_last) = (walkable.overshoot_allowed(), false);
        (self.rates, self.by_shortcut) = ([prices.least; 2], f64::INFINITY);
        (self.dear_radius, self.surcharge) =
            if prices.is_uniform { (0.0, 0.0) } else { self.dear_ground(trip) };
        self.lasts.clear();
        (self.last_bits, self.bearings, self.near_bearings) = Default::default();
        if !links.has_lanes() {
            return;
        }
        self.rates[1] = prices.least.min(prices.least_for_links);
        let link_rate = links.least_rate * prices.least_for_links;
        if link_rate >= prices.least * 0.999 {
            self.rates[0] = prices.least.min(link_rate);
            return;
        }
        for stop in links.stops() {
            let [from, to] = [stop, stop ^ 1].map(|stop| links.place(stop).at);
            let cost = links.price(stop, prices).map(|price| price * links.cost(stop));
            if let Some(cost) = cost.filter(|&cost| cost < from.distance(to) * prices.least) {
                self.by_shortcut = self.by_shortcut.min(cost + to.distance(goal) * prices.least);
            }
        }
    }

    /// Without this, a goal in a bog would have the whole mesh searched for a way round.
    #[inline(never)]
    fn dear_ground(&self, Trip { walkable, prices, start, goal }: Trip) -> (f64, f64) {
        let (Walkable { ground, links, .. }, price) = (walkable, prices.on(&walkable.ground));
        let own = self.homes.iter().map(|&home| price(home)).fold(f64::INFINITY, f64::min);
        if own == prices.least || own == f64::INFINITY {
            return (0.0, 0.0);
        }
        let most = start.distance(goal);
        let cheaper = ground.nearest_on_any_floor(goal, most, |polygon| price(polygon) < own);
        let ends = cheaper.into_iter().chain(links.stops().map(|stop| links.place(stop)));
        (ends.map(|end| end.at.distance(goal)).fold(most, f64::min), own - prices.least)
    }

    /// A lower bound on the cost from a point at this distance from the goal.
    #[inline(always)]
    pub(super) fn at_least(&self, distance: f64) -> f64 {
        self.at_lowest_price(distance) + self.extra(distance)
    }

    /// What dear ground round the goal adds at least.
    #[inline(always)]
    fn extra(&self, distance: f64) -> f64 {
        self.surcharge * if distance < self.dear_radius { distance } else { self.dear_radius }
    }

    #[inline(always)]
    fn at_lowest_price(&self, distance: f64) -> f64 {
        let walked = distance * self.rates[0];
        if walked < self.by_shortcut { walked } else { self.by_shortcut }
    }

    /// The greatest length on the ground, which may be infinite, of a way that costs `cost` from a
    /// point at this distance from the goal.
    #[inline]
    pub(super) fn longest(&self, cost: f64, distance: f64) -> f64 {
        let cost = cost - self.extra(distance);
        if cost < self.by_shortcut { cost / self.rates[0] } else { f64::INFINITY }
    }

    /// Adds what the goal sees, whatever the prices: from its homes the first time, and later from
    /// where the gate stopped.
    pub(super) fn survey(
        &mut self,
        trip: Trip,
        sweep: &mut Sweep,
        gate: &mut impl Gate,
        is_first: bool,
    ) {
        let Walkable { graph, landmarks, .. } = trip.walkable;
        let homes = if is_first { &self.homes[..] } else { &[] };
        let eye = trip.walkable.eye(trip.goal, None);
        let seen = if trip.prices.is_uniform {
            sweep.look(eye, homes.iter().copied(), gate)
        } else {
            if is_first {
                self.view_bits = [0; 32];
            }
            sweep.look(eye, homes.iter().copied(), &mut Noting(gate, &mut self.view_bits))
        };
        if graph.corners.len() > graph.measured || !trip.prices.is_uniform {
            let sides = homes.iter().flat_map(|&home| trip.walkable.measured_round(home));
            let near = sides.map(|edge| edge.corner).chain(seen.iter().map(|seen| seen.corner));
            for corner in near.filter(|&corner| trip.walkable.has_distances(corner)) {
                landmarks.add(
                    &mut self.near_bearings,
                    corner,
                    graph.corner(corner).at.distance(trip.goal),
                );
            }
        }
        let is_last = |seen: &Seen| {
            !trip.prices.is_uniform | graph.corner(seen.corner).is_tangent(seen.offset)
        };
        for &Seen { offset, corner, .. } in retain(seen, is_last) {
            self.lasts.push(corner);
            set_bit(&mut self.last_bits, corner);
            match trip.walkable.has_distances(corner) {
                true => landmarks.add(&mut self.bearings, corner, offset.length()),
                false if self.has_unmeasured_last => {}
                false => {
                    (self.has_unmeasured_last, self.allowance) =
                        (true, self.allowance + landmarks.unit)
                }
            }
        }
        // Where walls touch, the goal has another distance from each landmark on each side.
        let near = if self.homes.len() == 1 { self.near_bearings } else { Bearings::default() };
        self.rough_bearings = near.of_any_nodes();
        if self.has_unmeasured_last {
            self.bearings = self.rough_bearings;
        }
    }
}

/// A gate that sets the bit of each polygon that sight crosses.
struct Noting<'a, G>(&'a mut G, &'a mut [u64; 32]);

impl<G: Gate> Gate for Noting<'_, G> {
    #[inline(always)]
    fn passes(&mut self, eye: &Eye, edge: u32, window: Window) -> bool {
        set_bit(self.1, eye.ground.edge(edge).polygon);
        self.0.passes(eye, edge, window)
    }

    fn release(&mut self, cones: &mut Vec<Cone>) {
        self.0.release(cones);
    }
}

#[inline(always)]
fn set_bit<const N: usize>(bits: &mut [u64; N], number: u32) {
    bits[number as usize / 64 % N] |= 1 << (number % 64);
}

#[inline(always)]
fn has_bit<const N: usize>(bits: &[u64; N], number: u32) -> bool {
    bits[number as usize / 64 % N] >> (number % 64) & 1 != 0
}

/// What the rest of a path from some point may take.
#[derive(Clone, Copy)]
pub(super) struct Leeway<'a> {
    approach: &'a Approach,
    cost: f64,
    pub(super) length: f64,
}

impl<'a> Leeway<'a> {
    /// For a point that costs `spent` to reach, on a path that must cost less than `limit`.
    #[inline(always)]
    pub(super) fn new(
        trip: Trip,
        approach: &'a Approach,
        limit: f64,
        at: Vec2,
        spent: f64,
    ) -> Self {
        let (Trip { walkable, start, goal, .. }, cost) = (trip, limit - spent);
        // With links, the cost so far is no length.
        let length = match walkable.links.has_lanes() {
            true => approach.longest(limit, start.distance(goal)) - at.distance(start),
            false => approach.longest(cost, at.distance(goal)),
        };
        Self { approach, cost, length }
    }

    /// Whether it has room for a leg of this cost that ends so far from the goal.
    #[inline(always)]
    pub(super) fn affords(&self, leg: f64, distance: f64) -> bool {
        leg + self.approach.at_least(distance) <= self.cost
    }

    /// By how much the way from a point so far from the goal can exceed one at the lowest price.
    pub(super) fn premium(&self, distance: f64) -> f64 {
        self.cost - self.approach.at_lowest_price(distance)
    }
}

pub(super) struct Target<'a> {
    pub(super) trip: Trip<'a>,
    pub(super) approach: &'a Approach,
}

impl Target<'_> {
    /// The cost of a straight last leg, across any borders.
    pub(super) fn straight_from(&self, from: Place) -> Option<f64> {
        let ground = &self.trip.walkable.ground;
        let price = self.trip.prices.on(ground);
        let (end, cost) = ground.priced_walk(from, self.trip.goal, price)?;
        self.approach.homes.contains(&end).then_some(cost)
    }

    /// For a point on a border.
    #[inline(never)]
    fn may_see_goal(&self, node: u32) -> bool {
        let ground = &self.trip.walkable.ground;
        let Node::OnEdge { edge, share } = self.trip.walkable.node(node) else { return true };
        let mut sides = ground.across(edge).into_iter().chain([ground.edge(edge).polygon]);
        share == 0.0 || sides.any(|polygon| has_bit(&self.approach.view_bits, polygon))
    }

    /// For a corner that has landmark distances.
    #[inline(always)]
    fn by_landmarks(&self, corner: u32) -> f64 {
        let Approach { bearings, allowance, rates, .. } = self.approach;
        (self.trip.walkable.landmarks.bound(bearings, corner) - allowance) * rates[1]
    }

    /// The same for a corner that may lie outside the fence, on a way through a point on a border.
    #[inline(always)]
    fn roughly_by_landmarks(&self, corner: u32) -> f64 {
        let Approach { rough_bearings, allowance, rates, .. } = self.approach;
        let landmarks = &self.trip.walkable.landmarks;
        (landmarks.bound(rough_bearings, corner) - allowance - landmarks.unit) * rates[1]
    }

    /// For a point that has none, from the starts of some edges that it sees.
    #[inline(always)]
    fn estimate_beside<'e>(
        &self,
        at: Vec2,
        edges: impl IntoIterator<Item = &'e Edge>,
        bound: impl Fn(u32) -> f64,
    ) -> f64 {
        let walkable = self.trip.walkable;
        let distance = at.distance(self.trip.goal);
        let mut most = self.approach.at_lowest_price(distance);
        if walkable.landmarks.unit > 0.0 {
            for edge in edges.into_iter().filter(|edge| walkable.has_distances(edge.corner)) {
                let bound = bound(edge.corner) - at.distance(edge.at()) * self.approach.rates[1];
                most = if bound > most { bound } else { most };
            }
        }
        most + self.approach.extra(distance)
    }

    /// For a corner that has them.
    #[inline(always)]
    fn estimate_measured(&self, corner: u32, at: Vec2) -> f64 {
        let distance = at.distance(self.trip.goal);
        let [straight, bent] = [self.approach.at_lowest_price(distance), self.by_landmarks(corner)];
        self.approach.extra(distance) + if bent > straight { bent } else { straight }
    }

    /// For a corner that an edit made, or a point on a border.
    #[inline(never)]
    fn estimate_newer(&self, node: u32) -> f64 {
        let walkable @ Walkable { ground, links, graph, .. } = self.trip.walkable;
        match walkable.node(node) {
            Node::Corner(corner) if walkable.has_distances(corner) => {
                self.estimate_measured(corner, graph.corner(corner).at)
            }
            Node::Corner(corner) => {
                let Place { at, polygon } = graph.corner(corner).place(ground, links);
                self.estimate_beside(at, walkable.measured_round(polygon), |c| self.by_landmarks(c))
            }
            Node::OnEdge { edge, share } => {
                let edges = ground.edges_with(edge);
                self.estimate_beside(
                    ground.along(edge, share),
                    [edges(edge), edges(edges(edge).next)],
                    |corner| self.roughly_by_landmarks(corner),
                )
            }
        }
    }
}

impl Goal<f64> for Target<'_> {
    #[inline(always)]
    fn estimate(&self, node: u32) -> f64 {
        match self.trip.walkable.graph.spots.get(node as usize) {
            Some(&at) => self.estimate_measured(node, at),
            None => self.estimate_newer(node),
        }
    }

    #[inline(always)]
    fn finish(&self, node: u32) -> Option<f64> {
        let Trip { walkable, prices, goal, .. } = self.trip;
        let Approach { lasts, last_bits, .. } = self.approach;
        let sees_goal = match node < walkable.graph.corners.len() {
            true => has_bit(last_bits, node) && lasts.contains(&node),
            false => self.may_see_goal(node),
        };
        match (sees_goal, prices.is_uniform) {
            (false, _) => None,
            (true, true) => Some(walkable.position(node).distance(goal) * prices.least),
            (true, false) => self.straight_from(walkable.place(node)),
        }
    }
}
