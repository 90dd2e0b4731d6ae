//! The places where an agent with no width could stand, and the steps between them.

use super::{
    columns::{Columns, check_touches},
    facet::{Facet, Role, Strip, greater, lesser},
    frame::{Frame, Rules, centre},
};
use crate::{
    Result,
    geometry::Vec2,
    sort::{Sort, float_key},
};
use std::{cell::Cell, ops::Range};

/// Directions, counter-clockwise. East is +x and north is +z.
pub(super) const EAST: usize = 0;
pub(super) const NORTH: usize = 1;
pub(super) const WEST: usize = 2;
pub(super) const SOUTH: usize = 3;

/// Node 0 stands for none and links only to itself, so that following links needs no checks.
pub(super) const NONE: u32 = 0;

/// A smaller difference in height is only a crease or a rough floor.
pub(super) const LEAST_TREAD: f32 = 0.3;

/// Ends the list of a node that has too little room under another floor.
const UNDER_A_FLOOR: u32 = 1;

/// Among more nodes than this in a cell, those at a height are searched for.
const FEW: usize = 6;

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
    /// For each node, the highest step to a neighbour, beyond what their slopes explain.
    pub(super) steps: Vec<f32>,
    /// Nodes of squares whose links do not lead back round, as at the axis of a spiral stair.
    pub(super) twisted: Vec<u32>,
    /// The first node of each cell, and then their number.
    starts: Vec<u32>,
    blockers: Vec<Blocker>,
    /// The nodes that facets have closed.
    closed: Vec<u32>,
    stack: Vec<[f32; 2]>,
    /// How many nodes the last search by height passed over. Neighbouring cells are mostly alike.
    last_above: Cell<usize>,
}

