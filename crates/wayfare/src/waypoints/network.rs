//! The graph as a search sees it: numbered nodes, their edges, and bounds on the cost between them.

use super::{Graph, LinkId, WaypointId};
use crate::{
    Filter, Kind,
    geometry::coordinates::distance,
    index::landmarks::{Bearings, Distances, Landmarks},
    pages::Pages,
    search::{Buckets, Goal, Reach, Search, Space, Via},
};
use std::sync::Arc;

/// Costs are rounded to `f32`, so bounds stay this much below them.
const ROUNDING: f64 = 1.0 - 1e-6;

/// Good bounds crowd the keys together, so buckets must be narrow to tell them apart.
const BUCKETS_A_LINK: f64 = 256.0;

pub(super) type Engine = Search<Via<f64>, Buckets<f64>, 32>;

#[derive(Clone, Debug)]
pub(super) struct Network<const D: usize> {
    pub nodes: Pages<Node<D>, 128>,
    /// The nodes of removed waypoints.
    pub vacant: Vec<u32>,
    pub landmarks: Arc<Landmarks>,
    /// By how much the landmarks may overestimate, for the links changed since they were measured.
    pub overshoot: f64,
    /// No link costs less than this many times its length.
    pub least_rate: f64,
    /// The median cost of a link when last measured, or 0.
    pub usual_cost: f64,
    /// Likewise the median length.
    pub usual_length: f64,
    /// Some edge is [a gate](Edge::is_gate), or has been.
    pub has_gates: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Node<const D: usize> {
    pub position: [f32; D],
    pub id: WaypointId,
    /// One for each link of the waypoint, whichever way it leads.
    pub edges: Vec<Edge>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub to: u32,
    /// Infinite if the link cannot be taken this way.
    pub cost: f32,
    pub kind: Kind,
    /// The link has one way or a cost of its own.
    pub is_fixed: bool,
    pub link: LinkId,
}

impl<const D: usize> Default for Node<D> {
    fn default() -> Self {
        Self { position: [0.0; D], id: WaypointId::default(), edges: Vec::new() }
    }
}

impl<const D: usize> Node<D> {
    /// The cheapest edge that can be taken to another node, with its cost.
    #[inline(always)]
    pub fn cheapest_edge(&self, to: u32, prices: &Prices) -> Option<(f64, &Edge)> {
        // Which edge leads there cannot be predicted, but that only one does can.
        let (mut first, mut count) = (0, 0);
        for (place, edge) in self.edges.iter().enumerate().rev() {
            first = std::hint::select_unpredictable(edge.to == to, place, first);
            count += usize::from(edge.to == to);
        }
        let priced = |edge| (Edge::priced(edge, prices), edge);
        if count == 1 {
            return Some(priced(&self.edges[first])).filter(|edge| edge.0.is_finite());
        }
        let all = self.edges.iter().filter(|edge| edge.to == to).map(priced);
        all.filter(|edge| edge.0.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

impl Edge {
    /// Whether it is closed or fixed, so that open ground along it is no leave to walk there.
    pub fn is_gate(&self) -> bool {
        self.is_fixed || self.cost == f32::INFINITY
    }

    #[inline(always)]
    pub fn priced(&self, prices: &Prices) -> f64 {
        f64::from(self.cost) * prices.of(self.kind)
    }
}

impl<const D: usize> Default for Network<D> {
    fn default() -> Self {
        let (nodes, vacant, landmarks) = Default::default();
        Self {
            nodes,
            vacant,
            landmarks,
            overshoot: 0.0,
            least_rate: 1.0,
            usual_cost: 0.0,
            usual_length: 0.0,
            has_gates: false,
        }
    }
}

impl<const D: usize> Network<D> {
    pub fn add_node(&mut self, id: WaypointId, position: [f32; D]) -> u32 {
        let node = Node { position, id, edges: Vec::new() };
        if let Some(vacant) = self.vacant.pop() {
            self.nodes[vacant] = node;
            return vacant;
        }
        self.nodes.put(self.nodes.len(), node);
        Arc::make_mut(&mut self.landmarks).distances.push(Distances::default());
        self.nodes.len() - 1
    }

    #[inline(always)]
    pub fn node(&self, node: u32) -> &Node<D> {
        &self.nodes[node]
    }

    /// Keeps the bounds true for a link that is new, or used to cost `old_cost`.
    pub fn admit(&mut self, ends: [u32; 2], cost: f64, old_cost: f64) {
        self.least_rate = self
            .least_rate
            .min(cost / distance(self.node(ends[0]).position, self.node(ends[1]).position));
        if let Some(side) = ends.iter().position(|&end| self.node(end).edges.is_empty()) {
            let distances = &mut Arc::make_mut(&mut self.landmarks).distances;
            distances[ends[side] as usize] = distances[ends[1 - side] as usize];
        } else {
            self.overshoot += self.landmarks.overshoot(ends, cost).min((old_cost - cost).max(0.0));
        }
    }
}

/// What one query pays for each kind in use; infinite where it is forbidden.
#[derive(Clone, Debug)]
pub(super) struct Prices {
    pub by_kind: [f32; 256],
    pub least: f64,
    /// The kinds in use differ in price, or some are forbidden.
    pub are_mixed: bool,
}

impl Default for Prices {
    fn default() -> Self {
        Self { by_kind: [1.0; 256], least: 1.0, are_mixed: false }
    }
}

impl Prices {
    /// Those of a query with no filter.
    pub fn of_graph<const D: usize>(graph: &Graph<D>) -> Self {
        let mut prices = Self::default();
        prices.set(graph, Filter::NONE);
        prices
    }

    pub fn set<const D: usize>(&mut self, graph: &Graph<D>, filter: &Filter) {
        let (mut least, mut most) = (f32::MAX, 0.0_f32);
        for kind in graph.terrain.in_use() {
            let price = filter.price(kind, graph.cost(kind)).unwrap_or(f32::INFINITY);
            self.by_kind[usize::from(kind)] = price;
            (least, most) = (least.min(price), most.max(price));
        }
        self.are_mixed = most > least;
        self.least = if least == f32::MAX { 1.0 } else { least.into() };
    }

    #[inline(always)]
    pub fn of(&self, kind: Kind) -> f64 {
        self.by_kind[usize::from(kind)].into()
    }
}

pub(super) struct Edges<'a, const D: usize> {
    pub network: &'a Network<D>,
    pub prices: &'a Prices,
}

impl<const D: usize> Space for Edges<'_, D> {
    type Label = Via<f64>;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        // What cannot be taken costs infinity, or nothing times infinity: never an improvement.
        let step =
            |edge: &Edge| (edge.to, Via::new(label.cost + edge.priced(self.prices), node, 0));
        reach.reach_all(&self.network.node(node).edges, step);
    }
}

/// Nodes to finish from.
pub(super) struct Exits<'a, const D: usize> {
    network: &'a Network<D>,
    landmarks: &'a Landmarks,
    /// Each node with the cost of finishing from it, sorted, and a node only once.
    exits: &'a [(u32, f64)],
    least_price: f64,
    bearings: Bearings,
    /// The straight-line bound is `rate` times the distance to `center`, plus `offset`.
    center: [f32; D],
    rate: f64,
    offset: f64,
}

