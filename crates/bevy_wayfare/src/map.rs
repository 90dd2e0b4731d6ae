//! The components of a map's entity, and one view of every kind of map.

use crate::MapPlane;
use bevy_ecs::{lifecycle::HookContext, prelude::*, query::QueryData, world::DeferredWorld};
use std::ops::{Deref, DerefMut};
use wayfare::{Sight, crowd::Crowd, grid::Grid, navmesh::NavMesh, save::MapRef, waypoints::Graph};

/// A map: a [`Grid`], a [`NavMesh`] or a [`Graph`], in world coordinates. It dereferences to the
/// map, so systems query and edit it as any Rust program does. It replaces a map of another kind.
#[derive(Component, Clone, Debug)]
#[component(on_add = settle_in::<M>)]
#[require(MapPlane)]
pub struct NavMap<M: MapKind>(pub M);

/// The agents of a map. The plugin puts it beside each [`NavMap`] and steps it. Use it for the
/// crowd's settings and hash, and for an agent's route.
#[derive(Component, Clone, Debug, Default)]
pub struct NavCrowd<const D: usize>(pub Crowd<D>);

/// Tells agents on a waypoint graph where the walls are; see [`Graph::with_sight`].
#[derive(Component)]
pub struct NavSight<const D: usize>(pub Box<dyn Sight<D> + Send>);

macro_rules! dereferences {
    ($([$($parameters:tt)*] $wrapper:ty => $target:ty,)*) => {$(
        impl<$($parameters)*> Deref for $wrapper {
            type Target = $target;

            fn deref(&self) -> &$target {
                &self.0
            }
        }

        impl<$($parameters)*> DerefMut for $wrapper {
            fn deref_mut(&mut self) -> &mut $target {
                &mut self.0
            }
        }
    )*};
}

dereferences! {
    [M: MapKind] NavMap<M> => M,
    [const D: usize] NavCrowd<D> => Crowd<D>,
}

/// What a [`NavMap`] can hold. It cannot be implemented outside this crate.
#[expect(private_bounds, reason = "the supertrait is the crate's own business")]
pub trait MapKind: Kind {}

impl<M: Kind> MapKind for M {}

trait Kind: Send + Sync + 'static {
    type Crowd: Component + Default;
}

fn settle_in<M: MapKind>(mut world: DeferredWorld, context: HookContext) {
    world.commands().entity(context.entity).queue_silenced(|mut entity: EntityWorldMut| {
        if entity.contains::<NavMap<M>>() {
            remove_other_maps::<NavMap<M>>(&mut entity);
            remove_unless::<NavCrowd<2>, M::Crowd>(&mut entity);
            remove_unless::<NavCrowd<3>, M::Crowd>(&mut entity);
            entity.insert_if_new(M::Crowd::default());
        }
    });
}

fn remove_unless<C: Component, Kept: 'static>(entity: &mut EntityWorldMut) {
    if std::any::TypeId::of::<C>() != std::any::TypeId::of::<Kept>() {
        entity.remove::<C>();
    }
}

/// Declares the kinds of map, by the names that [`MapRef`] gives them.
macro_rules! kinds {
    ($($field:ident: $name:ident($map:ty) in $dimensions:literal,)*) => {
        $(impl Kind for $map {
            type Crowd = NavCrowd<$dimensions>;
        })*

        fn remove_other_maps<Kept: 'static>(entity: &mut EntityWorldMut) {
            $(remove_unless::<NavMap<$map>, Kept>(entity);)*
        }

        /// Entities that are a map, or will be once it is loaded or baked.
        pub(crate) type IsMap = Or<($(With<NavMap<$map>>,)* IsLoading, IsBaking)>;

        /// Maps that have been edited, replaced or turned.
        #[cfg(feature = "gizmos")]
        pub(crate) type HasChanged = Or<($(Changed<NavMap<$map>>,)* Changed<MapPlane>)>;

        pub(crate) enum MapMut<'a> {
            $($name(&'a mut $map),)*
        }

        #[derive(QueryData)]
        #[query_data(mutable)]
        pub(crate) struct AnyMap {
            pub entity: Entity,
            pub plane: Ref<'static, MapPlane>,
            $($field: Option<&'static mut NavMap<$map>>,)*
        }

        impl AnyMapItem<'_, '_> {
            pub fn is_changed(&self) -> bool {
                $(self.$field.as_ref().is_some_and(DetectChanges::is_changed))||*
            }

            /// The map, and the plane that is its ground.
            pub fn edit(&mut self) -> Option<(MapMut<'_>, MapPlane)> {
                $(if let Some(map) = &mut self.$field {
                    return Some((MapMut::$name(&mut map.0), self.plane.ground::<$dimensions>()));
                })*
                None
            }
        }

        impl<'w> AnyMapReadOnlyItem<'w, '_> {
            pub fn view(&self) -> Option<MapRef<'w>> {
                None$(.or(self.$field.map(|map| MapRef::$name(&map.0))))*
            }
        }

        /// Gives an entity a copy of a loaded map.
        #[cfg(feature = "assets")]
        pub(crate) fn insert_copy(entity: &mut EntityCommands, map: &wayfare::save::Map) -> Result<(), crate::Fault> {
            match map {
                $(wayfare::save::Map::$name(map) => entity.try_insert(NavMap(<$map>::clone(map))),)*
                _ => return Err(crate::Fault::Unsupported("its asset holds no map")),
            };
            Ok(())
        }
    };
}

kinds! {
    grid: Grid(Grid) in 2,
    mesh_2d: NavMesh2(NavMesh<2>) in 2,
    mesh_3d: NavMesh3(NavMesh<3>) in 3,
    graph_2d: Graph2(Graph<2>) in 2,
    graph_3d: Graph3(Graph<3>) in 3,
}

// An empty `Or` matches nothing.
#[cfg(feature = "assets")]
type IsLoading = With<crate::NavMapHandle>;
#[cfg(not(feature = "assets"))]
type IsLoading = Or<()>;
#[cfg(feature = "bake")]
type IsBaking = With<crate::NavBake>;
#[cfg(not(feature = "bake"))]
type IsBaking = Or<()>;
