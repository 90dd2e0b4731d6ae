//! Paths at one price against a brute-force visibility graph.

use crate::{oracle::*, shapes::*};
use fastrand::Rng;
use wayfare::grid::{Grid, Moves, WALL};
use wayfare::{Filter, Status, navmesh::*};

/// On half-whole coordinates, so often on a vertex or an edge.
fn end_in(rng: &mut Rng, room: &Room) -> Point {
    let mut points = std::iter::repeat_with(|| {
        let steps = rng.u32(1..=2);
        [(); 2].map(|()| rng.u32(0..=room.size as u32 * steps) as f32 / steps as f32)
    });
    points.find(|&point| !room.beside(point).is_empty()).unwrap()
}

#[track_caller]
fn check(path: &NavPath<2>, room: &Room, expected: Option<f64>, context: impl std::fmt::Debug) {
    let status = if expected.is_some() { Status::Complete } else { Status::Partial };
    assert_eq!(path.status, status, "{context:?} {path:?}");
    let is_right = expected.is_none_or(|cost| (path.cost - cost).abs() < 1e-3);
    assert!(is_right, "{context:?}: expected {expected:?}, found {path:?}");
    for (index, leg) in path.points.windows(2).enumerate() {
        let is_link = path.links.iter().any(|link| link.point == index);
        assert!(
            is_link || room.is_clear_by(exact(leg[0]), exact(leg[1]), -1e-4),
            "{context:?} {path:?}"
        );
    }
}

#[test]
fn paths_among_touching_obstacles_are_shortest() {
    for seed in seeds(150) {
        let (mut rng, size, obstacles) = scatter(seed);
        let oracle = Room::new(size, &obstacles);
        let mesh = mesh(&room(size, size, obstacles), 0.0);
        let mut surface = mesh.surface();
        for _ in 0..12 {
            let (from, to) = (end_in(&mut rng, &oracle), end_in(&mut rng, &oracle));
            let (path, expected) =
                (mesh.find_path(from, to).unwrap(), oracle.shortest(from, to, &[]));
            check(&path, &oracle, expected, (seed, from, to));
            assert_near(path.length, path.cost, 1e-4);
            let [start, goal] = [from, to].map(|end| surface.locate(end).unwrap());
            assert_eq!(surface.is_reachable(start, goal), expected.is_some());
        }
    }
}

#[test]
fn forbidden_terrain_is_as_an_obstacle() {
    let filter = Filter::new().forbid(1);
    for seed in seeds(80) {
        let (mut rng, size, mut obstacles) = scatter(seed);
        let oracle = Room::new(size, &obstacles);
        let forbidden = obstacles.split_off(obstacles.len() / 2);
        let mut level = room(size, size, obstacles);
        level.areas.push(Area { polygon: convex_shape(&mut rng, size as i32), kind: 2 });
        level.areas.extend(forbidden.into_iter().map(|polygon| Area { polygon, kind: 1 }));
        let mesh = mesh(&level, 0.0);
        let query = NavQuery { filter: &filter, ..NavQuery::default() };
        for _ in 0..8 {
            let (from, to) = (end_in(&mut rng, &oracle), end_in(&mut rng, &oracle));
            let expected = oracle.shortest(from, to, &[]);
            check(&path_for(&mesh, from, to, query), &oracle, expected, (seed, from, to));
        }
    }
}

#[test]
fn links_of_any_cost_are_taken_when_they_pay() {
    for seed in seeds(80) {
        let (mut rng, size, obstacles) = scatter(seed);
        let oracle = Room::new(size, &obstacles);
        let (mut level, mut jumps) = (room(size, size, obstacles), Vec::new());
        while level.links.len() < 4 {
            let (from, to) = (end_in(&mut rng, &oracle), end_in(&mut rng, &oracle));
            if [from, to].iter().all(|&end| oracle.is_clear(exact(end), exact(end))) {
                let cost = (seed % 2 == 0).then(|| rng.u8(0..8) as f32);
                let (one_way, whole) = (rng.bool(), cost.map_or(distance(from, to), f64::from));
                level.links.push(Link { cost, one_way, ..Link::new(from, to) });
                jumps.push((exact(from), exact(to), whole));
                jumps.extend((!one_way).then_some((exact(to), exact(from), whole)));
            }
        }
        let mesh = mesh(&level, 0.0);
        for _ in 0..8 {
            let (from, to) = (end_in(&mut rng, &oracle), end_in(&mut rng, &oracle));
            let expected = oracle.shortest(from, to, &jumps);
            check(&mesh.find_path(from, to).unwrap(), &oracle, expected, (seed, from, to));
        }
    }
}

