//! Who a navmesh is for, and the sampling grid that follows from that.

use super::tile::Rules;
use crate::{Error, Result};
use std::ops::RangeInclusive;

/// The coarsest cell for agents of about human size. The strip that is left of a door 0.2 wider
/// than the agent must be wider than this.
const USUAL_CELL: f64 = 1.0 / 6.0;
const CELLS_A_TILE: f64 = 180.0;
const LONGEST: f32 = 1e5;

/// The body that walks, as an upright cylinder.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agent {
    /// How far it keeps from walls and ledges. Below 0.5 the cells get finer: 0.25 takes about two and
    /// a half times as long to bake, and 0 up to 25 times.
    pub radius: f32,
    /// The headroom that it needs.
    pub height: f32,
    /// The highest step that it takes, up or down.
    pub step: f32,
    /// The steepest slope that it walks, in degrees. More than 85 counts as 85.
    pub slope: f32,
}

impl Default for Agent {
    /// Radius 0.5, height 2, step 0.4, slope 45.
    fn default() -> Self {
        Self { radius: 0.5, height: 2.0, step: 0.4, slope: 45.0 }
    }
}

/// What to bake. Only `agents` needs thought.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Each gets its own layer of the navmesh.
    pub agents: Vec<Agent>,
    /// Above 0, one-way links lead off ledges to ground up to this far below.
    pub drop_height: f32,
    /// Above 0, links lead across gaps up to this wide, to ground within a step up or
    /// `drop_height` down.
    pub jump_distance: f32,
    /// Islands with less area are left out. By default it is the square of the agent's radius.
    pub least_island: Option<f32>,
    /// The side of a tile. By default it is 30 for agents of human size.
    pub tile_size: Option<f32>,
    /// The spacing at which floors are sampled. By default it is a sixth for agents of human size,
    /// and less for thin ones. Outlines are much finer than this.
    pub cell_size: Option<f32>,
}

impl Default for Settings {
    fn default() -> Self {
        Agent::default().into()
    }
}

impl From<Agent> for Settings {
    fn from(agent: Agent) -> Self {
        Self {
            agents: vec![agent],
            drop_height: 0.0,
            jump_distance: 0.0,
            least_island: None,
            tile_size: None,
            cell_size: None,
        }
    }
}

fn check(what: &str, value: f32, range: RangeInclusive<f32>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (low, high) = range.into_inner();
    Err(Error::invalid(format!("{what} is {value}; it must be from {low} to {high}")))
}

/// The cell for an agent, if the coarsest is 1.
fn fineness(radius: f64) -> f64 {
    // Outlines keep two cells from any wall. And where two walls are a little too close, the place
    // that they close between them must be longer than a cell's diagonal.
    (radius / 2.0).min((radius / 3.0).sqrt()).clamp(0.2, 1.0)
}

impl Settings {
    /// Each agent's rules. All have tiles of the same size.
    pub(super) fn rules(&self) -> Result<Vec<Rules>> {
        let heights = self.agents.iter().map(|agent| agent.height);
        let shortest =
            heights.reduce(f32::min).ok_or(Error::invalid("there is no agent to bake for"))?;
        self.check()?;
        let coarsest = match self.cell_size {
            Some(size) => size.into(),
            None if (1.0..=20.0).contains(&shortest) => USUAL_CELL,
            None => USUAL_CELL * f64::from(shortest) / 2.0,
        };
        let tile = self.tile_size.map_or(coarsest * CELLS_A_TILE, f64::from);
        check("the tile size", tile as f32, 8.0 * coarsest as f32..=1024.0 * coarsest as f32)?;
        let rules = |&agent: &Agent| {
            check("the agent's radius", agent.radius, 0.0..=256.0 * coarsest as f32)?;
            let share =
                self.cell_size.map_or(fineness(f64::from(agent.radius) / coarsest), |_| 1.0);
            let side = libm::ceil(tile / (coarsest * share) - 1e-6);
            let cell = tile / side;
            let least_island = self.least_island.unwrap_or(agent.radius * agent.radius);
            Ok(Rules::new(agent, cell, side as usize, least_island))
        };
        self.agents.iter().map(rules).collect()
    }

    fn check(&self) -> Result<()> {
        for agent in &self.agents {
            check("the agent's height", agent.height, 0.01..=LONGEST)?;
            check("the agent's step", agent.step, 0.0..=agent.height)?;
            check("the agent's slope", agent.slope, 0.0..=90.0)?;
            check("the jump distance", self.jump_distance, 0.0..=100.0 * agent.height)?;
        }
        check("the drop height", self.drop_height, 0.0..=LONGEST)?;
        check("the least island", self.least_island.unwrap_or(0.0), 0.0..=LONGEST * LONGEST)?;
        check("the cell size", self.cell_size.unwrap_or(1.0), 0.001..=LONGEST)
    }
}
