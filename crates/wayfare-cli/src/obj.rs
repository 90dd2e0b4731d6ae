//! Writes Wavefront OBJ files.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use foldhash::fast::RandomState;
use wayfare_import::grids::TerrainMap;

use crate::files::Draft;

/// In cells.
const FENCE_HEIGHT: f32 = 1.0;

/// A model with Y up, written as it is made. Equal positions are one vertex.
pub struct Obj {
    file: Draft,
    /// The first failure to write, after which nothing more is written.
    outcome: Result<()>,
    text: Vec<u8>,
    group: String,
    vertices: usize,
    /// The numbers of the newest vertices, and of those before them.
    numbers: [HashMap<[u32; 3], usize, RandomState>; 2],
    /// At least this many of the newest vertices are shared.
    shared: usize,
}

impl Obj {
    pub fn new(file: &Path) -> Result<Self> {
        let (text, group, numbers) = Default::default();
        let (file, outcome) = (Draft::new(file)?, Ok(()));
        Ok(Self { file, outcome, text, group, vertices: 0, numbers, shared: usize::MAX })
    }

    /// Puts the elements that follow in a group.
    pub fn group(&mut self, name: &str) {
        let spelt = |symbol: char| match symbol {
            ' ' | '_' => '_'.to_string(),
            _ if symbol.is_alphanumeric() => symbol.to_string(),
            _ => format!("u{:x}", u32::from(symbol)),
        };
        let name: String = name.chars().map(spelt).collect();
        if name != self.group {
            self.text.extend(format!("g {name}\n").bytes());
            self.group = name;
        }
    }

    /// Adds a grid's open cells, a terrain at a time, and its fences.
    pub fn grid(&mut self, map: &TerrainMap) {
        // A cell shares corners only with the row above. A table of all would not stay in cache.
        self.shared = 8 * map.width.max(1024) as usize;
        let [left, top] = map.origin().unwrap_or_default();
        let open = (0..=u8::MAX).zip(&map.terrains).filter(|(_, terrain)| terrain.cost.is_some());
        for (kind, terrain) in open {
            self.group(&format!("terrain {}", terrain.name));
            for mut outline in map.outlines(|index| map.cells[index] == kind) {
                outline.iter_mut().for_each(|[x, y]| [*x, *y] = [*x + left, *y + top]);
                self.floor(&outline);
            }
        }
        for &fence in &map.fences {
            self.group("fences");
            let [a, b] = map.fence_line(fence).map(|[x, y]| [x + left, y + top]);
            let corners = [(a, 0.0), (b, 0.0), (b, FENCE_HEIGHT), (a, FENCE_HEIGHT)];
            self.element(b'f', corners.map(|([x, z], y)| [x, y, z]).iter());
        }
    }

    /// Adds a face that looks up, from an outline wound from X towards Z.
    pub fn floor<const D: usize>(&mut self, outline: &[[f32; D]]) {
        self.element(b'f', outline.iter().rev());
    }

    pub fn line<const D: usize>(&mut self, ends: &[[f32; D]; 2]) {
        self.element(b'l', ends.iter());
    }

    fn element<'a, const D: usize>(&mut self, tag: u8, points: impl Iterator<Item = &'a [f32; D]>) {
        let numbers: Vec<_> = points.map(|&point| self.vertex(lift(point))).collect();
        self.text.push(tag);
        for number in numbers {
            self.text.push(b' ');
            self.text.extend(itoa::Buffer::new().format(number).as_bytes());
        }
        self.text.push(b'\n');
        if self.outcome.is_ok() {
            self.outcome = self.file.write(&self.text);
        }
        self.text.clear();
    }

    /// The number of the vertex at a position, which is added if it is new.
    fn vertex(&mut self, position: [f32; 3]) -> usize {
        let key = position.map(f32::to_bits);
        if let Some(&number) = self.numbers.iter().find_map(|numbers| numbers.get(&key)) {
            return number;
        }
        if self.numbers[0].len() >= self.shared {
            self.numbers.swap(0, 1);
            self.numbers[0].clear();
        }
        self.text.push(b'v');
        for value in position {
            self.text.push(b' ');
            self.text.extend(zmij::Buffer::new().format(value).trim_end_matches(".0").as_bytes());
        }
        self.text.push(b'\n');
        self.vertices += 1;
        self.numbers[0].insert(key, self.vertices);
        self.vertices
    }

    pub fn finish(self) -> Result<()> {
        self.outcome.and_then(|()| self.file.finish())
    }
}

/// A point with Y up: a 2D map's X and Y become X and Z.
pub fn lift<const D: usize>(point: [f32; D]) -> [f32; 3] {
    [point[0], if D == 3 { point[1] } else { 0.0 }, point[D - 1]].map(|value| value + 0.0)
}

/// Whether a triangle is so thin on the ground that writing it in decimals could turn it over.
pub fn is_sliver(corners: [[f32; 3]; 3]) -> bool {
    let [a, b, c] = corners.map(|[x, _, z]| [f64::from(x), f64::from(z)]);
    let doubled_area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    let reach = |p: [f64; 2], q: [f64; 2]| (p[0] - q[0]).abs() + (p[1] - q[1]).abs();
    let rounding = f64::from(f32::EPSILON) * reach(a, [0.0; 2]).max(reach(b, [0.0; 2]));
    doubled_area <= rounding * (reach(a, b) + reach(a, c))
}
