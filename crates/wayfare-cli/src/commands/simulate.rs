//! `wayfare simulate`.

use anyhow::{Context, Result, bail, ensure};
use wayfare::crowd::{AgentSettings, Crowd};
use wayfare_import::scenes::{self, Scene};

use super::ensure_no_input;
use crate::args::{MapArgs, SimulateArgs};
use crate::files::{self, Draft};
use crate::picture::{Film, Request};
use crate::report::Report;
use crate::simulation::{Run, Trace};
use crate::{console, maps};

/// A navmesh is baked once for each size, so agents of more sizes than this share them.
const MOST_SIZES: usize = 12;
/// Baking takes a shorter agent for a sign of other units, and samples all sizes more finely.
const LEAST_HEIGHT: f32 = 1.0;
/// Each of hundreds of frames is painted whole.
const LARGEST_FILM: u32 = 2048;

pub fn run(args: &SimulateArgs) -> Result<Report> {
    let is_small = args.look.picture_size <= Some(LARGEST_FILM);
    ensure!(is_small, "--picture-size: a GIF has at most {LARGEST_FILM} pixels a side");
    if let Some((trace, picture)) = args.trace.as_ref().zip(args.picture.as_ref()) {
        ensure!(
            files::resolved(trace) != files::resolved(picture),
            "--trace and --picture are one file"
        );
    }
    let (scene, name) = (scenes::read(&args.scene)?, || args.scene.display().to_string());
    let mut map_args = map_args(args, &scene).with_context(name)?;
    let settings = settings(&scene, &map_args).with_context(name)?;
    map_args.shape.crowd = sizes(settings.iter().map(|agent| agent.radius), MOST_SIZES);
    map_args.shape.bodies = bodies(&settings, &map_args.shape.crowd);
    let mut map = maps::open(&map_args).with_context(|| format!("the map of {}", name()))?.map;
    for output in args.trace.iter().chain(&args.picture) {
        ensure_no_input(&map_args, &*map, output)?;
        files::ensure_distinct(&args.scene, output)?;
    }
    let mut trace = args.trace.as_deref().map(Draft::new).transpose()?.map(Trace::new);
    let picture = args.picture.as_deref().map(Draft::new).transpose()?;
    let mut film = picture.is_some().then(|| Film::new(scene.dt, &settings));
    let run =
        Run { scene: &scene, settings: &settings, trace: trace.as_mut(), film: film.as_mut() };
    let report = map.simulate(run).with_context(name);
    let report = match report.and_then(|report| trace.map_or(Ok(()), Trace::finish).and(Ok(report)))
    {
        // As mere text, a closed pipe counts as a failure.
        Err(error) if picture.is_some() => bail!("{error:#}"),
        outcome => outcome?,
    };
    if let Some((mut picture, film)) = picture.zip(film) {
        let _spinner = console::spinner("Drawing");
        let request = film.framing(Request::new(&args.scene, &args.look));
        picture.write(&film.encode(map.draw(request)?)?)?;
        picture.finish()?;
    }
    Ok(report)
}

/// The scene's map and its options, overruled by the command line.
fn map_args(args: &SimulateArgs, scene: &Scene) -> Result<MapArgs> {
    let folder = files::folder_of(&args.scene);
    let shape = maps::overruled(&scene.options, &folder, &args.shape).context("\"options\"")?;
    Ok(MapArgs { file: folder.join(&scene.map), level: args.level.clone(), shape })
}

/// Each agent's settings, checked before any time is spent on a map for them.
fn settings(scene: &Scene, map: &MapArgs) -> Result<Vec<AgentSettings>> {
    let usual = AgentSettings::default();
    let radius = map.shape.radius.unwrap_or(usual.radius);
    let usual =
        AgentSettings { radius, height: map.shape.bake.height.unwrap_or(usual.height), ..usual };
    let mut trial = Crowd::<2>::new();
    let id = trial.add([0.0; 2], &usual)?;
    let checked = |(index, agent): (usize, &scenes::Agent)| {
        let settings = agent.settings(&usual);
        trial.set_agent_settings(id, &settings).with_context(|| format!("agent {index}"))?;
        Ok(settings)
    };
    scene.agents.iter().enumerate().map(checked).collect()
}

/// Each of these `radii` with each height of the agents that it serves.
fn bodies(agents: &[AgentSettings], radii: &[f32]) -> Vec<[f32; 2]> {
    let mut bodies = Vec::new();
    let least = agents.iter().map(|agent| agent.height).fold(0.0, f32::max).min(LEAST_HEIGHT);
    for (index, &radius) in radii.iter().enumerate() {
        let is_served = |agent: &&AgentSettings| {
            radii.partition_point(|&radius| radius < agent.radius) == index
        };
        let heights = agents.iter().filter(is_served).map(|agent| agent.height.max(least));
        let heights = sizes(heights, (MOST_SIZES / radii.len()).max(2));
        bodies.extend(heights.into_iter().map(|height| [radius, height]));
    }
    bodies
}

/// At `most` so many lengths to bake for, rising. Each may stand for those just below it.
fn sizes(lengths: impl Iterator<Item = f32>, most: usize) -> Vec<f32> {
    let mut lengths: Vec<f32> = lengths.collect();
    lengths.sort_by(|a, b| b.total_cmp(a));
    let mut spread = 1.0;
    loop {
        let mut sizes = lengths.clone();
        sizes.dedup_by(|length, size| *length * spread >= *size);
        if sizes.len() <= most {
            sizes.reverse();
            return sizes;
        }
        spread += (0.1 * (spread - 1.0)).max(0.01);
    }
}
