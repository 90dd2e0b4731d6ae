//! Finding the flaws of a graph.

use super::{End, Graph, WaypointId};
use crate::sort::Sort;

impl<const D: usize> Graph<D> {
    /// The sets of enabled waypoints that enabled links join, whichever way they lead. The largest
    /// comes first.
    pub fn islands(&self) -> Vec<Vec<WaypointId>> {
        let is_enabled =
            |id: &WaypointId| self.waypoint(*id).is_ok_and(|waypoint| waypoint.enabled);
        let island = |part: Vec<u32>| {
            let mut ids: Vec<WaypointId> = part
                .into_iter()
                .map(|node| self.network.node(node).id)
                .filter(is_enabled)
                .collect();
            ids.order();
            (!ids.is_empty()).then_some(ids)
        };
        let parts = self.adjacency(|link| self.store.is_open(link)).parts();
        let mut islands: Vec<Vec<WaypointId>> = parts.into_iter().filter_map(island).collect();
        islands.order_stably_by_key(|island| (std::cmp::Reverse(island.len()), island[0]));
        islands
    }

    /// How many [`islands`](Self::islands) there are.
    pub fn island_count(&self) -> usize {
        self.islands().len()
    }

    /// Whether there is a complete path. Since links may lead one way, it takes a search.
    pub fn is_reachable(&self, from: impl Into<End<D>>, to: impl Into<End<D>>) -> bool {
        self.distance(from, to).is_ok_and(f64::is_finite)
    }

    /// The waypoints that a walker can enter but can leave only the way it came, or not at all.
    pub fn dead_ends(&self) -> impl Iterator<Item = WaypointId> {
        self.waypoints().map(|(id, _)| id).filter(|&id| self.is_dead_end(id))
    }

    fn is_dead_end(&self, id: WaypointId) -> bool {
        let links =
            || self.links_of(id).into_iter().flatten().map(|link| &self.store.links[link].link);
        let open = || links().filter(|link| link.from != link.to && self.store.is_open(link));
        let other = |link: &super::Link| if link.from == id { link.to } else { link.from };
        let mut ways_in = open().filter(|link| link.to == id || !link.one_way).map(other);
        let mut ways_out = open().filter(|link| link.from == id || !link.one_way).map(other);
        ways_in.next().is_some_and(|entry| match ways_out.next() {
            None => true,
            Some(exit) => exit == entry && ways_in.chain(ways_out).all(|other| other == entry),
        })
    }
}
