use wayfare::Status;
use wayfare::grid::{Cell, GridQuery, GridSearch, HexLayout, Moves};
use wayfare::waypoints::{Graph, Link, Waypoint};
use wayfare_import::grids::{TerrainMap, parse_text};

const SIDE: i32 = 9;

fn cells() -> impl Iterator<Item = Cell> + Clone {
    (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE])
}

fn distance(moves: Moves, ends: [Cell; 2]) -> f32 {
    let [[x0, y0], [x1, y1]] = ends.map(|cell| moves.center(cell));
    ((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0)).sqrt()
}

fn pairs() -> impl Iterator<Item = [Cell; 2]> {
    cells().flat_map(|a| cells().filter(move |&b| a < b).map(move |b| [a, b]))
}

fn random_map(moves: Moves, rng: &mut fastrand::Rng) -> TerrainMap {
    let mut row = |_| (0..SIDE).map(|_| ['.', '.', '.', '.', '~', '#'][rng.usize(..6)]).collect();
    let mut map = parse_text(&(0..SIDE).map(&mut row).collect::<Vec<String>>().join("\n")).unwrap();
    map.set_cost("~", Some(rng.f32() * 3.0 + 0.2));
    map.moves = moves;
    map.fences = pairs().filter(|&pair| distance(moves, pair) < 1.1 && rng.f32() < 0.25).collect();
    map.fences.sort_unstable();
    map
}

/// The same map as a waypoint for each cell and a link for each step.
fn oracle(map: &TerrainMap) -> Graph<2> {
    let is_free = |a: Cell, b: Cell| {
        map.cost_at(a).and(map.cost_at(b)).is_some() && !map.fences.contains(&[a.min(b), a.max(b)])
    };
    let link = |[a, b]: [Cell; 2]| {
        let length = distance(map.moves, [a, b]);
        let corners = [[a[0], b[1]], [b[0], a[1]]].map(|by| is_free(a, by) && is_free(by, b));
        let is_step = match map.moves {
            _ if length < 1.1 => is_free(a, b),
            Moves::Eight => length < 1.5 && corners == [true; 2],
            _ => false,
        };
        let cost = Some(length * (map.cost_at(a)? + map.cost_at(b)?) / 2.0);
        is_step.then_some(Link { cost, ..Link::new(map.index(a)?, map.index(b)?) })
    };
    let waypoints = cells().map(|cell| Waypoint::at(map.moves.center(cell)));
    Graph::from_parts(waypoints, pairs().filter_map(link)).unwrap()
}

#[test]
fn paths_among_fences_cost_what_a_graph_of_the_cells_says() {
    let (mut rng, mut search, mut partial) = (fastrand::Rng::with_seed(3), GridSearch::new(), 0);
    let hexes = [HexLayout::OddRows, HexLayout::EvenColumns].map(Moves::Hex);
    for moves in [[Moves::Four, Moves::Eight], hexes].concat().repeat(10) {
        let map = random_map(moves, &mut rng);
        let (grid, graph) = (map.to_grid().unwrap(), oracle(&map));
        let ids: Vec<_> = graph.waypoints().map(|(id, _)| id).collect();
        let open: Vec<Cell> = cells().filter(|&cell| map.cost_at(cell).is_some()).collect();
        assert_eq!(grid.island_count(), graph.islands().len() - (ids.len() - open.len()));
        let least = |from, to| {
            graph.distance(ids[map.index(from).unwrap()], ids[map.index(to).unwrap()]).unwrap()
        };
        for to in cells().step_by(4) {
            let from = open[rng.usize(..open.len())];
            let path = search.find_path(&grid, from, to, &GridQuery::default()).unwrap();
            let end = path.cells[path.cells.len() - 1];
            assert!((path.cost - least(from, end)).abs() < 1e-4 && path.cells[0] == from);
            assert_eq!(path.status == Status::Complete, end == to);
            let is_nearer = |cell| distance(moves, [cell, to]) < distance(moves, [end, to]) - 1e-4;
            assert!(!cells().any(|cell| is_nearer(cell) && least(from, cell).is_finite()));
            partial += usize::from(end != to);
        }
    }
    assert!(partial > 100);
}
