//! When the waypoints near the ends give no way, joins the ends to all the others that they see.
//!
//! That takes a look at every waypoint, so it is done only once a search has run dry.

use super::{GraphQuery, GraphSearch};
use crate::waypoints::{Graph, join::Ramp};

/// A look through a sight takes about as long as expanding this many waypoints.
const STEPS_A_LOOK: u64 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Further<const D: usize> {
    /// The ends that are not on waypoints.
    start: Option<[f32; D]>,
    pub goals: Vec<[f32; D]>,
    /// How many ways on and off the graph the search began with.
    pub near_ramps: [usize; 2],
    /// The next node to look at.
    node: u32,
    is_done: bool,
}

impl<const D: usize> Further<D> {
    pub fn reset(&mut self, start: Option<[f32; D]>) {
        (self.start, self.node, self.is_done) = (start, 0, false);
        self.goals.clear();
    }
}

impl<const D: usize> GraphSearch<D> {
    /// After an edit, the search runs as a new one would.
    pub(super) fn forget_further_ramps(&mut self) {
        (self.further.node, self.further.is_done) = (0, false);
        self.on.truncate(self.further.near_ramps[0]);
        self.off.truncate(self.further.near_ramps[1]);
    }

    pub(super) fn may_look_further(&self, query: &GraphQuery<D>) -> bool {
        let Further { start, goals, is_done, .. } = &self.further;
        // With no way off, the start's other ways on may still lead nearer to the goal.
        let has_ramps = !(self.on.is_empty() || self.off.is_empty() && self.is_for_cost);
        self.has_sight
            && query.may_roam()
            && !(*is_done || self.sees_goal)
            && self.short.is_empty()
            && has_ramps
            && (start.is_some() || !goals.is_empty())
    }

    /// Adds ramps for as long as the budget lasts, and tells whether it has looked everywhere.
    #[cold]
    pub(super) fn look_further(
        &mut self,
        graph: &Graph<D>,
        query: &GraphQuery<D>,
        budget: &mut u64,
    ) -> bool {
        let Further { start, goals, node: next, is_done, .. } = &mut self.further;
        while let Some(node) = graph.network.nodes.get(*next) {
            if *budget == 0 {
                return false;
            }
            *next += 1;
            *budget = budget.saturating_sub(STEPS_A_LOOK * (1 + goals.len() as u64));
            if graph.store.waypoint_shape(node.id).is_some() {
                let ramp = |&end: &[f32; D]| {
                    query.sees(end, node.position).then(|| Ramp::straight(end, node.id))
                };
                self.on.extend(start.as_ref().and_then(ramp));
                self.off.extend(goals.iter().filter_map(ramp));
            }
        }
        *is_done = true;
        true
    }
}
