//! Random shapes, and distances to them.

use super::oracle::Model;
use wayfare::{Footprint, Outline, grid::Grid};

pub fn any_footprint(rng: &mut fastrand::Rng, grid: &Grid, model: &Model) -> Footprint<2> {
    let center = grid.center(model.any_cell(rng));
    let mut near = |reach: f32| center.map(|value| value + reach * (2.0 * rng.f32() - 1.0));
    let (at, corners) = (near(2.0), [(); 5].map(|()| near(12.0)));
    match rng.u8(..3) {
        0 => Footprint::circle(at, 8.0 * rng.f32()),
        1 => Footprint::rectangle(at, [20.0 * rng.f32(), 4.0 * rng.f32()], 7.0 * rng.f32()),
        _ => Footprint::polygon(corners.into_iter().take(rng.usize(2..=5))),
    }
}

/// How far a point is from a shape, seen from above: 0 inside it.
pub fn gap<const D: usize>(footprint: &Footprint<D>, point: [f32; 2]) -> f32 {
    let length = |[x, y]: [f32; 2]| (x * x + y * y).sqrt();
    let from_point = |at: &[f32; 2]| [at[0] - point[0], at[1] - point[1]];
    let corners: Vec<_> = match footprint.outline() {
        Outline::Circle { center, radius } => {
            return (length(from_point(center)) - radius).max(0.0);
        }
        Outline::Polygon(corners) => corners.iter().map(from_point).collect(),
    };
    let (mut winding, mut least) = (0, f32::MAX);
    for (a, b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let run = [b[0] - a[0], b[1] - a[1]];
        if (a[1] <= 0.0) != (b[1] <= 0.0) && a[0] - a[1] * run[0] / run[1] > 0.0 {
            winding += if run[1] > 0.0 { 1 } else { -1 };
        }
        let share = -(a[0] * run[0] + a[1] * run[1]) / (run[0] * run[0] + run[1] * run[1]);
        least = least.min(length([0, 1].map(|axis| a[axis] + share.clamp(0.0, 1.0) * run[axis])));
    }
    if winding == 0 { least } else { 0.0 }
}
