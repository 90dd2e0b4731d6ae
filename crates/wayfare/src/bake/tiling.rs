//! Which tiles a triangle can affect.

use super::tile::{Rules, greater, lesser};
use crate::{Error, ErrorKind, Result, geometry::Vec2};

/// With default tiles, 940 square kilometres of floor.
pub(super) const MOST_TILES: usize = 1 << 20;
/// The most pairs of a triangle and a tile that are looked at.
const MOST_PAIRS: u64 = 1 << 29;

/// The first and last tiles on each ground axis.
pub(super) type Block = [[i32; 2]; 2];

/// Square tiles from the origin, each of which is affected by what lies within `margin` of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub(super) side: f64,
    pub(super) margin: f64,
}

impl Tiling {
    pub(super) fn new(rules: &[Rules]) -> Self {
        let margin = |rules: &Rules| (rules.margin + 1) as f64 * rules.cell;
        let side = rules[0].side as f64 * rules[0].cell;
        Self { side, margin: rules.iter().map(margin).fold(0.0, f64::max) }
    }

    #[inline(always)]
    pub(super) fn block(&self, [a, b, c]: [[f32; 3]; 3]) -> Block {
        let scale = 1.0 / self.side;
        // Adding this leaves the nearest whole number in the low bits. The slight shift keeps a
        // corner exactly on a seam from counting on either side by turns.
        const SHIFT: f64 = 6_755_399_441_055_744.0;
        let tile = |at: f64| (at * scale - 0.499_999_9 + SHIFT).to_bits() as i32;
        let low = |i: usize| tile(f64::from(lesser(lesser(a[i], b[i]), c[i])) - self.margin);
        let high = |i: usize| tile(f64::from(greater(greater(a[i], b[i]), c[i])) + self.margin);
        [[low(0), low(2)], [high(0), high(2)]]
    }

    /// The tiles of a block that no side of a triangle parts it from.
    pub(super) fn touched(
        self,
        block: Block,
        corners: [[f32; 3]; 3],
    ) -> impl Iterator<Item = [i32; 2]> {
        let Self { side, margin } = self;
        let [a, b, c] = [0, 1, 2].map(|i| Vec2::from([corners[i][0], corners[i][2]]));
        let [b, c] = if (b - a).cross(c - a) < 0.0 { [c, b] } else { [b, c] };
        tiles_of(block).filter(move |tile| {
            let centre = Vec2::new(f64::from(tile[0]) + 0.5, f64::from(tile[1]) + 0.5) * side;
            [(a, b - a), (b, c - b), (c, a - c)].iter().all(|&(from, along)| {
                along.cross(centre - from)
                    >= -(side / 2.0 + margin) * (along.x.abs() + along.y.abs())
            })
        })
    }

    pub(super) fn too_many_tiles(&self, what: &str) -> Error {
        too_large(&format!("{what} cover over {MOST_TILES} tiles {} wide", self.side))
    }
}

fn too_large(what: &str) -> Error {
    Error::new(ErrorKind::TooLarge, format!("{what}: is the level's scale right for the agent?"))
}

pub(super) fn count_pairs(pairs: &mut u64, [first, last]: Block) -> Result<()> {
    let span = |axis: usize| (i64::from(last[axis]) - i64::from(first[axis]) + 1).max(0) as u64;
    *pairs += span(0) * span(1);
    if *pairs > MOST_PAIRS {
        return Err(too_large(&format!("triangles span tiles over {MOST_PAIRS} times")));
    }
    Ok(())
}

pub(super) fn tiles_of([first, last]: Block) -> impl Iterator<Item = [i32; 2]> {
    (first[1]..=last[1]).flat_map(move |z| (first[0]..=last[0]).map(move |x| [x, z]))
}

/// The least block that holds them all.
pub(super) fn block_around(tiles: impl Iterator<Item = [i32; 2]>) -> Block {
    tiles.fold([[i32::MAX; 2], [i32::MIN; 2]], |[low, high], [x, z]| {
        [[low[0].min(x), low[1].min(z)], [high[0].max(x), high[1].max(z)]]
    })
}

/// It has no tiles if they do not overlap.
#[inline(always)]
pub(super) fn overlap([low, high]: Block, [first, last]: Block) -> Block {
    [[first[0].max(low[0]), first[1].max(low[1])], [last[0].min(high[0]), last[1].min(high[1])]]
}
