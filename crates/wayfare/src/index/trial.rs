//! Finds how near two ends must be for a plain search to beat the index, by trying both.

use crate::{
    fingerprint::Fingerprint,
    sort::{Sort, float_key},
};

/// How many queries are tried.
pub(crate) const TRIALS: usize = 160;
/// A trial's search is cut off once it has taken this many times the index's steps.
pub(crate) const PATIENCE: u64 = 16;
/// Steps tell the time only roughly, so an index must save one in so many.
const LEAST_SAVING: i64 = 6;

/// The steps that one query took, each of about a nanosecond.
pub(crate) struct Trial {
    /// How far apart its ends are, by the map's own measure.
    pub(crate) span: f64,
    pub(crate) searched: u64,
    pub(crate) looked_up: u64,
}

/// The span below which queries do best to search, or `None` if the index saves too little.
pub(crate) fn break_even(trials: impl Iterator<Item = Trial>) -> Option<f64> {
    let mut trials: Vec<Trial> = trials.collect();
    trials.order_stably_by_key(|trial| float_key(trial.span));
    let (mut saved, mut most, mut searched) = (0, 0, 0);
    for (count, trial) in (1..).zip(&trials) {
        saved += trial.looked_up as i64 - trial.searched as i64;
        if saved > most {
            (most, searched) = (saved, count);
        }
    }
    let all: u64 = trials.iter().map(|trial| trial.searched).sum();
    if LEAST_SAVING * (most - saved) < all as i64 {
        return None;
    }
    if searched == 0 { Some(0.0) } else { trials.get(searched).map(|trial| trial.span) }
}

/// Numbers that are spread evenly, and the same on every machine.
#[derive(Default)]
pub(crate) struct Dice(Fingerprint);

impl Dice {
    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0.note(1);
        (((self.0.bits() >> 32) * limit as u64) >> 32) as usize
    }

    /// `size` half of the time, and otherwise as likely to be of one order of magnitude as another.
    pub(crate) fn reach(&mut self, size: usize) -> usize {
        let halvings = size.max(8).ilog2() as usize - 1;
        (size >> self.below(2 * halvings).saturating_sub(halvings - 1)).max(1)
    }

    /// Up to `reach` either way.
    pub(crate) fn offset(&mut self, reach: usize) -> isize {
        self.below(2 * reach + 1) as isize - reach as isize
    }
}
