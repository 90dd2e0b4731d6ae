//! Legs of a path where prices differ. A leg stays at one price, and ends at a corner or on a border.
//!
//! The points tried on a border come from halving it until the pieces look small from the leg's
//! start and from the goal. So their spacing suits any scale, and different legs share them. The
//! cost is flat near the best crossing, which leaves an error of the order of the spacing squared;
//! [`super::refine`] then removes most of that.

use super::{
    approach::Leeway,
    corners::Role,
    fence::Ellipse,
    route::{FROM_CHEAP_SIDE, FROM_DEAR_SIDE, Trip},
    sweep::{Eye, Gate, Seen, Sweep, Window},
    walkable::Walkable,
};
use crate::geometry::Vec2;

/// The widest angle, in radians, that a piece of border may fill.
const SPACING: f64 = 0.13;

pub(super) struct Lookout<'a> {
    trip: Trip<'a>,
    origin: Vec2,
    price: f64,
    leeway: Leeway<'a>,
    ellipse: Ellipse,
    /// How far a leg can go at this price.
    range: f64,
    found: &'a mut dyn FnMut(u32, f64, u16),
}

/// The part of a border on which points are wanted.
struct Wanted {
    /// The border's half in the cheaper polygon.
    edge: u32,
    ends: [Vec2; 2],
    length: f64,
    shares: [f64; 2],
    /// The origin counts as at least this far away.
    least_distance: f64,
    tag: u16,
    is_met: bool,
}

impl<'a> Lookout<'a> {
    /// See [`Trip::legs`].
    #[inline(never)]
    pub(super) fn look(
        trip: Trip<'a>,
        sweep: &mut Sweep,
        eye: Eye,
        home: u32,
        leeway: Leeway<'a>,
        found: &'a mut dyn FnMut(u32, f64, u16),
    ) {
        let (ground, origin) = (eye.ground, eye.at);
        let price = trip.prices.on(ground)(home);
        let ellipse = Ellipse::new(trip.goal - origin, leeway.length);
        let range = leeway.premium(origin.distance(trip.goal)) / (price - trip.prices.least);
        let mut lookout = Self { trip, origin, price, leeway, ellipse, range, found };
        for seen in sweep.look(eye, [home], &mut lookout) {
            lookout.try_corner(*seen);
        }
        // A leg may run along a border on its cheaper side, where no cone reaches it.
        for edge in ground.ring(home) {
            let [from, to] = ground.ends(edge);
            let beyond = lookout.price_across(edge);
            let is_dearer = lookout.price < beyond && beyond < f64::INFINITY;
            if is_dearer && (from - origin).cross(to - origin) <= 0.0 {
                lookout.try_border(edge, beyond, [0.0, 1.0]);
            }
        }
    }

    fn price_across(&self, edge: u32) -> f64 {
        let ground = &self.trip.walkable.ground;
        ground.across(edge).map_or(f64::INFINITY, self.trip.prices.on(ground))
    }

    /// Tries points between two shares of an edge that has the price `beyond` on its far side.
    fn try_border(&mut self, edge: u32, beyond: f64, [mut low, mut high]: [f64; 2]) {
        let ground = &self.trip.walkable.ground;
        let [from, to] = ground.ends(edge);
        let (length, offset) = (from.distance(to), self.origin - from);
        let depth = (to - from).cross(offset) / length;
        let is_alongside = depth < length * 1e-9;
        let least_distance = if is_alongside { length / 4.0 } else { 0.0 };
        let (mut edge, mut tag) = (edge, FROM_CHEAP_SIDE);
        if beyond < self.price {
            // Snell's law: the way out of dear ground is never wider than the critical angle.
            let sine = beyond / self.price;
            let spread = depth * (sine / (1.0 - sine * sine).sqrt() + SPACING) / length;
            let foot = offset.dot(to - from) / (length * length);
            (low, high) = (1.0 - high.min(foot + spread), 1.0 - low.max(foot - spread));
            (edge, tag) = (ground.edge(edge).twin, FROM_DEAR_SIDE);
            if is_alongside {
                return;
            }
        }
        let (ends, shares) = (ground.ends(edge), [low, high]);
        let mut wanted = Wanted { edge, ends, length, shares, least_distance, tag, is_met: false };
        if low < high {
            self.halve(&mut wanted, 0, 1 << self.trip.walkable.share_bits());
        }
    }

