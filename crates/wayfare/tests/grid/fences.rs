//! Thin walls between cells stop paths, sight and agents.

use crate::{
    oracle::{ALL_MOVES, Model, around, assert_close, for_scenes},
    paths::check_queries,
};
use wayfare::{
    Sight, Status,
    crowd::{AgentSettings, Crowd},
    grid::{Algorithm, Cell, Grid, GridQuery, Moves, WALL},
    navmesh::NavMesh,
    save,
    waypoints::{Graph, GraphQuery, GraphSearch, Linking, Waypoint},
};

type Point = [f64; 2];

/// The pairs of cells that share an edge.
fn edges(model: &Model) -> Vec<[Cell; 2]> {
    let pairs = model.cells().flat_map(|a| around(a).map(move |b| [a, b]));
    pairs
        .filter(|&[a, b]| a < b && model.index(b).is_some() && model.distance(a, b) < 1.1)
        .collect()
}

fn fenced(rng: &mut fastrand::Rng, model: Model) -> Model {
    let share = [0.005, 0.05, 0.3][rng.usize(..3)];
    Model { fences: edges(&model).into_iter().filter(|_| rng.f32() < share).collect(), ..model }
}

/// The distance from a point to the nearest fence.
fn clearance(model: &Model, at: Point) -> f64 {
    let half = if matches!(model.moves, Moves::Hex(_)) { 0.5 / 3.0_f64.sqrt() } else { 0.5 };
    let gap = |fence: &[Cell; 2]| {
        let [a, b] = fence.map(|cell| model.position(cell));
        let [x, y] = [0, 1].map(|axis| at[axis] - a[axis].midpoint(b[axis]));
        let [dx, dy] = [0, 1].map(|axis| b[axis] - a[axis]);
        let (across, along) = (x * dx + y * dy, ((x * dy - y * dx).abs() - half).max(0.0));
        (across * across + along * along).sqrt()
    };
    model.fences.iter().map(gap).fold(f64::INFINITY, f64::min)
}

fn clearance_along(model: &Model, [a, b]: [Point; 2]) -> f64 {
    let at = |step| [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * f64::from(step) / 400.0);
    (0..=400).map(|step| clearance(model, at(step))).fold(f64::INFINITY, f64::min)
}

/// Open ground, with a fence down its middle that leaves the last two rows.
fn screen(moves: Moves) -> Model {
    let mut model = Model::open([10, 10], moves);
    let is_across = |&[a, b]: &[Cell; 2]| a[0] < 5 && b[0] >= 5 && a[1].min(b[1]) < 8;
    model.fences = edges(&model).into_iter().filter(is_across).collect();
    model
}

#[test]
fn paths_are_the_cheapest_for_any_unit_with_or_without_an_index() {
    for terrains in [1, 4] {
        for_scenes(84, terrains, |rng, model| {
            let model = Model { width: [1, 1, 2, 3][rng.usize(..4)], ..fenced(rng, model) };
            check_queries(rng, &model, Algorithm::Fastest);
        });
    }
}

#[test]
fn fences_part_islands() {
    let mut grid = Grid::new(3, 1, Moves::Eight).unwrap();
    let (path, mut copy) = (grid.find_path([0, 0], [2, 0]).unwrap(), grid.clone());
    grid.set_fences(&[[[2, 0], [1, 0]]]).unwrap();
    copy.clone_from(&grid);
    assert!(!copy.is_current(&path) && copy.island_count() == 2);
    assert!(copy.is_reachable([0, 0], [1, 0]) && !copy.is_reachable([0, 0], [2, 0]));
    grid.set_fences(&[]).unwrap();
    assert!(grid.island_count() == 1 && grid.fences().count() == 0);
}

#[test]
fn bad_fences_and_an_index_for_others_are_refused() {
    let mut grid = screen(Moves::Eight).grid();
    for fence in [[[0, 0], [1, 1]], [[0, 0], [0, 0]], [[0, 0], [-1, 0]], [[0, 0], [2, 0]]] {
        assert!(grid.set_fences(&[fence]).unwrap_err().to_string().contains("fence"));
    }
    grid.precompute();
    let index = grid.index().unwrap().clone();
    grid.set_fences(&[]).unwrap();
    assert!(grid.index().is_none() && grid.set_index(index).is_err());
}

#[test]
fn fences_are_saved_with_their_index() {
    for moves in ALL_MOVES {
        let mut grid = screen(moves).grid();
        grid.precompute();
        let loaded: Grid =
            save::from_bytes(&save::to_bytes(&grid, "")).unwrap().map.try_into().unwrap();
        assert!(loaded.fences().eq(grid.fences()) && loaded.is_index_fresh());
        assert_close(
            loaded.distance([4, 0], [5, 0]).unwrap(),
            screen(moves).dijkstra(&[[4, 0]])[5],
        );
    }
}

