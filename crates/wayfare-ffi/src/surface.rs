//! Questions other than paths.

use crate::{
    error::{Failure, Result, WfResult, guard},
    grid::cell_under,
    map::WfMap,
    objects::read,
    pointers::{Out, distance, point, widen},
    query::{Query, WfQuery},
};
use wayfare::{
    navmesh::{Hit, Location, Surface},
    waypoints::GraphSearch,
};

/// A place that was looked for on a navmesh. If none was found, all is zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WfHit {
    /// Where it is.
    pub position: [f32; 3],
    /// At a wall, the level direction from it into the navmesh.
    pub normal: [f32; 3],
    /// At a wall, how far away it is on the ground plane.
    pub distance: f32,
    /// The terrain there.
    pub kind: u8,
    /// Whether there is such a place.
    pub found: bool,
}

fn place<const D: usize>(surface: &Surface<D>, location: Option<Location<D>>) -> WfHit {
    location.map_or_else(WfHit::default, |location| WfHit {
        position: widen(location.point()),
        kind: surface.kind_at(location).unwrap_or_default(),
        found: true,
        ..WfHit::default()
    })
}

fn wall<const D: usize>(surface: &Surface<D>, hit: Option<Hit<D>>) -> WfHit {
    hit.map_or_else(WfHit::default, |Hit { location, normal, distance }| WfHit {
        normal: widen(normal),
        distance,
        ..place(surface, Some(location))
    })
}

unsafe fn located<const D: usize>(
    surface: &Surface<D>,
    pointer: *const f32,
    name: &str,
) -> Result<Location<D>> {
    let point = point::<D>(pointer, name)?;
    surface.locate(point).ok_or_else(|| {
        Failure::new(WfResult::WfOffMap, format!("{name} {point:?} is off the navmesh"))
    })
}

/// The body of a function that answers with a hit.
macro_rules! ask {
    ($navmesh:ident, $query:ident, $hit:ident, $surface:pat => $answer:expr) => {
        guard(|| {
            let (out, query) = (Out::new($hit, "hit")?, Query::read($query)?);
            out.set(navmesh!(&*read($navmesh)?, mesh => {
                let $surface = mesh.surface_for(&query.on_navmesh())?;
                $answer
            }))
        })
    };
}

/// The point of a navmesh that a position belongs to, however far away. In 3D it prefers the floor
/// under the position to a nearer one overhead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_nearest(
    navmesh: *const WfMap,
    position: *const f32,
    query: *const WfQuery,
    hit: *mut WfHit,
) -> WfResult {
    ask!(navmesh, query, hit, surface => {
        place(&surface, surface.nearest(point::<D>(position, "position")?))
    })
}

/// The nearest point of a navmesh, if it is within the query's `snap`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_locate(
    navmesh: *const WfMap,
    position: *const f32,
    query: *const WfQuery,
    hit: *mut WfHit,
) -> WfResult {
    ask!(navmesh, query, hit, surface => {
        place(&surface, surface.locate(point::<D>(position, "position")?))
    })
}

/// The height of a 3D navmesh's floor straight under a position or, failing that, over it. It is NaN
/// if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_height_at(
    navmesh: *const WfMap,
    position: *const f32,
    query: *const WfQuery,
    height: *mut f32,
) -> WfResult {
    guard(|| {
        let (out, query, map) = (Out::new(height, "height")?, Query::read(query)?, read(navmesh)?);
        let surface = navmesh3!(&*map).surface_for(&query.on_navmesh())?;
        out.set(surface.height_at(point::<3>(position, "position")?).unwrap_or(f32::NAN))
    })
}

/// The first wall on the way straight towards `to`, along the floor that `from` is on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_raycast(
    navmesh: *const WfMap,
    from: *const f32,
    to: *const f32,
    query: *const WfQuery,
    hit: *mut WfHit,
) -> WfResult {
    ask!(navmesh, query, hit, surface => {
        wall(&surface, surface.raycast(located(&surface, from, "from")?, point::<D>(to, "to")?))
    })
}

/// Where a move towards `to` ends that slides along walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_slide(
    navmesh: *const WfMap,
    from: *const f32,
    to: *const f32,
    query: *const WfQuery,
    hit: *mut WfHit,
) -> WfResult {
    ask!(navmesh, query, hit, surface => {
        let end = surface.slide(located(&surface, from, "from")?, point::<D>(to, "to")?);
        place(&surface, Some(end))
    })
}

/// The nearest edge of the navmesh on this floor, within `reach`. The level's wall is a radius further.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_nearest_wall(
    navmesh: *const WfMap,
    from: *const f32,
    reach: f32,
    query: *const WfQuery,
    hit: *mut WfHit,
) -> WfResult {
    ask!(navmesh, query, hit, mut surface => {
        let from = located(&surface, from, "from")?;
        let found = surface.nearest_wall(from, distance(reach, "reach")?);
        wall(&surface, found)
    })
}

/// A point anywhere on a navmesh, evenly by area, and the same for the same seed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_random_point(
    navmesh: *const WfMap,
    seed: u64,
    query: *const WfQuery,
    hit: *mut WfHit,
) -> WfResult {
    ask!(navmesh, query, hit, mut surface => {
        let found = surface.random_point(seed);
        place(&surface, found)
    })
}

/// A random point in a circle, which can be walked to from its centre without leaving it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_random_point_near(
    navmesh: *const WfMap,
    center: *const f32,
    radius: f32,
    seed: u64,
    query: *const WfQuery,
    hit: *mut WfHit,
) -> WfResult {
    ask!(navmesh, query, hit, mut surface => {
        let center = located(&surface, center, "center")?;
        let found = surface.random_point_near(center, distance(radius, "radius")?, seed);
        place(&surface, Some(found))
    })
}

/// Whether there is a way between two points, with no search unless a filter forbids something or
/// the map is a graph. On a grid only walls count, for a unit of one cell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_is_reachable(
    map: *const WfMap,
    from: *const f32,
    to: *const f32,
    query: *const WfQuery,
    is_reachable: *mut bool,
) -> WfResult {
    guard(|| {
        let query = Query::read(query)?;
        Out::new(is_reachable, "is_reachable")?.set(match &*read(map)? {
            WfMap::Grid(grid) => {
                let from = cell_under(grid, point(from, "from")?)?;
                let to = grid.cell_at(point::<2>(to, "to")?);
                to.is_some_and(|to| grid.is_reachable(from, to))
            }
            map @ (WfMap::Graph2(_) | WfMap::Graph3(_)) => graph!(map, graph => {
                let (from, to) = (point::<D>(from, "from")?, point::<D>(to, "to")?);
                query.on_graph(|query| GraphSearch::new().distance(graph, from, to, query))?.is_finite()
            }),
            map => navmesh!(map, mesh => {
                let mut surface = mesh.surface_for(&query.on_navmesh())?;
                let from = located(&surface, from, "from")?;
                let to = surface.locate(point::<D>(to, "to")?);
                to.is_some_and(|to| surface.is_reachable(from, to))
            }),
        })
    })
}
