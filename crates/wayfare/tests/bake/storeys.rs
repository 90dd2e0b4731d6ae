//! Floors above floors, and the ways between them.

use crate::scenes::*;
use wayfare::bake::{Agent, Shape, Transform};

#[test]
fn a_point_belongs_to_the_floor_under_it() {
    let mut scene = Scene::new();
    scene
        .floor([0.0; 2], [20.0; 2], 0.0)
        .floor([5.0; 2], [15.0; 2], 3.0)
        .floor([5.0; 2], [15.0; 2], 6.0);
    let mesh = scene.bake();
    for (y, floor) in [(1.8, 0.0), (3.1, 3.0), (6.05, 6.0)] {
        assert!((mesh.surface().nearest([10.0, y, 10.0]).unwrap().point()[1] - floor).abs() < 1e-3);
    }
    assert_eq!(mesh.find_path([1.0, 0.0, 10.0], [19.0, 0.0, 10.0]).unwrap().points.len(), 2);
    assert_eq!(mesh.surface().island_count(), 3);
}

/// Sixteen steps along +X up to a landing, as solid blocks or as treads with nothing under them.
fn stairs(mut scene: Scene, is_solid: bool) -> Scene {
    scene.floor([-4.0, -4.0], [10.0, 4.0], 0.0).block([4.48, 3.0, -2.0], [8.0, 3.2, 2.0]);
    for step in 0..16 {
        let (x, top) = (0.28 * step as f32, 0.2 * (step + 1) as f32);
        scene.block([x, if is_solid { 0.0 } else { top - 0.05 }, -0.7], [x + 0.28, top, 0.7]);
    }
    scene
}

#[test]
fn stairs_are_walked_both_ways_and_joined_only_at_the_foot() {
    let mut random = fastrand::Rng::with_seed(3);
    for turn in 0..120 {
        let position = [between(&mut random, -3.0, 3.0), 0.0, between(&mut random, -3.0, 3.0)];
        let degrees = turn as f32 * 3.0;
        let scene = stairs(Scene::placed(degrees, position), random.bool());
        let (mesh, beside, landing) = (scene.bake(), [3.0, 0.0, 2.0], [6.0, 3.2, 0.0]);
        assert!(
            scene.connects(&mesh, beside, landing) && scene.connects(&mesh, landing, beside),
            "{degrees}°"
        );
        assert!(scene.covers(&mesh, [6.0, 0.0, 0.0]), "{degrees}°: under the landing");
        let back = Transform::at(position.map(|value| -value)).then(Transform::turning(-degrees));
        let path = mesh.find_path(scene.place.apply(beside), scene.place.apply(landing)).unwrap();
        let points: Vec<Point> = path.points.iter().map(|&point| back.apply(point)).collect();
        assert!(points.iter().any(|point| point[0] < 0.3), "{degrees}°: {points:?}");
        for point in points.iter().filter(|point| point[1] > 0.65 && point[0] < 4.4) {
            assert!(
                point[2].abs() < 0.25 && (point[1] - 0.1 - point[0] / 1.4).abs() < 0.35,
                "{degrees}°: {point:?}"
            );
        }
    }
}

#[test]
fn a_step_is_taken_only_up_to_the_agents_limit() {
    for (step, rise, is_taken) in [
        (0.4, 0.4, true),
        (0.4, 0.45, false),
        (0.1, 0.1, true),
        (0.1, 0.15, false),
        (1.2, 1.2, true),
    ] {
        let mut scene = Scene::placed(20.0, [0.0; 3]);
        scene.floor([-5.0, -2.0], [5.0, 2.0], 0.0).block([0.0, 0.0, -2.0], [5.0, rise, 2.0]);
        let mesh = scene.bake_with(Agent { step, ..Agent::default() }).mesh;
        assert_eq!(
            scene.connects(&mesh, [-3.0, 0.0, 0.0], [3.0, rise, 0.0]),
            is_taken,
            "{step}, {rise}"
        );
    }
}

#[test]
fn a_steep_bevel_no_higher_than_a_step_is_walked_over() {
    for degrees in [0.0, 17.0, 45.0] {
        let mut scene = Scene::placed(degrees, [0.0; 3]);
        let [a, b, c, d] = [[0.0, 0.0, -2.0], [0.0, 0.0, 2.0], [0.5, 0.58, 2.0], [0.5, 0.58, -2.0]];
        scene.floor([-5.0, -2.0], [0.0, 2.0], 0.0).floor([0.5, -2.0], [5.0, 2.0], 0.58);
        scene.triangles(&[[a, b, c], [a, c, d]]);
        for (step, is_taken) in [(0.6, true), (0.4, false)] {
            let mesh = scene.bake_with(Agent { step, ..Agent::default() }).mesh;
            assert_eq!(
                scene.connects(&mesh, [-3.0, 0.0, 0.0], [3.0, 0.58, 0.0]),
                is_taken,
                "{degrees}°"
            );
        }
    }
}

