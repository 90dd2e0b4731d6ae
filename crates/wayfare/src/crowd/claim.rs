//! Right of way.
//!
//! Of two agents that meet, the one with the lesser claim makes way. Whoever is pushed borrows the
//! pusher's claim, a little weakened, so that those behind make way in turn (priority inheritance:
//! Okumura et al., 2022). An agent that is held up draws a ticket, which outranks all older ones
//! and spreads to those who go the same way: a whole stream then passes at once.

use serde::{Deserialize, Serialize};

/// From the highest bits down: standing, priority, ticket, and how directly it is held.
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

const OWN: u64 = 0xFF;
const LOT_BITS: u32 = 10;
const TICKET_BITS: u32 = 46;

impl Ticket {
    pub(super) fn draw(tick: u64, agent: u32) -> Self {
        let lot = u64::from(agent.wrapping_mul(0x9E37_79B9) >> (32 - LOT_BITS));
        Self((tick << LOT_BITS | lot) & ((1 << TICKET_BITS) - 1))
    }
}

impl Claim {
    pub(super) fn new(standing: Standing, priority: u8, ticket: Ticket) -> Self {
        Self((standing as u64) << 62 | u64::from(priority) << 54 | ticket.0 << 8 | OWN)
    }

    /// What one who is pushed gets. It runs out, so that none can go round for ever.
    pub(super) fn lent(self) -> Self {
        if self.0 & OWN == 0 { Self::default() } else { Self(self.0 - 1) }
    }

    pub(super) fn is_own(self) -> bool {
        self.0 & OWN == OWN
    }

    pub(super) fn ticket(self) -> Ticket {
        Ticket(self.0 >> 8 & ((1 << TICKET_BITS) - 1))
    }

    /// A claim that beats this one by its newer ticket alone.
    pub(super) fn outbid(self, ticket: Ticket) -> Self {
        Self(self.0 >> 54 << 54 | ticket.0 << 8 | OWN)
    }

    pub(super) fn is_a_walkers(self) -> bool {
        self.0 >> 62 >= Standing::Walking as u64
    }

    pub(super) fn is_unyielding(self) -> bool {
        self.0 >> 62 == Standing::Unyielding as u64
    }

    /// Whether it is the greater, tickets aside.
    pub(super) fn outranks(self, other: Self) -> bool {
        self.0 >> 54 > other.0 >> 54
    }
}
