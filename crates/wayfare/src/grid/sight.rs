//! Straight lines between cells: whether a body fits along one, and what it costs.

use super::{
    Cell, Grid, GridQuery,
    lattice::Point,
    moves::HEX_PITCH,
    rules::{STEPS, members},
    unit::Unit,
};
use crate::{Error, Result};

/// Even a body of no size may not touch a wall, or it would slip between two that meet at a corner.
const LEAST_RADIUS: f64 = 1e-6;
/// A body of radius 0.5 must fit a corridor of one cell, despite rounding.
const GRAZE: f64 = 1e-9;

const HEX_RADIUS: f64 = 0.5 / HEX_PITCH;
const SQUARE_CORNERS: [[f64; 2]; 4] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
const HEX_CORNERS: [[f64; 2]; 6] = [
    [0.0, -HEX_RADIUS],
    [0.5, -0.5 * HEX_RADIUS],
    [0.5, 0.5 * HEX_RADIUS],
    [0.0, HEX_RADIUS],
    [-0.5, 0.5 * HEX_RADIUS],
    [-0.5, -0.5 * HEX_RADIUS],
];

impl Grid {
    /// Whether a disc can move in a straight line between two cells' centres. Its `radius`, in
    /// cells, is from 0 to 0.5; a wider unit keeps it round the centre of each cell that it covers.
    /// Terrain that the query's filter forbids blocks the line, as walls do.
    pub fn line_of_sight(
        &self,
        from: Cell,
        to: Cell,
        radius: f32,
        query: &GridQuery,
    ) -> Result<bool> {
        let (from, to) = (self.locate("start", from)?, self.locate("goal", to)?);
        let sight = Sight::new(self, radius, query)?;
        Ok(sight.unit.fits(&self.cells, from) && sight.cost(from, to).is_some())
    }
}

/// A body that looks along straight lines.
pub(super) struct Sight<'a> {
    grid: &'a Grid,
    pub unit: Unit,
    radius: f64,
}

impl<'a> Sight<'a> {
    pub fn new(grid: &'a Grid, radius: f32, query: &GridQuery) -> Result<Self> {
        if !(0.0..=0.5).contains(&radius) {
            let message = format!(
                "the radius is {radius} cells; it must be from 0 to 0.5, and a larger unit needs a width"
            );
            return Err(Error::invalid(message));
        }
        let mut unit = Unit::default();
        unit.set(grid, query.filter, query.width)?;
        Ok(Self { grid, unit, radius: f64::from(radius).max(LEAST_RADIUS) - GRAZE })
    }

    /// The cost of the line from a point at which the unit fits, if nothing blocks it.
    pub fn cost(&self, from: Point, to: Point) -> Option<f64> {
        let (cells, line) = (&self.grid.cells, self.position(to - from));
        let (mut point, mut entered, mut mean_price) = (from, 0.0, 0.0);
        loop {
            let open = self.unit.open_around(cells, point, cells.neighbours(point));
            let shapes = if cells.lattice.is_hex { self.grid.rules.moves } else { u8::MAX };
            if members(shapes & !open).any(|wall| self.brushes(line, point + STEPS[wall] - from)) {
                return None;
            }
            let price = self.price(point);
            if point == to {
                return Some((mean_price + price * (1.0 - entered)) * self.length(to - from));
            }
            let (left, direction) = self.exit(line, point - from);
            if open >> direction & 1 == 0 {
                return None;
            }
            mean_price += price * (left - entered);
            (point, entered) = (point + STEPS[direction], left);
        }
    }

    pub fn price(&self, point: Point) -> f64 {
        2.0 * self.unit.half(self.grid.cells.kind(point)).straight as f64 / self.unit.scale
    }

    pub fn length(&self, offset: Point) -> f64 {
        f64::from(self.grid.cells.lattice.length_squared(offset)).sqrt()
    }

    /// At what share of its length a line from the origin leaves a cell, and through which edge.
    fn exit(&self, line: [f64; 2], cell: Point) -> (f64, usize) {
        let center = self.position(cell);
        members(self.grid.rules.edges()).fold((f64::INFINITY, 0), |first, direction| {
            let normal = self.position(STEPS[direction]);
            let speed = dot(line, normal);
            let share = (dot(center, normal) + 0.5) / speed;
            if speed > GRAZE && share < first.0 { (share, direction) } else { first }
        })
    }

    /// Whether the body touches a cell while its centre, which stays outside the cell, follows a
    /// line from the origin. The line's ends are cells' centres, so only corners can come too near.
    fn brushes(&self, line: [f64; 2], cell: Point) -> bool {
        let corners: &[[f64; 2]] =
            if self.grid.cells.lattice.is_hex { &HEX_CORNERS } else { &SQUARE_CORNERS };
        let (center, length_squared) = (self.position(cell), dot(line, line));
        corners.iter().any(|offset| {
            let corner = [center[0] + offset[0], center[1] + offset[1]];
            let aside = line[0] * corner[1] - line[1] * corner[0];
            (0.0..length_squared).contains(&dot(line, corner))
                && aside * aside < self.radius * self.radius * length_squared
        })
    }

    fn position(&self, offset: Point) -> [f64; 2] {
        let (q, r) = (f64::from(offset.q), f64::from(offset.r));
        if self.grid.cells.lattice.is_hex { [q + 0.5 * r, HEX_PITCH * r] } else { [q, r] }
    }
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
