//! dtTileCache with the settings of its demo: cells of 0.3, tiles of 48 cells and a bump allocator.
//! Its layers are left uncompressed, which spares it the demo's time for unpacking them.

use crate::scene::{AGENT, Prop};
use bake::Soup;
use detour::{Detour, sys::*};
use std::{
    ffi::c_void,
    ptr::{copy_nonoverlapping, null_mut},
};

const CELL: f32 = 0.3;
const CELL_HEIGHT: f32 = 0.2;
const TILE: i32 = 48;
const RADIUS: i32 = 2;
const BORDER: i32 = RADIUS + 3;
const SIDE: f32 = TILE as f32 * CELL;

pub struct TileCache {
    cache: *mut dtTileCache,
    pub detour: Detour,
}

fn succeeded(status: dtStatus) -> bool {
    status & DT_SUCCESS != 0
}

impl TileCache {
    /// Its helpers live as long as the program.
    pub fn bake(soup: &Soup, most_obstacles: usize) -> Self {
        let [low, high] = crate::scene::bounds(&soup.vertices);
        // SAFETY: each call is given what the ones before made, and the helpers are never freed.
        unsafe {
            let packer =
                CreateForwardedTileCacheCompressor(null_mut(), Some(same), Some(copy), Some(copy));
            let mut layers = Vec::new();
            for (key, triangles) in bins(soup, low, high) {
                layers_of(soup, &triangles, key, [low, high], packer, &mut layers);
            }
            let tiles = layers.len().next_power_of_two() as i32;
            let (cache, mesh) = (dtAllocTileCache(), dtAllocNavMesh());
            let params = dtTileCacheParams {
                orig: low,
                cs: CELL,
                ch: CELL_HEIGHT,
                width: TILE,
                height: TILE,
                walkableHeight: AGENT.height,
                walkableRadius: AGENT.radius,
                walkableClimb: AGENT.step,
                maxSimplificationError: 1.3,
                maxTiles: tiles,
                maxObstacles: most_obstacles as i32,
            };
            let bump = Box::into_raw(Box::new(Bump { words: vec![0; 1 << 16], used: 0 })).cast();
            let allocator =
                CreateForwardedTileCacheAlloc(bump, Some(reset), Some(allocate), Some(free));
            let flagger = CreateForwardedTileCacheMeshProcess(null_mut(), Some(set_flags));
            assert!(succeeded((*cache).init(&params, allocator, packer, flagger)));

            let params = dtNavMeshParams {
                orig: low,
                tileWidth: SIDE,
                tileHeight: SIDE,
                maxTiles: tiles,
                maxPolys: (1 << 22) / tiles,
            };
            assert!(succeeded((*mesh).init(&params)));
            for (data, size) in layers {
                let mut tile = 0;
                assert!(succeeded((*cache).addTile(data, size, 0, &mut tile)));
                assert!(succeeded((*cache).buildNavMeshTile(tile, mesh)));
            }
            let mut detour = Detour::adopt(mesh);
            detour.extents = [1.5, 2.0, 1.5];
            Self { cache, detour }
        }
    }

    /// Queues an obstacle. The cache adds no margin, so it is given the agent's radius here.
    pub fn add(&mut self, prop: &Prop) -> dtObstacleRef {
        let (mut handle, [x, y, z], half) = (0, prop.base, prop.height / 2.0);
        let [width, depth] = prop.size.map(|side| side / 2.0 + AGENT.radius);
        // SAFETY: each point has three coordinates.
        let status = unsafe {
            match prop.yaw {
                None => (*self.cache).addObstacle(
                    [x, y - 0.5, z].as_ptr(),
                    width,
                    prop.height + 0.5,
                    &mut handle,
                ),
                Some(yaw) => {
                    let (center, extents) = ([x, y + half - 0.25, z], [width, half + 0.25, depth]);
                    (*self.cache).addBoxObstacle1(
                        center.as_ptr(),
                        extents.as_ptr(),
                        yaw,
                        &mut handle,
                    )
                }
            }
        };
        assert!(succeeded(status));
        handle
    }

    pub fn remove(&mut self, handle: dtObstacleRef) {
        // SAFETY: the cache checks its handles.
        assert!(succeeded(unsafe { (*self.cache).removeObstacle(handle) }));
    }

    /// Rebuilds tiles until queries see all that was queued.
    pub fn update(&mut self) {
        let mut is_done = false;
        while !is_done {
            // SAFETY: the mesh is the one that the cache built.
            unsafe { (*self.cache).update(0.0, self.detour.mesh(), &mut is_done) };
        }
    }
}

/// The triangles that touch each tile with its border.
fn bins(soup: &Soup, low: [f32; 3], high: [f32; 3]) -> Vec<([i32; 2], Vec<[u32; 3]>)> {
    let counts = [0, 2].map(|axis| ((high[axis] - low[axis]) / SIDE) as i32 + 1);
    let keys = (0..counts[1]).flat_map(|row| (0..counts[0]).map(move |column| [column, row]));
    let mut bins: Vec<_> = keys.map(|key| (key, Vec::new())).collect();
    for triangle in &soup.triangles {
        let [from, to] = crate::scene::bounds(&triangle.map(|index| soup.vertices[index as usize]));
        let span = |axis: usize| {
            let tile = |at: f32| (((at - low[axis]) / SIDE) as i32).clamp(0, counts[axis / 2] - 1);
            tile(from[axis] - BORDER as f32 * CELL)..=tile(to[axis] + BORDER as f32 * CELL)
        };
        for row in span(2) {
            span(0).for_each(|column| bins[(row * counts[0] + column) as usize].1.push(*triangle));
        }
    }
    bins
}

