//! A graph as plain data. The order and types of these fields, and of those of the store and its
//! parts, are part of the save format.

use super::{Graph, graph::Store, index::Tables};
use crate::{Kind, Result};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved<const D: usize> {
    /// The kinds that do not cost 1.
    costs: Vec<(Kind, f32)>,
    store: Store<D>,
    index: Option<Tables>,
}

impl<const D: usize> Graph<D> {
    pub(crate) fn to_saved(&self) -> Saved<D> {
        Saved {
            costs: self.terrain.special_costs(),
            store: self.store.clone(),
            index: self.saved_index(),
        }
    }

    pub(crate) fn from_saved(Saved { costs, store, index }: Saved<D>) -> Result<Self> {
        let mut graph = Self { store, ..Self::default() };
        for id in graph.store.waypoints.keys().collect::<Vec<_>>() {
            graph.check_waypoint(graph.waypoint(id)?)?;
            graph.enrol_waypoint(id);
        }
        for id in graph.store.links.keys().collect::<Vec<_>>() {
            graph.store.links[id].link = graph.checked_link(*graph.link(id)?)?;
            graph.enrol_link(id);
        }
        graph.refresh();
        costs.into_iter().try_for_each(|(kind, cost)| graph.set_cost(kind, cost))?;
        index.map(|index| graph.restore_index(index)).transpose()?;
        Ok(graph)
    }
}
