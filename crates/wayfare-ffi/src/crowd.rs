//! Crowds as a whole.

use crate::{
    agent::WfAgent,
    dispatch::wrong_map,
    error::{Result, WfResult, guard, invalid},
    ids::{Id, WfAgentId, id},
    map::WfMap,
    objects::{Object, create, read, write},
    pointers::{List, Out, groups, point, slice, value},
    sight::{WfSight, with_sight},
};
use wayfare::{
    crowd::{AgentId, Crowd, CrowdSettings, EventKind},
    save,
};

/// Agents that share a map and avoid each other. It holds no map: each step is given one.
#[derive(Clone)]
pub enum WfCrowd {
    Flat(Box<Crowd<2>>),
    Spatial(Box<Crowd<3>>),
}

impl Object for WfCrowd {
    const NAME: &'static str = "crowd";
}

/// What holds for a whole crowd.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfCrowdSettings {
    /// The work that a step may spend on finding routes, in units of about 0.1 microseconds. The
    /// default, 0, allows about as much as moving the agents takes.
    pub planning_budget: u32,
    /// After this many seconds without getting nearer, an agent is stuck. The default is 10.
    pub stuck_after: f32,
    /// An agent follows another onto a link once that is this many of its widths ahead. With
    /// infinity, a link takes one at a time. The default is 4.
    pub link_spacing: f32,
}

/// What can happen to an agent.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WfEventKind {
    /// It reached its destination.
    Arrived,
    /// It came as near as it can to a destination that is out of reach.
    AtPartialEnd,
    /// It passed a point of its patrol, and heads for the next.
    PassedPatrolPoint,
    /// It has got no nearer for a long time.
    Stuck,
    /// It reached the start of a link.
    EnteredLink,
    /// It reached the far end of a link, or was held up and stepped off it onto the ground.
    LeftLink,
    /// It is off the map.
    LeftMap,
    /// It is on the map again.
    FoundMap,
}

impl From<EventKind> for WfEventKind {
    fn from(kind: EventKind) -> Self {
        match kind {
            EventKind::Arrived => Self::Arrived,
            EventKind::AtPartialEnd => Self::AtPartialEnd,
            EventKind::PassedPatrolPoint => Self::PassedPatrolPoint,
            EventKind::Stuck => Self::Stuck,
            EventKind::EnteredLink => Self::EnteredLink,
            EventKind::LeftLink => Self::LeftLink,
            EventKind::LeftMap => Self::LeftMap,
            EventKind::FoundMap => Self::FoundMap,
        }
    }
}

/// Something that happened to an agent during the last step.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfAgentEvent {
    /// To whom.
    pub agent: WfAgentId,
    /// What.
    pub kind: WfEventKind,
}

/// What a crowd holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfCrowdInfo {
    /// The coordinates of each of its points: 2 or 3.
    pub dimensions: u32,
    /// Its agents and moving obstacles.
    pub agent_count: u32,
}

/// Runs `$body` with a crowd and the map that it walks on, which must be in the same dimensions.
macro_rules! walking {
    ($crowd:ident, $map:ident, $sight:ident => $body:expr) => {
        match (&mut *write($crowd)?, &*read($map)?) {
            (WfCrowd::Flat($crowd), WfMap::Grid(map)) => walking!(2, $map = &**map, $body),
            (WfCrowd::Flat($crowd), WfMap::NavMesh2(map)) => walking!(2, $map = &**map, $body),
            (WfCrowd::Spatial($crowd), WfMap::NavMesh3(map)) => walking!(3, $map = &**map, $body),
            (WfCrowd::Flat($crowd), WfMap::Graph2(map)) => walking!(2, $map = map, $sight, $body),
            (WfCrowd::Spatial($crowd), WfMap::Graph3(map)) => {
                walking!(3, $map = map, $sight, $body)
            }
            _ => Err(wrong_map("a map in as many dimensions as the crowd")),
        }
    };
    ($d:literal, $map:ident = $value:expr, $body:expr) => {{
        #[allow(dead_code, reason = "not every body needs it")]
        const D: usize = $d;
        let $map = $value;
        Result::Ok($body?)
    }};
    ($d:literal, $map:ident = $graph:expr, $sight:ident, $body:expr) => {
        with_sight($sight, |sight| match sight {
            Some(sight) => walking!($d, $map = &$graph.with_sight(sight), $body),
            None => walking!($d, $map = &**$graph, $body),
        })
    };
}

/// The settings that a new crowd has.
#[unsafe(no_mangle)]
pub extern "C" fn wf_crowd_settings_default() -> WfCrowdSettings {
    let CrowdSettings { planning_budget, stuck_after, link_spacing } = CrowdSettings::default();
    WfCrowdSettings { planning_budget: planning_budget.unwrap_or(0), stuck_after, link_spacing }
}

/// Makes a crowd with nobody in it, for maps in 2 or 3 dimensions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_create(dimensions: u32, crowd: *mut *mut WfCrowd) -> WfResult {
    create(crowd, || {
        Ok(if in_dimensions!(dimensions, D == 2) {
            WfCrowd::Flat(Box::default())
        } else {
            WfCrowd::Spatial(Box::default())
        })
    })
}

