//! The graph that a map reduces to, in the form in which it is contracted.

use crate::sort::Sort;

/// The middle of an edge that is no short cut.
pub(super) const NONE: u32 = u32::MAX;

/// A side of a graph is its edges as they lead, or else turned round.
pub(super) const FORWARD: usize = 0;
pub(super) const BACKWARD: usize = 1;

/// How many sides a graph keeps. One whose edges all lead both ways needs only one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Sides {
    One,
    Two,
}

impl Sides {
    #[inline(always)]
    pub(super) fn count(self) -> usize {
        1 + self as usize
    }

    /// The number of a node's list for one side.
    #[inline(always)]
    pub(super) fn list(self, node: u32, side: usize) -> usize {
        (node as usize) << self as usize | side & self as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub to: u32,
    /// The node that a short cut passes over.
    pub middle: u32,
    /// How many of the map's edges it stands for.
    pub hops: u32,
    pub cost: f64,
}

pub(crate) struct Sparse {
    pub(super) sides: Sides,
    pub(super) lists: Vec<Vec<Edge>>,
}

impl Sparse {
    pub(crate) fn new(nodes: usize, sides: Sides) -> Self {
        Self { sides, lists: vec![Vec::new(); nodes * sides.count()] }
    }

    /// Adds the map's edges, which lead both ways if there is one side. Of several between the
    /// same nodes, the cheapest counts.
    pub(crate) fn with_edges(mut self, edges: impl IntoIterator<Item = ([u32; 2], f64)>) -> Self {
        for ([from, to], cost) in edges.into_iter().filter(|([from, to], _)| from != to) {
            let edge = Edge { to, middle: NONE, hops: 1, cost };
            self.list_mut(from, FORWARD).push(edge);
            self.list_mut(to, BACKWARD).push(Edge { to: from, ..edge });
        }
        for list in &mut self.lists {
            list.order_by_key(|edge| (edge.to, edge.cost.to_bits()));
            list.dedup_by_key(|edge| edge.to);
        }
        self
    }

    pub(crate) fn nodes(&self) -> usize {
        self.lists.len() / self.sides.count()
    }

    #[inline(always)]
    pub(super) fn list(&self, node: u32, side: usize) -> &[Edge] {
        &self.lists[self.sides.list(node, side)]
    }

    #[inline(always)]
    fn list_mut(&mut self, node: u32, side: usize) -> &mut Vec<Edge> {
        &mut self.lists[self.sides.list(node, side)]
    }

    /// A node's edges on every side.
    #[inline(always)]
    pub(super) fn around(&self, node: u32) -> impl Iterator<Item = &Edge> {
        self.lists[self.sides.list(node, FORWARD)..][..self.sides.count()].iter().flatten()
    }

    /// Adds a short cut, unless the nodes are already joined as cheaply.
    pub(super) fn join(&mut self, from: u32, edge: Edge) {
        let back = Edge { to: from, ..edge };
        for (node, side, edge) in [(from, FORWARD, edge), (edge.to, BACKWARD, back)] {
            let list = self.list_mut(node, side);
            match list.iter_mut().find(|old| old.to == edge.to) {
                Some(old) if old.cost > edge.cost => *old = edge,
                Some(_) => return,
                None => list.push(edge),
            }
        }
    }

    pub(super) fn part(&mut self, [from, to]: [u32; 2]) {
        self.forget(from, FORWARD, to);
        self.forget(to, BACKWARD, from);
    }

    /// Takes a node out of its neighbours' lists. It keeps its own, which all lead upward.
    pub(super) fn detach(&mut self, node: u32) {
        for side in 0..self.sides.count() {
            for place in 0..self.list(node, side).len() {
                self.forget(self.list(node, side)[place].to, 1 - side, node);
            }
        }
    }

    #[inline(always)]
    fn forget(&mut self, node: u32, side: usize, other: u32) {
        let list = self.list_mut(node, side);
        list.iter().position(|edge| edge.to == other).map(|place| list.swap_remove(place));
    }
}
