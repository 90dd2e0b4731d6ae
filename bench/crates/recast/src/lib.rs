//! Recast as its demo's "Solo Mesh" and "Tile Mesh" samples run it: watershed regions and a detail mesh.

mod tiled;

pub use tiled::TiledMesh;

use detour::{Detour, sys::*};
use std::{
    alloc::Layout,
    ffi::{c_int, c_void},
    slice,
};

const CELL_HEIGHT: f32 = 0.1;
const MOST_VERTICES: usize = 6;

/// The agent. The cell is a third of its radius, as in Unity.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    pub radius: f32,
    pub height: f32,
    pub step: f32,
    pub slope: f32,
}

/// Recast's polygons and their heights.
pub struct Recast {
    agent: Agent,
    mesh: *mut rcPolyMesh,
    detail: *mut rcPolyMeshDetail,
}

impl Recast {
    pub fn bake(vertices: &[[f32; 3]], triangles: &[[u32; 3]], agent: Agent) -> Self {
        Self::bake_within(vertices, triangles, agent, bounds(vertices), 0)
    }

    /// The outer `border` cells of the bounds only give a tile its surroundings.
    fn bake_within(
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
        agent: Agent,
        bounds: [[f32; 3]; 2],
        border: i32,
    ) -> Self {
        assert!(triangles.as_flattened().iter().all(|&index| (index as usize) < vertices.len()));
        let cell = agent.radius / 3.0;
        // SAFETY: the indices are checked above, and each stage is given what the one before made.
        unsafe {
            let context = CreateContext(false);
            let field = voxels(context, vertices, triangles, agent, bounds);
            assert!(rcErodeWalkableArea(context, 3, field));
            assert!(rcBuildDistanceField(context, field));
            assert!(rcBuildRegions(context, field, border, 8 * 8, 20 * 20));
            let (contours, walls) =
                (rcAllocContourSet(), rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES);
            assert!(rcBuildContours(
                context,
                field,
                1.3,
                (12.0 / cell) as i32,
                contours,
                walls as i32
            ));
            let (mesh, detail) = (rcAllocPolyMesh(), rcAllocPolyMeshDetail());
            assert!(rcBuildPolyMesh(context, contours, MOST_VERTICES as i32, mesh));
            rcFreeContourSet(contours);
            assert!(rcBuildPolyMeshDetail(context, mesh, field, 6.0 * cell, CELL_HEIGHT, detail));
            rcFreeCompactHeightfield(field);
            DeleteContext(context);
            Self { agent, mesh, detail }
        }
    }

    /// The mesh made ready for queries.
    pub fn detour(&self) -> Detour {
        // SAFETY: the arrays are Recast's own, with its own counts.
        self.with_params(|params| unsafe { Detour::new(params) })
    }

    fn with_params<T>(&self, make: impl FnOnce(&mut dtNavMeshCreateParams) -> T) -> T {
        // SAFETY: both live as long as `self`.
        let (mesh, detail) = unsafe { (&*self.mesh, &*self.detail) };
        let flags = vec![1; mesh.npolys as usize];
        let mut params = dtNavMeshCreateParams {
            verts: mesh.verts,
            vertCount: mesh.nverts,
            polys: mesh.polys,
            polyFlags: flags.as_ptr(),
            polyAreas: mesh.areas,
            polyCount: mesh.npolys,
            nvp: mesh.nvp,
            detailMeshes: detail.meshes,
            detailVerts: detail.verts,
            detailVertsCount: detail.nverts,
            detailTris: detail.tris,
            detailTriCount: detail.ntris,
            walkableHeight: self.agent.height,
            walkableRadius: self.agent.radius,
            walkableClimb: self.agent.step,
            bmin: mesh.bmin,
            bmax: mesh.bmax,
            cs: mesh.cs,
            ch: mesh.ch,
            buildBvTree: true,
            // SAFETY: the rest are numbers and optional pointers.
            ..unsafe { std::mem::zeroed() }
        };
        make(&mut params)
    }

    /// The triangles of the detail mesh, each with a number that is the same throughout an island.
    pub fn triangles(&self) -> Vec<([[f32; 3]; 3], usize)> {
        // SAFETY: these are the layouts that Recast.h documents, with Recast's own counts.
        let (parts, vertices, corners) = unsafe {
            let detail = &*self.detail;
            (
                slice::from_raw_parts(detail.meshes.cast::<[u32; 4]>(), detail.nmeshes as usize),
                slice::from_raw_parts(detail.verts.cast::<[f32; 3]>(), detail.nverts as usize),
                slice::from_raw_parts(detail.tris.cast::<[u8; 4]>(), detail.ntris as usize),
            )
        };
        let of_polygon = |(&[base, _, first, count], island): (&[u32; 4], usize)| {
            let vertex = move |corner: u8| vertices[base as usize + usize::from(corner)];
            let own = corners[first as usize..][..count as usize].iter();
            own.map(move |&[a, b, c, _]| ([a, b, c].map(vertex), island))
        };
        parts.iter().zip(self.islands()).flat_map(of_polygon).collect()
    }

