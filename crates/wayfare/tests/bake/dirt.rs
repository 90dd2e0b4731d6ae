//! Bad triangles, bad settings, and results that need explaining.

use crate::scenes::*;
use wayfare::{
    ErrorKind,
    bake::{Agent, Level, Settings, Shape, Transform, Volume, split_face},
};

#[test]
fn collinear_and_repeated_triangles_change_nothing() {
    let floor = square([0.0; 2], [10.0; 2], 0.0);
    let line = [[1.0, 0.0, 1.0], [2.0, 1.0, 2.0], [3.0, 2.0, 3.0]];
    let soup = [floor[0], line, floor[1], floor[0], [line[1]; 3], [line[0], line[0], line[2]]];
    assert_eq!(
        rim(&Scene::new().triangles(&soup).bake()),
        rim(&Scene::new().triangles(&floor).bake())
    );
}

#[test]
fn a_floor_given_many_times_is_no_surprise() {
    let soup = [square([0.0; 2], [10.0; 2], 0.0); 100].concat();
    let report = Scene::new().triangles(&soup).bake_with(Agent::default()).report;
    assert!(
        report.warnings.is_empty() && (report.areas[0].level - 100.0).abs() < 10.0,
        "{report:?}"
    );
}

#[test]
fn a_triangle_out_of_range_is_named_and_leaves_the_level_as_it_was() {
    for bad in [f32::NAN, f32::INFINITY, 1e30] {
        let mut soup = [square([0.0; 2], [10.0; 2], 0.0); 2].concat();
        soup[2][1][0] = bad;
        let mut level = Level::new();
        let error = level.add(Shape::Triangles(&soup), Transform::IDENTITY).unwrap_err();
        assert!(error.to_string().starts_with("triangle 2 "), "{error}");
        assert_eq!(level.triangles().len(), 0);
    }
}

#[test]
fn random_soups_bake_to_meshes_that_paths_can_cross() {
    let mut random = fastrand::Rng::with_seed(7);
    for case in 0..200 {
        let mut soup = square([-8.0; 2], [8.0; 2], 0.0).to_vec();
        for _ in 0..random.usize(1..120) {
            let centre = [8.0, 3.0, 8.0].map(|reach| between(&mut random, -reach, reach));
            let size = [(); 3].map(|()| [0.0, 1e-4, 0.3, 2.0, 9.0][random.usize(0..5)]);
            let corner = |_| {
                [0, 1, 2].map(|axis| centre[axis] + between(&mut random, -1.0, 1.0) * size[axis])
            };
            soup.push([(); 3].map(corner));
        }
        let agent = Agent {
            step: between(&mut random, 0.0, 2.0),
            slope: between(&mut random, 0.0, 90.0),
            ..with_radius(0.35)
        };
        let baked =
            Scene::new().triangles(&soup).bake_with(Settings { drop_height: 2.0, ..agent.into() });
        let (mesh, surface) = (&baked.mesh, baked.mesh.surface());
        assert!((surface.area() - baked.report.areas[0].walkable).abs() < 0.01, "case {case}");
        let corners: Vec<Point> =
            surface.polygons().flat_map(|polygon| polygon.triangles()).flatten().collect();
        assert!(corners.as_flattened().iter().all(|value| value.abs() < 20.0), "case {case}");
        if let Some((&from, &to)) = corners.first().zip(corners.last()) {
            assert!(mesh.find_path(from, to).unwrap().length.is_finite(), "case {case}");
        }
    }
}

