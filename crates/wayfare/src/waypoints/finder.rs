//! A path query on a graph, from its ends to its answer.

use super::{
    End, Graph, GraphPath, LinkId,
    join::{Heading, Ramp},
    network::{Edges, Engine, Exits, Prices},
    path::Leg,
};
use crate::{
    Error, ErrorKind, Filter, Result, Sight, Status, batch::answer_all,
    geometry::coordinates::distance,
};

/// Who is walking, and what they can see.
#[derive(Clone, Copy)]
pub struct GraphQuery<'a, const D: usize> {
    /// The unit's own prices for kinds of link.
    pub filter: &'a Filter,
    /// With this, a position is joined only to what it can walk straight to. Without it, the graph
    /// knows of no walls.
    pub sight: Option<&'a dyn Sight<D>>,
}

impl<const D: usize> Default for GraphQuery<'_, D> {
    fn default() -> Self {
        Self { filter: Filter::NONE, sight: None }
    }
}

impl<const D: usize> GraphQuery<'_, D> {
    #[inline(always)]
    pub(super) fn sees(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.sight.is_none_or(|sight| from == to || sight.is_clear(from, to))
    }
}

impl<const D: usize> Graph<D> {
    /// The cheapest path, or a partial one to the reachable waypoint nearest the goal.
    /// [`GraphSearch`] offers more.
    pub fn find_path(
        &self,
        from: impl Into<End<D>>,
        to: impl Into<End<D>>,
    ) -> Result<GraphPath<D>> {
        let mut search = GraphSearch::new();
        search.find_path(self, from, to, &GraphQuery::default())?;
        Ok(search.path)
    }

    /// Finds many paths on all cores, and gives them in the order asked.
    pub fn find_paths<E: Into<End<D>> + Copy + Sync>(
        &self,
        ends: &[(E, E)],
        query: &GraphQuery<D>,
    ) -> Vec<Result<GraphPath<D>>> {
        answer_all(ends, |search: &mut GraphSearch<D>, &(from, to)| {
            search.find_path(self, from, to, query).cloned()
        })
    }
}

/// Reusable memory for path queries, and a query in progress. Once warm, it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct GraphSearch<const D: usize> {
    filter: Filter,
    prices: Prices,
    /// The ways onto the graph from the start, and off it to the goals.
    on: Vec<Ramp<D>>,
    off: Vec<Ramp<D>>,
    /// The goal that is nearest in a straight line.
    closest: Option<[f32; D]>,
    /// The cheapest way that needs no waypoint.
    direct: Option<Direct<D>>,
    exits: Vec<(u32, f64)>,
    engine: Engine,
    /// How many nodes the graph had, which with the path's revision tells that it is the same.
    node_count: usize,
    nodes: Vec<u32>,
    path: GraphPath<D>,
}

#[derive(Clone, Copy, Debug)]
struct Direct<const D: usize> {
    cost: f64,
    link: Option<LinkId>,
    /// The points after the start.
    points: [[f32; D]; 3],
}

impl<const D: usize> GraphSearch<D> {
    /// Empty memory, which grows with what the searches touch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cheapest path, or a partial one to the reachable waypoint nearest the goal. Fails if the
    /// start can reach no part of the graph.
    pub fn find_path(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        to: impl Into<End<D>>,
        query: &GraphQuery<D>,
    ) -> Result<&GraphPath<D>> {
        self.find_nearest(graph, from, &[to.into()], query)
    }

    /// The path to the goal that is cheapest to reach. If none can be reached, the path is partial,
    /// towards the goal that is nearest in a straight line.
    pub fn find_nearest(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        goals: &[impl Into<End<D>> + Copy],
        query: &GraphQuery<D>,
    ) -> Result<&GraphPath<D>> {
        self.begin_nearest(graph, from, goals, query)?;
        self.resume(graph, u64::MAX)
    }

