//! Changing a grid's cells and prices, and telling what has changed.

use super::{Cell, Grid, GridPath, WALL};
use crate::{Change, Error, Kind, Result, Version};

impl Grid {
    /// Changes a cell, under any obstacle or area that lies on it. The next query sees it.
    pub fn set_kind(&mut self, cell: Cell, kind: Kind) -> Result<()> {
        self.locate("cell", cell)?;
        let shown = self.overlay.set_ground(cell, kind);
        if let Some(change) = self.show(cell, shown) {
            self.journal.record(change, shown.into(), ());
        }
        Ok(())
    }

    /// Prices a kind of terrain, from 0.001 to 1,000,000. Every kind starts at 1.
    pub fn set_cost(&mut self, kind: Kind, cost: f32) -> Result<()> {
        if kind == WALL {
            return Err(Error::invalid(format!("kind {WALL} is the wall, which has no cost")));
        }
        let change = Change::repricing(self.cost(kind), cost);
        if self.terrain.set_cost(kind, cost)? {
            self.journal.record(change, u64::from(cost.to_bits()) << 8 | u64::from(kind), ());
        }
        Ok(())
    }

    /// The grid's present state, to ask later what has changed.
    pub fn version(&self) -> Version {
        self.journal.version()
    }

    /// The changes since a version, oldest first. It is `None` if there have been over 1,024, or
    /// the version is another map's.
    pub fn changes_since(&self, version: Version) -> Option<impl Iterator<Item = &Change> + Clone> {
        self.journal.since(version)
    }

    /// Whether no edit may have blocked a path or made it dearer. An edit elsewhere may still have
    /// opened a better way. With no edit at all, it is one comparison.
    pub fn is_current(&self, path: &GridPath) -> bool {
        let Some(changes) = self.changes_since(path.version) else { return false };
        let at = |cell: &Cell| cell.map(|value| value as f32);
        let touches = |change: &Change| {
            let mut lines =
                path.cells.iter().zip(path.cells.iter().skip(1).chain(path.cells.last()));
            lines.any(|(from, to)| change.meets(at(from), at(to), path.reach))
        };
        !changes.filter(|change| change.closes).any(touches)
    }

    /// Makes queries see a kind in a cell, and gives the change if it is one.
    #[inline(always)]
    pub(super) fn show(&mut self, cell: Cell, kind: Kind) -> Option<Change> {
        let point = self.cells.lattice.point(cell)?;
        let old = std::mem::replace(&mut self.cells.kinds[self.cells.lattice.index(point)], kind);
        if old == kind {
            return None;
        }
        if let Some(indexed) = &mut self.indexed {
            indexed.note(point, [old, kind]);
        }
        self.terrain.recount(old, -1);
        self.terrain.recount(kind, 1);
        if old == WALL || kind == WALL {
            self.lanes.flip(&self.cells, point);
            self.islands.flip(&self.cells, point);
        }
        // A filter may price two terrains either way round.
        let bounds = [cell.map(|value| value as f32); 2];
        Some(Change { bounds, closes: old != WALL, opens: kind != WALL })
    }
}
