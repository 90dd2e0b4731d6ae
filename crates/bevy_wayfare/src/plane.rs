//! Between Bevy's world and a map's own coordinates.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;

/// Where a 2D map lies in the world. Its entities keep their third coordinate. A 3D map ignores
/// this: its coordinates are the world's.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
pub enum MapPlane {
    /// On the screen of a 2D game.
    #[default]
    Xy,
    /// On the ground of a 3D game: the map's Y is the world's Z.
    Xz,
}

impl MapPlane {
    /// A point of the world as a map in `D` dimensions has it.
    #[inline]
    pub fn to_map<const D: usize>(self, point: Vec3) -> [f32; D] {
        let point = if D == 2 && self == Self::Xz { [point.x, point.z, 0.0] } else { point.into() };
        std::array::from_fn(|axis| point[axis])
    }

    /// A point of a map in the world. What a 2D map lacks is taken from `beside`.
    #[inline]
    pub fn to_world<const D: usize>(self, point: [f32; D], beside: Vec3) -> Vec3 {
        match (point.as_slice(), self) {
            (&[x, y], Self::Xy) => Vec3::new(x, y, beside.z),
            (&[x, z], Self::Xz) => Vec3::new(x, beside.y, z),
            (&[x, y, z], _) => Vec3::new(x, y, z),
            _ => beside,
        }
    }

    /// The plane that is the ground of a map in `D` dimensions.
    pub(crate) fn ground<const D: usize>(self) -> Self {
        if D == 2 { self } else { Self::Xz }
    }

    pub(crate) fn up(self) -> Vec3 {
        match self {
            Self::Xy => Vec3::Z,
            Self::Xz => Vec3::Y,
        }
    }
}
