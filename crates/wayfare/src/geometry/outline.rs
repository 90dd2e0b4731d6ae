//! Regions of the plane with whole-number corners: joining, subtracting, shrinking and cutting up.

use super::{Vec2, doubled_area, sides};
use crate::sort::Sort;
use i_overlay::{
    core::{fill_rule::FillRule, overlay::Overlay, overlay_rule::OverlayRule, simplify::Simplify},
    i_float::int::point::IntPoint,
    string::slice::IntSlice,
};
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_2, PI};

type Point = IntPoint<i32>;
type Contour = Vec<Point>;

/// The finest square lattice whose points are all exact as `f32`, so that outlines which do not
/// cross on it still do not when they are stored.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Lattice {
    pub(crate) spacing: f64,
}

impl Lattice {
    /// For results with coordinates up to `kept`, made from shapes that reach `cut_off`.
    pub(crate) fn new(kept: f64, cut_off: f64) -> Self {
        let largest = kept.max(cut_off / 16.0).max(1e-6);
        Self { spacing: libm::ldexp(1.0, libm::frexp(largest).1 - f32::MANTISSA_DIGITS as i32) }
    }

    /// Whether some of a polygon has no width on it, or next to none, and so is lost from its region.
    pub(crate) fn flattens(self, polygon: &[[f32; 2]]) -> bool {
        let perimeter = |ring: &[Vec2]| sides(ring).map(|(a, b)| a.distance(b)).sum::<f64>();
        let given = perimeter(&polygon.iter().map(|&at| at.into()).collect::<Vec<_>>());
        let (mut kept, mut area) = (0.0, 0.0);
        for contour in Region::new(self, [polygon]).contours {
            let ring: Vec<Vec2> = contour.into_iter().map(|point| self.place(point)).collect();
            (kept, area) = (kept + perimeter(&ring), area + doubled_area(&ring) / 2.0);
        }
        given - kept > 4.0 * self.spacing * polygon.len() as f64 || area <= self.spacing * given
    }

    /// The widest gap that rounding can open between a corner and a slanted side that it lay on.
    pub(crate) fn seam(self) -> f64 {
        3.0 * self.spacing
    }

    /// The nearest of its points.
    pub(crate) fn round(self, point: [f32; 2]) -> [f32; 2] {
        point.map(|value| (libm::round(f64::from(value) / self.spacing) * self.spacing) as f32)
    }

    fn snap(self, point: Vec2) -> Point {
        let whole = |value: f64| libm::round(value / self.spacing) as i32;
        Point::new(whole(point.x), whole(point.y))
    }

    fn place(self, point: Point) -> Vec2 {
        Vec2::new(point.x.into(), point.y.into()) * self.spacing
    }
}

/// Outlines with the region on their left.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    lattice: Lattice,
    contours: Vec<Contour>,
}

