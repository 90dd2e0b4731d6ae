//! The index on every kind of map. The tests of grids and graphs run with one too, and those of
//! navmeshes are run again here.

mod building;
mod edits;
mod guided;
mod maps;
mod saving;

#[path = "../navmesh/links.rs"]
mod links;
#[allow(dead_code)]
#[path = "../navmesh/oracle.rs"]
mod oracle;
#[allow(dead_code)]
#[path = "../navmesh/shapes.rs"]
mod plain_shapes;
#[path = "../navmesh/prices.rs"]
mod prices;
#[path = "../navmesh/radius.rs"]
mod radius;
#[path = "../navmesh/shortest.rs"]
mod shortest;

/// The navmesh tests' helpers, but for meshes that have an index.
mod shapes {
    pub use crate::plain_shapes::*;

    pub fn mesh(level: &wayfare::navmesh::Level, radius: f32) -> wayfare::navmesh::NavMesh<2> {
        let mut mesh = crate::plain_shapes::mesh(level, radius);
        mesh.precompute();
        mesh
    }
}
