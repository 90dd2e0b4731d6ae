//! Generated maps. Each is a square of `side` units, with open ground at every [`PITCH`] units.

use std::fs::File;
use std::io::{BufWriter, Result, Write};
use std::path::Path;

use fastrand::Rng;

/// The distance between the spots at which queries, waypoints and agents start.
pub const PITCH: usize = 4;

/// A family of maps.
pub struct Family {
    pub name: &'static str,
    /// Its file, then the options that shape it.
    pub arguments: &'static str,
    /// The side of a map of the usual size.
    pub side: usize,
    pub space: Space,
    /// Added to all coordinates on the ground.
    pub offset: f64,
    write: fn(&mut Sheet) -> Result<()>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Cells,
    Plane,
    Graph,
    /// With the ground's height.
    Solid(Relief),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Relief {
    Flat,
    Hilly,
}

const fn family(
    name: &'static str,
    arguments: &'static str,
    (space, side): (Space, usize),
    write: fn(&mut Sheet) -> Result<()>,
) -> Family {
    Family { name, arguments, side, space, offset: 0.0, write }
}

const GRID: (Space, usize) = (Space::Cells, 400);
const LEVEL: (Space, usize) = (Space::Plane, 120);
const HILLS: (Space, usize) = (Space::Solid(Relief::Hilly), 100);
const FAR: f64 = 100_000.0;

pub const FAMILIES: [Family; 14] = [
    family("grid plain", "map.txt", GRID, plain),
    family("grid maze", "map.map", GRID, grid_maze),
    family("grid noise", "map.csv --cost 2=3", GRID, noise),
    family("hex noise", "map.csv --moves hex --forbid 2", GRID, noise),
    family("tiled thin walls", "map.tmx", (Space::Cells, 160), fences),
    family("level plain", "map.json", LEVEL, crates),
    family("level maze", "map.json", LEVEL, level_maze),
    family("level slivers", "map.json --radius 0.1", LEVEL, slivers),
    Family { offset: FAR, ..family("level far off", "map.json", LEVEL, level_maze) },
    family("mesh strips", "map.mesh", LEVEL, strips),
    family("obj hills", "map.obj", HILLS, hills),
    Family { offset: FAR, ..family("obj far off", "map.obj", HILLS, hills) },
    family("gltf storeys", "map.gltf", (Space::Solid(Relief::Flat), 60), storeys),
    family("waypoints", "map.json", (Space::Graph, 300), graph),
];

impl Family {
    pub fn file(&self) -> &'static str {
        self.arguments.split(' ').next().unwrap_or_default()
    }

    pub fn write(&self, folder: &Path, side: usize) -> Result<()> {
        let out = BufWriter::new(File::create(folder.join(self.file()))?);
        let mut sheet = Sheet { out, side, offset: self.offset, rng: Rng::with_seed(11) };
        (self.write)(&mut sheet)?;
        sheet.out.flush()
    }

    /// The map's coordinates for a place on the ground.
    pub fn point(&self, at: [f64; 2]) -> Vec<f64> {
        let [x, y] = at.map(|value| value + self.offset);
        match self.space {
            Space::Solid(Relief::Flat) => vec![x, 0.0, y],
            Space::Solid(Relief::Hilly) => vec![x, height(at), y],
            _ => vec![x, y],
        }
    }
}

/// The open spots, row by row.
pub fn spots(side: usize) -> impl Iterator<Item = [f64; 2]> + Clone {
    let line = move || (0..side / PITCH).map(|index| (index * PITCH + 2) as f64);
    line().flat_map(move |y| line().map(move |x| [x, y]))
}

/// A map's file while it is written. A child inherits its parent's peak memory, so none is held whole.
struct Sheet {
    out: BufWriter<File>,
    side: usize,
    offset: f64,
    rng: Rng,
}

impl Sheet {
    fn rows(&mut self, mut cell: impl FnMut([usize; 2], &mut Rng) -> &'static str) -> Result<()> {
        for y in 0..self.side {
            (0..self.side).try_for_each(|x| write!(self.out, "{}", cell([x, y], &mut self.rng)))?;
            writeln!(self.out)?;
        }
        Ok(())
    }

    /// Writes an item for each spot that has one, with commas between.
    fn list(&mut self, mut item: impl FnMut([f64; 2], &mut Rng) -> Option<String>) -> Result<()> {
        let items = spots(self.side).filter_map(|spot| item(spot, &mut self.rng));
        for (index, item) in items.enumerate() {
            writeln!(self.out, "{}{item}", if index == 0 { "" } else { "," })?;
        }
        Ok(())
    }

