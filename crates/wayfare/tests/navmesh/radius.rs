//! Levels shrunk by the agent's radius.

use crate::{oracle::*, shapes::*};
use wayfare::grid::{Grid, Moves, WALL};
use wayfare::{Status, navmesh::*};

/// The distance from a point to the nearest wall, negative inside an obstacle.
fn clearance(point: Point, size: f32, obstacles: &[Vec<Point>]) -> f64 {
    let at = exact(point);
    let to_side = |(a, b): (&Point, &Point)| {
        let (a, b) = (exact(*a), exact(*b));
        let share = ((at[0] - a[0]) * (b[0] - a[0]) + (at[1] - a[1]) * (b[1] - a[1]))
            / (gap(a, b) * gap(a, b));
        gap(at, [0, 1].map(|i| a[i] + (b[i] - a[i]) * share.clamp(0.0, 1.0)))
    };
    let sides = obstacles.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let to_room = at.map(|value| value.min(f64::from(size) - value));
    let is_inside = obstacles.iter().any(|ring| Convex::new(ring).covers(at, at, 0.0).is_some());
    if is_inside { -1.0 } else { sides.map(to_side).chain(to_room).fold(f64::INFINITY, f64::min) }
}

#[test]
fn the_mesh_is_what_lies_a_radius_from_the_walls() {
    for seed in seeds(40) {
        let (mut rng, size, mut obstacles) = scatter(seed);
        obstacles.truncate(size as usize / 2);
        let radius = 0.1 + rng.f32() * 0.7;
        let mesh = mesh(&room(size, size, obstacles.clone()), radius);
        let (mut surface, radius) = (mesh.surface(), f64::from(radius));
        for _ in 0..300 {
            let point = [rng.f32() * size, rng.f32() * size];
            let (is_on, clear) = (
                surface.nearest(point).unwrap().point() == point,
                clearance(point, size, &obstacles),
            );
            assert!(
                if is_on { clear > radius - 1e-4 } else { clear < radius * 1.02 },
                "{seed} {point:?}"
            );
        }
        let [from, to] = [0, 1].map(|end| surface.random_point(2 * seed + end).unwrap().point());
        for point in track(&mesh.find_path(from, to).unwrap(), 0.05) {
            assert!(clearance(point, size, &obstacles) > radius - 1e-4, "{seed} {point:?}");
        }
    }
}

#[test]
fn a_door_that_fits_is_open_at_any_rotation_and_one_that_does_not_is_shut() {
    for degrees in (0..360).step_by(7) {
        let (sine, cosine) = libm::sincosf((degrees as f32).to_radians());
        let turned = |[x, y]: Point| [x * cosine - y * sine + 30.0, x * sine + y * cosine];
        let all_turned = |ring: Vec<Point>| ring.into_iter().map(turned).collect::<Vec<_>>();
        for (width, status) in [(1.03, Status::Complete), (0.995, Status::Partial)] {
            let jambs =
                [rectangle([-0.1, 0.1], [-9.0, 0.0]), vec![[0.0, width], [-1.0, 9.0], [1.0, 9.0]]];
            let walkable = vec![all_turned(rectangle([-8.0, 8.0], [-8.0, 8.0]))];
            let level =
                Level { walkable, obstacles: jambs.map(all_turned).to_vec(), ..Level::default() };
            let path =
                mesh(&level, 0.5).find_path(turned([-5.0, 3.0]), turned([5.0, -4.0])).unwrap();
            assert_eq!(path.status, status, "{degrees} degrees");
        }
    }
}

#[test]
fn a_turn_round_a_thin_wall_is_within_one_percent_of_the_true_arc() {
    let level = room(10.0, 10.0, vec![vec![[5.0, 0.0], [5.0, 5.0]]]);
    let path = mesh(&level, 0.5).find_path([4.5, 4.5], [5.5, 4.5]).unwrap();
    let arc = 1.0 + std::f64::consts::FRAC_PI_2;
    assert!((arc..arc * 1.01).contains(&path.length), "{path:?}");
    assert_near(mesh(&level, 0.0).find_path([2.0, 1.0], [8.0, 1.0]).unwrap().length, 10.0, 1e-4);
}

#[test]
fn outlines_may_overlap_be_concave_and_have_either_winding() {
    let cup = vec![
        [4.0, 2.0],
        [4.0, 3.0],
        [7.0, 3.0],
        [7.0, 7.0],
        [4.0, 7.0],
        [4.0, 8.0],
        [8.0, 8.0],
        [8.0, 2.0],
    ];
    let walkable = vec![
        rectangle([0.0, 6.0], [0.0, 10.0]),
        rectangle([12.0, 5.0], [0.0, 10.0]),
        rectangle([12.0, 14.0], [0.0, 10.0]),
    ];
    let level = Level { walkable, obstacles: vec![cup], ..Level::default() };
    let path = mesh(&level, 0.0).find_path([6.0, 5.5], [13.0, 8.0]).unwrap();
    assert_eq!(path.points, [[6.0, 5.5], [4.0, 7.0], [4.0, 8.0], [13.0, 8.0]]);
    assert_near(mesh(&level, 0.0).surface().area(), 140.0 - 12.0, 1e-9);
    assert_eq!(mesh(&level, 0.5).surface().island_count(), 1);
}

#[test]
fn cells_keep_their_terrain_and_are_shrunk() {
    let mut grid = Grid::new(7, 5, Moves::Eight).unwrap();
    grid.set_kind([0, 4], WALL).unwrap();
    (1..5).for_each(|y| grid.set_kind([3, y], 1).unwrap());
    grid.set_cost(1, 50.0).unwrap();
    let mesh = NavMesh::from_grid(&grid, &[0.25]).unwrap();
    let path = mesh.find_path([1.0, 2.5], [5.0, 2.5]).unwrap();
    assert_eq!(path.points, [[1.0, 2.5], [2.5, 0.5], [3.5, 0.5], [5.0, 2.5]]);
    assert_eq!(mesh.surface().bounds(), Some([[-0.25, -0.25], [6.25, 4.25]]));
}
