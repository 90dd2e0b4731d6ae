//! Square and hex grids.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use wayfare::crowd::Crowd;
use wayfare::grid::{Algorithm, Cell, Grid, GridPath, GridQuery, GridSearch, MAX_WIDTH, Moves};
use wayfare::{ConvertedSight, ObstacleId, Sight, save};
use wayfare_import::grids::{Terrain, TerrainMap};
use wayfare_import::obstacles::Obstacle;
use wayfare_import::queries::Ends;

use super::cover::{covered, rebuilt};
use super::saved::GridNote;
use super::walls::Leeway;
use super::{Finder, Handle, Map, Walls, cells, indexing, options, padded};
use crate::args::{AlgorithmName, MapArgs, SearchArgs, ShapeArgs};
use crate::console;
use crate::obj::Obj;
use crate::picture::{self, Picture, Request};
use crate::report::Report;
use crate::route::{Points, Route};
use crate::simulation::{Run, Stage};

/// No two points of a cell are further apart.
const CELL_SPAN: f32 = 1.5;

pub struct GridMap {
    grid: Grid,
    /// Keeps the terrain's names, and tells one kind of wall from another.
    terrain: TerrainMap,
    /// The same with the cells that obstacles cover as one more kind of wall, if there are any.
    covered: Option<TerrainMap>,
    /// The grid came from a saved map, and may number its kinds otherwise than the terrain.
    is_loaded: bool,
    search: SearchArgs,
    radius: Option<f32>,
}

impl GridMap {
    /// Builds the terrain's grid, unless one was `loaded` with it that the options leave as it is.
    pub fn new(terrain: TerrainMap, loaded: Option<Grid>, args: &MapArgs) -> Result<Self> {
        let ShapeArgs { moves, cost, forbid, .. } = &args.shape;
        let is_as_saved = moves.is_none() && cost.is_empty() && forbid.is_empty();
        let (grid, is_loaded) = match loaded {
            Some(grid) if is_as_saved && grid.placement() == ([0.0; 2], [1.0; 2]) => (grid, true),
            Some(grid) => {
                if grid.index().is_some() && !args.shape.precompute {
                    console::note("the saved index does not fit these options; see --precompute");
                }
                (rebuilt(&terrain, &grid)?, false)
            }
            None => (terrain.to_grid()?, false),
        };
        let radius = args.shape.radius;
        if let Some(radius) = radius {
            ensure!(radius >= 0.0, "--radius {radius}: it must be 0 or more");
        }
        let search = SearchArgs::default();
        let mut map = Self { grid, terrain, covered: None, is_loaded, search, radius };
        map.settle()?;
        Ok(map)
    }

    /// The terrain as paths find it.
    fn shown(&self) -> &TerrainMap {
        self.covered.as_ref().unwrap_or(&self.terrain)
    }

    /// The unit's width in cells: as given, or what its radius needs.
    fn width(&self, search: &SearchArgs) -> u32 {
        let has_room =
            |&width: &u32| self.radius() <= self.grid.moves().unit_radius(width).max(0.5);
        let needed = (1..=MAX_WIDTH).find(has_room).unwrap_or(MAX_WIDTH + 1);
        search.width.unwrap_or(1).max(needed)
    }

    fn is_hex(&self) -> bool {
        matches!(self.grid.moves(), Moves::Hex(_))
    }

    fn radius(&self) -> f32 {
        // A step between hexes itself passes 0.29 from the walls beside it.
        self.radius.unwrap_or(if self.is_hex() { 0.25 } else { 0.5 })
    }

    /// How far a unit of this width keeps from walls, from the centres of its outer cells.
    fn margin(&self, width: u32) -> f32 {
        let Some(radius) = self.radius.filter(|_| width > 1) else { return self.radius() };
        // The tip of a hex reaches in between two of those centres.
        let slope = if self.is_hex() { 0.75_f32.sqrt() } else { 1.0 };
        (0.5 - slope * (self.grid.moves().unit_radius(width) - radius)).max(0.0)
    }

    /// Where the middle of a unit on a cell is, in the editor's columns and rows.
    fn middle(&self, cell: Cell, width: u32) -> [f32; 2] {
        let ([x, y], [right, down]) =
            (self.grid.center(cell), self.grid.moves().unit_middle(width));
        self.terrain.to_cells([x + right, y + down])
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
        GridFinder {
            map: self,
            query,
            search: GridSearch::new(),
            smoothed: None,
            renumbered: Vec::new(),
            middles: Vec::new(),
        }
    }
}

