//! What is asked of the command on each map, and the files that go with that.

use std::fs;
use std::io::Result;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::maps::{Family, Space, spots};

/// Each job's name and its command line. `MAP` stands for the map with its options.
/// Later jobs read what earlier ones wrote.
pub const JOBS: [(&str, &str); 15] = [
    ("info", "info MAP"),
    ("bake", "bake MAP -o map.wayfare"),
    ("load", "info map.wayfare"),
    ("path", "path MAP ENDS"),
    ("queries", "path map.wayfare --queries queries.txt"),
    ("smooth", "path map.wayfare --queries queries.txt --smooth"),
    ("bench", "bench map.wayfare --queries queries.txt"),
    ("precompute", "bench map.wayfare --queries queries.txt --precompute"),
    ("obstacles", "bench map.wayfare --queries queries.txt --obstacles obstacles.json"),
    ("link", "link points.csv --level map.wayfare --max-distance 9 -o graph.json"),
    ("simulate", "simulate scene.json --trace trace.jsonl"),
    ("gif", "simulate scene.json --picture run.gif"),
    ("png", "draw MAP -o map.png"),
    ("svg", "draw MAP -o map.svg"),
    ("export", "export map.wayfare -o ground.obj"),
];

const QUERIES: usize = 50;

/// A job's arguments, unless it means nothing for this family.
pub fn arguments((name, line): (&str, &str), family: &Family, side: usize) -> Option<String> {
    let is_idle = match name {
        "smooth" => family.space != Space::Cells,
        "link" => family.space == Space::Graph,
        _ => false,
    };
    let [from, to] = [spots(side).next()?, spots(side).last()?].map(|at| row(&family.point(at)));
    let line = line.replace("ENDS", &format!("--from {from} --to {to}"));
    (!is_idle).then(|| line.replace("MAP", family.arguments))
}

fn row(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(",")
}

/// Writes the queries, and so many points, obstacles and agents as suit the map's area.
pub fn write(folder: &Path, family: &Family, side: usize) -> Result<()> {
    let (all, mut rng) = (spots(side), Rng::with_seed(5));
    let count = all.clone().count();
    let mut anywhere = || family.point(all.clone().nth(rng.usize(..count)).unwrap_or_default());
    let queries = (0..QUERIES).map(|_| row(&[anywhere(), anywhere()].concat()) + "\n");
    fs::write(folder.join("queries.txt"), queries.collect::<String>())?;

    let points = all.clone().step_by(3).map(|at| row(&family.point(at)) + "\n");
    fs::write(folder.join("points.csv"), points.collect::<String>())?;

    let pillar =
        |at: [f64; 2]| json!({"center": family.point(at.map(|at| at + 1.4)), "radius": 0.4});
    let obstacles = Value::from_iter(all.clone().step_by(23).map(pillar));
    fs::write(folder.join("obstacles.json"), obstacles.to_string())?;

    let radius = if family.name.contains("slivers") { 0.1 } else { 0.4 };
    let agent =
        |at| json!({"position": family.point(at), "destination": anywhere(), "radius": radius});
    let agents = Value::from_iter(all.clone().step_by(47).map(agent));
    let events = (0..4)
        .zip(all.step_by(5))
        .map(|(at, spot)| json!({"at": at, "add_obstacle": pillar(spot)}));
    let scene = json!({"map": "map.wayfare", "seconds": 5, "agents": agents, "events": Value::from_iter(events)});
    fs::write(folder.join("scene.json"), scene.to_string())
}
