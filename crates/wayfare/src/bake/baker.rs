//! A level that changes while the game runs, and knows which tiles are out of date.

use super::{
    Baked, Level, Settings,
    piece::{Piece, differing},
    rebake::{Job, Rebaked},
    recipe::Recipe,
    tiling::block_around,
};
use crate::{
    Error, Progress, Result,
    ids::{handles, stale},
    navmesh::NavMesh,
    sort::Sort,
};
use slotmap::SlotMap;
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
    sync::Arc,
};

handles! {
    /// Names a piece of the level in a [`Baker`].
    PieceId,
}

/// Keeps a navmesh in step with a level whose pieces come, change and go, by rebaking only the
/// tiles that they touch. Each piece is a [`Level`] of its own: the terrain, say, or one wall.
#[derive(Clone, Debug)]
pub struct Baker {
    recipe: Arc<Recipe>,
    /// Each with its place in the order of adding, which decides between floors at one height.
    pieces: SlotMap<PieceId, (u64, Arc<Piece>)>,
    /// Numbers pieces and jobs.
    clock: u64,
    changed: BTreeSet<[i32; 2]>,
    /// The job that each tile was last committed from, and the last whole bake.
    committed: BTreeMap<[i32; 2], u64>,
    baked: u64,
}

impl Baker {
    /// A level with nothing in it, to be baked with these settings.
    pub fn new(settings: &Settings) -> Result<Self> {
        let (pieces, changed, committed) = Default::default();
        Ok(Self {
            recipe: Arc::new(Recipe::new(settings)?),
            pieces,
            clock: 0,
            changed,
            committed,
            baked: 0,
        })
    }

    /// Adds a piece.
    pub fn add(&mut self, level: Level) -> Result<PieceId> {
        self.changed.extend(differing(&Level::new(), &level, self.recipe.influence())?);
        self.clock += 1;
        Ok(self.pieces.insert((self.clock, Arc::new(Piece::new(level, self.recipe.tiling)))))
    }

    /// Changes a piece. Triangles that keep their place and their order do not count as changed, so
    /// a crater in a large terrain costs only its own tiles.
    pub fn replace(&mut self, id: PieceId, level: Level) -> Result<()> {
        self.changed.extend(differing(self.piece(id)?, &level, self.recipe.influence())?);
        self.pieces[id].1 = Arc::new(Piece::new(level, self.recipe.tiling));
        Ok(())
    }

    /// Removes a piece.
    pub fn remove(&mut self, id: PieceId) -> Result<()> {
        self.replace(id, Level::new())?;
        self.pieces.remove(id);
        Ok(())
    }

    /// A piece, unless it has been removed.
    pub fn piece(&self, id: PieceId) -> Result<&Level> {
        self.pieces.get(id).map(|(_, piece)| &piece.level).ok_or_else(|| stale("piece"))
    }

    /// Bakes the whole level into a new navmesh, as [`Level::bake_with`] does.
    pub fn bake(&mut self, watch: impl Fn(Progress) -> ControlFlow<()> + Sync) -> Result<Baked> {
        let mut whole = Level::new();
        self.in_order(|_| true).iter().try_for_each(|piece| whole.append(&piece.level))?;
        let baked = whole.bake_with(&self.recipe.settings, watch)?;
        self.assume_baked();
        Ok(baked)
    }

    /// Forgets which tiles have changed, for a navmesh that was baked earlier from the same pieces
    /// and settings.
    pub fn assume_baked(&mut self) {
        self.changed.clear();
        self.committed.clear();
        self.baked = self.clock + 1;
    }

    /// A navmesh with no ground, to commit tiles to.
    pub fn empty_mesh(&self) -> Result<NavMesh<3>> {
        NavMesh::from_sectors(&self.recipe.sizes(), &[])
    }

    /// The key of the tile at a position. Tiles are squares in X and Z, counted from the origin.
    pub fn tile_at(&self, position: impl Into<[f32; 3]>) -> [i32; 2] {
        let [x, _, z] = position.into();
        [x, z].map(|at| (f64::from(at) / self.recipe.tiling.side).floor() as i32)
    }

    /// The tiles that have changed since they were last baked or given to a job.
    pub fn changed_tiles(&self) -> impl ExactSizeIterator<Item = [i32; 2]> {
        self.changed.iter().copied()
    }

    /// The work of rebaking all changed tiles from the level as it is now. It copies no geometry.
    /// If it is cancelled or fails, run it again, or give its tiles to [`job_for`](Self::job_for).
    pub fn job(&mut self) -> Job {
        let keys = std::mem::take(&mut self.changed);
        self.job_for(keys)
    }

    /// [`job`](Self::job) for some tiles, changed or not: those round the player, say.
    pub fn job_for(&mut self, keys: impl IntoIterator<Item = [i32; 2]>) -> Job {
        let keys: BTreeSet<[i32; 2]> = keys.into_iter().collect();
        keys.iter().for_each(|key| _ = self.changed.remove(key));
        let [low, high] = self.recipe.with_landings(block_around(keys.iter().copied()));
        let is_near = |piece: &Piece| {
            (0..2)
                .all(|axis| piece.block[0][axis] <= high[axis] && piece.block[1][axis] >= low[axis])
        };
        self.clock += 1;
        Job {
            recipe: Arc::clone(&self.recipe),
            pieces: self.in_order(is_near),
            keys,
            number: self.clock,
        }
    }

    /// Puts a job's tiles into a navmesh; its obstacles, areas and links apply to the new ground.
    /// Jobs may be committed in any order, since no tile replaces one from a later job.
    pub fn commit(&mut self, mesh: &mut NavMesh<3>, rebaked: &Rebaked) -> Result<()> {
        if !mesh.sizes().eq(self.recipe.sizes()) {
            return Err(Error::invalid("the navmesh was not baked for this baker's agents"));
        }
        for sector in rebaked.sectors() {
            let latest = self.committed.entry(sector.key).or_insert(self.baked);
            if *latest <= rebaked.number {
                mesh.insert_sector(sector)?;
                *latest = rebaked.number;
            }
        }
        Ok(())
    }

    /// Rebakes and commits the changed tiles at once.
    pub fn update(&mut self, mesh: &mut NavMesh<3>) -> Result<()> {
        let job = self.job();
        let outcome = job.run().and_then(|rebaked| self.commit(mesh, &rebaked));
        outcome.inspect_err(|_| self.changed.extend(job.tiles()))
    }

    fn in_order(&self, wanted: impl Fn(&Piece) -> bool) -> Vec<Arc<Piece>> {
        let mut pieces: Vec<_> = self.pieces.values().filter(|(_, piece)| wanted(piece)).collect();
        pieces.order_by_key(|(order, _)| order);
        pieces.into_iter().map(|(_, piece)| Arc::clone(piece)).collect()
    }
}
