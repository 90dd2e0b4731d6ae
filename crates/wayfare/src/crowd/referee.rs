//! Sorts out agents who cannot pass each other. It runs after all have had their turn, so it can
//! read their routes.
//!
//! The one without right of way gets the nearest lay-by off the other's route. If it has none, it
//! gets right of way instead. If that is no cure, the two go to the nearest fork and change places.

use super::{
    agent::{Agent, Errand, Footing, Progress, Want},
    claim::{Claim, Ticket},
    flood::Flood,
    lay_by::{Appeal, LayBy, Purpose},
    neighbours::{Neighbours, Presence},
    roster::Core,
    siding::{Leg, Siding},
};
use crate::map::{Corner, Ground, Spot};

/// So many lay-bys are sought in a tick, and one more for so many agents. The others appeal again.
const LEAST_SEARCHES: usize = 2;
const AGENTS_A_SEARCH: usize = 2000;
/// For each of those, so many may ask whether to queue.
const QUESTIONS_A_SEARCH: usize = 8;

// Patience, in paces.
/// Until it gives up a lay-by that it gets no nearer to, and one in which it waits.
const BLOCKED: f32 = 10.0;
const FORGOTTEN: f32 = 60.0;
/// Until it appeals again, after nothing could be done.
const RESIGNED: f32 = 2.0;

/// Memory for the referee, none of which outlasts a tick.
#[derive(Debug, Default)]
pub(super) struct Docket {
    /// The indexes of those who want to be heard.
    pub(super) appeals: Vec<u32>,
    pub(super) flood: Flood,
    pub(super) legs: Vec<Leg>,
    corners: Vec<Corner>,
}

pub(super) struct Referee<'a> {
    pub(super) core: &'a mut Core,
    pub(super) docket: &'a mut Docket,
    pub(super) map: &'a dyn Ground,
    pub(super) neighbours: &'a Neighbours,
}

