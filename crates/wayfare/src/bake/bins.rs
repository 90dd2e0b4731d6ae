//! Sorts a level's triangles into the tiles that they can affect.

use super::{
    Level, Surface,
    level::{Triangle, normal},
    numbering::Numbering,
    tile::Rules,
    tiling::{MOST_TILES, Tiling, block_around, count_pairs, overlap},
};
use crate::Result;

/// Some tiles, each with the triangles in and around it.
pub(super) struct Bins {
    tiles: Numbering<2>,
    /// By the tile's number.
    triangles: Vec<Vec<u32>>,
}

impl Bins {
    /// For all the tiles that have any floor.
    pub(super) fn new(level: &Level, rules: &[Rules]) -> Result<Self> {
        let tiling = Tiling::new(rules);
        let level_enough = rules.iter().fold(1.0, |least, rules| rules.level_enough.min(least));
        Self::filled(
            floor_tiles(level, Tiling { margin: 0.0, ..tiling }, level_enough)?,
            level,
            tiling,
        )
    }

    pub(super) fn of_tiles(keys: &[[i32; 2]], level: &Level, tiling: Tiling) -> Result<Self> {
        let mut tiles = Numbering::with_capacity(keys.len());
        keys.iter().for_each(|key| _ = tiles.number(key.map(i32::cast_unsigned)));
        Self::filled(tiles, level, tiling)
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

    fn filled(tiles: Numbering<2>, level: &Level, tiling: Tiling) -> Result<Self> {
        let mut bins = Self { triangles: vec![Vec::new(); tiles.keys().len()], tiles };
        let all = block_around((0..bins.len()).map(|number| bins.tile(number).0));
        let mut pairs = 0;
        for index in 0..level.len() {
            let corners = level.corners(index);
            let block = tiling.block(corners);
            if block[0] == block[1] {
                bins.add(block[0], index);
                continue;
            }
            let block = overlap(block, all);
            count_pairs(&mut pairs, block)?;
            tiling.touched(block, corners).for_each(|tile| bins.add(tile, index));
        }
        Ok(bins)
    }
}

fn floor_tiles(level: &Level, tiling: Tiling, level_enough: f32) -> Result<Numbering<2>> {
    let (mut tiles, mut pairs, mut last) = (Numbering::with_capacity(64), 0, None);
    for Triangle { corners, surface, .. } in (0..level.len()).map(|index| level.triangle(index)) {
        let [x, up, z] = normal(corners);
        if up <= 0.0
            || up * up < level_enough * (x * x + up * up + z * z)
            || surface == Surface::Obstacle
        {
            continue;
        }
        let block = tiling.block(corners);
        if block[0] == block[1] && last.replace(block) == Some(block) {
            continue;
        }
        count_pairs(&mut pairs, block)?;
        for tile in tiling.touched(block, corners) {
            if tiles.number(tile.map(i32::cast_unsigned)) as usize >= MOST_TILES {
                return Err(tiling.too_many_tiles("floors"));
            }
        }
    }
    Ok(tiles)
}
