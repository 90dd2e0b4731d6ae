//! Points and directions on the ground plane.

use std::ops::{Add, Mul, Neg, Sub};

/// Maps store `f32` and compute in `f64`. Differences of stored points are then exact, and since
/// rounding keeps order, [`Vec2::cross`] of two of them never has the wrong sign.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Vec2 {
    pub(crate) x: f64,
    pub(crate) y: f64,
}

impl Vec2 {
    pub(crate) const ZERO: Self = Self::new(0.0, 0.0);

    #[inline(always)]
    pub(crate) const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive if `other` points to the left of `self`.
    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(crate) fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// The same direction with length 1.
    pub(crate) fn unit(self) -> Self {
        self * (1.0 / self.length())
    }

    /// A quarter turn to the left.
    #[inline(always)]
    pub(crate) fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub(crate) fn lerp(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    /// The larger coordinate without its sign, which sets the size of rounding errors.
    pub(crate) fn magnitude(self) -> f64 {
        self.x.abs().max(self.y.abs())
    }

    /// Whether this direction lies from `right` to `left`, which are less than a half turn apart.
    #[inline(always)]
    pub(crate) fn is_between(self, right: Self, left: Self) -> bool {
        (right.cross(self) >= 0.0) & (self.cross(left) >= 0.0)
    }

    /// What a side adds to the number of times that its outline winds round this point.
    pub(crate) fn winding(self, side: [Self; 2]) -> i32 {
        let [from, to] = side.map(|end| end - self);
        let rise = i32::from(to.y > 0.0) - i32::from(from.y > 0.0);
        if f64::from(rise) * from.cross(to) > 0.0 { rise } else { 0 }
    }

    /// The nearest point of the segment from `from` to `to`.
    #[inline]
    pub(crate) fn nearest_on(self, from: Self, to: Self) -> Self {
        let along = to - from;
        let (reach, whole) = ((self - from).dot(along), along.dot(along));
        if reach <= 0.0 {
            from
        } else if reach >= whole {
            to
        } else {
            from + along * (reach / whole)
        }
    }

    #[inline(always)]
    pub(crate) fn to_f32(self) -> [f32; 2] {
        [self.x as f32, self.y as f32]
    }
}

impl From<[f32; 2]> for Vec2 {
    #[inline(always)]
    fn from([x, y]: [f32; 2]) -> Self {
        Self::new(x.into(), y.into())
    }
}

impl Add for Vec2 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vec2 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl Neg for Vec2 {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
