//! Sorts out agents who cannot pass each other. It runs after all have had their turn, so it can
//! read their routes.
//!
//! The one without right of way gets the nearest lay-by off the other's route. If it has none, it
//! gets right of way instead. If that is no cure, the two go to the nearest fork and change places.

use super::{
    agent::{Agent, Errand, Footing, Progress, Want},
    claim::{Claim, Ticket},
    flood::{Flood, Solid},
    lay_by::{Appeal, LayBy},
    neighbours::{Neighbours, Presence, Role},
    planes::direction,
    roster::Core,
};
use crate::{
    geometry::{Vec2, coordinates::Point},
    map::{Corner, Ground, Spot},
};

/// So many lay-bys are sought in a tick, and one more for so many agents. The others appeal again.
const LEAST_SEARCHES: usize = 2;
const AGENTS_A_SEARCH: usize = 2000;
/// It keeps off the routes of so many who make way for each other, and so many legs of each.
const MOST_LEADERS: usize = 8;
const MOST_LEGS: usize = 32;
/// Those who will not move are minded within so many radii, up to so many.
const SOLIDS_WITHIN: f64 = 40.0;
const MOST_SOLIDS: usize = 32;

// In shares of the sum of two radii.
/// How far off a route a lay-by must be, and how much further it is if there is room.
const CLEAR: f64 = 0.99;
const COMFORT: f64 = 0.3;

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
    flood: Flood,
    legs: Vec<Leg>,
    corners: Vec<Corner>,
}

