//! Square and hex grids.
//!
//! ```
//! use wayfare::grid::{Grid, Moves, WALL};
//!
//! let mut grid = Grid::new(3, 3, Moves::Four)?;
//! grid.set_kind([1, 0], WALL)?;
//! let path = grid.find_path([0, 0], [2, 0])?;
//! assert_eq!(path.cells, [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]]);
//! # Ok::<(), wayfare::Error>(())
//! ```

mod bits;
mod block;
mod bridges;
mod cells;
mod chunk;
mod disc;
mod edits;
mod engine;
mod fences;
mod field;
mod finder;
mod frame;
mod index;
mod islands;
mod jumps;
mod lanes;
mod lattice;
mod map;
mod moves;
mod nearest;
mod outline;
mod overlay;
mod plane;
mod probe;
mod pull;
mod query;
mod race;
mod raster;
mod regions;
mod rules;
mod saved;
mod sight;
mod smooth;
mod snapshot;
mod steps;
mod targets;
mod unit;
mod walker;

pub use field::Field;
pub use finder::GridSearch;
pub use map::{FLOOR, Grid, MAX_SIDE, WALL};
pub use moves::{Cell, HexLayout, Moves};
pub use query::{Algorithm, GridPath, GridQuery};
pub use sight::GridSight;
pub use unit::MAX_WIDTH;
