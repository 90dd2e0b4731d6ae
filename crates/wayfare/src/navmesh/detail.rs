//! The triangles that give heights to polygons which are not planar, searched four at a time.

use super::ground::{Point, plan};
use crate::geometry::Vec2;
use std::{array::from_fn, sync::Arc};
use wide::f32x4;

/// Four triangles: by vertex, then by axis, then by triangle.
pub(super) type Block = [[[f32; 4]; 3]; 3];

/// A share of the way along a line, and the height there.
pub(super) type Sample = [f32; 2];

#[derive(Clone, Debug, Default)]
pub(super) struct Detail {
    pub(super) blocks: Arc<[Block]>,
}

fn triangle(block: &Block, lane: usize) -> [Point; 3] {
    block.map(|vertex| vertex.map(|axis| axis[lane % 4]))
}

/// Each vertex's offsets from a point.
#[inline(always)]
fn offsets(block: &Block, from: [f32; 2]) -> [[f32x4; 2]; 3] {
    from_fn(|vertex| from_fn(|axis| f32x4::from(block[vertex][axis]) - f32x4::splat(from[axis])))
}

/// Gives the range of blocks that the triangles take. Triangles with no area fill up the last.
pub(super) fn add_triangles(blocks: &mut Vec<Block>, triangles: &[[Point; 3]]) -> [u32; 2] {
    let start = blocks.len() as u32;
    blocks.extend(triangles.chunks(4).map(|four| -> Block {
        let point =
            |lane, vertex: usize| four.get(lane).map_or(four[0][0], |t: &[Point; 3]| t[vertex]);
        from_fn(|vertex| from_fn(|axis| from_fn(|lane| point(lane, vertex)[axis])))
    }));
    [start, blocks.len() as u32]
}

impl Detail {
    #[inline(always)]
    fn blocks(&self, [start, end]: [u32; 2]) -> &[Block] {
        &self.blocks[start as usize..end as usize]
    }

    pub(super) fn triangles(&self, range: [u32; 2]) -> impl Iterator<Item = [Point; 3]> {
        self.blocks(range).iter().flat_map(|block| (0..4).map(|lane| triangle(block, lane)))
    }

    /// From the triangle that holds the point or, where rounding leaves it outside, the nearest.
    pub(super) fn height(&self, range: [u32; 2], at: Vec2) -> Option<f32> {
        let (zero, point) = (f32x4::ZERO, at.to_f32());
        for block in self.blocks(range) {
            let [a, b, c] = offsets(block, point);
            let cross = |p: [f32x4; 2], q: [f32x4; 2]| p[0] * q[1] - p[1] * q[0];
            let weights = [cross(b, c), cross(c, a), cross(a, b)];
            let whole = weights[0] + weights[1] + weights[2];
            let least =
                (weights[0] * whole).fast_min(weights[1] * whole).fast_min(weights[2] * whole);
            let holds = least.simd_ge(whole * whole * -1e-4) & whole.simd_ne(zero);
            if holds.any() {
                let [first, second, third] = block.map(|vertex| f32x4::from(vertex[2]));
                let rise = ((second - first) * weights[1] + (third - first) * weights[2]) / whole;
                return Some(
                    (first + rise).to_array()[holds.to_bitmask().trailing_zeros() as usize % 4],
                );
            }
        }
        self.height_beside(range, at)
    }

    #[cold]
    fn height_beside(&self, range: [u32; 2], at: Vec2) -> Option<f32> {
        let sides = self.triangles(range).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
        let nearest = sides.filter(|[a, b]| plan(*a) != plan(*b)).map(|[a, b]| {
            let on = at.nearest_on(plan(a), plan(b));
            let share = plan(a).distance(on) / plan(a).distance(plan(b));
            ((on - at).dot(on - at), a[2] + (b[2] - a[2]) * share as f32)
        });
        nearest.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, height)| height)
    }

    /// Adds, in no order, where a line enters and leaves each triangle between two shares of it.
    pub(super) fn cross(
        &self,
        range: [u32; 2],
        line: [Vec2; 2],
        within: [f32; 2],
        into: &mut Vec<[Sample; 2]>,
    ) {
        let (from, along) = (line[0].to_f32(), line[1] - line[0]);
        let [x, y] = (along * (1.0 / along.dot(along))).to_f32().map(f32x4::splat);
        let [enters, leaves] = within.map(f32x4::splat);
        for block in self.blocks(range) {
            let offsets = offsets(block, from);
            let sides = offsets.map(|offset| x * offset[1] - y * offset[0]);
            let [a, b, c] = sides.map(|side| side.simd_gt(f32x4::ZERO));
            let crosses = [a ^ b, b ^ c];
            let is_crossed = crosses[0] | crosses[1];
            if is_crossed.none() {
                continue;
            }
            let samples: [[f32x4; 3]; 3] = from_fn(|vertex| {
                [
                    x * offsets[vertex][0] + y * offsets[vertex][1],
                    block[vertex][2].into(),
                    sides[vertex],
                ]
            });
            // Two sides are crossed: the first and the second, or else one of them and the third.
            let one = meeting(pick(crosses[0], samples[1], samples[2]), samples[0]);
            let other = meeting(pick(crosses[1], samples[1], samples[0]), samples[2]);
            let is_nearer = one[0].simd_lt(other[0]);
            let (near, far) = (pick(is_nearer, one, other), pick(is_nearer, other, one));
            let shares = [near[0].fast_max(enters), far[0].fast_min(leaves)];
            let slope = (far[1] - near[1]) / (far[0] - near[0]);
            let ends = shares
                .map(|share| [share, near[1] + (share - near[0]) * slope].map(f32x4::to_array));
            let counts = (is_crossed & shares[0].simd_lt(shares[1])).to_bitmask();
            let mut count = into.len();
            into.extend([[[0.0; 2]; 2]; 4]);
            for lane in 0..4 {
                into[count] = ends.map(|end| end.map(|values| values[lane]));
                count += (counts >> lane & 1) as usize;
            }
            into.truncate(count);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.blocks[..])
    }
}

#[inline(always)]
fn pick<const N: usize>(mask: f32x4, one: [f32x4; N], other: [f32x4; N]) -> [f32x4; N] {
    from_fn(|index| mask & one[index] | !mask & other[index])
}

/// The share and height where a side meets the line, from those of its ends and their distances
/// from the line.
#[inline(always)]
fn meeting(from: [f32x4; 3], to: [f32x4; 3]) -> [f32x4; 2] {
    let part = from[2] / (from[2] - to[2]);
    from_fn(|index| from[index] + (to[index] - from[index]) * part)
}
