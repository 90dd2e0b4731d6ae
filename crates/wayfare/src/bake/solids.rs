//! Finds the triangles of a mesh that close round a volume.
//!
//! A triangle with an open side is peeled away, which may open the sides of others. What is left
//! is closed, even where it shares vertices or sides with an open floor.

use super::numbering::Numbering;

const END: u32 = u32::MAX;

/// For each triangle, whether it is part of a closed surface. Equal vertices count as one.
pub(super) fn closed(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<bool> {
    let mut points = Numbering::with_capacity(vertices.len());
    let bits = |value: f32| (value + 0.0).to_bits();
    let weld =
        |vertex: &[f32; 3]| points.number([bits(vertex[0]), bits(vertex[1]), bits(vertex[2])]);
    let welded: Vec<u32> = vertices.iter().map(weld).collect();
    let corners = triangles
        .iter()
        .map(|&[a, b, c]| [welded[a as usize], welded[b as usize], welded[c as usize]]);
    let mut sides = Sides::new(corners, points.keys().len());
    let mut is_closed = vec![true; triangles.len()];
    let mut waiting = Vec::new();
    for first in 0..triangles.len() {
        if is_closed[first] && sides.is_open(first) {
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

struct Sides {
    /// Three to a triangle.
    sides: Vec<Side>,
    pairs: Vec<Pair>,
}

struct Side {
    pair: u32,
    /// 0 if it runs from the pair's lower vertex, or else 1.
    way: u8,
    /// The next side that runs the same way.
    next: u32,
}

/// Two vertices, and the sides that run between them each way.
struct Pair {
    low: u32,
    next: u32,
    firsts: [u32; 2],
    /// Of those that have not been peeled away.
    counts: [u32; 2],
}

impl Sides {
    fn new(triangles: impl ExactSizeIterator<Item = [u32; 3]>, vertices: usize) -> Self {
        // Pairs are chained by a sum of their ends. Unlike a hash, that keeps neighbours near in memory.
        let mut heads = vec![END; 4 * vertices];
        let mut pairs: Vec<Pair> = Vec::with_capacity(2 * triangles.len());
        let mut sides = Vec::with_capacity(3 * triangles.len());
        for [a, b, c] in triangles {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let (low, high) = (from.min(to), from.max(to));
                let head = &mut heads[low as usize + 3 * high as usize];
                let mut pair = *head;
                while let Some(other) = pairs.get(pair as usize).filter(|other| other.low != low) {
                    pair = other.next;
                }
                if pair == END {
                    pair = pairs.len() as u32;
                    // A side with no length, as at the pole of a sphere, needs no partner.
                    let counts = [0, u32::from(low == high)];
                    pairs.push(Pair {
                        low,
                        next: std::mem::replace(head, pair),
                        firsts: [END; 2],
                        counts,
                    });
                }
                let (way, known) = (usize::from(from > to), &mut pairs[pair as usize]);
                known.counts[way] += 1;
                let next = std::mem::replace(&mut known.firsts[way], sides.len() as u32);
                sides.push(Side { pair, way: way as u8, next });
            }
        }
        Self { sides, pairs }
    }

    fn is_open(&self, triangle: usize) -> bool {
        let is_alone =
            |side: &Side| self.pairs[side.pair as usize].counts[usize::from(side.way ^ 1)] == 0;
        self.sides[3 * triangle..][..3].iter().any(is_alone)
    }

    /// Adds the triangles that are left with an open side to `opened`.
    fn remove(&mut self, triangle: usize, opened: &mut Vec<usize>) {
        for side in &self.sides[3 * triangle..][..3] {
            let (pair, way) = (&mut self.pairs[side.pair as usize], usize::from(side.way));
            pair.counts[way] -= 1;
            let mut partner = if pair.counts[way] == 0 && pair.counts[way ^ 1] > 0 {
                pair.firsts[way ^ 1]
            } else {
                END
            };
            while partner != END {
                opened.push(partner as usize / 3);
                partner = self.sides[partner as usize].next;
            }
        }
    }
}
