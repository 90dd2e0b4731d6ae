//! Shapes drawn in an editor, and the geometry that they need.

pub(super) type Point = [f64; 2];

/// A polygon or a line.
#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub points: Vec<Point>,
    pub is_closed: bool,
}

impl Outline {
    pub fn rectangle([width, height]: Point) -> Self {
        let points = vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        Self { points, is_closed: true }
    }

    /// A rectangle whose corners are quarter ellipses: an ellipse or a capsule.
    pub fn rounded(size: Point, radii: Point) -> Self {
        const SIDES_A_CORNER: u32 = 6;
        let corners = [[1.0, 1.0], [0.0, 1.0], [0.0, 0.0], [1.0, 0.0]];
        let arcs = (0..).zip(corners).flat_map(|(quarter, corner): (u32, Point)| {
            (0..=SIDES_A_CORNER).map(move |step| {
                let quarters = f64::from(quarter) + f64::from(step) / f64::from(SIDES_A_CORNER);
                let (sin, cos) = libm::sincos(quarters * std::f64::consts::FRAC_PI_2);
                let centre = |i: usize| radii[i] + corner[i] * (size[i] - 2.0 * radii[i]);
                [centre(0) + radii[0] * cos, centre(1) + radii[1] * sin]
            })
        });
        Self { points: arcs.collect(), is_closed: true }
    }

    pub fn map(&self, change: impl Fn(Point) -> Point) -> Self {
        Self { points: self.points.iter().map(|&point| change(point)).collect(), ..*self }
    }

    pub fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let closing = self.points.last().zip(self.points.first()).filter(|_| self.is_closed);
        self.points.array_windows().copied().chain(closing.map(|(&last, &first)| [last, first]))
    }

    /// The lowest and the highest corner of the box round it.
    pub fn bounds(&self) -> [Point; 2] {
        let extreme = |pick: fn(f64, f64) -> f64| {
            [0, 1].map(|axis| self.points.iter().map(|point| point[axis]).fold(f64::NAN, pick))
        };
        [extreme(f64::min), extreme(f64::max)]
    }

    /// Where its edges cross the line at `y`, rising.
    pub fn crossings(&self, y: f64) -> Vec<f64> {
        let edges = self.edges().filter(|[a, b]| (a[1] > y) != (b[1] > y));
        let mut crossings: Vec<f64> =
            edges.map(|[a, b]| a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])).collect();
        crossings.sort_by(f64::total_cmp);
        crossings
    }
}

pub(super) fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub(super) fn subtract(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub(super) fn between([from, to]: [Point; 2], share: f64) -> Point {
    add(from, subtract(to, from).map(|delta| delta * share))
}

fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// How far along `step` it meets `edge`, from 0 to 1. Touching counts, despite rounding.
pub(super) fn crossing(step: [Point; 2], edge: [Point; 2]) -> Option<f64> {
    let (along, across) = (subtract(step[1], step[0]), subtract(edge[1], edge[0]));
    let (offset, turn) = (subtract(edge[0], step[0]), cross(along, across));
    let shares = [cross(offset, across) / turn, cross(offset, along) / turn];
    let meets =
        turn.abs() > 1e-9 && shares.iter().all(|share| (-1e-6..=1.0 + 1e-6).contains(share));
    meets.then_some(shares[0])
}

/// The part of an edge within a box.
pub(super) fn clipped(edge: [Point; 2], [low, high]: [Point; 2]) -> Option<[Point; 2]> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let share = |bound: f64| (bound - edge[0][axis]) / (edge[1][axis] - edge[0][axis]);
        let (a, b) = (share(low[axis]), share(high[axis]));
        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
    }
    (enter <= leave).then(|| [between(edge, enter), between(edge, leave)])
}

/// A map of the plane that keeps lines straight.
#[derive(Clone, Copy, Debug)]
pub(super) struct Affine {
    pub from: [Point; 3],
    pub to: [Point; 3],
}

impl Affine {
    pub fn apply(&self, point: Point) -> Point {
        let axes = |[origin, a, b]: [Point; 3]| [subtract(a, origin), subtract(b, origin)];
        let ([a, b], [to_a, to_b]) = (axes(self.from), axes(self.to));
        let offset = subtract(point, self.from[0]);
        let (along_a, along_b, area) = (cross(offset, b), cross(a, offset), cross(a, b));
        [0, 1].map(|i| self.to[0][i] + (along_a * to_a[i] + along_b * to_b[i]) / area)
    }
}
