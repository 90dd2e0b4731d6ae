//! One agent's turn in a tick. It reads how the others were, and writes only itself.

use super::{
    agent::{Agent, Footing},
    claim::Claim,
    contact::Contact,
    contest::DEADLOCK,
    follow::Wish,
    give_way::Demand,
    neighbours::{Bearing, Neighbours, Presence, Role},
    planes::{Plane, Soft, capped, direction, nearest_allowed},
    routes::Routes,
};
use crate::{
    geometry::Vec2,
    map::{Ground, Spot},
};

/// An agent looks ahead this often, in paces.
const LOOK_EVERY: f32 = 0.45;
/// Among others, its intent and its velocity take about this many paces to follow a change.
const SETTLING: f64 = 0.2;
/// A move is tried again this often, each time with one more wall known.
const TRIES: usize = 3;
/// On stairs, the feet may move this many times the speed, to keep up with the floor.
const CLIMBING: f64 = 1.2;

/// What all agents read.
pub(super) struct Scene<'a> {
    pub(super) map: &'a dyn Ground,
    pub(super) neighbours: &'a Neighbours,
    pub(super) routes: &'a Routes,
    pub(super) aims: &'a [[f32; 2]],
    /// Of the tick, and of the whole step.
    pub(super) seconds: f64,
    pub(super) step_seconds: f64,
    pub(super) tick: u64,
    /// Nobody moves further in this tick.
    pub(super) longest_stride: f64,
    pub(super) stuck_after: f32,
}

/// What a run of agents leaves for the crowd to do, and the memory for their turns.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Notes {
    pub(super) with_news: Vec<u32>,
    pub(super) woken: Vec<u32>,
    pub(super) has_wakeful: bool,
    pub(super) contacts: Vec<Contact>,
    pub(super) demands: Vec<Demand>,
    pub(super) soft: Vec<Soft>,
    pub(super) planes: Vec<Plane>,
}

impl Notes {
    pub(super) fn with_room(agents: usize) -> Self {
        Self {
            with_news: Vec::with_capacity(agents),
            woken: Vec::with_capacity(4 * agents),
            has_wakeful: false,
            contacts: Vec::with_capacity(32),
            demands: Vec::with_capacity(32),
            soft: Vec::with_capacity(32),
            planes: Vec::with_capacity(32),
        }
    }

    #[inline(always)]
    pub(super) fn note(&mut self, index: u32, agent: &Agent, presence: &Presence) {
        self.has_wakeful |= !presence.is_asleep;
        if !agent.news.is_empty() {
            self.with_news.push(index);
        }
    }
}

pub(super) struct Turn<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) agent: &'a mut Agent,
    /// How the others see it during this tick.
    pub(super) me: &'a Presence,
    pub(super) notes: &'a mut Notes,
}

/// What comes of making way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Resolve {
    pub(super) intent: Vec2,
    /// The least that it must do for those who push it.
    pub(super) retreat: Vec2,
    /// The greatest claim that pushes it, if any does.
    pub(super) pusher: Option<Claim>,
    /// Whoever that claim belongs to cannot get through.
    pub(super) is_deadlocked: bool,

    /// Someone has changed what it would do.
    pub(super) is_hindered: bool,
}

impl<'a> Turn<'a> {
    #[inline(always)]
    pub(super) fn take(
        scene: &'a Scene<'a>,
        agent: &'a mut Agent,
        me: &'a Presence,
        notes: &'a mut Notes,
    ) -> Presence {
        let mut turn = Self { scene, agent, me, notes };
        if !turn.agent.is_located {
            turn.agent.find_footing(scene.map, scene.seconds);
        }
        turn.gather_contacts();
        let presence = match turn.agent.footing {
            Footing::Ground => turn.walk(),
            Footing::Link => turn.cross_link(),
            Footing::OffMap => turn.seek_map(),
            Footing::Carried => turn.be_carried(),
        };
        turn.wake_those_in_the_way(&presence);
        presence
    }

    #[inline(always)]
    fn walk(&mut self) -> Presence {
        let is_looking = self.is_time_to_look();
        let wish = if self.agent.is_walking() { self.follow(is_looking) } else { Wish::default() };
        if is_looking && wish.speed > 0.0 && self.me.role != Role::Absent {
            self.choose_dodge(wish);
        }
        let resolve = if self.agent.is_fixed() {
            self.agent.velocity = Vec2::ZERO;
            Resolve::default()
        } else if self.agent.escape.is_under_way() {
            self.slip_away()
        } else {
            self.make_way(self.dodged(wish))
        };
        self.advance(wish, resolve);
        self.mind_corner(resolve);
        self.review(wish, resolve, is_looking);
        self.show(wish, resolve)
    }

