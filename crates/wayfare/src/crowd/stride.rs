//! An agent's move in a tick, within what its legs, its neighbours and the walls allow.

use super::{
    agent::Agent,
    follow::Wish,
    planes::{Plane, capped, direction, nearest_allowed},
    turn::{Resolve, Turn},
};
use crate::{
    geometry::Vec2,
    map::{Body, Spot},
};

/// Among others, its intent and its velocity take about this many paces to follow a change.
pub(super) const SETTLING: f64 = 0.2;
/// A move is tried again this often, each time with one more wall known.
const TRIES: usize = 3;
/// On stairs, the feet may move this many times the speed, to keep up with the floor.
const CLIMBING: f64 = 1.2;

impl Turn<'_> {
    /// Moves as nearly as it can as it has resolved to.
    #[inline(always)]
    pub(super) fn advance(&mut self, wish: Wish, resolve: Resolve) {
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
            let spot = self.stride(velocity, |body| body);
            let velocity = (spot.at - self.agent.spot.at) * (1.0 / seconds);
            self.agent.has_strayed |= velocity.cross(wish.toward).abs() > self.agent.speed() * 1e-2
                || velocity.dot(wish.toward) <= 0.0;
            self.move_to(spot, velocity);
        }
    }

    /// Where a move ends that keeps within the limits. If none does, the agent stays. To walls, its
    /// body is what `shape` makes of it.
    #[inline(always)]
    pub(super) fn stride(&mut self, mut wanted: Vec2, shape: impl Fn(Body) -> Body) -> Spot {
        let (from, speed) = (self.agent.spot, self.agent.ground_speed());
        for _ in 0..TRIES {
            let velocity = nearest_allowed(&mut self.notes.planes, wanted, speed);
            let (spot, wall) = self.probe(velocity, shape(self.agent.body()));
            let Some(wall) = wall else { return spot };
            let (length, most) = (spot.at.distance(from.at), speed * self.scene.seconds);
            if length > most * 1.001 {
                // A slide round a corner can be longer than the move.
                wanted = velocity * (0.99 * most / length);
            } else if self.is_within_limits(spot.at) {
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
    pub(super) fn probe(&self, velocity: Vec2, body: Body) -> (Spot, Option<Plane>) {
        let (from, seconds) = (self.agent.spot, self.scene.seconds);
        let target = from.at + velocity * seconds;
        let spot = self.scene.map.slide(body, from, target, self.agent.height_toward(target));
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
