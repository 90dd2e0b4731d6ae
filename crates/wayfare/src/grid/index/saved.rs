//! A grid's index as plain data. The order and types of these fields are part of the save format.

use super::{
    Method, Survey,
    build::jump_price,
    corners::is_one_jump,
    numbering::{self, Numbering, Tiles},
};
use crate::{
    Error, Result,
    grid::{
        Grid,
        rules::{direction_of, has},
        saved::SavedCells,
    },
    index::{Hubs, fields::Fields},
};
use serde::{Deserialize, Serialize};

/// The grid that it was built on and its tables, unless it is empty.
#[derive(Serialize, Deserialize)]
pub(in crate::grid) struct SavedIndex(Option<(SavedCells, f64, SavedMethod)>);

#[derive(Serialize, Deserialize)]
enum SavedMethod {
    Corners(Hubs),
    Cells(Hubs),
    Fields(Fields),
}

impl Grid {
    pub(in crate::grid) fn saved_index(&self) -> Option<SavedIndex> {
        let saved = |Survey { base, method, near }: &Survey| {
            let method = match method {
                Method::Corners(_, hubs) => SavedMethod::Corners(hubs.clone()),
                Method::Cells(_, hubs) => SavedMethod::Cells(hubs.clone()),
                Method::Fields(_, fields) => SavedMethod::Fields(fields.clone()),
            };
            (base.saved_cells(), *near, method)
        };
        self.indexed.as_ref().map(|indexed| SavedIndex(indexed.tables.survey.as_ref().map(saved)))
    }

    pub(in crate::grid) fn restore_index(&mut self, saved: SavedIndex) -> Result<()> {
        let restore = |(cells, near, method): (SavedCells, f64, SavedMethod)| {
            let base = cells.to_grid(self.shape())?;
            method.restore(&base).map(|method| Survey { base, method, near })
        };
        self.set_index(self.index_of(saved.0.map(restore).transpose()?))
    }
}

impl SavedMethod {
    fn restore(self, base: &Grid) -> Result<Method> {
        let misfit = || Error::invalid("the index does not fit its map");
        match self {
            Self::Corners(hubs) => {
                let nodes =
                    jump_price(base).map(|_| numbering::corners(base)).ok_or_else(misfit)?;
                let is_edge = |ends: [u32; 2]| {
                    let [from, to] = ends.map(|end| nodes.point(end));
                    is_one_jump(base, from, to) && is_one_jump(base, to, from)
                };
                let hubs = hubs.restore(nodes.count(), is_edge)?;
                Ok(Method::Corners(nodes, hubs))
            }
            Self::Cells(hubs) => {
                let nodes = Numbering::new(base, |_| true);
                let is_edge = |ends: [u32; 2]| {
                    let [from, to] = ends.map(|end| nodes.point(end));
                    let legal =
                        base.cells.moves(base.rules, from, base.cells.open_neighbours(from));
                    has(legal, direction_of(to.q - from.q, to.r - from.r))
                };
                let hubs = hubs.restore(nodes.count(), is_edge)?;
                Ok(Method::Cells(nodes, hubs))
            }
            Self::Fields(fields) => {
                let tiles = Tiles::new(base);
                fields
                    .is_sound(tiles.count)
                    .then_some(Method::Fields(tiles, fields))
                    .ok_or_else(misfit)
            }
        }
    }
}
