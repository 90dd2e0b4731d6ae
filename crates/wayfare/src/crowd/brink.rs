//! A link often starts and ends some way in from the brink. One on a link cannot make way, so among
//! others an agent walks those stretches.

use super::{
    agent::Agent,
    neighbours::{Neighbours, Presence},
    roster::Core,
    routes::{Bend, Routes},
};
use crate::map::{Ground, Spot};

/// It looks for the brink in so many strides of so many radii.
const STRIDES: u32 = 16;
const STRIDE: f64 = 0.5;

impl Agent {
    /// Has one on a link step off it, if it is over ground from which it can walk to the landing. It
    /// goes back to its take-off instead if it has yet to get there, or if it `pins_walker`.
    pub(super) fn step_off(
        &mut self,
        map: &dyn Ground,
        routes: &Routes,
        pins_walker: bool,
    ) -> bool {
        let here = self.place_for(map, self.body()).filter(|_| map.has_walls());
        let Some((here, takeoff)) = here.zip(self.takeoff(routes)) else { return false };
        let can_walk_to = |bend: Bend| map.is_clear(self.body(), here, bend.point);
        if !can_walk_to(self.route.bend) {
            let (aside, along) = (here.at - takeoff.at(), self.route.bend.at() - takeoff.at());
            let is_short = aside.dot(along) < 0.0 && aside.length() > STRIDE * self.scale();
            if !(is_short || pins_walker) || !can_walk_to(takeoff) {
                return false;
            }
            self.aim_at(routes, self.route.next - 1);
            // The link may have been shut since it was begun.
            self.plan_afresh();
        }
        self.land_at(here.point());
        true
    }

    /// Where the ground ends on the way from its take-off to a landing, if that is near.
    fn brink(&self, map: &dyn Ground, landing: Spot) -> Option<Spot> {
        let takeoff = Spot::near(self.route.bend.point);
        let (way, stride) = (landing.at - takeoff.at, STRIDE * self.scale());
        let along = |strides: u32| {
            let share = (f64::from(strides) * stride / way.length()).min(1.0);
            Spot { at: takeoff.at + way * share, ..takeoff }
        };
        let is_past =
            |&strides: &u32| !map.is_clear(self.body(), self.spot, along(strides).point());
        (1..=STRIDES).find(is_past).filter(|&first| first > 1).map(|first| along(first - 1))
    }
}

impl Core {
    /// Moves the take-off of one who is about to cross up to the brink, if others stand near that way.
    pub(super) fn walks_to_brink(
        &mut self,
        index: usize,
        map: &dyn Ground,
        neighbours: &Neighbours,
    ) -> bool {
        let (agent, me) = (&mut self.agents[index], &self.presences[index]);
        let Some(landing) = self.routes.get(agent.route.span).get(agent.route.next as usize + 1)
        else {
            return false;
        };
        let landing = Spot::near(landing.point);
        // A climb from the foot of a wall would lead through it.
        let climbs = f64::from(landing.height - agent.spot.height) > agent.scale();
        if climbs || !agent.settings.crosses_links || !agent.settings.avoids || !map.has_walls() {
            return false;
        }
        let Some(brink) = agent.brink(map, landing) else { return false };
        let reach = me.at.distance(brink.at) + 2.0 * (agent.scale() + neighbours.widest_common());
        let is_near = |other: &Presence| {
            other.index != me.index && other.at.distance(me.at) < reach && me.is_level_with(other)
        };
        let mut is_among_others = false;
        neighbours.visit(me.at, reach, |others| is_among_others |= others.iter().any(is_near));
        if is_among_others {
            self.routes.advance(agent.route.span, agent.route.next, brink.point());
            agent.aim_at(&self.routes, agent.route.next);
        }
        is_among_others
    }
}
