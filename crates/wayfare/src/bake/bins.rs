//! Sorts a level's triangles into the tiles that they can affect.

use super::{
    Level, Surface,
    level::{Triangle, normal},
    numbering::Numbering,
    tile::{Rules, greater, lesser},
};
use crate::{Error, ErrorKind, Result, geometry::Vec2};

/// With default tiles, 940 square kilometres of floor.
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

    #[inline(always)]
    fn add(&mut self, [x, z]: [i32; 2], triangle: u32) {
        if let Some(number) = self.tiles.get([x.cast_unsigned(), z.cast_unsigned()]) {
            self.triangles[number as usize].push(triangle);
        }
    }

    fn find_tiles(&mut self, level: &Level, level_enough: f32) -> Result<()> {
        let (mut pairs, mut last) = (0, None);
        for Triangle { corners, surface, .. } in (0..level.len()).map(|index| level.triangle(index))
        {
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
        for index in 0..level.len() {
            let corners = level.corners(index);
            let [first, last] = self.block(corners, margin);
            if first == last {
                self.add(first, index);
                continue;
            }
            let block = [
                [first[0].max(low[0]), first[1].max(low[1])],
                [last[0].min(high[0]), last[1].min(high[1])],
            ];
            count_pairs(&mut pairs, block)?;
            touched(block, corners, self.side, margin).for_each(|tile| self.add(tile, index));
        }
        Ok(())
    }

    #[inline(always)]
    fn block(&self, [a, b, c]: [[f32; 3]; 3], margin: f64) -> Block {
        let scale = 1.0 / self.side;
        // Adding this leaves the nearest whole number in the low bits. The slight shift keeps a
        // corner exactly on a seam from counting on either side by turns.
        const SHIFT: f64 = 6_755_399_441_055_744.0;
        let tile = |at: f64| (at * scale - 0.499_999_9 + SHIFT).to_bits() as i32;
        let low = |i: usize| tile(f64::from(lesser(lesser(a[i], b[i]), c[i])) - margin);
        let high = |i: usize| tile(f64::from(greater(greater(a[i], b[i]), c[i])) + margin);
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
    let [a, b, c] = [0, 1, 2].map(|i| Vec2::from([corners[i][0], corners[i][2]]));
    let [b, c] = if (b - a).cross(c - a) < 0.0 { [c, b] } else { [b, c] };
    tiles_of(block).filter(move |tile| {
        let centre = Vec2::new(f64::from(tile[0]) + 0.5, f64::from(tile[1]) + 0.5) * side;
        [(a, b - a), (b, c - b), (c, a - c)].iter().all(|&(from, along)| {
            along.cross(centre - from) >= -(side / 2.0 + margin) * (along.x.abs() + along.y.abs())
        })
    })
}
