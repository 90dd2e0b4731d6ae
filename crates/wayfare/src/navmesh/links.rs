//! Off-mesh links, as attached to one size's ground.
//!
//! A link has one lane, or several side by side if it is wide. The two ends of lane `n` are the
//! stops `2n` and `2n + 1`, which are also their numbers as corners.

use super::{
    Link,
    ground::{Ground, NONE, Place, Point, plan},
    locate::Snap,
    prices::Prices,
};
use crate::{
    Error, Kind, Result,
    geometry::coordinates::{checked, distance},
};

/// A path is slid to the best point between two lanes, so a few are enough to choose the route.
const MOST_GAPS: f64 = 16.0;
const LARGEST_COST: f32 = 1e15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub(super) link: u32,
    /// Strictly inside their polygons, so that no sweep can miss them.
    pub(super) places: [Place; 2],
    pub(super) points: [Point; 2],
    pub(super) cost: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    /// As given, but with stored points.
    pub(super) given: Vec<Link<3>>,
    pub(super) lanes: Vec<Lane>,
    /// A polygon and a stop in it, in order.
    stops: Vec<[u32; 2]>,
    pub(super) kinds: Vec<Kind>,
    /// The least cost of a lane for each unit of its length on the ground.
    pub(super) least_rate: f64,
}

/// Checks the user's link of this number, and turns its points into stored ones.
pub(super) fn stored<const D: usize>(link: &Link<D>, number: usize) -> Result<Link<3>> {
    let fault = |why| Error::invalid(format!("link {number}: {why}"));
    let end = |point| checked("the end", point).map_err(|error| fault(error.to_string()));
    let Link { from, to, cost, one_way, kind, tag } = *link;
    if let Some(cost) = cost.filter(|cost| !(0.0..=LARGEST_COST).contains(cost)) {
        return Err(fault(format!("the cost is {cost}; it must be from 0 to {LARGEST_COST:e}")));
    }
    let (from, to) = ([end(from[0])?, end(from[1])?], [end(to[0])?, end(to[1])?]);
    Ok(Link { from, to, cost, one_way, kind, tag })
}

impl Links {
    /// Snaps links to the ground, and notes their stops in its polygons.
    pub(super) fn attach(ground: &mut Ground, given: Vec<Link<3>>) -> Self {
        let lanes_of = |(link, number)| lanes(ground, link, number);
        let lanes: Vec<Lane> = given.iter().zip(0..).flat_map(lanes_of).collect();
        let mut kinds: Vec<Kind> = given.iter().filter_map(|link| link.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let rate = |lane: &Lane| lane.cost / lane.places[0].at.distance(lane.places[1].at);
        let least_rate = lanes.iter().map(rate).fold(f64::INFINITY, f64::min);
        let mut links = Self { given, lanes, stops: Vec::new(), kinds, least_rate };
        links.stops = links.places().zip(0..).map(|(place, stop)| [place.polygon, stop]).collect();
        links.stops.sort_unstable();
        ground.polygons.iter_mut().for_each(|polygon| polygon.first_stop = NONE);
        for (index, &[polygon, _]) in links.stops.iter().enumerate().rev() {
            ground.polygons[polygon as usize].first_stop = index as u32;
        }
        links
    }

    /// The place of each stop.
    pub(super) fn places(&self) -> impl Iterator<Item = Place> {
        self.lanes.iter().flat_map(|lane| lane.places)
    }

    #[inline(always)]
    pub(super) fn lane(&self, stop: u32) -> &Lane {
        &self.lanes[stop as usize / 2]
    }

    #[inline(always)]
    pub(super) fn place(&self, stop: u32) -> Place {
        self.lane(stop).places[stop as usize % 2]
    }

    pub(super) fn link(&self, stop: u32) -> &Link<3> {
        &self.given[self.lane(stop).link as usize]
    }

    /// What multiplies the cost of going from a stop to the lane's other end, if that is allowed.
    pub(super) fn price(&self, stop: u32, prices: &Prices) -> Option<f64> {
        let link = self.link(stop);
        let price = link.kind.map_or(1.0, |kind| prices.of(kind));
        (price < f64::INFINITY && !(link.one_way && stop % 2 == 1)).then_some(price)
    }

    #[inline(always)]
    pub(super) fn stops_in(&self, ground: &Ground, polygon: u32) -> impl Iterator<Item = u32> {
        let rest = self.stops.get(ground.polygon(polygon).first_stop as usize..).unwrap_or(&[]);
        rest.iter().take_while(move |entry| entry[0] == polygon).map(|entry| entry[1])
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.given[..]) + size_of_val(&self.lanes[..]) + size_of_val(&self.stops[..])
    }
}

fn lanes(ground: &Ground, link: &Link<3>, number: u32) -> impl Iterator<Item = Lane> {
    let width = |[a, b]: [Point; 2]| plan(a).distance(plan(b));
    let width = width(link.from).max(width(link.to));
    let spacing = f64::from(ground.size.radius * 2.0).max(1.0);
    let gaps = libm::ceil(width / spacing).min(MOST_GAPS) as u32;
    (0..=gaps).filter_map(move |index| {
        let share = index as f32 / gaps.max(1) as f32;
        let end = |[a, b]: [Point; 2]| {
            let point = std::array::from_fn(|axis| a[axis] + (b[axis] - a[axis]) * share);
            ground.locate(point, Snap::near(ground.size), |_| true)
        };
        let places = [end(link.from)?, end(link.to)?];
        let points = places.map(|place| ground.point(place));
        let places = places.map(|place| ground.settle(place, |depth| depth > 0.0));
        Some(Lane { link: number, places, points, cost: link.cost_between(points) })
    })
}

impl Link<3> {
    pub(super) fn cost_between(&self, [from, to]: [Point; 2]) -> f64 {
        self.cost.map_or_else(|| distance(from, to), f64::from)
    }
}
