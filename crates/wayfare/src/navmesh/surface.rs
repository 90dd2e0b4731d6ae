//! Questions about the surface, other than paths.

use super::{
    NavMesh,
    flood::Flood,
    ground::{Ground, Place, plan},
    islands::IslandSet,
    locate::Snap,
    prices::Prices,
    route::Engine,
    sweep::Sweep,
    walkable::Walkable,
};
use crate::{
    Filter, Kind,
    geometry::{
        Vec2,
        coordinates::{inward, is_in_range, outward},
    },
};

/// A navmesh as one size of agent with one filter finds it. Forbidden terrain is a wall.
///
/// The methods that take `&mut self` keep their memory here, and allocate nothing once warm. A
/// point that is not finite is near nothing, and a move towards it goes nowhere.
#[derive(Clone, Debug)]
pub struct Surface<'a, const D: usize> {
    pub(super) walkable: &'a Walkable,
    pub(super) prices: Prices,
    snap: Snap,
    sweep: Sweep,
    pub(super) engine: Engine,
    islands: IslandSet,
    homes: [Vec<u32>; 2],
    pub(super) weights: Vec<(f64, u32)>,
    pub(super) ring: Vec<Vec2>,
}

/// A point on the mesh. It remembers its polygon, which spares the next question a search; if the
/// mesh has changed there since, the point is looked up again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Location<const D: usize> {
    point: [f32; D],
    place: Place,
    /// Of the polygon.
    stamp: u32,
}

impl<const D: usize> Location<D> {
    /// Where it is.
    pub fn point(&self) -> [f32; D] {
        self.point
    }

    /// The [`index`](super::Polygon::index) of its polygon.
    pub fn polygon(&self) -> usize {
        self.place.polygon as usize
    }
}

/// A point on a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit<const D: usize> {
    /// Where it is.
    pub location: Location<D>,
    /// Level, of length 1, and pointing from the wall into the mesh.
    pub normal: [f32; D],
    /// How far away it is on the ground plane.
    pub distance: f32,
}

impl<'a, const D: usize> Surface<'a, D> {
    pub(super) fn new(mesh: &'a NavMesh<D>, size: usize, filter: &Filter, snap: Snap) -> Self {
        let walkable = &*mesh.walkables[size];
        let mut prices = Prices::default();
        prices.set(walkable, &mesh.terrain, filter);
        let (sweep, engine, islands, homes, weights, ring) = Default::default();
        Self { walkable, prices, snap, sweep, engine, islands, homes, weights, ring }
    }