#[test]
fn bad_shapes_and_volumes_are_refused_with_the_cause() {
    let flat = square([0.0; 2], [1.0; 2], 0.0);
    let cases = [
        (
            Shape::Mesh { vertices: &flat[0], triangles: &[[0, 1, 2], [0, 3, 1]] },
            "triangle 1 uses vertex 3",
        ),
        (Shape::Heightfield { heights: &[0.0; 7], columns: 3, spacing: 1.0 }, "7 heights"),
        (Shape::Heightfield { heights: &[], columns: 0, spacing: 1.0 }, "0 heights"),
        (
            Shape::Heightfield { heights: &[0.0, 0.0, f32::NAN, 0.0], columns: 2, spacing: 1.0 },
            "row 1, column 0",
        ),
        (Shape::Box { size: [1.0, -1.0, 1.0] }, "size is -1"),
        (Shape::Capsule { radius: f32::NAN, height: 1.0 }, "radius is NaN"),
        (Shape::Hull(flat.as_flattened()), "one plane"),
        (Shape::Hull(&[]), "four points"),
    ];
    for (shape, cause) in cases {
        let error = Level::new().add(shape, Transform::IDENTITY).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let volume =
        Volume { outline: vec![[0.0; 2], [1.0, 0.0], [1.0; 2]], bottom: 2.0, top: 1.0, kind: 1 };
    assert!(Level::new().add_volume(volume).unwrap_err().to_string().contains("bottom"));
}

#[test]
fn bad_settings_are_refused_with_the_cause() {
    let (agent, settings) = (Agent::default(), Settings::default);
    let cases = [
        (with_radius(-1.0).into(), "radius is -1"),
        (with_radius(1e6).into(), "radius is 1000000"),
        (Agent { height: f32::NAN, ..agent }.into(), "height is NaN"),
        (Agent { step: 3.0, ..agent }.into(), "step is 3"),
        (Agent { slope: 100.0, ..agent }.into(), "slope is 100"),
        (Settings { agents: Vec::new(), ..settings() }, "no agent"),
        (Settings { tile_size: Some(0.0), ..settings() }, "tile size is 0"),
        (Settings { cell_size: Some(0.0), ..settings() }, "cell size is 0"),
        (Settings { drop_height: -1.0, ..settings() }, "drop height is -1"),
    ];
    for (settings, cause) in cases {
        let error =
            Level::new().bake_with(&settings, |_| std::ops::ControlFlow::Continue(())).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_floor_past_the_limit_is_refused() {
    let error =
        Scene::new().floor([-1e6; 2], [1e6; 2], 0.0).level.bake(Agent::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
}

#[test]
fn an_empty_or_surprising_result_explains_itself() {
    let yard = |place: Transform| {
        let mut scene = Scene { level: Level::new(), place };
        scene.floor([0.0; 2], [30.0; 2], 0.0).block([5.0, 0.0, 5.0], [9.0, 3.0, 9.0]);
        scene
    };
    let tilt =
        |degrees: f32| Transform::rotation([libm::tanf(degrees.to_radians() / 2.0), 0.0, 0.0, 1.0]);
    let [mut steep, mut flipped] =
        [tilt(55.0), tilt(180.0)].map(|place| Scene { level: Level::new(), place });
    steep.floor([0.0; 2], [30.0; 2], 0.0);
    flipped.floor([0.0; 2], [30.0; 2], 0.0);
    let [mut low, mut narrow, mut boxed, mut mixed] = [(); 4].map(|()| Scene::new());
    let [half, [a, b, c]] = square([0.0; 2], [30.0; 2], 0.0);
    mixed.triangles(&[half, [a, c, b]]);
    let ceiling = square([0.0; 2], [30.0; 2], 1.5).map(|[a, b, c]| [a, c, b]);
    low.floor([0.0; 2], [30.0; 2], 0.0).triangles(&ceiling);
    narrow.floor([0.0; 2], [30.0, 0.8], 0.0);
    boxed.floor([0.0; 2], [30.0; 2], 0.0);
    boxed
        .level
        .add(
            Shape::Hull(&[
                [-20.0, -1.0, -20.0],
                [90.0, -1.0, -20.0],
                [-20.0, -1.0, 90.0],
                [15.0, 200.0, 15.0],
            ]),
            Transform::IDENTITY,
        )
        .unwrap();
    let cases = [
        (Scene::new(), "no triangles"),
        (yard(tilt(90.0)), "up axis is probably Z"),
        (yard(Transform::scaling([0.01; 3])), "scale"),
        (yard(Transform::scaling([200.0; 3])), "scale"),
        (steep, "steeper"),
        (flipped, "face down"),
        (mixed, "make their winding agree"),
        (low, "headroom"),
        (narrow, "too narrow"),
        (boxed, "inside a closed solid"),
    ];
    for (scene, cause) in cases {
        let baked = scene.bake_with(Agent::default());
        assert!(baked.report.warnings.concat().contains(cause), "{cause}: {:?}", baked.report);
        if baked.mesh.surface().polygons().len() == 0 {
            assert!(scene.level.bake(Agent::default()).unwrap_err().to_string().contains(cause));
        }
    }
    assert_eq!(yard(Transform::IDENTITY).bake_with(Agent::default()).report.warnings, [""; 0]);
}

#[test]
fn a_concave_face_is_split_inside_itself() {
    let corners = [[6.0, 0.0], [0.0, 0.0], [0.0, 6.0], [2.0, 6.0], [2.0, 2.0], [6.0, 2.0]];
    let (vertices, mut triangles) = (corners.map(|[x, z]| [x, 0.0, z]), Vec::new());
    split_face(&vertices, &[0, 1, 2, 3, 4, 5], &mut triangles);
    let mut scene = Scene::new();
    scene
        .level
        .add(Shape::Mesh { vertices: &vertices, triangles: &triangles }, scene.place)
        .unwrap();
    let baked = scene.bake_with(Agent::default());
    assert!(!scene.covers(&baked.mesh, [3.0, 0.0, 3.0]));
    assert!(scene.connects(&baked.mesh, [5.0, 0.0, 1.0], [1.0, 0.0, 5.0]));
}

#[test]
fn a_bridge_of_planks_with_gaps_is_open_at_any_rotation() {
    for (turn, gap) in (0..24).zip([0.01, 0.05, 0.1, 0.15].into_iter().cycle()) {
        let mut scene = Scene::placed(turn as f32 * 3.83, [15.0, 0.0, 15.0]);
        let starts = (0..20).map(|plank| plank as f32 * (0.2 + gap));
        starts.for_each(|x| _ = scene.floor([x + gap, 0.0], [x + gap + 0.2, 1.2], 0.0));
        let end = 20.0 * (0.2 + gap);
        let mesh =
            scene.floor([-3.0; 2], [0.0, 3.0], 0.0).floor([end, -3.0], [11.0, 3.0], 0.0).bake();
        assert!(scene.connects(&mesh, [-2.0, 0.0, 0.0], [10.0, 0.0, 0.0]), "{turn}, gaps of {gap}");
    }
}

#[test]
fn a_steep_kerb_is_walked_however_finely_it_is_cut() {
    for (strips, degrees) in [(1, 0.0), (8, 0.0), (8, 33.0), (30, 71.0)] {
        let mut scene = Scene::placed(degrees, [15.0, 0.0, 15.0]);
        for strip in 0..strips {
            let [from, to] = [strip, strip + 1].map(|edge| 0.32 * edge as f32 / strips as f32);
            let raised = |[x, _, z]: Point| [x, x * 0.38 / 0.32, z];
            scene.triangles(&square([from, -2.0], [to, 2.0], 0.0).map(|face| face.map(raised)));
        }
        scene.floor([-4.0, -2.0], [0.0, 2.0], 0.0).floor([0.32, -2.0], [4.0, 2.0], 0.38);
        assert!(
            scene.connects(&scene.bake(), [-2.0, 0.0, 0.0], [2.0, 0.38, 0.0]),
            "{strips} strips"
        );
    }
}
