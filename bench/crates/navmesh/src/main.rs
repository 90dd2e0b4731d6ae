//! Navmesh queries beside Detour and `polyanya`, on one thread.
//!
//! With a number as its argument it takes only every so many queries, for a quick look.

use detour::Detour;
use harness::{Targets, data, seconds};
use std::{hint::black_box, process::ExitCode};
use wayfare::navmesh::{Area, Level, NavMesh, NavQuery, NavSearch, Tile};
use wayfare_import::{meshes, queries};

const MESHES: [(&str, &str); 2] = [
    ("meshes/v3/scene_mp_2p_01.mesh", "meshes/v3/scene_mp_2p_01.mesh.scen"),
    ("meshes/v2/aurora.mesh", "meshes/v2/aurora.queries"),
];

type Point = [f32; 2];

struct Scene {
    name: String,
    mesh: NavMesh<2>,
    detour: Detour,
    polyanya: polyanya::Mesh,
    ends: Vec<[Point; 2]>,
}

fn main() -> ExitCode {
    let stride =
        std::env::args().nth(1).map_or(1, |number| number.parse().expect("a whole number"));
    let mut targets = Targets::default();
    for (mesh, queries) in MESHES {
        let mut scene = Scene::load(mesh, queries, stride);
        scene.paths(&mut targets);
        scene.points(&mut targets);
        let each = scene.mesh.memory_bytes() as f64 / scene.mesh.surface().polygons().len() as f64;
        targets.at_most(&format!("{} bytes a polygon", scene.name), each, 500.0);
    }
    for (side, patches, roads) in [(100.0, 0, 0), (100.0, 10, 0), (100.0, 0, 4), (316.0, 0, 12)] {
        priced_level(side, patches, roads);
    }
    targets.exit_code()
}

/// A 2D level with a crate to 100 m², patches of mud, and so many roads each way. It has no peer
/// and no target.
fn priced_level(side: f32, patches: usize, roads: usize) {
    let mut rng = fastrand::Rng::with_seed(1);
    let block = |[x, y]: Point, [w, h]: Point| vec![[x, y], [x + w, y], [x + w, y + h], [x, y + h]];
    let mut patch = |least: f32| {
        let at = [(); 2].map(|()| rng.f32() * (side - 5.0));
        block(at, [(); 2].map(|()| least * (1.0 + 3.0 * rng.f32())))
    };
    let obstacles = (0..(side * side / 100.0) as usize).map(|_| patch(1.0)).collect();
    let mud = (0..patches).map(|_| Area { polygon: patch(4.0), kind: 1 });
    let paved = (0..roads).map(|road| (road as f32 + 0.5) * side / roads as f32);
    let paved = paved.flat_map(|at| [block([at, 0.0], [4.0, side]), block([0.0, at], [side, 4.0])]);
    let level = Level {
        walkable: vec![block([0.0; 2], [side; 2])],
        obstacles,
        areas: mud.chain(paved.map(|polygon| Area { polygon, kind: 2 })).collect(),
        costs: vec![(1, 3.0), (2, 0.5)],
        ..Level::default()
    };
    let mesh = NavMesh::from_level(&level, &[0.5]).unwrap();
    let (mut surface, mut search) = (mesh.surface(), NavSearch::new());
    let count = if roads == 0 { 1000 } else { 100 };
    let ends: Vec<Point> =
        (0..=count).map(|seed| surface.random_point(seed).unwrap().point()).collect();
    let mut find = |pair: &[Point]| {
        search.find_path(&mesh, pair[0], pair[1], &NavQuery::default()).unwrap().cost
    };
    let each = seconds(3, || ends.windows(2).map(&mut find).sum::<f64>()) / count as f64;
    println!(
        "{side} m, {patches} patches of mud, {roads} roads each way: {:.1} µs a path",
        each * 1e6
    );
}

fn spatial([x, y]: Point) -> [f32; 3] {
    [x, 0.0, y]
}

fn length(points: &[[f32; 3]]) -> f64 {
    points
        .windows(2)
        .map(|leg| f64::from((leg[1][0] - leg[0][0]).hypot(leg[1][2] - leg[0][2])))
        .sum()
}

fn detour_for(tile: &Tile<2>) -> Detour {
    let outlines = tile.polygons().map(|(outline, ..)| outline.to_vec());
    let walkable: Vec<_> = outlines.filter(|outline| outline[0] != outline[1]).collect();
    let mut detour = Detour::flat(&tile.vertices, &walkable);
    // The points all lie on the mesh, and a small box makes Detour's look-up fastest.
    detour.extents = [0.1; 3];
    detour
}

