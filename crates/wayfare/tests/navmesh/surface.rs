//! The questions other than paths, against brute force.

use crate::{oracle::*, shapes::*};
use wayfare::{Filter, navmesh::*};

#[test]
fn rays_slides_walls_and_nearest_points_agree_with_the_obstacles() {
    for seed in seeds(40) {
        let (mut rng, size, obstacles) = scatter(seed);
        let oracle = Room::new(size, &obstacles);
        let mesh = mesh(&room(size, size, obstacles), 0.0);
        let mut surface = mesh.surface();
        for _ in 0..30 {
            let from = surface.random_point(rng.u64(..)).unwrap();
            let (start, to) =
                (exact(from.point()), [(); 2].map(|()| rng.f32() * (size + 4.0) - 2.0));
            assert!(oracle.is_clear_by(start, start, -1e-5));

            let hit = surface.raycast(from, to);
            assert_eq!(hit.is_none(), oracle.is_clear(start, exact(to)));
            let stop = hit.map_or(to, |hit| hit.location.point());
            assert!(oracle.is_clear_by(start, exact(stop), -1e-4));
            let wall = surface.nearest_wall(from, f32::INFINITY).unwrap();
            for hit in hit.into_iter().chain([wall]) {
                let at = exact(hit.location.point());
                assert!(!oracle.is_clear_by(at, at, 1e-4));
                assert_near(hit.distance.into(), gap(start, at), 1e-4);
                assert!(
                    (0..2).map(|i| (start[i] - at[i]) * f64::from(hit.normal[i])).sum::<f64>()
                        >= -1e-5
                );
            }
            for turn in 0..32 {
                let (y, x) = libm::sincos(f64::from(turn) * 0.196);
                let reach = f64::from(wall.distance) * 0.999;
                assert!(oracle.is_clear_by(
                    start,
                    [start[0] + x * reach, start[1] + y * reach],
                    -1e-5
                ));
            }
            assert_eq!(surface.nearest_wall(from, wall.distance * 0.99), None);

            let slid = surface.slide(from, to);
            assert!(distance(slid.point(), to) <= distance(stop, to) + 1e-4);
            assert!(surface.is_reachable(from, slid));
            let nearest = surface.nearest(to).unwrap().point();
            assert!(oracle.is_clear_by(exact(nearest), exact(nearest), -1e-4));
            assert!(distance(nearest, to) <= distance(slid.point(), to) + 1e-4);
        }
    }
}

#[test]
fn a_slide_follows_a_wall_and_stops_in_a_corner() {
    let mesh = mesh(&room(10.0, 10.0, vec![rectangle([4.0, 6.0], [4.0, 6.0])]), 0.0);
    let surface = mesh.surface();
    let slide = |from: Point, to: Point| surface.slide(surface.nearest(from).unwrap(), to).point();
    assert_eq!(slide([1.0, 1.0], [3.0, -2.0]), [3.0, 0.0]);
    assert_eq!(slide([3.0, 1.0], [-2.0, -9.0]), [0.0, 0.0]);
    assert_eq!(slide([2.0, 5.0], [8.0, 5.5]), [4.0, 5.5]);
    assert_eq!(slide([2.0, 5.0], [8.0, 7.0]), [8.0, 7.0]);
    assert_eq!(slide([2.0, 5.0], [f32::NAN, 7.0]), [2.0, 5.0]);
}

#[test]
fn forbidden_terrain_is_a_wall_to_every_question() {
    let mesh =
        mesh(&with_area(room(20.0, 10.0, vec![]), rectangle([8.0, 12.0], [0.0, 10.0]), 3.0), 0.0);
    let filter = Filter::new().forbid(1);
    let mut surface =
        mesh.surface_for(&NavQuery { filter: &filter, ..NavQuery::default() }).unwrap();
    let [left, right] = [[7.0, 5.0], [15.0, 5.0]].map(|point| surface.locate(point).unwrap());
    assert_eq!(surface.nearest([9.0, 5.0]).unwrap().point(), [8.0, 5.0]);
    assert_eq!(surface.locate([9.0, 5.0]), None);
    assert_eq!(surface.raycast(left, [15.0, 5.0]).map(|hit| hit.normal), Some([-1.0, 0.0]));
    assert_eq!(surface.nearest_wall(left, 9.0).map(|hit| hit.distance), Some(1.0));
    assert!(!surface.is_reachable(left, right) && mesh.surface().is_reachable(left, right));
    for seed in 0..100 {
        let point = surface.random_point(seed).unwrap();
        assert_eq!(mesh.surface().kind_at(point), Some(0));
        assert!(surface.random_point_near(left, 50.0, seed).point()[0] <= 8.0);
    }
}

#[test]
fn random_points_repeat_and_are_spread_evenly() {
    let mesh = mesh(&room(40.0, 10.0, vec![rectangle([10.0, 11.0], [0.0, 9.0])]), 0.0);
    let mut surface = mesh.surface();
    assert_eq!(surface.random_point(5), mesh.surface().random_point(5));
    let left =
        (0..4000).filter(|&seed| surface.random_point(seed).unwrap().point()[0] < 10.0).count();
    assert_near(left as f64 / 4000.0, 100.0 / 391.0, 0.025);

    let center = surface.locate([10.0, 4.0]).unwrap();
    let near: Vec<Point> =
        (0..2000).map(|seed| surface.random_point_near(center, 3.0, seed).point()).collect();
    assert!(
        near.iter().all(|&point| point[0] <= 10.0 && distance(point, [10.0, 4.0]) <= 3.0 + 1e-5)
    );
    let inner = near.iter().filter(|&&point| distance(point, [10.0, 4.0]) < 1.5).count();
    assert_near(inner as f64 / 2000.0, 0.25, 0.035);
}

#[test]
fn a_location_from_another_mesh_is_looked_up_again() {
    let (_, size, obstacles) = scatter(3);
    let (busy, empty) =
        (mesh(&room(size, size, obstacles), 0.0), mesh(&room(size, size, vec![]), 0.0));
    for seed in 0..50 {
        let from = busy.surface().random_point(seed).unwrap();
        let hit = empty.surface().raycast(from, [-1.0, from.point()[1]]).unwrap();
        assert_near(hit.distance.into(), from.point()[0].into(), 1e-5);
    }
}
