//! Agents that are close: who makes way, and the limits that keep them apart.
//!
//! Two neighbours share out the gap between them, and each keeps to its share (buffered Voronoi
//! cells: Zhou et al., 2017). Standing still is always allowed, so no two can ever overlap, whatever
//! else they decide.

use super::{
    claim::Claim,
    neighbours::{Presence, Role},
    planes::{Plane, direction, nearest_allowed},
    turn::{Resolve, Turn},
};
use crate::{geometry::Vec2, map::Navigator};

/// All in shares of the sum of two radii. They are in contact while the gap is less than this.
const CONTACT: f64 = 1.0;
/// The gap that a walker keeps from one with right of way.
const MARGIN: f64 = 0.15;
/// The way that is cleared in front of one who comes at full speed.
const HEADWAY: f64 = 0.8;
/// How far bodies give, so that two can pass where there is exactly room.
const GIVE: f64 = 0.02;

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub(super) other: Presence,
    /// From the agent towards the other.
    pub(super) normal: Vec2,
    pub(super) gap: f64,
    /// The sum of their radii.
    pub(super) span: f64,
}

impl Contact {
    pub(super) fn is_touching(&self) -> bool {
        self.gap < 2.0 * MARGIN * self.span
    }

    pub(super) fn overlaps(&self) -> bool {
        self.gap < -1.5 * GIVE * self.span
    }
}

/// For two on the very same spot: a direction that is opposite to the one that the other gets.
#[cold]
fn apart(mine: u32, theirs: u32) -> Vec2 {
    let spoke = |index: u32| {
        let (sin, cos) = libm::sincos(f64::from(index) * 2.399_963);
        Vec2::new(cos, sin)
    };
    direction(spoke(theirs) - spoke(mine))
}

