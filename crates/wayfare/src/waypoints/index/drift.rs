//! How a graph differs from the one that its index was built on.
//!
//! The index stays a lower bound while no link is cheaper than the indexed way between its ends.
//! The links that are, its *gains*, are listed. An edit that is undone leaves no trace.

use super::Survey;
use crate::{
    LinkId,
    fingerprint::Fingerprint,
    index::{Hubs, Lookup},
    pages::Pages,
    waypoints::{Graph, network::Edge},
};
use std::{collections::BTreeSet, sync::Arc};

/// With more gains than this, the index is not used, and further links are not measured.
pub(super) const MOST_GAINS: usize = 256;
const UNKNOWN: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Drift {
    /// The index's number for each of the graph's nodes, and the other way round. A node that is
    /// used again may keep its number, since its links are measured against it.
    numbers: Arc<[u32]>,
    nodes: Arc<[u32]>,
    /// By slot, whether an indexed link is as it was, and how many are not.
    is_intact: Pages<bool, 4096>,
    lost: usize,
    pub gains: BTreeSet<LinkId>,
    lookup: Lookup,
}

/// It leaves out the lookup, which is only working memory.
impl Clone for Drift {
    fn clone(&self) -> Self {
        Self {
            numbers: Arc::clone(&self.numbers),
            nodes: Arc::clone(&self.nodes),
            is_intact: self.is_intact.clone(),
            lost: self.lost,
            gains: self.gains.clone(),
            lookup: Lookup::default(),
        }
    }
}

pub(super) fn slot(id: LinkId) -> usize {
    id.to_bits() as u32 as usize
}

/// A hash of a link between two of the index's nodes, or 0 if it is shut.
pub(super) fn digest([from, to]: [u32; 2], [forth, back]: [Edge; 2]) -> u64 {
    let mut hash = Fingerprint::default();
    hash.note(u64::from(from) << 32 | u64::from(to));
    hash.note_point([forth.cost, back.cost]);
    hash.note(forth.kind.into());
    if forth.cost.is_finite() { hash.bits().max(1) } else { 0 }
}

impl Drift {
    pub fn between<const D: usize>(survey: &Survey, graph: &Graph<D>) -> Self {
        let mut numbers = vec![UNKNOWN; graph.network.nodes.len() as usize];
        let node = |(number, &id)| {
            let Some(placed) = graph.store.waypoints.get(id) else { return UNKNOWN };
            numbers[placed.node as usize] = number;
            placed.node
        };
        let mut drift = Self {
            nodes: (0..).zip(&survey.waypoints).map(node).collect(),
            numbers: numbers.into(),
            lost: survey.links.iter().filter(|&&digest| digest != 0).count(),
            ..Self::default()
        };
        drift.is_intact.grow_to(survey.links.len() as u32);
        graph.store.links.keys().for_each(|id| drift.note(survey, id, Some(graph.store.edges(id))));
        drift
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        self.lost == 0 && self.gains.is_empty()
    }

    #[inline(always)]
    pub fn number(&self, node: u32) -> Option<u32> {
        self.numbers.get(node as usize).copied().filter(|&number| number != UNKNOWN)
    }

    /// It is no node of the graph if the waypoint is gone.
    #[inline(always)]
    pub fn node(&self, number: u32) -> u32 {
        self.nodes[number as usize]
    }

    /// Follows a link that now has these edges, or is gone.
    pub fn note(&mut self, survey: &Survey, id: LinkId, edges: Option<[(u32, Edge); 2]>) {
        let open = edges.filter(|edges| edges[0].1.cost.is_finite());
        let known = open.and_then(|[(from, forth), (to, back)]| {
            Some(([self.number(from)?, self.number(to)?], [forth, back]))
        });
        let is_intact = known
            .is_some_and(|(ends, edges)| survey.links.get(slot(id)) == Some(&digest(ends, edges)));
        if let Some(&was_intact) = self.is_intact.get(slot(id) as u32) {
            self.lost = self.lost + usize::from(was_intact) - usize::from(is_intact);
            self.is_intact[slot(id) as u32] = is_intact;
        }
        self.gains.remove(&id);
        if open.is_some()
            && !is_intact
            && known.is_none_or(|(ends, edges)| self.is_gain(survey, ends, edges))
        {
            self.gains.insert(id);
        }
    }

    fn is_gain(&mut self, survey: &Survey, [from, to]: [u32; 2], edges: [Edge; 2]) -> bool {
        let mut ways = [[from, to], [to, from]].into_iter().zip(edges);
        self.gains.len() > MOST_GAINS
            || ways.any(|([from, to], edge)| {
                let cost = f64::from(edge.cost) * f64::from(survey.prices[usize::from(edge.kind)]);
                let indexed = self.lookup.find(&survey.hubs, [(from, 0.0)], [(to, 0.0)], None);
                cost < indexed * (1.0 - Hubs::ROUNDING)
            })
    }
}
