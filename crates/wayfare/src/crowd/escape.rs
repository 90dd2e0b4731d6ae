//! What an agent does that is pushed into a corner, so that whoever pushes cannot get through.

use super::{
    agent::{Agent, Errand, Want},
    claim::{Claim, Ticket},
    neighbours::Role,
    planes::direction,
    turn::{Resolve, Turn},
};
use crate::geometry::Vec2;
use serde::{Deserialize, Serialize};

// All in paces.
/// How long it bears being cornered.
const CORNERED: f32 = 1.0;
/// How long it takes to slip away.
const SLIP: f32 = 2.0;
/// When it has left a dead end for another, how far it walks on past that one.
const CLEAR: f32 = 4.0;

/// How often it tries to slip away before it turns the tables.
const MOST_SLIPS: u8 = 3;
/// How far it looks for a way out, in radii.
const REACH: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Escape {
    /// The seconds that it has been cornered.
    cornered: f32,
    /// While it slips away: where to, for how many more seconds, and by what right.
    toward: [f32; 2],
    seconds: f32,
    claim: Claim,
    slips: u8,
}

impl Escape {
    #[inline]
    pub(super) fn is_under_way(&self) -> bool {
        self.seconds > 0.0
    }
}

impl Turn<'_> {
    pub(super) fn slip_away(&mut self) -> Resolve {
        let (speed, escape) = (self.agent.ground_speed(), &mut self.agent.escape);
        escape.seconds -= self.scene.seconds as f32;
        let intent = Vec2::from(escape.toward) * (0.7 * speed);
        Resolve {
            intent,
            retreat: intent,
            pusher: Some(escape.claim),
            is_deadlocked: false,
            is_hindered: true,
        }
    }

    #[inline(always)]
    pub(super) fn mind_corner(&mut self, resolve: Resolve) {
        let (agent, seconds) = (&mut *self.agent, self.scene.seconds as f32);
        let pusher = resolve.pusher.filter(|pusher| {
            resolve.is_deadlocked && !pusher.is_unyielding() && pusher.overrules(self.me.claim)
        });
        let Some(pusher) = pusher.filter(|_| agent.velocity.length() < 0.1 * agent.speed()) else {
            agent.escape.cornered = (agent.escape.cornered - 0.5 * seconds).max(0.0);
            return;
        };
        agent.escape.cornered += seconds;
        if agent.escape.cornered > CORNERED * agent.pace() {
            self.leave_corner(pusher);
        }
    }

    #[cold]
    fn leave_corner(&mut self, pusher: Claim) {
        let way_out = self.way_out(pusher).filter(|_| self.agent.escape.slips < MOST_SLIPS);
        let (agent, fresh) = (&mut *self.agent, Ticket::draw(self.scene.tick, self.me.index));
        if let Some(toward) = way_out {
            let (claim, slips) = (pusher.exceeded(), agent.escape.slips + 1);
            agent.escape = Escape {
                cornered: 0.0,
                toward: toward.to_f32(),
                seconds: SLIP * agent.pace(),
                claim,
                slips,
            };
            return;
        }
        // Those who only go back to their places drive nobody out, so that all come to rest.
        if !pusher.is_a_walkers() {
            agent.escape.cornered = 0.0;
            return;
        }
        (agent.escape, agent.bid) = (Escape::default(), pusher.outbid(fresh));
        agent.take_ticket(fresh);
        if agent.errand != Errand::Going && !agent.is_stopped {
            agent.withdraw();
            (agent.errand, agent.calm) = (Errand::Vacating, 0.0);
            agent.ask_for(Want::Route);
        }
    }

    /// The direction in which it gets furthest from the pusher without walking into it.
    fn way_out(&self, pusher: Claim) -> Option<Vec2> {
        let pushes = self
            .notes
            .contacts
            .iter()
            .filter(|contact| [contact.other.claim, contact.other.borrowed].contains(&pusher));
        let pushing = pushes.min_by(|a, b| a.gap.total_cmp(&b.gap))?;
        let (from, reach) = (self.agent.spot, REACH * self.agent.scale());
        let ends = (0..16).map(|sixteenth| {
            let (sin, cos) = libm::sincos(f64::from(sixteenth) * std::f64::consts::FRAC_PI_8);
            self.scene
                .map
                .slide(self.agent.body(), from, from.at + Vec2::new(cos, sin) * reach, from.height)
                .at
        });
        let is_way = |end: &Vec2| {
            end.distance(from.at) > 0.5 * reach
                && direction(*end - from.at).dot(pushing.normal) < 0.7
        };
        let end = ends
            .filter(is_way)
            .max_by(|a, b| a.distance(pushing.other.at).total_cmp(&b.distance(pushing.other.at)))?;
        Some(direction(end - from.at))
    }

    /// Whether one who is leaving a dead end has let a walker by, and has nobody else in front.
    pub(super) fn has_vacated(&mut self) -> bool {
        let (wish, contacts, calm) =
            (self.me.wish.unit(), &self.notes.contacts, &mut self.agent.calm);
        let walkers = || {
            contacts.iter().filter(|contact| {
                contact.other.role == Role::Walking
                    && contact.other.wish.unit().dot(self.me.course.unit()) < 0.9
            })
        };
        if walkers().any(|walker| walker.normal.dot(wish) > 0.3) {
            *calm = 0.0;
        } else if *calm > 0.0 || walkers().next().is_some() {
            *calm += self.scene.seconds as f32;
        }
        self.agent.calm > CLEAR * self.agent.pace()
    }
}

impl Agent {
    /// With nobody near, it gives up all that it has won against others.
    #[inline(always)]
    pub(super) fn relax(&mut self) {
        (self.boost, self.wedged, self.escape.slips) = (0, 0.0, 0);
        if self.errand != Errand::Vacating {
            self.bid = Claim::default();
        }
    }
}
