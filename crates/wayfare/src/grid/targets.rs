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

/// A larger bound acts as this one, which keeps keys from overflowing.
pub(super) const MOST_INFLATION: f64 = 8.0;

/// The cost of an offset over open ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Metric {
    per_longer: u64,
    per_shorter: u64,
    is_hex: bool,
}

impl Metric {
    pub fn new(lattice: &Lattice, rules: &Rules, costs: StepCosts) -> Self {
        let per_shorter =
            if rules.long == 0 { costs.straight } else { costs.long - costs.straight };
        Self { per_longer: costs.straight, per_shorter, is_hex: lattice.is_hex }
    }

    pub fn times(self, factor: f64) -> Self {
        let scaled = |cost: u64| if factor == 1.0 { cost } else { (cost as f64 * factor) as u64 };
        Self { per_longer: scaled(self.per_longer), per_shorter: scaled(self.per_shorter), ..self }
    }

    #[inline(always)]
    pub fn of(&self, Point { q, r }: Point) -> u64 {
        let (columns, rows) = (q.unsigned_abs(), r.unsigned_abs());
        let longer = columns.max(rows);
        if self.is_hex {
            return self.per_longer * u64::from(longer.max((q + r).unsigned_abs()));
        }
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

/// A caller's estimate.
pub(super) struct Custom<'a> {
    pub estimate: &'a (dyn Fn(Cell, Cell) -> f64 + Send + Sync),
    pub lattice: &'a Lattice,
    pub scale: f64,
}

/// The goal of a search on a grid. The one with `SIMPLE` has one target and no custom estimate.
pub(super) struct Targets<'a, const SIMPLE: bool> {
    /// Sorted by node.
    pub all: &'a [Target],
    pub first: Target,
    pub metric: Metric,
    /// What estimates are made with: the metric times `inflation`, which is 0 for none.
    pub guide: Metric,
    pub inflation: f64,
    pub custom: Option<Custom<'a>>,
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
            return self.guide.of(self.first.point - from);
        }
        let each = self.all.iter().map(|target| target.point);
        let least = match self.custom {
            // The cast makes 0 of whatever is negative or not a number.
            Some(Custom { estimate, lattice, scale }) => each
                .map(|to| {
                    ((estimate(lattice.cell(from), lattice.cell(to)) * scale) as u64).min(1 << 61)
                })
                .min(),
            None if self.inflation == 0.0 => None,
            None => each.map(|to| self.guide.of(to - from)).min(),
        };
        least.unwrap_or(0)
    }

    /// An inflated search would spend its time going back over old ground. Inflating the cost so
    /// far as well puts that off until the bound needs it, which is seldom.
    #[inline(always)]
    fn estimate_again(&self, node: u32, cost: u64) -> u64 {
        self.estimate(node) + (cost as i64 as f64 * (self.inflation - 1.0)).max(0.0) as i64 as u64
    }

    #[inline(always)]
    fn finish(&self, node: u32) -> Option<u64> {
        self.finishing(node).map(|to| self.metric.of(to - Point::of_node(node)))
    }
}
