//! Grids and their fields.

use std::cell::Ref;

use wasm_bindgen::prelude::*;
use wayfare::Filter;
use wayfare::grid::{Algorithm, Cell, Field, Grid, GridQuery, Moves, WALL};
use wayfare::save::Map as Any;
use wayfare_web_values::{Costs, Error, Fields, Flat, IntoJs, Points, Result, object, read};

use crate::kinds::{has, need};
use crate::map::{Native, on, unsupported};

/// Runs `work` with the query that the options describe.
pub fn with_query<T>(options: &Fields, work: impl FnOnce(&GridQuery) -> Result<T>) -> Result<T> {
    let filter = options.or("filter", Filter::new())?;
    let named = match options.maybe::<String>("algorithm")?.as_deref() {
        None | Some("fastest") => Algorithm::Fastest,
        Some("a_star") => Algorithm::AStar,
        Some("dijkstra") => Algorithm::Dijkstra,
        Some(_) => return Err(Error::invalid("algorithm", "one of: fastest a_star dijkstra")),
    };
    let algorithm = options.maybe("within")?.map_or(named, Algorithm::Bounded);
    work(&GridQuery { filter: &filter, width: options.or("width", 1)?, algorithm })
}

fn fence(grid: &mut Grid, Points(cells): Points<i32, 2>) -> Result<()> {
    match cells.as_chunks() {
        (fences, []) => Ok(grid.set_fences(fences)?),
        _ => Err(Error::invalid("fences", "two cells each")),
    }
}

impl Native {
    #[inline(always)]
    pub(crate) fn grid(&self) -> Result<Ref<'_, Grid>> {
        need(has!(Grid))?;
        let grid = Ref::filter_map(self.any.get()?, |any| match any {
            Any::Grid(grid) => Some(&**grid),
            _ => None,
        });
        grid.map_err(|_| unsupported())
    }
}

#[wasm_bindgen]
impl Native {
    pub fn new_grid(data: &JsValue) -> Result<Native> {
        need(has!(Grid))?;
        let data: Fields = read(data, "the grid")?;
        let (width, height) = (data.get("width")?, data.get("height")?);
        let moves = data.or("moves", Moves::default())?;
        let mut grid = match data.get("kinds")? {
            Some(Flat(kinds)) => Grid::from_kinds(width, height, moves, &kinds),
            None => Grid::new(width, height, moves),
        }?;
        data.get::<Costs>("costs")?
            .0
            .into_iter()
            .try_for_each(|(kind, cost)| grid.set_cost(kind, cost))?;
        if let Some(cells) = data.get("fences")? {
            fence(&mut grid, cells)?;
        }
        Ok(Any::Grid(grid.into()).into())
    }

    pub fn grid_shape(&self) -> Result<JsValue> {
        let grid = self.grid()?;
        Ok(object! { "width": grid.width(), "height": grid.height(), "moves": grid.moves() })
    }

    pub fn kind(&self, cell: &JsValue) -> Result<Option<u8>> {
        Ok(self.grid()?.kind(read(cell, "cell")?))
    }

    pub fn kinds(&self) -> Result<Vec<u8>> {
        let grid = self.grid()?;
        let mut kinds = Vec::with_capacity(grid.width() as usize * grid.height() as usize);
        for y in 0..grid.height() as i32 {
            kinds.extend((0..grid.width() as i32).map(|x| grid.kind([x, y]).unwrap_or(WALL)));
        }
        Ok(kinds)
    }

    pub fn set_kind(&self, cell: &JsValue, kind: &JsValue) -> Result<()> {
        let (cell, kind) = (read(cell, "cell")?, read(kind, "kind")?);
        Ok(on!(&mut *self.any.edit()?, Grid, grid => grid.set_kind(cell, kind))?)
    }

    pub fn fences(&self) -> Result<Vec<i32>> {
        Ok(self.grid()?.fences().flatten().flatten().collect())
    }

    pub fn set_fences(&self, fences: &JsValue) -> Result<()> {
        let cells = read(fences, "fences")?;
        on!(&mut *self.any.edit()?, Grid, grid => fence(grid, cells))
    }

    pub fn outline(&self) -> Result<Vec<f32>> {
        Ok(Vec::from_iter(self.grid()?.outline()).into_flattened().into_flattened())
    }

    pub fn place(&self, origin: &JsValue, spacing: &JsValue) -> Result<()> {
        let [origin, spacing]: [[f32; 2]; 2] = [read(origin, "origin")?, read(spacing, "spacing")?];
        Ok(on!(&mut *self.any.edit()?, Grid, grid => grid.place(origin, spacing))?)
    }

    pub fn center(&self, cell: &JsValue) -> Result<JsValue> {
        Ok(self.grid()?.center(read(cell, "cell")?).into_js())
    }

    pub fn cell_at(&self, position: &JsValue) -> Result<JsValue> {
        Ok(self.grid()?.cell_at(read::<[f32; 2]>(position, "position")?).into_js())
    }

    pub fn cells_are_joined(&self, from: &JsValue, to: &JsValue) -> Result<bool> {
        Ok(self.grid()?.is_reachable(read(from, "from")?, read(to, "to")?))
    }

    pub fn line_of_sight(&self, from: &JsValue, to: &JsValue, options: &JsValue) -> Result<bool> {
        let (grid, options): (_, Fields) = (self.grid()?, read(options, "options")?);
        let (from, to, radius) = (read(from, "from")?, read(to, "to")?, options.or("radius", 0.0)?);
        with_query(&options, |query| Ok(grid.line_of_sight(from, to, radius, query)?))
    }

    pub fn grid_corners(&self, radius: &JsValue) -> Result<Vec<f32>> {
        let grid = self.grid()?;
        Ok(grid.sight(read(radius, "radius")?, &GridQuery::default())?.corners().into_flattened())
    }
}

/// The cheapest way from each cell to some sources.
#[wasm_bindgen]
#[derive(Default)]
pub struct NativeField(Field);

#[wasm_bindgen]
impl NativeField {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn fill(&mut self, map: &Native, sources: &JsValue, options: &JsValue) -> Result<()> {
        let (grid, Points(sources)) = (map.grid()?, read(sources, "sources")?);
        let options: Fields = read(options, "options")?;
        with_query(&options, |query| {
            Ok(match options.get("limit")? {
                Some(limit) => self.0.fill_within(&grid, &sources, limit, query),
                None => self.0.fill(&grid, &sources, query),
            }?)
        })
    }

    pub fn cost(&self, cell: &JsValue) -> Result<Option<f64>> {
        Ok(self.0.cost(read(cell, "cell")?))
    }

    pub fn next(&self, cell: &JsValue) -> Result<JsValue> {
        Ok(self.0.next(read(cell, "cell")?).into_js())
    }

    pub fn path_from(&self, cell: &JsValue) -> Result<Vec<i32>> {
        Ok(self.0.path_from(read(cell, "cell")?).flatten().collect())
    }

    pub fn cells(&self) -> JsValue {
        let (cells, costs): (Vec<Cell>, Vec<f64>) = self.0.cells().unzip();
        object! { "cells": cells.as_flattened(), "costs": &*costs }
    }
}
