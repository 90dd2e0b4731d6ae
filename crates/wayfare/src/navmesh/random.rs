//! Seeded random points, spread evenly over the ground plane.

use super::{
    Location, Surface,
    ground::{Ground, Place},
};
use crate::{
    geometry::{Bounds, Vec2, clip, doubled_area, sides},
    pages::Pages,
    search::{Everywhere, Reach, Space, Via},
};

/// A disc fills most of its square, so this many misses mean that there is next to no room.
const MOST_TRIES: usize = 256;

/// Running totals of weights that can change (Fenwick, 1994).
#[derive(Clone, Debug, Default)]
pub(super) struct Totals(Pages<f64, 256>);

impl Totals {
    pub(super) fn add(&mut self, mut index: u32, weight: f64) {
        for new in self.0.len()..=index {
            let below = (0..new.trailing_ones()).map(|bit| self.0[new - (1 << bit)]).sum();
            self.0.put(new, below);
        }
        while index < self.0.len() {
            self.0[index] += weight;
            index |= index + 1;
        }
    }

    /// The index at a share of the whole weight.
    fn pick(&self, share: f64) -> Option<u32> {
        let ends = std::iter::successors(Some(self.0.len()), |end| Some(end & end.wrapping_sub(1)));
        let whole: f64 = ends.take_while(|&end| end > 0).map(|end| self.0[end - 1]).sum();
        let (mut left, mut index) = (share * whole, 0);
        for step in (0..=self.0.len().checked_ilog2()?).rev().map(|bit| 1 << bit) {
            if let Some(&weight) = self.0.get(index + step - 1).filter(|&&weight| weight <= left) {
                (left, index) = (left - weight, index + step);
            }
        }
        Some(index.min(self.0.len() - 1))
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

/// SplitMix64 (Steele, Lea and Flood, 2014).
struct Random(u64);

impl Random {
    /// From 0 up to 1.
    fn share(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// An index into a list with these running totals of weight.
    fn pick<T>(&mut self, list: &[T], total: impl Fn(&T) -> f64) -> Option<usize> {
        let mark = self.share() * total(list.last()?);
        Some(list.partition_point(|item| total(item) <= mark).min(list.len() - 1))
    }

    fn point_in(&mut self, ring: &[Vec2]) -> Option<Vec2> {
        let (&origin, mut left) = (ring.first()?, self.share() * doubled_area(ring));
        let (a, b) = sides(ring).find(|&(a, b)| {
            left -= (a - origin).cross(b - origin);
            left < 0.0
        })?;
        Some(origin.lerp(a.lerp(b, self.share()), self.share().sqrt()))
    }
}

impl<const D: usize> Surface<'_, D> {
    /// A point anywhere on the mesh, the same for the same seed.
    pub fn random_point(&mut self, seed: u64) -> Option<Location<D>> {
        let (ground, mut random) = (self.ground(), Random(seed));
        let found = (0..MOST_TRIES).find_map(|_| self.try_uncarved(&mut random));
        if let Some(place) = found {
            return Some(self.location(place));
        }
        let allowed = ground.numbers().filter(|&polygon| self.prices.allows(ground)(polygon));
        weigh(&mut self.weights, allowed, |polygon| ground.area(polygon));
        let polygon = self.weights[random.pick(&self.weights, |weight| weight.0)?].1;
        self.ring.clear();
        self.ring.extend(ground.outline(polygon));
        let at = random.point_in(&self.ring).unwrap_or(self.ring[0]);
        Some(self.location(ground.settle(Place { at, polygon }, |depth| depth >= 0.0)))
    }

    /// A point of the uncarved ground, if it happens to be open.
    fn try_uncarved(&mut self, random: &mut Random) -> Option<Place> {
        let (ground, base) = (self.ground(), &self.walkable.base);
        let cell = base.areas.pick(random.share())?;
        self.ring.clear();
        self.ring.extend(base.ground.outline(cell));
        let (at, mut found) = (random.point_in(&self.ring)?, None);
        ground.pieces_touching(cell, Bounds::flat([at]), |polygon| {
            found = (ground.depth(polygon, at) >= 0.0).then_some(Place { at, polygon });
            found.is_none()
        });
        found.filter(|place| self.prices.allows(ground)(place.polygon))
    }

    /// A point at most `radius` from `center` on the ground plane, to which an agent can walk from
    /// there without leaving that circle. It is the same for the same seed.
    pub fn random_point_near(
        &mut self,
        center: Location<D>,
        radius: f32,
        seed: u64,
    ) -> Location<D> {
        let (ground, mut random) = (self.ground(), Random(seed));
        let Some(from) = self.place(center).filter(|_| radius > 0.0) else { return center };
        let radius = f64::from(radius).min(1e10);
        self.engine.reset(f64::INFINITY);
        self.engine.seed(from.polygon, Via::new(0.0, from.polygon, 0), &Everywhere);
        let mut disc = Disc { ground, allows: self.prices.allows(ground), center: from.at, radius };
        self.engine.run(&mut disc, &mut Everywhere, &mut { u64::MAX });
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let square = corners.map(|(x, y)| from.at + Vec2::new(x, y) * radius);
        let cut = |ring: &mut Vec<Vec2>, polygon| {
            ring.clear();
            ring.extend(ground.outline(polygon));
            clip(ring, &square);
            doubled_area(ring)
        };
        let polygons = self.engine.nodes.iter().map(|(polygon, _)| polygon);
        weigh(&mut self.weights, polygons, |polygon| cut(&mut self.ring, polygon));
        let found = (0..MOST_TRIES).find_map(|_| {
            let polygon = self.weights[random.pick(&self.weights, |weight| weight.0)?].1;
            cut(&mut self.ring, polygon);
            let at = random.point_in(&self.ring).filter(|at| at.distance(from.at) <= radius)?;
            Some(ground.settle(Place { at, polygon }, |depth| depth >= 0.0))
        });
        self.location(found.unwrap_or(from))
    }
}

/// Lists polygons with their running total of weight.
fn weigh(
    weights: &mut Vec<(f64, u32)>,
    polygons: impl Iterator<Item = u32>,
    mut weight: impl FnMut(u32) -> f64,
) {
    weights.clear();
    let mut total = 0.0;
    for polygon in polygons {
        total += weight(polygon);
        weights.push((total, polygon));
    }
}

/// Polygons, joined by the edges that pass through a disc.
struct Disc<'a, F> {
    ground: &'a Ground,
    allows: F,
    center: Vec2,
    radius: f64,
}

impl<F: Fn(u32) -> bool> Space for Disc<'_, F> {
    type Label = Via<f64>;

    fn expand(&mut self, polygon: u32, _: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        for edge in self.ground.ring(polygon) {
            let [from, to] = self.ground.ends(edge);
            if let Some(next) = self.ground.across(edge).filter(|&next| (self.allows)(next))
                && self.center.nearest_on(from, to).distance(self.center) < self.radius
            {
                reach.reach(next, Via::new(0.0, polygon, 0));
            }
        }
    }
}
