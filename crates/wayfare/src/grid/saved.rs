//! A grid as plain data. The order and types of these fields are part of the save format.

use super::{Cell, Grid, Moves, index::SavedIndex, map::checked_area, overlay::Shapes};
use crate::{Error, Kind, Result, journal::Journal};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    size: [u32; 2],
    moves: u8,
    origin: [f32; 2],
    spacing: [f32; 2],
    cells: SavedCells,
    shapes: Shapes,
    journal: Journal,
    index: Option<SavedIndex>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCells {
    /// The kinds that do not cost 1.
    costs: Vec<(Kind, f32)>,
    /// Runs of cells of one kind, in reading order.
    runs: Vec<(Kind, u32)>,
    fences: Vec<[Cell; 2]>,
}

impl Grid {
    pub(crate) fn to_saved(&self) -> Saved {
        let (origin, spacing) = self.placement();
        Saved {
            size: [self.width(), self.height()],
            moves: self.moves().number(),
            origin,
            spacing,
            cells: self.saved_cells(),
            shapes: self.overlay.shapes.clone(),
            journal: self.journal.to_saved(),
            index: self.saved_index(),
        }
    }

    pub(super) fn saved_cells(&self) -> SavedCells {
        let mut runs: Vec<(Kind, u32)> = Vec::new();
        let rows = (0..self.height() as i32).map(|y| (0..self.width() as i32).map(move |x| [x, y]));
        for kind in rows.flatten().filter_map(|cell| self.ground(cell)) {
            match runs.last_mut() {
                Some((last, count)) if *last == kind => *count += 1,
                _ => runs.push((kind, 1)),
            }
        }
        SavedCells { costs: self.terrain.special_costs(), runs, fences: self.fences().collect() }
    }

    pub(crate) fn from_saved(saved: Saved) -> Result<Self> {
        let Saved { size, moves, origin, spacing, cells, shapes, journal, index } = saved;
        let moves = *Moves::ALL
            .get(usize::from(moves))
            .ok_or_else(|| Error::invalid("the grid's moves are unknown"))?;
        let mut grid = cells.to_grid((size, moves))?;
        grid.place(origin, spacing)?;
        grid.restore_shapes(shapes)?;
        grid.journal = journal;
        index.map(|index| grid.restore_index(index)).transpose()?;
        Ok(grid)
    }
}

impl SavedCells {
    pub fn to_grid(&self, ([width, height], moves): ([u32; 2], Moves)) -> Result<Grid> {
        let area = checked_area(width, height)?;
        if self.runs.iter().map(|run| u64::from(run.1)).sum::<u64>() != area as u64 {
            return Err(Error::invalid("the grid's cells do not fill it"));
        }
        let mut kinds = Vec::with_capacity(area);
        for &(kind, count) in &self.runs {
            kinds.resize(kinds.len() + count as usize, kind);
        }
        let mut grid = Grid::from_kinds(width, height, moves, &kinds)?;
        grid.set_fences(&self.fences)?;
        self.costs.iter().try_for_each(|&(kind, cost)| grid.set_cost(kind, cost))?;
        Ok(grid)
    }
}
