//! Finding paths on any kind of map.

use crate::{
    dispatch::wrong_map,
    error::{Result, WfResult, guard, invalid},
    finder::{Finder, GraphFinder, GridFinder},
    grid::WfCell,
    ids::{WfWaypointId, id},
    map::WfMap,
    objects::{Exclusive, Object, create, read, write},
    pointers::{List, Out, groups, point},
    query::{Query, WfQuery},
};
use wayfare::{navmesh::NavSearch, waypoints::WaypointId};

/// A path, and the memory to search for it. Reuse it: once warm, it allocates nothing.
#[derive(Default)]
pub struct WfPath {
    search: Search,
    /// False until a search has begun, and after one has failed.
    has_answer: bool,
}

impl Object for WfPath {
    const NAME: &'static str = "path";
}

pub(crate) enum Search {
    Grid(Box<GridFinder>),
    NavMesh2(Box<NavSearch<2>>),
    NavMesh3(Box<NavSearch<3>>),
    Graph2(Box<GraphFinder<2>>),
    Graph3(Box<GraphFinder<3>>),
}

impl Default for Search {
    fn default() -> Self {
        Self::Grid(Box::default())
    }
}

/// Runs `$body` with a search and a map of the same kind, or else `$other`.
macro_rules! paired {
    ($pair:expr, $inner:pat => $body:expr, else $other:expr) => {
        paired!($pair, $inner, $body, $other, Grid 2, NavMesh2 2, NavMesh3 3, Graph2 2, Graph3 3)
    };
    ($pair:expr, $inner:pat => $body:expr) => {
        paired!($pair, $inner => $body, else Err(wrong_map("the kind of map that the path is from")))
    };
    ($pair:expr, $inner:pat, $body:expr, $other:expr, $($variant:ident $d:literal),*) => {
        match $pair {
            $((Search::$variant(finder), WfMap::$variant(map)) => {
                #[allow(dead_code, reason = "not every body needs it")]
                const D: usize = $d;
                let $inner = (finder, map);
                $body
            })*
            _ => $other,
        }
    };
}

impl WfPath {
    /// Forgets the last answer, and gives the memory for a search on this map.
    #[inline(always)]
    fn reset(&mut self, map: &WfMap) -> &mut Search {
        self.has_answer = false;
        if paired!((&self.search, map), _ => false, else true) {
            self.suit(map);
        }
        &mut self.search
    }

    #[cold]
    fn suit(&mut self, map: &WfMap) {
        self.search = match map {
            WfMap::Grid(_) => Search::Grid(Box::default()),
            WfMap::NavMesh2(_) => Search::NavMesh2(Box::default()),
            WfMap::NavMesh3(_) => Search::NavMesh3(Box::default()),
            WfMap::Graph2(_) => Search::Graph2(Box::default()),
            WfMap::Graph3(_) => Search::Graph3(Box::default()),
        };
    }

    #[inline(always)]
    fn advance(&mut self, map: &WfMap, budget: u32) -> Result<WfPathInfo> {
        let steps = if budget == 0 { u64::MAX } else { budget.into() };
        let info = paired!((&mut self.search, map), (finder, map) => {
            self.has_answer = false;
            finder.advance(map, steps).map(|()| finder.info())
        })?;
        self.has_answer = true;
        Ok(info)
    }

    #[inline(always)]
    pub(crate) fn answer(&self) -> Result<&Search> {
        if self.has_answer { Ok(&self.search) } else { Err(invalid("the path holds no answer")) }
    }

    #[inline(always)]
    pub(crate) fn on_grid(&self) -> Result<&GridFinder> {
        dispatch!(self.answer()?, Search { Grid 2 }, finder => Ok(finder), else "a path on a grid")
    }

    #[inline(always)]
    pub(crate) fn list_points(&self, list: List<f32>) -> Result<()> {
        dispatch!(
            self.answer()?, Search { Grid 2, NavMesh2 2, NavMesh3 3, Graph2 2, Graph3 3 },
            finder => finder.list_points(list)
        )
    }
}

