//! Lines of sight on a grid, between cells or between world positions.

use std::collections::BTreeSet;

use super::{
    Cell, Grid, GridQuery, Moves,
    disc::{Disc, Spot},
    lattice::Point,
    moves::HEX_PITCH,
    rules::{Rules, STEPS, has, members},
};
use crate::{
    Filter, Result, Sight,
    geometry::{Vec2, coordinates::inward},
    map::{self, Body, Navigator},
};

/// World positions are rounded, so a disc may overlap a wall by this much of a cell.
const ROUNDING: f32 = 1e-3;
/// Corners lie at least this far from walls, which even a point may not touch.
const LEAST_GAP: f32 = 0.01;

impl Grid {
    /// Whether a disc can move in a straight line between two cells' centres. Its `radius` is in
    /// cells; a wide unit keeps it round the centre of each cell that it covers. Terrain that the
    /// query's filter forbids blocks the line, as walls do.
    pub fn line_of_sight(
        &self,
        from: Cell,
        to: Cell,
        radius: f32,
        query: &GridQuery,
    ) -> Result<bool> {
        let (from, to) = (self.locate("start", from)?, self.locate("goal", to)?);
        Ok(Disc::new(self, radius, query)?.cost(from, to).is_some())
    }

    /// [`line_of_sight`](Self::line_of_sight) between any world positions. The radius is in cells.
    pub fn sight(&self, radius: f32, query: &GridQuery) -> Result<GridSight<'_>> {
        let forgiven = if radius > ROUNDING { radius - ROUNDING } else { radius };
        Ok(GridSight { disc: Disc::new(self, forgiven, query)?, radius })
    }
}

/// A body on a grid, which tells where it can walk in a straight line.
pub struct GridSight<'a> {
    disc: Disc<'a>,
    radius: f32,
}

impl GridSight<'_> {
    /// The world positions at which the body rounds the corners of walls and fences.
    pub fn corners(&self) -> Vec<[f32; 2]> {
        let cells = &self.disc.grid.cells;
        if !cells.lattice.is_hex {
            return self.corners_by_cell();
        }
        let mut corners = if cells.has_fences() { self.corners_by_cell() } else { Vec::new() };
        for point in cells.lattice.points().filter(|&point| self.disc.unit.fits(cells, point)) {
            self.add_hex_tips(point, &mut corners);
        }
        let mut seen = BTreeSet::new();
        corners.retain(|corner| seen.insert(corner.map(f32::to_bits)));
        corners
    }

    /// Adds the tips of the walls, grown by the radius, that point between a hex and its later
    /// neighbours. Centres will not do: a body between two tips may see none that leads on.
    fn add_hex_tips(&self, point: Point, corners: &mut Vec<[f32; 2]>) {
        let Disc { grid, unit, .. } = &self.disc;
        let open = unit.open_around(&grid.cells, point, grid.cells.neighbours(point));
        let center = |point| grid.center(grid.cells.lattice.cell(point));
        // The tip for a radius of a quarter lies midway between the two open hexes.
        let share = (0.25 - self.radius.max(LEAST_GAP)) * 4.0 / 3.0;
        for way in members(grid.rules.moves & open).filter(|&way| way >= STEPS.len() / 2) {
            let pair = [point, point + STEPS[way]].map(center);
            for side in grid.rules.branches[way].into_iter().filter(|&side| !has(open, side)) {
                let wall = center(point + STEPS[side]);
                let tip = [0, 1].map(|axis| {
                    let middle = 0.5 * (pair[0][axis] + pair[1][axis]);
                    middle + (wall[axis] - middle) * share
                });
                if self.is_clear(tip, tip) {
                    corners.push(tip);
                } else if self.is_clear(pair[0], pair[1]) {
                    corners.extend(pair);
                }
            }
        }
    }

    /// The cells beyond the corners, moved out as far as a wide body needs.
    fn corners_by_cell(&self) -> Vec<[f32; 2]> {
        let (grid, lattice) = (self.disc.grid, &self.disc.grid.cells.lattice);
        // So far from the wall's centre, the line to the next corner clears the wall.
        let (ring, walls, distance) = if lattice.is_hex {
            (grid.rules, grid.rules.moves, (self.radius + 0.58) / HEX_PITCH as f32)
        } else {
            (Rules::of(Moves::Eight), Rules::of(Moves::Eight).long, self.radius + 0.5)
        };
        let mut corners: Vec<[f32; 2]> = Vec::new();
        for point in lattice.points().filter(|&point| self.disc.unit.fits(&grid.cells, point)) {
            let open = self.disc.unit.open_around(&grid.cells, point, grid.cells.neighbours(point));
            // The gap between two fences on hexes is so narrow that only centres are sure to see it.
            if lattice.is_hex && grid.cells.is_near_fence(point) {
                let center = grid.center(lattice.cell(point));
                corners.extend(self.is_clear(center, center).then_some(center));
            }
            let is_rounded = |&wall: &usize| {
                !has(open, wall) && ring.branches[wall].iter().all(|&side| has(open, side))
                    || grid.cells.has_fences() && grid.cells.rounds_fence(ring, point, wall)
            };
            let beyond = if grid.cells.is_near_fence(point) { walls } else { walls & !open };
            for wall in members(beyond).filter(is_rounded) {
                let [own, theirs] =
                    [point, point + STEPS[wall]].map(|point| grid.center(lattice.cell(point)));
                let corner = [0, 1]
                    .map(|axis| own[axis] + (own[axis] - theirs[axis]) * (distance - 1.0).max(0.0));
                corners.extend(
                    (corners.last() != Some(&corner) && self.is_clear(corner, corner))
                        .then_some(corner),
                );
            }
        }
        corners
    }

    fn spot(&self, position: [f32; 2]) -> Option<Spot> {
        let grid = self.disc.grid;
        let (cell, (_, spacing)) = (grid.cell_at(position)?, grid.placement());
        let center = grid.center(cell);
        let [x, y] = [0, 1].map(|axis| f64::from((position[axis] - center[axis]) / spacing[axis]));
        let point = grid.cells.lattice.point(cell)?;
        Some((point, if grid.cells.lattice.transposed { Vec2::new(y, x) } else { Vec2::new(x, y) }))
    }
}

impl Sight<2> for GridSight<'_> {
    fn is_clear(&self, from: [f32; 2], to: [f32; 2]) -> bool {
        self.spot(from)
            .zip(self.spot(to))
            .is_some_and(|(from, to)| self.disc.mean_price(from, to).is_some())
    }

    fn is_walkable_when_empty(&self, from: [f32; 2], to: [f32; 2]) -> bool {
        let ghost = Body { radius: 0.0, height: 0.0, filter: Filter::NONE, is_ghost: true };
        let from = map::Spot::near(inward(from));
        Navigator::is_clear(self.disc.grid, ghost, from, inward(to))
    }
}