impl<'a, const D: usize> Exits<'a, D> {
    pub fn new(
        network: &'a Network<D>,
        prices: &Prices,
        exits: &'a [(u32, f64)],
        center: [f32; D],
    ) -> Self {
        let least_price = ROUNDING * prices.least;
        let (rate, mut bearings, mut offset) =
            (least_price * network.least_rate, Bearings::default(), f64::MAX);
        for &(node, cost) in exits {
            network.landmarks.add(&mut bearings, node, cost / least_price);
            offset = offset.min(cost - rate * distance(network.node(node).position, center));
        }
        Self {
            network,
            landmarks: &network.landmarks,
            exits,
            least_price,
            bearings,
            center,
            rate,
            offset: if exits.is_empty() { 0.0 } else { offset },
        }
    }
}

impl<const D: usize> Exits<'_, D> {
    /// Starts a search for these exits, by paths that cost less than `limit`.
    pub fn launch(
        &self,
        engine: &mut Engine,
        starts: impl Iterator<Item = (u32, f64)> + Clone,
        limit: f64,
    ) {
        let lowest =
            starts.clone().map(|(node, cost)| cost + self.estimate(node)).fold(f64::MAX, f64::min);
        engine.reset(limit);
        engine.queue.fit(self.network.usual_cost * self.least_price / BUCKETS_A_LINK, lowest);
        starts.for_each(|(node, cost)| engine.seed(node, Via::new(cost, node, 0), self));
    }
}

impl<const D: usize> Goal<f64> for Exits<'_, D> {
    #[inline(always)]
    fn estimate(&self, node: u32) -> f64 {
        let by_landmarks = self.least_price
            * (self.landmarks.bound(&self.bearings, node) - self.network.overshoot);
        let larger = |a: f64, b: f64| if a > b { a } else { b };
        let by_line =
            self.rate * distance(self.network.node(node).position, self.center) + self.offset;
        larger(larger(by_landmarks, by_line), 0.0)
    }

    #[inline(always)]
    fn finish(&self, node: u32) -> Option<f64> {
        self.exits.binary_search_by_key(&node, |exit| exit.0).ok().map(|index| self.exits[index].1)
    }
}
