//! Finding an agent's place on the map, after the one has been moved or the other edited.

use super::{
    EventKind, State,
    agent::{Agent, Errand, Footing},
    neighbours::Presence,
};
use crate::{
    geometry::Vec2,
    map::{Body, Ground, Spot},
};

/// It stands on a floor that is within this share of its height.
const FOOTHOLD: f64 = 0.3;

impl Agent {
    /// Two places that are nearer than this are one.
    pub(super) fn rounding(&self) -> f64 {
        self.spot.at.magnitude() * 3e-7 + self.scale() * 1e-4
    }

    /// Its place on the map, if a body could stand there.
    pub(super) fn place_for(&self, map: &dyn Ground, body: Body) -> Option<Spot> {
        let drop = (FOOTHOLD * f64::from(self.settings.height)).max(self.scale());
        let found = map.locate(body, self.spot, self.rounding());
        found.filter(|found| f64::from((found.height - self.spot.height).abs()) <= drop)
    }

    /// Finds its place on the map, or learns that it has none.
    pub(super) fn find_footing(&mut self, map: &dyn Ground) {
        if matches!(self.footing, Footing::Link | Footing::Carried) {
            return;
        }
        let found = self.place_for(map, self.body());
        let old = self.footing;
        self.footing = if found.is_some() { Footing::Ground } else { Footing::OffMap };
        if let Some(found) = found.filter(|_| old == Footing::Ground) {
            // Feet that trailed a floor which has risen would be inside it.
            self.height = found.height + (self.height - self.spot.height);
        }
        (self.spot, self.is_located) = (found.unwrap_or(self.spot), found.is_some());
        if self.footing == old {
            return;
        }
        (self.landing, self.look_in) = (None, 0.0);
        self.news.add(if self.is_located { EventKind::FoundMap } else { EventKind::LeftMap });
        if !self.is_located {
            return;
        }
        if self.errand != Errand::Going {
            let was_there = self.outcome == State::Arrived && !self.is_stopped && !self.is_away();
            (self.anchor, self.velocity) = (self.spot.point(), Vec2::ZERO);
            // An obstacle has taken its place, so it has not arrived until that is free again.
            if was_there && self.is_away() {
                (self.errand, self.is_kept_out) = (Errand::Going, false);
            }
        }
        self.plan_afresh();
    }

    /// Has the map find its place again, without moving it.
    pub(super) fn renumber(&mut self, map: &dyn Ground) {
        if self.is_alive() && self.is_located && self.footing == Footing::Ground {
            let found = map.locate(self.body(), self.spot, self.rounding());
            if found.is_none_or(|found| found.cell != self.spot.cell) {
                self.spot.cell = found.map_or(0, |found| found.cell);
                self.is_located = found == Some(self.spot);
            }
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
        let is_level = |spot: &Spot| (spot.height - wanted.height).abs() <= self.settings.height;
        match self.footing {
            Footing::Ground if self.is_located => {
                let slid = map.slide(self.body(), self.spot, wanted.at, wanted.height);
                self.is_located = slid.at.distance(wanted.at) <= self.scale() && is_level(&slid);
                self.spot = if self.is_located { slid } else { wanted };
            }
            Footing::Carried => {
                self.velocity = (wanted.at - self.spot.at) * (1.0 / seconds);
                (self.spot, self.calm) = (wanted, 0.0);
            }
            Footing::Ground => {
                let near = Spot { cell: self.spot.cell, ..wanted };
                let found = map.locate(self.body(), near, self.scale());
                self.spot = found.filter(is_level).unwrap_or(wanted);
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
