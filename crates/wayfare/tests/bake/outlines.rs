//! Outlines follow the real walls.

use crate::scenes::*;
use wayfare::{
    Status,
    bake::{Settings, Shape, Transform},
    navmesh::NavQuery,
};

/// A wall across a corridor, with a door at the origin. Its jambs are boxes, bare sheets, or the
/// corners of two turned posts.
fn door(mut scene: Scene, width: f32, radius: f32, style: u32) -> Scene {
    let (half, side, length) = (width / 2.0, width / 2.0 + 1.0, 2.0 * radius + 2.0);
    scene.floor([-length, -side], [length, side], 0.0);
    for hand in [-1.0f32, 1.0] {
        let [near, far] = [half * hand, (side + 0.5) * hand];
        let sheet = [[0.0, 0.0, near], [0.0, 3.0, near], [0.0, 3.0, far], [0.0, 0.0, far]];
        match style {
            0 => _ = scene.block([-0.1, 0.0, near.min(far)], [0.1, 3.0, near.max(far)]),
            1 => _ = scene.block([-0.9, 0.0, near.min(far)], [0.9, 3.0, near.max(far)]),
            2 => {
                _ = scene
                    .triangles(&[[sheet[0], sheet[1], sheet[2]], [sheet[0], sheet[2], sheet[3]]])
            }
            _ => {
                let post = Transform::turning(45.0).then(Transform::at([
                    0.0,
                    1.5,
                    near + hand * 0.5f32.sqrt(),
                ]));
                scene
                    .level
                    .add(Shape::Box { size: [1.0, 3.0, 1.0] }, post.then(scene.place))
                    .unwrap();
                let back = near + hand * 0.7;
                scene.block([-0.1, 0.0, back.min(far)], [0.1, 3.0, back.max(far)]);
            }
        }
    }
    scene
}

#[test]
fn a_door_that_fits_is_open_at_any_rotation_and_on_any_seam() {
    let mut random = fastrand::Rng::with_seed(1);
    for (radius, turns) in
        [(0.5, 720), (0.3, 180), (0.2, 60), (0.1, 40), (0.0, 20), (1.0, 120), (2.5, 40)]
    {
        for turn in 0..turns {
            // Tiles meet at the origin.
            let position = [between(&mut random, -0.7, 0.7), 0.0, between(&mut random, -0.7, 0.7)];
            let degrees = turn as f32 * 360.0 / turns as f32;
            for (extra, is_open) in [(0.2, true), (-0.05, false)] {
                if 2.0 * radius + extra < 0.0 {
                    continue;
                }
                let style = random.u32(0..4);
                let scene =
                    door(Scene::placed(degrees, position), 2.0 * radius + extra, radius, style);
                let settings = Settings {
                    tile_size: Some(7.5),
                    least_island: Some(0.0),
                    ..with_radius(radius).into()
                };
                let (mesh, end) = (scene.bake_with(settings).mesh, radius + 1.5);
                let passes = scene.connects(&mesh, [-end, 0.0, 0.0], [end, 0.0, 0.0]);
                assert_eq!(
                    passes, is_open,
                    "radius {radius}, style {style}, {degrees}° at {position:?}"
                );
            }
        }
    }
}

#[test]
fn a_bridge_that_fits_is_open_at_any_rotation_and_on_any_seam() {
    let mut random = fastrand::Rng::with_seed(11);
    for turn in 0..720 {
        let position = [between(&mut random, -0.7, 0.7), 0.0, between(&mut random, -0.7, 0.7)];
        let degrees = if turn % 3 == 0 { 45.0 * turn as f32 } else { turn as f32 / 2.0 };
        let (radius, length) =
            ([0.5, 0.5, 0.3, 1.0][random.usize(0..4)], between(&mut random, 0.4, 4.0));
        for (extra, is_open) in [(0.2, true), (-0.05, false)] {
            let (mut scene, half) = (Scene::placed(degrees, position), radius + extra / 2.0);
            scene.floor([-length - 3.0, -2.0], [-length, 2.0], 0.0).floor(
                [length, -2.0],
                [length + 3.0, 2.0],
                0.0,
            );
            scene.floor([-length, -half], [length, half], 0.0);
            let settings = Settings { tile_size: Some(10.0), ..with_radius(radius).into() };
            let (mesh, end) = (scene.bake_with(settings).mesh, length + 1.5);
            let passes = scene.connects(&mesh, [-end, 0.0, 0.0], [end, 0.0, 0.0]);
            assert_eq!(
                passes, is_open,
                "radius {radius}, length {length}, {degrees}° at {position:?}"
            );
        }
    }
}

