//! Rows of values as spreadsheets export them, perhaps under a heading that names their columns.

use crate::text::{number, quote, split_fields, without_comment};

/// What parts the cells of a row: a symbol, or else white space.
#[derive(Clone, Copy)]
pub(crate) struct Separator(Option<char>);

impl Separator {
    pub fn of(row: &str) -> Self {
        let unquoted = row.split('"').step_by(2);
        let is_there = |&symbol: &char| unquoted.clone().any(|part| part.contains(symbol));
        Self([';', '\t', ','].into_iter().find(is_there))
    }

    /// Whether a cell may hold spaces.
    pub fn is_symbol(self) -> bool {
        self.0.is_some()
    }

    /// A row's cells, without their quotes.
    pub fn cells(self, row: &str) -> Vec<&str> {
        let Some(separator) = self.0.filter(|&separator| row.contains(separator)) else {
            let mut fields = Vec::new();
            split_fields(without_comment(row), &mut fields);
            return fields;
        };
        let mut is_quoted = false;
        let cells = row.split(|symbol| {
            is_quoted ^= symbol == '"';
            symbol == separator && !is_quoted
        });
        let cells = cells.map(str::trim);
        cells
            .map(|cell| cell.strip_prefix('"').and_then(|c| c.strip_suffix('"')).unwrap_or(cell))
            .collect()
    }

    /// A cell's number. A comma in it is a decimal mark, unless commas also part the cells.
    pub fn number(self, cell: &str) -> Option<f64> {
        number(cell).or_else(|| number(&cell.replace(',', ".")).filter(|_| self.0 != Some(',')))
    }
}

/// The names of a table's columns.
pub(crate) struct Heading {
    pub separator: Separator,
    /// In lower case, with only their letters and digits.
    names: Vec<String>,
}

impl Heading {
    pub fn new(row: &str) -> Self {
        let separator = Separator::of(row);
        let plain = |name: &str| {
            let without_unit = name.split(['(', '[']).next().unwrap_or(name);
            without_unit.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
        };
        Self { separator, names: separator.cells(row).into_iter().map(plain).collect() }
    }

    /// Each column's index and name.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        self.names.iter().map(String::as_str).enumerate()
    }

    /// The number in a column of a row.
    pub fn number(&self, cells: &[&str], column: usize) -> Result<f64, String> {
        let name = &self.names[column];
        let cell = cells.get(column).ok_or_else(|| format!("the row ends before its {name}"))?;
        let cell = without_comment(cell).trim();
        let cause = || format!("{} is not a number, in the column {name}", quote(cell));
        self.separator.number(cell).ok_or_else(cause)
    }
}

/// Whether a row's first cell is `#`, as over a column of row numbers. It only looks like a comment.
pub(crate) fn starts_with_number_sign(row: &str) -> bool {
    let rest = row.trim_start().strip_prefix('#');
    rest.is_some_and(|rest| {
        rest.starts_with([',', ';']) && !rest.trim_matches([',', ';', ' ']).is_empty()
    })
}

/// Whether a last row is the sums that a spreadsheet puts under its columns.
pub(crate) fn is_total(row: &str) -> bool {
    const LABELS: [&str; 4] = ["total", "totals", "grandtotal", "sum"];
    Heading::new(row).columns().any(|(_, cell)| LABELS.contains(&cell))
}

/// What `find` gives for each of a map's axes by its name, or `None` if the heading names no axes.
pub(crate) fn axes<T>(
    find: impl Fn(&str) -> Option<T>,
    dimensions: usize,
) -> Option<Result<Vec<T>, String>> {
    const NAMES: [&[&str]; 3] = [&["x", "y", "z"], &["col", "row"], &["column", "row"]];
    let all = |names: &[&str]| names.iter().filter_map(|name| find(name)).collect::<Vec<T>>();
    let found = NAMES.into_iter().map(all).find(|found| found.len() > 1)?;
    Some(match found.len() {
        own if own == dimensions => Ok(found),
        own => Err(format!("these columns are {own}D, but the map is {dimensions}D")),
    })
}
