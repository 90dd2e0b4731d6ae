//! The shapes of obstacles and cost areas.

use crate::{
    Error, Result,
    geometry::{
        Vec2,
        coordinates::{LARGEST, checked, checked_size, inward, is_in_range},
    },
    sort::Sort,
};
use serde::{Deserialize, Serialize};

/// The most corners that a footprint's polygon may have.
pub const MAX_CORNERS: usize = 100_000;

/// A shape on the ground of a map in `D` dimensions. In 3D, Y is up, the outline is in X and Z, and
/// the shape fills a range of heights. The map that is given one checks it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Footprint<const D: usize> {
    outline: Outline,
    heights: [f32; 2],
}

/// A [`Footprint`] as seen from above.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outline {
    /// A disc.
    Circle {
        /// Its middle.
        center: [f32; 2],
        /// From 0 up.
        radius: f32,
    },
    /// Corners in either winding. It may be concave; one with no area is a thin wall.
    Polygon(Vec<[f32; 2]>),
}

impl Footprint<2> {
    /// A disc.
    pub fn circle(center: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::flat(Outline::Circle { center: center.into(), radius })
    }

    /// A rectangle, turned by `angle` radians from X towards Y.
    pub fn rectangle(center: impl Into<[f32; 2]>, size: impl Into<[f32; 2]>, angle: f32) -> Self {
        Self::flat(Outline::rectangle(center.into(), size.into(), angle))
    }

    /// Corners in either winding. It may be concave; one with no area is a thin wall.
    pub fn polygon(corners: impl IntoIterator<Item = impl Into<[f32; 2]>>) -> Self {
        Self::flat(Outline::Polygon(corners.into_iter().map(Into::into).collect()))
    }

    fn flat(outline: Outline) -> Self {
        Self::new(outline, [-LARGEST, LARGEST])
    }
}

impl Footprint<3> {
    /// An upright cylinder that stands on `base`.
    pub fn cylinder(base: impl Into<[f32; 3]>, radius: f32, height: f32) -> Self {
        let [x, y, z] = base.into();
        Self::new(Outline::Circle { center: [x, z], radius }, [y, y + height])
    }

    /// A box round `center`, turned by `yaw` radians about Y: from Z towards X.
    pub fn cuboid(center: impl Into<[f32; 3]>, size: impl Into<[f32; 3]>, yaw: f32) -> Self {
        let ([x, y, z], [width, height, depth]) = (center.into(), size.into());
        let half = height.abs() / 2.0;
        Self::new(Outline::rectangle([x, z], [width, depth], -yaw), [y - half, y + half])
    }

    /// A polygon in X and Z, from one height to another.
    pub fn prism(
        corners: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        bottom: f32,
        top: f32,
    ) -> Self {
        Self::new(Outline::Polygon(corners.into_iter().map(Into::into).collect()), [bottom, top])
    }
}

impl<const D: usize> Footprint<D> {
    /// Any outline, from the first height to the second. Infinite heights reach every storey, and in
    /// 2D the heights are ignored.
    pub fn new(outline: Outline, heights: [f32; 2]) -> Self {
        let heights = if D == 2 { [-LARGEST, LARGEST] } else { heights };
        Self { outline, heights: heights.map(|height| height.clamp(-LARGEST, LARGEST)) }
    }

    /// The smallest convex shape with upright sides that holds some points, such as the corners of
    /// a crate that has tipped over.
    pub fn hull(points: impl IntoIterator<Item = impl Into<[f32; D]>>) -> Self {
        let (mut corners, mut heights) = (Vec::new(), [LARGEST, -LARGEST]);
        for point in points {
            let [x, y, height] = inward(point.into());
            if !is_in_range(&[x, y, height]) {
                // Sorting would hide it from the map's check.
                return Self { outline: Outline::Polygon(vec![[x, y]; 2]), heights: [height; 2] };
            }
            corners.push([x, y]);
            heights = [heights[0].min(height), heights[1].max(height)];
        }
        Self::new(Outline::hull(corners), heights)
    }

    /// The shape as seen from above.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The bottom and the top.
    pub fn heights(&self) -> [f32; 2] {
        self.heights
    }

    /// The lowest and the highest corner of the box round the outline.
    pub(crate) fn bounds(&self) -> [[f32; 2]; 2] {
        match &self.outline {
            Outline::Circle { center, radius } => {
                [center.map(|at| at - radius), center.map(|at| at + radius)]
            }
            Outline::Polygon(corners) => {
                let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
                [
                    [0, 1].map(|axis| along(axis).fold(f32::INFINITY, f32::min)),
                    [0, 1].map(|axis| along(axis).fold(f32::NEG_INFINITY, f32::max)),
                ]
            }
        }
    }

    /// Passes on a footprint whose numbers are all in range.
    pub(crate) fn checked(self) -> Result<Self> {
        let [bottom, top] = self.heights;
        if !is_in_range(&self.heights) || bottom > top {
            let message = format!("the heights {bottom} to {top} must be numbers, the lower first");
            return Err(Error::invalid(message));
        }
        match &self.outline {
            Outline::Circle { center, radius } => {
                checked("the centre", *center)?;
                checked_size("the radius", *radius)?;
            }
            Outline::Polygon(corners) if !(2..=MAX_CORNERS).contains(&corners.len()) => {
                let count = corners.len();
                return Err(Error::invalid(format!(
                    "the polygon has {count} corners; it must have from 2 to {MAX_CORNERS}"
                )));
            }
            Outline::Polygon(corners) => {
                corners.iter().try_for_each(|&corner| checked("the corner", corner).map(drop))?;
            }
        }
        Ok(self)
    }
}

impl Outline {
    /// Andrew's monotone chain, counter-clockwise.
    fn hull(mut points: Vec<[f32; 2]>) -> Self {
        points.order_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        let mut ring: Vec<[f32; 2]> = Vec::with_capacity(points.len() + 1);
        for _ in 0..2 {
            let start = ring.len();
            for &point in &points {
                while let [.., before, last] = ring[start..]
                    && (Vec2::from(last) - before.into()).cross(Vec2::from(point) - last.into())
                        <= 0.0
                {
                    ring.pop();
                }
                ring.push(point);
            }
            ring.pop();
            points.reverse();
        }
        Self::Polygon(ring)
    }

    fn rectangle(center: [f32; 2], size: [f32; 2], angle: f32) -> Self {
        let (sin, cos) = libm::sincos(angle.into());
        let corner = |signs: [f64; 2]| {
            let [x, y] = [0, 1].map(|axis| signs[axis] * f64::from(size[axis]) / 2.0);
            let offset = [x * cos - y * sin, x * sin + y * cos];
            [0, 1].map(|axis| (f64::from(center[axis]) + offset[axis]) as f32)
        };
        Self::Polygon([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(corner).into())
    }
}
