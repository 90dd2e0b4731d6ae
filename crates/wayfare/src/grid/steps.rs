//! Searching cell by cell: for terrain costs, filters, wide units and fields.

use super::{
    cells::{Cells, bytes_other_than},
    lattice::Point,
    rules::{ANYWHERE, Direction, Rules, STEPS, has, members},
    unit::Unit,
};
use crate::search::{Buckets, Label, Nodes, Reach, Search, Space};

/// How many cells of a row share a page of labels.
const PAGE: usize = 32;

/// What each of [`STEPS`] adds to a node.
const NODE_STEPS: [u32; 8] = {
    let (mut steps, mut direction) = ([0; 8], 0);
    while direction < 8 {
        steps[direction] = STEPS[direction].node();
        direction += 1;
    }
    steps
};

/// How far a scan over unchanging ground runs ahead of the queue. Further saves more queueing, but
/// more cells get a cost that is later beaten.
pub(super) const LONGEST_RUN: u32 = 16;

pub(super) type StepSearch = Search<Trail, Buckets<u64>, PAGE>;

/// A cost, whether the cell is expanded, and the direction it was reached by, all in one word.
#[derive(Clone, Copy, Debug)]
pub(super) struct Trail(u64);

impl Trail {
    pub const START: Self = Self::new(0, ANYWHERE);
    const EXPANDED: u64 = 1 << 4;

    #[inline(always)]
    const fn new(cost: u64, arrival: Direction) -> Self {
        Self(cost << 5 | arrival as u64)
    }

    #[inline(always)]
    fn arrival(self) -> Direction {
        self.0 as usize & 15
    }

    /// The cell from which `point` was reached.
    pub fn before(self, point: Point) -> Option<Point> {
        STEPS.get(self.arrival()).map(|&step| point - step)
    }
}

impl Label for Trail {
    type Cost = u64;
    const UNREACHED: Self = Self(u64::MAX << 5);

    #[inline(always)]
    fn cost(self) -> u64 {
        self.0 >> 5
    }

    #[inline(always)]
    fn is_expanded(self) -> bool {
        self.0 & Self::EXPANDED != 0
    }

    #[inline(always)]
    fn expanded(self) -> Self {
        Self(self.0 | Self::EXPANDED)
    }
}

/// A reached point, the one before it, and so on back to a start.
pub(super) fn trail_from(nodes: &Nodes<Trail, PAGE>, point: Point) -> impl Iterator<Item = Point> {
    std::iter::successors(Some(point), |&point| nodes.get(point.node())?.before(point))
}

pub(super) struct Steps<'a> {
    pub cells: &'a Cells,
    pub rules: &'a Rules,
    pub unit: &'a Unit,
    /// Skip the moves that an equally cheap path makes needless. Textbook searches do not.
    pub prunes: bool,
    pub longest_run: u32,
}

impl Space for Steps<'_> {
    type Label = Trail;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Trail, reach: &mut impl Reach<Trail>) {
        let point = Point::of_node(node);
        let (kind, neighbours) = (self.cells.kind(point), self.cells.neighbours(point));
        let open = self.unit.open_around(self.cells, point, neighbours);
        let alike = open & !bytes_other_than(neighbours, kind);
        let arrival = if self.prunes { label.arrival() } else { ANYWHERE };
        let moves =
            self.rules.legal[usize::from(open)] & self.rules.needed[arrival][usize::from(alike)];
        let own = self.unit.half(kind);
        let can_run = self.prunes && !self.unit.is_wide() && alike == open;
        let runs = if can_run { moves & self.rules.runs[usize::from(open)] } else { 0 };
        for direction in members(runs) {
            self.run(point, label.cost(), direction, reach);
        }
        // Sweeps are queued last, so they come out first. Over open ground the search then follows
        // one of the equal paths to its end, instead of flooding them all.
        let in_order =
            u16::from_le_bytes([moves & !runs & !self.rules.sweeps, moves & self.rules.sweeps]);
        for direction in members(in_order).map(|member| member % 8) {
            let is_long = has(self.rules.long, direction);
            let other = self.unit.half((neighbours >> (8 * direction)) as u8);
            let cost = label.cost() + own.of(is_long) + other.of(is_long);
            reach.reach(node.wrapping_add(NODE_STEPS[direction]), Trail::new(cost, direction));
        }
    }
}

impl Steps<'_> {
    /// Follows a scan for as long as each cell has the same surroundings as `from`, which leave
    /// nothing to do but carry on.
    #[inline(always)]
    fn run(&self, from: Point, mut cost: u64, direction: Direction, reach: &mut impl Reach<Trail>) {
        let (mut node, mut index) = (from.node(), self.cells.lattice.index(from));
        let (surroundings, stride) =
            (self.cells.neighbours_at(index), self.cells.lattice.index(STEPS[direction]));
        let step_cost = 2 * self.unit.half(self.cells.kinds[index]).straight;
        for left in (0..self.longest_run).rev() {
            (node, index) = (node.wrapping_add(NODE_STEPS[direction]), index.wrapping_add(stride));
            cost += step_cost;
            if left == 0 || self.cells.neighbours_at(index) != surroundings {
                break;
            }
            if !reach.pass(node, Trail::new(cost, direction)) {
                return;
            }
        }
        reach.reach(node, Trail::new(cost, direction));
    }
}
