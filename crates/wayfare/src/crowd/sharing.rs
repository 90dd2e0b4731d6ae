//! Lets agents with one goal share a search: one that stands beside another's route joins it.

use crate::{
    Filter, Status,
    geometry::{Vec2, coordinates::Point},
    map::{Ground, Route, Spot, Trip, length},
};
use serde::{Deserialize, Serialize};

const REMEMBERED: usize = 8;
/// How far beside a route one may stand, as a share of what is left of it. The joined route is
/// then at most twice that share longer than the best, and seldom by nearly so much.
const BESIDE: f64 = 0.04;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Known {
    goal: Point,
    radius: f32,
    filter: Filter,
    is_partial: bool,
    /// What it costs for each unit of its length.
    rate: f64,
    points: Vec<Point>,
}

/// The last few routes that were searched for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Recent {
    known: [Known; REMEMBERED],
    count: u32,
}

impl Recent {
    pub(super) fn clear(&mut self) {
        self.known.iter_mut().for_each(|known| known.points.clear());
    }

    pub(super) fn note(&mut self, trip: Trip, route: &Route) {
        // Each must find its own place on a wide link, or they would all queue at one.
        if route.corners.len() <= 2 || route.corners.iter().any(|corner| corner.passage.is_some()) {
            return;
        }
        self.count = self.count.wrapping_add(1);
        let known = &mut self.known[self.count as usize % REMEMBERED];
        (known.goal, known.radius) = (trip.to, trip.body.radius);
        known.is_partial = route.status == Status::Partial;
        known.rate = route.cost / length(&route.corners).max(f64::MIN_POSITIVE);
        known.filter.copy_from(trip.body.filter);
        known.points.clear();
        known.points.reserve(128);
        known.points.extend(route.corners.iter().map(|corner| corner.point));
    }

    /// Fills `route` from one that is known, if there is one to join.
    pub(super) fn borrow(
        &self,
        map: &dyn Ground,
        trip: Trip,
        scale: f64,
        route: &mut Route,
    ) -> bool {
        let furthest = if map.has_walls() { f64::INFINITY } else { 2.0 * scale };
        let mut alike = self.known.iter().filter(|known| {
            (known.goal, known.radius) == (trip.to, trip.body.radius)
                && known.filter == *trip.body.filter
        });
        let joined = alike.find_map(|known| {
            let corner = known.corner_beside(trip.from.at, furthest)?;
            map.is_cheapest(trip.body, trip.from, known.points[corner]).then_some((known, corner))
        });
        let Some((known, corner)) = joined else { return false };
        route.push(trip.from.point());
        known.points[corner..].iter().for_each(|&point| route.push(point));
        route.status = if known.is_partial { Status::Partial } else { Status::Complete };
        route.cost = known.rate * length(&route.corners);
        true
    }
}

impl Known {
    /// The end of the nearest leg that a point is beside.
    fn corner_beside(&self, at: Vec2, furthest: f64) -> Option<usize> {
        let (mut rest, mut best) = (0.0, (furthest, None));
        for (index, leg) in self.points.windows(2).enumerate().rev() {
            let [from, to] = [leg[0], leg[1]].map(|point| Spot::near(point).at);
            let nearest = at.nearest_on(from, to);
            let aside = nearest.distance(at);
            if aside < best.0 && aside <= BESIDE * (rest + nearest.distance(to)) {
                best = (aside, Some(index + 1));
            }
            rest += from.distance(to);
        }
        best.1
    }
}
