//! Agents on a waypoint graph, with or without a [`Sight`] that knows the walls.

use super::{Graph, GraphPath, GraphQuery, GraphSearch, LinkId};
use crate::{
    Change, Footprint, Outline, Result, Sight, Status, Version,
    geometry::{
        Vec2,
        coordinates::{Point, distance, inward, outward},
    },
    index::Index,
    map::{Body, Corner, Navigator, Passage, Post, Route, Spot, Trip},
    sight::Veto,
};

/// The units of work that a turn of the search takes, its expansions, and the turns in a slice.
const TURN: u32 = 25;
const EXPANSIONS: u64 = 32;
const TURNS: u32 = 8;
/// The units of work for joining both ends to the graph, and for one look through a sight.
const JOINING: u32 = 20;
const LOOK: u32 = 3;
/// A way round posts is sought in a copy of the graph. On one of more links than this, copying would
/// hold up a frame, so agents wait instead.
const MOST_COPIED: usize = 20_000;
/// A link that rises more than this for its length on the ground is a ladder or a lift.
const STEEPEST: f64 = 2.0;
/// The cosine and sine of each angle by which a blocked move is turned, to find a way along the wall.
const SWERVES: [[f64; 2]; 4] = [[0.96, 0.28], [0.8, 0.6], [0.6, 0.8], [0.28, 0.96]];
/// Free ground is sought in so many rings, each this much wider than the last.
const RINGS: usize = 24;
const RING_GROWTH: f64 = 1.4;
/// In radii. A destination that is this near to free ground can be reached.
const LANDING: f64 = 1.5;
/// How many times a move that no turn frees is halved.
const HALVINGS: usize = 3;

/// A graph together with the walls that it lies among, for a [`Crowd`](crate::crowd::Crowd) to walk
/// on. [`Graph::with_sight`] makes one.
#[derive(Clone, Copy)]
pub struct Sighted<'a, const D: usize> {
    graph: &'a Graph<D>,
    sight: Option<&'a dyn Sight<D>>,
}

impl<const D: usize> Graph<D> {
    /// Gives agents walls: they join the graph and step aside only where `sight` allows, so it
    /// should be that of the widest of them. A link that it does not see along is crossed as a jump.
    pub fn with_sight<'a>(&'a self, sight: &'a dyn Sight<D>) -> Sighted<'a, D> {
        Sighted { graph: self, sight: Some(sight) }
    }

    /// Whether a link is a jump or a teleporter, which is not walked along; see [`Link::cost`].
    ///
    /// [`Link::cost`]: super::Link::cost
    pub fn is_jump(&self, link: LinkId) -> bool {
        self.link(link).is_ok_and(|link| !self.store.is_walked(link))
    }

    fn blind(&self) -> Sighted<'_, D> {
        Sighted { graph: self, sight: None }
    }
}

#[derive(Default)]
pub(crate) struct Plan<const D: usize> {
    search: GraphSearch<D>,
    has_begun: bool,
    /// The graph without what posts stand on, if there are any.
    detours: Option<Box<Graph<D>>>,
}

