//! Detour on a mesh of one tile, used as its demo uses it.

mod flat;

pub use recastnavigation_sys as sys;
use std::ptr::null_mut;

/// The most that Detour's node pool can hold; with fewer it cuts long paths short.
const NODES: i32 = 65_535;
const LONGEST: usize = 65_535;

/// A point on the mesh with its polygon.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub point: [f32; 3],
    polygon: sys::dtPolyRef,
}

/// A list of corners, which may stop short of the goal.
pub struct Path<'a> {
    pub points: &'a [[f32; 3]],
    pub is_complete: bool,
}

/// A mesh with its query object and buffers.
pub struct Detour {
    mesh: *mut sys::dtNavMesh,
    query: *mut sys::dtNavMeshQuery,
    filter: sys::dtQueryFilter,
    /// How far to look for a point's polygon, on each axis.
    pub extents: [f32; 3],
    pub polygons: usize,
    corridor: Vec<sys::dtPolyRef>,
    corners: Vec<[f32; 3]>,
}

fn succeeded(status: sys::dtStatus) -> bool {
    status & sys::DT_SUCCESS != 0
}

impl Detour {
    /// Copies a tile, such as Recast's polygon and detail meshes. Polygons need non-zero flags.
    ///
    /// # Safety
    /// The pointers and counts in `params` must describe valid arrays.
    pub unsafe fn new(params: &mut sys::dtNavMeshCreateParams) -> Self {
        let (mut data, mut size) = (null_mut(), 0);
        // SAFETY: the caller vouches for `params`, and the mesh takes over the data.
        unsafe {
            assert!(
                sys::dtCreateNavMeshData(params, &mut data, &mut size),
                "Detour refused the tile"
            );
            let (mesh, owned) = (sys::dtAllocNavMesh(), sys::dtTileFlags_DT_TILE_FREE_DATA as i32);
            assert!(succeeded(sys::dtNavMesh_init1(mesh, data, size, owned)));
            let mut detour = Self::adopt(mesh);
            detour.polygons = params.polyCount as usize;
            detour
        }
    }

    /// Takes over a mesh, such as one of many tiles.
    ///
    /// # Safety
    /// It must come from `dtAllocNavMesh`, be initialised, and have no other owner.
    pub unsafe fn adopt(mesh: *mut sys::dtNavMesh) -> Self {
        // SAFETY: the mesh outlives the query.
        let query = unsafe {
            let query = sys::dtAllocNavMeshQuery();
            assert!(succeeded(sys::dtNavMeshQuery_init(query, mesh, NODES)));
            query
        };
        Self {
            mesh,
            query,
            filter: sys::dtQueryFilter {
                m_areaCost: [1.0; 64],
                m_includeFlags: !0,
                m_excludeFlags: 0,
            },
            extents: [2.0, 4.0, 2.0],
            polygons: 0,
            corridor: vec![0; LONGEST],
            corners: vec![[0.0; 3]; LONGEST],
        }
    }

    /// The mesh itself, which lives as long as this does.
    pub fn mesh(&self) -> *mut sys::dtNavMesh {
        self.mesh
    }

    /// The nearest point within `extents`.
    pub fn nearest(&self, to: [f32; 3]) -> Option<Location> {
        let (mut polygon, mut point) = (0, [0.0; 3]);
        let (to, extents) = (to.as_ptr(), self.extents.as_ptr());
        // SAFETY: each point has three coordinates.
        unsafe {
            (*self.query).findNearestPoly(
                to,
                extents,
                &self.filter,
                &mut polygon,
                point.as_mut_ptr(),
            );
        }
        (polygon != 0).then_some(Location { point, polygon })
    }

    /// From two points to a list of corners, unless either is off the mesh.
    pub fn find_path(&mut self, from: [f32; 3], to: [f32; 3]) -> Option<Path<'_>> {
        let (start, goal) = (self.nearest(from)?, self.nearest(to)?);
        let (from, to) = (start.point.as_ptr(), goal.point.as_ptr());
        let (corridor, corners) = (self.corridor.as_mut_ptr(), self.corners.as_mut_ptr().cast());
        let (mut polygons, mut count, most) = (0, 0, LONGEST as i32);
        // SAFETY: both buffers hold `most` items, and the outputs left null are optional.
        unsafe {
            let (query, filter) = (&*self.query, &self.filter);
            query.findPath(
                start.polygon,
                goal.polygon,
                from,
                to,
                filter,
                corridor,
                &mut polygons,
                most,
            );
            query.findStraightPath(
                from,
                to,
                corridor,
                polygons,
                corners,
                null_mut(),
                null_mut(),
                &mut count,
                most,
                0,
            );
        }
        let is_complete = self.corridor[..polygons as usize].last() == Some(&goal.polygon);
        Some(Path { points: &self.corners[..count as usize], is_complete })
    }

    /// The share of the way to `to` at which there is a wall.
    pub fn raycast(&self, from: Location, to: [f32; 3]) -> Option<f32> {
        let (mut share, mut normal) = (0.0, [0.0; 3]);
        let (start, to, normal) = (from.point.as_ptr(), to.as_ptr(), normal.as_mut_ptr());
        // SAFETY: each point has three coordinates, and the list of polygons is optional.
        unsafe {
            (*self.query).raycast(
                from.polygon,
                start,
                to,
                &self.filter,
                &mut share,
                normal,
                null_mut(),
                null_mut(),
                0,
            );
        }
        (share <= 1.0).then_some(share)
    }
}

impl Drop for Detour {
    fn drop(&mut self) {
        // SAFETY: both came from Detour's allocator, and nothing else holds them.
        unsafe {
            sys::dtFreeNavMeshQuery(self.query);
            sys::dtFreeNavMesh(self.mesh);
        }
    }
}
