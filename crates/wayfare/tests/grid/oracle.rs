//! A slow, plain model of a grid, which shares no code with the library, and random scenes.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, BinaryHeap},
    ops::ControlFlow,
};
use wayfare::{
    Filter, Status,
    grid::{Cell, Grid, GridPath, GridQuery, HexLayout::*, Moves, WALL},
    index::IndexSettings,
};

pub const ALL_MOVES: [Moves; 7] = [
    Moves::Four,
    Moves::Eight,
    Moves::EightCuttingCorners,
    Moves::Hex(OddRows),
    Moves::Hex(EvenRows),
    Moves::Hex(OddColumns),
    Moves::Hex(EvenColumns),
];

pub struct Model {
    pub size: [i32; 2],
    pub moves: Moves,
    pub kinds: Vec<u8>,
    pub prices: [Option<f64>; 256],
    pub filter: Filter,
    pub width: u32,
    /// Each with its lower cell first.
    pub fences: BTreeSet<[Cell; 2]>,
}

impl Model {
    /// Noise, boxes and long walls, on `terrains` kinds of ground that cost from 0.25 to 10.
    pub fn random(rng: &mut fastrand::Rng, moves: Moves, terrains: u8) -> Self {
        let size = match rng.u8(..8) {
            0 => [rng.i32(1..6), rng.i32(1..200)],
            1 => [rng.i32(1..200), rng.i32(1..6)],
            2 => [rng.i32(64..150), rng.i32(64..100)],
            _ => [rng.i32(1..50), rng.i32(1..50)],
        };
        let mut model = Self::open(size, moves);
        for _ in 0..rng.u8(..16) {
            let kind = if rng.bool() { WALL } else { rng.u8(..terrains) };
            let ([x, y], span) = (model.any_cell(rng), [rng.i32(1..40), rng.i32(1..6)]);
            let [across, down] = if rng.bool() { span } else { [span[1], span[0]] };
            for cell in (0..across * down).map(|index| [x + index % across, y + index / across]) {
                model.set(cell, kind);
            }
        }
        let noise = [0.0, 0.002, 0.03, 0.2, 0.42][rng.usize(..5)];
        for kind in &mut model.kinds {
            if rng.f32() < noise {
                *kind = if rng.u8(..4) > 0 { WALL } else { rng.u8(..terrains) };
            }
        }
        for kind in 1..terrains {
            let cost = [0.25, 0.7, 1.0, 1.5, 3.0, 10.0_f32][rng.usize(..6)];
            model.prices[usize::from(kind)] = Some(cost.into());
            model.filter = model.filter.with_cost(kind, cost).unwrap();
        }
        model
    }

    pub fn open(size: [i32; 2], moves: Moves) -> Self {
        let mut prices = [Some(1.0); 256];
        prices[usize::from(WALL)] = None;
        let kinds = vec![0; (size[0] * size[1]) as usize];
        Self {
            size,
            moves,
            kinds,
            prices,
            filter: Filter::new(),
            width: 1,
            fences: BTreeSet::new(),
        }
    }

    pub fn forbid(&mut self, kind: u8) {
        self.prices[usize::from(kind)] = None;
        self.filter = self.filter.clone().forbid(kind);
    }

    pub fn grid(&self) -> Grid {
        let [width, height] = self.size.map(|side| side as u32);
        let mut grid = Grid::from_kinds(width, height, self.moves, &self.kinds).unwrap();
        grid.set_fences(&Vec::from_iter(self.fences.iter().copied())).unwrap();
        grid
    }

    /// The grid with no index, with one, and with one that was built before many edits.
    pub fn grids(&self, rng: &mut fastrand::Rng) -> [Grid; 3] {
        let mut grids = [self.grid(), self.grid(), self.grid()];
        self.give_index(rng, &mut grids[1]);
        let kinds = [WALL, WALL, self.kinds[0], *self.kinds.last().unwrap()];
        let mut changed = Vec::new();
        for _ in 0..[1, 2, 5, 40][rng.usize(..4)] {
            let ([x, y], kind) = (self.any_cell(rng), kinds[rng.usize(..4)]);
            let stroke = (0..rng.i32(1..12)).map(|step| [x + step / 3, y + step % 3]);
            changed.extend(stroke.filter(|&cell| grids[2].set_kind(cell, kind).is_ok()));
        }
        self.give_index(rng, &mut grids[2]);
        for cell in changed {
            grids[2].set_kind(cell, self.kinds[self.index(cell).unwrap()]).unwrap();
        }
        grids
    }

