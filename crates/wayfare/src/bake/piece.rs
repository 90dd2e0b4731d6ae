//! A part of a changing level, and the tiles that it bears on.

use super::{
    Level, Volume,
    tiling::{Block, MOST_TILES, Tiling, block_around, count_pairs, overlap, tiles_of},
};
use crate::Result;
use std::collections::BTreeSet;

/// Triangles that follow each other mostly lie together, so a run of them has a small block.
const RUN: u32 = 32;

#[derive(Debug)]
pub(super) struct Piece {
    pub(super) level: Level,
    /// The tiles that all of it can affect, and each run of its triangles.
    pub(super) block: Block,
    runs: Vec<Block>,
}

impl Piece {
    pub(super) fn new(level: Level, tiling: Tiling) -> Self {
        let block = |first: u32| {
            let run = first..level.len().min(first + RUN);
            block_around(run.flat_map(|index| tiling.block(level.corners(index))))
        };
        let runs: Vec<Block> = (0..level.len()).step_by(RUN as usize).map(block).collect();
        let volumes = level.volumes.iter().map(|volume| volume_block(volume, tiling));
        Self { block: block_around(runs.iter().copied().chain(volumes).flatten()), runs, level }
    }

    /// Copies what can affect the `wanted` blocks into a level, in its own order.
    pub(super) fn gather(&self, wanted: impl Fn(Block) -> bool, tiling: Tiling, into: &mut Level) {
        for (first, &run) in (0..).step_by(RUN as usize).zip(&self.runs) {
            if wanted(run) {
                (first..self.level.len().min(first + RUN))
                    .for_each(|index| into.push(self.level.triangle(index)));
            }
        }
        let volumes =
            self.level.volumes.iter().filter(|volume| wanted(volume_block(volume, tiling)));
        into.volumes.extend(volumes.cloned());
    }
}

/// The tiles that differ between two versions of a piece. Triangles are compared by their place in
/// the list, from both ends, so moved vertices and one added or removed stretch mark only their own.
pub(super) fn differing(old: &Level, new: &Level, tiling: Tiling) -> Result<BTreeSet<[i32; 2]>> {
    let (mut tiles, mut pairs) = (BTreeSet::new(), 0);
    let mut mark = |block: Block, touched: &mut dyn Iterator<Item = [i32; 2]>| {
        count_pairs(&mut pairs, block)?;
        tiles.extend(touched.take(MOST_TILES + 1));
        if tiles.len() > MOST_TILES { Err(tiling.too_many_tiles("the changes")) } else { Ok(()) }
    };
    let from_end =
        |back: &u32| old.triangle(old.len() - 1 - back) == new.triangle(new.len() - 1 - back);
    let same_tail = (0..old.len().min(new.len())).take_while(from_end).count() as u32;
    for (own, other) in [(old, new), (new, old)] {
        let mut last = None;
        for index in 0..own.len() - same_tail {
            let triangle = own.triangle(index);
            let block = tiling.block(triangle.corners);
            let is_kept = index < other.len() - same_tail && other.triangle(index) == triangle;
            if !is_kept && (block[0] != block[1] || last.replace(block) != Some(block)) {
                mark(block, &mut tiling.touched(block, triangle.corners))?;
            }
        }
        for (index, volume) in own.volumes.iter().enumerate() {
            if other.volumes.get(index) != Some(volume) {
                let block = volume_block(volume, tiling);
                mark(block, &mut tiles_of(block))?;
            }
        }
    }
    Ok(tiles)
}

fn volume_block(volume: &Volume, tiling: Tiling) -> Block {
    block_around(volume.outline.iter().flat_map(|&[x, z]| tiling.block([[x, 0.0, z]; 3])))
}

/// Whether a block holds any of some sorted tiles, which lie within `all`.
pub(super) fn holds_any(block: Block, tiles: &[[i32; 2]], all: Block) -> bool {
    let [first, last] = overlap(block, all);
    let in_column = |x: i32| {
        let next = tiles.get(tiles.partition_point(|&tile| tile < [x, first[1]]));
        next.is_some_and(|&tile| tile <= [x, last[1]])
    };
    first[1] <= last[1] && (first[0]..=last[0]).any(in_column)
}
