//! The short cut for a tile that lies wholly on one plane floor.

use super::{
    BakedTile,
    facet::{Facet, Role, plan},
    frame::Frame,
};
use crate::geometry::{Vec2, sides};

/// How far a corner may be off the plane.
const PLANAR: f32 = 0.05;

/// The tile as one square, if floors of one plane and kind cover it and its margin, with nothing
/// above them.
pub(super) fn bake(frame: &Frame, facets: &[Facet]) -> Option<BakedTile> {
    let floor = facets.iter().find(|facet| facet.role == Role::Floor)?;
    let rise = |corner: &[f32; 3]| corner[2] - floor.height_at(corner[0], corner[1]);
    let is_plain = |facet: &Facet| match facet.role {
        Role::Floor => {
            facet.kind == floor.kind && facet.corners.iter().all(|c| rise(c).abs() < PLANAR)
        }
        Role::Wall | Role::Bevel => facet.corners.iter().all(|corner| rise(corner) < PLANAR),
        Role::Obstacle => false,
    };
    let floors = facets.iter().filter(|facet| facet.role == Role::Floor);
    if !facets.iter().all(is_plain) || !cover(floors, frame.width as f64) {
        return None;
    }
    let [low, high] = frame.sides();
    let mut baked = BakedTile::default();
    baked.tile.vertices.extend([[low, low], [high, low], [high, high], [low, high]].map(
        |[x, z]| frame.world(frame.snapped(Vec2::new(x, z)), floor.height_at(x as f32, z as f32)),
    ));
    baked.tile.add_polygon(&[0, 1, 2, 3], floor.kind);
    let side = (high - low) * frame.rules.cell;
    baked.area = side * side;
    Some(baked)
}

/// They cover a square if they cover one point, and each side inside it has a floor on both hands.
fn cover<'a>(floors: impl Iterator<Item = &'a Facet> + Clone, width: f64) -> bool {
    let square =
        [[0.0, 0.0], [width, 0.0], [width, width], [0.0, width]].map(|[x, z]| Vec2::new(x, z));
    let touches = |from: Vec2, to: Vec2| {
        let left = square.iter().filter(|&&corner| (to - from).cross(corner - from) > 0.0).count();
        let overlaps = |a: f64, b: f64| a.max(b) > 0.0 && a.min(b) < width;
        left % 4 != 0 && overlaps(from.x, to.x) && overlaps(from.y, to.y)
    };
    let key = |corner: [f32; 3]| [corner[0].to_bits(), corner[1].to_bits()];
    let inner = floors.clone().flat_map(|floor| sides(&floor.corners));
    let inner = inner.filter(|&(from, to)| touches(plan(from), plan(to)));
    let (mut forward, mut backward): (Vec<_>, Vec<_>) =
        inner.map(|(from, to)| ([key(from), key(to)], [key(to), key(from)])).unzip();
    forward.sort_unstable();
    backward.sort_unstable();
    let probe = Vec2::new(width * 0.438_721, width * 0.561_937);
    forward == backward && floors.into_iter().any(|floor| floor.winding_at(probe) > 0)
}
