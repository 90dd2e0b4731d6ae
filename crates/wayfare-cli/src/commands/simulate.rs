//! `wayfare simulate`.

use anyhow::{Context, Result, ensure};
use wayfare::crowd::{AgentSettings, Crowd};
use wayfare_import::scenes::{self, Scene};

use super::{Report, ensure_no_input};
use crate::args::{MapArgs, SimulateArgs};
use crate::files::{self, Draft};
use crate::picture::{Film, Request};
use crate::simulation::{Run, Trace};
use crate::{console, maps};

/// A navmesh is baked once for each size, so agents of more radii than this share sizes.
const MOST_SIZES: usize = 12;
/// Each of hundreds of frames is painted whole.
const LARGEST_FILM: u32 = 2048;

pub fn run(args: &SimulateArgs) -> Result<Report> {
    let is_small = args.look.picture_size <= Some(LARGEST_FILM);
    ensure!(is_small, "--picture-size: a GIF has at most {LARGEST_FILM} pixels a side");
    ensure!(
        args.trace.is_none() || args.trace != args.picture,
        "--trace and --picture are one file"
    );
    let (scene, name) = (scenes::read(&args.scene)?, || args.scene.display().to_string());
    let mut map_args = map_args(args, &scene).with_context(name)?;
    let settings = settings(&scene, &map_args).with_context(name)?;
    map_args.shape.crowd = sizes(settings.iter().map(|agent| agent.radius));
    map_args.shape.tallest = settings.iter().map(|agent| agent.height).reduce(f32::max);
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
    let report = map.simulate(run).with_context(name)?;
    trace.map_or(Ok(()), Trace::finish)?;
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

/// The radii to bake for, rising. If there are too many, each stands for those just below it.
fn sizes(radii: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut radii: Vec<f32> = radii.collect();
    radii.sort_by(|a, b| b.total_cmp(a));
    let mut spread = 1.0;
    loop {
        let mut sizes = radii.clone();
        sizes.dedup_by(|radius, size| *radius * spread >= *size);
        if sizes.len() <= MOST_SIZES {
            sizes.reverse();
            return sizes;
        }
        spread += (0.1 * (spread - 1.0)).max(0.01);
    }
}