impl<const D: usize> Sighted<'_, D> {
    fn prices(&self, body: Body) -> impl Iterator<Item = f32> {
        let kinds = self.graph.terrain.in_use();
        kinds.filter_map(move |kind| body.filter.price(kind, self.graph.cost(kind)))
    }

    fn sees(&self, body: Body, from: Point, to: Point) -> bool {
        let [from, to] = [from, to].map(outward);
        self.sight.is_none_or(|sight| {
            if body.is_ghost {
                sight.is_walkable_when_empty(from, to)
            } else {
                sight.is_walkable(from, to)
            }
        })
    }

    fn can_stand(&self, body: Body, spot: Spot) -> bool {
        self.sees(body, spot.point(), spot.point())
    }

    /// Places in ever wider rings, as far as `reach`.
    fn around(&self, body: Body, near: Spot, reach: f64) -> impl Iterator<Item = Spot> {
        let usual = self.graph.network.usual_length;
        let first = if body.radius > 0.0 { f64::from(body.radius) / 8.0 } else { usual / 256.0 };
        let first = if reach <= f64::from(body.radius) { first.max(0.7 * reach) } else { first };
        let radii = std::iter::successors(Some(first), |radius| Some(radius * RING_GROWTH));
        let ring = |radius: f64| {
            let ways = [[1.0, 0.0], [0.7, 0.7]].map(|[x, y]| Vec2::new(x, y) * radius);
            ways.into_iter().flat_map(|way| [way, way.left(), -way, -way.left()])
        };
        let ways = radii.take(RINGS).take_while(move |&radius| radius <= reach).flat_map(ring);
        ways.map(move |way| Spot { at: near.at + way, ..near })
    }

    /// About the nearest place where the body can stand: in the open, or else on the graph.
    #[cold]
    fn way_out(&self, body: Body, near: Spot, reach: f64) -> Option<Spot> {
        let gap = |spot: Spot| spot.at.distance(near.at);
        // Agents who explore ask at every stride, and only about what is right beside them.
        let is_beside = reach <= f64::from(body.radius);
        let on_graph = if is_beside { None } else { self.nearest_on_graph(body, near) };
        let on_graph = on_graph.filter(|&spot| gap(spot) <= reach);
        let mut places = self.around(body, near, on_graph.map_or(reach, gap));
        places.find(|&spot| self.can_stand(body, spot)).or(on_graph)
    }

    fn nearest_on_graph(&self, body: Body, near: Spot) -> Option<Spot> {
        let (at, query) = (outward(near.point()), GraphQuery { filter: body.filter, sight: None });
        let beside = self.graph.nearest_on_link(at, &query).ok()?;
        let waypoint = self.graph.nearest_waypoint(at, &query).ok()?;
        let waypoint = waypoint.map(|id| self.graph.store.waypoints[id].waypoint.position);
        let places = beside.map(|point| point.position).into_iter().chain(waypoint);
        places.map(|at| Spot::near(inward(at))).find(|&spot| self.can_stand(body, spot))
    }

    /// A trip's destination, or a place beside it if the body has no room there.
    fn landing(&self, Trip { body, to, .. }: Trip) -> Point {
        let (goal, ghost) = (Spot::near(to), Body { is_ghost: true, ..body });
        if self.can_stand(body, goal) {
            return to;
        }
        let is_in_wall = !self.can_stand(ghost, goal);
        let mut places = self.around(body, goal, LANDING * f64::from(body.radius));
        let serves = |&spot: &Spot| {
            self.can_stand(body, spot) && (is_in_wall || self.sees(ghost, to, spot.point()))
        };
        places.find(serves).map_or(to, Spot::point)
    }

    /// Gives the work done.
    fn search(&self, plan: &mut Plan<D>, trip: Trip, route: &mut Route) -> Result<u32> {
        let (looks, mut work) = (if self.sight.is_some() { LOOK } else { 0 }, 0);
        let bodies: Vec<_> = trip.posts.iter().map(|post| footprint(post, trip)).collect();
        let is_free = |from, to| !bodies.iter().any(|body| body.blocks(from, to, 0.0, 0.0));
        let sight = |from, to| is_free(from, to) && self.sees(trip.body, inward(from), inward(to));
        let veto = Veto(&sight);
        let sight = self
            .sight
            .map(|own| if own.knows_all_walls() { &sight as &dyn Sight<D> } else { &veto });
        let query = GraphQuery { filter: trip.body.filter, sight };
        if !std::mem::replace(&mut plan.has_begun, true) {
            let [from, to] = [trip.from.point(), self.landing(trip)].map(outward::<D>);
            let links = self.graph.links().len();
            plan.detours = None;
            if self.sight.is_some() && !bodies.is_empty() && links <= MOST_COPIED {
                plan.detours = Some(self.keeping(is_free)?);
                work += links as u32;
            }
            plan.search.begin(plan.detours.as_deref().unwrap_or(self.graph), from, to, &query)?;
            work += JOINING * (1 + looks);
        }
        let graph = plan.detours.as_deref().unwrap_or(self.graph);
        for _ in 0..TURNS {
            work += TURN;
            let path = plan.search.resume_with(graph, EXPANSIONS, &query)?;
            if path.status != Status::OutOfBudget {
                self.write(trip.body, path, route);
                return Ok(work + looks * path.links.len() as u32);
            }
        }
        Ok(work)
    }

    /// A copy of the graph with only the links and the waypoints that are free.
    #[cold]
    fn keeping(&self, is_free: impl Fn([f32; D], [f32; D]) -> bool) -> Result<Box<Graph<D>>> {
        let mut copy = Box::new(self.graph.clone());
        for (id, link) in self.graph.links() {
            let [from, to] = self.graph.store.positions(link);
            if !is_free(from, to) {
                copy.enable_link(id, false)?;
            }
        }
        for (id, _) in self.graph.waypoints().filter(|(_, at)| !is_free(at.position, at.position)) {
            copy.enable_waypoint(id, false)?;
        }
        Ok(copy)
    }

    fn write(&self, body: Body, path: &GraphPath<D>, route: &mut Route) {
        (route.status, route.cost) = (path.status, path.cost);
        let position = |id| self.graph.store.waypoints[id].waypoint.position;
        let links = path.waypoints.windows(2).map(|ends| [ends[0], ends[1]].map(position));
        let mut links = links.zip(&path.links).filter(|([from, to], _)| from != to).peekable();
        for leg in path.points.windows(2).filter(|leg| leg[0] != leg[1]) {
            let link = links.next_if(|(ends, _)| ends == leg).map(|(_, &link)| link);
            let link = link.filter(|&link| !self.is_walked(body, link, leg[0], leg[1]));
            let passage = link.map(|link| Passage {
                link: Some(link),
                tag: self.graph.store.links[link].link.kind.into(),
            });
            route.corners.push(Corner { point: inward(leg[0]), passage });
        }
        path.points.last().into_iter().for_each(|&end| route.push(inward(end)));
    }

    fn is_walked(&self, body: Body, link: LinkId, from: [f32; D], to: [f32; D]) -> bool {
        let [from, to] = [from, to].map(inward);
        let run = distance([from[0], from[1]], [to[0], to[1]]);
        !self.graph.is_jump(link)
            && f64::from((to[2] - from[2]).abs()) <= STEEPEST * run
            && self.sees(body, from, to)
    }
}

