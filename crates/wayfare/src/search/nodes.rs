//! Labels by node, in memory that grows with what a search touches and not with the map.

use super::{Cost, Label, Via};

const VACANT: Seat = Seat { page: u32::MAX, first_slot: 0 };
const FIRST_SEATS: usize = 1024;
/// So empty a table almost always answers on its first probe, which keeps that branch predictable.
const SEATS_PER_PAGE: usize = 8;

/// Labels in pages of `PAGE` consecutive nodes, found through a hash table. A search that touches
/// scattered nodes wants a `PAGE` of 1; one that floods neighbouring numbers wants more. If the
/// upper half of a node is its row in a grid, a page can be a tile of several `ROWS`.
#[derive(Clone, Debug)]
pub(crate) struct Nodes<L, const PAGE: usize, const ROWS: usize = 1> {
    /// Open addressing; the length is a power of two.
    seats: Vec<Seat>,
    /// The seat of each page, in the order of `labels`.
    taken: Vec<u32>,
    labels: Vec<L>,
}

#[derive(Clone, Copy, Debug)]
struct Seat {
    page: u32,
    first_slot: u32,
}

impl<L, const PAGE: usize, const ROWS: usize> Default for Nodes<L, PAGE, ROWS> {
    fn default() -> Self {
        Self { seats: Vec::new(), taken: Vec::new(), labels: Vec::new() }
    }
}

impl<L: Label, const PAGE: usize, const ROWS: usize> Nodes<L, PAGE, ROWS> {
    /// Drops all labels, without making room for more.
    pub(crate) fn forget(&mut self) {
        for seat in self.taken.drain(..) {
            self.seats[seat as usize] = VACANT;
        }
        self.labels.clear();
    }

    pub(crate) fn clear(&mut self) {
        self.forget();
        if self.seats.is_empty() {
            self.grow();
        }
    }

    /// The page of a node, and its place there.
    #[inline(always)]
    fn place(node: u32) -> (u32, u32) {
        let (columns, row) = (PAGE as u32, (node >> 16) % ROWS as u32);
        ((node & !((ROWS as u32 - 1) << 16)) / columns, row * columns + node % columns)
    }

    #[inline(always)]
    fn hash(page: u32) -> usize {
        (u64::from(page).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as usize
    }

    /// The seat that holds `page`, or else the vacant one where it belongs.
    #[inline(always)]
    fn seat_of(&self, page: u32) -> usize {
        let mut index = Self::hash(page);
        loop {
            index &= self.seats.len() - 1;
            let holder = self.seats[index].page;
            if holder == page || holder == VACANT.page {
                return index;
            }
            index += 1;
        }
    }

    /// Where the label of `node` is, making room for it if need be. Slots never move.
    #[inline(always)]
    pub(super) fn slot(&mut self, node: u32) -> u32 {
        let (page, offset) = Self::place(node);
        let index = self.seat_of(page);
        let seat = self.seats[index];
        if seat.page == page {
            return seat.first_slot + offset;
        }
        let first_slot = self.labels.len() as u32;
        self.seats[index] = Seat { page, first_slot };
        self.taken.push(index as u32);
        self.labels.extend((0..PAGE * ROWS).map(|_| L::UNREACHED));
        if self.taken.len() * SEATS_PER_PAGE > self.seats.len() {
            self.grow();
        }
        first_slot + offset
    }

    /// [`slot`](Self::slot), for where pages are so large that it has seldom to make one.
    #[inline(always)]
    pub(super) fn likely_slot(&mut self, node: u32) -> u32 {
        let (page, offset) = Self::place(node);
        match self.seats.get(Self::hash(page) & self.seats.len().wrapping_sub(1)) {
            Some(seat) if seat.page == page => seat.first_slot + offset,
            _ => self.unlikely_slot(node),
        }
    }

    #[cold]
    #[inline(never)]
    fn unlikely_slot(&mut self, node: u32) -> u32 {
        self.slot(node)
    }

    #[cold]
    fn grow(&mut self) {
        let size = (self.seats.len() * 4).max(FIRST_SEATS);
        let old = std::mem::replace(&mut self.seats, vec![VACANT; size]);
        if PAGE * ROWS == 1 {
            // Growing with the seats, and not at each doubling, gets a search warm much sooner.
            let room = size / SEATS_PER_PAGE + 1 - self.taken.len();
            self.taken.reserve(room);
            self.labels.reserve(room);
        }
        for position in 0..self.taken.len() {
            let seat = old[self.taken[position] as usize];
            let index = self.seat_of(seat.page);
            self.seats[index] = seat;
            self.taken[position] = index as u32;
        }
    }

    #[inline(always)]
    pub(super) fn label_mut(&mut self, slot: u32) -> &mut L {
        &mut self.labels[slot as usize]
    }

    #[inline(always)]
    pub(super) fn labels_mut(&mut self) -> &mut [L] {
        &mut self.labels
    }

    pub(crate) fn set(&mut self, node: u32, label: L) {
        let slot = self.slot(node);
        *self.label_mut(slot) = label;
    }

    /// The label of `node`, if the search has reached it.
    #[inline]
    pub(crate) fn get(&self, node: u32) -> Option<L> {
        if self.taken.is_empty() {
            return None;
        }
        let (page, offset) = Self::place(node);
        let seat = self.seats[self.seat_of(page)];
        (seat.page != VACANT.page)
            .then(|| self.labels[(seat.first_slot + offset) as usize])
            .filter(|label| label.is_reached())
    }

    /// Every reached node, in an order that depends only on the search.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, L)> + '_ {
        let firsts = self.taken.iter().map(|&seat| self.seats[seat as usize].page * PAGE as u32);
        firsts
            .zip(self.labels.chunks_exact(PAGE * ROWS))
            .flat_map(|(first, page)| (first..).step_by(1 << 16).zip(page.chunks_exact(PAGE)))
            .flat_map(|(first, row)| (first..).zip(row.iter().copied()))
            .filter(|(_, label)| label.is_reached())
    }
}

impl<C: Cost, const PAGE: usize, const ROWS: usize> Nodes<Via<C>, PAGE, ROWS> {
    /// `node`, its parent, and so on back to where the search started.
    pub(crate) fn ancestry(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(node), |&node| {
            self.get(node).map(|label| label.parent).filter(|&parent| parent != node)
        })
    }
}