    /// Halves the piece that is `steps` long from step `first`. A narrow view still gets one point.
    fn halve(&mut self, wanted: &mut Wanted, first: u32, steps: u32) {
        let scale = 1.0 / f64::from(1 << self.trip.walkable.share_bits());
        let middle = first + steps / 2;
        let share = f64::from(middle) * scale;
        let at = wanted.ends[0].lerp(wanted.ends[1], share);
        let distance = at.distance(self.origin);
        let (beyond, width) =
            (at.distance(self.trip.goal), f64::from(steps) * scale * wanted.length);
        if !self.leeway.affords((distance - width / 2.0) * self.price, beyond - width / 2.0) {
            return;
        }
        let looks_small = width <= SPACING * distance.max(wanted.least_distance).min(beyond);
        if steps == 1 || looks_small && wanted.is_met {
            return;
        }
        let [low, high] = wanted.shares;
        if (low..=high).contains(&share) {
            wanted.is_met = true;
            if self.leeway.affords(distance * self.price, beyond) {
                let node = self.trip.walkable.node_on(wanted.edge, middle);
                (self.found)(node, distance * self.price, wanted.tag);
            }
        }
        if low < share {
            self.halve(wanted, first, steps / 2);
        }
        if share < high {
            self.halve(wanted, middle, steps / 2);
        }
    }

    /// The node for a vertex where kinds meet, as seen in the polygon of `edge`, unless no path
    /// can have cause to bend there.
    fn border_node(&self, edge: u32, corner: u32) -> Option<u32> {
        let Walkable { ground, graph, .. } = self.trip.walkable;
        let (mut first, mut matters) = (None, graph.corner(corner).role != Role::Flat);
        for edge in ground.fan(edge, self.trip.prices.allows(ground)) {
            first = first.or(Some(edge));
            matters |= self.price_across(edge) != self.price;
        }
        let is_whole = |&first: &u32| {
            let open = self.trip.prices.allows(ground);
            first == graph.corner(corner).edge || ground.across(first).is_some_and(open)
        };
        let first = first.filter(|_| matters)?;
        Some(if is_whole(&first) { corner } else { self.trip.walkable.node_on(first, 0) })
    }

    fn try_corner(&mut self, Seen { offset, corner: number, edge }: Seen) {
        if !self.ellipse.holds(offset) {
            return;
        }
        let corner = self.trip.walkable.graph.corner(number);
        let node = match corner.is_border {
            true => self.border_node(edge, number),
            false => corner.is_tangent(offset).then_some(number),
        };
        if let Some(node) = node {
            (self.found)(node, offset.length() * self.price, corner.side(-offset));
        }
    }
}

/// Sight stops where the price changes.
impl Gate for Lookout<'_> {
    #[inline(always)]
    fn passes(&mut self, eye: &Eye, edge: u32, window: Window) -> bool {
        let beyond = self.price_across(edge);
        if beyond == f64::INFINITY || !self.ellipse.passes(eye, edge, window) {
            return false;
        }
        let [from, to] = eye.ground.ends(edge);
        let gap = || self.origin.distance(self.origin.nearest_on(from, to));
        if self.price > self.trip.prices.least && gap() > self.range {
            return false;
        }
        if beyond != self.price {
            let share = |ray: Vec2| ray.cross(self.origin - from) / ray.cross(to - from);
            self.try_border(edge, beyond, [share(window[0]).max(0.0), share(window[1]).min(1.0)]);
        }
        beyond == self.price
    }
}
