//! What the readers of text files share.

use std::path::Path;

use crate::{Error, Result};

/// Reads a whole file.
pub fn read_bytes(file: &Path) -> Result<Vec<u8>> {
    std::fs::read(file).map_err(|error| Error::new(error).in_file(file))
}

/// Hands a file's text to `parse`, and names the file in any error.
///
/// The text is UTF-8, or UTF-16 behind a byte order mark. Malformed bytes become U+FFFD.
pub fn parse_file<T>(file: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let bytes = read_bytes(file)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    parse(&text).map_err(|error| error.in_file(file))
}

/// The lines of a text with their numbers, from 1. A line ends with LF, CR LF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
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
