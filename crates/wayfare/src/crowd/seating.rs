//! Keeps agents that are neighbours in the world next to each other in memory. They then read the
//! same parts of the map and of each other, and each thread works on a region of its own.

use super::roster::Core;
use crate::sort::Sort;
use serde::{Deserialize, Serialize};

/// A smaller crowd fits in the cache anyway.
const LEAST_AGENTS: usize = 512;
const TICKS_BETWEEN: u64 = 400;
/// Agents are sorted into bands this many cells wide, and along each band.
const BAND: f64 = 8.0;
const INDEX_BITS: u32 = 24;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Seating {
    /// For each handle, the index of its agent.
    pub(super) seats: Vec<u32>,
    /// How many have been added since the last sort, and the tick at which the next is due.
    pub(super) newcomers: u32,
    due: u64,
}

impl Core {
    pub(super) fn reseat_if_due(&mut self, cell: f64, order: &mut Vec<u64>) {
        let (count, seating) = (self.agents.len(), &mut self.seating);
        let is_due = self.tick >= seating.due || seating.newcomers as usize > count / 4;
        if count < LEAST_AGENTS || self.is_still || !is_due {
            return;
        }
        (seating.newcomers, seating.due) = (0, self.tick + TICKS_BETWEEN);
        let line = |coordinate: f64| ((coordinate / cell) as i64 + (1 << 19)) as u64 & 0xF_FFFF;
        order.clear();
        order.extend(self.presences.iter().zip(0..).map(|(presence, index)| {
            (line(presence.at.y / BAND) << 20 | line(presence.at.x)) << INDEX_BITS | index
        }));
        order.order();
        order.iter_mut().for_each(|key| *key %= 1 << INDEX_BITS);
        self.rename(order);
        self.rearrange(order);
    }

    /// Changes every index that is kept to what it is about to be.
    fn rename(&mut self, order: &[u64]) {
        for (new, &old) in (0..).zip(order) {
            self.presences[old as usize].index = new;
        }
        let kept = self.seating.seats.iter_mut().chain(&mut self.vacant);
        for index in kept.chain(self.planner.indexes_mut()).chain(self.crossings.indexes_mut()) {
            *index = self.presences[*index as usize].index;
        }
    }

    /// Follows each cycle of the permutation, in place.
    fn rearrange(&mut self, order: &mut [u64]) {
        for first in 0..order.len() {
            let mut seat = first;
            loop {
                let source = std::mem::replace(&mut order[seat], seat as u64) as usize;
                if source == first || source == seat {
                    break;
                }
                self.agents.swap(seat, source);
                self.presences.swap(seat, source);
                self.aims.swap(seat, source);
                seat = source;
            }
        }
    }
}