/// Changes what holds for a whole crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_set_settings(
    crowd: *mut WfCrowd,
    settings: *const WfCrowdSettings,
) -> WfResult {
    guard(|| {
        let WfCrowdSettings { planning_budget, stuck_after, link_spacing } =
            value(settings, "settings")?;
        let planning_budget = (planning_budget > 0).then_some(planning_budget);
        let settings = CrowdSettings { planning_budget, stuck_after, link_spacing };
        Ok(any_crowd!(&mut *write(crowd)?, crowd => crowd.set_settings(&settings))?)
    })
}

/// Tells what a crowd holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_info(crowd: *const WfCrowd, info: *mut WfCrowdInfo) -> WfResult {
    guard(|| {
        let (dimensions, agent_count) =
            any_crowd!(&*read(crowd)?, crowd => (D as u32, crowd.len() as u32));
        Out::new(info, "info")?.set(WfCrowdInfo { dimensions, agent_count })
    })
}

/// Moves everyone on by `seconds`. The map may have been edited since the last step. `sight` gives
/// a waypoint graph its walls, and may be null.
#[unsafe(no_mangle)]
pub extern "C" fn wf_crowd_step(
    crowd: *mut WfCrowd,
    map: *const WfMap,
    sight: *const WfSight,
    seconds: f32,
) -> WfResult {
    guard(|| walking!(crowd, map, sight => crowd.step(map, seconds)))
}

/// Sends each of some agents to a slot of its own, on a ring `distance` from a target. It may be
/// called on every frame. `sight` is as for a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_surround(
    crowd: *mut WfCrowd,
    map: *const WfMap,
    sight: *const WfSight,
    agents: *const WfAgentId,
    agent_count: usize,
    target: *const f32,
    distance: f32,
) -> WfResult {
    guard(|| {
        let agents = slice(agents, agent_count, "agents")?.iter().map(|&agent| id(agent));
        let agents = agents.collect::<Result<Vec<AgentId>>>()?;
        walking!(crowd, map, sight => {
            crowd.surround(map, &agents, point::<D>(target, "target")?, distance)
        })
    })
}

/// Lists the coordinates of all agents, in the order of `wf_crowd_agents`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_positions(
    crowd: *const WfCrowd,
    coordinates: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        any_crowd!(&*read(crowd)?, crowd => {
            List::new(coordinates, capacity, count)?.fill_groups(crowd.positions())
        })
    })
}

/// Tells where the game has really taken some agents or moving obstacles, as `wf_agent_set_position`
/// does for one. On an error, those before the one at fault have been moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_set_positions(
    crowd: *mut WfCrowd,
    agents: *const WfAgentId,
    agent_count: usize,
    positions: *const f32,
    coordinate_count: usize,
) -> WfResult {
    guard(|| {
        let agents = slice(agents, agent_count, "agents")?;
        any_crowd!(&mut *write(crowd)?, crowd => {
            let positions = groups::<_, D>(positions, coordinate_count, "positions")?;
            if positions.len() != agents.len() {
                let count = positions.len();
                return Err(invalid(format!("there are {count} positions for {agent_count} agents")));
            }
            let mut moves = agents.iter().zip(positions);
            moves.try_for_each(|(&agent, &at)| Ok(crowd.set_position(id(agent)?, at)?))
        })
    })
}

/// Lists all agents and moving obstacles, in the order of adding. A new one takes a removed one's place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_agents(
    crowd: *const WfCrowd,
    agents: *mut WfAgent,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        any_crowd!(&*read(crowd)?, crowd => {
            List::new(agents, capacity, count)?.fill(crowd.agents().map(WfAgent::from))
        })
    })
}

/// Lists what happened during the last step, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_events(
    crowd: *const WfCrowd,
    events: *mut WfAgentEvent,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, crowd) = (List::new(events, capacity, count)?, read(crowd)?);
        let events = any_crowd!(&*crowd, crowd => crowd.events()).iter();
        list.fill(
            events
                .map(|event| WfAgentEvent { agent: event.agent.export(), kind: event.kind.into() }),
        )
    })
}

/// A hash of every agent's position, velocity and state, by which machines can compare runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_hash(crowd: *const WfCrowd, hash: *mut u64) -> WfResult {
    guard(|| Out::new(hash, "hash")?.set(any_crowd!(&*read(crowd)?, crowd => crowd.hash())))
}

/// Takes an exact snapshot, for rollback. Ids hold for both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_clone(
    crowd: *const WfCrowd,
    clone: *mut *mut WfCrowd,
) -> WfResult {
    create(clone, || Ok(read(crowd)?.clone()))
}

/// Lists the bytes of an exact snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_save(
    crowd: *const WfCrowd,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        List::new(bytes, capacity, count)?
            .copy(&any_crowd!(&*read(crowd)?, crowd => save::to_bytes(&**crowd, "")))
    })
}

/// Loads a saved crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_crowd_load(
    bytes: *const u8,
    byte_count: usize,
    crowd: *mut *mut WfCrowd,
) -> WfResult {
    create(crowd, || match save::from_bytes(slice(bytes, byte_count, "bytes")?)?.map {
        save::Map::Crowd2(crowd) => Ok(WfCrowd::Flat(crowd)),
        save::Map::Crowd3(crowd) => Ok(WfCrowd::Spatial(crowd)),
        _ => Err(invalid("the saved bytes do not hold a crowd")),
    })
}
