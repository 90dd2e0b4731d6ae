//! Every way of asking for a path gives what Dijkstra does.

use crate::oracle::{ALL_MOVES, Model, assert_close, for_scenes};
use std::sync::Arc;
use wayfare::{
    Filter, Status,
    grid::{Algorithm, Grid, GridQuery, GridSearch, Moves, WALL},
};

pub fn check_queries(rng: &mut fastrand::Rng, model: &Model, algorithm: Algorithm) {
    let Some(from) = model.standing_cell(rng) else { return };
    let (grids, costs, mut search) = (model.grids(rng), model.dijkstra(&[from]), GridSearch::new());
    let query = GridQuery { algorithm, ..model.query() };
    for _ in 0..12 {
        let to = model.any_cell(rng);
        for grid in &grids {
            model.check_answer(search.find_path(grid, from, to, &query).unwrap(), from, to, &costs);
        }
    }
    let goals: Vec<_> = (0..rng.u8(1..60)).map(|_| model.any_cell(rng)).collect();
    for grid in &grids {
        for (cost, &goal) in
            grid.distances(&[from], &goals, &query).unwrap().into_iter().zip(&goals)
        {
            assert_close(cost.min(1e30), costs[model.index(goal).unwrap()].min(1e30));
        }
    }
}

#[test]
fn uniform_ground() {
    for_scenes(350, 1, |rng, model| check_queries(rng, &model, Algorithm::Fastest));
}

#[test]
fn terrain_costs_above_and_below_one() {
    for_scenes(350, 5, |rng, model| check_queries(rng, &model, Algorithm::Fastest));
}

#[test]
fn forbidden_terrain_and_wide_units() {
    for_scenes(280, 4, |rng, mut model| {
        model.width = rng.u32(1..=3);
        if model.width == 1 || rng.bool() {
            model.forbid(rng.u8(1..4));
        }
        check_queries(rng, &model, Algorithm::Fastest);
    });
}

#[test]
fn textbook_algorithms() {
    let quarter_of_rows =
        Algorithm::Heuristic(Arc::new(|a, b| 0.25 * f64::from(a[1].abs_diff(b[1]))));
    for algorithm in
        [Algorithm::AStar, Algorithm::Dijkstra, quarter_of_rows, Algorithm::Bounded(1.0)]
    {
        for_scenes(42, 3, |rng, model| check_queries(rng, &model, algorithm.clone()));
    }
}

#[test]
fn a_bounded_search_keeps_its_bound() {
    for terrains in [1, 4] {
        for_scenes(105, terrains, |rng, model| {
            let (Some(from), Some(to)) = (model.standing_cell(rng), model.standing_cell(rng))
            else {
                return;
            };
            let cheapest = model.dijkstra(&[from])[model.index(to).unwrap()];
            let query = GridQuery { algorithm: Algorithm::Bounded(1.25), ..model.query() };
            for grid in model.grids(rng) {
                let path = GridSearch::new().find_path(&grid, from, to, &query).unwrap().clone();
                model.check_walk(&path, from);
                assert_eq!(path.status == Status::Complete, cheapest.is_finite());
                assert!(path.cost <= 1.25 * cheapest + 1e-9);
            }
        });
    }
}

#[test]
fn guided_searches_explore_less() {
    let mut grid = Grid::new(60, 60, Moves::Eight).unwrap();
    (10..50).for_each(|y| grid.set_kind([30, y], WALL).unwrap());
    let explored = |algorithm| {
        let mut search = GridSearch::new();
        search
            .find_path(&grid, [2, 30], [57, 30], &GridQuery { algorithm, ..GridQuery::default() })
            .unwrap();
        search.explored(&grid).count()
    };
    let counts = [Algorithm::Fastest, Algorithm::AStar, Algorithm::Dijkstra].map(explored);
    assert!(
        0 < counts[0] && counts[0] < 10 && 100 < counts[1] && counts[1] < counts[2],
        "{counts:?}"
    );
}

#[test]
fn open_ground_with_some_terrain_is_not_flooded() {
    for (moves, width) in ALL_MOVES.into_iter().flat_map(|moves| [(moves, 1), (moves, 2)]) {
        let (mut grid, mut search) = (Grid::new(600, 600, moves).unwrap(), GridSearch::new());
        grid.set_kind([0, 0], 1).unwrap();
        grid.set_cost(1, 2.0).unwrap();
        for ends in [[[5, 5], [590, 300]], [[590, 300], [5, 5]], [[5, 590], [300, 5]]] {
            search
                .find_path(&grid, ends[0], ends[1], &GridQuery { width, ..GridQuery::default() })
                .unwrap();
            assert!(search.explored(&grid).count() < 20_000, "{moves:?} {width} {ends:?}");
        }
    }
}

#[test]
fn far_ends_on_noise_are_searched_cell_by_cell_until_it_is_cleared() {
    for moves in [Moves::Four, Moves::Eight, ALL_MOVES[3], ALL_MOVES[6]] {
        let (mut rng, mut model) = (fastrand::Rng::with_seed(1), Model::open([90, 80], moves));
        let (from, to, mut edited) = ([0, 0], [89, 70], model.grid());
        let walls: Vec<_> =
            model.cells().skip(300).take(6000).filter(|_| rng.u8(..6) == 0).collect();
        let explored = |grid: &Grid, model: &Model| {
            let mut search = GridSearch::new();
            let path = search.find_path(grid, from, to, &model.query()).unwrap();
            model.check_answer(path, from, to, &model.dijkstra(&[from]));
            let (cells, explored) = (path.cells.clone(), Vec::from_iter(search.explored(grid)));
            cells.iter().all(|cell| explored.contains(cell))
        };
        for (kind, is_by_steps) in [(WALL, true), (0, false)] {
            walls.iter().for_each(|&cell| model.set(cell, kind));
            walls.iter().for_each(|&cell| edited.set_kind(cell, kind).unwrap());
            assert_eq!(
                [&edited, &model.grid()].map(|grid| explored(grid, &model)),
                [is_by_steps; 2]
            );
        }
    }
}

