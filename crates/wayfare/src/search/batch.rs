//! Expands several nodes at once.
//!
//! One node's expansion is a chain of loads, with branches that cannot be predicted. Where the
//! frontier is broad, it is faster to take the nodes of a whole bucket, and to do each stage for all
//! of them in a loop with no such branch. Each loop is a function, which keeps it in registers.

use super::{Buckets, Cost, Entry, Goal, Label, Nodes, Queue, Search, Space};
use std::hint::select_unpredictable;

/// The most nodes in a batch.
pub(crate) const BATCH: usize = 64;
/// The most successors of them all.
pub(crate) const SUCCESSORS: usize = 8 * BATCH;
/// So few nodes are faster one by one.
const FEW: usize = 2;

/// A space that is faster with several nodes at once.
pub(crate) trait Batched: Space {
    /// The successors of a batch of nodes, each with the label that it would get.
    fn successors(
        &mut self,
        nodes: &[(u32, Self::Label)],
    ) -> impl Iterator<Item = (u32, Self::Label)>;
}

/// Runs a search in batches that grow as it goes on. A search that can head straight for its goal
/// does better without them, so it starts node by node.
#[derive(Clone, Debug)]
pub(crate) struct Batches<L> {
    /// So many expansions add a node to each batch.
    pace: u64,
    expanded: u64,
    /// Expansions that were made beyond the last budget. Cutting a batch short instead would make
    /// the path depend on the budgets.
    owed: u64,
    /// Both are empty until a search needs them.
    nodes: Vec<(u32, L)>,
    entries: Vec<Entry>,
}

impl<L> Default for Batches<L> {
    fn default() -> Self {
        Self { pace: u64::MAX, expanded: 0, owed: 0, nodes: Vec::new(), entries: Vec::new() }
    }
}

impl<L: Label> Batches<L> {
    /// For a new search. With a `pace` of `u64::MAX` it has no batches.
    pub(crate) fn reset(&mut self, pace: u64) {
        (self.pace, self.expanded, self.owed) = (pace.max(1), 0, 0);
    }

    /// As [`Search::run`].
    #[inline(always)]
    pub(crate) fn run<const PAGE: usize, const ROWS: usize>(
        &mut self,
        search: &mut Search<L, Buckets<L::Cost>, PAGE, ROWS>,
        space: &mut impl Batched<Label = L>,
        goal: &mut impl Goal<L::Cost>,
        budget: &mut u64,
    ) -> bool {
        let singly =
            self.pace.saturating_mul(2 * FEW as u64).saturating_sub(self.expanded).min(*budget);
        let mut left = singly;
        let has_ended = search.run(space, goal, &mut left);
        (self.expanded, *budget) = (self.expanded + (singly - left), *budget - (singly - left));
        has_ended || *budget > 0 && self.run_batches(search, space, goal, budget)
    }

    #[inline(never)]
    fn run_batches<const PAGE: usize, const ROWS: usize>(
        &mut self,
        search: &mut Search<L, Buckets<L::Cost>, PAGE, ROWS>,
        space: &mut impl Batched<Label = L>,
        goal: &impl Goal<L::Cost>,
        budget: &mut u64,
    ) -> bool {
        self.nodes.resize(BATCH, (0, L::UNREACHED));
        self.entries.resize(SUCCESSORS, Entry::default());
        let nodes = self.nodes.first_chunk_mut().expect("it has that size");
        let entries = self.entries.first_chunk_mut().expect("it has that size");
        while *budget > self.owed {
            *budget -= std::mem::take(&mut self.owed);
            let size = (self.expanded / self.pace).min(BATCH as u64) as usize;
            let count = search.queue.pop_several(search.bound, &mut entries[..size]);
            if count == 0 {
                return true;
            }
            let count = take_all(search.nodes.labels_mut(), &entries[..count], nodes);
            let count = weigh_all(search, &mut nodes[..count], goal);
            (self.expanded, self.owed) = (self.expanded + count as u64, count as u64);
            if count <= FEW {
                let mut frontier = search.frontier(goal);
                nodes[..count]
                    .iter()
                    .for_each(|&(node, label)| space.expand(node, label, &mut frontier));
                continue;
            }
            let count = lower_all(&mut search.nodes, space.successors(&nodes[..count]), entries);
            queue_all(&mut search.queue, &entries[..count], search.nodes.labels_mut(), goal);
        }
        self.owed -= std::mem::take(budget);
        false
    }
}

/// Marks nodes as expanded, lists those that were not, and counts them.
#[inline(never)]
fn take_all<L: Label>(labels: &mut [L], entries: &[Entry], nodes: &mut [(u32, L); BATCH]) -> usize {
    entries.iter().fold(0, |count, &Entry { node, slot }| {
        let known = &mut labels[slot as usize];
        let label = std::mem::replace(known, known.expanded());
        nodes[count % BATCH] = (node, label);
        count + usize::from(!label.is_expanded())
    })
}

/// Notes arrivals, keeps the nodes that may still beat the bound, and counts them.
#[inline(never)]
fn weigh_all<L: Label, const PAGE: usize, const ROWS: usize>(
    search: &mut Search<L, Buckets<L::Cost>, PAGE, ROWS>,
    nodes: &mut [(u32, L)],
    goal: &impl Goal<L::Cost>,
) -> usize {
    nodes.iter().for_each(|&(node, label)| _ = search.ends_at(node, label.cost(), goal));
    if search.bound == Cost::INFINITE {
        return nodes.len();
    }
    (0..nodes.len()).fold(0, |count, place| {
        let (node, label) = nodes[place];
        nodes[count] = (node, label);
        count + usize::from(label.cost() + goal.estimate(node) < search.bound)
    })
}

/// Stores the labels that are improvements, lists their nodes, and counts them.
#[inline(never)]
fn lower_all<L: Label, const PAGE: usize, const ROWS: usize>(
    nodes: &mut Nodes<L, PAGE, ROWS>,
    successors: impl Iterator<Item = (u32, L)>,
    improved: &mut [Entry; SUCCESSORS],
) -> usize {
    let mut count = 0;
    for (node, label) in successors {
        let slot = nodes.likely_slot(node);
        let known = nodes.label_mut(slot);
        let is_better = label.is_cheaper_than(*known);
        *known = select_unpredictable(is_better, label, *known);
        improved[count % SUCCESSORS] = Entry { node, slot };
        count += usize::from(is_better);
    }
    count
}

#[inline(never)]
fn queue_all<L: Label>(
    queue: &mut Buckets<L::Cost>,
    entries: &[Entry],
    labels: &[L],
    goal: &impl Goal<L::Cost>,
) {
    // In so short a loop, the reads wait for memory together.
    entries.iter().for_each(|entry| goal.fetch(entry.node));
    for &entry in entries {
        queue.push(labels[entry.slot as usize].cost() + goal.estimate(entry.node), entry);
    }
}
