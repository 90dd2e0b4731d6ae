//! A Detour mesh whose tiles Recast rebuilds one at a time.

use crate::{Agent, Recast, bounds};
use detour::sys::*;
use std::ptr::null_mut;

/// The agent's radius and three more, in cells, as in Recast's sample.
const BORDER: i32 = 6;

/// Square tiles, counted from the origin.
pub struct TiledMesh {
    mesh: *mut dtNavMesh,
    agent: Agent,
    side: f32,
    heights: [f32; 2],
}

impl TiledMesh {
    /// An empty mesh for a level with these vertices.
    pub fn new(vertices: &[[f32; 3]], agent: Agent, side: f32) -> Self {
        let params = dtNavMeshParams {
            orig: [0.0; 3],
            tileWidth: side,
            tileHeight: side,
            maxTiles: 1 << 10,
            maxPolys: 1 << 12,
        };
        // SAFETY: the mesh copies the parameters.
        let mesh = unsafe {
            let mesh = dtAllocNavMesh();
            assert!(dtNavMesh_init(mesh, &params) & DT_SUCCESS != 0);
            mesh
        };
        Self { mesh, agent, side, heights: bounds(vertices).map(|corner| corner[1]) }
    }

    /// The box that the triangles of a tile must touch.
    pub fn bounds(&self, [x, z]: [i32; 2]) -> [[f32; 3]; 2] {
        let border = BORDER as f32 * self.agent.radius / 3.0;
        let at = |tile: i32| tile as f32 * self.side;
        [
            [at(x) - border, self.heights[0], at(z) - border],
            [at(x + 1) + border, self.heights[1], at(z + 1) + border],
        ]
    }

    /// Bakes a tile and swaps it in. Gives the number of its polygons.
    pub fn rebuild(
        &mut self,
        [x, z]: [i32; 2],
        vertices: &[[f32; 3]],
        triangles: &[[u32; 3]],
    ) -> usize {
        let tile =
            Recast::bake_within(vertices, triangles, self.agent, self.bounds([x, z]), BORDER);
        // SAFETY: the parameters are Recast's own, and the mesh takes over the data.
        tile.with_params(|params| unsafe {
            let (mesh, mut data, mut size) = (&mut *self.mesh, null_mut(), 0);
            mesh.removeTile(mesh.getTileRefAt(x, z, 0), null_mut(), null_mut());
            (params.tileX, params.tileY) = (x, z);
            if params.polyCount > 0 {
                assert!(dtCreateNavMeshData(params, &mut data, &mut size));
                let owned = dtTileFlags_DT_TILE_FREE_DATA as i32;
                assert!(mesh.addTile(data, size, owned, 0, null_mut()) & DT_SUCCESS != 0);
            }
            params.polyCount as usize
        })
    }
}

impl Drop for TiledMesh {
    fn drop(&mut self) {
        // SAFETY: it came from Detour's allocator, and nothing else holds it.
        unsafe { dtFreeNavMesh(self.mesh) }
    }
}
