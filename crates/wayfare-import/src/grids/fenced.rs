//! Exact paths among thin walls. A [`Grid`](wayfare::grid::Grid) cannot hold those: its searches
//! skip cells on the promise that only cells block.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use wayfare::grid::{Cell, Moves};
use wayfare::{Filter, Status};

use super::{TerrainMap, around};
use crate::{Error, Result};

/// Marks the label of a cell that has been expanded.
const DONE: u32 = 1 << 31;

/// A grid that keeps the thin walls between its cells, in three bytes a cell.
#[derive(Clone, Debug)]
pub struct FencedGrid {
    map: TerrainMap,
    /// For each cell, a bit for each of those [`around`] it that one step leads to.
    steps: Vec<u16>,
    /// By terrain.
    costs: Vec<f64>,
    cheapest: f64,
}

/// A cheapest path, or the one that ends nearest to a goal that cannot be reached.
#[derive(Clone, Debug)]
pub struct FencedPath {
    /// Whether it reaches the goal.
    pub status: Status,
    /// Each step's length times the mean of its two cells' costs.
    pub cost: f64,
    /// Its length in cells.
    pub length: f64,
    /// Every cell, from the start.
    pub cells: Vec<Cell>,
}

/// Scratch for searches, to be used again.
#[derive(Clone, Debug, Default)]
pub struct FencedSearch {
    /// For each cell that was reached, its cost and one more than the index of the cell before.
    labels: Vec<(f64, u32)>,
    reached: Vec<u32>,
    /// Estimates of the whole cost and of the rest, as bits that order alike, and a cell.
    queue: BinaryHeap<Reverse<(u64, u32, u32)>>,
}

impl FencedGrid {
    /// Unlike [`TerrainMap::to_grid`], this loses no cell to a fence.
    pub fn new(map: &TerrainMap) -> Result<Self> {
        for cost in map.terrains.iter().filter_map(|terrain| terrain.cost) {
            Filter::new().with_cost(0, cost)?;
        }
        let costs: Vec<f64> = map
            .terrains
            .iter()
            .map(|terrain| terrain.cost.map_or(f64::INFINITY, f64::from))
            .collect();
        let mut has_fence = vec![false; map.cells.len()];
        map.fences
            .iter()
            .filter_map(|fence| map.index(fence[0]))
            .for_each(|at| has_fence[at] = true);
        let is_open = |cell| map.cost_at(cell).is_some();
        let is_fenced = |fence: [Cell; 2]| {
            map.index(fence[0]).is_some_and(|at| has_fence[at])
                && map.fences.binary_search(&fence).is_ok()
        };
        let steps_from = |from: Cell| {
            let leads_to = |to| is_open(from) && map.can_step([from, to], is_open, is_fenced);
            around(from).enumerate().map(|(bit, to)| u16::from(leads_to(to)) << bit).sum()
        };
        let steps = (0..map.cells.len()).map(|index| steps_from(map.cell(index))).collect();
        let cheapest = costs.iter().copied().fold(f64::INFINITY, f64::min);
        Ok(Self { map: map.clone(), steps, costs, cheapest })
    }

    /// How many parts it has between which there is no way.
    pub fn island_count(&self) -> usize {
        let mut is_left: Vec<bool> =
            (0..self.steps.len()).map(|at| self.cost(at).is_finite()).collect();
        let (mut count, mut waiting) = (0, Vec::new());
        for first in 0..is_left.len() {
            count += usize::from(is_left[first]);
            waiting.push(first);
            while let Some(at) = waiting.pop() {
                if std::mem::take(&mut is_left[at]) {
                    waiting.extend(self.neighbours(at).map(|(to, _)| to));
                }
            }
        }
        count
    }

    fn cost(&self, index: usize) -> f64 {
        self.costs[usize::from(self.map.cells[index])]
    }

    /// The cells that are a step away, each with the step's length.
    fn neighbours(&self, index: usize) -> impl Iterator<Item = (usize, f64)> {
        let (width, is_hex) = (self.map.width as usize, matches!(self.map.moves, Moves::Hex(_)));
        (0..9).filter(move |bit| self.steps[index] >> bit & 1 == 1).map(move |bit| {
            let length = if bit % 2 == 0 && !is_hex { SQRT_2 } else { 1.0 };
            (index + bit / 3 * width + bit % 3 - width - 1, length)
        })
    }

