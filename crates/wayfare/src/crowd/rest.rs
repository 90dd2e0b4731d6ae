//! After a move: arriving, being held up, and coming to rest.

use super::{
    EventKind, State,
    agent::{Agent, Errand, Haunt, News, Want},
    claim::Claim,
    contact::Contact,
    follow::Wish,
    neighbours::Role,
    planes::capped,
    turn::{Resolve, Turn},
};
use crate::{
    geometry::{
        Vec2,
        coordinates::{Point, distance},
    },
    map::Spot,
};

// Patience, in paces.
/// Until it goes back to where it rested, and until it gives that up.
const CALM: f32 = 2.0;
const FRUITLESS: f32 = 12.0;

/// In a queue, it takes this many times as long to count as stuck.
const QUEUE: f32 = 6.0;
/// One who keeps within so many radii of a place is getting nowhere.
const HAUNT: f64 = 8.0;
const MOST_RETURNS: u8 = 8;
/// Within so many radii of its place it is drawn straight back, at up to this share of its speed.
const TETHER: f64 = 8.0;
const HOMING: f64 = 0.9;
/// How many times it would go that way in a pace.
const PULL: f64 = 3.0;

impl Agent {
    #[inline(always)]
    pub(super) fn may_sleep(&self) -> bool {
        !self.is_walking()
            && self.velocity == Vec2::ZERO
            && self.height == self.spot.height
            && self.rise == 0.0
            && self.shuffle.seconds <= 0.0
            && !self.is_displaced()
    }

    pub(super) fn displacement(&self) -> f64 {
        self.spot.at.distance(Spot::near(self.anchor).at)
    }

    pub(super) fn may_return(&self) -> bool {
        self.returns < MOST_RETURNS
    }

    pub(super) fn is_displaced(&self) -> bool {
        let leeway = self.scale() * if self.is_gathered { 1.5 } else { 0.02 };
        self.errand == Errand::None
            && self.may_return()
            && !self.is_fixed()
            && !self.is_stopped
            && self.displacement() > leeway + self.spot.at.magnitude() * 3e-7
    }

    /// The velocity that one at rest would like. It pushes nobody for that, so a formation closes
    /// behind a walker without a stir.
    pub(super) fn homeward(&self, seconds: f64) -> Vec2 {
        if self.shuffle.seconds > 0.0 {
            return self.shuffle.velocity.into();
        }
        let is_tethered = !self.is_gathered && !self.is_coasting && self.is_displaced();
        if !is_tethered || self.displacement() > TETHER * self.scale() {
            return Vec2::ZERO;
        }
        let rate = (PULL / f64::from(self.pace())).min(0.5 / seconds);
        capped((Spot::near(self.anchor).at - self.spot.at) * rate, HOMING * self.speed())
    }

    /// Whether it is on its way back to a place that is near enough to draw it straight there.
    pub(super) fn is_tethered_to(&self, place: Point) -> bool {
        self.errand == Errand::Returning
            && distance(self.spot.point(), place) <= TETHER * self.scale()
    }

    pub(super) fn set_out_to_return(&mut self) {
        // In a group, it closes up once.
        let returns = if self.is_gathered { MOST_RETURNS } else { self.returns.saturating_add(1) };
        (self.errand, self.returns) = (Errand::Returning, returns);
        self.ask_for(Want::Route);
    }

    pub(super) fn be_stuck(&mut self) {
        if !std::mem::replace(&mut self.is_stuck, true) {
            self.news.add(EventKind::Stuck);
        }
    }

    /// One who has made way and cannot get back is no longer where it arrived, and says so.
    fn report_return(&mut self) {
        let is_stranded = || {
            !self.may_return() && !self.is_gathered && self.displacement() > TETHER * self.scale()
        };
        let (outcome, event) = match self.outcome {
            _ if self.errand != Errand::None => return,
            State::Arrived if is_stranded() => (State::Stuck, EventKind::Stuck),
            State::Stuck if !self.would_be_away_at(self.spot.point()) => {
                (State::Arrived, EventKind::Arrived)
            }
            _ => return,
        };
        self.outcome = outcome;
        self.news.add(event);
    }

    /// Whether it has hung about one place for as long as a queue may take, whatever its routes say.
    pub(super) fn is_loitering(&self, stuck_after: f32) -> bool {
        let seconds = self.haunt.seconds;
        seconds > QUEUE * stuck_after
            && f64::from(seconds) * self.speed() > 8.0 * HAUNT * self.scale()
    }

    #[inline(always)]
    fn note_haunt(&mut self, seconds: f32) {
        let (offset, reach) = (self.spot.at - self.haunt.at.into(), HAUNT * self.scale());
        self.haunt.seconds += seconds;
        if offset.dot(offset) > reach * reach {
            self.haunt = Haunt { at: self.spot.at.to_f32(), seconds: 0.0 };
        }
    }

    fn end_errand(&mut self) {
        self.withdraw();
        self.news.add(News::ENDED_ROUTE);
        (self.dodge, self.is_stuck, self.bid, self.waited, self.tickets) =
            (0, false, Claim::default(), 0.0, 0);
        (self.yielding, self.haunt, self.shuffle) = Default::default();
        if let Some(extras) = &mut self.extras {
            extras.posts.clear();
        }
        if self.is_patrolling() {
            return self.news.add(EventKind::PassedPatrolPoint);
        }
        if self.errand == Errand::Going {
            let is_partial = self.route.is_partial;
            self.outcome = if is_partial { State::AtPartialEnd } else { State::Arrived };
            self.news.add(if is_partial { EventKind::AtPartialEnd } else { EventKind::Arrived });
            (self.anchor, self.returns) = (self.spot.point(), 0);
        }
        if self.is_gathered {
            self.anchor = self.spot.point();
            if let Some(destination) = self.destination.filter(|_| self.outcome == State::Arrived) {
                self.shortfall = distance(self.anchor, destination) as f32;
            }
        }
        (self.errand, self.velocity, self.calm) = (Errand::None, Vec2::ZERO, 0.0);
        self.report_return();
        if self.may_have_way {
            self.try_again();
        }
    }
}