#[test]
fn sight_agrees_with_a_dragged_disc() {
    let mut rng = fastrand::Rng::with_seed(1);
    for moves in ALL_MOVES.repeat(4) {
        let model = fenced(&mut rng, Model::open([12, 12], moves));
        let grid = model.grid();
        for _ in 0..20 {
            let ends = [(); 2].map(|()| [(); 2].map(|()| 2.0 + 6.0 * rng.f64()));
            let (radius, clearance) = (rng.f32() * rng.f32() + 0.03, clearance_along(&model, ends));
            let [from, to] = ends.map(|end| end.map(|value| value as f32));
            let sees = grid.sight(radius, &model.query()).unwrap().is_clear(from, to);
            let margin = clearance - f64::from(radius);
            assert!(margin.abs() < 0.02 || sees == (margin > 0.0), "{moves:?} {ends:?} {radius}");
        }
    }
}

#[test]
fn smoothed_paths_waypoints_and_meshes_go_round() {
    for moves in ALL_MOVES {
        let (model, query) = (screen(moves), GridQuery::default());
        let (grid, ends) = (model.grid(), [[3, 1], [6, 1]]);
        let [from, to] = ends.map(|cell| grid.center(cell));
        let path = grid.find_path(ends[0], ends[1]).unwrap().smoothed(&grid, 0.2, &query).unwrap();
        let sight = grid.sight(0.2, &query).unwrap();
        let mut graph =
            Graph::from_parts(sight.corners().into_iter().map(Waypoint::at), []).unwrap();
        graph.link_within(20.0, &sight, Linking::default()).unwrap();
        let (query, mut search) =
            (GraphQuery { sight: Some(&sight), ..Default::default() }, GraphSearch::new());
        let by_graph = search.find_path(&graph, from, to, &query).unwrap();
        let by_mesh = NavMesh::from_grid(&grid, &[0.2]).unwrap().find_path(from, to).unwrap();
        assert_eq!([by_graph.status, by_mesh.status], [Status::Complete; 2], "{moves:?}");
        let costs = [path.cost, by_graph.cost, by_mesh.cost];
        assert!(costs.iter().all(|cost| (11.0..19.0).contains(cost)), "{moves:?} {costs:?}");
    }
}

#[test]
fn agents_arrive_and_keep_their_distance() {
    let mut rng = fastrand::Rng::with_seed(2);
    for moves in ALL_MOVES.repeat(4) {
        let model = fenced(&mut rng, Model::open([10, 10], moves));
        let (grid, from, mut crowd) = (model.grid(), model.any_cell(&mut rng), Crowd::new());
        let path = grid.find_path(from, model.any_cell(&mut rng)).unwrap();
        let goal = grid.center(path.cells[path.cells.len() - 1]);
        let settings = AgentSettings { radius: 0.25, ..AgentSettings::default() };
        let agent = crowd.add(grid.center(from), &settings).unwrap();
        crowd.set_destination(agent, goal).unwrap();
        let mut at = [0.0; 2];
        for _ in 0..600 {
            crowd.step(&grid, 0.04).unwrap();
            at = crowd.agents().next().unwrap().position.map(f64::from);
            assert!(clearance(&model, at) > 0.24, "{moves:?} {at:?}");
        }
        assert!((0..2).all(|axis| (at[axis] - f64::from(goal[axis])).abs() < 0.05), "{moves:?}");
    }
}

#[test]
fn the_outline_covers_each_shut_side_once() {
    for_scenes(42, 2, |rng, model| {
        let model = fenced(rng, model);
        let grid = model.grid();
        let is_open = |cell| grid.kind(cell).is_some_and(|kind| kind != WALL);
        let pairs = model.cells().flat_map(|a| around(a).map(move |b| [a, b]));
        let shut = pairs.filter(|&[a, b]| {
            let is_shut = !is_open(b) || model.fences.contains(&[a, b]);
            is_open(a) && model.distance(a, b) < 1.1 && is_shut
        });
        let key = |at: Point| at.map(|value| (value * 20.0 + 0.123).floor() as i32);
        let mut expected = Vec::from_iter(shut.map(|pair| {
            let [a, b] = pair.map(|cell| model.position(cell));
            key([0, 1].map(|axis| a[axis].midpoint(b[axis])))
        }));
        let mut found = Vec::new();
        for [from, to] in grid.outline().map(|line| line.map(|end| end.map(f64::from))) {
            let sides = ((to[0] - from[0]).abs() + (to[1] - from[1]).abs()).round();
            let share = |side| (f64::from(side) + 0.5) / sides;
            let middle =
                |side| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share(side));
            found.extend((0..sides as i32).map(middle).map(key));
        }
        expected.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, expected);
    });
    assert_eq!(Grid::new(9, 7, Moves::Eight).unwrap().outline().count(), 4);
}
