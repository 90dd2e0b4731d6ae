//! What agents do when the map has been edited.

use super::{
    State,
    agent::{Agent, Errand, Footing, News, Want},
    neighbours::Presence,
    routes::Routes,
};
use crate::{
    Change,
    geometry::{Vec2, coordinates::Point},
    map::Ground,
};

impl Agent {
    pub(super) fn note_changes(
        &mut self,
        changes: &[Change],
        map: &dyn Ground,
        routes: &Routes,
        presence: &mut Presence,
    ) {
        if self.footing == Footing::Carried || changes.is_empty() {
            return;
        }
        self.is_located = false;
        let (here, margin) = (self.spot.at.to_f32(), self.settings.radius * 1.1);
        for change in changes {
            if self.footing == Footing::OffMap || change.closes && change.meets(here, here, margin)
            {
                presence.is_asleep = false;
            }
            // A goal that is off the map may now belong to another place on it.
            let is_by_goal = |[x, y, _]: Point| {
                distance_to(change, [x, y].into(), margin) <= self.shortfall.into()
            };
            if change.opens
                || (self.outcome == State::AtPartialEnd || self.route.is_partial)
                    && self.destination.is_some_and(is_by_goal)
            {
                self.try_again();
            }
            if self.errand == Errand::None || !self.has_route() || self.route.is_doubtful {
                continue;
            }
            if change.closes && self.route_meets(change, routes, margin) {
                self.route.is_doubtful = true;
                self.ask_for(Want::Route);
            } else if change.opens && self.could_gain_by(change, map, margin) {
                self.ask_for(Want::Shortcut);
            }
        }
    }

    /// Doubts all that it has been told of its way.
    pub(super) fn plan_afresh(&mut self) {
        self.route.is_doubtful = true;
        self.withdraw();
        self.try_again();
        if self.errand != Errand::None {
            self.ask_for(Want::Route);
        }
    }

    /// Has an agent at the end of a partial route look for a way on.
    pub(super) fn try_again(&mut self) {
        self.may_have_way = true;
        if self.errand != Errand::Going && self.outcome == State::AtPartialEnd {
            if std::mem::take(&mut self.errand) != Errand::None {
                self.withdraw();
                self.yielding.lay_by = None;
                self.news.add(News::ENDED_ROUTE);
            }
            self.ask_for(Want::Shortcut);
        }
    }

    fn route_meets(&self, change: &Change, routes: &Routes, margin: f32) -> bool {
        if distance_to(change, self.spot.at, margin) > self.left_of_route() {
            return false;
        }
        let mut from = self.spot.at.to_f32();
        routes.get(self.route.span)[self.route.next as usize..].iter().any(|bend| {
            let to = bend.at().to_f32();
            change.meets(std::mem::replace(&mut from, to), to, margin)
        })
    }

    fn could_gain_by(&self, change: &Change, map: &dyn Ground, margin: f32) -> bool {
        let [x, y, _] = self.route.goal;
        let ends = [self.spot.at, [x, y].into()];
        let shortest: f64 = ends.map(|end| distance_to(change, end, margin)).iter().sum();
        let straight = ends[0].distance(ends[1]) + self.scale() * 0.1;
        self.route.is_partial
            || (map.least_price(self.body()) as f32) < self.route.least_price
            || shortest.max(straight) < self.left_of_route() + f64::from(self.route.slack)
    }
}

fn distance_to(change: &Change, point: Vec2, margin: f32) -> f64 {
    let [low, high] = change.bounds.map(Vec2::from);
    let gap =
        |at: f64, low: f64, high: f64| ((low - at).max(at - high) - f64::from(margin)).max(0.0);
    Vec2::new(gap(point.x, low.x, high.x), gap(point.y, low.y, high.y)).length()
}
