//! Baking some tiles of a changing level, away from the game's thread.

use super::{
    Level,
    bins::Bins,
    piece::{Piece, holds_any},
    recipe::Recipe,
    tiling::{block_around, tiles_of},
};
use crate::{
    Progress, Result,
    navmesh::{NavMesh, Sector},
};
use std::{collections::BTreeSet, ops::ControlFlow, sync::Arc};

/// Some tiles to bake, from a [`Baker`](super::Baker)'s level as it was when the job was made. It
/// can be sent to any thread.
#[derive(Clone, Debug)]
pub struct Job {
    pub(super) recipe: Arc<Recipe>,
    pub(super) pieces: Vec<Arc<Piece>>,
    pub(super) keys: BTreeSet<[i32; 2]>,
    /// Later jobs have higher numbers.
    pub(super) number: u64,
}

/// What a [`Job`] has baked, for [`Baker::commit`](super::Baker::commit).
#[derive(Clone, Debug)]
pub struct Rebaked {
    sectors: Vec<Sector<3>>,
    pub(super) number: u64,
}

impl Rebaked {
    /// One for each of the job's tiles. It is empty where nothing is walkable.
    pub fn sectors(&self) -> &[Sector<3>] {
        &self.sectors
    }
}

impl Job {
    /// The keys of its tiles.
    pub fn tiles(&self) -> impl ExactSizeIterator<Item = [i32; 2]> {
        self.keys.iter().copied()
    }

    /// Bakes them on the current rayon pool.
    pub fn run(&self) -> Result<Rebaked> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// [`run`](Self::run) with progress and cancelling, as in [`Level::bake_with`].
    pub fn run_with(&self, watch: impl Fn(Progress) -> ControlFlow<()> + Sync) -> Result<Rebaked> {
        let Self { recipe, keys, .. } = self;
        let needed: BTreeSet<[i32; 2]> =
            self.tiles().flat_map(|key| tiles_of(recipe.with_landings([key; 2]))).collect();
        let level = self.gather(&Vec::from_iter(needed.iter().copied()));
        let own_first: Vec<[i32; 2]> =
            keys.iter().chain(needed.difference(keys)).copied().collect();
        let tally = recipe.tally([needed.len(), keys.len()], &watch);
        let mut batch =
            recipe.bake(&level, &Bins::of_tiles(&own_first, &level, recipe.tiling)?, &tally)?;
        if recipe.has_links() {
            let mesh = NavMesh::from_baked_sectors(&recipe.sizes(), &batch.sectors)?;
            recipe.link(&level, &mesh, &mut batch, keys.len(), &tally)?;
        }
        batch.sectors.truncate(keys.len());
        Ok(Rebaked { sectors: batch.sectors, number: self.number })
    }

    /// The geometry round some sorted tiles.
    fn gather(&self, tiles: &[[i32; 2]]) -> Level {
        let (mut level, all) = (Level::new(), block_around(tiles.iter().copied()));
        for piece in &self.pieces {
            piece.gather(|block| holds_any(block, tiles, all), self.recipe.tiling, &mut level);
        }
        level
    }
}
