//! Picks the algorithm for a query, runs it, and reads its path back.

use super::{
    Algorithm, Grid, GridPath, Moves, WALL,
    block::Block,
    index::{Guided, Guiding},
    jumps::Jumps,
    lattice::Point,
    rules::{STEPS, has},
    steps::{StepSearch, Steps, Trail, trail_from},
    targets::{Custom, FEW_TARGETS, MOST_INFLATION, Metric, Target, Targets},
    unit::Unit,
};
use crate::{
    Error, Result,
    search::{Batches, Buckets, Cost, Goal, Label, Search, Via},
    sort::Sort,
};

/// How many buckets make the cheapest step: on priced and on uniform ground, each plain and guided.
/// Finer ones keep a truer order, so fewer nodes are expanded twice; coarser ones make larger batches,
/// and keep more of the queue within its ring. The index's estimates crowd the keys together.
const BUCKETS_A_STEP: [[u64; 2]; 2] = [[1, 8], [2, 32]];
/// Batches grow by this many nodes in as many expansions as the straight way has steps.
const PACE: u64 = 4;
/// Noise has a free-standing clump of wall to fewer open cells than this, and a wall to fewer cells.
/// Jumps are so short there that batches of steps are faster, on all but short ways.
const CELLS_A_CLUMP: i64 = 20;
const CELLS_A_WALL: usize = 11;
const SHORT_WAY: u32 = 48;

#[derive(Clone, Debug, Default)]
pub(super) struct Engine {
    algorithm: Algorithm,
    by_jumps: bool,
    jumps: Search<Via<u64>, Buckets<u64>, 1>,
    steps: StepSearch,
    batches: Batches<Trail>,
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

    /// Whether the search need not be exact.
    pub fn is_bounded(&self) -> bool {
        matches!(self.algorithm, Algorithm::Bounded(factor) if factor > 1.0)
    }

    /// Whether the index may answer for the search, or guide it.
    pub fn may_use_index(&self, targets: usize) -> bool {
        !self.is_textbook() && targets <= FEW_TARGETS
    }

    /// Forgets the last search, when the index has answered the next.
    pub fn rest(&mut self) {
        self.by_jumps = true;
        self.jumps.nodes.forget();
    }

    pub fn launch(
        &mut self,
        grid: &Grid,
        unit: &Unit,
        (start, targets): (Point, &[Point]),
        is_guided: bool,
    ) {
        self.by_jumps = unit.is_plain
            && unit.is_uniform
            && targets.len() <= FEW_TARGETS
            && grid.moves() != Moves::EightCuttingCorners
            && !self.is_textbook()
            && (is_guided || self.is_bounded() || !is_far_over_noise(grid, start, targets));
        self.targets.clear();
        self.targets.extend(targets.iter().copied().map(Target::new));
        self.targets.order_by_key(|target| target.point.node());
        if self.by_jumps {
            self.targets
                .iter_mut()
                .for_each(|target| target.measure_approaches(&grid.lanes, grid.rules));
        }
        let goal = goal::<false>(grid, unit, &self.targets, &self.algorithm, self.by_jumps);
        let (node, lowest) = (start.node(), goal.estimate(start.node()));
        let buckets = BUCKETS_A_STEP[usize::from(unit.is_uniform)][usize::from(is_guided)];
        // Buckets do not break ties as the textbooks do.
        let width = if self.is_textbook() { 0 } else { unit.cheapest.straight / buckets };
        if self.by_jumps {
            self.jumps.reset(Cost::INFINITE);
            self.jumps.queue.fit(width, lowest);
            self.jumps.seed(node, Via::new(0, node, grid.rules.sweeps.into()), &goal);
        } else {
            self.steps.reset(Cost::INFINITE);
            self.steps.queue.fit(width, lowest);
            let is_batched = !self.is_textbook() && !self.is_bounded();
            let pace = lowest / unit.cheapest.straight / PACE;
            self.batches.reset(if is_batched { pace } else { u64::MAX });
            self.steps.seed(node, Trail::START, &goal);
        }
    }

