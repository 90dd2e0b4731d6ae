//! After any edits, a 2D mesh gives the paths of one built afresh, and of the brute-force oracle.

use crate::{oracle::Room, shapes::*, world::World};
use fastrand::Rng;
use wayfare::{Footprint, Status, navmesh::*};

/// Three walls that a path from side to side must wind round, and posts enough for landmarks.
fn slalom() -> Level {
    let wall = |x: f32| rectangle([x, x + 1.0], if x == 30.0 { [9.0, 60.0] } else { [0.0, 51.0] });
    let post = |y: u8| rectangle([5.0, 6.0], [3.0, 4.0].map(|at| at + 6.0 * f32::from(y)));
    room(60.0, 60.0, [15.0, 30.0, 45.0].map(wall).into_iter().chain((0..9).map(post)).collect())
}

#[test]
fn a_corner_that_an_area_hid_at_a_refresh_is_found_again() {
    let plain = mesh(&slalom(), 0.0);
    let mut mesh = plain.clone();
    for x in [15.5, 30.5, 45.5] {
        mesh.add_area(Footprint::rectangle([x, 30.0], [5.0, 5.0], 0.0), 1).unwrap();
    }
    mesh.refresh();
    mesh.add_area(Footprint::rectangle([30.0, 30.0], [70.0, 70.0], 0.0), 0).unwrap();
    assert_same_costs(&mesh, &plain, 200, "cleared");
}

#[test]
fn refreshing_among_many_obstacles_changes_no_cost_then_or_after_more_edits() {
    let mut search = NavSearch::new();
    for seed in seeds(6) {
        let (mut rng, mut mesh) = (Rng::with_seed(seed), mesh(&slalom(), 0.3));
        let mut fence = |mesh: &mut NavMesh<2>| {
            let (center, yaw) = ([(); 2].map(|()| rng.f32() * 60.0), rng.f32() * 6.0);
            mesh.add_obstacle(Footprint::rectangle(center, [7.0, 0.5], yaw)).unwrap()
        };
        let standing: Vec<_> = (0..40).map(|_| fence(&mut mesh)).collect();
        let mut plain = mesh.clone();
        mesh.refresh();
        for round in 0..12 {
            for (from, to) in crate::searches::random_ends(&plain, 30) {
                let found = search.distance(&mesh, from, to, &NavQuery::default()).unwrap();
                let expected = plain.distance(from, to).unwrap();
                assert!(found == expected || (found - expected).abs() < 1e-4, "{seed}, {round}");
            }
            let added = fence(&mut mesh);
            plain.add_obstacle(mesh.obstacle(added).unwrap().clone()).unwrap();
            for both in [&mut mesh, &mut plain] {
                match round % 4 {
                    1 => both.remove_obstacle(added).unwrap(),
                    2 if round == 6 => _ = both.add_link(Link::new([2.0; 2], [58.0; 2])).unwrap(),
                    2 => standing[round..][..4]
                        .iter()
                        .for_each(|&id| both.remove_obstacle(id).unwrap()),
                    _ => {}
                }
            }
            if round % 4 == 3 {
                mesh.refresh();
            }
        }
    }
}

#[test]
fn paths_equal_the_oracles_among_touching_obstacles() {
    let mut search = NavSearch::new();
    for seed in seeds(40) {
        let mut world = World::new(seed, 0.0, 0.0, seed % 4 > 0);
        for step in 0..30 {
            world.edit_obstacle();
            world
                .mesh
                .validate()
                .unwrap_or_else(|fault| panic!("seed {seed}, step {step}: {fault}"));
            let (room, ends) = (
                Room::new(world.size, &world.as_level().obstacles),
                [world.point(), world.point()],
            );
            if ends.iter().all(|&end| !room.beside(end).is_empty()) {
                let path =
                    search.find_path(&world.mesh, ends[0], ends[1], &NavQuery::default()).unwrap();
                let (found, expected) = (
                    (path.status == Status::Complete).then_some(path.cost),
                    room.shortest(ends[0], ends[1], &[]),
                );
                let is_alike =
                    found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() < 1e-3);
                assert!(
                    is_alike,
                    "seed {seed}, step {step}: found {path:?}, expected {expected:?}"
                );
            }
        }
    }
}

#[test]
fn paths_equal_those_of_a_fresh_mesh_and_nothing_is_left_behind() {
    let (mut search, mut compared) = (NavSearch::new(), 0);
    for seed in seeds(40) {
        let mut world = World::new(seed, [0.0, 0.31, 0.47][seed as usize % 3], 0.0, false);
        let original = outlines(&world.mesh);
        for step in 0..30 {
            let context = format!("seed {seed}, step {step}");
            world.edit_anything();
            world.mesh.validate().unwrap_or_else(|fault| panic!("{context}: {fault}"));
            compared += world.compare_with_fresh(&mut search, 2e-3, &context);
        }
        world.clear();
        world.mesh.validate().unwrap();
        assert_eq!(outlines(&world.mesh), original, "seed {seed}");
    }
    assert!(compared > 2500, "{compared}");
}

/// Gaps of no width, and gaps finer than the coordinates, may come out open or shut, so only the
/// areas can be compared.
#[test]
fn invariants_hold_when_shapes_line_up_and_far_from_the_origin() {
    for seed in seeds(60) {
        let origin = [0.0, -7.0, 5e3, 1e5, -1e5][seed as usize % 5];
        let mut world = World::new(seed, [0.0, 0.5, 0.3][seed as usize % 3], origin, seed % 2 == 0);
        let original = outlines(&world.mesh);
        for step in 0..60 {
            world.edit_anything();
            world
                .mesh
                .validate()
                .unwrap_or_else(|fault| panic!("seed {seed}, step {step}: {fault}"));
        }
        if let Ok(fresh) = NavMesh::from_level(&world.as_level(), &[world.radius]) {
            let tolerance = f64::from(world.size * world.size * (1e-5 + origin.abs() * 4e-7));
            // Where shapes touch, a level rounds the corners of their union, and carving each one's own.
            let tolerance = tolerance + f64::from(world.radius) * 0.1;
            assert_near(world.mesh.surface().area(), fresh.surface().area(), tolerance);
        }
        world.clear();
        assert_eq!(outlines(&world.mesh), original, "seed {seed}");
    }
}
