//! The `pathfinding` crate on a graph: packed adjacency, small nodes, whole-number costs and the
//! straight-line heuristic.

use pathfinding::prelude::astar;
use std::collections::HashMap;
use wayfare::waypoints::Graph;

const UNIT: f32 = 65_536.0;

pub struct Peer {
    positions: Vec<[f32; 2]>,
    starts: Vec<usize>,
    edges: Vec<(u32, u32)>,
}

impl Peer {
    pub fn new(graph: &Graph<2>) -> Self {
        let positions: Vec<[f32; 2]> =
            graph.waypoints().map(|(_, waypoint)| waypoint.position).collect();
        let numbers: HashMap<_, u32> = graph.waypoints().map(|(id, _)| id).zip(0..).collect();
        let ends = graph.links().map(|(_, link)| [numbers[&link.from], numbers[&link.to]]);
        let mut ends: Vec<[u32; 2]> = ends.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        ends.sort_unstable();
        let starts = (0..=positions.len() as u32)
            .map(|node| ends.partition_point(|end| end[0] < node))
            .collect();
        let edge = |&[a, b]: &[u32; 2]| {
            (b, length(positions[a as usize], positions[b as usize]) as u32 + 1)
        };
        Self { edges: ends.iter().map(edge).collect(), positions, starts }
    }

    /// The cost of the cheapest path, which it also builds.
    pub fn find_path(&self, from: u32, to: u32) -> f64 {
        let successors = |&node: &u32| {
            let edges = &self.edges[self.starts[node as usize]..self.starts[node as usize + 1]];
            edges.iter().map(|&(next, cost)| (next, u64::from(cost)))
        };
        let goal = self.positions[to as usize];
        let found = astar(
            &from,
            successors,
            |&node| length(self.positions[node as usize], goal),
            |&node| node == to,
        );
        std::hint::black_box(found).expect("the ends are joined").1 as f64 / f64::from(UNIT)
    }
}

fn length(a: [f32; 2], b: [f32; 2]) -> u64 {
    (UNIT * ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()) as i64 as u64
}
