//! A disc that moves in straight lines over a grid: whether it fits, and what the line costs.

use super::{
    Grid, GridQuery,
    lattice::Point,
    moves::{HEX_PITCH, HEX_RADIUS},
    rules::{Direction, STEPS, has, members},
    unit::{MAX_WIDTH, Unit},
};
use crate::{Error, Result, geometry::Vec2};

/// Even a body of no size may not touch a wall, or it would slip between two that meet at a corner.
const LEAST_RADIUS: f64 = 1e-6;
/// A body of radius 0.5 must fit a corridor of one cell, despite rounding.
const GRAZE: f64 = 1e-9;
/// No part of a cell is further than this from its centre.
const CELL_REACH: f64 = 0.71;

const SQUARE_CORNERS: [[f64; 2]; 4] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
const HEX_CORNERS: [[f64; 2]; 6] = [
    [0.0, -HEX_RADIUS],
    [0.5, -0.5 * HEX_RADIUS],
    [0.5, 0.5 * HEX_RADIUS],
    [0.0, HEX_RADIUS],
    [-0.5, 0.5 * HEX_RADIUS],
    [-0.5, -0.5 * HEX_RADIUS],
];

/// A position: a cell, and an offset from its centre that stays within it.
pub(super) type Spot = (Point, Vec2);

pub(super) struct Disc<'a> {
    pub grid: &'a Grid,
    pub unit: Unit,
    radius: f64,
}

/// A line, measured from the centre of the cell that it starts in.
#[derive(Clone, Copy)]
struct Line {
    first: Point,
    start: Vec2,
    span: Vec2,
}

impl<'a> Disc<'a> {
    pub fn new(grid: &'a Grid, radius: f32, query: &GridQuery) -> Result<Self> {
        let most = MAX_WIDTH as f32 / 2.0;
        if !(0.0..=most).contains(&radius) {
            return Err(Error::invalid(format!(
                "the radius is {radius} cells; it must be from 0 to {most}"
            )));
        }
        let mut disc = Self {
            grid,
            unit: Unit::default(),
            radius: f64::from(radius).max(LEAST_RADIUS) - GRAZE,
        };
        disc.unit.set(grid, query.filter, query.width)?;
        Ok(disc)
    }

    /// The cost of the line between two centres, if nothing blocks it.
    pub fn cost(&self, from: Point, to: Point) -> Option<f64> {
        Some(self.mean_price((from, Vec2::ZERO), (to, Vec2::ZERO))? * self.length(to - from))
    }

    /// The mean price of the ground along a line, if nothing blocks it.
    pub fn mean_price(&self, (first, start): Spot, (last, end): Spot) -> Option<f64> {
        let cells = &self.grid.cells;
        let line = Line { first, start, span: self.position(last - first) + end - start };
        if !self.unit.fits(cells, first) {
            return None;
        }
        let mut exits = self.exits(line);
        let (mut point, mut entered, mut mean_price) = (first, 0.0, 0.0);
        loop {
            let mut open = self.unit.open_around(cells, point, cells.neighbours(point));
            if self.touches_wall_near(line, point, open) {
                return None;
            }
            // For a wide unit, fences make walls of the cells where it does not fit.
            if cells.has_fences() && !self.unit.is_wide() {
                open &= !cells.fences_at(point);
                if self.touches_fence_near(line, point) {
                    return None;
                }
            }
            let (left, direction) = exits.cross();
            mean_price += self.price(point) * (left.min(1.0) - entered);
            if left >= 1.0 {
                return Some(mean_price);
            }
            if !has(open, direction) {
                return None;
            }
            (point, entered) = (point + STEPS[direction], left);
        }
    }

    pub fn price(&self, point: Point) -> f64 {
        self.unit.price(self.grid.cells.kind(point))
    }

    pub fn length(&self, offset: Point) -> f64 {
        f64::from(self.grid.cells.lattice.length_squared(offset)).sqrt()
    }

