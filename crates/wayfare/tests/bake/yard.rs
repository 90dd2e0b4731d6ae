//! A level of random pieces, and the comparison of a rebaked mesh with a fresh one.

use super::scenes::*;
use std::ops::ControlFlow;
use wayfare::{
    bake::{Baker, Level, Settings, Volume},
    navmesh::{NavMesh, NavQuery, NavSearch},
};

pub fn block(low: Point, high: Point) -> Level {
    Scene::new().block(low, high).level.clone()
}

pub fn bake(baker: &mut Baker) -> NavMesh<3> {
    baker.bake(|_| ControlFlow::Continue(())).unwrap().mesh
}

/// A floor of 4 by 4 tiles.
pub fn yard(settings: Settings) -> Baker {
    let mut baker = Baker::new(&Settings { tile_size: Some(8.0), ..settings }).unwrap();
    baker.add(block([0.0, -1.0, 0.0], [32.0, 0.0, 32.0])).unwrap();
    baker
}

pub fn any_piece(random: &mut fastrand::Rng) -> Level {
    let low =
        [between(random, -2.0, 30.0), between(random, -2.0, 2.5), between(random, -2.0, 30.0)];
    let mut scene = Scene::placed(between(random, -5.0, 5.0), [0.0; 3]);
    scene.block(
        low,
        [low[0] + between(random, 0.2, 9.0), low[1] + 2.0, low[2] + between(random, 0.2, 6.0)],
    );
    if random.u8(..4) == 0 {
        let outline = vec![[low[0], low[2]], [low[0] - 9.0, low[2]], [low[0], low[2] - 9.0]];
        scene.level.add_volume(Volume { outline, bottom: -1.0, top: 1.0, kind: 1 }).unwrap();
    }
    scene.level
}

pub fn assert_alike(mesh: &NavMesh<3>, fresh: &NavMesh<3>) {
    mesh.validate().unwrap();
    let mut search = NavSearch::new();
    for size in 0..fresh.sizes().len() {
        let query = NavQuery { size, ..NavQuery::default() };
        let [own, mut theirs] = [mesh, fresh].map(|mesh| mesh.surface_for(&query).unwrap());
        assert!((own.area() - theirs.area()).abs() < 0.01, "{} {}", own.area(), theirs.area());
        assert_eq!(own.links().count(), theirs.links().count());
        for seed in 0..30 {
            let [from, to] =
                [seed, seed + 100].map(|seed| theirs.random_point(seed).unwrap().point());
            let [own, theirs] = [mesh, fresh].map(|mesh| {
                let path = search.find_path(mesh, from, to, &query).unwrap();
                (path.status, path.cost)
            });
            assert!(own.0 == theirs.0 && (own.1 - theirs.1).abs() < 0.01, "{own:?} {theirs:?}");
        }
    }
}
