//! Waypoint paths beside the `pathfinding` crate, lookups beside `kiddo`, and the cost of linking.
//!
//! An argument gives the largest number of waypoints; by default a million.

use harness::{Targets, seconds};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use std::process::ExitCode;
use wayfare::waypoints::{Graph, GraphQuery, Linking, Waypoint};
use waypoints::{LAYOUTS, LINK_DISTANCE, paths, scatter};

fn main() -> ExitCode {
    let most = std::env::args().nth(1).map_or(1_000_000, |count| count.parse().expect("a number"));
    let mut targets = Targets::default();
    let mut linking = Vec::new();
    for count in [1_000, 10_000, 100_000, 1_000_000].into_iter().filter(|&count| count <= most) {
        let mut positions: Vec<_> = scatter(count).take(count + 200_000).collect();
        let probes = positions.split_off(count);
        let unlinked =
            Graph::from_parts(positions.iter().copied().map(Waypoint::at), []).expect("positions");
        targets.at_least(
            &format!("{count} waypoints, lookups over kiddo's"),
            lookups(&unlinked, &positions, &probes),
            1.0,
        );
        for (layout, judge) in LAYOUTS {
            let mut graph = unlinked.clone();
            let time = seconds(1, || graph.link_within(LINK_DISTANCE, &judge, Linking::default()));
            println!(
                "{count} waypoints, {layout}: {} links, made in {:.2} µs a waypoint",
                graph.links().len(),
                1e6 * time / count as f64
            );
            let id = graph.waypoints().nth(count / 2).expect("a waypoint").0;
            let snapshot = seconds(3, || graph.clone());
            let with_edit = seconds(3, || graph.clone().enable_waypoint(id, false));
            println!(
                "a snapshot: {:.1} µs, and {:.1} µs with an edit",
                1e6 * snapshot,
                1e6 * with_edit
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
