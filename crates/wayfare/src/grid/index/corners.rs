//! The sparse graph of ground that all costs the same (subgoal graphs: Uras et al., 2013).
//!
//! Two corners are joined if no wall or other corner lies on any of the straightest ways between
//! them. Those ways fill a parallelogram with a sweep and a scan for sides. Only pairs that a taut
//! path can pass are joined, which leaves few even along slanting walls.

use super::numbering::Numbering;
use crate::{
    grid::{
        Grid, WALL,
        lattice::Point,
        rules::{Direction, STEPS, has, members},
    },
    parallel,
};
use std::f64::consts::SQRT_2;

/// Each pair of joined corners, with the length between them. Some come twice.
pub(super) fn edges(grid: &Grid, corners: &Numbering) -> Vec<([u32; 2], f64)> {
    let rules = grid.rules;
    let fans: Vec<[Direction; 2]> = members(rules.sweeps)
        .flat_map(|sweep| rules.branches[sweep].map(|scan| [sweep, scan]))
        // The opposite fan finds the same pairs from their other ends.
        .filter(|&[sweep, _]| sweep < 4 || grid.cells.lattice.is_hex)
        .collect();
    let by_fan = |fan: [Direction; 2]| {
        let (stops, mut pairs) = (Stops::new(grid, corners, fan), Vec::new());
        for (own, from) in corners.points().filter(|&(_, from)| stops.counts(from)) {
            stops.look(from, |other| pairs.push([own, other]));
        }
        pairs
    };
    let mut pairs = parallel::map(fans.len(), &|fan| by_fan(fans[fan])).concat();
    for direction in members(rules.edges() & 0x0F) {
        for (own, from) in corners.points() {
            let line = (1..).map(|moves| from + STEPS[direction] * moves);
            let mut open = line.take_while(|&point| grid.cells.is_open(point));
            pairs.extend(open.find_map(|point| corners.number(point)).map(|other| [own, other]));
        }
    }
    let between = |[a, b]: [u32; 2]| length(grid, corners.point(b) - corners.point(a));
    pairs.into_iter().map(|pair| (pair, between(pair))).collect()
}

/// The length of the shortest way over open ground.
#[inline(always)]
pub(super) fn length(grid: &Grid, offset: Point) -> f64 {
    let [(sweep, steps), (_, rest)] = grid.rules.split(offset);
    f64::from(steps) * if has(grid.rules.long, sweep) { SQRT_2 } else { 1.0 } + f64::from(rest)
}

/// Whether one sweep and then one scan lead between two open cells.
#[inline(always)]
pub(super) fn is_one_jump(grid: &Grid, from: Point, to: Point) -> bool {
    let [(sweep, steps), (scan, rest)] = grid.rules.split(to - from);
    steps <= grid.lanes.sweep_length(sweep, from) && rest <= grid.lanes.approach_length(scan, to)
}

/// For the fan between a sweep and a scan: how far the scan goes from each cell before it meets a
/// wall, or a corner that counts.
struct Stops<'a> {
    grid: &'a Grid,
    corners: &'a Numbering,
    sweep: Direction,
    scan: Direction,
    /// The largest byte stands for that many moves less one, and then as many as that cell has.
    moves: Vec<u8>,
}

impl<'a> Stops<'a> {
    fn new(grid: &'a Grid, corners: &'a Numbering, [sweep, scan]: [Direction; 2]) -> Self {
        let (lattice, kinds) = (&grid.cells.lattice, &grid.cells.kinds);
        let mut stops = Self { grid, corners, sweep, scan, moves: Vec::new() };
        // At first, whether a cell is free.
        let mut moves: Vec<u8> = kinds.iter().map(|&kind| u8::from(kind != WALL)).collect();
        for (_, point) in corners.points().filter(|&(_, point)| stops.counts(point)) {
            moves[lattice.index(point)] = 0;
        }
        let stride = lattice.index(STEPS[scan]);
        let measure = |index: usize| {
            if moves[index] != 0 {
                moves[index] = moves[index.wrapping_add(stride)].saturating_add(1);
            }
        };
        if (stride as isize) < 0 {
            (0..kinds.len()).for_each(measure);
        } else {
            (0..kinds.len()).rev().for_each(measure);
        }
        stops.moves = moves;
        stops
    }

    /// On squares, a slanting way never turns at a corner that it heads into or straight out of.
    fn counts(&self, corner: Point) -> bool {
        let (cells, slant) = (&self.grid.cells, STEPS[self.sweep] + STEPS[self.scan]);
        let is_beside = |side: i32| {
            let (q, r) = (side * slant.q.signum(), -side * slant.r.signum());
            let is_open = |q, r| cells.is_open(corner + Point::new(q, r));
            !is_open(q, r) && is_open(q, 0) && is_open(0, r)
        };
        cells.lattice.is_hex || is_beside(1) || is_beside(-1)
    }

    /// The moves to the first stop from a cell on, or else at least `limit`.
    #[inline(always)]
    fn moves_from(&self, from: Point, limit: i32) -> i32 {
        let mut moves = 0;
        loop {
            let more = self.moves[self.grid.cells.lattice.index(from + STEPS[self.scan] * moves)];
            if more < u8::MAX || moves >= limit {
                return moves + i32::from(more);
            }
            moves += i32::from(u8::MAX) - 1;
        }
    }

    /// Finds the corners in the fan from a cell. Each scan must end short of those before.
    fn look(&self, from: Point, mut found: impl FnMut(u32)) {
        let mut limit = i32::MAX;
        for steps in 0..=self.grid.lanes.sweep_length(self.sweep, from) as i32 {
            let (point, skipped) = (from + STEPS[self.sweep] * steps, i32::from(steps == 0));
            let moves = skipped + self.moves_from(point + STEPS[self.scan] * skipped, limit);
            if moves < limit {
                self.corners.number(point + STEPS[self.scan] * moves).map(&mut found);
                limit = moves;
            }
            if limit == 0 {
                return;
            }
        }
    }
}
