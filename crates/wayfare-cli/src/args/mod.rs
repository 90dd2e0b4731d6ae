//! The command line. The comments on its items are the text of `--help`.

mod help;
mod map;
mod values;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand};

pub use map::{
    AlgorithmName, Axis, MapArgs, MovesName, SearchArgs, SettingArgs, ShapeArgs, TileArgs,
};
pub use values::Coordinates;
use values::{file_ending_in, point, rectangle};

const PICTURES: &[&str] = &["png", "svg"];

/// Finds, times and draws paths on game maps, and runs crowds on them.
#[derive(Parser)]
#[command(name = "wayfare", version, after_help = help::OVERVIEW)]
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
    #[command(after_help = help::PATH)]
    Path(PathArgs),
    /// Time a file of queries: one pass, on one thread
    #[command(after_help = help::BENCH)]
    Bench(BenchArgs),
    /// Describe a map: its size, terrain and islands
    #[command(after_help = help::INFO)]
    Info(MapArgs),
    /// Draw a map as a PNG or SVG picture
    #[command(after_help = help::DRAW)]
    Draw(DrawArgs),
    /// Build a map of any kind and save it, so that it loads at once
    #[command(after_help = help::BAKE)]
    Bake(BakeArgs),
    /// Write a map as an OBJ model, to lay over the level in a 3D editor
    #[command(after_help = help::EXPORT)]
    Export(ExportArgs),
    /// Link the waypoints that can walk straight to each other
    #[command(after_help = help::LINK)]
    Link(LinkArgs),
    /// Run a scene: agents that walk to their destinations and avoid each other
    #[command(after_help = help::SIMULATE)]
    Simulate(SimulateArgs),
    /// Print a script that makes a shell complete this command's options
    #[command(after_help = help::COMPLETIONS)]
    Completions {
        /// The shell that it is for
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
#[command(group = ArgGroup::new("question").required(true).args(["from", "queries"]))]
#[command(mut_group("PictureArgs", |look| look.requires("picture")))]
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
    #[arg(long, requires = "picture", conflicts_with = "crop", help_heading = "Picture")]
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
#[command(mut_group("PictureArgs", |look| look.requires("picture")))]
pub struct SimulateArgs {
    /// The scene's .json file, which names its map
    #[arg(value_name = "SCENE")]
    pub scene: PathBuf,
    /// Record every agent's position and state, as a JSON line a step
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub level: SettingArgs,
    #[command(flatten)]
    pub shape: ShapeArgs,
    /// Also animate the run, to a .gif file
    #[arg(long, value_name = "FILE", value_parser = file_ending_in(&["gif"]), help_heading = "Picture")]
    pub picture: Option<PathBuf>,
    #[command(flatten)]
    pub look: PictureArgs,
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
    /// The map's longer side in the picture [default: 1024, up to 2048 for large maps; 640 in a GIF]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(64..=8192))]
    pub picture_size: Option<u32>,
    /// Show only the rectangle between two corners; in 3D, they are X,Z
    #[arg(long, value_name = "X,Y,X,Y", value_parser = rectangle, allow_hyphen_values = true)]
    pub crop: Option<[[f32; 2]; 2]>,
}
