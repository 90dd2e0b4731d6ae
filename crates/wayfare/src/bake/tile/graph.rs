//! The places where an agent with no width could stand, and the steps between them.

use super::{
    columns::{Columns, Patch, check_touches},
    facet::{Facet, Role, greater, lesser},
    frame::{Frame, Rules, centre},
};
use crate::{Result, geometry::Vec2};
use std::ops::Range;

/// Directions, counter-clockwise. East is +x and north is +z.
pub(super) const EAST: usize = 0;
pub(super) const NORTH: usize = 1;
pub(super) const WEST: usize = 2;
pub(super) const SOUTH: usize = 3;

/// Node 0 stands for none and links only to itself, so that following links needs no checks.
pub(super) const NONE: u32 = 0;

/// Ends the list of a node that has too little room under another floor.
const UNDER_A_FLOOR: u32 = 1;

/// The highest of some floors in a cell that are within a step of each other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub(super) height: f32,
    /// How much its floor rises within the cell, which is allowed on top of a step.
    pub(super) rise: f32,
    /// The first of the things in its way, or 0 if it is open.
    blockers: u32,
    pub(super) x: u16,
    pub(super) z: u16,
}

impl Node {
    pub(super) fn at(&self) -> Vec2 {
        centre(self.x.into(), self.z.into())
    }

    pub(super) fn is_open(&self) -> bool {
        self.blockers == 0
    }

    /// The heights between which a facet is in the way.
    #[inline(always)]
    pub(super) fn room(&self, role: Role, rules: &Rules) -> [f32; 2] {
        let clear = if role == Role::Obstacle { -self.rise - 0.1 } else { rules.step + self.rise };
        [self.height + clear, self.height + rules.height]
    }
}

#[derive(Clone, Copy, Default)]
struct Blocker {
    facet: u32,
    next: u32,
}

#[derive(Default)]
pub(super) struct Graph {
    width: usize,
    /// In order of cell, and in a cell from the top down.
    pub(super) nodes: Vec<Node>,
    /// Each open node's open neighbours, by direction.
    pub(super) links: Vec<[u32; 4]>,
    /// The first node of each cell, and then their number.
    starts: Vec<u32>,
    blockers: Vec<Blocker>,
    stack: Vec<Patch>,
}

