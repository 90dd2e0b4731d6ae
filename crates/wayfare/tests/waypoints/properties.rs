//! Paths and lookups stay right through random edits.

use crate::{checks::*, oracle::*};
use wayfare::{
    Status,
    waypoints::{Graph, GraphPath, GraphQuery, GraphSearch},
};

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
