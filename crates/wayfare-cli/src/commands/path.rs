//! `wayfare path`.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use wayfare::Status;
use wayfare_import::queries::{Ends, Row};

use super::{ensure_no_input, in_order, read_queries, save_picture};
use crate::args::{Coordinates, PathArgs};
use crate::console::{self, counted};
use crate::maps::{self, Finder, Map};
use crate::picture::{Request, Trip};
use crate::route::{Format, Route, words};

/// More paths than this in one picture hide the map.
const MOST_DRAWN: usize = 100;

pub fn run(args: &PathArgs, json: bool) -> Result<()> {
    let mut map = maps::open(&args.map)?.map;
    if let Some(picture) = &args.picture {
        ensure_no_input(&args.map, &*map, picture)?;
    }
    map.configure(&args.search)?;
    match (&args.from, &args.to, &args.queries) {
        (Some(from), Some(to), _) => {
            let ends = [fit(from, "--from", &*map)?, fit(to, "--to", &*map)?];
            one(args, &*map, ends, Format { json, points: !args.no_points })
        }
        (.., Some(file)) => {
            many(args, &*map, file, Format { json, points: json && !args.no_points })
        }
        _ => unreachable!("the parser asks for two points or for queries"),
    }
}

fn fit(Coordinates(numbers): &Coordinates, option: &str, map: &dyn Map) -> Result<[f64; 3]> {
    let form = if map.dimensions() == 2 { "2D: write X,Y" } else { "3D: write X,Y,Z, with Y up" };
    let count = numbers.len();
    ensure!(count == map.dimensions(), "{option} has {count} numbers, but the map is {form}");
    Ok(std::array::from_fn(|axis| numbers.get(axis).copied().unwrap_or(0.0)))
}

fn one(args: &PathArgs, map: &dyn Map, ends: Ends, format: Format) -> Result<()> {
    let mut finder = map.finder();
    let spinner = console::spinner("Searching");
    let route = finder.find(ends).with_context(|| args.map.file.display().to_string())?;
    drop(spinner);
    let trip = Trip::new(ends, &route);
    if let (Status::Partial, Some(end)) = (route.status, trip.points.last()) {
        let end = words(&end[..map.dimensions()]);
        console::note(format_args!("the goal cannot be reached; the nearest point to it is {end}"));
    }
    draw(args, map, vec![trip], route.summary())?;
    let mut line = Vec::new();
    format.write(&route, &mut line)?;
    Ok(std::io::stdout().write_all(&line)?)
}

fn many(args: &PathArgs, map: &dyn Map, file: &Path, format: Format) -> Result<()> {
    let rows = read_queries(file, map)?;
    if args.picture.is_some() {
        let trips = sample_trips(map, &rows);
        let caption = format!("{} of {}", trips.len(), counted(rows.len(), "path"));
        draw(args, map, trips, caption)?;
    }
    let invalid = &AtomicUsize::new(0);
    let new_worker = || {
        let mut finder = map.finder();
        move |row: &Row, out: &mut Vec<u8>| match answer(&mut *finder, row) {
            Ok(route) => Ok(format.write(&route, out)?),
            Err(error) => {
                invalid.fetch_add(1, Ordering::Relaxed);
                Ok(format.write_invalid(&format!("line {}: {error:#}", row.line), out)?)
            }
        }
    };
    let mut out = std::io::stdout().lock();
    // On a terminal the lines themselves show the progress.
    let bar =
        if out.is_terminal() { ProgressBar::hidden() } else { console::bar("Paths", rows.len()) };
    in_order::map_to_bytes(&rows, new_worker, |bytes, count| {
        bar.inc(count as u64);
        Ok(out.write_all(bytes)?)
    })?;
    if let invalid @ 1.. = invalid.load(Ordering::Relaxed) {
        let rows = counted(rows.len(), "row");
        console::warn(format_args!("{}: {invalid} of {rows} invalid", file.display()));
    }
    Ok(())
}

fn answer<'a>(finder: &'a mut dyn Finder, row: &Row) -> Result<Route<'a>> {
    finder.find(row.ends.clone().map_err(|cause| anyhow!(cause))?)
}

/// Paths from all through the file, since scenarios are sorted by length.
fn sample_trips(map: &dyn Map, rows: &[Row]) -> Vec<Trip> {
    let mut finder = map.finder();
    let sample = rows.iter().step_by(rows.len().div_ceil(MOST_DRAWN).max(1));
    let all_ends = sample.filter_map(|row| row.ends.clone().ok());
    all_ends.filter_map(|ends| Some(Trip::new(ends, &finder.find(ends).ok()?))).collect()
}

fn draw(args: &PathArgs, map: &dyn Map, trips: Vec<Trip>, caption: String) -> Result<()> {
    let Some(file) = &args.picture else { return Ok(()) };
    let request = Request {
        trips,
        caption,
        explored: args.explored,
        zoom: args.zoom,
        ..Request::new(&args.map.file, &args.look)
    };
    save_picture(map, request, file)
}
