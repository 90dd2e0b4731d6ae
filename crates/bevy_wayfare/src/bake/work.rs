//! All of a bake that runs off the main thread.

use super::{NavSource, triangles::Triangles};
use bevy_ecs::entity::Entity;
use bevy_math::{Affine3A, Mat4};
use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{
        Arc, Weak,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};
use wayfare::{
    Error, Progress, Result,
    bake::{Baked, Baker, Level, PieceId, Rebaked, Settings, Shape, Surface},
};

/// A mesh in its place.
#[derive(Clone)]
pub(super) struct Piece {
    pub entity: Entity,
    pub triangles: Arc<Triangles>,
    pub pose: Affine3A,
    pub source: NavSource,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.triangles, &other.triangles)
            && (self.pose, self.source) == (other.pose, other.source)
    }
}

impl Piece {
    fn level(&self) -> Result<Level> {
        let shape =
            Shape::Mesh { vertices: &self.triangles.vertices, triangles: &self.triangles.corners };
        let mut level = Level::new();
        level.add(shape, Mat4::from(self.pose).to_cols_array_2d().into())?.fill(
            match self.source {
                NavSource::Ground(kind) => Surface::Ground(kind),
                NavSource::Obstacle => Surface::Obstacle,
            },
        );
        Ok(level)
    }
}

/// What each source, by its number, has become. `None` is one that has gone.
pub(super) type Edits = BTreeMap<u64, Option<Piece>>;

/// The level as the baker knows it. It travels to the task and back.
pub(super) struct Work {
    pub baker: Baker,
    pieces: BTreeMap<u64, PieceId>,
}

pub(super) enum Ground {
    Whole(Box<Baked>),
    Tiles(Rebaked),
}

pub(super) struct Done {
    pub work: Work,
    /// Sources that were left as they had been.
    pub refused: Vec<(Entity, Error)>,
    pub ground: Result<Ground>,
}

impl Work {
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self { baker: Baker::new(settings)?, pieces: BTreeMap::new() })
    }

    /// Stores the bits of the share that is done in `progress`, and stops once nobody holds that.
    pub fn run(mut self, edits: Edits, is_whole: bool, progress: &Weak<AtomicU32>) -> Done {
        let mut refused = Vec::new();
        for (number, piece) in edits {
            if let (Err(error), Some(piece)) = (self.edit(number, piece.as_ref()), piece) {
                refused.push((piece.entity, error));
            }
        }
        let watch = |Progress { done, total }| match progress.upgrade() {
            Some(share) => ControlFlow::Continue(
                _ = share.fetch_max((done as f32 / total.max(1) as f32).to_bits(), Relaxed),
            ),
            None => ControlFlow::Break(()),
        };
        let ground = if is_whole {
            self.baker.bake(watch).map(|baked| Ground::Whole(Box::new(baked)))
        } else {
            self.baker.job().run_with(watch).map(Ground::Tiles)
        };
        Done { work: self, refused, ground }
    }

    fn edit(&mut self, number: u64, piece: Option<&Piece>) -> Result<()> {
        match (self.pieces.get(&number), piece) {
            (Some(&id), Some(piece)) => self.baker.replace(id, piece.level()?)?,
            (None, Some(piece)) => _ = self.pieces.insert(number, self.baker.add(piece.level()?)?),
            (_, None) => self.pieces.remove(&number).map_or(Ok(()), |id| self.baker.remove(id))?,
        }
        Ok(())
    }
}
