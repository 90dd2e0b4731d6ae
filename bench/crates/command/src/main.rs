//! Runs each feature of the command on maps of a hundredth of the usual area, the usual, and ten
//! times that. It fails if time or memory grows much faster than the map.
//!
//! Build the command first, with `cargo build --release` in the checkout; `WAYFARE` names another.
//! Arguments pick jobs by name, or maps by a word of their names.

mod jobs;
mod maps;

use std::fs::{self, File};
use std::io::{Error, Result};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use harness::Targets;
use jobs::JOBS;
use maps::{FAMILIES, Family, PITCH};
use serde_json::Value;
use wait4::Wait4;

const AREAS: [f64; 3] = [0.01, 1.0, 10.0];
/// What ten times the area may cost. Caches and sorting account for what is above ten.
const MOST_GROWTH: f64 = 25.0;
/// Shorter runs are mostly the start of the process, and count as this long.
const LEAST_SECONDS: f64 = 0.02;
/// A run is stopped after so many seconds of processor time.
const MOST_SECONDS: u32 = 30;

#[derive(Default)]
struct Run {
    /// Processor time, on one thread.
    seconds: f64,
    megabytes: f64,
    /// The first line that it printed.
    report: Value,
}

fn run(folder: &Path, arguments: &str) -> Result<Run> {
    let built = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../target/release/wayfare");
    let program = std::env::var_os("WAYFARE").map_or(built, PathBuf::from).canonicalize()?;
    let [out, err] = ["out", "err"].map(|name| folder.join(name));
    let script = format!("ulimit -t {MOST_SECONDS}; exec \"$0\" {arguments} --json --threads 1");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(program).current_dir(folder);
    let ended = shell.stdout(File::create(&out)?).stderr(File::create(&err)?).spawn()?.wait4()?;
    if ended.status.code().is_some_and(|code| code != 0) {
        return Err(Error::other(format!("{arguments}: {}", fs::read_to_string(err)?)));
    }
    let mut lines = serde_json::Deserializer::from_reader(File::open(out)?).into_iter();
    let is_report = arguments.starts_with("bench");
    let spent = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok(Run {
        seconds: if ended.status.success() { spent } else { f64::INFINITY },
        megabytes: ended.rusage.maxrss as f64 / 1e6,
        report: is_report.then(|| lines.next()).flatten().transpose()?.unwrap_or_default(),
    })
}

fn measure(family: &Family, is_wanted: impl Fn(&str) -> bool, targets: &mut Targets) -> Result<()> {
    let mut sizes = Vec::new();
    for area in AREAS {
        let side = (family.side as f64 * area.sqrt()) as usize / PITCH * PITCH;
        let (folder, side) = (tempfile::tempdir()?, side.max(3 * PITCH));
        family.write(folder.path(), side)?;
        jobs::write(folder.path(), family, side)?;
        sizes.push((folder, side));
    }
    let mut plain_cost = None;
    for job @ (name, _) in JOBS.into_iter().filter(|(name, _)| *name == "bake" || is_wanted(name)) {
        let runs = sizes.iter().filter_map(|(folder, side)| {
            Some(run(folder.path(), &jobs::arguments(job, family, *side)?))
        });
        let [tiny, usual, large] = &runs.collect::<Result<Vec<_>>>()?[..] else { continue };
        let [tiny_ms, usual_ms, large_ms] = [tiny, usual, large].map(|run| 1e3 * run.seconds);
        let worst = large.report["max_us"].as_f64().map(|time| format!("{:.2}", time / 1e3));
        println!(
            "| {:16} | {name:10} | {tiny_ms:5.0} | {usual_ms:6.0} | {large_ms:6.0} | {:4.0} | {:4.0} | {:>7} |",
            family.name,
            usual.megabytes,
            large.megabytes,
            worst.unwrap_or_default()
        );
        let growth = (large.seconds / usual.seconds.max(LEAST_SECONDS))
            .max(large.megabytes / usual.megabytes);
        if growth > MOST_GROWTH || growth.is_nan() {
            targets.at_most(&format!("growth of {name} on {}", family.name), growth, MOST_GROWTH);
        }
        match (name, plain_cost, large.report["total_cost"].as_f64()) {
            ("bench", _, cost) => plain_cost = cost,
            ("precompute", Some(plain), Some(cost)) if (cost / plain - 1.0).abs() > 1e-5 => {
                return Err(Error::other(format!("paths cost {plain}, but {cost} with an index")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn main() -> Result<ExitCode> {
    let is_job = |word: &String| JOBS.iter().any(|(name, _)| name == word);
    let (jobs, maps): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(is_job);
    println!(
        "| Map | Job | ms: tiny | usual | ten times | MB: usual | ten times | Worst query, ms |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    let mut targets = Targets::default();
    for family in &FAMILIES {
        if maps.is_empty() || maps.iter().any(|word| family.name.contains(word)) {
            measure(
                family,
                |name| jobs.is_empty() || jobs.iter().any(|job| job == name),
                &mut targets,
            )?;
        }
    }
    Ok(targets.exit_code())
}
