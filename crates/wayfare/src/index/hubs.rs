//! Exact distances and paths between the nodes of a graph: a hierarchy, with labels on its top.

use super::{
    Sparse,
    contract::contract,
    hierarchy::Hierarchy,
    job::{Job, Stop},
    labels::{Labels, Mark},
};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};

/// The order and types of these fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hubs {
    pub(super) hierarchy: Hierarchy,
    pub(super) labels: Labels,
}

impl Hubs {
    /// The most by which a cost that is looked up can be off, as a share of it.
    pub(crate) const ROUNDING: f64 = 1e-8;

    /// Contraction must fit the job's limits. Labels take what it leaves.
    pub(crate) fn new(graph: Sparse, job: &mut Job) -> std::result::Result<Self, Stop> {
        let hierarchy = Hierarchy::new(&contract(graph, job)?, job)?;
        let labels = Labels::new(&hierarchy, job)?;
        Ok(Self { hierarchy, labels })
    }

    /// Fails if a graph of so many `nodes` will not fit the job, judging by a sample of its parts.
    /// Those cost less for their size than the whole does.
    pub(crate) fn rehearse(
        sample: Sparse,
        nodes: usize,
        job: &Job,
    ) -> std::result::Result<(), Stop> {
        let mut part = job.part(sample.nodes() as f64 / nodes as f64);
        Hierarchy::new(&contract(sample, &mut part)?, &mut part).map(drop)
    }

    /// Checks hubs that were loaded, for a graph of so many nodes.
    pub(crate) fn restore(self, nodes: usize, is_edge: impl Fn([u32; 2]) -> bool) -> Result<Self> {
        let Self { hierarchy, labels } = self;
        let is_sound = hierarchy.ranks.len() == nodes && hierarchy.is_sound(is_edge);
        let labels = is_sound.then(|| labels.restore(&hierarchy)).flatten();
        let labels = labels.ok_or_else(|| Error::invalid("the index does not fit its map"))?;
        Ok(Self { hierarchy, labels })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.hierarchy.bytes() + self.labels.bytes()
    }

    /// The ranks below this have labels.
    #[inline(always)]
    pub(super) fn labelled(&self) -> u32 {
        (self.labels.trails.count() >> self.hierarchy.sides as usize) as u32
    }

    #[inline(always)]
    pub(super) fn label(&self, rank: u32, side: usize) -> &[Mark] {
        self.labels.of(self.hierarchy.sides.list(rank, side))
    }
}
