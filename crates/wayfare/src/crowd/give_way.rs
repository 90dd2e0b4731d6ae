//! Making way: those with right of way ask for room, and an agent finds the best compromise.

use super::{
    claim::Claim,
    contact::Contact,
    neighbours::{Presence, Role},
    planes::{Plane, Soft, compromise, direction},
    turn::{Resolve, Turn},
};
use crate::geometry::Vec2;

// In shares of the sum of two radii.
/// The gap that is kept from one with right of way.
pub(super) const MARGIN: f64 = 0.15;
/// The way that a walker, and one at rest, clear for another who comes at full speed.
const HEADWAY: f64 = 0.75;
const RESTING_HEADWAY: f64 = 0.5;

/// The share of another's intent that is made way for. Less than all lets a jostle die out.
const HEED: f64 = 0.9;
/// How fast it steps aside, as a share of how fast it must back away.
const SIDESTEP: f64 = 0.8;
/// How much more it cares for the room that others ask for than for its own wish.
const FIRMNESS: f64 = 15.0;
/// It tries for this many times the speed that it is getting, but no less than this share of all.
const EAGERNESS: f64 = 3.0;
const LEAST_EAGERNESS: f64 = 0.15;

/// Room that another asks for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Demand {
    claim: Claim,
    plane: Plane,
}

