//! What the plugin tells the game. Each is both a message and an event for observers.

use crate::AgentEventKind;
use bevy_ecs::{prelude::*, system::SystemParam};

/// Something happened to an agent.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct AgentEvent {
    /// The agent.
    pub entity: Entity,
    /// What happened.
    pub kind: AgentEventKind,
}

/// A map has new ground from a file or a bake, with its obstacles, areas and links in place.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapEvent {
    /// The map.
    pub entity: Entity,
    /// Where the ground came from.
    pub kind: MapEventKind,
}

/// Where a map's new ground came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapEventKind {
    /// Its asset was loaded or changed.
    Loaded,
    /// The whole level was baked.
    Baked,
    /// The tiles that had changed were baked again.
    Rebaked,
}

/// Something about an entity was refused. It is also logged as a warning, once while it lasts. The
/// entity keeps its last good state, and is tried again when it changes.
#[derive(EntityEvent, Message, Clone, Debug, PartialEq)]
pub struct NavError {
    /// The entity at fault.
    pub entity: Entity,
    /// What is wrong.
    pub fault: Fault,
}

/// What a [`NavError`] is about.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A value is malformed or out of range.
    #[error(transparent)]
    Refused(#[from] wayfare::Error),
    /// Its [`OnMap`](crate::OnMap) names no map.
    #[error("its OnMap names {0}, which is not a map")]
    NotAMap(Entity),
    /// It has no [`OnMap`](crate::OnMap), and there is more than one map.
    #[error("there are several maps; choose one with OnMap")]
    SeveralMaps,
    /// Its map has no such thing, as a grid has no links.
    #[error("{0}")]
    Unsupported(&'static str),
    /// Its mesh or its saved map cannot be read.
    #[error("{0}")]
    Unreadable(String),
    /// A bake found nothing to walk on.
    #[error("{0}")]
    NoGround(String),
}

/// The fault that was last reported of something, so that a lasting one is reported once.
#[derive(Default)]
pub(crate) struct LastFault(Option<Box<Fault>>);

#[derive(SystemParam)]
pub(crate) struct Reports<'w, 's> {
    pub commands: Commands<'w, 's>,
}

impl Reports<'_, '_> {
    pub fn fault(&mut self, entity: Entity, fault: impl Into<Fault>) {
        let error = NavError { entity, fault: fault.into() };
        self.commands.queue(move |world: &mut World| {
            let name = world.get::<Name>(entity).map(|name| format!(" ({name})"));
            log::warn!("entity {entity}{}: {}", name.unwrap_or_default(), error.fault);
            world.write_message(error.clone());
            world.trigger(error);
        });
    }

    /// Reports a failure, unless it is the same as the last time.
    pub fn outcome(&mut self, entity: Entity, last: &mut LastFault, outcome: Result<(), Fault>) {
        let fault = outcome.err();
        if fault.as_ref() != last.0.as_deref() {
            last.0 = fault.clone().map(Box::new);
            fault.into_iter().for_each(|fault| self.fault(entity, fault));
        }
    }
}
