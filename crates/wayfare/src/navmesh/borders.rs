//! Legs of a path where prices differ. A leg stays at one price, and ends at a corner or on a border.
//!
//! The points tried on a border come from halving it until the pieces look small from the leg's
//! start, the goal and the ends of links. So their spacing suits any scale, and different legs share them. The
//! cost is flat near the best crossing, which leaves an error of the order of the spacing squared;
//! [`super::refine`] then removes most of that. From each point, sight goes on in a [`Beam`].

use super::{
    approach::Leeway,
    beam::Beam,
    corners::Role,
    fence::Ellipse,
    ground::{NONE, Place},
    route::{FROM_CHEAP_SIDE, FROM_DEAR_SIDE, Trip},
    sweep::{Eye, Gate, Seen, Sweep, Window},
    walkable::Walkable,
};
use crate::geometry::Vec2;

/// The widest angle, in radians, that a piece of border may fill.
const SPACING: f64 = 0.2;
/// See [`Trip::standoff`].
const STANDOFF: f64 = 0.125;

pub(super) struct Lookout<'a> {
    trip: Trip<'a>,
    origin: Vec2,
    price: f64,
    leeway: Leeway<'a>,
    ellipse: Ellipse,
    beam: Beam,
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
    standoff: f64,
    tag: u16,
    is_met: bool,
}

impl Trip<'_> {
    /// A border that a leg runs along is not cut finely round the leg's start, but as if it were at
    /// least this far away. The shorter it is beside the whole trip, the less its pieces matter.
    fn standoff(self, length: f64, is_alongside: bool) -> f64 {
        if !is_alongside {
            return 0.0;
        }
        (self.start.distance(self.goal) * STANDOFF).max(length / 4.0).min(length * 1.5)
    }

    /// Where a path that comes from `before` to a point on a border goes on from, and to.
    pub(super) fn cross(self, edge: u32, share: f64, tag: u16, before: Vec2) -> (Place, Beam) {
        let ground = &self.walkable.ground;
        let (price, twin) = (self.prices.on(ground), ground.edge(edge).twin);
        let ([behind, ahead], share) = match tag {
            FROM_CHEAP_SIDE => ([edge, twin], 1.0 - share),
            _ => ([twin, edge], share),
        };
        let (place, [from, to]) = (ground.place_on(ahead, share), ground.ends(ahead));
        let (length, arrival) = (from.distance(to), from.lerp(to, share) - before);
        let along = (to - from) * (1.0 / length);
        let steps = f64::from(1 << self.walkable.share_bits());
        let standoff = self.standoff(length, along.cross(arrival) < length * 1e-9);
        let longest = SPACING * arrival.length().max(standoff);
        let reach = longest.clamp(length / steps, length);
        let ratio = price(ground.edge(behind).polygon) / price(place.polygon);
        (place, Beam::refracted(arrival, (ahead, along), reach, ratio))
    }
}

