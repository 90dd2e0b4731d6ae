//! Waypoints alone, as rows of a position and perhaps a name.

use super::{FileWaypoint, WaypointFile};
use crate::table::{self, Heading};
use crate::text::{self, number, quote};
use crate::{Error, Result};

/// How far down a heading is looked for.
const MOST_TITLES: usize = 20;

/// Parses rows that each hold a position of so many `dimensions`. A heading may name the columns;
/// without one, a name follows the position or, in every row, comes first.
pub fn parse_rows(text: &str, dimensions: usize) -> Result<WaypointFile> {
    let has_data =
        |row: &str| !row.trim_start().starts_with('#') && row.contains(char::is_alphanumeric);
    let rows = text::lines(text).filter(|(_, row)| has_data(row));
    let found = rows.clone().take(MOST_TITLES).find_map(|(line, row)| {
        let columns = Columns::new(row, dimensions)?;
        Some(columns.map(|columns| (line, columns)).map_err(|cause| Error::at_line(line, cause)))
    });
    let waypoints = match found.transpose()? {
        Some((heading, columns)) => {
            let read = |(line, row)| columns.read(row).map_err(|cause| Error::at_line(line, cause));
            let is_units = |row: &str| !row.contains(|symbol: char| symbol.is_numeric());
            rows.skip_while(|&(line, row)| line <= heading || is_units(row)).map(read).collect()
        }
        None => unnamed_columns(rows, dimensions),
    };
    Ok(WaypointFile { waypoints: waypoints?, ..WaypointFile::default() })
}

/// Where a heading says that the coordinates and the names are.
struct Columns {
    heading: Heading,
    axes: Vec<usize>,
    name: Option<usize>,
}

impl Columns {
    fn new(row: &str, dimensions: usize) -> Option<std::result::Result<Self, String>> {
        let heading = Heading::new(row);
        let find = |wanted: &str| Some(heading.columns().find(|(_, name)| *name == wanted)?.0);
        let axis =
            |axis| ["", "pos", "position"].iter().find_map(|of| find(&format!("{of}{axis}")));
        let axes = table::axes(['x', 'y', 'z'].map(axis), dimensions)?;
        let name = ["name", "label", "waypoint", "id"].into_iter().find_map(find);
        Some(axes.map(|axes| {
            let mut others = heading.columns().filter(|(column, _)| !axes.contains(column));
            let only_other = others.next().filter(|_| others.next().is_none());
            let name = name.or(only_other.map(|(column, _)| column));
            drop(others);
            Self { heading, axes, name }
        }))
    }

    fn read(&self, row: &str) -> std::result::Result<FileWaypoint, String> {
        let cells = self.heading.cells(row);
        if !self.heading.has_separator() && cells.len() > self.heading.columns().count() {
            let read = row_waypoint(&cells, self.axes.len(), self.axes[0] > 0);
            let is_in_order = self.axes.array_windows().all(|[a, b]| a + 1 == *b);
            return read
                .filter(|_| is_in_order)
                .ok_or("the row has more values than its heading".into());
        }
        let position = self.axes.iter().map(|&column| self.heading.number(&cells, column));
        let name = self.name.and_then(|column| cells.get(column)).filter(|name| !name.is_empty());
        let name = name.map(|name| name.replace("\"\"", "\""));
        Ok(FileWaypoint {
            name,
            ..FileWaypoint::at(position.collect::<std::result::Result<_, _>>()?)
        })
    }
}

fn unnamed_columns<'a>(
    rows: impl Iterator<Item = (usize, &'a str)>,
    dimensions: usize,
) -> Result<Vec<FileWaypoint>> {
    let (mut waypoints, mut fields, mut name_first) = (Vec::new(), Vec::new(), None);
    for (line, row) in rows {
        text::split_fields(text::without_comment(row), &mut fields);
        let is_title = waypoints.is_empty() && fields.iter().all(|field| number(field).is_none());
        let Some(first) = fields.first().filter(|_| !is_title) else { continue };
        let name_first = *name_first.get_or_insert(number(first).is_none());
        waypoints.push(row_waypoint(&fields, dimensions, name_first).ok_or_else(|| {
            let axes = if dimensions == 2 { "X,Y" } else { "X,Y,Z" };
            let form =
                if name_first { format!("NAME,{axes}") } else { format!("{axes} or {axes},NAME") };
            let cause = format!("{} is no waypoint: write {form}, or name the columns", quote(row));
            Error::at_line(line, cause)
        })?);
    }
    Ok(waypoints)
}

fn row_waypoint(fields: &[&str], dimensions: usize, name_first: bool) -> Option<FileWaypoint> {
    let (position, name) = if name_first {
        let words = 1 + fields[1..].iter().take_while(|field| number(field).is_none()).count();
        (&fields[words..], &fields[..words])
    } else {
        fields.split_at(fields.iter().take_while(|field| number(field).is_some()).count())
    };
    let position: Vec<f64> = position.iter().map(|field| number(field)).collect::<Option<_>>()?;
    let name = Some(name.join(" ")).filter(|name| !name.is_empty());
    (position.len() == dimensions).then(|| FileWaypoint { name, ..FileWaypoint::at(position) })
}
