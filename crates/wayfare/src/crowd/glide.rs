//! Agents that are not walking on the map: on a link, off the map, or moved by the game.

use super::{
    EventKind,
    agent::{Agent, Errand, Footing, News, Want},
    neighbours::{Presence, Role},
    planes::nearest_allowed,
    turn::Turn,
};
use crate::{
    geometry::Vec2,
    map::{Ground, Spot},
};

impl Agent {
    /// Finds its place on the map, or learns that it has none.
    pub(super) fn find_footing(&mut self, map: &dyn Ground, seconds: f64) {
        if matches!(self.footing, Footing::Link | Footing::Carried) {
            return;
        }
        let found = map.locate(self.body(), self.spot);
        let is_at = |found: &Spot| {
            let rounding = self.spot.at.magnitude() * 3e-7 + self.scale() * 1e-4;
            let drop = if self.footing == Footing::OffMap {
                self.speed() * seconds * 0.2
            } else {
                f64::from(self.settings.height) * 0.3
            };
            found.at.distance(self.spot.at) <= rounding
                && f64::from((found.height - self.spot.height).abs()) <= drop + rounding
        };
        match found.filter(is_at) {
            Some(found) => self.stand_on(found),
            None => {
                if std::mem::replace(&mut self.footing, Footing::OffMap) != Footing::OffMap {
                    self.news.add(EventKind::LeftMap);
                    self.spot.height = self.height;
                }
                self.landing = found;
            }
        }
        self.is_located = true;
    }

    /// Has the map find its place again, without moving it.
    pub(super) fn renumber(&mut self, map: &dyn Ground) {
        if self.is_alive() && self.is_located && self.footing == Footing::Ground {
            let found = map.locate(self.body(), self.spot);
            if found.is_none_or(|found| found.cell != self.spot.cell) {
                self.spot.cell = found.map_or(0, |found| found.cell);
                self.is_located = found == Some(self.spot);
            }
        }
    }

    fn stand_on(&mut self, spot: Spot) {
        self.spot = spot;
        if std::mem::replace(&mut self.footing, Footing::Ground) == Footing::OffMap {
            self.news.add(EventKind::FoundMap);
            if self.errand == Errand::Going {
                self.withdraw();
                self.ask_for(Want::Route);
            } else {
                (self.anchor, self.velocity) = (spot.point(), Vec2::ZERO);
            }
        }
    }

    /// Puts it at the far end of its link.
    pub(super) fn land(&mut self) {
        let point = self.route.bend.point;
        (self.spot, self.height, self.anchor) = (Spot::near(point), point[2], point);
        (self.footing, self.is_located, self.moved_to) = (Footing::Ground, false, None);
        (self.route.best, self.route.stalled, self.is_stuck) = (self.route.bend.rest, 0.0, false);
        self.news.add(EventKind::LeftLink);
        if self.errand == Errand::None {
            self.news.add(News::ENDED_ROUTE);
            self.velocity = Vec2::ZERO;
        }
    }

