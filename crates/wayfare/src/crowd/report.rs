//! What a crowd tells the game.

use super::AgentId;
use crate::LinkId;
use serde::{Deserialize, Serialize};

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum State {
    /// It has no destination, or has been stopped.
    #[default]
    Idle,
    /// It waits for a route.
    Planning,
    /// It follows a route.
    Moving,
    /// It is crossing a link.
    OnLink,
    /// It has reached its destination, or the group that stands there. It stays so while it makes
    /// way for others.
    Arrived,
    /// It has come as near as it can to a destination that is out of reach.
    AtPartialEnd,
    /// It has got no nearer for a long time, or cannot get past another. It keeps trying. One who
    /// has made way and cannot get back tries again when it is sent again, or a walker comes by.
    Stuck,
    /// It is not on the map, and heads for the nearest place that is, if walls leave it a way.
    OffMap,
}

impl State {
    /// Its name in lower case, such as `on_link`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Planning => "planning",
            Self::Moving => "moving",
            Self::OnLink => "on_link",
            Self::Arrived => "arrived",
            Self::AtPartialEnd => "at_partial_end",
            Self::Stuck => "stuck",
            Self::OffMap => "off_map",
        }
    }
}

/// Something that happened to an agent during the last step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: EventKind,
}

/// What can happen to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum EventKind {
    /// It became [`State::Arrived`].
    Arrived,
    /// It became [`State::AtPartialEnd`].
    AtPartialEnd,
    /// It reached a point of its patrol, or came as near as it could, and heads for the next.
    PassedPatrolPoint,
    /// It became [`State::Stuck`].
    Stuck,
    /// It became [`State::OnLink`].
    EnteredLink,
    /// It reached the far end of a link, or was held up and stepped off it onto the ground.
    LeftLink,
    /// It became [`State::OffMap`].
    LeftMap,
    /// It is on the map again.
    FoundMap,
}

impl EventKind {
    /// Its name in lower case, such as `entered_link`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arrived => "arrived",
            Self::AtPartialEnd => "at_partial_end",
            Self::PassedPatrolPoint => "passed_patrol_point",
            Self::Stuck => "stuck",
            Self::EnteredLink => "entered_link",
            Self::LeftLink => "left_link",
            Self::LeftMap => "left_map",
            Self::FoundMap => "found_map",
        }
    }

    pub(super) const ALL: [Self; 8] = [
        Self::FoundMap,
        Self::LeftLink,
        Self::LeftMap,
        Self::Stuck,
        Self::PassedPatrolPoint,
        Self::Arrived,
        Self::AtPartialEnd,
        Self::EnteredLink,
    ];
}

/// An agent as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AgentView<const D: usize> {
    /// Its handle.
    pub id: AgentId,
    /// Where its feet are.
    pub position: [f32; D],
    /// How it moves, in units a second. For a game that moves it, this is the desired velocity.
    pub velocity: [f32; D],
    /// Where it faces: level, and of length 1.
    pub heading: [f32; D],
    /// What it is doing.
    pub state: State,
    /// Where it was last sent.
    pub destination: Option<[f32; D]>,
    /// The length of the rest of its route: infinite until it has one or while it is off the map, and 0
    /// at the end.
    pub remaining: f32,
    /// The link that it is on.
    pub crossing: Option<Crossing<D>>,
}

/// A link that an agent is on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing<const D: usize> {
    /// Which link, unless it came with a navmesh's tile.
    pub link: Option<LinkId>,
    /// The link's own tag.
    pub tag: u64,
    /// Where the agent took off.
    pub from: [f32; D],
    /// Where it lands.
    pub to: [f32; D],
}