/// How a search ended.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WfPathStatus {
    /// The path reaches the goal.
    Complete,
    /// The goal cannot be reached. The path ends at the reachable place nearest to it.
    Partial,
    /// There is no path yet: the search stopped at its budget, and can be resumed.
    OutOfBudget,
}

/// What a search found.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfPathInfo {
    /// Whether the path reaches the goal.
    pub status: WfPathStatus,
    /// How many points it has, with its start and its end.
    pub point_count: u32,
    /// Its length times the price of its terrain, plus the cost of its links.
    pub cost: f64,
    /// Its length. On a grid, length and cost are in cells.
    pub length: f64,
}

/// Makes an empty path, which serves any kind of map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_create(path: *mut *mut WfPath) -> WfResult {
    create(path, || Ok(WfPath::default()))
}

/// The body of each function that begins a search.
#[inline(always)]
unsafe fn find(
    map: *const WfMap,
    query: *const WfQuery,
    path: *mut WfPath,
    info: *mut WfPathInfo,
    start: impl FnOnce((&mut Search, &WfMap), &Query) -> Result<()>,
) -> Result<Exclusive<WfPath>> {
    let mut path = write(path)?;
    path.has_answer = false;
    let (map, query, info) = (read(map)?, Query::read(query)?, Out::new(info, "info")?);
    start((path.reset(&map), &map), &query)?;
    info.set(path.advance(&map, query.given.budget)?)?;
    Ok(path)
}

#[inline(always)]
unsafe fn between_points(
    pair: (&mut Search, &WfMap),
    [from, to]: [*const f32; 2],
    query: &Query,
) -> Result<()> {
    paired!(pair, (finder, map) => {
        finder.start(map, point::<D>(from, "from")?, &[point(to, "to")?], query)
    })
}

#[inline(always)]
fn between_cells(pair: (&mut Search, &WfMap), ends: [WfCell; 2], query: &Query) -> Result<()> {
    match pair {
        (Search::Grid(finder), WfMap::Grid(grid)) => {
            finder.start_at(grid, ends.map(Into::into), query)
        }
        _ => Err(wrong_map("a grid")),
    }
}

/// Finds the cheapest path between two points, or a partial one to the reachable place nearest to
/// the goal. On a grid it joins the centres of their cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_find_path(
    map: *const WfMap,
    from: *const f32,
    to: *const f32,
    query: *const WfQuery,
    path: *mut WfPath,
    info: *mut WfPathInfo,
) -> WfResult {
    guard(|| {
        find(map, query, path, info, |pair, query| between_points(pair, [from, to], query))
            .map(drop)
    })
}

/// `wf_map_find_path` and `wf_path_points` in one call. If the buffer is short, `path` and `info`
/// still hold the answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_find_points(
    map: *const WfMap,
    from: *const f32,
    to: *const f32,
    query: *const WfQuery,
    path: *mut WfPath,
    coordinates: *mut f32,
    capacity: usize,
    info: *mut WfPathInfo,
) -> WfResult {
    guard(|| {
        let mut count = 0;
        let list = List::new(coordinates, capacity, &raw mut count)?;
        find(map, query, path, info, |pair, query| between_points(pair, [from, to], query))?
            .list_points(list)
    })
}

/// Finds the path to whichever of several goals is cheapest to reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_find_nearest(
    map: *const WfMap,
    from: *const f32,
    goals: *const f32,
    coordinate_count: usize,
    query: *const WfQuery,
    path: *mut WfPath,
    info: *mut WfPathInfo,
) -> WfResult {
    let start = |pair: (&mut Search, &WfMap), query: &Query| {
        paired!(pair, (finder, map) => {
            let goals = groups(goals, coordinate_count, "goals")?;
            finder.start(map, point::<D>(from, "from")?, goals, query)
        })
    };
    guard(|| find(map, query, path, info, start).map(drop))
}

/// Finds a path from one cell to another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_find_path(
    grid: *const WfMap,
    from: WfCell,
    to: WfCell,
    query: *const WfQuery,
    path: *mut WfPath,
    info: *mut WfPathInfo,
) -> WfResult {
    guard(|| {
        find(grid, query, path, info, |pair, query| between_cells(pair, [from, to], query))
            .map(drop)
    })
}

