//! Picks the algorithm for a query, runs it, and reads its path back.

use super::{
    Algorithm, Grid, GridPath, Moves,
    jumps::Jumps,
    lattice::Point,
    rules::{ANYWHERE, STEPS, has},
    steps::{StepSearch, Steps, Trail, trail_from},
    targets::{FEW_TARGETS, Guide, Metric, Target, Targets},
    unit::Unit,
};
use crate::{
    Error, Result,
    search::{Buckets, Cost, Goal, Label, Search, Via},
};

/// How many buckets make the cheapest step. Finer ones keep a truer order, so fewer nodes are
/// expanded twice; coarser ones keep more of the queue within its window.
const JUMP_BUCKETS: u64 = 2;
const STEP_BUCKETS: u64 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Engine {
    algorithm: Algorithm,
    by_jumps: bool,
    jumps: Search<Via<u64>, Buckets, 1>,
    steps: StepSearch,
    /// Sorted by node.
    targets: Vec<Target>,
    /// The path's bends, from its end back to its start.
    bends: Vec<Point>,
}

impl Engine {
    pub fn choose(&mut self, algorithm: &Algorithm) -> Result<()> {
        if let Algorithm::Bounded(factor) = algorithm
            && !(1.0..=f32::MAX).contains(factor)
        {
            return Err(Error::invalid(format!(
                "the bound is {factor}; it must be a factor of at least 1"
            )));
        }
        self.algorithm = algorithm.clone();
        Ok(())
    }

    fn is_textbook(&self) -> bool {
        !matches!(self.algorithm, Algorithm::Fastest | Algorithm::Bounded(_))
    }

    pub fn launch(&mut self, grid: &Grid, unit: &Unit, start: Point, targets: &[Point]) {
        self.by_jumps = unit.is_plain
            && unit.is_uniform
            && targets.len() <= FEW_TARGETS
            && grid.moves() != Moves::EightCuttingCorners
            && !self.is_textbook();
        self.targets.clear();
        self.targets.extend(targets.iter().copied().map(Target::new));
        self.targets.sort_unstable_by_key(|target| target.point.node());
        if self.by_jumps {
            self.targets
                .iter_mut()
                .for_each(|target| target.measure_approaches(&grid.lanes, grid.rules));
        }
        let goal = goal::<false>(grid, unit, &self.targets, &self.algorithm, self.by_jumps);
        let (node, lowest) = (start.node(), goal.estimate(start.node()));
        // Buckets need keys that never fall, and do not break ties as the textbooks do.
        let step =
            if matches!(self.algorithm, Algorithm::Fastest) { unit.cheapest.straight } else { 0 };
        if self.by_jumps {
            self.jumps.reset(Cost::INFINITE);
            self.jumps.queue.fit(step / JUMP_BUCKETS, lowest);
            self.jumps.seed(node, Via::new(0, node, ANYWHERE as u16), &goal);
        } else {
            self.steps.reset(Cost::INFINITE);
            self.steps.queue.fit(step / STEP_BUCKETS, lowest);
            self.steps.seed(node, Trail::START, &goal);
        }
    }

    /// Tells whether the search has ended.
    pub fn run(&mut self, grid: &Grid, unit: &Unit, budget: &mut u64) -> bool {
        let is_simple = self.targets.len() == 1
            && matches!(self.algorithm, Algorithm::Fastest | Algorithm::AStar);
        match (self.by_jumps, is_simple) {
            (true, true) => self.run_jumps::<true>(grid, unit, budget),
            (true, false) => self.run_jumps::<false>(grid, unit, budget),
            (false, true) => self.run_steps::<true>(grid, unit, budget),
            (false, false) => self.run_steps::<false>(grid, unit, budget),
        }
    }

    #[inline(never)]
    fn run_jumps<const SIMPLE: bool>(
        &mut self,
        grid: &Grid,
        unit: &Unit,
        budget: &mut u64,
    ) -> bool {
        let mut space = Jumps {
            cells: &grid.cells,
            lanes: &grid.lanes,
            rules: grid.rules,
            costs: unit.cheapest,
        };
        let mut goal = goal::<SIMPLE>(grid, unit, &self.targets, &self.algorithm, true);
        self.jumps.run(&mut space, &mut goal, budget)
    }

