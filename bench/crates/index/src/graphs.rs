//! Waypoints scattered in the open, and in rooms.

use crate::{Run, build_seconds, megabytes};
use wayfare::waypoints::{Graph, Linking, Waypoint};
use waypoints::{LAYOUTS, LINK_DISTANCE, paths, scatter};

impl Run {
    pub fn graphs(&mut self) {
        for (size, count) in [("10k", 10_000), ("100k", 100_000), ("1M", 1_000_000)] {
            for (layout, judge) in LAYOUTS {
                let name = format!("{size}-{layout}");
                if self.wants(&name) {
                    let positions: Vec<_> = scatter(count).take(count).collect();
                    let waypoints = positions.iter().copied().map(Waypoint::at);
                    let mut graph = Graph::from_parts(waypoints, []).unwrap();
                    graph.link_within(LINK_DISTANCE, &judge, Linking::default()).unwrap();
                    let build = build_seconds(|| graph.precompute());
                    println!("{name}: built in {build:.2} s, {:.1} MB", megabytes(graph.index()));
                    self.targets.at_least(&name, paths(&graph, &positions), 50.0);
                }
            }
        }
    }
}
