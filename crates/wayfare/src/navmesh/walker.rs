//! Agents on a navmesh.

use super::{
    NavMesh, NavQuery, NavSearch,
    ground::{Ground, Place, plan},
    locate::Snap,
    walkable::Walkable,
};
use crate::{
    Change, Status, Version,
    geometry::{
        Vec2,
        coordinates::{Point, inward, outward},
    },
    map::{Body, Navigator, Passage, Route, Spot, Trip},
};

/// The expansions in a slice of a search.
const SLICE: u64 = 32;

#[derive(Debug, Default)]
pub(crate) struct Planning<const D: usize> {
    search: NavSearch<D>,
    has_begun: bool,
}

impl<const D: usize> NavMesh<D> {
    /// The narrowest size that is wide enough, or else the widest.
    #[inline(always)]
    fn size_of(&self, body: Body) -> usize {
        if self.walkables.len() == 1 {
            return 0;
        }
        let widest = || self.sizes().enumerate().max_by(|a, b| a.1.radius.total_cmp(&b.1.radius));
        self.size_for(body.radius).or_else(|| Some(widest()?.0)).unwrap_or(0)
    }

    #[inline(always)]
    fn walkable_for(&self, body: Body) -> &Walkable {
        &self.walkables[self.size_of(body)]
    }

    /// The start of a trip, moved from any wall so far that rounding leaves it in its polygon.
    fn just_inside(&self, Trip { body, from, .. }: Trip) -> Point {
        let ground = &self.walkable_for(body).ground;
        let (sum, count) = ground
            .outline(from.cell)
            .fold((Vec2::ZERO, 0.0), |(sum, count), at| (sum + at, count + 1.0));
        let inside =
            |share: f64| Spot { at: from.at.lerp(sum * (1.0 / count), share), ..from }.point();
        let mut points = [0.0, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2].into_iter().map(inside);
        points.find(|&point| ground.depth(from.cell, plan(point)) > 0.0).unwrap_or(from.point())
    }

    /// Whether a body may enter a polygon.
    #[inline(always)]
    fn admits<'a>(ground: &'a Ground, body: Body<'a>) -> impl Fn(u32) -> bool + Copy + 'a {
        move |polygon| body.filter.price(ground.polygon(polygon).kind, 1.0).is_some()
    }

    /// A price by which a walk knows only walls.
    #[inline(always)]
    fn walls<'a>(ground: &'a Ground, body: Body<'a>) -> impl Fn(u32) -> f64 + Copy + 'a {
        move |polygon| if Self::admits(ground, body)(polygon) { 1.0 } else { f64::INFINITY }
    }

    #[inline(always)]
    fn spot(ground: &Ground, Place { at, polygon }: Place) -> Spot {
        Spot { at, height: if D == 3 { ground.height(polygon, at) } else { 0.0 }, cell: polygon }
    }

    #[inline(always)]
    fn slide_on(ground: &Ground, body: Body, mut place: Place, to: Vec2) -> Place {
        loop {
            let edge = match ground.walk(place, to, Self::walls(ground, body), |_| {}) {
                Ok(polygon) => return Place { at: to, polygon },
                Err(blocked) => blocked.edge,
            };
            let [start, end] = ground.ends(edge);
            let next = Place { at: to.nearest_on(start, end), polygon: ground.edge(edge).polygon };
            let is_nearer = next.at.distance(to) < place.at.distance(to);
            if is_nearer {
                place = ground.settle(next, |depth| depth >= 0.0);
            }
            if !is_nearer || next.at != start && next.at != end {
                return place;
            }
        }
    }
}

fn place_of(spot: Spot) -> Place {
    Place { at: spot.at, polygon: spot.cell }
}

impl<const D: usize> Navigator<D> for NavMesh<D> {
    type Search = Planning<D>;

    fn version(&self) -> Version {
        self.journal.version()
    }

    fn visit_changes(&self, since: Version, visit: impl FnMut(Change)) -> bool {
        self.changes_since(since).map(|changes| changes.copied().for_each(visit)).is_some()
    }

    fn least_price(&self, body: Body) -> f64 {
        let walkable = self.walkable_for(body);
        let price = |&kind: &u8| body.filter.price(kind, self.terrain.cost(kind));
        let least = walkable.ground.kinds.iter().filter_map(price).fold(f32::MAX, f32::min);
        f64::from(least).min(walkable.links.least_rate)
    }