/// `wf_grid_find_path` and `wf_path_cells` in one call. If the buffer is short, `path` and `info`
/// still hold the answer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_find_cells(
    grid: *const WfMap,
    from: WfCell,
    to: WfCell,
    query: *const WfQuery,
    path: *mut WfPath,
    cells: *mut WfCell,
    capacity: usize,
    info: *mut WfPathInfo,
) -> WfResult {
    guard(|| {
        let mut count = 0;
        let list = List::new(cells.cast(), capacity, &raw mut count)?;
        let start =
            |pair: (&mut Search, &WfMap), query: &Query| between_cells(pair, [from, to], query);
        list.copy(&find(grid, query, path, info, start)?.on_grid()?.path().cells)
    })
}

/// Finds a path from one waypoint to another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_find_path(
    graph: *const WfMap,
    from: WfWaypointId,
    to: WfWaypointId,
    query: *const WfQuery,
    path: *mut WfPath,
    info: *mut WfPathInfo,
) -> WfResult {
    let start = |pair: (&mut Search, &WfMap), query: &Query| {
        let (from, to): (WaypointId, _) = (id(from)?, id(to)?);
        match pair {
            (Search::Graph2(finder), WfMap::Graph2(graph)) => {
                finder.start_at(graph, from, &[to], query)
            }
            (Search::Graph3(finder), WfMap::Graph3(graph)) => {
                finder.start_at(graph, from, &[to], query)
            }
            _ => Err(wrong_map("a waypoint graph")),
        }
    };
    guard(|| find(graph, query, path, info, start).map(drop))
}

/// The cost of the cheapest path, or infinity if there is none. It is faster than finding the path.
/// `scratch` lends its memory, and holds no answer afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_distance(
    map: *const WfMap,
    from: *const f32,
    to: *const f32,
    query: *const WfQuery,
    scratch: *mut WfPath,
    distance: *mut f64,
) -> WfResult {
    guard(|| {
        let (map, query, distance) =
            (read(map)?, Query::read(query)?, Out::new(distance, "distance")?);
        distance.set(paired!((write(scratch)?.reset(&map), &*map), (finder, map) => {
            finder.measure(map, [point::<D>(from, "from")?, point(to, "to")?], &query)
        })?)
    })
}

/// Goes on with a search that ran out of budget, for at most `budget` steps; 0 sets no limit. If an
/// edit has touched the search, it starts again. On a graph, the query's sight must still exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_resume(
    path: *mut WfPath,
    map: *const WfMap,
    budget: u32,
    info: *mut WfPathInfo,
) -> WfResult {
    guard(|| {
        let (mut path, info) = (write(path)?, Out::new(info, "info")?);
        path.answer()?;
        info.set(path.advance(&*read(map)?, budget)?)
    })
}

/// Leaves out the points that the walker can see past. A grid keeps the query's `clearance` from
/// walls, and a graph needs the query's `sight`. A path on a navmesh is taut already.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_smooth(
    path: *mut WfPath,
    map: *const WfMap,
    query: *const WfQuery,
    info: *mut WfPathInfo,
) -> WfResult {
    guard(|| {
        let (mut path, query, info) = (write(path)?, Query::read(query)?, Out::new(info, "info")?);
        path.answer()?;
        info.set(paired!((&mut path.search, &*read(map)?), (finder, map) => {
            Finder::<D>::smooth(&mut **finder, map, &query).map(|()| finder.info())
        })?)
    })
}

/// Whether no edit may have blocked a path or made it dearer, or has touched a suspended search.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_is_current(
    path: *const WfPath,
    map: *const WfMap,
    is_current: *mut bool,
) -> WfResult {
    guard(|| {
        let out = Out::new(is_current, "is_current")?;
        paired!((read(path)?.answer()?, &*read(map)?), (finder, map) => {
            out.set(finder.is_current(map))
        })
    })
}
