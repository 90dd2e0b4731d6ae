//! Finds the triangles of a mesh that close round a volume.
//!
//! A triangle with an open side is peeled away, which may open the sides of others. What is left
//! is closed, even where it shares vertices or sides with an open floor.

use super::numbering::Numbering;

const END: u32 = u32::MAX;

/// For each triangle, whether it is part of a closed surface. Equal vertices count as one.
pub(super) fn closed(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<bool> {
    let mut points = Numbering::with_capacity(vertices.len());
    let weld = |vertex: &[f32; 3]| points.number(vertex.map(|value| (value + 0.0).to_bits()));
    let welded: Vec<u32> = vertices.iter().map(weld).collect();
    let mut sides = Sides::new(triangles.iter().map(|corners| corners.map(|c| welded[c as usize])));
    let mut is_closed = vec![true; triangles.len()];
    let mut waiting = Vec::new();
    for first in 0..triangles.len() {
        if sides.of(first).iter().any(|&way| sides.counts[way as usize ^ 1] == 0) {
            waiting.push(first);
        }
        while let Some(triangle) = waiting.pop() {
            if std::mem::take(&mut is_closed[triangle]) {
                sides.remove(triangle, &mut waiting);
            }
        }
    }
    is_closed
}

/// A way is a pair of vertices in order. Its opposite has the same number but for the lowest bit.
struct Sides {
    /// The way that each side runs, three to a triangle.
    ways: Vec<u32>,
    /// The next side that runs the same way.
    nexts: Vec<u32>,
    /// For each way, its first side, and how many sides are left.
    firsts: Vec<u32>,
    counts: Vec<u32>,
}

impl Sides {
    fn new(triangles: impl ExactSizeIterator<Item = [u32; 3]>) -> Self {
        let mut pairs = Numbering::with_capacity(triangles.len() * 3 / 2);
        let mut ways = Vec::with_capacity(3 * triangles.len());
        for [a, b, c] in triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                ways.push(2 * pairs.number([from.min(to), from.max(to)]) + u32::from(from > to));
            }
        }
        let mut firsts = vec![END; 2 * pairs.keys().len()];
        let mut counts = vec![0; firsts.len()];
        let link = |(&way, side): (&u32, u32)| {
            counts[way as usize] += 1;
            std::mem::replace(&mut firsts[way as usize], side)
        };
        let nexts = ways.iter().zip(0..).map(link).collect();
        // A side with no length, as at the pole of a sphere, needs no partner.
        for (pair, _) in pairs.keys().iter().enumerate().filter(|(_, [from, to])| from == to) {
            counts[2 * pair + 1] = u32::MAX;
        }
        Self { ways, nexts, firsts, counts }
    }

    fn of(&self, triangle: usize) -> [u32; 3] {
        [0, 1, 2].map(|side| self.ways[3 * triangle + side])
    }

    /// Adds the triangles that are left with an open side to `opened`.
    fn remove(&mut self, triangle: usize, opened: &mut Vec<usize>) {
        for way in self.of(triangle).map(|way| way as usize) {
            self.counts[way] -= 1;
            let mut side = if self.counts[way] == 0 { self.firsts[way ^ 1] } else { END };
            while side != END {
                opened.push(side as usize / 3);
                side = self.nexts[side as usize];
            }
        }
    }
}