#[test]
fn cells_give_the_shortest_paths_however_they_are_cut_up() {
    for seed in seeds(30) {
        let mut rng = Rng::with_seed(seed);
        let cells = (0..144).map(|index| [index % 12, index / 12]);
        let (walls, floors): (Vec<[u32; 2]>, Vec<_>) = cells.partition(|_| rng.u8(0..4) == 0);
        let square =
            |&[x, y]: &[u32; 2]| rectangle([x as f32, x as f32 + 1.0], [y as f32, y as f32 + 1.0]);
        let oracle = Room::new(12.0, &walls.iter().map(square).collect::<Vec<_>>());
        let by_square =
            NavMesh::from_tile(&loose_tile(&floors.iter().map(square).collect::<Vec<_>>()))
                .unwrap();
        let mut grid = Grid::new(12, 12, Moves::Four).unwrap();
        walls.iter().for_each(|cell| grid.set_kind(cell.map(|v| v as i32), WALL).unwrap());
        grid.place([0.5, 0.5], [1.0, 1.0]).unwrap();
        let merged = NavMesh::from_grid(&grid, &[0.0]).unwrap();
        for _ in 0..12 {
            let (from, to) = (end_in(&mut rng, &oracle), end_in(&mut rng, &oracle));
            let expected = oracle.shortest(from, to, &[]);
            check(&by_square.find_path(from, to).unwrap(), &oracle, expected, (seed, from, to));
            check(&merged.find_path(from, to).unwrap(), &oracle, expected, (seed, from, to));
        }
    }
}

#[test]
fn a_partial_path_ends_at_the_nearest_reachable_point() {
    for seed in seeds(25) {
        let (mut rng, size, mut obstacles) = scatter(seed);
        obstacles.truncate(10);
        obstacles.push(rectangle([4.0, 5.0], [0.0, size]));
        let oracle = Room::new(size, &obstacles);
        let mesh = mesh(&room(size, size, obstacles), 0.0);
        let (from, to) = (end_in(&mut rng, &oracle), [rng.f32() * size, size + 3.0]);
        let path = mesh.find_path(from, to).unwrap();
        assert_eq!(path.status, Status::Partial);
        let reached = distance(path.points[path.points.len() - 1], to);
        for _ in 0..60 {
            let other = end_in(&mut rng, &oracle);
            let is_nearer = distance(other, to) < reached - 1e-4;
            assert!(!is_nearer || oracle.shortest(from, other, &[]).is_none(), "{seed}");
        }
    }
}

#[test]
fn paths_among_walls_of_no_thickness_are_shortest() {
    for seed in seeds(40) {
        let mut rng = Rng::with_seed(seed);
        let mut tile = Tile::new((0..81).map(|i| [(i % 9) as f32, (i / 9) as f32]).collect());
        let mut walls = Vec::new();
        for first in (0..72).filter(|first| first % 9 < 8) {
            tile.add_polygon(&[first, first + 1, first + 10, first + 9], 0);
            for end in [first + 1, first + 9].into_iter().filter(|_| rng.u8(0..5) == 0) {
                tile.add_wall(first, end);
                let [from, to] = [first, end].map(|index| tile.vertices[index as usize]);
                let span = |axis: usize| [from[axis] - 1e-5, to[axis] + 1e-5];
                walls.push(rectangle(span(0), span(1)));
            }
        }
        let (mesh, oracle) = (NavMesh::from_tile(&tile).unwrap(), Room::new(8.0, &walls));
        for _ in 0..8 {
            let [from, to] = [(); 2].map(|()| [(); 2].map(|()| f32::from(rng.u8(0..8)) + 0.5));
            let expected = oracle.shortest(from, to, &[]);
            check(&mesh.find_path(from, to).unwrap(), &oracle, expected, (seed, from, to));
        }
    }
}

#[test]
fn ends_that_snap_onto_slanted_walls_are_joined() {
    let wall = vec![
        [1.8477508, -20.920046],
        [2.345253, -20.87013],
        [0.31863445, -0.67154455],
        [-0.17886765, -0.7214613],
    ];
    let level = wayfare::navmesh::Level {
        walkable: vec![vec![
            [-47.75354, -24.891754],
            [51.74688, -14.908413],
            [47.75354, 24.891754],
            [-51.74688, 14.908413],
        ]],
        obstacles: vec![wall.iter().map(|point: &Point| point.map(|value| -value)).collect(), wall],
        ..Default::default()
    };
    let (mesh, mut rng) = (mesh(&level, 0.5), fastrand::Rng::with_seed(1));
    for _ in 0..3000 {
        let y = rng.f32() * 30.0 - 15.0;
        let mut ends = [
            [-0.1 * y + rng.f32() * 1.4 - 0.7, y],
            [rng.f32() * 40.0 - 20.0, rng.f32() * 20.0 - 10.0],
        ];
        rng.shuffle(&mut ends);
        assert_eq!(
            mesh.find_path(ends[0], ends[1]).unwrap().status,
            wayfare::Status::Complete,
            "{ends:?}"
        );
    }
}
