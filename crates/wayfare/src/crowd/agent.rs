//! All that is kept of one agent.

use super::{
    AgentSettings, EventKind, State, WhenIdle,
    claim::{Claim, Standing, Ticket},
    lay_by::Yielding,
    neighbours::{Bearing, Presence, Role},
    queue::Berth,
    routes::{Bend, Span},
    shuffle::Shuffle,
};
use crate::{
    Filter,
    geometry::{
        Vec2,
        coordinates::{Point, distance},
    },
    map::{Body, Post, Spot},
};
use serde::{Deserialize, Serialize};

/// By default, top speed is reached in this part of a second.
const BRISKNESS: f64 = 4.0;
/// To avoid someone, it is reached in this part of a pace.
const AGILITY: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Errand {
    #[default]
    None,
    /// It is on its way to its destination.
    Going,
    /// It is on its way back to its anchor, having made way.
    Returning,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Footing {
    #[default]
    Ground,
    /// From the route's last corner to its next.
    Link,
    OffMap,
    /// It is an obstacle that the game moves, and has nothing to do with the map.
    Carried,
}

/// What an agent asks of the planner. A greater one does for a lesser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Want {
    #[default]
    Nothing,
    /// Its route is good, but there may be a shorter one.
    Shortcut,
    /// A way back to its route, of which it has lost sight.
    Mending,
    Route,
}

/// A route, and how far along it the agent is.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// Empty while there is no route.
    pub(super) span: Span,
    /// The corner that it heads for: its number, a copy, and the share of top speed to take it at.
    pub(super) next: u32,
    pub(super) bend: Bend,
    pub(super) ease: f32,
    /// The point that was asked for.
    pub(super) goal: Point,
    pub(super) is_partial: bool,
    pub(super) berth: Berth,
    /// An edit may have cut it.
    pub(super) is_doubtful: bool,
    /// How much longer than this one a route could be and still be cheaper, while nothing costs
    /// less than this price.
    pub(super) slack: f32,
    pub(super) least_price: f32,
    /// The least that has remained, and the seconds since that fell.
    pub(super) best: f32,
    pub(super) stalled: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) want: Want,
    /// What it waits in a queue for.
    pub(super) queued: Want,
    pub(super) is_served: bool,
    /// Changing this voids its place in a queue, and any search under way.
    pub(super) number: u32,
}

/// A place that a walker has kept close to, and for how many seconds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Haunt {
    pub(super) at: [f32; 2],
    pub(super) seconds: f32,
}

/// What few agents need.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Extras {
    pub(super) filter: Filter,
    pub(super) patrol: Vec<Point>,
    pub(super) patrol_next: u32,
    /// A patrol that another order has ended is kept, to be taken up again.
    pub(super) is_on_patrol: bool,
    /// Those who would not let it pass on the way to this destination.
    pub(super) posts: Vec<Post>,
}

/// What has happened to an agent that the crowd has yet to deal with, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct News(u16);

impl News {
    pub(super) const WANTS_PLAN: Self = Self(1 << 8);
    pub(super) const WANTS_LINK: Self = Self(1 << 9);
    pub(super) const ENDED_ROUTE: Self = Self(1 << 10);
    pub(super) const WANTS_REFEREE: Self = Self(1 << 11);
    pub(super) const JOINED_GROUP: Self = Self(1 << 12);

    pub(super) fn add(&mut self, news: impl Into<Self>) {
        self.0 |= news.into().0;
    }

