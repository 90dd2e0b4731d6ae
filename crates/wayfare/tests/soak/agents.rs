//! Random orders, and what must hold of a crowd after every step.

use crate::{episode::Subject, navmesh::shapes::distance};
use fastrand::Rng;
use wayfare::{
    ErrorKind, Filter, Result,
    crowd::{AgentId, AgentSettings, AgentView, Crowd, CrowdSettings, State, WhenIdle},
};

const MOST_AGENTS: usize = 14;
/// How long agents that are left alone may take to come to an end, or to be on their last walk to it.
const PATIENCE: f32 = 250.0;
/// One who is then still on its way must have been stuck since so many seconds before that.
const LATELY: f32 = 60.0;

pub struct Agents<const D: usize> {
    pub crowd: Crowd<D>,
    /// A snapshot that has had the same orders since, and so must be the same.
    pub twin: Crowd<D>,
    seconds: f32,
    /// Those whom the game has moved since the last step.
    shoved: Vec<AgentId>,
}

fn any_body(rng: &mut Rng) -> AgentSettings {
    AgentSettings {
        radius: [0.0, 0.2, 0.3, 0.4, 0.4, 0.5, 0.9][rng.usize(..7)],
        speed: 2.0 + 6.0 * rng.f32(),
        acceleration: (rng.u8(..4) == 0).then(|| 2.0 + 30.0 * rng.f32()),
        stopping_distance: [0.0, 0.0, 0.0, 1.5][rng.usize(..4)],
        brakes: rng.u8(..4) > 0,
        priority: [128, 128, 128, 9][rng.usize(..4)],
        when_idle: if rng.u8(..8) == 0 { WhenIdle::Hold } else { WhenIdle::Yield },
        avoids: rng.u8(..10) > 0,
        crosses_links: rng.u8(..6) > 0,
        ..AgentSettings::default()
    }
}

fn level<const D: usize>(at: [f32; D]) -> [f32; 2] {
    [at[0], at[D - 1]]
}

impl<const D: usize> Agents<D> {
    pub fn new(rng: &mut Rng) -> Self {
        let (mut crowd, planning_budget) = (Crowd::new(), rng.bool().then(|| rng.u32(50..500)));
        crowd.set_settings(&CrowdSettings { planning_budget, ..CrowdSettings::default() }).unwrap();
        let seconds = [1.0 / 60.0, 0.05, 0.1, 0.3][rng.usize(..4)];
        Self { twin: crowd.clone(), crowd, seconds, shoved: Vec::new() }
    }

    fn tell(&mut self, order: impl Fn(&mut Crowd<D>) -> Result<()>) {
        [&mut self.crowd, &mut self.twin].into_iter().try_for_each(order).unwrap();
    }

    pub fn order(&mut self, rng: &mut Rng, subject: &mut impl Subject<D>) {
        let (points, body) = ([(); 3].map(|()| subject.any_point(rng)), any_body(rng));
        let Some(agent) = self.crowd.agents().nth(rng.usize(..MOST_AGENTS)) else {
            return self.tell(|crowd| crowd.add(points[0], &body).map(drop));
        };
        let AgentView { id, position, .. } = agent;
        let all: Vec<_> = self.crowd.agents().map(|agent| agent.id).collect();
        let (filter, group) = (Filter::new().forbid(rng.u8(1..4)), &all[..all.len().min(5)]);
        match rng.u8(..24) {
            _ if agent.crossing.is_some() && rng.bool() => self.tell(|crowd| crowd.finish_link(id)),
            0 => {
                self.tell(|crowd| crowd.remove(id));
                assert_eq!(self.crowd.stop(id).unwrap_err().kind(), ErrorKind::Stale);
            }
            1 => self.tell(|crowd| crowd.stop(id)),
            2 | 3 => self.tell(|crowd| crowd.resume(id)),
            4 => self.tell(|crowd| crowd.clear(id)),
            5 => self.tell(|crowd| crowd.warp(id, points[0])),
            6 | 7 => self.tell(|crowd| crowd.patrol(id, &points)),
            8 | 9 => self.tell(|crowd| crowd.set_agent_settings(id, &body)),
            10 => self.tell(|crowd| crowd.set_filter(id, &filter)),
            11 => self.tell(|crowd| crowd.surround(subject.map(), group, points[0], 2.0)),
            12 | 13 => {
                let near = position.map(|at| at + rng.f32() - 0.5);
                self.tell(|crowd| crowd.set_position(id, near));
                self.shoved.push(id);
            }
            14 => self.tell(|crowd| {
                group.iter().try_for_each(|&member| crowd.set_destination(member, points[0]))
            }),
            _ => self.tell(|crowd| crowd.set_destination(id, points[0])),
        }
    }

