//! The command line. The comments on its items are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::files;

const OVERVIEW: &str = "\
Maps:
  Grids      .map (Moving AI), .txt and .csv (symbols or numbers), .png (dark is wall)
  Tile maps  .tmx, .tmj and .json (Tiled), .ldtk (LDtk)
  Navmeshes  .json (a 2D level), .mesh (ready-made)
  3D levels  .obj, .gltf and .glb, baked on the fly
  Waypoints  .json
  Saved      .wayfare

Examples:
  wayfare path examples/keep.txt --from 3,20 --to 39,8 --cost '~=9' --cost f=3 --picture path.png
  wayfare path arena.map --queries arena.map.scen --json
  wayfare info level.png

The exit status is 0 with an answer (even a partial path), 1 for bad input, 2 for wrong usage.";

const PATH_EXAMPLES: &str = "\
Examples:
  wayfare path map.txt --from 0,0 --to 9,4
  wayfare path map.txt --from 0,0 --to 9,4 --cost '~=5' --smooth --picture path.svg
  wayfare path map.csv --from 0,0 --to 9,4 --moves hex --forbid 3
  wayfare path map.txt --from 0,0 --to 9,4 --algorithm a-star --explored --picture search.png
  wayfare path arena.map --queries arena.map.scen --json";

const BENCH_EXAMPLES: &str = "\
Examples:
  wayfare bench arena.map --queries arena.map.scen
  wayfare bench arena.map --queries arena.map.scen --algorithm a-star --json";

const LINK_EXAMPLES: &str = "\
Examples:
  wayfare link points.json --level castle.glb --max-distance 12 -o graph.json
  wayfare link --corners --level map.txt --radius 0.3 --max-distance 30 --prune 1.1 -o graph.json
  wayfare draw graph.json --level map.txt -o graph.png";

const PICTURES: &[&str] = &["png", "svg"];

/// Finds, times and draws paths on game maps.
#[derive(Parser)]
#[command(name = "wayfare", version, after_help = OVERVIEW)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Threads to work on [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "General")]
    pub threads: Option<NonZeroUsize>,
    /// Print results as JSON, one object a line
    #[arg(long, global = true, help_heading = "General")]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the cheapest path between two points, or for each row of a file
    #[command(after_help = PATH_EXAMPLES)]
    Path(PathArgs),
    /// Time a file of queries: one pass, on one thread
    #[command(after_help = BENCH_EXAMPLES)]
    Bench(BenchArgs),
    /// Describe a map: its size, terrain and islands
    #[command(after_help = "Example:\n  wayfare info map.txt --moves 4")]
    Info(MapArgs),
    /// Draw a map as a PNG or SVG picture
    #[command(after_help = "Example:\n  wayfare draw map.txt --moves hex -o map.svg")]
    Draw(DrawArgs),
    /// Build a map of any kind and save it, so that it loads at once
    #[command(after_help = "Example:\n  wayfare bake castle.glb --radius 0.4 -o castle.wayfare")]
    Bake(BakeArgs),
    /// Write a map as an OBJ model, to lay over the level in a 3D editor
    #[command(after_help = "Example:\n  wayfare export castle.glb -o navmesh.obj")]
    Export(ExportArgs),
    /// Link the waypoints that can walk straight to each other
    #[command(after_help = LINK_EXAMPLES)]
    Link(LinkArgs),
}

#[derive(Args)]
#[command(group = ArgGroup::new("question").required(true).args(["from", "queries"]))]
pub struct PathArgs {
    /// The start: X,Y or X,Y,Z. On a grid, a column and a row from the top, counted from 0
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true, requires = "to")]
    pub from: Option<Coordinates>,
    /// The goal
    #[arg(long, value_name = "P", value_parser = point, allow_hyphen_values = true)]
    #[arg(requires = "from", conflicts_with = "queries")]
    pub to: Option<Coordinates>,
    /// A Moving AI .scen file, or rows of numbers: the start, the goal, then anything
    #[arg(long, value_name = "FILE")]
    pub queries: Option<PathBuf>,
    /// Leave the points out of the result
    #[arg(long)]
    pub no_points: bool,
    #[command(flatten)]
    pub map: MapArgs,
    #[command(flatten)]
    pub search: SearchArgs,
    /// Also draw the path, to a .png or .svg file
    #[arg(long, value_name = "FILE", value_parser = file_ending_in(PICTURES), help_heading = "Picture")]
    pub picture: Option<PathBuf>,
    /// Show the cells that the search explored
    #[arg(long, requires = "picture", conflicts_with = "queries", help_heading = "Picture")]
    pub explored: bool,
    /// Show only the surroundings of the path
    #[arg(long, requires = "picture", help_heading = "Picture")]
    pub zoom: bool,
    #[command(flatten)]
    pub look: PictureArgs,
}

#[derive(Args)]
pub struct BenchArgs {
    /// A Moving AI .scen file, or rows of numbers: the start, the goal, then anything
    #[arg(long, value_name = "FILE")]
    pub queries: PathBuf,
    #[command(flatten)]
    pub map: MapArgs,
    #[command(flatten)]
    pub search: SearchArgs,
}

