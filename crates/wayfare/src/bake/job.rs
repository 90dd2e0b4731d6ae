//! Bakes all tiles on all threads, and puts the navmesh together.

use super::{
    Agent, Areas, Level, Report, Settings,
    bins::Bins,
    links::Linker,
    report::Survey,
    tile::{BakedTile, Rules, TileBaker},
};
use crate::{
    Error, ErrorKind, Progress, Result,
    navmesh::{AgentSize, NavMesh, Sector},
};
use rayon::prelude::*;
use std::{
    cmp::Reverse,
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

/// A navmesh, and how it came about.
#[derive(Clone, Debug)]
pub struct Baked {
    /// With a layer for each agent. It may be empty, and then the report says why.
    pub mesh: NavMesh<3>,
    /// Areas and warnings.
    pub report: Report,
}

impl Level {
    /// Bakes a navmesh for one agent. It is an error, with the likely cause, if none of the level
    /// is walkable.
    pub fn bake(&self, agent: Agent) -> Result<NavMesh<3>> {
        let Baked { mesh, report } =
            self.bake_with(&agent.into(), |_| ControlFlow::Continue(()))?;
        if report.areas[0].walkable == 0.0 {
            return Err(Error::invalid(report.warnings.concat()));
        }
        Ok(mesh)
    }

    /// Bakes on the current rayon pool, with the same result on any number of threads.
    ///
    /// `watch` is called from those threads after each tile. If it breaks, the bake soon ends with
    /// [`ErrorKind::Cancelled`].
    pub fn bake_with(
        &self,
        settings: &Settings,
        watch: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Baked> {
        let rules = settings.rules()?;
        let survey = || rules.iter().map(|rules| Survey::new(self, rules)).collect::<Vec<_>>();
        let (bins, surveys) = rayon::join(|| Bins::new(self, &rules), survey);
        let bins = bins?;
        let mut tiles = bake_tiles(self, &bins, &rules, &watch)?.into_iter();
        let sector = |index| Sector { key: bins.tile(index).0, tiles: Vec::new() };
        let mut sectors: Vec<Sector<3>> = (0..bins.len()).map(sector).collect();
        let (mut sizes, mut rims, mut report) = (Vec::new(), Vec::new(), Report::default());
        for ((&agent, rules), survey) in settings.agents.iter().zip(&rules).zip(surveys) {
            let size = AgentSize {
                radius: agent.radius,
                height: agent.height,
                step: agent.step.max(rules.join_height()),
            };
            let mut areas = Areas::default();
            let mut rim = Vec::new();
            for (sector, baked) in sectors.iter_mut().zip(tiles.by_ref()) {
                areas.level += baked.level_area;
                areas.roomy += baked.roomy_area;
                areas.enclosed += baked.enclosed_area;
                areas.walkable += baked.area;
                sector.tiles.push(baked.tile);
                rim.push(baked.rim);
            }
            report.warnings.extend(survey.explain(agent, &areas));
            report.areas.push(areas);
            sizes.push(size);
            rims.push(rim);
        }
        report.warnings.dedup();
        let mut mesh = NavMesh::from_baked_sectors(&sizes, &sectors)?;
        if settings.drop_height > 0.0 || settings.jump_distance > 0.0 {
            let linker = Linker::new(self, settings);
            for (size, rim) in rims.iter().enumerate() {
                for (sector, rim) in sectors.iter_mut().zip(rim) {
                    sector.tiles[size].links = linker.links(&mesh, size, rules[size].cell, rim)?;
                    report.links += sector.tiles[size].links.len();
                }
            }
            mesh = mesh.with_tile_links(&sectors)?;
        }
        Ok(Baked { mesh, report })
    }
}

/// In order of agent and then of tile.
fn bake_tiles(
    level: &Level,
    bins: &Bins,
    rules: &[Rules],
    watch: &(dyn Fn(Progress) -> ControlFlow<()> + Sync),
) -> Result<Vec<BakedTile>> {
    let total = rules.len() * bins.len();
    // The fullest go first, so that no thread is left with one at the end.
    let mut jobs: Vec<usize> = (0..total).collect();
    jobs.sort_by_key(|job| Reverse(bins.tile(job % bins.len()).1.len()));
    let (taken, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let run = |baker: &mut TileBaker, job: usize| {
        let (tile, triangles) = bins.tile(job % bins.len());

        let baked = baker.bake(rules[job / bins.len()], tile, level, triangles)?;
        match watch(Progress { done: done.fetch_add(1, Relaxed) + 1, total }) {
            ControlFlow::Continue(()) => Ok((job, baked)),
            ControlFlow::Break(()) => {
                Err(Error::new(ErrorKind::Cancelled, "the bake was cancelled"))
            }
        }
    };
    let work = |_| {
        let mut baker = TileBaker::default();
        let mine = std::iter::from_fn(|| jobs.get(taken.fetch_add(1, Relaxed)));
        let baked = mine.map(|&job| run(&mut baker, job)).collect::<Result<Vec<_>>>();
        baked.inspect_err(|_| taken.store(total, Relaxed))
    };
    let workers = (0..rayon::current_num_threads().min(total)).into_par_iter();
    let shares = workers.map(work).collect::<Result<Vec<_>>>()?;
    let mut baked: Vec<_> = shares.into_iter().flatten().collect();
    baked.sort_unstable_by_key(|&(job, _)| job);
    Ok(baked.into_iter().map(|(_, tile)| tile).collect())
}
