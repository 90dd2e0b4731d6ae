//! The crowd: who is in it, and what can be read of them.

use super::{
    AgentSettings, AgentView, Crossing, CrowdSettings, Event,
    agent::{Agent, Errand, Footing},
    links::Crossings,
    neighbours::Presence,
    planner::Planner,
    routes::Routes,
    seating::Seating,
    step::Workspace,
};
use crate::{
    Error, ErrorKind, Result, Version,
    fingerprint::Fingerprint,
    geometry::coordinates::{Point, checked, outward},
    ids::{handles, stale},
    map::Spot,
};
use serde::{Deserialize, Serialize};

handles! {
    /// Names an agent of a crowd, or one of its moving obstacles.
    AgentId,
}

const MOST_AGENTS: usize = 1 << 24;

/// Agents in `D` dimensions, 2 or 3, that share a map. In 3D, Y is up.
///
/// It neither owns nor borrows the map: each [`step`](Self::step) is given it, edited or not. A
/// clone is an exact snapshot, and so are the bytes of [`save`](crate::save).
#[derive(Clone, Debug, Default)]
pub struct Crowd<const D: usize> {
    pub(super) core: Core,
    pub(super) work: Workspace,
}

/// All that decides what a crowd does next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Core {
    pub(super) settings: CrowdSettings,
    /// These three are by index, which changes from time to time.
    pub(super) agents: Vec<Agent>,
    pub(super) presences: Vec<Presence>,
    /// Destinations on the ground plane, for others to read.
    pub(super) aims: Vec<[f32; 2]>,
    pub(super) vacant: Vec<u32>,
    pub(super) seating: Seating,
    pub(super) routes: Routes,
    pub(super) planner: Planner,
    pub(super) crossings: Crossings,
    pub(super) events: Vec<Event>,
    /// Of the map at the last step.
    pub(super) version: Version,
    pub(super) tick: u64,
    /// The game has moved an agent, or changed a moving obstacle, since the last step.
    pub(super) has_moves: bool,
    /// No agent is awake.
    pub(super) is_still: bool,
}

impl Core {
    #[inline]
    pub(super) fn id(&self, index: usize) -> AgentId {
        let agent = &self.agents[index];
        AgentId::from_bits(u64::from(agent.version) << 32 | u64::from(agent.handle))
    }

    #[inline]
    pub(super) fn index(&self, id: AgentId) -> Result<usize> {
        let (version, handle) = ((id.to_bits() >> 32) as u32, id.to_bits() as u32);
        let index = self.seating.seats.get(handle as usize).map(|&index| index as usize);
        index.filter(|&index| self.agents[index].version == version).ok_or_else(|| stale("agent"))
    }

    fn living(&self) -> impl Iterator<Item = (usize, &Agent)> + Clone {
        let all =
            self.seating.seats.iter().map(|&index| (index as usize, &self.agents[index as usize]));
        all.filter(|(_, agent)| agent.is_alive())
    }

    pub(super) fn wake(&mut self, index: usize) {
        (self.presences[index].is_asleep, self.is_still) = (false, false);
    }

    /// Lets others see a change that was not made in the agent's own turn.
    pub(super) fn publish(&mut self, index: usize) {
        self.presences[index] = self.agents[index].presence(index as u32);
        self.is_still = false;
    }

    /// If this is a moving obstacle, those whom it keeps from their destinations will look again.
    pub(super) fn note_obstacle_change(&mut self, index: usize) {
        self.has_moves |= self.agents[index].footing == Footing::Carried;
    }

    pub(super) fn drop_route(&mut self, index: usize) {
        self.routes.remove(std::mem::take(&mut self.agents[index].route).span);
    }

    fn vacant_slot(&mut self) -> Result<usize> {
        if let Some(index) = self.vacant.pop() {
            return Ok(index as usize);
        }
        if self.agents.len() >= MOST_AGENTS {
            let message = format!("a crowd may have at most {MOST_AGENTS} agents");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        if self.agents.len() == self.agents.capacity() {
            let more = self.agents.len() / 8 + 16;
            self.agents.reserve_exact(more);
            self.presences.reserve_exact(more);
        }
        let handle = self.agents.len() as u32;
        self.seating.seats.push(handle);
        self.agents.push(Agent { handle, ..Agent::default() });
        self.presences.push(Presence::default());
        self.aims.push([0.0; 2]);
        Ok(self.agents.len() - 1)
    }
}

impl<const D: usize> Crowd<D> {
    /// A crowd with nobody in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// What holds for the whole crowd.
    pub fn settings(&self) -> CrowdSettings {
        self.core.settings
    }

    /// Changes what holds for the whole crowd.
    pub fn set_settings(&mut self, settings: &CrowdSettings) -> Result<()> {
        self.core.settings = settings.checked()?;
        Ok(())
    }

    /// Adds an idle agent. The next step puts it on the map.
    pub fn add(
        &mut self,
        position: impl Into<[f32; D]>,
        settings: &AgentSettings,
    ) -> Result<AgentId> {
        self.insert(checked("the position", position.into())?, settings.checked()?, Footing::Ground)
    }

