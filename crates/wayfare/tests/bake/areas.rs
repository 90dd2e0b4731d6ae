//! Kinds of terrain, by triangle and by volume.

use crate::scenes::*;
use wayfare::{
    bake::{Settings, Shape, Surface, Transform, Volume},
    navmesh::NavMesh,
};

fn kind(mesh: &NavMesh<3>, point: Point) -> u8 {
    let surface = mesh.surface();
    surface.kind_at(surface.locate(point).unwrap()).unwrap()
}

fn volume(corners: [[f32; 2]; 4], place: Transform, kind: u8) -> Volume {
    let outline = corners.map(|[x, z]| place.apply([x, 0.0, z])).map(|[x, _, z]| [x, z]);
    Volume { outline: outline.to_vec(), bottom: -1.0, top: 1.0, kind }
}

#[test]
fn paths_go_round_mud_given_by_triangles_or_by_a_volume() {
    for (degrees, is_volume) in [(0.0, false), (0.0, true), (28.0, false), (28.0, true)] {
        let mut scene = Scene::placed(degrees, [-9.0, 0.0, -4.0]);
        scene.floor([0.0; 2], [20.0; 2], 0.0).floor([0.0; 2], [20.0; 2], 3.0);
        if is_volume {
            let mud = volume([[8.0, 0.0], [12.0, 0.0], [12.0, 16.0], [8.0, 16.0]], scene.place, 7);
            scene.level.add_volume(mud).unwrap();
        } else {
            let mud = square([8.0, 0.0], [12.0, 16.0], 0.0);
            scene.level.add(Shape::Triangles(&mud), scene.place).unwrap().fill(Surface::Ground(7));
        }
        let mut mesh = scene.bake();
        mesh.set_cost(7, 10.0).unwrap();
        let at = |point: Point| scene.place.apply(point);
        assert_eq!(
            [[10.0, 0.0, 8.0], [7.7, 0.0, 8.0], [10.0, 3.0, 8.0]].map(|p| kind(&mesh, at(p))),
            [7, 0, 0]
        );
        let cost = mesh.find_path(at([2.0, 0.0, 2.0]), at([18.0, 0.0, 2.0])).unwrap().cost;
        assert!((cost - 34.46).abs() < 0.4, "{degrees}°, {is_volume}: {cost}");
    }
}

#[test]
fn overlapping_volumes_among_walls_leave_the_mesh_whole() {
    let mut random = fastrand::Rng::with_seed(8);
    for case in 0..150 {
        let mut scene = Scene::new();
        scene.floor([-7.0; 2], [7.0; 2], 0.0);
        let mut place = || {
            let position = [between(&mut random, -6.0, 6.0), 0.0, between(&mut random, -6.0, 6.0)];
            Transform::turning(between(&mut random, 0.0, 360.0)).then(Transform::at(position))
        };
        for _ in 0..5 {
            scene.level.add(Shape::Box { size: [0.3, 4.0, 2.0] }, place()).unwrap();
        }
        let settings = Settings { least_island: Some(0.0), ..Settings::default() };
        let plain = scene.bake_with(settings.clone()).mesh;
        for kind in 0..10 {
            let [x, z] = [0.1 + 0.3 * f32::from(kind), 4.0 - 0.3 * f32::from(kind)];
            scene
                .level
                .add_volume(volume([[-x, -z], [x, -z], [x, z], [-x, z]], place(), kind % 3))
                .unwrap();
        }
        let mesh = scene.bake_with(settings).mesh;
        assert_sound(&mesh, &format!("case {case}"));
        assert!((mesh.surface().area() - plain.surface().area()).abs() < 0.5, "case {case}");
        let inner = |mesh: &NavMesh<3>| {
            rim(mesh).iter().map(|side| distance(side[0], side[1])).sum::<f32>()
        };
        assert!((inner(&mesh) - inner(&plain)).abs() < 1.5, "case {case}: a border became a wall");
    }
}

#[test]
fn an_obstacle_is_kept_clear_of_however_low_it_is() {
    let mut scene = Scene::placed(15.0, [0.0; 3]);
    scene.floor([-8.0; 2], [8.0; 2], 0.0);
    let pond = square([-2.0; 2], [2.0; 2], 0.0);
    scene.level.add(Shape::Triangles(&pond), scene.place).unwrap().fill(Surface::Obstacle);
    let mesh = scene.bake();
    assert_eq!([0.0, 2.45, 2.55].map(|x| scene.covers(&mesh, [x, 0.0, 0.0])), [false, false, true]);
}
