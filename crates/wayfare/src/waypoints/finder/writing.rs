//! Turns the nodes that a search or the index has found into a path.

use super::GraphSearch;
use crate::{
    Status,
    geometry::coordinates::distance,
    waypoints::{
        Graph, LinkId,
        join::{Direct, Heading},
        network::Edge,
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
            direct.points.into_iter().for_each(|point| self.walk_beside(graph, direct.link, point));
            self.path.partly_used[0] = direct.link;
        }
    }

    /// Writes the way through `nodes`. Gives its cost as a search would sum it, if it can be taken.
    pub(super) fn write_nodes(&mut self, graph: &Graph<D>, start: [f32; D]) -> Option<f64> {
        let (&first, &last) = self.nodes.first().zip(self.nodes.last())?;
        self.begin_path(start);
        let on = self.walk_ramp(graph, Heading::On, first)?;
        let cost = on + self.walk_links(graph)? + self.walk_ramp(graph, Heading::Off, last)?;
        if graph.network.has_fixed {
            self.mark_gates(graph);
        }
        Some(cost)
    }

    fn mark_gates(&mut self, graph: &Graph<D>) {
        let (path, mut point) = (&mut self.path, 0);
        for (index, node) in self.nodes.iter().map(|&node| graph.network.node(node)).enumerate() {
            let taken = &path.links[index.saturating_sub(1)..path.links.len().min(index + 1)];
            let is_shunned = |edge: &Edge| {
                edge.is_fixed
                    && !taken.contains(&edge.link)
                    && graph.store.is_walked(&graph.store.links[edge.link].link)
            };
            point += path.points[point..].iter().position(|&at| at == node.position).unwrap_or(0);
            if node.edges.iter().any(is_shunned) && path.gates.last() != Some(&point) {
                path.gates.push(point);
            }
        }
    }

    /// Goes on to a point along part of a link, or else over plain ground.
    fn walk_beside(&mut self, graph: &Graph<D>, link: Option<LinkId>, point: [f32; D]) {
        let rate = graph.rate(link, &self.prices);
        let is_fixed = link.is_some_and(|id| graph.store.links[id].link.is_fixed());
        let leg = match self.path.points.last() {
            Some(&last) if is_fixed && last != point => Leg::Fixed(rate * distance(last, point)),
            _ => Leg::Walk(rate),
        };
        self.path.go(point, leg);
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
        let end =
            if heading == Heading::On { graph.network.node(node).position } else { ramp.position };
        for point in ramp.bend().into_iter().chain([end]) {
            self.walk_beside(graph, ramp.link(), point);
        }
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
