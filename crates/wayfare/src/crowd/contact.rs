//! Agents that are close: the limits that keep them apart.
//!
//! Two neighbours share out the gap between them, and each keeps to its share, as in buffered Voronoi
//! cells. Standing still is always allowed, so no two can ever overlap, whatever
//! else they decide.

use super::{
    neighbours::{Presence, Role},
    planes::{Plane, direction},
    turn::Turn,
};
use crate::geometry::Vec2;

// All in shares of the sum of two radii.
/// They are in contact while the gap is less than this.
const CONTACT: f64 = 1.0;
/// The gap within which an agent slows, so as not to bump into another.
const CUSHION: f64 = 0.2;
/// How far bodies give, so that two can pass where there is exactly room.
const GIVE: f64 = 0.02;
/// Two who will pass this far apart need not mind each other.
const CLEAR: f64 = 1.05;

/// One who stands in so many others is in a heap. It then minds only a sample of each row of cells.
pub(super) const HEAP: usize = 8;
const SAMPLE: usize = 16;
/// Until it has learnt that, it minds no more than so many of those in whom it stands.
const MOST_OVERLAPS: usize = 32;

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
    #[inline]
    pub(super) fn is_touching(&self) -> bool {
        self.gap < 0.3 * self.span
    }

    /// Whether they pass without touching, at this velocity of the agent relative to the other.
    #[inline(always)]
    pub(super) fn is_missed_at(&self, velocity: Vec2) -> bool {
        let (aside, berth) =
            (self.normal.cross(velocity) * (self.gap + self.span), self.span * CLEAR);
        aside * aside > berth * berth * velocity.dot(velocity)
    }

    #[inline]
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

impl Turn<'_> {
    #[inline(always)]
    pub(super) fn gather_contacts(&mut self) {
        let (me, scene, contacts) = (self.me, self.scene, &mut self.notes.contacts);
        contacts.clear();
        self.notes.overlaps = 0;
        if me.role == Role::Absent {
            return;
        }
        let range = |span: f64| span + (CONTACT * span).max(2.0 * scene.longest_stride);
        let (radius, mut overlaps) = (f64::from(me.radius), 0);
        scene.neighbours.visit(me.at, range(radius + scene.neighbours.widest_common()), |others| {
            let (mut next, mut skip) = (0, 1);
            if me.is(Presence::IN_HEAP) {
                skip = (others.len() / SAMPLE).max(1);
                next = (me.index as usize + (scene.tick % 1024) as usize) % skip;
            }
            while let Some(other) = others.get(next) {
                next += skip;
                let (offset, span) = (other.at - me.at, radius + f64::from(other.radius));
                let is_near = offset.dot(offset) < range(span) * range(span);
                if is_near & (other.index != me.index) && span > 0.0 && me.is_level_with(other) {
                    let distance = offset.length();
                    let normal = if distance > 0.0 {
                        offset * (1.0 / distance)
                    } else {
                        apart(me.index, other.index)
                    };
                    contacts.push(Contact { other: *other, normal, gap: distance - span, span });
                    overlaps += if distance < (1.0 - 1.5 * GIVE) * span { skip } else { 0 };
                    if overlaps >= MOST_OVERLAPS * skip {
                        break;
                    }
                }
            }
        });
        self.notes.overlaps = overlaps;
    }

    /// Makes the first planes, one for each contact, the limits that no move may pass.
    #[inline(always)]
    pub(super) fn set_limits(&mut self) {
        let (me, per_second) = (self.me, 1.0 / self.scene.seconds);
        let speed = self.agent.speed();
        // Every way may lead further into someone.
        let is_hemmed_in = self.notes.overlaps > 2;
        self.notes.planes.clear();
        self.notes.planes.extend(self.notes.contacts.iter().map(|contact| {
            let Contact { ref other, normal, gap, span } = *contact;
            if is_hemmed_in && contact.overlaps() {
                return Plane { normal, limit: speed };
            }
            let [mine, theirs] = [me, other].map(|one| Vec2::from(one.velocity).dot(normal));
            // Both work out the same shares: most of the gap goes to whoever was closing it.
            let [my_need, their_need] =
                [mine, -theirs].map(|closing| closing.max(0.0) + 0.02 * span * per_second);
            let room = (gap + GIVE * span).max(0.0);
            let is_passing = contact.is_missed_at(Vec2::from(me.velocity) - other.velocity.into());
            let gently =
                if is_passing { speed } else { theirs.max(0.0) + room * speed / (CUSHION * span) };
            Plane {
                normal,
                limit: gently.min(room * per_second * my_need / (my_need + their_need)),
            }
        }));
    }

    #[inline(always)]
    pub(super) fn wake_those_in_the_way(&mut self, presence: &Presence) {
        for contact in &self.notes.contacts {
            let is_in_the_way = || {
                [presence.intent, presence.retreat]
                    .iter()
                    .any(|&intent| Vec2::from(intent).dot(contact.normal) > 0.0)
                    || contact.overlaps()
            };
            if contact.other.is_asleep && contact.other.role == Role::Resting && is_in_the_way() {
                self.notes.woken.push(contact.other.index);
            }
        }
    }
}