/// Where the body's middle cannot be for a post.
fn footprint<const D: usize>(post: &Post, trip: Trip) -> Footprint<D> {
    let ([x, y, height], radius) = (post.foot, post.berth(trip) as f32);
    let rise = 2.0 * (post.radius + trip.body.radius);
    Footprint::new(Outline::Circle { center: [x, y], radius }, [height - rise, height + rise])
}

impl<const D: usize> Navigator<D> for Sighted<'_, D> {
    type Search = Plan<D>;

    fn version(&self) -> Version {
        self.graph.version()
    }

    fn edition(&self) -> u64 {
        self.graph.edition()
    }

    fn visit_changes(&self, since: Version, visit: impl FnMut(Change)) -> bool {
        self.graph.changes_since(since).map(|changes| changes.copied().for_each(visit)).is_some()
    }

    fn has_walls(&self) -> bool {
        self.sight.is_some()
    }

    fn least_price(&self, body: Body) -> f64 {
        f64::from(self.prices(body).fold(1.0, f32::min)) * self.graph.network.least_rate
    }

    fn locate(&self, body: Body, near: Spot, reach: f64) -> Option<Spot> {
        if self.can_stand(body, near) {
            return Some(near);
        }
        self.way_out(body, near, reach)
    }

    /// A sight does not tell which way a wall runs, so this tries some turns to either side.
    fn slide(&self, body: Body, from: Spot, to: Vec2, height: f32) -> Spot {
        let is_free = |spot: &Spot| self.sees(body, from.point(), spot.point());
        let floor =
            |sight: &dyn Sight<D>| sight.floor_height(outward(Spot { at: to, ..from }.point()));
        let height = self.sight.filter(|_| D == 3).and_then(floor).unwrap_or(height);
        let whole = Spot { at: to, height, ..from };
        if is_free(&whole) {
            return whole;
        }
        let step = to - from.at;
        // A link does not tell where along it the floor rises, so its line may have left the floor.
        let rise = (STEEPEST * step.length()) as f32;
        let mut heights =
            [rise, -rise].map(|rise| Spot { height: from.height + rise, ..whole }).into_iter();
        if let Some(spot) = heights.find(|spot| D == 3 && is_free(spot)) {
            return spot;
        }
        // A sight can change with no edit of the graph, and so shut a body in.
        if !self.can_stand(body, from) {
            let out =
                self.way_out(body, from, f64::INFINITY).map_or(step, |spot| spot.at - from.at);
            return Spot { at: from.at + out * (step.length() / out.length()).min(1.0), ..from };
        }
        let swerves = SWERVES.into_iter().flat_map(|[cos, sin]| {
            [sin, -sin].map(|sin| ((step * cos + step.left() * sin) * cos, cos * cos))
        });
        let shares = std::iter::successors(Some(0.5), |share| Some(share * 0.5)).take(HALVINGS);
        let moved = |(step, share): (Vec2, f64)| Spot {
            at: from.at + step,
            height: from.height + (height - from.height) * share as f32,
            ..from
        };
        swerves
            .chain(shares.map(|share| (step * share, share)))
            .map(moved)
            .find(is_free)
            .unwrap_or(from)
    }

    fn is_clear(&self, body: Body, from: Spot, to: Point) -> bool {
        self.sees(body, from.point(), to)
    }

    fn is_cheapest(&self, body: Body, from: Spot, to: Point) -> bool {
        self.prices(body).all(|price| price == 1.0) && self.sees(body, from.point(), to)
    }

    fn begin(&self, search: &mut Plan<D>, _: Trip) {
        search.has_begun = false;
    }

    fn advance(&self, search: &mut Plan<D>, trip: Trip, route: &mut Route) -> u32 {
        self.search(search, trip, route).unwrap_or_else(|_| {
            (route.status, route.cost) = (Status::Partial, 0.0);
            route.push(trip.from.point());
            JOINING
        })
    }
}

