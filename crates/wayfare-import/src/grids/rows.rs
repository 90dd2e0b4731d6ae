//! Grids written a row a line: which kind a text holds, and those of separated numbers.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use wayfare::grid::MAX_SIDE;

use super::{Terrain, TerrainMap, moving_ai, symbols};
use crate::text::{self, Line, is_heading, number, quote, split_fields};
use crate::{Error, Result, table};

/// Reads a Moving AI map, a grid of symbols or a grid of separated numbers.
pub fn read_text(file: &Path) -> Result<TerrainMap> {
    text::parse_file(file, parse_text)
}

/// Parses a Moving AI map, a grid of symbols or a grid of separated numbers.
pub fn parse_text(text: &str) -> Result<TerrainMap> {
    parse_text_with(text, &[])
}

/// [`parse_text`] for a caller who knows the names of some `terrain`. Among symbols, a comma, a
/// semicolon or a space that is named there is no separator.
pub fn parse_text_with(text: &str, terrain: &[&str]) -> Result<TerrainMap> {
    if text.contains('\0') {
        return Err(Error::new("this is not text: it holds zero bytes"));
    }
    check_size(text)?;
    let rows: Vec<Line> = text::lines(text).filter(|row| !is_blank(row)).collect();
    if rows.is_empty() {
        Err(Error::new("the file has no rows"))
    } else if holds_numbers(&rows) {
        let rows: Vec<_> = rows.iter().map(|&(line, row)| (line, respelt(row))).collect();
        parse_numbers(&rows.iter().map(|(line, row)| (*line, &**row)).collect::<Vec<_>>())
    } else if moving_ai::has_header(&rows) {
        moving_ai::parse(&rows)
    } else {
        symbols::parse(&text::lines(text).collect::<Vec<_>>(), terrain)
    }
}

/// Refuses a text that no grid could be, before anything is kept for each line or value.
fn check_size(text: &str) -> Result<()> {
    const MOST_LINES: usize = 4 * MAX_SIDE as usize;
    const LONGEST: usize = 64 * MAX_SIDE as usize;
    let Some((line, _)) =
        text::lines(text).find(|(line, row)| *line > MOST_LINES || row.len() > LONGEST)
    else {
        return Ok(());
    };
    Err(Error::at_line(line, format!("the grid is too large; a side has at most {MAX_SIDE} cells")))
}

pub(super) fn is_blank((_, row): &Line) -> bool {
    row.trim().is_empty()
}

/// Judges by the middle and the last row, since a title may stand above the data.
fn holds_numbers(rows: &[Line]) -> bool {
    [rows[rows.len() / 2], rows[rows.len() - 1]].iter().any(|(_, row)| {
        let row = respelt(row);
        let fields = fields(&row);
        let numbers = fields.iter().filter(|field| number(field).is_some()).count();
        let is_padded_digit =
            matches!(fields[..], [digit] if digit.len() == 1 && digit != row.trim());
        (numbers >= 2 || is_padded_digit) && 2 * numbers > fields.len()
    })
}

/// A row of numbers with commas for its bars, and points for its decimal commas. A comma is a
/// decimal mark between digits in a row whose values have another separator.
fn respelt(row: &str) -> Cow<'_, str> {
    const OTHERS: [char; 3] = [';', '\t', '|'];
    if memchr::memchr3(b';', b'\t', b'|', row.as_bytes()).is_none() {
        return row.into();
    }
    let row = row.trim().trim_matches('|');
    let is_decimal = |bytes: &[u8; 3]| matches!(bytes, [b'0'..=b'9', b',', b'0'..=b'9']);
    let data = row.trim_end_matches([';', '\t', ' ', ']']);
    if data.contains(OTHERS) && row.as_bytes().array_windows().any(is_decimal) {
        row.replace(',', ".").replace('|', ",").into()
    } else if row.contains('|') {
        row.replace('|', ",").into()
    } else {
        row.into()
    }
}

fn parse_numbers<'a>(rows: &[Line<'a>]) -> Result<TerrainMap> {
    let has_values = |row: &str| {
        let is_comment = text::is_comment(row) && !table::starts_with_number_sign(row);
        !is_comment
            && row
                .contains(|symbol: char| !symbol.is_whitespace() && !",;\"()[]{}".contains(symbol))
    };
    let rows: Vec<Line> = rows.iter().copied().filter(|(_, row)| has_values(row)).collect();
    let (headings, rows) = rows.split_at(headings_end(&rows));
    let mut map = TerrainMap::default();
    let note = |(line, _): &Line| format!("line {line} is taken for a heading and skipped");
    map.notes.extend(headings.iter().take(5).map(note));
    let first_value = |&(_, row): &Line<'a>| fields(row).first().copied().unwrap_or("");
    let is_numbered =
        !headings.is_empty() && rows.len() > 2 && counts_up(rows.iter().map(first_value));
    map.notes.extend(is_numbered.then(|| "the first column is taken for row numbers".into()));
    let (mut reader, mut fields, mut widths) = (NumberReader::default(), Vec::new(), Vec::new());
    for &(line, row) in rows {
        split_fields(row, &mut fields);
        let values = fields.get(usize::from(is_numbered)..).unwrap_or_default();
        TerrainMap::sized(values.len(), widths.len() + 1)?;
        reader.push(values, &mut map).map_err(|error| Error::at_line(line, error))?;
        widths.push((line, values.len()));
    }
    let TerrainMap { width, height, .. } = TerrainMap::sized(one_width(&widths)?, widths.len())?;
    Ok(TerrainMap { width, height, ..map })
}

/// How many rows the titles and the names or numbers of the columns take.
fn headings_end(rows: &[Line]) -> usize {
    /// With no empty corner before them, fewer numbers in order may well be terrain.
    const LEAST_NUMBERED: usize = 8;
    let numbers_columns = |(_, row): &Line| match &fields(row)[..] {
        ["" | "#", numbers @ ..] => counts_up(numbers.iter().copied()),
        numbers => numbers.len() >= LEAST_NUMBERED && counts_up(numbers.iter().copied()),
    };
    let titles = rows.iter().take_while(|(_, row)| is_heading(&fields(row))).count();
    let is_numbered = matches!(&rows[titles..], [first, next, ..] if numbers_columns(first) && !numbers_columns(next));
    titles + usize::from(is_numbered)
}

fn fields(row: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    split_fields(row, &mut fields);
    fields
}

/// Whether the values are 0, 1, 2 and so on, or 1, 2, 3.
fn counts_up<'a>(values: impl Iterator<Item = &'a str> + Clone) -> bool {
    let from = |first: u32| values.clone().zip(first..).all(|(value, n)| value.parse() == Ok(n));
    from(0) || from(1)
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

/// The width of all rows, given with their lines. The row that differs from most gets the blame.
pub(super) fn one_width(widths: &[(usize, usize)]) -> Result<usize> {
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
