//! The commands. None knows which kind of map it has.

mod bench;
mod in_order;
mod link;
mod path;
mod simulate;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use wayfare_import::queries::{self, Row};

use crate::args::{BakeArgs, Cli, Command, DrawArgs, ExportArgs, MapArgs};
use crate::maps::{self, Map};
use crate::obj::Obj;
use crate::picture::Request;
use crate::report::Report;
use crate::{console, files};

/// Does what the command line asks.
pub fn run(cli: &Cli) -> Result<()> {
    if let Some(threads) = cli.threads {
        // Far more threads than cores would only exhaust memory.
        let most = 8 * std::thread::available_parallelism().map_or(1, usize::from).max(8);
        rayon::ThreadPoolBuilder::new().num_threads(threads.get().min(most)).build_global()?;
    }
    match &cli.command {
        Command::Path(args) => path::run(args, cli.json),
        Command::Bench(args) => bench::run(args)?.print(cli.json),
        Command::Info(args) => info(args)?.print(cli.json),
        Command::Draw(args) => draw(args),
        Command::Bake(args) => bake(args)?.print(cli.json),
        Command::Export(args) => export(args),
        Command::Link(args) => link::run(args)?.print(cli.json),
        Command::Simulate(args) => simulate::run(args)?.print(cli.json),
        Command::Completions { shell } => completions(*shell),
    }
}

fn completions(shell: Shell) -> Result<()> {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "wayfare", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

fn info(args: &MapArgs) -> Result<Report> {
    let mut report = Report::default();
    maps::open_to_look(args)?.describe(&mut report);
    Ok(report)
}

fn draw(args: &DrawArgs) -> Result<()> {
    let map = maps::open_to_look(&args.map)?;
    ensure_no_input(&args.map, &*map, &args.output)?;
    save_picture(&*map, Request::new(&args.map.file, &args.look), &args.output)
}

fn bake(args: &BakeArgs) -> Result<Report> {
    let maps::Opened { map, build_time } = maps::open(&args.map)?;
    map.level_file().map_or(Ok(()), |level| files::ensure_distinct(level, &args.output))?;
    let bytes = map.save(&args.output)?;
    files::write(&args.output, &bytes)?;
    let mut report = Report::default();
    map.describe(&mut report);
    report.add("file_bytes", bytes.len()).add("bake_ms", build_time.as_nanos() as f64 / 1e6);
    Ok(report)
}

fn export(args: &ExportArgs) -> Result<()> {
    let map = maps::open(&args.map)?.map;
    ensure_no_input(&args.map, &*map, &args.output)?;
    let mut obj = Obj::new(&args.output)?;
    map.export(&mut obj);
    obj.finish()
}

fn ensure_no_input(args: &MapArgs, map: &dyn Map, output: &Path) -> Result<()> {
    let obstacles = args.shape.obstacles.iter().map(PathBuf::as_path);
    let mut inputs = map.level_file().into_iter().chain([&*args.file]).chain(obstacles);
    inputs.try_for_each(|input| files::ensure_distinct(input, output))
}

fn save_picture(map: &dyn Map, request: Request, file: &Path) -> Result<()> {
    let _spinner = console::spinner("Drawing");
    files::write(file, &map.draw(request)?.encode(&files::extension(file))?)
}

fn read_queries(file: &Path, map: &dyn Map) -> Result<Vec<Row>> {
    let queries = queries::read(file, map.dimensions())?;
    for line in queries.headings.iter().take(5) {
        console::note(format_args!("{}: line {line} is taken for a heading", file.display()));
    }
    if queries.rows.is_empty() {
        console::warn(format_args!("{} holds no queries", file.display()));
    }
    Ok(queries.rows)
}
