//! Automatic linking, pruning, and waypoints at a level's corners.

use crate::oracle::*;
use wayfare::{
    Filter, Sight, Status,
    grid::{Grid, GridQuery, HexLayout, Moves, WALL},
    waypoints::{Graph, GraphQuery, GraphSearch, Link, Linking, Waypoint},
};

fn cluttered(rng: &mut fastrand::Rng, moves: Moves) -> Grid {
    let mut grid = Grid::new(100, 100, moves).unwrap();
    for _ in 0..25 {
        let (x, y, width) = (rng.i32(5..80), rng.i32(5..80), rng.i32(1..15));
        (0..width * rng.i32(1..15))
            .for_each(|index| grid.set_kind([x + index % width, y + index / width], WALL).unwrap());
    }
    grid
}

#[test]
fn exactly_the_near_pairs_in_sight_are_linked() {
    let mut rng = fastrand::Rng::with_seed(5);
    let grid = cluttered(&mut rng, Moves::Eight);
    let sight = grid.sight(0.8, &GridQuery::default()).unwrap();
    let mut graph =
        Graph::from_parts((0..300).map(|_| Waypoint::at(any_position::<2>(&mut rng))), []).unwrap();
    let added = graph.link_within(12.0, &sight, Linking::default()).unwrap();
    let mut linked: Vec<_> =
        graph.links().map(|(_, link)| (link.from.min(link.to), link.from.max(link.to))).collect();
    linked.sort();
    let all = ids(&graph);
    let pairs = all.iter().flat_map(|&a| all.iter().filter(move |&&b| a < b).map(move |&b| (a, b)));
    let is_walkable = |a, b| distance(a, b) <= 12.0 && sight.is_clear(a, b);
    assert_eq!(
        linked,
        pairs
            .filter(|&(a, b)| is_walkable(position(&graph, a), position(&graph, b)))
            .collect::<Vec<_>>()
    );
    assert!(added == linked.len() && added > 500);
    assert_eq!(graph.link_within(12.0, &sight, Linking::default()), Ok(0));
}

#[test]
fn pruning_keeps_its_promise() {
    let mut rng = fastrand::Rng::with_seed(6);
    let unlinked =
        Graph::from_parts((0..150).map(|_| Waypoint::at(any_position::<3>(&mut rng))), []).unwrap();
    let [full, pruned] = [None, Some(1.3)].map(|prune| {
        let mut graph = unlinked.clone();
        graph.link_within(45.0, &|_, _| true, Linking { prune, ..Linking::default() }).unwrap();
        graph
    });
    assert!(2 * pruned.links().len() < full.links().len());
    for from in ids(&full).into_iter().take(3) {
        let [best, kept] = [&full, &pruned].map(|graph| dijkstra(graph, from, [Some(1.0); 3]));
        assert!(best.iter().all(|(id, cost)| kept[id] <= 1.3001 * cost));
    }
    let mut row =
        Graph::from_parts((0..5).map(|x| Waypoint::at([x as f32 * 0.1, 0.0])), []).unwrap();
    assert_eq!(row.link_within(9.0, &|_, _| true, Linking { prune: Some(1.0), kind: 0 }), Ok(4));
}

#[test]
fn waypoints_at_corners_lead_round_the_walls() {
    for (moves, radius) in [(Moves::Eight, 0.4), (Moves::Hex(HexLayout::OddColumns), 0.25)] {
        let mut rng = fastrand::Rng::with_seed(7);
        let (grid, mut search) = (cluttered(&mut rng, moves), GraphSearch::new());
        let sight = grid.sight(radius, &GridQuery::default()).unwrap();
        let mut graph =
            Graph::from_parts(sight.corners().into_iter().map(Waypoint::at), []).unwrap();
        graph.link_within(150.0, &sight, Linking::default()).unwrap();
        let query = GraphQuery { sight: Some(&sight), ..GraphQuery::default() };
        for _ in 0..30 {
            let [from, to] = [(); 2].map(|()| [rng.i32(0..100), rng.i32(0..100)]);
            if grid.is_reachable(from, to) {
                let path = search
                    .find_path(&graph, grid.center(from), grid.center(to), &query)
                    .unwrap()
                    .smoothed(&sight);
                assert!(
                    path.status == Status::Complete
                        && path.points.windows(2).all(|pair| sight.is_clear(pair[0], pair[1]))
                );
                assert!(path.length <= 1.3 * grid.find_path(from, to).unwrap().length + 10.0);
            }
        }
    }
}

