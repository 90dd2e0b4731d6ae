//! Checked settings, and baking some tiles by them on all threads.

use super::{
    Agent, Areas, Level, Settings,
    bins::Bins,
    links::{self, Linker},
    tile::{BakedTile, Rules, TileBaker},
    tiling::{Block, Tiling},
};
use crate::{
    Error, ErrorKind, Progress, Result,
    navmesh::{AgentSize, NavMesh, Sector},
    parallel,
    sort::Sort,
};
use std::{
    cmp::Reverse,
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

#[derive(Debug)]
pub(super) struct Recipe {
    pub(super) settings: Settings,
    /// For each agent.
    pub(super) rules: Vec<Rules>,
    pub(super) tiling: Tiling,
    /// How far a generated link can lead; 0 if there are none.
    leap: f64,
}

/// Counts the steps of a bake for whoever watches it: each tile, and then each tile's links.
pub(super) struct Tally<'a> {
    watch: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync),
    done: AtomicUsize,
    total: usize,
}

impl Tally<'_> {
    fn step(&self) -> Result<()> {
        let progress = Progress { done: self.done.fetch_add(1, Relaxed) + 1, total: self.total };
        match (self.watch)(progress) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => {
                Err(Error::new(ErrorKind::Cancelled, "the bake was cancelled"))
            }
        }
    }
}

/// Baked tiles, in the order of their bins, with no links yet.
pub(super) struct Batch {
    pub(super) sectors: Vec<Sector<3>>,
    /// For each agent.
    pub(super) areas: Vec<Areas>,
    /// For each agent and sector, the sides that face a wall or a drop.
    rims: Vec<Vec<Vec<[[f32; 3]; 2]>>>,
}

impl Recipe {
    pub(super) fn new(settings: &Settings) -> Result<Self> {
        let rules = settings.rules()?;
        let leap = |(agent, rules): (&Agent, &Rules)| links::furthest(settings, agent, rules.cell);
        let leap = settings.agents.iter().zip(&rules).map(leap).fold(0.0, f64::max);
        Ok(Self { settings: settings.clone(), tiling: Tiling::new(&rules), rules, leap })
    }

    pub(super) fn sizes(&self) -> Vec<AgentSize> {
        let size = |(&Agent { radius, height, step, .. }, rules): (&Agent, &Rules)| AgentSize {
            radius,
            height,
            step: step.max(rules.join_height()),
        };
        self.settings.agents.iter().zip(&self.rules).map(size).collect()
    }

    pub(super) fn has_links(&self) -> bool {
        self.leap > 0.0
    }

    /// The tiling by which a triangle affects a tile's polygons or its links.
    pub(super) fn influence(&self) -> Tiling {
        Tiling { margin: self.tiling.margin + self.leap, ..self.tiling }
    }

    /// A block and the tiles in which its links can land.
    pub(super) fn with_landings(&self, [first, last]: Block) -> Block {
        let rings = (self.leap / self.tiling.side).ceil() as i32;
        [first.map(|tile| tile.saturating_sub(rings)), last.map(|tile| tile.saturating_add(rings))]
    }

    /// For baking so many tiles, of which the first `linked` get links.
    pub(super) fn tally<'a>(
        &self,
        [tiles, linked]: [usize; 2],
        watch: &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync),
    ) -> Tally<'a> {
        let steps = tiles + if self.has_links() { linked } else { 0 };
        Tally { watch, done: AtomicUsize::new(0), total: self.rules.len() * steps }
    }

    pub(super) fn bake(&self, level: &Level, bins: &Bins, tally: &Tally) -> Result<Batch> {
        let mut tiles = bake_tiles(level, bins, &self.rules, tally)?.into_iter();
        let sector = |index| Sector { key: bins.tile(index).0, tiles: Vec::new() };
        let mut batch = Batch {
            sectors: (0..bins.len()).map(sector).collect(),
            areas: Vec::new(),
            rims: Vec::new(),
        };
        for _ in &self.rules {
            let (mut areas, mut rims) = (Areas::default(), Vec::new());
            for (sector, baked) in batch.sectors.iter_mut().zip(tiles.by_ref()) {
                areas.level += baked.level_area;
                areas.roomy += baked.roomy_area;
                areas.enclosed += baked.enclosed_area;
                areas.walkable += baked.area;
                sector.tiles.push(baked.tile);
                rims.push(baked.rim);
            }
            batch.areas.push(areas);
            batch.rims.push(rims);
        }
        Ok(batch)
    }

    /// Gives the first `count` sectors the links that lead from them onto `mesh`.
    pub(super) fn link(
        &self,
        level: &Level,
        mesh: &NavMesh<3>,
        batch: &mut Batch,
        count: usize,
        tally: &Tally,
    ) -> Result<()> {
        let linker = Linker::new(level, &self.settings);
        for (size, rims) in batch.rims.iter().enumerate() {
            for (sector, rim) in batch.sectors.iter_mut().zip(rims).take(count) {
                sector.tiles[size].links = linker.links(mesh, size, self.rules[size].cell, rim)?;
                tally.step()?;
            }
        }
        Ok(())
    }
}

/// In order of agent and then of tile.
fn bake_tiles(
    level: &Level,
    bins: &Bins,
    rules: &[Rules],
    tally: &Tally,
) -> Result<Vec<BakedTile>> {
    let total = rules.len() * bins.len();
    // The fullest go first, so that no thread is left with one at the end.
    let mut jobs: Vec<usize> = (0..total).collect();
    jobs.order_stably_by_key(|job| Reverse(bins.tile(job % bins.len()).1.len()));
    let taken = AtomicUsize::new(0);
    let run = |baker: &mut TileBaker, job: usize| {
        let (tile, triangles) = bins.tile(job % bins.len());
        let baked = baker.bake(rules[job / bins.len()], tile, level, triangles)?;
        tally.step().map(|()| (job, baked))
    };
    let work = |_| {
        let mut baker = TileBaker::default();
        let mine = std::iter::from_fn(|| jobs.get(taken.fetch_add(1, Relaxed)));
        let baked = mine.map(|&job| run(&mut baker, job)).collect::<Result<Vec<_>>>();
        baked.inspect_err(|_| taken.store(total, Relaxed))
    };
    let mut baked = Vec::new();
    for share in parallel::map(parallel::threads().min(total), &work) {
        baked.append(&mut share?);
    }
    baked.order_stably_by_key(|&(job, _)| job);
    Ok(baked.into_iter().map(|(_, tile)| tile).collect())
}
