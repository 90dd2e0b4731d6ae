//! A tile map, whichever editor it came from.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;

use wayfare::grid::Cell;

use super::lattice::{Lattice, Window};
use super::marks::Mark;
use super::outline::Outline;

/// A map's tiles and objects, before it is decided which of them are walls.
#[derive(Clone, Debug)]
pub struct TileMap {
    pub(super) lattice: Lattice,
    /// The editor's cells that belong to the map. The grid's others are outside it.
    pub(super) extent: Vec<Window>,
    pub(super) content: Content,
    pub(super) cost_property: Option<String>,
    pub(super) notes: Vec<String>,
    /// The first tileset whose tiles are on the map, but whose file is not to be found.
    pub(super) missing: Option<PathBuf>,
}

/// What is on a map, from the bottom layer to the top one.
#[derive(Clone, Debug, Default)]
pub(super) struct Content {
    pub marks: Vec<Mark>,
    mark_indices: HashMap<Mark, usize>,
    pub pieces: Vec<Piece>,
    pub patches: Vec<Patch>,
}

/// One object, or one tile of one layer wherever it is placed.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    /// Indices into [`Content::marks`].
    pub marks: Vec<usize>,
    pub form: Form,
    /// How many cells have it.
    pub count: usize,
}

/// What a piece covers. Outlines are in pixels on the editor's screen.
#[derive(Clone, Debug)]
pub(super) enum Form {
    /// Its whole cell.
    Cell,
    /// Outlines within its cell, from the cell's centre. On a grid they block the whole cell.
    InCell(Vec<Outline>),
    /// Outlines of a tile that is larger than its cell, from the cell's centre.
    Oversized(Vec<Outline>),
    /// An object's outlines.
    Object(Vec<Outline>),
}

/// A rectangle of one layer's tiles.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub window: Window,
    /// Row by row: 0 for no tile, else one more than an index into [`Content::pieces`].
    pub tiles: Vec<u32>,
}

impl Content {
    /// Adds a piece, and returns the number by which a patch refers to it.
    pub fn add(&mut self, marks: impl IntoIterator<Item = Mark>, form: Form) -> u32 {
        let mut indices = Vec::new();
        for mark in marks {
            let index = *self.mark_indices.entry(mark).or_insert_with_key(|mark| {
                self.marks.push(mark.clone());
                self.marks.len() - 1
            });
            if !indices.contains(&index) {
                indices.push(index);
            }
        }
        self.pieces.push(Piece { marks: indices, form, count: 0 });
        self.pieces.len() as u32
    }

    pub fn place(&mut self, patch: Patch) {
        for index in patch.tiles.iter().filter_map(|tile| tile.checked_sub(1)) {
            self.pieces[index as usize].count += 1;
        }
        self.patches.push(patch);
    }

    /// Calls `visit` with the editor's cell and the piece's index for each tile, bottom up.
    pub fn for_each_tile(&self, mut visit: impl FnMut(Cell, usize)) {
        for Patch { window, tiles } in &self.patches {
            for (y, row) in (window.first[1]..).zip(tiles.chunks(window.size[0] as usize)) {
                for (x, tile) in (window.first[0]..).zip(row).filter(|(_, tile)| **tile != 0) {
                    visit([x, y], *tile as usize - 1);
                }
            }
        }
    }

    /// For each piece, whether it has one of the marks.
    pub fn with_any(&self, is_wanted: impl Fn(&Mark) -> bool) -> Vec<bool> {
        let wanted: Vec<bool> = self.marks.iter().map(is_wanted).collect();
        self.pieces.iter().map(|piece| piece.marks.iter().any(|&mark| wanted[mark])).collect()
    }

    /// Each mark with how many tiles and objects have it.
    pub fn census(&self) -> Vec<(&Mark, Count)> {
        let mut counts = vec![Count::default(); self.marks.len()];
        for piece in &self.pieces {
            for &mark in &piece.marks {
                match piece.form {
                    Form::Object(_) => counts[mark].objects += 1,
                    _ => counts[mark].tiles += piece.count,
                }
            }
        }
        self.marks.iter().zip(counts).collect()
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Count {
    pub tiles: usize,
    pub objects: usize,
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [(self.tiles, "tile"), (self.objects, "object")].into_iter();
        let words = |(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        f.write_str(&parts.filter(|part| part.0 > 0).map(words).collect::<Vec<_>>().join(", "))
    }
}
