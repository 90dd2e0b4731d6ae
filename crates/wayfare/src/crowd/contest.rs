//! What a walker does when others hold it up: it raises its claim, or finds another way.

use super::{
    agent::{Agent, Errand, Want},
    claim::{Claim, Ticket},
    contact::Contact,
    follow::Wish,
    neighbours::{Presence, Role},
    turn::{Resolve, Turn},
};
use crate::{geometry::Vec2, map::Post};

// Patience, in paces.
/// Until it draws a ticket or takes a boost against one with an equal claim.
const STANDOFF: f32 = 1.5;
/// Until it tells those whom it pushes that it cannot get through.
pub(super) const DEADLOCK: f32 = 2.5;
/// Until it may take a boost though it waits for others.
const HOPELESS: f32 = 5.0;
/// Until it draws a ticket because it is its side's turn.
const TURN: f32 = 40.0;
/// Until it plans round those who hold their places.
const BLOCKED: f32 = 3.0;

/// It plans round all who hold their places within this many radii.
const POSTS_WITHIN: f64 = 40.0;
const MOST_POSTS: usize = 256;

impl Agent {
    pub(super) fn take_ticket(&mut self, ticket: Ticket) {
        (self.ticket, self.waited, self.tickets) = (ticket, 0.0, self.tickets.saturating_add(1));
    }
}

impl Presence {
    fn is_on_its_way(&self) -> bool {
        self.role == Role::Walking && !self.is(Self::BACKING | Self::IN_LAY_BY)
    }

    fn goes_with(&self, other: &Self) -> bool {
        other.is_on_its_way()
            && self.wish.unit().dot(other.wish.unit()) > 0.4
            && self.course.unit().dot(other.course.unit()) > 0.5
    }

    fn opposes(&self, other: &Self) -> bool {
        let [near, far] =
            [self.wish.unit().dot(other.wish.unit()), self.course.unit().dot(other.course.unit())];
        other.is_on_its_way() && near < 0.0 && far < 0.0
    }
}

