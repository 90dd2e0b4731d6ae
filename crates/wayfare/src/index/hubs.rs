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
        let (t0, s0, n, e) = (std::time::Instant::now(), job.steps, graph.nodes(), graph.lists.iter().map(|l| l.len()).sum::<usize>());
        let hierarchy = Hierarchy::new(&contract(graph, job).inspect_err(|_| if super::tune(9) > 0.0 {eprintln!("   n {n} e {e} gave up {:?}", t0.elapsed())})?, job)?;
        let (t1, s1) = (t0.elapsed(), job.steps);
        let labels = Labels::new(&hierarchy, job)?;
        if super::tune(9) > 0.0 {
        eprintln!("   n {n} deg {:.1} rises {:.1} {:.1}MB {:.0?} {}M | hubs {} L {:.0} {:.1}MB {:.0?} {}M", e as f64 / n as f64, hierarchy.rises.items.len() as f64 / n as f64, hierarchy.bytes() as f64 / 1e6, t1, (s0 - s1) / 1000000, labels.trails.count(), labels.marks.len() as f64 / labels.trails.count() as f64, labels.bytes() as f64 / 1e6, t0.elapsed() - t1, (s1 - job.steps) / 1000000);
        }
        Ok(Self { hierarchy, labels })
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
