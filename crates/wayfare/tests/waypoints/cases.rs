//! Faults that game programmers have reported in other libraries, and bad input.

use crate::oracle::{assert_close, ids};
use wayfare::{
    ErrorKind, Status,
    waypoints::{Graph, GraphQuery, GraphSearch, Link, Linking, Waypoint},
};

fn graph(positions: &[[f32; 2]], links: impl IntoIterator<Item = Link<usize>>) -> Graph<2> {
    Graph::from_parts(positions.iter().copied().map(Waypoint::at), links).unwrap()
}

fn chain(positions: &[[f32; 2]]) -> Graph<2> {
    graph(positions, (1..positions.len()).map(|index| Link::new(index - 1, index)))
}

fn costing(from: usize, to: usize, cost: f32) -> Link<usize> {
    Link { cost: Some(cost), ..Link::new(from, to) }
}

#[test]
fn equal_routes_give_the_same_one_every_time() {
    let hexes = (0..49).map(|index| {
        [(index % 7) as f32 + 0.5 * (index / 7 % 2) as f32, (index / 7) as f32 * 0.75_f32.sqrt()]
    });
    let find = || {
        let mut graph = graph(&hexes.clone().collect::<Vec<_>>(), []);
        graph.link_within(1.1, &|_, _| true, Linking::default()).unwrap();
        graph.find_path(ids(&graph)[0], ids(&graph)[48]).unwrap()
    };
    assert_close(find().cost, 9.0);
    assert!((0..5).all(|_| find() == find()));
}

#[test]
fn a_waypoint_reached_dearly_first_and_cheaply_later() {
    let graph = graph(
        &[[0.0, 0.0], [5.0, 0.0], [0.0, 1.0], [9.0, 0.0]],
        [costing(0, 1, 50.0), Link::new(0, 2), Link::new(2, 1), Link::new(1, 3)],
    );
    assert_eq!(
        graph.find_path([0.0, 0.0], [9.0, 0.0]).unwrap().points,
        [[0.0, 0.0], [0.0, 1.0], [5.0, 0.0], [9.0, 0.0]]
    );
}

#[test]
fn loops_and_repeated_links_change_nothing() {
    let positions = [[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]];
    let mut noisy = graph(
        &positions,
        [(0, 0), (0, 1), (1, 0), (1, 1), (0, 1), (1, 2)].map(|(a, b)| Link::new(a, b)),
    );
    for (from, to) in
        [([0.0, 0.0], [4.0, 3.0]), ([1.0, 0.5], [4.5, 2.0]), ([4.0, -1.0], [4.0, 0.0])]
    {
        let (plain, noisy) =
            (chain(&positions).find_path(from, to).unwrap(), noisy.find_path(from, to).unwrap());
        assert_eq!((plain.points, plain.cost), (noisy.points, noisy.cost));
    }
    noisy.remove_waypoint(ids(&noisy)[1]).unwrap();
    assert_eq!(noisy.links().len(), 1);
}

#[test]
fn ends_that_share_their_nearest_waypoint_still_meet() {
    let road = chain(&[[0.0, 0.0], [20.0, 0.0]]);
    assert_eq!(road.find_path([1.0, 1.0], [3.0, 1.0]).unwrap().points, [[1.0, 1.0], [3.0, 1.0]]);
    let behind = road.find_path([-1.0, 1.0], [-1.0, -1.0]).unwrap();
    assert_eq!((behind.status, behind.cost), (Status::Complete, 2.0));
    assert_eq!(road.find_path([7.0, 7.0], [7.0, 7.0]).unwrap().points, [[7.0, 7.0]]);
}

#[test]
fn no_step_back_to_the_nearest_waypoint() {
    let bend = chain(&[[0.0, 10.0], [0.0, 0.0], [10.0, 0.0], [20.0, 0.0]]);
    assert_eq!(
        bend.find_path([3.0, 0.0], [17.0, 0.0]).unwrap().points,
        [[3.0, 0.0], [10.0, 0.0], [17.0, 0.0]]
    );
    assert_eq!(
        bend.find_path([1.0, 1.1], [20.0, 0.0]).unwrap().points,
        [[1.0, 1.1], [10.0, 0.0], [20.0, 0.0]]
    );
    assert_eq!(
        bend.find_path([0.1, 5.0], [10.0, 0.0]).unwrap().points,
        [[0.1, 5.0], [0.0, 0.0], [10.0, 0.0]]
    );
}

