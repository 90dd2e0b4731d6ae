//! One build of an index: its limits, and the caller who watches it.

use crate::{Error, ErrorKind, Progress, Result};
use std::ops::ControlFlow;

/// Progress is told in thousandths.
const TOTAL: usize = 1000;

/// Why a way of building has been given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Cancelled,
    /// It would take too much memory or too many steps. Another way may still fit.
    TooDear,
}

pub(crate) struct Job<'a> {
    watch: &'a dyn Fn(Progress) -> ControlFlow<()>,
    done: usize,
    /// The part of the whole that the present stage fills.
    stage: [f64; 2],
    /// The memory that is still free.
    pub(crate) bytes: usize,
    /// The work that is still allowed. A step takes a nanosecond or two, but is counted and never
    /// timed, so that every machine builds the same index.
    pub(crate) steps: u64,
}

impl<'a> Job<'a> {
    pub(crate) fn new(bytes: usize, watch: &'a dyn Fn(Progress) -> ControlFlow<()>) -> Self {
        Self { watch, done: 0, stage: [0.0, 1.0], bytes, steps: 0 }
    }

    /// Starts a stage that takes this share of the progress that is left, and at most `steps`.
    pub(crate) fn begin(&mut self, share: f64, steps: u64) {
        let done = self.done as f64 / TOTAL as f64;
        (self.stage, self.steps) = ([done, share * (1.0 - done)], steps);
    }

    /// A job with this share of what is left, whose progress does not count.
    pub(crate) fn part(&self, share: f64) -> Self {
        let (bytes, steps) =
            ((self.bytes as f64 * share) as usize, (self.steps as f64 * share) as u64);
        Self { stage: [self.stage[0], 0.0], bytes, steps, ..*self }
    }

    /// Tells the caller that this share of the stage is done.
    pub(crate) fn report(&mut self, share: f64) -> std::result::Result<(), Stop> {
        let done = (self.stage[0] + share * self.stage[1]) * TOTAL as f64;
        self.tell((done as usize).clamp(self.done.max(1), TOTAL - 1))
    }

    pub(crate) fn afford(&mut self, steps: u64) -> std::result::Result<(), Stop> {
        self.steps = self.steps.checked_sub(steps).ok_or(Stop::TooDear)?;
        Ok(())
    }

    pub(crate) fn hold(&mut self, bytes: usize) -> std::result::Result<(), Stop> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Stop::TooDear)?;
        Ok(())
    }

    /// Tries one way of building. It gives `None`, and frees the memory, if that is too dear.
    pub(crate) fn attempt<T>(
        &mut self,
        build: impl FnOnce(&mut Self) -> std::result::Result<T, Stop>,
    ) -> Result<Option<T>> {
        let bytes = self.bytes;
        match build(self) {
            Ok(built) => Ok(Some(built)),
            Err(Stop::Cancelled) => Err(cancelled()),
            Err(Stop::TooDear) => {
                self.bytes = bytes;
                Ok(None)
            }
        }
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.tell(TOTAL).map_err(|_| cancelled())
    }

    fn tell(&mut self, done: usize) -> std::result::Result<(), Stop> {
        self.done = done;
        let goes_on = (self.watch)(Progress { done, total: TOTAL }).is_continue();
        if goes_on { Ok(()) } else { Err(Stop::Cancelled) }
    }
}

fn cancelled() -> Error {
    Error::new(ErrorKind::Cancelled, "building the index was cancelled")
}
