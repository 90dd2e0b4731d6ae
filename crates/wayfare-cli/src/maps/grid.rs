//! Square and hex grids.

use anyhow::{Result, ensure};
use serde_json::json;
use wayfare::Filter;
use wayfare::grid::{
    Algorithm, Cell, Grid, GridPath, GridQuery, GridSearch, HexLayout, MAX_WIDTH, Moves,
};
use wayfare_import::grids::{Terrain, TerrainMap};
use wayfare_import::queries::Ends;
use wayfare_import::text::quote;

use super::{Finder, Map};
use crate::args::{AlgorithmName, MapArgs, MovesName, SearchArgs};
use crate::commands::Report;
use crate::console;
use crate::picture::{self, Picture, Request};
use crate::route::{Points, Route};

pub struct GridMap {
    grid: Grid,
    /// Keeps the terrain's names, and tells one kind of wall from another.
    terrain: TerrainMap,
    search: SearchArgs,
    radius: f32,
}

impl GridMap {
    pub fn new(mut terrain: TerrainMap, args: &MapArgs) -> Result<Self> {
        terrain.moves = args.moves.map_or(terrain.moves, moves);
        apply_prices(&mut terrain, args)?;
        explain(&terrain, args);
        let grid = terrain.to_grid()?;
        Ok(Self {
            grid,
            terrain,
            search: SearchArgs::default(),
            radius: args.radius.unwrap_or(0.0),
        })
    }

    /// The unit's width in cells: as given, or what its radius needs.
    fn width(&self, search: &SearchArgs) -> u32 {
        search.width.unwrap_or(1).max((2.0 * self.radius).ceil() as u32)
    }

    fn new_finder(&self) -> GridFinder<'_> {
        let algorithm = match (self.search.within, self.search.algorithm) {
            (Some(factor), _) => Algorithm::Bounded(factor),
            (_, Some(AlgorithmName::AStar)) => Algorithm::AStar,
            (_, Some(AlgorithmName::Dijkstra)) => Algorithm::Dijkstra,
            (_, Some(AlgorithmName::Fastest) | None) => Algorithm::Fastest,
        };
        let width = self.width(&self.search);
        let query = GridQuery { width, algorithm, ..GridQuery::default() };
        GridFinder { map: self, query, search: GridSearch::new(), smoothed: None }
    }
}

fn moves(name: MovesName) -> Moves {
    match name {
        MovesName::Four => Moves::Four,
        MovesName::Eight => Moves::Eight,
        MovesName::EightCutCorners => Moves::EightCuttingCorners,
        MovesName::Hex => Moves::Hex(HexLayout::OddRows),
        MovesName::HexEvenRows => Moves::Hex(HexLayout::EvenRows),
        MovesName::HexOddColumns => Moves::Hex(HexLayout::OddColumns),
        MovesName::HexEvenColumns => Moves::Hex(HexLayout::EvenColumns),
    }
}

fn apply_prices(terrain: &mut TerrainMap, args: &MapArgs) -> Result<()> {
    let costs = args.cost.iter().map(|(name, cost)| ("--cost", name, Some(*cost)));
    for (option, name, cost) in costs.chain(args.forbid.iter().map(|name| ("--forbid", name, None)))
    {
        // The library knows the range of a cost, but not the name that the user typed.
        let in_range = cost.is_none_or(|cost| Filter::new().with_cost(0, cost).is_ok());
        let given = cost.unwrap_or_default();
        ensure!(in_range, "--cost {name}={given}: a cost must be from 0.001 to 1000000");
        if !terrain.set_cost(name, cost) {
            let (name, known) = (quote(name), names(terrain.terrains.iter()));
            console::warn(format_args!("{option}: the map has no terrain {name}, only {known}"));
        }
    }
    Ok(())
}

/// Says what was assumed, so that a wall is never taken for floor in silence.
fn explain(map: &TerrainMap, args: &MapArgs) {
    let file = args.file.display();
    map.notes.iter().for_each(|note| console::note(format_args!("{file}: {note}")));
    let assumed = map.terrains.iter().filter(|terrain| terrain.assumed);
    let (floors, walls): (Vec<_>, Vec<_>) = assumed.partition(|terrain| terrain.cost.is_some());
    if !floors.is_empty() {
        let floors = names(floors.into_iter());
        console::note(format_args!("{file}: {floors} taken as floor; see --cost and --forbid"));
    }
    if !walls.is_empty() {
        let walls = names(walls.into_iter());
        console::note(format_args!("{file}: {walls} taken as wall; --cost makes it passable"));
    }
    if map.terrains.iter().all(|terrain| terrain.cost.is_none()) {
        console::warn(format_args!("{file}: every cell is a wall"));
    }
}

