//! The options that shape a map and the searches on it.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde::{Deserialize, Serialize};

use super::values::price;

/// A map's file and the options that shape it.
#[derive(Args, Clone)]
pub struct MapArgs {
    /// The map's file; `wayfare --help` lists the formats
    #[arg(value_name = "MAP")]
    pub file: PathBuf,
    #[command(flatten)]
    pub level: SettingArgs,
    #[command(flatten)]
    pub shape: ShapeArgs,
}

/// Which map waypoints lie in.
#[derive(Args, Clone)]
pub struct SettingArgs {
    /// For waypoints, the map that they lie in: paths then join them only where there is a way
    /// [default: the one that they were linked in]
    #[arg(long = "level", id = "level", value_name = "MAP", help_heading = "Waypoints")]
    pub file: Option<PathBuf>,
    /// Ignore the map that the waypoints were linked in; paths then know of no walls
    #[arg(long = "no-level", conflicts_with = "level", help_heading = "Waypoints")]
    pub is_ignored: bool,
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ShapeArgs {
    /// The cost of a terrain per unit of length, as in '~=5'; a wall becomes passable. Repeats
    #[arg(long, value_name = "KIND=COST", value_parser = price, allow_hyphen_values = true)]
    #[arg(help_heading = "Terrain")]
    pub cost: Vec<(String, f32)>,
    /// Make a terrain a wall. Repeats
    #[arg(long, value_name = "KIND", allow_negative_numbers = true, help_heading = "Terrain")]
    pub forbid: Vec<String>,
    /// Carve a JSON list of polygons and circles into the finished map. Repeats
    #[arg(long, value_name = "FILE", help_heading = "Terrain")]
    pub obstacles: Vec<PathBuf>,
    /// Build an index first, which makes paths much faster on a map that rarely changes
    #[arg(long, help_heading = "General")]
    pub precompute: bool,
    /// A cell's neighbours [default: 8, or what the file says]
    #[arg(long, ignore_case = true, help_heading = "Grids")]
    pub moves: Option<MovesName>,
    /// Turn a grid (in cells) or a tile map (in pixels) into a navmesh
    #[arg(long, help_heading = "Grids")]
    pub navmesh: bool,
    /// How far paths keep from walls. On a grid it is in cells, for --smooth, and above 0.5 it
    /// sets --width [default: 0.5; 0.25 on hexes; 0 on a .mesh; a quarter tile with --navmesh]
    #[arg(long, allow_negative_numbers = true, help_heading = "Agent")]
    pub radius: Option<f32>,
    #[command(flatten)]
    #[serde(flatten)]
    pub bake: LevelArgs,
    #[command(flatten)]
    #[serde(flatten)]
    pub tiles: TileArgs,
    /// The radii of a scene's agents, rising.
    #[arg(skip)]
    #[serde(skip)]
    pub crowd: Vec<f32>,
    /// The radius and the height of each size that a 3D level is baked for.
    #[arg(skip)]
    #[serde(skip)]
    pub bodies: Vec<[f32; 2]>,
}

impl ShapeArgs {
    /// The radii that a navmesh is for.
    pub fn radii(&self, usual: f32) -> Vec<f32> {
        if self.crowd.is_empty() { vec![self.radius.unwrap_or(usual)] } else { self.crowd.clone() }
    }
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "3D levels")]
pub struct LevelArgs {
    /// The headroom that the agent needs [default: 2]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, help_heading = "Agent")]
    pub height: Option<f32>,
    /// The highest step that it takes [default: 0.4]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true, help_heading = "Agent")]
    pub step: Option<f32>,
    /// The steepest slope that it walks [default: 45]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, help_heading = "Agent")]
    pub slope: Option<f32>,
    /// Multiply the level's coordinates; points are then in scaled units [default: 1]
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    pub scale: Option<f32>,
    /// The file's up axis. The level is turned so that points always have Y up [default: y]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    pub up: Option<Axis>,
    /// Add one-way links off ledges, to ground up to this far below
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub drop: Option<f32>,
    /// Add links across gaps up to this wide
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub jump: Option<f32>,
    /// Leave out islands with less area [default: the radius squared]
    #[arg(long, value_name = "AREA", allow_negative_numbers = true)]
    pub least_island: Option<f32>,
    /// The spacing at which floors are sampled [default: from the agent]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub cell_size: Option<f32>,
    /// The side of the tiles that are baked in parallel [default: from the agent]
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    pub tile_size: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Axis {
    Y,
    Z,
}

#[derive(Args, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[command(next_help_heading = "Tiled and LDtk")]
pub struct TileArgs {
    /// What the walls are, as in layer:Rocks, property:solid, shapes or none. Repeats
    /// [default: what the map plainly marks]
    #[arg(long, value_name = "WHAT")]
    pub walls: Vec<String>,
    /// What the floor is; all else is wall. Repeats
    #[arg(long, value_name = "WHAT")]
    pub floor: Vec<String>,
    /// Read only this layer or group. Repeats
    #[arg(long, value_name = "NAME")]
    pub layer: Vec<String>,
    /// The tile property that holds a cost [default: cost, move_cost and the like]
    #[arg(long, value_name = "NAME")]
    pub cost_property: Option<String>,
    /// The level of an LDtk project [default: the first]
    #[arg(long, value_name = "NAME")]
    pub ldtk_level: Option<String>,
    /// Join the levels of an LDtk world; cells then count from the world's origin
    #[arg(long)]
    pub world: bool,
}

/// How paths are searched for.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Search")]
pub struct SearchArgs {
    /// Straighten the path, so that its points are only the corners
    #[arg(long)]
    pub smooth: bool,
    /// The search on a grid; each gives the cheapest path [default: fastest]
    #[arg(long, ignore_case = true)]
    pub algorithm: Option<AlgorithmName>,
    /// On a grid, trade cost for speed: the path costs at most FACTOR times the cheapest
    #[arg(long, value_name = "FACTOR", conflicts_with = "algorithm")]
    #[arg(allow_negative_numbers = true)]
    pub within: Option<f32>,
    /// On a grid, the unit's width in cells [default: 1]
    #[arg(long, value_name = "CELLS", value_parser = clap::value_parser!(u32).range(1..))]
    pub width: Option<u32>,
    /// On a navmesh, how far off it a goal may lie and still be reached [default: from the agent]
    #[arg(long, value_name = "DISTANCE", allow_negative_numbers = true)]
    pub snap: Option<f32>,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MovesName {
    #[value(name = "4")]
    #[serde(rename = "4")]
    Four,
    #[value(name = "8")]
    #[serde(rename = "8")]
    Eight,
    #[value(name = "8-cut-corners")]
    #[serde(rename = "8-cut-corners")]
    EightCutCorners,
    #[value(alias = "hex-odd-rows")]
    Hex,
    HexEvenRows,
    HexOddColumns,
    HexEvenColumns,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum AlgorithmName {
    Fastest,
    #[value(aliases = ["astar", "a*"])]
    AStar,
    Dijkstra,
}