#[test]
fn a_senseless_heuristic_still_gives_a_legal_path() {
    let model = Model::open([20, 20], Moves::Eight);
    for estimate in [f64::NAN, f64::INFINITY, -5.0, 1e300] {
        let query = GridQuery {
            algorithm: Algorithm::Heuristic(Arc::new(move |_, _| estimate)),
            ..model.query()
        };
        let path =
            GridSearch::new().find_path(&model.grid(), [0, 0], [19, 7], &query).unwrap().clone();
        model.check_walk(&path, [0, 0]);
        assert_eq!(path.cells.last(), Some(&[19, 7]));
    }
}

#[test]
fn the_nearest_of_several_goals() {
    for terrains in [1, 4] {
        for_scenes(140, terrains, |rng, mut model| {
            model.width = [1, 1, 2][rng.usize(..3)];
            let Some(from) = model.standing_cell(rng) else { return };
            let goals: Vec<_> = (0..rng.u8(1..30)).map(|_| model.any_cell(rng)).collect();
            let costs = model.dijkstra(&[from]);
            let cheapest = goals
                .iter()
                .map(|&goal| costs[model.index(goal).unwrap()])
                .fold(f64::INFINITY, f64::min);
            for grid in model.grids(rng) {
                let path = GridSearch::new()
                    .find_nearest(&grid, from, &goals, &model.query())
                    .unwrap()
                    .clone();
                model.check_walk(&path, from);
                assert_eq!(path.status == Status::Complete, cheapest.is_finite());
                if cheapest.is_finite() {
                    assert_close(path.cost, cheapest);
                    assert!(goals.contains(path.cells.last().unwrap()));
                }
            }
        });
    }
}

#[test]
fn a_resumed_search_gives_the_same_path() {
    for terrains in [1, 3] {
        for_scenes(105, terrains, |rng, mut model| {
            model.width = rng.u32(1..=2);
            let Some(from) = model.standing_cell(rng) else { return };
            let (grids, to, mut search) =
                (model.grids(rng), model.any_cell(rng), GridSearch::new());
            let grid = rng.choice(grids).unwrap();
            let whole = search.find_path(&grid, from, to, &model.query()).unwrap().clone();
            let reached = search.explored(&grid).count();
            search.begin(&grid, from, to, &model.query()).unwrap();
            let mut frames = 1;
            while search.resume(&grid, 3).unwrap().status == Status::OutOfBudget {
                frames += 1;
            }
            assert_eq!(search.resume(&grid, 0).unwrap(), &whole);
            // A step reaches a cell's neighbours, and the search may be a batch ahead.
            assert!(8 * (3 * frames + 64) >= reached);
        });
    }
}

#[test]
fn a_batch_answers_in_order() {
    for_scenes(14, 3, |rng, model| {
        let (grid, mut search) = (model.grid(), GridSearch::new());
        let ends: Vec<_> = (0..100).map(|_| (model.any_cell(rng), model.any_cell(rng))).collect();
        let singly = ends
            .iter()
            .map(|&(from, to)| search.find_path(&grid, from, to, &model.query()).cloned());
        assert_eq!(grid.find_paths(&ends, &model.query()), singly.collect::<Vec<_>>());
    });
}

#[test]
fn two_unit_types_share_a_grid() {
    let (mud, mut grid) = (7, Grid::new(5, 2, Moves::Four).unwrap());
    grid.set_kind([2, 0], mud).unwrap();
    grid.set_cost(mud, 2.5).unwrap();
    let cost = |filter: &Filter| {
        let query = GridQuery { filter, ..GridQuery::default() };
        GridSearch::new().find_path(&grid, [0, 0], [4, 0], &query).unwrap().cost
    };
    assert_eq!(cost(&Filter::new()), 5.5);
    assert_eq!(cost(&Filter::new().with_cost(mud, 0.5).unwrap()), 3.5);
    assert_eq!(cost(&Filter::new().forbid(mud)), 6.0);
}

#[test]
fn the_extremes_of_cost_mix() {
    for_scenes(28, 3, |rng, mut model| {
        for (kind, cost) in [(1, 0.001_f32), (2, 1e6)] {
            model.prices[usize::from(kind)] = Some(cost.into());
            model.filter = model.filter.with_cost(kind, cost).unwrap();
        }
        let (Some(from), Some(to)) = (model.standing_cell(rng), model.standing_cell(rng)) else {
            return;
        };
        let cheapest = model.dijkstra(&[from])[model.index(to).unwrap()];
        let cost = GridSearch::new()
            .find_path(&model.grids(rng)[1], from, to, &model.query())
            .unwrap()
            .cost;
        assert!(
            cheapest.is_infinite() || (cost - cheapest).abs() <= 1e-4 * cheapest.max(1.0),
            "{cost} {cheapest}"
        );
    });
}
