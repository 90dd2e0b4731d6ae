//! Sorts a level's triangles into the tiles that they can affect.

use super::{Level, Surface, level::normal, numbering::Numbering, tile::Rules};
use crate::{Error, ErrorKind, Result, geometry::Vec2};

/// With default tiles, 600 square kilometres of floor.
const MOST_TILES: usize = 1 << 20;
/// The most pairs of a triangle and a tile that are looked at.
const MOST_PAIRS: u64 = 1 << 29;

/// The tiles that have any floor, each with the triangles in and around it.
pub(super) struct Bins {
    side: f64,
    tiles: Numbering<2>,
    /// By the tile's number.
    triangles: Vec<Vec<u32>>,
}

/// The first and last tiles on each ground axis.
type Block = [[i32; 2]; 2];

fn too_large(what: &str) -> Error {
    Error::new(ErrorKind::TooLarge, format!("{what}: is the level's scale right for the agent?"))
}

impl Bins {
    pub(super) fn new(level: &Level, rules: &[Rules]) -> Result<Self> {
        let side = rules[0].side as f64 * rules[0].cell;
        let mut bins = Self { side, tiles: Numbering::with_capacity(64), triangles: Vec::new() };
        let level_enough = rules.iter().fold(1.0, |least, rules| rules.level_enough.min(least));
        bins.find_tiles(level, level_enough)?;
        let margin = |rules: &Rules| (rules.margin + 1) as f64 * rules.cell;
        bins.fill(level, rules.iter().map(margin).fold(0.0, f64::max))?;
        Ok(bins)
    }

    pub(super) fn len(&self) -> usize {
        self.triangles.len()
    }

    /// A tile's place, in tiles from the origin, and its triangles.
    pub(super) fn tile(&self, number: usize) -> ([i32; 2], &[u32]) {
        (self.tiles.keys()[number].map(u32::cast_signed), &self.triangles[number])
    }

    fn number(&self, tile: [i32; 2]) -> Option<usize> {
        self.tiles.get(tile.map(i32::cast_unsigned)).map(|number| number as usize)
    }

    fn find_tiles(&mut self, level: &Level, level_enough: f32) -> Result<()> {
        let (mut pairs, mut last) = (0, None);
        for (corners, surface) in level.triangles() {
            let [x, up, z] = normal(corners);
            if up <= 0.0
                || up * up < level_enough * (x * x + up * up + z * z)
                || surface == Surface::Obstacle
            {
                continue;
            }
            let block = self.block(corners, 0.0);
            if block[0] == block[1] && last.replace(block) == Some(block) {
                continue;
            }
            count_pairs(&mut pairs, block)?;
            for tile in touched(block, corners, self.side, 0.0) {
                if self.tiles.number(tile.map(i32::cast_unsigned)) as usize >= MOST_TILES {
                    let side = self.side;
                    return Err(too_large(&format!(
                        "floors cover over {MOST_TILES} tiles {side} wide"
                    )));
                }
            }
        }
        self.triangles.resize(self.tiles.keys().len(), Vec::new());
        Ok(())
    }

    fn fill(&mut self, level: &Level, margin: f64) -> Result<()> {
        let tiles = (0..self.len()).map(|number| self.tile(number).0);
        let low =
            tiles.clone().fold([i32::MAX; 2], |[x, z], tile| [x.min(tile[0]), z.min(tile[1])]);
        let high = tiles.fold([i32::MIN; 2], |[x, z], tile| [x.max(tile[0]), z.max(tile[1])]);
        let mut pairs = 0;
        for ((corners, _), index) in level.triangles().zip(0..) {
            let [first, last] = self.block(corners, margin);
            let block =
                [[0, 1].map(|i| first[i].max(low[i])), [0, 1].map(|i| last[i].min(high[i]))];
            if first == last {
                self.number(first)
                    .into_iter()
                    .for_each(|number| self.triangles[number].push(index));
                continue;
            }
            count_pairs(&mut pairs, block)?;
            for tile in touched(block, corners, self.side, margin) {
                self.number(tile).into_iter().for_each(|number| self.triangles[number].push(index));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn block(&self, [a, b, c]: [[f32; 3]; 3], margin: f64) -> Block {
        let scale = 1.0 / self.side;
        let tile = |at: f64| {
            let whole = (at * scale) as i32;
            whole - i32::from(f64::from(whole) > at * scale)
        };
        let low = |i: usize| tile(f64::from(a[i].min(b[i]).min(c[i])) - margin);
        let high = |i: usize| tile(f64::from(a[i].max(b[i]).max(c[i])) + margin);
        [[low(0), low(2)], [high(0), high(2)]]
    }
}

fn count_pairs(pairs: &mut u64, [first, last]: Block) -> Result<()> {
    let span = |axis: usize| (i64::from(last[axis]) - i64::from(first[axis]) + 1).max(0) as u64;
    *pairs += span(0) * span(1);
    if *pairs > MOST_PAIRS {
        return Err(too_large(&format!("triangles span tiles over {MOST_PAIRS} times")));
    }
    Ok(())
}

fn tiles_of([first, last]: Block) -> impl Iterator<Item = [i32; 2]> {
    (first[1]..=last[1]).flat_map(move |z| (first[0]..=last[0]).map(move |x| [x, z]))
}

/// The tiles of a block that no side of a triangle parts it from.
fn touched(
    block: Block,
    corners: [[f32; 3]; 3],
    side: f64,
    margin: f64,
) -> impl Iterator<Item = [i32; 2]> {
    let [a, b, c] = corners.map(|[x, _, z]| Vec2::from([x, z]));
    let [b, c] = if (b - a).cross(c - a) < 0.0 { [c, b] } else { [b, c] };
    tiles_of(block).filter(move |tile| {
        let centre = Vec2::new(f64::from(tile[0]) + 0.5, f64::from(tile[1]) + 0.5) * side;
        [(a, b - a), (b, c - b), (c, a - c)].iter().all(|&(from, along)| {
            along.cross(centre - from) >= -(side / 2.0 + margin) * (along.x.abs() + along.y.abs())
        })
    })
}
