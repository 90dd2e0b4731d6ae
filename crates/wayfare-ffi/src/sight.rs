//! The walls that waypoint graphs lie among: another map's, or the engine's own.

use crate::{
    dispatch::wrong_map,
    error::{Result, WfResult, guard, invalid},
    map::WfMap,
    objects::{Object, create, read, read_optional},
    pointers::{List, Out, narrow, point, widen},
    query::{Query, WfQuery},
};
use std::ffi::c_void;
use wayfare::{ConvertedSight, Filter, Sight, waypoints::GraphQuery};

/// Tells whether a body can walk straight between two points, each of three floats, of which the
/// third is 0 in 2D. It may be called from several threads at once, and must return normally.
pub type WfSightCallback =
    Option<unsafe extern "C" fn(from: *const f32, to: *const f32, data: *mut c_void) -> bool>;

/// Tells where a body can walk straight. It gives a waypoint graph its walls.
pub enum WfSight {
    Callback(Callback),
    OfMap { map: *const WfMap, filter: Filter, body: WfQuery },
}

// SAFETY: handles are only numbers, and a callback's maker has promised that it suits any thread.
unsafe impl Send for WfSight {}
// SAFETY: as for `Send`.
unsafe impl Sync for WfSight {}

impl Object for WfSight {
    const NAME: &'static str = "sight";
}

pub struct Callback {
    is_clear: unsafe extern "C" fn(*const f32, *const f32, *mut c_void) -> bool,
    data: *mut c_void,
}

// SAFETY: as for the sight that holds it.
unsafe impl Sync for Callback {}

impl<const D: usize> Sight<D> for Callback {
    fn is_clear(&self, from: [f32; D], to: [f32; D]) -> bool {
        // SAFETY: the callback gets what its type promises.
        unsafe { (self.is_clear)(widen(from).as_ptr(), widen(to).as_ptr(), self.data) }
    }
}

/// Shows the compiler that a sight in `M` dimensions is one in `N`, if they are equal.
fn recast<const M: usize, const N: usize>(sight: impl Sight<M>) -> Result<impl Sight<N>> {
    if M != N {
        return Err(wrong_map(&format!("a sight in {N}D, and this one is in {M}D")));
    }
    Ok(ConvertedSight { sight, convert: |point: [f32; N]| narrow::<M>(widen(point)) })
}

impl WfSight {
    /// Lends this as the core's kind of sight.
    fn lend<const N: usize, T>(&self, work: impl FnOnce(&dyn Sight<N>) -> Result<T>) -> Result<T> {
        match self {
            Self::Callback(callback) => work(callback),
            Self::OfMap { map, filter, body } => match &*read(*map)? {
                WfMap::Grid(grid) => {
                    work(&recast::<2, N>(grid.sight(body.clearance, &body.on_grid(filter))?)?)
                }
                map => {
                    navmesh!(map, mesh => {
                        work(&recast::<D, N>(mesh.surface_for(&body.on_navmesh(filter))?)?)
                    })
                }
            },
        }
    }
}

/// Lends a sight that may be null.
#[inline]
pub fn with_sight<const D: usize, T>(
    sight: *const WfSight,
    work: impl FnOnce(Option<&dyn Sight<D>>) -> Result<T>,
) -> Result<T> {
    match read_optional(sight)? {
        Some(sight) => sight.lend(|sight| work(Some(sight))),
        None => work(None),
    }
}

impl Query {
    #[inline]
    pub fn on_graph<const D: usize, T>(
        &self,
        work: impl FnOnce(&GraphQuery<D>) -> wayfare::Result<T>,
    ) -> Result<T> {
        with_sight(self.given.sight, |sight| {
            Ok(work(&GraphQuery { filter: self.filter(), sight })?)
        })
    }
}

/// Makes a sight that asks the game, as by a raycast of its physics. `data` is passed on to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_sight_create(
    is_clear: WfSightCallback,
    data: *mut c_void,
    sight: *mut *mut WfSight,
) -> WfResult {
    create(sight, || {
        let is_clear = is_clear.ok_or_else(|| invalid("is_clear is null"))?;
        Ok(WfSight::Callback(Callback { is_clear, data }))
    })
}

/// Makes the sight of a query's body on a grid or a navmesh. It follows the map's edits, and is
/// stale once the map is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_sight_of_map(
    map: *const WfMap,
    query: *const WfQuery,
    sight: *mut *mut WfSight,
) -> WfResult {
    create(sight, || {
        let query = Query::read(query)?;
        let sight = WfSight::OfMap { map, filter: query.filter().clone(), body: query.given };
        grid_or_navmesh!(&*read(map)?, _ => sight.lend::<D, _>(|_| Ok(())))?;
        Ok(sight)
    })
}

/// Whether a query's body can walk straight from one point to another, on a grid or a navmesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_is_clear(
    map: *const WfMap,
    from: *const f32,
    to: *const f32,
    query: *const WfQuery,
    is_clear: *mut bool,
) -> WfResult {
    guard(|| {
        let query = Query::read(query)?;
        Out::new(is_clear, "is_clear")?.set(match &*read(map)? {
            WfMap::Grid(grid) => {
                let sight = grid.sight(query.given.clearance, &query.on_grid())?;
                sight.is_clear(point(from, "from")?, point(to, "to")?)
            }
            map => navmesh!(map, mesh => {
                let sight = mesh.surface_for(&query.on_navmesh())?;
                sight.is_clear(point(from, "from")?, point(to, "to")?)
            }),
        })
    })
}

/// Lists the points at which a query's body rounds the corners of a grid's or a navmesh's walls.
/// They make good waypoints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_corners(
    map: *const WfMap,
    query: *const WfQuery,
    coordinates: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, query) = (List::new(coordinates, capacity, count)?, Query::read(query)?);
        match &*read(map)? {
            WfMap::Grid(grid) => {
                list.fill_groups(grid.sight(query.given.clearance, &query.on_grid())?.corners())
            }
            map => {
                navmesh!(map, mesh => {
                    list.fill_groups(mesh.surface_for(&query.on_navmesh())?.corners())
                })
            }
        }
    })
}
