//! Navmeshes from `Mesh3d`s, baked on other threads.

mod oven;
mod sources;
mod triangles;
mod work;

use crate::{
    MapPlane,
    plugin::{MakeMaps, MapSchedule},
};
use bevy_app::{App, HierarchyPropagatePlugin, PropagateSet};
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use wayfare::{
    Kind,
    bake::{Report, Settings},
};

/// Gives its entity a `NavMap<NavMesh<3>>`, baked from the map's [`NavSource`]s. When one comes,
/// moves, changes or goes, its tiles are baked again, and agents use the old ground meanwhile.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[require(MapPlane, BakeStatus)]
pub struct NavBake(pub Settings);

/// Makes its entity's `Mesh3d` part of a baked level. Put `Propagate(NavSource::default())` on the
/// root of a scene for all its meshes.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
pub enum NavSource {
    /// Walked on, as this kind of terrain, wherever it is level enough.
    Ground(Kind),
    /// Never stood on or stepped over, however low and level.
    Obstacle,
}

impl Default for NavSource {
    fn default() -> Self {
        Self::Ground(0)
    }
}

/// How a [`NavBake`] is getting on. The plugin writes it.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct BakeStatus {
    /// While a bake runs, the share of it that is done, from 0 to 1.
    pub progress: Option<f32>,
    /// The areas and warnings of the last bake of the whole level.
    pub report: Report,
}

pub(crate) fn register(app: &mut App) {
    let systems = (sources::gather, oven::tend).chain_ignore_deferred().run_if(is_needed);
    app.init_resource::<Ovens>()
        .add_plugins(HierarchyPropagatePlugin::<NavSource>::new(MapSchedule))
        .add_systems(
            MapSchedule,
            systems.in_set(MakeMaps).after(PropagateSet::<NavSource>::default()),
        );
}

/// By map.
#[derive(Resource, Default)]
struct Ovens(EntityHashMap<oven::Oven>);

fn is_needed(ovens: Res<Ovens>, bakes: Query<(), With<NavBake>>) -> bool {
    !bakes.is_empty() || !ovens.0.is_empty()
}