/// A wall along x = 1, up to y = 8.
fn past_the_wall(a: [f32; 2], b: [f32; 2]) -> bool {
    (a[0] < 1.0) == (b[0] < 1.0) || a[1] + (b[1] - a[1]) * (1.0 - a[0]) / (b[0] - a[0]) > 8.0
}

#[test]
fn no_walking_through_a_wall_to_the_nearest_waypoint() {
    let round = chain(&[[0.0, 0.0], [-3.0, 5.0], [0.0, 10.0], [9.0, 10.0], [9.0, 0.0]]);
    let query = GraphQuery { sight: Some(&past_the_wall), ..GraphQuery::default() };
    let path =
        GraphSearch::new().find_path(&round, [1.5, 0.0], [0.0, 0.0], &query).unwrap().clone();
    let smooth = path.smoothed(&past_the_wall);
    for path in [&path, &smooth] {
        assert_eq!(path.points.last(), Some(&[0.0, 0.0]));
        assert!(path.points.windows(2).all(|pair| past_the_wall(pair[0], pair[1])));
    }
    assert!(smooth.points.len() < path.points.len() && smooth.cost < path.cost);
    assert_close(smooth.cost, smooth.length);
}

#[test]
fn a_link_far_cheaper_than_its_length_is_taken_when_it_pays() {
    let positions: Vec<[f32; 2]> = (0..100).map(|x| [x as f32, 0.0]).collect();
    let mut road = chain(&positions);
    let all = ids(&road);
    road.add_link(Link { cost: Some(1.0), ..Link::new(all[0], all[99]) }).unwrap();
    for _ in 0..2 {
        let path = road.find_path([10.0, 0.0], [90.5, 0.0]).unwrap();
        assert_close(path.cost, 19.5);
        assert_eq!(
            path.smoothed(&|_, _| true).points,
            [[10.0, 0.0], [0.0, 0.0], [99.0, 0.0], [90.5, 0.0]]
        );
        assert_close(road.find_path([40.0, 0.0], [60.0, 0.0]).unwrap().cost, 20.0);
        road.refresh();
    }
}

#[test]
fn a_one_way_link_is_never_walked_backwards() {
    let slide = graph(&[[0.0, 0.0], [10.0, 0.0]], [Link { one_way: true, ..Link::new(0, 1) }]);
    assert_eq!(slide.find_path([2.0, 0.0], [7.0, 0.0]).unwrap().cost, 5.0);
    assert_eq!(slide.find_path([7.0, 0.0], [2.0, 0.0]).unwrap().status, Status::Partial);
    assert_eq!(slide.find_path([10.0, 0.0], [0.0, 0.0]).unwrap().points, [[10.0, 0.0]]);
}

#[test]
fn every_link_and_waypoint_at_a_position_is_joined() {
    let row = [[0.0, 0.0], [10.0, 0.0], [20.0, 0.0], [30.0, 0.0]];
    let overlapping = graph(&row, [(0, 3), (0, 1), (1, 2), (2, 3)].map(|(a, b)| Link::new(a, b)));
    assert_eq!(overlapping.find_path([12.0, 0.0], [20.0, 0.0]).unwrap().cost, 8.0);
    let twins = graph(
        &[[0.0, 0.0], [0.0, 0.0], [10.0, 0.0], [0.0, 10.0]],
        [Link::new(0, 2), Link::new(1, 3)],
    );
    for goal in [[10.0, 0.0], [0.0, 10.0]] {
        assert_eq!(twins.find_path([0.0, 0.0], goal).unwrap().points, [[0.0, 0.0], goal]);
    }
}

#[test]
fn a_road_is_joined_midway() {
    let road = graph(&[[0.0, 0.0], [10.0, 0.0]], [costing(0, 1, 5.0)]);
    assert_eq!(road.find_path([3.0, 0.0], [5.0, 0.0]).unwrap().cost, 1.0);
}

#[test]
fn a_partial_path_ends_at_the_nearest_point_of_a_link() {
    let places = [[0.0, 0.0], [100.0, 0.0], [50.0, 5.0], [50.0, 15.0], [0.0, -9.0]];
    let apart = graph(&places, [(0, 1), (2, 3), (4, 0)].map(|(a, b)| Link::new(a, b)));
    for (from, cost) in [([48.0, 0.0], 2.0), ([0.0, -9.0], 59.0)] {
        let path = apart.find_path(from, [50.0, 15.0]).unwrap();
        assert_eq!(
            (path.status, path.points.last(), path.cost),
            (Status::Partial, Some(&[50.0, 0.0]), cost)
        );
    }
}

