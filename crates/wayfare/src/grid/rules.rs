//! The moves of each kind of grid, and which of them a search may skip.
//!
//! Open ground has many equally cheap paths, and a search need follow only one. Each direction is
//! either a *sweep* or a *scan*, and the path that is followed makes its sweeps first: diagonals
//! before straight moves, columns before rows with four moves, and every other direction on hexes.
//! This is the canonical ordering of Harabor and Grastien (2011), extended to all three.

use super::{Moves, lattice::Point};

/// An index into [`STEPS`]. A set of directions is a `u8`, a bit for each.
pub(super) type Direction = usize;

/// The direction by which a start is reached.
pub(super) const ANYWHERE: Direction = 8;

/// The eight neighbours, in reading order.
pub(super) const STEPS: [Point; 8] = [
    Point::new(-1, -1),
    Point::new(0, -1),
    Point::new(1, -1),
    Point::new(-1, 0),
    Point::new(1, 0),
    Point::new(-1, 1),
    Point::new(0, 1),
    Point::new(1, 1),
];

const STRAIGHT: u8 = 0b0101_1010;
const DIAGONAL: u8 = !STRAIGHT;

static FOUR: Rules = Rules::new(STRAIGHT, 0b0100_0010, 0, 0);
static EIGHT: Rules = Rules::new(u8::MAX, DIAGONAL, DIAGONAL, 2);
static CUTTING: Rules = Rules::new(u8::MAX, DIAGONAL, DIAGONAL, 1);
static HEX: Rules = Rules::new(0b0111_1110, 0b0100_1100, 0, 0);

#[derive(Debug)]
pub(super) struct Rules {
    pub moves: u8,
    pub sweeps: u8,
    /// The moves of length √2.
    pub long: u8,
    /// How many of the two cells beside a long move must be open.
    pub open_sides: u8,
    /// The legal moves, by the set of open neighbours.
    pub legal: [u8; 256],
    /// The moves that cannot be skipped, by the direction of arrival and the set of neighbours that
    /// are open and cost what the cell does. Rows from [`ANYWHERE`] on skip nothing.
    pub needed: [[u8; 256]; 16],
    /// The sweeps that walls force, by the scan of arrival and the set of open neighbours.
    pub forced_sweeps: [[u8; 256]; 8],
    /// For each sweep, the two scans that branch off it.
    pub branches: [[Direction; 2]; 8],
    /// For each scan, the two ways in which a wall can force a turn.
    pub turns: [[Turn; 2]; 8],
}

/// A scan must turn where the neighbour at `side` is open and the one at `wall` is not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub side: Direction,
    pub wall: Direction,
}

