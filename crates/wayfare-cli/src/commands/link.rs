//! `wayfare link`.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use wayfare::Sight;
use wayfare::waypoints::{Graph, Linking};
use wayfare_import::text;
use wayfare_import::waypoints::{self, WaypointFile};

use crate::args::LinkArgs;
use crate::maps::{Setting, Walls, warn_of_level_costs};
use crate::report::Report;
use crate::route::words;
use crate::{console, files};

pub fn run(args: &LinkArgs) -> Result<Report> {
    for input in args.shape.obstacles.iter().chain([&args.level]) {
        files::ensure_distinct(input, &args.output)?;
    }
    let setting = Setting { file: args.level.clone(), shape: args.shape.clone() };
    let map = setting.open()?;
    warn_of_level_costs(&args.shape);
    let (walls, dimensions) = (map.walls()?, map.dimensions());
    let mut file = read_points(args, dimensions)?;
    if args.corners {
        file.add_waypoints((walls.corners)().iter().map(|corner| &corner[..dimensions]));
    }
    file.name_all();
    file.linked_in = Some(setting.record(&args.output)?);
    let _spinner = console::spinner("Linking");
    let report = if dimensions == 2 {
        link::<2>(&mut file, &walls, args)
    } else {
        link::<3>(&mut file, &walls, args)
    };
    let report = report
        .with_context(|| args.points.as_ref().unwrap_or(&args.level).display().to_string())?;
    files::write(&args.output, file.to_json()?.as_bytes())?;
    Ok(report)
}

fn read_points(args: &LinkArgs, dimensions: usize) -> Result<WaypointFile> {
    let Some(points) = &args.points else { return Ok(WaypointFile::default()) };
    let file = match &*files::extension(points) {
        "json" => waypoints::read(points)?,
        _ => text::parse_file(points, |text| waypoints::parse_rows(text, dimensions))?,
    };
    let own = file.dimensions().unwrap_or(dimensions);
    ensure!(
        own == dimensions,
        "{}: the waypoints are {own}D, but the level is {dimensions}D",
        points.display()
    );
    Ok(file)
}

fn link<const D: usize>(file: &mut WaypointFile, walls: &Walls, args: &LinkArgs) -> Result<Report> {
    let mut graph = file.to_graph::<D>()?;
    ensure!(graph.waypoints().len() > 0, "there are no waypoints to link");
    warn_of_stuck(&graph, walls);
    warn_of_walled(&graph, walls);
    let old: HashSet<_> = graph.links().map(|(id, _)| id).collect();
    let added =
        graph.link_within(args.max_distance, walls, Linking { prune: args.prune, kind: 0 })?;
    let indices: HashMap<_, _> = graph.waypoints().map(|(id, _)| id).zip(0..).collect();
    for (_, link) in graph.links().filter(|(id, _)| !old.contains(id)) {
        file.add_link(indices[&link.from], indices[&link.to]);
    }
    let mut report = Report::default();
    report
        .add("waypoints", graph.waypoints().len())
        .add("links", graph.links().len())
        .add("new_links", added)
        .add("islands", graph.islands().len());
    Ok(report)
}

fn warn_of_stuck<const D: usize>(graph: &Graph<D>, sight: &impl Sight<D>) {
    let mut stuck = graph.waypoints().filter(|(_, at)| !sight.is_clear(at.position, at.position));
    if let Some((_, first)) = stuck.next() {
        let count = console::counted(1 + stuck.count(), "waypoint");
        let (name, at) = (first.name.as_deref().unwrap_or(""), words(&first.position));
        console::warn(format_args!("the agent cannot stand at {count}, such as {name:?} at {at}"));
    }
}

/// The links that are kept may be from before a wall was built.
fn warn_of_walled<const D: usize>(graph: &Graph<D>, sight: &impl Sight<D>) {
    let plain = graph
        .links()
        .map(|(_, link)| link)
        .filter(|link| link.enabled && link.kind == 0 && link.cost.is_none() && !link.one_way);
    let mut walled = plain
        .filter_map(|link| graph.waypoint(link.from).ok().zip(graph.waypoint(link.to).ok()))
        .filter(|(from, to)| !sight.is_clear(from.position, to.position));
    if let Some((from, to)) = walled.next() {
        let count = console::counted(1 + walled.count(), "old link");
        let [from, to] = [from, to].map(|end| end.name.as_deref().unwrap_or(""));
        console::warn(format_args!(
            "a wall is in the way of {count}, such as {from:?} to {to:?}. Paths still take such a \
             link, as a jump; remove it if that is wrong"
        ));
    }
}
