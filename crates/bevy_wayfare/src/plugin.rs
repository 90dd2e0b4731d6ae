//! The plugin, and when its systems run.

use crate::{AgentEvent, MapEvent, NavError, agents, parts};
use bevy_app::{App, Plugin, PostStartup, PostUpdate, PreUpdate};
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
};
use bevy_transform::TransformSystems;

/// Keeps maps in step with their entities, and moves agents. It needs Bevy's `TimePlugin` and
/// `TransformPlugin`; loading and baking also need its `AssetPlugin`.
#[derive(Clone, Debug)]
pub struct WayfarePlugin {
    schedule: InternedScheduleLabel,
}

impl WayfarePlugin {
    /// Moves agents in another schedule. In `FixedUpdate`, their motion does not depend on the
    /// frame rate.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for WayfarePlugin {
    /// Moves agents in `PreUpdate`, so that all of `Update` sees where they will be drawn.
    fn default() -> Self {
        Self::in_schedule(PreUpdate)
    }
}

/// The plugin's systems, to order yours against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WayfareSystems {
    /// Takes in orders, steps each crowd, and writes `Transform`s, statuses and events.
    MoveAgents,
    /// In `PostStartup` and `PostUpdate`, after transforms have propagated: takes in loaded and
    /// baked maps, and puts obstacles, areas and links on them.
    UpdateMaps,
}

/// The systems of [`WayfareSystems::UpdateMaps`]. They mostly find nothing to do, and handing each
/// to another thread would cost far more than they do.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MapSchedule;

/// The systems that give entities their maps.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MakeMaps;

fn update_maps(world: &mut World) {
    world.run_schedule(MapSchedule);
}

impl Plugin for WayfarePlugin {
    fn build(&self, app: &mut App) {
        let mut maps = Schedule::new(MapSchedule);
        maps.set_executor(SingleThreadedExecutor::new())
            .add_systems(parts::edit_maps.after(MakeMaps));
        let update_maps =
            || update_maps.in_set(WayfareSystems::UpdateMaps).after(TransformSystems::Propagate);
        app.add_message::<AgentEvent>()
            .add_message::<MapEvent>()
            .add_message::<NavError>()
            .init_resource::<parts::Parts>()
            .add_schedule(maps)
            .add_systems(PostStartup, update_maps())
            .add_systems(PostUpdate, update_maps());
        agents::register(app, self.schedule);
        #[cfg(any(feature = "assets", feature = "bake"))]
        app.configure_sets(
            PostUpdate,
            WayfareSystems::UpdateMaps.after(bevy_asset::AssetEventSystems),
        );
        #[cfg(feature = "bake")]
        crate::bake::register(app);
        #[cfg(feature = "assets")]
        crate::asset::register(app);
    }

    /// Bevy's `AssetPlugin` may have been added after this one.
    #[cfg(feature = "assets")]
    fn finish(&self, app: &mut App) {
        crate::asset::register(app);
    }
}
