//! Groups the free ground into regions of one kind that do not lie over themselves, so that each
//! can be outlined and cut up on the plane.
//!
//! Ground is made of squares between four nodes, each named by its low corner. Runs of squares are
//! joined row by row, so where storeys must be parted the cut is straight.

use super::{
    frame::Frame,
    graph::{EAST, Graph, NONE, SOUTH, WEST},
};
use crate::{Kind, sort::Sort};
use std::{collections::BTreeSet, ops::Range};

/// Run 0 and region 0 stand for whatever is not free ground of this tile.
pub(super) const OUTSIDE: u32 = 0;

/// The squares that must lie between two storeys of one region, so that heights never mix.
const APART: usize = 2;

/// Connected squares of one kind in one row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    pub(super) first: u32,
    pub(super) row: usize,
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) kind: Kind,
    /// While runs are being joined, a run nearer to the one that names the region.
    pub(super) region: u32,
}

#[derive(Default)]
pub(super) struct Regions {
    /// For each square, a bit for each free corner.
    pub(super) corners: Vec<u8>,
    run_of: Vec<u32>,
    pub(super) runs: Vec<Run>,
    /// Each region's runs, in order, once it has more than one.
    members: Vec<Vec<u32>>,
    /// Regions that have been found to lie over each other. Growing cannot change that.
    rivals: BTreeSet<[u32; 2]>,
    /// Each run of a row with each run that it touches in the row before.
    contacts: Vec<[u32; 2]>,
}

/// Whether the side of a square from corner `side` to the next has a free end.
pub(super) fn is_passable(corners: u8, side: usize) -> bool {
    corners & [0b0011, 0b0110, 0b1100, 0b1001][side] != 0
}

impl Regions {
    pub(super) fn find(
        &mut self,
        frame: &Frame,
        graph: &Graph,
        is_free: &[bool],
        kind_of: impl Fn(u32) -> Kind,
    ) {
        self.corners.clear();
        self.corners.resize(graph.nodes.len(), 0);
        self.run_of.clear();
        self.run_of.resize(graph.nodes.len(), OUTSIDE);
        self.runs.clear();
        self.runs.push(Run::default());
        self.members.iter_mut().for_each(Vec::clear);
        self.rivals.clear();
        for row in frame.inner() {
            let cells = graph.cell(frame.inner().start, row)..graph.cell(frame.inner().end, row);
            self.add_runs(graph, graph.nodes_in(cells), is_free, &kind_of);
            self.members.resize_with(self.members.len().max(self.runs.len()), Vec::new);
            for index in 0..self.contacts.len() {
                self.join(graph, self.contacts[index], frame.rules.height / 2.0);
            }
        }
        for run in 0..self.runs.len() {
            self.runs[run].region = self.root(run as u32);
        }
    }

    #[inline]
    pub(super) fn run_of(&self, square: u32) -> u32 {
        self.run_of[square as usize]
    }

    #[inline]
    pub(super) fn region_of(&self, square: u32) -> u32 {
        self.runs[self.run_of(square) as usize].region
    }

    fn add_runs(
        &mut self,
        graph: &Graph,
        squares: Range<u32>,
        is_free: &[bool],
        kind_of: impl Fn(u32) -> Kind,
    ) {
        self.contacts.clear();
        for square in squares {
            let ([a, b, c, d], bit) =
                (graph.square(square), |node: u32| u8::from(is_free[node as usize]));
            let corners = bit(a) | bit(b) << 1 | bit(c) << 2 | bit(d) << 3;
            if corners == 0 || corners != 15 && !is_whole(graph, square) {
                continue;
            }
            let (kind, node) = (kind_of(square), graph.node(square));
            let mut run = self.run_of(graph.next(square, WEST));
            if run == OUTSIDE || !is_passable(corners, 3) || self.runs[run as usize].kind != kind {
                run = self.runs.len() as u32;
                let (row, start) = (node.z.into(), node.x.into());
                self.runs.push(Run { first: square, row, start, end: start, kind, region: run });
            }
            self.runs[run as usize].end += 1;
            (self.corners[square as usize], self.run_of[square as usize]) = (corners, run);
            let (south, west) = (graph.next(square, SOUTH), graph.next(square, WEST));
            let below = self.run_of(south);
            let is_noted = corners == 15
                && self.run_of(west) == run
                && self.run_of(graph.next(west, SOUTH)) == below;
            if !is_noted && below != OUTSIDE && is_passable(corners, 0) {
                self.contacts.push([run, below]);
            }
        }
    }