    pub fn step(&mut self, subject: &impl Subject<D>) {
        let (before, seconds): (Vec<_>, _) = (self.crowd.agents().collect(), self.seconds);
        self.tell(|crowd| crowd.step(subject.map(), seconds));
        assert!(self.crowd.hash() == self.twin.hash() && self.crowd.events() == self.twin.events());
        let shoved = std::mem::take(&mut self.shoved);
        let moves: Vec<_> = (before.into_iter().zip(self.crowd.agents()))
            .filter(|(before, _)| !shoved.contains(&before.id))
            .map(|(before, now)| Move { before, now, body: self.body(now.id) })
            .collect();
        for (index, one) in moves.iter().enumerate() {
            one.check(subject, seconds);
            moves[..index].iter().for_each(|other| one.check_against(other));
        }
    }

    fn body(&self, id: AgentId) -> AgentSettings {
        self.crowd.agent_settings(id).unwrap()
    }

    /// The most seconds that anyone's route still takes.
    fn longest_walk(&self) -> f32 {
        let walks = self.crowd.agents().map(|agent| agent.remaining / self.body(agent.id).speed);
        walks.filter(|seconds| seconds.is_finite()).fold(0.0, f32::max)
    }

    /// Left alone, every agent arrives or tells why it cannot.
    pub fn finish(&mut self, subject: &impl Subject<D>) {
        for AgentView { id, destination, .. } in self.crowd.agents().collect::<Vec<_>>() {
            let body = AgentSettings { crosses_links: true, ..self.body(id) };
            self.tell(|crowd| {
                crowd.set_agent_settings(id, &body)?;
                crowd.set_filter(id, &Filter::new())?;
                crowd.resume(id)?;
                destination.map_or(Ok(()), |point| crowd.set_destination(id, point))
            });
        }
        self.seconds = self.seconds.max(0.1);
        let is_busy = |agent: &AgentView<D>| {
            matches!(agent.state, State::Planning | State::Moving | State::OnLink)
        };
        let is_restless = |agent: &AgentView<D>| {
            is_busy(agent) || agent.state == State::AtPartialEnd && agent.velocity != [0.0; D]
        };
        let (mut calm, mut stuck) = (0.0, Vec::new());
        let (mut time, mut last_walk) = (0.0, None);
        while time < PATIENCE + last_walk.unwrap_or(0.0) {
            self.step(subject);
            time += self.seconds;
            if time >= PATIENCE {
                last_walk.get_or_insert_with(|| 1.2 * self.longest_walk() + 5.0);
            }
            if time > PATIENCE - LATELY {
                let agents = self.crowd.agents().filter(|agent| agent.state == State::Stuck);
                stuck.extend(agents.map(|agent| agent.id));
            }
            let is_calm = !self.crowd.agents().any(|agent| is_restless(&agent))
                && self.crowd.planning_work() == 0;
            calm = if is_calm { calm + self.seconds } else { 0.0 };
            if calm > 1.0 {
                break;
            }
        }
        for agent in self.crowd.agents() {
            let radius = self.body(agent.id).radius;
            let has_way = |to| subject.has_way(agent.position, to, radius);
            let gave_up =
                agent.state == State::AtPartialEnd && agent.destination.is_some_and(has_way);
            let is_silent = is_busy(&agent) && !stuck.contains(&agent.id);
            assert!(!is_silent && !gave_up, "{agent:?} {:?}", self.body(agent.id));
        }
    }
}

/// An agent before and after a step.
#[derive(Debug)]
struct Move<const D: usize> {
    before: AgentView<D>,
    now: AgentView<D>,
    body: AgentSettings,
}

impl<const D: usize> Move<D> {
    fn check(&self, subject: &impl Subject<D>, seconds: f32) {
        let Self { before, now, body } = self;
        let numbers = [now.position, now.velocity, now.heading];
        assert!(numbers.as_flattened().iter().all(|number| number.is_finite()), "{self:?}");
        let rounding = 1e-3 + 4e-7 * now.position[0].abs();
        let stride = distance(level(before.position), level(now.position));
        assert!(stride <= f64::from(1.01 * body.speed * seconds + rounding), "too fast: {self:?}");
        let is_aloft = now.crossing.is_some() || now.state == State::OffMap;
        let has_just_landed = before.crossing.is_some();
        let is_in_wall = subject.is_in_wall(now.position, body.radius);
        assert!(
            has_just_landed
                || now.crossing.is_some()
                || !subject.enters_wall(before.position, now.position),
            "into a wall: {self:?}"
        );
        assert!(is_aloft || has_just_landed || !is_in_wall, "in a wall: {self:?}");
    }

    /// Two who were apart stay so.
    fn check_against(&self, other: &Self) {
        let pairs = [[self.before, other.before], [self.now, other.now]];
        let is_bound = |[a, b]: &[AgentView<D>; 2]| {
            let is_level = D == 2 || (a.position[1] - b.position[1]).abs() < 0.5;
            is_level && a.crossing.is_none() && b.crossing.is_none()
        };
        if self.body.avoids && other.body.avoids && pairs.iter().all(is_bound) {
            let [before, now] = pairs.map(|[a, b]| distance(level(a.position), level(b.position)));
            let span = f64::from(self.body.radius + other.body.radius);
            assert!(before < 0.975 * span || now >= 0.97 * span, "{self:?} walked into {other:?}");
        }
    }
}
