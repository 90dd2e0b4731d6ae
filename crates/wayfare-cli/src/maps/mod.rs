//! The kinds of map, each a module behind [`Map`], and which file holds which.

mod blockade;
mod cells;
mod cover;
mod grid;
mod indexing;
mod levels;
mod navmesh;
mod options;
mod saved;
mod setting;
mod walls;
mod waypoints;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use wayfare::{Filter, Kind};
use wayfare_import::grids;
use wayfare_import::obstacles::{self, Obstacle};
use wayfare_import::queries::Ends;
use wayfare_import::tiles::TileMap;
use wayfare_import::{Disk, Format};

use crate::args::{MapArgs, SearchArgs};
use crate::console;
use crate::obj::Obj;
use crate::picture::{Picture, Request};
use crate::report::Report;
use crate::route::Route;
use crate::simulation::Run;
pub use options::warn_of_level_costs;
pub use setting::{Setting, overruled};
pub use walls::Walls;

/// The names of kinds of terrain; the others go by their numbers.
type Names = BTreeMap<Kind, String>;

/// Names an obstacle of one map.
pub type Handle = u64;

/// What the commands need of a map.
pub trait Map: Sync {
    /// How many coordinates a point has.
    fn dimensions(&self) -> usize;
    /// Why no path can be found on it: it is empty, or its level has gone.
    fn defect(&self) -> Option<&str> {
        None
    }
    /// The file of the level that it lies in.
    fn level_file(&self) -> Option<&Path> {
        None
    }
    /// Carves an obstacle, which is in the map's own coordinates.
    fn add_obstacle(&mut self, obstacle: &Obstacle) -> Result<Handle>;
    /// Takes an obstacle away again.
    fn remove_obstacle(&mut self, handle: Handle) -> Result<()>;
    /// Readies it for queries after its obstacles have been added.
    fn settle(&mut self) -> Result<()>;
    /// Builds its index.
    fn precompute(&mut self) -> Result<()>;
    /// Its own coordinates for a position among waypoints that lie in it.
    fn own_position(&self, position: [f32; 2]) -> [f32; 2] {
        position
    }
    /// Where an agent stands that is put at a position among such waypoints, close to a wall.
    fn footing(&self, position: [f32; 3]) -> [f32; 3] {
        position
    }
    /// Runs a scene on it.
    fn simulate(&mut self, run: Run) -> Result<Report>;
    /// Sets how paths are searched for.
    fn configure(&mut self, search: &SearchArgs) -> Result<()>;
    /// The scratch for one thread's searches.
    fn finder(&self) -> Box<dyn Finder + '_>;
    /// Adds the facts that `info` prints.
    fn describe(&self, report: &mut Report);
    /// Draws the map and the request's paths.
    fn draw(&self, request: Request) -> Result<Picture>;
    /// Its walls, for waypoints that lie in it.
    fn walls(&self) -> Result<Walls<'_>>;
    /// Adds its ground and its links to a model.
    fn export(&self, obj: &mut Obj);
    /// The bytes of a `.wayfare` file that is to be written to `output`.
    fn save(&self, output: &Path) -> Result<Vec<u8>>;
}

/// Answers queries on one map, one after another.
pub trait Finder {
    /// The path from a start to a goal.
    fn find(&mut self, ends: Ends) -> Result<Route<'_>>;
}

/// A map that is ready for queries.
pub struct Opened {
    pub map: Box<dyn Map>,
    /// What building it took, without reading its file.
    pub build_time: Duration,
}

/// Reads a map of any kind and shapes it as the options say.
pub fn open(args: &MapArgs) -> Result<Opened> {
    let opened = read(args)?;
    match opened.map.defect() {
        Some(cause) => bail!("{}: {cause}", args.file.display()),
        None => Ok(opened),
    }
}

/// Like [`open`], but a defect only gets a warning: a look at it may show what is wrong.
pub fn open_to_look(args: &MapArgs) -> Result<Box<dyn Map>> {
    let map = read(args)?.map;
    map.defect().into_iter().for_each(console::warn);
    Ok(map)
}

fn read(args: &MapArgs) -> Result<Opened> {
    let lists = args.shape.obstacles.iter().map(|file| Ok((file, obstacles::read(file)?)));
    let lists = lists.collect::<Result<Vec<_>>>()?;
    let Opened { mut map, build_time } = read_bare(args)?;
    let start = Instant::now();
    for (file, list) in &lists {
        for (index, obstacle) in
            console::bar("Carving", list.len()).wrap_iter(list.iter().enumerate())
        {
            map.add_obstacle(obstacle)
                .with_context(|| format!("{}: obstacle {index}", file.display()))?;
        }
    }
    if !lists.is_empty() {
        map.settle()?;
    }
    if args.shape.precompute {
        map.precompute().with_context(|| args.file.display().to_string())?;
    }
    Ok(Opened { map, build_time: build_time + start.elapsed() })
}

fn read_bare(args: &MapArgs) -> Result<Opened> {
    let file = &args.file;
    let _spinner = console::spinner("Loading");
    let options = cells::read_options(&args.shape.tiles);
    ensure!(!file.is_dir(), "{} is a folder, not a map", file.display());
    match Format::of(&Disk, file)? {
        Format::Mask => cells::open_grid(grids::read_mask(file)?, args),
        Format::TextGrid => cells::open_text(args),
        Format::Tiled => {
            let tiles = TileMap::read_tiled(file, &options)?;
            cells::open_tiles(&tiles, "a Tiled map", &["--cost-property"], args)
        }
        Format::Ldtk => {
            let tiles = TileMap::read_ldtk(file, &options)?;
            cells::open_tiles(&tiles, "an LDtk map", &["--ldtk-level", "--world"], args)
        }
        Format::Level2d => levels::open_2d(args),
        Format::Mesh => levels::open_mesh(args),
        Format::Level3d => levels::open_3d(args),
        Format::Waypoints => waypoints::open(args),
        Format::Saved => saved::open(args),
    }
}

fn build<M: Map + 'static>(args: &MapArgs, build: impl FnOnce() -> Result<M>) -> Result<Opened> {
    let start = Instant::now();
    let map = build().with_context(|| args.file.display().to_string())?;
    Ok(Opened { build_time: start.elapsed(), map: Box::new(map) })
}

fn position<const D: usize>(point: [f64; 3]) -> [f32; D] {
    trimmed(point.map(|value| value as f32))
}

/// The reverse of [`padded`].
fn trimmed<const D: usize>(position: [f32; 3]) -> [f32; D] {
    std::array::from_fn(|axis| position[axis])
}

/// A position with 0 for a third coordinate that it lacks.
pub fn padded<const D: usize>(position: [f32; D]) -> [f32; 3] {
    std::array::from_fn(|axis| position.get(axis).copied().unwrap_or(0.0))
}

fn name(names: &Names, kind: Kind) -> String {
    names.get(&kind).cloned().unwrap_or_else(|| kind.to_string())
}

fn ensure_unfiltered(filter: &Filter) -> Result<()> {
    ensure!(*filter == Filter::new(), "--forbid cannot be saved with this map; give it to `path`");
    Ok(())
}
