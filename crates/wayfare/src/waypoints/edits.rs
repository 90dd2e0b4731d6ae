//! Changing a graph. The next query sees each edit, and the index follows it.

use super::{
    Graph, Link, LinkId, Waypoint, WaypointId,
    graph::{Placed, Strung},
    network::Edge,
};
use crate::{
    Error, Kind, Result,
    geometry::coordinates::{checked, checked_size},
};

impl<const D: usize> Graph<D> {
    /// Adds a waypoint. Fails if its name is taken or its position is out of range.
    pub fn add_waypoint(&mut self, waypoint: Waypoint<D>) -> Result<WaypointId> {
        let id = self.store_waypoint(waypoint)?;
        let placed = &mut self.store.waypoints[id];
        placed.node = self.network.add_node(id, placed.waypoint.position);
        self.near_waypoints.update(id, None, self.store.waypoint_shape(id));
        Ok(id)
    }

    /// Removes a waypoint and its links.
    pub fn remove_waypoint(&mut self, id: WaypointId) -> Result<()> {
        let node = self.placed(id)?.node;
        while let Some(edge) = self.network.node(node).edges.last() {
            self.remove_link(edge.link)?;
        }
        self.near_waypoints.update(id, self.store.waypoint_shape(id), None);
        if let Some(name) = self.store.waypoints.remove(id).and_then(|placed| placed.waypoint.name)
        {
            self.names.remove(&name);
        }
        self.network.vacant.push(node);
        self.next_revision();
        Ok(())
    }

    /// Moves a waypoint. The links that cost their length follow.
    pub fn move_waypoint(&mut self, id: WaypointId, position: impl Into<[f32; D]>) -> Result<()> {
        let position = position.into();
        checked("the position", position)?;
        self.change_waypoint(id, position, self.waypoint(id)?.enabled)
    }

    /// Switches a waypoint on or off.
    pub fn set_waypoint_enabled(&mut self, id: WaypointId, enabled: bool) -> Result<()> {
        self.change_waypoint(id, self.waypoint(id)?.position, enabled)
    }

    /// Adds a link. One from a waypoint to itself, or one given twice, changes no path.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId> {
        let id = self.store_link(link)?;
        self.string(id);
        self.near_links.update(id, None, self.store.link_shape(id));
        Ok(id)
    }

    /// Removes a link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<()> {
        let link = *self.link(id)?;
        for end in self.store.ends(&link) {
            let edges = &mut self.network.nodes[end.node as usize].edges;
            edges.iter().rposition(|edge| edge.link == id).map(|index| edges.remove(index));
        }
        self.near_links.update(id, self.store.link_shape(id), None);
        self.store.links.remove(id);
        self.terrain.recount(link.kind, -1);
        self.next_revision();
        Ok(())
    }

    /// Switches a link on or off.
    pub fn set_link_enabled(&mut self, id: LinkId, enabled: bool) -> Result<()> {
        let link = *self.link(id)?;
        if link.enabled != enabled {
            let old_shape = self.store.link_shape(id);
            self.store.links[id] =
                Strung { link: Link { enabled, ..link }, changed: self.next_revision() };
            self.restring(id, 0.0, 0);
            self.near_links.update(id, old_shape, self.store.link_shape(id));
        }
        Ok(())
    }

    /// Prices a kind of link, from 0.001 to 1,000,000. Every kind starts at 1.
    pub fn set_cost(&mut self, kind: Kind, cost: f32) -> Result<()> {
        if self.terrain.set_cost(kind, cost)? {
            self.repriced = self.next_revision();
        }
        Ok(())
    }

    /// Checks and keeps a waypoint, which has yet to be given a node and be indexed.
    pub(super) fn store_waypoint(&mut self, waypoint: Waypoint<D>) -> Result<WaypointId> {
        checked("the position", waypoint.position)?;
        let name = waypoint.name.clone();
        if let Some(name) = name.as_ref().filter(|name| self.names.contains_key(*name)) {
            return Err(Error::invalid(format!("another waypoint is already named {name:?}")));
        }
        let changed = self.next_revision();
        let id = self.store.waypoints.insert(Placed { waypoint, node: 0, changed });
        self.names.extend(name.map(|name| (name, id)));
        Ok(id)
    }

    /// Checks and keeps a link, which has yet to be strung and indexed.
    pub(super) fn store_link(&mut self, link: Link) -> Result<LinkId> {
        self.placed(link.from).and(self.placed(link.to))?;
        let cost = link.cost.map(|cost| checked_size("the cost", cost + 0.0)).transpose()?;
        self.terrain.recount(link.kind, 1);
        let changed = self.next_revision();
        Ok(self.store.links.insert(Strung { link: Link { cost, ..link }, changed }))
    }

    /// Adds a new link's edges.
    pub(super) fn string(&mut self, id: LinkId) {
        let edges = self.admitted_edges(id, f64::INFINITY);
        let ends = if edges[0].0 == edges[1].0 { 1 } else { 2 };
        edges
            .into_iter()
            .take(ends)
            .for_each(|(node, edge)| self.network.nodes[node as usize].edges.push(edge));
    }

    /// Rewrites the edges of a link that cost at least `old_cost`. Each is first sought at `place`
    /// in its node's list, which spares a hub a search for each of its links.
    fn restring(&mut self, id: LinkId, old_cost: f64, place: usize) {
        for (node, edge) in self.admitted_edges(id, old_cost) {
            let edges = &mut self.network.nodes[node as usize].edges;
            if let Some(place) = std::iter::once(place)
                .chain(0..edges.len())
                .find(|&place| edges.get(place).is_some_and(|old| old.link == id))
            {
                edges[place] = edge;
            }
        }
    }

    fn admitted_edges(&mut self, id: LinkId, old_cost: f64) -> [(u32, Edge); 2] {
        let (edges, cost) = (self.store.edges(id), self.store.cost(&self.store.links[id].link));
        self.network.admit(edges.map(|edge| edge.0), cost, old_cost);
        edges
    }

    fn change_waypoint(&mut self, id: WaypointId, position: [f32; D], enabled: bool) -> Result<()> {
        let old = self.waypoint(id)?;
        if (old.position, old.enabled) == (position, enabled) {
            return Ok(());
        }
        let before = |link: LinkId| {
            (link, self.store.cost(&self.store.links[link].link), self.store.link_shape(link))
        };
        let links: Vec<_> = self.links_of(id)?.map(before).collect();
        let (old_shape, changed) = (self.store.waypoint_shape(id), self.next_revision());
        let placed = &mut self.store.waypoints[id];
        (placed.waypoint.position, placed.waypoint.enabled, placed.changed) =
            (position, enabled, changed);
        self.network.nodes[placed.node as usize].position = position;
        self.near_waypoints.update(id, old_shape, self.store.waypoint_shape(id));
        for (place, (link, old_cost, old_shape)) in links.into_iter().enumerate() {
            self.restring(link, old_cost, place);
            self.near_links.update(link, old_shape, self.store.link_shape(link));
        }
        Ok(())
    }

    fn next_revision(&mut self) -> u64 {
        self.revision += 1;
        self.revision
    }
}
