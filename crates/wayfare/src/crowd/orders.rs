//! What a game can tell an agent. Orders are cheap: the work is done in the next step.

use super::{
    AgentId, AgentSettings, Crowd, State,
    agent::{Agent, Errand, Footing, Want},
    planes::capped,
    roster::Core,
};
use crate::{
    Error, Filter, Result,
    geometry::{
        Vec2,
        coordinates::{Point, checked, distance, inward},
    },
    map::Spot,
};

impl<const D: usize> Crowd<D> {
    /// Sends an agent to a point, or as near as it can get. This ends a patrol. It may be called on
    /// every frame: the agent keeps walking, and plans again once the point has moved far enough.
    pub fn set_destination(&mut self, id: AgentId, destination: impl Into<[f32; D]>) -> Result<()> {
        let (index, point) =
            (self.core.walker(id)?, checked("the destination", destination.into())?);
        self.core.end_patrol(index);
        let agent = &self.core.agents[index];
        let rests_elsewhere =
            agent.errand == Errand::None && (agent.is_away() || agent.outcome == State::Stuck);
        if agent.destination != Some(point) || rests_elsewhere {
            self.core.send(index, point);
        }
        Ok(())
    }

    /// Sends an agent round a list of points, from the first, until it gets another order. Given
    /// the points of its last patrol, it goes on where it left off: after a chase, or on every frame.
    pub fn patrol(&mut self, id: AgentId, points: &[[f32; D]]) -> Result<()> {
        let index = self.core.walker(id)?;
        points.iter().try_for_each(|&point| checked("the patrol point", point).map(drop))?;
        if points.len() < 2 {
            return Err(Error::invalid("a patrol needs at least two points"));
        }
        let points = points.iter().map(|&point| inward(point));
        let extras = self.core.agents[index].extras.get_or_insert_default();
        if !points.clone().eq(extras.patrol.iter().copied()) {
            (extras.patrol, extras.patrol_next, extras.is_on_patrol) = (points.collect(), 0, false);
        }
        if !std::mem::replace(&mut extras.is_on_patrol, true) {
            let next = extras.patrol[extras.patrol_next as usize % extras.patrol.len()];
            self.core.send(index, next);
        }
        Ok(())
    }

    /// Halts an agent until [`resume`](Self::resume). It keeps its destination, and may be given
    /// another. On a link, it first finishes crossing.
    pub fn stop(&mut self, id: AgentId) -> Result<()> {
        self.set_stopped(id, true)
    }

    /// Lets a stopped agent go on.
    pub fn resume(&mut self, id: AgentId) -> Result<()> {
        self.set_stopped(id, false)
    }

    fn set_stopped(&mut self, id: AgentId, is_stopped: bool) -> Result<()> {
        let index = self.core.walker(id)?;
        self.core.agents[index].is_stopped = is_stopped;
        self.core.wake(index);
        Ok(())
    }

    /// Takes away an agent's destination, so that it comes to rest, and forgets its patrol.
    pub fn clear(&mut self, id: AgentId) -> Result<()> {
        let index = self.core.walker(id)?;
        self.core.end_patrol(index);
        let agent = &mut self.core.agents[index];
        agent.extras.iter_mut().for_each(|extras| extras.patrol.clear());
        (agent.yielding, agent.shuffle, agent.is_stuck) = Default::default();
        (agent.destination, agent.errand, agent.outcome) = (None, Errand::None, State::Idle);
        (agent.anchor, agent.is_gathered, agent.is_coasting) = (agent.point(), false, true);
        agent.is_kept_out = false;
        agent.withdraw();
        if agent.footing != Footing::Link {
            self.core.drop_route(index);
        }
        self.core.wake(index);
        Ok(())
    }

    /// Puts an agent somewhere else at once, at rest. It keeps its destination, and plans afresh.
    pub fn warp(&mut self, id: AgentId, position: impl Into<[f32; D]>) -> Result<()> {
        let (index, point) = (self.core.index(id)?, checked("the position", position.into())?);
        self.core.drop_route(index);
        self.core.note_obstacle_change(index);
        let agent = &mut self.core.agents[index];
        (agent.spot, agent.height, agent.anchor) = (Spot::near(point), point[2], point);
        (agent.velocity, agent.moved_to, agent.is_located) = (Vec2::ZERO, None, false);
        agent.look_in = 0.0;
        if agent.footing == Footing::Link {
            agent.footing = Footing::Ground;
        }
        (agent.errand, agent.yielding, agent.shuffle, agent.is_stuck) = Default::default();
        agent.withdraw();
        if let Some(destination) = agent.destination {
            self.core.send(index, destination);
        }
        self.core.publish(index);
        Ok(())
    }