    fn level(&mut self, shape: impl Fn([f64; 2], &mut Rng) -> Option<Vec<[f64; 2]>>) -> Result<()> {
        let (low, high) = (self.offset, self.offset + self.side as f64);
        let ground = [[low, low], [high, low], [high, high], [low, high]];
        write!(self.out, r#"{{"walkable": [{ground:?}], "obstacles": ["#)?;
        self.list(|spot, rng| Some(format!("{:?}", shape(spot.map(|at| at + low), rng)?)))?;
        write!(self.out, "]}}")
    }
}

/// A maze closes one of two sides of each room, which leaves one way between any two.
fn is_closed_to_the_left(room: [usize; 2]) -> bool {
    room[1] != 0 && (room[0] == 0 || Rng::with_seed((room[0] << 20 | room[1]) as u64).bool())
}

/// The wall that a maze has beside a spot.
fn maze_wall([x, y]: [f64; 2], offset: f64) -> [[f64; 2]; 2] {
    let room = [x, y].map(|at| (at - offset) as usize / PITCH);
    let end = if is_closed_to_the_left(room) { [x - 2.0, y + 2.0] } else { [x + 2.0, y - 2.0] };
    [[x - 2.0, y - 2.0], end]
}

fn plain(sheet: &mut Sheet) -> Result<()> {
    sheet.rows(|[x, y], rng| if x % PITCH == 0 && y > 0 && rng.f32() < 0.01 { "#" } else { "." })
}

fn grid_maze(sheet: &mut Sheet) -> Result<()> {
    writeln!(sheet.out, "type octile\nheight {0}\nwidth {0}\nmap", sheet.side)?;
    sheet.rows(|cell, _| {
        let is_left = is_closed_to_the_left(cell.map(|at| at / PITCH));
        let is_wall = cell[usize::from(!is_left)] % PITCH == 0;
        if is_wall { "@" } else { "." }
    })
}

fn noise(sheet: &mut Sheet) -> Result<()> {
    sheet.rows(|cell, rng| match rng.u8(..100) {
        _ if cell.map(|at| at % PITCH) == [2, 2] => "0,",
        0..15 => "1,",
        15..30 => "2,",
        _ => "0,",
    })
}

fn fences(sheet: &mut Sheet) -> Result<()> {
    let size = format!(r#"width="{0}" height="{0}""#, sheet.side);
    write!(sheet.out, r#"<map orientation="orthogonal" {size} tilewidth="16" tileheight="16">"#)?;
    write!(sheet.out, r#"<layer name="ground" {size}><data encoding="csv">"#)?;
    sheet.rows(|_, _| "1,")?;
    write!(sheet.out, r#"</data></layer><objectgroup name="walls">"#)?;
    for spot in spots(sheet.side).filter(|_| sheet.rng.bool()) {
        let [[x0, y0], [x1, y1]] = maze_wall(spot, 0.0).map(|end| end.map(|at| 16.0 * at));
        writeln!(sheet.out, r#"<object><polyline points="{x0},{y0} {x1},{y1}"/></object>"#)?;
    }
    write!(sheet.out, "</objectgroup></map>")
}

fn rectangle([x0, y0]: [f64; 2], [x1, y1]: [f64; 2]) -> Vec<[f64; 2]> {
    vec![[x0, y0], [x1, y0], [x1, y1], [x0, y1]]
}

fn crates(sheet: &mut Sheet) -> Result<()> {
    sheet.level(|spot, rng| {
        let corner = spot.map(|at| at + 1.0 + rng.f64());
        (rng.f32() < 0.1).then(|| rectangle(corner, corner.map(|at| at + 1.0)))
    })
}

fn level_maze(sheet: &mut Sheet) -> Result<()> {
    let offset = sheet.offset;
    sheet.level(|spot, _| {
        let [from, to] = maze_wall(spot, offset);
        Some(rectangle(from.map(|at| at - 0.1), to.map(|at| at + 0.1)))
    })
}

fn slivers(sheet: &mut Sheet) -> Result<()> {
    sheet.level(|[x, y], rng| {
        let [y0, y1] = [(); 2].map(|()| y + 1.0 + 2.0 * rng.f64());
        (rng.f32() < 0.2).then(|| vec![[x, y0], [x + 14.0, y1], [x + 14.0, y1 + 0.001]])
    })
}

/// Long thin polygons side by side, with a saw's teeth along one edge.
fn strips(sheet: &mut Sheet) -> Result<()> {
    let (side, count) = (sheet.side as f64, sheet.side * sheet.side / 16);
    writeln!(sheet.out, "mesh 3 {} {count}", 2 * count + 2)?;
    for line in 0..=count {
        let x = side * line as f64 / count as f64;
        writeln!(sheet.out, "{x} 0 {x} {}", side + (line % 2) as f64)?;
    }
    for strip in 1..=count {
        let (first, next) = (2 * strip - 1, (strip + 1) % (count + 1));
        let corners = format!("{first} {} {} {}", first + 2, first + 3, first + 1);
        writeln!(sheet.out, "1 4 {corners} {} 0 {next} 0", strip - 1)?;
    }
    Ok(())
}

fn height([x, y]: [f64; 2]) -> f64 {
    let wave = |at: f64, length: f64| (at / length % 2.0 - 1.0).abs();
    6.0 * wave(x, 23.0) * wave(y, 17.0) + 0.6 * wave(x + 2.0 * y, 7.0)
}

/// A height field with steep spikes.
fn hills(sheet: &mut Sheet) -> Result<()> {
    let row = sheet.side + 1;
    for index in 0..row * row {
        let [x, z] = [index % row, index / row];
        let is_spike = x % PITCH == 0 && z % PITCH == 0 && sheet.rng.f32() < 0.1;
        let at = [x as f64, z as f64];
        let y = height(at) + if is_spike { 3.0 } else { 0.0 };
        writeln!(sheet.out, "v {} {y:.3} {}", at[0] + sheet.offset, at[1] + sheet.offset)?;
    }
    for first in (1..row * sheet.side).filter(|first| first % row != 0) {
        writeln!(sheet.out, "f {first} {} {} {}", first + row, first + row + 1, first + 1)?;
    }
    Ok(())
}

/// Four floors with a maze on each, as copies of one box.
fn storeys(sheet: &mut Sheet) -> Result<()> {
    const BOX: &str = r#""asset": {"version": "2.0"},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": 5121, "count": 8, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 24, "componentType": 5121, "count": 36, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri":
        "data:;base64,AAAAAQAAAAEAAQEAAAABAQABAAEBAQEBAAIDAAMBBAUHBAcGAAEFAAUEAgYHAgcDAAQGAAYCAQMHAQcF"}]"#;
    let node = |[x, z]: [f64; 2], [width, depth]: [f64; 2], [y, height]: [f64; 2]| {
        let (at, size) = ([x, y, z], [width, height, depth]);
        format!(r#"{{"mesh": 0, "translation": {at:?}, "scale": {size:?}}}"#)
    };
    write!(sheet.out, r#"{{{BOX}, "nodes": ["#)?;
    for floor in [0.0, 3.0, 6.0, 9.0] {
        let slab = node([0.0; 2], [sheet.side as f64; 2], [floor - 0.2, 0.2]);
        write!(sheet.out, "{}{slab},", if floor == 0.0 { "" } else { "," })?;
        sheet.list(|spot, _| {
            let [from, to] = maze_wall(spot, 0.0);
            Some(node(from, [0, 1].map(|axis| to[axis] - from[axis] + 0.2), [floor, 2.8]))
        })?;
    }
    write!(sheet.out, "]}}")
}

/// A waypoint near each spot, joined to most of its neighbours.
fn graph(sheet: &mut Sheet) -> Result<()> {
    write!(sheet.out, r#"{{"waypoints": ["#)?;
    sheet.list(|spot, rng| {
        Some(format!(r#"{{"position": {:?}}}"#, spot.map(|at| at + rng.f64())))
    })?;
    write!(sheet.out, r#"], "links": ["#)?;
    let row = sheet.side / PITCH;
    for (back, separator) in [([1, 0], ","), ([0, 1], ","), ([1, 1], "]}")] {
        sheet.list(|spot, rng| {
            let [x, y] = spot.map(|at| at as usize / PITCH);
            let to = y.checked_sub(back[1])? * row + x.checked_sub(back[0])?;
            (rng.f32() < 0.8).then(|| format!(r#"{{"from": {}, "to": {to}}}"#, y * row + x))
        })?;
        write!(sheet.out, "{separator}")?;
    }
    Ok(())
}
