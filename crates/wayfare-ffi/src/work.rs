//! Threads, and watching long work from another one.

use crate::{
    error::{Result, WfResult, guard, invalid},
    objects::{Object, create, read, read_optional},
    pointers::Out,
};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::{
    ops::ControlFlow,
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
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

/// Runs long work on threads of its own. On rayon's global pool, a crowd's step on another thread
/// would wait behind the whole of it.
pub fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    static POOL: OnceLock<Option<ThreadPool>> = OnceLock::new();
    let start = || ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().ok();
    match POOL.get_or_init(start) {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// Runs long work [`apart`], which reports to `progress` unless that is null.
pub fn watched<T: Send>(
    progress: *mut WfProgress,
    work: impl FnOnce(Watch) -> wayfare::Result<T> + Send,
) -> Result<T> {
    let (held, unwatched) = (read_optional(progress)?, WfProgress::default());
    let progress = held.as_deref().unwrap_or(&unwatched);
    progress.fraction.store(0, Relaxed);
    let watch = |Progress { done, total }| {
        progress.fraction.fetch_max((done as f32 / total as f32).to_bits(), Relaxed);
        if progress.is_cancelled.load(Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let result = apart(|| work(&watch))?;
    progress.fraction.store(1_f32.to_bits(), Relaxed);
    Ok(result)
}

/// Sets how many threads crowds and batches use, and how many others bake and index; by default, one
/// for each core. It works once, before any of those has run. Results do not depend on it.
#[unsafe(no_mangle)]
pub extern "C" fn wf_set_threads(threads: u16) -> WfResult {
    guard(|| {
        let pool = ThreadPoolBuilder::new().num_threads(threads.into());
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::{
        sync::{Mutex, mpsc},
        thread,
        time::Duration,
    };

    #[test]
    fn long_work_leaves_the_threads_of_crowds_free() {
        let ((started, has_started), (stepped, has_stepped)) = (mpsc::channel(), mpsc::channel());
        let (gate, threads) = (Mutex::new(()), rayon::current_num_threads());
        thread::scope(|scope| {
            let closed = gate.lock();
            let hold_all =
                |_: Watch| Ok(rayon::broadcast(|_| drop((started.send(()), gate.lock()))));
            scope.spawn(move || watched(std::ptr::null_mut(), hold_all).unwrap());
            assert_eq!(has_started.iter().take(threads).count(), threads);
            rayon::spawn(move || _ = stepped.send(()));
            let outcome = has_stepped.recv_timeout(Duration::from_secs(20));
            drop(closed);
            assert_eq!(outcome, Ok(()));
        });
    }
}