    fn locate(&self, body: Body, near: Spot) -> Option<Spot> {
        let ground = &self.walkable_for(body).ground;
        let admits = Self::admits(ground, body);
        let is_still_there = near.cell < ground.polygons.len()
            && ground.is_there(near.cell)
            && ground.depth(near.cell, near.at) >= 0.0
            && admits(near.cell)
            && Self::spot(ground, place_of(near)) == near;
        if is_still_there {
            return Some(near);
        }
        let mut place = ground.locate(near.point(), Snap::ANYWHERE, admits)?;
        // The mesh looks up points that are rounded to `f32`.
        if place.at.distance(near.at) <= near.at.magnitude() * 3e-7 {
            place = Self::slide_on(ground, body, place, near.at);
        }
        Some(Self::spot(ground, place))
    }

    #[inline]
    fn slide(&self, body: Body, from: Spot, to: Vec2, _: f32) -> Spot {
        let ground = &self.walkable_for(body).ground;
        Self::spot(ground, Self::slide_on(ground, body, place_of(from), to))
    }

    fn is_clear(&self, body: Body, from: Spot, to: Point) -> bool {
        let (ground, end) = (&self.walkable_for(body).ground, plan(to));
        let is_on_floor = |place: Place| {
            D == 2
                || (ground.height(place.polygon, place.at) - to[2]).abs()
                    <= ground.size.height.max(ground.size.step) * 0.5 + 1e-3
        };
        let blocked = match ground.walk(place_of(from), end, Self::walls(ground, body), |_| {}) {
            Ok(polygon) => return is_on_floor(Place { at: end, polygon }),
            Err(blocked) => blocked,
        };
        // A line that only grazes a wall goes on along it.
        let rounding =
            (end.magnitude() + from.at.magnitude()) * 3e-7 + f64::from(body.radius) * 1e-3;
        let ends = ground.ends(blocked.edge);
        let grazed = ends
            .into_iter()
            .chain([end.nearest_on(ends[0], ends[1])])
            .filter(|point| point.distance(point.nearest_on(from.at, end)) <= rounding);
        grazed.min_by(|a, b| a.distance(end).total_cmp(&b.distance(end))).is_some_and(|at| {
            let place = ground
                .settle(Place { at, polygon: ground.edge(blocked.edge).polygon }, |depth| {
                    depth >= 0.0
                });
            if at.distance(end) <= rounding {
                return is_on_floor(place);
            }
            at.distance(end) < from.at.distance(end) - rounding
                && self.is_clear(body, Self::spot(ground, place), to)
        })
    }

    fn is_cheapest(&self, body: Body, from: Spot, to: Point) -> bool {
        let (ground, least) = (&self.walkable_for(body).ground, self.least_price(body));
        let price = |polygon| {
            let kind = ground.polygon(polygon).kind;
            let price = body.filter.price(kind, self.terrain.cost(kind)).map(f64::from);
            price.filter(|&price| price <= least).unwrap_or(f64::INFINITY)
        };
        price(from.cell) < f64::INFINITY
            && ground.walk(place_of(from), plan(to), price, |_| {}).is_ok()
            && (D == 2 || self.is_clear(body, from, to))
    }

    fn begin(&self, planning: &mut Planning<D>, trip: Trip) {
        let query = NavQuery {
            filter: trip.body.filter,
            size: self.size_of(trip.body),
            snap: None,
            height_tolerance: f32::INFINITY,
        };
        planning.has_begun = planning
            .search
            .begin(self, outward::<D>(self.just_inside(trip)), outward::<D>(trip.to), &query)
            .is_ok();
    }

    fn advance(&self, planning: &mut Planning<D>, trip: Trip, route: &mut Route) -> u32 {
        let before = planning.search.work();
        let path = planning.has_begun.then(|| planning.search.resume(self, SLICE).ok()).flatten();
        let Some(path) = path else {
            route.status = Status::Partial;
            route.push(trip.from.point());
            return 1;
        };
        (route.status, route.cost) = (path.status, path.cost);
        path.points.iter().for_each(|&point| route.push(inward(point)));
        for taken in &path.links {
            route.corners[taken.point].passage = Some(Passage { link: taken.link, tag: taken.tag });
        }
        30 + (planning.search.work() - before) as u32
    }
}
