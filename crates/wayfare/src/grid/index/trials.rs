//! Tries a grid's index against its plain search.

use super::{Guiding, Method, Shortcut, Survey, build::jump_price, drift::Drift, shortcut::Trip};
use crate::{
    Filter, Result,
    grid::{engine::Engine, lattice::Point, unit::Unit},
    index::trial::{Dice, PATIENCE, TRIALS, Trial, break_even},
};

/// The steps that a search takes for each node that it expands, and for each that it reaches: cell
/// by cell, and by jumps.
const SEARCH_STEPS: [[u64; 2]; 2] = [[15, 2], [70, 40]];
/// Random pairs that are drawn in all, of which many are in walls.
const DRAWS: usize = 200 * TRIALS;
/// Landmarks are tried on so many queries, whose ends are at most so far apart.
const GUIDED_TRIALS: usize = 32;
const GUIDED_REACH: usize = 512;
/// A trial that is cut off here counts against its side.
const MOST_STEPS: u64 = 14_000_000;
/// Landmarks pay for their own cost only if a plain search takes this many times the steps.
const LEAST_GAIN: f64 = 1.3;

impl Survey {
    /// Ends that have a way between them, near and far.
    fn pairs(&self, furthest: usize) -> impl Iterator<Item = (Point, Point)> {
        let (base, mut dice) = (&self.base, Dice::default());
        let sizes = [base.width(), base.height()].map(|side| side as usize);
        (0..DRAWS).filter_map(move |_| {
            let from = sizes.map(|size| dice.below(size) as i32);
            let reach = dice.reach(sizes[0].max(sizes[1]).min(furthest));
            let to = from.map(|value| value + dice.offset(reach) as i32);
            let point = |cell| base.cells.lattice.point(cell);
            point(from).zip(point(to)).filter(|_| base.are_on_one_island(from, to))
        })
    }

    /// Whether landmarks spare a search by jumps enough. On sparse noise, straight lines guide as well.
    fn guides_jumps_well(&self, unit: &Unit) -> bool {
        let (mut engine, mut shortcut, drift) =
            (Engine::default(), Shortcut::default(), Drift::default());
        let (grid, mut steps) = (&self.base, [0; 2]);
        for (start, goal) in self.pairs(GUIDED_REACH).take(GUIDED_TRIALS) {
            let trip = Trip { grid, drift: &drift, survey: self, unit, start, targets: &[goal] };
            shortcut.ready_guide(trip, f64::INFINITY);
            for (sum, guiding) in steps.iter_mut().zip([None, shortcut.guiding_by(self, &[])]) {
                *sum += search(&mut engine, trip, guiding, MOST_STEPS);
            }
        }
        LEAST_GAIN * (steps[1] as f64) < steps[0] as f64
    }

    /// The span below which a search is faster, or `None` if it always is.
    pub(super) fn break_even(&self) -> Result<Option<f64>> {
        let (base, mut unit) = (&self.base, Unit::default());
        unit.set(base, Filter::NONE, 1)?;
        if matches!(self.method, Method::Fields(..)) {
            let pays = jump_price(base).is_none() || self.guides_jumps_well(&unit);
            return Ok(pays.then_some(0.0));
        }
        let (mut engine, mut shortcut, drift) =
            (Engine::default(), Shortcut::default(), Drift::default());
        let trials = self.pairs(usize::MAX).take(TRIALS).map(|(start, goal)| {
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
            let searched = search(&mut engine, trip, None, PATIENCE * looked_up);
            Trial { span: trip.span(), searched, looked_up }
        });
        Ok(break_even(trials))
    }
}

/// The steps that a search takes. It is cut off at about `most`.
fn search(engine: &mut Engine, trip: Trip, guiding: Option<Guiding>, most: u64) -> u64 {
    let Trip { grid, unit, start, targets, .. } = trip;
    engine.launch(grid, unit, (start, targets), guiding.is_some());
    let [per_expansion, per_node] = SEARCH_STEPS[usize::from(engine.is_by_jumps())];
    let allowed = 1 + most / per_expansion;
    let mut left = allowed;
    match guiding {
        Some(guiding) => engine.run_guided(grid, unit, guiding, &mut left),
        None => engine.run(grid, unit, &mut left),
    };
    per_expansion * (allowed - left) + per_node * engine.reached().count() as u64
}
