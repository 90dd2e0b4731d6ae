//! Agents on a navmesh.

use super::{
    AgentSize, NavMesh, NavQuery, NavSearch,
    ground::{Ground, Place, plan},
    locate::Snap,
    walkable::Walkable,
};
use crate::{
    Change, Footprint, Outline, Status, Version,
    geometry::{
        Vec2,
        coordinates::{LARGEST, Point, inward, outward},
    },
    index::Index,
    map::{Body, Navigator, Passage, Post, Route, Spot, Trip},
};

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
    /// The narrowest size that is wide enough, or else the widest. Of equally wide ones it is the
    /// lowest that is tall enough, or else the tallest.
    #[inline(always)]
    fn size_of(&self, body: Body) -> usize {
        if self.walkables.len() == 1 {
            return 0;
        }
        let misfit = |has: f32, needs: f32| if has >= needs { (false, has) } else { (true, -has) };
        let rank =
            |size: AgentSize| [misfit(size.radius, body.radius), misfit(size.height, body.height)];
        let ranked = self.sizes().map(rank).enumerate();
        ranked
            .reduce(|best, next| if next.1 < best.1 { next } else { best })
            .map_or(0, |best| best.0)
    }

    #[inline(always)]
    fn walkable_for(&self, body: Body) -> &Walkable {
        &self.walkables[self.size_of(body)]
    }

    #[inline(always)]
    fn ground_for(&self, body: Body) -> &Ground {
        let walkable = self.walkable_for(body);
        if body.is_ghost { &walkable.base.ground } else { &walkable.ground }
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

    fn locate(&self, body: Body, near: Spot, reach: f64) -> Option<Spot> {
        if body.is_ghost {
            let place = self.walkable_for(body).locate_uncarved(near.at, near.height, reach)?;
            return Some(Self::spot(self.ground_for(body), place));
        }
        let ground = self.ground_for(body);
        let admits = Self::admits(ground, body);
        let is_still_there = near.cell < ground.polygons.len()
            && ground.is_there(near.cell)
            && ground.depth(near.cell, near.at) >= -near.at.magnitude() * 1e-12
            && admits(near.cell)
            && Self::spot(ground, place_of(near)) == near;
        if is_still_there {
            return Some(near);
        }
        let snap = Snap { sideways: reach as f32, ..Snap::ANYWHERE };
        let mut place = ground.locate(near.point(), snap, admits)?;
        // The mesh looks up points that are rounded to `f32`.
        if place.at.distance(near.at) <= near.at.magnitude() * 3e-7 {
            place = Self::slide_on(ground, body, place, near.at);
        }
        Some(Self::spot(ground, place))
    }

    #[inline]
    fn slide(&self, body: Body, from: Spot, to: Vec2, _: f32) -> Spot {
        let ground = self.ground_for(body);
        Self::spot(ground, Self::slide_on(ground, body, place_of(from), to))
    }

    fn is_clear(&self, body: Body, from: Spot, to: Point) -> bool {
        let (ground, end) = (self.ground_for(body), plan(to));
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
        let (ground, least) = (self.ground_for(body), self.least_price(body));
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
