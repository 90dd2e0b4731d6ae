//! Agents on a navmesh.

use super::{
    NavMesh, NavQuery, NavSearch,
    ground::{Ground, Place, plan},
    locate::Snap,
    walkable::Walkable,
};
use crate::{
    Change, Filter, Footprint, Outline, Status, Version,
    geometry::{
        Bounds, Vec2,
        coordinates::{LARGEST, Point, inward, outward},
    },
    index::Index,
    map::{Body, Navigator, Passage, Post, Route, Spot, Trip},
};
use std::iter::successors;

/// The work in a slice of a search, and the expansions between looks at how much has been done.
const SLICE: u64 = 160;
const TURN: u64 = 8;
/// The work of finding both ends of a trip, and of carving a post.
const BEGINNING: u64 = 10;
const CARVING: u64 = 200;

#[derive(Debug, Default)]
pub(crate) struct Planning<const D: usize> {
    search: NavSearch<D>,
    has_begun: bool,
    round_posts: Option<NavMesh<D>>,
    /// The search's work that has been reported, and other work that has not.
    counted: u64,
    owed: u64,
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

    /// This mesh with the posts of a trip carved into it.
    #[cold]
    fn with_posts(&self, trip: Trip) -> Self {
        let (mut mesh, height) = (self.clone(), self.walkable_for(trip.body).ground.size.height);
        for &Post { foot: [x, y, foot], radius } in trip.posts {
            let heights = if D == 3 { [foot, foot + height] } else { [-LARGEST, LARGEST] };
            // A post that the mesh refuses is merely not planned round.
            _ = mesh
                .add_obstacle(Footprint::new(Outline::Circle { center: [x, y], radius }, heights));
        }
        mesh
    }

    /// The `nearest` free place, unless the body is under an obstacle and that is behind a real wall
    /// or on another storey. Then it is one that the body could walk to, if there is any.
    #[cold]
    fn way_out(walkable: &Walkable, body: Body, near: Spot, nearest: Place) -> Option<Place> {
        let (ground, base) = (&walkable.ground, &walkable.base.ground);
        let mut under = None;
        ground.cells_touching(
            Bounds::around([near.point()]).grown(0.0, ground.size.step),
            |polygon| {
                let place = Place { at: near.at, polygon };
                let holds = base.is_there(polygon)
                    && base.depth(polygon, near.at) >= -near.at.magnitude() * 1e-9
                    && (Self::spot(base, place).height - near.height).abs() <= ground.size.step;
                under = holds.then(|| base.settle(place, |depth| depth >= 0.0));
                !holds
            },
        );
        let Some(from) = under else { return Some(nearest) };
        let reached = |at| Self::slide_on(base, Body { filter: Filter::NONE, ..body }, from, at);
        let [slid, free] = [Self::spot(base, reached(nearest.at)), Self::spot(ground, nearest)];
        let rounding = 0.01 * f64::from(body.radius) + near.at.magnitude() * 3e-7;
        if slid.at.distance(free.at) <= rounding
            && (slid.height - free.height).abs() <= ground.size.step
        {
            return Some(nearest);
        }
        let first =
            near.at.distance(free.at).max(f64::from((near.height - free.height).abs()) * 0.5);
        let rings = successors(Some(first), |radius| Some(radius * 1.2));
        let points = rings.take(24).flat_map(|radius| {
            (0..24).map(move |step| {
                let (sin, cos) = libm::sincos(f64::from(step) * std::f64::consts::TAU / 24.0);
                near.at + Vec2::new(cos, sin) * radius
            })
        });
        let snap = Snap { sideways: rounding as f32, down: ground.size.step, up: ground.size.step };
        points
            .map(reached)
            .find_map(|place| ground.locate(base.point(place), snap, Self::admits(ground, body)))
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
    fn slide_on(ground: &Ground, body: Body, place: Place, to: Vec2) -> Place {
        ground.slide(place, to, Self::walls(ground, body))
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

    fn edition(&self) -> u64 {
        let histories = self.walkables.iter().map(|walkable| walkable.history.bits());
        histories.fold(self.index().map_or(0, Index::address), u64::wrapping_add)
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
            && ground.depth(near.cell, near.at) >= -near.at.magnitude() * 1e-12
            && admits(near.cell)
            && Self::spot(ground, place_of(near)) == near;
        if is_still_there {
            return Some(near);
        }
        let mut place = ground.locate(near.point(), Snap::ANYWHERE, admits)?;
        // The mesh looks up points that are rounded to `f32`.
        let is_level = (Self::spot(ground, place).height - near.height).abs() <= ground.size.step;
        if is_level && place.at.distance(near.at) <= near.at.magnitude() * 3e-7 {
            place = Self::slide_on(ground, body, place, near.at);
        } else {
            place = Self::way_out(self.walkable_for(body), body, near, place)?;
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
        planning.round_posts = (!trip.posts.is_empty()).then(|| self.with_posts(trip));
        let (mesh, [from, to]) = (
            planning.round_posts.as_ref().unwrap_or(self),
            [trip.from.point(), trip.to].map(outward::<D>),
        );
        planning.has_begun = planning.search.begin(mesh, from, to, &query).is_ok();
        (planning.counted, planning.owed) = (0, BEGINNING + CARVING * trip.posts.len() as u64);
    }

    fn advance(&self, planning: &mut Planning<D>, trip: Trip, route: &mut Route) -> u32 {
        let Planning { search, round_posts, has_begun, counted, owed } = planning;
        let mesh = round_posts.as_ref().unwrap_or(self);
        let mut is_sound = *has_begun;
        while is_sound
            && search.path().status == Status::OutOfBudget
            && search.work() < *counted + SLICE
        {
            is_sound = search.resume(mesh, TURN).is_ok();
        }
        let path = is_sound.then(|| search.path());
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
        if route.status != Status::OutOfBudget {
            *round_posts = None;
        }
        let work = search.work() - std::mem::replace(counted, search.work()) + std::mem::take(owed);
        work.try_into().unwrap_or(u32::MAX)
    }
}
