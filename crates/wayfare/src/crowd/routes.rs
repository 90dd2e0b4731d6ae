//! The routes of all agents, in one block of memory that is reused.

use crate::{
    geometry::{
        Vec2,
        coordinates::{Point, distance},
    },
    map::{Corner, Passage},
};
use serde::{Deserialize, Serialize};

/// A corner of a stored route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Bend {
    pub(super) point: Point,
    /// The length of the route from here on.
    pub(super) rest: f32,
    /// One more than the number of the passage that starts here, or 0.
    passage: u32,
}

impl Bend {
    #[inline]
    pub(super) fn at(self) -> Vec2 {
        [self.point[0], self.point[1]].into()
    }

    #[inline]
    pub(super) fn takes_off(self) -> bool {
        self.passage != 0
    }
}

/// Where a route lies in the store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Span {
    start: u32,
    pub(super) len: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Routes {
    bends: Vec<Bend>,
    /// For each size of block, one more than the start of a free one, or 0. A free block names
    /// the next in its first bend.
    free: Vec<u32>,
    passages: Vec<Passage>,
    free_passages: Vec<u32>,
}

/// The number of the size of block that holds a route, and that size. Sizes grow by a quarter.
fn block_for(len: u32) -> (usize, usize) {
    let shift = (len.max(16) - 1).ilog2().max(4) - 2;
    let quarters = len.div_ceil(1 << shift);
    ((4 * (shift - 2) + quarters) as usize, (quarters << shift) as usize)
}

impl Routes {
    #[inline]
    pub(super) fn get(&self, span: Span) -> &[Bend] {
        &self.bends[span.start as usize..][..span.len as usize]
    }

    pub(super) fn try_get(&self, span: Span) -> Option<&[Bend]> {
        self.bends.get(span.start as usize..)?.get(..span.len as usize)
    }

    pub(super) fn passage(&self, bend: Bend) -> Option<Passage> {
        self.passages.get(bend.passage.checked_sub(1)? as usize).copied()
    }

    pub(super) fn corner(&self, bend: Bend) -> Corner {
        Corner { point: bend.point, passage: self.passage(bend) }
    }

    /// Stores a route of at least one corner.
    pub(super) fn insert(&mut self, corners: &[Corner]) -> Span {
        let len = corners.len() as u32;
        let span = Span { start: self.take_block(len), len };
        let (mut rest, mut after) = (0.0, corners[corners.len() - 1].point);
        for (offset, &Corner { point, passage }) in corners.iter().enumerate().rev() {
            rest += distance(point, std::mem::replace(&mut after, point));
            let passage = passage.map_or(0, |passage| self.keep(passage));
            self.bends[span.start as usize + offset] = Bend { point, rest: rest as f32, passage };
        }
        span
    }

    /// Moves a corner along the leg that starts there.
    pub(super) fn advance(&mut self, span: Span, corner: u32, point: Point) {
        let bend = &mut self.bends[(span.start + corner) as usize];
        (bend.rest, bend.point) = (bend.rest - distance(bend.point, point) as f32, point);
    }

    fn take_block(&mut self, len: u32) -> u32 {
        let (class, size) = block_for(len);
        if self.free.len() <= class {
            self.free.resize(class + 32, 0);
        }
        if let Some(start) = self.free[class].checked_sub(1) {
            self.free[class] = self.bends[start as usize].passage;
            return start;
        }
        let start = self.bends.len();
        self.reserve(size);
        self.bends.resize(start + size, Bend::default());
        start as u32
    }

    /// Makes room for more bends. Doubling would waste too much on a large crowd.
    pub(super) fn reserve(&mut self, more: usize) {
        if self.bends.capacity() - self.bends.len() < more {
            self.bends.reserve_exact(more + self.bends.len() / 2 + 1024);
        }
    }

    fn keep(&mut self, passage: Passage) -> u32 {
        let number = self.free_passages.pop().unwrap_or_else(|| {
            self.passages.push(passage);
            self.passages.len() as u32
        });
        self.passages[number as usize - 1] = passage;
        number
    }

    pub(super) fn remove(&mut self, span: Span) {
        if span.len == 0 {
            return;
        }
        let bends = &mut self.bends[span.start as usize..][..span.len as usize];
        self.free_passages
            .extend(bends.iter().map(|bend| bend.passage).filter(|&number| number != 0));
        let free = &mut self.free[block_for(span.len).0];
        bends[0].passage = std::mem::replace(free, span.start + 1);
    }

    pub(super) fn bytes(&self) -> usize {
        self.bends.capacity() * size_of::<Bend>() + self.passages.capacity() * size_of::<Passage>()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_class_of_block_has_one_size_that_fits_with_little_waste() {
        let mut sizes = std::collections::BTreeMap::new();
        for len in 1..5000 {
            let (class, size) = super::block_for(len);
            assert!(size >= len as usize && size <= len as usize * 5 / 4 + 3);
            assert_eq!(*sizes.entry(class).or_insert(size), size);
        }
    }
}