    /// An index at the model's prices or at none, and with a budget that may allow only landmarks,
    /// or only some labels.
    pub fn give_index(&self, rng: &mut fastrand::Rng, grid: &mut Grid) {
        for kind in 0..if rng.u8(..4) > 0 { 5 } else { 0 } {
            grid.set_cost(kind, self.prices[usize::from(kind)].unwrap_or(1.0) as f32).unwrap();
        }
        // Hubs on all the cells of a large scene would take most of the tests' time.
        let budgets = [12, 40, 250, 400, 4000];
        let choices = if self.kinds.len() > 3000 { 2 } else { budgets.len() };
        let memory = Some(14_000 + self.kinds.len() * budgets[rng.usize(..choices)]);
        let index = grid.build_index(&IndexSettings { memory }, |_| ControlFlow::Continue(()));
        grid.set_index(index.unwrap()).unwrap();
    }

    pub fn query(&self) -> GridQuery<'_> {
        GridQuery { filter: &self.filter, width: self.width, ..GridQuery::default() }
    }

    pub fn index(&self, [x, y]: Cell) -> Option<usize> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y))
            .then(|| (y * self.size[0] + x) as usize)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let [width, height] = self.size;
        (0..width * height).map(move |index| [index % width, index / width])
    }

    pub fn set(&mut self, cell: Cell, kind: u8) {
        if let Some(index) = self.index(cell) {
            self.kinds[index] = kind;
        }
    }

    pub fn any_cell(&self, rng: &mut fastrand::Rng) -> Cell {
        self.size.map(|side| rng.i32(..).rem_euclid(side))
    }

    pub fn standing_cell(&self, rng: &mut fastrand::Rng) -> Option<Cell> {
        (0..50).map(|_| self.any_cell(rng)).find(|&cell| self.fits(cell))
    }

    pub fn position(&self, [x, y]: Cell) -> [f64; 2] {
        let hex = |along: i32, line: i32, shifted: i32| {
            [
                f64::from(along) + if line.rem_euclid(2) == shifted { 0.5 } else { 0.0 },
                f64::from(line) * 0.75_f64.sqrt(),
            ]
        };
        let flip = |[a, b]: [f64; 2]| [b, a];
        match self.moves {
            Moves::Hex(OddRows) => hex(x, y, 1),
            Moves::Hex(EvenRows) => hex(x, y, 0),
            Moves::Hex(OddColumns) => flip(hex(y, x, 1)),
            Moves::Hex(EvenColumns) => flip(hex(y, x, 0)),
            _ => [x.into(), y.into()],
        }
    }

    pub fn distance(&self, a: Cell, b: Cell) -> f64 {
        let (a, b) = (self.position(a), self.position(b));
        ((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1])).sqrt()
    }

    pub fn price(&self, cell: Cell) -> Option<f64> {
        self.prices[usize::from(self.kinds[self.index(cell)?])]
    }

    /// For widths up to 3.
    fn covered(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let covers = move |&other: &Cell| {
            let (own, theirs) = (self.position(cell), self.position(other));
            let is_near = !matches!(self.moves, Moves::Hex(_)) || self.distance(cell, other) < 1.1;
            is_near && (self.width == 3 || (theirs[0] >= own[0] && theirs[1] >= own[1]))
        };
        around(cell).take(if self.width == 1 { 0 } else { 8 }).filter(covers).chain([cell])
    }

    pub fn is_fenced(&self, a: Cell, b: Cell) -> bool {
        self.fences.contains(&[a.min(b), a.max(b)])
    }

    pub fn fits(&self, cell: Cell) -> bool {
        let is_cut = |a| self.covered(cell).any(|b| self.is_fenced(a, b));
        self.covered(cell).all(|own| self.price(own).is_some())
            && (self.fences.is_empty() || !self.covered(cell).any(is_cut))
    }

    /// Whether the unit can cross the edge to a neighbour.
    fn crosses(&self, from: Cell, to: Cell) -> bool {
        let offset = |a: Cell, b: Cell| [0, 1].map(|i| self.position(b)[i] - self.position(a)[i]);
        let is_along = |a, b| (0..2).all(|i| (offset(a, b)[i] - offset(from, to)[i]).abs() < 0.01);
        let is_stopped = |a| around(a).any(|b| self.is_fenced(a, b) && is_along(a, b));
        self.fits(to) && (self.fences.is_empty() || !self.covered(from).any(is_stopped))
    }

    /// The cost of a legal move from a cell where the unit fits.
    pub fn step(&self, from: Cell, to: Cell) -> Option<f64> {
        let length = self.distance(from, to);
        let by = |side| u8::from(self.crosses(from, side) && self.crosses(side, to));
        let sides = || by([from[0], to[1]]) + by([to[0], from[1]]);
        let is_legal = match self.moves {
            _ if (length - 1.0).abs() < 0.01 => self.crosses(from, to),
            Moves::Eight => (1.4..1.5).contains(&length) && sides() == 2,
            Moves::EightCuttingCorners => (1.4..1.5).contains(&length) && sides() >= 1,
            _ => false,
        };
        is_legal.then(|| length * (self.price(from).unwrap() + self.price(to).unwrap()) / 2.0)
    }

    pub fn dijkstra(&self, sources: &[Cell]) -> Vec<f64> {
        let mut costs = vec![f64::INFINITY; self.kinds.len()];
        let mut heap: BinaryHeap<_> = sources.iter().map(|&cell| Reverse((0, cell))).collect();
        while let Some(Reverse((bits, cell))) = heap.pop() {
            let known = &mut costs[self.index(cell).unwrap()];
            if known.is_infinite() {
                *known = f64::from_bits(bits);
                let next =
                    around(cell).filter_map(|next| Some((*known + self.step(cell, next)?, next)));
                heap.extend(next.map(|(cost, next)| Reverse((cost.to_bits(), next))));
            }
        }
        costs
    }

    /// Checks that a path is legal from `from`, and that its figures are its own.
    pub fn check_walk(&self, path: &GridPath, from: Cell) {
        assert_eq!(path.cells[0], from);
        let steps = || path.cells.windows(2);
        assert_close(
            path.cost,
            steps().map(|pair| self.step(pair[0], pair[1]).expect("a legal move")).sum(),
        );
        assert_close(path.length, steps().map(|pair| self.distance(pair[0], pair[1])).sum());
    }

    /// Checks that a path is the right answer, given the true costs from its start.
    pub fn check_answer(&self, path: &GridPath, from: Cell, to: Cell, costs: &[f64]) {
        self.check_walk(path, from);
        let cost = |cell: Cell| costs[self.index(cell).unwrap()];
        let reachable = || self.cells().filter(|&cell| cost(cell).is_finite());
        let gap = reachable().map(|cell| self.distance(cell, to)).fold(f64::INFINITY, f64::min);
        let nearest = reachable().filter(|&cell| self.distance(cell, to) < gap + 1e-9);
        assert_eq!(path.status, if gap == 0.0 { Status::Complete } else { Status::Partial });
        assert_close(self.distance(*path.cells.last().unwrap(), to), gap);
        assert_close(path.cost, nearest.map(cost).fold(f64::INFINITY, f64::min));
    }
}

pub fn around([x, y]: Cell) -> impl Iterator<Item = Cell> {
    (0..9).filter(|&index| index != 4).map(move |index| [x + index % 3 - 1, y + index / 3 - 1])
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-8 * expected.max(1.0), "{actual} is not {expected}");
}

/// Runs a property on seeded scenes of every kind of grid. `WAYFARE_ROUNDS` multiplies their number.
pub fn for_scenes(count: u64, terrains: u8, property: impl Fn(&mut fastrand::Rng, Model)) {
    let rounds: u64 = std::env::var("WAYFARE_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..count * rounds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let model = Model::random(&mut rng, ALL_MOVES[seed as usize % ALL_MOVES.len()], terrains);
        let scene = format!("seed {seed}, {:?}, {:?}", model.moves, model.size);
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| property(&mut rng, model)));
        assert!(outcome.is_ok(), "failed on {scene}");
    }
}