    fn islands(&self) -> Vec<usize> {
        // SAFETY: each polygon is its vertices and then its neighbours.
        let polygons: &[[[u16; MOST_VERTICES]; 2]] = unsafe {
            slice::from_raw_parts((*self.mesh).polys.cast(), (*self.mesh).npolys as usize)
        };
        let mut islands = vec![usize::MAX; polygons.len()];
        for first in 0..polygons.len() {
            let mut waiting = vec![first];
            while let Some(polygon) = waiting.pop() {
                if islands.get(polygon) == Some(&usize::MAX) {
                    islands[polygon] = first;
                    waiting.extend(polygons[polygon][1].map(usize::from));
                }
            }
        }
        islands
    }
}

fn bounds(vertices: &[[f32; 3]]) -> [[f32; 3]; 2] {
    let (mut low, mut high) = ([0.0; 3], [0.0; 3]);
    assert!(!vertices.is_empty());
    // SAFETY: the count is the slice's own.
    unsafe {
        rcCalcBounds(
            vertices.as_ptr().cast(),
            vertices.len() as i32,
            low.as_mut_ptr(),
            high.as_mut_ptr(),
        )
    };
    [low, high]
}

/// Rasterises and filters the triangles, and frees the spans once they are compacted.
unsafe fn voxels(
    context: *mut rcContext,
    vertices: &[[f32; 3]],
    triangles: &[[u32; 3]],
    agent: Agent,
    [low, high]: [[f32; 3]; 2],
) -> *mut rcCompactHeightfield {
    let (points, indices) = (vertices.as_ptr().cast(), triangles.as_ptr().cast());
    let (point_count, count) = (vertices.len() as i32, triangles.len() as i32);
    let [height, step] = [agent.height, agent.step].map(|size| (size / CELL_HEIGHT).round() as i32);
    let (cell, mut areas) = (agent.radius / 3.0, vec![0; triangles.len()]);
    let (mut width, mut depth) = (0, 0);
    // SAFETY: the caller vouches for the context and the indices.
    unsafe {
        let (low, high) = (low.as_ptr(), high.as_ptr());
        rcCalcGridSize(low, high, cell, &mut width, &mut depth);
        let (spans, field) = (rcAllocHeightfield(), rcAllocCompactHeightfield());
        assert!(rcCreateHeightfield(context, spans, width, depth, low, high, cell, CELL_HEIGHT));
        let areas = areas.as_mut_ptr();
        rcMarkWalkableTriangles(context, agent.slope, points, point_count, indices, count, areas);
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
        rcFreeHeightField(spans);
        field
    }
}

impl Drop for Recast {
    fn drop(&mut self) {
        // SAFETY: both came from Recast's allocator, and nothing else holds them.
        unsafe {
            rcFreePolyMesh(self.mesh);
            rcFreePolyMeshDetail(self.detail);
        }
    }
}

/// Makes Recast use Rust's global allocator, so that its memory can be counted.
///
/// # Safety
/// Recast must hold no memory yet.
pub unsafe fn use_global_allocator() {
    /// Room in front of each block for its size, which also aligns it.
    const HEADER: usize = 16;
    unsafe extern "C" {
        // RecastAlloc.h has no bindings.
        #[link_name = "_Z16rcAllocSetCustomPFPvm11rcAllocHintEPFvS_E"]
        fn set(
            allocate: extern "C" fn(usize, c_int) -> *mut c_void,
            free: extern "C" fn(*mut c_void),
        );
    }
    fn layout(size: usize) -> Layout {
        Layout::from_size_align(size + HEADER, HEADER).expect("a size that fits in memory")
    }
    extern "C" fn allocate(size: usize, _: c_int) -> *mut c_void {
        // SAFETY: the layout is never empty, and starts with an aligned header.
        unsafe {
            let block = std::alloc::alloc(layout(size));
            assert!(!block.is_null());
            block.cast::<usize>().write(size);
            block.add(HEADER).cast()
        }
    }
    extern "C" fn free(memory: *mut c_void) {
        // SAFETY: Recast frees only what `allocate` gave, and never null.
        unsafe {
            let block = memory.cast::<u8>().sub(HEADER);
            std::alloc::dealloc(block, layout(block.cast::<usize>().read()));
        }
    }
    // SAFETY: the two functions match, and the caller vouches that no older block is freed by them.
    unsafe { set(allocate, free) }
}
