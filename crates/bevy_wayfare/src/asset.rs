//! Maps from `.wayfare` files.

use crate::{
    Fault, MapEvent, MapEventKind, MapPlane,
    events::Reports,
    map::insert_copy,
    plugin::{MakeMaps, MapSchedule},
};
use bevy_app::App;
use bevy_asset::{
    AssetLoadFailedEvent, AssetLoader, LoadContext, LoadState, io::Reader, prelude::*,
};
use bevy_ecs::{prelude::*, template::FromTemplate};
use bevy_reflect::{Reflect, TypePath};
use wayfare::save::{self, Loaded};

/// A `.wayfare` file: a map of any kind, and the note that was saved with it.
#[derive(Asset, TypePath, Debug)]
pub struct NavMapAsset(pub Loaded);

/// Gives its entity a [`NavMap`](crate::NavMap) of its own, copied from the asset once that has
/// loaded and whenever it changes. Agents and obstacles may be spawned before that.
#[derive(Component, FromTemplate, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component)]
#[require(MapPlane)]
pub struct NavMapHandle(pub Handle<NavMapAsset>);

#[derive(TypePath)]
struct Loader;

impl AssetLoader for Loader {
    type Asset = NavMapAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<NavMapAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NavMapAsset(save::from_bytes(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["wayfare"]
    }
}

/// Does nothing in an app without assets, or a second time.
pub(crate) fn register(app: &mut App) {
    let world = app.world();
    if world.contains_resource::<AssetServer>() && !world.contains_resource::<Assets<NavMapAsset>>()
    {
        let system = take_in_maps.run_if(any_with_component::<NavMapHandle>);
        app.init_asset::<NavMapAsset>()
            .register_asset_loader(Loader)
            .add_systems(MapSchedule, system.in_set(MakeMaps));
    }
}

fn take_in_maps(
    handles: Query<(Entity, Ref<NavMapHandle>)>,
    (assets, server): (Res<Assets<NavMapAsset>>, Res<AssetServer>),
    mut changes: MessageReader<AssetEvent<NavMapAsset>>,
    mut failures: MessageReader<AssetLoadFailedEvent<NavMapAsset>>,
    mut arrivals: MessageWriter<MapEvent>,
    mut reports: Reports,
) {
    let changed = changes.read().filter_map(|event| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    });
    let news = Vec::from_iter(changed.chain(failures.read().map(|failure| failure.id)));
    for (entity, handle) in &handles {
        if !handle.is_changed() && !news.contains(&handle.0.id()) {
            continue;
        }
        if let LoadState::Failed(error) = server.load_state(&handle.0) {
            reports.fault(entity, Fault::Unreadable(error.to_string()));
        } else if let Some(NavMapAsset(loaded)) = assets.get(&handle.0) {
            match insert_copy(&mut reports.commands.entity(entity), &loaded.map) {
                Ok(()) => _ = arrivals.write(MapEvent { entity, kind: MapEventKind::Loaded }),
                Err(fault) => reports.fault(entity, fault),
            }
        }
    }
}
