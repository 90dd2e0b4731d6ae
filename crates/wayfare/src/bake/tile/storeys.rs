//! In a tall tile, finds a cell's floors near a height without passing those of every storey.

use super::columns::Patch;
use crate::sort::{Sort, float_key};

/// Patches of one cell that follow each other in its list, and lie well apart from the rest.
#[derive(Clone, Copy)]
struct Storey {
    top: f32,
    bottom: f32,
    first: u32,
}

#[derive(Default)]
pub(super) struct Storeys {
    /// In order of cell, and in a cell from the top down.
    all: Vec<Storey>,
    /// The first of each cell, and then their number. It is empty unless the tile is tall.
    starts: Vec<u32>,
    /// The height and the number of each patch of one cell.
    column: Vec<(f32, u32)>,
}

impl Storeys {
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.starts.clear();
    }

    /// Relinks each cell's patches by storey. Within one they keep their order, so that a tall tile
    /// and its neighbour settle ties alike.
    pub(super) fn arrange(&mut self, heads: &mut [u32], patches: &mut [Patch], gap: f32) {
        for head in heads {
            self.starts.push(self.all.len() as u32);
            self.column.clear();
            let mut next = *head;
            while next != 0 {
                self.column.push((patches[next as usize].height, next));
                next = patches[next as usize].next;
            }
            if !self.column.is_sorted_by(|a, b| a.0 >= b.0) {
                self.column.order_by_key(|&(height, _)| !float_key(height));
            }
            for storey in self.column.chunk_by_mut(|a, b| a.0 - b.0 <= gap) {
                let (top, bottom) = (storey[0].0, storey[storey.len() - 1].0);
                storey.order_by_key(|&(_, patch)| !patch);
                self.all.push(Storey { top, bottom, first: storey[0].1 });
            }
            *head = self.column.iter().rfold(0, |next, &(_, patch)| {
                patches[patch as usize].next = next;
                patch
            });
        }
        self.starts.push(self.all.len() as u32);
    }

    /// The first patch that may lie between two heights and the first after those, if the tile is tall.
    #[inline(always)]
    pub(super) fn between(&self, cell: usize, heights: [f32; 2]) -> Option<[u32; 2]> {
        (!self.starts.is_empty()).then(|| self.search(cell, heights))
    }

    #[inline(never)]
    fn search(&self, cell: usize, [low, high]: [f32; 2]) -> [u32; 2] {
        // A cell to spare, since callers round their own way.
        let (low, high) = (low - 1.0, high + 1.0);
        let all = &self.all[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        let first = all.partition_point(|storey| storey.bottom > high);
        let end = first + all[first..].iter().take_while(|storey| storey.top >= low).count();
        [first, end].map(|place| all.get(place).map_or(0, |storey| storey.first))
    }
}
