//! Follows one line, and cuts it where the ground on either side changes.

use super::shape::{Effect, Overlap, Shapes, side};
use crate::{Kind, geometry::Vec2, sort::Sort};

/// A coordinate this near zero is zero, and the hair of its shape is gone.
const NEXT_TO_NOTHING: f64 = 1e-8;

/// The kind of ground to the left and to the right of a line, if there is any.
pub(super) type Banks = [Option<Kind>; 2];

#[inline(always)]
pub(super) fn stored(at: Vec2) -> [f32; 2] {
    [at.x, at.y].map(|value| if value.abs() < NEXT_TO_NOTHING { 0.0 } else { value as f32 })
}

/// Where two lines cross: the same bits whichever comes first and whichever way they run.
pub(super) fn crossing(one: [Vec2; 2], other: [Vec2; 2]) -> [f32; 2] {
    let ordered = |[a, b]: [Vec2; 2]| if (a.x, a.y) < (b.x, b.y) { [a, b] } else { [b, a] };
    let rank = |[a, b]: [Vec2; 2]| ((b - a).dot(b - a), a.x, a.y);
    let (one, other) = (ordered(one), ordered(other));
    let ([from, to], [start, end]) =
        if rank(one) < rank(other) { (one, other) } else { (other, one) };
    let [first, last] = [from, to].map(|point| (end - start).cross(point - start));
    let share = if first == last { 0.0 } else { first / (first - last) };
    stored(from.lerp(to, share))
}

/// Where a shape starts or stops lying over the line.
#[derive(Clone, Copy, Debug)]
struct Event {
    share: f64,
    shape: u32,
    side: u32,
    banks: [bool; 2],
    starts: bool,
}

/// Reusable memory.
#[derive(Debug, Default)]
pub(super) struct Tracer {
    events: Vec<Event>,
    /// For each bank, how many obstacles lie on it, and the rank and kind of each area.
    obstacles: [u32; 2],
    areas: [Vec<(u64, Kind)>; 2],
    /// The shares of the line between which it is followed.
    within: [f64; 2],
    /// One stretch that obstacles are known to cover on both banks.
    covered: [f64; 2],
}

impl Tracer {
    #[inline]
    pub(super) fn begin(&mut self, within: [f64; 2]) {
        self.events.clear();
        self.areas.iter_mut().for_each(Vec::clear);
        (self.obstacles, self.within, self.covered) = ([0; 2], within, [within[0]; 2]);
    }

    /// Notes a shape that lies over part of the line, on some of its banks. Tells whether anything
    /// may be left of the line.
    #[inline]
    pub(super) fn add(
        &mut self,
        shape: u32,
        effect: Effect,
        [enters, leaves]: Overlap,
        banks: [bool; 2],
    ) -> bool {
        let [first, last] = self.within;
        if leaves.0 <= first || enters.0 >= last {
            return true;
        }
        let event = |(share, side): (f64, Option<u32>), starts| Event {
            share,
            shape,
            side: side.unwrap_or(0),
            banks,
            starts,
        };
        if enters.0 <= first {
            self.apply(effect, banks, true);
        } else {
            self.events.push(event(enters, true));
        }
        if leaves.0 < last {
            self.events.push(event(leaves, false));
        }
        if effect == Effect::Blocks && banks == [true; 2] {
            let [low, high] = self.covered;
            if enters.0 <= high && leaves.0 >= low {
                self.covered = [low.min(enters.0), high.max(leaves.0)];
            } else if leaves.0 - enters.0 > high - low {
                self.covered = [enters.0, leaves.0];
            }
        }
        self.covered[0] > first || self.covered[1] < last
    }

    #[inline]
    pub(super) fn apply(&mut self, effect: Effect, banks: [bool; 2], starts: bool) {
        for bank in (0..2).filter(|&bank| banks[bank]) {
            let areas = &mut self.areas[bank];
            match effect {
                Effect::Blocks if starts => self.obstacles[bank] += 1,
                Effect::Blocks => self.obstacles[bank] -= 1,
                Effect::Prices { rank, kind } => {
                    let position = areas.partition_point(|area| area.0 < rank);
                    if starts {
                        areas.insert(position, (rank, kind));
                    } else {
                        areas.remove(position);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn banks(&self, bare: Banks) -> Banks {
        [0, 1].map(|bank| {
            let kind = bare[bank].filter(|_| self.obstacles[bank] == 0)?;
            Some(self.areas[bank].last().map_or(kind, |area| area.1))
        })
    }

    /// Hands on each stretch of the line, from the first of `ends` to the second, with its banks.
    /// They are `bare` where no shape lies.
    #[inline]
    pub(super) fn follow(
        &mut self,
        shapes: &Shapes,
        line: [Vec2; 2],
        [mut from, end]: [[f32; 2]; 2],
        bare: Banks,
        mut stretch: impl FnMut([[f32; 2]; 2], Banks),
    ) {
        self.events.order_by_key(|event| (event.share.to_bits(), !event.starts, event.shape));
        let mut banks = self.banks(bare);
        for index in 0..self.events.len() {
            let event = self.events[index];
            let shape = shapes.get(event.shape);
            self.apply(shape.effect, event.banks, event.starts);
            let next = self.banks(bare);
            if next != banks {
                let to = crossing(line, side(&shape.ring, event.side));
                if from != to {
                    stretch([from, to], banks);
                }
                (from, banks) = (to, next);
            }
        }
        if from != end {
            stretch([from, end], banks);
        }
    }
}
