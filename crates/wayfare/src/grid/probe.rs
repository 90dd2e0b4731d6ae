//! Finding out early that a filter, a fence or a unit's width seals the goal off.
//!
//! The grid's islands know only walls. For other units, a slow flood from the targets takes turns
//! with the search; if it runs dry first, they lie in a pocket and the search need not go on.

use super::{
    Grid,
    block::Block,
    lattice::Point,
    steps::{StepSearch, Steps, Trail},
    unit::Unit,
};
use crate::search::{Cost, Everywhere};

/// Expansions in a turn of the probe, and of the search.
const PROBE_TURN: u64 = 32;
const SEARCH_TURN: u64 = 16 * PROBE_TURN;

#[derive(Clone, Debug, Default)]
pub(super) struct Probe {
    /// Holds every pocket found for this query.
    flood: StepSearch,
    is_needed: bool,
    probe_steps: u64,
    search_steps: u64,
}

impl Probe {
    pub fn reset(&mut self, unit: &Unit) {
        self.is_needed = !unit.is_plain;
        if self.is_needed {
            self.flood.reset(Cost::INFINITE);
            self.flood.queue.fit(unit.cheapest.straight, 0);
        }
    }

    pub fn launch(&mut self, targets: &[Point]) {
        if self.is_needed {
            self.flood.queue.rewind();
            targets
                .iter()
                .for_each(|target| self.flood.seed(target.node(), Trail::START, &Everywhere));
            (self.probe_steps, self.search_steps) = (PROBE_TURN, SEARCH_TURN);
        }
    }

    pub fn has_reached(&self, point: Point) -> bool {
        self.is_needed && self.flood.nodes.get(point.node()).is_some()
    }

    pub fn has_reached_any(&self, grid: &Grid, block: Block) -> bool {
        self.is_needed && block.is_reached(grid, &self.flood)
    }

    /// Floods for what is left of its turn. Tells whether the targets have proved unreachable.
    pub fn take_turn(&mut self, grid: &Grid, unit: &Unit, start: Point, budget: &mut u64) -> bool {
        if !self.is_needed {
            return false;
        }
        let mut steps = Steps::new(grid, unit, true);
        let is_dry = spend(&mut self.probe_steps, budget, |turn| {
            self.flood.run(&mut steps, &mut Everywhere, turn)
        });
        if (is_dry || self.probe_steps == 0) && self.has_reached(start) {
            self.is_needed = false;
        }
        is_dry && self.is_needed
    }

    /// Lets the search run for what is left of its turn, and passes on whether it has ended.
    pub fn yield_turn(&mut self, budget: &mut u64, search: impl FnOnce(&mut u64) -> bool) -> bool {
        if !self.is_needed {
            return search(budget);
        }
        let has_ended = spend(&mut self.search_steps, budget, search);
        if self.search_steps == 0 {
            (self.probe_steps, self.search_steps) = (PROBE_TURN, SEARCH_TURN);
        }
        has_ended
    }
}

/// Runs `work` on the steps that both a turn and the budget allow, and charges both.
fn spend(turn: &mut u64, budget: &mut u64, work: impl FnOnce(&mut u64) -> bool) -> bool {
    let allowed = (*turn).min(*budget);
    let mut left = allowed;
    let has_ended = work(&mut left);
    *turn -= allowed - left;
    *budget -= allowed - left;
    has_ended
}
