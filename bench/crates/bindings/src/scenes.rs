//! Small and large maps of each kind. An adapter's fixed cost shows most where paths are quickest.

use harness::data;
use wayfare::{
    navmesh::{Level, NavMesh},
    save::{self, MapRef},
    waypoints::{Graph, Linking, Waypoint},
};
use wayfare_import::{grids, meshes, queries};

pub struct Scene {
    pub job: &'static str,
    pub saved: Vec<u8>,
    /// As [`Files`](crate::protocol::Files) has them.
    pub ends: Vec<u8>,
    pub source: Vec<u8>,
}

pub fn bytes(floats: impl Iterator<Item = f32>) -> Vec<u8> {
    floats.flat_map(f32::to_ne_bytes).collect()
}

fn scene<'a>(job: &'static str, map: impl Into<MapRef<'a>>, ends: Vec<[[f32; 2]; 2]>) -> Scene {
    let ends = bytes(ends.into_iter().flatten().flatten());
    Scene { job, saved: save::to_bytes(map, ""), ends, source: Vec::new() }
}

type Named = (&'static str, fn() -> Scene);

pub const ALL: [Named; 9] = [
    ("a step of 1,000 agents, with positions", || among_crates("step")),
    ("a path on a navmesh of 100 crates", || among_crates("path")),
    ("a path on the navmesh scene_mp_2p_01", || navmesh(false)),
    ("a path on the navmesh scene_mp_2p_01, indexed", || navmesh(true)),
    ("a path on 2,500 waypoints", waypoints),
    ("a path on the grid arena", || grid("arena", false)),
    ("a path on the grid den520d", || grid("den520d", false)),
    ("a path on the grid den520d, indexed", || grid("den520d", true)),
    ("a path on the grid Aftershock, indexed", || grid("Aftershock", true)),
];

/// 500 rows of a scenario, from the shortest to the longest. A short one is repeated, or a pass would
/// mostly time the waking of its process.
fn ends_of(file: &str) -> Vec<[[f32; 2]; 2]> {
    let rows = queries::read(&data(file), 2).unwrap().rows;
    let stride = rows.len().div_ceil(500);
    let ends = rows.iter().step_by(stride).cycle().take(500).map(|row| row.ends.clone().unwrap());
    ends.map(|ends| ends.map(|[x, y, _]| [x as f32, y as f32])).collect()
}

fn grid(name: &str, is_indexed: bool) -> Scene {
    let mut grid =
        grids::read_text(&data(&format!("grids/{name}.map"))).unwrap().to_grid().unwrap();
    if is_indexed {
        grid.precompute();
    }
    scene("path", &grid, ends_of(&format!("grids/{name}.map.scen")))
}

fn navmesh(is_indexed: bool) -> Scene {
    let file = "meshes/v3/scene_mp_2p_01.mesh";
    let mut mesh = NavMesh::from_tile(&meshes::mesh::read(&data(file)).unwrap()).unwrap();
    if is_indexed {
        mesh.precompute();
    }
    scene("path", &mesh, ends_of(&format!("{file}.scen")))
}

/// A point of an even, irregular spread over a square 100 wide.
fn spread(number: u16) -> [f32; 2] {
    [0.754_877_7, 0.569_840_3].map(|step| 100.0 * (f32::from(number) * step).fract())
}

fn among_crates(job: &'static str) -> Scene {
    let square =
        |[x, y]: [f32; 2], side| vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
    let obstacles = (0..100).map(|number| square(spread(number), 2.5)).collect();
    let level = Level { walkable: vec![square([0.0; 2], 100.0)], obstacles, ..Level::default() };
    let mesh = NavMesh::from_level(&level, &[0.5]).unwrap();
    let mut surface = mesh.surface();
    let mut point = |seed| surface.random_point(seed).unwrap().point();
    let ends = (0..1000).map(|row| [point(2 * row), point(2 * row + 1)]).collect();
    scene(job, &mesh, ends)
}

fn waypoints() -> Scene {
    let mut graph = Graph::from_parts((0..2500).map(spread).map(Waypoint::at), []).unwrap();
    graph.link_within(3.2, &|_, _| true, Linking::default()).unwrap();
    let ends = (3000..3500).map(|row| [spread(row), spread(3 * row)]).collect();
    scene("path", &graph, ends)
}