/// A piece of the route of one for whom room is made.
#[derive(Clone, Copy, Debug)]
struct Leg {
    ends: [Point; 2],
    owner: usize,
    /// The sum of the two radii.
    span: f64,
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
        while let Some(index) = self.docket.appeals.pop().map(|index| index as usize) {
            let agent = &mut self.core.agents[index];
            match agent.yielding.appeal.take() {
                _ if agent.footing != Footing::Ground => {}
                Some(appeal) if searches > 0 => {
                    searches -= 1;
                    self.settle(index, appeal);
                }
                _ if self.may_go_on(index) => self.release(index),
                _ => {}
            }
        }
    }

    fn settle(&mut self, index: usize, appeal: Appeal) {
        let pusher = appeal.pusher as usize;
        let Presence { claim, borrowed, .. } = self.core.presences[pusher];
        let (claim, agent) = (claim.max(borrowed), &mut self.core.agents[index]);
        agent.yielding.pressed = 0.0;
        if !agent.may_be_sent_aside(claim) {
            return;
        }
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
            agent.yielding.pressed = -RESIGNED * agent.pace();
            (agent.bid, agent.ticket) = (bid, bid.ticket());
        }
    }

    /// One who is pushed by another on its way to a lay-by stays, and has that one look elsewhere.
    fn stand_fast(&mut self, index: usize, pusher: usize) -> bool {
        let theirs = self.core.agents[pusher].yielding.lay_by.filter(|lay_by| !lay_by.is_swap);
        let Some((theirs, leader)) = theirs.zip(self.core.leader(pusher)) else { return false };
        let is_waiting = self.core.presences[index].is(Presence::IN_LAY_BY);
        if leader == index || is_waiting {
            return false;
        }
        self.send(index, 0, leader, Spot::near(theirs.mouth), theirs.claim, false);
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

    /// Finds an agent the nearest place that is off the routes of the pusher, and of those for whom that makes way.
    fn send_aside(&mut self, index: usize, appeal: Appeal, claim: Claim) -> bool {
        let pusher = appeal.pusher as usize;
        // A swap is the last resort, so even those who wait must make room for it.
        self.list_solids(
            index,
            if self.core.agents[pusher].is_swapping() { 0 } else { Presence::IN_LAY_BY },
        );
        self.list_legs(index, pusher);
        let (agent, Docket { flood, legs, .. }) = (&self.core.agents[index], &mut *self.docket);
        let scout = agent.scout(self.map);
        let nearest = |spot| {
            let gaps = legs.iter().map(|leg| (scout.gap(spot, leg.ends), leg));
            let shares = gaps.map(|((gap, mouth), leg)| (gap / leg.span, mouth, leg));
            shares.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the pusher has a leg")
        };
        let axis = self.core.axis(pusher, index);
        let found = flood.run(scout, agent.spot, axis, &|spot| nearest(spot).0 >= CLEAR);
        // In a very long passage, it looks again from further on.
        let Some(place) = found.or(flood.is_full().then(|| flood.len() - 1)) else { return false };
        let (gap, mouth, leg) = nearest(flood.spot(place));
        let outward = direction(flood.spot(place).at - mouth.at) * (COMFORT * leg.span);
        // In the open, agents pass each other by themselves, and a whole stream at a time.
        let (radius, along) =
            (self.core.agents[leg.owner].settings.radius, direction(outward).left());
        if !appeal.is_urgent && scout.has_room(flood.spot(place), along, radius) {
            self.core.agents[index].yielding.pressed = -RESIGNED * agent.pace();
            return true;
        }
        let deeper = flood.extend(scout, place, outward);
        let is_better = gap < CLEAR + COMFORT && nearest(flood.spot(deeper)).0 > gap + 0.01;
        let (place, leader) = (if is_better { deeper } else { place }, leg.owner);
        self.send(index, place, leader, mouth, claim, false);
        true
    }

    /// Sends an agent out past another, and up one arm of a fork. The other will take the second.
    fn swap(&mut self, index: usize, other: usize, claim: Claim) -> bool {
        self.list_solids(index, 0);
        let (agent, flood) = (&self.core.agents[index], &mut self.docket.flood);
        let (scout, axis) = (agent.scout(self.map), self.core.axis(index, other));
        let behind = Spot { at: agent.spot.at - axis * agent.scale(), ..agent.spot };
        flood.solids.push(Solid { foot: behind.point(), reach: agent.scale() });
        flood.run(scout, agent.spot, axis, &|_| false);
        let span = agent.scale() + self.core.agents[other].scale();
        let far = flood.len() - 1;
        let outward = |place| {
            let (gap, mouth) = flood.gap_to_way(scout, flood.spot(place), far);
            let way = direction(flood.spot(place).at - mouth.at) * (2.0 * COMFORT * span);
            let end = (gap > 0.5 * span).then(|| flood.step(scout, flood.spot(place), way))?;
            (flood.gap_to_way(scout, end, far).0 >= CLEAR * span).then_some((place, way, mouth))
        };
        let Some((place, way, mouth)) = (0..far).find_map(outward) else { return false };
        let side = flood.extend(scout, place, way);
        let is_off_side =
            |&place: &usize| flood.gap_to_way(scout, flood.spot(place), side).0 >= CLEAR * span;
        let Some(ahead) = flood.way_back(far).take_while(is_off_side).last() else { return false };
        // The other keeps to the arm that it is on already.
        let [to_side, to_far] =
            [side, far].map(|end| flood.gap_to_way(scout, self.core.agents[other].spot, end).0);
        self.send(
            index,
            if to_side + 0.1 * span < to_far { ahead } else { side },
            other,
            mouth,
            claim,
            true,
        );
        true
    }

    /// Those near an agent who hold their places, or have a flag.
    fn list_solids(&mut self, index: usize, flag: u8) {
        let (me, solids) = (&self.core.presences[index], &mut self.docket.flood.solids);
        let reach = SOLIDS_WITHIN * self.core.agents[index].scale();
        solids.clear();
        solids.reserve(MOST_SOLIDS + 2 * MOST_LEADERS);
        self.neighbours.visit(me.at, reach, |others| {
            let is_solid = |other: &&Presence| {
                (other.role == Role::Fixed || other.is(flag))
                    && other.index != me.index
                    && other.at.distance(me.at) < reach
            };
            let room = MOST_SOLIDS - solids.len();
            solids.extend(others.iter().filter(is_solid).take(room).map(|other| Solid {
                foot: other.foot(),
                reach: 0.95 * f64::from(me.radius + other.radius),
            }));
        });
    }

    /// Also makes the pusher solid, and the place where the first of the leaders will stay, since
    /// from beyond it there would be no way back.
    fn list_legs(&mut self, index: usize, pusher: usize) {
        let (core, Docket { flood, legs, .. }) = (&*self.core, &mut *self.docket);
        let leads =
            |&owner: &usize| core.leader(owner).filter(|_| !core.agents[owner].is_swapping());
        let leaders =
            std::iter::successors(Some(pusher), leads).take_while(|&owner| owner != index);
        legs.clear();
        legs.reserve(MOST_LEADERS * MOST_LEGS);
        for owner in leaders.take(MOST_LEADERS) {
            let leader = &core.agents[owner];
            let span = core.agents[index].scale() + leader.scale();
            legs.extend(core.legs(owner).map(|ends| Leg { ends, owner, span }));
            let end = core.routes.get(leader.route.span).last().map(|end| end.point);
            let stays = leader.is_walking() && !leader.is_patrolling() && leads(&owner).is_none();
            let feet = [(owner == pusher).then(|| leader.point()), end.filter(|_| stays)];
            flood
                .solids
                .extend(feet.into_iter().flatten().map(|foot| Solid { foot, reach: 0.95 * span }));
        }
    }

    fn send(
        &mut self,
        index: usize,
        place: usize,
        leader: usize,
        mouth: Spot,
        claim: Claim,
        is_swap: bool,
    ) {
        let (core, Docket { flood, corners, .. }) = (&mut *self.core, &mut *self.docket);
        let (leader, point) = (core.agents[leader].handle, flood.spot(place).point());
        let agent = &mut core.agents[index];
        flood.write_way(agent.scout(self.map), place, corners);
        if agent.errand == Errand::None {
            agent.set_out_to_return();
        }
        if agent.yielding.lay_by.is_none() {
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
        let mouth = mouth.point();
        agent.yielding.lay_by =
            Some(LayBy { point, leader, mouth, claim, beyond, is_swap, is_reached: false });
        agent.relax();
        core.wake(index);
    }

    /// Whether the one for whom an agent has made way has passed, or never will.
    fn may_go_on(&self, index: usize) -> bool {
        let agent = &self.core.agents[index];
        let Some(lay_by) = agent.yielding.lay_by else { return false };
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
        let is_swapping = lay_by.is_swap
            && (!lay_by.is_reached || leader.yielding.lay_by.is_some() && !leader.is_swapping());
        let is_awaited = leader.yielding.lay_by.is_some_and(|theirs| {
            theirs.is_reached && (theirs.is_swap || theirs.leader == agent.handle)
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
    fn is_swapping(&self) -> bool {
        self.yielding.lay_by.is_some_and(|lay_by| lay_by.is_swap)
    }

    /// Those who only go back to their places must not drive each other about for ever.
    fn may_be_sent_aside(&self, claim: Claim) -> bool {
        self.footing == Footing::Ground
            && !self.is_stopped
            && !self.is_fixed()
            && (claim.is_a_walkers() || self.may_return() && !self.yielding.is_hopeless())
    }
}

impl Core {
    /// The index of the one for whom an agent has made way.
    fn leader(&self, index: usize) -> Option<usize> {
        let handle = self.agents[index].yielding.lay_by?.leader;
        self.seating.seats.get(handle as usize).map(|&index| index as usize)
    }

    /// The direction from one agent to another.
    fn axis(&self, from: usize, to: usize) -> Vec2 {
        let offset = self.agents[to].spot.at - self.agents[from].spot.at;
        if offset == Vec2::ZERO { Vec2::new(1.0, 0.0) } else { offset.unit() }
    }

    /// Where an agent has yet to walk. For one that is only pushed, that is a little way on.
    fn legs(&self, index: usize) -> impl Iterator<Item = [Point; 2]> {
        let (agent, retreat) = (&self.agents[index], self.presences[index].retreat.into());
        let bends = &self.routes.get(agent.route.span)[agent.route.next as usize..];
        let onward =
            Spot { at: agent.spot.at + direction(retreat) * (2.0 * agent.scale()), ..agent.spot };
        let bends = if agent.is_walking() { bends } else { &[] };
        let first = [agent.point(), bends.first().map_or(onward.point(), |bend| bend.point)];
        let walked = bends.windows(2).filter(|leg| !leg[0].takes_off());
        std::iter::once(first).chain(walked.map(|leg| [leg[0].point, leg[1].point])).take(MOST_LEGS)
    }
}
