//! Following a route. An agent that nobody disturbs walks exactly along it, at any speed; one that
//! has been pushed aside takes each corner as soon as it sees past it.

use super::{
    agent::{Agent, Errand, News, Progress, Want},
    contact::Contact,
    glide::pins_walker,
    neighbours::{Bearing, Role},
    planes::direction,
    routes::{Bend, Routes},
    turn::Turn,
};
use crate::{
    geometry::{Vec2, coordinates::distance},
    map::Corner,
};

/// A route is planned again once its goal has moved by this share of what is left of it.
const DRIFT: f64 = 0.1;
/// An agent's course leads to the point this many radii along its route.
const COURSE: f64 = 10.0;
/// A new route that is this many radii longer than the old is another way.
const DETOUR: f64 = 8.0;
/// The paces after which it takes off from beside a link, if one on another keeps it from the start.
const PINNED: f32 = 5.0;
/// It brakes with this share of its acceleration.
const BRAKING: f64 = 0.7;

/// Where a walker would go if it were alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wish {
    /// Towards its next corner, with length 1, and how far that is.
    pub(super) toward: Vec2,
    pub(super) distance: f64,
    pub(super) speed: f64,
    /// The speed above which it would overshoot.
    pub(super) most: f64,
    /// How far it has to walk before it stops.
    pub(super) left: f64,
}

impl Default for Wish {
    fn default() -> Self {
        Self { toward: Vec2::ZERO, distance: 0.0, speed: 0.0, most: f64::INFINITY, left: 0.0 }
    }
}

impl Agent {
    pub(super) fn take_route(
        &mut self,
        routes: &mut Routes,
        corners: &[Corner],
        progress: Progress,
    ) {
        let (old, was_left) = (self.route, self.left_of_route());
        self.route = Progress { span: routes.insert(corners), ..progress };
        self.aim_at(routes, u32::from(corners.len() > 1 && corners[0].passage.is_none()));
        let (left, gained) = (self.left_of_route(), (f64::from(old.best) - was_left).max(0.0));
        // A slightly different way to the same place is no fresh start, or it could never be stuck.
        self.route.best = match (old.span.len > 0, old.goal == progress.goal) {
            (true, true) if left < was_left + DETOUR * self.scale() => old.best,
            (true, _) => (left + gained) as f32,
            (false, _) => left as f32,
        };
        self.has_strayed = distance(corners[0].point, self.spot.point()) > 0.1 * self.scale();
    }

    pub(super) fn aim_at(&mut self, routes: &Routes, next: u32) {
        let (bends, route) = (routes.get(self.route.span), &mut self.route);
        (route.next, route.bend) = (next, bends[next as usize]);
        let corner = route.bend.at();
        let onward = bends.get(next as usize + 1).map(|after| direction(after.at() - corner));
        let straightness =
            onward.map_or(1.0, |onward| onward.dot(direction(corner - self.spot.at)));
        route.ease = (0.6 + 0.6 * straightness as f32).clamp(0.3, 1.0);
    }

    #[inline(always)]
    pub(super) fn left_of_route(&self) -> f64 {
        self.spot.at.distance(self.route.bend.at()) + f64::from(self.route.bend.rest)
    }

    #[inline(always)]
    pub(super) fn is_on_last_leg(&self) -> bool {
        self.route.next + 1 == self.route.span.len
    }

    /// How much of its route it leaves unwalked.
    #[inline(always)]
    pub(super) fn stopping_distance(&self) -> f64 {
        let stops_short =
            (self.errand == Errand::Going || self.is_gathered) && self.yielding.lay_by.is_none();
        // A partial route already ends short of the destination.
        let shortfall = if self.route.is_partial { self.shortfall } else { 0.0 };
        if stops_short {
            (self.settings.stopping_distance - shortfall).max(0.0).into()
        } else {
            0.0
        }
    }

    #[inline(always)]
    pub(super) fn has_outdated_route(&self) -> bool {
        self.goal().is_some_and(|goal| {
            goal != self.route.goal
                && distance(goal, self.route.goal)
                    > DRIFT * (self.left_of_route() - self.stopping_distance() - self.scale())
        })
    }
}

