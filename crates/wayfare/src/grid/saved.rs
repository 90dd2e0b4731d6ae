//! A grid as plain data. The order and types of these fields are part of the save format.

use super::{Grid, Moves, map::checked_area, overlay::Shapes};
use crate::{Error, Kind, Result, journal::Journal};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    size: [u32; 2],
    moves: u8,
    origin: [f32; 2],
    spacing: [f32; 2],
    /// The kinds that do not cost 1.
    costs: Vec<(Kind, f32)>,
    /// Runs of cells of one kind, in reading order.
    runs: Vec<(Kind, u32)>,
    shapes: Shapes,
    journal: Journal,
}

impl Grid {
    pub(crate) fn to_saved(&self) -> Saved {
        let mut runs: Vec<(Kind, u32)> = Vec::new();
        let rows = (0..self.height() as i32).map(|y| (0..self.width() as i32).map(move |x| [x, y]));
        for kind in rows.flatten().filter_map(|cell| self.ground(cell)) {
            match runs.last_mut() {
                Some((last, count)) if *last == kind => *count += 1,
                _ => runs.push((kind, 1)),
            }
        }
        let costs = self.terrain.special_costs();
        let (origin, spacing) = self.placement();
        Saved {
            size: [self.width(), self.height()],
            moves: self.moves().number(),
            origin,
            spacing,
            costs,
            runs,
            shapes: self.overlay.shapes.clone(),
            journal: self.journal.to_saved(),
        }
    }

    pub(crate) fn from_saved(saved: Saved) -> Result<Self> {
        let Saved { size: [width, height], moves, origin, spacing, costs, runs, shapes, journal } =
            saved;
        let moves = *Moves::ALL
            .get(usize::from(moves))
            .ok_or_else(|| Error::invalid("the grid's moves are unknown"))?;
        let area = checked_area(width, height)?;
        if runs.iter().map(|run| u64::from(run.1)).sum::<u64>() != area as u64 {
            return Err(Error::invalid("the grid's cells do not fill it"));
        }
        let mut kinds = Vec::with_capacity(area);
        runs.iter().for_each(|&(kind, count)| kinds.resize(kinds.len() + count as usize, kind));
        let mut grid = Self::from_kinds(width, height, moves, &kinds)?;
        grid.place(origin, spacing)?;
        costs.into_iter().try_for_each(|(kind, cost)| grid.set_cost(kind, cost))?;
        grid.restore_shapes(shapes)?;
        grid.journal = journal;
        Ok(grid)
    }
}
