//! The Rust player. `player.c`, `bindings/csharp/Bench`, `bench/web/player.js` and `bench/bevy` do
//! the same through their libraries.

use crate::protocol::{Files, Jobs, LINK_DISTANCE, RADIUS, STEP, floats};
use std::hint::black_box;
use wayfare::{
    Footprint, Outline, Walkable, bake,
    crowd::{AgentSettings, Crowd},
    grid::{Grid, GridQuery, GridSearch, Moves},
    navmesh::{Level, NavMesh, NavQuery, NavSearch},
    save::{self, Map, MapRef},
    waypoints::{Graph, GraphQuery, GraphSearch, Linking, Waypoint},
};

pub fn open(files: Files) -> Box<dyn Jobs> {
    match save::from_bytes(&files.saved).unwrap().map {
        Map::Grid(grid) => Player::boxed(*grid, files, build_grid),
        Map::NavMesh2(mesh) => Player::boxed(*mesh, files, build_outlines),
        Map::NavMesh3(mesh) => Player::boxed(*mesh, files, build_triangles),
        Map::Graph2(graph) => Player::boxed(*graph, files, build_graph),
        _ => panic!("there is no player for this map"),
    }
}

pub fn build_grid(source: &[u8]) -> Grid {
    let side = source.len().isqrt() as u32;
    Grid::from_kinds(side, side, Moves::Eight, source).unwrap()
}

pub fn build_outlines(source: &[u8]) -> NavMesh<2> {
    let mut obstacles = Vec::from_iter(floats(source).as_chunks().0.chunks(4).map(<[_]>::to_vec));
    let walkable = vec![obstacles.remove(0)];
    NavMesh::from_level(&Level { walkable, obstacles, ..Level::default() }, &[RADIUS]).unwrap()
}

pub fn build_triangles(source: &[u8]) -> NavMesh<3> {
    let (corners, mut level) = (floats(source), bake::Level::new());
    let indices = Vec::from_iter(0..corners.len() as u32 / 3);
    let (vertices, triangles) = (corners.as_chunks().0, indices.as_chunks().0);
    level.add(bake::Shape::Mesh { vertices, triangles }, bake::Transform::IDENTITY).unwrap();
    level.bake(bake::Agent::default()).unwrap()
}

pub fn build_graph(source: &[u8]) -> Graph<2> {
    let points = floats(source);
    let waypoints = points.as_chunks::<2>().0.iter().copied().map(Waypoint::at);
    let mut graph = Graph::from_parts(waypoints, []).unwrap();
    graph.link_within(LINK_DISTANCE, &|_, _| true, Linking::default()).unwrap();
    graph
}

struct Player<const D: usize, M: Played<D>> {
    map: M,
    files: Files,
    build: fn(&[u8]) -> M,
    search: M::Scratch,
    crowd: Crowd<D>,
    positions: Vec<[f32; D]>,
}

impl<const D: usize, M: Played<D>> Player<D, M> {
    fn boxed(map: M, files: Files, build: fn(&[u8]) -> M) -> Box<dyn Jobs> {
        let (search, mut crowd, positions): (_, Crowd<D>, _) = Default::default();
        let settings = AgentSettings { radius: RADIUS, ..AgentSettings::default() };
        for &[from, to] in files.trips() {
            let agent = crowd.add(from, &settings).unwrap();
            crowd.set_destination(agent, to).unwrap();
        }
        Box::new(Self { map, files, build, search, crowd, positions })
    }
}

impl<const D: usize, M: Played<D>> Jobs for Player<D, M> {
    fn run(&mut self, job: &str, count: usize) -> f64 {
        let Self { map, files, search, crowd, positions, .. } = self;
        let trips = files.trips::<D>().iter().copied().cycle().take(count);
        let mut sum = 0.0;
        match job {
            "build" => sum = (self.build)(&files.source).path(search, files.trips()[0]),
            "load" => drop(save::from_bytes(&files.saved).unwrap()),
            "save" => sum = save::to_bytes(map.view(), "").len() as f64,
            "path" => sum = trips.map(|trip| map.path(search, trip)).sum(),
            "batch" => sum = map.batch(trips),
            "ray" => sum = map.rays(trips),
            "edit" => trips.for_each(|[at, _]| map.edit(at)),
            "index" => map.index(),
            "draw" => map.draw(),
            _ => {
                for _ in 0..count {
                    crowd.step(map, STEP).unwrap();
                    positions.clear();
                    positions.extend(crowd.positions());
                    sum += middle(positions);
                }
            }
        }
        sum
    }
}

