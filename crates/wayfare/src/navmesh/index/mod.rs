//! A navmesh's index, and the calls that build it and use it.

mod build;
mod drift;
mod pockets;

pub(super) use build::{Survey, landing};
pub(super) use drift::Cause;

use super::{NavMesh, NavQuery, NavSearch, saved::SavedMesh};
use crate::{
    Error, Progress, Result, Status,
    batch::answer_rows,
    index::{Index, IndexSettings, Job},
};
use drift::Drift;
use serde::{Deserialize, Serialize};
use std::{ops::ControlFlow, sync::Arc};

/// What an [`Index`] holds for a navmesh.
#[derive(Debug)]
pub(super) struct Tables<const D: usize> {
    /// The mesh as it was, numbered as it is when it has been loaded. Paths are looked up on it, and
    /// then checked against what has changed.
    pub(super) base: NavMesh<D>,
    /// For each size; `None` where nothing would have made it faster.
    pub(super) surveys: Vec<Option<Survey>>,
}

/// An index that is in use on a mesh.
#[derive(Clone, Debug)]
pub(super) struct Indexed<const D: usize> {
    index: Index,
    pub(super) tables: Arc<Tables<D>>,
    pub(super) drift: Drift,
}

/// The order and types of these fields are part of the save format.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedIndex<const D: usize> {
    /// Unless it is the saved mesh itself.
    base: Option<SavedMesh<D>>,
    surveys: Vec<Option<Survey>>,
    drift: Drift,
}

impl<const D: usize> NavMesh<D> {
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
        let mut job = Job::new(settings.bytes(2 * self.nominal_bytes()), &watch);
        let is_affordable = job.hold(self.nominal_bytes()).is_ok();
        let base = is_affordable.then(|| Self::load_mesh(self.saved_mesh()).ok()).flatten();
        let mut surveys = vec![None; self.walkables.len()];
        for (size, survey) in surveys.iter_mut().enumerate() {
            if let Some(base) = &base {
                *survey = job.attempt(|job| Survey::new(base, size, job))?;
            }
        }
        job.finish()?;
        // An empty index shares the mesh's memory.
        let base = base.filter(|_| surveys.iter().any(Option::is_some));
        let base = base.unwrap_or_else(|| Self { indexed: None, ..self.clone() });
        Ok(Tables { base, surveys }.into_index())
    }

    /// Uses an index that was built for this mesh, or for a clone. This mesh may have been edited
    /// since; after more changes than [`changes_since`](Self::changes_since) remembers, the index
    /// is no help. Fails if it is for other sizes of agent or another kind of map.
    pub fn set_index(&mut self, index: Index) -> Result<()> {
        let tables = index.open::<Tables<D>>(&format!("a navmesh in {D}D"))?;
        if !tables.base.sizes().eq(self.sizes()) {
            return Err(Error::invalid("the index was built for other sizes of agent"));
        }
        self.indexed = Some(Indexed { index, drift: Drift::at(tables.base.version()), tables });
        self.follow_edits();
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
            drift.is_none() && tables.base.terrain.special_costs() == self.terrain.special_costs()
        })
    }

    /// The cost of the cheapest path for the first size of agent, or infinity if there is none.
    /// Fails as [`find_path`](Self::find_path) does.
    pub fn distance(&self, from: impl Into<[f32; D]>, to: impl Into<[f32; D]>) -> Result<f64> {
        NavSearch::new().distance(self, from, to, &NavQuery::default())
    }

    /// The [`distance`](Self::distance) from each start to each goal, in a row for each start. It
    /// uses all cores.
    pub fn distances(
        &self,
        from: &[[f32; D]],
        to: &[[f32; D]],
        query: &NavQuery,
    ) -> Result<Vec<f64>> {
        answer_rows(from, to.len(), |search: &mut NavSearch<D>, &from, row| {
            for (cost, &to) in row.iter_mut().zip(to) {
                *cost = search.distance(self, from, to, query)?;
            }
            Ok(())
        })
    }

    /// Tells the index of the changes that the journal has gained.
    pub(super) fn follow_edits(&mut self) {
        if let Some(mut indexed) = self.indexed.take() {
            indexed.drift.follow(&indexed.tables.base, self);
            self.indexed = Some(indexed);
        }
    }

    /// About what the mesh holds, counted alike on every machine.
    fn nominal_bytes(&self) -> usize {
        let each = self.walkables.iter().map(|walkable| {
            build::BYTES_A_POLYGON * walkable.ground.count as usize + walkable.ground.detail_bytes()
        });
        each.sum()
    }

    pub(super) fn saved_index(&self) -> Option<SavedIndex<D>> {
        self.indexed.as_ref().map(|Indexed { tables, drift, .. }| SavedIndex {
            base: (tables.base.version() != self.version()).then(|| tables.base.saved_mesh()),
            surveys: tables.surveys.clone(),
            drift: drift.clone(),
        })
    }

    pub(super) fn restore_index(&mut self, saved: SavedIndex<D>) -> Result<()> {
        let base = saved.base.map_or_else(|| Ok(self.clone()), Self::load_mesh)?;
        if saved.surveys.len() != base.walkables.len() {
            return Err(Error::invalid("the index does not fit its map"));
        }
        let pairs = saved.surveys.into_iter().zip(&base.walkables);
        let surveys =
            pairs.map(|(survey, walkable)| survey.map(|own| own.restore(walkable)).transpose());
        let surveys = surveys.collect::<Result<_>>()?;
        self.set_index(Tables { base, surveys }.into_index())?;
        self.indexed.iter_mut().for_each(|indexed| indexed.drift.clone_from(&saved.drift));
        self.follow_edits();
        Ok(())
    }
}

impl<const D: usize> NavSearch<D> {
    /// The cost of the cheapest path, or infinity if there is none. It fails as
    /// [`find_path`](Self::find_path) does, and ends any search in progress.
    pub fn distance(
        &mut self,
        mesh: &NavMesh<D>,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
        query: &NavQuery,
    ) -> Result<f64> {
        let query = NavQuery { height_tolerance: f32::INFINITY, ..*query };
        let path = self.find_path(mesh, from, to, &query)?;
        Ok(if path.status == Status::Complete { path.cost } else { f64::INFINITY })
    }
}

impl<const D: usize> Tables<D> {
    fn into_index(self) -> Index {
        let hubs: usize = self
            .surveys
            .iter()
            .flatten()
            .map(|survey| survey.hubs.bytes() + survey.pockets.bytes())
            .sum();
        let bytes = if hubs == 0 { 0 } else { hubs + self.base.nominal_bytes() };
        Index::new(self, bytes)
    }
}