    /// Adds a body that agents avoid but that does not carve the map, such as the player or a cart.
    /// Move it with [`set_position`](Self::set_position). It is listed as an idle agent.
    pub fn add_obstacle(
        &mut self,
        position: impl Into<[f32; D]>,
        radius: f32,
        height: f32,
    ) -> Result<AgentId> {
        let settings = AgentSettings { radius, height, speed: 0.0, ..AgentSettings::default() };
        self.insert(
            checked("the position", position.into())?,
            settings.checked()?,
            Footing::Carried,
        )
    }

    fn insert(
        &mut self,
        point: Point,
        settings: AgentSettings,
        footing: Footing,
    ) -> Result<AgentId> {
        let index = self.core.vacant_slot()?;
        let agent = &mut self.core.agents[index];
        *agent = Agent {
            version: agent.version.wrapping_add(1),
            handle: agent.handle,
            request: agent.request,
            settings,
            footing,
            spot: Spot::near(point),
            height: point[2],
            anchor: point,
            heading: [1.0, 0.0],
            ..Agent::default()
        };
        self.core.publish(index);
        self.core.seating.newcomers = self.core.seating.newcomers.saturating_add(1);
        self.work.forget_sizes();
        Ok(self.core.id(index))
    }

    /// Takes an agent or a moving obstacle out of the crowd.
    pub fn remove(&mut self, id: AgentId) -> Result<()> {
        let (index, core) = (self.core.index(id)?, &mut self.core);
        core.drop_route(index);
        core.note_obstacle_change(index);
        let agent = &mut core.agents[index];
        agent.withdraw();
        *agent = Agent {
            version: agent.version.wrapping_add(1),
            handle: agent.handle,
            request: agent.request,
            ..Agent::default()
        };
        core.presences[index] = Presence { is_asleep: true, ..Presence::default() };
        core.vacant.push(index as u32);
        self.work.forget_sizes();
        Ok(())
    }

    /// The number of agents and moving obstacles.
    pub fn len(&self) -> usize {
        self.core.agents.len() - self.core.vacant.len()
    }

    /// Whether there is nobody in it.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One agent as it is now.
    #[inline(always)]
    pub fn agent(&self, id: AgentId) -> Result<AgentView<D>> {
        Ok(self.view(self.core.index(id)?))
    }

    /// All agents, in the order in which they were added. A new one takes a removed one's place.
    pub fn agents(&self) -> impl Iterator<Item = AgentView<D>> + Clone {
        self.core.living().map(|(index, _)| self.view(index))
    }

    /// Where they all are, in the order of [`agents`](Self::agents).
    pub fn positions(&self) -> impl Iterator<Item = [f32; D]> + Clone {
        self.core.living().map(|(_, agent)| outward(agent.moved_to.unwrap_or(agent.point())))
    }

    /// An agent's settings.
    pub fn agent_settings(&self, id: AgentId) -> Result<AgentSettings> {
        Ok(self.core.agents[self.core.index(id)?].settings)
    }

    /// The corners that an agent has yet to pass on the way to its destination, with the end.
    pub fn route(&self, id: AgentId) -> Result<impl ExactSizeIterator<Item = [f32; D]> + Clone> {
        let agent = &self.core.agents[self.core.index(id)?];
        let bends = &self.core.routes.get(agent.route.span)[agent.route.next as usize..];
        let bends = if agent.errand == Errand::Going { bends } else { &[] };
        Ok(bends.iter().map(|bend| outward(bend.point)))
    }

    /// What happened during the last step, in order.
    pub fn events(&self) -> &[Event] {
        &self.core.events
    }

    /// The work that the last step spent on finding routes, in the units of
    /// [`CrowdSettings::planning_budget`].
    pub fn planning_work(&self) -> u64 {
        self.core.planner.spent()
    }

    /// A hash of every agent's position, velocity and state, by which machines can compare runs.
    pub fn hash(&self) -> u64 {
        let mut hash = Fingerprint::default();
        for (_, agent) in self.core.living() {
            let (at, velocity) = (agent.spot.at, agent.velocity);
            let numbers = [at.x, at.y, agent.height.into(), velocity.x, velocity.y];
            numbers.into_iter().for_each(|number| hash.note((number + 0.0).to_bits()));
            hash.note(agent.state() as u64);
        }
        hash.bits()
    }

    /// The memory that its agents and their routes take, in bytes.
    pub fn memory_bytes(&self) -> usize {
        let each = size_of::<Agent>() + size_of::<Presence>() + size_of::<[f32; 2]>();
        self.core.agents.capacity() * each + self.core.routes.bytes() + self.work.bytes()
    }

    #[inline(always)]
    fn view(&self, index: usize) -> AgentView<D> {
        let agent = &self.core.agents[index];
        let ([vx, vy], [hx, hy]) = (agent.velocity.to_f32(), agent.heading);
        AgentView {
            id: self.core.id(index),
            position: outward(agent.moved_to.unwrap_or(agent.point())),
            velocity: outward([vx, vy, agent.rise]),
            heading: outward([hx, hy, 0.0]),
            state: agent.state(),
            destination: agent.destination.map(outward),
            remaining: agent.remaining(),
            crossing: agent.takeoff(&self.core.routes).and_then(|takeoff| {
                let passage = self.core.routes.passage(takeoff)?;
                let [from, to] = [takeoff.point, agent.route.bend.point].map(outward);
                Some(Crossing { link: passage.link, tag: passage.tag, from, to })
            }),
        }
    }
}
