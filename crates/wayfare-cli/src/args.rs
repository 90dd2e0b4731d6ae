//! The command line. The comments on its items are the text of `--help`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::files;

const OVERVIEW: &str = "\
Maps:
  Grids      .map (Moving AI), .txt and .csv (symbols or numbers), .png (dark is wall)
  Tile maps  .tmx, .tmj and .json (Tiled), .ldtk (LDtk)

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
    #[arg(long, value_name = "FILE", value_parser = picture_file, help_heading = "Picture")]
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
    #[arg(short, long, value_name = "FILE", value_parser = picture_file)]
    pub output: PathBuf,
    #[command(flatten)]
    pub map: MapArgs,
    #[command(flatten)]
    pub look: PictureArgs,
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
    /// The agent's radius. On a grid it is in cells: --smooth keeps it clear, and above 0.5 it
    /// sets --width [default: 0]
    #[arg(long, allow_negative_numbers = true, help_heading = "Agent")]
    pub radius: Option<f32>,
    #[command(flatten)]
    pub tiles: TileArgs,
}

#[derive(Args, Default, PartialEq)]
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

fn picture_file(text: &str) -> Result<PathBuf, &'static str> {
    let file = PathBuf::from(text);
    let known = matches!(&*files::extension(&file), "png" | "svg");
    known.then_some(file).ok_or("a picture's name must end in .png or .svg")
}
