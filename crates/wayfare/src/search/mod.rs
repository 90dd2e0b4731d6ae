//! The one best-first loop.
//!
//! A [`Space`] says what follows a node, and a [`Goal`] what is sought. The loop is
//! label-correcting: a node that is later reached more cheaply is expanded again, and the search
//! ends only when nothing left could beat the best arrival. So the answer is exact for any
//! admissible estimate, even with a [`Queue`] that keeps only a rough order, or with [`Batches`].

mod batch;
mod buckets;
mod heap;
mod label;
mod nodes;

pub(crate) use batch::{BATCH, Batched, Batches, SUCCESSORS};
pub(crate) use buckets::Buckets;
pub(crate) use heap::Heap;
pub(crate) use label::{Cost, Label, Via};
pub(crate) use nodes::Nodes;

/// What follows a node.
pub(crate) trait Space {
    type Label: Label;

    /// Calls `reach` with each successor of `node` and the label that it would get.
    fn expand(&mut self, node: u32, label: Self::Label, reach: &mut impl Reach<Self::Label>);
}

/// Takes the successors of a node. It is a trait because closures cannot be forced inline.
pub(crate) trait Reach<L: Label> {
    #[inline(always)]
    fn reach(&mut self, node: u32, label: L) {
        self.reach_with(node, label.cost(), || label);
    }

    /// For a label that takes work to make: it is made only if its cost is an improvement.
    fn reach_with(&mut self, node: u32, cost: L::Cost, label: impl FnOnce() -> L);

    /// Reaches the successor that `step` gives for each edge. It first sifts out those that are no
    /// improvement, which spares a hard branch for each.
    fn reach_all<E>(&mut self, edges: &[E], step: impl Fn(&E) -> (u32, L)) {
        edges.iter().map(step).for_each(|(node, label)| self.reach(node, label));
    }

    /// The cost of some way to a node that has been found, or else infinity.
    fn known(&self, _node: u32) -> L::Cost {
        Cost::INFINITE
    }
}

/// What is sought.
pub(crate) trait Goal<C: Cost> {
    /// A lower bound on the cost from `node` to the goal.
    fn estimate(&self, node: u32) -> C;

    /// Reads a little of the memory that a node's estimate will need, if that is likely to be far.
    #[inline(always)]
    fn fetch(&self, _node: u32) {}

    /// The estimate for a node that was expanded, and has now been reached for a lower `cost`.
    #[inline(always)]
    fn estimate_again(&self, node: u32, _cost: C) -> C {
        self.estimate(node)
    }

    /// The cost of finishing from `node` with no further expansion, if that is possible.
    fn finish(&self, node: u32) -> Option<C>;
}

/// The goal of a search that visits everything within its limit.
pub(crate) struct Everywhere;

impl<C: Cost> Goal<C> for Everywhere {
    #[inline(always)]
    fn estimate(&self, _: u32) -> C {
        C::ZERO
    }

    #[inline(always)]
    fn finish(&self, _: u32) -> Option<C> {
        None
    }
}

/// The steps that a resumed search may take. One that edits keep restarting would otherwise never
/// end, so from the second restart on they double each time.
pub(crate) fn after_restarts(steps: u64, restarts: u32) -> u64 {
    steps.saturating_mul(2_u64.saturating_pow(restarts.saturating_sub(1)))
}

/// A node waiting in a queue, and where [`Nodes`] keeps its label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    node: u32,
    slot: u32,
}

/// The nodes that wait to be expanded.
pub(crate) trait Queue<C: Cost>: Default {
    fn clear(&mut self);

    fn push(&mut self, key: C, entry: Entry);

    /// Takes an entry with a low key. Gives `None` only if no key is below `bound`.
    fn pop_below(&mut self, bound: C) -> Option<Entry>;
}

/// A search in progress, and its reusable memory. See [`Nodes`] for `PAGE` and `ROWS`.
#[derive(Clone, Debug)]
pub(crate) struct Search<L: Label, Q, const PAGE: usize, const ROWS: usize = 1> {
    pub(crate) nodes: Nodes<L, PAGE, ROWS>,
    pub(crate) queue: Q,
    /// Only paths cheaper than this are of interest.
    bound: L::Cost,
    arrival: Option<u32>,
}

impl<L: Label, Q: Queue<L::Cost>, const PAGE: usize, const ROWS: usize> Default
    for Search<L, Q, PAGE, ROWS>
{
    fn default() -> Self {
        Self { nodes: Nodes::default(), queue: Q::default(), bound: Cost::INFINITE, arrival: None }
    }
}

