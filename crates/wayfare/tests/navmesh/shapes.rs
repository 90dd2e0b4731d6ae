//! Levels and checks that several tests use.

use fastrand::Rng;
use wayfare::navmesh::{Area, Level, NavMesh, NavPath, NavQuery, NavSearch, Tile};

pub type Point = [f32; 2];

pub fn rectangle([x0, x1]: [f32; 2], [y0, y1]: [f32; 2]) -> Vec<Point> {
    vec![[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
}

pub fn room(width: f32, depth: f32, obstacles: Vec<Vec<Point>>) -> Level {
    Level { walkable: vec![rectangle([0.0, width], [0.0, depth])], obstacles, ..Level::default() }
}

/// Adds an area of a new kind.
pub fn with_area(mut level: Level, polygon: Vec<Point>, cost: f32) -> Level {
    let kind = level.areas.len() as u8 + 1;
    level.areas.push(Area { polygon, kind });
    level.costs.push((kind, cost));
    level
}

pub fn mesh(level: &Level, radius: f32) -> NavMesh<2> {
    NavMesh::from_level(level, &[radius]).unwrap()
}

/// A tile in which polygons share no vertex.
pub fn loose_tile<const D: usize>(polygons: &[Vec<[f32; D]>]) -> Tile<D> {
    let mut tile = Tile::new(polygons.concat());
    let mut first = 0;
    for polygon in polygons {
        let end = first + polygon.len() as u32;
        tile.add_polygon(&(first..end).collect::<Vec<_>>(), 0);
        first = end;
    }
    tile
}

pub fn path_for<const D: usize>(
    mesh: &NavMesh<D>,
    from: [f32; D],
    to: [f32; D],
    query: NavQuery,
) -> NavPath<D> {
    NavSearch::new().find_path(mesh, from, to, &query).unwrap().clone()
}

/// A box or a triangle with whole coordinates from 0 to `size`, so that many touch and line up.
pub fn convex_shape(rng: &mut Rng, size: i32) -> Vec<Point> {
    loop {
        let [x, y] = [(); 2].map(|()| rng.i32(0..size));
        let mut near = || [x, y].map(|v| (v + rng.i32(-3..=3)).clamp(0, size) as f32);
        let [a, b, c] = [near(), near(), near()];
        let turn = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
        match rng.bool() {
            true if turn != 0.0 => return vec![a, b, c],
            false if a[0] != b[0] && a[1] != b[1] => return rectangle([a[0], b[0]], [a[1], b[1]]),
            _ => {}
        }
    }
}

pub fn distance<const D: usize>(a: [f32; D], b: [f32; D]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a - b) * f64::from(a - b)).sum::<f64>().sqrt()
}

/// Points every `spacing` or less along a path, but for its links.
pub fn track<const D: usize>(path: &NavPath<D>, spacing: f64) -> Vec<[f32; D]> {
    let walked = |(index, _): &(usize, _)| path.links.iter().all(|link| link.point != *index);
    let along = |(_, leg): (usize, &[[f32; D]])| {
        let (from, to, count) = (leg[0], leg[1], (distance(leg[0], leg[1]) / spacing) as u32 + 1);
        let at =
            move |step: u32, i: usize| from[i] + (to[i] - from[i]) * step as f32 / count as f32;
        (0..=count).map(move |step| std::array::from_fn(|axis| at(step, axis)))
    };
    path.points.windows(2).enumerate().filter(walked).flat_map(along).collect()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

/// How many seeds to try: `WAYFARE_ROUNDS` times the usual number, if it is set.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..usual * std::env::var("WAYFARE_ROUNDS").map_or(1, |times| times.parse().unwrap())
}

/// A generator, the side of a square room and obstacles for it.
pub fn scatter(seed: u64) -> (Rng, f32, Vec<Vec<Point>>) {
    let mut rng = Rng::with_seed(seed);
    let size = rng.i32(8..30);
    let obstacles = (0..rng.i32(1..size * 3 / 2)).map(|_| convex_shape(&mut rng, size)).collect();
    (rng, size as f32, obstacles)
}

/// Every polygon's vertices, kind and neighbours.
pub fn outlines<const D: usize>(mesh: &NavMesh<D>) -> Vec<String> {
    let describe = |polygon: wayfare::navmesh::Polygon<D>| {
        let sides: Vec<_> = polygon.vertices().zip(polygon.neighbors()).collect();
        format!("{} {sides:?}", polygon.kind())
    };
    mesh.surface().polygons().map(describe).collect()
}

/// For each size, between random points of the second mesh.
#[track_caller]
pub fn assert_same_costs<const D: usize>(
    mesh: &NavMesh<D>,
    other: &NavMesh<D>,
    count: u64,
    context: &str,
) {
    let mut search = NavSearch::new();
    for (size, seed) in
        (0..mesh.sizes().len()).flat_map(|size| (0..count).map(move |seed| (size, seed)))
    {
        let query = NavQuery { size, ..NavQuery::default() };
        let mut surface = other.surface_for(&query).unwrap();
        let [Some(from), Some(to)] = [0, 1].map(|end| surface.random_point(2 * seed + end)) else {
            continue;
        };
        let [found, expected] = [mesh, other]
            .map(|mesh| search.find_path(mesh, from.point(), to.point(), &query).unwrap().clone());
        let is_alike = found.status == expected.status
            && (found.status == wayfare::Status::Partial
                || (found.cost - expected.cost).abs() < 2e-3);
        assert!(is_alike, "{context}: found {found:?}, expected {expected:?}");
    }
}