    /// How the others will see it in the next tick.
    #[inline(always)]
    fn show(&self, wish: Wish, resolve: Resolve) -> Presence {
        let agent = &*self.agent;
        let mut presence =
            Presence { wish: Bearing::of(wish.toward), ..agent.presence(self.me.index) };
        let mut is_deadlocked = agent.wedged > DEADLOCK * agent.pace();
        if let Some(pusher) = resolve.pusher {
            (presence.borrowed, presence.retreat) = (pusher.lent(), resolve.retreat.to_f32());
            presence.intent = resolve.intent.to_f32();
            if presence.borrowed > presence.claim {
                is_deadlocked = resolve.is_deadlocked;
            }
        } else if agent.is_walking() {
            // It claims no room beyond where it will stop.
            presence.intent = capped(resolve.intent, wish.left / f64::from(agent.pace())).to_f32();
        }
        let blend = (self.scene.seconds / (f64::from(agent.pace()) * SETTLING)).min(1.0);
        if resolve.is_hindered {
            presence.intent =
                Vec2::from(self.me.intent).lerp(presence.intent.into(), blend).to_f32();
        }
        presence.flags |= if is_deadlocked { Presence::DEADLOCKED } else { 0 };
        presence.flags |= if agent.is_in_the_open(wish) { Presence::IN_THE_OPEN } else { 0 };
        presence.is_asleep = !resolve.is_hindered && agent.may_sleep();
        presence
    }

    /// A number from 0 to 1 that differs from agent to agent and from tick to tick.
    #[inline(always)]
    pub(super) fn lot(&self) -> f32 {
        let mixed =
            (u64::from(self.me.index) << 32 ^ self.scene.tick).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 48) as f32 / 65536.0
    }

    #[inline(always)]
    fn is_time_to_look(&mut self) -> bool {
        let seconds = self.scene.seconds as f32;
        self.agent.look_in -= seconds;
        if self.agent.look_in > 0.5 * seconds {
            return false;
        }
        // Uneven waits keep agents who set out together from all looking in the same tick.
        self.agent.look_in = self.agent.pace() * LOOK_EVERY * (0.5 + self.lot());
        true
    }

    /// Moves as nearly as intended as its legs, its neighbours and the walls allow.
    #[inline(always)]
    fn advance(&mut self, wish: Wish, resolve: Resolve) {
        let (agent, seconds) = (&*self.agent, self.scene.seconds);
        let is_free = !resolve.is_hindered && agent.dodge == 0;
        let is_aligned = agent.velocity.cross(wish.toward).abs() <= agent.speed() * 1e-3;
        let is_brisk = !is_free || !is_aligned && agent.has_strayed;
        let rate = if is_brisk { agent.agility() } else { agent.acceleration() };
        let ease = if resolve.is_hindered {
            (seconds / (seconds + SETTLING * f64::from(agent.pace()))).min(1.0)
        } else {
            1.0
        };
        let mut velocity =
            agent.velocity + capped((resolve.intent - agent.velocity) * ease, rate * seconds);
        if resolve.pusher.is_none() {
            velocity = capped(velocity, wish.most);
        }
        if velocity == Vec2::ZERO {
            return self.move_to(self.agent.spot, velocity);
        }
        self.set_limits();
        let may_round =
            is_free && velocity.dot(wish.toward) * seconds >= wish.distance && wish.speed > 0.0;
        if !(may_round && self.round_corners(velocity.length())) {
            let spot = self.stride(velocity);
            let velocity = (spot.at - self.agent.spot.at) * (1.0 / seconds);
            self.agent.has_strayed |= velocity.cross(wish.toward).abs() > self.agent.speed() * 1e-2
                || velocity.dot(wish.toward) <= 0.0;
            self.move_to(spot, velocity);
        }
    }

    /// Where a move ends that keeps within the limits. If none does, the agent stays.
    #[inline(always)]
    fn stride(&mut self, wanted: Vec2) -> Spot {
        let (from, speed) = (self.agent.spot, self.agent.ground_speed());
        for _ in 0..TRIES {
            let velocity = nearest_allowed(&mut self.notes.planes, wanted, speed);
            let (spot, wall) = self.probe(velocity);
            let Some(wall) = wall else { return spot };
            if self.is_within_limits(spot.at)
                && spot.at.distance(from.at) <= speed * self.scene.seconds * 1.001
            {
                return spot;
            }
            self.notes.planes.push(wall);
        }
        from
    }

    #[inline(always)]
    pub(super) fn is_within_limits(&self, at: Vec2) -> bool {
        let velocity = (at - self.agent.spot.at) * (1.0 / self.scene.seconds);
        let (limits, slack) =
            (&self.notes.planes[..self.notes.contacts.len()], self.agent.speed() * 1e-6);
        limits.iter().all(|limit| limit.excess(velocity) <= slack)
    }

    /// Where a velocity leads in this tick, and the wall that turns it aside, if one does.
    #[inline(always)]
    pub(super) fn probe(&self, velocity: Vec2) -> (Spot, Option<Plane>) {
        let (from, seconds) = (self.agent.spot, self.scene.seconds);
        let target = from.at + velocity * seconds;
        let spot =
            self.scene.map.slide(self.agent.body(), from, target, self.agent.height_toward(target));
        let wall = (spot.at != target).then(|| {
            let normal = direction(target - spot.at);
            Plane { normal, limit: ((spot.at - from.at).dot(normal) / seconds).max(0.0) }
        });
        (spot, wall)
    }

    #[inline(always)]
    pub(super) fn move_to(&mut self, spot: Spot, velocity: Vec2) {
        let (agent, seconds) = (&mut *self.agent, self.scene.seconds);
        agent.climb(spot, seconds);
        let is_moving = velocity.dot(velocity) > agent.speed() * agent.speed() * 1e-12;
        (agent.spot, agent.velocity) = (spot, if is_moving { velocity } else { Vec2::ZERO });
    }
}

