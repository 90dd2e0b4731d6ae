//! The short cut for a tile in which every surface is a plane that spans it.

use super::{
    BakedTile,
    enclosure::{SPOTS, are_in_solids},
    facet::{Facet, Role, plan},
    frame::{Frame, Rules},
};
use crate::{
    geometry::{Vec2, sides},
    sort::Sort,
};

/// How far a corner may be off its plane.
const PLANAR: f32 = 0.05;
/// A tile with more is surely not plain, and is given up on early.
const MOST_PLANES: usize = 32;

/// Facets of one plane, role and kind that face the same way.
struct Sheet<'a> {
    facets: Vec<&'a Facet>,
    /// At the corners of the frame.
    heights: [f32; 4],
}

fn square([low, high]: [f64; 2]) -> [Vec2; 4] {
    [[low, low], [high, low], [high, high], [low, high]].map(|[x, z]| Vec2::new(x, z))
}

fn height(facet: &Facet, at: Vec2) -> f32 {
    facet.height_at(at.x as f32, at.y as f32)
}

/// One square for each floor that has room, or `None` if the tile is not plain.
pub(super) fn bake(frame: &Frame, facets: &[Facet]) -> Option<BakedTile> {
    let sheets = sheets(frame, facets)?;
    let (corners, mut baked) = (square(frame.sides()), BakedTile::default());
    let side = frame.rules.side as f64 * frame.rules.cell;
    for sheet in sheets.iter().filter(|sheet| sheet.facets[0].role == Role::Floor) {
        baked.level_area += side * side;
        let others = sheets.iter().filter(|other| !std::ptr::eq(*other, sheet));
        let rooms = others.map(|other| sheet.has_room_under(other, &frame.rules));
        if !rooms.collect::<Option<Vec<bool>>>()?.into_iter().all(|has_room| has_room) {
            continue;
        }
        let (floor, inside) = (sheet.facets[0], corners[0].lerp(corners[2], 0.5));
        baked.roomy_area += side * side;
        let spot = (inside, height(floor, inside) + frame.rules.step);
        if are_in_solids(facets, [[spot; SPOTS]].into_iter())[0] {
            baked.enclosed_area += side * side;
            continue;
        }
        let first = baked.tile.vertices.len() as u32;
        baked
            .tile
            .vertices
            .extend(corners.map(|at| frame.world(frame.snapped(at), height(floor, at))));
        baked.tile.add_polygon(&[first, first + 1, first + 2, first + 3], floor.kind);
        baked.area += side * side;
    }
    Some(baked)
}

/// All that is not below every floor, if it is all sheets that cover the frame.
fn sheets<'a>(frame: &Frame, facets: &'a [Facet]) -> Option<Vec<Sheet<'a>>> {
    let floors = facets.iter().filter(|facet| facet.role == Role::Floor);
    let lowest = floors.fold(f32::MAX, |lowest, floor| lowest.min(floor.bottom));
    let matters = |facet: &&Facet| facet.role != Role::Wall || facet.top > lowest + PLANAR;
    let corners = square([0.0, frame.width as f64]);
    let mut sheets: Vec<Sheet> = Vec::new();
    for facet in facets.iter().filter(matters) {
        if facet.is_upright() || sheets.len() > MOST_PLANES {
            return None;
        }
        match sheets.iter_mut().find(|sheet| sheet.holds(facet)) {
            Some(sheet) => sheet.facets.push(facet),
            None => sheets
                .push(Sheet { facets: vec![facet], heights: corners.map(|at| height(facet, at)) }),
        }
    }
    sheets.iter().all(|sheet| sheet.covers(corners)).then_some(sheets)
}

impl Sheet<'_> {
    fn holds(&self, facet: &Facet) -> bool {
        let first = self.facets[0];
        let is_on_plane = |&[x, z, y]: &[f32; 3]| (y - first.height_at(x, z)).abs() < PLANAR;
        let faces_up = |facet: &Facet| {
            let [a, b, c] = facet.outline();
            (b - a).cross(c - a) > 0.0
        };
        (facet.role, facet.kind) == (first.role, first.kind)
            && facet.corners.iter().all(is_on_plane)
            && faces_up(facet) == faces_up(first)
    }

    /// `None` if the answer is not the same all over the frame, or not a simple one.
    fn has_room_under(&self, other: &Self, rules: &Rules) -> Option<bool> {
        let gaps = [0, 1, 2, 3].map(|corner| other.heights[corner] - self.heights[corner]);
        let are = |low: f32, high: f32| gaps.iter().all(|&gap| gap >= low && gap < high);
        // The highest of the heights that are out of the way, and the lowest of those that are in it.
        let [clear, closed] = match other.facets[0].role {
            Role::Wall => [rules.step, rules.step + 2.0],
            Role::Floor | Role::Bevel | Role::Obstacle | Role::Repeat => [-2.0, PLANAR],
        };
        let is_below =
            are(f32::MIN, clear) || other.facets[0].role == Role::Floor && are(f32::MIN, -PLANAR);
        let is_clear = is_below || are(rules.height, f32::MAX);
        (is_clear || are(closed, rules.height)).then_some(is_clear)
    }

    /// It covers a square if it covers one point, and each side inside has a facet on both hands.
    fn covers(&self, square: [Vec2; 4]) -> bool {
        let width = square[2].x;
        let touches = |from: Vec2, to: Vec2| {
            let left =
                square.iter().filter(|&&corner| (to - from).cross(corner - from) > 0.0).count();
            let overlaps = |a: f64, b: f64| a.max(b) > 0.0 && a.min(b) < width;
            left % 4 != 0 && overlaps(from.x, to.x) && overlaps(from.y, to.y)
        };
        let key = |corner: [f32; 3]| [corner[0].to_bits(), corner[1].to_bits()];
        let inner = self.facets.iter().flat_map(|facet| sides(&facet.corners));
        let inner = inner.filter(|&(from, to)| touches(plan(from), plan(to)));
        let (mut forward, mut backward): (Vec<_>, Vec<_>) =
            inner.map(|(from, to)| ([key(from), key(to)], [key(to), key(from)])).unzip();
        forward.order();
        backward.order();
        let probe = Vec2::new(width * 0.438_721, width * 0.561_937);
        forward == backward && self.facets.iter().any(|facet| facet.winding_at(probe) != 0)
    }
}
