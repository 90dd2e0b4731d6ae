//! The `.map` format of the Moving AI benchmarks: <https://movingai.com/benchmarks/formats.html>.

use super::{Terrain, TerrainMap};
use crate::text::{Line, quote};
use crate::{Error, Result};

/// Whether one of the first rows is a line of this format's header.
pub(super) fn has_header(rows: &[Line]) -> bool {
    rows.iter().take(8).any(|(_, row)| matches!(&*entry(row).0, "type" | "height" | "width"))
}

pub(super) fn parse(rows: &[Line]) -> Result<TerrainMap> {
    let end = rows.iter().position(|(_, row)| row.trim().eq_ignore_ascii_case("map"));
    let end = end.ok_or_else(|| Error::new("the header has no line \"map\" to end it"))?;
    let (header, body) = (&rows[..end], &rows[end + 1..]);
    let (width, height) = (side(header, "width")?, side(header, "height")?);
    let mut map = TerrainMap::sized(width, height)?;
    if body.len() != height {
        let (line, _) = body.get(height).unwrap_or(&rows[rows.len() - 1]);
        let cause = format!("the header says {height} rows, but the map has {}", body.len());
        return Err(Error::at_line(*line, cause));
    }
    for &(line, row) in body {
        let row = row.trim();
        let count = row.chars().count();
        if count != width {
            let cause = format!("this row has {count} cells, but the header says {width}");
            return Err(Error::at_line(line, cause));
        }
        map.push_symbols(row, meaning).map_err(|error| Error::at_line(line, error))?;
    }
    Ok(map)
}

fn entry(row: &str) -> (String, &str) {
    let (key, value) = row.trim().split_once(char::is_whitespace).unwrap_or_default();
    (key.to_ascii_lowercase(), value.trim())
}

fn side(header: &[Line], name: &str) -> Result<usize> {
    let found = header.iter().find(|(_, row)| entry(row).0 == name);
    let &(line, row) = found.ok_or_else(|| Error::new(format!("the header gives no {name}")))?;
    let value = entry(row).1;
    let cause = || format!("the {name} {} is not a whole number of cells", quote(value));
    value.parse().map_err(|_| Error::at_line(line, cause()))
}

fn meaning(symbol: char) -> Terrain {
    match symbol {
        '.' | 'G' | 'S' => Terrain::floor(symbol),
        '@' | 'O' | 'T' | 'W' => Terrain::wall(symbol),
        _ => Terrain::wall(symbol).assumed(),
    }
}
