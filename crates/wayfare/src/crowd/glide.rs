//! Agents that are not walking on the map: on a link, or moved by the game.

use super::{
    EventKind,
    agent::{Agent, Errand, Footing, News},
    contact::Contact,
    neighbours::{Presence, Role},
    planes::nearest_allowed,
    turn::Turn,
};
use crate::{
    geometry::Vec2,
    map::{Spot, is_leap},
};

/// One on a link swerves only if it keeps this share of its way. That takes it a tenth of a radius aside.
const BRUSH: f64 = 0.9;

impl Agent {
    /// Puts it at the far end of its link.
    pub(super) fn land(&mut self) {
        let point = self.route.bend.point;
        (self.spot, self.height) = (Spot::near(point), point[2]);
        (self.footing, self.is_located, self.moved_to) = (Footing::Ground, false, None);
        (self.route.best, self.route.stalled, self.is_stuck) = (self.route.bend.rest, 0.0, false);
        self.news.add(EventKind::LeftLink);
        if self.errand == Errand::None {
            self.news.add(News::ENDED_ROUTE);
            (self.anchor, self.velocity) = (point, Vec2::ZERO);
        }
    }
}

impl Turn<'_> {
    pub(super) fn be_carried(&mut self) -> Presence {
        let agent = &mut *self.agent;
        if f64::from(agent.calm) > 0.999 * self.scene.step_seconds {
            agent.velocity = Vec2::ZERO;
        }
        agent.calm += self.scene.seconds as f32;
        agent.face(agent.velocity, self.scene.seconds);
        let presence = agent.presence(self.me.index);
        Presence { intent: presence.velocity, is_asleep: agent.velocity == Vec2::ZERO, ..presence }
    }

    pub(super) fn cross_link(&mut self) -> Presence {
        let landing = Spot::near(self.agent.route.bend.point);
        if !self.agent.settings.crosses_links {
            self.agent.velocity = Vec2::ZERO;
            return self.agent.presence(self.me.index);
        }
        // A drop or a jump is known to be free only level to above its landing, and then down.
        let (agent, is_leaping) = (&*self.agent, self.is_leaping());
        let is_level = is_leaping
            && landing.height < agent.height
            && agent.spot.at.distance(landing.at) > agent.rounding();
        let target = if is_level { Spot { height: agent.height, ..landing } } else { landing };
        let (intent, share) = self.head_for(target);
        self.set_limits();
        // Two whose links cross would otherwise wait for each other for ever.
        let is_patient = self.agent.route.stalled < 10.0 * self.agent.pace();
        let limits = self.notes.contacts.iter().zip(&self.notes.planes);
        let allowed = limits
            .filter(|(contact, _)| is_patient || contact.other.role != Role::Gliding)
            .fold(1.0_f64, |allowed, (contact, limit)| {
                let is_underfoot = contact.overlaps()
                    && contact.other.role != Role::Gliding
                    && target.height != self.agent.height
                    && is_patient;
                let rate = intent.dot(limit.normal);
                allowed.min(if is_underfoot {
                    0.0
                } else if rate > limit.limit {
                    limit.limit / rate
                } else {
                    1.0
                })
            });
        let (velocity, allowed) = self.brush_past(intent, allowed);
        self.glide(target, velocity, share * allowed);
        let agent = &mut *self.agent;
        agent.route.stalled = if allowed < 0.05 {
            agent.route.stalled + self.scene.seconds as f32
        } else if is_patient {
            0.0
        } else {
            agent.route.stalled
        };
        agent.is_stuck &= allowed < 0.05;
        if share * allowed >= 1.0 && target == landing {
            agent.land();
        } else if allowed < 0.05 && agent.route.stalled > self.scene.stuck_after {
            agent.be_stuck();
        }
        let mut presence = Presence { intent: intent.to_f32(), ..agent.presence(self.me.index) };
        // It needs the room that it is about to climb or drop into: for a leap, all of it.
        let (rise, height) = (landing.height - agent.height, agent.settings.height);
        let ahead = if is_leaping { rise } else { rise.clamp(-height, height) * 0.5 };
        presence.span = [presence.span[0] + ahead.min(0.0), presence.span[1] + ahead.max(0.0)];
        presence
    }

    /// The velocity for a share of its intent, and that share. A touch from the side does not stop it.
    fn brush_past(&mut self, intent: Vec2, allowed: f64) -> (Vec2, f64) {
        if allowed < BRUSH && !self.notes.contacts.iter().any(Contact::overlaps) {
            let velocity = nearest_allowed(&mut self.notes.planes, intent, intent.length());
            let share = velocity.dot(intent) / intent.dot(intent);
            if share >= BRUSH {
                return (velocity, share);
            }
        }
        (intent * allowed, allowed)
    }

    fn is_leaping(&self) -> bool {
        let passage =
            self.agent.takeoff(self.scene.routes).and_then(|it| self.scene.routes.passage(it));
        passage.is_some_and(|passage| is_leap(passage.tag))
    }

    /// The velocity on the ground plane that leads straight through space to a place, and the share
    /// of the way that it covers in this tick.
    pub(super) fn head_for(&self, place: Spot) -> (Vec2, f64) {
        let (agent, seconds) = (&*self.agent, self.scene.seconds);
        let (offset, rise) = (place.at - agent.spot.at, f64::from(place.height - agent.height));
        let (length, stride) = ((offset.dot(offset) + rise * rise).sqrt(), agent.speed() * seconds);
        let share = if length <= stride { 1.0 } else { stride / length };
        (offset * (share / seconds), share)
    }

    pub(super) fn glide(&mut self, place: Spot, velocity: Vec2, share: f64) {
        let (agent, seconds) = (&mut *self.agent, self.scene.seconds);
        let rise = (place.height - agent.height) * share as f32;
        (agent.velocity, agent.rise, agent.height) =
            (velocity, rise / seconds as f32, agent.height + rise);
        agent.spot = Spot {
            at: agent.spot.at + velocity * seconds,
            height: agent.height,
            cell: agent.spot.cell,
        };
        agent.face(velocity, seconds);
    }
}
