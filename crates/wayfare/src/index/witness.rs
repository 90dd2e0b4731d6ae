//! Finds the short cuts that taking a node out of a graph would need.
//!
//! A way through the node needs none if another, a *witness*, is as cheap. The usual search for
//! witnesses from each neighbour is most of the time that contraction takes. Here all neighbours
//! are searched from at once, in vector lanes, by a few passes over their own edges. A witness that
//! strays further is missed, which costs a needless short cut and nothing else.

use super::sparse::{BACKWARD, Edge, FORWARD, NONE, Sides, Sparse};
use wide::f64x4;

const LANES: usize = 4;
/// Sums in different orders differ by less than this share.
const TIE: f64 = 1e-12;

/// What taking some nodes out would do.
#[derive(Default)]
pub(super) struct Findings {
    pub shortcuts: Vec<(u32, Edge)>,
    /// Edges that have proved dearer than another way.
    pub needless: Vec<[u32; 2]>,
}

/// One thread's memory. Its loops add and take back instead of branching, since which nodes have
/// been seen cannot be predicted.
pub(super) struct Witnesses {
    /// By node: its row, if it is near. The neighbours that lead out come first.
    rows_by_node: Vec<u32>,
    /// By row, as far as `rows`.
    near: Vec<u32>,
    rows: usize,
    /// By row, `width` vectors: the least known cost from each neighbour that leads in.
    costs: Vec<[f64; LANES]>,
    width: usize,
    /// The edges that leave the neighbours, from a lane to a row.
    outward: Vec<Hop>,
    /// The edges that enter them, from a row to a row.
    inward: Vec<Hop>,
}

#[derive(Clone, Copy, Default)]
struct Hop {
    from: u32,
    to: u32,
    cost: f64,
}

impl Witnesses {
    pub fn new(nodes: usize) -> Self {
        let (near, costs, outward, inward) = Default::default();
        Self { rows_by_node: vec![NONE; nodes], near, rows: 0, costs, width: 0, outward, inward }
    }

    /// Adds the findings for one node. Witnesses avoid the nodes that are `leaving`, as it must be.
    pub fn examine(
        &mut self,
        graph: &Sparse,
        node: u32,
        is_leaving: impl Fn(u32) -> bool,
        findings: &mut Findings,
    ) {
        let (ins, outs) = (graph.list(node, BACKWARD), graph.list(node, FORWARD));
        if ins.len().min(outs.len()) < 3 - graph.sides.count() {
            return;
        }
        self.spread(graph, [ins, outs]);
        for &near in &self.near[..self.rows] {
            self.rows_by_node[near as usize] |= 0_u32.wrapping_sub(is_leaving(near).into());
        }
        self.gather(graph, outs);
        self.relax(graph.sides);
        self.judge(graph.sides, node, [ins, outs], findings);
        self.near[..self.rows].iter().for_each(|&near| self.rows_by_node[near as usize] = NONE);
    }

    #[inline(always)]
    fn cost(&mut self, lane: usize, row: usize) -> &mut f64 {
        &mut self.costs.as_flattened_mut()[row * self.width * LANES + lane]
    }

    /// Gives rows to the neighbours and to theirs, and fills in the edges between.
    fn spread(&mut self, graph: &Sparse, [ins, outs]: [&[Edge]; 2]) {
        let beyond: usize = ins.iter().map(|entry| graph.list(entry.to, FORWARD).len()).sum();
        let Self { rows_by_node, near, outward, .. } = self;
        near.resize(near.len().max(beyond + ins.len() + outs.len() + 1), 0);
        let (rows_by_node, near, mut rows) = (&mut rows_by_node[..], &mut near[..], 0);
        let mut row = |node: u32| {
            let row = &mut rows_by_node[node as usize];
            near[rows] = node;
            *row = (*row).min(rows as u32);
            rows += usize::from(*row == rows as u32);
            *row
        };
        outs.iter().for_each(|exit| _ = row(exit.to));
        outward.clear();
        for (from, entry) in (0..).zip(ins) {
            outward.push(Hop { from, to: row(entry.to), cost: 0.0 });
            let edges = graph.list(entry.to, FORWARD).iter();
            outward.extend(edges.map(|edge| Hop { from, to: row(edge.to), cost: edge.cost }));
        }
        (self.rows, self.width) = (rows, ins.len().div_ceil(LANES));
        self.costs.clear();
        self.costs.resize(rows * self.width, [f64::INFINITY; LANES]);
        let (costs, lanes) = (self.costs.as_flattened_mut(), self.width * LANES);
        for hop in &self.outward {
            costs[hop.to as usize * lanes + hop.from as usize] = hop.cost;
        }
    }