    fn exits(&self, line: Line) -> Exits {
        let normal = |direction: Direction| self.position(STEPS[direction]);
        let ahead =
            members(self.grid.rules.edges()).filter(|&edge| line.span.dot(normal(edge)) > GRAZE);
        let mut exits =
            Exits { directions: [0; 3], shares: [f64::INFINITY; 3], delays: [[0.0; 3]; 8] };
        for (index, edge) in ahead.enumerate() {
            let slowness = 1.0 / line.span.dot(normal(edge));
            exits.directions[index] = edge;
            exits.shares[index] = (0.5 - line.start.dot(normal(edge))) * slowness;
            for step in members(self.grid.rules.edges()) {
                exits.delays[step][index] = normal(step).dot(normal(edge)) * slowness;
            }
        }
        exits
    }

    /// Whether the disc touches any wall that it could reach from within one cell of its line.
    #[inline(always)]
    fn touches_wall_near(&self, line: Line, point: Point, open: u8) -> bool {
        let is_hex = self.grid.cells.lattice.is_hex;
        if self.radius <= 0.5 {
            let neighbours = if is_hex { self.grid.rules.moves } else { u8::MAX };
            return members(neighbours & !open).any(|wall| self.touches(line, point + STEPS[wall]));
        }
        self.near(point)
            .any(|cell| !self.unit.fits(&self.grid.cells, cell) && self.touches(line, cell))
    }

    fn touches_fence_near(&self, line: Line, point: Point) -> bool {
        let cells = &self.grid.cells;
        let touches = |cell: Point| {
            let center = self.position(cell - line.first) - line.start;
            let mut fences = cells.fence_ends(cell);
            fences.any(|[a, b]| self.touches_outline(line, [center + a, center + b].into_iter()))
        };
        (self.radius > 0.5 || cells.is_near_fence(point))
            && self.near(point).filter(|&cell| cells.lattice.contains(cell)).any(touches)
    }

    /// The cells that the disc may reach from within one.
    fn near(&self, point: Point) -> impl Iterator<Item = Point> {
        let rings = ((self.radius + 2.0 * CELL_REACH) / HEX_PITCH) as i32;
        (-rings..=rings).flat_map(move |r| (-rings..=rings).map(move |q| point + Point::new(q, r)))
    }

    /// Whether the disc touches a cell that its centre stays out of.
    fn touches(&self, line: Line, cell: Point) -> bool {
        let center = self.position(cell - line.first) - line.start;
        if !is_near(center, line.span, self.radius + CELL_REACH) {
            return false;
        }
        let corners: &[[f64; 2]] =
            if self.grid.cells.lattice.is_hex { &HEX_CORNERS } else { &SQUARE_CORNERS };
        self.touches_outline(line, corners.iter().map(|&[x, y]| center + Vec2::new(x, y)))
    }

    /// Whether the disc touches an outline that its centre does not cross. The corners are measured
    /// from the start of the line.
    #[inline(always)]
    fn touches_outline(
        &self,
        line: Line,
        mut corners: impl DoubleEndedIterator<Item = Vec2> + Clone,
    ) -> bool {
        let mut previous = corners.clone().next_back().unwrap_or(Vec2::ZERO);
        corners.any(|corner| {
            let edge = std::mem::replace(&mut previous, corner) - corner;
            is_near(corner, line.span, self.radius)
                || is_near(-corner, edge, self.radius)
                || is_near(line.span - corner, edge, self.radius)
        })
    }

    fn position(&self, offset: Point) -> Vec2 {
        self.grid.cells.lattice.position(offset)
    }
}

/// Whether a point is within `reach` of a line from the origin.
#[inline(always)]
fn is_near(point: Vec2, span: Vec2, reach: f64) -> bool {
    let gap = point - point.nearest_on(Vec2::ZERO, span);
    gap.dot(gap) < reach * reach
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