    pub fn is_by_jumps(&self) -> bool {
        self.by_jumps
    }

    /// Tells whether the search has ended.
    pub fn run(&mut self, grid: &Grid, unit: &Unit, budget: &mut u64) -> bool {
        let is_simple =
            self.targets.len() == 1 && !matches!(self.algorithm, Algorithm::Heuristic(_));
        match (self.by_jumps, is_simple) {
            (true, true) => self.run_jumps::<true>(grid, unit, budget),
            (true, false) => self.run_jumps::<false>(grid, unit, budget),
            (false, true) => self.run_steps::<true>(grid, unit, budget),
            (false, false) => self.run_steps::<false>(grid, unit, budget),
        }
    }

    /// [`run`](Self::run), with the index's estimates.
    pub fn run_guided(&mut self, grid: &Grid, unit: &Unit, by: Guiding, budget: &mut u64) -> bool {
        if self.targets.len() == 1 {
            self.run_by::<true>(grid, unit, by, budget)
        } else {
            self.run_by::<false>(grid, unit, by, budget)
        }
    }

    #[inline(never)]
    fn run_by<const SIMPLE: bool>(
        &mut self,
        grid: &Grid,
        unit: &Unit,
        by: Guiding,
        budget: &mut u64,
    ) -> bool {
        let Grid { cells, lanes, rules, .. } = grid;
        let targets =
            |by_jumps| goal::<SIMPLE>(grid, unit, &self.targets, &Algorithm::Fastest, by_jumps);
        if self.by_jumps {
            let mut space = Jumps { cells, lanes, rules, costs: unit.cheapest };
            self.jumps.run(&mut space, &mut Guided { targets: targets(true), by }, budget)
        } else {
            let mut space = Steps::new(grid, unit, true);
            self.batches.run(
                &mut self.steps,
                &mut space,
                &mut Guided { targets: targets(false), by },
                budget,
            )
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
        let mut space = Steps::new(grid, unit, !self.is_textbook());
        let mut goal = goal::<SIMPLE>(grid, unit, &self.targets, &self.algorithm, false);
        self.batches.run(&mut self.steps, &mut space, &mut goal, budget)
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
        let node = arrival.map_or_else(|| self.nearest_reached(grid, fallback), |(node, _)| node);
        if self.by_jumps {
            self.bends.extend(
                goal::<false>(grid, unit, &self.targets, &self.algorithm, true).finishing(node),
            );
            self.bends.extend(self.jumps.nodes.ancestry(node).map(Point::of_node));
        } else {
            self.bends.extend(trail_from(&self.steps.nodes, Point::of_node(node)));
        }
        fill_in_cells(grid, unit, &self.bends, path);
        arrival.is_some()
    }

    /// Only a search by steps can run dry: jumps go by the grid's islands.
    fn nearest_reached(&self, grid: &Grid, center: Point) -> u32 {
        let distance = |node| grid.cells.lattice.length_squared(Point::of_node(node) - center);
        let reached =
            self.steps.nodes.iter().map(|(node, label)| (distance(node), label.cost(), node));
        reached.min().map(|(_, _, node)| node).expect("the start is reached")
    }

    /// The cost below which the search still holds if a block of cells has changed, or `None` if it
    /// has been there. Jumps keep no record of what they scan, but no cheaper path meets the block.
    pub fn soundness(&self, grid: &Grid, unit: &Unit, start: Point, block: Block) -> Option<u64> {
        if !self.by_jumps {
            return (!block.is_reached(grid, &self.steps)).then_some(Cost::INFINITE);
        }
        let metric = Metric::new(&grid.cells.lattice, grid.rules, unit.cheapest);
        let away = |point: Point| metric.of(block.gap(grid.cells.lattice.cell(point)));
        Some(away(start) + self.targets.iter().map(|target| away(target.point)).min()?)
    }

    /// Whether a search by jumps has come to paths of this cost.
    pub fn has_expanded_above(&self, grid: &Grid, unit: &Unit, cost: u64) -> bool {
        let goal = goal::<false>(grid, unit, &self.targets, &Algorithm::Fastest, true);
        let mut expanded = self.jumps.nodes.iter().filter(|(_, label)| label.is_expanded());
        expanded.any(|(node, label)| label.cost() + goal.estimate(node) >= cost)
    }

    pub fn has_jumped_below(&self, cost: u64) -> bool {
        self.jumps.arrival().is_some_and(|arrival| arrival.1 < cost)
    }

    pub fn reached(&self) -> impl Iterator<Item = Point> {
        let jumps = self.jumps.nodes.iter().map(|(node, _)| node).filter(|_| self.by_jumps);
        let steps = self.steps.nodes.iter().map(|(node, _)| node).filter(|_| !self.by_jumps);
        jumps.chain(steps).map(Point::of_node)
    }
}

fn is_far_over_noise(grid: &Grid, start: Point, targets: &[Point]) -> bool {
    let is_far = |&goal: &Point| grid.cells.lattice.length_squared(goal - start) > SHORT_WAY.pow(2);
    CELLS_A_CLUMP * i64::from(grid.islands.clumps) > grid.open_count() as i64
        && CELLS_A_WALL * grid.count(WALL) > grid.cell_count()
        && targets.iter().all(is_far)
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
    let (inflation, custom) = match algorithm {
        Algorithm::Heuristic(estimate) => {
            (0.0, Some(Custom { estimate: estimate.as_ref(), lattice, scale: unit.scale }))
        }
        Algorithm::Dijkstra => (0.0, None),
        _ if all.len() > FEW_TARGETS => (0.0, None),
        Algorithm::Bounded(factor) => (f64::from(*factor).min(MOST_INFLATION), None),
        Algorithm::Fastest | Algorithm::AStar => (1.0, None),
    };
    let metric = Metric::new(lattice, grid.rules, unit.cheapest);
    Targets {
        all,
        first: all[0],
        metric,
        guide: metric.times(inflation),
        inflation,
        custom,
        lanes: by_jumps.then_some((&grid.lanes, grid.rules)),
    }
}

/// Lists every cell through `bends`, last to first, each a sweep and a scan from the next. The
/// cost is summed anew: the search rounds prices, and a bounded one may not pass on a short cut.
pub(super) fn fill_in_cells(grid: &Grid, unit: &Unit, bends: &[Point], path: &mut GridPath) {
    let lattice = &grid.cells.lattice;
    let (mut moves, mut cost) = ([0; 2], [0.0; 2]);
    let price = |point| unit.price(grid.cells.kind(point));
    let Some(&start) = bends.last() else { return };
    path.cells.push(lattice.cell(start));
    for pair in bends.windows(2).rev() {
        let mut point = pair[1];
        for (direction, count) in grid.rules.split(pair[0] - pair[1]) {
            let step = STEPS[direction % 8];
            lattice.extend_along(&mut path.cells, point, step, count as i32);
            let (is_long, end) = (has(grid.rules.long, direction), point + step * count as i32);
            if !unit.is_uniform {
                cost[usize::from(is_long)] += 0.5 * f64::from(count) * (price(point) + price(end));
            }
            moves = [moves[0] + count * u32::from(!is_long), moves[1] + count * u32::from(is_long)];
            point = end;
        }
    }
    let moves = moves.map(f64::from);
    if unit.is_uniform {
        cost = moves.map(|count| count * price(start));
    }
    path.cost = cost[0] + cost[1] * std::f64::consts::SQRT_2;
    path.length = moves[0] + moves[1] * std::f64::consts::SQRT_2;
}
