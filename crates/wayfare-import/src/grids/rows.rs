//! Grids written a row a line, as symbols or as separated numbers.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::{Terrain, TerrainMap, moving_ai};
use crate::text::{self, is_heading, number, quote, split_fields};
use crate::{Error, Result};

/// A line's number and its text.
type Row<'a> = (usize, &'a str);

/// Reads a Moving AI map, a grid of symbols or a grid of separated numbers.
pub fn read_text(file: &Path) -> Result<TerrainMap> {
    text::parse_file(file, parse_text)
}

/// Parses a Moving AI map, a grid of symbols or a grid of separated numbers.
pub fn parse_text(text: &str) -> Result<TerrainMap> {
    if text.contains('\0') {
        return Err(Error::new("this is not text: it holds zero bytes"));
    }
    let rows: Vec<Row> = text::lines(text).filter(|(_, row)| !row.trim().is_empty()).collect();
    if rows.is_empty() {
        Err(Error::new("the file has no rows"))
    } else if moving_ai::has_header(&rows) && !holds_numbers(&rows) {
        moving_ai::parse(&rows)
    } else if holds_numbers(&rows) {
        parse_numbers(&rows)
    } else if let Some(joined) = join_separated_symbols(&rows) {
        parse_symbols(&joined.iter().map(|(line, row)| (*line, &**row)).collect::<Vec<_>>())
    } else {
        parse_symbols(&without_margins(&rows))
    }
}

/// Judges by the middle and the last row, since a title may stand above the data.
fn holds_numbers(rows: &[Row]) -> bool {
    let mut fields = Vec::new();
    [rows[rows.len() / 2], rows[rows.len() - 1]].iter().any(|(_, row)| {
        split_fields(row, &mut fields);
        let numbers = fields.iter().filter(|field| number(field).is_some()).count();
        numbers >= 2 && 2 * numbers > fields.len()
    })
}

fn parse_numbers(rows: &[Row]) -> Result<TerrainMap> {
    let mut map = TerrainMap::default();
    let mut widths = Vec::new();
    let mut reader = NumberReader::default();
    let mut fields = Vec::new();
    for &(line, row) in rows {
        let is_comment = text::without_comment(row).trim().is_empty();
        split_fields(if is_comment { "" } else { row }, &mut fields);
        if widths.is_empty() && is_heading(&fields) {
            map.notes.push(format!("line {line} is taken for a heading and skipped"));
        } else if !fields.is_empty() {
            TerrainMap::sized(fields.len(), widths.len() + 1)?;
            reader.push(&fields, &mut map).map_err(|error| Error::at_line(line, error))?;
            widths.push((line, fields.len()));
        }
    }
    let TerrainMap { width, height, .. } = TerrainMap::sized(one_width(&widths)?, widths.len())?;
    Ok(TerrainMap { width, height, ..map })
}

/// Remembers the terrain of each spelling of a number.
#[derive(Default)]
struct NumberReader<'a> {
    digits: [Option<u8>; 10],
    others: HashMap<&'a str, Option<u8>>,
}

impl<'a> NumberReader<'a> {
    fn push(&mut self, fields: &[&'a str], map: &mut TerrainMap) -> Result<()> {
        for (column, field) in fields.iter().enumerate() {
            let known = match field.as_bytes() {
                [digit @ b'0'..=b'9'] => &mut self.digits[usize::from(digit - b'0')],
                _ => self.others.entry(field).or_default(),
            };
            let kind = match *known {
                Some(kind) => kind,
                None => *known.insert(map.index_of(numbered_terrain(field, column)?)?),
            };
            map.cells.push(kind);
        }
        Ok(())
    }
}

fn numbered_terrain(field: &str, column: usize) -> Result<Terrain> {
    match number(field) {
        Some(0.0) => Ok(Terrain::floor("0")),
        Some(1.0) => Ok(Terrain::wall("1")),
        Some(value) => Ok(Terrain::floor(value.to_string()).assumed()),
        None if field.is_empty() => Err(Error::new(format!("value {} is empty", column + 1))),
        None => Err(Error::new(format!("value {}, {}, is not a number", column + 1, quote(field)))),
    }
}

/// The rows without separators, if each has one between every two symbols, as in `.,#,.`.
fn join_separated_symbols(rows: &[Row]) -> Option<Vec<(usize, String)>> {
    let mut fields = Vec::new();
    let mut joined = Vec::new();
    for &(line, row) in rows {
        split_fields(row, &mut fields);
        if fields.len() == 1 || fields.iter().any(|field| field.chars().count() != 1) {
            return None;
        }
        joined.extend((!fields.is_empty()).then(|| (line, fields.concat())));
    }
    (!joined.is_empty()).then_some(joined)
}

/// Drops the indentation that all rows share and the white space after the widest row. A space
/// inside those margins is a symbol.
fn without_margins<'a>(rows: &[Row<'a>]) -> Vec<Row<'a>> {
    let indent = |row: &str| row.len() - row.trim_start_matches([' ', '\t']).len();
    let left = rows.iter().map(|(_, row)| indent(row)).min().unwrap_or(0);
    let right = rows.iter().map(|(_, row)| row.trim_end().chars().count()).max().unwrap_or(0);
    let cut = |row: &'a str| {
        let extra = row.chars().count().saturating_sub(right);
        let end = row.char_indices().rev().take(extra).last().map_or(row.len(), |(at, _)| at);
        &row[left..end]
    };
    rows.iter().map(|&(line, row)| (line, cut(row))).collect()
}

fn parse_symbols(rows: &[Row]) -> Result<TerrainMap> {
    let widths: Vec<_> = rows.iter().map(|(line, row)| (*line, row.chars().count())).collect();
    let mut map = TerrainMap::sized(one_width(&widths)?, rows.len())?;
    let only_digits = rows.iter().all(|(_, row)| row.bytes().all(|byte| byte.is_ascii_digit()));
    let (floor, wall) = if only_digits { ('0', '1') } else { ('.', '#') };
    let meaning = |symbol| match symbol {
        _ if symbol == floor => Terrain::floor(symbol),
        _ if symbol == wall => Terrain::wall(symbol),
        _ => Terrain::floor(symbol).assumed(),
    };
    for &(line, row) in rows {
        if row.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Error::at_line(line, "a symbol is not UTF-8; save the file as UTF-8"));
        }
        map.push_symbols(row, meaning).map_err(|error| Error::at_line(line, error))?;
    }
    Ok(map)
}

/// The width of all rows, given with their lines. The row that differs from most gets the blame.
fn one_width(widths: &[(usize, usize)]) -> Result<usize> {
    let mut votes = BTreeMap::new();
    widths.iter().for_each(|(_, width)| *votes.entry(*width).or_insert(0) += 1);
    let usual = widths.iter().rev().max_by_key(|(_, width)| votes[width]);
    let &(usual_line, usual) = usual.ok_or_else(|| Error::new("the file has no rows"))?;
    let Some(&(line, width)) = widths.iter().find(|(_, width)| *width != usual) else {
        return Ok(usual);
    };
    let hint = if line < usual_line { "; if it is a title, remove it" } else { "" };
    let cause = format!("this row has {width} cells, but line {usual_line} has {usual}{hint}");
    Err(Error::at_line(line, cause))
}
