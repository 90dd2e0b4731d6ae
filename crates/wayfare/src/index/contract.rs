//! Orders a graph's nodes by taking the least important out first, and adding short cuts that keep
//! the distances between the rest (contraction hierarchies: Geisberger et al., 2008).
//!
//! Each round examines the nodes that seem less important than all their neighbours. No two of
//! those are joined and none is a witness for another, so they can be shared among any number of
//! threads with the same result.

use super::{
    job::{Job, Stop},
    sparse::{Edge, FORWARD, Sparse},
    witness::{Findings, Witnesses},
};
use crate::parallel;
use std::ops::Range;

/// Nodes to a thread, below which sharing out a round costs more than it saves.
const LEAST_SHARE: usize = 32;
/// What makes a node important. Until it is measured, it is guessed from its number of edges.
const PER_DEPTH: f32 = 1.5;
const PER_EDGE: f32 = 4.0;
const PER_HOP: f32 = 2.0;
const FIRST_GUESS: f32 = 1.5;

/// A graph in which each node has only its edges to nodes that were taken out later.
pub(super) struct Contracted {
    pub graph: Sparse,
    /// The nodes, from the first taken out to the last.
    pub order: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Standing {
    importance: f32,
    /// The most nodes that lie one under another below it.
    depth: u16,
    /// How many neighbours have left since its importance was measured, or 1 if it never was.
    losses: u16,
}

struct Contraction {
    graph: Sparse,
    standings: Vec<Standing>,
    is_leaving: Vec<bool>,
    left: Vec<u32>,
    order: Vec<u32>,
}

/// One thread's part of a round.
struct Share {
    witnesses: Witnesses,
    findings: Findings,
    /// Each node, its importance, and its short cuts if it is to go.
    verdicts: Vec<(u32, f32, Option<Range<usize>>)>,
}

pub(super) fn contract(graph: Sparse, job: &mut Job) -> Result<Contracted, Stop> {
    let nodes = graph.nodes();
    let guess = |node| Standing {
        importance: FIRST_GUESS * graph.around(node).count() as f32,
        depth: 0,
        losses: 1,
    };
    let mut state = Contraction {
        standings: (0..nodes as u32).map(guess).collect(),
        graph,
        is_leaving: vec![false; nodes],
        left: (0..nodes as u32).collect(),
        order: Vec::with_capacity(nodes),
    };
    let share = |_| {
        let (findings, verdicts) = Default::default();
        Share { witnesses: Witnesses::new(nodes), findings, verdicts }
    };
    let mut shares: Vec<Share> = (0..parallel::threads()).map(share).collect();
    let mut forecast = Forecast::new(&state, job.steps);
    while !state.left.is_empty() {
        let stale = state.select(|node| state.is_stale(node));
        job.afford(state.foresee(&stale))?;
        state.measure(&stale, &mut shares);
        let candidates =
            state.select(|node| state.is_least(node, state.standings[node as usize].importance));
        job.afford(state.foresee(&candidates))?;
        state.examine(&candidates, &mut shares);
        state.left.retain(|&node| !state.is_leaving[node as usize]);
        forecast.check(&state, job.steps)?;
        job.report(0.5 * state.order.len() as f64 / nodes as f64)?;
    }
    Ok(Contracted { graph: state.graph, order: state.order })
}

impl Contraction {
    /// Scrambled numbers break ties, so that like nodes do not all wait for each other in a row.
    #[inline(always)]
    fn key(node: u32, importance: f32) -> u64 {
        let mixed = node.wrapping_mul(0x9E37_79B9);
        u64::from(importance.to_bits()) << 32
            | u64::from((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B))
    }

    #[inline(always)]
    fn is_least(&self, node: u32, importance: f32) -> bool {
        let key = Self::key(node, importance);
        let is_above =
            |edge: &Edge| key < Self::key(edge.to, self.standings[edge.to as usize].importance);
        self.graph.around(node).all(is_above)
    }

    fn select(&self, is_wanted: impl Fn(u32) -> bool + Sync) -> Vec<u32> {
        parallel::gather(&self.left, 4096, &|nodes| {
            nodes.iter().copied().filter(|&node| is_wanted(node)).collect()
        })
    }

    /// Whether so many of a node's neighbours have left that it may have fallen in importance.
    #[inline(always)]
    fn is_stale(&self, node: u32) -> bool {
        let losses = usize::from(self.standings[node as usize].losses);
        2 * losses > self.graph.list(node, FORWARD).len()
    }

    fn measure(&mut self, nodes: &[u32], shares: &mut [Share]) {
        share_out(nodes, shares, |node, Share { witnesses, findings, verdicts }| {
            witnesses.examine(&self.graph, node, |other| other == node, findings);
            verdicts.push((node, self.importance(node, &findings.shortcuts), None));
            findings.shortcuts.clear();
        });
        self.apply_all(shares);
    }