    /// Sets up [`find_path`](Self::find_path), to be run by [`resume`](Self::resume).
    pub fn begin(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        to: impl Into<End<D>>,
        query: &GraphQuery<D>,
    ) -> Result<()> {
        self.begin_nearest(graph, from, &[to.into()], query)
    }

    /// Sets up [`find_nearest`](Self::find_nearest), to be run by [`resume`](Self::resume).
    pub fn begin_nearest(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        goals: &[impl Into<End<D>> + Copy],
        query: &GraphQuery<D>,
    ) -> Result<()> {
        (self.closest, self.direct) = (None, None);
        self.on.clear();
        self.off.clear();
        let start = graph.add_ramps(from.into(), Heading::On, query, &mut self.on)?;
        if self.on.is_empty() {
            return Err(Error::new(
                ErrorKind::Blocked,
                format!("the start {start:?} can walk to no waypoint or link"),
            ));
        }
        let mut closest: Option<[f32; D]> = None;
        for &goal in goals {
            let goal = graph.add_ramps(goal.into(), Heading::Off, query, &mut self.off)?;
            closest = closest
                .filter(|&closest| distance(start, closest) <= distance(start, goal))
                .or(Some(goal));
        }
        self.closest = closest;
        self.filter.copy_from(query.filter);
        self.price(graph);
        self.direct = self.cheapest_direct(graph, query);
        self.launch(graph)
    }

    /// Searches on through at most `steps` waypoints. The path does not depend on how the steps are
    /// shared out. If the graph has changed since the last call, the search starts again; but if
    /// prices changed, or where its ends join the graph, it fails with [`ErrorKind::Stale`].
    pub fn resume(&mut self, graph: &Graph<D>, steps: u64) -> Result<&GraphPath<D>> {
        let center = self.center()?;
        if (self.path.revision, self.node_count) != (graph.revision, graph.network.nodes.len()) {
            let ramps = || self.on.iter().chain(&self.off);
            let (waypoints, links) =
                (ramps().map(|ramp| ramp.waypoint), ramps().filter_map(Ramp::link));
            if self.path.revision >= graph.revision
                || !graph.is_unchanged_since(self.path.revision, waypoints, links)
            {
                return Err(Error::new(
                    ErrorKind::Stale,
                    "the graph has changed under the search; begin it again",
                ));
            }
            self.price(graph);
            self.launch(graph)?;
        }
        if self.path.status == Status::OutOfBudget {
            let mut exits = Exits::new(&graph.network, &self.prices, &self.exits, center);
            let mut edges = Edges { network: &graph.network, prices: &self.prices };
            if self.engine.run(&mut edges, &mut exits, &mut { steps }) {
                self.write_path(graph, center);
            }
        }
        Ok(&self.path)
    }

    fn center(&self) -> Result<[f32; D]> {
        self.closest.ok_or_else(|| Error::invalid("the search has no goal"))
    }

    fn price(&mut self, graph: &Graph<D>) {
        let mut least = f32::MAX;
        for kind in graph.terrain.in_use() {
            let price = self.filter.price(kind, graph.cost(kind)).unwrap_or(f32::INFINITY);
            self.prices.by_kind[usize::from(kind)] = price;
            least = least.min(price);
        }
        self.prices.least = if least == f32::MAX { 1.0 } else { least.into() };
    }

