//! What can be set for an agent, and for a whole crowd.

use crate::{Error, Result, geometry::coordinates::checked_size};
use serde::{Deserialize, Serialize};

/// What an agent that is not walking does when another needs its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum WhenIdle {
    /// It steps aside, and comes back afterwards.
    #[default]
    Yield,
    /// It never moves. Others go round it, or find another way.
    Hold,
}

/// An agent's body and habits. Only `radius` and `speed` depend on the world's units: all else
/// follows from them, unless it is set.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentSettings {
    /// Half its width. On a navmesh it walks on the narrowest size that is at least this wide, or
    /// else on the widest. The default is 0.5.
    pub radius: f32,
    /// In 3D, agents ignore those above their heads. The default is 2.
    pub height: f32,
    /// Its top speed, in units a second. The default is 3.5.
    pub speed: f32,
    /// How fast it gains and loses speed. By default it reaches top speed in a quarter of a second.
    /// To avoid someone it may do better.
    pub acceleration: Option<f32>,
    /// How fast its heading turns towards where it goes, in radians a second. That never holds it
    /// up or takes it off its route. The default is 10.
    pub turning_rate: f32,
    /// It has arrived once this much of its route is left. The default is 0.
    pub stopping_distance: f32,
    /// Whether it slows down before it arrives. The default is true.
    pub brakes: bool,
    /// It has right of way over agents of lower priority. The default is 128.
    pub priority: u8,
    /// What it does for others while it is not walking.
    pub when_idle: WhenIdle,
    /// Whether it avoids others and they avoid it. The default is true.
    pub avoids: bool,
    /// Whether it crosses links by itself, in a straight line at its speed. If not, it waits
    /// [`OnLink`](super::State::OnLink) for [`finish_link`](super::Crowd::finish_link). The default
    /// is true.
    pub crosses_links: bool,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self {
            radius: 0.5,
            height: 2.0,
            speed: 3.5,
            acceleration: None,
            turning_rate: 10.0,
            stopping_distance: 0.0,
            brakes: true,
            priority: 128,
            when_idle: WhenIdle::Yield,
            avoids: true,
            crosses_links: true,
        }
    }
}

impl AgentSettings {
    pub(super) fn checked(self) -> Result<Self> {
        checked_size("the agent's radius", self.radius)?;
        checked_size("the agent's height", self.height)?;
        checked_size("the agent's speed", self.speed)?;
        checked_size("the agent's stopping distance", self.stopping_distance)?;
        checked_rate("the agent's turning rate", self.turning_rate)?;
        self.acceleration.map_or(Ok(()), |rate| checked_rate("the agent's acceleration", rate))?;
        Ok(self)
    }
}

fn checked_rate(what: &str, rate: f32) -> Result<()> {
    if rate > 0.0 {
        Ok(())
    } else {
        Err(Error::invalid(format!("{what} is {rate}; it must be above 0")))
    }
}

/// What holds for a whole crowd.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CrowdSettings {
    /// The work that a step may spend on finding routes, in units of about a tenth of a
    /// microsecond. By default it is about as much as moving the agents takes.
    pub planning_budget: Option<u32>,
    /// After this many seconds without getting nearer, an agent is [`Stuck`](super::State::Stuck).
    /// One that queues among other walkers waits six times as long. The default is 10.
    pub stuck_after: f32,
    /// An agent follows another onto a link once that is this many of its widths ahead. With
    /// infinity, a link takes one at a time. The default is 4.
    pub link_spacing: f32,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self { planning_budget: None, stuck_after: 10.0, link_spacing: 4.0 }
    }
}

impl CrowdSettings {
    pub(super) fn checked(self) -> Result<Self> {
        checked_rate("the planning budget", self.planning_budget.unwrap_or(1) as f32)?;
        checked_rate("the time until an agent is stuck", self.stuck_after)?;
        checked_rate("the spacing on links", self.link_spacing)?;
        Ok(self)
    }
}