fn middle<const D: usize>(points: &[[impl Copy + Into<f64>; D]]) -> f64 {
    points[points.len() / 2][0].into()
}

trait Played<const D: usize>: Walkable<D> + 'static {
    type Scratch: Default;
    fn view(&self) -> MapRef<'_>;
    fn path(&self, search: &mut Self::Scratch, trip: [[f32; D]; 2]) -> f64;
    fn batch(&self, trips: impl Iterator<Item = [[f32; D]; 2]>) -> f64;
    /// Builds an index, and takes it away.
    fn index(&mut self);
    /// Adds an obstacle or a waypoint, and removes it.
    fn edit(&mut self, at: [f32; D]);
    /// Reads what there is to draw, in no particular form.
    fn draw(&self);
    fn rays(&self, _: impl Iterator<Item = [[f32; D]; 2]>) -> f64 {
        f64::NAN
    }
}

/// The jobs that differ only in their types.
macro_rules! played {
    ($map:ty, $d:literal, $search:ty, $query:ident, $points:ident, $end:expr; $($rest:tt)*) => {
        impl Played<$d> for $map {
            type Scratch = $search;

            fn view(&self) -> MapRef<'_> {
                self.into()
            }

            fn path(&self, search: &mut $search, [from, to]: [[f32; $d]; 2]) -> f64 {
                let path = search.find_path(self, $end(from), $end(to), &$query::default()).unwrap();
                path.cost + middle(&path.$points)
            }

            fn batch(&self, trips: impl Iterator<Item = [[f32; $d]; 2]>) -> f64 {
                let ends = Vec::from_iter(trips.map(|[from, to]| ($end(from), $end(to))));
                let paths = self.find_paths(&ends, &$query::default());
                paths.into_iter().map(|path| path.unwrap().cost).sum()
            }

            fn index(&mut self) {
                self.precompute();
                self.clear_index();
            }

            $($rest)*
        }
    };
}

fn pillar<const D: usize>(at: [f32; D]) -> Footprint<D> {
    let outline = Outline::Circle { center: [at[0], at[D - 1]], radius: RADIUS };
    Footprint::new(outline, [at[1], at[1] + 2.0])
}

macro_rules! played_mesh {
    ($d:literal) => {
        played! {
            NavMesh<$d>, $d, NavSearch<$d>, NavQuery, points, std::convert::identity;

            fn edit(&mut self, at: [f32; $d]) {
                self.add_obstacle(pillar(at)).and_then(|id| self.remove_obstacle(id)).unwrap();
            }

            fn draw(&self) {
                black_box(Vec::from_iter(self.surface().sides()));
            }

            fn rays(&self, trips: impl Iterator<Item = [[f32; $d]; 2]>) -> f64 {
                let surface = self.surface();
                let hits = trips.filter_map(|[from, to]| surface.raycast(surface.locate(from).unwrap(), to));
                hits.fold(0.0, |sum, hit| sum + f64::from(hit.distance))
            }
        }
    };
}

played_mesh!(2);
played_mesh!(3);

played! {
    Grid, 2, GridSearch, GridQuery, cells, |end: [f32; 2]| end.map(|at| at as i32);

    fn edit(&mut self, at: [f32; 2]) {
        self.add_obstacle(pillar(at)).and_then(|id| self.remove_obstacle(id)).unwrap();
    }

    fn draw(&self) {
        black_box(Vec::from_iter(self.outline()));
    }
}

played! {
    Graph<2>, 2, GraphSearch<2>, GraphQuery, points, std::convert::identity;

    fn edit(&mut self, at: [f32; 2]) {
        self.add_waypoint(Waypoint::at(at)).and_then(|id| self.remove_waypoint(id)).unwrap();
    }

    fn draw(&self) {
        let position = |id| self.waypoint(id).unwrap().position;
        black_box(Vec::from_iter(self.links().map(|(_, link)| [link.from, link.to].map(position))));
    }
}
