//! Waypoint paths beside the `pathfinding` crate, lookups beside `kiddo`, and the cost of linking.
//!
//! An argument gives the largest number of waypoints; by default a million.

mod peer;

use harness::{Targets, seconds};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use peer::Peer;
use std::{collections::HashSet, process::ExitCode};
use wayfare::waypoints::{Graph, GraphQuery, GraphSearch, Linking, Waypoint};

/// With one waypoint to a unit of area, this gives about eight links each.
const LINK_DISTANCE: f32 = 1.6;
const ROOM: f32 = 12.0;

type Judge = fn([f32; 2], [f32; 2]) -> bool;

fn main() -> ExitCode {
    let most = std::env::args().nth(1).map_or(1_000_000, |count| count.parse().expect("a number"));
    let mut targets = Targets::default();
    let mut linking = Vec::new();
    for count in [1_000, 10_000, 100_000, 1_000_000].into_iter().filter(|&count| count <= most) {
        let mut rng = fastrand::Rng::with_seed(count as u64);
        let mut scatter = |many: usize| -> Vec<[f32; 2]> {
            (0..many).map(|_| [(); 2].map(|()| (count as f32).sqrt() * rng.f32())).collect()
        };
        let (positions, probes) = (scatter(count), scatter(200_000));
        let unlinked =
            Graph::from_parts(positions.iter().copied().map(Waypoint::at), []).expect("positions");
        targets.at_least(
            &format!("{count} waypoints, lookups over kiddo's"),
            lookups(&unlinked, &positions, &probes),
            1.0,
        );
        for (layout, judge) in [("open", (|_, _| true) as Judge), ("rooms", is_clear_of_rooms)] {
            let mut graph = unlinked.clone();
            let time = seconds(1, || graph.link_within(LINK_DISTANCE, &judge, Linking::default()));
            println!(
                "{count} waypoints, {layout}: {} links, made in {:.2} µs a waypoint",
                graph.links().len(),
                1e6 * time / count as f64
            );
            linking.extend((layout == "open" && count >= 10_000).then_some(time / count as f64));
            targets.at_least(
                &format!("{count} waypoints, {layout}, paths over pathfinding's"),
                paths(&graph, &positions),
                4.0,
            );
        }
    }
    if let [first, .., last] = linking[..] {
        targets.at_most("linking time a waypoint, most waypoints over 10,000", last / first, 3.0);
    }
    targets.exit_code()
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
fn paths(graph: &Graph<2>, positions: &[[f32; 2]]) -> f64 {
    let island: HashSet<_> = graph.islands().swap_remove(0).into_iter().collect();
    let joined: Vec<usize> = graph
        .waypoints()
        .enumerate()
        .filter(|(_, (id, _))| island.contains(id))
        .map(|(index, _)| index)
        .collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let pairs = (0..(5_000_000 / positions.len()).max(30))
        .map(|_| [(); 2].map(|()| joined[rng.usize(..joined.len())]));
    let pairs: Vec<[usize; 2]> = pairs.collect();
    let (peer, mut search, query) = (Peer::new(graph), GraphSearch::new(), GraphQuery::default());
    let mut costs = [0.0_f64; 2];
    let mut find = |&[from, to]: &[usize; 2]| {
        search.find_path(graph, positions[from], positions[to], &query).expect("a path").cost
    };
    let ours = seconds(2, || costs[0] = pairs.iter().map(&mut find).sum());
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

/// Against kiddo's immutable tree, which is its fastest.
fn lookups(graph: &Graph<2>, positions: &[[f32; 2]], probes: &[[f32; 2]]) -> f64 {
    let (tree, query) =
        (ImmutableKdTree::new_from_slice(positions).expect("a tree"), GraphQuery::default());
    let our = |probe: &[f32; 2]| {
        graph.nearest_waypoint(*probe, &query).expect("a position").expect("a waypoint")
    };
    let their =
        |probe: &[f32; 2]| tree.query(probe).nearest_one::<SquaredEuclidean<f32>>().execute().item;
    for probe in &probes[..1000] {
        assert_eq!(
            graph.waypoint(our(probe)).expect("a waypoint").position,
            positions[their(probe) as usize]
        );
    }
    let ours = seconds(3, || probes.iter().map(our).max());
    let theirs = seconds(3, || probes.iter().map(their).max());
    println!(
        "a lookup: {:.0} ns, kiddo {:.0} ns",
        1e9 * ours / probes.len() as f64,
        1e9 * theirs / probes.len() as f64
    );
    theirs / ours
}
