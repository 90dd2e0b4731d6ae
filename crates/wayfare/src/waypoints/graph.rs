//! The graph itself: making it, reading it, and rebuilding what speeds it up.

use super::{
    Link, LinkId, Waypoint, WaypointId,
    forest::{Forest, Shape},
    index::Indexed,
    network::{Edge, Network},
    slots::{self, Slots},
    survey::Adjacency,
};
use crate::{
    Change, Error, Kind, Result, geometry::coordinates::distance, ids::stale, journal::Journal,
    parallel, sort::Sort, terrain::Terrain,
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// A link that costs less than this many times its length is a jump or a teleporter.
const JUMP_RATE: f64 = 0.25;

/// Waypoints and the links between them, in `D` dimensions: 2 or 3.
///
/// A clone shares its memory with the original, so it is a cheap snapshot for other threads.
#[derive(Clone, Debug, Default)]
pub struct Graph<const D: usize> {
    pub(super) store: Store<D>,
    pub(super) names: Arc<BTreeMap<String, WaypointId>>,
    pub(super) terrain: Terrain,
    pub(super) network: Network<D>,
    /// The enabled waypoints, and the open links that are walked.
    pub(super) near_waypoints: Forest<WaypointId, D, 1>,
    pub(super) near_links: Forest<LinkId, D, 2>,
    /// With the nodes at the ends of what changed. Each part notes the count at its last change.
    pub(crate) journal: Journal<[u32; 2]>,
    pub(super) repriced: u64,
    pub(super) indexed: Option<Indexed>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Store<const D: usize> {
    #[serde(with = "slots")]
    pub waypoints: Slots<WaypointId, Placed<D>>,
    #[serde(with = "slots")]
    pub links: Slots<LinkId, Strung>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Placed<const D: usize> {
    pub waypoint: Waypoint<D>,
    #[serde(skip)]
    pub node: u32,
    #[serde(skip)]
    pub changed: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Strung {
    pub link: Link,
    #[serde(skip)]
    pub changed: u64,
}

impl<const D: usize> Store<D> {
    pub fn ends(&self, link: &Link) -> [&Placed<D>; 2] {
        [&self.waypoints[link.from], &self.waypoints[link.to]]
    }

    pub fn positions(&self, link: &Link) -> [[f32; D]; 2] {
        self.ends(link).map(|end| end.waypoint.position)
    }

    pub fn length(&self, link: &Link) -> f64 {
        let [from, to] = self.positions(link);
        distance(from, to)
    }

    /// Before its kind's price.
    pub fn cost(&self, link: &Link) -> f64 {
        link.cost.map_or_else(|| self.length(link), f64::from)
    }

    pub fn is_open(&self, link: &Link) -> bool {
        link.enabled && self.ends(link).iter().all(|end| end.waypoint.enabled)
    }

    /// Whether it is a way on foot, as opposed to a jump.
    pub fn is_walked(&self, link: &Link) -> bool {
        link.cost.is_none_or(|cost| f64::from(cost) >= JUMP_RATE * self.length(link))
    }

    pub fn waypoint_shape(&self, id: WaypointId) -> Option<Shape<D, 1>> {
        let waypoint = &self.waypoints.get(id)?.waypoint;
        waypoint.enabled.then_some([waypoint.position])
    }

    pub fn link_shape(&self, id: LinkId) -> Option<Shape<D, 2>> {
        let link = &self.links.get(id)?.link;
        (self.is_open(link) && self.is_walked(link)).then(|| self.positions(link))
    }

    /// The edge that a link gives each of its ends' nodes.
    pub fn edges(&self, id: LinkId) -> [(u32, Edge); 2] {
        let link = &self.links[id].link;
        let [from, to] = self.ends(link).map(|end| end.node);
        let cost = if self.is_open(link) { self.cost(link) as f32 } else { f32::INFINITY };
        let forth = Edge { to, cost, kind: link.kind, is_fixed: link.is_fixed(), link: id };
        [
            (from, forth),
            (to, Edge { to: from, cost: if link.one_way { f32::INFINITY } else { cost }, ..forth }),
        ]
    }
}

impl<const D: usize> Graph<D> {
    /// An empty graph.
    pub fn new() -> Self {
        Self::default()
    }

    /// A whole graph at once, ready for fast paths. Links give their ends as indices into
    /// `waypoints`. Both are listed in the order given until something is removed.
    pub fn from_parts(
        waypoints: impl IntoIterator<Item = Waypoint<D>>,
        links: impl IntoIterator<Item = Link<usize>>,
    ) -> Result<Self> {
        let mut graph = Self::new();
        let mut ids = Vec::new();
        for (index, waypoint) in waypoints.into_iter().enumerate() {
            ids.push(
                graph.store_waypoint(waypoint).map_err(|error| error.within("waypoint", index))?,
            );
        }
        for (index, link) in links.into_iter().enumerate() {
            let id = |end: usize| {
                ids.get(end)
                    .copied()
                    .ok_or_else(|| Error::invalid(format!("there is no waypoint {end}")))
            };
            let stored =
                id(link.from).and_then(|from| graph.store_link(link.between(from, id(link.to)?)));
            stored.map_err(|error| error.within("link", index))?;
        }
        graph.refresh();
        Ok(graph)
    }

    /// Rebuilds all that speeds searches up. Paths are the cheapest with or without it, but new
    /// short cuts slow searches down until it is called. It costs as much as searching the whole
    /// graph about twenty times.
    pub fn refresh(&mut self) {
        self.record_everywhere(
            Change { bounds: Change::EVERYWHERE, closes: false, opens: false },
            0,
        );
        let store = &self.store;
        let waypoints =
            || store.waypoints.keys().filter_map(|id| Some((id, store.waypoint_shape(id)?)));
        let links = || store.links.keys().filter_map(|id| Some((id, store.link_shape(id)?)));
        parallel::both(&mut || self.near_waypoints = Forest::new(waypoints()), &mut || {
            self.near_links = Forest::new(links())
        });
        self.network = Network::default();
        // Neighbours in space become neighbours in memory.
        let disabled = self.waypoints().filter(|(_, waypoint)| !waypoint.enabled).map(|(id, _)| id);
        for id in
            self.near_waypoints.entries().map(|(id, _)| id).chain(disabled).collect::<Vec<_>>()
        {
            let placed = &mut self.store.waypoints[id];
            placed.node = self.network.add_node(id, placed.waypoint.position);
        }
        self.string_all();
        let rates = self.links().map(|(_, link)| self.store.cost(link) / self.store.length(link));
        self.network.least_rate = rates.fold(1.0, f64::min);
        let positions: Vec<[f32; D]> =
            self.network.nodes.iter().map(|node| node.position).collect();
        self.network.usual_cost = median(self.links().map(|(_, link)| self.store.cost(link)));
        self.network.usual_length = median(self.links().map(|(_, link)| self.store.length(link)));
        self.network.landmarks =
            Arc::new(self.adjacency(|_| true).landmarks(&positions, self.network.usual_cost));
        if let Some(index) = self.index().cloned() {
            self.set_index(index).expect("it is this graph's");
        }
    }

    /// Gives bare nodes their edges. The lists are made in the nodes' order, and so lie in it.
    fn string_all(&mut self) {
        let mut counts = vec![0; self.network.nodes.len() as usize];
        for (_, strung) in self.store.links.iter() {
            self.store.ends(&strung.link).iter().for_each(|end| counts[end.node as usize] += 1);
        }
        let mut lists: Vec<Vec<Edge>> = counts.into_iter().map(Vec::with_capacity).collect();
        for id in self.store.links.keys() {
            let edges = self.store.edges(id);
            self.network.has_gates |= edges[0].1.is_gate();
            // A link from a waypoint to itself is listed once.
            let ends = if edges[0].0 == edges[1].0 { 1 } else { 2 };
            edges.into_iter().take(ends).for_each(|(node, edge)| lists[node as usize].push(edge));
        }
        lists.into_iter().zip(0..).for_each(|(edges, node)| self.network.nodes[node].edges = edges);
    }

    /// About how much memory the graph holds, apart from names, tags and any [`index`](Self::index).
    pub fn memory_bytes(&self) -> usize {
        // Counted as on a 64-bit machine, so that an index gets the same budget everywhere.
        const BYTES_A_WAYPOINT: usize = 190;
        const BYTES_A_LINK: usize = 120;
        self.store.waypoints.len() * BYTES_A_WAYPOINT + self.store.links.len() * BYTES_A_LINK
    }

    /// The nodes, joined both ways by the links that are `wanted`.
    pub(super) fn adjacency(&self, wanted: impl Fn(&Link) -> bool) -> Adjacency {
        let links = self.links().filter(|(_, link)| wanted(link));
        let links = links.map(|(_, link)| {
            (self.store.ends(link).map(|end| end.node), self.store.cost(link) as f32)
        });
        Adjacency::new(self.network.nodes.len() as usize, &links.collect::<Vec<_>>())
    }

    /// Every waypoint.
    pub fn waypoints(&self) -> impl ExactSizeIterator<Item = (WaypointId, &Waypoint<D>)> {
        self.store.waypoints.iter().map(|(id, placed)| (id, &placed.waypoint))
    }

    /// Every link.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (LinkId, &Link)> {
        self.store.links.iter().map(|(id, strung)| (id, &strung.link))
    }

    /// A waypoint, unless it has been removed.
    pub fn waypoint(&self, id: WaypointId) -> Result<&Waypoint<D>> {
        self.placed(id).map(|placed| &placed.waypoint)
    }

    /// A link, unless it has been removed.
    pub fn link(&self, id: LinkId) -> Result<&Link> {
        self.store.links.get(id).map(|strung| &strung.link).ok_or_else(|| stale("link"))
    }

    /// The links that start or end at a waypoint.
    pub fn links_of(&self, id: WaypointId) -> Result<impl Iterator<Item = LinkId>> {
        Ok(self.network.node(self.placed(id)?.node).edges.iter().map(|edge| edge.link))
    }

    /// The waypoint of this name.
    pub fn named(&self, name: &str) -> Option<WaypointId> {
        self.names.get(name).copied()
    }

    /// The waypoints that have this tag.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = WaypointId> {
        self.waypoints()
            .filter(move |(_, waypoint)| waypoint.tags.iter().any(|own| own == tag))
            .map(|(id, _)| id)
    }

    /// The price of a kind of link, unless a query's filter says otherwise.
    pub fn cost(&self, kind: Kind) -> f32 {
        self.terrain.cost(kind)
    }

    pub(super) fn placed(&self, id: WaypointId) -> Result<&Placed<D>> {
        self.store.waypoints.get(id).ok_or_else(|| stale("waypoint"))
    }
}

/// Of values from 0 up, whose bits sort as they do. It is 0 if there are none.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut bits: Vec<u64> = values.map(f64::to_bits).collect();
    bits.order();
    bits.get(bits.len() / 2).copied().map_or(0.0, f64::from_bits)
}
