//! Jump point search (Harabor and Grastien, 2011), for ground that all costs the same.
//!
//! Only the cells where a wall forces a scan to turn become nodes. Sweeps are looked up in the
//! [`Lanes`], and a scan is made only where it is known to find such a cell.

use super::{
    cells::Cells,
    frame::SLACK,
    lanes::Lanes,
    lattice::Point,
    rules::{ANYWHERE, Direction, Rules, STEPS, has, members},
    unit::StepCosts,
};
use crate::search::{Reach, Space, Via};

/// Steps of a sweep are tested this many at once, overrunning its end to save on branches.
const GROUP: u32 = 4;
const _: () = assert!(GROUP < SLACK as u32);

/// A label's tag is the scan by which its node was reached.
pub(super) struct Jumps<'a> {
    pub cells: &'a Cells,
    pub lanes: &'a Lanes,
    pub rules: &'a Rules,
    pub costs: StepCosts,
}

impl Space for Jumps<'_> {
    type Label = Via<u64>;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Via<u64>, reach: &mut impl Reach<Via<u64>>) {
        let point = Point::of_node(node);
        for sweep in members(self.sweeps_from(point, label.tag.into())) {
            self.sweep(point, label.cost, sweep, reach);
        }
    }
}

impl Jumps<'_> {
    #[inline(always)]
    fn sweeps_from(&self, point: Point, arrival: Direction) -> u8 {
        if arrival == ANYWHERE {
            return self.rules.sweeps;
        }
        let is_open = |direction: Direction| self.cells.is_open(point + STEPS[direction % 8]);
        let [left, right] = self.rules.turns[arrival % 8]
            .map(|turn| u8::from(is_open(turn.side) & !is_open(turn.wall)) << turn.sweep);
        left | right
    }

    /// Reaches every jump point that lies one sweep and then one scan away. The sweep's length
    /// may be zero, which carries on the scan that led here.
    #[inline(always)]
    fn sweep(&self, from: Point, cost: u64, sweep: Direction, reach: &mut impl Reach<Via<u64>>) {
        let (lanes, sweep) = (self.lanes, sweep % 8);
        let scans = self.rules.branches[sweep];
        let firsts = scans.map(|scan| lanes.frames[scan % 8].straight_bit(from).wrapping_add(1));
        let strides = scans.map(|scan| lanes.frames[scan % 8].offset(STEPS[sweep]));
        let sweep_cost = self.costs.of(has(self.rules.long, sweep));
        let cells = lanes.sweep_length(sweep, from) + 1;
        let bit_at =
            |step: u32, hand: usize| firsts[hand].wrapping_add(strides[hand].wrapping_mul(step));
        let mut done = 0;
        loop {
            // Two bits for each of up to 32 steps, one for each scan.
            let batch = (cells - done).min(32);
            let mut hits = 0;
            let mut step = 0;
            while step < batch {
                let group = (0..GROUP).fold(0, |group, index| {
                    let [left, right] =
                        [0, 1].map(|hand| lanes.hit(bit_at(done + step + index, hand)));
                    group | (left | right << 1) << (2 * index)
                });
                hits |= group << (2 * step);
                step += GROUP;
            }
            for hit in members(hits & u64::MAX >> (64 - 2 * batch)) {
                let (steps, hand) = (done + hit as u32 / 2, hit % 2);
                let length = lanes.scan_length(bit_at(steps, hand)) + 1;
                let scan = scans[hand] % 8;
                let offset = STEPS[sweep]
                    .node()
                    .wrapping_mul(steps)
                    .wrapping_add(STEPS[scan].node().wrapping_mul(length));
                let cost =
                    cost + sweep_cost * u64::from(steps) + self.costs.straight * u64::from(length);
                reach.reach(
                    from.node().wrapping_add(offset),
                    Via::new(cost, from.node(), scan as u16),
                );
            }
            done += batch;
            if done == cells {
                return;
            }
        }
    }
}
