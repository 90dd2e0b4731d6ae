//! After a move: arriving, being held up, and coming to rest.

use super::{
    EventKind, State,
    agent::{Agent, Errand, News, Want},
    claim::Claim,
    contact::Contact,
    follow::Wish,
    neighbours::{Presence, Role},
    turn::{Resolve, Turn},
};
use crate::geometry::Vec2;

// Patience, in paces.
/// Until it settles for the edge of its group: if it gets no nearer, and if it is pressed against it.
const SHUT_OUT: f32 = 8.0;
const PRESSED: f32 = 2.0;
/// Until it goes back to where it rested, and until it gives that up.
const CALM: f32 = 2.0;
const FRUITLESS: f32 = 12.0;

/// In a queue, it takes this many times as long to count as stuck.
const QUEUE: f32 = 12.0;
const MOST_RETURNS: u8 = 4;
/// The share of the ground round a common goal that is covered once no more fit in.
const PACKING: f64 = 0.56;

impl Agent {
    #[inline(always)]
    pub(super) fn may_sleep(&self) -> bool {
        !self.is_walking()
            && self.velocity == Vec2::ZERO
            && self.height == self.spot.height
            && self.rise == 0.0
            && !self.is_displaced()
    }

    fn is_displaced(&self) -> bool {
        let leeway = self.scale() * if self.is_gathered { 1.5 } else { 0.02 };
        self.errand == Errand::None
            && self.returns < MOST_RETURNS
            && !self.is_fixed()
            && !self.is_stopped
            && self.spot.at.distance([self.anchor[0], self.anchor[1]].into())
                > leeway + self.spot.at.magnitude() * 3e-7
    }

    fn end_errand(&mut self) {
        self.withdraw();
        self.news.add(News::ENDED_ROUTE);
        (self.dodge, self.is_stuck, self.bid, self.waited, self.tickets) =
            (0, false, Claim::default(), 0.0, 0);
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
        if self.is_gathered && self.errand != Errand::Vacating {
            self.anchor = self.spot.point();
        }
        (self.errand, self.velocity, self.calm) = (Errand::None, Vec2::ZERO, 0.0);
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
        let is_over = match self.agent.errand {
            Errand::Vacating => self.has_vacated(),
            _ => is_looking && self.has_reached_group(),
        };
        if is_over || self.has_reached_end(left) {
            return self.agent.end_errand();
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
            (agent.route.best, agent.route.stalled, agent.waited, agent.is_stuck) =
                (left as f32, 0.0, 0.0, false);
            agent.wedged = 0.0;
            return;
        }
        agent.route.stalled += seconds;

        if agent.errand != Errand::Going {
            if agent.route.stalled > FRUITLESS * agent.pace() {
                agent.end_errand();
            }
        } else if agent.route.stalled > self.scene.stuck_after && !agent.is_stuck {
            let is_queueing = self.notes.contacts.iter().any(|contact| {
                contact.other.role == Role::Walking || contact.other.role == Role::Gliding
            });
            if is_queueing && agent.route.stalled < QUEUE * self.scene.stuck_after {
                return;
            }
            agent.is_stuck = true;
            agent.news.add(EventKind::Stuck);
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

    /// Whether another rests at, or covers, the end of its route.
    fn is_fellow(&self, other: &Presence) -> bool {
        let (aim, span) =
            (self.scene.aims[self.me.index as usize], f64::from(self.me.radius + other.radius));
        let is_near = |point: Vec2| point.distance(aim.into()) < 0.95 * span;
        self.agent.destination.is_some()
            && (other.is(Presence::SETTLED)
                && is_near(self.scene.aims[other.index as usize].into())
                || other.role == Role::Fixed && is_near(other.at))
    }

    fn touches_fellow(&self) -> bool {
        self.notes
            .contacts
            .iter()
            .any(|contact| contact.is_touching() && self.is_fellow(&contact.other))
    }

    /// A group fills the ground round its goal. One that cannot get in stays at the edge.
    fn has_reached_group(&mut self) -> bool {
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
        let is_full = left - agent.stopping_distance() <= (covered / PACKING).sqrt() + 0.5 * radius;
        let is_blocked =
            agent.route.stalled > SHUT_OUT * agent.pace() || agent.wedged > PRESSED * agent.pace();
        let has_reached =
            is_full && !is_round_a_wall || is_blocked && covered * 8.0 >= left * radius;
        self.agent.is_gathered |= has_reached;
        has_reached
    }

    fn rest(&mut self, resolve: Resolve) {
        let is_pushed = resolve.pusher.is_some();
        if is_pushed && !self.agent.is_gathered && self.touches_fellow() {
            self.agent.is_gathered = true;
        }
        let agent = &mut *self.agent;
        agent.dodge = 0;
        let is_by_walker = resolve.pusher.is_some_and(Claim::is_a_walkers);
        agent.returns = if is_by_walker { 0 } else { agent.returns };
        agent.calm = if is_pushed { 0.0 } else { agent.calm + self.scene.seconds as f32 };
        let is_overlapped = self.notes.contacts.iter().any(Contact::overlaps);
        agent.is_coasting = !is_by_walker && (agent.is_coasting || is_overlapped);
        if agent.is_coasting {
            agent.anchor = agent.spot.point();
        }
        agent.is_coasting &= agent.velocity != Vec2::ZERO || is_pushed;
        let is_asking = agent.request.want != Want::Nothing || agent.request.is_served;
        if agent.calm > CALM * agent.pace() && !is_asking && agent.is_displaced() {
            // In a group, it closes up once.
            let returns = if agent.is_gathered { MOST_RETURNS } else { agent.returns + 1 };
            (agent.errand, agent.returns) = (Errand::Returning, returns);
            agent.ask_for(Want::Route);
        }
    }
}