impl<'a> Lookout<'a> {
    /// See [`Trip::legs`].
    #[inline(never)]
    pub(super) fn look(
        trip: Trip<'a>,
        sweep: &mut Sweep,
        (eye, home, beam): (Eye, u32, Beam),
        leeway: Leeway<'a>,
        found: &'a mut dyn FnMut(u32, f64, u16),
    ) {
        let (ground, origin) = (eye.ground, eye.at);
        let price = trip.prices.on(ground)(home);
        let ellipse = Ellipse::new(trip.goal - origin, leeway.length);
        let range = leeway.premium(origin.distance(trip.goal)) / (price - trip.prices.least);
        let mut lookout = Self { trip, origin, price, leeway, ellipse, beam, range, found };
        for seen in sweep.look(eye, [home], &mut lookout) {
            lookout.try_corner(*seen);
        }
        // A leg may run along a border on its cheaper side, where no cone reaches it.
        for edge in ground.ring(home) {
            let [from, to] = ground.ends(edge);
            if (from - origin).cross(to - origin) <= 0.0 {
                let beyond = lookout.price_across(edge);
                if lookout.price < beyond && beyond < f64::INFINITY {
                    lookout.try_border(edge, beyond, [0.0, 1.0]);
                }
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
        let is_on_it = edge == self.beam.border || [from, to].contains(&self.origin);
        let standoff = self.trip.standoff(length, is_on_it || depth < length * 1e-9);
        let steps = 1 << self.trip.walkable.share_bits();
        let (mut edge, mut tag) = (edge, FROM_CHEAP_SIDE);
        if beyond < self.price {
            // Snell's law: the way out of dear ground is never wider than the critical angle.
            let sine = beyond / self.price;
            let spread = depth * (sine / (1.0 - sine * sine).sqrt() + SPACING) / length;
            // From right beside the border, the nearest point will do.
            let spread = spread.max(1.0 / f64::from(steps));
            let foot = offset.dot(to - from) / (length * length);
            (low, high) = (1.0 - high.min(foot + spread), 1.0 - low.max(foot - spread));
            (edge, tag) = (ground.edge(edge).twin, FROM_DEAR_SIDE);
            if is_on_it {
                return;
            }
        }
        let (ends, shares) = (ground.ends(edge), [low, high]);
        let mut wanted = Wanted { edge, ends, length, shares, standoff, tag, is_met: false };
        if low < high {
            self.halve(&mut wanted, 0, steps);
            if tag == FROM_CHEAP_SIDE {
                self.try_narrows(&wanted);
            }
        }
    }

    /// Tries the points that face the vertices close behind a border. Dear ground is best crossed
    /// where it is narrowest, and that may be between the points that halving gives.
    fn try_narrows(&mut self, wanted: &Wanted) {
        let (ground, [from, to]) = (&self.trip.walkable.ground, wanted.ends);
        let (along, steps) =
            ((to - from) * (1.0 / wanted.length), f64::from(1 << self.trip.walkable.share_bits()));
        for vertex in ground.across(wanted.edge).map_or(&[][..], |dear| ground.sides(dear)) {
            let offset = vertex.at() - from;
            let step = (offset.dot(along) / wanted.length * steps + 0.5) as u32;
            let share = f64::from(step) / steps;
            if wanted.shares[0] < share && share < wanted.shares[1] {
                let at = from.lerp(to, share);
                let longest = SPACING * at.distance(self.origin).max(wanted.standoff);
                if offset.cross(along) < 2.0 * longest {
                    self.try_point(wanted, step, at);
                }
            }
        }
    }

    #[inline(always)]
    fn try_point(&mut self, wanted: &Wanted, step: u32, at: Vec2) {
        let cost = at.distance(self.origin) * self.price;
        if self.beam.gap(at - self.origin) <= 0.0
            && self.leeway.affords(cost, at.distance(self.trip.goal))
        {
            (self.found)(self.trip.walkable.node_on(wanted.edge, step), cost, wanted.tag);
        }
    }

    /// Halves the piece that is `steps` long from step `first`. A narrow view still gets one point.
    fn halve(&mut self, wanted: &mut Wanted, first: u32, steps: u32) {
        let scale = 1.0 / f64::from(1 << self.trip.walkable.share_bits());
        let middle = first + steps / 2;
        let share = f64::from(middle) * scale;
        let at = wanted.ends[0].lerp(wanted.ends[1], share);
        let (aside, width) =
            (self.beam.gap(at - self.origin), f64::from(steps) * scale * wanted.length);
        if steps == 1 || aside > width / 2.0 {
            return;
        }
        let [distance, beyond] = [self.origin, self.trip.goal].map(|end| at.distance(end));
        if !self.leeway.affords((distance - width / 2.0) * self.price, beyond - width / 2.0) {
            return;
        }
        let longest = SPACING * distance.max(wanted.standoff).min(beyond);
        let is_near_link = || self.trip.walkable.links.has_stop_within(at, width / SPACING / 2.0);
        if width <= longest && wanted.is_met && !is_near_link() {
            return;
        }
        let [low, high] = wanted.shares;
        if (low..=high).contains(&share) {
            wanted.is_met = true;
            self.try_point(wanted, middle, at);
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
        if self.beam.gap(offset) > 0.0 || !self.ellipse.holds(offset) {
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
        if beyond == f64::INFINITY {
            return false;
        }
        let may_be_too_far = self.price > self.trip.prices.least && self.range < self.leeway.length;
        if beyond == self.price && self.beam.border == NONE && !may_be_too_far {
            return self.ellipse.passes(eye, edge, window);
        }
        let [from, to] = eye.ground.ends(edge).map(|end| end - self.origin);
        let shares = window.map(|ray| from.cross(ray) / ray.cross(to - from));
        let shares = [shares[0].max(0.0), shares[1].min(1.0)];
        let [right, left] = shares.map(|share| from.lerp(to, share));
        let is_too_far = || {
            let nearest = Vec2::ZERO.nearest_on(right, left);
            nearest.dot(nearest) > self.range * self.range.abs()
        };
        if self.beam.misses([right, left])
            || may_be_too_far && is_too_far()
            || !self.ellipse.passes(eye, edge, window)
        {
            return false;
        }
        if beyond != self.price {
            self.try_border(edge, beyond, shares);
        }
        beyond == self.price
    }
}
