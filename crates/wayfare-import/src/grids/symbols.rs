//! Grids with a symbol for each cell.

use std::collections::BTreeSet;
use std::ops::Range;

use super::rows::{is_blank, one_width};
use super::{Terrain, TerrainMap};
use crate::text::{Line, quote, split_fields};
use crate::{Error, Result};

/// Takes all `lines` of a text, of which at least one is not blank.
pub(super) fn parse(lines: &[Line], terrain: &[&str]) -> Result<TerrainMap> {
    let (comments, lines) = lines.split_at(comments_end(lines).max(titles_end(lines)));
    let filled: Vec<Line> = lines.iter().copied().filter(|row| !is_blank(row)).collect();
    let mut map = match join_separated(&filled, terrain) {
        Some(rows) => {
            let mut map = to_map(&Vec::from_iter(rows.iter().map(|(line, row)| (*line, &**row))))?;
            let separator = [",", ";"].into_iter().find(|symbol| filled[0].1.contains(symbol));
            let note =
                |symbol| format!("{} is taken for a separator, unless it is priced", quote(symbol));
            map.notes.extend(separator.map(note));
            map
        }
        None => to_map(&plain_rows(lines, &filled)?)?,
    };
    let note =
        |(line, _): &Line| format!("line {line} is taken for a comment or a title, and skipped");
    map.notes.extend(comments.iter().filter(|row| !is_blank(row)).take(5).map(note));
    Ok(map)
}

fn has(rows: &[Line], symbol: char) -> bool {
    rows.iter().any(|(_, row)| row.contains(symbol))
}

fn width(row: &str) -> usize {
    row.trim_end().chars().count()
}

/// How many lines the comments above the grid take. A comment starts with `# ` and holds a word,
/// and cannot be a row: it has another width, or the rows have no spaces.
fn comments_end(lines: &[Line]) -> usize {
    let is_prose = |(_, row): &Line| {
        let has_word =
            || row.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 1);
        row.trim_start().starts_with("# ") && has_word()
    };
    let Some(first) = lines.iter().position(|row| !is_blank(row) && !is_prose(row)) else {
        return 0;
    };
    let is_comment = |row: &Line| {
        width(row.1) != width(lines[first].1)
            || !lines[first..].iter().any(|(_, row)| row.trim().contains(' '))
    };
    lines[..first]
        .iter()
        .rposition(|row| !is_blank(row) && is_comment(row))
        .map_or(0, |last| last + 1)
}

/// How many lines the titles above the grid take. A title has another width than the last row, and
/// is mostly letters that the rows do not have.
fn titles_end(lines: &[Line]) -> usize {
    const MOST_TITLES: usize = 8;
    let usual = lines.iter().rfind(|row| !is_blank(row)).map_or(0, |(_, row)| width(row));
    let first = lines.iter().position(|(_, row)| width(row) == usual).unwrap_or(0);
    let (titles, rows) = lines.split_at(first);
    let is_title = |(_, title): &Line| {
        let letters: BTreeSet<char> =
            title.chars().filter(|c| c.is_alphabetic()).take(40).collect();
        let foreign = letters.iter().filter(|&&letter| !has(rows, letter)).count();
        foreign >= 3
            && 2 * foreign > letters.len()
            && !title.contains("..")
            && !title.contains("##")
    };
    let are_titles =
        first <= MOST_TITLES && titles.iter().all(|row| is_blank(row) || is_title(row));
    if are_titles && titles.iter().any(|row| !is_blank(row)) && rows.len() > 1 { first } else { 0 }
}

/// The rows without separators, if each has one between every two symbols, as in `.,#,.`.
fn join_separated(rows: &[Line], terrain: &[&str]) -> Option<Vec<(usize, String)>> {
    let is_named = |symbol: char| terrain.contains(&&*symbol.to_string());
    let mut fields = Vec::new();
    let mut joined = Vec::new();
    for &(line, row) in rows {
        split_fields(row, &mut fields);
        if fields.len() == 1 || fields.iter().any(|field| field.chars().count() != 1) {
            return None;
        }
        joined.extend((!fields.is_empty()).then(|| (line, fields.concat())));
    }
    // Spaces between nothing but walls are the floor.
    let only_walls = rows.iter().all(|(_, row)| row.chars().all(|c| c == '#' || c == ' '));
    let is_terrain =
        [',', ';', ' '].into_iter().any(|symbol| is_named(symbol) && has(rows, symbol));
    (!joined.is_empty() && !only_walls && !is_terrain).then_some(joined)
}

/// The rows within their margins. Where spaces are terrain, a line of spaces is a row too.
fn plain_rows<'a>(lines: &[Line<'a>], filled: &[Line<'a>]) -> Result<Vec<Line<'a>>> {
    let columns = columns(filled);
    let cut = |&(line, row): &Line<'a>| {
        let at = |column| row.char_indices().nth(column).map_or(row.len(), |(at, _)| at);
        let end = if row.len() <= columns.end { row.len() } else { at(columns.end) };
        (line, &row[at(columns.start)..end])
    };
    let rows: Vec<Line> = filled.iter().map(cut).collect();
    if !has(&rows, ' ') && !rows.iter().all(|(_, row)| row.bytes().all(|byte| byte == b'#')) {
        return Ok(rows);
    }
    let is_row = |row: &&Line| !is_blank(row) || row.1.chars().count() >= columns.end;
    let rows: Vec<Line> = lines.iter().filter(is_row).map(cut).collect();
    let gap = rows.array_windows().find(|[above, below]| above.0 + 1 != below.0);
    match gap.filter(|_| !has(&rows, '.')) {
        Some([(line, _), _]) => Err(Error::at_line(
            line + 1,
            "this line is empty, and the floor is spaces: fill it with spaces, or remove it",
        )),
        None => Ok(rows),
    }
}

/// Leaves out the indentation that all rows share and the white space after the widest row, unless
/// nothing but walls would be left.
fn columns(rows: &[Line]) -> Range<usize> {
    let indent = |row: &str| row.len() - row.trim_start_matches([' ', '\t']).len();
    let left = rows.iter().map(|(_, row)| indent(row)).min().unwrap_or(0);
    let right = rows.iter().map(|(_, row)| width(row)).max().unwrap_or(0);
    let is_solid = |(_, row): &Line| {
        row.get(left..right).is_some_and(|row| row.bytes().all(|byte| byte == b'#'))
    };
    if rows.iter().all(|row| is_solid(row) && row.1.len() == rows[0].1.len()) {
        return 0..rows[0].1.chars().count();
    }
    left..right
}

fn to_map(rows: &[Line]) -> Result<TerrainMap> {
    let widths: Vec<_> = rows.iter().map(|(line, row)| (*line, row.chars().count())).collect();
    let mut map = TerrainMap::sized(one_width(&widths)?, rows.len())?;
    let only_digits = rows.iter().all(|(_, row)| row.bytes().all(|byte| byte.is_ascii_digit()));
    let is_binary = only_digits || (has(rows, '0') && !has(rows, '.') && !has(rows, '#'));
    let (floor, wall) = if is_binary { ('0', '1') } else { ('.', '#') };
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