impl Region {
    /// All that polygons of either winding cover. They may overlap, and cross themselves.
    pub(crate) fn new<'a>(
        lattice: Lattice,
        polygons: impl IntoIterator<Item = &'a [[f32; 2]]>,
    ) -> Self {
        let simple = |polygon: &[[f32; 2]]| {
            let contour: Contour = polygon.iter().map(|&at| lattice.snap(at.into())).collect();
            contour.simplify(FillRule::NonZero, Default::default())
        };
        Self { lattice, contours: polygons.into_iter().flat_map(simple).flatten().collect() }
    }

    /// All within `radius` of some chains of segments, as [`Region::shrunk`] draws it.
    pub(crate) fn along<'a>(
        lattice: Lattice,
        chains: impl IntoIterator<Item = &'a [[f32; 2]]>,
        radius: f64,
        corner_vertices: u32,
    ) -> Self {
        let mut contours = Vec::new();
        for ends in chains.into_iter().flat_map(|chain| chain.windows(2)) {
            let ring = [ends[0], ends[1]].map(|end| lattice.snap(end.into()));
            if ring[0] != ring[1] {
                contours.extend(margin(lattice, &ring, radius, corner_vertices));
            }
        }
        Self { lattice, contours }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.contours.is_empty()
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        let shapes = Overlay::from_subj_and_clip(&self.contours, &other.contours)
            .overlay(OverlayRule::Difference, FillRule::NonZero);
        Self { lattice: self.lattice, contours: shapes.into_iter().flatten().collect() }
    }

    /// The points at least `radius` inside a result of [`Region::without`]. Round a corner, a
    /// polygon with `corner_vertices` to a right angle stands for the arc, and lies outside it.
    pub(crate) fn shrunk(&self, radius: f64, corner_vertices: u32) -> Self {
        if radius < self.lattice.spacing {
            return self.clone();
        }
        let strips = |ring: &Contour| margin(self.lattice, ring, radius, corner_vertices);
        let contours = self.contours.iter().flat_map(strips).collect();
        self.without(&Self { lattice: self.lattice, contours })
    }

    /// Cuts the region along `lines`. Gives the faces' distinct points, and their edges with the
    /// face on the left.
    pub(crate) fn faces(&self, lines: &[[Vec2; 2]]) -> (Vec<Vec2>, Vec<[u32; 2]>) {
        let snapped = lines.iter().map(|line| line.map(|end| self.lattice.snap(end)));
        let lines: Vec<[Point; 2]> = snapped.filter(|line| line[0] != line[1]).collect();
        let contours = if lines.is_empty() {
            self.contours.clone()
        } else {
            self.contours.slice_by_lines(&lines, FillRule::NonZero).into_iter().flatten().collect()
        };
        let mut points = contours.concat();
        points.order();
        points.dedup();
        let index = |point: Point| points.partition_point(|&other| other < point) as u32;
        let edges = contours.iter().flat_map(|ring| sides(ring));
        let edges = edges.map(|(from, to)| [index(from), index(to)]).collect();
        (points.iter().map(|&point| self.lattice.place(point)).collect(), edges)
    }
}

/// A strip to the left of each side of a ring, with the wedge that rounds the corner after it.
fn margin(lattice: Lattice, ring: &[Point], radius: f64, corner_vertices: u32) -> Vec<Contour> {
    let at = |index: usize| lattice.place(ring[index % ring.len()]);
    let normal = |index: usize| (at(index + 1) - at(index)).unit().left();
    let arcs: Vec<Vec<Vec2>> =
        (0..ring.len()).map(|i| arc(normal(i), normal(i + 1), corner_vertices).collect()).collect();
    let strip = |index: usize| {
        let (start, end, outward) = (at(index), at(index + 1), normal(index));
        let first = arcs[(index + ring.len() - 1) % ring.len()].last().unwrap_or(&outward);
        let wedge = if arcs[index].is_empty() { &[outward][..] } else { &arcs[index] };
        let wedge = wedge.iter().rev().map(|&offset| end + offset * radius);
        let outline = [start + *first * radius, start, end].into_iter().chain(wedge);
        outline.map(|point| lattice.snap(point)).collect()
    };
    (0..ring.len()).map(strip).collect()
}

/// A convex counter-clockwise ring, or a segment, grown by `radius` as [`Region::shrunk`] would.
pub(crate) fn grown(ring: &[Vec2], radius: f64, corner_vertices: u32) -> Vec<Vec2> {
    let mut outline = Vec::with_capacity(ring.len() + 4 * corner_vertices as usize);
    let normal = |from: Vec2, to: Vec2| (to - from).unit().left();
    let mut before = normal(ring[0], ring[ring.len() - 1]);
    for (index, &at) in ring.iter().enumerate().rev() {
        let after = normal(at, ring[index.checked_sub(1).unwrap_or(ring.len() - 1)]);
        outline.extend(arc(before, after, corner_vertices).map(|offset| at + offset * radius));
        before = after;
    }
    outline.reverse();
    outline
}

/// The vertices of a polygon round the unit circle, clockwise from its side with the normal `from`
/// to that with `to`. There are none if that is more than a half turn.
fn arc(from: Vec2, to: Vec2, corner_vertices: u32) -> impl Iterator<Item = Vec2> {
    let turn = if from == -to { PI } else { libm::atan2(to.cross(from), to.dot(from)) };
    // The allowance keeps a right angle that was rounded from taking one more vertex.
    let count = libm::ceil(turn / FRAC_PI_2 * f64::from(corner_vertices) * 0.999);
    let half_step = turn / count / 2.0;
    let reach = 1.0 / libm::cos(half_step);
    let vertex = move |index: i32| {
        let (sine, cosine) = libm::sincos(half_step * f64::from(2 * index + 1));
        (from * cosine - from.left() * sine) * reach
    };
    (0..count as i32).map(vertex)
}
