//! Thin walls between cells. Lanes and islands know nothing of them, so a grid that has any is
//! searched cell by cell, as it is for a filter.

use super::{
    Cell, Grid,
    cells::Cells,
    lattice::Point,
    moves::HEX_RADIUS,
    rules::{Direction, Rules, STEPS, direction_of, has, members},
};
use crate::{Change, Error, Result, fingerprint::Fingerprint, geometry::Vec2};

impl Grid {
    /// Replaces the grid's thin walls, each of which lies between two cells that share an edge.
    /// Paths, sight and agents cross none. It reads the whole grid, and drops any index.
    pub fn set_fences(&mut self, fences: &[[Cell; 2]]) -> Result<()> {
        let mut sets = vec![0; if fences.is_empty() { 0 } else { self.cells.kinds.len() }];
        let mut detail = Fingerprint::default();
        for &[a, b] in fences {
            let [from, to] = [self.locate("fence's cell", a)?, self.locate("fence's cell", b)?];
            let direction = direction_of(to.q - from.q, to.r - from.r);
            if !has(self.rules.edges(), direction) {
                let message = format!("the cells {a:?} and {b:?} of a fence share no edge");
                return Err(Error::invalid(message));
            }
            sets[self.cells.lattice.index(from)] |= 1 << direction;
            sets[self.cells.lattice.index(to)] |= 1 << (7 - direction);
            detail.note(u64::from(from.node()) << 3 | direction as u64);
        }
        if *self.cells.fences != sets {
            (self.cells.fences, self.indexed) = (sets.into(), None);
            let change = Change { bounds: Change::EVERYWHERE, closes: true, opens: true };
            self.journal.record(change, detail.bits(), ());
        }
        Ok(())
    }

    /// Every thin wall, as the two cells that it lies between.
    pub fn fences(&self) -> impl Iterator<Item = [Cell; 2]> {
        let (cells, lattice) = (&self.cells, &self.cells.lattice);
        lattice.points().take_while(|_| cells.has_fences()).flat_map(move |point| {
            let ends = move |direction| [point, point + STEPS[direction]];
            members(cells.fences_at(point) & 0xF0)
                .map(move |to| ends(to).map(|end| lattice.cell(end)))
        })
    }

    /// Floods every cell, since the islands do not know of fences.
    pub(super) fn count_fenced_islands(&self) -> usize {
        let (cells, mut waiting) = (&self.cells, Vec::new());
        let (mut is_seen, mut count) = (vec![false; cells.kinds.len()], 0);
        let mut is_new = |point| {
            cells.is_open(point)
                && !std::mem::replace(&mut is_seen[cells.lattice.index(point)], true)
        };
        for first in cells.lattice.points() {
            waiting.extend(is_new(first).then_some(first));
            count += waiting.len();
            while let Some(point) = waiting.pop() {
                let ways = members(self.rules.edges() & !cells.fences_at(point));
                waiting.extend(ways.map(|way| point + STEPS[way]).filter(|&next| is_new(next)));
            }
        }
        count
    }
}

impl Cells {
    #[inline(always)]
    pub fn has_fences(&self) -> bool {
        !self.fences.is_empty()
    }

    /// The directions in which a cell is fenced off.
    #[inline(always)]
    pub fn fences_at(&self, point: Point) -> u8 {
        self.fences.get(self.lattice.index(point)).copied().unwrap_or(0)
    }

    pub fn is_fenced(&self, from: Point, to: Point) -> bool {
        has(self.fences_at(from), direction_of(to.q - from.q, to.r - from.r))
    }

    /// The legal moves of a unit of one cell, which can stand on the `open` neighbours.
    #[inline(always)]
    pub fn moves(&self, rules: &Rules, point: Point, mut open: u8) -> u8 {
        if self.is_near_fence(point) {
            open &= !self.fences_at(point);
            // A long move needs a free way round its corner for each side that must be open.
            for long in members(rules.long & open) {
                let [left, right] = rules.branches[long];
                let is_free = |first, then| {
                    u8::from(has(open, first) && !has(self.fences_at(point + STEPS[first]), then))
                };
                let ways = is_free(left, right) + is_free(right, left);
                open &= !(u8::from(ways < rules.open_sides) << long);
            }
        }
        rules.legal[usize::from(open)]
    }

    /// Whether a path may bend in a cell round a fence that borders its neighbour at `beyond`.
    pub fn rounds_fence(&self, ring: &Rules, point: Point, beyond: Direction) -> bool {
        let (sides, own) = (ring.branches[beyond], self.fences_at(point));
        [0, 1].into_iter().any(|hand| {
            let other = if self.lattice.is_hex { beyond } else { sides[1 - hand] };
            self.is_fenced(point + STEPS[beyond], point + STEPS[sides[hand]])
                && !has(own, sides[hand])
                && !has(own, other)
        })
    }

    /// A cell's fences, each by its two ends, from the cell's centre.
    pub fn fence_ends(&self, point: Point) -> impl Iterator<Item = [Vec2; 2]> {
        let half = 0.5 * if self.lattice.is_hex { HEX_RADIUS } else { 1.0 };
        members(self.fences_at(point)).map(move |direction| {
            let across = self.lattice.position(STEPS[direction]);
            [half, -half].map(|along| across * 0.5 + across.left() * along)
        })
    }
}
