//! The most heap that a bake holds at once on one thread, beside Recast's.

use bake::{LEVELS, Soup, TOWN, chosen, pool};
use harness::Targets;
use std::process::ExitCode;

fn megabytes<T>(work: impl FnOnce() -> T) -> f64 {
    allocation_counter::measure(|| drop(work())).bytes_max as f64 / 1e6
}

fn main() -> ExitCode {
    // SAFETY: Recast has not run yet.
    unsafe { recast::use_global_allocator() };
    pool(1).install(|| {
        let mut targets = Targets::default();
        for soup in chosen(&LEVELS) {
            let (ours, theirs) = (megabytes(|| soup.wayfare()), megabytes(|| soup.recast()));
            targets.at_most(&format!("{} MB, against Recast's", soup.name), ours, theirs);
        }
        let town = Soup::load(TOWN);
        targets.at_most(&format!("{} MB", town.name), megabytes(|| town.wayfare()), 1000.0);
        targets.exit_code()
    })
}