impl Agent {
    /// Its top speed on the ground plane, which is less on a slope.
    #[inline(always)]
    pub(super) fn ground_speed(&self) -> f64 {
        if self.grade == 0.0 {
            self.speed()
        } else {
            self.speed() / f64::from(1.0 + self.grade * self.grade).sqrt()
        }
    }

    /// The height at a point nearby, if the route's leg is all there is to go by.
    #[inline(always)]
    fn height_toward(&self, target: Vec2) -> f32 {
        let rise = self.route.bend.point[2] - self.spot.height;
        if rise == 0.0 || !self.is_walking() {
            return self.spot.height;
        }
        let leg = self.route.bend.at() - self.spot.at;
        let share = (target - self.spot.at).dot(leg) / leg.dot(leg).max(f64::MIN_POSITIVE);
        self.spot.height + rise * share.clamp(-1.0, 1.0) as f32
    }

    /// Takes its feet towards a new floor, so that a step of stairs is no jump.
    #[inline]
    fn climb(&mut self, to: Spot, seconds: f64) {
        let gap = to.height - self.height;
        if gap == 0.0 && self.grade == 0.0 {
            self.rise = 0.0;
            return;
        }
        let (run, most) = (to.at.distance(self.spot.at), self.speed() * seconds * CLIMBING);
        let reach = (most * most - run * run).max(0.0).sqrt() as f32;
        let rise = if gap.abs() <= reach || most == 0.0 { gap } else { reach.copysign(gap) };
        self.height = if rise == gap { to.height } else { self.height + rise };
        self.rise = rise / seconds as f32;
        if run > 0.0 {
            let (grade, weight) =
                ((gap.abs() / run as f32).min(2.0), (run / self.scale()).min(1.0) as f32);
            self.grade += (grade - self.grade) * weight;
            self.grade = if self.grade < 0.01 { 0.0 } else { self.grade };
        }
    }

    /// Turns its heading towards a direction.
    #[inline(always)]
    pub(super) fn face(&mut self, toward: Vec2, seconds: f64) {
        let (heading, toward) = (Vec2::from(self.heading), direction(toward));
        let angle = (f64::from(self.settings.turning_rate) * seconds).min(3.0);
        // The tangent of half the angle, by Padé's approximation, gives a rotation with no trigonometry.
        let half = angle * (60.0 - angle * angle) / (120.0 - 12.0 * angle * angle);
        let (cos, sin) =
            ((1.0 - half * half) / (1.0 + half * half), 2.0 * half / (1.0 + half * half));
        if heading.dot(toward) >= cos && toward != Vec2::ZERO {
            self.heading = toward.to_f32();
        } else if toward != Vec2::ZERO {
            self.heading =
                direction(heading * cos + heading.left() * sin.copysign(heading.cross(toward)))
                    .to_f32();
        }
    }
}
