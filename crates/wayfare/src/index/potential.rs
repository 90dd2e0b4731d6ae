//! The indexed cost from any node to a goal, as an estimate for searches on a map that has been
//! edited or filtered since (Strasser and Zeitz, 2021).

use super::{
    Hubs, Lookup,
    lookup::lesser,
    sparse::{BACKWARD, FORWARD},
};
use crate::search::{Nodes, Via};

/// Remembers the costs that have been asked for, by rank.
#[derive(Clone, Debug, Default)]
pub(crate) struct Potential {
    known: Nodes<Via<f64>, 1>,
    pending: Vec<u32>,
}

impl Potential {
    /// Call this whenever the look-up is aimed.
    pub(crate) fn reset(&mut self) {
        self.known.clear();
    }

    /// A little less than the cost from a node to the look-up's goal; vast if there is no way.
    pub(crate) fn of(&mut self, hubs: &Hubs, lookup: &Lookup, node: u32) -> f64 {
        let mut cost = 0.0;
        self.pending.push(hubs.hierarchy.ranks[node as usize]);
        while let Some(&rank) = self.pending.last() {
            let known = self.known.get(rank).map(|label| label.cost);
            if let Some(found) = known.or_else(|| self.work_out(hubs, lookup, rank)) {
                cost = lesser(found, f64::MAX);
                self.known.set(rank, Via::new(cost, rank, 0));
                self.pending.pop();
            }
        }
        cost * (1.0 - Hubs::ROUNDING)
    }

    /// Gives `None` if nodes above must be worked out first, which are then pending.
    fn work_out(&mut self, hubs: &Hubs, lookup: &Lookup, rank: u32) -> Option<f64> {
        if rank < hubs.labelled() {
            return Some(lookup.least_through(hubs.label(rank, FORWARD)));
        }
        let (waiting, mut least) = (self.pending.len(), lookup.climbs[BACKWARD].cost_of(rank));
        for rise in hubs.hierarchy.rises_of(rank, FORWARD) {
            match self.known.get(rise.to) {
                Some(above) => least = lesser(least, rise.cost + above.cost),
                None => self.pending.push(rise.to),
            }
        }
        (self.pending.len() == waiting).then_some(least)
    }
}