#[test]
fn a_ramp_is_walked_only_up_to_the_agents_slope() {
    for (slope, rise, is_walked) in
        [(45.0, 4.0, true), (45.0, 4.3, false), (60.0, 6.5, true), (10.0, 1.0, false)]
    {
        let mut scene = Scene::placed(33.0, [0.0; 3]);
        let [a, b, c, d] = [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0], [4.0, rise, 1.0], [4.0, rise, -1.0]];
        scene.floor([-5.0, -1.0], [0.0, 1.0], 0.0).floor([4.0, -1.0], [9.0, 1.0], rise);
        let mesh = scene
            .triangles(&[[a, b, c], [a, c, d]])
            .bake_with(Agent { slope, step: 0.0, ..Agent::default() })
            .mesh;
        assert_eq!(
            scene.connects(&mesh, [-3.0, 0.0, 0.0], [7.0, rise, 0.0]),
            is_walked,
            "{slope}, {rise}"
        );
    }
}

#[test]
fn a_beam_is_passed_under_only_with_headroom() {
    for (bottom, is_passed) in [(2.0, true), (1.95, false), (0.6, false)] {
        let mut scene = Scene::placed(70.0, [0.0; 3]);
        scene
            .floor([-5.0, -2.0], [5.0, 2.0], 0.0)
            .block([0.0, bottom, -3.0], [0.02, bottom + 0.02, 3.0]);
        assert_eq!(
            scene.connects(&scene.bake(), [-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]),
            is_passed,
            "{bottom}"
        );
    }
}

#[test]
fn a_spiral_ramp_is_one_way_up_through_all_its_turns() {
    let mut random = fastrand::Rng::with_seed(4);
    for case in 0..150 {
        let position = [between(&mut random, -9.0, 9.0), 0.0, between(&mut random, -9.0, 9.0)];
        let mut scene = Scene::placed(between(&mut random, 0.0, 360.0), position);
        let at = |step: i32, radius: f32| {
            Transform::turning(step as f32 * 10.0).apply([0.0, step as f32 / 12.0, radius])
        };
        for step in 0..144 {
            let [a, b, c, d] = [at(step, 2.0), at(step, 4.0), at(step + 1, 4.0), at(step + 1, 2.0)];
            scene.triangles(&[[a, b, c], [a, c, d]]);
        }
        let mesh = scene.bake();
        assert_eq!(mesh.surface().island_count(), 1, "case {case}");
        let path =
            mesh.find_path(scene.place.apply(at(3, 2.6)), scene.place.apply(at(141, 2.6))).unwrap();
        let round_the_inside = 1380f64.to_radians() * 2.5;
        assert!((path.cost / round_the_inside - 1.0).abs() < 0.02, "case {case}: {}", path.cost);
        assert!(path.length < 1.03 * path.cost + 0.5, "case {case}: {}", path.length);
    }
}

#[test]
fn a_bridge_of_planks_with_cracks_is_crossed() {
    let mut scene = Scene::placed(25.0, [0.0; 3]);
    scene.floor([-5.0, -3.0], [0.0, 3.0], 0.0).floor([6.0, -3.0], [11.0, 3.0], 0.0);
    for x in (0..20).map(|plank| plank as f32 * 0.3) {
        scene.block([x + 0.04, -0.05, -0.7], [x + 0.26, 0.0, 0.7]);
    }
    assert!(scene.connects(&scene.bake(), [-3.0, 0.0, 2.0], [9.0, 0.0, -2.0]));
}

#[test]
fn a_mirrored_floor_still_faces_up() {
    let mut scene = Scene::new();
    let floor = square([0.0; 2], [6.0; 2], 0.0);
    scene.level.add(Shape::Triangles(&floor), Transform::scaling([-1.0, 1.0, 1.0])).unwrap();
    assert!(scene.covers(&scene.bake(), [-3.0, 0.0, 3.0]));
}

