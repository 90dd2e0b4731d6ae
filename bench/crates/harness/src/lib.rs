//! What every benchmark shares: the data folder, timing, and targets.

use std::{path::PathBuf, process::ExitCode, time::Instant};

/// A file of the public test data: under `WAYFARE_DATA`, or else `../shared/data` beside the checkout.
pub fn data(file: &str) -> PathBuf {
    let beside_checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../../shared/data");
    PathBuf::from(std::env::var_os("WAYFARE_DATA").unwrap_or(beside_checkout.into())).join(file)
}

/// The seconds that `work` takes: the least of `passes` runs, since noise only ever adds time.
pub fn seconds<T>(passes: usize, mut work: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..passes).map(once).fold(f64::INFINITY, f64::min)
}

/// The mean of ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// Prints each figure beside its target, and remembers whether any fell short.
#[derive(Default)]
pub struct Targets {
    missed: bool,
}

impl Targets {
    /// A figure that should be `target` or more.
    pub fn at_least(&mut self, what: &str, figure: f64, target: f64) {
        self.report(what, figure, "at least", target, figure >= target);
    }

    /// A figure that should be `target` or less.
    pub fn at_most(&mut self, what: &str, figure: f64, target: f64) {
        self.report(what, figure, "at most", target, figure <= target);
    }

    fn report(&mut self, what: &str, figure: f64, side: &str, target: f64, met: bool) {
        println!(
            "{} {what}: {figure:.2} ({side} {target:.2})",
            if met { "met   " } else { "MISSED" }
        );
        self.missed |= !met;
    }

    /// Failure if any target was missed.
    pub fn exit_code(&self) -> ExitCode {
        if self.missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}
