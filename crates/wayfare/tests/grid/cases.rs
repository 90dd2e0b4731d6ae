//! Faults that game programmers have reported in other libraries.

use crate::oracle::{ALL_MOVES, Model};
use wayfare::{
    Filter, Status,
    grid::{FLOOR, Grid, GridQuery, GridSearch, Moves, WALL},
};

#[test]
fn four_moves_round_a_few_walls() {
    let mut model = Model::open([5, 5], Moves::Four);
    [[1, 1], [2, 1], [2, 3], [3, 3]].into_iter().for_each(|cell| model.set(cell, WALL));
    let path = model.grid().find_path([0, 0], [4, 4]).unwrap();
    model.check_walk(&path, [0, 0]);
    assert_eq!((path.status, path.cells.len(), path.cost), (Status::Complete, 9, 8.0));
}

#[test]
fn a_diagonal_wall_has_no_gaps() {
    for moves in [Moves::Four, Moves::Eight, Moves::EightCuttingCorners] {
        let (mut grid, query) = (Grid::new(8, 8, moves).unwrap(), GridQuery::default());
        (0..8).for_each(|x| grid.set_kind([x, 7 - x], WALL).unwrap());
        let path = grid.find_path([0, 0], [7, 7]).unwrap();
        for path in [&path, &path.smoothed(&grid, 0.0, &query).unwrap()] {
            assert_eq!((path.status, path.cells.last()), (Status::Partial, Some(&[3, 3])));
        }
        assert!(!grid.line_of_sight([0, 0], [7, 7], 0.0, &query).unwrap());
    }
}

fn sealed_room(kind: u8) -> Grid {
    let mut grid = Grid::new(1024, 1024, Moves::Eight).unwrap();
    for along in 900..=940 {
        for cell in [[along, 900], [along, 940], [900, along], [940, along]] {
            grid.set_kind(cell, kind).unwrap();
        }
    }
    grid
}

#[test]
fn a_sealed_room_needs_no_search_and_follows_its_door() {
    let (mut grid, mut search) = (sealed_room(WALL), GridSearch::new());
    for (door, status) in
        [(WALL, Status::Partial), (FLOOR, Status::Complete), (WALL, Status::Partial)]
    {
        grid.set_kind([940, 920], door).unwrap();
        assert_eq!(grid.is_reachable([5, 5], [920, 910]), door == FLOOR);
        let path = search.find_path(&grid, [5, 5], [920, 910], &GridQuery::default()).unwrap();
        assert_eq!(path.status, status);
        assert_eq!(path.cells.last(), Some(&[920, if door == FLOOR { 910 } else { 899 }]));
        assert!(search.explored(&grid).count() < 20);
    }
}

#[test]
fn a_goal_sealed_by_a_filter_or_a_width_does_not_flood_the_map() {
    let (moat, no_swimming) = (sealed_room(1), Filter::new().forbid(1));
    let mut narrow_door = sealed_room(WALL);
    narrow_door.set_kind([940, 920], FLOOR).unwrap();
    let swimmer = GridQuery { filter: &no_swimming, ..GridQuery::default() };
    for (grid, query) in
        [(moat, swimmer), (narrow_door, GridQuery { width: 3, ..GridQuery::default() })]
    {
        let mut search = GridSearch::new();
        search.begin(&grid, [5, 5], [920, 910], &query).unwrap();
        assert_eq!(search.resume(&grid, 60_000).unwrap().status, Status::Partial);
    }
}

#[test]
fn a_goal_in_a_thin_wall_is_approached_from_the_near_side() {
    let mut grid = Grid::new(9, 9, Moves::Eight).unwrap();
    (0..8).for_each(|y| grid.set_kind([4, y], WALL).unwrap());
    assert_eq!(grid.find_path([0, 1], [4, 1]).unwrap().cells.last(), Some(&[3, 1]));
    assert_eq!(grid.find_path([8, 1], [4, 1]).unwrap().cells.last(), Some(&[5, 1]));
}

#[test]
fn a_world_position_belongs_to_the_nearest_cell() {
    let mut rng = fastrand::Rng::with_seed(3);
    for moves in ALL_MOVES {
        let model = Model::open([9, 8], moves);
        let mut grid = model.grid();
        grid.place([100.0, -20.0], [32.0, -32.0]).unwrap();
        for cell in model.cells() {
            let ([x, y], [own_x, own_y]) =
                (grid.center(cell), model.position(cell).map(|value| value as f32));
            assert!(
                (x - 100.0 - 32.0 * own_x).abs() < 1e-3 && (y + 20.0 + 32.0 * own_y).abs() < 1e-3
            );
            let nearby = [x + 22.0 * (rng.f32() - 0.5), y + 22.0 * (rng.f32() - 0.5)];
            assert_eq!(grid.cell_at(nearby), Some(cell));
        }
        for outside in [[0.0, -20.0], [100.0, 50.0], [f32::NAN, -20.0], [f32::INFINITY, -1e30]] {
            assert_eq!(grid.cell_at(outside), None);
        }
    }
}
