//! Bakes a whole level, and puts the navmesh together.

use super::{Agent, Level, Report, Settings, bins::Bins, recipe::Recipe, report::Survey};
use crate::{Error, Progress, Result, navmesh::NavMesh, parallel};
use std::ops::ControlFlow;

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
    /// `watch` is called from those threads after each tile, and each tile's links. If it breaks, the bake soon ends with
    /// [`ErrorKind::Cancelled`](crate::ErrorKind::Cancelled).
    pub fn bake_with(
        &self,
        settings: &Settings,
        watch: impl Fn(Progress) -> ControlFlow<()> + Sync,
    ) -> Result<Baked> {
        let recipe = Recipe::new(settings)?;
        let survey = |rules| Survey::new(self, rules);
        let (bins, surveys) = parallel::pair(
            || Bins::new(self, &recipe.rules),
            || recipe.rules.iter().map(survey).collect::<Vec<_>>(),
        );
        let bins = bins?;
        let tally = recipe.tally([bins.len(); 2], &watch);
        let mut batch = recipe.bake(self, &bins, &tally)?;
        drop(bins);
        let mut mesh = NavMesh::from_baked_sectors(&recipe.sizes(), &batch.sectors)?;
        if recipe.has_links() {
            recipe.link(self, &mesh, &mut batch, usize::MAX, &tally)?;
            mesh = mesh.with_tile_links(&batch.sectors)?;
        }
        let tiles = batch.sectors.iter().flat_map(|sector| &sector.tiles);
        let links = tiles.map(|tile| tile.links.len()).sum();
        let agents = settings.agents.iter().zip(surveys).zip(&batch.areas);
        let explained = agents.flat_map(|((&agent, survey), areas)| survey.explain(agent, areas));
        let mut warnings: Vec<String> = explained.collect();
        warnings.dedup();
        Ok(Baked { mesh, report: Report { areas: batch.areas, links, warnings } })
    }
}