impl Map for GridMap {
    fn dimensions(&self) -> usize {
        2
    }

    fn add_obstacle(&mut self, obstacle: &Obstacle) -> Result<Handle> {
        let footprint = obstacle.placed(|at| self.terrain.to_plane(at)).footprint()?;
        Ok(self.grid.add_obstacle(footprint)?.to_bits())
    }

    fn remove_obstacle(&mut self, handle: Handle) -> Result<()> {
        Ok(self.grid.remove_obstacle(ObstacleId::from_bits(handle))?)
    }

    fn settle(&mut self) -> Result<()> {
        let has_obstacles = self.grid.obstacles().len() > 0;
        self.covered = has_obstacles.then(|| covered(&self.terrain, &self.grid)).transpose()?;
        Ok(())
    }

    fn precompute(&mut self) -> Result<()> {
        let index = indexing::build(|settings, watch| self.grid.build_index(settings, watch))?;
        Ok(self.grid.set_index(index)?)
    }

    fn own_position(&self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [left, top] = self.terrain.origin().unwrap_or_default();
        self.terrain.to_cells([x - left, y - top])
    }

    fn simulate(&mut self, run: Run) -> Result<Report> {
        run.on(self)
    }

    fn configure(&mut self, search: &SearchArgs) -> Result<()> {
        options::warn_of_unused_search(
            search,
            "a grid",
            &["--smooth", "--algorithm", "--within", "--width"],
        );
        let factor = search.within.unwrap_or(1.0);
        ensure!((1.0..f32::INFINITY).contains(&factor), "--within {factor}: it must be 1 or more");
        let (width, most) = (self.width(search), MAX_WIDTH);
        ensure!(width <= most, "--width or --radius: a unit is at most {most} cells wide");
        self.search = search.clone();
        Ok(())
    }

    fn finder(&self) -> Box<dyn Finder + '_> {
        Box::new(self.new_finder())
    }

    fn describe(&self, report: &mut Report) {
        let map = self.shown();
        let mut counts = [0_usize; 256];
        map.cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
        let terrains = map.terrains.iter().zip(counts);
        let open = terrains.clone().filter(|(terrain, _)| terrain.cost.is_some());
        let rows = terrains.map(|(terrain, cells)| {
            json!({"name": terrain.name, "cost": terrain.cost.map(console::rounded), "cells": cells})
        });
        report
            .add("kind", "grid")
            .add("width", self.grid.width())
            .add("height", self.grid.height())
            .add("moves", cells::moves_name(self.grid.moves()))
            .add("passable_cells", open.map(|(_, cells)| cells).sum::<usize>())
            .add("islands", self.grid.island_count())
            .add("obstacles", self.grid.obstacles().len())
            .add("memory_bytes", self.grid.memory_bytes())
            .add("terrain", rows.collect::<Vec<_>>());
        indexing::describe(report, self.grid.index());
        if !self.terrain.numbering.is_plain() {
            report.add("first_cell", self.terrain.numbering.to_editor([0, 0]).to_vec());
        }
    }

    fn draw(&self, request: Request) -> Result<Picture> {
        let mut finder = self.new_finder();
        if let Some(trip) = request.trips.first().filter(|_| request.explored) {
            finder.find(trip.ends)?;
        }
        let explored = request.explored.then(|| finder.search.explored(&self.grid));
        Ok(picture::draw_grid(self.shown(), explored.into_iter().flatten(), &request))
    }

    fn walls(&self) -> Result<Walls<'_>> {
        let origin =
            self.terrain.origin().context("this map's cells are staggered: add --navmesh")?;
        let sight = |radius| self.grid.sight(radius, &GridQuery::default());
        let (radius, point) = (self.radius(), sight(0.0)?);
        let (sight, body, for_corners) = (sight(radius)?, sight(radius)?, sight(radius)?);
        let inward = move |[x, y, _]: [f32; 3]| [x - origin[0], y - origin[1]];
        let outward = move |[x, y]: [f32; 2]| padded([x + origin[0], y + origin[1]]);
        Ok(Walls {
            sight: Box::new(ConvertedSight { sight, convert: inward }),
            lenient: Some(Leeway {
                point: Box::new(ConvertedSight { sight: point, convert: inward }),
                center: Box::new(move |at| {
                    let is_tight = !body.is_clear(inward(at), inward(at));
                    let cell = self.grid.cell_at(inward(at)).filter(|_| is_tight)?;
                    Some(outward(self.grid.center(cell)))
                }),
                radius,
            }),
            reach: [radius + CELL_SPAN, 0.0],
            corners: Box::new(move || for_corners.corners().into_iter().map(outward).collect()),
        })
    }

    fn export(&self, obj: &mut Obj) {
        obj.grid(self.shown());
    }

    fn save(&self, _: &Path) -> Result<Vec<u8>> {
        let mut renumbered =
            self.is_loaded.then(|| rebuilt(&self.terrain, &self.grid)).transpose()?;
        renumbered.iter_mut().filter(|_| self.grid.index().is_some()).for_each(Grid::precompute);
        let note = serde_json::to_string(&GridNote::new(&self.terrain))?;
        Ok(save::to_bytes(renumbered.as_ref().unwrap_or(&self.grid), &note))
    }
}