    fn apply_all(&mut self, shares: &mut [Share]) {
        // Before any short cut can take the place of one of these edges.
        let needless = shares.iter_mut().flat_map(|share| share.findings.needless.drain(..));
        needless.for_each(|ends| self.graph.part(ends));
        shares.iter_mut().for_each(|share| self.apply(share));
    }

    /// The steps that a round will take.
    fn foresee(&self, candidates: &[u32]) -> u64 {
        let sides = self.graph.sides.count() as u64;
        let steps = |&node: &u32| {
            let edges = self.graph.around(node).count() as u64 / sides;
            let beyond = |edge: &Edge| self.graph.list(edge.to, FORWARD).len() as u64;
            let near: u64 = self.graph.around(node).map(beyond).sum();
            600 + near * (10 + edges / 2)
        };
        4 * self.left.len() as u64 + candidates.iter().map(steps).sum::<u64>()
    }

    fn examine(&mut self, candidates: &[u32], shares: &mut [Share]) {
        candidates.iter().for_each(|&node| self.is_leaving[node as usize] = true);
        share_out(candidates, shares, |node, share| self.judge(node, share));
        self.apply_all(shares);
    }

    fn judge(&self, node: u32, share: &mut Share) {
        let Share { witnesses, findings, verdicts } = share;
        let first = findings.shortcuts.len();
        witnesses.examine(&self.graph, node, |node| self.is_leaving[node as usize], findings);
        let importance = self.importance(node, &findings.shortcuts[first..]);
        let goes = self.standings[node as usize].losses == 0 || self.is_least(node, importance);
        if !goes {
            findings.shortcuts.truncate(first);
        }
        verdicts.push((node, importance, goes.then_some(first..findings.shortcuts.len())));
    }

    /// Rises with the edges and hops that a node's going would add for each that it removes.
    fn importance(&self, node: u32, shortcuts: &[(u32, Edge)]) -> f32 {
        let tally = |(edges, hops): (f32, f32), edge: &Edge| (edges + 1.0, hops + edge.hops as f32);
        let removed = self.graph.around(node).fold((1.0, 1.0), tally);
        let added = shortcuts.iter().map(|shortcut| &shortcut.1).fold((0.0, 0.0), tally);
        let depth = f32::from(self.standings[node as usize].depth);
        PER_DEPTH * depth + PER_EDGE * added.0 / removed.0 + PER_HOP * added.1 / removed.1
    }

    fn apply(&mut self, share: &mut Share) {
        for (node, importance, shortcuts) in share.verdicts.drain(..) {
            let standing = &mut self.standings[node as usize];
            (standing.importance, standing.losses) = (importance, 0);
            let Some(shortcuts) = shortcuts else {
                self.is_leaving[node as usize] = false;
                continue;
            };
            let depth = standing.depth.saturating_add(1);
            for edge in self.graph.around(node) {
                let above = &mut self.standings[edge.to as usize];
                above.importance += PER_DEPTH * f32::from(depth.saturating_sub(above.depth));
                (above.depth, above.losses) =
                    (above.depth.max(depth), above.losses.saturating_add(1));
            }
            self.graph.detach(node);
            for &(from, edge) in &share.findings.shortcuts[shortcuts] {
                self.graph.join(from, edge);
            }
            self.order.push(node);
        }
        share.findings.shortcuts.clear();
    }
}

fn share_out(nodes: &[u32], shares: &mut [Share], work: impl Fn(u32, &mut Share) + Sync) {
    let each = nodes.len().div_ceil(shares.len()).max(LEAST_SHARE);
    parallel::each(&mut shares[..nodes.len().div_ceil(each)], &|run, share| {
        nodes[parallel::span(nodes.len(), each, run)].iter().for_each(|&node| work(node, share));
    });
}

/// Gives up early on a graph that will not fit. Taking out each half of the nodes that are left
/// costs less than the half before did, by about the share of the edges that went with that.
struct Forecast {
    /// What was left when the present half began.
    nodes: usize,
    edges: usize,
    steps: u64,
}

impl Forecast {
    fn new(state: &Contraction, steps: u64) -> Self {
        let edges = state.left.iter().map(|&node| state.graph.list(node, FORWARD).len()).sum();
        Self { nodes: state.left.len(), edges, steps }
    }

    fn check(&mut self, state: &Contraction, steps: u64) -> Result<(), Stop> {
        if 2 * state.left.len() > self.nodes || state.left.len() < 1024 {
            return Ok(());
        }
        let before = std::mem::replace(self, Self::new(state, steps));
        let kept = self.edges as f64 / before.edges.max(1) as f64;
        let share = kept.min(0.8);
        let is_hopeless = (before.steps - steps) as f64 * share / (1.0 - share) > steps as f64;
        if is_hopeless { Err(Stop::TooDear) } else { Ok(()) }
    }
}
