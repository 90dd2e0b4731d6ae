//! Grids from Moving AI maps, text and CSV files, and PNG masks.
//!
//! ```
//! let mut map = wayfare_import::grids::parse_text("..~.\n.#~.\n")?;
//! map.set_cost("~", Some(3.0));
//! let path = map.to_grid()?.find_path([0, 0], [3, 0])?;
//! assert_eq!(path.cost, 5.0);
//! # Ok::<(), wayfare_import::Error>(())
//! ```

mod mask;
mod moving_ai;
mod numbering;
mod outlines;
mod positions;
mod rows;
mod symbols;
mod terrain;

pub use mask::{parse_mask, read_mask};
pub use numbering::Numbering;
pub(crate) use numbering::{FARTHEST, Stagger};
pub use rows::{parse_text, parse_text_with, read_text};
pub(crate) use terrain::around;
pub use terrain::{Terrain, TerrainMap};
