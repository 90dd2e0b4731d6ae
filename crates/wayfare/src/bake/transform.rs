//! Where a shape is in a level.

/// Any mix of moving, turning, scaling and mirroring. Mirrored shapes keep their outside out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the three axes go, and then the origin.
    columns: [[f64; 3]; 4],
}

impl Transform {
    /// Leaves a shape as it is.
    pub const IDENTITY: Self =
        Self { columns: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [0.0; 3]] };

    /// Stands up a right-handed model whose Z is up: `(x, y, z)` becomes `(x, z, -y)`.
    pub const Z_UP: Self =
        Self { columns: [[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0], [0.0; 3]] };

    /// Moves the origin to a point.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        let [x, y, z, _] = Self::IDENTITY.columns;
        Self { columns: [x, y, z, position.into().map(f64::from)] }
    }

    /// Scales along each axis. A negative factor mirrors.
    pub fn scaling(factors: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = factors.into().map(f64::from);
        Self { columns: [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z], [0.0; 3]] }
    }

    /// Turns by a quaternion `[x, y, z, w]` of any length but zero.
    pub fn rotation(quaternion: impl Into<[f32; 4]>) -> Self {
        let [x, y, z, w] = quaternion.into().map(f64::from);
        let s = 2.0 / (x * x + y * y + z * z + w * w);
        let columns = [
            [1.0 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)],
            [s * (x * y - z * w), 1.0 - s * (x * x + z * z), s * (y * z + x * w)],
            [s * (x * z + y * w), s * (y * z - x * w), 1.0 - s * (x * x + y * y)],
            [0.0; 3],
        ];
        Self { columns }
    }

    /// Turns about the Y axis, from +Z toward +X.
    pub fn turning(degrees: f32) -> Self {
        let (sine, cosine) = libm::sincos(f64::from(degrees).to_radians());
        Self { columns: [[cosine, 0.0, -sine], [0.0, 1.0, 0.0], [sine, 0.0, cosine], [0.0; 3]] }
    }

    /// This transform, and after it `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let [x, y, z, origin] = self.columns;
        let [x, y, z] = [x, y, z].map(|axis| next.combine(axis, 0.0));
        Self { columns: [x, y, z, next.combine(origin, 1.0)] }
    }

    /// Where a point goes.
    pub fn apply(&self, point: impl Into<[f32; 3]>) -> [f32; 3] {
        let [x, y, z] = point.into();
        let [x, y, z] = self.combine([x.into(), y.into(), z.into()], 1.0);
        [x as f32, y as f32, z as f32]
    }

    #[inline]
    fn combine(&self, [x, y, z]: [f64; 3], origin: f64) -> [f64; 3] {
        let [a, b, c, d] = &self.columns;
        let along = |axis: usize| a[axis] * x + b[axis] * y + c[axis] * z + d[axis] * origin;
        [along(0), along(1), along(2)]
    }

    pub(super) fn mirrors(&self) -> bool {
        let [a, b, c, _] = self.columns;
        let term = |i: usize, j: usize, k: usize| a[i] * (b[j] * c[k] - b[k] * c[j]);
        term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1) < 0.0
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// From the columns of a matrix, as glTF and glam store it. The last row is ignored.
impl From<[[f32; 4]; 4]> for Transform {
    fn from(columns: [[f32; 4]; 4]) -> Self {
        Self { columns: columns.map(|[x, y, z, _]| [x, y, z].map(f64::from)) }
    }
}
