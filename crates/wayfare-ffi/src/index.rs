//! The precomputed index, and tables of distances.

use crate::{
    error::{Result, WfResult, guard},
    grid::cell_under,
    map::WfMap,
    objects::{Object, create, read, read_optional, write},
    pointers::{List, Out, groups},
    query::{Query, WfQuery},
    work::{WfProgress, apart, watched},
};
use wayfare::index::{Index, IndexSettings};

/// What has been precomputed for one map.
pub struct WfIndex(Index);

impl Object for WfIndex {
    const NAME: &'static str = "index";
}

/// The state of a map's index.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfIndexInfo {
    /// The memory that it holds.
    pub bytes: u64,
    /// Whether the map has one.
    pub exists: bool,
    /// Whether no edit has come since it was built. Paths are exact either way.
    pub is_fresh: bool,
}

/// Builds and sets an index, after which queries and agents are faster and find paths of the same cost.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_precompute(map: *mut WfMap) -> WfResult {
    guard(|| {
        any_map!(&mut *write(map)?, map => apart(|| map.precompute()));
        Ok(())
    })
}

/// Builds an index of at most `max_bytes`, or of a usual size for 0, without changing the map. To
/// go on editing meanwhile, run it on a clone. `progress` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_build_index(
    map: *const WfMap,
    max_bytes: u64,
    progress: *mut WfProgress,
    index: *mut *mut WfIndex,
) -> WfResult {
    create(index, || {
        let memory = (max_bytes > 0).then(|| max_bytes.try_into().unwrap_or(usize::MAX));
        let (map, settings) = (&*read(map)?, IndexSettings { memory });
        Ok(WfIndex(watched(
            progress,
            |watch| any_map!(map, map => map.build_index(&settings, watch)),
        )?))
    })
}

/// Gives a map an index that was built for it, even before later edits. Null takes its index away.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_set_index(map: *mut WfMap, index: *const WfIndex) -> WfResult {
    guard(|| {
        any_map!(&mut *write(map)?, map => match read_optional(index)? {
            Some(index) => map.set_index(index.0.clone())?,
            None => map.clear_index(),
        });
        Ok(())
    })
}

/// Tells the state of a map's index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_index_info(map: *const WfMap, info: *mut WfIndexInfo) -> WfResult {
    guard(|| {
        let (bytes, is_fresh) = any_map!(&*read(map)?, map => {
            (map.index().map(Index::memory_bytes), map.is_index_fresh())
        });
        Out::new(info, "info")?.set(WfIndexInfo {
            bytes: bytes.unwrap_or(0) as u64,
            exists: bytes.is_some(),
            is_fresh,
        })
    })
}

/// Lists the cost from each start to each goal, in a row for each start, found on all cores. It is
/// infinity where there is no way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_distances(
    map: *const WfMap,
    starts: *const f32,
    start_coordinate_count: usize,
    goals: *const f32,
    goal_coordinate_count: usize,
    query: *const WfQuery,
    distances: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, query) = (List::new(distances, capacity, count)?, Query::read(query)?);
        let ends = [(starts, start_coordinate_count), (goals, goal_coordinate_count)];
        list.copy(&match &*read(map)? {
            WfMap::Grid(grid) => {
                let cells = |points: &[_]| {
                    points.iter().map(|&at| cell_under(grid, at)).collect::<Result<Vec<_>>>()
                };
                let [starts, goals] = points(ends)?.map(cells);
                grid.distances(&starts?, &goals?, &query.on_grid())?
            }
            map @ (WfMap::Graph2(_) | WfMap::Graph3(_)) => graph!(map, graph => {
                let [starts, goals] = points::<D>(ends)?;
                query.on_graph(|query| graph.distances(starts, goals, query))?
            }),
            map => navmesh!(map, mesh => {
                let [starts, goals] = points::<D>(ends)?;
                mesh.distances(starts, goals, &query.on_navmesh())?
            }),
        })
    })
}

unsafe fn points<'a, const D: usize>(
    [starts, goals]: [(*const f32, usize); 2],
) -> Result<[&'a [[f32; D]]; 2]> {
    Ok([groups(starts.0, starts.1, "starts")?, groups(goals.0, goals.1, "goals")?])
}
