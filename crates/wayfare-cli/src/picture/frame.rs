//! Which part of a map a picture shows, and where.

use super::shape::{Pixel, Shape};

/// The space round the map, in pixels.
pub const MARGIN: f32 = 16.0;

/// A rectangle in a map's own units.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: [f32; 2],
    pub max: [f32; 2],
}

impl Bounds {
    /// The smallest rectangle round the points, if there are any.
    pub fn around(points: impl IntoIterator<Item = [f32; 2]>) -> Option<Self> {
        let bounds = points.into_iter().map(|point| Self { min: point, max: point });
        bounds.reduce(|a, b| Self {
            min: [0, 1].map(|axis| a.min[axis].min(b.min[axis])),
            max: [0, 1].map(|axis| a.max[axis].max(b.max[axis])),
        })
    }

    pub fn size(self) -> [f32; 2] {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub fn longer_side(self) -> f32 {
        self.size()[0].max(self.size()[1])
    }

    pub fn touches(self, other: Self) -> bool {
        (0..2).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// The part that lies in another rectangle, or itself if there is none.
    pub fn within(self, other: Self) -> Self {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let max = [0, 1].map(|axis| self.max[axis].min(other.max[axis]));
        if self.touches(other) { Self { min, max } } else { self }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { min: self.min.map(|low| low - by), max: self.max.map(|high| high + by) }
    }
}

/// Places a rectangle of the map in the picture.
#[derive(Clone, Copy)]
pub struct Frame {
    pub bounds: Bounds,
    /// Pixels to one of the map's units.
    pub scale: f32,
    /// Where the rectangle's top left corner goes.
    pub corner: Pixel,
}

impl Frame {
    pub fn new(bounds: Bounds, scale: f32) -> Self {
        Self { bounds, scale, corner: [MARGIN; 2] }
    }

    pub fn pixel(&self, point: [f32; 2]) -> Pixel {
        [0, 1].map(|axis| self.corner[axis] + (point[axis] - self.bounds.min[axis]) * self.scale)
    }

    /// The size in whole pixels.
    pub fn size(&self) -> [f32; 2] {
        self.bounds.size().map(|side| (side * self.scale - 0.01).ceil().max(1.0))
    }

    /// The shapes, cut off at this frame's edges.
    pub fn clip(&self, shapes: Vec<Shape>) -> Shape {
        Shape::Clipped { at: self.corner, size: self.size(), shapes }
    }

    /// The bottom right corner.
    pub fn far_corner(&self) -> Pixel {
        [0, 1].map(|axis| self.corner[axis] + self.size()[axis])
    }
}