#[test]
fn a_route_is_complete_if_any_waypoints_in_sight_give_a_way() {
    let mut rng = fastrand::Rng::with_seed(11);
    let grid = cluttered(&mut rng, Moves::Eight);
    let sight = grid.sight(0.4, &GridQuery::default()).unwrap();
    let mut graph = Graph::from_parts(sight.corners().into_iter().map(Waypoint::at), []).unwrap();
    // So short that the graph falls into many islands.
    graph.link_within(14.0, &sight, Linking::default()).unwrap();
    let (islands, mut indexed) = (graph.islands(), graph.clone());
    indexed.precompute();
    let sees = |end, island: &[_]| {
        island.iter().any(|&id| sight.is_clear(end, graph.waypoint(id).unwrap().position))
    };
    let query = GraphQuery { sight: Some(&sight), ..GraphQuery::default() };
    let (mut search, mut counts) = (GraphSearch::new(), [0; 2]);
    for _ in 0..300 {
        let [from, to] = [(); 2].map(|()| any_position::<2>(&mut rng));
        let Ok(path) = search.find_path(&graph, from, to, &query).cloned() else { continue };
        let is_served = islands.iter().any(|island| sees(from, island) && sees(to, island));
        assert_eq!(path.status == Status::Complete, is_served || sight.is_clear(from, to));
        assert!(path.points.windows(2).all(|leg| sight.is_clear(leg[0], leg[1])));
        counts[usize::from(is_served)] += 1;

        assert_eq!(
            search.distance(&indexed, from, to, &query).unwrap().is_finite(),
            path.status == Status::Complete
        );
        search.begin(&graph, from, to, &query).unwrap();
        while search.resume_with(&graph, 3, &query).unwrap().status == Status::OutOfBudget {}
        assert_eq!(search.path(), &path);
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}

#[test]
fn a_snapshot_is_untouched_by_later_edits() {
    let mut rng = fastrand::Rng::with_seed(3);
    let named = |number: u32| Waypoint::at(any_position::<2>(&mut rng)).named(number.to_string());
    let mut graph = Graph::from_parts((0..2000).map(named), []).unwrap();
    graph.link_within(4.0, &|_, _| true, Linking::default()).unwrap();
    graph.precompute();
    let ends =
        Vec::from_iter((0..50).map(|_| [(); 2].map(|()| any_position::<2>(&mut rng)).into()));
    let state = |graph: &Graph<2>| {
        let paths = graph.find_paths(&ends, &GraphQuery::default());
        (paths, graph.named("0"), wayfare::save::to_bytes(graph, ""))
    };
    let (snapshot, before) = (graph.clone(), state(&graph));
    for group in ids(&graph).chunks(40) {
        graph.remove_waypoint(group[0]).unwrap();
        graph.move_waypoint(group[1], any_position::<2>(&mut rng)).unwrap();
        let added = graph.add_waypoint(Waypoint::at(any_position::<2>(&mut rng))).unwrap();
        graph.add_link(Link::new(added, group[2])).unwrap();
    }
    assert!(state(&snapshot) == before && state(&graph).0 != before.0);
}

#[test]
fn pruning_relies_on_no_link_that_a_query_can_lose() {
    let room = [[2.0, 2.0], [30.0, 2.0], [30.0, 4.0], [2.0, 4.0]].map(Waypoint::at);
    for cost in [Some(1.0), None] {
        let mut graph =
            Graph::from_parts(room.clone(), [Link { cost, kind: 1, ..Link::new(0, 1) }]).unwrap();
        graph.link_within(40.0, &|_, _| true, Linking { prune: Some(1.2), kind: 0 }).unwrap();
        let query = GraphQuery { filter: &Filter::new().forbid(1), sight: None };
        assert_eq!(GraphSearch::new().distance(&graph, [2.0, 4.0], [30.0, 4.0], &query), Ok(28.0));
    }
}

#[test]
fn corners_on_hexes_serve_every_position_where_the_body_fits() {
    let (mut rng, mut search, mut served) = (fastrand::Rng::with_seed(12), GraphSearch::new(), 0);
    for round in 0..240 {
        let layout = [HexLayout::OddRows, HexLayout::OddColumns][round % 2];
        let mut grid = Grid::new(9, 9, Moves::Hex(layout)).unwrap();
        for _ in 0..rng.usize(0..35) {
            grid.set_kind([rng.i32(0..9), rng.i32(0..9)], WALL).unwrap();
        }
        let steps = (0..8)
            .flat_map(|x| (0..8).flat_map(move |y| [[[x, y], [x + 1, y]], [[x, y], [x, y + 1]]]));
        grid.set_fences(&Vec::from_iter(steps.filter(|_| round >= 120 && rng.f32() < 0.3)))
            .unwrap();
        let sight = grid.sight([0.0, 0.1, 0.25][round % 3], &GridQuery::default()).unwrap();
        let mut graph =
            Graph::from_parts(sight.corners().into_iter().map(Waypoint::at), []).unwrap();
        graph.link_within(20.0, &sight, Linking::default()).unwrap();
        let query = GraphQuery { sight: Some(&sight), ..GraphQuery::default() };
        for _ in 0..60 {
            let cells = [(); 2].map(|()| [rng.i32(0..9), rng.i32(0..9)]);
            let ends = cells.map(|cell| grid.center(cell).map(|at| at + 0.7 * (rng.f32() - 0.5)));
            if ends.iter().all(|&end| sight.is_clear(end, end)) {
                let path = search.find_path(&graph, ends[0], ends[1], &query).unwrap();
                let is_reachable = grid.is_reachable(cells[0], cells[1]);
                assert_eq!(path.status == Status::Complete, is_reachable, "{round}: {ends:?}");
                served += usize::from(is_reachable);
            }
        }
    }
    assert!(served > 2000, "{served}");
}
