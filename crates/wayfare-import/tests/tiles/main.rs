//! The readers of Tiled's and LDtk's files.

mod encodings;
mod ldtk;
mod marks;
mod objects;
mod orientations;

use wayfare_import::Result;
use wayfare_import::grids::TerrainMap;
use wayfare_import::tiles::{Choices, ReadOptions, TileMap};

/// Reads the first of these files, which may refer to the others.
fn read(files: &[(&str, &str)], options: &ReadOptions) -> Result<TileMap> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    let file = folder.path().join(files[0].0);
    let is_ldtk = files[0].0.ends_with(".ldtk");
    if is_ldtk { TileMap::read_ldtk(&file, options) } else { TileMap::read_tiled(&file, options) }
}

fn load_with(map: &str, choices: &Choices) -> Result<TerrainMap> {
    read(&[("map", map)], &ReadOptions::default())?.to_terrain(choices)
}

fn load(map: &str) -> TerrainMap {
    load_with(map, &Choices::default()).unwrap()
}

fn error(map: &str) -> String {
    load_with(map, &Choices::default()).unwrap_err().to_string()
}

fn choose_walls(selector: &str) -> Choices {
    Choices { walls: vec![selector.into()], ..Choices::default() }
}

/// An orthogonal map with tiles of 10 pixels.
fn tmx(width: u32, height: u32, content: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}" tilewidth="10" tileheight="10""#);
    format!(r#"<map orientation="orthogonal" {size}>{content}</map>"#)
}

fn layer(name: &str, ids: &str) -> String {
    format!(r#"<layer name="{name}"><data encoding="csv">{ids}</data></layer>"#)
}

fn tileset(tiles: &str) -> String {
    format!(r#"<tileset firstgid="1" tilewidth="10" tileheight="10">{tiles}</tileset>"#)
}

/// The grid's rows joined by `/`, with `#` for a wall, `.` for cost 1, and else the cost.
fn rows(map: &TerrainMap) -> String {
    let symbol = |x: u32, y: u32| match map.cost_at([x as i32, y as i32]) {
        None => "#".to_owned(),
        Some(1.0) => ".".to_owned(),
        Some(cost) => cost.to_string(),
    };
    let row = |y| (0..map.width).map(|x| symbol(x, y)).collect();
    (0..map.height).map(row).collect::<Vec<String>>().join("/")
}
