//! Agents that are not walking on the map: on a link, or moved by the game.

use super::{
    EventKind,
    agent::{Agent, Errand, Footing, News},
    contact::Contact,
    links::HELD_UP,
    neighbours::{Presence, Role},
    planes::{direction, nearest_allowed},
    turn::Turn,
};
use crate::{
    geometry::{Vec2, coordinates::Point},
    map::{Spot, is_leap},
};

/// One on a link swerves only if it keeps this share of its way, which takes it half a radius aside.
const BRUSH: f64 = 0.55;

// In paces that it is held up on a link.
/// Until it passes through others who are on links.
const PATIENCE: f32 = 10.0;
/// It presses on and backs off by turns.
const PRESSING: f32 = 12.0;
const BACKING: f32 = 3.0;

/// Whether a walker who gets nowhere stands right in the way of one who would go off in a direction.
pub(super) fn pins_walker(contacts: &[Contact], way: Vec2) -> bool {
    contacts.iter().any(|Contact { other, normal, gap, span }| {
        other.role == Role::Walking
            && *gap < 0.05 * span
            && normal.dot(direction(way)) > 0.5
            && Vec2::from(other.velocity).length() < 0.1 * span
    })
}

impl Agent {
    /// Puts it at the far end of its link.
    pub(super) fn land(&mut self) {
        self.land_at(self.route.bend.point);
    }

    pub(super) fn land_at(&mut self, point: Point) {
        (self.spot, self.height) = (Spot::near(point), point[2]);
        (self.footing, self.is_located, self.moved_to) = (Footing::Ground, false, None);
        (self.route.best, self.route.stalled) = (self.left_of_route() as f32, 0.0);
        self.is_stuck = false;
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
        if !self.agent.settings.crosses_links {
            self.agent.velocity = Vec2::ZERO;
            return self.agent.presence(self.me.index);
        }
        let (landing, is_leaping) = (Spot::near(self.agent.route.bend.point), self.is_leaping());
        let retreat = self.retreat(is_leaping);
        let intent = match retreat {
            Some(takeoff) => self.back_off(takeoff),
            None => self.press_on(landing, is_leaping),
        };
        let agent = &*self.agent;
        let mut presence = Presence { intent: intent.to_f32(), ..agent.presence(self.me.index) };
        presence.flags |= if retreat.is_some() { Presence::BACKING } else { 0 };
        // It needs the room that it is about to climb or drop into: for a leap, all of it.
        let (rise, height) = (landing.height - agent.height, agent.settings.height);
        let ahead = if is_leaping { rise } else { rise.clamp(-height, height) * 0.5 };
        presence.span = [presence.span[0] + ahead.min(0.0), presence.span[1] + ahead.max(0.0)];
        presence
    }

    /// Where to back towards, if it is time to let out whoever it may have pinned.
    fn retreat(&self, is_leaping: bool) -> Option<Spot> {
        let agent = &*self.agent;
        let takeoff = Spot::near(agent.takeoff(self.scene.routes)?.point);
        let is_due = agent.route.stalled / agent.pace() % (PRESSING + BACKING) > PRESSING;
        let is_falling = is_leaping && agent.height < takeoff.height - agent.scale() as f32;
        (is_due && !is_falling).then_some(takeoff)
    }

    /// Both give the velocity that it would like.
    fn back_off(&mut self, takeoff: Spot) -> Vec2 {
        let (intent, share) = self.head_for(takeoff);
        let allowed = self.allowed_share(intent, takeoff, true);
        self.glide(takeoff, intent * allowed, share * allowed);
        self.agent.route.stalled += self.scene.seconds as f32;
        intent
    }

    fn press_on(&mut self, landing: Spot, is_leaping: bool) -> Vec2 {
        // A drop or a jump is known to be free only level to above its landing, and then down.
        let agent = &*self.agent;
        let is_level = is_leaping
            && landing.height < agent.height
            && agent.spot.at.distance(landing.at) > agent.rounding();
        let target = if is_level { Spot { height: agent.height, ..landing } } else { landing };
        // Two whose links cross would otherwise wait for each other for ever.
        let is_patient = agent.route.stalled < PATIENCE * agent.pace();
        let (intent, share) = self.head_for(target);
        let allowed = self.allowed_share(intent, target, is_patient);
        let (velocity, allowed) = self.brush_past(intent, allowed);
        self.glide(target, velocity, share * allowed);
        let agent = &mut *self.agent;
        let (is_blocked, left) = (allowed < 0.05, agent.left_of_route() as f32);
        agent.route.best = if is_patient { left } else { agent.route.best.min(left) };
        if is_blocked || left > agent.route.best {
            agent.route.stalled += self.scene.seconds as f32;
        } else if is_patient {
            (agent.route.stalled, agent.is_stuck) = (0.0, false);
        }
        if share * allowed >= 1.0 && target == landing {
            agent.land();
        } else if is_blocked {
            let has_left = agent.route.stalled > HELD_UP * agent.pace()
                && agent.step_off(
                    self.scene.map,
                    self.scene.routes,
                    pins_walker(&self.notes.contacts, intent),
                );
            if !has_left && agent.route.stalled > self.scene.stuck_after {
                agent.be_stuck();
            }
        }
        intent
    }

    /// The share of a velocity that others leave it. Unless it `is_patient`, it minds those on links
    /// only if it follows them.
    fn allowed_share(&mut self, intent: Vec2, target: Spot, is_patient: bool) -> f64 {
        self.set_limits();
        let limits = self.notes.contacts.iter().zip(&self.notes.planes);
        let is_leader = |Contact { other, normal, .. }: &Contact| {
            let [mine, theirs] = [intent, other.intent.into()].map(direction);
            other.is(Presence::BACKING) || mine.dot(theirs).min(mine.dot(*normal)) > 0.7
        };
        let limits = limits.filter(|(contact, _)| {
            is_patient || contact.other.role != Role::Gliding || is_leader(contact)
        });
        limits.fold(1.0_f64, |allowed, (contact, limit)| {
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
        })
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