struct Crate {
    half: [f32; 2],
    from_world: Transform,
}

impl Crate {
    fn distance(&self, point: Point) -> f32 {
        let [x, _, z] = self.from_world.apply(point);
        distance(
            [0.0; 3],
            [(x.abs() - self.half[0]).max(0.0), 0.0, (z.abs() - self.half[1]).max(0.0)],
        )
    }
}

/// Crates, planks and poles, thinner than a cell too, that overlap at random on a floor 16 wide.
fn yard(random: &mut fastrand::Rng, origin: Point) -> (Scene, Vec<Crate>) {
    let (mut scene, mut crates) = (Scene::placed(0.0, origin), Vec::new());
    scene.floor([-8.0; 2], [8.0; 2], 0.0);
    for _ in 0..random.usize(5..40) {
        let half = [(); 2].map(|()| {
            if random.bool() { between(random, 0.01, 0.1) } else { between(random, 0.1, 1.2) }
        });
        let [x, z] = [0, 2].map(|axis| origin[axis] + between(random, -7.0, 7.0));
        let degrees = if random.bool() { 0.0 } else { between(random, 0.0, 360.0) };
        let place = Transform::turning(degrees).then(Transform::at([x, 1.5, z]));
        scene.level.add(Shape::Box { size: [2.0 * half[0], 3.0, 2.0 * half[1]] }, place).unwrap();
        crates.push(Crate {
            half,
            from_world: Transform::at([-x, 0.0, -z]).then(Transform::turning(-degrees)),
        });
    }
    (scene, crates)
}