impl Stage<2> for GridMap {
    fn step(&self, crowd: &mut Crowd<2>, dt: f32) -> Result<()> {
        Ok(crowd.step(&self.grid, dt)?)
    }

    fn admit(&self, radius: f32) -> Result<()> {
        let most = MAX_WIDTH as f32 * if self.is_hex() { 0.4 } else { 0.5 };
        ensure!(
            radius <= most,
            "the radius is {radius}; on this grid it is in cells, and at most {most}"
        );
        Ok(())
    }

    fn inward(&self, point: [f32; 2]) -> [f32; 2] {
        self.terrain.to_plane(point)
    }

    fn outward(&self, point: [f32; 2]) -> [f32; 2] {
        self.terrain.to_cells(point)
    }
}

struct GridFinder<'a> {
    map: &'a GridMap,
    query: GridQuery<'a>,
    search: GridSearch,
    smoothed: Option<GridPath>,
    /// The path as the editor numbers its cells.
    renumbered: Vec<Cell>,
    /// The line of a body whose middle lies between cells.
    middles: Vec<f32>,
}

impl Finder for GridFinder<'_> {
    fn find(&mut self, ends: Ends) -> Result<Route<'_>> {
        let (GridMap { grid, search, .. }, terrain) = (self.map, self.map.shown());
        let [from, to] = if terrain.numbering.is_plain() {
            [cell(ends[0], "start")?, cell(ends[1], "goal")?]
        } else {
            locate(terrain, ends)?
        };
        let mut path = self.search.find_path(grid, from, to, &self.query)?;
        if search.smooth {
            let margin = self.map.margin(self.query.width);
            path = self.smoothed.insert(path.smoothed(grid, margin, &self.query)?);
        }
        let width = self.query.width;
        let points = if search.smooth && width.is_multiple_of(2) {
            self.middles.clear();
            self.middles.extend(path.cells.iter().flat_map(|&cell| self.map.middle(cell, width)));
            Points::Positions { coordinates: &self.middles, dimensions: 2 }
        } else {
            Points::Cells(editor_cells(terrain, &path.cells, &mut self.renumbered))
        };
        Ok(Route { status: path.status, cost: path.cost, length: path.length, points, links: &[] })
    }
}

/// The grid's cells for a start and a goal, with errors in the editor's numbers.
fn locate(map: &TerrainMap, [from, to]: Ends) -> Result<[Cell; 2]> {
    let locate = |point, role: &str| {
        let [x, y] = cell(point, role)?;
        let cell = map.numbering.to_grid([x, y]);
        // The corners of a staggered map's grid are off it. A gap between levels is a wall.
        let is_on_map =
            |terrain: &&Terrain| terrain.name != Terrain::OUTSIDE || map.origin().is_some();
        let terrain = map.terrain_at(cell).filter(is_on_map);
        let terrain = terrain.with_context(|| format!("the {role} ({x}, {y}) is off the map"))?;
        ensure!(role == "goal" || terrain.cost.is_some(), "the start ({x}, {y}) is in a wall");
        Ok(cell)
    };
    Ok([locate(from, "start")?, locate(to, "goal")?])
}

fn editor_cells<'a>(map: &TerrainMap, cells: &'a [Cell], scratch: &'a mut Vec<Cell>) -> &'a [Cell] {
    if map.numbering.is_plain() {
        return cells;
    }
    scratch.clear();
    scratch.extend(cells.iter().map(|&cell| map.numbering.to_editor(cell)));
    scratch
}

fn cell([x, y, _]: [f64; 3], role: &str) -> Result<Cell> {
    let cell = [x as i32, y as i32];
    let is_whole = cell.map(f64::from) == [x, y];
    ensure!(is_whole, "the {role} {x},{y} is no cell: give a column and a row, as whole numbers");
    Ok(cell)
}
