//! The graphs and the peer that the waypoint benchmarks share.

mod peer;

use harness::seconds;
use peer::Peer;
use std::collections::HashSet;
use wayfare::waypoints::{Graph, GraphQuery, GraphSearch};

/// With one waypoint to a unit of area, this gives about eight links each.
pub const LINK_DISTANCE: f32 = 1.6;
const ROOM: f32 = 12.0;

pub type Judge = fn([f32; 2], [f32; 2]) -> bool;

pub const LAYOUTS: [(&str, Judge); 2] = [("open", |_, _| true), ("rooms", is_clear_of_rooms)];

/// Positions in a square that has one unit of area for each of `count` waypoints.
pub fn scatter(count: usize) -> impl Iterator<Item = [f32; 2]> {
    let mut rng = fastrand::Rng::with_seed(count as u64);
    std::iter::repeat_with(move || [(); 2].map(|()| (count as f32).sqrt() * rng.f32()))
}

/// Square rooms, with a door a third as wide in the middle of each wall.
fn is_clear_of_rooms(from: [f32; 2], to: [f32; 2]) -> bool {
    let is_door = |along: f32| (1.0..2.0).contains(&(3.0 * (along / ROOM).fract()));
    (0..2).all(|axis| {
        (from[axis] / ROOM).floor() == (to[axis] / ROOM).floor()
            || is_door(from[1 - axis].midpoint(to[1 - axis]))
    })
}

/// Random pairs of the largest island. We are given positions; the peer is given its nodes.
pub fn paths(graph: &Graph<2>, positions: &[[f32; 2]]) -> f64 {
    let island: HashSet<_> = graph.islands().swap_remove(0).into_iter().collect();
    let joined: Vec<usize> = graph
        .waypoints()
        .enumerate()
        .filter(|(_, (id, _))| island.contains(id))
        .map(|(index, _)| index)
        .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut draw = || -> Vec<[usize; 2]> {
        let pair = |_| [(); 2].map(|()| joined[rng.usize(..joined.len())]);
        (0..(5_000_000 / positions.len()).max(30)).map(pair).collect()
    };
    let pairs = draw();
    let (peer, mut search, query) = (Peer::new(graph), GraphSearch::new(), GraphQuery::default());
    let mut costs = [0.0_f64; 2];
    let mut find = |&[from, to]: &[usize; 2]| {
        search.find_path(graph, positions[from], positions[to], &query).expect("a path").cost
    };
    let mut ours = f64::INFINITY;
    for _ in 0..3 {
        // An index is so quick that a few pairs would stay in the cache, unless others come between.
        let others = (0..if graph.index().is_some() { 30 } else { 0 }).flat_map(|_| draw());
        others.for_each(|pair| _ = find(&pair));
        ours = ours.min(seconds(1, || costs[0] = pairs.iter().map(&mut find).sum()));
    }
    let theirs = seconds(2, || {
        costs[1] = pairs.iter().map(|&[from, to]| peer.find_path(from as u32, to as u32)).sum()
    });
    assert!((costs[0] - costs[1]).abs() < 1e-4 * costs[1], "{costs:?}");
    println!(
        "  a path: {:.1} µs, pathfinding {:.1} µs",
        1e6 * ours / pairs.len() as f64,
        1e6 * theirs / pairs.len() as f64
    );
    theirs / ours
}
