//! The readers of grids and of queries.

mod fences;
mod masks;
mod queries;
mod text;

use wayfare_import::grids::TerrainMap;

/// The map as rows of `#` for walls and `.` for the rest, joined by `/`.
fn walls(map: &TerrainMap) -> String {
    let symbol = |&cell: &u8| if map.terrains[cell as usize].cost.is_some() { '.' } else { '#' };
    let rows = map.cells.chunks(map.width as usize).map(|row| row.iter().map(symbol).collect());
    assert_eq!(rows.len(), map.height as usize);
    rows.collect::<Vec<String>>().join("/")
}