impl Graph {
    pub(super) fn build(
        &mut self,
        frame: &Frame,
        facets: &[Facet],
        columns: &Columns,
    ) -> Result<()> {
        self.width = frame.width;
        self.place_nodes(&frame.rules, facets, columns);
        self.blockers.clear();
        self.blockers.resize(UNDER_A_FLOOR as usize + 1, Blocker::default());
        for (facet, number) in facets.iter().zip(0..).filter(|item| item.0.role != Role::Floor) {
            self.block(&frame.rules, facet, number);
            check_touches(self.blockers.len())?;
        }
        self.link(frame.rules.step);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn node(&self, node: u32) -> &Node {
        &self.nodes[node as usize]
    }

    #[inline(always)]
    pub(super) fn next(&self, node: u32, direction: usize) -> u32 {
        self.links[node as usize][direction]
    }

    #[inline(always)]
    pub(super) fn cell(&self, x: usize, z: usize) -> usize {
        z * self.width + x
    }

    /// The nodes of consecutive cells.
    #[inline(always)]
    pub(super) fn nodes_in(&self, cells: Range<usize>) -> Range<u32> {
        self.starts[cells.start]..self.starts[cells.end]
    }

    /// The corners, counter-clockwise, of the square whose low corner is `node`.
    #[inline(always)]
    pub(super) fn square(&self, node: u32) -> [u32; 4] {
        let east = self.next(node, EAST);
        [node, east, self.next(east, NORTH), self.next(node, NORTH)]
    }

    /// The facets, other than floors, that are in the way of a node.
    pub(super) fn blockers(&self, node: u32) -> impl Iterator<Item = u32> {
        let mut next = self.node(node).blockers;
        std::iter::from_fn(move || {
            let blocker = (next > UNDER_A_FLOOR).then(|| self.blockers[next as usize])?;
            next = blocker.next;
            Some(blocker.facet)
        })
    }

    fn place_nodes(&mut self, rules: &Rules, facets: &[Facet], columns: &Columns) {
        self.nodes.clear();
        self.nodes.push(Node { blockers: UNDER_A_FLOOR, ..Node::default() });
        self.starts.clear();
        for (heads, z) in columns.heads.chunks_exact(self.width).zip(0..) {
            for (&head, x) in heads.iter().zip(0..) {
                self.starts.push(self.nodes.len() as u32);
                if head == 0 {
                    continue;
                }
                let node = |patch: &Patch| {
                    let rise = facets[patch.facet as usize].rise();
                    Node { height: patch.height, rise, blockers: 0, x, z }
                };
                let first = &columns.patches[head as usize];
                if first.next == 0 {
                    self.nodes.push(node(first));
                    continue;
                }
                self.stack.clear();
                self.stack.extend(columns.at(self.starts.len() - 1));
                self.stack.sort_by(|a, b| b.height.total_cmp(&a.height));
                let mut above = f32::INFINITY;
                for mut node in self.stack.iter().map(node) {
                    let room = above - node.height;
                    above = node.height;
                    if room > rules.step + node.rise {
                        node.blockers = if room < rules.height { UNDER_A_FLOOR } else { 0 };
                        self.nodes.push(node);
                    }
                }
            }
        }
        self.starts.push(self.nodes.len() as u32);
    }

    /// Closes the nodes that a facet is in the way of.
    fn block(&mut self, rules: &Rules, facet: &Facet, number: u32) {
        let width = self.width;
        if facet.is_upright() {
            // Cut across its length, a strip is at most two cells and has the heights of both.
            let axis = facet.long_axis();
            let [across, along] = if axis == 0 { [1, width] } else { [width, 1] };
            facet.strips(axis, width, |strip| {
                for place in strip.first..strip.last + 1 {
                    let cell = strip.line * across + place * along;
                    let nodes = self.nodes_in(cell..cell + 1);
                    self.close(rules, nodes, (facet.role, number), |_| [strip.bottom, strip.top]);
                }
            });
            return;
        }
        let spread = (facet.slope[0].abs() + facet.slope[1].abs()) / 2.0;
        facet.strips(1, width, |strip| {
            let row = strip.line * width;
            let nodes = self.nodes_in(row + strip.first..row + strip.last + 1);
            self.close(rules, nodes, (facet.role, number), |node| {
                let middle = facet.height_at(f32::from(node.x) + 0.5, f32::from(node.z) + 0.5);
                [greater(middle - spread, strip.bottom), lesser(middle + spread, strip.top)]
            });
        });
    }

    #[inline(always)]
    fn close(
        &mut self,
        rules: &Rules,
        nodes: Range<u32>,
        (role, facet): (Role, u32),
        heights: impl Fn(&Node) -> [f32; 2],
    ) {
        for node in &mut self.nodes[nodes.start as usize..nodes.end as usize] {
            let ([bottom, top], [low, high]) = (heights(node), node.room(role, rules));
            if (top > low) & (bottom < high) {
                let next = std::mem::replace(&mut node.blockers, self.blockers.len() as u32);
                self.blockers.push(Blocker { facet, next });
            }
        }
    }

    fn link(&mut self, step: f32) {
        self.links.clear();
        self.links.resize(self.nodes.len(), [NONE; 4]);
        let (nodes, starts, links) = (&self.nodes[..], &self.starts[..], &mut self.links[..]);
        for (index, node) in nodes.iter().enumerate().filter(|item| item.1.is_open()) {
            let mut join = |cell: usize, direction: usize| {
                for other in starts[cell] as usize..starts[cell + 1] as usize {
                    let near = &nodes[other];
                    let climb = step + greater(node.rise, near.rise);
                    if (near.height - node.height).abs() <= climb
                        && near.is_open()
                        && links[other][direction - 2] == NONE
                    {
                        links[other][direction - 2] = index as u32;
                        links[index][direction] = other as u32;
                        return;
                    }
                }
            };
            let cell = usize::from(node.z) * self.width + usize::from(node.x);
            if node.x > 0 {
                join(cell - 1, WEST);
            }
            if node.z > 0 {
                join(cell - self.width, SOUTH);
            }
        }
    }
}