    /// Whether two runs are on different storeys, and over or near each other.
    fn are_rivals(&self, graph: &Graph, runs: [u32; 2], gap: f32) -> bool {
        let [a, b] = runs.map(|run| &self.runs[run as usize]);
        if a.start >= b.end + APART || b.start >= a.end + APART {
            return false;
        }
        let x = a.start.max(b.start);
        let overlaps = a.row == b.row && x < a.end.min(b.end);
        overlaps || (self.height(graph, runs[0], x) - self.height(graph, runs[1], x)).abs() > gap
    }

    fn height(&self, graph: &Graph, run: u32, x: usize) -> f32 {
        let Run { first, row, start, end, .. } = self.runs[run as usize];
        let x = x.min(end - 1);
        let mut nodes = graph.nodes_in(graph.cell(x, row)..graph.cell(x + 1, row));
        let square = if x - start < nodes.len() {
            (start..x).fold(first, |square, _| graph.next(square, EAST))
        } else {
            nodes.find(|&node| self.run_of(node) == run).unwrap_or(NONE)
        };
        graph.node(square).height
    }

    fn members<'a>(&'a self, region: &'a u32) -> &'a [u32] {
        let members = &self.members[*region as usize];
        if members.is_empty() { std::slice::from_ref(region) } else { members }
    }

    fn lie_over_each_other(&self, graph: &Graph, [small, large]: [u32; 2], gap: f32) -> bool {
        let (row, others) = (|run: u32| self.runs[run as usize].row, self.members(&large));
        // Mostly the small one is a new run, and only the end of the list matters.
        let mut end = others.len();
        self.members(&small).iter().rev().any(|&run| {
            if end > 0 && row(others[end - 1]) > row(run) + APART {
                end = others[..end].partition_point(|&other| row(other) <= row(run) + APART);
            }
            let mut near =
                others[..end].iter().rev().take_while(|&&it| row(it) + APART >= row(run));
            near.any(|&other| self.are_rivals(graph, [run, other], gap))
        })
    }

    fn root(&mut self, mut run: u32) -> u32 {
        loop {
            let parent = self.runs[run as usize].region;
            if parent == run {
                return run;
            }
            self.runs[run as usize].region = self.runs[parent as usize].region;
            run = parent;
        }
    }

    fn join(&mut self, graph: &Graph, runs: [u32; 2], gap: f32) {
        let [one, other] = runs.map(|run| self.root(run));
        if one == other || self.runs[one as usize].kind != self.runs[other as usize].kind {
            return;
        }
        let is_smaller = self.members(&one).len() <= self.members(&other).len();
        let [small, large] = if is_smaller { [one, other] } else { [other, one] };
        if self.rivals.contains(&[small, large]) {
            return;
        }
        if self.lie_over_each_other(graph, [small, large], gap) {
            self.rivals.insert([small, large]);
            return;
        }
        self.runs[small as usize].region = large;
        let mut all = std::mem::take(&mut self.members[large as usize]);
        all.extend(all.is_empty().then_some(large));
        let joining = self.members(&small);
        let unsorted = all.len() - all.iter().rev().take_while(|&&run| run > joining[0]).count();
        all.extend(joining);
        all[unsorted..].order();
        self.members[large as usize] = all;
    }
}

fn is_whole(graph: &Graph, square: u32) -> bool {
    let [_, _, corner, north] = graph.square(square);
    corner != NONE && corner == graph.next(north, EAST)
}
