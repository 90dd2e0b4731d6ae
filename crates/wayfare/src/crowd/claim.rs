//! Right of way.
//!
//! Of two agents that meet, the one with the lesser claim makes way. Whoever is pushed borrows the
//! pusher's claim, a little weakened, so that those behind make way in turn, as in priority
//! inheritance. An agent that is held up by an oncomer draws a ticket, which outranks all
//! older ones and spreads to those who go the same way: a whole stream then passes at once. One
//! that is wedged among its own stream gets a boost, which does not spread.

use serde::{Deserialize, Serialize};

/// From the highest bits down: standing, priority, ticket, boost, and how directly it is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Claim(u64);

/// The tick at which it was drawn, then a few bits of lot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Ticket(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Resting,
    Returning,
    Walking,
    /// It cannot make way.
    Unyielding,
}

// The lowest bit of each field.
const STANDING: u32 = 62;
const PRIORITY: u32 = 54;
const TICKET: u32 = 14;
const BOOST: u32 = 8;

const OWN: u64 = (1 << BOOST) - 1;
const TICKETS: u64 = 1 << (PRIORITY - TICKET);
const BOOSTS: u8 = 1 << (TICKET - BOOST);
const MOST_LOANS: u64 = 100;
const LOT_BITS: u32 = 6;

impl Ticket {
    pub(super) fn draw(tick: u64, agent: u32) -> Self {
        let lot = u64::from(agent.wrapping_mul(0x9E37_79B9) >> (32 - LOT_BITS));
        Self((tick << LOT_BITS | lot) % TICKETS)
    }
}

impl Claim {
    /// Of one who stands in another. It is just enough to make those at rest give room.
    pub(super) const OVERLAPPED: Self = Self(1 << TICKET | OWN);

    #[inline(always)]
    pub(super) fn new(standing: Standing, priority: u8, ticket: Ticket) -> Self {
        Self(
            (standing as u64) << STANDING
                | u64::from(priority) << PRIORITY
                | ticket.0 << TICKET
                | OWN,
        )
    }

    #[inline(always)]
    pub(super) fn boosted(self, boost: u8) -> Self {
        Self(self.0 | u64::from(boost % BOOSTS) << BOOST)
    }

    pub(super) fn boost(self) -> u8 {
        (self.0 >> BOOST) as u8 % BOOSTS
    }

    /// What one who is pushed gets. It runs out, so that none can go round for ever.
    #[inline]
    pub(super) fn lent(self) -> Self {
        if self.0 & OWN <= OWN - MOST_LOANS { Self::default() } else { Self(self.0 - 1) }
    }

    #[inline]
    pub(super) fn ticket(self) -> Ticket {
        Ticket((self.0 >> TICKET) % TICKETS)
    }

    /// A claim that beats this one by its newer ticket alone.
    pub(super) fn outbid(self, ticket: Ticket) -> Self {
        Self(self.0 >> PRIORITY << PRIORITY | ticket.0 << TICKET | OWN)
    }

    #[inline]
    pub(super) fn is_a_walkers(self) -> bool {
        self.0 >> STANDING >= Standing::Walking as u64
    }

    pub(super) fn is_unyielding(self) -> bool {
        self.0 >> STANDING == Standing::Unyielding as u64
    }

    /// Whether it is the greater, tickets aside.
    #[inline]
    pub(super) fn outranks(self, other: Self) -> bool {
        self.0 >> PRIORITY > other.0 >> PRIORITY
    }

    /// Whether it is the greater, boosts aside.
    #[inline]
    pub(super) fn overrules(self, other: Self) -> bool {
        self.0 >> TICKET > other.0 >> TICKET
    }

    #[inline]
    pub(super) fn ties_with(self, other: Self) -> bool {
        self.0 >> TICKET == other.0 >> TICKET
    }
}