/// A floor with a low beam, a slanted prop and a hole, whose outlines need every kind of look-up.
fn add_storey(scene: &mut Scene, y: f32) {
    scene.block([-4.0, y - 0.3, -4.0], [4.0, y, 1.0]).floor([-4.0, 1.0], [-1.0, 4.0], y);
    scene.block([-3.0, y + 1.2, -3.0], [0.0, y + 1.4, -2.5]);
    scene.block([1.0, y, -1.0], [2.5, y + 0.9, 0.2]).block([-4.0, y, 2.0], [-1.0, y + 0.3, 3.0]);
}

#[test]
fn each_storey_of_a_tower_is_as_it_would_be_alone() {
    let [alone, tower] = [1, 24].map(|storeys| {
        let mut scene = Scene::placed(17.0, [0.0; 3]);
        (0..storeys).for_each(|storey| add_storey(&mut scene, 4.0 * storey as f32));
        let mesh = scene.bake();
        (
            mesh.surface().area() / f64::from(storeys),
            mesh.surface().island_count() / storeys as usize,
        )
    });
    assert!((alone.0 - tower.0).abs() < 0.01 && alone.1 == tower.1, "{alone:?}, {tower:?}");
}

#[test]
fn a_storey_that_is_given_many_times_counts_once() {
    // Over 2²⁶ touches of cells, if each copy counted.
    let [once, often] = [1, 40_000].map(|copies| {
        let mut scene = Scene::placed(0.0, [9.0, 0.0, 9.0]);
        scene.triangles(&square([-4.0; 2], [4.0; 2], 0.0).repeat(copies)).bake().surface().area()
    });
    assert_eq!(once, often);
}

#[test]
fn a_narrow_ramp_joins_its_landing_for_an_agent_that_takes_no_steps() {
    for degrees in [0.0, 17.0, 45.0, 70.0] {
        let mut scene = Scene::placed(degrees, [15.0, 0.0, 15.0]);
        let raised = |[x, _, z]: Point| [x, x * 0.7, z];
        scene.triangles(&square([0.0; 2], [6.0, 1.2], 0.0).map(|face| face.map(raised)));
        scene.floor([-4.0; 2], [0.0, 4.0], 0.0).floor([6.0, -2.0], [10.0, 3.0], 4.2);
        let mesh = scene.bake_with(wayfare::bake::Agent { step: 0.05, ..with_radius(0.5) }).mesh;
        assert!(scene.connects(&mesh, [-2.0, 0.0, 0.6], [8.0, 4.2, 0.6]), "{degrees}°");
    }
}

#[test]
fn the_mesh_keeps_its_radius_from_a_ledge_above_a_bank() {
    for drop in [0.5, 0.6, 0.7] {
        let mut scene = Scene::placed(0.0, [9.0, 0.0, 9.0]);
        let lowered = |[x, _, z]: Point| [x, 3.0 - drop - (x - 4.1) * 0.9, z];
        scene.triangles(&square([4.1, 0.0], [7.0, 8.0], 0.0).map(|face| face.map(lowered)));
        let mesh = scene.block([0.0; 3], [4.1, 3.0, 8.0]).bake();
        assert_eq!(
            [3.55, 3.65].map(|x| scene.covers(&mesh, [x, 3.0, 4.0])),
            [true, false],
            "{drop}"
        );
    }
}

#[test]
fn a_partial_path_climbs_a_ramp_toward_a_goal_high_above_it() {
    let mut scene = Scene::placed(0.0, [9.0, 0.0, 9.0]);
    let raised = |[x, _, z]: Point| [x, x * 0.75, z];
    let mesh =
        scene.triangles(&square([0.0; 2], [12.0, 4.0], 0.0).map(|face| face.map(raised))).bake();
    let [from, to] = [[1.0, 0.75, 2.0], [2.0, 9.0, 2.0]].map(|point| scene.place.apply(point));
    let end = *mesh.find_path(from, to).unwrap().points.last().unwrap();
    assert!(distance(end, scene.place.apply([5.6, 4.2, 2.0])) < 0.1, "{end:?}");
}

#[test]
fn a_goal_on_a_narrow_ledge_is_not_reached_from_the_floor_below() {
    let mut scene = Scene::new();
    let mesh =
        scene.floor([0.0; 2], [20.0; 2], 0.0).block([5.0, 2.8, 8.0], [18.0, 3.0, 8.9]).bake();
    let status = |y| mesh.find_path([2.0, 0.0, 2.0], [15.0, y, 8.45]).unwrap().status;
    assert_eq!([status(1.8), status(3.0)], [wayfare::Status::Complete, wayfare::Status::Partial]);
}