impl Scene {
    fn load(file: &str, queries: &str, stride: usize) -> Self {
        let path = data(file);
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let tile = meshes::mesh::read(&path).unwrap();
        let rows = queries::read(&data(queries), 2).unwrap().rows.into_iter().step_by(stride);
        let ends = rows.map(|row| row.ends.unwrap().map(|end| [end[0] as f32, end[1] as f32]));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let set_up = pool.install(|| seconds(3, || NavMesh::from_tile(&tile)));
        let (mesh, detour) = (NavMesh::from_tile(&tile).unwrap(), detour_for(&tile));
        let mut polyanya: polyanya::Mesh =
            polyanya::PolyanyaFile::from_file(path.to_str().unwrap()).try_into().unwrap();
        polyanya.bake();
        let scene = Self { name, mesh, detour, polyanya, ends: ends.collect() };
        let [from, to] = scene.ends[scene.ends.len() / 2];
        let first = seconds(1, || scene.mesh.find_path(from, to));
        println!(
            "\n{}: {} polygons ({} merged for Detour), {} queries; set-up {:.1} ms, first query {:.0} µs",
            scene.name,
            scene.mesh.surface().polygons().len(),
            scene.detour.polygons,
            scene.ends.len(),
            set_up * 1e3,
            first * 1e6
        );
        scene
    }

    fn paths(&mut self, targets: &mut Targets) {
        let (mut search, query) = (NavSearch::new(), NavQuery::default());
        let time = |name: &str, passes, find: &mut dyn FnMut([Point; 2]) -> f64| {
            let mut total = 0.0;
            let all = seconds(passes, || total = self.ends.iter().map(|&ends| find(ends)).sum());
            let count = self.ends.len() as f64;
            println!(
                "  {name:9}{:9.1} µs a path, mean length {:.3}",
                all / count * 1e6,
                total / count
            );
            all
        };
        let ours = time("wayfare", 3, &mut |[from, to]| {
            search.find_path(&self.mesh, from, to, &query).unwrap().length
        });
        let detour = time("Detour", 3, &mut |[from, to]| {
            self.detour
                .find_path(spatial(from), spatial(to))
                .map_or(0.0, |path| length(path.points))
        });
        let polyanya = time("polyanya", 2, &mut |ends| {
            let [from, to] = ends.map(|end| polyanya::Coords::on_mesh(end.into()));
            self.polyanya.path(from, to).map_or(0.0, |path| path.length.into())
        });
        targets.at_least(&format!("{} paths, times Detour", self.name), detour / ours, 1.5);
        targets.at_least(&format!("{} paths, times polyanya", self.name), polyanya / ours, 5.0);
    }

    /// Rays run from each start towards its goal.
    fn points(&mut self, targets: &mut Targets) {
        let (surface, detour) = (self.mesh.surface(), &mut self.detour);
        let points = self.ends.as_flattened();
        let mut compare = |what: &str, count: usize, ours: f64, theirs: f64| {
            let [ours, theirs] = [ours, theirs].map(|all| all / count as f64 * 1e9);
            println!("  {what}: wayfare {ours:.0} ns, Detour {theirs:.0} ns");
            targets.at_least(&format!("{} {what}, times Detour", self.name), theirs / ours, 1.0);
        };
        let mut rng = fastrand::Rng::with_seed(1);
        let jittered = points
            .iter()
            .cycle()
            .take(50_000)
            .map(|point| point.map(|value| value + rng.f32() * 8.0 - 4.0));
        let is_just_off = |&point: &Point| {
            let nearest = surface.nearest(point).unwrap().point();
            nearest != point && (nearest[0] - point[0]).hypot(nearest[1] - point[1]) < 1.0
        };
        let off: Vec<Point> = jittered.filter(is_just_off).collect();
        for (what, points, extent) in
            [("nearest off the mesh", &off[..], 1.0), ("nearest on it", points, 0.1)]
        {
            detour.extents = [extent; 3];
            let ours =
                seconds(5, || points.iter().for_each(|&p| _ = black_box(surface.nearest(p))));
            let theirs = seconds(5, || {
                points.iter().for_each(|&p| _ = black_box(detour.nearest(spatial(p))))
            });
            compare(what, points.len(), ours, theirs);
        }
        let ray = |&[from, to]: &[Point; 2]| {
            Some((surface.nearest(from)?, detour.nearest(spatial(from))?, to))
        };
        let rays: Vec<_> = self.ends.iter().filter_map(ray).collect();
        let ours =
            seconds(5, || rays.iter().for_each(|r| _ = black_box(surface.raycast(r.0, r.2))));
        let theirs = seconds(5, || {
            rays.iter().for_each(|r| _ = black_box(detour.raycast(r.1, spatial(r.2))))
        });
        compare("raycast", rays.len(), ours, theirs);
    }
}
