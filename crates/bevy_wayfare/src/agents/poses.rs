//! Between the world and the coordinates of agents' parents. `GlobalTransform` will not do, as it is
//! out of date between fixed steps and for new entities.

use crate::MapPlane;
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_math::{Affine3A, Vec3};
use bevy_transform::{components::Transform, helper::TransformHelper};

pub(super) struct Parent {
    pub to_world: Affine3A,
    pub from_world: Affine3A,
}

/// The poses of parents at this step. Many agents tend to share one.
#[derive(Default)]
pub(super) struct Parents(EntityHashMap<Parent>);

impl Parents {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn measure(&mut self, child: &ChildOf, helper: &TransformHelper) {
        self.0.entry(child.parent()).or_insert_with(|| {
            let to_world =
                helper.compute_global_transform(child.parent()).unwrap_or_default().affine();
            Parent { to_world, from_world: to_world.inverse() }
        });
    }

    #[inline]
    pub fn of(&self, child: Option<&ChildOf>) -> Option<&Parent> {
        self.0.get(&child?.parent())
    }

    pub fn pose(&self, transform: &Transform, child: Option<&ChildOf>) -> Affine3A {
        let local = transform.compute_affine();
        self.of(child).map_or(local, |parent| parent.to_world * local)
    }
}

/// Where on its map a body stands.
pub(super) fn feet<const D: usize>(origin: Vec3, base_offset: f32, ground: MapPlane) -> [f32; D] {
    ground.to_map(origin - lift::<D>(base_offset))
}

/// From a body's feet to its origin.
#[inline]
pub(super) fn lift<const D: usize>(base_offset: f32) -> Vec3 {
    Vec3::new(0.0, if D == 2 { 0.0 } else { base_offset }, 0.0)
}
