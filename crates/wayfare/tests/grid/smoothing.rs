//! Lines of sight and smoothing, against a disc that is dragged along in tiny steps.

use crate::oracle::{Model, around, assert_close, for_scenes};
use wayfare::{
    Sight,
    grid::{Cell, Grid, GridQuery, GridSearch, Moves, WALL},
};

/// The least distance from a line to any cell where the unit does not fit, and the line's cost.
fn drag(model: &Model, from: Cell, to: Cell) -> (f64, f64) {
    let (a, b, length) = (model.position(from), model.position(to), model.distance(from, to));
    let samples = (length * 100.0) as usize + 1;
    let (mut cell, mut clearance, mut cost) = (from, f64::INFINITY, 0.0);
    for sample in 0..samples {
        let at = [0, 1]
            .map(|axis| a[axis] + (b[axis] - a[axis]) * (sample as f64 + 0.5) / samples as f64);
        let gap = |cell: Cell| distance_to_cell(model, at, cell);
        cell = around(cell).fold(cell, |best, other| {
            if gap(best) > 0.0 && gap(other) < gap(best) { other } else { best }
        });
        clearance = around(cell)
            .chain([cell])
            .filter(|&cell| !model.fits(cell))
            .map(gap)
            .fold(clearance, f64::min);
        cost += model.price(cell).unwrap_or(0.0) * length / samples as f64;
    }
    (clearance, cost)
}

fn distance_to_cell(model: &Model, at: [f64; 2], cell: Cell) -> f64 {
    let center = model.position(cell);
    let [x, y] = [0, 1].map(|axis| (at[axis] - center[axis]).abs());
    let beyond = |out: f64, along: f64, half_edge: f64| {
        let (out, along) = ((out - 0.5).max(0.0), (along.abs() - half_edge).max(0.0));
        (out * out + along * along).sqrt()
    };
    if !matches!(model.moves, Moves::Hex(_)) {
        return beyond(x, y, 0.5);
    }
    let is_pointy = model.position([1, 0])[1] == model.position([0, 0])[1];
    let ((x, y), sine) = (if is_pointy { (x, y) } else { (y, x) }, 0.75_f64.sqrt());
    let (out, along) =
        if x > 0.5 * x + sine * y { (x, y) } else { (0.5 * x + sine * y, 0.5 * y - sine * x) };
    if out <= 0.5 { 0.0 } else { beyond(out, along, 0.25 / sine) }
}

#[test]
fn sight_agrees_with_a_dragged_disc() {
    for_scenes(70, 1, |rng, mut model| {
        model.width = [1, 1, 2][rng.usize(..3)];
        let grid = model.grid();
        for _ in 0..15 {
            let Some(from) = model.standing_cell(rng) else { return };
            let to =
                [0, 1].map(|axis| (from[axis] + rng.i32(-7..=7)).clamp(0, model.size[axis] - 1));
            let (radius, clearance) = (0.5 * rng.f32(), drag(&model, from, to).0);
            if (clearance - f64::from(radius)).abs() > 0.01 {
                let sees = grid.line_of_sight(from, to, radius, &model.query()).unwrap();
                assert_eq!(
                    sees,
                    clearance > f64::from(radius),
                    "{from:?} {to:?} {radius} {clearance}"
                );
            }
        }
    });
}

#[test]
fn sight_between_world_positions_for_any_radius() {
    for_scenes(70, 1, |rng, model| {
        let mut grid = model.grid();
        grid.place([5.0, 5.0], [2.0, -2.0]).unwrap();
        for _ in 0..8 {
            let Some(cell) = model.standing_cell(rng) else { return };
            let [a, b] = [0.6, 8.0]
                .map(|spread| model.position(cell).map(|value| value + spread * (rng.f64() - 0.5)));
            let block =
                (0..19 * 19).map(|index| [cell[0] + index % 19 - 9, cell[1] + index / 19 - 9]);
            let walls: Vec<Cell> = block.filter(|&cell| !model.fits(cell)).collect();
            let samples = (0..=150).map(|step| {
                [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * f64::from(step) / 150.0)
            });
            let gaps = samples.flat_map(|at| walls.iter().map(move |&wall| (at, wall)));
            let clearance =
                gaps.map(|(at, wall)| distance_to_cell(&model, at, wall)).fold(3.0, f64::min);
            let radius = [0.5, 2.5][rng.usize(..2)] * rng.f32();
            let [from, to] = [a, b].map(|[x, y]| [5.0 + 2.0 * x as f32, 5.0 - 2.0 * y as f32]);
            if (clearance - f64::from(radius)).abs() > 0.03 {
                assert_eq!(
                    grid.sight(radius, &model.query()).unwrap().is_clear(from, to),
                    clearance > f64::from(radius)
                );
            }
        }
    });
}

#[test]
fn a_smoothed_path_clears_the_walls_and_costs_no_more() {
    for terrains in [1, 4] {
        for_scenes(105, terrains, |rng, model| {
            let Some(from) = model.standing_cell(rng) else { return };
            let (grid, mut search) = (model.grid(), GridSearch::new());
            let path = search.find_path(&grid, from, model.any_cell(rng), &model.query()).unwrap();
            // A step between hexes passes 0.29 from the two beside it, and one that cuts a corner grazes it.
            let radius = match model.moves {
                Moves::Hex(_) => 0.28,
                Moves::EightCuttingCorners => 0.0,
                _ => 0.4,
            };
            let smooth = path.smoothed(&grid, radius, &model.query()).unwrap();
            assert_eq!(
                (smooth.cells.first(), smooth.cells.last()),
                (path.cells.first(), path.cells.last())
            );
            assert!(smooth.cost <= path.cost && smooth.status == path.status);
            let lines: Vec<_> =
                smooth.cells.windows(2).map(|pair| drag(&model, pair[0], pair[1])).collect();
            assert!(lines.iter().all(|line| line.0 >= f64::from(radius)));
            assert_close(
                smooth.length,
                smooth.cells.windows(2).map(|pair| model.distance(pair[0], pair[1])).sum(),
            );
            // A line along the edge between two hexes may be priced by either.
            if terrains == 1 || !matches!(model.moves, Moves::Hex(_)) {
                let dragged: f64 = lines.iter().map(|line| line.1).sum();
                assert!(
                    (smooth.cost - dragged).abs() <= 0.02 * dragged + 0.05,
                    "{} {dragged}",
                    smooth.cost
                );
            }
        });
    }
}

#[test]
fn smoothing_bends_only_at_corners() {
    let mut grid = Grid::new(60, 40, Moves::Eight).unwrap();
    let smoothed = |grid: &Grid| {
        grid.find_path([1, 1], [58, 20])
            .unwrap()
            .smoothed(grid, 0.4, &GridQuery::default())
            .unwrap()
    };
    assert_eq!(smoothed(&grid).cells, [[1, 1], [58, 20]]);
    (0..30).for_each(|y| grid.set_kind([20, y], WALL).unwrap());
    let taut = (18.5_f64 * 18.5 + 28.5 * 28.5).sqrt() + 1.0 + (37.5_f64 * 37.5 + 9.5 * 9.5).sqrt();
    let path = smoothed(&grid);
    assert!(path.cells.len() <= 4 && path.length < 1.02 * taut, "{path:?}");
}
