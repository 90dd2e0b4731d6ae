//! The cells that a footprint covers.

use super::{Cell, Grid, moves::HEX_PITCH, plane::Plane};
use crate::{
    Footprint, Outline,
    geometry::{Vec2, doubled_area, sides},
    sort::Sort,
};
use std::ops::RangeInclusive;

/// In cells. A shape that reaches no further than this into a cell only lies against it.
const GRAZE: f64 = 1e-3;
/// No part of a cell is further from its centre along either axis.
const CELL_REACH: f64 = 0.6;

/// When a cell counts as covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coverage {
    /// The shape overlaps it, so that not even a thin one can be walked through.
    Overlap,
    Center,
}

/// The covered cells, sorted and each once.
pub(super) fn covered(grid: &Grid, footprint: &Footprint<2>, coverage: Coverage) -> Vec<Cell> {
    let plane = Plane::of(grid);
    let mut cells = Vec::new();
    match footprint.outline() {
        Outline::Circle { center, radius } => {
            let (center, radius) = (Vec2::from(*center), f64::from(*radius));
            plane.add_disc(center, radius, coverage, &mut cells);
        }
        Outline::Polygon(corners) => {
            let corners: Vec<Vec2> = corners.iter().map(|&at| plane.local(at.into())).collect();
            plane.add_inside(&corners, &mut cells);
            if coverage == Coverage::Overlap {
                plane.add_outline(&corners, &mut cells);
            }
        }
    }
    cells.order();
    cells.dedup();
    cells
}

impl Plane<'_> {
    /// The lines whose centres lie within `margin` of the span between two values of `y`.
    fn between(&self, a: f64, b: f64, margin: f64) -> RangeInclusive<i32> {
        let (low, high) = ((a.min(b) - margin) / self.pitch, (a.max(b) + margin) / self.pitch);
        (low.ceil() as i32).max(0)..=(high.floor() as i32).min(self.grid.cells.lattice.rows - 1)
    }

    /// Likewise the places on one line, between two values of `x`.
    fn places(&self, line: i32, a: f64, b: f64, margin: f64) -> RangeInclusive<i32> {
        let first = self.center_at(0, line).x;
        let (low, high) = (a.min(b) - margin - first, a.max(b) + margin - first);
        (low.ceil() as i32).max(0)..=(high.floor() as i32).min(self.grid.cells.lattice.columns - 1)
    }

    /// The cells whose centres the outline winds round.
    fn add_inside(&self, corners: &[Vec2], cells: &mut Vec<Cell>) {
        let mut crossings = Vec::new();
        for (from, to) in sides(corners) {
            for line in self.between(from.y, to.y, GRAZE) {
                let y = self.center_at(0, line).y;
                if (from.y <= y) != (to.y <= y) {
                    let x = from.lerp(to, (y - from.y) / (to.y - from.y)).x;
                    crossings.push((line, x, if from.y <= y { 1 } else { -1 }));
                }
            }
        }
        crossings.order_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut winding = 0;
        for pair in crossings.windows(2) {
            let ((line, left, turn), right) = (pair[0], pair[1].1);
            winding += turn;
            if winding != 0 {
                let places = self.places(line, left, right, 0.0);
                cells.extend(places.map(|place| self.cell(place, line)));
            }
        }
    }

    /// The cells that the outline runs through. A thin wall takes those that it lies against too,
    /// or one along the cells' borders would block nothing.
    fn add_outline(&self, corners: &[Vec2], cells: &mut Vec<Cell>) {
        let perimeter: f64 = sides(corners).map(|(from, to)| from.distance(to)).sum();
        let is_thin = doubled_area(corners).abs() <= 4.0 * GRAZE * perimeter;
        let half_width = if is_thin { 0.5 + GRAZE } else { 0.5 - GRAZE };
        for (from, to) in sides(corners) {
            for line in self.between(from.y, to.y, CELL_REACH) {
                let center = self.center_at(0, line);
                let band = [(Vec2::new(0.0, 1.0), CELL_REACH)];
                let Some([a, b]) = within_slabs(from - center, to - center, band) else { continue };
                let (a, b) = (a + center, b + center);
                for place in self.places(line, a.x, b.x, CELL_REACH) {
                    let center = self.center_at(place, line);
                    let slabs = self.normals().iter().map(|&normal| (normal, half_width));
                    if within_slabs(a - center, b - center, slabs).is_some() {
                        cells.push(self.cell(place, line));
                    }
                }
            }
        }
    }

    /// One for each pair of a cell's opposite sides.
    fn normals(&self) -> &'static [Vec2] {
        const SQUARE: [Vec2; 2] = [Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)];
        const HEX: [Vec2; 3] = [SQUARE[0], Vec2::new(0.5, HEX_PITCH), Vec2::new(-0.5, HEX_PITCH)];
        if self.is_hex() { &HEX } else { &SQUARE }
    }

    /// Measured in the world, since unequal spacing makes the disc an ellipse among the cells.
    fn add_disc(&self, center: Vec2, radius: f64, coverage: Coverage, cells: &mut Vec<Cell>) {
        let (origin, spacing) = self.grid.placement();
        let world = |at: [f32; 2]| {
            let [x, y] = [0, 1].map(|axis| f64::from(at[axis]) * f64::from(spacing[axis]));
            Vec2::new(x, y) + origin.into()
        };
        let depth = radius - GRAZE * self.cell_size();
        let overlaps = |cell: Cell| {
            let corners = || self.grid.moves().corners(cell).map(world);
            let mut sides = corners().zip(corners().skip(1).chain(corners()));
            sides.any(|(from, to)| center.nearest_on(from, to).distance(center) < depth)
        };
        let reach = Vec2::new(radius, radius);
        let (low, high) = (self.local(center - reach), self.local(center + reach));
        for line in self.between(low.y, high.y, CELL_REACH) {
            let places = self.places(line, low.x, high.x, CELL_REACH);
            cells.extend(places.map(|place| self.cell(place, line)).filter(|&cell| {
                world(self.grid.moves().center(cell)).distance(center) <= radius
                    || (coverage == Coverage::Overlap && overlaps(cell))
            }));
        }
        cells.extend(self.grid.cell_at(center.to_f32()).filter(|_| coverage == Coverage::Overlap));
    }
}

/// The part of a segment that lies within each slab: a half width to both sides of the origin,
/// along a normal.
fn within_slabs(
    from: Vec2,
    to: Vec2,
    slabs: impl IntoIterator<Item = (Vec2, f64)>,
) -> Option<[Vec2; 2]> {
    let (mut enters, mut leaves) = (0.0, 1.0);
    for (normal, half_width) in slabs {
        let (start, run) = (normal.dot(from), normal.dot(to - from));
        if run != 0.0 {
            let (a, b) = ((-half_width - start) / run, (half_width - start) / run);
            (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
        } else if start.abs() > half_width {
            return None;
        }
    }
    (enters <= leaves).then(|| [from.lerp(to, enters), from.lerp(to, leaves)])
}
