//! The space that a path is searched in, and its goal.
//!
//! At one price, a shortest path bends only round corners, and stays taut against them. Where
//! prices differ it also bends on the borders between them: see [`super::borders`].

use super::{
    borders::Lookout,
    corners::{Corner, Role},
    fence::Fence,
    graph::Line,
    ground::{Edge, Place},
    memo::Memo,
    prices::Prices,
    sweep::{Eye, Gate, Open, Seen, Sweep, retain},
    walkable::{Node, Walkable},
};
use crate::{
    geometry::Vec2,
    index::landmarks::Bearings,
    search::{Goal, Heap, Reach, Search, Space, Via},
};

pub(super) type Engine = Search<Via<f64>, Heap, 1>;

/// How a node was reached, as a label's tag. Tags 0 and 1 are the sides of a corner.
pub(super) const BY_LINK: u16 = 2;
pub(super) const FROM_CHEAP_SIDE: u16 = 3;
pub(super) const FROM_DEAR_SIDE: u16 = 4;

/// What all parts of one search share.
#[derive(Clone, Copy)]
pub(super) struct Trip<'a> {
    pub(super) walkable: &'a Walkable,
    pub(super) prices: &'a Prices,
    pub(super) start: Vec2,
    pub(super) goal: Vec2,
}

impl Trip<'_> {
    /// Calls `found` with each node that a leg from the eye through `homes` can end at, the leg's
    /// cost and the node's tag. The gate counts only at one price.
    #[inline(always)]
    pub(super) fn legs(
        self,
        sweep: &mut Sweep,
        eye: Eye,
        homes: impl IntoIterator<Item = u32>,
        gate: &mut impl Gate,
        mut found: impl FnMut(u32, f64, u16),
    ) {
        if !self.prices.is_uniform {
            return homes
                .into_iter()
                .for_each(|home| Lookout::look(self, sweep, eye, home, &mut found));
        }
        let corner = |seen: &Seen| self.walkable.graph.corner(seen.corner);
        for seen in
            retain(sweep.look(eye, homes, gate), |seen| corner(seen).is_tangent(seen.offset))
        {
            found(
                seen.corner,
                seen.offset.length() * self.prices.least,
                corner(seen).side(-seen.offset),
            );
        }
    }
}

pub(super) struct Legs<'a> {
    pub(super) trip: Trip<'a>,
    pub(super) sweep: &'a mut Sweep,
    pub(super) memo: &'a mut Memo,
    /// For corners that have no lines, and the greatest length of a path that is of interest.
    pub(super) fence: &'a mut Fence,
    pub(super) longest: f64,
}

impl Space for Legs<'_> {
    type Label = Via<f64>;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        let Trip { walkable, prices, .. } = self.trip;
        if let Some(corner) = walkable.graph.corners.get(node)
            && corner.role == Role::Reflex
        {
            match walkable.graph.side(corner, usize::from(label.tag == 0)) {
                Some(lines) if prices.is_uniform || corner.is_plain => {
                    return self.follow_taut_lines(node, corner, lines, label, reach);
                }
                None if prices.is_uniform => return self.look_round(node, corner, label, reach),
                _ => {}
            }
        }
        self.expand_unusual(node, label, reach);
    }
}

