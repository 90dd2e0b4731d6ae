//! Polygons that meet along a side still do when the level is turned and its corners are rounded.

use crate::shapes::rectangle;
use wayfare::{Footprint, Status, navmesh::*};

/// Turns a point, and keeps so many decimals.
fn turned([x, y]: [f32; 2], degrees: u32, decimals: i32) -> [f32; 2] {
    let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians());
    let ([x, y], unit) = ([x, y].map(f64::from), libm::pow(10.0, decimals.into()));
    [x * cosine - y * sine, x * sine + y * cosine].map(|at| ((at * unit).round() / unit) as f32)
}

fn at_each_angle(
    test: impl Fn(f32, &dyn Fn([f32; 2], [f32; 2]) -> Vec<[f32; 2]>, &dyn Fn([f32; 2]) -> [f32; 2]),
) {
    for degrees in (1..90).step_by(2) {
        for (radius, decimals) in [(0.0, 9), (0.5, 9), (0.5, 3)] {
            let point = |point| turned(point, degrees, decimals);
            test(radius, &|xs, ys| rectangle(xs, ys).into_iter().map(point).collect(), &point);
        }
    }
}

#[test]
fn a_corridor_opens_into_the_side_of_a_room() {
    at_each_angle(|radius, block, point| {
        let walkable = vec![block([0.0, 20.0], [0.0, 20.0]), block([7.0, 9.0], [-10.0, 0.0])];
        let mesh = NavMesh::from_level(&Level { walkable, ..Level::default() }, &[radius]).unwrap();
        let path = mesh.find_path(point([8.0, 15.0]), point([8.0, -8.0])).unwrap();
        assert!(path.status == Status::Complete && (path.length - 23.0).abs() < 0.01, "{path:?}");
    });
}

#[test]
fn no_path_slips_between_two_areas_or_past_their_ends() {
    at_each_angle(|radius, block, point| {
        let areas = [block([10.0, 20.0], [0.0, 10.0]), block([7.0, 18.0], [10.0, 20.0])];
        let level = Level {
            walkable: vec![block([0.0, 30.0], [0.0, 20.0])],
            areas: areas.map(|polygon| Area { polygon, kind: 1 }).to_vec(),
            costs: vec![(1, 10.0)],
            ..Level::default()
        };
        let mesh = NavMesh::from_level(&level, &[radius]).unwrap();
        // It keeps to plain ground, but for the 8 where both areas adjoin.
        let path = mesh.find_path(point([2.0, 10.0]), point([28.0, 10.0])).unwrap();
        assert!((path.cost - 98.0).abs() < 1.0, "{path:?}");
    });
}

#[test]
fn a_wall_that_is_flush_with_the_rim_seals_the_room() {
    at_each_angle(|radius, block, point| {
        let (walkable, wall) =
            (vec![block([0.0, 30.0], [0.0, 20.0])], block([9.0, 11.0], [0.0, 20.0]));
        let mut level = Level { walkable, ..Level::default() };
        let mut carved = NavMesh::from_level(&level, &[radius]).unwrap();
        carved.add_obstacle(Footprint::polygon(wall.clone())).unwrap();
        level.obstacles.push(wall);
        for mesh in [carved, NavMesh::from_level(&level, &[radius]).unwrap()] {
            let path = mesh.find_path(point([2.0, 10.0]), point([28.0, 10.0])).unwrap();
            assert_eq!(path.status, Status::Partial, "{path:?}");
        }
    });
}
