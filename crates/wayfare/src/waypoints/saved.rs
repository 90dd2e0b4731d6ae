//! A graph as plain data. The order and types of these fields are part of the save format.

use super::{Graph, Link, Waypoint};
use crate::{Error, Kind, Result};
use serde::{Deserialize, Serialize};
use slotmap::SecondaryMap;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    /// The kinds that do not cost 1.
    costs: Vec<(Kind, f32)>,
    waypoints: Vec<SavedWaypoint>,
    links: Vec<SavedLink>,
}

#[derive(Serialize, Deserialize)]
struct SavedWaypoint {
    position: Vec<f32>,
    name: Option<String>,
    tags: Vec<String>,
    enabled: bool,
}

#[derive(Serialize, Deserialize)]
struct SavedLink {
    ends: [u32; 2],
    one_way: bool,
    cost: Option<f32>,
    kind: Kind,
    enabled: bool,
}

impl<const D: usize> Graph<D> {
    pub(crate) fn to_saved(&self) -> Saved {
        let indices: SecondaryMap<_, u32> = self.store.waypoints.keys().zip(0..).collect();
        let waypoint = |Waypoint { position, name, tags, enabled }: Waypoint<D>| SavedWaypoint {
            position: position.to_vec(),
            name,
            tags,
            enabled,
        };
        let link = |Link { from, to, one_way, cost, kind, enabled }: Link| SavedLink {
            ends: [indices[from], indices[to]],
            one_way,
            cost,
            kind,
            enabled,
        };
        Saved {
            costs: self.terrain.special_costs(),
            waypoints: self.waypoints().map(|(_, own)| waypoint(own.clone())).collect(),
            links: self.links().map(|(_, own)| link(*own)).collect(),
        }
    }

    pub(crate) fn from_saved(saved: Saved) -> Result<Self> {
        let waypoint = |SavedWaypoint { position, name, tags, enabled }| {
            let position = position
                .try_into()
                .map_err(|_| Error::invalid(format!("a waypoint does not have {D} coordinates")))?;
            Ok(Waypoint { position, name, tags, enabled })
        };
        let link = |SavedLink { ends: [from, to], one_way, cost, kind, enabled }| Link {
            from: from as usize,
            to: to as usize,
            one_way,
            cost,
            kind,
            enabled,
        };
        let waypoints = saved.waypoints.into_iter().map(waypoint).collect::<Result<Vec<_>>>()?;
        let mut graph = Self::from_parts(waypoints, saved.links.into_iter().map(link))?;
        saved.costs.into_iter().try_for_each(|(kind, cost)| graph.set_cost(kind, cost))?;
        Ok(graph)
    }
}