impl Turn<'_> {
    #[inline(always)]
    pub(super) fn follow(&mut self, is_looking: bool) -> Wish {
        if self.agent.has_outdated_route() {
            self.agent.ask_for(Want::Route);
        }
        let scale = self.agent.scale();
        let mut offset = self.agent.route.bend.at() - self.agent.spot.at;
        if offset.dot(offset) < 9.0 * scale * scale || is_looking && self.agent.has_strayed {
            self.keep_to_route(is_looking);
            offset = self.agent.route.bend.at() - self.agent.spot.at;
        }
        let distance = offset.length();
        let toward = if distance > 0.0 { offset * (1.0 / distance) } else { Vec2::ZERO };
        if is_looking {
            self.agent.course =
                Bearing::of(if distance < COURSE * scale { self.course() } else { toward });
        }
        self.pace_for(toward, distance)
    }

    #[inline(always)]
    fn pace_for(&self, toward: Vec2, distance: f64) -> Wish {
        let (agent, seconds) = (&*self.agent, self.scene.seconds);
        let Progress { bend, ease, .. } = agent.route;
        let left = (distance + f64::from(bend.rest) - agent.stopping_distance()).max(0.0);
        let (top, braking) = (agent.ground_speed(), 2.0 * BRAKING * agent.acceleration());
        let mut most = if bend.takes_off() { left.min(distance) } else { left } / seconds;
        if agent.settings.brakes && left * braking < top * top && !agent.is_patrolling() {
            most = most.min((left * braking).sqrt());
        }
        let mut speed = top.min(most);
        if ease < 1.0 {
            let at_corner = top * f64::from(ease);
            speed = speed.min((at_corner * at_corner + distance * braking).sqrt());
        }
        Wish { toward, distance, speed, most, left }
    }

    fn bends(&self) -> &[Bend] {
        self.scene.routes.get(self.agent.route.span)
    }

    fn sees(&self, bend: Bend) -> bool {
        self.scene.map.is_clear(self.agent.body(), self.agent.spot, bend.point)
    }

    fn course(&self) -> Vec2 {
        let (mut at, mut left) = (self.agent.spot.at, COURSE * self.agent.scale());
        for bend in &self.bends()[self.agent.route.next as usize..] {
            let leg = at.distance(bend.at());
            at = at.lerp(bend.at(), if leg > left { left / leg } else { 1.0 });
            left -= leg;
            if left <= 0.0 || bend.takes_off() {
                break;
            }
        }
        direction(at - self.agent.spot.at)
    }

    /// Passes the corners that are done with, and asks for help if the next is out of sight.
    fn keep_to_route(&mut self, is_looking: bool) {
        let first = self.agent.route.next;
        while self.is_past_corner(is_looking) {
            self.agent.aim_at(self.scene.routes, self.agent.route.next + 1);
        }
        let Progress { bend, next, is_doubtful, .. } = self.agent.route;
        if bend.takes_off()
            && !is_doubtful
            && bend.at().distance(self.agent.spot.at) <= self.takeoff_reach(bend)
            && !self.would_pin_walker()
        {
            self.agent.news.add(News::WANTS_LINK);
        }
        if is_looking
            && std::mem::take(&mut self.agent.has_strayed)
            && next == first
            && !self.sees(bend)
        {
            self.agent.ask_for(Want::Mending);
        }
    }

    /// Undisturbed, it takes off from the very point; in a throng or under physics, from near enough.
    /// One on a link cannot step aside, so whoever it pins goes from where it stands.
    fn takeoff_reach(&self, takeoff: Bend) -> f64 {
        let (agent, contacts) = (&*self.agent, &self.notes.contacts);
        let is_pinned = || {
            let touching = || contacts.iter().filter(|contact| contact.is_touching());
            let glides = |contact: &Contact| contact.other.role == Role::Gliding;
            let is_ahead =
                |contact: &&Contact| contact.normal.dot(takeoff.at() - agent.spot.at) > 0.0;
            touching().any(glides) && touching().filter(is_ahead).all(glides) && self.sees(takeoff)
        };
        let radii = if contacts.is_empty() && !agent.has_strayed {
            1e-3
        } else if agent.route.stalled > PINNED * agent.pace() && is_pinned() {
            2.0
        } else {
            0.5
        };
        radii * agent.scale()
    }

    /// On the ground it can still be asked to make way, so it stays there for a while.
    fn would_pin_walker(&self) -> bool {
        let landing = self.bends().get(self.agent.route.next as usize + 1);
        let pins =
            |landing: &Bend| pins_walker(&self.notes.contacts, landing.at() - self.agent.spot.at);
        self.agent.has_patience() && landing.is_some_and(pins)
    }

    fn is_past_corner(&self, is_looking: bool) -> bool {
        let (agent, bends) = (&*self.agent, self.bends());
        let (next, bend) = (agent.route.next as usize, agent.route.bend);
        let Some(&after) = bends.get(next + 1).filter(|_| !bend.takes_off()) else { return false };
        let (corner, scale) = (bend.at(), agent.scale());
        let here = agent.spot.at - corner;
        let is_near = |radii: f64| here.dot(here) <= radii * radii * scale * scale;
        if is_near(1e-3) {
            return true;
        }
        if !agent.has_strayed && self.notes.contacts.is_empty() {
            return false;
        }
        let inward = direction(corner - bends[next.saturating_sub(1)].at());
        let onward = direction(after.at() - corner);
        let has_walls = self.scene.map.has_walls();
        let is_outside =
            onward.cross(here) * onward.cross(inward) >= 0.0 && (has_walls || is_near(3.0));
        let is_beyond = here.dot(inward + onward) > 0.0;
        let is_crowded = is_looking && is_near(3.0) && agent.route.stalled > agent.pace();
        (is_outside || is_beyond || is_crowded) && self.sees(after)
    }

    /// Walks along the route itself, round any corners within reach. It fails, and does nothing, if
    /// someone is in the way.
    pub(super) fn round_corners(&mut self, speed: f64) -> bool {
        let (bends, body) = (self.bends(), self.agent.body());
        let (mut spot, mut next, mut left) =
            (self.agent.spot, self.agent.route.next as usize, speed * self.scene.seconds);
        let toward = loop {
            let (bend, offset) = (bends[next], bends[next].at() - spot.at);
            let share = left / offset.length();
            if share < 1.0 - 1e-9 {
                let height = spot.height + (bend.point[2] - spot.height) * share as f32;
                spot = self.scene.map.slide(body, spot, spot.at + offset * share, height);
                break direction(offset);
            }
            left = (left - offset.length()).max(f64::MIN_POSITIVE);
            spot = self.scene.map.slide(body, spot, bend.at(), bend.point[2]);
            let is_there = spot.at.distance(bend.at())
                < 0.1 * self.agent.scale() + bend.at().magnitude() * 3e-7;
            if !is_there || bend.takes_off() || next + 1 == bends.len() {
                break direction(offset);
            }
            next += 1;
        };
        if !self.is_within_limits(spot.at)
            || spot.at.distance(self.agent.spot.at) > speed * self.scene.seconds * 1.001
        {
            return false;
        }
        self.move_to(spot, toward * speed);
        self.agent.aim_at(self.scene.routes, next as u32);
        true
    }
}
