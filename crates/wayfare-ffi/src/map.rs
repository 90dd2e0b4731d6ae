//! What every kind of map can do.

use crate::{
    error::{WfResult, guard, invalid},
    objects::{Object, create, read, write},
    pointers::{List, Out, slice, text},
    query::{Query, WfQuery},
};
use std::ffi::c_char;
use wayfare::{grid::Grid, navmesh::NavMesh, save, waypoints::Graph};

/// A grid, a navmesh or a waypoint graph.
#[derive(Clone)]
pub enum WfMap {
    Grid(Box<Grid>),
    NavMesh2(Box<NavMesh<2>>),
    NavMesh3(Box<NavMesh<3>>),
    Graph2(Box<Graph<2>>),
    Graph3(Box<Graph<3>>),
}

impl Object for WfMap {
    const NAME: &'static str = "map";
}

impl WfMap {
    pub(crate) fn dimensions(&self) -> usize {
        any_map!(self, _ => D)
    }
}

macro_rules! conversions {
    ($($variant:ident($map:ty)),*) => {
        $(impl From<$map> for WfMap {
            fn from(map: $map) -> Self {
                Self::$variant(Box::new(map))
            }
        })*

        impl WfMap {
            fn loaded(map: save::Map) -> Option<Self> {
                match map {
                    $(save::Map::$variant(map) => Some(Self::$variant(map)),)*
                    _ => None,
                }
            }
        }
    };
}

conversions!(
    Grid(Grid),
    NavMesh2(NavMesh<2>),
    NavMesh3(NavMesh<3>),
    Graph2(Graph<2>),
    Graph3(Graph<3>)
);

/// The kinds of map.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WfMapType {
    /// Square or hexagonal cells.
    Grid,
    /// Polygons, for free movement.
    Navmesh,
    /// Waypoints and the links between them.
    Graph,
}

/// What a map is.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfMapInfo {
    /// Its kind.
    pub map_type: WfMapType,
    /// The coordinates of each of its points: 2 or 3.
    pub dimensions: u32,
    /// A grid's columns, or 0.
    pub width: u32,
    /// A grid's rows, or 0.
    pub height: u32,
}

/// Tells what a map is, as after loading it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_info(map: *const WfMap, info: *mut WfMapInfo) -> WfResult {
    guard(|| {
        let map = read(map)?;
        let (map_type, width, height) = match &*map {
            WfMap::Grid(grid) => (WfMapType::Grid, grid.width(), grid.height()),
            WfMap::NavMesh2(_) | WfMap::NavMesh3(_) => (WfMapType::Navmesh, 0, 0),
            WfMap::Graph2(_) | WfMap::Graph3(_) => (WfMapType::Graph, 0, 0),
        };
        let dimensions = map.dimensions() as u32;
        Out::new(info, "info")?.set(WfMapInfo { map_type, dimensions, width, height })
    })
}

/// About how much memory a map holds, apart from any index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_memory_bytes(map: *const WfMap, bytes: *mut u64) -> WfResult {
    guard(|| {
        Out::new(bytes, "bytes")?.set(any_map!(&*read(map)?, map => map.memory_bytes()) as u64)
    })
}

/// How many parts of a map have no way between them. On a navmesh, for the query's size of agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_island_count(
    map: *const WfMap,
    query: *const WfQuery,
    islands: *mut u32,
) -> WfResult {
    guard(|| {
        let (out, query) = (Out::new(islands, "islands")?, Query::read(query)?);
        out.set(match &*read(map)? {
            WfMap::Grid(grid) => grid.island_count(),
            WfMap::Graph2(graph) => graph.island_count(),
            WfMap::Graph3(graph) => graph.island_count(),
            map => navmesh!(map, mesh => mesh.surface_for(&query.on_navmesh())?.island_count()),
        } as u32)
    })
}

/// Takes a snapshot, which other threads can read while the map is edited. Ids hold for both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_clone(map: *const WfMap, clone: *mut *mut WfMap) -> WfResult {
    create(clone, || Ok(read(map)?.clone()))
}

/// Lists the bytes of a `.wayfare` file, with the map's edits, ids and index. `note` is text
/// for the game's own use, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_save(
    map: *const WfMap,
    note: *const c_char,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let list = List::new(bytes, capacity, count)?;
        let note = text(note, "note")?.unwrap_or_default();
        list.copy(&any_map!(&*read(map)?, map => save::to_bytes(&**map, note)))
    })
}

/// Lists the text, with its closing zero, that was saved in a `.wayfare` file. That checks the whole
/// file, and takes as long as loading it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_saved_note(
    bytes: *const u8,
    byte_count: usize,
    note: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let list = List::new(note.cast::<u8>(), capacity, count)?;
        list.fill(save::from_bytes(slice(bytes, byte_count, "bytes")?)?.note.bytes().chain([0]))
    })
}

/// Loads a map of any kind from the bytes of a `.wayfare` file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_load(
    bytes: *const u8,
    byte_count: usize,
    map: *mut *mut WfMap,
) -> WfResult {
    create(map, || {
        let loaded = save::from_bytes(slice(bytes, byte_count, "bytes")?)?;
        WfMap::loaded(loaded.map).ok_or_else(|| invalid("the saved bytes do not hold a map"))
    })
}

/// Prices a kind of terrain or link, from 0.001 to 1,000,000. Every kind starts at 1.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_set_cost(map: *mut WfMap, kind: u8, cost: f32) -> WfResult {
    guard(|| Ok(any_map!(&mut *write(map)?, map => map.set_cost(kind, cost))?))
}

/// What a kind costs, unless a filter prices it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_cost(map: *const WfMap, kind: u8, cost: *mut f32) -> WfResult {
    guard(|| Out::new(cost, "cost")?.set(any_map!(&*read(map)?, map => map.cost(kind))))
}

/// Rebuilds what speeds searches up, after many edits. Paths are the cheapest with or without it.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_refresh(map: *mut WfMap) -> WfResult {
    guard(|| {
        match &mut *write(map)? {
            WfMap::Grid(_) => {}
            map => navmesh_or_graph!(map, map => map.refresh()),
        }
        Ok(())
    })
}
