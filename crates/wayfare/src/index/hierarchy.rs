//! A contracted graph, packed for queries. A shortest path between any two nodes climbs from each
//! to a node where they meet.

use super::{
    contract::Contracted,
    job::{Job, Stop},
    lists::Lists,
    sparse::{Edge, NONE, Sides},
};
use serde::{Deserialize, Serialize};

/// An edge to a node of higher rank, which is a lower number.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Rise {
    pub to: u32,
    /// Where its way ends in [`Hierarchy::ways`]. It starts where that of the rise before ends.
    way_end: u32,
    pub cost: f64,
}

/// The order and types of these fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Hierarchy {
    pub sides: Sides,
    /// By the map's node. Rank 0 is the most important.
    pub ranks: Vec<u32>,
    /// By rank and side.
    pub rises: Lists<Rise>,
    /// The map's nodes along each rise, from after the lower end to the upper end. Written out in
    /// full they take little more than a tree of short cuts would, and a path is only copied.
    ways: Vec<u32>,
}

impl Hierarchy {
    pub fn new(contracted: &Contracted, job: &mut Job) -> Result<Self, Stop> {
        let Contracted { graph, order } = contracted;
        let (edges, hops) = (graph.lists.iter().flatten())
            .fold((0, 0), |(edges, hops), edge| (edges + 1, hops + u64::from(edge.hops)));
        let hops = u32::try_from(hops).map_err(|_| Stop::TooDear)? as usize;
        let words = hops.saturating_add(order.len() + graph.lists.len() + 1);
        job.hold(words.saturating_mul(4).saturating_add(edges * size_of::<Rise>()))?;
        let mut ranks = vec![0; order.len()];
        (0..).zip(order.iter().rev()).for_each(|(rank, &node)| ranks[node as usize] = rank);
        let (mut rises, mut way_end) = (Lists::default(), 0);
        for &node in order.iter().rev() {
            for side in 0..graph.sides.count() {
                rises.push(graph.list(node, side).iter().map(|edge| {
                    way_end += edge.hops;
                    Rise { to: ranks[edge.to as usize], way_end, cost: edge.cost }
                }));
            }
        }
        rises.shrink_to_fit();
        let mut hierarchy = Self { sides: graph.sides, ranks, rises, ways: vec![0; hops] };
        for &node in order {
            for side in 0..graph.sides.count() {
                let rises = hierarchy.numbers(hierarchy.ranks[node as usize], side);
                let edges = rises.zip(graph.list(node, side));
                edges.for_each(|(rise, edge)| hierarchy.write_way(node, side, rise, edge));
            }
        }
        Ok(hierarchy)
    }

    /// A short cut runs down one rise of its middle and up another.
    fn write_way(&mut self, node: u32, side: usize, rise: usize, edge: &Edge) {
        let own = self.span(rise);
        if edge.middle == NONE {
            self.ways[own.start] = edge.to;
            return;
        }
        let rank = |node: u32| self.ranks[node as usize];
        let [down, up] = [(node, 1 - side), (edge.to, side)]
            .map(|(end, side)| self.span(self.rise_between(rank(edge.middle), rank(end), side)));
        let turn = own.start + down.len();
        self.ways.copy_within(down.start..down.end - 1, own.start);
        self.ways[own.start..turn - 1].reverse();
        self.ways[turn - 1] = edge.middle;
        self.ways.copy_within(up, turn);
    }

    #[inline(always)]
    pub fn numbers(&self, rank: u32, side: usize) -> std::ops::Range<usize> {
        self.rises.range(self.sides.list(rank, side))
    }

    #[inline(always)]
    pub fn rises_of(&self, rank: u32, side: usize) -> &[Rise] {
        self.rises.of(self.sides.list(rank, side))
    }

    pub fn rise_between(&self, lower: u32, upper: u32, side: usize) -> usize {
        let place = self.rises_of(lower, side).iter().position(|rise| rise.to == upper);
        self.numbers(lower, side).start + place.expect("the nodes are joined")
    }

    #[inline(always)]
    fn span(&self, rise: usize) -> std::ops::Range<usize> {
        let start = rise.checked_sub(1).map_or(0, |before| self.rises.items[before].way_end);
        start as usize..self.rises.items[rise].way_end as usize
    }

    #[inline(always)]
    pub fn way(&self, rise: usize) -> &[u32] {
        &self.ways[self.span(rise)]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.ranks[..]) + self.rises.bytes() + size_of_val(&self.ways[..])
    }

    /// For one that was loaded: whether every rise leads upward by edges that the map has.
    pub fn is_sound(&self, is_edge: impl Fn([u32; 2]) -> bool) -> bool {
        let count = self.ranks.len();
        let mut nodes = vec![NONE; count];
        let mut is_placed = |(node, &rank): (u32, &u32)| {
            nodes.get_mut(rank as usize).is_some_and(|old| std::mem::replace(old, node) == NONE)
        };
        let ends = || self.rises.items.iter().map(|rise| rise.way_end as usize);
        let is_in_range = (0..).zip(&self.ranks).all(&mut is_placed)
            && self.rises.is_sound()
            && self.rises.count() == count * self.sides.count()
            && ends().is_sorted()
            && ends().next_back().unwrap_or(0) == self.ways.len()
            && self.ways.iter().all(|&node| (node as usize) < count);
        let leads_up = |rank: usize, number: usize| {
            let (Rise { to, cost, .. }, way) = (self.rises.items[number], self.way(number));
            let mut legs = std::iter::once(&nodes[rank]).chain(way).zip(way);
            (to as usize) < rank
                && (0.0..1e100).contains(&cost)
                && cost.is_sign_positive()
                && way.last() == Some(&nodes[to as usize])
                && legs.all(|(&from, &to)| is_edge([from, to]))
        };
        is_in_range
            && (0..self.rises.count()).all(|list| {
                self.rises.range(list).all(|number| leads_up(list / self.sides.count(), number))
            })
    }
}
