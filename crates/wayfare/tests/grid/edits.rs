//! Paths and reachability stay right while cells change.

use crate::oracle::{ALL_MOVES, Model, for_scenes};
use wayfare::{
    Status,
    grid::{Algorithm, FLOOR, Grid, GridQuery, GridSearch, Moves, WALL},
};

fn check_islands(rng: &mut fastrand::Rng, model: &Model, grid: &Grid) {
    let Some(from) = model.standing_cell(rng) else { return };
    let costs = model.dijkstra(&[from]);
    for (cell, cost) in model.cells().zip(&costs) {
        assert_eq!(grid.is_reachable(from, cell), cost.is_finite(), "{from:?} to {cell:?}");
    }
    assert_eq!(grid.island_count(), model.grid().island_count());
    for _ in 0..4 {
        let to = model.any_cell(rng);
        let path = GridSearch::new().find_path(grid, from, to, &model.query()).unwrap().clone();
        model.check_answer(&path, from, to, &costs);
    }
}

#[test]
fn random_edits() {
    for terrains in [1, 3] {
        for_scenes(70, terrains, |rng, mut model| {
            let mut grid = model.grid();
            for round in 0..8 {
                if round % 3 == 2 {
                    model.give_index(rng, &mut grid);
                }
                // Strokes cut and join far more often than single cells do.
                for _ in 0..rng.u8(1..12) {
                    let kind = if rng.bool() { WALL } else { rng.u8(..terrains) };
                    let ([x, y], [dx, dy]) =
                        (model.any_cell(rng), [rng.i32(-1..=1), rng.i32(-1..=1)]);
                    for cell in (0..rng.i32(1..60)).map(|step| [x + dx * step, y + dy * step]) {
                        model.set(cell, kind);
                        assert_eq!(grid.set_kind(cell, kind).is_ok(), model.index(cell).is_some());
                    }
                }
                check_islands(rng, &model, &grid);
            }
        });
    }
}

/// Islands are kept by blocks of 256 cells, so these edits crowd round the blocks' rims.
#[test]
fn random_edits_where_blocks_meet() {
    for (seed, moves) in (0..14).zip(ALL_MOVES.into_iter().cycle()) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut model = Model::open([if seed < 7 { 270 } else { 530 }, 270], moves);
        let near_a_rim = |rng: &mut fastrand::Rng, model: &Model| {
            let (mut cell, axis) = (model.any_cell(rng), rng.usize(..2));
            cell[axis] = rng.i32(250..262);
            cell
        };
        model.kinds.fill(WALL);
        let mut grid = model.grid();
        for round in 0..4 {
            for _ in 0..500 {
                let kind = if rng.u8(..4) < round { WALL } else { FLOOR };
                let ([x, y], [dx, dy]) = (
                    near_a_rim(&mut rng, &model),
                    *rng.choice(&[[1, 0], [0, 1], [-1, 0], [0, -1]]).unwrap(),
                );
                for cell in (0..rng.i32(1..40)).map(|step| [x + dx * step, y + dy * step]) {
                    model.set(cell, kind);
                    assert_eq!(grid.set_kind(cell, kind).is_ok(), model.index(cell).is_some());
                }
            }
            check_islands(&mut rng, &model, &grid);
        }
    }
}

#[test]
fn islands_are_counted() {
    for_scenes(35, 1, |_, model| {
        let mut seen: Vec<bool> = model.kinds.iter().map(|&kind| kind == WALL).collect();
        let mut islands = 0;
        while let Some(cell) =
            model.cells().zip(&seen).find_map(|(cell, seen)| (!seen).then_some(cell))
        {
            islands += 1;
            seen.iter_mut()
                .zip(model.dijkstra(&[cell]))
                .for_each(|(seen, cost)| *seen |= cost.is_finite());
        }
        assert_eq!(model.grid().island_count(), islands);
    });
}

#[test]
fn a_checkerboard_is_all_islands_until_it_is_cleared() {
    for moves in ALL_MOVES {
        let mut model = Model::open([35, 35], moves);
        let (mut grid, mut rng) = (model.grid(), fastrand::Rng::with_seed(1));
        for kind in [WALL, FLOOR] {
            for cell in model.cells().filter(|[x, y]| (x + y) % 2 == 1) {
                model.set(cell, kind);
                grid.set_kind(cell, kind).unwrap();
            }
            check_islands(&mut rng, &model, &grid);
        }
        assert_eq!(grid.island_count(), 1);
    }
}

#[test]
fn a_search_ends_though_the_grid_changes_on_every_frame() {
    let (mut grid, mut search) = (Grid::new(300, 300, Moves::Eight).unwrap(), GridSearch::new());
    let query = GridQuery { algorithm: Algorithm::Dijkstra, ..GridQuery::default() };
    search.begin(&grid, [0, 0], [299, 0], &query).unwrap();
    let ended = (0..20).position(|frame| {
        grid.set_kind([frame, 2], WALL).unwrap();
        search.resume(&grid, 100).unwrap().status == Status::Complete
    });
    assert!(ended.is_some_and(|frame| frame > 5));
}

#[test]
fn a_suspended_search_sees_an_edit() {
    let mut grid = Grid::new(40, 3, Moves::Four).unwrap();
    grid.set_kind([39, 2], 1).unwrap();
    grid.set_cost(1, 2.0).unwrap();
    let mut search = GridSearch::new();
    search.begin(&grid, [0, 0], [39, 0], &GridQuery::default()).unwrap();
    assert_eq!(search.resume(&grid, 2).unwrap().status, Status::OutOfBudget);
    grid.set_kind([3, 0], WALL).unwrap();
    assert_eq!(search.resume(&grid, u64::MAX).unwrap().cost, 41.0);
    grid.set_kind([0, 0], WALL).unwrap();
    assert!(search.resume(&grid, u64::MAX).is_err());
    assert!(search.resume(&Grid::new(2, 2, Moves::Eight).unwrap(), u64::MAX).is_err());
}

#[test]
fn an_old_snapshot_is_brought_up_to_date() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut model = Model::open([160, 160], Moves::Eight);
    let mut grid = model.grid();
    let mut snapshots = [grid.clone(), grid.clone(), Grid::new(160, 160, Moves::Four).unwrap()];
    for turn in 0..12 {
        for _ in 0..[3, 3, 3, 3, 2000][turn % 5] {
            let cell = model.any_cell(&mut rng);
            model.set(cell, WALL);
            grid.set_kind(cell, WALL).unwrap();
        }
        grid.set_cost(FLOOR, 1.0 + turn as f32).unwrap();
        model.prices[usize::from(FLOOR)] = Some(1.0 + turn as f64);
        let snapshot = &mut snapshots[turn % 3];
        snapshot.clone_from(&grid);
        assert_eq!(snapshot.version(), grid.version());
        check_islands(&mut rng, &model, snapshot);
    }
}