fn names<'a>(terrains: impl ExactSizeIterator<Item = &'a Terrain>) -> String {
    const MOST: usize = 12;
    let more = if terrains.len() > MOST { ", …" } else { "" };
    terrains.take(MOST).map(|terrain| quote(&terrain.name)).collect::<Vec<_>>().join(", ") + more
}

impl Map for GridMap {
    fn dimensions(&self) -> usize {
        2
    }

    fn configure(&mut self, search: &SearchArgs) -> Result<()> {
        let factor = search.within.unwrap_or(1.0);
        ensure!((1.0..f32::INFINITY).contains(&factor), "--within {factor}: it must be 1 or more");
        let (width, most) = (self.width(search), MAX_WIDTH);
        ensure!(self.radius >= 0.0, "--radius {}: it must be 0 or more", self.radius);
        ensure!(width <= most, "--width or --radius: a unit is at most {most} cells wide");
        self.search = search.clone();
        Ok(())
    }

    fn finder(&self) -> Box<dyn Finder + '_> {
        Box::new(self.new_finder())
    }

    fn describe(&self, report: &mut Report) {
        let mut counts = [0_usize; 256];
        self.terrain.cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
        let terrains = self.terrain.terrains.iter().zip(counts);
        let open = terrains.clone().filter(|(terrain, _)| terrain.cost.is_some());
        let rows = terrains.map(|(terrain, cells)| {
            json!({"name": terrain.name, "cost": terrain.cost.map(console::rounded), "cells": cells})
        });
        report
            .add("kind", "grid")
            .add("width", self.grid.width())
            .add("height", self.grid.height())
            .add("moves", moves_in_words(self.grid.moves()))
            .add("passable_cells", open.map(|(_, cells)| cells).sum::<usize>())
            .add("islands", self.grid.island_count())
            .add("memory_bytes", self.grid.memory_bytes())
            .add("terrain", rows.collect::<Vec<_>>());
    }

    fn draw(&self, request: &Request) -> Result<Picture> {
        let mut finder = self.new_finder();
        if let Some(trip) = request.trips.first().filter(|_| request.explored) {
            finder.find(trip.ends)?;
        }
        let explored = request.explored.then(|| finder.search.explored(&self.grid));
        Ok(picture::draw_grid(&self.terrain, explored.into_iter().flatten(), request))
    }
}

fn moves_in_words(moves: Moves) -> &'static str {
    match moves {
        Moves::Four => "4",
        Moves::Eight => "8",
        Moves::EightCuttingCorners => "8-cut-corners",
        Moves::Hex(HexLayout::OddRows) => "hex",
        Moves::Hex(HexLayout::EvenRows) => "hex-even-rows",
        Moves::Hex(HexLayout::OddColumns) => "hex-odd-columns",
        Moves::Hex(HexLayout::EvenColumns) => "hex-even-columns",
    }
}

struct GridFinder<'a> {
    map: &'a GridMap,
    query: GridQuery<'a>,
    search: GridSearch,
    smoothed: Option<GridPath>,
}

impl Finder for GridFinder<'_> {
    fn find(&mut self, [from, to]: Ends) -> Result<Route<'_>> {
        let GridMap { grid, search, radius, .. } = self.map;
        let (from, to) = (cell(from, "start")?, cell(to, "goal")?);
        let mut path = self.search.find_path(grid, from, to, &self.query)?;
        if search.smooth {
            let margin = (radius - (self.query.width - 1) as f32 / 2.0).max(0.0);
            path = self.smoothed.insert(grid.smooth(path, margin, &self.query)?);
        }
        let points = Points::Cells(&path.cells);
        Ok(Route { status: path.status, cost: path.cost, length: path.length, points })
    }
}

fn cell([x, y, _]: [f64; 3], role: &str) -> Result<Cell> {
    let cell = [x as i32, y as i32];
    let is_whole = cell.map(f64::from) == [x, y];
    ensure!(is_whole, "the {role} {x},{y} is no cell: give a column and a row, as whole numbers");
    Ok(cell)
}