    fn cheapest_direct(&self, graph: &Graph<D>, query: &GraphQuery<D>) -> Option<Direct<D>> {
        let pairs = self.on.iter().flat_map(|on| self.off.iter().map(move |off| (on, off)));
        let ways = pairs.filter_map(|(on, off)| {
            let (start, goal) = (on.position, off.position);
            let link = on.link().filter(|_| graph.are_abreast(on, off));
            let is_by_one_waypoint =
                on.waypoint == off.waypoint && on.beside.or(off.beside).is_none();
            let is_plain_to_see = start == goal || (is_by_one_waypoint && query.sight.is_some());
            let points = if (link.is_some() || is_plain_to_see) && query.sees(start, goal) {
                [start, start, goal]
            } else {
                link.and(Some([on.beside?.position, off.beside?.position, goal]))?
            };
            let length = distance(start, points[0])
                + distance(points[0], points[1])
                + distance(points[1], goal);
            Some(Direct { cost: length * graph.rate(link, &self.prices), link, points })
        });
        ways.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    fn launch(&mut self, graph: &Graph<D>) -> Result<()> {
        self.path.clear();
        (self.path.revision, self.node_count) = (graph.revision, graph.network.nodes.len());
        self.exits.clear();
        self.exits.extend(self.off.iter().map(|ramp| graph.weigh(ramp, &self.prices)));
        self.exits.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.exits.dedup_by_key(|exit| exit.0);
        let goal = Exits::new(&graph.network, &self.prices, &self.exits, self.center()?);
        let starts = self.on.iter().map(|ramp| graph.weigh(ramp, &self.prices));
        goal.launch(
            &mut self.engine,
            starts,
            self.direct.map_or(f64::INFINITY, |direct| direct.cost),
        );
        Ok(())
    }

    fn write_path(&mut self, graph: &Graph<D>, center: [f32; D]) {
        let arrival = self.engine.arrival().map(|(node, _)| node);
        self.path.status = if arrival.is_some() || self.direct.is_some() {
            Status::Complete
        } else {
            Status::Partial
        };
        self.path.points.push(self.on[0].position);
        if let (None, Some(direct)) = (arrival, self.direct) {
            let leg = Leg::Walk(graph.rate(direct.link, &self.prices));
            direct.points.into_iter().for_each(|point| self.path.go(point, leg));
            self.path.partly_used[0] = direct.link;
            return;
        }
        let last = arrival.or_else(|| {
            let gap = |node: u32| distance(graph.network.node(node).position, center).to_bits();
            self.engine
                .nodes
                .iter()
                .min_by_key(|&(node, label)| (gap(node), label.cost.to_bits()))
                .map(|(node, _)| node)
        });
        self.nodes.clear();
        self.nodes.extend(last.into_iter().flat_map(|last| self.engine.nodes.ancestry(last)));
        self.nodes.reverse();
        self.walk_ramp(graph, Heading::On, self.nodes[0]);
        self.walk_links(graph);
        if let Some(node) = arrival {
            self.walk_ramp(graph, Heading::Off, node);
        }
    }

    fn walk_ramp(&mut self, graph: &Graph<D>, heading: Heading, node: u32) {
        let ramps = if heading == Heading::On { &self.on } else { &self.off };
        let weighed = ramps
            .iter()
            .map(|ramp| (graph.weigh(ramp, &self.prices), *ramp))
            .filter(|ramp| ramp.0.0 == node);
        let Some((_, ramp)) = weighed.min_by(|a, b| a.0.1.total_cmp(&b.0.1)) else { return };
        let leg = Leg::Walk(graph.rate(ramp.link(), &self.prices));
        let end =
            if heading == Heading::On { graph.network.node(node).position } else { ramp.position };
        ramp.bend().into_iter().chain([end]).for_each(|point| self.path.go(point, leg));
        self.path.partly_used[heading as usize] = ramp.link();
    }

    fn walk_links(&mut self, graph: &Graph<D>) {
        let (network, prices) = (&graph.network, &self.prices);
        self.path.waypoints.extend(self.nodes.iter().map(|&node| network.node(node).id));
        for pair in self.nodes.windows(2) {
            let edges = network.node(pair[0]).edges.iter().filter(|edge| edge.to == pair[1]);
            let priced = edges.map(|edge| (f64::from(edge.cost) * prices.of(edge.kind), edge));
            let Some((cost, edge)) =
                priced.filter(|edge| edge.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                continue;
            };
            let leg =
                if edge.is_fixed { Leg::Fixed(cost) } else { Leg::Walk(prices.of(edge.kind)) };
            self.path.go(network.node(pair[1]).position, leg);
            self.path.links.push(edge.link);
        }
    }
}
