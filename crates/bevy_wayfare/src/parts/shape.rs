//! Bevy's primitives as footprints.

use crate::MapPlane;
use bevy_math::{
    Affine3A, Vec2, Vec3,
    primitives::{Circle, Cuboid, Cylinder, Polygon, Rectangle},
};
use std::f32::consts::FRAC_1_SQRT_2;
use wayfare::{Footprint, Outline};

/// A circle that is out of round by less than this share of its radius is still a circle.
const ROUNDNESS: f32 = 1e-4;
/// The tangent of a sixteenth of a turn, which puts an octagon round a circle of radius 1.
const OCTAGON: f32 = std::f32::consts::SQRT_2 - 1.0;

/// The shape of an obstacle or an area, centred on its entity, and moved, turned and scaled with it.
/// Up is Z on a map in the XY plane, and otherwise Y. An infinite height reaches every storey, and
/// that is what Bevy's 2D primitives get.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum NavShape {
    /// A box. Tilted, it covers all that lies under it.
    Cuboid {
        /// Along X, Y and Z.
        size: Vec3,
    },
    /// A cylinder that stands on the ground. Tilted, it covers all that lies under it.
    Cylinder {
        /// Half its width.
        radius: f32,
        /// From bottom to top.
        height: f32,
    },
    /// A polygon with upright sides. It may be concave.
    Prism {
        /// On the ground plane, in either winding.
        corners: Vec<Vec2>,
        /// From bottom to top.
        height: f32,
    },
}

impl From<Cuboid> for NavShape {
    fn from(cuboid: Cuboid) -> Self {
        Self::Cuboid { size: cuboid.size() }
    }
}

impl From<Cylinder> for NavShape {
    fn from(cylinder: Cylinder) -> Self {
        Self::Cylinder { radius: cylinder.radius, height: 2.0 * cylinder.half_height }
    }
}

impl From<Circle> for NavShape {
    fn from(circle: Circle) -> Self {
        Self::Cylinder { radius: circle.radius, height: f32::INFINITY }
    }
}

impl From<Rectangle> for NavShape {
    fn from(rectangle: Rectangle) -> Self {
        let Vec2 { x, y } = rectangle.half_size;
        Polygon::new([[-x, -y], [x, -y], [x, y], [-x, y]].map(Vec2::from)).into()
    }
}

impl From<Polygon> for NavShape {
    fn from(polygon: Polygon) -> Self {
        Self::Prism { corners: polygon.vertices, height: f32::INFINITY }
    }
}

impl NavShape {
    /// What it covers of a ground plane, with heights along that plane's up.
    pub(crate) fn footprint(&self, pose: &Affine3A, ground: MapPlane) -> Footprint<3> {
        let placing = Placing { pose, ground };
        match *self {
            Self::Cuboid { size } => {
                let corner = |bits: u8| {
                    Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }))
                };
                placing.hull((0..8).map(|bits| size * corner(bits)))
            }
            Self::Cylinder { radius, height } => placing.cylinder(radius, height),
            Self::Prism { ref corners, height } => placing.prism(corners.iter().copied(), height),
        }
    }
}

struct Placing<'a> {
    pose: &'a Affine3A,
    ground: MapPlane,
}

impl Placing<'_> {
    fn lift(&self, point: Vec2, height: f32) -> Vec3 {
        self.ground.to_world(point.into(), Vec3::splat(height))
    }

    fn hull(&self, points: impl Iterator<Item = Vec3>) -> Footprint<3> {
        Footprint::<3>::hull(points.map(|point| self.pose.transform_point3(point)).map(|point| {
            let [x, z] = self.ground.to_map(point);
            [x, point.dot(self.ground.up()), z]
        }))
    }

    fn upright(&self, outline: Outline, height: f32) -> Footprint<3> {
        let up = self.ground.up();
        let middle = Vec3::from(self.pose.translation).dot(up);
        let half = if height.is_finite() {
            self.pose.transform_vector3(up).length() * height / 2.0
        } else {
            height
        };
        Footprint::new(outline, [middle - half, middle + half])
    }

    fn prism(&self, corners: impl Iterator<Item = Vec2>, height: f32) -> Footprint<3> {
        let place = |corner| self.ground.to_map(self.pose.transform_point3(self.lift(corner, 0.0)));
        self.upright(Outline::Polygon(corners.map(place).collect()), height)
    }

    fn cylinder(&self, radius: f32, height: f32) -> Footprint<3> {
        let from_above = |way| Vec2::from(self.ground.to_map(self.pose.transform_vector3(way)));
        let [x, y] = Vec2::AXES.map(|axis| from_above(self.lift(axis, 0.0)));
        let scale = x.length().max(y.length());
        let diagonal = (x + y).length() * FRAC_1_SQRT_2;
        let is_round = [x.length(), y.length(), diagonal]
            .iter()
            .all(|length| (scale - length).abs() <= ROUNDNESS * scale);
        if is_round || radius < 0.0 {
            let center = self.ground.to_map(self.pose.translation.into());
            return self.upright(Outline::Circle { center, radius: radius * scale }, height);
        }
        let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        let rim = sides.flat_map(|side| {
            [-OCTAGON, OCTAGON].map(|along| (side + side.perp() * along) * radius)
        });
        if height.is_finite() {
            self.hull(rim.flat_map(|corner| [-0.5, 0.5].map(|end| self.lift(corner, end * height))))
        } else {
            self.prism(rim, height)
        }
    }
}
