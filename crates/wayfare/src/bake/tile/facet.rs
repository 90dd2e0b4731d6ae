//! A level's triangle as one tile sees it, and the cells that it touches.

use super::frame::{Frame, Rules};
use crate::{
    Kind,
    bake::{
        Surface,
        level::{Triangle, normal},
        numbering::Numbering,
        solids::OPEN,
    },
    geometry::Vec2,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Floor,
    /// Too steep, but low: floor where it joins two floors.
    Bevel,
    /// In the way where it is more than a step above a floor.
    Wall,
    /// In the way at any height.
    Obstacle,
    /// A later facet is the same, and stands for both.
    Repeat,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Facet {
    /// As x, z and height. Counter-clockwise on the ground plane if it faces up.
    pub(super) corners: [[f32; 3]; 3],
    /// Height gained per cell in x and z. Infinite if it stands upright.
    pub(super) slope: [f32; 2],
    /// Its bounds on the ground plane, and then in height.
    pub(super) low: [f32; 2],
    pub(super) high: [f32; 2],
    pub(super) bottom: f32,
    pub(super) top: f32,
    pub(super) role: Role,
    pub(super) kind: Kind,
    /// The height above which the surface that it is part of encloses anything.
    pub(super) seal: f32,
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

/// Marks each facet that a later one repeats, if there is so much overlap that it may pay.
pub(super) fn mark_repeats(facets: &mut [Facet], width: usize) {
    const DEEP: f32 = 64.0;
    let width = width as f32;
    let extent = |facet: &Facet, axis: usize| {
        greater(lesser(facet.high[axis], width) - greater(facet.low[axis], 0.0), 0.0) + 1.0
    };
    let cover: f32 = facets.iter().map(|facet| extent(facet, 0) * extent(facet, 1)).sum();
    if cover < DEEP * width * width {
        return;
    }
    let mut seen = Numbering::<10>::with_capacity(facets.len());
    for facet in facets.iter_mut().rev() {
        let (corners, rest) =
            (facet.corners.as_flattened(), (facet.role as u32) << 8 | u32::from(facet.kind));
        let key = std::array::from_fn(|place| corners.get(place).map_or(rest, |at| at.to_bits()));
        let known = seen.keys().len() as u32;
        if seen.number(key) < known {
            facet.role = Role::Repeat;
        }
    }
}

/// Unlike `f32::min`, a single instruction.
#[inline(always)]
pub(in crate::bake) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(in crate::bake) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Rounds down a number from 0 to 8,191, to within a thousandth, at a fraction of the cost of `as`.
#[inline(always)]
pub(super) fn whole(value: f32) -> usize {
    ((value + 8192.0).to_bits() >> 10 & 8191) as usize
}

#[inline(always)]
pub(super) fn plan(corner: [f32; 3]) -> Vec2 {
    Vec2::from([corner[0], corner[1]])
}

/// Whether a triangle is low across its longest side, which is no steeper than a floor. So is a
/// kerb whose road runs uphill, or one that is partly sunk.
fn is_low_band([a, b, c]: [[f32; 3]; 3], rules: &Rules) -> bool {
    let run =
        |[from, to, _]: &[[f32; 3]; 3]| (plan(*to) - plan(*from)).dot(plan(*to) - plan(*from));
    let longer = |best, next| if run(&next) > run(&best) { next } else { best };
    let longest @ [from, to, apex] = longer(longer([a, b, c], [b, c, a]), [c, a, b]);
    let (squared, climb) = (run(&longest), f64::from(to[2] - from[2]));
    let share = (plan(apex) - plan(from)).dot(plan(to) - plan(from)) / squared;
    squared >= f64::from(rules.level_enough) * (squared + climb * climb)
        && (f64::from(apex[2] - from[2]) - climb * share).abs() <= 1.5 * f64::from(rules.step)
}

impl Facet {
    /// `None` for a triangle with no area.
    #[inline(always)]
    pub(super) fn new(frame: &Frame, triangle: Triangle) -> Option<Self> {
        let [a, b, c] = triangle.corners;
        let [x, up, z] = normal(triangle.corners);
        let whole = x * x + up * up + z * z;
        if whole == 0.0 {
            return None;
        }
        let corners = [frame.local(a), frame.local(c), frame.local(b)];
        let least = |i: usize| lesser(lesser(corners[0][i], corners[1][i]), corners[2][i]);
        let most = |i: usize| greater(greater(corners[0][i], corners[1][i]), corners[2][i]);
        let (low, high, bottom, top) =
            ([least(0), least(1)], [most(0), most(1)], least(2), most(2));
        let (uprightness, rules) = (up * up.abs(), &frame.rules);
        let (role, kind) = match triangle.surface {
            Surface::Obstacle => (Role::Obstacle, 0),
            Surface::Ground(kind) if uprightness >= rules.level_enough * whole => {
                (Role::Floor, kind)
            }
            Surface::Ground(kind)
                if uprightness > 0.03 * whole
                    && (top - bottom <= rules.step || is_low_band(corners, rules)) =>
            {
                (Role::Bevel, kind)
            }
            Surface::Ground(_) => (Role::Wall, 0),
        };
        let slope = if up * up > 1e-6 * whole { [-x / up, -z / up] } else { [f32::INFINITY; 2] };
        Some(Self {
            corners,
            slope,
            low,
            high,
            bottom,
            top,
            role,
            kind,
            seal: triangle.seal / rules.cell as f32,
        })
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

    /// Whether a vertical line can enter or leave a solid through it.
    pub(super) fn is_lid(&self) -> bool {
        self.seal != OPEN && !self.is_upright()
    }

    pub(super) fn is_upright(&self) -> bool {
        self.slope[0] == f32::INFINITY
    }

    /// The ground axis along which it is longest.
    #[inline]
    pub(super) fn long_axis(&self) -> usize {
        usize::from(self.high[1] - self.low[1] > self.high[0] - self.low[0])
    }

    /// The square of the distance from a point to its bounds on the ground plane.
    #[inline(always)]
    pub(super) fn least_distance_squared(&self, at: [f32; 2]) -> f32 {
        let gap = |i: usize| greater(greater(self.low[i] - at[i], at[i] - self.high[i]), 0.0);
        gap(0) * gap(0) + gap(1) * gap(1)
    }

    #[inline(always)]
    pub(super) fn outline(&self) -> [Vec2; 3] {
        [plan(self.corners[0]), plan(self.corners[1]), plan(self.corners[2])]
    }

    /// For each side, a number that is positive if a point is on its left.
    #[inline(always)]
    fn turns(&self, at: Vec2) -> [f64; 3] {
        let [a, b, c] = self.outline().map(|corner| corner - at);
        [a.cross(b), b.cross(c), c.cross(a)]
    }

    /// 1 if it covers the point and faces up, -1 if it does and faces down, or else 0.
    pub(super) fn winding_at(&self, at: Vec2) -> i32 {
        let turns = self.turns(at);
        i32::from(turns.iter().all(|&turn| turn > 0.0))
            - i32::from(turns.iter().all(|&turn| turn < 0.0))
    }

    /// Whether a floor covers a point, be it only with a side.
    pub(super) fn bears(&self, at: Vec2) -> bool {
        self.turns(at).iter().all(|&turn| turn >= 0.0)
    }

    /// Cuts it at each whole number of ground axis `axis`, within a square of `width` cells.
    #[inline(always)]
    pub(super) fn strips(&self, axis: usize, width: usize, mut visit: impl FnMut(Strip)) {
        let last_cell = width as f32 - 0.5;
        let is_outside = |low: f32, high: f32| (high < 0.0) | (low >= width as f32);
        let cell = |at: f32| whole(lesser(greater(at, 0.0), last_cell));
        let (first_line, last_line) = (cell(self.low[axis]), cell(self.high[axis]));
        let (low, high) = (self.low[1 - axis], self.high[1 - axis]);
        if is_outside(self.low[axis], self.high[axis]) | is_outside(low, high) {
            return;
        }
        if self.high[axis] - self.low[axis] < 1.0 && first_line == last_line {
            let (bottom, top) = (self.bottom, self.top);
            return visit(Strip {
                line: first_line,
                first: cell(low),
                last: cell(high),
                bottom,
                top,
            });
        }
        let turned =
            |i: usize| [self.corners[i][axis], self.corners[i][1 - axis], self.corners[i][2]];
        let (mut a, mut b, mut c) = (turned(0), turned(1), turned(2));
        (a, b) = if b[0] < a[0] { (b, a) } else { (a, b) };
        (b, c) = if c[0] < b[0] { (c, b) } else { (b, c) };
        (a, b) = if b[0] < a[0] { (b, a) } else { (a, b) };
        let (long, early, late) = (Side::new(a, c), Side::new(a, b), Side::new(b, c));

        let section = |at: f32| long.at(at).join(if at < b[0] { &early } else { &late }.at(at));
        let mut before = if a[0] < 0.0 { section(0.0) } else { Extent::of(a) };
        let mut end = first_line as i32 as f32;
        for line in first_line..last_line + 1 {
            let start = end;
            end += 1.0;
            let after = if end < c[0] { section(end) } else { Extent::of(c) };
            let mut extent = before.join(after);
            if (b[0] >= start - 0.01) & (b[0] <= end) {
                extent = extent.join(Extent::of(b));
            }
            before = after;
            if !is_outside(extent.low[0], extent.high[0]) {
                let (first, last) = (cell(extent.low[0]), cell(extent.high[0]));
                visit(Strip { line, first, last, bottom: extent.low[1], top: extent.high[1] });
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
