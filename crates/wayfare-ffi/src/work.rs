//! Threads, and watching long work from another one.

use crate::{
    error::{Result, WfResult, guard, invalid},
    objects::{Object, create, read, read_optional},
    pointers::Out,
};
use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
};
use wayfare::Progress;

/// Lets one thread watch and cancel a bake, or the building of an index, that runs on another.
#[derive(Default)]
pub struct WfProgress {
    /// The bits of a fraction, which are in the order of its values.
    fraction: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Object for WfProgress {
    const NAME: &'static str = "progress";
}

pub type Watch<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

/// Runs long work, which reports to `progress` unless that is null.
pub fn watched<T>(
    progress: *mut WfProgress,
    work: impl FnOnce(Watch) -> wayfare::Result<T>,
) -> Result<T> {
    let (held, unwatched) = (read_optional(progress)?, WfProgress::default());
    let progress = held.as_deref().unwrap_or(&unwatched);
    progress.fraction.store(0, Relaxed);
    let result = work(&|Progress { done, total }| {
        progress.fraction.fetch_max((done as f32 / total as f32).to_bits(), Relaxed);
        if progress.is_cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    progress.fraction.store(1_f32.to_bits(), Relaxed);
    Ok(result)
}

/// Sets how many threads baking, indexing and crowds use; by default, one for each core. It works
/// once, before any of those has run. Results do not depend on it.
#[unsafe(no_mangle)]
pub extern "C" fn wf_set_threads(threads: u16) -> WfResult {
    guard(|| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().map_err(|cause| invalid(format!("the threads cannot be set: {cause}")))
    })
}

/// Makes a progress to pass to long work.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_progress_create(progress: *mut *mut WfProgress) -> WfResult {
    create(progress, || Ok(WfProgress::default()))
}

/// How much of the work is done, from 0 to 1. Any thread may ask at any time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_progress_fraction(
    progress: *const WfProgress,
    fraction: *mut f32,
) -> WfResult {
    guard(|| {
        Out::new(fraction, "fraction")?.set(f32::from_bits(read(progress)?.fraction.load(Relaxed)))
    })
}

/// Makes the work, and any that is given this progress later, end soon with `WF_CANCELLED`. Any
/// thread may call it at any time.
#[unsafe(no_mangle)]
pub extern "C" fn wf_progress_cancel(progress: *mut WfProgress) -> WfResult {
    guard(|| read(progress).map(|progress| progress.is_cancelled.store(true, Relaxed)))
}
