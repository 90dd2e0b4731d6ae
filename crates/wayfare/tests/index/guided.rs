//! Searches on a graph that its index only guides, also when the graph changes under them.

use crate::maps::{SIDE, graph, is_close};
use wayfare::{
    Filter, LinkId, Status,
    waypoints::{Graph, GraphQuery, GraphSearch, Link, Waypoint, WaypointId},
};

fn add(graph: &mut Graph<2>, position: [f32; 2]) -> WaypointId {
    graph.add_waypoint(Waypoint::at(position)).unwrap()
}

/// A way of three links that strays to one side. Gives the last two.
fn way(graph: &mut Graph<2>, [from, to]: [WaypointId; 2], aside: f32) -> [LinkId; 2] {
    let [near, far] = [-25.0, -75.0].map(|x| add(graph, [x, aside]));
    let [_, middle, last] = [[from, near], [near, far], [far, to]]
        .map(|[from, to]| graph.add_link(Link::new(from, to)).unwrap());
    [middle, last]
}

fn alter(graph: &mut Graph<2>, id: LinkId, alter: impl Fn(Link) -> Link) {
    graph.set_link(id, alter(*graph.link(id).unwrap())).unwrap();
}

#[track_caller]
fn assert_resumes_rightly(
    graph: &mut Graph<2>,
    [from, to]: [WaypointId; 2],
    filter: &Filter,
    edit: impl FnOnce(&mut Graph<2>),
) {
    let (mut search, query) = (GraphSearch::new(), GraphQuery { filter, sight: None });
    search.begin(graph, from, to, &query).unwrap();
    assert_eq!(search.resume(graph, 1).unwrap().status, Status::OutOfBudget);
    edit(graph);
    let found = search.resume(graph, u64::MAX).unwrap().cost;
    graph.clear_index();
    let expected = search.find_path(graph, from, to, &query).unwrap().cost;
    assert!(is_close(found, expected), "{found} is not {expected}");
}

fn waypoint(graph: &Graph<2>, [x, y]: [i32; 2]) -> WaypointId {
    graph.waypoints().nth((y * SIDE + x) as usize).unwrap().0
}

#[test]
fn a_goal_out_of_reach_has_each_waypoint_expanded_about_once() {
    let mut graph = graph();
    let (start, goal) = (waypoint(&graph, [2, 2]), add(&mut graph, [200.0, 200.0]));
    let cut = graph.add_link(Link::new(start, waypoint(&graph, [3, 3]))).unwrap();
    graph.precompute();
    graph.remove_link(cut).unwrap();
    let mut search = GraphSearch::new();
    search.begin(&graph, start, goal, &GraphQuery::default()).unwrap();
    let steps = 3 * (SIDE * SIDE) as u64;
    assert_eq!(search.resume(&graph, steps).unwrap().status, Status::Partial);
}

#[test]
fn a_cheapened_way_counts_once_the_indexed_one_is_shut() {
    let mut graph = graph();
    let ends = [waypoint(&graph, [2, 2]), add(&mut graph, [-100.0, 0.0])];
    let [best, second, third] = [0.0, -5.0, -45.0].map(|aside| way(&mut graph, ends, aside));
    alter(&mut graph, best[0], |link| Link { kind: 1, ..link });
    alter(&mut graph, second[0], |link| Link { cost: Some(130.0), ..link });
    alter(&mut graph, third[0], |link| Link { cost: Some(400.0), ..link });
    graph.refresh();
    graph.precompute();
    graph.set_cost(1, 1.2).unwrap();
    alter(&mut graph, third[0], |link| Link { cost: None, ..link });
    let shut = |graph: &mut Graph<2>| graph.enable_link(best[1], false).unwrap();
    assert_resumes_rightly(&mut graph, ends, &Filter::new(), shut);
}

#[test]
fn the_only_link_to_the_goal_may_change_under_a_search() {
    let mut graph = Graph::new();
    let [start, last, goal] = [0.0, -100.0, -105.0].map(|x| add(&mut graph, [x, 0.0]));
    let [straight, _] = [0.0, -25.0].map(|aside| way(&mut graph, [start, last], aside));
    alter(&mut graph, straight[0], |link| Link { kind: 1, ..link });
    let only = graph.add_link(Link { cost: Some(500.0), ..Link::new(last, goal) }).unwrap();
    graph.set_cost(1, 3.0).unwrap();
    graph.refresh();
    let cheapen = |graph: &mut Graph<2>| alter(graph, only, |link| Link { cost: None, ..link });
    assert_resumes_rightly(&mut graph, [start, goal], &Filter::new(), cheapen);
}

#[test]
fn an_index_at_new_prices_may_replace_the_guide() {
    let mut graph = graph();
    for id in graph.links().map(|link| link.0).step_by(7).collect::<Vec<_>>() {
        alter(&mut graph, id, |link| Link { kind: 1, ..link });
    }
    graph.precompute();
    [0, 1].into_iter().for_each(|kind| graph.set_cost(kind, 4.0).unwrap());
    let ends = [[2, 2], [44, 39]].map(|cell| waypoint(&graph, cell));
    assert_resumes_rightly(&mut graph, ends, &Filter::new().forbid(1), Graph::precompute);
}
