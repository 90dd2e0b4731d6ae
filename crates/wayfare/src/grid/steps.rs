//! Searching cell by cell: for terrain costs, filters, wide units and fields.

use super::{
    Grid,
    cells::{Cells, bytes_other_than},
    lattice::Point,
    rules::{ANYWHERE, Direction, Rules, STEPS, has, members},
    unit::Unit,
};
use crate::search::{BATCH, Batched, Buckets, Label, Nodes, Reach, SUCCESSORS, Search, Space};
use wide::u16x8;

/// The side of the squares of cells that share a page of labels.
const TILE: usize = 16;

/// What each of [`STEPS`] adds to a node.
const NODE_STEPS: [u32; 8] = {
    let (mut steps, mut direction) = ([0; 8], 0);
    while direction < 8 {
        steps[direction] = STEPS[direction].node();
        direction += 1;
    }
    steps
};

/// By set of directions: its members, and how many there are.
static LISTS: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut lists, mut lengths, mut case) = ([[0; 8]; 256], [0; 256], 0);
    while case < 256 * 8 {
        let (set, direction) = (case / 8, case % 8);
        if has(set as u8, direction) {
            lists[set][lengths[set] as usize] = direction as u16;
            lengths[set] += 1;
        }
        case += 1;
    }
    (lists, lengths)
};

pub(super) type StepSearch = Search<Trail, Buckets<u64>, TILE, TILE>;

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
    fn is_cheaper_than(self, other: Self) -> bool {
        self.0 | 31 < other.0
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
pub(super) fn trail_from(
    nodes: &Nodes<Trail, TILE, TILE>,
    point: Point,
) -> impl Iterator<Item = Point> {
    std::iter::successors(Some(point), |&point| nodes.get(point.node())?.before(point))
}

pub(super) struct Steps<'a> {
    walk: Walk<'a>,
    /// Made when the first batch comes.
    batch: Option<Batch>,
}

/// How one unit moves from cell to cell.
#[derive(Clone, Copy)]
struct Walk<'a> {
    cells: &'a Cells,
    rules: &'a Rules,
    unit: &'a Unit,
    /// Skip the moves that an equally cheap path makes needless. Textbook searches do not.
    prunes: bool,
    /// By direction: 1 if it is long.
    lengths: [u8; 8],
}

/// What the moves from one cell have in common.
#[derive(Clone, Copy, Default)]
struct Departure {
    node: u32,
    neighbours: [u8; 8],
    /// The cost so far, with this cell's half of a straight and of a long move.
    costs: [u64; 2],
}

/// The moves that several cells make.
struct Batch {
    from: [Departure; BATCH],
    /// Each is a direction, plus eight times a place in `from`.
    moves: [u16; SUCCESSORS + 8],
}

impl<'a> Steps<'a> {
    #[inline(always)]
    pub fn new(grid: &'a Grid, unit: &'a Unit, prunes: bool) -> Self {
        let Grid { cells, rules, .. } = grid;
        let lengths = std::array::from_fn(|direction| has(rules.long, direction).into());
        Self { walk: Walk { cells, rules, unit, prunes, lengths }, batch: None }
    }
}

impl Walk<'_> {
    /// Also gives the directions of the moves that are to be made.
    #[inline(always)]
    fn depart(&self, node: u32, label: Trail, arrival: Direction) -> (Departure, u8) {
        let point = Point::of_node(node);
        let (kind, neighbours) = self.cells.surroundings(point);
        let open = self.unit.open_around(self.cells, point, neighbours);
        let alike = open & !bytes_other_than(neighbours, kind);
        let arrival = if self.unit.is_near_fence(self.cells, point) { ANYWHERE } else { arrival };
        let moves = self.unit.moves(self.cells, self.rules, point, open)
            & self.rules.needed[arrival][usize::from(alike)];
        let costs = self.unit.halves(kind).map(|half| label.cost() + half);
        (Departure { node, neighbours: neighbours.to_le_bytes(), costs }, moves)
    }

    #[inline(always)]
    fn step(&self, from: &Departure, direction: Direction) -> (u32, Trail) {
        let direction = direction % 8;
        let length = usize::from(self.lengths[direction] % 2);
        let cost = from.costs[length] + self.unit.halves(from.neighbours[direction])[length];
        (from.node.wrapping_add(NODE_STEPS[direction]), Trail::new(cost, direction))
    }
}

impl Space for Steps<'_> {
    type Label = Trail;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Trail, reach: &mut impl Reach<Trail>) {
        let Self { walk, .. } = self;
        let arrival = if walk.prunes { label.arrival() } else { ANYWHERE };
        let ((from, moves), sweeps) = (walk.depart(node, label, arrival), walk.rules.sweeps);
        // Sweeps are queued last, so they come out first. Over open ground the search then follows
        // one of the equal paths to its end, instead of flooding them all.
        for direction in members(u16::from_le_bytes([moves & !sweeps, moves & sweeps])) {
            let (node, label) = walk.step(&from, direction);
            reach.reach(node, label);
        }
    }
}

impl Batched for Steps<'_> {
    #[inline(always)]
    fn successors(&mut self, nodes: &[(u32, Trail)]) -> impl Iterator<Item = (u32, Trail)> {
        let empty = || Batch { from: [Departure::default(); BATCH], moves: [0; SUCCESSORS + 8] };
        let (walk, batch) = (self.walk, self.batch.get_or_insert_with(empty));
        let list = if walk.unit.is_plain { Batch::list::<true> } else { Batch::list::<false> };
        let count = list(batch, walk.cells, walk.rules, walk.unit, nodes);
        let Batch { from, moves } = &*batch;
        moves[..count].iter().map(
            #[inline(always)]
            move |&code| walk.step(&from[usize::from(code) / 8 % BATCH], code.into()),
        )
    }
}

impl Batch {
    /// Lists the moves from some cells, and counts them. A copy for `PLAIN` units has no call in
    /// its loop, and plain references let the compiler keep what they lead to in registers.
    #[inline(never)]
    fn list<const PLAIN: bool>(
        &mut self,
        cells: &Cells,
        rules: &Rules,
        unit: &Unit,
        nodes: &[(u32, Trail)],
    ) -> usize {
        assert!(unit.is_plain == PLAIN);
        let walk = Walk { cells, rules, unit, prunes: true, lengths: [0; 8] };
        let (mut count, mut first) = (0, u16x8::splat(0));
        for (&(node, label), from) in nodes.iter().zip(&mut self.from) {
            let set;
            (*from, set) = walk.depart(node, label, label.arrival());
            // All eight are written, and the next cell's cover those that are too many.
            let moves = u16x8::from(LISTS.0[usize::from(set)]) + first;
            self.moves[count % SUCCESSORS..][..8].copy_from_slice(moves.as_array());
            count += usize::from(LISTS.1[usize::from(set)]);
            first += u16x8::splat(8);
        }
        count
    }
}
