//! One agent of a crowd.

use crate::{
    crowd::WfCrowd,
    error::{Result, WfResult, guard},
    ids::{Id, WfAgentId, WfLinkId, id},
    objects::{read, read_optional, write},
    pointers::{List, Out, WF_AUTO, WfOptional, given, groups, optional, point, value, widen},
    query::WfFilter,
};
use wayfare::crowd::{AgentSettings, AgentView, Crossing, State, WhenIdle};

/// An agent's body and habits. Only `radius` and `speed` depend on the world's units.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfAgentSettings {
    /// Half its width. On a navmesh it takes the narrowest size that is this wide. The default is 0.5.
    pub radius: f32,
    /// In 3D, agents ignore those above their heads. The default is 2.
    pub height: f32,
    /// Its top speed, in units a second. The default is 3.5.
    pub speed: f32,
    /// How fast it gains and loses speed. By default it reaches top speed in a quarter of a second.
    pub acceleration: WfOptional,
    /// How fast its heading turns, in radians a second. That never holds it up. The default is 10.
    pub turning_rate: f32,
    /// It has arrived once this much of its route is left. The default is 0.
    pub stopping_distance: f32,
    /// It has right of way over agents of lower priority. The default is 128.
    pub priority: u8,
    /// Whether it slows down before it arrives. The default is true.
    pub brakes: bool,
    /// Whether it steps aside for others while it is not walking. The default is true.
    pub yields: bool,
    /// Whether it avoids others and they avoid it. The default is true.
    pub avoids: bool,
    /// Whether it crosses links by itself, or waits for the game to finish them. The default is true.
    pub crosses_links: bool,
}

impl From<AgentSettings> for WfAgentSettings {
    fn from(settings: AgentSettings) -> Self {
        Self {
            radius: settings.radius,
            height: settings.height,
            speed: settings.speed,
            acceleration: settings.acceleration.unwrap_or(WF_AUTO),
            turning_rate: settings.turning_rate,
            stopping_distance: settings.stopping_distance,
            priority: settings.priority,
            brakes: settings.brakes,
            yields: settings.when_idle == WhenIdle::Yield,
            avoids: settings.avoids,
            crosses_links: settings.crosses_links,
        }
    }
}

impl From<WfAgentSettings> for AgentSettings {
    fn from(settings: WfAgentSettings) -> Self {
        Self {
            radius: settings.radius,
            height: settings.height,
            speed: settings.speed,
            acceleration: given(settings.acceleration),
            turning_rate: settings.turning_rate,
            stopping_distance: settings.stopping_distance,
            priority: settings.priority,
            brakes: settings.brakes,
            when_idle: if settings.yields { WhenIdle::Yield } else { WhenIdle::Hold },
            avoids: settings.avoids,
            crosses_links: settings.crosses_links,
        }
    }
}

/// What an agent is doing.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WfAgentState {
    /// It has no destination, or has been stopped.
    Idle,
    /// It waits for a route.
    Planning,
    /// It follows a route.
    Moving,
    /// It is crossing a link.
    OnLink,
    /// It has reached its destination, or the group that stands there.
    Arrived,
    /// It has come as near as it can to a destination that is out of reach.
    AtPartialEnd,
    /// It has got no nearer for a long time. It keeps trying.
    Stuck,
    /// It is not on the map, and heads for the nearest place that is.
    OffMap,
}

impl From<State> for WfAgentState {
    fn from(state: State) -> Self {
        match state {
            State::Idle => Self::Idle,
            State::Planning => Self::Planning,
            State::Moving => Self::Moving,
            State::OnLink => Self::OnLink,
            State::Arrived => Self::Arrived,
            State::AtPartialEnd => Self::AtPartialEnd,
            State::Stuck => Self::Stuck,
            State::OffMap => Self::OffMap,
        }
    }
}

