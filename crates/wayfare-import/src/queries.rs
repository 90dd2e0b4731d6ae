//! Files of path queries: Moving AI scenarios, and rows of numbers.

use std::path::Path;

use crate::table::{self, Heading};
use crate::text::{self, is_heading, number, quote, without_comment};
use crate::{Error, Result};

/// A start and a goal. Coordinates past the map's dimensions are 0.
pub type Ends = [[f64; 3]; 2];

/// One row of a queries file.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The row's line, counted from 1.
    pub line: usize,
    /// What the row asks, or why it is no query. One bad row does not spoil the others.
    pub ends: std::result::Result<Ends, String>,
}

/// The content of a queries file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queries {
    /// The queries, in order.
    pub rows: Vec<Row>,
    /// Lines above the first query that were taken for a title and skipped.
    pub headings: Vec<usize>,
}

/// Reads a queries file whose points have 2 or 3 `dimensions`.
pub fn read(file: &Path, dimensions: usize) -> Result<Queries> {
    text::parse_file(file, |text| parse(text, dimensions))
}

/// Parses the text of a queries file whose points have 2 or 3 `dimensions`.
pub fn parse(text: &str, dimensions: usize) -> Result<Queries> {
    if !(2..=3).contains(&dimensions) {
        return Err(Error::new(format!("points have 2 or 3 dimensions, not {dimensions}")));
    }
    let mut queries = Queries::default();
    let (mut scenario, mut columns) = (false, None);
    let mut fields = Vec::new();
    let mut last = "";
    for (line, whole) in text::lines(text) {
        if queries.rows.is_empty() && table::starts_with_number_sign(whole) {
            columns = Columns::new(whole, dimensions).ok().flatten().or(columns);
        }
        let row = without_comment(whole);
        text::split_fields(row, &mut fields);
        if fields.is_empty() {
            continue;
        }
        last = row;
        if fields[0].eq_ignore_ascii_case("version") {
            scenario = true;
        } else if queries.rows.is_empty() && is_title(&fields, columns.is_some()) {
            match Columns::new(row, dimensions).map_err(|cause| Error::at_line(line, cause))? {
                None => queries.headings.push(line),
                named => columns = named,
            }
        } else if let Some(columns) = &columns {
            queries.rows.push(Row { line, ends: Columns::ends(columns, whole, &fields) });
        } else if scenario || is_scenario_row(&fields) {
            queries.rows.push(Row { line, ends: scenario_ends(whole, &fields, dimensions) });
        } else {
            queries.rows.push(Row { line, ends: plain_ends(row, &fields, dimensions) });
        }
    }
    // Where a query may start with a name, the sums of the columns would pass for one.
    queries.rows.pop_if(|_| columns.is_some() && table::is_total(last));
    match queries.headings.first() {
        Some(&line) if queries.rows.is_empty() => {
            Err(Error::at_line(line, format!("this is no query; {}", expected(dimensions))))
        }
        _ => Ok(queries),
    }
}

/// Under a heading, a query may start with a name, so only a row with no number is skipped.
fn is_title(fields: &[&str], has_heading: bool) -> bool {
    is_heading(fields) && !(has_heading && fields.iter().any(|field| number(field).is_some()))
}

fn expected(dimensions: usize) -> String {
    let point = if dimensions == 2 { "X Y" } else { "X Y Z" };
    format!("a row needs {} numbers: the start's {point}, then the goal's", 2 * dimensions)
}

/// Where a heading says that the start and the goal are.
struct Columns {
    heading: Heading,
    /// For each axis, the start's column and the goal's.
    axes: Vec<[usize; 2]>,
}

impl Columns {
    /// Understands names such as `from_x`, `GoalY`, `sx`, `x1` and `start_row`.
    fn new(row: &str, dimensions: usize) -> std::result::Result<Option<Self>, String> {
        let heading = Heading::new(row);
        let pair = |axis: &str| {
            let ranked = |(column, name): (usize, &str)| {
                let end = name.strip_suffix(axis).or(name.strip_prefix(axis))?;
                Some((Self::rank(end)?, column))
            };
            let mut ends: Vec<_> = heading.columns().filter_map(ranked).collect();
            // Beside two other ends, `dx` is their difference.
            if ends.len() > 2 {
                ends.retain(|&(_, column)| {
                    heading.columns().all(|own| own != (column, &format!("d{axis}")))
                });
            }
            ends.sort_unstable();
            <[_; 2]>::try_from(ends).ok().map(|ends| ends.map(|(_, column)| column))
        };
        let axes = table::axes(pair, dimensions).transpose()?;
        let is_numbered = match heading.columns().next() {
            Some((_, "id" | "index")) => true,
            Some((_, "" | "n" | "no" | "query" | "agent")) => {
                heading.separator.is_symbol()
                    && heading.columns().filter(|(_, name)| !name.is_empty()).count() > 1
            }
            _ => false,
        };
        if axes.is_none() && is_numbered {
            let cause = "the start is not in the first column, so name the columns: from_x, from_y, to_x, to_y";
            return Err(cause.into());
        }
        Ok(axes.map(|axes| Self { heading, axes }))
    }

