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

pub(super) type StepSearch = Search<Trail, Buckets, PAGE>;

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
}

impl Space for Steps<'_> {
    type Label = Trail;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Trail, reach: &mut impl Reach<Trail>) {
        let point = Point::of_node(node);
        let (kind, neighbours) = (self.cells.kind(point), self.cells.neighbours(point));
        let open = self.unit.open_around(self.cells, point, neighbours);
        let is_even_ground = bytes_other_than(neighbours, kind) & open == 0;
        let arrival = if is_even_ground & self.prunes { label.arrival() } else { ANYWHERE };
        let own = self.unit.half(kind);
        for direction in members(self.rules.successors[arrival][usize::from(open)]) {
            let is_long = has(self.rules.long, direction);
            let other = self.unit.half((neighbours >> (8 * direction)) as u8);
            let cost = label.cost() + own.of(is_long) + other.of(is_long);
            reach.reach(node.wrapping_add(STEPS[direction].node()), Trail::new(cost, direction));
        }
    }
}