#[test]
fn with_sight_a_stray_waypoint_captures_nobody() {
    let stray = graph(&[[2.0, 0.0], [12.0, 0.0], [5.0, 3.0], [90.0, 90.0]], [Link::new(0, 1)]);
    let query = GraphQuery { sight: Some(&past_the_wall), ..GraphQuery::default() };
    for (from, to) in [([5.0, 2.9], [12.0, 0.0]), ([89.0, 89.0], [11.0, 1.0])] {
        assert_eq!(
            GraphSearch::new().find_path(&stray, from, to, &query).unwrap().status,
            Status::Complete
        );
    }
}

#[test]
fn a_start_that_sees_no_waypoint_stays_put() {
    let (road, mut search) = (chain(&[[2.0, 0.0], [12.0, 0.0]]), GraphSearch::new());
    let query = GraphQuery { sight: Some(&past_the_wall), ..GraphQuery::default() };
    let path = search.find_path(&road, [0.0, 0.0], [5.0, 0.0], &query).unwrap();
    assert_eq!((path.status, &path.points[..]), (Status::Partial, &[[0.0, 0.0]][..]));
    let walled = GraphQuery { sight: Some(&|_, _| false), ..query };
    assert_eq!(
        search.find_path(&road, [0.0, 0.0], [5.0, 0.0], &walled).unwrap_err().kind(),
        ErrorKind::Blocked
    );
}

