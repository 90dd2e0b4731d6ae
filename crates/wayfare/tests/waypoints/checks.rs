//! Random edits of a graph, and random queries that are checked against the oracle.

use super::oracle::*;
use wayfare::{
    Filter, Status,
    waypoints::{Graph, GraphQuery, GraphSearch, Waypoint},
};

pub fn edit<const D: usize>(rng: &mut fastrand::Rng, graph: &mut Graph<D>) {
    let (waypoints, link) = (ids(graph), rng.choice(graph.links()).map(|(id, _)| id));
    let [a, b] = [(); 2].map(|()| waypoints[rng.usize(..waypoints.len())]);
    let nudged = position(graph, a).map(|value| value + 6.0 * (rng.f32() - 0.5));
    match (rng.u8(..11), link) {
        (0, _) if waypoints.len() > 2 => graph.remove_waypoint(a),
        (1, _) => graph.move_waypoint(a, nudged),
        (2, _) => graph.move_waypoint(a, any_position::<D>(rng)),
        (3, _) => graph.enable_waypoint(a, rng.u8(..3) > 0),
        (4, Some(link)) => graph.remove_link(link),
        (5, Some(link)) => graph.enable_link(link, rng.bool()),
        (6, _) => graph.add_link(any_link(rng, a, b)).map(drop),
        (8, Some(link)) => graph.set_link(link, any_link(rng, a, b)),
        (7, _) => graph.set_cost(2, 0.5 + rng.f32()),
        _ => graph
            .add_waypoint(Waypoint::at(nudged))
            .and_then(|new| graph.add_link(any_link(rng, a, new)))
            .map(drop),
    }
    .unwrap();
}

/// Gives the number of queries.
pub fn check_paths<const D: usize>(rng: &mut fastrand::Rng, graph: &Graph<D>) -> u32 {
    let (filter, price) = match rng.u8(..3) {
        0 => (Filter::new(), Some(1.0)),
        1 => (Filter::new().with_cost(1, 0.25).unwrap(), Some(0.25)),
        _ => (Filter::new().forbid(1), None),
    };
    let (prices, query) = (
        [Some(1.0), price, Some(graph.cost(2).into())],
        GraphQuery { filter: &filter, sight: None },
    );
    let (all, mut search) = (ids(graph), GraphSearch::new());
    let from = *rng.choice(&all).unwrap();
    if !graph.waypoint(from).unwrap().enabled {
        assert!(search.find_path(graph, from, from, &query).is_err());
        return 1;
    }
    let costs = dijkstra(graph, from, prices);
    for _ in 0..10 {
        let goals: Vec<_> =
            (0..[1, 1, 5][rng.usize(..3)]).map(|_| *rng.choice(&all).unwrap()).collect();
        let cost = search.distance(graph, from, goals[0], &query).unwrap();
        assert_close(cost.min(1e30), costs.get(&goals[0]).copied().unwrap_or(1e30));
        let path = search.find_nearest(graph, from, &goals, &query).unwrap();
        match goals.iter().filter_map(|goal| costs.get(goal)).min_by(|a, b| a.total_cmp(b)) {
            Some(&cheapest) => {
                assert!(
                    path.status == Status::Complete
                        && goals.contains(path.waypoints.last().unwrap_or(&from))
                );
                assert_close(path.cost, cheapest);
                assert_close(
                    path.cost,
                    path.links
                        .iter()
                        .map(|&id| link_cost(graph, graph.link(id).unwrap(), prices).unwrap())
                        .sum(),
                );
            }
            None => {
                let gap = |point| distance(point, position(graph, goals[0]));
                let own_gap = gap(*path.points.last().unwrap());
                assert_eq!(path.status, Status::Partial);
                assert!(path.waypoints.iter().all(|id| costs[id] <= path.cost * 1.0001));
                assert!(
                    goals.len() > 1
                        || costs.keys().all(|&id| gap(position(graph, id)) >= own_gap - 1e-4)
                );
            }
        }
    }
    10
}

pub fn check_lookups<const D: usize>(rng: &mut fastrand::Rng, graph: &Graph<D>) {
    let (at, fence) = (any_position::<D>(rng), 100.0 * rng.f32());
    let sight = |a: [f32; D], b: [f32; D]| (a[0] < fence) == (b[0] < fence);
    let query = GraphQuery { sight: Some(&sight), ..GraphQuery::default() };
    let seen = graph.waypoints().filter(|(_, own)| own.enabled && sight(at, own.position));
    let nearest =
        seen.min_by(|a, b| distance(at, a.1.position).total_cmp(&distance(at, b.1.position)));
    assert_eq!(graph.nearest_waypoint(at, &query).unwrap(), nearest.map(|(id, _)| id));
    let gaps = graph.links().filter_map(|(_, link)| {
        let [a, b] = [link.from, link.to].map(|end| position(graph, end));
        link_cost(graph, link, [Some(1.0); 3]).filter(|&cost| cost >= 0.25 * distance(a, b))?;
        let along = |step: u16| {
            std::array::from_fn(|axis| a[axis] + (b[axis] - a[axis]) * f32::from(step) / 200.0)
        };
        (0..=200).map(|step| distance(at, along(step))).reduce(f64::min)
    });
    let found = graph
        .nearest_on_link(at, &GraphQuery::default())
        .unwrap()
        .map(|point| distance(at, point.position));
    let (found, sampled) = (found.unwrap_or(1e9), gaps.fold(1e9, f64::min));
    assert!(found <= sampled + 1e-4 && found >= sampled - 0.45, "{found} {sampled}");
}