impl Referee<'_> {
    pub(super) fn hear_appeals(mut self) {
        let mut searches = LEAST_SEARCHES + self.core.agents.len() / AGENTS_A_SEARCH;
        let mut questions = QUESTIONS_A_SEARCH * searches;
        while let Some(index) = self.docket.appeals.pop().map(|index| index as usize) {
            let agent = &mut self.core.agents[index];
            match agent.yielding.appeal.take() {
                _ if agent.footing != Footing::Ground => {}
                Some(appeal) if searches > 0 => {
                    searches -= 1;
                    self.settle(index, appeal);
                }
                None if agent.yielding.lay_by.is_none() && questions > 0 => {
                    questions -= 1;
                    self.queue(index);
                }
                _ if self.may_go_on(index) => self.release(index),
                _ => {}
            }
        }
    }

    fn settle(&mut self, index: usize, appeal: Appeal) {
        let pusher = appeal.pusher as usize;
        let Presence { claim, borrowed, .. } = self.core.presences[pusher];
        let agent = &mut self.core.agents[index];
        agent.yielding.pressed = 0.0;
        // Whoever outbid one who cannot make way would stand against it for ever.
        let claim = [claim, borrowed].into_iter().filter(|claim| !claim.is_unyielding()).max();
        let Some(claim) = claim.filter(|&claim| agent.may_be_sent_aside(claim)) else { return };
        // Its own place may be out of the way.
        if agent.errand == Errand::None && agent.displacement() > 2.0 * agent.scale() {
            agent.set_out_to_return();
            self.core.planner.enqueue(index, agent);
            return;
        }
        let bid = claim.outbid(Ticket::draw(self.core.tick, index as u32));
        let other = &self.core.agents[pusher];
        let may_ask_back = other.may_be_sent_aside(claim) && !other.is_swapping();
        let is_settled = self.send_aside(index, appeal, claim.lent())
            || self.stand_fast(index, pusher)
            || self.turn_tables(index, pusher, bid)
            || self.swap(index, pusher, bid)
            || may_ask_back && self.swap(pusher, index, bid);
        if !is_settled {
            for agent in [index, pusher] {
                self.core.agents[agent].note_setback(2);
            }
            let agent = &mut self.core.agents[index];
            agent.resign();
            (agent.bid, agent.ticket) = (bid, bid.ticket());
        }
    }

    fn send_aside(&mut self, index: usize, appeal: Appeal, claim: Claim) -> bool {
        match self.siding_ahead(index, appeal.pusher as usize) {
            None => return false,
            // In the open, agents pass each other by themselves, and a whole stream at a time.
            Some(siding) if siding.is_open && !appeal.is_urgent => self.core.agents[index].resign(),
            Some(siding) => self.send(index, siding, claim),
        }
        true
    }

    fn swap(&mut self, index: usize, other: usize, claim: Claim) -> bool {
        self.siding_past(index, other).map(|siding| self.send(index, siding, claim)).is_some()
    }

    /// One who is pushed by another on its way to a lay-by stays, and has that one look elsewhere.
    fn stand_fast(&mut self, index: usize, pusher: usize) -> bool {
        let theirs =
            self.core.agents[pusher].yielding.lay_by.filter(|it| it.purpose == Purpose::Passing);
        let Some((theirs, leader)) = theirs.zip(self.core.leader(pusher)) else { return false };
        let is_waiting = self.core.presences[index].is(Presence::IN_LAY_BY);
        if leader == index || is_waiting {
            return false;
        }
        let here = Siding {
            place: 0,
            leader,
            mouth: theirs.mouth,
            is_open: false,
            purpose: Purpose::Passing,
        };
        self.send(index, here, theirs.claim);
        self.release(pusher);
        true
    }

    fn turn_tables(&mut self, index: usize, pusher: usize, bid: Claim) -> bool {
        let is_untried = self.core.agents[pusher].yielding.setbacks == 0;
        let agent = &mut self.core.agents[index];
        let may_insist =
            is_untried && agent.errand == Errand::Going && agent.yielding.lay_by.is_none();
        if may_insist {
            agent.note_setback(1);
            agent.bid = bid;
            agent.take_ticket(bid.ticket());
        }
        may_insist
    }

    pub(super) fn send(&mut self, index: usize, siding: Siding, claim: Claim) {
        let Siding { place, leader, mouth, purpose, .. } = siding;
        let (core, Docket { flood, corners, .. }) = (&mut *self.core, &mut *self.docket);
        let (leader, point) = (core.agents[leader].handle, flood.spot(place).point());
        let agent = &mut core.agents[index];
        flood.write_way(agent.scout(self.map), place, corners);
        if agent.errand == Errand::None {
            agent.set_out_to_return();
        }
        if agent.yielding.lay_by.is_none() && purpose != Purpose::Queueing {
            agent.note_setback(1);
        }
        let beyond = agent.yielding.lay_by.map_or(agent.way_left(), |old| old.beyond);
        agent.withdraw();
        core.drop_route(index);
        let agent = &mut core.agents[index];
        agent.take_route(
            &mut core.routes,
            corners,
            Progress { goal: point, ..Progress::default() },
        );
        agent.yielding.lay_by =
            Some(LayBy { point, leader, mouth, claim, beyond, purpose, is_reached: false });
        agent.relax();
        core.wake(index);
    }

    /// Whether the one for whom an agent has made way has passed, or never will.
    fn may_go_on(&mut self, index: usize) -> bool {
        let agent = &self.core.agents[index];
        let Some(lay_by) = agent.yielding.lay_by else { return false };
        if lay_by.purpose == Purpose::Queueing {
            return self.has_turn(index, lay_by);
        }
        let patience = if lay_by.is_reached { FORGOTTEN } else { BLOCKED };
        let is_patient = agent.route.stalled < patience * agent.pace();
        let Some(owner) = self.core.leader(index).filter(|_| is_patient) else { return true };
        let (leader, scout) = (&self.core.agents[owner], agent.scout(self.map));
        let reach = 0.9 * (agent.scale() + leader.scale());
        let is_coming = leader.is_walking()
            && self
                .core
                .legs(owner)
                .any(|ends| scout.gap(Spot::near(lay_by.mouth), ends).0 < reach);
        let is_planning = leader.errand != Errand::None && !leader.has_route();
        let is_swapping = agent.is_swapping()
            && (!lay_by.is_reached || leader.yielding.lay_by.is_some() && !leader.is_swapping());
        let is_awaited = leader.yielding.lay_by.is_some_and(|theirs| {
            theirs.is_reached && (leader.is_swapping() || theirs.leader == agent.handle)
        });
        !is_swapping && (is_awaited || !is_coming && !is_planning)
    }

    fn release(&mut self, index: usize) {
        self.core.drop_route(index);
        let agent = &mut self.core.agents[index];
        agent.yielding.lay_by = None;
        agent.withdraw();
        agent.ask_for(Want::Route);
        self.core.planner.enqueue(index, agent);
    }
}

impl Agent {
    fn resign(&mut self) {
        self.yielding.pressed = -RESIGNED * self.pace();
    }

    pub(super) fn is_swapping(&self) -> bool {
        self.yielding.lay_by.is_some_and(|lay_by| lay_by.purpose == Purpose::Swapping)
    }

    /// Those who only go back to their places must not drive each other about for ever.
    fn may_be_sent_aside(&self, claim: Claim) -> bool {
        self.footing == Footing::Ground
            && self.is_located
            && !self.is_stopped
            && !self.is_fixed()
            && (claim.is_a_walkers() || self.may_return() && !self.yielding.is_hopeless())
    }
}

impl Core {
    /// The index of the one for whom an agent has made way.
    pub(super) fn leader(&self, index: usize) -> Option<usize> {
        let handle = self.agents[index].yielding.lay_by?.leader;
        self.seating.seats.get(handle as usize).map(|&index| index as usize)
    }
}
