//! Groups the free ground into regions of one kind that do not lie over themselves, so that each
//! can be outlined and cut up on the plane.
//!
//! Ground is made of squares between four nodes, each named by its low corner. Runs of squares are
//! joined row by row, so where storeys must be parted the cut is straight.

use super::{
    frame::Frame,
    graph::{EAST, Graph, NONE, SOUTH, WEST},
};
use crate::Kind;
use std::ops::Range;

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
    /// The runs that are each region's rivals for a place on the plane.
    rivals: Vec<Vec<u32>>,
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
        self.rivals.iter_mut().for_each(Vec::clear);
        let mut row_starts = [1; APART];
        for row in frame.inner() {
            let current = self.runs.len();
            let cells = graph.cell(frame.inner().start, row)..graph.cell(frame.inner().end, row);
            self.add_runs(graph, graph.nodes_in(cells), is_free, &kind_of);
            self.rivals.resize_with(self.rivals.len().max(self.runs.len()), Vec::new);
            self.note_rivals(graph, row_starts[row % APART], current, frame.rules.height / 2.0);
            for index in 0..self.contacts.len() {
                self.join(self.contacts[index]);
            }
            row_starts[row % APART] = current;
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

    /// Runs are rivals if they are on different storeys, and over or near each other.
    fn note_rivals(&mut self, graph: &Graph, previous: usize, current: usize, gap: f32) {
        for one in current..self.runs.len() {
            for other in previous..one {
                let (a, b) = (&self.runs[one], &self.runs[other]);
                if a.start >= b.end + APART || b.start >= a.end + APART {
                    continue;
                }
                let x = a.start.max(b.start);
                let overlaps = a.row == b.row && x < a.end.min(b.end);
                if overlaps
                    || (self.height(graph, one, x) - self.height(graph, other, x)).abs() > gap
                {
                    for (run, rival) in [(one, other), (other, one)] {
                        let [region, rival] = [run, rival].map(|run| self.root(run as u32));
                        self.rivals[region as usize].push(rival);
                    }
                }
            }
        }
    }

    fn height(&self, graph: &Graph, run: usize, x: usize) -> f32 {
        let cell = graph.cell(x.min(self.runs[run].end - 1), self.runs[run].row);
        let square = graph.nodes_in(cell..cell + 1).find(|&node| self.run_of(node) == run as u32);
        graph.node(square.unwrap_or(NONE)).height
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

    fn join(&mut self, runs: [u32; 2]) {
        let [one, other] = runs.map(|run| self.root(run) as usize);
        if one == other || self.runs[one].kind != self.runs[other].kind {
            return;
        }
        let is_smaller = self.rivals[one].len() <= self.rivals[other].len();
        let [small, large] = if is_smaller { [one, other] } else { [other, one] };
        let mut rivals = std::mem::take(&mut self.rivals[small]);
        if rivals.iter().all(|&rival| self.root(rival) as usize != large) {
            self.runs[small].region = large as u32;
            self.rivals[large].append(&mut rivals);
        }
        self.rivals[small] = rivals;
    }
}

fn is_whole(graph: &Graph, square: u32) -> bool {
    let [_, _, corner, north] = graph.square(square);
    corner != NONE && corner == graph.next(north, EAST)
}