    pub(super) fn ground(&self) -> &'a Ground {
        &self.walkable.ground
    }

    #[inline]
    pub(super) fn location(&self, place: Place) -> Location<D> {
        Location {
            point: outward(self.ground().point(place)),
            place,
            stamp: self.ground().polygon(place.polygon).stamp,
        }
    }

    #[inline]
    pub(super) fn place(&self, location: Location<D>) -> Option<Place> {
        let (ground, place) = (self.ground(), location.place);
        let holds = ground.still_has(place.polygon, location.stamp)
            && self.prices.allows(ground)(place.polygon);
        if holds { Some(place) } else { Some(self.nearest(location.point)?.place) }
    }

    #[inline]
    fn locate_within(&self, point: [f32; D], snap: Snap) -> Option<Location<D>> {
        let ground = self.ground();
        let point = is_in_range(&point).then(|| inward(point))?;
        Some(self.location(ground.locate(point, snap, self.prices.allows(ground))?))
    }

    /// The point of the mesh that a point belongs to, however far away. In 3D it prefers the floor
    /// under the point to a nearer one overhead.
    pub fn nearest(&self, point: impl Into<[f32; D]>) -> Option<Location<D>> {
        self.locate_within(point.into(), Snap::ANYWHERE)
    }

    /// [`nearest`](Self::nearest), if that is within the query's snap distance.
    pub fn locate(&self, point: impl Into<[f32; D]>) -> Option<Location<D>> {
        self.locate_within(point.into(), self.snap)
    }

    /// The kind of terrain at a location.
    pub fn kind_at(&self, location: Location<D>) -> Option<Kind> {
        Some(self.ground().polygon(self.place(location)?.polygon).kind)
    }

    /// The first wall on the way straight towards `to`, or `None` if the way is clear. The ray
    /// follows the floor that it starts on, so the height of `to` plays no part.
    pub fn raycast(&self, from: Location<D>, to: impl Into<[f32; D]>) -> Option<Hit<D>> {
        let (ground, to) = (self.ground(), to.into());
        let (from, to) = (self.place(from)?, is_in_range(&to).then(|| plan(inward(to)))?);
        let blocked = ground.walk(from, to, self.prices.on(ground), |_| {}).err()?;
        Some(self.hit(from, blocked.edge, from.at.lerp(to, blocked.share)))
    }

    #[inline]
    fn hit(&self, from: Place, edge: u32, at: Vec2) -> Hit<D> {
        let ground = self.ground();
        let [start, end] = ground.ends(edge);
        let [x, y] = (end - start).left().unit().to_f32();
        let place =
            ground.settle(Place { at, polygon: ground.edge(edge).polygon }, |depth| depth >= 0.0);
        let distance = from.at.distance(at) as f32;
        Hit { location: self.location(place), normal: outward([x + 0.0, y + 0.0, 0.0]), distance }
    }

    /// Moves straight towards `to`, and along any walls in the way for as long as that comes nearer.
    pub fn slide(&self, from: Location<D>, to: impl Into<[f32; D]>) -> Location<D> {
        let (ground, to) = (self.ground(), to.into());
        let Some(place) = self.place(from).filter(|_| is_in_range(&to)) else { return from };
        self.location(ground.slide(place, plan(inward(to)), self.prices.on(ground)))
    }

    /// The nearest wall on this floor, if one is within `reach`. The mesh's walls stand the agent's
    /// radius from the level's.
    pub fn nearest_wall(&mut self, from: Location<D>, reach: f32) -> Option<Hit<D>> {
        let (ground, from) = (self.ground(), self.place(from)?);
        let allows = self.prices.allows(ground);
        ground.homes(from, allows, &mut self.homes[0]);
        let (mut reach, mut nearest) = (f64::from(reach), None);
        // The nearest wall is always in sight, so a sweep finds it without leaving the floor.
        let mut could_hide_nearer = |edge| {
            let [start, end] = ground.ends(edge);
            let at = from.at.nearest_on(start, end);
            let (distance, is_open) =
                (at.distance(from.at), ground.across(edge).is_some_and(allows));
            if distance <= reach && !is_open {
                (reach, nearest) = (distance, Some((edge, at)));
            }
            distance <= reach && is_open
        };
        let homes = self.homes[0].iter().copied();
        homes
            .clone()
            .flat_map(|home| ground.ring(home))
            .for_each(|edge| _ = could_hide_nearer(edge));
        self.sweep
            .look(self.walkable.eye(from.at, None), homes, &mut |edge, _| could_hide_nearer(edge));
        nearest.map(|(edge, at)| self.hit(from, edge, at))
    }

    /// Whether there is a complete path. It takes no search, unless the filter forbids something.
    pub fn is_reachable(&mut self, from: Location<D>, to: Location<D>) -> bool {
        let (Some(from), Some(to)) = (self.place(from), self.place(to)) else { return false };
        let (ground, [starts, goals]) = (&self.walkable.ground, &mut self.homes);
        ground.homes(from, self.prices.allows(ground), starts);
        ground.homes(to, self.prices.allows(ground), goals);
        self.islands.fill(self.walkable, starts);
        let is_joined = goals.iter().any(|&polygon| self.islands.holds(ground, polygon));
        if !is_joined || !self.prices.forbids {
            return is_joined;
        }
        let flood = Flood { walkable: self.walkable, prices: &self.prices, toward: to.at, goals };
        flood.begin(&mut self.engine, starts);
        flood.run(&mut self.engine, &mut { u64::MAX });
        self.engine.arrival().is_some()
    }
}

impl<const D: usize> Surface<'_, D> {
    fn rounding_at(&self, point: [f32; D]) -> f32 {
        let rounding = 4.0 * f32::EPSILON * point[0].abs().max(point[D - 1].abs());
        1e-3 * self.ground().size.radius + rounding
    }

    /// Whether there is a straight line between two points that lie at most `sideways` off the mesh.
    fn has_line(&self, from: [f32; D], to: [f32; D], sideways: f32) -> bool {
        let [from, to] =
            [from, to].map(|end| self.locate_within(end, Snap { sideways, ..self.snap }));
        let (Some(from), Some(to)) = (from, to) else { return false };
        self.ground().line_cost(from.place, to.place, self.prices.on(self.ground())).is_some()
    }
}

/// Both ends must lie within the snap distance of the mesh, and the line must stay on one floor.
impl<const D: usize> crate::Sight<D> for Surface<'_, D> {
    fn is_clear(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.has_line(from, to, self.snap.sideways)
    }

    fn is_walkable(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.has_line(from, to, self.rounding_at(to))
    }

    fn floor_height(&self, near: [f32; D]) -> Option<f32> {
        Some(inward(self.locate(near)?.point)[2])
    }

    fn is_walkable_when_empty(&self, from: [f32; D], to: [f32; D]) -> bool {
        let reach = self.rounding_at(to).into();
        let [from, to] = [from, to]
            .map(inward)
            .map(|end| self.walkable.locate_uncarved(plan(end), end[2], reach));
        let ground = &self.walkable.base.ground;
        from.zip(to).is_some_and(|(from, to)| ground.line_cost(from, to, |_| 1.0).is_some())
    }
}

impl Surface<'_, 3> {
    /// The height of the floor straight under a point or, failing that, over it.
    pub fn height_at(&self, point: impl Into<[f32; 3]>) -> Option<f32> {
        let column = Snap { sideways: 0.0, ..Snap::ANYWHERE };
        Some(self.locate_within(point.into(), column)?.point[1])
    }
}
