//! A tile's own coordinates, and the agent's limits in them.
//!
//! All lengths here are in cells.

use crate::{bake::Agent, geometry::Vec2};

/// What one agent can do, and the grid on which that is sampled.
#[derive(Clone, Copy, Debug)]
pub(in crate::bake) struct Rules {
    /// The side of a cell, in the level's units.
    pub(in crate::bake) cell: f64,
    /// The side of a tile.
    pub(in crate::bake) side: usize,
    /// How far past a tile the geometry that shapes it can lie.
    pub(in crate::bake) margin: usize,
    pub(super) radius: f64,
    pub(super) height: f32,
    pub(super) step: f32,
    /// The square of the cosine of the steepest walkable slope.
    pub(in crate::bake) level_enough: f32,
    /// How far a slope that is too steep can run before it is higher than a step.
    pub(super) widest_bevel: i32,
    pub(super) least_island: f64,
}

/// So that a ceiling at exactly the agent's height passes, in spite of rounding.
const ROUNDING: f32 = 0.01;
/// A stair built for the agent's step often has a trim or a nosing on top.
const TRIM: f32 = 1.05;
/// Nearer than this to a wall, an outline would follow the cells and not the wall.
pub(in crate::bake) const LEAST_RADIUS: f64 = 2.0;
/// Neighbouring samples of a finely cut slope differ by this much.
const LEAST_STEP: f32 = 0.4;
/// Past this a floor rises too far within one cell to be told from a wall.
const STEEPEST: f32 = 85.0;

impl Rules {
    pub(in crate::bake) fn new(agent: Agent, cell: f64, side: usize, least_island: f32) -> Self {
        let cells = |length: f32| f64::from(length) / cell;
        let cosine = libm::cosf((agent.slope.min(STEEPEST) + 0.02).to_radians());
        let radius = cells(agent.radius).max(LEAST_RADIUS);
        let step = (cells(agent.step) as f32 * TRIM).max(LEAST_STEP);
        Self {
            cell,
            side,
            margin: libm::ceil(radius) as usize + 2,
            radius,
            height: (cells(agent.height) as f32 - ROUNDING).max(step),
            step,
            level_enough: cosine * cosine,
            widest_bevel: (step * cosine / (1.0 - cosine * cosine).sqrt()).min(8.0) as i32 + 1,
            least_island: cells(least_island) / cell,
        }
    }

    /// How far the edge between two regions may stray from the floor's height.
    pub(super) fn edge_tolerance(&self) -> f64 {
        f64::from(self.step * 0.4).max(0.5)
    }

    /// The gap in height, in the level's units, across which such edges must still be joined.
    pub(in crate::bake) fn join_height(&self) -> f32 {
        (self.edge_tolerance() * 2.1 * self.cell) as f32
    }
}

/// A square of cells over one tile and its margin. Cell `(x, z)` spans `x..x + 1` and `z..z + 1`
/// and is sampled at its centre. The tile's sides pass through centres, so neighbours share them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub(super) rules: Rules,
    /// The cells along a side.
    pub(super) width: usize,
    origin: Vec2,
    scale: f64,
    /// The spacing of the points that outlines may have, in the level's units: a power of two.
    grain: f64,
}

impl Frame {
    pub(super) fn new(rules: Rules, tile: [i32; 2]) -> Self {
        let start = |index: i32| f64::from(index) * rules.side as f64 - rules.margin as f64 - 0.5;
        Self {
            rules,
            width: rules.side + 2 * rules.margin + 1,
            origin: Vec2::new(start(tile[0]), start(tile[1])),
            scale: 1.0 / rules.cell,
            grain: libm::ldexp(0.5, libm::frexp(rules.cell / 256.0).1),
        }
    }

    /// The cells whose centres are the low corners of the tile's squares.
    pub(super) fn inner(&self) -> std::ops::Range<usize> {
        self.rules.margin..self.rules.margin + self.rules.side
    }

    /// The coordinates of the tile's low and high sides.
    pub(super) fn sides(&self) -> [f64; 2] {
        [self.inner().start as f64 + 0.5, self.inner().end as f64 + 0.5]
    }

    /// A level's point as x, z and then height. It is rounded in the same way for every tile, so
    /// that neighbours find the same outline at their seam.
    #[inline]
    pub(super) fn local(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        let at = self.local_plan([x, z]);
        [
            round_to(at.x, 1.0 / 4096.0) as f32,
            round_to(at.y, 1.0 / 4096.0) as f32,
            (f64::from(y) * self.scale) as f32,
        ]
    }

    #[inline]
    pub(super) fn local_plan(&self, at: [f32; 2]) -> Vec2 {
        Vec2::from(at) * self.scale - self.origin
    }

    pub(super) fn world(&self, at: Vec2, height: f32) -> [f32; 3] {
        let [x, z] = ((at + self.origin) * self.rules.cell).to_f32();
        [x, (f64::from(height) * self.rules.cell) as f32, z]
    }

    /// The nearest point that an outline may have. A wall at a round number keeps it.
    pub(super) fn snapped(&self, at: Vec2) -> Vec2 {
        let at = (at + self.origin) * self.rules.cell;
        self.local_plan([round_to(at.x, self.grain) as f32, round_to(at.y, self.grain) as f32])
    }

    /// A coordinate at which `f32` is at least as coarse as it is anywhere in the frame.
    pub(super) fn magnitude(&self) -> f64 {
        2.0 * (self.origin.magnitude() + self.width as f64)
    }
}

/// The nearest multiple of a power of two.
#[inline(always)]
fn round_to(value: f64, unit: f64) -> f64 {
    let shift = 6_755_399_441_055_744.0 * unit;
    value + shift - shift
}

pub(super) fn centre(x: usize, z: usize) -> Vec2 {
    Vec2::new(f64::from(x as i32) + 0.5, f64::from(z as i32) + 0.5)
}
