//! What every kind of map shares in building and describing its index.

use std::ops::ControlFlow;

use anyhow::Result;
use wayfare::Progress;
use wayfare::index::{Index, IndexSettings};

use crate::console;
use crate::report::Report;

type Watch<'a> = &'a dyn Fn(Progress) -> ControlFlow<()>;

/// Calls a map's `build_index`, with a progress bar.
pub fn build(build: impl FnOnce(&IndexSettings, Watch) -> wayfare::Result<Index>) -> Result<Index> {
    let bar = console::bar("Precomputing", 1);
    Ok(build(&IndexSettings::default(), &|Progress { done, total }| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        ControlFlow::Continue(())
    })?)
}

pub fn describe(report: &mut Report, index: Option<&Index>) {
    report.add("precomputed", index.is_some());
    if let Some(index) = index {
        report.add("index_bytes", index.memory_bytes());
    }
}
