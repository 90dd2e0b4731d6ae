//! No navmesh inside a closed solid, while a closed room keeps its floor.

use crate::scenes::*;
use wayfare::bake::{Level, Shape, Transform};

fn cube(low: Point, high: Point) -> Vec<[Point; 3]> {
    Scene::new().block(low, high).level.triangles().map(|(corners, _)| corners).collect()
}

fn inside_out(triangles: Vec<[Point; 3]>) -> Vec<[Point; 3]> {
    triangles.into_iter().map(|[a, b, c]| [a, c, b]).collect()
}

#[test]
fn a_box_on_a_floor_has_no_mesh_inside() {
    for (degrees, bottom) in [(0.0, 0.0), (31.0, 0.0), (45.0, -1.0), (80.0, 0.1)] {
        let mut scene = Scene::placed(degrees, [1.0, 0.0, 0.0]);
        let mesh = scene
            .floor([-9.0; 2], [9.0; 2], 0.0)
            .block([-3.0, bottom, -3.0], [3.0, 4.0, 3.0])
            .bake();
        assert!(
            !scene.covers(&mesh, [0.0; 3]) && scene.covers(&mesh, [0.0, 4.0, 0.0]),
            "{degrees}°"
        );
        assert_eq!(mesh.surface().island_count(), 2, "{degrees}°");
    }
}

#[test]
fn a_solid_is_found_in_a_soup_that_shares_its_sides() {
    let cuts = [-9.0, -3.0, 3.0, 9.0];
    let tiles = (0..9)
        .flat_map(|i| square([cuts[i % 3], cuts[i / 3]], [cuts[i % 3 + 1], cuts[i / 3 + 1]], 0.0));
    let soup: Vec<_> = tiles.chain(cube([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0])).collect();
    let mut scene = Scene::new();
    let mesh = scene.triangles(&soup).bake();
    assert!(!scene.covers(&mesh, [0.0; 3]) && scene.covers(&mesh, [6.0, 0.0, 0.0]));
}

#[test]
fn solids_that_overlap_or_are_stacked_or_span_tiles_are_all_solid() {
    let mut scene = Scene::new();
    scene.floor([-70.0; 2], [70.0; 2], 0.0).block([-60.0, 0.0, -60.0], [60.0, 4.0, 60.0]);
    let mesh = scene
        .block([-9.0, 3.0, -9.0], [9.0, 9.0, 9.0])
        .block([20.0, 4.0, 20.0], [40.0, 9.0, 40.0])
        .bake();
    for point in
        [[0.0; 3], [15.0, 0.0, 15.0], [0.0, 4.0, 0.0], [25.0, 4.0, 25.0], [25.0, 0.0, 25.0]]
    {
        assert!(!scene.covers(&mesh, point), "{point:?}");
    }
    assert_eq!(mesh.surface().island_count(), 4);
}

#[test]
fn a_prop_with_no_underside_is_solid_down_to_its_foot() {
    let mut prop = cube([-3.0, 3.0, -3.0], [3.0, 7.0, 3.0]);
    prop.retain(|corners| corners.iter().any(|corner| corner[1] > 3.0));
    let mut scene = Scene::placed(20.0, [9.0, 0.0, 9.0]);
    let mesh = scene
        .floor([-2.0; 2], [2.0; 2], 0.0)
        .floor([-6.0; 2], [6.0; 2], 3.0)
        .triangles(&prop)
        .bake();
    assert_eq!([0.0, 3.0, 7.0].map(|y| scene.covers(&mesh, [0.0, y, 0.0])), [true, false, true]);
}

#[test]
fn a_closed_solid_stays_so_under_a_prop_that_shares_its_sides() {
    let mut prop = cube([3.0, 4.0, -3.0], [6.0, 6.0, 3.0]);
    prop.retain(|corners| corners.iter().any(|corner| corner[1] > 4.0));
    let mut scene = Scene::new();
    let soup = [cube([-3.0, 0.0, -3.0], [3.0, 4.0, 3.0]), prop].concat();
    let mesh = scene.floor([-9.0; 2], [9.0; 2], 0.0).triangles(&soup).bake();
    assert!(!scene.covers(&mesh, [0.0; 3]) && scene.covers(&mesh, [4.5, 0.0, 0.0]));
}