/// An agent as it is now.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfAgent {
    /// Its id.
    pub id: WfAgentId,
    /// Where its feet are.
    pub position: [f32; 3],
    /// How it moves, in units a second. For a game that moves it, this is the desired velocity.
    pub velocity: [f32; 3],
    /// Where it faces: level, and of length 1.
    pub heading: [f32; 3],
    /// Where it was last sent, or else where it is.
    pub destination: [f32; 3],
    /// The length of the rest of its route: infinite until it has one, and 0 at the end.
    pub remaining: f32,
    /// What it is doing.
    pub state: WfAgentState,
    /// Whether it has been sent anywhere.
    pub has_destination: bool,
}

impl<const D: usize> From<AgentView<D>> for WfAgent {
    #[inline]
    fn from(view: AgentView<D>) -> Self {
        Self {
            id: view.id.export(),
            position: widen(view.position),
            velocity: widen(view.velocity),
            heading: widen(view.heading),
            destination: widen(view.destination.unwrap_or(view.position)),
            remaining: view.remaining,
            state: view.state.into(),
            has_destination: view.destination.is_some(),
        }
    }
}

/// The link that an agent is on. If it is on none, all is zero.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WfCrossing {
    /// Which link, or 0 for a baked drop or jump.
    pub link: WfLinkId,
    /// The link's own tag.
    pub tag: u64,
    /// Where the agent took off.
    pub from: [f32; 3],
    /// Where it lands.
    pub to: [f32; 3],
}

impl<const D: usize> From<Crossing<D>> for WfCrossing {
    fn from(Crossing { link, tag, from, to }: Crossing<D>) -> Self {
        Self { link: link.map_or(0, Id::export), tag, from: widen(from), to: widen(to) }
    }
}

/// The body of a function that changes one agent.
macro_rules! order {
    ($crowd:ident, $agent:ident => $body:expr) => {
        guard(|| {
            let $agent = id($agent)?;
            Result::Ok(any_crowd!(&mut *write($crowd)?, $crowd => $body)?)
        })
    };
}

/// A walker of human size, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn wf_agent_settings_default() -> WfAgentSettings {
    AgentSettings::default().into()
}

/// Adds an idle agent, with the default settings if `settings` is null. The next step puts it on the map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_add_agent(
    crowd: *mut WfCrowd,
    position: *const f32,
    settings: *const WfAgentSettings,
    agent: *mut WfAgentId,
) -> WfResult {
    guard(|| {
        let out = Out::new(agent, "agent")?;
        let settings = optional(settings, "settings")?.map(AgentSettings::from).unwrap_or_default();
        let added = any_crowd!(&mut *write(crowd)?, crowd => {
            crowd.add(point::<D>(position, "position")?, &settings)
        });
        out.set(added?.export())
    })
}

/// Adds a body that agents avoid but that carves no map, such as the player. It is listed as an
/// idle agent, and moved with `wf_agent_set_position`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_add_obstacle(
    crowd: *mut WfCrowd,
    position: *const f32,
    radius: f32,
    height: f32,
    agent: *mut WfAgentId,
) -> WfResult {
    guard(|| {
        let out = Out::new(agent, "agent")?;
        let added = any_crowd!(&mut *write(crowd)?, crowd => {
            crowd.add_obstacle(point::<D>(position, "position")?, radius, height)
        });
        out.set(added?.export())
    })
}

/// Takes an agent or a moving obstacle out of its crowd.
#[unsafe(no_mangle)]
pub extern "C" fn wf_agent_remove(crowd: *mut WfCrowd, agent: WfAgentId) -> WfResult {
    order!(crowd, agent => crowd.remove(agent))
}

/// Reads one agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_get(
    crowd: *const WfCrowd,
    agent: WfAgentId,
    found: *mut WfAgent,
) -> WfResult {
    guard(|| {
        Out::new(found, "found")?
            .set(any_crowd!(&*read(crowd)?, crowd => crowd.agent(id(agent)?)?.into()))
    })
}

/// Reads the link that an agent is on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_crossing(
    crowd: *const WfCrowd,
    agent: WfAgentId,
    crossing: *mut WfCrossing,
) -> WfResult {
    guard(|| {
        let found = any_crowd!(&*read(crowd)?, crowd => {
            crowd.agent(id(agent)?)?.crossing.map(WfCrossing::from)
        });
        Out::new(crossing, "crossing")?.set(found.unwrap_or_default())
    })
}

