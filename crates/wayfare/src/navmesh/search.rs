//! A reusable, resumable search for paths.

mod nearest;
mod shortcut;

use super::{
    NavMesh, NavPath, NavQuery, TakenLink,
    ground::{Place, Point, plan},
    height::Profile,
    links::Owner,
    locate::Snap,
    refine::Pivot,
    router::Router,
    walkable::Walkable,
};
use crate::{
    Change, Error, ErrorKind, Filter, Result, Status, Version,
    geometry::{
        Bounds, Vec2,
        coordinates::{checked, checked_size, distance, inward, outward},
    },
    search::after_restarts,
};
use nearest::Rivals;
use std::sync::Arc;

/// Failing is worse than starting a little way off, so a start snaps from further than a goal.
const START_SNAP: f32 = 4.0;

/// The memory for one search at a time. Once warm, it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct NavSearch<const D: usize> {
    router: Router,
    request: Option<Request<D>>,
    filter: Filter,
    /// How often a change to the mesh has cut the search short.
    restarts: u32,
    /// The ground that a suspended search began on. It goes on there, and is checked at its end.
    snapshot: Option<Arc<Walkable>>,
    /// The expansions since it was begun, and the polygons that had been swept by then.
    expanded: u64,
    swept_before: u64,
    rivals: Rivals<D>,
    profile: Profile,
    path: NavPath<D>,
}

/// Enough to start again if the mesh changes.
#[derive(Clone, Copy, Debug)]
struct Request<const D: usize> {
    from: [f32; D],
    to: [f32; D],
    query: NavQuery<'static>,
    /// Of the mesh when the search was last resumed, once it has begun without fault.
    version: Option<Version>,
}

impl<const D: usize> NavSearch<D> {
    /// Empty memory, which grows with what the searches touch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cheapest path, or a partial one to the reachable point nearest the goal. Fails if the
    /// start is too far from the mesh.
    pub fn find_path(
        &mut self,
        mesh: &NavMesh<D>,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
        query: &NavQuery,
    ) -> Result<&NavPath<D>> {
        self.ask(mesh, from.into(), to.into(), query)?;
        self.resume(mesh, u64::MAX)
    }

    /// Sets up [`find_path`](Self::find_path), to be run by [`resume`](Self::resume).
    pub fn begin(
        &mut self,
        mesh: &NavMesh<D>,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
        query: &NavQuery,
    ) -> Result<()> {
        self.ask(mesh, from.into(), to.into(), query)?;
        let is_suspended = self.path.status == Status::OutOfBudget;
        self.snapshot = is_suspended.then(|| Arc::clone(&mesh.walkables[query.size]));
        Ok(())
    }

    fn ask(
        &mut self,
        mesh: &NavMesh<D>,
        from: [f32; D],
        to: [f32; D],
        query: &NavQuery,
    ) -> Result<()> {
        self.filter.copy_from(query.filter);
        self.rivals.goals.clear();
        (self.restarts, self.expanded, self.swept_before) = (0, 0, self.router.swept());
        let NavQuery { size, snap, height_tolerance, .. } = *query;
        let query = NavQuery { size, snap, height_tolerance, ..NavQuery::default() };
        self.restart(mesh, Request { from, to, query, version: None })
    }

    /// Searches on for at most `steps` expansions. The path does not depend on how the steps are
    /// shared out, and is right for the mesh as it is now. If an edit bears on the search, it starts
    /// again, and so can fail as [`begin`](Self::begin) does. Each further restart doubles the
    /// steps, so that a search ends however often the mesh changes.
    pub fn resume(&mut self, mesh: &NavMesh<D>, steps: u64) -> Result<&NavPath<D>> {
        let request = self.request.ok_or_else(|| Error::invalid("no search has been begun"))?;
        if !self.rivals.goals.is_empty() {
            return self.resume_nearest(mesh, request, steps).map(|()| &self.path);
        }
        let (now, is_suspended) = (mesh.version(), self.path.status == Status::OutOfBudget);
        match request.version {
            Some(last) if last == now => {}
            Some(_) if is_suspended && self.is_current(mesh) => {
                self.request = Some(Request { version: Some(now), ..request });
            }
            version => {
                self.restarts += u32::from(version.is_some() && is_suspended);
                self.restart(mesh, request)?;
            }
        }
        if self.advance(mesh, request.query, steps)? && !self.catch_up(mesh, request) {
            self.restarts += 1;
            self.restart(mesh, request)?;
            self.advance(mesh, request.query, steps)?;
        }
        Ok(&self.path)
    }