#[test]
fn the_mesh_keeps_the_radius_from_walls_and_little_more() {
    let mut random = fastrand::Rng::with_seed(2);
    for case in 0..150 {
        let radius = [0.5, 0.5, 0.3, 0.8, 0.2][case % 5];
        let origin = if case % 7 == 0 { [5000.0, 0.0, -5000.0] } else { [1.0, 0.0, 2.0] };
        let (scene, crates) = yard(&mut random, origin);
        let clearance = |point: Point| {
            let edge = 8.0 - (point[0] - origin[0]).abs().max((point[2] - origin[2]).abs());
            crates.iter().map(|each| each.distance(point)).fold(edge, f32::min)
        };
        let mesh = scene
            .bake_with(Settings { least_island: Some(0.0), ..with_radius(radius).into() })
            .mesh;
        for [from, to] in rim(&mesh).into_iter().filter(|side| side[0][1] < 1.0) {
            let steps = (distance(from, to) / 0.02) as usize + 1;
            for share in (0..=steps).map(|step| step as f32 / steps as f32) {
                let point = [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
                let clear = clearance(point);
                assert!(clear >= radius - 0.05, "case {case}: {point:?} is {clear} from a wall");
                assert!(
                    clear <= radius + 0.15,
                    "case {case}: the rim at {point:?} is {clear} from a wall"
                );
            }
        }
        for _ in 0..300 {
            let local = [between(&mut random, -8.0, 8.0), 0.0, between(&mut random, -8.0, 8.0)];
            let clear = clearance(scene.place.apply(local));
            if (clear - radius - 0.05).abs() > 0.1 {
                assert_eq!(
                    scene.covers(&mesh, local),
                    clear > radius,
                    "case {case}: {local:?}, {clear}"
                );
            }
        }
    }
}

#[test]
fn a_plain_floor_is_shrunk_by_exactly_the_radius() {
    for degrees in [0.0, 10.0, 45.0, 77.7] {
        let mut scene = Scene::placed(degrees, [12.3, 0.0, 14.1]);
        let mesh = scene.floor([-5.0; 2], [5.0; 2], 0.0).bake();
        assert_eq!(rim(&mesh).len(), 4, "{degrees}°");
        assert!(
            (mesh.surface().area() - 81.0).abs() < 0.04,
            "{degrees}°: {}",
            mesh.surface().area()
        );
    }
}

#[test]
fn a_path_to_another_platform_ends_at_the_edge() {
    let mesh =
        Scene::new().floor([0.0; 2], [10.0; 2], 0.0).floor([14.0, 0.0], [24.0, 10.0], 0.0).bake();
    let path = mesh.find_path([2.0, 0.0, 5.0], [20.0, 0.0, 5.0]).unwrap();
    assert_eq!(path.status, Status::Partial);
    assert!(distance(path.points[path.points.len() - 1], [9.5, 0.0, 5.0]) < 1e-5, "{path:?}");
}

#[test]
fn tile_seams_bend_no_path() {
    for (tile_size, offset) in
        [(3.3, 0.0), (7.0, 0.0), (30.0, 0.0), (100.0, 0.0), (30.0, 5000.0), (30.0, 100_000.0)]
    {
        let mut scene = Scene::placed(0.0, [offset, 0.0, offset]);
        scene.floor([0.0; 2], [100.0; 2], 0.0);
        let mesh =
            scene.bake_with(Settings { tile_size: Some(tile_size), ..Settings::default() }).mesh;
        let [from, to] = [[3.0, 0.0, 7.0], [91.0, 0.0, 62.0]].map(|end| scene.place.apply(end));
        let path = mesh.find_path(from, to).unwrap();
        assert_eq!(path.points, [from, to], "tiles of {tile_size} at {offset}");
    }
}

#[test]
fn a_path_along_a_slanted_wall_is_straight_across_seams() {
    let mut extra_points = 0;
    for degrees in (0..90).map(|turn| turn as f32 * 4.1) {
        let mut scene = Scene::placed(degrees, [0.4, 0.0, 0.9]);
        scene.floor([-14.0, -4.0], [14.0, 4.0], 0.0).block([-10.0, 0.0, -4.0], [10.0, 3.0, 0.0]);
        let mesh = scene.bake_with(Settings { tile_size: Some(5.0), ..Settings::default() }).mesh;
        let [from, to] = [[-13.0, 0.0, -2.0], [13.0, 0.0, -2.0]].map(|end| scene.place.apply(end));
        let back = Transform::at([-0.4, 0.0, -0.9]).then(Transform::turning(-degrees));
        let points = mesh.find_path(from, to).unwrap().points;
        let beside =
            points.iter().map(|&point| back.apply(point)).filter(|point| point[0].abs() < 9.5);
        for point in beside {
            assert!((point[2] - 0.5).abs() < 0.005, "{degrees}°: {points:?}");
            extra_points += 1;
        }
    }
    // Of about 450 crossings. They remain only where a seam also cuts the corner before them.
    assert!(extra_points <= 4, "{extra_points}");
}

#[test]
fn each_size_takes_the_first_gap_that_it_fits() {
    let mut scene = Scene::new();
    scene.floor([-10.0, -5.0], [10.0, 40.0], 0.0);
    for [from, to] in [[-5.0, -0.5], [0.5, 10.0], [12.5, 25.0], [30.0, 40.0]] {
        scene.block([-0.2, 0.0, from], [0.2, 3.0, to]);
    }
    let agents = [0.3, 1.0, 2.0, 3.0].map(with_radius).to_vec();
    let mesh = scene.bake_with(Settings { agents, ..Settings::default() }).mesh;
    for (size, gap) in
        [Some(-0.5..0.5), Some(10.0..12.5), Some(25.0..30.0), None].into_iter().enumerate()
    {
        let query = NavQuery { size, ..NavQuery::default() };
        let path =
            mesh.find_paths(&[([-6.0, 0.0, 0.0], [6.0, 0.0, 0.0])], &query).remove(0).unwrap();
        let farthest = path.points.iter().map(|point| point[2]).fold(f32::MIN, f32::max);
        assert_eq!(path.status == Status::Complete, gap.is_some(), "size {size}");
        assert!(gap.is_none_or(|gap| gap.contains(&farthest)), "size {size}: {path:?}");
    }
}

#[test]
fn a_level_in_centimetres_bakes_alike() {
    let mut scene = Scene::new();
    scene.floor([0.0; 2], [2000.0; 2], 0.0).block([800.0, 0.0, 800.0], [1200.0, 300.0, 1200.0]);
    let agent = wayfare::bake::Agent { radius: 50.0, height: 200.0, step: 40.0, slope: 45.0 };
    let area = scene.bake_with(agent).mesh.surface().area() / 1e4;
    assert!((area - (19.0 * 19.0 - 24.79 + 9.0)).abs() < 0.2, "{area}");
}
