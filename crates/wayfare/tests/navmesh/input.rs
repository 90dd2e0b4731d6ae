//! Ready-made polygons and levels, sound and faulty.

use crate::shapes::*;
use wayfare::navmesh::*;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: wayfare::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_faulty_polygon_is_named() {
    let with = |polygon: Vec<Point>| {
        NavMesh::from_tile(&loose_tile(&[rectangle([0.0, 4.0], [0.0, 4.0]), polygon]))
    };
    assert_refused(
        with(vec![[5.0, 0.0], [9.0, 0.0], [6.0, 1.0], [5.0, 4.0]]),
        "polygon 1 is not convex",
    );
    assert_refused(
        with(vec![[5.0, 0.0], [9.0, 4.0], [9.0, 0.0], [5.0, 4.0]]),
        "polygon 1 is not convex",
    );
    assert_refused(with(vec![[5.0, 0.0], [9.0, 0.0]]), "polygon 1 has fewer than 3");
    assert_refused(
        with(vec![[5.0, 0.0], [9.0, 0.0], [f32::NAN, 1.0]]),
        "polygon 1 is out of range",
    );
    assert_refused(with(rectangle([3.0, 6.0], [1.0, 2.0])), "polygon 0 overlaps polygon 1");
    assert_refused(with(rectangle([0.0, 4.0], [0.0, 4.0])), "polygon 0 overlaps polygon 1");

    let mut tile = Tile::new(rectangle([0.0, 1.0], [0.0, 1.0]));
    tile.add_polygon(&[0, 1, 4], 0);
    let layer = Layer {
        size: AgentSize::with_radius(0.0),
        tiles: vec![Tile::default(), tile],
        links: vec![],
    };
    assert_refused(NavMesh::from_layers(&[layer]), "polygon 0 of tile 1 uses vertex 4");
    assert_refused(NavMesh::<3>::from_layers(&[]), "at least one size");
}

#[test]
fn a_faulty_level_is_explained() {
    let build = |level: Level| NavMesh::from_level(&level, &[0.5]);
    assert_refused(build(Level::default()), "no walkable ground");
    assert_refused(build(room(0.9, 9.0, vec![])), "no room for an agent of radius 0.5");
    assert_refused(
        build(room(9.0, 9.0, vec![vec![[1.0, 1.0], [f32::INFINITY, 2.0]]])),
        "obstacle 0",
    );
    assert_refused(build(with_area(room(9.0, 9.0, vec![]), vec![[1.0, 1.0]], 2.0)), "area 0");
    let links = vec![Link { cost: Some(-1.0), ..Link::new([1.0, 1.0], [2.0, 2.0]) }];
    assert_refused(build(Level { links, ..room(9.0, 9.0, vec![]) }), "link 0: the cost is -1");
    assert_refused(NavMesh::from_level(&room(9.0, 9.0, vec![]), &[-1.0]), "radius is -1");

    let mesh = NavMesh::from_level(&room(9.0, 9.0, vec![]), &[0.5, 5.0]).unwrap();
    let find = |size| {
        NavSearch::new().begin(&mesh, [4.0; 2], [5.0; 2], &NavQuery { size, ..NavQuery::default() })
    };
    assert_refused(find(1), "no room for an agent of radius 5");
    assert_refused(find(2), "there is no size 2");
}

#[test]
fn dents_repeats_and_slivers_from_rounding_are_mended() {
    let dented =
        vec![[0.0, 0.0], [4.0, 0.0], [3.9999, 2.0], [4.0, 4.0], [4.0, 4.0], [0.0, 4.0], [0.0, 0.0]];
    let bulging = vec![[4.0, 0.0], [8.0, 0.0], [8.0, 4.0], [4.0, 4.0], [3.9999, 2.0]];
    let flat = vec![[8.0, 0.0], [8.0, 1.0], [8.0, 4.0]];
    let beyond = rectangle([8.000001, 9.0], [0.0, 4.0]);
    let mesh = NavMesh::from_tile(&loose_tile(&[dented, bulging, flat, beyond])).unwrap();
    assert_eq!(mesh.find_path([1.0, 1.0], [8.5, 3.0]).unwrap().points, [[1.0, 1.0], [8.5, 3.0]]);
    assert_near(mesh.surface().area(), 36.0, 1e-4);
}

#[test]
fn a_wall_may_have_no_thickness() {
    let mut tile =
        Tile::new((0..12).map(|i| [(i % 3) as f32 * 4.0, (i / 3) as f32 * 4.0]).collect());
    for first in [0, 1, 3, 4, 6, 7] {
        tile.add_polygon(&[first, first + 1, first + 4, first + 3], 0);
    }
    tile.add_wall(4, 7);
    let mesh = NavMesh::from_tile(&tile).unwrap();
    assert_eq!(mesh.find_path([1.0, 7.0], [7.0, 7.0]).unwrap().points[1], [4.0, 8.0]);
    assert_near(mesh.find_path([4.0, 1.0], [4.0, 11.0]).unwrap().length, 10.0, 1e-9);
    assert_eq!(mesh.surface().corners(), [[4.0, 4.0], [4.0, 8.0]]);
    let shrunk = NavMesh::from_level(&Level::from_tile(&tile).unwrap(), &[1.0]).unwrap();
    assert_eq!(shrunk.surface().nearest([3.9, 6.0]).unwrap().point(), [3.0, 6.0]);
}

#[test]
fn an_obstacle_too_long_to_hold_exactly_is_refused() {
    let with_wall_from = |y: f32| {
        let (walkable, wall) =
            (rectangle([0.0, 20.0], [0.0, 20.0]), rectangle([10.0, 11.0], [y, 15.0]));
        NavMesh::from_level(
            &Level { walkable: vec![walkable], obstacles: vec![wall], ..Level::default() },
            &[0.0],
        )
    };
    assert_refused(with_wall_from(-1e9), "reaches 1e9");
    let path = with_wall_from(-8e4).unwrap().find_path([2.0, 2.0], [18.0, 2.0]).unwrap();
    assert_eq!(path.points[1..3], [[10.0, 15.0], [11.0, 15.0]]);
}
