//! Navmeshes made from grids.

use fastrand::Rng;
use wayfare::grid::{Grid, HexLayout, Moves, WALL};
use wayfare::{Status, navmesh::NavMesh};

#[test]
fn a_mesh_has_the_ground_terrain_and_islands_of_any_placed_grid() {
    use HexLayout::{EvenColumns, EvenRows, OddColumns, OddRows};
    let hexes = [OddRows, EvenRows, OddColumns, EvenColumns].map(Moves::Hex);
    let shapes = hexes.into_iter().chain([Moves::Four, Moves::Eight]);
    for (seed, moves) in (0..60).zip(shapes.cycle()) {
        let mut rng = Rng::with_seed(seed);
        let kinds: Vec<_> =
            (0..63).map(|_| rng.choice([0, 0, 1, 2, WALL, WALL]).unwrap()).collect();
        let mut grid = Grid::from_kinds(9, 7, moves, &kinds).unwrap();
        let spacing = rng.choice([[1.0, 1.0], [3.3, -2.1], [-16.0, -16.0]]).unwrap();
        grid.place([rng.f32() * 100.0, -40.0], spacing).unwrap();
        grid.set_cost(2, 4.0).unwrap();
        let mesh = NavMesh::from_grid(&grid, &[0.0]).unwrap();
        assert_eq!((mesh.cost(1), mesh.cost(2)), (1.0, 4.0));
        let unit = if hexes.contains(&moves) { 0.75_f64.sqrt() } else { 1.0 };
        let cell_area = unit * f64::from(spacing[0] * spacing[1]).abs();
        for kind in 0..3 {
            let polygons = mesh.surface().polygons().filter(|polygon| polygon.kind() == kind);
            let cells = polygons.map(|polygon| polygon.area()).sum::<f64>() / cell_area;
            assert!((cells - grid.count(kind) as f64).abs() < 0.01, "seed {seed}: {cells}");
        }
        let mesh = NavMesh::from_grid(&grid, &[0.1]).unwrap();
        let open = (0..63).filter(|&at| kinds[at as usize] != WALL).map(|at| [at % 9, at / 9]);
        let open: Vec<_> = open.collect();
        for _ in 0..10 {
            let [from, to] = [(); 2].map(|()| *rng.choice(&open).unwrap());
            let status = mesh.find_path(grid.center(from), grid.center(to)).unwrap().status;
            assert_eq!(status == Status::Complete, grid.is_reachable(from, to), "seed {seed}");
        }
    }
}

#[test]
fn a_grid_of_walls_or_beyond_the_range_of_a_mesh_is_refused() {
    let mut grid = Grid::new(1, 1, Moves::Eight).unwrap();
    grid.place([0.0, 0.0], [1e30, 1e30]).unwrap();
    assert!(NavMesh::from_grid(&grid, &[0.0]).is_err());
    let grid = Grid::from_kinds(1, 1, Moves::Eight, &[WALL]).unwrap();
    assert!(NavMesh::from_grid(&grid, &[0.0]).unwrap_err().to_string().contains("no walkable"));
}
