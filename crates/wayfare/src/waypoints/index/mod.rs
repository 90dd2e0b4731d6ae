//! A graph's index, and the calls that build it and use it.

mod build;
mod drift;
mod shortcut;

pub(super) use shortcut::Shortcut;

use super::{End, Graph, GraphQuery, GraphSearch, LinkId, WaypointId};
use crate::{
    Error, Progress, Result,
    batch::answer_rows,
    index::{Hubs, Index, IndexSettings, Job},
};
use drift::Drift;
use serde::{Deserialize, Serialize};
use std::{ops::ControlFlow, sync::Arc};

/// What an [`Index`] holds for a graph: `None` if nothing would have made it faster.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tables(Option<Survey>);

/// The order and types of these fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Survey {
    /// Tells a suspended search whether these are the tables that it began with.
    stamp: u64,
    /// Ends that are nearer than this to each other are searched between.
    near: f64,
    /// What each kind cost.
    prices: Vec<f32>,
    /// By the index's own number for it.
    waypoints: Vec<WaypointId>,
    /// By slot, a hash of each open link as it was; otherwise 0.
    links: Vec<u64>,
    hubs: Hubs,
}

/// An index that is in use on a graph.
#[derive(Clone, Debug)]
pub(super) struct Indexed {
    index: Index,
    tables: Arc<Tables>,
    drift: Drift,
}

impl<const D: usize> Graph<D> {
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
        let mut job = Job::new(settings.bytes(self.memory_bytes()), &watch);
        let survey = job.attempt(|job| Survey::new(self, job))?;
        job.finish()?;
        Ok(Tables(survey).into_index())
    }

    /// Uses an index that was built for this graph, or for a clone. Either may have been edited
    /// since. Fails if it is for another kind of map.
    pub fn set_index(&mut self, index: Index) -> Result<()> {
        let tables = index.open::<Tables>("a waypoint graph")?;
        let drift = tables.0.as_ref().map(|survey| Drift::between(survey, self));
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
        let is_fresh = |(survey, drift): (&Survey, &Drift)| {
            let is_as_dear = |kind| self.cost(kind) == survey.prices[usize::from(kind)];
            drift.is_none() && self.terrain.in_use().all(is_as_dear)
        };
        self.indexed.is_some() && self.survey().is_none_or(is_fresh)
    }

    /// The cost of the cheapest path, or infinity if there is none. Fails as
    /// [`find_path`](Self::find_path) does.
    pub fn distance(&self, from: impl Into<End<D>>, to: impl Into<End<D>>) -> Result<f64> {
        GraphSearch::new().distance(self, from, to, &GraphQuery::default())
    }

    /// The [`distance`](Self::distance) from each start to each goal, in a row for each start. It
    /// uses all cores.
    pub fn distances<E: Into<End<D>> + Copy + Sync>(
        &self,
        from: &[E],
        to: &[E],
        query: &GraphQuery<D>,
    ) -> Result<Vec<f64>> {
        answer_rows(from, to.len(), |search: &mut GraphSearch<D>, &from, row| {
            let mut places = row.iter_mut().zip(to);
            places.try_for_each(|(cost, &to)| {
                search.distance(self, from, to, query).map(|found| *cost = found)
            })
        })
    }

    #[inline(always)]
    fn survey(&self) -> Option<(&Survey, &Drift)> {
        let Indexed { tables, drift, .. } = self.indexed.as_ref()?;
        Some((tables.0.as_ref()?, drift))
    }

    /// Tells the index of a link that has changed, or is gone.
    pub(super) fn note_link(&mut self, id: LinkId, exists: bool) {
        if let Some(Indexed { tables, drift, .. }) = &mut self.indexed
            && let Some(survey) = &tables.0
        {
            drift.note(survey, id, exists.then(|| self.store.edges(id)));
        }
    }

    pub(super) fn saved_index(&self) -> Option<Tables> {
        self.indexed.as_ref().map(|indexed| Tables::clone(&indexed.tables))
    }

    pub(super) fn restore_index(&mut self, Tables(survey): Tables) -> Result<()> {
        let restore = |survey: Survey| {
            let is_price = |&price: &f32| crate::filter::checked_cost(0, price).is_ok();
            if survey.prices.len() != 256 || !survey.prices.iter().all(is_price) {
                return Err(Error::invalid("the index's prices are out of range"));
            }
            // Every path is checked against the links as it is written out.
            let hubs = survey.hubs.restore(survey.waypoints.len(), |_| true)?;
            Ok(Survey { hubs, ..survey })
        };
        self.set_index(Tables(survey.map(restore).transpose()?).into_index())
    }
}

impl Tables {
    fn into_index(self) -> Index {
        let bytes = self.0.as_ref().map_or(0, |survey| {
            Survey::own_bytes(survey.waypoints.len(), survey.links.len()) + survey.hubs.bytes()
        });
        Index::new(self, bytes)
    }
}

impl Survey {
    /// All but the hubs, with what a graph keeps to follow its edits.
    fn own_bytes(waypoints: usize, link_slots: usize) -> usize {
        1024 + 16 * waypoints + 9 * link_slots
    }
}
