//! Looking ahead: a walker tries a fan of headings against where the others are going, and takes
//! the one that passes them with the least detour. Throngs that meet in the open keep right, which
//! makes lanes and roundabouts.

use super::{
    agent::Agent,
    contact::Contact,
    follow::Wish,
    neighbours::{Presence, Role},
    turn::Turn,
};
use crate::geometry::Vec2;
use wide::f32x4;

/// Straight on, then by turns to the right and the left: 4, 9, 15, 23, 33, 46, 62 and 80 degrees.
const COS: [f32; 16] = [
    1.0, 0.997_564, 0.997_564, 0.987_688, 0.987_688, 0.965_926, 0.965_926, 0.920_505, 0.920_505,
    0.838_671, 0.838_671, 0.694_658, 0.694_658, 0.469_472, 0.469_472, 0.173_648,
];
const SIN: [f32; 16] = [
    0.0, -0.069_756, 0.069_756, -0.156_434, 0.156_434, -0.258_819, 0.258_819, -0.390_731,
    0.390_731, -0.544_639, 0.544_639, -0.719_34, 0.719_34, -0.882_948, 0.882_948, -0.984_808,
];
/// How far ahead it looks, in its radii: usually, and shoulder to shoulder with others, when turning takes longer.
const SIGHT: f64 = 10.0;
const FAR_SIGHT: f64 = 20.0;
/// How far apart it likes to pass, as a share of the sum of the radii.
const BERTH: f32 = 1.3;
/// What it costs to change heading, beside the detour.
const STEADINESS: f32 = 0.4;
/// From the first number of oncomers to the second, it keeps more and more to the right.
const THRONG: [f32; 2] = [2.5, 5.5];
/// The sine of the angle by which it then veers.
const FULL_VEER: f32 = 0.9;
/// The share of a veer that followers take up, and how much of one is lost at each look.
const VEER_SPREADS: f32 = 0.9;
const VEER_FADES: f32 = 0.15;

/// With its next corner more than this many radii away, it is in the open.
const OPEN: f64 = 16.0;

type Fan = [f32x4; 4];

/// What an agent sees ahead.
#[derive(Clone, Copy, Debug, Default)]
struct View {
    has_anyone: bool,
    /// For each heading, how badly and how soon it meets the worst of the others.
    dangers: Fan,
    /// How many come the other way, not already passing on its right.
    oncomers: f32,
    /// How far those who lead it keep to the right.
    veer: f32,
}

impl Agent {
    #[inline(always)]
    pub(super) fn is_in_the_open(&self, wish: Wish) -> bool {
        wish.distance > OPEN * self.scale()
    }
}

#[inline]
fn fan(values: &[f32; 16]) -> Fan {
    std::array::from_fn(|part| {
        f32x4::from(std::array::from_fn::<_, 4, _>(|lane| values[4 * part + lane]))
    })
}