    /// Whether no edit has touched what a suspended search has explored, or else the path that it found.
    pub fn is_current(&self, mesh: &NavMesh<D>) -> bool {
        if !self.rivals.goals.is_empty() && self.path.status == Status::OutOfBudget {
            return self.rivals.version == mesh.version();
        }
        let (Some(snapshot), Some(Request { version: Some(last), .. })) =
            (&self.snapshot, self.request)
        else {
            return self.path.status != Status::OutOfBudget && mesh.is_current(&self.path);
        };
        let Some(changes) = mesh.changes_since(last) else { return false };
        let mut changes = changes.filter(|change| change.closes || change.opens).peekable();
        changes.peek().is_none() || {
            let explored = self.router.explored(snapshot);
            !changes.any(|change| Bounds::flat(change.bounds.map(Into::into)).touches(&explored))
        }
    }

    /// The answer that the last call gave.
    pub fn path(&self) -> &NavPath<D> {
        &self.path
    }

    /// What it has done since it was begun, in units of about one expansion.
    pub(super) fn work(&self) -> u64 {
        self.expanded + (self.router.swept() - self.swept_before) / 5
    }

    pub(super) fn into_path(self) -> NavPath<D> {
        self.path
    }

    /// Tells whether the search ended in this call.
    fn advance(&mut self, mesh: &NavMesh<D>, query: NavQuery, steps: u64) -> Result<bool> {
        let (snapshot, steps) = (self.snapshot.take(), after_restarts(steps, self.restarts));
        let (walkable, mut left) =
            (snapshot.as_deref().map_or_else(|| mesh.walkable(query.size), Ok)?, steps);
        let has_ended = self.router.resume(walkable, &mut left);
        self.expanded += steps - left;
        if has_ended {
            self.write_path(walkable, query.height_tolerance);
        } else if self.path.status == Status::OutOfBudget {
            self.snapshot = snapshot.or_else(|| Some(Arc::clone(&mesh.walkables[query.size])));
        }
        Ok(has_ended)
    }

    /// Tells whether the path just found is also right after the edits since the search began:
    /// nothing has closed on it, and nothing has opened where a cheaper one could pass.
    fn catch_up(&mut self, mesh: &NavMesh<D>, request: Request<D>) -> bool {
        if self.path.version == mesh.version() {
            return true;
        }
        let Some(mut changes) = mesh.changes_since(self.path.version) else { return false };
        let could_gain = self.could_gain(mesh, request);
        let holds = mesh.is_current(&self.path)
            && !changes.any(|change| change.opens && could_gain(change));
        self.path.version = mesh.version();
        holds
    }

    /// Tells whether a path that is cheaper than the one just found could pass through an opening.
    fn could_gain(
        &mut self,
        mesh: &NavMesh<D>,
        Request { from, to, query, .. }: Request<D>,
    ) -> impl Fn(&Change) -> bool + use<D> {
        let rate = self.least_rate(mesh, query);
        let ends = [from, to].map(|end| plan(inward(end)));
        let NavPath { status, cost, ref points, .. } = self.path;
        let moved = 2.0 * (distance(from, points[0]) + distance(to, points[points.len() - 1]));
        move |change| {
            let [[left, low], [right, high]] = change.bounds.map(|corner| corner.map(f64::from));
            let gap =
                |at: Vec2| at.distance(Vec2::new(at.x.clamp(left, right), at.y.clamp(low, high)));
            status != Status::Complete || (gap(ends[0]) + gap(ends[1]) - moved) * rate <= cost
        }
    }

    /// What a unit of distance on the ground costs at least.
    fn least_rate(&mut self, mesh: &NavMesh<D>, query: NavQuery) -> f64 {
        let (prices, walkable) = (&mut self.router.prices, &mesh.walkables[query.size]);
        prices.set(walkable, &mesh.terrain, &self.filter);
        prices.least.min(walkable.links.least_rate * prices.least_for_links)
    }

    fn restart(&mut self, mesh: &NavMesh<D>, request: Request<D>) -> Result<()> {
        (self.request, self.snapshot) = (Some(Request { version: None, ..request }), None);
        self.clear_path();
        let Request { from, to, query, .. } = request;
        let (from, to) = (checked("the start", from)?, checked("the goal", to)?);
        let walkable = mesh.walkable(query.size)?;
        let snap = snap_for(walkable, &query)?;
        if query.height_tolerance.is_nan() || query.height_tolerance < 0.0 {
            return Err(Error::invalid("the height tolerance must be 0 or more"));
        }
        (self.path.version, self.path.leeway) =
            (mesh.version(), query.height_tolerance + walkable.ground.size.step);
        if mesh.indexed.is_none() || self.look_up(mesh, request, snap).is_none() {
            self.clear_path();
            self.router.prices.set(walkable, &mesh.terrain, &self.filter);
            let (ground, allows) = (&walkable.ground, self.router.prices.allows(&walkable.ground));
            let start = ground.locate(from, snap.times(START_SNAP), allows);
            let start =
                start.ok_or_else(|| off_mesh::<D>(walkable, from, snap.times(START_SNAP)))?;
            self.router.ceiling = self.rivals.ceiling();
            self.router.begin(walkable, start, to, ground.locate(to, snap, allows));
        }
        self.request = Some(Request { version: Some(mesh.version()), ..request });
        Ok(())
    }

