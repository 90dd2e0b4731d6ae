//! One step of a crowd: take in what has changed, plan, and give each agent its turn.

use super::{
    Crowd, Event, EventKind,
    agent::{Agent, Errand, Footing, News, Want},
    census::Census,
    lanes::Desk,
    neighbours::{Neighbours, Presence},
    referee::{Docket, Referee},
    roster::Core,
    turn::{Notes, Scene, Turn},
};
use crate::{
    Change, Error, Result, Walkable,
    map::{Ground, GroundOf},
    parallel::{self, Divisible},
};

/// Agents are dealt to threads in runs of this many.
const CHUNK: usize = 128;
/// A smaller crowd is not worth waking threads for.
const LEAST_FOR_THREADS: usize = 400;
/// A step is cut into ticks in which nobody goes further than this share of its radius, unless
/// that takes too many. Longer ticks are as safe, but make agents more hesitant.
const STRIDE: f64 = 0.6;
const MOST_TICKS: f64 = 16.0;
const LONGEST_STEP: f32 = 3600.0;

/// Memory that a step reuses. Nothing in it decides what happens.
#[derive(Debug, Default)]
pub(super) struct Workspace {
    neighbours: Neighbours,
    census: Option<Census>,
    notes: Vec<Notes>,
    desks: Vec<Desk>,
    changes: Vec<Change>,
    order: Vec<u64>,
    docket: Docket,
    /// Of the map at the last step.
    edition: Option<u64>,
}

impl Clone for Workspace {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Workspace {
    pub(super) fn forget_sizes(&mut self) {
        self.census = None;
    }

    pub(super) fn bytes(&self) -> usize {
        self.neighbours.bytes() + self.order.capacity() * size_of::<u64>()
    }
}

impl<const D: usize> Crowd<D> {
    /// Moves everyone on by `seconds`, on the threads of the current `rayon` pool. The result does
    /// not depend on their number. The map may have been edited since the last step, or be another.
    pub fn step(&mut self, map: &impl Walkable<D>, seconds: f32) -> Result<()> {
        self.work.step(&mut self.core, &GroundOf(map), seconds)
    }
}

impl Workspace {
    fn step(&mut self, core: &mut Core, map: &dyn Ground, seconds: f32) -> Result<()> {
        if !(0.0..=LONGEST_STEP).contains(&seconds) {
            let message =
                format!("the step is {seconds} seconds; it must be from 0 to {LONGEST_STEP}");
            return Err(Error::invalid(message));
        }
        core.events.clear();
        core.events.reserve(core.agents.len());
        if seconds < 1e-9 {
            return Ok(());
        }
        let is_parallel = core.agents.len() >= LEAST_FOR_THREADS && parallel::threads() > 1;
        self.note_edits(core, map);
        Step { core, work: self, map, seconds: seconds.into(), is_parallel }.run();
        Ok(())
    }

    /// Lists the map's changes since the last step.
    fn note_edits(&mut self, core: &mut Core, map: &dyn Ground) {
        let (since, changes) =
            (std::mem::replace(&mut core.version, map.version()), &mut self.changes);
        changes.clear();
        if since != core.version {
            if !map.visit_changes(since, &mut |change| changes.push(change)) || changes.is_empty() {
                changes.clear();
                changes.push(Change { bounds: Change::EVERYWHERE, closes: true, opens: true });
            }
            core.planner.note_edit();
        }
    }
}

struct Step<'a> {
    core: &'a mut Core,
    work: &'a mut Workspace,
    map: &'a dyn Ground,
    seconds: f64,
    is_parallel: bool,
}