    /// Takes in where the game has put it.
    pub(super) fn note_move(&mut self, map: &dyn Ground, seconds: f64, presence: &mut Presence) {
        let Some(point) = self.moved_to.take() else { return };
        let wanted = Spot::near(point);
        // Unless the move is of its own wish, it rests where it is put. One that has arrived goes
        // back after a single shove.
        let is_moved_for_good = match self.destination {
            None => self.velocity == Vec2::ZERO && !self.is_displaced(),
            Some(_) => self.calm > self.pace(),
        };
        match self.footing {
            Footing::Ground if self.is_located => {
                let slid = map.slide(self.body(), self.spot, wanted.at, wanted.height);
                self.is_located = slid.at.distance(wanted.at) <= self.scale()
                    && (slid.height - wanted.height).abs() <= self.settings.height;
                self.spot = if self.is_located { slid } else { wanted };
            }
            Footing::Carried => {
                self.velocity = (wanted.at - self.spot.at) * (1.0 / seconds);
                (self.spot, self.calm) = (wanted, 0.0);
            }
            Footing::Ground => {
                let found = map.locate(self.body(), Spot { cell: self.spot.cell, ..wanted });
                self.spot = found
                    .filter(|found| {
                        found.at.distance(wanted.at) <= self.scale()
                            && (found.height - wanted.height).abs() <= self.settings.height
                    })
                    .unwrap_or(wanted);
            }
            Footing::Link | Footing::OffMap => (self.spot, self.is_located) = (wanted, false),
        }
        (self.height, self.has_strayed) = (self.spot.height, true);
        if self.errand == Errand::None && is_moved_for_good {
            self.anchor = self.spot.point();
        }
        presence.at = self.spot.at;
        presence.span = self.presence(presence.index).span;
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
        let (intent, share) = self.head_for(landing);
        self.set_limits();
        // Two whose links cross would otherwise wait for each other for ever.
        let is_patient = self.agent.route.stalled < 10.0 * self.agent.pace();
        let limits = self.notes.contacts.iter().zip(&self.notes.planes);
        let allowed = limits
            .filter(|(contact, _)| is_patient || contact.other.role != Role::Gliding)
            .fold(1.0_f64, |allowed, (contact, limit)| {
                let is_underfoot = contact.overlaps()
                    && contact.other.role != Role::Gliding
                    && landing.height != self.agent.height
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
        self.glide(landing, intent * allowed, share * allowed);
        let agent = &mut *self.agent;
        agent.route.stalled = if allowed < 0.05 {
            agent.route.stalled + self.scene.seconds as f32
        } else if is_patient {
            0.0
        } else {
            agent.route.stalled
        };
        agent.is_stuck &= allowed < 0.05;
        if share * allowed >= 1.0 {
            agent.land();
        } else if allowed < 0.05 && agent.route.stalled > self.scene.stuck_after {
            agent.be_stuck();
        }
        let mut presence = Presence { intent: intent.to_f32(), ..agent.presence(self.me.index) };
        // It needs the room that it is about to climb or drop into.
        let ahead = (landing.height - agent.height)
            .clamp(-agent.settings.height, agent.settings.height)
            * 0.5;
        presence.span = [presence.span[0] + ahead.min(0.0), presence.span[1] + ahead.max(0.0)];
        presence
    }

    pub(super) fn seek_map(&mut self) -> Presence {
        let Some(landing) = self.agent.landing.filter(|_| self.agent.speed() > 0.0) else {
            self.agent.velocity = Vec2::ZERO;
            return Presence { is_asleep: true, ..self.agent.presence(self.me.index) };
        };
        let (intent, share) = self.head_for(landing);
        self.set_limits();
        let velocity = nearest_allowed(&mut self.notes.planes, intent, intent.length());
        self.glide(landing, velocity, share);
        let is_hindered = velocity.distance(intent) > 1e-6 * self.agent.speed();
        if share >= 1.0 && !is_hindered {
            self.agent.stand_on(landing);
            self.agent.is_located = false;
        } else if is_hindered {
            self.agent.is_located = false;
        }
        Presence { intent: intent.to_f32(), ..self.agent.presence(self.me.index) }
    }

    /// The velocity on the ground plane that leads straight through space to a place, and the share
    /// of the way that it covers in this tick.
    fn head_for(&self, place: Spot) -> (Vec2, f64) {
        let (agent, seconds) = (&*self.agent, self.scene.seconds);
        let (offset, rise) = (place.at - agent.spot.at, f64::from(place.height - agent.height));
        let (length, stride) = ((offset.dot(offset) + rise * rise).sqrt(), agent.speed() * seconds);
        let share = if length <= stride { 1.0 } else { stride / length };
        (offset * (share / seconds), share)
    }

    fn glide(&mut self, place: Spot, velocity: Vec2, share: f64) {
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
