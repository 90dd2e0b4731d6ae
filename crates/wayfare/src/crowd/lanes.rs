//! The searches of one lane of the planner.
//!
//! A search is advanced in fixed slices, so its whole state follows from its job: a snapshot keeps
//! the job and repeats the slices.

use super::{
    agent::{Agent, Errand, Want},
    routes::Routes,
    sharing::Recent,
};
use crate::{
    Status,
    geometry::coordinates::Point,
    map::{AnySearch, Corner, Ground, Route, Spot, Trip},
    search::after_restarts,
};
use serde::{Deserialize, Serialize};
use std::{collections::VecDeque, ops::Range};

/// The work of a job, besides its search.
const OVERHEAD: u32 = 4;
/// A way back joins the route at least this many radii past the corner that was lost from sight.
const REJOIN: f64 = 8.0;
/// One who is more radii than this off the map gets no route until it is back.
const ASIDE: f64 = 4.0;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) index: u32,
    pub(super) number: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Job {
    pub(super) entry: Entry,
    from: Spot,
    pub(super) to: Point,
    /// The corner of the old route at which the new one joins it.
    pub(super) rejoins: Option<u32>,
    pub(super) slices: u32,
    pub(super) restarts: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Lane {
    pub(super) job: Option<Job>,
    /// Work done beyond earlier budgets.
    pub(super) debt: u64,
    pub(super) spent: u64,
    pub(super) recent: Recent,
}

/// A lane's memory, none of which is part of a snapshot.
#[derive(Debug, Default)]
pub(super) struct Desk {
    search: AnySearch,
    /// Whether the search is that of the lane's job.
    is_current: bool,
    pub(super) route: Route,
    /// How many entries it has taken from each queue.
    pub(super) taken: [usize; 2],
    pub(super) found: Vec<Found>,
    pub(super) corners: Vec<Corner>,
}

impl Desk {
    /// The search will be repeated from the lane's job.
    pub(super) fn forget_search(&mut self) {
        self.is_current = false;
    }
}

#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) job: Job,
    pub(super) corners: Range<usize>,
    pub(super) is_partial: bool,
    /// Its cost as a length of the cheapest ground, and the price of that.
    pub(super) worth: f64,
    pub(super) least_price: f32,
}

/// What all lanes read.
pub(super) struct Office<'a> {
    pub(super) map: &'a dyn Ground,
    pub(super) agents: &'a [Agent],
    pub(super) routes: &'a Routes,
    pub(super) queues: &'a [VecDeque<Entry>; 2],
    pub(super) count: usize,
}

impl Office<'_> {
    pub(super) fn work(&self, number: usize, lane: &mut Lane, desk: &mut Desk, budget: u64) {
        desk.found.clear();
        desk.corners.clear();
        (desk.taken, lane.spent) = ([0; 2], 0);
        lane.job = lane.job.filter(|job| self.asker(job.entry).is_some());
        let allowance =
            |lane: &Lane| after_restarts(budget, lane.job.map_or(0, |job| job.restarts));
        while lane.debt + lane.spent < allowance(lane) {
            let Some(mut job) = lane.job.or_else(|| self.next_job(number, desk)) else { break };
            lane.spent += u64::from(self.advance(&mut job, &mut lane.recent, desk));
            lane.job = (desk.route.status == Status::OutOfBudget).then_some(job);
            if lane.job.is_none() {
                self.file(job, desk);
            }
        }
        lane.debt = (lane.debt + lane.spent).saturating_sub(budget).min(budget.saturating_mul(8));
    }

    fn asker(&self, entry: Entry) -> Option<&Agent> {
        self.agents.get(entry.index as usize).filter(|agent| agent.request.number == entry.number)
    }

    /// Mostly from the first queue, but not so that the second starves.
    fn next_job(&self, number: usize, desk: &mut Desk) -> Option<Job> {
        loop {
            let front =
                |which: usize| self.queues[which].get(number + desk.taken[which] * self.count);
            let is_turn =
                front(0).is_none_or(|entry| entry.index % 4 == 0 && desk.taken[1] < desk.taken[0]);
            let which = usize::from(is_turn && front(1).is_some());
            let entry = *front(which)?;
            desk.taken[which] += 1;
            if let Some(job) = self.asker(entry).and_then(|agent| self.job_for(entry, agent)) {
                return Some(job);
            }
        }
    }

    fn job_for(&self, entry: Entry, agent: &Agent) -> Option<Job> {
        let mends = agent.request.want == Want::Mending && !agent.route.is_doubtful;
        let (bends, next) = (self.routes.get(agent.route.span), agent.route.next as usize);
        let enough = agent.route.bend.rest - (REJOIN * agent.scale()) as f32;
        let rejoins = (next..bends.len().saturating_sub(1))
            .find(|&corner| bends[corner].rest <= enough || bends[corner].takes_off())
            .filter(|_| mends);
        let to = rejoins.map_or(agent.goal(), |corner| Some(bends[corner].point))?;
        let rejoins = rejoins.map(|corner| corner as u32);
        Some(Job { entry, from: agent.spot, to, rejoins, slices: 0, restarts: 0 })
    }

    /// Does a slice of a job, and gives the work that it took.
    fn advance(&self, job: &mut Job, recent: &mut Recent, desk: &mut Desk) -> u32 {
        let (map, agent) = (self.map, &self.agents[job.entry.index as usize]);
        desk.is_current &= map.adopt(&mut desk.search);
        let search = &mut desk.search;
        desk.route.clear();
        let start = if job.slices == 0 { agent.spot } else { job.from };
        let Some(from) = map.locate(agent.body(), start, ASIDE * agent.scale() + agent.rounding())
        else {
            desk.route.status = Status::Partial;
            desk.route.push(start.point());
            return OVERHEAD;
        };
        job.from = start;
        // By the links of a bare graph, a step back can be a long way round.
        if !map.has_walls() && agent.is_tethered_to(job.to) {
            (desk.route.status, desk.route.cost) = (Status::Complete, 0.0);
            [start.point(), job.to].into_iter().for_each(|point| desk.route.push(point));
            return OVERHEAD;
        }
        let trip = Trip { body: agent.body(), from, to: job.to, posts: agent.posts() };
        let is_shared =
            job.rejoins.is_none() && agent.errand == Errand::Going && trip.posts.is_empty();
        if job.slices == 0 && is_shared && recent.borrow(map, trip, agent.scale(), &mut desk.route)
        {
            return OVERHEAD + desk.route.corners.len() as u32 / 2;
        }
        if job.slices == 0 || !desk.is_current {
            map.begin(search, trip);
            for _ in 0..job.slices {
                if desk.route.status == Status::OutOfBudget {
                    map.advance(search, trip, &mut desk.route);
                }
            }
        }
        (job.slices, desk.is_current) = (job.slices + 1, true);
        let has_ended = desk.route.status != Status::OutOfBudget;
        let work = if has_ended { 0 } else { map.advance(search, trip, &mut desk.route) };
        if is_shared && desk.route.status != Status::OutOfBudget {
            recent.note(trip, &desk.route);
        }
        work.saturating_add(OVERHEAD)
    }

    fn file(&self, job: Job, desk: &mut Desk) {
        let (first, body) = (desk.corners.len(), self.agents[job.entry.index as usize].body());
        desk.corners.extend(&desk.route.corners);
        let least_price = self.map.least_price(body);
        desk.found.push(Found {
            job,
            corners: first..desk.corners.len(),
            is_partial: desk.route.status == Status::Partial,
            worth: desk.route.cost / least_price.max(1e-30),
            least_price: least_price as f32,
        });
    }
}