impl Graph {
    pub(super) fn build(
        &mut self,
        frame: &Frame,
        facets: &[Facet],
        columns: &Columns,
    ) -> Result<()> {
        self.width = frame.width;
        self.place_nodes(&frame.rules, columns);
        self.blockers.clear();
        self.closed.clear();
        self.blockers.resize(UNDER_A_FLOOR as usize + 1, Blocker::default());
        for (facet, number) in facets.iter().zip(0..) {
            if !matches!(facet.role, Role::Floor | Role::Repeat) {
                self.block(&frame.rules, columns, facet, number);
                check_touches(self.blockers.len())?;
            }
        }
        for node in self.closed.drain(..) {
            let links = std::mem::take(&mut self.links[node as usize]);
            for direction in [EAST, NORTH, WEST, SOUTH] {
                self.links[links[direction] as usize][direction ^ 2] = NONE;
            }
        }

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

    /// The nodes of a cell between two heights, and perhaps others.
    #[inline(always)]
    pub(super) fn nodes_between(&self, cell: usize, heights: [f32; 2]) -> Range<u32> {
        let all = self.nodes_in(cell..cell + 1);
        if all.len() <= FEW { all } else { self.narrowed(all, heights) }
    }

    #[inline(never)]
    fn narrowed(&self, cell: Range<u32>, [low, high]: [f32; 2]) -> Range<u32> {
        let own = &self.nodes[cell.start as usize..cell.end as usize];
        let is_above = |node: &Node| node.height > high + 1.0;
        let guess = self.last_above.get().min(own.len());
        let is_right =
            own[..guess].last().is_none_or(is_above) && !own.get(guess).is_some_and(is_above);
        let first = if is_right { guess } else { own.partition_point(is_above) };
        self.last_above.set(first);
        let count = own[first..].iter().take_while(|node| node.height >= low - 1.0).count();
        cell.start + first as u32..cell.start + (first + count) as u32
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

    fn place_nodes(&mut self, rules: &Rules, columns: &Columns) {
        // The nodes of a cell are over a step apart, and a bevel can add one at each end.
        let deepest = ((columns.heights[1] - columns.heights[0]) / rules.step) as usize + 4;
        let most = columns.patches.len().min(deepest.saturating_mul(columns.heads.len()));
        if self.nodes.capacity() < most {
            // Growing in place would double them, and hold the old ones meanwhile.
            (self.nodes, self.links, self.steps) = Default::default();
        }
        // What is left from the last tile is written over, but for node 0.
        self.nodes.resize(most, Node { blockers: UNDER_A_FLOOR, ..Node::default() });
        self.links.resize(most, [NONE; 4]);
        self.steps.clear();
        self.steps.resize(most, 0.0);
        self.twisted.clear();
        self.starts.resize(columns.heads.len() + 1, 0);
        let mut placer = Placer {
            rules: *rules,
            nodes: &mut self.nodes[..most],
            links: &mut self.links[..most],
            steps: &mut self.steps[..most],
            twisted: &mut self.twisted,
            stack: &mut self.stack,
            most_rise: columns.most_rise,
            count: 1,
        };
        for z in 0..self.width {
            placer.place_row(columns, z, self.width, &mut self.starts);
        }
        let count = placer.count;
        self.nodes.truncate(count);
        self.links.truncate(count);
    }

    /// Closes the nodes that a facet is in the way of.
    #[inline]
    fn block(&mut self, rules: &Rules, columns: &Columns, facet: &Facet, number: u32) {
        let (width, is_low, reach) = (self.width, facet.role == Role::Obstacle, &columns.reach);
        let under = |strip: &Strip| [strip.bottom - rules.height, strip.top + columns.most_rise];
        if !is_low && !reach.meets(facet) {
            return;
        }
        if facet.is_upright() {
            // Cut across its length, a strip is at most two cells and has the heights of both.
            let axis = facet.long_axis();
            let [across, along] = if axis == 0 { [1, width] } else { [width, 1] };
            facet.strips(axis, width, |strip| {
                for place in strip.first..strip.last + 1 {
                    let cell = strip.line * across + place * along;
                    let nodes = self.nodes_between(cell, under(&strip));
                    self.close(rules, nodes, (facet.role, number), |_| [strip.bottom, strip.top]);
                }
            });
            return;
        }
        let spread = (facet.slope[0].abs() + facet.slope[1].abs()) / 2.0;
        facet.strips(1, width, |strip| {
            if !is_low && !reach.meets_strip(&strip) {
                return;
            }
            let (row, start) = (strip.line * width, facet.height_at(0.5, strip.line as f32 + 0.5));
            let heights = |node: &Node| {
                let middle = start + facet.slope[0] * f32::from(node.x);
                [greater(middle - spread, strip.bottom), lesser(middle + spread, strip.top)]
            };
            let cells = row + strip.first..row + strip.last + 1;
            let nodes = self.nodes_in(cells.clone());
            if nodes.len() <= 2 * FEW * cells.len() {
                return self.close(rules, nodes, (facet.role, number), heights);
            }
            for cell in cells {
                let nodes = self.nodes_between(cell, under(&strip));
                self.close(rules, nodes, (facet.role, number), heights);
            }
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
        let (first, end) = (nodes.start as usize, nodes.end as usize);
        for (node, index) in self.nodes[first..end].iter_mut().zip(first..) {
            let ([bottom, top], [low, high]) = (heights(node), node.room(role, rules));
            if (top > low) & (bottom < high) {
                let next = std::mem::replace(&mut node.blockers, self.blockers.len() as u32);
                self.blockers.push(Blocker { facet, next });
                if next == 0 {
                    self.closed.push(index as u32);
                }
            }
        }
    }
}

/// Makes nodes in order, linking each to those west and south of it.
struct Placer<'a> {
    rules: Rules,
    nodes: &'a mut [Node],
    links: &'a mut [[u32; 4]],
    steps: &'a mut [f32],
    twisted: &'a mut Vec<u32>,
    /// The height and rise of each floor in a cell.
    stack: &'a mut Vec<[f32; 2]>,
    most_rise: f32,
    count: usize,
}

impl Placer<'_> {
    #[inline(always)]
    fn place_row(&mut self, columns: &Columns, z: usize, width: usize, starts: &mut [u32]) {
        let (done, starts) = starts.split_at_mut(z * width);
        let (heads, starts) = (&columns.heads[z * width..][..width], &mut starts[..width + 1]);
        let (below, row_start) = (&done[z.saturating_sub(1) * width..], self.count as u32);
        let mut west = 0..0;
        for (x, &head) in heads.iter().enumerate() {
            let first = self.count as u32;
            starts[x] = first;
            if head != 0 {
                let start_below = |x: usize| below.get(x).copied().unwrap_or(row_start);
                let beside = [west, start_below(x)..start_below(x + 1)];
                self.place_cell(columns, head, [x as u16, z as u16], beside);
            }
            west = first..self.count as u32;
        }
        starts[width] = self.count as u32;
    }

    #[inline(always)]
    fn place_cell(&mut self, columns: &Columns, head: u32, at: [u16; 2], beside: [Range<u32>; 2]) {
        let first = &columns.patches[head as usize];
        if first.next == 0 {
            return self.add_open([first.height, first.rise], at, &beside);
        }
        let second = &columns.patches[first.next as usize];
        if second.next == 0 {
            let (upper, lower) =
                if first.height < second.height { (second, first) } else { (first, second) };
            self.add_open([upper.height, upper.rise], at, &beside);
            return self.add_under(upper.height, [lower.height, lower.rise], at, &beside);
        }
        let (mut top, mut bottom) = ([first.height, first.rise], first.height);
        for patch in columns.from(first.next) {
            top = if patch.height > top[0] { [patch.height, patch.rise] } else { top };
            bottom = lesser(bottom, patch.height);
        }
        if top[0] - bottom <= self.rules.step {
            return self.add_open(top, at, &beside);
        }
        self.place_stack(columns, head, at, beside);
    }

    fn place_stack(
        &mut self,
        columns: &Columns,
        head: u32,
        at: [u16; 2],
        mut beside: [Range<u32>; 2],
    ) {
        self.stack.clear();
        self.stack.extend(columns.from(head).map(|patch| [patch.height, patch.rise]));
        if !self.stack.is_sorted_by(|a, b| a[0] >= b[0]) {
            self.stack.order_stably_by_key(|&[height, _]| !float_key(height));
        }
        let (mut above, reach) = (f32::INFINITY, self.rules.step + self.most_rise + 1.0);
        for index in 0..self.stack.len() {
            let height = self.stack[index][0];
            // Both lists fall, so what is too high for this floor is so for the rest.
            for others in &mut beside {
                while others.len() > 1 && self.nodes[others.start as usize].height > height + reach
                {
                    others.start += 1;
                }
            }
            let near = beside.clone().map(|others| {
                let is_near = |&other: &u32| self.nodes[other as usize].height >= height - reach;
                others.start..others.start + others.take_while(is_near).count() as u32
            });
            self.add_under(above, self.stack[index], at, &near);
            above = height;
        }
    }

    #[inline(always)]
    fn add_under(
        &mut self,
        above: f32,
        [height, rise]: [f32; 2],
        [x, z]: [u16; 2],
        beside: &[Range<u32>; 2],
    ) {
        let room = above - height;
        if room <= self.rules.step + rise {
            return;
        }
        if room >= self.rules.height {
            return self.add_open([height, rise], [x, z], beside);
        }
        self.nodes[self.count] = Node { height, rise, blockers: UNDER_A_FLOOR, x, z };
        self.links[self.count] = [NONE; 4];
        self.count += 1;
    }

    #[inline(always)]
    fn add_open(&mut self, [height, rise]: [f32; 2], [x, z]: [u16; 2], beside: &[Range<u32>; 2]) {
        let node = Node { height, rise, blockers: 0, x, z };
        let west = self.join(&node, beside[0].clone(), EAST);
        let south = self.join(&node, beside[1].clone(), NORTH);
        let corners = [self.links[west as usize][SOUTH], self.links[south as usize][WEST]];
        if corners[0] != corners[1] {
            self.twisted.extend([self.count as u32, west, south, corners[0], corners[1]]);
        }
        self.nodes[self.count] = node;
        self.links[self.count] = [NONE, NONE, west, south];
        self.count += 1;
    }

    /// Finds the new node's neighbour among some nodes, and links that back in `direction`.
    #[inline(always)]
    fn join(&mut self, node: &Node, candidates: Range<u32>, direction: usize) -> u32 {
        for other in candidates {
            let near = &self.nodes[other as usize];
            // The upper floor starts within its cell, so only half of its rise lies between them.
            let lower = if near.height < node.height { near.rise } else { node.rise };
            let step =
                (near.height - node.height).abs() - greater(lower, 0.5 * (node.rise + near.rise));
            let back = &mut self.links[other as usize][direction];
            if step <= self.rules.step && near.blockers | *back == 0 {
                *back = self.count as u32;
                if step > LEAST_TREAD {
                    for end in [other as usize, self.count] {
                        self.steps[end] = greater(self.steps[end], step);
                    }
                }
                return other;
            }
        }
        NONE
    }
}