    #[inline(never)]
    fn run_steps<const SIMPLE: bool>(
        &mut self,
        grid: &Grid,
        unit: &Unit,
        budget: &mut u64,
    ) -> bool {
        let mut space =
            Steps { cells: &grid.cells, rules: grid.rules, unit, prunes: !self.is_textbook() };
        let mut goal = goal::<SIMPLE>(grid, unit, &self.targets, &self.algorithm, false);
        self.steps.run(&mut space, &mut goal, budget)
    }

    /// Writes out the path of a search that has ended, and tells whether it found a target. If it
    /// found none, the path ends at the cell nearest to `fallback`.
    pub fn write_path(
        &mut self,
        grid: &Grid,
        unit: &Unit,
        fallback: Point,
        path: &mut GridPath,
    ) -> bool {
        self.bends.clear();
        let arrival = if self.by_jumps { self.jumps.arrival() } else { self.steps.arrival() };
        let (node, cost) = arrival.unwrap_or_else(|| self.nearest_reached(grid, fallback));
        if self.by_jumps {
            self.bends.extend(
                goal::<false>(grid, unit, &self.targets, &self.algorithm, true).finishing(node),
            );
            self.bends.extend(self.jumps.nodes.ancestry(node).map(Point::of_node));
        } else {
            self.bends.extend(trail_from(&self.steps.nodes, Point::of_node(node)));
        }
        path.cost = cost as f64 / unit.scale;
        fill_in_cells(grid, &self.bends, path);
        arrival.is_some()
    }

    /// Only a search by steps can run dry: jumps go by the grid's islands.
    fn nearest_reached(&self, grid: &Grid, center: Point) -> (u32, u64) {
        let distance = |node| grid.cells.lattice.length_squared(Point::of_node(node) - center);
        let reached =
            self.steps.nodes.iter().map(|(node, label)| (distance(node), label.cost(), node));
        reached.min().map(|(_, cost, node)| (node, cost)).expect("the start is reached")
    }

    pub fn expanded(&self) -> impl Iterator<Item = Point> {
        let jumps = self.jumps.nodes.expanded().filter(|_| self.by_jumps);
        let steps = self.steps.nodes.expanded().filter(|_| !self.by_jumps);
        jumps.chain(steps).map(Point::of_node)
    }
}

#[inline(always)]
fn goal<'a, const SIMPLE: bool>(
    grid: &'a Grid,
    unit: &Unit,
    all: &'a [Target],
    algorithm: &'a Algorithm,
    by_jumps: bool,
) -> Targets<'a, SIMPLE> {
    let lattice = &grid.cells.lattice;
    let guide = match algorithm {
        Algorithm::Heuristic(estimate) => Guide::Custom(estimate.as_ref(), lattice, unit.scale),
        Algorithm::Dijkstra => Guide::Blind,
        _ if all.len() > FEW_TARGETS => Guide::Blind,
        Algorithm::Bounded(factor) => Guide::Inflated(f64::from(*factor)),
        Algorithm::Fastest | Algorithm::AStar => Guide::Exact,
    };
    let metric = Metric::new(lattice, grid.rules, unit.cheapest);
    Targets {
        all,
        first: all[0],
        metric,
        guide,
        lanes: by_jumps.then_some((&grid.lanes, grid.rules)),
    }
}

/// Lists every cell through `bends`, last to first, each a sweep and a scan from the next.
fn fill_in_cells(grid: &Grid, bends: &[Point], path: &mut GridPath) {
    let lattice = &grid.cells.lattice;
    let mut moves = [0; 2];
    path.cells.extend(bends.last().map(|&start| lattice.cell(start)));
    for pair in bends.windows(2).rev() {
        let mut point = pair[1];
        for (direction, count) in grid.rules.split(pair[0] - pair[1]) {
            let step = STEPS[direction];
            path.cells
                .extend((1..count as i32 + 1).map(|steps| lattice.cell(point + step * steps)));
            point = point + step * count as i32;
            moves[usize::from(has(grid.rules.long, direction))] += count;
        }
    }
    path.length = f64::from(moves[0]) + f64::from(moves[1]) * std::f64::consts::SQRT_2;
}