#[test]
fn a_suspended_search_sees_an_edit() {
    let mut road = chain(&(0..50).map(|x| [x as f32, 0.0]).collect::<Vec<_>>());
    let (all, mut search) = (ids(&road), GraphSearch::new());
    search.begin(&road, all[0], all[49], &GraphQuery::default()).unwrap();
    assert_eq!(search.resume(&road, 20).unwrap().status, Status::OutOfBudget);
    road.remove_waypoint(all[5]).unwrap();
    assert_eq!(search.resume(&road, 100).unwrap().waypoints, all[..5]);
    road.remove_waypoint(all[49]).unwrap();
    assert_eq!(search.resume(&road, 100).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn names_tags_islands_and_dead_ends() {
    let waypoints = ["gate", "well", "keep", "pit", "rock"].into_iter().zip(0_u8..);
    let waypoints = waypoints.map(|(name, x)| {
        Waypoint::at([x.into(), 0.0]).named(name).tagged(["even", "odd"][usize::from(x % 2)])
    });
    let mut graph = Graph::from_parts(
        waypoints,
        [Link::new(0, 1), Link::new(1, 2), Link { one_way: true, ..Link::new(2, 3) }],
    )
    .unwrap();
    let all = ids(&graph);
    assert_eq!(graph.named("keep"), Some(all[2]));
    assert_eq!(graph.tagged("odd").collect::<Vec<_>>(), [all[1], all[3]]);
    assert_eq!(graph.islands(), [&all[..4], &all[4..]]);
    assert!(graph.is_reachable(all[0], all[1]) && !graph.is_reachable(all[0], all[4]));
    assert_eq!(graph.dead_ends().collect::<Vec<_>>(), [all[0], all[3]]);
    graph.remove_waypoint(all[2]).unwrap();
    assert_eq!((graph.named("keep"), graph.island_count()), (None, 3));
}

#[test]
fn bad_input_is_named() {
    let message = |waypoints: Vec<Waypoint<2>>, links: Vec<Link<usize>>| {
        Graph::from_parts(waypoints, links).unwrap_err().to_string()
    };
    let here = || Waypoint::at([0.0, 0.0]);
    assert!(
        message(vec![here(), Waypoint::at([f32::NAN, 0.0])], vec![])
            .starts_with("waypoint 1: the position")
    );
    assert!(
        message(vec![here().named("a"), here().named("a")], vec![]).contains("already named \"a\"")
    );
    assert_eq!(message(vec![here()], vec![Link::new(0, 3)]), "link 0: there is no waypoint 3");
    assert!(message(vec![here()], vec![costing(0, 0, -1.0)]).starts_with("link 0: the cost is -1"));
    let mut graph = chain(&[[0.0, 0.0], [1.0, 0.0]]);
    let gone = ids(&graph)[0];
    graph.remove_waypoint(gone).unwrap();
    let new = graph.add_waypoint(here()).unwrap();
    assert_eq!(graph.add_link(Link::new(new, gone)).unwrap_err().kind(), ErrorKind::Stale);
    assert_eq!(graph.find_path(new, gone).unwrap_err().kind(), ErrorKind::Stale);
    assert!(graph.find_path([f32::INFINITY, 0.0], new).is_err());
    assert!(graph.link_within(f32::NAN, &|_, _| true, Linking::default()).is_err());
    assert_eq!(
        Graph::new().find_path([0.0, 0.0], [1.0, 1.0]).unwrap_err().kind(),
        ErrorKind::Blocked
    );
}

#[test]
fn after_an_edit_the_ends_look_anew_for_further_waypoints() {
    // A wall at x = 50 rises to y = 10, and the links near the two ends lead nowhere.
    let sight = |a: [f32; 2], b: [f32; 2]| (a[0] < 50.0) == (b[0] < 50.0) || a[1].max(b[1]) > 10.0;
    let spots = [[0.0, 1.0], [1.0, 1.0], [99.0, 1.0], [100.0, 1.0], [50.0, 40.0]];
    let links = [Link::new(0, 1), Link::new(2, 3)];
    let mut graph = Graph::from_parts(spots.map(Waypoint::at), links).unwrap();
    let (from, to, mut search) = ([0.0, 0.0], [100.0, 0.0], GraphSearch::new());
    let query = GraphQuery { sight: Some(&sight), ..GraphQuery::default() };
    search.begin(&graph, from, to, &query).unwrap();
    let mut assert_passes = |graph: &Graph<2>, bend| {
        assert_eq!(search.resume_with(graph, u64::MAX, &query).unwrap().points, [from, bend, to]);
    };
    assert_passes(&graph, [50.0, 40.0]);
    let nearer = graph.add_waypoint(Waypoint::at([50.0, 20.0])).unwrap();
    assert_passes(&graph, [50.0, 20.0]);
    graph.remove_waypoint(nearer).unwrap();
    assert_passes(&graph, [50.0, 40.0]);
}

#[test]
fn smoothing_never_runs_along_a_link_that_the_path_went_round() {
    let ring = [[2.0, 2.0], [20.0, 2.0], [20.0, 10.0], [2.0, 10.0]];
    let (one_way, dear) = (Link { one_way: true, ..Link::new(0, 1) }, costing(0, 1, 900.0));
    let (shut, muddy) =
        (Link { enabled: false, ..Link::new(0, 1) }, Link { kind: 1, ..Link::new(0, 1) });
    let [exact, beside] = [[[20.0, 2.0], [2.0, 2.0]], [[19.96, 2.05], [2.04, 2.05]]];
    let cases =
        [one_way, dear, shut, muddy].into_iter().flat_map(|link| [(link, exact), (link, beside)]);
    for (link, [from, to]) in cases.chain([(one_way, [[15.0, 2.0], [5.0, 2.0]])]) {
        let mut graph = graph(&ring, [link, Link::new(1, 2), Link::new(2, 3), Link::new(3, 0)]);
        graph.set_cost(1, 50.0).unwrap();
        let (path, open) = (graph.find_path(from, to).unwrap(), |_, _| true);
        let smooth = path.smoothed(&open);
        assert!(smooth.cost < path.cost);
        for path in [&smooth, &smooth.smoothed(&open)] {
            let is_against =
                |leg: &[[f32; 2]]| leg[0][1] + leg[1][1] < 4.2 && leg[1][0] < leg[0][0] - 1.0;
            assert!(!path.points.windows(2).any(is_against), "{:?}", path.points);
        }
    }
}

#[test]
fn a_goal_that_sees_no_waypoint_is_approached_by_any_that_the_start_sees() {
    let places = [[0.0, 0.0], [-1.0, 0.0], [-90.0, 0.0], [-91.0, 0.0]];
    let apart = graph(&places, [Link::new(0, 1), Link::new(2, 3)]);
    let query = GraphQuery { sight: Some(&past_the_wall), ..GraphQuery::default() };
    let mut search = GraphSearch::new();
    let path = search.find_path(&apart, [-90.0, 1.0], [2.0, 0.0], &query).unwrap();
    assert_eq!((path.status, path.points.last()), (Status::Partial, Some(&[0.0, 0.0])));
}
