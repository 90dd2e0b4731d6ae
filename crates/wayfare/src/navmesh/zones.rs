//! Which stored sight lines an edit has put in doubt.
//!
//! Each cell belongs to a zone: a square of a 64 by 64 grid. Each side of a corner keeps the box round
//! the zones of the cells that it sees, and its lines count while no cell there is disturbed. So an
//! edit only marks its own cells, and taking an obstacle away makes the lines count again.

use crate::{
    geometry::{Bounds, Vec2},
    pages::Pages,
};

/// A column and a row.
pub(super) type Zone = [u8; 2];

pub(super) fn zone_of(at: Vec2, all: &Bounds) -> Zone {
    let [low, high] = all.corners();
    let (offset, size) = (at - low, high - low);
    [offset.x / size.x, offset.y / size.y].map(|share| ((share * 64.0) as u8).min(63))
}

/// The first column and row of some zones, and the last.
#[derive(Clone, Copy, Debug)]
pub(super) struct View([u8; 4]);

impl View {
    pub(super) const EMPTY: Self = Self([63, 63, 0, 0]);

    #[inline(always)]
    pub(super) fn widen(&mut self, [x, y]: Zone) {
        let [left, low, right, high] = self.0;
        self.0 = [left.min(x), low.min(y), right.max(x), high.max(y)];
    }

    pub(super) fn area(self) -> usize {
        let [left, low, right, high] = self.0;
        (left..=right).len() * (low..=high).len()
    }

    pub(super) fn to_word(self) -> u32 {
        u32::from_le_bytes(self.0)
    }

    #[inline(always)]
    pub(super) fn from_word(word: u32) -> Self {
        Self((word & 0x3F3F_3F3F).to_le_bytes())
    }
}

/// The cells that are not as they were when the sight lines were found.
#[derive(Clone, Debug, Default)]
pub(super) struct Disturbances {
    count: u32,
    cells: Pages<bool, 1024>,
    /// How many each zone has, and for each row a bit for the zones that have any.
    counts: Pages<u32, 256>,
    rows: Vec<u64>,
}

impl Disturbances {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn set(&mut self, cell: u32, [x, y]: Zone, is_disturbed: bool) {
        if self.cells.get(cell).is_some_and(|&was| was) == is_disturbed {
            return;
        }
        let (zone, change) = (u32::from(y) * 64 + u32::from(x), if is_disturbed { 1 } else { -1 });
        self.cells.put(cell, is_disturbed);
        self.count = self.count.wrapping_add_signed(change);
        self.counts.grow_to(64 * 64);
        self.counts[zone] = self.counts[zone].wrapping_add_signed(change);
        self.rows.resize(64, 0);
        let row = &mut self.rows[usize::from(y)];
        *row = *row & !(1 << x) | u64::from(self.counts[zone] > 0) << x;
    }

    #[inline]
    pub(super) fn are_in(&self, View([left, low, right, high]): View) -> bool {
        let rows = self.rows.get(low.into()..=high.into()).unwrap_or(&[]);
        rows.iter().fold(0, |all, row| all | row) & u64::MAX << left & u64::MAX >> (63 - right) != 0
    }
}

/// For each zone, the stamp of the last edit that touched one of its cells.
#[derive(Clone, Debug)]
pub(super) struct ZoneStamps {
    /// Of the mesh as it was made.
    origin: u32,
    /// Empty until the first edit.
    stamps: Pages<u32, 256>,
}

impl ZoneStamps {
    pub(super) fn new(origin: u32) -> Self {
        Self { origin, stamps: Pages::default() }
    }

    pub(super) fn set(&mut self, [x, y]: Zone, stamp: u32) {
        self.stamps.grow_to(64 * 64);
        self.stamps[u32::from(y) * 64 + u32::from(x)] = stamp;
    }

    /// Changes with any edit in view.
    #[inline]
    pub(super) fn sum(&self, View([left, low, right, high]): View) -> u32 {
        let rows = (low..=high).filter(|_| self.stamps.len() > 0);
        let row = |y: u8| &self.stamps.run(u32::from(y) * 64, 64)[left.into()..=right.into()];
        rows.flat_map(row).fold(self.origin, |sum, &stamp| sum.wrapping_add(stamp))
    }
}
