//! The parts of a navmesh that come and go under a key.

use crate::{
    error::{WfResult, guard, invalid},
    level::WfBody,
    map::WfMap,
    navmesh::{WfPolygon, tile_of},
    objects::{create, read, write},
    pointers::{List, groups, slice},
};
use wayfare::{
    navmesh::{AgentSize, NavMesh, Sector, Tile},
    save::{self, Map},
};

/// Names a tile. A baked one is a square in X and Z, counted from the origin.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfTileKey {
    /// Its place along X.
    pub x: i32,
    /// Its place along Z.
    pub z: i32,
}

impl From<[i32; 2]> for WfTileKey {
    fn from([x, z]: [i32; 2]) -> Self {
        Self { x, z }
    }
}

/// Makes a navmesh in 2 or 3 dimensions with no ground yet, for tiles that suit these bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_create(
    dimensions: u32,
    bodies: *const WfBody,
    body_count: usize,
    navmesh: *mut *mut WfMap,
) -> WfResult {
    create(navmesh, || {
        let size = |&WfBody { radius, height, step, .. }| AgentSize { radius, height, step };
        let sizes: Vec<_> = slice(bodies, body_count, "bodies")?.iter().map(size).collect();
        in_dimensions!(dimensions, Ok(NavMesh::<D>::from_sectors(&sizes, &[])?.into()))
    })
}

/// Gives a tile its ground for one size of agent: convex polygons that are already clear of the
/// walls, and do not overlap. It joins other tiles wherever their edges run together.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_set_tile(
    navmesh: *mut WfMap,
    tile: WfTileKey,
    size: u32,
    vertices: *const f32,
    coordinate_count: usize,
    polygons: *const WfPolygon,
    polygon_count: usize,
    indices: *const u32,
    index_count: usize,
) -> WfResult {
    guard(|| {
        let (key, polygons) = ([tile.x, tile.z], slice(polygons, polygon_count, "polygons")?);
        let indices = slice(indices, index_count, "indices")?;
        navmesh!(&mut *write(navmesh)?, mesh => {
            let sizes = mesh.sizes().len();
            let empty = || Sector { key, tiles: vec![Tile::default(); sizes] };
            let mut sector = mesh.sector(key).unwrap_or_else(empty);
            let missing = || invalid(format!("there is no size {size}: the navmesh has {sizes}"));
            *sector.tiles.get_mut(size as usize).ok_or_else(missing)? =
                tile_of(groups(vertices, coordinate_count, "vertices")?, polygons, indices)?;
            Ok(mesh.insert_sector(&sector)?)
        })
    })
}

/// Lists the tiles that a navmesh holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_tiles(
    navmesh: *const WfMap,
    tiles: *mut WfTileKey,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let list = List::new(tiles, capacity, count)?;
        navmesh!(&*read(navmesh)?, mesh => list.fill(mesh.sector_keys().map(WfTileKey::from)))
    })
}

/// Lists the bytes of one tile, without obstacles or areas, to stream in later.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_save_tile(
    navmesh: *const WfMap,
    tile: WfTileKey,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, key) = (List::new(bytes, capacity, count)?, [tile.x, tile.z]);
        let saved = navmesh!(&*read(navmesh)?, mesh => {
            mesh.sector(key).map(|sector| save::to_bytes(&sector, ""))
        });
        list.copy(&saved.ok_or_else(|| invalid(format!("the navmesh has no tile {key:?}")))?)
    })
}

/// Streams a saved tile in, replacing any in its place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_load_tile(
    navmesh: *mut WfMap,
    bytes: *const u8,
    byte_count: usize,
) -> WfResult {
    guard(|| {
        let saved = save::from_bytes(slice(bytes, byte_count, "bytes")?)?.map;
        match (&mut *write(navmesh)?, saved) {
            (WfMap::NavMesh2(mesh), Map::Sector2(sector)) => Ok(mesh.insert_sector(&sector)?),
            (WfMap::NavMesh3(mesh), Map::Sector3(sector)) => Ok(mesh.insert_sector(&sector)?),
            (map, _) => navmesh!(map, _ => {
                Err(invalid(format!("the saved bytes do not hold a {D}D tile")))
            }),
        }
    })
}

/// Streams a tile out, if it is there.
#[unsafe(no_mangle)]
pub extern "C" fn wf_navmesh_remove_tile(navmesh: *mut WfMap, tile: WfTileKey) -> WfResult {
    guard(|| {
        navmesh!(&mut *write(navmesh)?, mesh => mesh.remove_sector([tile.x, tile.z]));
        Ok(())
    })
}