impl<M: Navigator<D>, const D: usize> Turn<'_, M, D> {
    #[inline(always)]
    pub(super) fn gather_contacts(&mut self) {
        let (me, scene, contacts) = (self.me, self.scene, &mut self.notes.contacts);
        contacts.clear();
        if me.role == Role::Absent {
            return;
        }
        let range = |span: f64| span + (CONTACT * span).max(2.0 * scene.longest_stride);
        let radius = f64::from(me.radius);
        scene.neighbours.visit(me.at, range(radius + scene.neighbours.widest_common()), |others| {
            for other in others {
                let (offset, span) = (other.at - me.at, radius + f64::from(other.radius));
                let is_near = offset.dot(offset) < range(span) * range(span);
                if is_near & (other.index != me.index)
                    && span > 0.0
                    && (D == 2 || me.is_level_with(other))
                {
                    let distance = offset.length();
                    let normal = if distance > 0.0 {
                        offset * (1.0 / distance)
                    } else {
                        apart(me.index, other.index)
                    };
                    contacts.push(Contact { other: *other, normal, gap: distance - span, span });
                }
            }
        });
    }

    /// Of two with equal claims, the one in front goes first.
    #[inline(always)]
    fn yields_to(&self, contact: &Contact) -> bool {
        let (me, other) = (self.me, &contact.other);
        if other.claim != me.claim {
            return other.claim > me.claim;
        }
        let onward =
            (me.wish.unit() + other.wish.unit()) + (me.course.unit() + other.course.unit()) * 0.5;
        let lead = onward.dot(contact.normal);
        if lead == 0.0 { other.index < me.index } else { lead > 0.0 }
    }

    /// The velocity nearest to the preferred one that leaves room for all with right of way.
    #[inline(always)]
    pub(super) fn make_way(&mut self, preferred: Vec2) -> Resolve {
        let mut resolve = Resolve { intent: preferred, ..Resolve::default() };
        if self.notes.contacts.is_empty() {
            return resolve;
        }
        self.notes.contacts.sort_unstable_by_key(|contact| {
            (std::cmp::Reverse(contact.other.claim), contact.other.index)
        });
        self.notes.planes.clear();
        let (speed, mut demand) = (self.agent.ground_speed(), 0.0_f64);
        for index in 0..self.notes.contacts.len() {
            let contact = &self.notes.contacts[index];
            if contact.overlaps() {
                resolve.intent = resolve.intent
                    - contact.normal * (speed * (0.25 - 2.0 * contact.gap / contact.span));
                resolve.is_hindered = true;
                resolve.pusher = resolve.pusher.or(Some(Claim::default()));
            }
            if !self.yields_to(contact) {
                continue;
            }
            let (plane, coming) = self.room_for(contact);
            resolve.is_hindered |= plane.excess(preferred) > 0.0;
            if plane.limit < 0.0 {
                resolve.pusher = resolve.pusher.max(Some(contact.other.claim));
                demand = demand.max(-plane.limit);
                resolve.intent =
                    resolve.intent + aside(contact) * coming.min(-plane.limit * 2.0).max(0.0);
            }
            self.notes.planes.push(plane);
        }
        if resolve.is_hindered {
            resolve.intent = self.nearest_between_walls(resolve.intent, speed);
            resolve.is_pinned = demand > 0.2 * speed
                && self.agent.velocity.length() < 0.1 * speed
                && resolve.intent.length() < 0.5 * demand;
        }
        resolve
    }

    /// The velocities that leave room for another, and how fast that one means to come nearer.
    #[inline(always)]
    fn room_for(&self, contact: &Contact) -> (Plane, f64) {
        let Contact { ref other, normal, gap, span } = *contact;
        let coming = -Vec2::from(other.intent).dot(normal);
        let leaving = if coming > 0.0 {
            -coming
        } else {
            Vec2::from(other.velocity).dot(normal).min(-coming).max(0.0)
        };
        let keeps_margin = self.me.role == Role::Walking && other.role == Role::Walking;
        let spare = if keeps_margin { gap - MARGIN * span } else { gap.max(0.0) };
        let rate =
            (self.agent.speed().max(coming) / (HEADWAY * span)).min(1.0 / self.scene.seconds);
        (Plane { normal, limit: leaving + spare * rate }, coming)
    }

    /// Walls come before all else, and are found by walking into them.
    fn nearest_between_walls(&mut self, wanted: Vec2, speed: f64) -> Vec2 {
        let mut velocity = nearest_allowed(&mut self.notes.planes, wanted, speed);
        for _ in 0..2 {
            let Some(wall) =
                self.probe(velocity).1.filter(|wall| wall.excess(velocity) > speed * 1e-3)
            else {
                break;
            };
            self.notes.planes.insert(0, wall);
            velocity = nearest_allowed(&mut self.notes.planes, wanted, speed);
        }
        velocity
    }

    /// Makes the first planes, one for each contact, the limits that no move may pass.
    #[inline(always)]
    pub(super) fn set_limits(&mut self) {
        let (me, per_second) = (self.me, 1.0 / self.scene.seconds);
        let speed = self.agent.speed();
        self.notes.planes.clear();
        self.notes.planes.extend(self.notes.contacts.iter().map(|contact| {
            let Contact { ref other, normal, gap, span } = *contact;
            let [mine, theirs] = [me, other].map(|one| Vec2::from(one.velocity).dot(normal));
            // Both work out the same shares: most of the gap goes to whoever was closing it.
            let [my_need, their_need] =
                [mine, -theirs].map(|closing| closing.max(0.0) + 0.02 * span * per_second);
            let room = (gap + GIVE * span).max(0.0);
            let gently = theirs.max(0.0) + room * speed / (0.3 * span);
            Plane {
                normal,
                limit: gently.min(room * per_second * my_need / (my_need + their_need)),
            }
        }));
    }

    #[inline(always)]
    pub(super) fn wake_those_in_the_way(&mut self, presence: &Presence) {
        for contact in &self.notes.contacts {
            let is_in_the_way =
                || Vec2::from(presence.intent).dot(contact.normal) > 0.0 || contact.overlaps();
            if contact.other.is_asleep && contact.other.role == Role::Resting && is_in_the_way() {
                self.notes.woken.push(contact.other.index);
            }
        }
    }
}

/// Out of the other's path, by the nearer side. From dead ahead that is its left, as it keeps right.
fn aside(contact: &Contact) -> Vec2 {
    let left = direction(contact.other.intent.into()).left();
    if left.dot(contact.normal) <= 0.02 { left } else { -left }
}
