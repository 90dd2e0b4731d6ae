//! Obstacles and areas cover the right cells, and leave no trace.

use crate::{
    footprints::{any_footprint, gap},
    oracle::{Model, for_scenes},
};
use wayfare::{
    ErrorKind, Footprint, ObstacleId, Status,
    grid::{Cell, FLOOR, Grid, Moves, WALL},
    save::{self, Map},
};

/// Points all over a cell, to just inside its rim.
fn samples(grid: &Grid, cell: Cell) -> Vec<[f32; 2]> {
    let (center, (_, spacing)) = (grid.center(cell), grid.placement());
    let offsets = (0..21 * 21).map(|index| [index % 21, index / 21].map(|step| step as f32 - 10.0));
    let at = |offset: [f32; 2], by: f32| [0, 1].map(|i| center[i] + by * offset[i] * spacing[i]);
    let inside = offsets.filter(|&offset| grid.cell_at(at(offset, 0.061)) == Some(cell));
    inside.map(|offset| at(offset, 0.06)).collect()
}

fn kinds(grid: &Grid, model: &Model) -> Vec<u8> {
    model.cells().map(|cell| grid.kind(cell).unwrap()).collect()
}

#[test]
fn an_obstacle_takes_the_cells_that_it_overlaps_and_an_area_those_at_their_centres() {
    for_scenes(70, 1, |rng, model| {
        let model = Model::open(model.size.map(|side| side.min(24)), model.moves);
        let mut grid = model.grid();
        grid.place([3.0, -7.0], [1.5, [1.5, -1.0][rng.usize(..2)]]).unwrap();
        let footprint = any_footprint(rng, &grid, &model);
        let mut marked = grid.clone();
        grid.add_obstacle(footprint.clone()).unwrap();
        marked.add_area(footprint.clone(), 4).unwrap();
        for cell in model.cells() {
            let gaps = samples(&grid, cell).into_iter().map(|point| gap(&footprint, point));
            let least = gaps.fold(f32::MAX, f32::min);
            let is_walled = grid.kind(cell) == Some(WALL);
            assert!(if is_walled { least < 0.25 } else { least > 0.0 }, "{cell:?} {footprint:?}");
            assert_eq!(marked.kind(cell) == Some(4), gap(&footprint, grid.center(cell)) == 0.0);
        }
    });
}

#[test]
fn after_any_edits_a_grid_is_as_if_made_afresh_and_then_as_it_was() {
    for_scenes(35, 3, |rng, mut model| {
        let (mut grid, mut obstacles, mut areas) = (model.grid(), Vec::new(), Vec::new());
        for _ in 0..40 {
            let (shape, kind) = (any_footprint(rng, &grid, &model), rng.u8(..3));
            match rng.u8(..8) {
                0 | 1 => obstacles.push(grid.add_obstacle(shape).unwrap()),
                2 => areas.push(grid.add_area(shape, kind).unwrap()),
                3 => drop(rng.choice(&obstacles).map(|&id| grid.move_obstacle(id, shape).unwrap())),
                4 => drop(rng.choice(&areas).map(|&id| grid.set_area(id, shape, kind).unwrap())),
                5 => drop(rng.choice(&areas).map(|&id| grid.enable_area(id, kind > 0).unwrap())),
                6 => drop(obstacles.pop().map(|id| grid.remove_obstacle(id).unwrap())),
                _ => {
                    let (cell, kind) = (model.any_cell(rng), [kind, WALL][rng.usize(..2)]);
                    model.set(cell, kind);
                    grid.set_kind(cell, kind).unwrap();
                }
            }
        }
        let mut fresh = model.grid();
        for (_, shape, kind, _) in grid.areas().filter(|area| area.3) {
            fresh.add_area(shape.clone(), kind).unwrap();
        }
        grid.obstacles().for_each(|(_, shape)| _ = fresh.add_obstacle(shape.clone()).unwrap());
        let Map::Grid(mut loaded) = save::from_bytes(&save::to_bytes(&grid, "")).unwrap().map
        else {
            panic!("not a grid")
        };
        let shown = kinds(&fresh, &model);
        assert!(kinds(&grid, &model) == shown && kinds(&loaded, &model) == shown);
        assert_eq!(loaded.version(), grid.version());

        let ground = std::mem::replace(&mut model.kinds, shown);
        if let Some(from) = model.standing_cell(rng) {
            let (to, mut search) = (model.any_cell(rng), wayfare::grid::GridSearch::new());
            let path = search.find_path(&grid, from, to, &model.query()).unwrap();
            model.check_answer(path, from, to, &model.dijkstra(&[from]));
        }
        obstacles.into_iter().for_each(|id| loaded.remove_obstacle(id).unwrap());
        areas.into_iter().for_each(|id| loaded.remove_area(id).unwrap());
        assert_eq!(kinds(&loaded, &model), ground);
    });
}

#[test]
fn a_shape_along_the_borders_of_cells_takes_no_more_and_a_thin_one_still_blocks() {
    let mut grid = Grid::new(9, 9, Moves::EightCuttingCorners).unwrap();
    let id = grid.add_obstacle(Footprint::rectangle([3.5, 4.0], [2.0, 3.0], 0.0)).unwrap();
    assert_eq!(grid.count(WALL), 6);
    grid.move_obstacle(id, Footprint::circle([4.0, 4.0], 0.5)).unwrap();
    assert_eq!(grid.count(WALL), 1);
    for ends in [[[3.5, -1e8], [3.5, 1e8]], [[-1.0, 9.0], [9.0, -1.0]]] {
        grid.move_obstacle(id, Footprint::polygon(ends)).unwrap();
        assert_eq!(grid.find_path([0, 0], [8, 8]).unwrap().status, Status::Partial);
    }
}

#[test]
fn shapes_stay_in_the_world_when_the_grid_is_moved() {
    let mut grid = Grid::new(9, 9, Moves::Four).unwrap();
    grid.add_obstacle(Footprint::circle([4.0, 4.0], 0.1)).unwrap();
    grid.place([0.0, 0.0], [2.0, 2.0]).unwrap();
    assert_eq!([[2, 2], [4, 4]].map(|cell| grid.kind(cell)), [Some(WALL), Some(FLOOR)]);
    assert_eq!(grid.ground([2, 2]), Some(FLOOR));
}

#[test]
fn bad_shapes_and_stale_handles_change_nothing() {
    let mut grid = Grid::new(9, 9, Moves::Four).unwrap();
    let disc = Footprint::circle([4.0, 4.0], 1.0);
    let gone = grid.add_obstacle(disc.clone()).unwrap();
    grid.remove_obstacle(gone).unwrap();
    let (id, version) = (grid.add_obstacle(disc.clone()).unwrap(), grid.version());
    assert_eq!(ObstacleId::from_bits(id.to_bits()), id);
    for stale in [gone, ObstacleId::from_bits(0), ObstacleId::from_bits(id.to_bits() - (1 << 32))] {
        assert_eq!(grid.remove_obstacle(stale).unwrap_err().kind(), ErrorKind::Stale);
    }
    for bad in [
        Footprint::circle([f32::NAN, 0.0], 1.0),
        Footprint::circle([0.0, 0.0], -1.0),
        Footprint::rectangle([0.0, 0.0], [1.0, 1.0], f32::INFINITY),
        Footprint::polygon([[1.0, 1.0]]),
    ] {
        assert_eq!(grid.move_obstacle(id, bad).unwrap_err().kind(), ErrorKind::Invalid);
    }
    assert!(grid.add_area(disc, WALL).is_err());
    assert_eq!(grid.version(), version);
}
