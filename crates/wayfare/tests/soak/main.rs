//! Long random runs of edits, queries and agents' orders on every kind of map, with indexes, saves
//! and snapshots in between, checked by the oracles of the other tests.
//!
//! Together they make 20,000 such operations. `WAYFARE_ROUNDS=50` makes a million, and
//! `WAYFARE_SEED` repeats the one episode that a failure names.

mod agents;
mod episode;
mod graphs;
mod grids;
mod levels;
mod meshes;
mod storeys;

#[allow(dead_code)]
#[path = "../bake"]
mod bake {
    pub mod scenes;
    pub mod yard;
}
#[allow(dead_code)]
#[path = "../grid"]
mod grid {
    pub mod footprints;
    pub mod oracle;
}
#[allow(dead_code)]
#[path = "../navmesh"]
mod navmesh {
    pub mod baked;
    pub mod oracle;
    pub mod shapes;
    pub mod world;
}
#[path = "../waypoints"]
mod waypoints {
    pub mod checks;
    pub mod oracle;
}

use episode::soak;

#[test]
fn squares() {
    soak::<2, grids::Cells<false>>(7);
}

#[test]
fn hexes() {
    soak::<2, grids::Cells<true>>(7);
}

#[test]
fn waypoints_in_2d() {
    soak::<2, wayfare::waypoints::Graph<2>>(6);
}

#[test]
fn waypoints_in_3d() {
    soak::<3, wayfare::waypoints::Graph<3>>(4);
}

#[test]
fn navmeshes_in_2d() {
    soak::<2, levels::Flat>(12);
}

#[test]
fn a_baked_tower() {
    soak::<3, storeys::Baked<false>>(3);
}

#[test]
fn a_yard_that_is_rebaked() {
    soak::<3, storeys::Baked<true>>(1);
}
