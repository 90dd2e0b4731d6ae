//! Maps from the Tiled and LDtk editors.
//!
//! ```no_run
//! use wayfare_import::tiles::{Choices, ReadOptions, TileMap};
//!
//! let tiles = TileMap::read_tiled("town.tmx".as_ref(), &ReadOptions::default())?;
//! let map = tiles.to_terrain(&Choices::default())?;
//! let grid = map.to_grid()?;
//! let path = grid.find_path(map.numbering.to_grid([3, 4]), map.numbering.to_grid([20, 9]))?;
//! # Ok::<(), wayfare_import::Error>(())
//! ```

mod choices;
mod cover;
mod hints;
mod lattice;
mod ldtk;
mod level;
mod marks;
mod outline;
mod paint;
mod sheet;
mod tiled;

use std::path::Path;

pub use choices::Choices;
pub use ldtk::Levels;
pub use level::TileLevel;
pub use sheet::TileMap;

use crate::{Disk, Files, Result, text};

/// Which part of a file to read.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The only layers or groups to read; if empty, all.
    pub layers: Vec<String>,
    /// The levels of an LDtk project to read.
    pub levels: Levels,
    /// The tile property that holds a cost, if it has none of the usual names.
    pub cost_property: Option<String>,
}

impl ReadOptions {
    /// Whether to read a layer, given its name and those of the groups that it is in.
    fn includes<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> bool {
        let is_listed = |name: &str| self.layers.iter().any(|layer| marks::same(layer, name));
        self.layers.is_empty() || names.any(is_listed)
    }

    /// Refuses a listed layer that is not among `names`.
    fn check_layers(&self, names: &[&str]) -> Result<()> {
        let is_missing = |layer: &&String| !names.iter().any(|name| marks::same(layer, name));
        match self.layers.iter().find(is_missing) {
            Some(layer) => Err(crate::Error::new(format!("no layer {layer:?}, only {names:?}"))),
            None => Ok(()),
        }
    }
}

impl TileMap {
    /// Reads a Tiled map, in XML or JSON, with its tilesets and templates.
    pub fn read_tiled(file: &Path, options: &ReadOptions) -> Result<Self> {
        Self::read_tiled_in(&Disk, file, options)
    }

    /// [`read_tiled`](Self::read_tiled) for a map that is among `files`, as is all that it refers to.
    pub fn read_tiled_in(files: &dyn Files, file: &Path, options: &ReadOptions) -> Result<Self> {
        text::parse_in(files, file, |text| tiled::parse(text, files, folder(file), options))
    }

    /// Reads the IntGrid layers of an LDtk project.
    pub fn read_ldtk(file: &Path, options: &ReadOptions) -> Result<Self> {
        Self::read_ldtk_in(&Disk, file, options)
    }

    /// [`read_ldtk`](Self::read_ldtk) for a project that is among `files`, as are its levels.
    pub fn read_ldtk_in(files: &dyn Files, file: &Path, options: &ReadOptions) -> Result<Self> {
        text::parse_in(files, file, |text| ldtk::parse(text, files, folder(file), options))
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}
