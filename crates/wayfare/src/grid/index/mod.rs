//! A grid's index, and the calls that build it and use it.

mod build;
mod corners;
mod distances;
mod drift;
mod guide;
mod numbering;
mod saved;
mod shortcut;
mod trials;

pub(super) use guide::{Guided, Guiding};
pub(super) use saved::SavedIndex;
pub(super) use shortcut::Shortcut;

use super::{Grid, Moves};
use crate::{
    Error, Kind, Progress, Result, Version,
    index::{Hubs, Index, IndexSettings, Job, fields::Fields},
};
use drift::Drift;
use numbering::{Numbering, Tiles};
use std::{ops::ControlFlow, sync::Arc};

/// Tells a suspended search whether a grid has the tables that it began with: the version of
/// their base, and their size.
type Stamp = (Version, usize);

/// What an [`Index`] holds for a grid.
struct Tables {
    shape: ([u32; 2], Moves),
    stamp: Stamp,
    /// `None` if nothing would have made the grid faster.
    survey: Option<Survey>,
}

struct Survey {
    /// The grid as it was, with its obstacles and areas as plain cells.
    base: Grid,
    method: Method,
    /// Ends that are fewer straight moves apart than this are searched between.
    near: f64,
}

enum Method {
    /// On ground of one price: hubs on the cells where a path can turn round a wall.
    Corners(Numbering, Hubs),
    /// Hubs on all open cells.
    Cells(Numbering, Hubs),
    /// Landmarks, which guide a search.
    Fields(Tiles, Fields),
}

/// An index that is in use on a grid.
#[derive(Clone)]
pub(super) struct Indexed {
    index: Index,
    tables: Arc<Tables>,
    drift: Drift,
}

impl Indexed {
    /// Follows a cell that has changed from one kind to another.
    #[inline(never)]
    pub fn note(&mut self, point: super::lattice::Point, kinds: [Kind; 2]) {
        if let Some(survey) = &self.tables.survey {
            self.drift.note(&survey.base, point, kinds);
        }
    }
}

impl Grid {
    /// Builds an index with the default settings, on all cores, and uses it from now on.
    pub fn precompute(&mut self) {
        let index = self.build_index(&IndexSettings::default(), |_| ControlFlow::Continue(()));
        index.and_then(|index| self.set_index(index)).expect("nothing cancels it, and it fits");
    }

    /// Builds an index on the current rayon pool, the same on any number of threads. If `watch`
    /// breaks, it soon fails with [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn build_index(
        &self,
        settings: &IndexSettings,
        watch: impl Fn(Progress) -> ControlFlow<()>,
    ) -> Result<Index> {
        let mut job = Job::new(settings.bytes(4 * self.cell_count()), &watch);
        let survey = Survey::new(self, &mut job)?;
        job.finish()?;
        Ok(self.index_of(survey))
    }

    /// Uses an index that was built for this grid, or for a clone. Either may have been edited
    /// since. Fails if it is for another size, other fences or another kind of map.
    pub fn set_index(&mut self, index: Index) -> Result<()> {
        let tables = index.open::<Tables>("a grid")?;
        if tables.shape != self.shape() {
            return Err(Error::invalid("the index was built for a grid of another size or moves"));
        }
        if tables.survey.as_ref().is_some_and(|own| own.base.cells.fences != self.cells.fences) {
            return Err(Error::invalid("the index was built for a grid with other fences"));
        }
        let drift = tables.survey.as_ref().map(|survey| Drift::between(&survey.base, self));
        self.indexed = Some(Indexed { index, tables, drift: drift.unwrap_or_default() });
        Ok(())
    }

    /// Drops the index.
    pub fn clear_index(&mut self) {
        self.indexed = None;
    }

    /// The index in use.
    pub fn index(&self) -> Option<&Index> {
        self.indexed.as_ref().map(|indexed| &indexed.index)
    }

    /// Whether there is an index, and no edit since its building has cost it any speed.
    pub fn is_index_fresh(&self) -> bool {
        self.indexed.as_ref().is_some_and(|Indexed { tables, drift, .. }| {
            tables.survey.as_ref().is_none_or(|Survey { base, .. }| {
                let price = build::capped_prices(self);
                drift.is_none() && self.kinds_in_use().all(|kind| price(kind) == base.cost(kind))
            })
        })
    }

    fn index_of(&self, survey: Option<Survey>) -> Index {
        let stamp = survey.as_ref().map(|survey| (survey.base.version(), survey.bytes()));
        let stamp = stamp.unwrap_or_default();
        Index::new(Tables { shape: self.shape(), stamp, survey }, stamp.1)
    }

    fn index_stamp(&self) -> Option<Stamp> {
        self.indexed.as_ref().map(|indexed| indexed.tables.stamp)
    }

    fn shape(&self) -> ([u32; 2], Moves) {
        ([self.width(), self.height()], self.moves())
    }
}

impl Survey {
    /// The most that a grid with no overlay holds, counted alike on every machine.
    fn base_bytes(base: &Grid) -> usize {
        base.cells.kinds.len() + base.lanes.memory_bytes() + base.cell_count() + 8192
    }

    fn bytes(&self) -> usize {
        Self::base_bytes(&self.base)
            + match &self.method {
                Method::Corners(numbering, hubs) | Method::Cells(numbering, hubs) => {
                    numbering.bytes() + hubs.bytes()
                }
                Method::Fields(tiles, fields) => tiles.bytes() + fields.bytes(),
            }
    }
}
