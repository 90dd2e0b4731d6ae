//! Bad input gets an error that names it.

use wayfare::{
    ErrorKind::{self, *},
    Filter, Result,
    grid::{Algorithm, Field, Grid, GridQuery, GridSearch, Moves, WALL},
};

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

#[test]
fn bad_grids() {
    assert_fails(Grid::new(0, 5, Moves::Eight), Invalid, "0x5");
    assert_fails(Grid::new(u32::MAX, u32::MAX, Moves::Eight), TooLarge, "16384");
    assert_fails(Grid::from_kinds(2, 2, Moves::Eight, &[0; 3]), Invalid, "3 were given");
    let mut grid = Grid::new(2, 2, Moves::Eight).unwrap();
    assert_fails(grid.set_kind([2, 0], WALL), OffMap, "(2, 0)");
    assert_fails(grid.place([0.0, f32::NAN], [1.0, 1.0]), Invalid, "origin");
    assert_fails(grid.place([0.0, 0.0], [1.0, 0.0]), Invalid, "spacing");
}

#[test]
fn bad_costs() {
    let mut grid = Grid::new(2, 2, Moves::Eight).unwrap();
    for cost in [-1.0, 0.0, f32::NAN, f32::INFINITY] {
        assert_fails(grid.set_cost(3, cost), Invalid, "terrain 3");
        assert_fails(Filter::new().with_cost(4, cost), Invalid, "terrain 4");
    }
    assert_fails(grid.set_cost(WALL, 2.0), Invalid, "wall");
}

#[test]
fn bad_queries() {
    let grid = Grid::from_kinds(3, 2, Moves::Eight, &[WALL, 1, 0, 0, 0, 0]).unwrap();
    assert_fails(grid.find_path([0, 0], [2, 1]), Blocked, "start (0, 0) is in a wall");
    assert_fails(grid.find_path([-1, 0], [2, 1]), OffMap, "start (-1, 0) is off the 3x2 grid");
    assert_fails(grid.find_path([1, 1], [i32::MAX, i32::MIN]), OffMap, "goal");
    let find = |query| GridSearch::new().find_path(&grid, [1, 0], [2, 1], &query).cloned();
    let plain = GridQuery::default;
    let no_mud = Filter::new().forbid(1);
    assert_fails(find(GridQuery { filter: &no_mud, ..plain() }), Blocked, "forbids");
    assert_fails(find(GridQuery { width: 3, ..plain() }), Blocked, "no room");
    assert_fails(find(GridQuery { width: 0, ..plain() }), Invalid, "width");
    for factor in [0.5, f32::NAN] {
        assert_fails(
            find(GridQuery { algorithm: Algorithm::Bounded(factor), ..plain() }),
            Invalid,
            "bound",
        );
    }
    assert_fails(GridSearch::new().resume(&grid, 10), Invalid, "no goal");
    assert_fails(Field::new().fill_within(&grid, &[[1, 1]], f64::NAN, &plain()), Invalid, "limit");
    assert_fails(grid.line_of_sight([1, 1], [2, 1], -0.1, &plain()), Invalid, "radius");
    let mut path = grid.find_path([0, 1], [2, 1]).unwrap();
    path.cells.remove(1);
    assert_fails(path.smoothed(&grid, 0.4, &plain()), Invalid, "cell 1");
}
