//! The Rust player. `player.c` and `bindings/csharp/Bench` do the same through their libraries.

use std::{fs, io, time::Instant};
use wayfare::{
    crowd::{AgentSettings, Crowd},
    grid::{GridQuery, GridSearch},
    navmesh::{NavMesh, NavQuery, NavSearch},
    save::{self, Map},
    waypoints::{GraphQuery, GraphSearch},
};

const STEPS: usize = 10;

pub fn play(job: &str, map: &str, ends: &str) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let bytes = fs::read(ends).unwrap();
    let floats: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
    let ends: &[[[f32; 2]; 2]] = floats.as_chunks().0.as_chunks().0;
    let middle = |points: &[[f32; 2]]| f64::from(points[points.len() / 2][0]);

    match (job, save::from_bytes(&fs::read(map).unwrap()).unwrap().map) {
        ("crowd", Map::NavMesh2(mesh)) => crowd(&mesh, ends),
        ("cells", Map::Grid(grid)) => {
            let mut search = GridSearch::new();
            serve(ends.len(), |index| {
                let [from, to] = ends[index].map(|end| end.map(|coordinate| coordinate as i32));
                let path = search.find_path(&grid, from, to, &GridQuery::default()).unwrap();
                path.cost + f64::from(path.cells[path.cells.len() / 2][0])
            });
        }
        ("points", Map::NavMesh2(mesh)) => {
            let mut search = NavSearch::new();
            serve(ends.len(), |index| {
                let [from, to] = ends[index];
                let path = search.find_path(&mesh, from, to, &NavQuery::default()).unwrap();
                path.cost + middle(&path.points)
            });
        }
        ("points", Map::Graph2(graph)) => {
            let mut search = GraphSearch::new();
            serve(ends.len(), |index| {
                let [from, to] = ends[index];
                let path = search.find_path(&graph, from, to, &GraphQuery::default()).unwrap();
                path.cost + middle(&path.points)
            });
        }
        _ => panic!("there is no job {job} for this map"),
    }
}

fn crowd(mesh: &NavMesh<2>, ends: &[[[f32; 2]; 2]]) {
    let (mut crowd, mut positions) = (Crowd::<2>::new(), Vec::new());
    for &[from, to] in ends {
        let agent = crowd.add(from, &AgentSettings::default()).unwrap();
        crowd.set_destination(agent, to).unwrap();
    }
    serve(STEPS, |_| {
        crowd.step(mesh, 1.0 / 64.0).unwrap();
        positions.clear();
        positions.extend(crowd.positions());
        f64::from(positions[positions.len() / 2][0])
    });
}

fn serve(count: usize, mut work: impl FnMut(usize) -> f64) {
    for _ in io::stdin().lines() {
        let start = Instant::now();
        let sum: f64 = (0..count).map(&mut work).sum();
        println!("{:e} {}", start.elapsed().as_secs_f64() / count as f64, sum.to_bits() as i64);
    }
}