impl Legs<'_> {
    #[inline(always)]
    fn follow_taut_lines(
        &self,
        node: u32,
        corner: &Corner,
        lines: &[u32],
        label: Via<f64>,
        reach: &mut impl Reach<Via<f64>>,
    ) {
        let Trip { walkable, prices, .. } = self.trip;
        let ground = &walkable.ground;
        let price = if prices.is_uniform {
            prices.least
        } else {
            prices.on(ground)(ground.edge(corner.edge).polygon)
        };
        let heading = self.heading(node, corner, label);
        for line in lines.iter().copied().map(Line) {
            let offset = walkable.graph.at(line.corner()) - corner.at;
            if heading.cross(offset) < 0.0 {
                break;
            }
            let cost = label.cost + offset.length() * price;
            reach.reach(line.corner(), Via::new(cost, node, line.side()));
        }
    }

    /// The taut lines from a corner lie to the left of this.
    #[inline(always)]
    fn heading(&self, node: u32, corner: &Corner, label: Via<f64>) -> Vec2 {
        let Trip { walkable, start, .. } = self.trip;
        let before = if label.parent == node { start } else { walkable.position(label.parent) };
        if label.tag == 0 { corner.at - before } else { before - corner.at }
    }

    /// At one price, from a reflex corner whose stored lines do not hold.
    #[inline(never)]
    fn look_round(
        &mut self,
        node: u32,
        corner: &Corner,
        label: Via<f64>,
        reach: &mut impl Reach<Via<f64>>,
    ) {
        let (heading, side) = (self.heading(node, corner, label), usize::from(label.tag == 0));
        let Self { trip, sweep, memo, fence, longest } = self;
        let Walkable { ground, links, graph, .. } = trip.walkable;
        // With links, the cost so far is no length.
        let walked = if links.has_lanes() {
            corner.at.distance(trip.start)
        } else {
            label.cost / trip.prices.least
        };
        let left = *longest - walked;
        // Lines that an uncarved mesh had no room for are too many to remember.
        let remembers = graph.is_whole || !trip.walkable.shapes.is_empty();
        if remembers && let Some(lines) = memo.lines(trip.walkable, node, side) {
            for line in lines.iter().copied().map(Line) {
                let end = graph.at(line.corner());
                if heading.cross(end - corner.at) < 0.0 {
                    break;
                }
                let length = corner.at.distance(end);
                if length + end.distance(trip.goal) <= left {
                    let cost = label.cost + length * trip.prices.least;
                    reach.reach(line.corner(), Via::new(cost, node, line.side()));
                }
            }
            return;
        }
        let wall = corner.wall(side);
        let taut = if side == 1 { [heading, wall] } else { [wall, -heading] };
        // A window with no width would miss the corners along the wall.
        let within = if taut[0].cross(taut[1]) > 0.0 { Some(taut) } else { corner.window(side) };
        fence.aim(graph, corner.at, trip.goal);
        fence.widen(left);
        let found = |next, cost, tag| reach.reach(next, Via::new(label.cost + cost, node, tag));
        trip.legs(
            sweep,
            trip.walkable.eye(corner.at, within),
            corner.homes(ground, links),
            *fence,
            found,
        );
    }

    #[inline(never)]
    fn expand_unusual(&mut self, node: u32, label: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        let Self { trip, sweep, fence, longest, .. } = self;
        let Walkable { ground, links, graph, .. } = trip.walkable;
        let mut found = |next, cost, tag| reach.reach(next, Via::new(label.cost + cost, node, tag));
        let allows = trip.prices.allows(ground);
        let (edge, within) = match trip.walkable.node(node) {
            Node::OnEdge { edge, share: 0.0 } => (edge, None),
            Node::OnEdge { edge, share } => {
                let Place { at, polygon } = match label.tag {
                    FROM_CHEAP_SIDE => ground.place_on(ground.edge(edge).twin, 1.0 - share),
                    _ => ground.place_on(edge, share),
                };
                return trip.legs(sweep, trip.walkable.eye(at, None), [polygon], &mut Open, found);
            }
            Node::Corner(corner) => {
                let corner = graph.corner(corner);
                let home = corner.place(ground, links).polygon;
                if corner.role == Role::Stop && label.tag != BY_LINK {
                    let stop = corner.edge;
                    let price = links
                        .price(stop, trip.prices)
                        .filter(|_| allows(links.place(stop ^ 1).polygon));
                    return price.map_or((), |p| {
                        found(links.corner(stop ^ 1), links.cost(stop) * p, BY_LINK)
                    });
                }
                let has_one_side =
                    corner.role != Role::Reflex && (trip.prices.is_uniform || corner.is_plain);
                if let Some(lines) = has_one_side.then(|| graph.side(corner, 0)).flatten() {
                    for line in lines.iter().copied().map(Line) {
                        let length = corner.at.distance(graph.corner(line.corner()).at);
                        found(line.corner(), length * trip.prices.on(ground)(home), line.side());
                    }
                    return;
                }
                if corner.role == Role::Stop {
                    return trip.legs(
                        sweep,
                        trip.walkable.eye(corner.at, None),
                        [home],
                        &mut Open,
                        found,
                    );
                }
                let is_free = corner.is_border && !trip.prices.is_uniform;
                (corner.edge, corner.window(usize::from(label.tag == 0)).filter(|_| !is_free))
            }
        };
        let eye = trip.walkable.eye(ground.edge(edge).at(), within);
        fence.aim(graph, eye.at, trip.goal);
        fence.widen(*longest - eye.at.distance(trip.start));
        let homes = ground.fan(edge, allows).map(|edge| ground.edge(edge).polygon);
        trip.legs(sweep, eye, homes, *fence, found);
    }
}

/// What is known of the way to a goal, in reusable memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Approach {
    /// The polygons that hold the goal.
    pub(super) homes: Vec<u32>,
    /// The corners from which a last leg can start, and a bit for each by its number modulo 256.
    lasts: Vec<u32>,
    last_bits: [u64; 4],
    /// From those, if they all have landmark distances; and from anything near that has.
    bearings: Bearings,
    rough_bearings: Bearings,
    has_unmeasured_last: bool,
    /// What is taken off the landmarks' bounds.
    allowance: f64,
    /// What a unit of straight-line distance and of landmark distance costs at least.
    rates: [f64; 2],
    /// No way that takes a link cheaper than walking straight costs less.
    by_shortcut: f64,
}

