//! Copies of a grid for readers on other threads.

use super::{Grid, block::Block};
use crate::Change;

/// Replaying a cell costs about as much as copying this many.
const CELLS_A_REPLAY: usize = 1024;

impl Clone for Grid {
    fn clone(&self) -> Self {
        Self {
            terrain: self.terrain.clone(),
            journal: self.journal.clone(),
            overlay: self.overlay.clone(),
            cells: self.cells.clone(),
            lanes: self.lanes.clone(),
            islands: self.islands.clone(),
            indexed: self.indexed.clone(),
            ..*self
        }
    }

    /// Brings an earlier clone of `source` up to date by copying only the cells that have changed.
    fn clone_from(&mut self, source: &Self) {
        let blocks = source.changes_since(self.version()).map(|changes| {
            let local = changes.filter(|change| change.bounds != Change::EVERYWHERE);
            local.map(|change| Block::around(change, 0))
        });
        let most = source.cells.kinds.len() / CELLS_A_REPLAY;
        let Some(blocks) = blocks
            .filter(|all| all.clone().flat_map(Block::cells).nth(most).is_none())
            .filter(|_| self.placement() == source.placement())
        else {
            return *self = source.clone();
        };
        for cell in blocks.flat_map(Block::cells) {
            source.kind(cell).and_then(|kind| self.show(cell, kind));
        }
        self.cells.fences.clone_from(&source.cells.fences);
        self.indexed.clone_from(&source.indexed);
        self.terrain.clone_from(&source.terrain);
        self.journal.clone_from(&source.journal);
        self.overlay.clone_from(&source.overlay);
    }
}
