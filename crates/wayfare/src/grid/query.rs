//! What can be asked of a grid, and what it answers.

use super::Cell;
use crate::{Filter, Status, Version};
use std::{fmt, sync::Arc};

/// Who is walking, and how to search. The default finds the cheapest path for a unit of one cell.
#[derive(Clone, Debug)]
pub struct GridQuery<'a> {
    /// The unit's own prices for terrain.
    pub filter: &'a Filter,
    /// How many cells wide the unit is: a square on squares, a hexagon on hexes. An even width
    /// reaches further right and down than left and up. The unit pays for the cell that it is on,
    /// and needs all that it covers to be passable.
    pub width: u32,
    /// Leave this alone unless you want to compare algorithms, or trade cost for speed.
    pub algorithm: Algorithm,
}

impl Default for GridQuery<'_> {
    fn default() -> Self {
        Self { filter: Filter::NONE, width: 1, algorithm: Algorithm::Fastest }
    }
}

/// How to search a grid.
#[derive(Clone, Default)]
pub enum Algorithm {
    /// The fastest exact algorithm for this grid and unit.
    #[default]
    Fastest,
    /// Textbook A*, with an admissible heuristic.
    AStar,
    /// Textbook Dijkstra.
    Dijkstra,
    /// A path that costs at most this many times the cheapest. The factor is at least 1.
    Bounded(f32),
    /// Textbook A* with your estimate of the cost from a cell to a goal. The path is the cheapest
    /// if the estimate is never too high.
    Heuristic(Arc<dyn Fn(Cell, Cell) -> f64 + Send + Sync>),
}

impl fmt::Debug for Algorithm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fastest => formatter.write_str("Fastest"),
            Self::AStar => formatter.write_str("AStar"),
            Self::Dijkstra => formatter.write_str("Dijkstra"),
            Self::Bounded(factor) => write!(formatter, "Bounded({factor})"),
            Self::Heuristic(_) => formatter.write_str("Heuristic(..)"),
        }
    }
}

/// A path on a grid.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GridPath {
    /// Whether it reaches the goal.
    pub status: Status,
    /// The sum of each step's length times the mean cost of its two cells.
    pub cost: f64,
    /// In cells.
    pub length: f64,
    /// Every cell from the start to the end, or only the corners once smoothed. Empty while the
    /// search is out of budget.
    pub cells: Vec<Cell>,
    pub(super) version: Version,
    /// A cell matters to the path if its centre is this near on both axes.
    pub(super) reach: f32,
}