/// Lists the coordinates of the corners that an agent has yet to pass, with the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_route(
    crowd: *const WfCrowd,
    agent: WfAgentId,
    coordinates: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        any_crowd!(&*read(crowd)?, crowd => {
            List::new(coordinates, capacity, count)?.fill_groups(crowd.route(id(agent)?)?)
        })
    })
}

/// Reads an agent's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_settings(
    crowd: *const WfCrowd,
    agent: WfAgentId,
    settings: *mut WfAgentSettings,
) -> WfResult {
    guard(|| {
        Out::new(settings, "settings")?
            .set(any_crowd!(&*read(crowd)?, crowd => crowd.agent_settings(id(agent)?))?.into())
    })
}

/// Changes an agent's body and habits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_set_settings(
    crowd: *mut WfCrowd,
    agent: WfAgentId,
    settings: *const WfAgentSettings,
) -> WfResult {
    order!(crowd, agent => crowd.set_agent_settings(agent, &value(settings, "settings")?.into()))
}

/// Gives an agent a copy of a filter, or the map's own prices for null. Forbidden terrain is a wall to it.
#[unsafe(no_mangle)]
pub extern "C" fn wf_agent_set_filter(
    crowd: *mut WfCrowd,
    agent: WfAgentId,
    filter: *const WfFilter,
) -> WfResult {
    order!(crowd, agent => {
        crowd.set_filter(agent, WfFilter::or_none(read_optional(filter)?.as_deref()))
    })
}

/// Sends an agent to a point, or as near as it can get. It is cheap to call on every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_set_destination(
    crowd: *mut WfCrowd,
    agent: WfAgentId,
    destination: *const f32,
) -> WfResult {
    order!(crowd, agent => crowd.set_destination(agent, point::<D>(destination, "destination")?))
}

/// Sends an agent round a list of points, until it gets another order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_patrol(
    crowd: *mut WfCrowd,
    agent: WfAgentId,
    points: *const f32,
    coordinate_count: usize,
) -> WfResult {
    order!(crowd, agent => crowd.patrol(agent, groups(points, coordinate_count, "points")?))
}

/// Halts an agent until it is resumed. It keeps its destination.
#[unsafe(no_mangle)]
pub extern "C" fn wf_agent_stop(crowd: *mut WfCrowd, agent: WfAgentId) -> WfResult {
    order!(crowd, agent => crowd.stop(agent))
}

/// Lets a stopped agent go on.
#[unsafe(no_mangle)]
pub extern "C" fn wf_agent_resume(crowd: *mut WfCrowd, agent: WfAgentId) -> WfResult {
    order!(crowd, agent => crowd.resume(agent))
}

/// Takes away an agent's destination or patrol, so that it comes to rest.
#[unsafe(no_mangle)]
pub extern "C" fn wf_agent_clear(crowd: *mut WfCrowd, agent: WfAgentId) -> WfResult {
    order!(crowd, agent => crowd.clear(agent))
}

/// Puts an agent somewhere else at once, at rest. It keeps its destination, and plans afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_warp(
    crowd: *mut WfCrowd,
    agent: WfAgentId,
    position: *const f32,
) -> WfResult {
    order!(crowd, agent => crowd.warp(agent, point::<D>(position, "position")?))
}

/// Tells where the game's physics or animation has really taken an agent, which keeps its route.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_set_position(
    crowd: *mut WfCrowd,
    agent: WfAgentId,
    position: *const f32,
) -> WfResult {
    order!(crowd, agent => crowd.set_position(agent, point::<D>(position, "position")?))
}

/// Turns an agent at once to face in a direction.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_agent_set_heading(
    crowd: *mut WfCrowd,
    agent: WfAgentId,
    direction: *const f32,
) -> WfResult {
    order!(crowd, agent => crowd.set_heading(agent, point::<D>(direction, "direction")?))
}

/// Puts an agent that is on a link at its far end, from where it walks on.
#[unsafe(no_mangle)]
pub extern "C" fn wf_agent_finish_link(crowd: *mut WfCrowd, agent: WfAgentId) -> WfResult {
    order!(crowd, agent => crowd.finish_link(agent))
}
