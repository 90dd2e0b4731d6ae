//! Jump point search (Harabor and Grastien, 2011), for ground that all costs the same.
//!
//! Only the cells where a wall forces a scan to turn become nodes. Sweeps are looked up in the
//! [`Lanes`], and a scan is made only where it is known to find such a cell.

use super::{
    cells::Cells,
    lanes::{BATCH, Lanes},
    lattice::Point,
    rules::{Direction, Rules, members},
    unit::StepCosts,
};
use crate::search::{Reach, Space, Via};

/// A label's tag is the set of sweeps to make from its node. It is worked out as the node is
/// queued, when the processor can overlap that with other work.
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
        for sweep in members(label.tag) {
            self.sweep(node, label.cost, sweep, reach);
        }
    }
}

impl Jumps<'_> {
    /// Reaches every jump point that lies one sweep and then one scan away. The sweep's length
    /// may be zero, which carries on the scan that led here.
    #[inline(always)]
    fn sweep(&self, node: u32, cost: u64, direction: Direction, reach: &mut impl Reach<Via<u64>>) {
        let (lanes, from) = (self.lanes, Point::of_node(node));
        let sweep = &lanes.sweeps[direction % 8];
        let [left, right] = &sweep.branches;
        let mut bits = [left.frame.straight_bit(from) + 1, right.frame.straight_bit(from) + 1];
        let (mut cells, mut base, mut cost) = (lanes.sweep_length(direction, from) + 1, node, cost);
        let step_cost = self.costs.of(sweep.is_long);
        loop {
            for hit in members(lanes.hits_along(sweep, bits, cells)) {
                let (steps, hand) = (hit as u32 % BATCH, hit / BATCH as usize % 2);
                let branch = &sweep.branches[hand];
                let length = lanes
                    .scan_length(bits[hand].wrapping_add(branch.stride.wrapping_mul(steps)))
                    + 1;
                let offset =
                    sweep.step.wrapping_mul(steps).wrapping_add(branch.step.wrapping_mul(length));
                let cost =
                    cost + step_cost * u64::from(steps) + self.costs.straight * u64::from(length);
                let next = base.wrapping_add(offset);
                let forced_sweeps = &self.rules.forced_sweeps[usize::from(branch.scan) % 8];
                reach.reach_with(
                    next,
                    cost,
                    #[inline(always)]
                    || {
                        let open = self.cells.open_neighbours(Point::of_node(next));
                        Via::new(cost, node, forced_sweeps[usize::from(open)].into())
                    },
                );
            }
            if cells <= BATCH {
                return;
            }
            cells -= BATCH;
            base = base.wrapping_add(sweep.step.wrapping_mul(BATCH));
            cost += step_cost * u64::from(BATCH);
            bits[0] = bits[0].wrapping_add(left.stride.wrapping_mul(BATCH));
            bits[1] = bits[1].wrapping_add(right.stride.wrapping_mul(BATCH));
        }
    }
}
