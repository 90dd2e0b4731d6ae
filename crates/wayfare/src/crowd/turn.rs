//! One agent's turn in a tick. It reads how the others were, and writes only itself.

use super::{
    agent::{Agent, Footing},
    claim::Claim,
    contact::{Contact, HEAP},
    contest::DEADLOCK,
    follow::Wish,
    give_way::Demand,
    neighbours::{Bearing, Neighbours, Presence, Role},
    planes::{Plane, Soft, capped},
    routes::Routes,
    stride::SETTLING,
};
use crate::{geometry::Vec2, map::Ground};

/// An agent looks ahead this often, in paces.
const LOOK_EVERY: f32 = 0.45;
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
    /// How many of them have explored for a way onto the map in this tick.
    pub(super) explorers: u32,
    pub(super) contacts: Vec<Contact>,
    /// How many of them it stands in.
    pub(super) overlaps: usize,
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
            explorers: 0,
            overlaps: 0,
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
            turn.agent.find_footing(scene.map);
        }
        turn.gather_contacts();
        let mut presence = match turn.agent.footing {
            Footing::Ground => turn.walk(),
            Footing::Link => turn.cross_link(),
            Footing::OffMap => turn.seek_map(),
            Footing::Carried => turn.be_carried(),
        };
        presence.flags |= if turn.notes.overlaps >= HEAP { Presence::IN_HEAP } else { 0 };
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
        } else if self.agent.is_walking() {
            self.make_way(self.dodged(wish))
        } else {
            self.make_way(self.agent.homeward(self.scene.seconds))
        };
        self.advance(wish, resolve);
        self.mind_room(wish, resolve, is_looking);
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
        if let Some(lay_by) = &agent.yielding.lay_by {
            presence.flags |=
                if lay_by.is_reached { Presence::IN_LAY_BY } else { Presence::BACKING };
        }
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
}
