//! PNG masks: a pixel a cell, dark for a wall and light for floor.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use super::{Terrain, TerrainMap};
use crate::{Disk, Error, Files, Result};

/// A pixel's colour, or `None` if it is more transparent than opaque.
type Colour = Option<[u8; 3]>;

const TRANSPARENT: &str = "transparent";

/// Reads a PNG mask; see [`parse_mask`].
pub fn read_mask(file: &Path) -> Result<TerrainMap> {
    parse_mask(&Disk.read(file)?).map_err(|error| error.in_file(file))
}

/// Decodes a PNG mask. Pixels darker than middle grey are walls.
///
/// Each colour is a terrain with a name like `#8b4513`; in a picture of over 255 colours, the
/// terrains are `dark` and `light`. Transparent pixels are floor if any pixel is dark, else walls.
pub fn parse_mask(bytes: &[u8]) -> Result<TerrainMap> {
    let unreadable = |error| Error::new(format!("this is not a readable PNG picture: {error}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    // The decoder panics at such a palette.
    if reader.info().palette.as_ref().is_some_and(|all| all.len() % 3 != 0 || all.len() > 3 * 256) {
        return Err(Error::new("this is not a readable PNG picture: its palette is damaged"));
    }
    let (width, height) = reader.info().size();
    let empty = TerrainMap::sized(width as usize, height as usize)?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
    if (frame.width, frame.height) != (width, height) {
        return Err(Error::new("the first frame of this animated PNG does not fill it"));
    }
    let pixels = samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples());
    let pixels = pixels.map(colour);
    let mut map = classify(empty.clone(), pixels.clone(), by_colour)
        .or_else(|_| classify(empty, pixels.map(|pixel| pixel.map(threshold)), by_lightness))?;
    settle_transparency(&mut map);
    Ok(map)
}

fn colour(samples: &[u8]) -> Colour {
    match *samples {
        [grey] | [grey, 128..=255] => Some([grey; 3]),
        [red, green, blue] | [red, green, blue, 128..=255] => Some([red, green, blue]),
        _ => None,
    }
}

/// Judges by the luma of ITU-R BT.601.
fn is_dark([red, green, blue]: [u8; 3]) -> bool {
    299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 127_500
}

fn threshold(colour: [u8; 3]) -> [u8; 3] {
    [if is_dark(colour) { 0 } else { 255 }; 3]
}

fn by_colour(colour: [u8; 3]) -> Terrain {
    let name = format!("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
    if is_dark(colour) { Terrain::wall(name) } else { Terrain::floor(name) }
}

fn by_lightness(colour: [u8; 3]) -> Terrain {
    if is_dark(colour) { Terrain::wall("dark") } else { Terrain::floor("light") }
}

/// Fills the map's cells. Fails if there are too many colours.
fn classify(
    mut map: TerrainMap,
    pixels: impl ExactSizeIterator<Item = Colour>,
    meaning: fn([u8; 3]) -> Terrain,
) -> Result<TerrainMap> {
    let mut known = HashMap::new();
    let mut recent: [Option<(Colour, u8)>; 2] = [None; 2];
    map.cells.reserve_exact(pixels.len());
    for pixel in pixels {
        // Most masks have two colours, and a hash for each pixel would take most of the time.
        if let Some((_, kind)) = recent.iter().flatten().find(|(colour, _)| *colour == pixel) {
            map.cells.push(*kind);
            continue;
        }
        let kind = match known.get(&pixel) {
            Some(&kind) => kind,
            None => map.index_of(pixel.map_or_else(|| Terrain::floor(TRANSPARENT), meaning))?,
        };
        known.insert(pixel, kind);
        recent = [Some((pixel, kind)), recent[0]];
        map.cells.push(kind);
    }
    Ok(map)
}

/// People paint either dark walls or a light floor on an empty layer.
fn settle_transparency(map: &mut TerrainMap) {
    let has_walls = map.terrains.iter().any(|terrain| terrain.cost.is_none());
    let is_blank = map.terrains.len() == 1;
    if let Some(terrain) = map.terrains.iter_mut().find(|terrain| terrain.name == TRANSPARENT) {
        terrain.cost = (has_walls || is_blank).then_some(1.0);
        terrain.assumed = true;
    }
}
