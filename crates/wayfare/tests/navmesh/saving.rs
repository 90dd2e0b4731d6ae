//! Saving and loading.

use crate::{
    searches::{busy, random_ends},
    storeys::{hills, house},
};
use wayfare::{
    navmesh::*,
    save::{self, Map},
};

fn assert_same_paths<const D: usize>(one: &NavMesh<D>, other: &NavMesh<D>) {
    let ends = random_ends(one, 30);
    for size in 0..one.sizes().len() {
        let query = NavQuery { size, ..NavQuery::default() };
        assert_eq!(one.find_paths(&ends, &query), other.find_paths(&ends, &query));
    }
}

#[test]
fn a_loaded_mesh_gives_the_same_paths_and_bytes() {
    for mesh in (0..6).map(busy) {
        let bytes = save::to_bytes(&mesh, "");
        let Map::NavMesh2(loaded) = save::from_bytes(&bytes).unwrap().map else { panic!() };
        assert_same_paths(&mesh, &loaded);
        assert_eq!(save::to_bytes(&*loaded, ""), bytes);
    }
    for mesh in [house(), hills()] {
        let Map::NavMesh3(loaded) = save::from_bytes(&save::to_bytes(&mesh, "")).unwrap().map
        else {
            panic!()
        };
        assert_same_paths(&mesh, &loaded);
    }
}

fn exercise<const D: usize>(mesh: &NavMesh<D>, ends: &[([f32; D], [f32; D])]) {
    let mut surface = mesh.surface();
    for &(from, to) in ends {
        _ = mesh.find_path(from, to);
        if let Some(from) = surface.nearest(from) {
            _ = (surface.slide(from, to), surface.nearest_wall(from, 9.0), surface.random_point(1));
        }
    }
}

/// The checksum is made good again, so that the damage reaches the mesh's own checks.
#[test]
fn damage_is_refused_or_harmless() {
    let (flat, solid, mut rng) = (busy(1), house(), fastrand::Rng::with_seed(1));
    let (flat_ends, solid_ends) = (random_ends(&flat, 3), random_ends(&solid, 3));
    let files = [save::to_bytes(&flat, ""), save::to_bytes(&solid, "")];
    let mut refused = 0;
    for round in crate::shapes::seeds(1500) {
        let mut bytes = files[round as usize % 2].clone();
        let index = rng.usize(24..bytes.len());
        bytes[index] ^= if rng.bool() { 1 << rng.u8(0..8) } else { rng.u8(1..) };
        let checksum = crc32fast::hash(&bytes[24..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        match save::from_bytes(&bytes).map(|loaded| loaded.map) {
            Ok(Map::NavMesh2(mesh)) => exercise(&mesh, &flat_ends),
            Ok(Map::NavMesh3(mesh)) => exercise(&mesh, &solid_ends),
            _ => refused += 1,
        }
    }
    assert!(refused > 500, "{refused}");
}
