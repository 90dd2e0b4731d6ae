//! Tries a grid's hubs against its plain search.

use super::{Method, Shortcut, Survey, drift::Drift, shortcut::Trip};
use crate::{
    Filter, Result,
    grid::{engine::Engine, unit::Unit},
    index::trial::{Dice, PATIENCE, TRIALS, Trial, break_even},
};

/// The steps that a search takes for each node that it expands, and for each that it reaches: by
/// jumps, and cell by cell.
const SEARCH_STEPS: [[u64; 2]; 2] = [[70, 40], [20, 2]];
/// Random pairs that are drawn in all, of which many are in walls.
const DRAWS: usize = 200 * TRIALS;

impl Survey {
    /// The span below which a search is faster, or `None` if it always is.
    pub(super) fn break_even(&self) -> Result<Option<f64>> {
        let (base, mut unit, mut dice) = (&self.base, Unit::default(), Dice::default());
        let sizes = [base.width(), base.height()].map(|side| side as usize);
        let [per_expansion, per_node] = match self.method {
            Method::Corners(..) => SEARCH_STEPS[0],
            Method::Cells(..) => SEARCH_STEPS[1],
            Method::Fields(..) => return Ok(Some(0.0)),
        };
        unit.set(base, Filter::NONE, 1)?;
        let draw = |_| {
            let from = sizes.map(|size| dice.below(size) as i32);
            let reach = dice.reach(sizes[0].max(sizes[1]));
            let to = from.map(|value| value + dice.offset(reach) as i32);
            let point = |cell| base.cells.lattice.point(cell);
            point(from).zip(point(to)).filter(|_| base.is_reachable(from, to))
        };
        let (mut engine, mut shortcut, drift) =
            (Engine::default(), Shortcut::default(), Drift::default());
        let trials = (0..DRAWS).filter_map(draw).take(TRIALS).map(|(start, goal)| {
            let trip = Trip {
                grid: base,
                drift: &drift,
                survey: self,
                unit: &unit,
                start,
                targets: &[goal],
            };
            shortcut.look_up(trip, false);
            let looked_up = std::mem::take(&mut shortcut.lookup.work);
            engine.launch(base, &unit, (start, &[goal]), false);
            let allowed = 1 + PATIENCE * looked_up / per_expansion;
            let mut left = allowed;
            engine.run(base, &unit, &mut left);
            let searched =
                per_expansion * (allowed - left) + per_node * engine.reached().count() as u64;
            Trial { span: trip.span(), searched, looked_up }
        });
        Ok(break_even(trials))
    }
}
