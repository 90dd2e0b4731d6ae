//! The cells that a search is heading for, and how far they seem.

use super::{
    Cell,
    lanes::Lanes,
    lattice::{Lattice, Point},
    rules::{Rules, members},
    unit::StepCosts,
};
use crate::search::Goal;

/// With more targets than this, estimating the way to each costs more than it saves.
pub(super) const FEW_TARGETS: usize = 16;

/// No estimate goes above this, so that adding a cost to it cannot overflow.
const HIGHEST_ESTIMATE: f64 = (1_u64 << 62) as f64;

/// The cost of an offset over open ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Metric {
    per_longer: u64,
    per_shorter: u64,
    hex_mask: i32,
}

impl Metric {
    pub fn new(lattice: &Lattice, rules: &Rules, costs: StepCosts) -> Self {
        let per_shorter = match (lattice.is_hex, rules.long) {
            (true, _) => 0,
            (_, 0) => costs.straight,
            _ => costs.long - costs.straight,
        };
        Self { per_longer: costs.straight, per_shorter, hex_mask: -i32::from(lattice.is_hex) }
    }

    #[inline(always)]
    pub fn of(&self, Point { q, r }: Point) -> u64 {
        let (columns, rows) = (q.unsigned_abs(), r.unsigned_abs());
        let longer = columns.max(rows).max(((q + r) & self.hex_mask).unsigned_abs());
        self.per_longer * u64::from(longer) + self.per_shorter * u64::from(columns.min(rows))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub point: Point,
    /// For each scan, from how far back it reaches the point.
    approaches: [u16; 8],
}

impl Target {
    pub fn new(point: Point) -> Self {
        Self { point, approaches: [0; 8] }
    }

    /// Readies the target for [`is_one_jump_from`](Self::is_one_jump_from).
    pub fn measure_approaches(&mut self, lanes: &Lanes, rules: &Rules) {
        for scan in members(rules.moves & !rules.sweeps) {
            self.approaches[scan] = lanes.approach_length(scan, self.point) as u16;
        }
    }

    /// Whether one sweep and one scan lead here.
    #[inline(always)]
    pub fn is_one_jump_from(&self, from: Point, lanes: &Lanes, rules: &Rules) -> bool {
        let [(sweep, steps), (scan, length)] = rules.split(self.point - from);
        length <= u32::from(self.approaches[scan % 8]) && steps <= lanes.sweep_length(sweep, from)
    }
}

/// How an estimate is made from the [`Metric`].
#[derive(Clone, Copy)]
pub(super) enum Guide<'a> {
    Exact,
    Inflated(f64),
    Blind,
    /// A caller's estimate, with the scale of costs.
    Custom(&'a (dyn Fn(Cell, Cell) -> f64 + Send + Sync), &'a Lattice, f64),
}

/// The goal of a search on a grid. The one with `SIMPLE` has one target and an exact guide.
pub(super) struct Targets<'a, const SIMPLE: bool> {
    /// Sorted by node.
    pub all: &'a [Target],
    pub first: Target,
    pub metric: Metric,
    pub guide: Guide<'a>,
    /// Given for a search by jumps, which may finish from afar.
    pub lanes: Option<(&'a Lanes, &'a Rules)>,
}

impl<const SIMPLE: bool> Targets<'_, SIMPLE> {
    /// The target that is cheapest to finish at from a node.
    #[inline(always)]
    pub fn finishing(&self, node: u32) -> Option<Point> {
        let from = Point::of_node(node);
        if SIMPLE {
            let is_near = match self.lanes {
                Some((lanes, rules)) => self.first.is_one_jump_from(from, lanes, rules),
                None => node == self.first.point.node(),
            };
            return is_near.then_some(self.first.point);
        }
        let all = self.all;
        let Some((lanes, rules)) = self.lanes else {
            return all
                .binary_search_by_key(&node, |target| target.point.node())
                .ok()
                .map(|_| from);
        };
        let near = all.iter().filter(|target| target.is_one_jump_from(from, lanes, rules));
        near.map(|target| target.point).min_by_key(|&point| self.metric.of(point - from))
    }
}

impl<const SIMPLE: bool> Goal<u64> for Targets<'_, SIMPLE> {
    #[inline(always)]
    fn estimate(&self, node: u32) -> u64 {
        let from = Point::of_node(node);
        if SIMPLE {
            return self.metric.of(self.first.point - from);
        }
        let points = self.all.iter().map(|target| target.point);
        let nearest = || points.clone().map(|to| self.metric.of(to - from)).min().unwrap_or(0);
        // A cast makes 0 of whatever is negative or not a number.
        let capped = |estimate: f64| estimate.clamp(0.0, HIGHEST_ESTIMATE) as u64;
        match self.guide {
            Guide::Blind => 0,
            Guide::Exact => nearest(),
            Guide::Inflated(factor) => capped(nearest() as f64 * factor),
            Guide::Custom(estimate, lattice, scale) => {
                let each = points.clone().map(|to| estimate(lattice.cell(from), lattice.cell(to)));
                each.map(|estimate| capped(estimate * scale)).min().unwrap_or(0)
            }
        }
    }

    #[inline(always)]
    fn finish(&self, node: u32) -> Option<u64> {
        self.finishing(node).map(|to| self.metric.of(to - Point::of_node(node)))
    }
}
