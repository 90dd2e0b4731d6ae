//! The `.mesh` files of the Polyanya benchmarks, versions 2 and 3.

use crate::{Error, Result, text};
use std::{path::Path, str::FromStr};
use wayfare::navmesh::Tile;

/// Stands in for a face that cannot be walked on. It has no area, so the mesh leaves it out, while
/// errors still name the later polygons by the file's own numbers.
const NO_POLYGON: [u32; 3] = [0; 3];

/// Reads the polygons of a file.
pub fn read(file: &Path) -> Result<Tile<2>> {
    text::parse_file(file, parse)
}

/// Reads the polygons. An edge that the file does not let a path cross becomes a wall.
pub fn parse(text: &str) -> Result<Tile<2>> {
    let words = text::lines(text).flat_map(|(number, line)| {
        let line = line.split_once("//").map_or(line, |(before, _)| before);
        line.split_whitespace().map(move |word| (number, word))
    });
    let mut reader = Reader { words, line: 1 };
    reader.next("the word \"mesh\"", |word: &String| word.eq_ignore_ascii_case("mesh"))?;
    let version: u32 = reader.next("version 2 or 3", |version| matches!(version, 2 | 3))?;
    let vertices: u32 = reader.next("a number of vertices, at least 3", |&count| count >= 3)?;
    let polygons: u32 = reader.next("a number of polygons", |&count| count >= 1)?;
    let mut tile = Tile::default();
    for _ in 0..vertices {
        tile.vertices.push(reader.vertex(version)?);
    }
    if version == 3 {
        tile.add_polygon(&NO_POLYGON, 0);
    }
    for number in 0..polygons {
        reader.polygon(&mut tile, version, number + version - 2, polygons)?;
    }
    match reader.words.next() {
        None => Ok(tile),
        Some((line, _)) => Err(Error::at_line(
            line,
            format!("there is more after the {polygons} polygons that the header promises"),
        )),
    }
}

struct Reader<Words> {
    words: Words,
    line: usize,
}

impl<'a, Words: Iterator<Item = (usize, &'a str)>> Reader<Words> {
    fn next<T: FromStr>(
        &mut self,
        what: impl std::fmt::Display,
        is_valid: impl Fn(&T) -> bool,
    ) -> Result<T> {
        let ended = || Error::at_line(self.line, format!("expected {what}, but the file ends"));
        let (line, word) = self.words.next().ok_or_else(ended)?;
        self.line = line;
        let wrong =
            || Error::at_line(line, format!("expected {what}, found {}", text::quote(word)));
        word.parse().ok().filter(is_valid).ok_or_else(wrong)
    }

    fn vertex(&mut self, version: u32) -> Result<[f32; 2]> {
        let mut coordinate = || self.next("a coordinate", |value: &f32| value.is_finite());
        let point = [coordinate()?, coordinate()?];
        if version == 2 {
            for _ in 0..self.next::<u32>("the number of polygons at a vertex", |_| true)? {
                self.next::<i64>("the number of a polygon at a vertex", |_| true)?;
            }
        }
        Ok(point)
    }

    /// Version 2 counts from 0 and marks a wall with -1. Version 3 counts from 1, and marks a wall
    /// with 0 or a negative number. In both, neighbour `n` lies between vertices `n - 1` and `n`.
    fn polygon(
        &mut self,
        tile: &mut Tile<2>,
        version: u32,
        number: u32,
        polygons: u32,
    ) -> Result<()> {
        let first = version - 2;
        let is_walkable = version == 2
            || self
                .next::<u8>(format_args!("0 or 1 to start polygon {number}"), |&flag| flag < 2)?
                == 1;
        let what = format_args!("at least 3 as the number of vertices of polygon {number}");
        let count: usize = self.next(what, |&count| count >= 3)?;
        let last = tile.vertices.len() as u32 - 1 + first;
        let what = format_args!("a vertex from {first} to {last} in polygon {number}");
        let vertex =
            |_| Ok(self.next::<u32>(what, |index| (first..=last).contains(index))? - first);
        let outline = (0..count).map(vertex).collect::<Result<Vec<u32>>>()?;
        for side in 0..count {
            let what = format_args!("a neighbour of polygon {number}");
            let neighbor =
                self.next::<i64>(what, |&other| other < i64::from(polygons) + i64::from(first))?;
            if is_walkable && neighbor < first.into() {
                tile.add_wall(outline[(side + count - 1) % count], outline[side]);
            }
        }
        tile.add_polygon(if is_walkable { &outline } else { &NO_POLYGON }, 0);
        Ok(())
    }
}
