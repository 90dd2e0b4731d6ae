//! The triangles that give a polygon its heights: fitted ones, or the level's own if those are fewer.

use super::{
    facet::{Facet, plan},
    frame::Frame,
    heights::{Heights, Point, SAME_FLOOR},
    relief::Relief,
    shapes::doubled_area,
};
use crate::{
    bake::numbering::Numbering,
    geometry::{Vec2, clip},
};

/// Heights that differ by less make a level floor.
pub(super) const LEVEL: f32 = 0.01;
/// A fit with no more triangles than this is kept without looking at the level's own.
const FEW: usize = 12;

pub(super) struct Polygon<'a> {
    pub(super) outline: &'a [Point],
    /// The places of the outline's points among the tile's vertices.
    pub(super) corners: &'a [u32],
    pub(super) frame: &'a Frame,
    pub(super) facets: &'a [Facet],
}

#[derive(Default)]
pub(super) struct Detail {
    relief: Relief,
    triangles: Vec<[u32; 3]>,
    /// The facets under the polygon.
    under: Vec<u32>,
    window: Vec<Vec2>,
    piece: Vec<Vec2>,
}

impl Detail {
    /// Adds to `vertices` what the triangles need. There are none if the outline says it all.
    pub(super) fn of(
        &mut self,
        polygon: &Polygon,
        heights: &Heights,
        vertices: &mut Vec<[f32; 3]>,
    ) -> &[[u32; 3]] {
        self.triangles.clear();
        self.relief.begin(heights, polygon.outline.iter().copied());
        if !self.relief.refine(heights, FEW) {
            let most =
                if self.find_facets(polygon, heights) { self.under.len() / 2 } else { usize::MAX };
            if !self.relief.refine(heights, most) {
                self.use_facets(polygon, vertices);
                return &self.triangles;
            }
        }
        let points = &self.relief.points;
        if points.len() > 3 && points.iter().any(|point| (point.1 - points[0].1).abs() >= LEVEL) {
            let (corners, first) = (polygon.corners, vertices.len() as u32);
            let index = |point: u32| {
                corners
                    .get(point as usize)
                    .map_or_else(|| first + point - corners.len() as u32, |&corner| corner)
            };
            self.triangles
                .extend(self.relief.triangles().map(|[a, b, c]| [index(a), index(b), index(c)]));
            vertices.extend(
                points[corners.len()..].iter().map(|&(at, height)| polygon.frame.world(at, height)),
            );
        }
        &self.triangles
    }

    /// Finds the facets under the polygon, and tells whether they cover it exactly once.
    fn find_facets(&mut self, polygon: &Polygon, heights: &Heights) -> bool {
        self.window.clear();
        self.window.extend(polygon.outline.iter().map(|point| point.0));
        let corners = self.window.iter().map(|corner| corner.to_f32());
        let low = corners.clone().fold([f32::MAX; 2], |[x, z], at| [x.min(at[0]), z.min(at[1])]);
        let high = corners.fold([f32::MIN; 2], |[x, z], at| [x.max(at[0]), z.max(at[1])]);
        self.under.clear();
        let mut covered = 0.0;
        for &index in &heights.facets {
            let facet = &polygon.facets[index as usize];
            if (0..2).all(|axis| facet.low[axis] < high[axis] && facet.high[axis] > low[axis]) {
                self.piece.clear();
                self.piece.extend(facet.outline());
                clip(&mut self.piece, &self.window);
                let area = doubled_area(&self.piece, |at| at);
                if area > 1e-6 && is_at_floor(facet, &self.piece, heights) {
                    covered += area;
                    self.under.push(index);
                }
            }
        }
        (covered - doubled_area(&self.window, |at| at)).abs() < 0.01
    }

    fn use_facets(&mut self, polygon: &Polygon, vertices: &mut Vec<[f32; 3]>) {
        let (mut distinct, first) =
            (Numbering::with_capacity(self.under.len()), vertices.len() as u32);
        let mut index =
            |[x, z, y]: [f32; 3]| first + distinct.number([x.to_bits(), z.to_bits(), y.to_bits()]);
        let facets = self.under.iter().map(|&facet| polygon.facets[facet as usize].corners);
        self.triangles.extend(facets.map(|[a, b, c]| [index(a), index(b), index(c)]));
        let corners = distinct.keys().iter().map(|key| key.map(f32::from_bits));
        vertices.extend(corners.map(|corner| polygon.frame.world(plan(corner), corner[2])));
    }
}

/// A facet that is the region's floor in one place may pass under it in another, as beside a ramp.
fn is_at_floor(facet: &Facet, piece: &[Vec2], heights: &Heights) -> bool {
    let middle = piece.iter().fold(Vec2::ZERO, |sum, &at| sum + at) * (1.0 / piece.len() as f64);
    let own = facet.height_at(middle.x as f32, middle.y as f32);
    heights.at(middle, |_| true).is_none_or(|floor| (floor - own).abs() < SAME_FLOOR + facet.rise())
}
