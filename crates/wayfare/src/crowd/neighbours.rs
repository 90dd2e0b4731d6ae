//! What agents see of each other, sorted by cell so that those nearby are found at once.

use super::claim::Claim;
use crate::{
    geometry::{Vec2, coordinates::Point},
    map::Post,
    parallel,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Role {
    /// Others take no notice of it.
    #[default]
    Absent,
    Resting,
    Walking,
    /// It holds its place, or the game moves it.
    Fixed,
    /// It is on a link or off the map.
    Gliding,
}

/// A direction, in 127ths.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Bearing([i8; 2]);

impl Bearing {
    #[inline(always)]
    pub(super) fn of(unit: Vec2) -> Self {
        Self([unit.x, unit.y].map(|part| (part * 127.0) as i8))
    }

    #[inline(always)]
    pub(super) fn unit(self) -> Vec2 {
        Vec2::new(self.0[0].into(), self.0[1].into()) * (1.0 / 127.0)
    }
}

/// An agent as it was at the end of the last tick. Each agent acts on these alone, so the order in
/// which they act does not matter.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Presence {
    pub(super) at: Vec2,
    pub(super) velocity: [f32; 2],
    /// The velocity that it would have if all with lesser claims were out of its way.
    pub(super) intent: [f32; 2],
    pub(super) claim: Claim,
    /// The part of that which makes way for another, and the claim that it borrows from that one.
    pub(super) retreat: [f32; 2],
    pub(super) borrowed: Claim,
    pub(super) radius: f32,
    /// The heights of its feet and its head.
    pub(super) span: [f32; 2],
    pub(super) index: u32,
    /// Towards its next corner, and towards a point further along its route.
    pub(super) wish: Bearing,
    pub(super) course: Bearing,
    pub(super) role: Role,
    pub(super) is_asleep: bool,
    /// In hundredths.
    pub(super) veer: u8,
    pub(super) flags: u8,
}

impl Presence {
    /// It has come to the end of a route, and stays there.
    pub(super) const SETTLED: u8 = 1;
    /// Whoever its claim belongs to cannot get through.
    pub(super) const DEADLOCKED: u8 = 2;
    /// Its next corner is far off, so it is not waiting at a door.
    pub(super) const IN_THE_OPEN: u8 = 4;
    /// It is on its way to a lay-by, and waits in one.
    pub(super) const BACKING: u8 = 8;
    pub(super) const IN_LAY_BY: u8 = 16;
    /// It stands in so many others that minding them all would take too long.
    pub(super) const IN_HEAP: u8 = 32;
    /// It is an obstacle that the game moves.
    pub(super) const CARRIED: u8 = 64;

    pub(super) fn foot(&self) -> Point {
        let [x, y] = self.at.to_f32();
        [x, y, self.span[0]]
    }

    /// Whether it stands still, and makes way for nobody.
    #[inline]
    pub(super) fn is_holding(&self) -> bool {
        self.role == Role::Fixed && self.velocity == [0.0; 2]
    }

    /// What others must plan round, if it is holding its place.
    pub(super) fn post(&self) -> Option<Post> {
        self.is_holding().then(|| Post { foot: self.foot(), radius: self.radius })
    }

    #[inline(always)]
    pub(super) fn is(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub(super) fn is_level_with(&self, other: &Self) -> bool {
        (self.span[0] <= other.span[1]) & (other.span[0] <= self.span[1])
    }
}

/// The sizes of a crowd's bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sizes {
    pub(super) cell: f64,
    /// The few that are wider are kept apart, so that they do not widen every search.
    pub(super) widest_common: f32,
    /// If none has a width, none is in another's way, however many share a place.
    pub(super) are_points: bool,
}

/// Cells wrap round a table in step with the crowd, so the world may be any size.
#[derive(Clone, Debug, Default)]
pub(super) struct Neighbours {
    sizes: Sizes,
    per_unit: f64,
    /// The number of cells, a power of two. Two more hold the wide and the absent.
    cells: usize,
    stride: usize,
    /// Where each cell starts in `sorted`.
    starts: Vec<u32>,
    homes: Vec<u32>,
    order: Vec<u32>,
    sorted: Vec<Presence>,
}

