//! After a move: arriving, being held up, and coming to rest.

use super::{
    EventKind, State,
    agent::{Agent, Errand, News, Want},
    claim::{Claim, Ticket},
    contact::Contact,
    follow::Wish,
    neighbours::{Presence, Role},
    turn::{Resolve, Turn},
};
use crate::{
    geometry::Vec2,
    map::{Navigator, Post},
};

// Patience, in paces.
/// Until it draws a ticket against a rival with the same one.
const STANDOFF: f32 = 1.5;
/// Until it draws one because it cannot make way.
const CORNERED: f32 = 4.0;
/// Until it draws one because it is its side's turn.
const TURN: f32 = 40.0;
/// Until it settles for the edge of its group, or plans round those who hold their places.
const BLOCKED: f32 = 3.0;
/// Until it goes back to where it rested, and until it gives that up.
const CALM: f32 = 2.0;
const FRUITLESS: f32 = 12.0;

const MOST_RETURNS: u8 = 4;
const MOST_POSTS: usize = 256;
/// The share of the ground round a common goal that is covered once no more fit in.
const PACKING: f64 = 0.5;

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
        let leeway = self.scale() * if self.is_gathered { 6.0 } else { 0.02 };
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
        (self.errand, self.velocity, self.calm) = (Errand::None, Vec2::ZERO, 0.0);
    }

    fn take_ticket(&mut self, ticket: Ticket) {
        (self.ticket, self.waited, self.tickets) = (ticket, 0.0, self.tickets.saturating_add(1));
    }
}

impl<M: Navigator<D>, const D: usize> Turn<'_, M, D> {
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
        if self.has_reached_end(left) || is_looking && self.has_reached_group() {
            return self.agent.end_errand();
        }
        if self.notes.contacts.is_empty() {
            (self.agent.bid, self.agent.pinned) = (Claim::default(), 0.0);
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
            return;
        }
        agent.route.stalled += seconds;
        agent.waited += seconds;
        if agent.errand == Errand::Returning {
            if agent.route.stalled > FRUITLESS * agent.pace() {
                agent.end_errand();
            }
        } else if agent.route.stalled > self.scene.stuck_after && !agent.is_stuck {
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
            && (other.is_settled && is_near(self.scene.aims[other.index as usize].into())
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
        let is_blocked = agent.route.stalled > BLOCKED * agent.pace();
        let has_reached =
            is_full && !is_round_a_wall || is_blocked && covered * 8.0 >= left * radius;
        self.agent.is_gathered |= has_reached;
        has_reached
    }

    /// Keeps up its claim among others.
    fn contest(&mut self, wish: Wish, resolve: Resolve, is_looking: bool) {
        let (me, pace) = (self.me, self.agent.pace());
        let contacts = &self.notes.contacts;
        let fresh = Ticket::draw(self.scene.tick, me.index);
        let is_comrade = |other: &Presence| {
            other.role == Role::Walking
                && other.claim.is_own()
                && me.wish.unit().dot(other.wish.unit()) > 0.3
                && me.course.unit().dot(other.course.unit()) > 0.5
        };
        let newest = contacts
            .iter()
            .filter(|contact| is_comrade(&contact.other))
            .map(|contact| contact.other.claim.ticket())
            .max();
        if let Some(ticket) = newest.filter(|&ticket| ticket > self.agent.ticket) {
            self.agent.take_ticket(ticket);
        }
        let is_rival = |contact: &Contact| {
            let other = &contact.other;
            other.claim == me.claim
                && contact.normal.dot(wish.toward) > 0.0
                && me.course.unit().dot(other.course.unit()) < -0.3
        };
        let agent = &mut *self.agent;
        agent.pinned = if resolve.is_pinned {
            agent.pinned + self.scene.seconds as f32
        } else {
            agent.pinned * 0.5
        };
        if agent.pinned > CORNERED * pace {
            let pusher = resolve.pusher.filter(|pusher| !pusher.is_unyielding());
            (agent.bid, agent.pinned) = (pusher.unwrap_or_default().outbid(fresh), 0.0);
            agent.take_ticket(fresh);
        } else if agent.waited > TURN * pace * (1.0 + f32::from(agent.tickets) / 8.0)
            || agent.waited > STANDOFF * pace && contacts.iter().any(is_rival)
        {
            agent.take_ticket(fresh);
        }
        if is_looking && agent.route.stalled > BLOCKED * pace && agent.errand == Errand::Going {
            self.plan_round_holders(wish);
        }
    }

    fn plan_round_holders(&mut self, wish: Wish) {
        let holds = |other: &Presence| other.role == Role::Fixed && other.velocity == [0.0; 2];
        let blocks = |contact: &Contact| {
            holds(&contact.other) && contact.is_touching() && contact.normal.dot(wish.toward) > 0.0
        };
        let (agent, me) = (&mut *self.agent, self.me);
        if self.scene.tick < agent.next_detour || !self.notes.contacts.iter().any(blocks) {
            return;
        }
        agent.next_detour =
            self.scene.tick + (2.0 * f64::from(BLOCKED * agent.pace()) / self.scene.seconds) as u64;
        let (reach, goal) = (40.0 * agent.scale(), Vec2::from(self.scene.aims[me.index as usize]));
        let posts = &mut agent.extras.get_or_insert_default().posts;
        self.scene.neighbours.visit(me.at, reach, |others| {
            let is_post = |other: &&Presence| {
                holds(other)
                    && other.at.distance(me.at) < reach
                    && other.at.distance(goal) > f64::from(me.radius + other.radius) * 1.1
            };
            for other in others.iter().filter(is_post) {
                let [x, y] = other.at.to_f32();
                let post = Post { foot: [x, y, other.span[0]], radius: other.radius };
                if posts.len() < MOST_POSTS && !posts.contains(&post) {
                    posts.push(post);
                }
            }
        });
        agent.withdraw();
        agent.ask_for(Want::Route);
    }

    fn rest(&mut self, resolve: Resolve) {
        let is_pushed = resolve.pusher.is_some();
        if is_pushed && self.touches_fellow() {
            self.agent.is_gathered = true;
        }
        let agent = &mut *self.agent;
        agent.dodge = 0;
        let is_by_walker = resolve.pusher.is_some_and(Claim::is_a_walkers);
        agent.returns = if is_by_walker { 0 } else { agent.returns };
        agent.calm = if is_pushed { 0.0 } else { agent.calm + self.scene.seconds as f32 };
        let is_overlapped = self.notes.contacts.iter().any(Contact::overlaps);
        if !is_by_walker && is_overlapped || agent.is_coasting {
            agent.anchor = agent.spot.point();
        }
        agent.is_coasting &= agent.velocity != Vec2::ZERO && !is_pushed;
        let is_asking = agent.request.want != Want::Nothing || agent.request.is_served;
        if agent.calm > CALM * agent.pace() && !is_asking && agent.is_displaced() {
            (agent.errand, agent.returns) = (Errand::Returning, agent.returns + 1);
            agent.ask_for(Want::Route);
        }
    }
}
