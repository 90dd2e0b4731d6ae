//! Waypoints alone, as rows of a position and perhaps a name.

use std::collections::HashSet;

use super::{FileWaypoint, WaypointFile};
use crate::table::{self, Heading, Separator};
use crate::text::{self, Line, number, quote, without_comment};
use crate::{Error, Result};

/// How far down a heading is looked for.
const MOST_TITLES: usize = 20;

/// Parses rows that each hold a position of so many `dimensions`. A heading may name the columns;
/// without one, a name follows the position or, in every row, comes first.
pub fn parse_rows(text: &str, dimensions: usize) -> Result<WaypointFile> {
    let has_data = |row: &str| {
        let is_comment = text::is_comment(row) && !table::starts_with_number_sign(row);
        !is_comment && row.contains(char::is_alphanumeric)
    };
    let mut rows: Vec<Line> = text::lines(text).filter(|(_, row)| has_data(row)).collect();
    rows.pop_if(|(_, row)| table::is_total(row));
    let found = rows.iter().take(MOST_TITLES).enumerate().find_map(|(index, &(line, row))| {
        Some((index, Columns::new(row, dimensions)?.map_err(|cause| Error::at_line(line, cause))))
    });
    let waypoints = match found {
        Some((heading, columns)) => columns?.read_all(&rows[heading + 1..])?,
        None => unnamed_columns(&rows, dimensions)?,
    };
    Ok(WaypointFile { waypoints, ..WaypointFile::default() })
}

/// Where a heading says that the coordinates and the names are.
struct Columns {
    heading: Heading,
    axes: Vec<usize>,
    name: Option<usize>,
    /// The only other column, which holds the names if no two of its values are equal.
    other: Option<usize>,
}

impl Columns {
    fn new(row: &str, dimensions: usize) -> Option<std::result::Result<Self, String>> {
        let heading = Heading::new(row);
        let find = |wanted: &str| Some(heading.columns().find(|(_, name)| *name == wanted)?.0);
        let axis =
            |axis: &str| ["", "pos", "position"].iter().find_map(|of| find(&format!("{of}{axis}")));
        let axes = table::axes(axis, dimensions)?;
        let name = ["name", "label", "waypoint", "id"].into_iter().find_map(find);
        Some(axes.map(|axes| {
            let others = (0..heading.columns().count()).filter(|column| !axes.contains(column));
            let other = <[_; 1]>::try_from(Vec::from_iter(others)).ok().map(|[column]| column);
            Self { heading, axes, name, other }
        }))
    }

    fn read_all(&self, rows: &[Line]) -> Result<Vec<FileWaypoint>> {
        let is_units = |(_, row): &&Line| !row.contains(char::is_numeric);
        let read =
            |&(line, row): &Line| self.read(row).map_err(|cause| Error::at_line(line, cause));
        let mut waypoints: Vec<_> =
            rows.iter().skip_while(is_units).map(read).collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        let mut names = waypoints.iter().filter_map(|waypoint| waypoint.name.as_ref());
        if self.name.is_none() && !names.all(|name| seen.insert(name)) {
            waypoints.iter_mut().for_each(|waypoint| waypoint.name = None);
        }
        Ok(waypoints)
    }

    fn read(&self, row: &str) -> std::result::Result<FileWaypoint, String> {
        let cells = self.heading.separator.cells(row);
        if !self.heading.separator.is_symbol() && cells.len() > self.heading.columns().count() {
            let read = row_waypoint(&cells, number, self.axes.len(), self.axes[0] > 0);
            let is_in_order = self.axes.array_windows().all(|[a, b]| a + 1 == *b);
            return read
                .filter(|_| is_in_order)
                .ok_or("the row has more values than its heading".into());
        }
        let position = self.axes.iter().map(|&column| self.heading.number(&cells, column));
        let name = self.name.or(self.other).and_then(|column| cells.get(column..=column));
        Ok(named(position.collect::<std::result::Result<_, _>>()?, name.unwrap_or_default()))
    }
}

fn unnamed_columns(rows: &[Line], dimensions: usize) -> Result<Vec<FileWaypoint>> {
    let (mut waypoints, mut fields, mut name_first) = (Vec::new(), Vec::new(), None);
    for &(line, whole) in rows {
        let row = without_comment(whole);
        text::split_fields(row, &mut fields);
        let is_title = waypoints.is_empty() && fields.iter().all(|field| number(field).is_none());
        let Some(first) = fields.first().filter(|_| !is_title) else { continue };
        let name_first = *name_first.get_or_insert(number(first).is_none());
        // A row from a spreadsheet keeps to one separator, but one that was typed may mix them.
        let separator = Separator::of(row);
        let mut cells = separator.cells(row);
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let waypoint = row_waypoint(&cells, |cell| separator.number(cell), dimensions, name_first)
            .or_else(|| row_waypoint(&fields, number, dimensions, name_first));
        waypoints.push(waypoint.ok_or_else(|| {
            let axes = if dimensions == 2 { "X,Y" } else { "X,Y,Z" };
            let form =
                if name_first { format!("NAME,{axes}") } else { format!("{axes} or {axes},NAME") };
            let cause = format!("{} is no waypoint: write {form}, or name the columns", quote(row));
            Error::at_line(line, cause)
        })?);
    }
    Ok(waypoints)
}

fn row_waypoint(
    fields: &[&str],
    number: impl Fn(&str) -> Option<f64>,
    dimensions: usize,
    name_first: bool,
) -> Option<FileWaypoint> {
    let (position, name) = if name_first {
        let words = 1 + fields.get(1..)?.iter().take_while(|field| number(field).is_none()).count();
        (&fields[words..], &fields[..words])
    } else {
        fields.split_at(fields.iter().take_while(|field| number(field).is_some()).count())
    };
    let position: Vec<f64> = position.iter().map(|field| number(field)).collect::<Option<_>>()?;
    (position.len() == dimensions).then(|| named(position, name))
}

fn named(position: Vec<f64>, words: &[&str]) -> FileWaypoint {
    let name = Some(words.join(" ").replace("\"\"", "\"")).filter(|name| !name.is_empty());
    FileWaypoint { name, ..FileWaypoint::at(position) }
}