/// A graph alone knows of no walls.
impl<const D: usize> Navigator<D> for Graph<D> {
    type Search = Plan<D>;

    fn version(&self) -> Version {
        self.version()
    }

    fn edition(&self) -> u64 {
        self.index().map_or(0, Index::address)
    }

    fn visit_changes(&self, since: Version, visit: impl FnMut(Change)) -> bool {
        self.blind().visit_changes(since, visit)
    }

    fn has_walls(&self) -> bool {
        false
    }

    fn least_price(&self, body: Body) -> f64 {
        self.blind().least_price(body)
    }

    fn locate(&self, _: Body, near: Spot, _: f64) -> Option<Spot> {
        Some(near)
    }

    fn slide(&self, _: Body, from: Spot, to: Vec2, height: f32) -> Spot {
        Spot { at: to, height, ..from }
    }

    fn is_clear(&self, _: Body, _: Spot, _: Point) -> bool {
        true
    }

    fn is_cheapest(&self, body: Body, from: Spot, to: Point) -> bool {
        self.blind().is_cheapest(body, from, to)
    }

    fn begin(&self, search: &mut Plan<D>, trip: Trip) {
        self.blind().begin(search, trip);
    }

    fn advance(&self, search: &mut Plan<D>, trip: Trip, route: &mut Route) -> u32 {
        self.blind().advance(search, trip, route)
    }
}