impl Approach {
    /// Forgets the last goal, and sets what [`Approach::at_least`] needs.
    #[inline]
    pub(super) fn weigh(&mut self, trip: Trip) {
        let Trip { walkable: Walkable { links, landmarks, allowance, .. }, prices, goal, .. } =
            trip;
        (self.allowance, self.has_unmeasured_last) = (*allowance as f64 * landmarks.unit, false);
        (self.rates, self.by_shortcut) = ([prices.least; 2], f64::INFINITY);
        self.lasts.clear();
        (self.last_bits, self.bearings, self.rough_bearings) = Default::default();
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

    /// A lower bound on the cost from a point at this distance from the goal.
    #[inline(always)]
    pub(super) fn at_least(&self, distance: f64) -> f64 {
        let walked = distance * self.rates[0];
        if walked < self.by_shortcut { walked } else { self.by_shortcut }
    }

    /// The greatest length on the ground of a way that costs `cost`, if there is one.
    pub(super) fn longest(&self, cost: f64) -> Option<f64> {
        (cost < self.by_shortcut).then(|| cost / self.rates[0])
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
        let Walkable { ground, graph, landmarks, .. } = trip.walkable;
        let homes = if is_first { &self.homes[..] } else { &[] };
        let seen = sweep.look(trip.walkable.eye(trip.goal, None), homes.iter().copied(), gate);
        if graph.corners.len() > graph.measured {
            let beacons =
                homes.iter().flat_map(|&home| trip.walkable.beacons(ground.polygon(home).cell));
            for corner in beacons
                .chain(seen.iter().map(|seen| seen.corner))
                .filter(|&corner| corner < graph.measured)
            {
                landmarks.add(
                    &mut self.rough_bearings,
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
            self.last_bits[corner as usize / 64 % 4] |= 1 << (corner % 64);
            match corner < graph.measured {
                true => landmarks.add(&mut self.bearings, corner, offset.length()),
                false if self.has_unmeasured_last => {}
                false => {
                    (self.has_unmeasured_last, self.allowance) =
                        (true, self.allowance + landmarks.unit)
                }
            }
        }
        if self.has_unmeasured_last {
            // Where walls touch, the goal has another distance from each landmark on each side.
            let is_on_one_side = self.homes.len() == 1;
            let rough = if is_on_one_side { self.rough_bearings } else { Bearings::default() };
            self.bearings = rough.of_any_nodes();
        }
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

    /// For a corner that has landmark distances.
    #[inline(always)]
    fn by_landmarks(&self, corner: u32) -> f64 {
        let Approach { bearings, allowance, rates, .. } = self.approach;
        (self.trip.walkable.landmarks.bound(bearings, corner) - allowance) * rates[1]
    }

    /// For a point that has none, from the starts of some edges that it sees.
    #[inline(always)]
    fn estimate_beside<'e>(&self, at: Vec2, edges: impl IntoIterator<Item = &'e Edge>) -> f64 {
        let Walkable { graph, landmarks, .. } = self.trip.walkable;
        let mut most = self.approach.at_least(at.distance(self.trip.goal));
        if landmarks.unit > 0.0 {
            for edge in edges.into_iter().filter(|edge| edge.corner < graph.measured) {
                let bound = self.by_landmarks(edge.corner)
                    - at.distance(edge.at()) * self.approach.rates[1];
                most = if bound > most { bound } else { most };
            }
        }
        most
    }

    /// A corner that an edit made lies in a convex cell, whose corners have landmark distances.
    #[inline(never)]
    fn estimate_unmeasured(&self, node: u32) -> f64 {
        let Walkable { ground, base, links, graph, .. } = self.trip.walkable;
        match self.trip.walkable.node(node) {
            Node::Corner(corner) => {
                let Place { at, polygon } = graph.corner(corner).place(ground, links);
                self.estimate_beside(at, base.ground.sides(ground.polygon(polygon).cell))
            }
            Node::OnEdge { edge, share } => {
                let edges = ground.edges_with(edge);
                self.estimate_beside(
                    ground.along(edge, share),
                    [edges(edge), edges(edges(edge).next)],
                )
            }
        }
    }
}

impl Goal<f64> for Target<'_> {
    #[inline(always)]
    fn estimate(&self, node: u32) -> f64 {
        let Some(at) = self.trip.walkable.graph.spots.get(node as usize) else {
            return self.estimate_unmeasured(node);
        };
        let (straight, by_landmarks) =
            (self.approach.at_least(at.distance(self.trip.goal)), self.by_landmarks(node));
        if by_landmarks > straight { by_landmarks } else { straight }
    }

    #[inline(always)]
    fn finish(&self, node: u32) -> Option<f64> {
        let Trip { walkable, prices, goal, .. } = self.trip;
        let Approach { lasts, last_bits, .. } = self.approach;
        let sees_goal = node >= walkable.graph.corners.len()
            || last_bits[node as usize / 64 % 4] >> (node % 64) & 1 != 0 && lasts.contains(&node);
        match (sees_goal, prices.is_uniform) {
            (false, _) => None,
            (true, true) => Some(walkable.position(node).distance(goal) * prices.least),
            (true, false) => self.straight_from(walkable.place(node)),
        }
    }
}
