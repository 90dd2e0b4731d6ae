//! Grids, beside the plain model.

use crate::{
    episode::Subject,
    grid::{
        footprints::any_footprint,
        oracle::{ALL_MOVES, Model, around, assert_close},
    },
};
use fastrand::Rng;
use std::ops::ControlFlow;
use wayfare::{
    Filter, Status,
    grid::{Field, Grid, GridSearch, WALL},
    index::IndexSettings,
};

pub struct Cells<const IS_HEX: bool> {
    grid: Grid,
    /// What paths should find, and what lies under the obstacles and areas.
    model: Model,
    ground: Model,
    search: GridSearch,
}

impl<const IS_HEX: bool> Cells<IS_HEX> {
    fn edit_shapes(&mut self, rng: &mut Rng) -> wayfare::Result<()> {
        let (grid, kind) = (&mut self.grid, rng.u8(..3));
        let shape = any_footprint(rng, grid, &self.model);
        let obstacle = grid.obstacles().nth(rng.usize(..3)).map(|entry| entry.0);
        let area = grid.areas().nth(rng.usize(..3)).map(|entry| entry.0);
        match (rng.u8(..6), obstacle, area) {
            (0, Some(id), _) => grid.move_obstacle(id, shape),
            (1 | 2, Some(id), _) => grid.remove_obstacle(id),
            (0 | 1, None, _) => grid.add_obstacle(shape).map(drop),
            (3, _, Some(id)) => grid.set_area(id, shape, kind),
            (4, _, Some(id)) => grid.enable_area(id, rng.bool()),
            (_, _, Some(id)) => grid.remove_area(id),
            (_, _, None) => grid.add_area(shape, kind).map(drop),
        }
    }

    /// Lays the shapes on a new grid, which has no history to get wrong.
    fn update_model(&mut self) {
        let mut fresh = self.ground.grid();
        let areas = self.grid.areas().filter(|area| area.3);
        areas.for_each(|area| _ = fresh.add_area(area.1.clone(), 1).unwrap());
        self.grid.obstacles().for_each(|(_, shape)| _ = fresh.add_obstacle(shape.clone()).unwrap());
        for cell in self.model.cells() {
            let [own, expected] = [&self.grid, &fresh].map(|grid| grid.kind(cell).unwrap());
            // Which of two areas counts depends on their order, which a grid does not tell.
            assert!(own == expected || expected == 1 && own != WALL, "{cell:?}");
            self.model.set(cell, own);
        }
    }
}

impl<const IS_HEX: bool> Subject<2> for Cells<IS_HEX> {
    type Map = Grid;

    fn new(rng: &mut Rng) -> Self {
        let moves = ALL_MOVES[if IS_HEX { rng.usize(3..7) } else { rng.usize(..3) }];
        let terrains = [1, 3][rng.usize(..2)];
        let mut scenes = std::iter::repeat_with(|| Model::random(rng, moves, terrains));
        let ground = scenes.find(|model| model.kinds.len() < 2500).unwrap();
        let (grid, model) = (ground.grid(), Model::open(ground.size, moves));
        Self { grid, model, ground, search: GridSearch::new() }
    }

    fn map(&self) -> &Grid {
        &self.grid
    }

    fn map_mut(&mut self) -> &mut Grid {
        &mut self.grid
    }

    fn edit(&mut self, rng: &mut Rng) {
        match rng.u8(..20) {
            0 => self.grid.set_cost(rng.u8(..3), [0.5, 1.0, 1.0, 4.0][rng.usize(..4)]),
            1..6 => self.edit_shapes(rng),
            _ => {
                let (cell, kind) = (self.model.any_cell(rng), [0, 0, 2, WALL][rng.usize(..4)]);
                self.ground.set(cell, kind);
                self.grid.set_kind(cell, kind)
            }
        }
        .unwrap();
    }

