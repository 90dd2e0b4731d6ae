//! Between the user's points, in 2D or with Y up, and stored ones.

use crate::{Error, Result};

/// A point as it is stored: the two ground axes, then height.
pub(crate) type Point = [f32; 3];

/// No coordinate or size may be larger.
pub(crate) const LARGEST: f32 = 1e9;

/// Adding zero turns -0 into 0, so that equal points have equal bits.
#[inline(always)]
pub(crate) fn inward<const D: usize>(point: [f32; D]) -> Point {
    const { assert!(D == 2 || D == 3, "a map has two or three dimensions") };
    [point[0] + 0.0, point[D - 1] + 0.0, if D == 3 { point[1] + 0.0 } else { 0.0 }]
}

#[inline(always)]
pub(crate) fn outward<const D: usize>(point: Point) -> [f32; D] {
    let order = if D == 3 { [0, 2, 1] } else { [0, 1, 2] };
    std::array::from_fn(|axis| point[order[axis]])
}

#[inline(always)]
pub(crate) fn is_in_range(coordinates: &[f32]) -> bool {
    coordinates.iter().all(|value| value.abs() <= LARGEST)
}

/// [`inward`] for a point that the user calls `what`.
#[inline(always)]
pub(crate) fn checked<const D: usize>(what: &str, point: [f32; D]) -> Result<Point> {
    if is_in_range(&point) {
        return Ok(inward(point));
    }
    Err(out_of_range(what, &point))
}

#[cold]
#[inline(never)]
fn out_of_range(what: &str, point: &[f32]) -> Error {
    Error::invalid(format!("{what} {point:?} must have coordinates within ±{LARGEST:e}"))
}

/// Passes on a size that is not negative and not too large.
pub(crate) fn checked_size(what: &str, size: f32) -> Result<f32> {
    if (0.0..=LARGEST).contains(&size) {
        return Ok(size);
    }
    Err(Error::invalid(format!("{what} is {size}; it must be from 0 to {LARGEST:e}")))
}

/// The distance in space.
pub(crate) fn distance<const D: usize>(from: [f32; D], to: [f32; D]) -> f64 {
    let squared = |(&a, b): (&f32, f32)| {
        let gap = f64::from(b) - f64::from(a);
        gap * gap
    };
    from.iter().zip(to).map(squared).sum::<f64>().sqrt()
}
