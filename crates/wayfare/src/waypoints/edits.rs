//! Changing a graph. The next query sees each edit, and what speeds queries up follows it.

use super::{
    Graph, Link, LinkId, Waypoint, WaypointId,
    graph::{Placed, Strung},
    network::Edge,
};
use crate::{
    Change, Error, Kind, Result, Version,
    geometry::coordinates::{checked, checked_size, inward},
};
use std::sync::Arc;

/// In the journal, for a change that has no node.
pub(super) const NO_NODE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Closes,
    Opens,
}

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
        self.record_waypoint(id, Effect::Closes);
        while let Some(edge) = self.network.node(node).edges.last() {
            self.remove_link(edge.link)?;
        }
        self.near_waypoints.update(id, self.store.waypoint_shape(id), None);
        if let Some(name) = self.store.waypoints.remove(id).and_then(|placed| placed.waypoint.name)
        {
            Arc::make_mut(&mut self.names).remove(&name);
        }
        self.network.vacant.push(node);
        Ok(())
    }

    /// Moves a waypoint. The links that cost their length follow.
    pub fn move_waypoint(&mut self, id: WaypointId, position: impl Into<[f32; D]>) -> Result<()> {
        let position = position.into();
        checked("the position", position)?;
        self.change_waypoint(id, position, self.waypoint(id)?.enabled)
    }

    /// Switches a waypoint on or off.
    pub fn enable_waypoint(&mut self, id: WaypointId, enabled: bool) -> Result<()> {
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
        self.unstring(id)?;
        self.store.links.remove(id);
        Ok(())
    }

    /// Takes a link out of everything but the store.
    fn unstring(&mut self, id: LinkId) -> Result<()> {
        let link = *self.link(id)?;
        self.record_link(link, Effect::Closes);
        for end in self.store.ends(&link) {
            let edges = &mut self.network.nodes[end.node].edges;
            edges.iter().rposition(|edge| edge.link == id).map(|index| edges.remove(index));
        }
        self.near_links.update(id, self.store.link_shape(id), None);
        self.terrain.recount(link.kind, -1);
        self.note_link(id, false);
        Ok(())
    }

    /// Gives a link other ends or rules.
    pub fn set_link(&mut self, id: LinkId, link: Link) -> Result<()> {
        let link = self.checked_link(link)?;
        self.unstring(id)?;
        self.store.links[id].link = link;
        self.enrol_link(id);
        self.string(id);
        self.near_links.update(id, None, self.store.link_shape(id));
        Ok(())
    }

    /// Switches a link on or off.
    pub fn enable_link(&mut self, id: LinkId, enabled: bool) -> Result<()> {
        let link = *self.link(id)?;
        if link.enabled != enabled {
            let old_shape = self.store.link_shape(id);
            let changed =
                self.record_link(link, if enabled { Effect::Opens } else { Effect::Closes });
            self.store.links[id] = Strung { link: Link { enabled, ..link }, changed };
            self.restring(id, 0.0, 0);
            self.near_links.update(id, old_shape, self.store.link_shape(id));
        }
        Ok(())
    }

    /// Prices a kind of link, from 0.001 to 1,000,000. Every kind starts at 1.
    pub fn set_cost(&mut self, kind: Kind, cost: f32) -> Result<()> {
        let change = Change::repricing(self.cost(kind), cost);
        if self.terrain.set_cost(kind, cost)? {
            self.repriced =
                self.record_everywhere(change, u64::from(cost.to_bits()) << 8 | u64::from(kind));
        }
        Ok(())
    }

    /// The graph's present state, to ask later what has changed.
    pub fn version(&self) -> Version {
        self.journal.version()
    }

    /// The changes since a version, oldest first. It is `None` if there have been over 1,024, or
    /// the version is another map's.
    pub fn changes_since(&self, version: Version) -> Option<impl Iterator<Item = &Change> + Clone> {
        self.journal.since(version)
    }

    /// Checks and keeps a waypoint, which has yet to be given a node and be indexed.
    pub(super) fn store_waypoint(&mut self, waypoint: Waypoint<D>) -> Result<WaypointId> {
        self.check_waypoint(&waypoint)?;
        let node = self.network.vacant.last().map_or(self.network.nodes.len(), |&node| node);
        let id = self.store.waypoints.insert(Placed { waypoint, node, changed: 0 });
        self.enrol_waypoint(id);
        Ok(id)
    }

    pub(super) fn check_waypoint(&self, waypoint: &Waypoint<D>) -> Result<()> {
        checked("the position", waypoint.position)?;
        match waypoint.name.as_ref().filter(|name| self.names.contains_key(*name)) {
            Some(name) => {
                Err(Error::invalid(format!("another waypoint is already named {name:?}")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn enrol_waypoint(&mut self, id: WaypointId) {
        self.store.waypoints[id].changed = self.record_waypoint(id, Effect::Opens);
        if let Some(name) = &self.store.waypoints[id].waypoint.name {
            Arc::make_mut(&mut self.names).insert(name.clone(), id);
        }
    }

    /// Checks and keeps a link, which has yet to be strung and indexed.
    pub(super) fn store_link(&mut self, link: Link) -> Result<LinkId> {
        let id = self.store.links.insert(Strung { link: self.checked_link(link)?, changed: 0 });
        self.enrol_link(id);
        Ok(id)
    }

    pub(super) fn checked_link(&self, link: Link) -> Result<Link> {
        self.placed(link.from).and(self.placed(link.to))?;
        let cost = link.cost.map(|cost| checked_size("the cost", cost + 0.0)).transpose()?;
        Ok(Link { cost, ..link })
    }

    pub(super) fn enrol_link(&mut self, id: LinkId) {
        let link = self.store.links[id].link;
        self.terrain.recount(link.kind, 1);
        self.store.links[id].changed = self.record_link(link, Effect::Opens);
    }

    /// Adds a new link's edges.
    pub(super) fn string(&mut self, id: LinkId) {
        let edges = self.admitted_edges(id, f64::INFINITY);
        let ends = if edges[0].0 == edges[1].0 { 1 } else { 2 };
        edges
            .into_iter()
            .take(ends)
            .for_each(|(node, edge)| self.network.nodes[node].edges.push(edge));
    }

    /// Rewrites the edges of a link that cost at least `old_cost`. Each is first sought at `place`
    /// in its node's list, which spares a hub a search for each of its links.
    fn restring(&mut self, id: LinkId, old_cost: f64, place: usize) {
        for (node, edge) in self.admitted_edges(id, old_cost) {
            let edges = &mut self.network.nodes[node].edges;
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
        self.note_link(id, true);
        self.network.admit(edges.map(|edge| edge.0), cost, old_cost);
        self.network.has_gates |= edges[0].1.is_gate();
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
        let old_shape = self.store.waypoint_shape(id);
        self.record_with_links(id, Effect::Closes);
        let placed = &mut self.store.waypoints[id];
        (placed.waypoint.position, placed.waypoint.enabled) = (position, enabled);
        self.network.nodes[placed.node].position = position;
        self.record_with_links(id, Effect::Opens);
        self.store.waypoints[id].changed = self.version().count;
        self.near_waypoints.update(id, old_shape, self.store.waypoint_shape(id));
        for (place, (link, old_cost, old_shape)) in links.into_iter().enumerate() {
            self.restring(link, old_cost, place);
            self.near_links.update(link, old_shape, self.store.link_shape(link));
        }
        Ok(())
    }

    /// Each of these gives the journal's new count.
    pub(super) fn record_everywhere(&mut self, change: Change, detail: u64) -> u64 {
        self.journal.record(change, detail, [NO_NODE; 2]);
        self.version().count
    }

    fn record_waypoint(&mut self, id: WaypointId, effect: Effect) -> u64 {
        self.record_link(Link::new(id, id), effect)
    }

    fn record_link(&mut self, link: Link, effect: Effect) -> u64 {
        let [from, to] = self.store.positions(&link).map(|position| {
            let [x, y, _] = inward(position);
            Change {
                bounds: [[x, y]; 2],
                closes: effect == Effect::Closes,
                opens: effect == Effect::Opens,
            }
        });
        let rules =
            u64::from(link.kind) << 2 | u64::from(link.one_way) << 1 | u64::from(link.enabled);
        let detail = u64::from((self.store.cost(&link) as f32).to_bits()) << 10 | rules;
        self.journal.record(from.join(to), detail, self.store.ends(&link).map(|end| end.node));
        self.version().count
    }

    /// Notes a waypoint and its links as they stand. One that is switched off opens nothing.
    fn record_with_links(&mut self, id: WaypointId, effect: Effect) {
        let placed = &self.store.waypoints[id];
        let node = placed.node;
        if placed.waypoint.enabled || effect == Effect::Closes {
            self.record_waypoint(id, effect);
            for place in 0..self.network.node(node).edges.len() {
                let link = self.network.node(node).edges[place].link;
                self.record_link(self.store.links[link].link, effect);
            }
        }
    }
}
