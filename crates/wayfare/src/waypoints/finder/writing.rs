//! Turns the nodes that a search or the index has found into a path.

use super::GraphSearch;
use crate::{
    Status,
    waypoints::{
        Graph,
        join::{Direct, Heading},
        path::Leg,
    },
};

impl<const D: usize> GraphSearch<D> {
    /// Writes the way that the search found, or else the direct one.
    pub(super) fn write_path(
        &mut self,
        graph: &Graph<D>,
        start: [f32; D],
        direct: Option<Direct<D>>,
    ) {
        self.nodes.clear();
        if let Some((last, _)) = self.engine.arrival() {
            self.nodes.extend(self.engine.nodes.ancestry(last));
            self.nodes.reverse();
            self.write_nodes(graph, start);
        } else if let Some(direct) = direct {
            self.begin_path(start);
            let leg = Leg::Walk(graph.rate(direct.link, &self.prices));
            direct.points.into_iter().for_each(|point| self.path.go(point, leg));
            self.path.partly_used[0] = direct.link;
        }
    }

    /// Writes the way through `nodes`. Gives its cost as a search would sum it, if it can be taken.
    pub(super) fn write_nodes(&mut self, graph: &Graph<D>, start: [f32; D]) -> Option<f64> {
        let (&first, &last) = self.nodes.first().zip(self.nodes.last())?;
        self.begin_path(start);
        let on = self.walk_ramp(graph, Heading::On, first)?;
        Some(on + self.walk_links(graph)? + self.walk_ramp(graph, Heading::Off, last)?)
    }

    fn begin_path(&mut self, start: [f32; D]) {
        self.path.status = if self.short.is_empty() { Status::Complete } else { Status::Partial };
        self.path.points.push(start);
    }

    fn walk_ramp(&mut self, graph: &Graph<D>, heading: Heading, node: u32) -> Option<f64> {
        let off = if self.short.is_empty() { &self.off } else { &self.short };
        let ramps = if heading == Heading::On { &self.on } else { off };
        let weighed = ramps
            .iter()
            .map(|ramp| (graph.weigh(ramp, &self.prices), *ramp))
            .filter(|ramp| ramp.0.0 == node);
        let ((_, cost), ramp) = weighed.min_by(|a, b| a.0.1.total_cmp(&b.0.1))?;
        let leg = Leg::Walk(graph.rate(ramp.link(), &self.prices));
        let end =
            if heading == Heading::On { graph.network.node(node).position } else { ramp.position };
        ramp.bend().into_iter().chain([end]).for_each(|point| self.path.go(point, leg));
        self.path.partly_used[heading as usize] = ramp.link();
        Some(cost)
    }

    fn walk_links(&mut self, graph: &Graph<D>) -> Option<f64> {
        let (nodes, prices, mut sum) = (&graph.network.nodes, &self.prices, 0.0);
        // A first pass with no hard branch fetches the nodes and their edges all at once.
        let has_edges = |node: &u32| {
            nodes
                .get(*node)
                .is_some_and(|node| node.edges.last().is_some_and(|edge| edge.to != u32::MAX))
        };
        if self.nodes.len() > 1 && !self.nodes.iter().all(has_edges) {
            return None;
        }
        self.path.waypoints.extend(self.nodes.iter().map(|&node| nodes[node].id));
        for pair in self.nodes.windows(2) {
            let (cost, edge) = nodes[pair[0]].cheapest_edge(pair[1], prices)?;
            let leg =
                if edge.is_fixed { Leg::Fixed(cost) } else { Leg::Walk(prices.of(edge.kind)) };
            sum += cost;
            self.path.go(nodes[pair[1]].position, leg);
            self.path.links.push(edge.link);
        }
        Some(sum)
    }
}
