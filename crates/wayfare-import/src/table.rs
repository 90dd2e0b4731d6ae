//! Rows of values under a heading that names their columns, as spreadsheets export them.

use crate::text::{number, split_fields, without_comment};

/// The names of a table's columns.
pub(crate) struct Heading {
    /// `None` for white space.
    separator: Option<char>,
    /// In lower case, with only their letters and digits.
    names: Vec<String>,
}

impl Heading {
    pub fn new(row: &str) -> Self {
        let separator = [';', '\t', ','].into_iter().find(|&separator| row.contains(separator));
        let mut heading = Self { separator, names: Vec::new() };
        let plain = |name: &str| {
            let without_unit = name.split(['(', '[']).next().unwrap_or(name);
            without_unit.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
        };
        heading.names = heading.cells(row).into_iter().map(plain).collect();
        heading
    }

    /// Each column's index and name.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.names.iter().map(String::as_str).enumerate()
    }

    /// Whether a cell may hold spaces.
    pub fn has_separator(&self) -> bool {
        self.separator.is_some()
    }

    /// A row's cells, without their quotes.
    pub fn cells<'a>(&self, row: &'a str) -> Vec<&'a str> {
        let Some(separator) = self.separator.filter(|&separator| row.contains(separator)) else {
            let mut fields = Vec::new();
            split_fields(without_comment(row), &mut fields);
            return fields;
        };
        let mut is_quoted = false;
        let cells = row.split(|symbol| {
            is_quoted ^= symbol == '"';
            symbol == separator && !is_quoted
        });
        let bare = |cell: &'a str| cell.strip_prefix('"')?.strip_suffix('"');
        cells.map(str::trim).map(|cell| bare(cell).unwrap_or(cell)).collect()
    }

    /// The number in a column of a row. A comma within a cell is a decimal mark, unless commas
    /// also part the cells.
    pub fn number(&self, cells: &[&str], column: usize) -> Result<f64, String> {
        let name = &self.names[column];
        let cell = cells.get(column).ok_or_else(|| format!("the row ends before its {name}"))?;
        let cell = without_comment(cell).trim();
        let with_comma = || number(&cell.replace(',', ".")).filter(|_| self.separator != Some(','));
        let cause =
            || format!("{} is not a number, in the column {name}", crate::text::quote(cell));
        number(cell).or_else(with_comma).ok_or_else(cause)
    }
}

/// What was found for each of a map's axes, given what was `found` for X, Y and Z. It is `None` if
/// the heading names no axes.
pub(crate) fn axes<T>(found: [Option<T>; 3], dimensions: usize) -> Option<Result<Vec<T>, String>> {
    let found: Vec<T> = found.into_iter().flatten().collect();
    match found.len() {
        0 | 1 => None,
        own if own == dimensions => Some(Ok(found)),
        own => Some(Err(format!("these columns are {own}D, but the map is {dimensions}D"))),
    }
}
