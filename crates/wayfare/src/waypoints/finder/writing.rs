//! Turns the nodes that a search or the index has found into a path.

use super::GraphSearch;
use crate::{
    Status,
    geometry::coordinates::distance,
    waypoints::{
        Graph, LinkId,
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
        if graph.network.has_gates || self.prices.are_mixed {
            self.mark_gates(graph);
        }
        Some(cost)
    }

    fn mark_gates(&mut self, graph: &Graph<D>) {
        let (path, prices, store) = (&mut self.path, &self.prices, &graph.store);
        let shuns = |node: u32, taken: &[LinkId]| {
            let rate = |&link: &LinkId| prices.of(store.links[link].link.kind);
            let least = taken.iter().map(rate).reduce(f64::min).unwrap_or(prices.least);
            graph.network.node(node).edges.iter().any(|edge| {
                (edge.is_gate() || prices.of(edge.kind) > least)
                    && !taken.contains(&edge.link)
                    && store.is_walked(&store.links[edge.link].link)
            })
        };
        // An end that joins a link midway stands in for that link's other waypoint.
        let [at_start, at_end] = path.partly_used.map(|link| {
            link.is_some_and(|id| {
                let ends = store.ends(&store.links[id].link).map(|end| end.node);
                ends.into_iter().any(|node| !self.nodes.contains(&node) && shuns(node, &[id]))
            })
        });
        path.gates.extend(at_start.then_some(0));
        let mut point = 0;
        for (index, &node) in self.nodes.iter().enumerate() {
            let taken = &path.links[index.saturating_sub(1)..path.links.len().min(index + 1)];
            let position = graph.network.node(node).position;
            point += path.points[point..].iter().position(|&at| at == position).unwrap_or(0);
            path.gates.extend(shuns(node, taken).then_some(point));
        }
        path.gates.extend(at_end.then_some(path.points.len() - 1));
        path.gates.dedup();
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