    /// Tells where the game's physics or animation has really taken an agent, which keeps its route
    /// and its velocity. It also moves an obstacle, or an agent on a link that the game crosses.
    pub fn set_position(&mut self, id: AgentId, position: impl Into<[f32; D]>) -> Result<()> {
        let (index, point) = (self.core.index(id)?, checked("the position", position.into())?);
        let agent = &mut self.core.agents[index];
        agent.moved_to = (point != agent.point()).then_some(point);
        if agent.moved_to.is_some() {
            self.core.has_moves = true;
            self.core.wake(index);
        }
        Ok(())
    }

    /// Turns an agent at once to face a direction, of which only the level part counts.
    pub fn set_heading(&mut self, id: AgentId, heading: impl Into<[f32; D]>) -> Result<()> {
        let (index, [x, y, _]) = (self.core.index(id)?, checked("the heading", heading.into())?);
        if [x, y] == [0.0; 2] {
            return Err(Error::invalid("the heading has no level part"));
        }
        self.core.agents[index].heading = Vec2::from([x, y]).unit().to_f32();
        Ok(())
    }

    /// Puts an agent that is on a link at its far end, from where it walks on.
    pub fn finish_link(&mut self, id: AgentId) -> Result<()> {
        let index = self.core.index(id)?;
        let agent = &mut self.core.agents[index];
        if agent.footing != Footing::Link {
            return Err(Error::invalid("the agent is not on a link"));
        }
        agent.land();
        self.core.publish(index);
        Ok(())
    }

    /// Changes an agent's body and habits.
    pub fn set_agent_settings(&mut self, id: AgentId, settings: &AgentSettings) -> Result<()> {
        let (index, settings) = (self.core.index(id)?, settings.checked()?);
        let old = std::mem::replace(&mut self.core.agents[index].settings, settings);
        if old.radius != settings.radius || D == 3 && old.height != settings.height {
            self.core.reshape(index);
        }
        if old != settings {
            self.core.note_obstacle_change(index);
            let agent = &mut self.core.agents[index];
            if agent.footing != Footing::Carried {
                agent.velocity = capped(agent.velocity, agent.speed());
            }
            self.core.publish(index);
            self.work.forget_sizes();
        }
        Ok(())
    }

    /// Gives an agent its own prices for terrain. To it, forbidden terrain is a wall.
    pub fn set_filter(&mut self, id: AgentId, filter: &Filter) -> Result<()> {
        let index = self.core.walker(id)?;
        let agent = &mut self.core.agents[index];
        if agent.body().filter != filter {
            agent.extras.get_or_insert_default().filter.copy_from(filter);
            self.core.reshape(index);
        }
        Ok(())
    }
}

impl Agent {
    /// Whether it rests away from where it came to its destination. In a group it has more leeway,
    /// and in one that cannot get there any place will do.
    pub(super) fn is_away(&self) -> bool {
        self.would_be_away_at(self.anchor)
    }

    pub(super) fn would_be_away_at(&self, point: Point) -> bool {
        if self.is_gathered && self.outcome == State::AtPartialEnd {
            return false;
        }
        let radii = if self.is_gathered { 8.0 } else { 2.0 };
        let leeway =
            f64::from(self.shortfall + self.settings.stopping_distance) + radii * self.scale();
        self.destination.is_some_and(|destination| distance(point, destination) > leeway)
    }
}

impl Core {
    /// The slot of one who can take orders.
    pub(super) fn walker(&self, id: AgentId) -> Result<usize> {
        let index = self.index(id)?;
        if self.agents[index].footing == Footing::Carried {
            return Err(Error::invalid("a moving obstacle takes no orders"));
        }
        Ok(index)
    }

    fn end_patrol(&mut self, index: usize) {
        if let Some(extras) = &mut self.agents[index].extras {
            extras.is_on_patrol = false;
        }
    }

    pub(super) fn send(&mut self, index: usize, point: Point) {
        if self.agents[index].errand != Errand::Going {
            self.agents[index].withdraw();
            if self.agents[index].footing != Footing::Link {
                self.drop_route(index);
            }
        }
        let agent = &mut self.agents[index];
        if agent.destination.is_none_or(|old| distance(old, point) > 8.0 * agent.scale()) {
            (agent.yielding.setbacks, agent.haunt, agent.is_stuck) = Default::default();
            if !agent.posts().is_empty() {
                agent.extras.get_or_insert_default().posts.clear();
                agent.withdraw();
            }
        }
        (agent.destination, agent.errand, agent.is_gathered) = (Some(point), Errand::Going, false);
        agent.is_kept_out = false;
        if !agent.has_route() || agent.has_outdated_route() {
            agent.ask_for(Want::Route);
        }
        self.aims[index] = [point[0], point[1]];
        self.planner.enqueue(index, agent);
        self.wake(index);
    }

    /// The map is another to an agent whose size or filter has changed.
    fn reshape(&mut self, index: usize) {
        let agent = &mut self.agents[index];
        (agent.is_located, agent.look_in) = (false, 0.0);
        agent.plan_afresh();
        self.planner.enqueue(index, agent);
        self.wake(index);
    }
}
