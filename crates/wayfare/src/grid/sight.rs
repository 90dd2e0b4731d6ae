//! Straight lines between cells: whether a body fits along one, and what it costs.

use super::{
    Cell, Grid, GridQuery,
    lattice::Point,
    moves::HEX_PITCH,
    rules::{Direction, STEPS, has, members},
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
        let shapes = if cells.lattice.is_hex { self.grid.rules.moves } else { u8::MAX };
        let mut exits = self.exits(line);
        let (mut point, mut entered, mut mean_half) = (from, 0.0, 0.0);
        loop {
            let open = self.unit.open_around(cells, point, cells.neighbours(point));
            if members(shapes & !open).any(|wall| self.brushes(line, point + STEPS[wall] - from)) {
                return None;
            }
            let half = self.unit.half(cells.kind(point)).straight as i64 as f64;
            if point == to {
                let mean_price = 2.0 * (mean_half + half * (1.0 - entered)) / self.unit.scale;
                return Some(mean_price * self.length(to - from));
            }
            let (left, direction) = exits.cross();
            if !has(open, direction) {
                return None;
            }
            mean_half += half * (left - entered);
            (point, entered) = (point + STEPS[direction], left);
        }
    }

    pub fn price(&self, point: Point) -> f64 {
        2.0 * self.unit.half(self.grid.cells.kind(point)).straight as f64 / self.unit.scale
    }

    pub fn length(&self, offset: Point) -> f64 {
        f64::from(self.grid.cells.lattice.length_squared(offset)).sqrt()
    }

    fn exits(&self, line: [f64; 2]) -> Exits {
        let normal = |direction: usize| self.position(STEPS[direction]);
        let ahead =
            members(self.grid.rules.edges()).filter(|&edge| dot(line, normal(edge)) > GRAZE);
        let mut exits =
            Exits { directions: [0; 3], shares: [f64::INFINITY; 3], delays: [[0.0; 3]; 8] };
        for (index, edge) in ahead.enumerate() {
            let slowness = 1.0 / dot(line, normal(edge));
            (exits.directions[index], exits.shares[index]) = (edge, 0.5 * slowness);
            for step in members(self.grid.rules.edges()) {
                exits.delays[step][index] = dot(normal(step), normal(edge)) * slowness;
            }
        }
        exits
    }

    /// Whether the body touches a cell while its centre, which stays outside the cell, follows a
    /// line from the origin. The line's ends are cells' centres, so only corners can come too near.
    fn brushes(&self, line: [f64; 2], cell: Point) -> bool {
        let corners: &[[f64; 2]] =
            if self.grid.cells.lattice.is_hex { &HEX_CORNERS } else { &SQUARE_CORNERS };
        let (center, length_squared) = (self.position(cell), dot(line, line));
        let (aside, reach) = (line[0] * center[1] - line[1] * center[0], self.radius + 0.71);
        aside * aside < reach * reach * length_squared
            && corners.iter().any(|offset| {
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

/// The up to three edges by which a line can leave the cell that it is in.
struct Exits {
    directions: [Direction; 3],
    /// At what share of its length the line meets each.
    shares: [f64; 3],
    /// How each share grows with a step in each direction.
    delays: [[f64; 3]; 8],
}

impl Exits {
    /// Leaves the cell, and tells at what share of the line and in which direction.
    #[inline(always)]
    fn cross(&mut self) -> (f64, Direction) {
        let first = usize::from(self.shares[1] < self.shares[0]);
        let first = if self.shares[2] < self.shares[first] { 2 } else { first };
        let (share, direction) = (self.shares[first], self.directions[first] % 8);
        self.shares = std::array::from_fn(|edge| self.shares[edge] + self.delays[direction][edge]);
        (share, direction)
    }
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
