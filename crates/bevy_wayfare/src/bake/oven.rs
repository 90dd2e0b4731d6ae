//! Starts each map's bakes, one at a time, and commits them.

use super::{
    BakeStatus, NavBake, Ovens,
    work::{Done, Edits, Ground, Work},
};
use crate::{Fault, MapEvent, MapEventKind, NavMap, events::Reports};
use bevy_ecs::{prelude::*, query::QueryData};
use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool, futures::check_ready};
use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering::Relaxed},
};
use wayfare::{
    Kind,
    bake::{Baked, Settings},
    navmesh::NavMesh,
};

pub(super) struct Oven {
    /// What the next bake is to take in.
    pub edits: Edits,
    pub awaits_meshes: bool,
    settings: Settings,
    stage: Stage,
    /// The map's navmesh is what the baker last made, so that changed tiles are enough.
    is_in_step: bool,
}

enum Stage {
    New,
    Idle(Box<Work>),
    /// Dropping this cancels the bake.
    Busy(Task<Done>, Arc<AtomicU32>),
    /// Its settings were refused.
    Broken,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Home {
    entity: Entity,
    status: &'static mut BakeStatus,
    mesh: Option<&'static mut NavMap<NavMesh<3>>>,
}

pub(super) fn tend(
    mut ovens: ResMut<Ovens>,
    mut homes: Query<Home>,
    mut arrivals: MessageWriter<MapEvent>,
    mut reports: Reports,
) {
    for mut home in &mut homes {
        let mut progress = None;
        if let Some(oven) = ovens.0.get_mut(&home.entity) {
            let (entity, kind) = (home.entity, oven.advance(&mut home, &mut reports));
            arrivals.write_batch(kind.map(|kind| MapEvent { entity, kind }));
            progress = oven.progress();
        }
        home.status.map_unchanged(|status| &mut status.progress).set_if_neq(progress);
    }
}

impl Oven {
    pub fn new(settings: Settings) -> Self {
        Self {
            edits: Edits::new(),
            awaits_meshes: false,
            settings,
            stage: Stage::New,
            is_in_step: false,
        }
    }

    pub fn is_new(&self) -> bool {
        matches!(self.stage, Stage::New)
    }

    pub fn bakes_with(&self, bake: &Ref<NavBake>) -> bool {
        !bake.is_changed() || self.settings == bake.0
    }

    fn progress(&self) -> Option<f32> {
        match &self.stage {
            Stage::Busy(_, share) => Some(f32::from_bits(share.load(Relaxed))),
            Stage::Idle(_) if !self.edits.is_empty() => Some(0.0),
            _ => None,
        }
    }

    fn advance(&mut self, home: &mut HomeItem, reports: &mut Reports) -> Option<MapEventKind> {
        if self.is_new() {
            let work = Work::new(&self.settings).map_err(|error| reports.fault(home.entity, error));
            self.stage = work.map_or(Stage::Broken, |work| Stage::Idle(Box::new(work)));
        }
        let Stage::Busy(task, _) = &mut self.stage else {
            self.start(home.mesh.is_none() || !self.is_in_step);
            return None;
        };
        let Done { mut work, refused, ground } = check_ready(task)?;
        refused.into_iter().for_each(|(source, error)| reports.fault(source, error));
        let outcome = ground.and_then(|ground| match (ground, &mut home.mesh) {
            (Ground::Whole(baked), _) => {
                replace(home, *baked, reports).map(|()| Some(MapEventKind::Baked))
            }
            (Ground::Tiles(tiles), Some(mesh)) if !tiles.sectors().is_empty() => {
                work.baker.commit(mesh, &tiles).map(|()| Some(MapEventKind::Rebaked))
            }
            (Ground::Tiles(_), _) => Ok(None),
        });
        (self.stage, self.is_in_step) = (Stage::Idle(Box::new(work)), outcome.is_ok());
        outcome.map_err(|error| reports.fault(home.entity, error)).ok()?
    }

    fn start(&mut self, is_whole: bool) {
        if self.edits.is_empty() || (is_whole && self.awaits_meshes) {
            return;
        }
        let Stage::Idle(work) = std::mem::replace(&mut self.stage, Stage::Broken) else { return };
        let (edits, progress) = (std::mem::take(&mut self.edits), Arc::default());
        let watched = Arc::downgrade(&progress);
        let pool = AsyncComputeTaskPool::get_or_init(TaskPool::default);
        let task = pool
            .spawn(async move { apart(pool.thread_num(), || work.run(edits, is_whole, &watched)) });
        self.stage = Stage::Busy(task, progress);
    }
}

/// Runs on threads of its own where there are any. On rayon's global pool, a crowd's step would
/// wait behind the whole bake.
fn apart<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// Gives a map a whole new navmesh, with the prices of its old one.
fn replace(
    home: &mut HomeItem,
    Baked { mut mesh, report }: Baked,
    reports: &mut Reports,
) -> wayfare::Result<()> {
    if let Some(old) = &home.mesh {
        let mut priced = (0..=Kind::MAX).filter(|&kind| old.cost(kind) != 1.0);
        priced.try_for_each(|kind| mesh.set_cost(kind, old.cost(kind)))?;
    }
    if report.areas.iter().all(|areas| areas.walkable == 0.0) {
        reports.fault(home.entity, Fault::NoGround(report.warnings.join(" ")));
    } else {
        report.warnings.iter().for_each(|warning| log::warn!("entity {}: {warning}", home.entity));
    }
    home.status.report = report;
    reports.commands.entity(home.entity).try_insert(NavMap(mesh));
    Ok(())
}
