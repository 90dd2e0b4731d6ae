//! Agents that are sent to one point. They fill the ground round it, and have then all arrived.

use super::{
    agent::{Errand, News},
    neighbours::Presence,
    turn::Turn,
};
use crate::geometry::Vec2;

// Patience, in paces.
/// Until it settles for the edge of its group: if it gets no nearer, and if it is pressed against it.
const SHUT_OUT: f32 = 10.0;
const PRESSED: f32 = 5.0;

/// The share of the ground round a common goal that is covered once no more fit in.
const PACKING: f64 = 0.56;
/// In so many directions it looks for walls round the goal, each turned from the last by this cosine and sine.
const SPOKES: usize = 12;
const SPOKE: [f64; 2] = [0.866_025_403_784_438_6, 0.5];

impl Turn<'_> {
    fn is_at_goal(&self, point: Vec2, other: &Presence) -> bool {
        let (aim, span) = (self.scene.aims[self.me.index as usize], self.me.radius + other.radius);
        self.agent.destination.is_some() && point.distance(aim.into()) < 0.95 * f64::from(span)
    }

    pub(super) fn shares_goal_with(&self, other: &Presence) -> bool {
        self.is_at_goal(self.scene.aims[other.index as usize].into(), other)
    }

    /// Whether another rests at, or covers, the end of its route.
    fn is_fellow(&self, other: &Presence) -> bool {
        other.is(Presence::SETTLED) && self.shares_goal_with(other)
            || other.is_holding() && self.is_at_goal(other.at, other)
    }

    pub(super) fn touches_fellow(&self) -> bool {
        self.notes
            .contacts
            .iter()
            .any(|contact| contact.is_touching() && self.is_fellow(&contact.other))
    }

    /// A group fills the ground round its goal. One that cannot get in stays at the edge.
    pub(super) fn has_reached_group(&mut self) -> bool {
        let agent = &*self.agent;
        if !self.touches_fellow() || agent.has_outdated_route() || agent.route.is_doubtful {
            return false;
        }
        let end =
            self.scene.routes.get(agent.route.span).last().map_or(agent.spot.at, |end| end.at());
        let (left, radius) = (agent.left_of_route(), f64::from(self.me.radius));
        let is_round_a_wall = left > 1.5 * end.distance(agent.spot.at) + 2.0 * radius;
        let mut covered = radius * radius;
        self.scene.neighbours.visit(end, left, |others| {
            let inside = others
                .iter()
                .filter(|other| other.at.distance(end) <= left && self.is_fellow(other));
            covered += inside.map(|other| f64::from(other.radius * other.radius)).sum::<f64>();
        });
        let is_full = |share: f64| {
            left - agent.stopping_distance() <= (covered / (PACKING * share)).sqrt() + 0.5 * radius
        };
        let is_blocked =
            agent.route.stalled > SHUT_OUT * agent.pace() || agent.wedged > PRESSED * agent.pace();
        let has_reached = is_blocked && covered * 8.0 >= left * radius
            || !is_round_a_wall && (is_full(1.0) || is_full(self.open_share(end)));
        if !has_reached {
            return false;
        }
        self.gather();
        // Against a wall, moving up would only flatten the group.
        if !is_round_a_wall && !self.agent.route.is_partial && self.open_share(end) == 1.0 {
            self.agent.news.add(News::JOINED_GROUP);
        }
        true
    }

    /// Makes do with a place in the group round its goal.
    pub(super) fn gather(&mut self) {
        (self.agent.is_gathered, self.agent.is_kept_out) = (true, self.is_goal_under_obstacle());
    }

    #[cold]
    pub(super) fn set_out_if_let_in(&mut self) {
        if !self.agent.is_stopped && !self.is_goal_under_obstacle() {
            let agent = &mut *self.agent;
            (agent.errand, agent.is_gathered, agent.is_kept_out) = (Errand::Going, false, false);
            agent.plan_afresh();
        }
    }

    fn is_goal_under_obstacle(&self) -> bool {
        let (neighbours, aim) = (self.scene.neighbours, self.scene.aims[self.me.index as usize]);
        let covers = |other: &Presence| {
            other.is(Presence::CARRIED)
                && other.is_level_with(self.me)
                && self.is_at_goal(other.at, other)
        };
        let (reach, mut is_covered) =
            (f64::from(self.me.radius) + neighbours.widest_common(), false);
        neighbours.visit(aim.into(), reach, |others| is_covered |= others.iter().any(covers));
        is_covered
    }

    /// The share of a disc round the goal that walls leave, with the agent on its rim.
    fn open_share(&self, goal: Vec2) -> f64 {
        let (map, body, from) = (self.scene.map, self.agent.body(), self.agent.spot);
        let middle = map.slide(body, from, goal, from.height);
        if middle.at.distance(goal) > self.agent.scale() {
            return 1.0;
        }
        // Half of a disc lies within this share of its radius.
        let first = (from.at - goal) * 0.7;
        let spokes =
            std::iter::successors(Some(first), |&way| Some(way * SPOKE[0] + way.left() * SPOKE[1]));
        let is_open = |&way: &Vec2| {
            let end = map.slide(body, middle, middle.at + way, middle.height);
            end.at.distance(middle.at + way) <= self.agent.scale()
        };
        spokes.take(SPOKES).filter(is_open).count().max(1) as f64 / SPOKES as f64
    }
}
