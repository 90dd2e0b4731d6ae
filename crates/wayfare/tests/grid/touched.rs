//! Paths and suspended searches know whether an edit touched them.

use crate::oracle::for_scenes;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use wayfare::{
    Status,
    grid::{Algorithm, FLOOR, Grid, GridQuery, GridSearch, Moves, WALL},
};

#[test]
fn a_current_path_is_still_legal_and_costs_the_same() {
    let outcomes = [(); 2].map(|()| AtomicUsize::new(0));
    for_scenes(420, 3, |rng, mut model| {
        model.width = rng.u32(1..=3);
        let (mut grid, Some(from)) = (model.grid(), model.standing_cell(rng)) else { return };
        let mut search = GridSearch::new();
        let path = search.find_path(&grid, from, model.any_cell(rng), &model.query()).unwrap();
        let smooth = path.smoothed(&grid, 0.4, &model.query()).unwrap();
        let is_seen = |grid: &Grid| {
            let lines = smooth.cells.windows(2);
            let sees = |pair: &[_]| grid.line_of_sight(pair[0], pair[1], 0.4, &model.query());
            lines.map(|pair| sees(pair) == Ok(true)).collect::<Vec<_>>()
        };
        let (seen, kind) = (is_seen(&grid), [1, WALL][rng.usize(..2)]);
        let cell = rng.choice(&path.cells).unwrap().map(|value| value + rng.i32(-3..=3));
        if grid.set_kind(cell, kind).is_err() {
            return;
        }
        assert!(
            !grid.is_current(&smooth)
                || is_seen(&grid).iter().zip(seen).all(|(&now, before)| now || !before)
        );
        outcomes[usize::from(grid.is_current(path))].fetch_add(1, Relaxed);
        if grid.is_current(path) {
            model.set(cell, kind);
            model.check_walk(path, from);
        }
    });
    assert!(outcomes.iter().all(|count| count.load(Relaxed) > 50), "{outcomes:?}");
}

#[test]
fn a_wall_beside_a_path_does_not_touch_it_but_a_forgotten_edit_may_have() {
    let mut grid = Grid::new(9, 9, Moves::Eight).unwrap();
    let path = grid.find_path([0, 4], [8, 4]).unwrap();
    grid.set_kind([4, 5], WALL).unwrap();
    assert!(grid.is_current(&path) && !Grid::new(9, 8, Moves::Eight).unwrap().is_current(&path));
    (0..2000).for_each(|turn| grid.set_kind([0, 0], [WALL, FLOOR][turn % 2]).unwrap());
    assert!(!grid.is_current(&path));
}

#[test]
fn a_search_that_goes_on_through_edits_is_right_for_the_last_grid() {
    let outcomes = [(); 2].map(|()| AtomicUsize::new(0));
    for terrains in [1, 3] {
        for_scenes(420, terrains, |rng, mut model| {
            model.width = [1, 1, 1, 2][rng.usize(..4)];
            let (mut grid, Some(from)) = (model.grid(), model.standing_cell(rng)) else { return };
            let (to, mut search) = (model.any_cell(rng), GridSearch::new());
            let is_indexed = rng.u8(..3) == 0;
            if is_indexed {
                model.give_index(rng, &mut grid);
            }
            search.begin(&grid, from, to, &model.query()).unwrap();
            loop {
                let Ok(path) = search.resume(&grid, rng.u64(1..40)) else {
                    return assert!(!model.fits(from));
                };
                if path.status != Status::OutOfBudget {
                    return model.check_answer(path, from, to, &model.dijkstra(&[from]));
                }
                let ([x, y], kind) =
                    (model.any_cell(rng), [rng.u8(..terrains), WALL][rng.usize(..2)]);
                for cell in (0..rng.i32(1..6)).map(|step| [x + step, y]) {
                    model.set(cell, kind);
                    assert_eq!(grid.set_kind(cell, kind).is_ok(), model.index(cell).is_some());
                }
                if is_indexed && rng.u8(..20) == 0 {
                    model.give_index(rng, &mut grid);
                }
                outcomes[usize::from(search.is_current(&grid))].fetch_add(1, Relaxed);
            }
        });
    }
    assert!(outcomes.iter().all(|count| count.load(Relaxed) > 200), "{outcomes:?}");
}

#[test]
fn far_edits_cost_a_search_no_step() {
    for algorithm in [Algorithm::Fastest, Algorithm::AStar] {
        let frames = |edits: bool| {
            let mut grid = Grid::new(300, 300, Moves::Eight).unwrap();
            (0..400).for_each(|n| grid.set_kind([3 + n % 20 * 3, 1 + n / 20 * 3], WALL).unwrap());
            let query = GridQuery { algorithm: algorithm.clone(), ..GridQuery::default() };
            let mut search = GridSearch::new();
            search.begin(&grid, [0, 0], [70, 40], &query).unwrap();
            (0..).position(|frame| {
                if edits {
                    grid.set_kind([299, 299], [WALL, FLOOR][frame % 2]).unwrap();
                }
                assert!(search.is_current(&grid));
                search.resume(&grid, 1).unwrap().status == Status::Complete
            })
        };
        assert!(frames(true) == frames(false) && frames(false) > Some(5));
    }
}
