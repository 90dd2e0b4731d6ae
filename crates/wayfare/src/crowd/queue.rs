//! Filling a narrow place from the back. Whoever stood in it first would shut out those who must go
//! further in, so it waits outside until they are ahead.

use super::{
    agent::{Agent, Errand, Footing, News},
    claim::Claim,
    lay_by::{LayBy, Purpose},
    neighbours::{Presence, Role},
    planes::direction,
    referee::Referee,
    siding::Siding,
    turn::Turn,
};
use crate::{
    geometry::{Vec2, coordinates::Point},
    map::Spot,
};
use serde::{Deserialize, Serialize};

// In radii.
/// It minds the order within this way of its goal, and only of those who go no further past that.
const DEPTH: f64 = 160.0;
/// It waits only for those who are this near.
const SIGHT: f64 = 60.0;

// In sums of two radii.
/// It stops for one who is less far ahead than the first, and goes on once it is ahead by the second.
const TOO_LITTLE_LEAD: f64 = 0.5;
const ENOUGH_LEAD: f64 = 1.5;

/// Whether another can pass one who stands at the end of a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Berth {
    #[default]
    Unknown,
    Roomy,
    Narrow,
}

impl Agent {
    /// Where its errand ends, whatever it does meanwhile.
    fn place(&self) -> Option<Point> {
        if self.errand == Errand::Returning { Some(self.anchor) } else { self.destination }
    }

    fn may_queue(&self, stuck_after: f32) -> bool {
        !self.is_stuck && !self.is_loitering(stuck_after)
    }
}

impl Turn<'_> {
    /// Asks whom to wait for, while it is bound for a narrow place and still has room to wait.
    #[inline(always)]
    pub(super) fn mind_order(&mut self, toward: Vec2, left: f64) {
        if self.agent.route.berth == Berth::Unknown {
            self.agent.route.berth =
                if self.ends_narrowly() { Berth::Narrow } else { Berth::Roomy };
        }
        let agent = &*self.agent;
        if agent.route.berth == Berth::Narrow
            && left < DEPTH * agent.scale()
            && agent.may_queue(self.scene.stuck_after)
            && agent.scout(self.scene.map).has_room(agent.spot, toward.left(), self.me.radius)
        {
            self.agent.news.add(News::WANTS_REFEREE);
        }
    }

    #[inline(never)]
    fn ends_narrowly(&self) -> bool {
        let (agent, map) = (&*self.agent, self.scene.map);
        let [.., before, end] = self.scene.routes.get(agent.route.span) else { return false };
        let stays_there = !agent.is_patrolling()
            && !agent.is_gathered
            && !agent.route.is_partial
            && agent.stopping_distance() == 0.0;
        let is_narrow = |spot| {
            let across = direction(end.at() - before.at()).left();
            !agent.scout(map).has_room(spot, across, self.me.radius)
        };
        stays_there
            && agent.settings.avoids
            && map.has_walls()
            && map.locate(agent.body(), Spot::near(end.point), agent.scale()).is_some_and(is_narrow)
    }
}

impl Referee<'_> {
    /// Has a walker wait where it stands, if another must go in before it.
    pub(super) fn queue(&mut self, index: usize) {
        let agent = &self.core.agents[index];
        let Some(place) = agent.place().filter(|_| agent.route.berth == Berth::Narrow) else {
            return;
        };
        if let Some(leader) = self.first_to_go(index, place, TOO_LITTLE_LEAD) {
            self.docket.flood.begin(agent.spot);
            let purpose = Purpose::Queueing;
            let here = Siding { place: 0, leader, mouth: place, is_open: true, purpose };
            self.send(index, here, Claim::default());
        }
    }

    /// Whether one who queues has no more reason to.
    pub(super) fn has_turn(&mut self, index: usize, lay_by: LayBy) -> bool {
        let (agent, place) = (&self.core.agents[index], lay_by.mouth);
        if agent.place() != Some(place) || !agent.may_queue(self.core.settings.stuck_after) {
            return true;
        }
        let goes_first = |&other: &usize| self.goes_first(other, index, place, ENOUGH_LEAD);
        let leader = self.core.leader(index).filter(goes_first);
        let leader = leader.or_else(|| self.first_to_go(index, place, ENOUGH_LEAD));
        let Some(leader) = leader.map(|leader| self.core.agents[leader].handle) else {
            return true;
        };
        self.core.agents[index].yielding.lay_by = Some(LayBy { leader, ..lay_by });
        false
    }

    fn first_to_go(&self, index: usize, place: Point, lead: f64) -> Option<usize> {
        let (me, mut first) = (&self.core.presences[index], None);
        let reach = SIGHT * self.core.agents[index].scale();
        self.neighbours.visit(me.at, reach, |others| {
            let is_near =
                |other: &&Presence| other.role == Role::Walking && other.at.distance(me.at) < reach;
            let mut near = others.iter().filter(is_near).map(|other| other.index as usize);
            first =
                first.or_else(|| near.find(|&other| self.goes_first(other, index, place, lead)));
        });
        first
    }

    /// Whether `other` must pass the place of `index` to get to its own, and lacks the lead for that.
    fn goes_first(&self, other: usize, index: usize, place: Point, lead: f64) -> bool {
        let [agent, leader] = [index, other].map(|index| &self.core.agents[index]);
        let (span, place) = (agent.scale() + leader.scale(), Spot::near(place));
        let is_bound_beyond = leader.route.berth == Berth::Narrow
            && leader.is_walking()
            && leader.footing == Footing::Ground
            && leader.yielding.lay_by.is_none()
            && !leader.is_stuck
            && leader
                .place()
                .is_some_and(|end| Spot::near(end).at.distance(place.at) > 0.95 * span);
        if !is_bound_beyond {
            return false;
        }
        let (bends, scout) = (self.core.routes.get(leader.route.span), agent.scout(self.map));
        let legs = bends[(leader.route.next as usize).saturating_sub(1)..].windows(2).rev();
        let mut legs = legs.take_while(|leg| f64::from(leg[1].rest) < DEPTH * agent.scale());
        let onward = legs.find_map(|leg| {
            let (gap, nearest) = scout.gap(place, [leg[0].point, leg[1].point]);
            (gap < 0.9 * span && !leg[0].takes_off())
                .then(|| nearest.at.distance(leg[1].at()) + f64::from(leg[1].rest))
        });
        onward.is_some_and(|onward| {
            let theirs = leader.left_of_route() - onward;
            theirs > 0.0 && theirs > f64::from(agent.way_left()) - lead * span
        })
    }
}