const CHUNK: usize = 1024;

impl Neighbours {
    #[inline(always)]
    fn line(&self, coordinate: f64) -> usize {
        // The offset makes the conversion round down, as far out as coordinates go.
        (coordinate * self.per_unit + (1_u64 << 40) as f64) as i64 as usize
    }

    #[inline(always)]
    fn cell(&self, column: usize, row: usize) -> usize {
        row.wrapping_mul(self.stride).wrapping_add(column) & (self.cells - 1)
    }

    #[inline(always)]
    fn home(&self, presence: &Presence) -> usize {
        match presence.role {
            Role::Absent => self.cells + 1,
            _ if self.sizes.are_points => self.cells + 1,
            _ if presence.radius > self.sizes.widest_common => self.cells,
            _ => self.cell(self.line(presence.at.x), self.line(presence.at.y)),
        }
    }

    pub(super) fn sort(&mut self, presences: &[Presence], sizes: Sizes, is_parallel: bool) {
        (self.sizes, self.per_unit) = (sizes, 1.0 / sizes.cell);
        self.cells = (presences.len() * 3 / 2).next_power_of_two().max(256);
        self.stride = self.cells.isqrt() | 1;
        let mut homes = std::mem::take(&mut self.homes);
        homes.resize(presences.len(), 0);
        parallel::each_chunk(&mut homes[..], CHUNK, is_parallel, &|first, homes| {
            for (home, presence) in homes.iter_mut().zip(&presences[first..]) {
                *home = self.home(presence) as u32;
            }
        });
        self.homes = homes;
        self.count_into_order();
        self.sorted.resize(presences.len(), Presence::default());
        parallel::each_chunk(&mut self.sorted[..], CHUNK, is_parallel, &|first, sorted| {
            for (place, &index) in sorted.iter_mut().zip(&self.order[first..]) {
                *place = presences[index as usize];
            }
        });
    }

    fn count_into_order(&mut self) {
        self.starts.clear();
        self.starts.resize(self.cells + 2, 0);
        self.homes.iter().for_each(|&home| self.starts[home as usize] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.order.resize(self.homes.len(), 0);
        for (index, &home) in self.homes.iter().enumerate().rev() {
            let start = &mut self.starts[home as usize];
            *start -= 1;
            self.order[*start as usize] = index as u32;
        }
    }

    #[inline]
    pub(super) fn widest_common(&self) -> f64 {
        self.sizes.widest_common.into()
    }

    #[inline(always)]
    fn run(&self, first: usize, end: usize) -> &[Presence] {
        &self.sorted[self.starts[first] as usize..self.starts[end] as usize]
    }

    /// Visits, once each, all whose centres are within `reach` of a point, all who are wider than
    /// is common, and some others.
    #[inline(always)]
    pub(super) fn visit<'a>(
        &'a self,
        around: Vec2,
        reach: f64,
        mut visit: impl FnMut(&'a [Presence]),
    ) {
        // Only a damaged save makes it negative.
        let reach = reach.max(0.0);
        let [left, right] = [around.x - reach, around.x + reach].map(|x| self.line(x));
        let [low, high] = [around.y - reach, around.y + reach].map(|y| self.line(y));
        let [width, rows] =
            [right.wrapping_sub(left), high.wrapping_sub(low)].map(|n| n.saturating_add(1));
        if reach * self.per_unit + 2.0 >= self.stride as f64 * 0.4 {
            return visit(self.run(0, self.cells + 1));
        }
        for row in 0..rows {
            let first = self.cell(left, low.wrapping_add(row));
            visit(self.run(first, (first + width).min(self.cells)));
            if first + width > self.cells {
                visit(self.run(0, first + width - self.cells));
            }
        }
        let wide = self.run(self.cells, self.cells + 1);
        if !wide.is_empty() {
            visit(wide);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let numbers = self.starts.capacity() + self.homes.capacity() + self.order.capacity();
        numbers * size_of::<u32>() + self.sorted.capacity() * size_of::<Presence>()
    }
}