    pub(super) fn has(self, news: impl Into<Self>) -> bool {
        self.0 & news.into().0 != 0
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl From<EventKind> for News {
    fn from(kind: EventKind) -> Self {
        Self(1 << kind as u16)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Agent {
    /// Odd while the slot is in use.
    pub(super) version: u32,
    pub(super) handle: u32,
    pub(super) settings: AgentSettings,
    pub(super) spot: Spot,
    /// Whether the map, as it is now, has found `spot`.
    pub(super) is_located: bool,
    pub(super) footing: Footing,
    /// While it is off the map, the next place on its way back.
    pub(super) landing: Option<Spot>,
    /// Where the game has put it since the last step.
    pub(super) moved_to: Option<Point>,
    /// The height of its feet, which follows the floor's no faster than it can walk.
    pub(super) height: f32,
    pub(super) rise: f32,
    /// The recent slope of its track.
    pub(super) grade: f32,
    pub(super) velocity: Vec2,
    pub(super) heading: [f32; 2],

    pub(super) destination: Option<Point>,
    pub(super) errand: Errand,
    pub(super) is_stopped: bool,
    /// How it rests: idle, arrived, at a partial end, or stuck far from where it had arrived.
    pub(super) outcome: State,
    pub(super) is_stuck: bool,
    pub(super) haunt: Haunt,
    pub(super) route: Progress,
    pub(super) request: Request,
    pub(super) news: News,

    /// Where it rests.
    pub(super) anchor: Point,
    /// Its anchor goes with it until it stands: it has been told to rest, or was put on someone.
    pub(super) is_coasting: bool,
    /// How far the end of its last route was from the destination.
    pub(super) shortfall: f32,
    /// A way may have opened since it was last given a route to its destination.
    pub(super) may_have_way: bool,
    /// It shares its destination with others, so any place among them will do.
    pub(super) is_gathered: bool,
    /// It came no nearer because a moving obstacle stood on its destination.
    pub(super) is_kept_out: bool,
    pub(super) shuffle: Shuffle,
    /// The seconds since it last made way, and the times that it has set out to return since a
    /// walker disturbed it.
    pub(super) calm: f32,
    pub(super) returns: u8,

    /// The seconds until it next looks ahead.
    pub(super) look_in: f32,
    /// Whether it may have lost sight of its next corner.
    pub(super) has_strayed: bool,
    /// The heading that it has chosen, to pass others.
    pub(super) dodge: u8,
    pub(super) course: Bearing,
    pub(super) ticket: Ticket,
    /// What it has won by having nowhere to make way to.
    pub(super) bid: Claim,
    pub(super) yielding: Yielding,
    /// The seconds that it has stood waiting.
    pub(super) waited: f32,
    /// The seconds that it has been pressed against someone and got no nearer.
    pub(super) wedged: f32,
    /// Its boost, and the seconds for which it keeps that once it is free.
    pub(super) boost: u8,
    pub(super) boost_lasts: f32,
    /// How far it keeps to the right of a throng that comes the other way, from 0 to 1.
    pub(super) veer: f32,
    /// How many tickets it has had on this errand. Each makes it more patient.
    pub(super) tickets: u8,
    /// The tick before which it will not plan round those who hold their places again.
    pub(super) next_detour: u64,

    pub(super) extras: Option<Box<Extras>>,
}

impl Agent {
    #[inline]
    pub(super) fn is_alive(&self) -> bool {
        self.version % 2 == 1
    }

    #[inline(always)]
    pub(super) fn body(&self) -> Body<'_> {
        let filter = self.extras.as_ref().map_or(Filter::NONE, |extras| &extras.filter);
        Body { radius: self.settings.radius, height: self.settings.height, filter, is_ghost: false }
    }

    pub(super) fn posts(&self) -> &[Post] {
        self.extras.as_ref().map_or(&[], |extras| &extras.posts)
    }

    #[inline]
    pub(super) fn is_patrolling(&self) -> bool {
        self.errand == Errand::Going
            && self.extras.as_ref().is_some_and(|extras| extras.is_on_patrol)
    }

    #[inline(always)]
    pub(super) fn speed(&self) -> f64 {
        self.settings.speed.into()
    }

    /// The length by which all nearness is judged: its radius, unless it is a point.
    #[inline(always)]
    pub(super) fn scale(&self) -> f64 {
        let AgentSettings { radius, speed, .. } = self.settings;
        f64::from(if radius > 0.0 { radius } else { (speed * 0.125).max(1e-3) })
    }

    /// The time by which all patience is judged: the seconds in which it walks its own width.
    #[inline(always)]
    pub(super) fn pace(&self) -> f32 {
        (2.0 * self.scale() as f32 / self.settings.speed).clamp(0.1, 2.0)
    }

    #[inline(always)]
    pub(super) fn acceleration(&self) -> f64 {
        self.settings.acceleration.map_or(self.speed() * BRISKNESS, |rate| rate.min(1e18).into())
    }

    /// How fast it changes its velocity to keep out of someone's way.
    #[inline(always)]
    pub(super) fn agility(&self) -> f64 {
        self.acceleration().max(self.speed() * AGILITY / f64::from(self.pace()))
    }

    #[inline]
    pub(super) fn point(&self) -> Point {
        let [x, y] = self.spot.at.to_f32();
        [x, y, self.height]
    }

    #[inline(always)]
    pub(super) fn has_route(&self) -> bool {
        self.route.span.len > 0
    }

    #[inline(always)]
    pub(super) fn is_walking(&self) -> bool {
        self.errand != Errand::None && self.has_route() && !self.is_stopped
    }

    #[inline(always)]
    pub(super) fn is_fixed(&self) -> bool {
        self.settings.speed == 0.0
            || self.settings.when_idle == WhenIdle::Hold && !self.is_walking()
    }

    /// Where its errand leads.
    #[inline]
    pub(super) fn goal(&self) -> Option<Point> {
        if let Some(lay_by) = &self.yielding.lay_by {
            return Some(lay_by.point);
        }
        match self.errand {
            Errand::None => self.destination.filter(|_| self.outcome == State::AtPartialEnd),
            Errand::Going => self.destination,
            Errand::Returning if self.is_gathered => self.destination,
            Errand::Returning => Some(self.anchor),
        }
    }

    /// The length of the rest of its route, with the way back from any lay-by.
    #[inline]
    pub(super) fn way_left(&self) -> f32 {
        let beyond = self.yielding.lay_by.as_ref().map_or(0.0, |lay_by| lay_by.beyond);
        if self.has_route() {
            distance(self.point(), self.route.bend.point) as f32 + self.route.bend.rest + beyond
        } else {
            beyond
        }
    }

    #[inline]
    pub(super) fn remaining(&self) -> f32 {
        match (self.errand, self.has_route()) {
            (Errand::Going, true) if self.footing != Footing::OffMap => self.way_left(),
            (Errand::Going, _) => f32::INFINITY,
            _ => 0.0,
        }
    }

    #[inline]
    pub(super) fn state(&self) -> State {
        match self.footing {
            Footing::Link if self.is_stuck => State::Stuck,
            Footing::Link => State::OnLink,
            Footing::OffMap => State::OffMap,
            _ if self.errand != Errand::Going => self.outcome,
            _ if self.is_stopped => State::Idle,
            _ if self.is_stuck => State::Stuck,
            _ if !self.has_route() => State::Planning,
            _ => State::Moving,
        }
    }

    pub(super) fn is_asking(&self) -> bool {
        self.request.want != Want::Nothing || self.request.is_served
    }

    pub(super) fn ask_for(&mut self, want: Want) {
        if want > self.request.want {
            self.request.want = want;
            self.news.add(News::WANTS_PLAN);
        }
    }

    /// Withdraws whatever it has asked of the planner.
    pub(super) fn withdraw(&mut self) {
        self.request =
            Request { number: self.request.number.wrapping_add(1), ..Request::default() };
    }

    #[inline(always)]
    pub(super) fn role(&self) -> Role {
        match self.footing {
            _ if !self.settings.avoids => Role::Absent,
            Footing::Link | Footing::OffMap => Role::Gliding,
            _ if self.is_fixed() => Role::Fixed,
            _ if self.is_walking() => Role::Walking,
            _ => Role::Resting,
        }
    }

    #[inline(always)]
    pub(super) fn own_claim(&self, role: Role) -> Claim {
        let (standing, priority, ticket) = match role {
            Role::Fixed | Role::Gliding => (Standing::Unyielding, u8::MAX, Ticket::default()),
            Role::Walking if self.errand == Errand::Going => {
                (Standing::Walking, self.settings.priority, self.ticket)
            }
            Role::Walking => (Standing::Returning, 0, self.ticket),
            Role::Resting | Role::Absent => (Standing::Resting, 0, Ticket::default()),
        };
        let claim = Claim::new(standing, priority, ticket);
        match &self.yielding.lay_by {
            _ if role != Role::Walking => claim,
            None => claim.max(self.bid).boosted(self.boost),
            Some(lay_by) if lay_by.is_reached => {
                Claim::new(Standing::Resting, 0, Ticket::default())
            }
            Some(lay_by) => lay_by.claim,
        }
    }

    /// How others see it, unless it is pushing or being pushed.
    #[inline(always)]
    pub(super) fn presence(&self, index: u32) -> Presence {
        let role = self.role();
        Presence {
            at: self.spot.at,
            velocity: self.velocity.to_f32(),
            intent: [0.0; 2],
            retreat: [0.0; 2],
            borrowed: Claim::default(),
            claim: self.own_claim(role),
            radius: self.settings.radius,
            span: [self.height, self.height + self.settings.height * 0.9],
            index,
            wish: Bearing::default(),
            course: self.course,
            role,
            veer: (self.veer * 100.0) as u8,
            flags: if self.errand == Errand::None && self.outcome != State::Idle {
                Presence::SETTLED
            } else if self.footing == Footing::Carried {
                Presence::CARRIED
            } else {
                0
            },
            is_asleep: false,
        }
    }
}