/// The members of a set of directions, or of any other small set of bits.
#[inline(always)]
pub(super) fn members(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut left = set.into();
    std::iter::from_fn(move || {
        let member = (left != 0).then(|| left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        member
    })
}

#[inline(always)]
pub(super) const fn has(set: u8, direction: Direction) -> bool {
    direction < 8 && set >> direction & 1 == 1
}

/// The direction of an offset to a neighbour, or else [`ANYWHERE`].
pub(super) const fn direction_of(q: i32, r: i32) -> Direction {
    match (q, r) {
        (-1..=1, -1) | (-1, 0) => (r * 3 + q + 4) as usize,
        (1, 0) | (-1..=1, 1) => (r * 3 + q + 3) as usize,
        _ => ANYWHERE,
    }
}

impl Rules {
    pub fn of(moves: Moves) -> &'static Self {
        match moves {
            Moves::Four => &FOUR,
            Moves::Eight => &EIGHT,
            Moves::EightCuttingCorners => &CUTTING,
            Moves::Hex(_) => &HEX,
        }
    }

    /// The directions in which two cells share an edge.
    pub const fn edges(&self) -> u8 {
        self.moves & !self.long
    }

    const fn new(moves: u8, sweeps: u8, long: u8, open_sides: u8) -> Self {
        let mut rules = Self {
            moves,
            sweeps,
            long,
            open_sides,
            legal: [0; 256],
            needed: [[u8::MAX; 256]; 16],
            forced_sweeps: [[0; 256]; 8],
            branches: [[0; 2]; 8],
            turns: [[Turn { side: 0, wall: 0 }; 2]; 8],
        };
        let mut index = 0;
        while index < 16 {
            let (direction, hand) = (index / 2, index % 2);
            let next = rules.rotated(direction, hand);
            let side = if long == 0 { next } else { rules.rotated(next, hand) };
            let wall = direction_of(
                STEPS[side].q - STEPS[direction].q,
                STEPS[side].r - STEPS[direction].r,
            );
            rules.branches[direction][hand] = next;
            rules.turns[direction][hand] = Turn { side, wall };
            index += 1;
        }
        let mut case = 0;
        while case < 8 * 256 * 8 {
            rules.tabulate(case / (256 * 8), (case / 8 % 256) as u8, case % 8);
            case += 1;
        }
        rules
    }

    const fn tabulate(&mut self, arrival: Direction, open: u8, next: Direction) {
        let is_legal = self.allows(open, Point::ZERO, STEPS[next]);
        self.legal[open as usize] |= (is_legal as u8) << next;
        // Whatever the prices, one move across an edge is cheaper than two moves.
        let (from, to) = (STEPS[7 - arrival], STEPS[next]);
        if next == 7 - arrival
            || has(self.edges(), direction_of(to.q - from.q, to.r - from.r))
            || (is_legal && has(open, 7 - arrival) && self.has_bypass(open, arrival, next))
        {
            self.needed[arrival][open as usize] &= !(1 << next);
        }
        if next < 2
            && has(open, self.turns[arrival][next].side)
            && !has(open, self.turns[arrival][next].wall)
        {
            self.forced_sweeps[arrival][open as usize] |= 1 << self.branches[arrival][next];
        }
    }

    /// The next move after `direction`, clockwise for `hand` 0 and anticlockwise for 1.
    const fn rotated(&self, direction: Direction, hand: usize) -> Direction {
        let next = [[1, 2, 4, 0, 7, 3, 5, 6], [3, 0, 1, 5, 2, 6, 7, 4]][hand][direction];
        if has(self.moves, next) { next } else { self.rotated(next, hand) }
    }

    /// Splits an offset into the cheapest moves over open ground: a sweep, then a scan.
    #[inline(always)]
    pub fn split(&self, offset: Point) -> [(Direction, u32); 2] {
        let Point { q, r } = offset;
        let (columns, rows) = (q.unsigned_abs(), r.unsigned_abs());
        let (along_row, along_column) = (3 + usize::from(q > 0), 1 + 5 * usize::from(r > 0));
        let diagonal = 2 * usize::from(q > 0) + 5 * usize::from(r > 0);
        let moves = if has(self.moves, diagonal) {
            let longer = if columns > rows { along_row } else { along_column };
            [(diagonal, columns.min(rows)), (longer, columns.abs_diff(rows))]
        } else {
            [(along_column, rows), (along_row, columns)]
        };
        if has(self.sweeps, moves[0].0) { moves } else { [moves[1], moves[0]] }
    }

    /// Whether the cell before the centre reaches its neighbour `next` more cheaply by another way,
    /// or as cheaply by a way that sweeps first.
    const fn has_bypass(&self, open: u8, arrival: Direction, next: Direction) -> bool {
        let (from, to) = (STEPS[7 - arrival], STEPS[next]);
        if self.allows(open, from, to) {
            return true;
        }
        // Among two-move paths, only the same two moves in the other order can tie, and only two
        // straight moves can beat two long ones.
        let swapped = Point::new(from.q + to.q, from.r + to.r);
        let halfway = Point::new(swapped.q / 2, swapped.r / 2);
        if has(self.long, arrival) && has(self.long, next) && arrival != next {
            return self.connects(open, from, halfway, to);
        }
        !has(self.sweeps, arrival)
            && has(self.sweeps, next)
            && self.connects(open, from, swapped, to)
    }

    const fn connects(&self, open: u8, from: Point, via: Point, to: Point) -> bool {
        self.allows(open, from, via) && self.allows(open, via, to)
    }

    /// Whether a move within the 3x3 cells round an open centre is legal.
    const fn allows(&self, open: u8, from: Point, to: Point) -> bool {
        const fn is_open(open: u8, q: i32, r: i32) -> bool {
            (q == 0 && r == 0) || has(open, direction_of(q, r))
        }
        let direction = direction_of(to.q - from.q, to.r - from.r);
        let sides = is_open(open, from.q, to.r) as u8 + is_open(open, to.q, from.r) as u8;
        let fits = !has(self.long, direction) || sides >= self.open_sides;
        has(self.moves, direction) && is_open(open, to.q, to.r) && fits
    }
}
