//! The cells of an island that lie nearest to a point, found a chunk at a time.

use super::{
    chunk::SIDE,
    islands::Island,
    lattice::{Lattice, Point},
    regions::{chunk_columns, chunk_of, corner_of},
};
use std::{cmp::Reverse, collections::BinaryHeap};

/// A walk outwards from a point, which can go on when the cells that it gave prove useless.
#[derive(Clone, Debug, Default)]
pub(super) struct Nearest {
    center: Point,
    /// How many rings of chunks round the centre have been listed.
    rings: i32,
    /// Chunks of the island, each with a squared distance that none of its useful cells is under.
    chunks: BinaryHeap<Reverse<(u32, u32)>>,
    read: Vec<Reverse<(u32, u32)>>,
}

impl Nearest {
    pub fn reset(&mut self, center: Point) {
        (self.center, self.rings) = (center, 0);
        self.chunks.clear();
    }

    pub fn center(&self) -> Point {
        self.center
    }

    /// Puts in `found` all the useful cells that tie for nearest. A cell that was once useless
    /// must stay so.
    pub fn find(
        &mut self,
        lattice: &Lattice,
        island: &Island,
        is_useful: impl Fn(Point) -> bool,
        found: &mut Vec<Point>,
    ) {
        let mut best = u32::MAX;
        found.clear();
        while let Some(node) = self.next_chunk(lattice, island, best) {
            let mut own_best = u32::MAX;
            for point in island.cells_in(Point::of_node(node)) {
                let distance = lattice.length_squared(point - self.center);
                if distance <= own_best && is_useful(point) {
                    own_best = distance;
                    if distance < best {
                        best = distance;
                        found.clear();
                    }
                    found.extend((distance == best).then_some(point));
                }
            }
            self.read.extend((own_best < u32::MAX).then_some(Reverse((own_best, node))));
        }
        self.chunks.extend(self.read.drain(..));
    }

    /// The nearest chunk that may hold a cell within `limit`.
    fn next_chunk(&mut self, lattice: &Lattice, island: &Island, limit: u32) -> Option<u32> {
        let last_ring = (lattice.columns + lattice.rows) / SIDE + 2;
        loop {
            let listed = self.chunks.peek().map_or(u32::MAX, |chunk| chunk.0.0);
            let gap = (self.rings - 1).max(0) * SIDE;
            if self.rings <= last_ring
                && least_distance(lattice, Point::new(gap, 0)) <= listed.min(limit)
            {
                self.list_ring(lattice, island);
            } else if listed <= limit {
                return self.chunks.pop().map(|chunk| chunk.0.1);
            } else {
                return None;
            }
        }
    }

    fn list_ring(&mut self, lattice: &Lattice, island: &Island) {
        let (middle, ring) = (chunk_of(self.center), self.rings);
        self.rings += 1;
        for r in middle.r - ring..=middle.r + ring {
            let columns = chunk_columns(lattice, r);
            let stride = if (r - middle.r).abs() == ring { 1 } else { 2 * ring as usize };
            for q in (middle.q - ring..=middle.q + ring).step_by(stride) {
                let chunk = Point::new(q, r);
                if columns.contains(&q) && island.touches(chunk) {
                    let offset = corner_of(chunk) - self.center;
                    let gap = |first: i32| first.max(1 - SIDE - first).max(0);
                    let distance =
                        least_distance(lattice, Point::new(gap(offset.q), gap(offset.r)));
                    self.chunks.push(Reverse((distance, chunk.node())));
                }
            }
        }
    }
}

/// The least squared length of an offset that is at least `gap` long on each axis.
fn least_distance(lattice: &Lattice, gap: Point) -> u32 {
    if lattice.is_hex {
        gap.q.max(gap.r).pow(2) as u32 / 4 * 3
    } else {
        lattice.length_squared(gap)
    }
}
