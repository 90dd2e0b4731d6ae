//! Finds agents their routes, in turn and within a budget. The work is dealt to a number of lanes
//! that depends on the crowd, not on the threads.

use super::{
    agent::{Agent, Errand, Footing, Progress, Want},
    lanes::{Desk, Entry, Found, Job, Lane, Office},
    roster::Core,
    routes::Routes,
};
use crate::{
    geometry::coordinates::distance,
    map::{Corner, Ground, Route, length},
    parallel,
    sort::Sort,
};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

const AGENTS_PER_LANE: usize = 250;
const MOST_LANES: usize = 8;
/// The default budget for each agent, and the least for a crowd.
const WORK_PER_AGENT: u64 = 2;
const LEAST_WORK: u64 = 2000;
/// When agents are kept waiting, a small crowd's budget grows to this within a second.
const HURRIED_WORK: u64 = 20_000;
/// That starts at once for a handful, whose steps have time to spare, and this late for so many.
const HURRY_AFTER: f32 = 2.0;
const PATIENT_CROWD: f32 = 1000.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Planner {
    /// Those who need a route, and those who might have a better one.
    queues: [VecDeque<Entry>; 2],
    lanes: Vec<Lane>,
    /// The seconds for which the first queue has not been empty.
    backlog: f32,
    /// Its length after the last step.
    left_waiting: u32,
}

impl Planner {
    pub(super) fn enqueue(&mut self, index: usize, agent: &mut Agent) {
        let (is_optional, request) = (agent.request.want == Want::Shortcut, &mut agent.request);
        let is_waiting = request.queued >= request.want.min(Want::Mending);
        if is_waiting || request.is_served || agent.footing == Footing::Link {
            return;
        }
        (request.queued, request.number) = (request.want, request.number.wrapping_add(1));
        let entry = Entry { index: index as u32, number: request.number };
        self.queues[usize::from(is_optional)].push_back(entry);
    }

    pub(super) fn indexes_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        let served = self.lanes.iter_mut().filter_map(|lane| Some(&mut lane.job.as_mut()?.entry));
        self.queues.iter_mut().flatten().chain(served).map(|entry| &mut entry.index)
    }

    /// Those who asked since the last step asked at once, so neighbours can be served together.
    fn sort_newcomers(&mut self) {
        if self.queues[0].len().saturating_sub(self.left_waiting as usize) > AGENTS_PER_LANE {
            let newcomers = &mut self.queues[0].make_contiguous()[self.left_waiting as usize..];
            newcomers.order_by_key(|entry| (entry.index, entry.number));
        }
    }

    pub(super) fn spent(&self) -> u64 {
        self.lanes.iter().map(|lane| lane.spent).sum()
    }

    /// Searches start again on the changed map, and shared routes are forgotten.
    pub(super) fn note_edit(&mut self) {
        for lane in &mut self.lanes {
            lane.recent.clear();
            if let Some(job) = &mut lane.job {
                (job.slices, job.restarts) = (0, job.restarts + 1);
            }
        }
    }

    /// Whether a loaded planner refers only to what there is.
    pub(super) fn fits(&self, agents: &[Agent]) -> bool {
        self.lanes.iter().filter_map(|lane| lane.job).all(|job| {
            agents.get(job.entry.index as usize).is_some_and(|agent| {
                let is_void = agent.request.number != job.entry.number;
                is_void || job.rejoins.is_none_or(|corner| corner < agent.route.span.len)
            })
        })
    }

    fn is_idle(&self) -> bool {
        self.queues.iter().all(VecDeque::is_empty)
            && self.lanes.iter().all(|lane| lane.job.is_none())
    }

    /// Takes from the front of the queues what the lanes have dealt with.
    fn dequeue(&mut self, desks: &[Desk]) {
        for (which, queue) in self.queues.iter_mut().enumerate() {
            let rounds = desks.iter().map(|desk| desk.taken[which]).max().unwrap_or(0);
            let end = (rounds * desks.len()).min(queue.len());
            let mut kept = end;
            for place in (0..end).rev() {
                if place / desks.len() >= desks[place % desks.len()].taken[which] {
                    kept -= 1;
                    queue[kept] = queue[place];
                }
            }
            queue.drain(..kept);
        }
        self.left_waiting = self.queues[0].len() as u32;
    }
}

impl Core {
    fn planning_budget(&self) -> u64 {
        let usual = (self.agents.len() as u64 * WORK_PER_AGENT).max(LEAST_WORK);
        let patience = HURRY_AFTER * (self.agents.len() as f32 / PATIENT_CROWD).min(1.0);
        let hurried = (self.planner.backlog - patience).clamp(0.0, 1.0) * HURRIED_WORK as f32;
        self.settings.planning_budget.map_or(usual.max(hurried as u64), u64::from)
    }