impl Turn<'_> {
    #[inline(always)]
    pub(super) fn review(&mut self, wish: Wish, resolve: Resolve, is_looking: bool) {
        let (agent, seconds) = (&mut *self.agent, self.scene.seconds);
        // One that is held up or pushed back keeps facing its way.
        let is_purposeful = agent.velocity.dot(wish.toward) > 0.25 * agent.speed();
        let is_hurrying = agent.velocity.dot(agent.velocity) > 0.25 * agent.speed() * agent.speed();
        agent.face(
            if is_purposeful || is_hurrying && wish.speed == 0.0 {
                agent.velocity
            } else {
                wish.toward
            },
            seconds,
        );
        if !agent.is_walking() {
            return self.rest(resolve);
        }
        let left = agent.left_of_route();
        self.note_progress(left);
        let scale = self.agent.scale();
        if let Some(lay_by) = &mut self.agent.yielding.lay_by {
            lay_by.is_reached |= left < 0.3 * scale;
            if is_looking {
                self.agent.news.add(News::WANTS_REFEREE);
            }
            return;
        }
        if is_looking && self.has_reached_group() || self.has_reached_end(left) {
            return self.agent.end_errand();
        }
        if is_looking {
            self.mind_order(wish.toward, left);
        }
        if self.notes.contacts.is_empty() {
            self.agent.relax();
        } else {
            self.contest(wish, resolve, is_looking);
        }
    }

    #[inline(always)]
    fn note_progress(&mut self, left: f64) {
        let (agent, seconds) = (&mut *self.agent, self.scene.seconds as f32);
        if left < f64::from(agent.route.best) - 0.3 * agent.scale() {
            (agent.route.best, agent.route.stalled) = (left as f32, 0.0);
            (agent.waited, agent.wedged) = (0.0, 0.0);
            if agent.yielding.lay_by.is_none() {
                agent.yielding.note_gain(left, agent.scale());
                agent.is_stuck &=
                    agent.yielding.is_hopeless() || agent.is_loitering(self.scene.stuck_after);
            }
            return;
        }
        agent.route.stalled += seconds;
        agent.note_haunt(seconds);
        if agent.is_loitering(self.scene.stuck_after) && agent.errand == Errand::Going {
            agent.be_stuck();
        }
        if agent.yielding.lay_by.is_some() {
            return;
        }
        if agent.errand != Errand::Going {
            if agent.route.stalled > FRUITLESS * agent.pace() {
                agent.end_errand();
            }
        } else if agent.route.stalled > self.scene.stuck_after && !agent.is_stuck {
            let is_queueing = self.notes.contacts.iter().any(|contact| {
                contact.other.role == Role::Walking || contact.other.role == Role::Gliding
            });
            let is_catching_up = agent.velocity.dot(self.me.wish.unit()) > 0.5 * agent.speed();
            if (is_queueing || is_catching_up)
                && agent.route.stalled < QUEUE * self.scene.stuck_after
            {
                return;
            }
            agent.be_stuck();
            agent.ask_for(Want::Route);
        }
    }

    #[inline(always)]
    fn has_reached_end(&self, left: f64) -> bool {
        let agent = &*self.agent;
        let beyond = left - agent.stopping_distance();
        beyond <= agent.scale() && {
            let is_loose = agent.is_patrolling() && !self.notes.contacts.is_empty();
            let rounding = agent.spot.at.magnitude() * 2e-7;
            beyond <= agent.scale() * if is_loose { 1.0 } else { 1e-4 } + rounding
                && agent.goal() == Some(agent.route.goal)
                && !agent.route.is_doubtful
                && (agent.is_on_last_leg() || agent.stopping_distance() > 0.0)
        }
    }

    fn rest(&mut self, resolve: Resolve) {
        let is_pushed = resolve.pusher.is_some();
        if is_pushed && !self.agent.is_gathered && self.touches_fellow() {
            self.gather();
        }
        if self.agent.is_kept_out && self.agent.errand == Errand::None {
            self.set_out_if_let_in();
        }
        let agent = &mut *self.agent;
        agent.dodge = 0;
        let is_by_walker = resolve.pusher.is_some_and(Claim::is_a_walkers);
        agent.returns = if is_by_walker { 0 } else { agent.returns };
        agent.calm = if is_pushed { 0.0 } else { agent.calm + self.scene.seconds as f32 };
        let is_overlapped = self.notes.contacts.iter().any(Contact::overlaps);
        let is_by_heap = agent.destination.is_none()
            && resolve.pusher.is_some_and(|pusher| pusher.ties_with(Claim::OVERLAPPED));
        agent.is_coasting = !is_by_walker && (agent.is_coasting || is_overlapped || is_by_heap);
        agent.shuffle.seconds = (agent.shuffle.seconds - self.scene.seconds as f32).max(0.0);
        if agent.is_coasting || agent.shuffle.seconds > 0.0 {
            agent.anchor = agent.spot.point();
        }
        agent.is_coasting &= agent.velocity != Vec2::ZERO || is_pushed;
        agent.report_return();
        if agent.calm > CALM * agent.pace() && !agent.is_asking() && agent.is_displaced() {
            agent.set_out_to_return();
        }
    }
}
