//! A path on any kind of map, and how it is printed.

use std::io::Write;
use std::sync::LazyLock;

use serde::Serializer;
use serde_json::{Value, json};
use wayfare::Status;
use wayfare::grid::{Cell, MAX_SIDE};
use wayfare::navmesh::TakenLink;

use crate::console::{counted, rounded};

/// A path, borrowed from the search that found it.
#[derive(Clone, Copy)]
pub struct Route<'a> {
    pub status: Status,
    pub cost: f64,
    pub length: f64,
    pub points: Points<'a>,
    /// The off-mesh links that it takes.
    pub links: &'a [TakenLink],
}

/// A path's points, as its map gives them.
#[derive(Clone, Copy)]
pub enum Points<'a> {
    Cells(&'a [Cell]),
    Positions { coordinates: &'a [f32], dimensions: usize },
}

impl Points<'_> {
    fn len(self) -> usize {
        match self {
            Self::Cells(cells) => cells.len(),
            Self::Positions { coordinates, dimensions } => coordinates.len() / dimensions,
        }
    }

    /// The points, with 0 for a third coordinate that they lack.
    pub fn to_vec(self) -> Vec<[f32; 3]> {
        match self {
            Self::Cells(cells) => cells.iter().map(|&[x, y]| [x as f32, y as f32, 0.0]).collect(),
            Self::Positions { coordinates, dimensions } => {
                let padded = |point: &[f32]| [0, 1, 2].map(|axis| *point.get(axis).unwrap_or(&0.0));
                coordinates.chunks(dimensions).map(padded).collect()
            }
        }
    }

    fn dimensions(self) -> usize {
        match self {
            Self::Cells(_) => 2,
            Self::Positions { dimensions, .. } => dimensions,
        }
    }
}

/// How routes are printed.
#[derive(Clone, Copy)]
pub struct Format {
    pub json: bool,
    pub points: bool,
}

impl Format {
    /// Appends a route's line.
    pub fn write(self, route: &Route, out: &mut Vec<u8>) -> std::io::Result<()> {
        if self.json { self.write_json(route, out) } else { self.write_words(route, out) }
    }

    /// Appends the line for a row that has no answer.
    pub fn write_invalid(self, error: &str, out: &mut Vec<u8>) -> std::io::Result<()> {
        if self.json {
            writeln!(out, "{}", json!({"status": "invalid", "error": error}))
        } else {
            writeln!(out, "invalid: {error}")
        }
    }

    fn write_json(self, route: &Route, out: &mut Vec<u8>) -> std::io::Result<()> {
        write!(out, r#"{{"status":"{}","cost":"#, status_name(route.status))?;
        serde_json::to_writer(&mut *out, &route.cost)?;
        out.extend(br#","length":"#);
        serde_json::to_writer(&mut *out, &route.length)?;
        if self.points {
            out.extend(br#","points":"#);
            match route.points {
                Points::Cells(cells) => write_cells(cells, out)?,
                Points::Positions { coordinates, dimensions } => {
                    serde_json::Serializer::new(&mut *out)
                        .collect_seq(coordinates.chunks(dimensions))?;
                }
            }
        }
        if !route.links.is_empty() {
            // A level's links have handles whose lower halves count from 1. A bake's have none.
            let index = |taken: &TakenLink| taken.link.map(|id| id.to_bits() as u32 - 1);
            let link = |taken: &TakenLink| json!({"point": taken.point, "link": index(taken), "tag": taken.tag});
            write!(out, r#","links":{}"#, Value::from_iter(route.links.iter().map(link)))?;
        }
        out.write_all(b"}\n")
    }

    fn write_words(self, route: &Route, out: &mut Vec<u8>) -> std::io::Result<()> {
        writeln!(out, "{}", route.summary())?;
        if self.points {
            let points = route.points.to_vec();
            let words = points.iter().map(|point| words(&point[..route.points.dimensions()]));
            writeln!(out, "{}", words.collect::<Vec<_>>().join(" "))?;
        }
        Ok(())
    }
}

impl Route<'_> {
    /// One line for people.
    pub fn summary(&self) -> String {
        let (cost, length) = (rounded(self.cost), rounded(self.length));
        let points = counted(self.points.len(), "point");
        let links = match self.links.len() {
            0 => String::new(),
            count => format!(", {}", counted(count, "link")),
        };
        format!("{}: cost {cost}, length {length}, {points}{links}", status_name(self.status))
    }
}

/// A point as the command line takes it.
pub fn words(point: &[f32]) -> String {
    point.iter().map(|&value| rounded(value).to_string()).collect::<Vec<_>>().join(",")
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Complete => "complete",
        Status::Partial => "partial",
        Status::OutOfBudget => "out_of_budget",
    }
}

/// The digits of each coordinate that a grid can have, with their count in the last byte.
static DIGITS: LazyLock<Vec<[u8; 8]>> = LazyLock::new(|| {
    let spell = |number: u32| {
        let mut entry = [0; 8];
        write!(&mut entry[..], "{number}").expect("five digits fit");
        entry[7] = number.max(1).ilog10() as u8 + 1;
        entry
    };
    (0..MAX_SIDE).map(spell).collect()
});

/// Writes a JSON array. A grid path has a cell for every few nanoseconds of search, so formatting
/// each number would take several times as long as finding the path.
fn write_cells(cells: &[Cell], out: &mut Vec<u8>) -> std::io::Result<()> {
    const ROOM: usize = 24;
    let digits = DIGITS.as_slice();
    let start = out.len();
    out.resize(start + 1 + 14 * cells.len() + ROOM, 0);
    let mut end = start;
    for &[x, y] in cells {
        let (Some(x), Some(y)) = (digits.get(x as usize), digits.get(y as usize)) else {
            out.truncate(start);
            return Ok(serde_json::to_writer(out, cells)?);
        };
        let room = &mut out[end..end + ROOM];
        let comma = 2 + usize::from(x[7] & 7);
        let bracket = comma + 1 + usize::from(y[7] & 7);
        room[..2].copy_from_slice(b",[");
        room[2..10].copy_from_slice(x);
        room[comma] = b',';
        room[comma + 1..comma + 9].copy_from_slice(y);
        room[bracket] = b']';
        end += bracket + 1;
    }
    out[start] = b'[';
    out.truncate(end.max(start + 1));
    out.write_all(b"]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_written_as_serde_writes_them() {
        let lists: [&[Cell]; 4] =
            [&[], &[[0, 9], [10, 999]], &[[16383, 16383]; 40], &[[1, 2], [-3, 70000]]];
        for cells in lists {
            let mut out = b"x".to_vec();
            write_cells(cells, &mut out).unwrap();
            assert_eq!(out[1..], serde_json::to_vec(cells).unwrap());
        }
    }
}