    fn query(&mut self, rng: &mut Rng) -> u32 {
        self.audit();
        let Self { grid, model, search, .. } = self;
        model.width = [1, 1, 1, 2, 3][rng.usize(..5)];
        if rng.u8(..4) == 0 {
            model.forbid(rng.u8(1..3));
        }
        let Some(from) = model.standing_cell(rng) else { return 0 };
        let (costs, query, mut field) = (model.dijkstra(&[from]), model.query(), Field::new());
        field.fill(grid, &[from], &query).unwrap();
        for _ in 0..5 {
            let to = model.any_cell(rng);
            let cost = costs[model.index(to).unwrap()];
            search.begin(grid, from, to, &query).unwrap();
            let steps = [3, u64::MAX][rng.usize(..2)];
            while search.resume(grid, steps).unwrap().status == Status::OutOfBudget {}
            model.check_answer(search.path(), from, to, &costs);
            assert_close(search.distance(grid, from, to, &query).unwrap().min(1e9), cost.min(1e9));
            assert_close(field.cost(to).unwrap_or(1e9), cost.min(1e9));
            let is_plain = model.width == 1 && model.filter == Filter::new();
            assert!(!is_plain || grid.is_reachable(from, to) == cost.is_finite());
        }
        5
    }

    fn reindex(&mut self, rng: &mut Rng, earlier: Option<&Grid>) {
        let Some(earlier) = earlier else { return self.grid.clear_index() };
        let memory = Some(14_000 + self.model.kinds.len() * [12, 40, 400][rng.usize(..3)]);
        let index = earlier.build_index(&IndexSettings { memory }, |_| ControlFlow::Continue(()));
        self.grid.set_index(index.unwrap()).unwrap();
    }

    fn audit(&mut self) {
        self.update_model();
        (self.model.filter, self.model.width) = (Filter::new(), 1);
        (0..3).for_each(|kind| self.model.prices[kind] = Some(self.grid.cost(kind as u8).into()));
    }

    fn any_point(&mut self, rng: &mut Rng) -> [f32; 2] {
        self.grid.center(self.model.any_cell(rng)).map(|at| at + 0.6 * (rng.f32() - 0.5))
    }

    fn is_in_wall(&self, at: [f32; 2], radius: f32) -> bool {
        let Some(home) = self.grid.cell_at(at) else { return true };
        let gap = |cell| {
            let center = self.model.position(cell);
            let [x, y] = [0, 1].map(|axis| (center[axis] as f32 - at[axis]).abs());
            // A body passes between two hexes, which are 0.58 apart, if it fits in one.
            match IS_HEX {
                true => libm::hypotf(x, y) - 0.5 - radius.min(0.28),
                false => libm::hypotf((x - 0.5).max(0.0), (y - 0.5).max(0.0)) - radius.max(0.005),
            }
        };
        let is_wall = |cell| self.grid.kind(cell).is_none_or(|kind| kind == WALL);
        around(home).chain([home]).any(|cell| is_wall(cell) && gap(cell) < -0.002)
    }

    fn enters_wall(&self, from: [f32; 2], to: [f32; 2]) -> bool {
        let is_built = |at| {
            self.grid
                .cell_at(at)
                .and_then(|cell| self.grid.ground(cell))
                .is_none_or(|kind| kind == WALL)
        };
        // From the very edge of a wall, it may go on across that one's corner.
        let near = [[0.02, 0.02], [0.02, -0.02], [-0.02, 0.02], [-0.02, -0.02]];
        is_built(to) && !near.iter().any(|[x, y]| is_built([from[0] + x, from[1] + y]))
    }

    fn has_way(&self, from: [f32; 2], to: [f32; 2], radius: f32) -> bool {
        let ends = self.grid.cell_at(from).zip(self.grid.cell_at(to));
        radius <= 0.5 && ends.is_some_and(|(from, to)| self.grid.is_reachable(from, to))
    }
}