impl<L: Label, Q: Queue<L::Cost>, const PAGE: usize, const ROWS: usize> Search<L, Q, PAGE, ROWS> {
    /// Forgets the last search and starts one for paths that cost less than `limit`.
    pub(crate) fn reset(&mut self, limit: L::Cost) {
        self.nodes.clear();
        self.queue.clear();
        self.bound = limit;
        self.arrival = None;
    }

    /// Adds a node to start from.
    pub(crate) fn seed(&mut self, node: u32, label: L, goal: &impl Goal<L::Cost>) {
        self.frontier(goal).reach(node, label);
    }

    #[inline(always)]
    fn frontier<'a, G>(&'a mut self, goal: &'a G) -> Frontier<'a, L, Q, G, PAGE, ROWS> {
        Frontier { nodes: &mut self.nodes, queue: &mut self.queue, goal }
    }

    /// Expands nodes, taking one from `budget` for each. Tells whether the search has ended.
    #[inline(always)]
    pub(crate) fn run(
        &mut self,
        space: &mut impl Space<Label = L>,
        goal: &mut impl Goal<L::Cost>,
        budget: &mut u64,
    ) -> bool {
        while *budget > 0 {
            let Some(Entry { node, slot }) = self.queue.pop_below(self.bound) else {
                return true;
            };
            let label = self.nodes.label_mut(slot);
            if label.is_expanded() {
                continue;
            }
            let cost = label.cost();
            if self.bound < Cost::INFINITE && cost + goal.estimate(node) >= self.bound {
                continue;
            }
            let label = std::mem::replace(label, label.expanded());
            *budget -= 1;
            if !self.ends_at(node, cost, goal) {
                space.expand(node, label, &mut self.frontier(goal));
            }
        }
        false
    }

    /// Notes a cheaper arrival from a node, and tells whether no way on from there can beat it.
    #[inline(always)]
    fn ends_at(&mut self, node: u32, cost: L::Cost, goal: &impl Goal<L::Cost>) -> bool {
        let Some(rest) = goal.finish(node).filter(|&rest| cost + rest < self.bound) else {
            return false;
        };
        self.settle(node, cost + rest);
        rest <= goal.estimate(node)
    }

    /// Takes a path that is known by other means for the cheapest. Its nodes must have labels.
    pub(crate) fn settle(&mut self, last: u32, cost: L::Cost) {
        (self.arrival, self.bound) = (Some(last), cost);
    }

    /// Whether a label is cheap enough to be of interest.
    pub(crate) fn is_within_bound(&self, label: L) -> bool {
        label.cost() < self.bound
    }

    /// The node from which the cheapest path so far finishes, and that path's whole cost.
    pub(crate) fn arrival(&self) -> Option<(u32, L::Cost)> {
        self.arrival.map(|node| (node, self.bound))
    }
}

struct Frontier<'a, L: Label, Q, G, const PAGE: usize, const ROWS: usize> {
    nodes: &'a mut Nodes<L, PAGE, ROWS>,
    queue: &'a mut Q,
    goal: &'a G,
}

impl<L: Label, Q: Queue<L::Cost>, G: Goal<L::Cost>, const PAGE: usize, const ROWS: usize> Reach<L>
    for Frontier<'_, L, Q, G, PAGE, ROWS>
{
    #[inline(always)]
    fn reach_with(&mut self, node: u32, cost: L::Cost, label: impl FnOnce() -> L) {
        let slot = self.nodes.slot(node);
        let known = self.nodes.label_mut(slot);
        if cost < known.cost() {
            let rest = if std::mem::replace(known, label()).is_expanded() {
                self.goal.estimate_again(node, cost)
            } else {
                self.goal.estimate(node)
            };
            self.queue.push(cost + rest, Entry { node, slot });
        }
    }

    #[inline(always)]
    fn reach_all<E>(&mut self, edges: &[E], step: impl Fn(&E) -> (u32, L)) {
        for edges in edges.chunks(64) {
            let mut better = 0;
            for (node, label) in edges.iter().rev().map(&step) {
                let slot = self.nodes.slot(node);
                better = better << 1 | u64::from(label.cost() < self.nodes.label_mut(slot).cost());
            }
            while better != 0 {
                let (node, label) = step(&edges[better.trailing_zeros() as usize]);
                self.reach(node, label);
                better &= better - 1;
            }
        }
    }

    fn known(&self, node: u32) -> L::Cost {
        self.nodes.get(node).map_or(Cost::INFINITE, Label::cost)
    }
}