impl Turn<'_> {
    #[inline(always)]
    pub(super) fn dodged(&self, wish: Wish) -> Vec2 {
        if self.agent.dodge == 0 {
            wish.toward * wish.speed
        } else {
            turned(wish.toward, self.agent.dodge) * wish.speed
        }
    }

    pub(super) fn choose_dodge(&mut self, wish: Wish) {
        let scale = self.agent.scale();
        let is_abreast = |contact: &&Contact| {
            contact.is_touching() && contact.other.wish.unit().dot(wish.toward) > 0.9
        };
        let is_in_throng = self.agent.is_in_the_open(wish)
            && self.notes.contacts.iter().filter(is_abreast).count() >= 2;
        let radii = if is_in_throng { FAR_SIGHT } else { SIGHT };
        let sight = (radii * scale).min(wish.left).min(wish.distance + 4.0 * scale);
        let can_see = sight > 2.0 * scale && !self.me.is(Presence::IN_HEAP);
        let view = if can_see { self.look(wish, sight) } else { View::default() };
        let agent = &mut *self.agent;
        let wanted = view.veer.max((view.oncomers - THRONG[0]) / (THRONG[1] - THRONG[0])).min(1.0);
        agent.veer = if agent.is_in_the_open(wish) {
            wanted.max(agent.veer - VEER_FADES).max(0.0)
        } else {
            0.0
        };
        let old = usize::from(std::mem::take(&mut agent.dodge)) % 16;
        if !view.has_anyone {
            return;
        }
        let sin_aim = -agent.veer * FULL_VEER;
        let cos_aim = (1.0 - sin_aim * sin_aim).sqrt();
        let mut costs: [f32; 16] = std::array::from_fn(|heading| {
            let (cos, sin) = (COS[heading], SIN[heading]);
            let detour = (1.0 - cos * cos_aim - sin * sin_aim) * if sin > 0.0 { 1.3 } else { 1.0 };
            detour
                + STEADINESS * (1.0 - cos * COS[old] - sin * SIN[old])
                + view.dangers[heading / 4].as_array()[heading % 4]
        });
        for _ in 0..4 {
            let best = (0..16)
                .fold(0, |best, heading| if costs[heading] < costs[best] { heading } else { best });
            if best == 0 || self.has_room(turned(wish.toward, best as u8) * (2.0 * scale)) {
                self.agent.dodge = best as u8;
                return;
            }
            costs[best..].iter_mut().step_by(2).for_each(|cost| *cost = f32::INFINITY);
        }
    }

    pub(super) fn has_room(&self, offset: Vec2) -> bool {
        let (from, to) = (self.agent.spot, self.agent.spot.at + offset);
        self.scene.map.slide(self.agent.body(), from, to, from.height).at.distance(to)
            <= 1e-3 * self.agent.scale()
    }

    /// Lengths are in units of `sight`, and times in the time that it takes to walk so far.
    fn look(&self, wish: Wish, sight: f64) -> View {
        let (me, ahead) = (self.me, wish.toward);
        let local = |vector: Vec2, unit: f64| {
            [vector.dot(ahead) * unit, ahead.cross(vector) * unit].map(|part| part as f32)
        };
        let (per_length, per_speed) = (1.0 / sight, 1.0 / self.agent.speed());
        let (centre, reach) = (me.at + ahead * (0.6 * sight), 0.8 * sight);
        let (cos, sin, mut view) = (fan(&COS), fan(&SIN), View::default());
        self.scene.neighbours.visit(
            centre,
            reach + self.scene.neighbours.widest_common(),
            |others| {
                for other in others {
                    let (offset, reach) = (other.at - centre, reach + f64::from(other.radius));
                    if offset.dot(offset) > reach * reach
                        || other.index == me.index
                        || !me.is_level_with(other)
                    {
                        continue;
                    }
                    let ([x, y], [u, v]) = (
                        local(other.at - me.at, per_length),
                        local(other.velocity.into(), per_speed),
                    );
                    let berth = (me.radius + other.radius) * BERTH * per_length as f32;
                    // Seeing oncomers a little to the left makes both keep right.
                    let y = y - u.min(0.0) * 0.15 * berth;
                    let per_area = 1.0 / (berth * berth).min(x * x + y * y).max(1e-12);
                    let weight = self.weight_of(other);
                    for part in 0..4 {
                        let (wx, wy) = (cos[part] - u, sin[part] - v);
                        let when = ((wx * x + wy * y) / (wx * wx + wy * wy + 1e-6))
                            .fast_max(f32x4::ZERO)
                            .fast_min(f32x4::ONE);
                        let (mx, my) = (wx * when - x, wy * when - y);
                        let (depth, soon) =
                            (f32x4::ONE - (mx * mx + my * my) * per_area, f32x4::ONE - when * 0.7);
                        view.dangers[part] =
                            view.dangers[part].fast_max(depth * soon * soon * weight);
                    }
                    view.has_anyone = true;
                    if other.is(Presence::IN_THE_OPEN) {
                        let alike = me.wish.unit().dot(other.wish.unit());
                        view.oncomers += f32::from(alike < -0.1 && x > 0.0 && y > -berth);
                        view.veer = view.veer.max(if alike > 0.5 && x > 0.0 {
                            f32::from(other.veer) * 0.01 * VEER_SPREADS
                        } else {
                            0.0
                        });
                    }
                }
            },
        );
        view
    }

    /// How much it minds meeting another.
    #[inline(always)]
    fn weight_of(&self, other: &Presence) -> f32 {
        let (me, agent) = (self.me, &*self.agent);
        match other.role {
            Role::Fixed | Role::Gliding if agent.route.stalled < 3.0 * agent.pace() => 2.0,
            Role::Resting
                if other.is(Presence::SETTLED) && agent.route.stalled < 4.0 * agent.pace() =>
            {
                1.0
            }
            _ if agent.route.stalled > 0.7 * agent.pace() => 0.0,
            Role::Walking if me.claim.outranks(other.claim) => 0.02,
            Role::Walking if me.course.unit().dot(other.course.unit()) > 0.5 => 0.1,
            _ => 1.0,
        }
    }
}

#[inline]
fn turned(toward: Vec2, heading: u8) -> Vec2 {
    let heading = usize::from(heading) % 16;
    toward * f64::from(COS[heading]) + toward.left() * f64::from(SIN[heading])
}
