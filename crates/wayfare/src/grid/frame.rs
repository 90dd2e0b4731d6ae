//! Orders of a grid's cells in which a move in one direction is the next bit.

use super::lattice::{Lattice, MARGIN, Point};

/// How many lines past the grid's edge can be read.
const SLACK: i32 = 4;

/// Maps points to bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    per_q: i32,
    per_r: i32,
    origin: i32,
    /// The short diagonals of opposite corners share lines, by wrapping round at this many bits.
    period: u32,
    base: u32,
}

impl Frame {
    /// The frame for `step`. Its bits come after those already `used`, which it adds to.
    pub fn new(lattice: &Lattice, step: Point, used: &mut u32) -> Self {
        let Lattice { columns, rows, is_hex, .. } = *lattice;
        let is_diagonal = !is_hex && step.q != 0 && step.r != 0;
        let (axis, longest) = if step.r == 0 || (is_diagonal && columns < rows) {
            (Point::new(step.q, 0), columns)
        } else if is_hex {
            (Point::new(0, step.r), rows.min(2 * columns) + 4 * MARGIN)
        } else {
            (Point::new(0, step.r), rows)
        };
        // Whole bytes, so that a sweep's bits can be gathered by masking.
        let pitch = (longest + 2 * MARGIN + 7) / 8 * 8;
        let across = Point::new(-step.r, step.q);
        let ((first_along, cells), (first_line, lines)) =
            (span(lattice, axis), span(lattice, across));
        let period = if is_diagonal {
            (rows.max(columns) + 2 * SLACK) * pitch
        } else {
            (lines + 2 * SLACK) * pitch + cells
        } as u32;
        let Point { q: per_q, r: per_r } = axis + across * pitch;
        let origin = MARGIN - first_along + (SLACK - first_line) * pitch;
        let base = *used;
        *used += period;
        Self { per_q, per_r, origin, period, base }
    }

    /// How many bits an offset moves, to be added by wrapping.
    #[inline(always)]
    pub fn offset(&self, offset: Point) -> u32 {
        (self.per_q * offset.q + self.per_r * offset.r) as u32
    }

    /// The bit of a point, in a frame that is not diagonal.
    #[inline(always)]
    pub fn straight_bit(&self, point: Point) -> u32 {
        self.offset(point).wrapping_add(self.origin as u32).wrapping_add(self.base)
    }

    #[inline(always)]
    pub fn bit(&self, point: Point) -> u32 {
        let bit = self.offset(point).wrapping_add(self.origin as u32);
        self.base + bit.min(bit.wrapping_sub(self.period))
    }
}

/// The lowest value that `axis · point` takes on the grid, and how many values it spans.
fn span(lattice: &Lattice, axis: Point) -> (i32, i32) {
    let starts = lattice.row_range().map(|r| lattice.row_start(r));
    let rim = starts.flat_map(|start| [start, start + Point::new(lattice.columns - 1, 0)]);
    let values = rim.map(|point| axis.q * point.q + axis.r * point.r);
    let (low, high) =
        values.fold((i32::MAX, i32::MIN), |(low, high), value| (low.min(value), high.max(value)));
    (low, high - low + 1)
}