    fn clear_path(&mut self) {
        self.path.points.clear();
        self.path.links.clear();
        (self.path.status, self.path.cost, self.path.length) = (Status::OutOfBudget, 0.0, 0.0);
    }

    fn write_path(&mut self, walkable: &Walkable, height_tolerance: f32) {
        let Self { router, profile, path, .. } = self;
        let drapes = D == 3 && height_tolerance < f32::INFINITY && !walkable.ground.is_level();
        path.points.push(outward(router.turns[0].point));
        for (index, leg) in router.turns.windows(2).enumerate() {
            let (from, to) = (&leg[0], &leg[1]);
            path.cost += to.cost;
            if let Pivot::Takeoff { stop } = from.pivot {
                let given = &walkable.links.given[walkable.links.lane(stop).link];
                let link = if let Owner::Handle(id) = given.owner { Some(id) } else { None };
                path.links.push(TakenLink {
                    point: path.points.len() - 1,
                    link,
                    tag: given.link.tag,
                });
                path.points.push(outward(to.point));
                continue;
            }
            if drapes {
                let homes = if index == 0 { &router.homes[..] } else { &[from.place.polygon] };
                let heights = [from.point[2], to.point[2]];
                _ = homes.iter().any(|&polygon| {
                    let start = Place { polygon, ..from.place };
                    profile.measure(
                        &walkable.ground,
                        start,
                        to.place.at,
                        heights,
                        height_tolerance / 16.0,
                    )
                });
                profile.simplify(height_tolerance, |[share, height]| {
                    let [x, y] = from.place.at.lerp(to.place.at, share.into()).to_f32();
                    path.extend([x, y, height], height_tolerance);
                });
            }
            path.extend(to.point, height_tolerance);
        }
        if path.points.len() == 1 {
            path.points.push(path.points[0]);
        }
        path.length = path.points.windows(2).map(|leg| distance(leg[0], leg[1])).sum();
        path.status = router.status;
    }
}

impl<const D: usize> NavPath<D> {
    /// Walks on to a point, in place of the last one if that is no bend.
    #[inline]
    fn extend(&mut self, point: Point, height_tolerance: f32) {
        let count = self.points.len();
        if inward(self.points[count - 1]) == point {
            return;
        }
        if let [.., before, last] = self.points[..]
            && self.links.last().is_none_or(|link| link.point + 2 < count)
            && lies_between([inward(before), inward(last), point], height_tolerance / 16.0)
        {
            self.points.pop();
        }
        self.points.push(outward(point));
    }
}

/// Whether the middle point is on the line between the others, as far as rounding can tell.
#[inline]
fn lies_between([from, middle, to]: [Point; 3], height_tolerance: f32) -> bool {
    let (whole, part) = (plan(to) - plan(from), plan(middle) - plan(from));
    let rounding = plan(middle).magnitude() * f64::from(f32::EPSILON);
    let (aside, squared) = (whole.cross(part), whole.dot(whole));
    aside * aside <= rounding * rounding * squared && {
        let share = (part.dot(whole) / squared) as f32;
        (0.0..=1.0).contains(&share)
            && (from[2] + (to[2] - from[2]) * share - middle[2]).abs() <= height_tolerance
    }
}

pub(super) fn snap_for(walkable: &Walkable, query: &NavQuery) -> Result<Snap> {
    Ok(match query.snap {
        None => Snap::near(walkable.ground.size),
        Some(f32::INFINITY) => Snap::ANYWHERE,
        Some(far) => Snap::within(checked_size("the snap distance", far)?),
    })
}

#[cold]
fn off_mesh<const D: usize>(walkable: &Walkable, start: Point, snap: Snap) -> Error {
    let (ground, given) = (&walkable.ground, outward::<D>(start));
    if ground.locate(start, snap, |_| true).is_some() {
        let message = format!("the start {given:?} is on terrain that the filter forbids");
        return Error::new(ErrorKind::Blocked, message);
    }
    let message = match ground.nearest(start, |_| true).map(|place| ground.point(place)) {
        Some(nearest) => format!(
            "the start {given:?} is off the navmesh, whose nearest point is {:?}, {:.2} away",
            outward::<D>(nearest),
            distance(start, nearest)
        ),
        None => format!("the navmesh has no room for an agent of radius {}", ground.size.radius),
    };
    Error::new(ErrorKind::OffMap, message)
}