    fn gather(&mut self, graph: &Sparse, outs: &[Edge]) {
        self.inward.clear();
        for (to, exit) in (0..).zip(outs) {
            let row = |edge: &Edge| self.rows_by_node[edge.to as usize];
            let edges = graph.list(exit.to, BACKWARD).iter();
            self.inward.extend(edges.map(|edge| Hop { from: row(edge), to, cost: edge.cost }));
        }
        retain(&mut self.inward, |hop| hop.from != NONE);
        retain(&mut self.outward, |hop| (hop.to as usize) < outs.len());
    }

    /// Lanes do not affect each other, so wide rows are taken a strip at a time, which stays in cache.
    fn relax(&mut self, sides: Sides) {
        let mut first = 0;
        while first < self.width {
            first += match self.width - first {
                1 => self.relax_strip::<1>(first, sides),
                2 => self.relax_strip::<2>(first, sides),
                3 => self.relax_strip::<3>(first, sides),
                _ => self.relax_strip::<4>(first, sides),
            };
        }
    }

    /// Relaxes `N` vectors of each row, and gives that number.
    fn relax_strip<const N: usize>(&mut self, first: usize, sides: Sides) -> usize {
        let (costs, width) = (&mut self.costs[first..], self.width);
        let mut relax = |from: u32, to: u32, cost: f64| {
            let from: [_; N] = *costs[from as usize * width..].first_chunk().expect("a row");
            for (to, from) in costs[to as usize * width..][..N].iter_mut().zip(from) {
                *to = (f64x4::from(from) + f64x4::splat(cost)).fast_min((*to).into()).to_array();
            }
        };
        self.inward.iter().for_each(|hop| relax(hop.from, hop.to, hop.cost));
        if sides == Sides::One {
            self.inward.iter().for_each(|hop| relax(hop.to, hop.from, hop.cost));
        }
        self.inward.iter().rev().for_each(|hop| relax(hop.from, hop.to, hop.cost));
        N
    }

    fn judge(&mut self, sides: Sides, node: u32, [ins, outs]: [&[Edge]; 2], found: &mut Findings) {
        for (row, exit) in outs.iter().enumerate() {
            let lanes = if sides == Sides::One { row } else { ins.len() };
            for (lane, entry) in ins[..lanes].iter().enumerate() {
                let mut other = *self.cost(lane, row);
                if sides == Sides::One {
                    other = other.min(*self.cost(row, lane));
                    *self.cost(lane, row) = other;
                }
                let cost = entry.cost + exit.cost;
                if other > cost * (1.0 + TIE) {
                    let hops = entry.hops.saturating_add(exit.hops);
                    found
                        .shortcuts
                        .push((entry.to, Edge { to: exit.to, middle: node, hops, cost }));
                }
            }
        }
        for place in 0..self.outward.len() {
            let Hop { from: lane, to: row, cost } = self.outward[place];
            let is_judged = sides == Sides::Two || lane < row;
            if is_judged & (cost > *self.cost(lane as usize, row as usize) * (1.0 + TIE)) {
                found.needless.push([ins[lane as usize].to, outs[row as usize].to]);
            }
        }
    }
}

#[inline(always)]
fn retain(hops: &mut Vec<Hop>, keeps: impl Fn(&Hop) -> bool) {
    let mut count = 0;
    for place in 0..hops.len() {
        let hop = hops[place];
        hops[count] = hop;
        count += usize::from(keeps(&hop));
    }
    hops.truncate(count);
}
