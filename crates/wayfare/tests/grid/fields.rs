//! Distance fields, flow fields and movement ranges.

use crate::oracle::{assert_close, for_scenes};
use wayfare::grid::{Field, Grid, GridQuery, Moves};

#[test]
fn fields_equal_dijkstra() {
    for_scenes(210, 4, |rng, mut model| {
        model.width = [1, 1, 2, 3][rng.usize(..4)];
        let sources: Vec<_> = (0..rng.u8(1..4)).filter_map(|_| model.standing_cell(rng)).collect();
        let limit = if rng.bool() { f64::INFINITY } else { 30.0 * rng.f64() };
        let mut field = Field::new();
        field.fill_within(&model.grid(), &sources, limit, &model.query()).unwrap();
        let costs = model.dijkstra(&sources);
        let is_covered = |cost: f64| cost.is_finite() && cost <= limit;
        for (cell, &cost) in model.cells().zip(&costs) {
            assert_eq!(field.cost(cell).is_some(), is_covered(cost));
            assert_eq!(field.next(cell).is_some(), is_covered(cost) && !sources.contains(&cell));
            if let Some(next) = field.next(cell) {
                assert_close(field.cost(next).unwrap() + model.step(cell, next).unwrap(), cost);
            }
        }
        assert_eq!(field.cells().count(), costs.iter().filter(|&&cost| is_covered(cost)).count());
        field
            .cells()
            .for_each(|(cell, cost)| assert_close(cost, costs[model.index(cell).unwrap()]));
        if let Some((cell, _)) = field.cells().last() {
            assert!(sources.contains(&field.path_from(cell).last().unwrap()));
        }
    });
}

#[test]
fn a_cell_exactly_at_the_budget_is_in_range() {
    let mut grid = Grid::new(20, 1, Moves::Four).unwrap();
    grid.set_cost(0, 0.1).unwrap();
    let mut field = Field::new();
    field.fill_within(&grid, &[[0, 0]], 1.0, &GridQuery::default()).unwrap();
    assert_eq!(field.cells().count(), 11);
    assert!(field.fill(&grid, &[[0, 0], [20, 0]], &GridQuery::default()).is_err());
    assert_eq!((field.cells().count(), field.cost([0, 0])), (0, None));
}
