//! The space that a path is searched in.
//!
//! At one price, a shortest path bends only round corners, and stays taut against them. Where
//! prices differ it also bends on the borders between them: see [`super::borders`].

use super::{
    approach::{Approach, Leeway},
    beam::Beam,
    borders::Lookout,
    corners::{Corner, Role},
    fence::Ellipse,
    graph::Line,
    ground::Place,
    memo::Memo,
    prices::Prices,
    sweep::{Eye, Gate, Seen, Sweep, retain},
    walkable::{Node, Walkable},
};
use crate::{
    geometry::Vec2,
    search::{Heap, Reach, Search, Space, Via},
};

pub(super) type Engine = Search<Via<f64>, Heap, 1>;

/// How a node was reached, as a label's tag. Tags 0 and 1 are the sides of a corner.
pub(super) const BY_LINK: u16 = 2;
pub(super) const FROM_CHEAP_SIDE: u16 = 3;
pub(super) const FROM_DEAR_SIDE: u16 = 4;

/// A path that may be longer than this, over the straight line, needs corners to look so far that
/// what they see is worth remembering.
const ROUNDABOUT: f64 = 1.1;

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
    /// cost and the node's tag. It may leave out those that make the way to the goal too dear.
    #[inline(always)]
    pub(super) fn legs(
        self,
        sweep: &mut Sweep,
        eye: Eye,
        homes: impl IntoIterator<Item = u32>,
        leeway: Leeway,
        mut found: impl FnMut(u32, f64, u16),
    ) {
        if self.prices.is_uniform {
            let mut ellipse = Ellipse::new(self.goal - eye.at, leeway.length);
            return self.tangents(sweep, eye, homes, &mut ellipse, found);
        }
        for home in homes {
            Lookout::look(self, sweep, (eye, home, Beam::ALL_ROUND), leeway, &mut found);
        }
    }

    /// The same at one price, as far as a gate lets sight pass.
    #[inline(always)]
    pub(super) fn tangents(
        self,
        sweep: &mut Sweep,
        eye: Eye,
        homes: impl IntoIterator<Item = u32>,
        gate: &mut impl Gate,
        mut found: impl FnMut(u32, f64, u16),
    ) {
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
    pub(super) approach: &'a Approach,
    /// No dearer path is of interest.
    pub(super) limit: f64,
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
                _ if prices.is_uniform || !corner.is_border => {
                    return self.look_round(node, corner, label, reach);
                }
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
        for (line, length) in walkable.graph.taut(corner, lines, self.heading(node, corner, label))
        {
            reach.reach(line.corner(), Via::new(label.cost + length * price, node, line.side()));
        }
    }

    /// Where the leg to a node starts.
    #[inline(always)]
    fn before(&self, node: u32, label: Via<f64>) -> Vec2 {
        let Trip { walkable, start, .. } = self.trip;
        if label.parent == node { start } else { walkable.position(label.parent) }
    }

    /// After a point on a border any line may be taut, since that stands for the crossings beside it.
    #[inline(always)]
    fn heading(&self, node: u32, corner: &Corner, label: Via<f64>) -> Vec2 {
        match label.parent < self.trip.walkable.graph.corners.len() {
            true => corner.heading(self.before(node, label), label.tag),
            false => Vec2::ZERO,
        }
    }

    /// Whether a point on a border is reached more cheaply along its cheap side, from either end.
    /// Whatever lies beyond it is then reached more cheaply too.
    fn is_outflanked(
        &self,
        edge: u32,
        share: f64,
        cost: f64,
        reach: &impl Reach<Via<f64>>,
    ) -> bool {
        let Trip { walkable: Walkable { ground, .. }, prices, .. } = self.trip;
        let (from, to) = (ground.edge(edge), ground.edge(ground.edge(edge).next));
        let whole = from.at().distance(to.at()) * prices.on(ground)(from.polygon);
        // It may have been reached that very way.
        let cost = cost * (1.0 - 1e-9);
        // Forbidden ground may part a corner from this edge.
        !prices.forbids
            && (reach.known(from.corner) + whole * share <= cost
                || reach.known(to.corner) + whole * (1.0 - share) <= cost)
    }

    /// From a reflex corner amid one price, whose stored lines do not hold.
    #[inline(never)]
    fn look_round(
        &mut self,
        node: u32,
        corner: &Corner,
        label: Via<f64>,
        reach: &mut impl Reach<Via<f64>>,
    ) {
        let (heading, side) = (self.heading(node, corner, label), usize::from(label.tag == 0));
        let leeway = Leeway::new(self.trip, self.approach, self.limit, corner.at, label.cost);
        let Self { trip, sweep, memo, limit, .. } = self;
        let Walkable { ground, links, graph, .. } = trip.walkable;
        // Lines that an uncarved mesh had no room for are too many to remember.
        let remembers = trip.prices.is_uniform
            && (graph.is_whole || !trip.walkable.shapes.is_empty())
            && *limit > ROUNDABOUT * trip.start.distance(trip.goal) * trip.prices.least;
        if remembers && let Some(lines) = memo.lines(trip.walkable, node, side) {
            for (line, length) in graph.taut(corner, lines, heading) {
                if length + graph.at(line.corner()).distance(trip.goal) <= leeway.length {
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
        let found = |next, cost, tag| reach.reach(next, Via::new(label.cost + cost, node, tag));
        let (eye, homes) = (trip.walkable.eye(corner.at, within), corner.homes(ground, links));
        trip.legs(sweep, eye, homes, leeway, found);
    }

    #[inline(never)]
    fn expand_unusual(&mut self, node: u32, label: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        if let Node::OnEdge { edge, share } = self.trip.walkable.node(node)
            && self.is_outflanked(edge, share, label.cost, reach)
        {
            return;
        }
        let (at, before) = (self.trip.walkable.position(node), self.before(node, label));
        let leeway = Leeway::new(self.trip, self.approach, self.limit, at, label.cost);
        let Self { trip, sweep, .. } = self;
        let Walkable { ground, links, graph, .. } = trip.walkable;
        let mut found = |next, cost, tag| reach.reach(next, Via::new(label.cost + cost, node, tag));
        let allows = trip.prices.allows(ground);
        let edge = match trip.walkable.node(node) {
            Node::OnEdge { edge, share: 0.0 } => edge,
            Node::OnEdge { edge, share } => {
                let (Place { at, polygon }, beam) = trip.cross(edge, share, label.tag, before);
                let view = (trip.walkable.eye(at, None), polygon, beam);
                return Lookout::look(*trip, sweep, view, leeway, &mut found);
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
                        leeway,
                        found,
                    );
                }
                corner.edge
            }
        };
        let eye = trip.walkable.eye(ground.edge(edge).at(), None);
        let homes = ground.fan(edge, allows).map(|edge| ground.edge(edge).polygon);
        trip.legs(sweep, eye, homes, leeway, found);
    }
}