    fn offset(&self, index: usize, goal: [f32; 2]) -> [f64; 2] {
        let at = self.map.moves.center(self.map.cell(index));
        [0, 1].map(|axis| f64::from(at[axis] - goal[axis]).abs())
    }

    /// No more than the rest of the way costs.
    fn estimate(&self, index: usize, goal: [f32; 2]) -> f64 {
        let [dx, dy] = self.offset(index, goal);
        self.cheapest
            * match self.map.moves {
                Moves::Four => dx + dy,
                // The centres of hexes are rounded.
                Moves::Hex(_) => 0.999 * (dx * dx + dy * dy).sqrt(),
                _ => dx.max(dy) + (SQRT_2 - 1.0) * dx.min(dy),
            }
    }
}

impl FencedSearch {
    /// Finds a path from an open cell to any cell of the grid.
    pub fn find_path(&mut self, grid: &FencedGrid, from: Cell, to: Cell) -> Result<FencedPath> {
        let index = |cell| {
            grid.map.index(cell).ok_or_else(|| Error::new(format!("{cell:?} is off the map")))
        };
        let (start, goal, center) = (index(from)?, index(to)?, grid.map.moves.center(to));
        if grid.cost(start).is_infinite() {
            return Err(Error::new(format!("the start {from:?} is in a wall")));
        }
        if self.explore(grid, start, goal) {
            return Ok(self.path_to(grid, goal, Status::Complete));
        }
        let rank = |&&at: &&u32| {
            let [dx, dy] = grid.offset(at as usize, center);
            [dx * dx + dy * dy, self.labels[at as usize].0].map(f64::to_bits)
        };
        let nearest = self.reached.iter().min_by_key(rank).map_or(start, |&at| at as usize);
        Ok(self.path_to(grid, nearest, Status::Partial))
    }

    /// A*. Returns whether it reached the goal.
    fn explore(&mut self, grid: &FencedGrid, start: usize, goal: usize) -> bool {
        /// Equal paths differ by less, through the order of their sums.
        const ROUNDING: f64 = 1e-12;
        self.reached.drain(..).for_each(|at| self.labels[at as usize] = (0.0, 0));
        self.labels.resize(grid.steps.len(), (0.0, 0));
        self.queue.clear();
        let center = grid.map.moves.center(grid.map.cell(goal));
        self.reach(start, (0.0, start), 0.0);
        while let Some(Reverse((.., at))) = self.queue.pop() {
            let at = at as usize;
            if at == goal {
                return true;
            }
            let (cost, before) = self.labels[at];
            self.labels[at].1 |= DONE;
            for (to, length) in grid.neighbours(at).take_while(|_| before & DONE == 0) {
                let cost = cost + length * (grid.cost(at) + grid.cost(to)) / 2.0;
                let (known, before) = self.labels[to];
                if before == 0 || cost < known * (1.0 - ROUNDING) {
                    self.reach(to, (cost, at), grid.estimate(to, center));
                }
            }
        }
        false
    }

    fn reach(&mut self, at: usize, (cost, before): (f64, usize), rest: f64) {
        if self.labels[at].1 == 0 {
            self.reached.push(at as u32);
        }
        self.labels[at] = (cost, before as u32 + 1);
        // Without their last bits equal totals tie, and the one that is nearer to the goal goes first.
        self.queue.push(Reverse((
            (cost + rest).to_bits() >> 16,
            (rest as f32).to_bits(),
            at as u32,
        )));
    }

    fn path_to(&self, grid: &FencedGrid, end: usize, status: Status) -> FencedPath {
        let before = |&at: &usize| {
            Some((self.labels[at].1 & !DONE) as usize - 1).filter(|&before| before != at)
        };
        let mut cells: Vec<Cell> =
            std::iter::successors(Some(end), before).map(|at| grid.map.cell(at)).collect();
        cells.reverse();
        let lengths =
            cells.array_windows().map(|&step| if grid.map.is_long(step) { SQRT_2 } else { 1.0 });
        let length = lengths.fold(0.0, |sum, length| sum + length);
        FencedPath { status, cost: self.labels[end].0, length, cells }
    }
}