#[test]
fn a_closed_room_keeps_its_floor() {
    let (low, high) = ([-4.0, 0.0, -4.0], [4.0, 5.0, 4.0]);
    let mut inward = Scene::new();
    inward.triangles(&inside_out(cube(low, high)));
    let mut hollow = Scene::new();
    hollow.triangles(
        &[inside_out(cube(low, high)), cube([-4.3, -0.3, -4.3], [4.3, 5.3, 4.3])].concat(),
    );
    let mut slabs = Scene::new();
    for (axis, side) in (0..3).flat_map(|axis| [(axis, low[axis] - 0.3), (axis, high[axis])]) {
        let (mut from, mut to) = (low, high);
        (from[axis], to[axis]) = (side, side + 0.3);
        slabs.block(from, to);
    }
    for mut room in [inward, hollow, slabs] {
        let mesh = room.block([0.0; 3], [3.0; 3]).bake();
        assert!(room.covers(&mesh, [-2.0, 0.0, -2.0]) && !room.covers(&mesh, [1.5, 0.0, 1.5]));
    }
}

#[test]
fn capsules_and_hulls_are_solids_of_their_own_shape() {
    let mut scene = Scene::new();
    scene.floor([-20.0; 2], [20.0; 2], 0.0);
    scene
        .level
        .add(Shape::Capsule { radius: 3.0, height: 14.0 }, Transform::at([-10.0, 1.0, 0.0]))
        .unwrap();
    let prism = [[0.0, 0.0], [9.0, 0.0], [0.0, 9.0], [1.0, 1.0], [4.5, 4.5], [9.0, 0.0]];
    let points: Vec<Point> = prism.iter().flat_map(|&[x, z]| [[x, 0.0, z], [x, 4.0, z]]).collect();
    scene.level.add(Shape::Hull(&points), Transform::at([5.0, 0.0, 0.0])).unwrap();
    let mesh = scene.bake();
    let free = [[-13.65, 0.0, 0.0], [-10.0, 0.0, 3.65], [10.0, 0.0, 5.0], [7.0, 4.0, 2.0]];
    let taken = [[-13.45, 0.0, 0.0], [-10.0, 0.0, 0.0], [9.8, 0.0, 4.8], [7.0, 0.0, 2.0]];
    assert_eq!(free.map(|point| scene.covers(&mesh, point)), [true; 4]);
    assert_eq!(taken.map(|point| scene.covers(&mesh, point)), [false; 4]);
}

#[test]
fn a_hull_has_every_point_behind_every_face() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..50 {
        // Whole numbers, so that many points repeat or share a plane.
        let points: Vec<Point> =
            (0..40).map(|_| [(); 3].map(|()| random.i8(0..4).into())).collect();
        let mut level = Level::new();
        level.add(Shape::Hull(&points), Transform::IDENTITY).unwrap();
        assert!(level.triangles().len() >= 4);
        for ([a, b, c], _) in level.triangles() {
            for point in &points {
                let [u, v, w] = [b, c, *point].map(|to| [0, 1, 2].map(|axis| to[axis] - a[axis]));
                let term = |i: usize| {
                    w[i] * (u[(i + 1) % 3] * v[(i + 2) % 3] - u[(i + 2) % 3] * v[(i + 1) % 3])
                };
                assert!((0..3).map(term).sum::<f32>() <= 0.0);
            }
        }
    }
}

#[test]
fn untidy_things_overhead_leave_the_floor_under_them() {
    let slab = || cube([-8.0, 3.0, -8.0], [8.0, 3.3, 8.0]);
    let carpet = square([-8.0; 2], [8.0; 2], 3.3).to_vec();
    let mut upper = cube([-8.0, 3.3, -8.0], [8.0, 4.0, 8.0]);
    upper.retain(|corners| corners.iter().any(|corner| corner[1] > 3.3));
    // It reaches the ground far away, so its lowest point tells nothing.
    let lowered =
        |corner: Point| if corner == [-8.0, 3.0, -8.0] { [-8.0, -1.0, -30.0] } else { corner };
    let leaning: Vec<_> = slab().into_iter().map(|corners| corners.map(lowered)).collect();
    let things = [
        [slab(), carpet.clone()].concat(),
        [slab(), upper].concat(),
        [leaning, carpet].concat(),
        inside_out(slab()),
    ];
    for (number, thing) in things.iter().enumerate() {
        let mut scene = Scene::placed(0.0, [15.0, 0.0, 15.0]);
        let mesh = scene.floor([3.0; 2], [7.0; 2], 0.0).triangles(thing).bake();
        assert!(scene.covers(&mesh, [5.0, 0.0, 5.0]), "thing {number}");
    }
}

#[test]
fn stacked_boxes_of_one_outline_are_solid() {
    let boxes = [0.0, 3.0].map(|y| cube([-5.0, y, -5.0], [5.0, y + 3.0, 5.0])).concat();
    let mut scene = Scene::placed(0.0, [15.0, 0.0, 15.0]);
    let mesh = scene.floor([-9.0; 2], [9.0; 2], 0.0).triangles(&boxes).bake();
    assert!(!scene.covers(&mesh, [0.0; 3]) && scene.covers(&mesh, [7.0, 0.0, 0.0]));
}
