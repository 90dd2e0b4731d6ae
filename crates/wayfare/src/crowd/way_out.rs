//! Getting back onto the map, through no wall.
//!
//! One who is too wide for its place, or is under an obstacle, stands where a lesser body could, and
//! moves only as that one can. Only from within a wall or the air does it go straight.

use super::{
    agent::{Agent, Errand},
    contact::Contact,
    flood::{Flood, Scout},
    give_way::MARGIN,
    neighbours::{Presence, Role},
    planes::{capped, nearest_allowed},
    turn::Turn,
};
use crate::{
    Filter,
    geometry::Vec2,
    map::{Body, Ground, Spot},
};

/// The paces until it looks for its way again: after a glance, and after exploring, which is slow.
const GLANCED: f32 = 0.5;
const EXPLORED: f32 = 4.0;
/// In radii past the nearest free ground. To glance further would be slow for one who fits nowhere.
const NEARBY: f64 = 16.0;
/// So many of a run of agents may explore in one tick. The others wait.
const MOST_EXPLORERS: u32 = 4;
/// It explores as a body of so many radii would, and in longer steps if that does not reach.
const STRIDES: [f64; 3] = [0.5, 2.0, 8.0];

/// Makes a body a lesser one.
type Shrink = fn(Body) -> Body;

const THIN: Shrink = |body| Body { radius: 0.0, ..body };
const GHOST: Shrink = |body| Body { filter: Filter::NONE, is_ghost: true, ..body };
const THIN_GHOST: Shrink = |body| THIN(GHOST(body));

impl Agent {
    /// The first of its lesser bodies that can stand where it is, and that one's place.
    fn hold(&self, map: &dyn Ground) -> Option<(Shrink, Spot)> {
        let place = |shrink: Shrink| Some((shrink, self.place_for(map, shrink(self.body()))?));
        [THIN, GHOST, THIN_GHOST].into_iter().find_map(place)
    }

    /// Where to head next, and for how many paces.
    fn next_landing(&self, map: &dyn Ground, hold: Option<(Shrink, Spot)>) -> (Option<Spot>, f32) {
        let Some((shrink, here)) = hold else {
            // One at rest whose ground has been streamed out waits for it to come back.
            let is_going = self.errand == Errand::Going && !self.is_stopped;
            let is_near = |ground: &Spot| ground.at.distance(self.spot.at) <= NEARBY * self.scale();
            return (self.nearest_ground(map).filter(|it| is_going || is_near(it)), GLANCED);
        };
        let body = shrink(self.body());
        let free = map.locate(THIN(self.body()), here, f64::INFINITY);
        let reach = free.map_or(0.0, |free| free.at.distance(here.at)) + NEARBY * self.scale();
        match map.locate(self.body(), here, reach) {
            Some(nearest) if map.is_clear(body, here, nearest.point()) => (Some(nearest), GLANCED),
            _ => (self.explore(Scout { body, ..self.scout(map) }, here), EXPLORED),
        }
    }

    /// Ground that is narrow or covered will do, since better may lie beyond a wall.
    fn nearest_ground(&self, map: &dyn Ground) -> Option<Spot> {
        let free = map.locate(THIN(self.body()), self.spot, f64::INFINITY)?;
        map.locate(THIN_GHOST(self.body()), self.spot, free.at.distance(self.spot.at))
            .or(Some(free))
    }

    /// The first corner of the scout's way to the nearest place where the agent can stand.
    #[cold]
    fn explore(&self, scout: Scout, here: Spot) -> Option<Spot> {
        let (mut flood, mut corners) = (Flood::default(), Vec::new());
        for stride in STRIDES {
            let scout = Scout { scale: stride * scout.scale, ..scout };
            let landing_by = |spot| {
                let reach = if stride < 1.0 { scout.scale } else { self.rounding() };
                let found = scout.map.locate(self.body(), spot, reach);
                found.filter(|found| scout.map.is_clear(scout.body, spot, found.point()))
            };
            match flood.run(scout, here, Vec2::new(1.0, 0.0), &|spot| landing_by(spot).is_some()) {
                Some(0) => return landing_by(here),
                Some(place) => {
                    flood.write_way(scout, place, &mut corners);
                    return Some(Spot::near(corners[1].point));
                }
                None if flood.is_full() => {}
                None => break,
            }
        }
        None
    }
}

impl Turn<'_> {
    pub(super) fn seek_map(&mut self) -> Presence {
        let (agent, map, seconds) = (&mut *self.agent, self.scene.map, self.scene.seconds);
        agent.look_in -= seconds as f32;
        let hold = agent.hold(map);
        let is_looking = agent.look_in <= 0.0 && self.notes.explorers < MOST_EXPLORERS;
        if is_looking {
            let (landing, paces) = agent.next_landing(map, hold);
            (agent.landing, agent.look_in) = (landing, paces * agent.pace());
            self.notes.explorers += u32::from(paces == EXPLORED);
        }
        let Some(landing) = agent.landing.filter(|_| agent.speed() > 0.0) else {
            (agent.velocity, agent.rise) = (Vec2::ZERO, 0.0);
            return Presence { is_asleep: is_looking, ..agent.presence(self.me.index) };
        };
        let from = agent.spot.at;
        self.set_limits();
        let intent = match hold {
            Some((shrink, here)) => self.squeeze_toward(landing.at, shrink, here),
            None => self.glide_toward(landing),
        };
        let agent = &mut *self.agent;
        if agent.spot.at != from && agent.spot.at.distance(landing.at) <= agent.rounding() {
            agent.look_in = 0.0;
        }
        Presence { intent: intent.to_f32(), ..agent.presence(self.me.index) }
    }

    /// Both give the velocity that it would like.
    fn squeeze_toward(&mut self, to: Vec2, shrink: Shrink, here: Spot) -> Vec2 {
        let seconds = self.scene.seconds;
        let intent = capped((to - here.at) * (1.0 / seconds), self.agent.speed());
        self.agent.spot = here;
        let spot = self.stride(self.in_file(intent), shrink);
        self.move_to(spot, (spot.at - here.at) * (1.0 / seconds));
        self.agent.face(intent, seconds);
        intent
    }

    /// None of those who are off the map has right of way, so each keeps back from the one ahead.
    fn in_file(&self, intent: Vec2) -> Vec2 {
        let is_ahead = |contact: &&Contact| {
            contact.other.role == Role::Gliding
                && (intent + contact.other.intent.into()).dot(contact.normal) > 0.0
        };
        let share = |contact: &Contact| (contact.gap / (MARGIN * contact.span)).max(0.0);
        let ahead = self.notes.contacts.iter().filter(is_ahead);
        match ahead.min_by(|a, b| share(a).total_cmp(&share(b))).filter(|near| share(near) < 1.0) {
            Some(near) => (near.normal * -self.agent.speed()).lerp(intent, share(near)),
            None => intent,
        }
    }

    fn glide_toward(&mut self, to: Spot) -> Vec2 {
        let (intent, share) = self.head_for(to);
        let velocity = nearest_allowed(&mut self.notes.planes, intent, intent.length());
        self.glide(to, velocity, share);
        intent
    }
}
