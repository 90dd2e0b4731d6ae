//! Follows the outlines of regions through their squares, as marching squares does.

use super::{
    clearance::Clearance,
    graph::{EAST, Graph, NORTH, SOUTH, WEST},
    regions::{OUTSIDE, Regions, is_passable},
};
use crate::{geometry::Vec2, sort::Sort};
use std::ops::Range;

/// The way out of a square through each side.
const ACROSS: [usize; 4] = [SOUTH, EAST, NORTH, WEST];

/// Where a border meets a slanted wall, the vertex is set this far into the wall. Otherwise rounding
/// could make it a corner for paths along that wall to turn at.
const JOINT_DENT: f64 = 0.025;

/// What is on the right of a piece of outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Beyond {
    Wall,
    /// Another tile, through this side of the square.
    Seam(u8),
    Region(u32),
}

/// A point of an outline, and the piece that starts at it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub(super) at: Vec2,
    /// Where its vertex goes if a border ends here.
    pub(super) joint: Vec2,
    pub(super) height: f32,
    /// The node that it is on or, if it is between two, the blocked one.
    pub(super) node: u32,
    pub(super) beyond: Beyond,
    /// A region touches itself here, so its neighbour's outline goes on a different way.
    pub(super) is_pinch: bool,
}

/// A closed outline with its region on the left.
#[derive(Clone, Debug)]
pub(super) struct Ring {
    pub(super) region: u32,
    pub(super) marks: Range<usize>,
}

#[derive(Default)]
pub(super) struct Outlines {
    /// In order of region.
    pub(super) rings: Vec<Ring>,
    pub(super) marks: Vec<Mark>,
    is_traced: Vec<bool>,
}

pub(super) struct Tracer<'a> {
    pub(super) graph: &'a Graph,
    pub(super) clearance: &'a Clearance,
    pub(super) regions: &'a Regions,
}

/// A piece of outline in a square: along a side, or the wall that starts on that side.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    square: u32,
    side: usize,
    is_wall: bool,
}

impl Tracer<'_> {
    /// Every outline passes the west end of some run, so only those are tried.
    pub(super) fn trace(&self, outlines: &mut Outlines) {
        let runs = &self.regions.runs;
        outlines.rings.clear();
        outlines.marks.clear();
        outlines.is_traced.clear();
        outlines.is_traced.resize(runs.len(), false);
        for (index, run) in runs.iter().enumerate().skip(1) {
            let start = self.west_end(run.first);
            if !outlines.is_traced[index]
                && (start.is_wall || self.beyond(start, run.region).is_some())
            {
                let first = outlines.marks.len();
                self.follow(start, run.region, outlines);
                outlines
                    .rings
                    .push(Ring { region: run.region, marks: first..outlines.marks.len() });
            }
        }
        outlines.rings.order_stably_by_key(|ring| ring.region);
    }

    fn is_free(&self, square: u32, corner: usize) -> bool {
        self.regions.corners[square as usize] >> (corner % 4) & 1 != 0
    }

    fn west_end(&self, square: u32) -> Piece {
        let side = if self.is_free(square, 2) { 2 } else { 1 };
        if is_passable(self.regions.corners[square as usize], 3) {
            Piece { square, side: 3, is_wall: false }
        } else {
            Piece { square, side, is_wall: true }
        }
    }

    fn follow(&self, start: Piece, region: u32, outlines: &mut Outlines) {
        let mut piece = start;
        loop {
            if let Some(beyond) = self.beyond(piece, region) {
                outlines.marks.push(self.mark(piece, beyond));
                let run = self.regions.run_of(piece.square) as usize;
                if self.regions.runs[run].first == piece.square
                    && piece == self.west_end(piece.square)
                {
                    outlines.is_traced[run] = true;
                }
            } else {
                let square = self.graph.next(piece.square, ACROSS[piece.side]);
                piece = Piece { square, side: (piece.side + 2) % 4, is_wall: false };
            }
            piece = self.after(piece);
            if piece == start {
                return;
            }
        }
    }

    /// `None` for a side with the same region on both hands.
    fn beyond(&self, piece: Piece, region: u32) -> Option<Beyond> {
        if piece.is_wall {
            return Some(Beyond::Wall);
        }
        match self.regions.region_of(self.graph.next(piece.square, ACROSS[piece.side])) {
            OUTSIDE => Some(Beyond::Seam(piece.side as u8)),
            other => (other != region).then_some(Beyond::Region(other)),
        }
    }

    /// The next piece counter-clockwise round the free part of a square.
    fn after(&self, Piece { square, mut side, is_wall }: Piece) -> Piece {
        if !is_wall && !self.is_free(square, side + 1) {
            return Piece { square, side, is_wall: true };
        }
        side += 1;
        while is_wall && !self.is_free(square, side + 1) {
            side += 1;
        }
        Piece { square, side: side % 4, is_wall: false }
    }

    fn mark(&self, piece: Piece, beyond: Beyond) -> Mark {
        let corners = self.graph.square(piece.square);
        let (from, to) = (corners[piece.side], corners[(piece.side + 1) % 4]);
        if !piece.is_wall && self.is_free(piece.square, piece.side) {
            let (node, is_pinch) = (self.graph.node(from), self.is_pinch(from));
            return Mark {
                at: node.at(),
                joint: node.at(),
                height: node.height,
                node: from,
                beyond,
                is_pinch,
            };
        }
        let (free, blocked) = if piece.is_wall { (from, to) } else { (to, from) };
        let share = self.clearance.crossing(self.graph, free, blocked);
        let (near, far) = (self.graph.node(free), self.graph.node(blocked));
        let height = near.height + (far.height - near.height) * share as f32;
        let sine = |wall: Vec2| wall.cross(far.at() - near.at()).abs().max(0.03);
        let dent = self.clearance.slant(blocked).map_or(0.0, |wall| JOINT_DENT / sine(wall));
        let (at, joint) = (near.at().lerp(far.at(), share), near.at().lerp(far.at(), share + dent));
        Mark { at, joint, height, node: blocked, beyond, is_pinch: false }
    }

    fn is_pinch(&self, node: u32) -> bool {
        let (west, south) = (self.graph.next(node, WEST), self.graph.next(node, SOUTH));
        let squares = [node, west, self.graph.next(south, WEST), south];
        let [a, b, c, d] = squares.map(|square| self.regions.region_of(square));
        a != b && b != c && c != d && d != a
    }
}