#[derive(Args)]
pub struct DrawArgs {
    /// The picture to write: a .png or .svg file
    #[arg(short, long, value_name = "FILE", value_parser = file_ending_in(PICTURES))]
    pub output: PathBuf,
    #[command(flatten)]
    pub map: MapArgs,
    #[command(flatten)]
    pub look: PictureArgs,
}

#[derive(Args)]
pub struct BakeArgs {
    /// The .wayfare file to write
    #[arg(short, long, value_name = "FILE", value_parser = file_ending_in(&["wayfare"]))]
    pub output: PathBuf,
    #[command(flatten)]
    pub map: MapArgs,
}

#[derive(Args)]
pub struct LinkArgs {
    /// The waypoints: a graph's .json file, whose links are kept, or rows of a position and a name
    #[arg(value_name = "POINTS", required_unless_present = "corners")]
    pub points: Option<PathBuf>,
    /// The map that says where the walls are
    #[arg(long, value_name = "MAP")]
    pub level: PathBuf,
    /// The length of the longest link
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    pub max_distance: f32,
    /// The .json file to write
    #[arg(short, long, value_name = "FILE", value_parser = file_ending_in(&["json"]))]
    pub output: PathBuf,
    /// Leave out each link for which others give a way at most FACTOR times as long
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    pub prune: Option<f32>,
    /// Add a waypoint at each corner of the map's walls
    #[arg(long)]
    pub corners: bool,
    #[command(flatten)]
    pub shape: ShapeArgs,
}

#[derive(Args)]
pub struct ExportArgs {
    /// The .obj file to write
    #[arg(short, long, value_name = "FILE", value_parser = file_ending_in(&["obj"]))]
    pub output: PathBuf,
    #[command(flatten)]
    pub map: MapArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureArgs {
    /// The map's longer side in the picture [default: 1024, up to 2048 for large maps]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(64..=16384))]
    pub picture_size: Option<u32>,
}

/// A map's file and the options that shape it.
#[derive(Args)]
pub struct MapArgs {
    /// The map's file; `wayfare --help` lists the formats
    #[arg(value_name = "MAP")]
    pub file: PathBuf,
    /// For waypoints, the map that they lie in: paths then join them only where there is a way
    #[arg(long, value_name = "MAP", help_heading = "Waypoints")]
    pub level: Option<PathBuf>,
    #[command(flatten)]
    pub shape: ShapeArgs,
}

#[derive(Args, Clone)]
pub struct ShapeArgs {
    /// The cost of a terrain per unit of length, as in '~=5'; a wall becomes passable. Repeats
    #[arg(long, value_name = "KIND=COST", value_parser = price, allow_hyphen_values = true)]
    #[arg(help_heading = "Terrain")]
    pub cost: Vec<(String, f32)>,
    /// Make a terrain a wall. Repeats
    #[arg(long, value_name = "KIND", allow_negative_numbers = true, help_heading = "Terrain")]
    pub forbid: Vec<String>,
    /// A cell's neighbours [default: 8, or what the file says]
    #[arg(long, ignore_case = true, help_heading = "Grids")]
    pub moves: Option<MovesName>,
    /// Turn a grid (in cells) or a tile map (in pixels) into a navmesh
    #[arg(long, help_heading = "Grids")]
    pub navmesh: bool,
    /// How far paths keep from walls. On a grid it is in cells, for --smooth, and above 0.5 it
    /// sets --width [default: 0.5; 0 on a grid or a .mesh; a quarter tile with --navmesh]
    #[arg(long, allow_negative_numbers = true, help_heading = "Agent")]
    pub radius: Option<f32>,
    #[command(flatten)]
    pub bake: LevelArgs,
    #[command(flatten)]
    pub tiles: TileArgs,
}

#[derive(Args, Clone)]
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

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Axis {
    Y,
    Z,
}

#[derive(Args, Clone)]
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

#[derive(Clone, Copy, ValueEnum)]
pub enum MovesName {
    #[value(name = "4")]
    Four,
    #[value(name = "8")]
    Eight,
    #[value(name = "8-cut-corners")]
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

/// The two or three numbers of a point.
#[derive(Clone)]
pub struct Coordinates(pub Vec<f64>);

fn point(text: &str) -> Result<Coordinates, &'static str> {
    let numbers = text.trim_matches(['(', ')', '[', ']']).split(',');
    let finite = |number: &str| number.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let numbers: Option<Vec<f64>> = numbers.map(finite).collect();
    let numbers = numbers.filter(|numbers| (2..=3).contains(&numbers.len()));
    numbers.map(Coordinates).ok_or("a point is X,Y or X,Y,Z, as in 12,7")
}

fn price(text: &str) -> Result<(String, f32), &'static str> {
    let form = "write KIND=COST, as in '~=5' or 2=0.5";
    let (kind, cost) = text.rsplit_once('=').filter(|(kind, _)| !kind.is_empty()).ok_or(form)?;
    Ok((kind.to_owned(), cost.trim().parse().map_err(|_| form)?))
}

fn file_ending_in(extensions: &'static [&str]) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let file = PathBuf::from(text);
        let is_known = extensions.contains(&&*files::extension(&file));
        is_known
            .then_some(file)
            .ok_or_else(|| format!("it must end in .{}", extensions.join(" or .")))
    }
}