    pub(super) fn plan(
        &mut self,
        map: &dyn Ground,
        desks: &mut Vec<Desk>,
        seconds: f32,
        is_parallel: bool,
    ) {
        let count = (self.agents.len() / AGENTS_PER_LANE).clamp(1, MOST_LANES);
        let budget = self.planning_budget().div_ceil(count as u64);
        let planner = &mut self.planner;
        planner.lanes.resize_with(count, Lane::default);
        desks.resize_with(count, Desk::default);
        planner
            .queues
            .iter_mut()
            .for_each(|queue| queue.reserve(self.agents.len().saturating_sub(queue.len())));
        planner.backlog =
            if planner.queues[0].is_empty() { 0.0 } else { planner.backlog + seconds };
        if planner.is_idle() {
            return planner.lanes.iter_mut().for_each(|lane| (lane.debt, lane.spent) = (0, 0));
        }
        planner.sort_newcomers();
        let office = Office {
            map,
            agents: &self.agents,
            routes: &self.routes,
            queues: &planner.queues,
            count,
        };
        let lanes = (&mut planner.lanes[..], &mut desks[..]);
        parallel::each_chunk(lanes, 1, is_parallel, &|number, (lane, desk)| {
            office.work(number, &mut lane[0], &mut desk[0], budget);
        });
        planner.dequeue(desks);
        for (number, desk) in desks.iter_mut().enumerate() {
            for found in &desk.found {
                self.deliver(found, &desk.corners, &mut desk.route);
            }
            if let Some(job) = self.planner.lanes[number].job {
                self.note_service(job);
            }
        }
    }

    /// From now on, what the agent asks for is for a later job.
    fn note_service(&mut self, job: Job) -> bool {
        let request = &mut self.agents[job.entry.index as usize].request;
        let is_wanted = request.number == job.entry.number;
        if is_wanted && !request.is_served {
            (request.want, request.queued, request.is_served) =
                (Want::Nothing, Want::Nothing, true);
        }
        is_wanted
    }

    fn deliver(&mut self, found: &Found, corners: &[Corner], joined: &mut Route) {
        if !self.note_service(found.job) {
            return;
        }
        let index = found.job.entry.index as usize;
        let agent = &mut self.agents[index];
        let (old, corners) = (agent.route, &corners[found.corners.clone()]);
        let later = agent.request.want;
        agent.withdraw();
        match found.job.rejoins {
            Some(_) if found.is_partial => agent.ask_for(Want::Route),
            Some(corner) => {
                let tail = &self.routes.get(old.span)[corner as usize..];
                joined.clear();
                joined.corners.extend(&corners[..corners.len() - 1]);
                joined.corners.extend(tail.iter().map(|&bend| self.routes.corner(bend)));
                self.routes.remove(old.span);
                agent.take_route(&mut self.routes, &joined.corners, old);
                agent.ask_for(if later == Want::Mending { Want::Nothing } else { later });
            }
            // There is no way round those who stand in the way, so it waits for them.
            None if found.is_partial && !agent.posts().is_empty() => {
                agent.extras.get_or_insert_default().posts.clear();
                agent.ask_for(Want::Route);
            }
            None => agent.consider_route(&mut self.routes, found, corners),
        }
        self.planner.enqueue(index, agent);
        self.wake(index);
    }
}

impl Agent {
    fn consider_route(&mut self, routes: &mut Routes, found: &Found, corners: &[Corner]) {
        let (goal, is_partial) = (found.job.to, found.is_partial);
        let shortfall = distance(corners[corners.len() - 1].point, goal) as f32;
        if self.destination == Some(goal) {
            // One who only closes up with its group learns of a way here, and takes it afterwards.
            self.may_have_way = self.errand == Errand::Returning && !is_partial;
        }
        if self.errand == Errand::None {
            if is_partial && shortfall > self.shortfall - 0.5 * self.scale() as f32 {
                return;
            }
            self.errand = Errand::Going;
        }
        if self.errand == Errand::Going {
            self.shortfall = shortfall;
        }
        let (slack, stalled) =
            ((found.worth - length(corners)).max(0.0) as f32, self.route.stalled);
        routes.remove(self.route.span);
        self.take_route(
            routes,
            corners,
            Progress {
                goal,
                is_partial,
                slack,
                least_price: found.least_price,
                stalled,
                ..Progress::default()
            },
        );
    }
}