    /// Lower for a start than for a goal.
    fn rank(end: &str) -> Option<u8> {
        let ends = ["position", "pos", "cell"].map(|noun| end.strip_suffix(noun));
        match ends.into_iter().flatten().next().unwrap_or(end) {
            "from" | "start" | "source" | "src" | "origin" | "s" | "a" | "" => Some(0),
            "to" | "goal" | "end" | "target" | "destination" | "dest" | "dst" => Some(9),
            "g" | "t" | "e" | "d" | "b" => Some(9),
            _ => end.parse().ok(),
        }
    }

    fn ends(&self, row: &str, fields: &[&str]) -> std::result::Result<Ends, String> {
        let dimensions = self.axes.len();
        let is_usual = (0..).zip(&self.axes).all(|(axis, &at)| at == [axis, axis + dimensions]);
        if is_usual {
            return plain_ends(without_comment(row), fields, dimensions);
        }
        let (cells, mut ends) = (self.heading.separator.cells(row), Ends::default());
        for (axis, columns) in self.axes.iter().enumerate() {
            for (end, &column) in ends.iter_mut().zip(columns) {
                end[axis] = self.heading.number(&cells, column)?;
            }
        }
        Ok(ends)
    }
}

/// Rows cut from a scenario often come without its `version` line.
fn is_scenario_row(fields: &[&str]) -> bool {
    fields.len() == 9 && number(fields[1]).is_none() && fields[1].contains('.')
}

/// The columns are bucket, map, width, height, start, goal and the optimal length.
fn scenario_ends(
    row: &str,
    fields: &[&str],
    dimensions: usize,
) -> std::result::Result<Ends, String> {
    if dimensions != 2 {
        return Err("a scenario's points are 2D, but this map's are X Y Z".into());
    }
    // Only tabs tell where a name such as `level 2` ends.
    if let [_, _, _, _, numbers @ .., _] =
        &row.trim().split('\t').map(str::trim).collect::<Vec<_>>()[..]
        && numbers.len() == 4
        && let Ok(ends) = ends(numbers, 2)
    {
        return Ok(ends);
    }
    if fields.len() < 8 {
        return Err(format!("a scenario's row has 9 columns, but this has {}", fields.len()));
    }
    let name_has_spaces = fields.len() > 9 && number(fields[2]).is_none();
    let start = if name_has_spaces { fields.len() - 5 } else { 4 };
    ends(&fields[start..], 2)
}

fn plain_ends(row: &str, fields: &[&str], dimensions: usize) -> std::result::Result<Ends, String> {
    if !has_decimal_commas(row, 2 * dimensions) {
        return ends(fields, dimensions);
    }
    if !row.contains([';', '\t']) {
        return Err("its commas may be decimal marks or separators; write decimals as 1.5".into());
    }
    let row = row.replace(',', ".");
    let mut fields = Vec::new();
    text::split_fields(&row, &mut fields);
    ends(&fields, dimensions)
}

/// Whether the row already has `count` numbers when its commas are read as decimal marks.
fn has_decimal_commas(row: &str, count: usize) -> bool {
    if !row.contains(',') {
        return false;
    }
    let fields = row.split([';', '\t', ' ']).filter(|field| !field.is_empty()).take(count);
    let is_decimal = |field: &&str| {
        let field = field.trim_matches('"');
        !field.ends_with(',') && !field.contains('.') && number(&field.replace(',', ".")).is_some()
    };
    fields.clone().any(|field| field.contains(',')) && fields.filter(is_decimal).count() == count
}

fn ends(fields: &[&str], dimensions: usize) -> std::result::Result<Ends, String> {
    let mut ends = Ends::default();
    for index in 0..2 * dimensions {
        let field = fields.get(index).ok_or_else(|| expected(dimensions))?;
        ends[index / dimensions][index % dimensions] = number(field)
            .ok_or_else(|| format!("{} is not a number; {}", quote(field), expected(dimensions)))?;
    }
    Ok(ends)
}
