//! What grids and searches allocate.

use crate::oracle::for_scenes;
use allocation_counter::measure;
use wayfare::grid::{Field, Grid, GridQuery, GridSearch, Moves, WALL};

#[test]
fn warm_queries_allocate_nothing() {
    for terrains in [1, 4] {
        for_scenes(28, terrains, |rng, mut model| {
            model.width = rng.u32(1..=2);
            let Some(from) = model.standing_cell(rng) else { return };
            let (grids, mut search, mut field) =
                (model.grids(rng), GridSearch::new(), Field::new());
            let goals = [(); 10].map(|()| model.any_cell(rng));
            let mut work = || {
                for (grid, to) in grids.iter().flat_map(|grid| goals.map(|to| (grid, to))) {
                    search.find_path(grid, from, to, &model.query()).unwrap();
                }
                field.fill(&grids[0], &[from], &model.query()).unwrap();
            };
            work();
            assert_eq!(measure(work).count_total, 0);
        });
    }
}

#[test]
fn a_huge_grid_takes_four_bytes_a_cell_and_little_scratch() {
    let (mut built, query) = (None, GridQuery::default());
    let held = measure(|| built = Grid::new(8192, 8192, Moves::Eight).ok()).bytes_current as usize;
    let mut grid = built.unwrap();
    assert!(held <= 4 * 8192 * 8192 && held.abs_diff(grid.memory_bytes()) < held / 1000);
    (0..8191).for_each(|y| grid.set_kind([4000, y], WALL).unwrap());
    let by_jumps =
        measure(|| assert_eq!(grid.find_path([0, 0], [8191, 0]).unwrap().cells.len(), 16_385));
    assert!(by_jumps.bytes_max < 500_000, "{by_jumps:?}");
    grid.set_kind([0, 0], 1).unwrap();
    grid.set_cost(1, 2.0).unwrap();
    let by_steps =
        measure(|| assert!(GridSearch::new().find_path(&grid, [50, 50], [70, 90], &query).is_ok()));
    assert!(by_steps.bytes_max < 100_000, "{by_steps:?}");
}
