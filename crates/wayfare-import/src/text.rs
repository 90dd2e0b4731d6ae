//! What the readers of text files share.

use std::path::Path;

use crate::{Disk, Files, Result};

/// Hands a file's text to `parse`, and names the file in any error.
///
/// The text is UTF-8, or UTF-16 behind a byte order mark. Malformed bytes become U+FFFD.
pub fn parse_file<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    parse_in(&Disk, file, parse)
}

/// [`parse_file`] for a file that is among `files`.
pub fn parse_in<T>(
    files: &dyn Files,
    file: &Path,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    let bytes = files.read(file)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    parse(&text).map_err(|error| error.in_file(file))
}

/// A line's number, from 1, and its text.
pub(crate) type Line<'a> = (usize, &'a str);

/// The lines of a text, which end with LF, CR LF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut rest = text;
    (1..).map_while(move |number| {
        if rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        let (line, tail) = rest.split_at(end);
        rest = tail.strip_prefix("\r\n").or(tail.get(1..)).unwrap_or("");
        Some((number, line))
    })
}

/// A piece of a user's file, quoted and cut to fit in a message.
pub fn quote(piece: &str) -> String {
    const LONGEST: usize = 40;
    match piece.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}…", &piece[..end]),
        None => format!("{piece:?}"),
    }
}

/// The first few of some names, quoted.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 20;
    let mut names = names.into_iter().map(|name| quote(name.as_ref()));
    match names.by_ref().take(MOST).collect::<Vec<_>>().join(", ") {
        first if first.is_empty() => "none".into(),
        first => first + if names.next().is_some() { ", …" } else { "" },
    }
}

/// The first two symbols that are not white space.
pub(crate) fn opening(text: &str) -> [Option<char>; 2] {
    let mut symbols = text.chars().filter(|symbol| !symbol.is_whitespace());
    [symbols.next(), symbols.next()]
}

/// A finite number.
pub(crate) fn number(field: &str) -> Option<f64> {
    field.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Splits a row of values at commas, semicolons and white space, without quotes and brackets.
///
/// Nothing between two commas is an empty field, so that no column shifts; at the end of the row
/// it is dropped, as spreadsheets pad rows.
pub(crate) fn split_fields<'a>(row: &'a str, fields: &mut Vec<&'a str>) {
    let is_padding = |c: char| c.is_whitespace() || "\"()[]{}".contains(c);
    fields.clear();
    for column in row.split([',', ';']) {
        if matches!(column.as_bytes(), [b'0'..=b'9']) {
            fields.push(column);
            continue;
        }
        let before = fields.len();
        fields.extend(column.split(is_padding).filter(|field| !field.is_empty()));
        if fields.len() == before {
            fields.push("");
        }
    }
    while fields.pop_if(|field| field.is_empty()).is_some() {}
}

/// Whether a row above a table of numbers is a title or column names, not data with a mistake.
pub(crate) fn is_heading(fields: &[&str]) -> bool {
    let is_numeric = |field: &str| field.parse::<f64>().is_ok();
    let numbers = fields.iter().filter(|field| is_numeric(field)).count();
    fields.first().is_some_and(|first| !is_numeric(first)) && 2 * numbers <= fields.len()
}

/// A row up to its `#`, unless that starts what a spreadsheet writes for a failed formula.
pub(crate) fn without_comment(row: &str) -> &str {
    const FAILURES: [&str; 7] = ["N/A", "DIV/0!", "REF!", "VALUE!", "NAME?", "NUM!", "NULL!"];
    match row.split_once('#') {
        Some((data, rest)) if !FAILURES.iter().any(|failure| rest.starts_with(failure)) => data,
        _ => row,
    }
}

/// Whether a row holds nothing but a comment, if that.
pub(crate) fn is_comment(row: &str) -> bool {
    without_comment(row).trim().is_empty()
}

/// Whether a user who types `typed` means the terrain of this name. Case matters only in single
/// symbols, and numbers compare by value.
pub fn names_match(name: &str, typed: &str) -> bool {
    name == typed
        || (typed.len() > 1 && name.eq_ignore_ascii_case(typed))
        || number(typed).is_some_and(|value| number(name) == Some(value))
}