impl Turn<'_> {
    /// The velocity nearest to the preferred one that leaves room for all with right of way.
    #[inline(always)]
    pub(super) fn make_way(&mut self, preferred: Vec2) -> Resolve {
        let mut resolve = Resolve { intent: preferred, ..Resolve::default() };
        if !self.notes.contacts.is_empty() {
            let sidestep = self.hear_demands(&mut resolve);
            if resolve.is_hindered {
                self.meet_demands(&mut resolve, sidestep);
            }
        }
        resolve
    }

    /// Of two with equal claims, the one in front goes first.
    #[inline(always)]
    fn yields_to(&self, contact: &Contact) -> bool {
        let (me, other) = (self.me, &contact.other);
        if other.claim != me.claim {
            // It leaves room for one who is getting out of its way.
            return other.claim > me.claim
                || other.is(Presence::BACKING) && other.claim.ties_with(me.claim);
        }
        let onward =
            (me.wish.unit() + other.wish.unit()) + (me.course.unit() + other.course.unit()) * 0.5;
        let lead = onward.dot(contact.normal);
        if lead == 0.0 { other.index < me.index } else { lead > 0.0 }
    }

    /// Lists what the others ask of it, and gives the step aside that would suit them.
    #[inline(always)]
    fn hear_demands(&mut self, resolve: &mut Resolve) -> Vec2 {
        let (me, mut demands, mut sidestep) =
            (self.me, std::mem::take(&mut self.notes.demands), Vec2::ZERO);
        let (preferred, is_backing) = (resolve.intent, self.agent.yielding.is_backing());
        demands.clear();
        for contact @ Contact { other, normal, gap, span } in &self.notes.contacts {
            if contact.overlaps() {
                sidestep = sidestep - *normal * (self.agent.speed() * (0.25 - 2.0 * gap / span));
                (resolve.is_hindered, resolve.pusher) =
                    (true, resolve.pusher.or(Some(Claim::OVERLAPPED)));
            }
            let mut step = None;
            let mut hear = |claim: Claim, intent: Vec2| {
                // It would be driven past its lay-by.
                if is_backing && claim.ties_with(me.claim) {
                    return;
                }
                let coming = -intent.dot(*normal);
                let plane = self.room_for(contact, coming, claim);
                demands.push(Demand { claim, plane });
                resolve.is_hindered |= plane.excess(resolve.intent) > 0.0;
                if plane.limit < 0.0 && Some(claim) > resolve.pusher {
                    (resolve.pusher, resolve.is_deadlocked) =
                        (Some(claim), other.is(Presence::DEADLOCKED));
                }
                if plane.limit < 0.0 && coming > 0.0 {
                    step.get_or_insert(
                        aside(intent, *normal) * coming.min(-plane.limit * SIDESTEP),
                    );
                }
            };
            let is_passed_on = other.borrowed > me.claim.max(other.claim)
                && (other.borrowed, me.index) > (me.borrowed, other.index);
            if is_passed_on && Vec2::from(other.retreat).dot(*normal) < 0.0 {
                hear(other.borrowed, other.retreat.into());
            }
            if self.yields_to(contact) && !self.is_passing(contact, preferred) {
                hear(other.claim, other.intent.into());
            }
            sidestep = sidestep + step.unwrap_or_default();
        }
        self.notes.demands = demands;
        sidestep
    }

    /// Whether the two will pass clear, both as they go and as they mean to.
    #[inline(always)]
    fn is_passing(&self, contact: &Contact, preferred: Vec2) -> bool {
        let (agent, other) = (&*self.agent, &contact.other);
        self.me.role == Role::Walking
            && agent.route.stalled < agent.pace()
            && contact.is_missed_at(agent.velocity - other.velocity.into())
            && contact.is_missed_at(preferred - other.intent.into())
    }

    /// The velocities that leave room for another, who means to come nearer at some speed.
    #[inline(always)]
    fn room_for(&self, contact: &Contact, coming: f64, claim: Claim) -> Plane {
        let Contact { ref other, normal, gap, span } = *contact;
        let is_own = claim == other.claim;
        let leaving = if coming > 0.0 {
            -coming * if is_own { HEED } else { 1.0 }
        } else {
            Vec2::from(other.velocity).dot(normal).min(-coming).max(0.0)
        };
        let keeps_margin = match self.me.role {
            Role::Walking if self.me.claim.is_a_walkers() => other.role == Role::Walking || !is_own,
            _ => coming > 0.03 * self.agent.speed() && claim.is_a_walkers(),
        };
        let spare = if keeps_margin { gap - MARGIN * span } else { gap.max(0.0) };

        let headway = if self.me.role == Role::Resting { RESTING_HEADWAY } else { HEADWAY };
        let rate =
            (self.agent.speed().max(coming) / (headway * span)).min(1.0 / self.scene.seconds);
        Plane { normal, limit: leaving + spare * rate }
    }

    fn meet_demands(&mut self, resolve: &mut Resolve, sidestep: Vec2) {
        let (preferred, speed) = (resolve.intent, self.agent.ground_speed());
        let weigh = |demand: &Demand| Soft {
            plane: demand.plane,
            weight: FIRMNESS * if Some(demand.claim) == resolve.pusher { 2.0 } else { 1.0 },
        };
        // To make way it may push all who have less than the claim that it borrows.
        let borrowed = resolve.pusher.map(Claim::lent).filter(|&lent| lent > self.me.claim);
        let is_heeded = |demand: &&Demand| borrowed.is_none_or(|lent| demand.claim >= lent);
        self.notes.soft.clear();
        self.notes.soft.extend(self.notes.demands.iter().filter(is_heeded).map(weigh));
        if borrowed.is_some() {
            let retreat = self.compromise_between_walls(sidestep, speed);
            let loosened = |Soft { plane, weight }| Soft {
                plane: Plane { limit: plane.limit.max(retreat.dot(plane.normal)), ..plane },
                weight,
            };
            self.notes.soft.extend(
                self.notes
                    .demands
                    .iter()
                    .filter(|demand| !is_heeded(demand))
                    .map(weigh)
                    .map(loosened),
            );
            resolve.retreat = retreat;
        }
        resolve.intent = self.compromise_between_walls(preferred + sidestep, speed);
        // One that gets nowhere waits calmly, instead of darting at every gap.
        let eagerness =
            (resolve.intent.dot(preferred) / (speed * speed) * EAGERNESS).max(LEAST_EAGERNESS);
        if eagerness < 1.0 && preferred != Vec2::ZERO {
            resolve.intent = compromise(&self.notes.soft, preferred * eagerness + sidestep, speed);
        }
    }

    /// Walls come before all else, and are found by walking into them.
    fn compromise_between_walls(&mut self, wanted: Vec2, speed: f64) -> Vec2 {
        let mut velocity = compromise(&self.notes.soft, wanted, speed);
        for _ in 0..2 {
            let Some(plane) = self
                .probe(velocity, self.agent.body())
                .1
                .filter(|wall| wall.excess(velocity) > speed * 0.02)
            else {
                break;
            };
            self.notes.soft.push(Soft { plane, weight: 100.0 * FIRMNESS });
            velocity = compromise(&self.notes.soft, wanted, speed);
        }
        velocity
    }
}

/// Out of another's path, by the nearer side. From dead ahead that is its left, as it keeps right.
fn aside(intent: Vec2, toward_other: Vec2) -> Vec2 {
    let left = direction(intent).left();
    if left.dot(toward_other) <= 0.02 { left } else { -left }
}