impl Step<'_> {
    fn run(mut self) {
        if self.is_parallel && !self.core.is_still {
            // Entering the pool once spares a wait for it at each stage.
            parallel::both(&mut || self.run_stages(), &mut || ());
        } else {
            self.run_stages();
        }
    }

    fn run_stages(&mut self) {
        let runs = self.core.agents.len().div_ceil(CHUNK);
        self.work.notes.resize_with(runs, || Notes::with_room(CHUNK));
        self.work.docket.appeals.reserve(self.core.agents.len());
        self.take_in_edition();
        self.take_in_changes();
        let census = *self.work.census.get_or_insert_with(|| Census::take(&self.core.agents));
        self.core.reseat_if_due(census.sizes.cell, &mut self.work.order);
        self.core.plan(self.map, &mut self.work.desks, self.seconds as f32, self.is_parallel);
        let ticks = libm::ceil(self.seconds * census.briskest / STRIDE).clamp(1.0, MOST_TICKS);
        for _ in 0..ticks as u32 {
            if !self.core.is_still {
                self.tick(census, self.seconds / ticks);
            }
        }
    }

    /// A map that has been loaded, refreshed or indexed has the same version, but may number its
    /// cells and search in another way. On the very same map this changes nothing.
    fn take_in_edition(&mut self) {
        let edition = self.map.edition();
        if self.work.edition.replace(edition) == Some(edition) || !self.work.changes.is_empty() {
            return;
        }
        self.work.desks.iter_mut().for_each(Desk::forget_search);
        self.core.agents.iter_mut().for_each(|agent| agent.renumber(self.map));
    }

    /// Deals with the map's edits, and with the agents that the game has moved.
    fn take_in_changes(&mut self) {
        let Self { core, work: Workspace { changes, notes, .. }, map, seconds, is_parallel } = self;
        if !std::mem::take(&mut core.has_moves) && changes.is_empty() {
            return;
        }
        let Core { agents, presences, routes, .. } = core;
        each_agent(agents, presences, notes, *is_parallel, |index, agent, presence, notes| {
            if agent.is_alive() {
                agent.note_changes(changes, *map, routes, presence);
                agent.note_move(*map, *seconds, presence);
                presence.is_asleep &= !agent.is_kept_out;
                notes.note(index, agent, presence);
            }
        });
        self.read_notes();
    }

    fn tick(&mut self, census: Census, seconds: f64) {
        let Core { agents, presences, aims, routes, settings, tick, .. } = self.core;
        *tick += 1;
        self.work.neighbours.sort(presences, census.sizes, self.is_parallel);
        let scene = Scene {
            map: self.map,
            neighbours: &self.work.neighbours,
            routes,
            aims,
            seconds,
            step_seconds: self.seconds,
            tick: *tick,
            longest_stride: census.top_speed * seconds,
            stuck_after: settings.stuck_after,
        };
        each_agent(
            agents,
            presences,
            &mut self.work.notes,
            self.is_parallel,
            |index, agent, presence, notes| {
                if !presence.is_asleep {
                    *presence = Turn::take(&scene, agent, presence, notes);
                    notes.note(index, agent, presence);
                }
            },
        );
        if let Some(newcomer) = self.read_notes() {
            self.core.move_group_up(newcomer, &self.work.neighbours);
        }
        let Workspace { docket, neighbours, .. } = self.work;
        Referee { core: self.core, docket, map: self.map, neighbours }.hear_appeals();
        self.core.admit_to_links(self.map, &self.work.neighbours, seconds as f32);
    }

    /// Does what agents could not do side by side, in the order of their slots. Gives the last
    /// who has joined a group.
    fn read_notes(&mut self) -> Option<usize> {
        self.core.is_still = true;
        let mut newcomer = None;
        for notes in &mut self.work.notes {
            self.core.is_still &= !std::mem::take(&mut notes.has_wakeful);
            notes.explorers = 0;
            notes.woken.drain(..).for_each(|index| self.core.wake(index as usize));
            for index in notes.with_news.drain(..) {
                let news = self.core.read_news(index as usize);
                if news.has(News::WANTS_REFEREE) {
                    self.work.docket.appeals.push(index);
                }
                if news.has(News::JOINED_GROUP) {
                    newcomer = Some(index as usize);
                }
            }
        }
        newcomer
    }
}

/// Agents and their presences, with the notes of each chunk of them.
struct Chunks<'a>(&'a mut [Agent], &'a mut [Presence], &'a mut [Notes]);

impl Divisible for Chunks<'_> {
    fn len(&self) -> usize {
        self.2.len()
    }

    fn divide(self, at: usize) -> [Self; 2] {
        let agent = (at * CHUNK).min(self.0.len());
        let (agents, presences) = (self.0.split_at_mut(agent), self.1.split_at_mut(agent));
        let notes = self.2.split_at_mut(at);
        [Self(agents.0, presences.0, notes.0), Self(agents.1, presences.1, notes.1)]
    }
}

#[inline(always)]
fn each_agent(
    agents: &mut [Agent],
    presences: &mut [Presence],
    notes: &mut [Notes],
    is_parallel: bool,
    work: impl Fn(u32, &mut Agent, &mut Presence, &mut Notes) + Sync,
) {
    let each_in = |number: usize, chunk: Chunks| {
        let Chunks(agents, presences, notes) = chunk;
        for (offset, (agent, presence)) in agents.iter_mut().zip(presences).enumerate() {
            work((number * CHUNK + offset) as u32, agent, presence, &mut notes[0]);
        }
    };
    parallel::each_chunk(Chunks(agents, presences, notes), 1, is_parallel, &each_in);
}

impl Core {
    fn read_news(&mut self, index: usize) -> News {
        let (id, news) = (self.id(index), std::mem::take(&mut self.agents[index].news));
        let kinds = EventKind::ALL.into_iter().filter(|&kind| news.has(kind));
        self.events.extend(kinds.map(|kind| Event { agent: id, kind }));
        if news.has(News::ENDED_ROUTE) && self.agents[index].footing != Footing::Link {
            self.drop_route(index);
            // It may have been given a new errand since.
            if self.agents[index].errand != Errand::None {
                self.agents[index].ask_for(Want::Route);
            }
        }
        let agent = &mut self.agents[index];
        if news.has(EventKind::PassedPatrolPoint)
            && let Some(extras) = &mut agent.extras
        {
            extras.patrol_next = (extras.patrol_next + 1) % extras.patrol.len().max(1) as u32;
            if let Some(&point) = extras.patrol.get(extras.patrol_next as usize) {
                self.send(index, point);
            }
        }
        if news.has(News::WANTS_LINK) {
            self.crossings.note_waiting(index);
        }
        self.planner.enqueue(index, &mut self.agents[index]);
        news
    }
}
