//! Agents: components in, a step of each map's crowd, and `Transform`s and statuses out.

mod briefing;
mod components;
mod motion;
mod orders;
mod poses;
mod step;

pub use components::{
    AgentStatus, Destination, FinishLink, LinkCrossing, MovingObstacle, NavAgent, NavFilter,
    NavStopped, WhenIdle,
};

use crate::{MapPlane, NavCrowd, WayfareSystems, events::LastFault, roster::Roster};
use bevy_app::App;
use bevy_ecs::{entity::EntityHashMap, prelude::*, schedule::ScheduleLabel, system::NonSendMarker};
use motion::Motion;
use orders::Orders;
use poses::Parents;
use std::collections::HashMap;
use step::{Ring, Stepper, Steps};
use wayfare::crowd::{AgentId, Crowd};

/// An entity's place in a crowd, and what the crowd was told that a removed component takes back.
#[derive(Clone, Copy)]
struct Seat {
    id: AgentId,
    ground: MapPlane,
    has_destination: bool,
    has_filter: bool,
    is_stopped: bool,
}

impl Seat {
    fn new(id: AgentId, ground: MapPlane) -> Self {
        Self { id, ground, has_destination: false, has_filter: false, is_stopped: false }
    }
}

/// Who is in the crowds of the maps in `D` dimensions.
#[derive(Resource, Default)]
struct Crowds<const D: usize> {
    agents: Roster<Seat>,
    obstacles: Roster<Seat>,
    /// By map and handle.
    entities: HashMap<(Entity, AgentId), Entity>,
    /// Of each map's last step.
    faults: EntityHashMap<LastFault>,
    /// The maps whose crowds have just stepped. The others' events have been told already.
    stepped: Vec<Entity>,
    parents: Parents,
    rings: Vec<Ring<D>>,
    finishing: Vec<Entity>,
    /// Seats have been taken or freed since the statuses were written.
    is_reseated: bool,
}

pub(crate) fn register(app: &mut App, schedule: impl ScheduleLabel) {
    let systems = (drive::<2>.run_if(is_needed::<2>), drive::<3>.run_if(is_needed::<3>));
    app.init_resource::<Crowds<2>>()
        .init_resource::<Crowds<3>>()
        .add_observer(finish_link::<2>)
        .add_observer(finish_link::<3>)
        .add_systems(schedule, systems.chain_ignore_deferred().in_set(WayfareSystems::MoveAgents));
}

fn is_needed<const D: usize>(crowds: Res<Crowds<D>>, maps: Query<(), With<NavCrowd<D>>>) -> bool {
    !maps.is_empty() || !crowds.entities.is_empty()
}

/// One system, and on the main thread: each handing over to another thread costs as much as moving
/// hundreds of agents, and the crowd shares out its own work.
fn drive<const D: usize>(
    mut crowds: ResMut<Crowds<D>>,
    mut stages: ParamSet<(Orders<D>, Stepper<D>, Motion<D>)>,
    _: NonSendMarker,
) where
    Crowd<D>: Steps<D>,
{
    stages.p0().give(&mut crowds);
    stages.p1().step(&mut crowds);
    stages.p2().write(&mut crowds);
}

fn finish_link<const D: usize>(event: On<FinishLink>, mut crowds: ResMut<Crowds<D>>) {
    if crowds.agents.members.get(&event.entity).is_some_and(|member| member.seat.is_some()) {
        crowds.finishing.push(event.entity);
    }
}