/// Rasterises one tile, and adds its layers to a list.
unsafe fn layers_of(
    soup: &Soup,
    triangles: &[[u32; 3]],
    [column, row]: [i32; 2],
    [origin, top]: [[f32; 3]; 2],
    packer: *mut dtTileCacheCompressor,
    layers: &mut Vec<(*mut u8, i32)>,
) {
    let (width, border) = (TILE + 2 * BORDER, BORDER as f32 * CELL);
    let low = [
        origin[0] + column as f32 * SIDE - border,
        origin[1],
        origin[2] + row as f32 * SIDE - border,
    ];
    let high = [low[0] + width as f32 * CELL, top[1], low[2] + width as f32 * CELL];
    let (points, indices) = (soup.vertices.as_ptr().cast(), triangles.as_ptr().cast());
    let (point_count, count) = (soup.vertices.len() as i32, triangles.len() as i32);
    let [height, step] = [AGENT.height, AGENT.step].map(|size| (size / CELL_HEIGHT).round() as i32);
    let mut areas = vec![0; triangles.len()];
    // SAFETY: the soup's indices are in range, and each stage is given what the one before made.
    unsafe {
        let (context, areas) = (CreateContext(false), areas.as_mut_ptr());
        let (spans, field, set) =
            (rcAllocHeightfield(), rcAllocCompactHeightfield(), rcAllocHeightfieldLayerSet());
        assert!(rcCreateHeightfield(
            context,
            spans,
            width,
            width,
            low.as_ptr(),
            high.as_ptr(),
            CELL,
            CELL_HEIGHT
        ));
        rcMarkWalkableTriangles(context, AGENT.slope, points, point_count, indices, count, areas);
        assert!(rcRasterizeTriangles(
            context,
            points,
            point_count,
            indices,
            areas,
            count,
            spans,
            step
        ));
        rcFilterLowHangingWalkableObstacles(context, step, spans);
        rcFilterLedgeSpans(context, height, step, spans);
        rcFilterWalkableLowHeightSpans(context, height, spans);
        assert!(rcBuildCompactHeightfield(context, height, step, spans, field));
        assert!(rcErodeWalkableArea(context, RADIUS, field));
        assert!(rcBuildHeightfieldLayers(context, field, BORDER, height, set));
        for number in 0..(*set).nlayers {
            let layer = &*(*set).layers.add(number as usize);
            let (mut header, mut data, mut size) =
                (header_of(layer, [column, row, number]), null_mut(), 0);
            let status = dtBuildTileCacheLayer(
                packer,
                &mut header,
                layer.heights,
                layer.areas,
                layer.cons,
                &mut data,
                &mut size,
            );
            assert!(succeeded(status));
            layers.push((data, size));
        }
        rcFreeHeightField(spans);
        rcFreeCompactHeightfield(field);
        rcFreeHeightfieldLayerSet(set);
        DeleteContext(context);
    }
}

fn header_of(layer: &rcHeightfieldLayer, [tx, ty, tlayer]: [i32; 3]) -> dtTileCacheLayerHeader {
    dtTileCacheLayerHeader {
        magic: DT_TILECACHE_MAGIC,
        version: DT_TILECACHE_VERSION,
        tx,
        ty,
        tlayer,
        bmin: layer.bmin,
        bmax: layer.bmax,
        hmin: layer.hmin as u16,
        hmax: layer.hmax as u16,
        width: layer.width as u8,
        height: layer.height as u8,
        minx: layer.minx as u8,
        maxx: layer.maxx as u8,
        miny: layer.miny as u8,
        maxy: layer.maxy as u8,
    }
}

struct Bump {
    words: Vec<u64>,
    used: usize,
}

unsafe extern "C" fn reset(bump: *mut c_void) {
    // SAFETY: the allocator's object is a `Bump`.
    unsafe { (*bump.cast::<Bump>()).used = 0 }
}

unsafe extern "C" fn allocate(bump: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the allocator's object is a `Bump`.
    let bump = unsafe { &mut *bump.cast::<Bump>() };
    let first = bump.used;
    bump.used += size.div_ceil(8);
    assert!(bump.used <= bump.words.len());
    bump.words.as_mut_ptr().wrapping_add(first).cast()
}

extern "C" fn free(_: *mut c_void, _: *mut c_void) {}

extern "C" fn same(_: *mut c_void, size: i32) -> i32 {
    size
}

unsafe extern "C" fn copy(
    _: *mut c_void,
    from: *const u8,
    size: i32,
    to: *mut u8,
    room: i32,
    copied: *mut i32,
) -> u32 {
    // SAFETY: the cache gives both buffers with their sizes.
    unsafe {
        *copied = size.min(room);
        copy_nonoverlapping(from, to, *copied as usize);
    }
    DT_SUCCESS
}

unsafe extern "C" fn set_flags(
    _: *mut c_void,
    params: *mut dtNavMeshCreateParams,
    _: *mut u8,
    flags: *mut u16,
) {
    // SAFETY: there is a flag for each polygon.
    unsafe { std::slice::from_raw_parts_mut(flags, (*params).polyCount as usize).fill(1) }
}
