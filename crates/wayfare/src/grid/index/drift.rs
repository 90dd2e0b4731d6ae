//! How a grid differs from the one that its index was built on. An edit that is undone leaves no trace.

use crate::{
    Kind,
    grid::{Grid, WALL, lattice::Point, targets::Metric},
};

/// With more openings than this, the nearest count as one.
const MOST_OPENINGS: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Drift {
    /// How many cells are of another kind.
    changed: u32,
    /// No two overlap.
    pub openings: Vec<Opening>,
}

/// A box round some cells that have been opened or made cheaper, and round their neighbours. Every
/// move that is new or cheaper lies within one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Opening {
    first: Point,
    last: Point,
    cells: u32,
}

impl Drift {
    pub fn between(base: &Grid, grid: &Grid) -> Self {
        let mut drift = Self::default();
        if base.cells.kinds != grid.cells.kinds {
            for point in grid.cells.lattice.points() {
                drift.note(base, point, [base, grid].map(|grid| grid.cells.kind(point)));
            }
        }
        drift
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        self.changed == 0
    }

    #[inline]
    pub fn note(&mut self, base: &Grid, point: Point, [old, new]: [Kind; 2]) {
        let original = base.cells.kind(point);
        self.changed = self.changed + u32::from(new != original) - u32::from(old != original);
        let price = |kind| if kind == WALL { f32::INFINITY } else { base.cost(kind) };
        match [old, new].map(|kind| price(kind) < price(original)) {
            [false, true] => self.open(point),
            [true, false] => self.close(point),
            _ => {}
        }
    }

    fn open(&mut self, point: Point) {
        let margin = Point::new(1, 1);
        let mut new = Opening { first: point - margin, last: point + margin, cells: 1 };
        loop {
            let gaps = self.openings.iter().map(|other| other.gap([new.first, new.last]));
            let nearest = gaps.map(|gap| gap.q - gap.r).zip(0..).min();
            match nearest.filter(|&(gap, _)| gap == 0 || self.openings.len() == MOST_OPENINGS) {
                Some((_, place)) => new = new.join(self.openings.swap_remove(place)),
                None => return self.openings.push(new),
            }
        }
    }

    fn close(&mut self, point: Point) {
        self.openings.retain_mut(|opening| {
            opening.cells -= u32::from(opening.gap([point; 2]) == Point::ZERO);
            opening.cells > 0
        });
    }
}

impl Opening {
    fn join(self, other: Self) -> Self {
        Self {
            first: Point::new(self.first.q.min(other.first.q), self.first.r.min(other.first.r)),
            last: Point::new(self.last.q.max(other.last.q), self.last.r.max(other.last.r)),
            cells: self.cells + other.cells,
        }
    }

    /// An offset that is no longer than the way to another box, on squares and on hexes.
    #[inline(always)]
    fn gap(&self, [first, last]: [Point; 2]) -> Point {
        let (before, after) = (self.first - last, first - self.last);
        Point::new(before.q.max(after.q).max(0), -before.r.max(after.r).max(0))
    }

    /// A lower bound on the way between here and a cell.
    #[inline(always)]
    pub fn away(&self, metric: &Metric, point: Point) -> u64 {
        metric.of(self.gap([point; 2]))
    }

    pub fn area(&self) -> usize {
        let Point { q, r } = self.last - self.first;
        (q + 1) as usize * (r + 1) as usize
    }

    /// Some may lie just off the grid.
    pub fn points(self) -> impl Iterator<Item = Point> + Clone {
        let Self { first, last, .. } = self;
        (first.r..=last.r).flat_map(move |r| (first.q..=last.q).map(move |q| Point::new(q, r)))
    }
}
