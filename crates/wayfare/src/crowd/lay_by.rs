//! Getting out of the way where there is no room to pass. One who is pushed along a narrow passage,
//! or into a corner, appeals to the referee. It is given a lay-by off the other's route, and waits
//! there until that one has gone past.

use super::{
    agent::{Agent, Errand, News},
    claim::Claim,
    contact::Contact,
    follow::Wish,
    neighbours::{Presence, Role},
    turn::{Resolve, Turn},
};
use crate::geometry::{Vec2, coordinates::Point};
use serde::{Deserialize, Serialize};

// Patience, in paces.
/// How long it bears being pushed along a narrow passage, and being cornered.
const SQUEEZED: f32 = 0.25;
const CORNERED: f32 = 1.0;

/// After giving way so often with nothing gained, it is stuck.
const MOST_SETBACKS: u8 = 8;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Yielding {
    pub(super) lay_by: Option<LayBy>,
    /// The seconds that it has been pushed.
    pub(super) pressed: f32,
    /// Its appeal in this tick.
    #[serde(skip)]
    pub(super) appeal: Option<Appeal>,
    /// How often it has given way since it last did so with less of its way left, and how much that was.
    pub(super) setbacks: u8,
    record: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Appeal {
    /// The index of the one who pushes.
    pub(super) pusher: u32,
    /// Being pushed on will not do, even if that leads into the open.
    pub(super) is_urgent: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct LayBy {
    pub(super) point: Point,
    /// The handle of the one for whom it waits, and the place which that one has to pass.
    pub(super) leader: u32,
    pub(super) mouth: Point,
    /// By what right it goes there.
    pub(super) claim: Claim,
    /// What was left of its own route.
    pub(super) beyond: f32,
    pub(super) purpose: Purpose,
    pub(super) is_reached: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Purpose {
    /// It keeps off the leader's route.
    Passing,
    /// It drives the leader before it, so that the two can change places at a fork.
    Swapping,
    /// It lets the leader go into a narrow place first. The mouth is its own place in there.
    Queueing,
}

impl Yielding {
    #[inline(always)]
    pub(super) fn is_backing(&self) -> bool {
        self.lay_by.as_ref().is_some_and(|lay_by| !lay_by.is_reached)
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.setbacks >= MOST_SETBACKS
    }

    /// Forgets the setbacks once less of its way is left than at any of them.
    #[inline]
    pub(super) fn note_gain(&mut self, left: f64, scale: f64) {
        if left < f64::from(self.record) - 2.0 * scale {
            self.setbacks = 0;
        }
    }
}

impl Agent {
    pub(super) fn note_setback(&mut self, weight: u8) {
        if self.yielding.setbacks == 0 {
            self.yielding.record = self.way_left();
        }
        self.yielding.setbacks = self.yielding.setbacks.saturating_add(weight);
        if self.yielding.is_hopeless() && self.errand == Errand::Going {
            self.be_stuck();
        }
    }

    /// With nobody near, it gives up all that it has won against others.
    #[inline(always)]
    pub(super) fn relax(&mut self) {
        (self.boost, self.wedged, self.bid) = (0, 0.0, Claim::default());
    }
}

impl Turn<'_> {
    #[inline(always)]
    pub(super) fn mind_room(&mut self, wish: Wish, resolve: Resolve, is_looking: bool) {
        let (yielding, seconds) = (&mut self.agent.yielding, self.scene.seconds as f32);
        let pusher = resolve
            .pusher
            .filter(|pusher| !pusher.is_unyielding() && pusher.overrules(self.me.claim));
        let Some(pusher) = pusher else {
            yielding.pressed = (yielding.pressed - 0.5 * seconds).max(0.0);
            return;
        };
        yielding.pressed += seconds;
        if is_looking && yielding.pressed > SQUEEZED * self.agent.pace() {
            self.consider_appeal(wish, resolve, pusher);
        }
    }

    fn consider_appeal(&mut self, wish: Wish, resolve: Resolve, pusher: Claim) {
        let agent = &*self.agent;
        let pushes =
            |contact: &&Contact| [contact.other.claim, contact.other.borrowed].contains(&pusher);
        let nearest =
            self.notes.contacts.iter().filter(pushes).min_by(|a, b| a.gap.total_cmp(&b.gap));
        let Some(Contact { other, normal, .. }) = nearest else { return };
        let is_backing = other.is(Presence::BACKING);
        let is_cornered = (resolve.is_deadlocked || is_backing)
            && agent.yielding.pressed > CORNERED * agent.pace()
            && agent.velocity.length() < 0.1 * agent.speed();
        let is_leaving = wish.speed > 0.0 && wish.toward.dot(*normal) < 0.0;
        let is_walker = other.claim == pusher && other.role == Role::Walking;
        let is_too_narrow = || {
            !agent.scout(self.scene.map).has_room(
                agent.spot,
                other.wish.unit().left(),
                other.radius,
            )
        };
        if !self.shares_goal_with(other)
            && (is_cornered || is_walker && !is_leaving && is_too_narrow())
        {
            let is_jammed = resolve.is_deadlocked && agent.velocity == Vec2::ZERO;
            let is_urgent =
                is_cornered || is_jammed || is_backing || agent.yielding.lay_by.is_some();
            self.agent.yielding.appeal = Some(Appeal { pusher: other.index, is_urgent });
            self.agent.news.add(News::WANTS_REFEREE);
        }
    }
}
