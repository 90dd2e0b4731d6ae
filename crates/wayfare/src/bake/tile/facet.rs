//! A level's triangle as one tile sees it, and the cells that it touches.

use super::frame::Frame;
use crate::{
    Kind,
    bake::{
        Surface,
        level::{Triangle, normal},
    },
    geometry::Vec2,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Floor,
    /// Too steep, but no higher than a step: floor where it joins two floors.
    Bevel,
    /// In the way where it is more than a step above a floor.
    Wall,
    /// In the way at any height.
    Obstacle,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    /// As x, z and height. Counter-clockwise on the ground plane if it faces up.
    pub(super) corners: [[f32; 3]; 3],
    /// Height gained per cell in x and z. Infinite if it stands upright.
    pub(super) slope: [f32; 2],
    pub(super) bottom: f32,
    pub(super) top: f32,
    pub(super) role: Role,
    pub(super) kind: Kind,
    pub(super) is_of_solid: bool,
}

/// The part of a facet within one row or column of cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub(super) line: usize,
    pub(super) first: usize,
    pub(super) last: usize,
    pub(super) bottom: f32,
    pub(super) top: f32,
}

/// Unlike `f32::min`, a single instruction.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(super) fn plan(corner: [f32; 3]) -> Vec2 {
    Vec2::from([corner[0], corner[1]])
}

impl Facet {
    /// `None` for a triangle with no area.
    #[inline]
    pub(super) fn new(frame: &Frame, triangle: Triangle) -> Option<Self> {
        let [a, b, c] = triangle.corners;
        let [x, up, z] = normal(triangle.corners);
        let whole = x * x + up * up + z * z;
        if whole == 0.0 {
            return None;
        }
        let corners = [frame.local(a), frame.local(c), frame.local(b)];
        let bottom = lesser(lesser(corners[0][2], corners[1][2]), corners[2][2]);
        let top = greater(greater(corners[0][2], corners[1][2]), corners[2][2]);
        let (uprightness, rules) = (up * up.abs(), &frame.rules);
        let (role, kind) = match triangle.surface {
            Surface::Obstacle => (Role::Obstacle, 0),
            Surface::Ground(kind) if uprightness >= rules.level_enough * whole => {
                (Role::Floor, kind)
            }
            Surface::Ground(kind) if uprightness > 0.03 * whole && top - bottom <= rules.step => {
                (Role::Bevel, kind)
            }
            Surface::Ground(_) => (Role::Wall, 0),
        };
        let slope = if up * up > 1e-6 * whole { [-x / up, -z / up] } else { [f32::INFINITY; 2] };
        Some(Self { corners, slope, bottom, top, role, kind, is_of_solid: triangle.is_of_solid })
    }

    /// The height of its plane.
    #[inline(always)]
    pub(super) fn height_at(&self, x: f32, z: f32) -> f32 {
        let anchor = self.corners[0];
        anchor[2] + self.slope[1] * (z - anchor[1]) + self.slope[0] * (x - anchor[0])
    }

    /// How much it rises within one cell.
    #[inline(always)]
    pub(super) fn rise(&self) -> f32 {
        lesser(self.slope[0].abs() + self.slope[1].abs(), self.top - self.bottom)
    }

    pub(super) fn is_upright(&self) -> bool {
        self.slope[0] == f32::INFINITY
    }

    /// The ground axis along which it is longest.
    #[inline]
    pub(super) fn long_axis(&self) -> usize {
        let [a, b, c] = self.corners;
        let extent =
            |i: usize| greater(greater(a[i], b[i]), c[i]) - lesser(lesser(a[i], b[i]), c[i]);
        usize::from(extent(1) > extent(0))
    }

    /// 1 if it covers the point and faces up, -1 if it does and faces down, or else 0.
    pub(super) fn winding_at(&self, at: Vec2) -> i32 {
        let [a, b, c] = self.corners.map(|corner| plan(corner) - at);
        let turns = [a.cross(b), b.cross(c), c.cross(a)];
        i32::from(turns.iter().all(|&turn| turn > 0.0))
            - i32::from(turns.iter().all(|&turn| turn < 0.0))
    }

    /// Cuts it at each whole number of ground axis `axis`, within a square of `width` cells.
    #[inline(always)]
    pub(super) fn strips(&self, axis: usize, width: usize, mut visit: impl FnMut(Strip)) {
        let [mut a, mut b, mut c] = self.corners.map(|p| [p[axis], p[1 - axis], p[2]]);
        (a, b) = if b[0] < a[0] { (b, a) } else { (a, b) };
        (b, c) = if c[0] < b[0] { (c, b) } else { (b, c) };
        (a, b) = if b[0] < a[0] { (b, a) } else { (a, b) };
        let limit = width as f32;
        if c[0] < 0.0 || a[0] >= limit {
            return;
        }
        let (long, early, late) = (Side::new(a, c), Side::new(a, b), Side::new(b, c));
        let section =
            |at: f32| long.at(at).join(if at < b[0] { early.at(at) } else { late.at(at) });
        let mut before = if a[0] < 0.0 { section(0.0) } else { Extent::of(a) };
        let last_line = lesser(c[0], limit - 1.0) as i32;
        for line in a[0].max(0.0) as i32..last_line + 1 {
            let end = (line + 1) as f32;
            let after = if end < c[0] { section(end) } else { Extent::of(c) };
            let mut extent = before.join(after);
            if b[0] >= line as f32 && b[0] <= end {
                extent = extent.join(Extent::of(b));
            }
            before = after;
            if extent.high[0] >= 0.0 && extent.low[0] < limit {
                visit(Strip {
                    line: line as usize,
                    first: greater(extent.low[0], 0.0) as i32 as usize,
                    last: lesser(extent.high[0], limit - 1.0) as i32 as usize,
                    bottom: extent.low[1],
                    top: extent.high[1],
                });
            }
        }
    }
}

/// Ranges along a strip and in height.
#[derive(Clone, Copy)]
struct Extent {
    low: [f32; 2],
    high: [f32; 2],
}

impl Extent {
    #[inline(always)]
    fn of(point: [f32; 3]) -> Self {
        Self { low: [point[1], point[2]], high: [point[1], point[2]] }
    }

    #[inline(always)]
    fn join(self, other: Self) -> Self {
        Self {
            low: [lesser(self.low[0], other.low[0]), lesser(self.low[1], other.low[1])],
            high: [greater(self.high[0], other.high[0]), greater(self.high[1], other.high[1])],
        }
    }
}

struct Side {
    start: [f32; 3],
    rate: [f32; 2],
}

impl Side {
    #[inline(always)]
    fn new(start: [f32; 3], end: [f32; 3]) -> Self {
        let scale = 1.0 / greater(end[0] - start[0], 1e-12);
        Self { start, rate: [(end[1] - start[1]) * scale, (end[2] - start[2]) * scale] }
    }

    #[inline(always)]
    fn at(&self, at: f32) -> Extent {
        let run = at - self.start[0];
        Extent::of([at, self.start[1] + run * self.rate[0], self.start[2] + run * self.rate[1]])
    }
}