impl Turn<'_> {
    pub(super) fn contest(&mut self, wish: Wish, resolve: Resolve, is_looking: bool) {
        self.join_stream();
        self.wait_for_turn(wish);
        let (agent, seconds) = (&mut *self.agent, self.scene.seconds as f32);
        let pace = agent.pace();
        let wedges = |contact: &Contact| {
            contact.gap < 0.05 * contact.span && contact.normal.dot(wish.toward) > 0.0
        };
        let is_wedged = agent.route.stalled > 0.5 * pace && self.notes.contacts.iter().any(wedges);
        agent.wedged = if is_wedged {
            agent.wedged + seconds
        } else {
            (agent.wedged - 2.0 * seconds).clamp(0.0, 2.0 * HOPELESS * pace)
        };
        agent.boost_lasts -= seconds;
        if agent.wedged == 0.0 && agent.boost_lasts < 0.0 {
            agent.boost = 0;
        }
        if is_looking && agent.route.stalled > STANDOFF * pace {
            self.break_wedge(wish, resolve);
            if self.agent.route.stalled > BLOCKED * pace && self.agent.errand == Errand::Going {
                self.plan_round_holders(wish);
            }
        }
    }

    /// Takes the newest ticket of those who go its way, on its side of any wall.
    fn join_stream(&mut self) {
        let others = self.notes.contacts.iter().map(|contact| &contact.other);
        let comrades = others
            .filter(|other| other.claim.ticket() > self.agent.ticket && self.me.goes_with(other));
        if let Some(other) = comrades.max_by_key(|other| other.claim.ticket())
            && self.has_room(other.at - self.agent.spot.at)
        {
            self.agent.take_ticket(other.claim.ticket());
        }
    }

    /// Draws a ticket against oncomers: soon if neither has right of way, and else once they have had it long.
    fn wait_for_turn(&mut self, wish: Wish) {
        let (me, agent) = (self.me, &*self.agent);
        let is_held_up = agent.route.stalled > DEADLOCK * agent.pace();
        // In a winding passage, two can meet head-on though their courses are alike.
        let is_head_on = |Contact { other, normal, .. }: &Contact| {
            is_held_up
                && other.is_on_its_way()
                && normal.dot(wish.toward).min(-normal.dot(other.wish.unit())) > 0.3
                && !agent.scout(self.scene.map).has_room(agent.spot, normal.left(), other.radius)
        };
        let rivals = self.notes.contacts.iter().filter(|contact| {
            contact.normal.dot(wish.toward) > 0.0
                && (me.opposes(&contact.other) || is_head_on(contact))
        });
        let own = agent.own_claim(Role::Walking);
        let claims = rivals
            .map(|rival| rival.other.claim)
            .filter(|claim| !own.overrules(*claim) && !claim.outranks(own));
        let Some(strongest) = claims.max() else { return };
        let agent = &mut *self.agent;
        // While it is backing out of a passage, the others' turn has not yet begun.
        let is_backing = agent.left_of_route() > f64::from(agent.route.best) + 3.0 * agent.scale()
            && !strongest.ties_with(own)
            && agent.velocity.dot(wish.toward) < -0.03 * agent.speed();
        agent.waited = if is_backing { 0.0 } else { agent.waited + self.scene.seconds as f32 };
        let patience = if strongest.ties_with(own) {
            STANDOFF
        } else {
            TURN * (1.0 + f32::from(agent.tickets) / 4.0)
        };
        if agent.waited > patience * agent.pace() {
            agent.take_ticket(Ticket::draw(self.scene.tick, me.index));
        }
    }

    /// One who waits for nobody goes first. If all wait for each other, the lot decides.
    fn break_wedge(&mut self, wish: Wish, resolve: Resolve) {
        let (own, agent) = (self.agent.own_claim(Role::Walking), &*self.agent);
        let is_foremost = resolve.intent.dot(wish.toward) > 0.4 * wish.speed && agent.boost == 0;
        let is_drawn = agent.wedged > HOPELESS * agent.pace() && self.lot() < 0.05;
        if is_foremost && agent.wedged > agent.pace() || is_drawn {
            let peers = self
                .notes
                .contacts
                .iter()
                .flat_map(|contact| [contact.other.claim, contact.other.borrowed]);
            self.agent.boost =
                peers.filter(|claim| claim.ties_with(own)).map(Claim::boost).max().unwrap_or(0) + 1;
            self.agent.boost_lasts = 3.0 * self.agent.pace();
        }
    }

    fn plan_round_holders(&mut self, wish: Wish) {
        let blocks = |contact: &Contact| {
            contact.other.is_holding()
                && contact.is_touching()
                && contact.normal.dot(wish.toward) > 0.0
        };
        let (agent, me) = (&mut *self.agent, self.me);
        if self.scene.tick < agent.next_detour
            || agent.request.is_served
            || !self.notes.contacts.iter().any(blocks)
        {
            return;
        }
        agent.next_detour =
            self.scene.tick + (2.0 * f64::from(BLOCKED * agent.pace()) / self.scene.seconds) as u64;
        let (reach, goal) =
            (POSTS_WITHIN * agent.scale(), Vec2::from(self.scene.aims[me.index as usize]));
        self.scene.neighbours.visit(me.at, reach, |others| {
            let is_in_reach = |other: &&Presence| {
                other.at.distance(me.at) < reach
                    && other.at.distance(goal) > f64::from(me.radius + other.radius) * 1.1
            };
            for post in others.iter().filter(is_in_reach).filter_map(Presence::post) {
                agent.add_post(post);
            }
        });
        agent.ask_for(Want::Route);
    }
}

impl Agent {
    /// Tells whether it has room for the post, and did not know of it.
    pub(super) fn add_post(&mut self, post: Post) -> bool {
        let posts = &mut self.extras.get_or_insert_default().posts;
        let is_new = posts.len() < MOST_POSTS && !posts.contains(&post);
        posts.extend(is_new.then_some(post));
        is_new
    }
}
