//! Paths and lookups stay right through random edits.

use crate::oracle::*;
use wayfare::{
    Filter, Status,
    waypoints::{Graph, GraphPath, GraphQuery, GraphSearch, Waypoint},
};

fn edit<const D: usize>(rng: &mut fastrand::Rng, graph: &mut Graph<D>) {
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

fn check_paths<const D: usize>(rng: &mut fastrand::Rng, graph: &Graph<D>) {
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
        return assert!(search.find_path(graph, from, from, &query).is_err());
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
}

fn check_lookups<const D: usize>(rng: &mut fastrand::Rng, graph: &Graph<D>) {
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

fn stays_right<const D: usize>() {
    for seed in 0..120 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut graph = random_graph::<D>(&mut rng);
        let mut earlier = graph.clone();
        for _ in 0..12 {
            if seed % 3 > 0 && rng.bool() {
                let source = if rng.bool() { &earlier } else { &graph };
                graph.set_index(any_index(&mut rng, source)).unwrap();
            }
            earlier = graph.clone();
            check_paths(&mut rng, &graph);
            check_lookups(&mut rng, &graph);
            (0..[1, 2, 30][rng.usize(..3)]).for_each(|_| edit(&mut rng, &mut graph));
            if rng.u8(..3) == 0 {
                graph.refresh();
            }
        }
    }
}

#[test]
fn random_edits_in_2d() {
    stays_right::<2>();
}

#[test]
fn random_edits_in_3d() {
    stays_right::<3>();
}

#[test]
fn a_path_knows_whether_an_edit_touched_it() {
    let describe = |graph: &Graph<2>, path: &GraphPath<2>| {
        let waypoints: Vec<_> =
            path.waypoints.iter().map(|&id| graph.waypoint(id).ok().cloned()).collect();
        let links: Vec<_> = path.links.iter().map(|&id| graph.link(id).ok().copied()).collect();
        (waypoints, links, graph.cost(2))
    };
    let mut outcomes = [0; 2];
    for seed in 0..400 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut graph = random_graph::<2>(&mut rng);
        let path = graph.find_path(ids(&graph)[0], ids(&graph)[1]).unwrap();
        let before = describe(&graph, &path);
        edit(&mut rng, &mut graph);
        assert_eq!(graph.is_current(&path), describe(&graph, &path) == before);
        outcomes[usize::from(graph.is_current(&path))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 30));
}

#[test]
fn a_search_that_goes_on_through_edits_is_right_for_the_last_graph() {
    let mut outcomes = [0; 2];
    for seed in 0..1500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut graph, mut search) = (random_graph::<2>(&mut rng), GraphSearch::new());
        let (from, to) = (ids(&graph)[0], ids(&graph)[1]);
        if seed % 2 == 1 {
            graph.precompute();
            (0..20).for_each(|_| edit(&mut rng, &mut graph));
        }
        if search.begin(&graph, from, to, &GraphQuery::default()).is_err() {
            continue;
        }
        while let Ok(path) = search.resume(&graph, 2) {
            if path.status != Status::OutOfBudget {
                let prices = [Some(1.0), Some(1.0), Some(graph.cost(2).into())];
                let cheapest = dijkstra(&graph, from, prices).get(&to).copied();
                assert_eq!(path.status == Status::Complete, cheapest.is_some(), "seed {seed}");
                assert_close(path.cost, cheapest.unwrap_or(path.cost));
                break;
            }
            edit(&mut rng, &mut graph);
            outcomes[usize::from(search.is_current(&graph))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 300), "{outcomes:?}");
}

#[test]
fn budgets_batches_and_warm_scratch_give_the_same_paths() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut graph, query, mut search) =
            (random_graph::<2>(&mut rng), GraphQuery::default(), GraphSearch::new());
        let plain = graph.clone();
        if seed % 2 == 1 {
            graph.precompute();
        }
        let ends: Vec<([f32; 2], [f32; 2])> =
            (0..30).map(|_| (any_position(&mut rng), any_position(&mut rng))).collect();
        for (&(from, to), batched) in ends.iter().zip(graph.find_paths(&ends, &query)) {
            search.begin(&graph, from, to, &query).unwrap();
            while search.resume(&graph, 2).unwrap().status == Status::OutOfBudget {}
            let path = batched.unwrap();
            assert_close(path.cost, plain.find_path(from, to).unwrap().cost);
            assert_eq!(search.resume(&graph, 0), Ok(&path));
            assert!(
                path.points[0] == from
                    && (path.status == Status::Partial || path.points.last() == Some(&to))
            );
            assert_close(
                path.length,
                path.points.windows(2).map(|pair| distance(pair[0], pair[1])).sum(),
            );
        }
        let again = || {
            assert!(
                ends.iter().all(|&(from, to)| search.find_path(&graph, from, to, &query).is_ok())
            )
        };
        assert_eq!(allocation_counter::measure(again).count_total, 0);
    }
}
