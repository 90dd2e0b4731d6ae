//! What a build promises: its limits, its progress, and the same result everywhere.

use crate::maps::*;
use std::{cell::RefCell, ops::ControlFlow};
use wayfare::{
    ErrorKind,
    grid::{Grid, GridQuery, Moves},
    navmesh::NavMesh,
};

on_every_map!(
    spares_budgeted_searches,
    keeps_to_its_memory,
    reports_and_can_be_cancelled,
    is_the_same_on_any_threads,
    gives_tables
);

fn spares_budgeted_searches(plain: impl Indexable) {
    let indexed = plain.indexed();
    let [searched, looked_up] = compare([&plain, &indexed], 100);
    assert!(indexed.is_fresh() && !plain.is_fresh());
    // Between near ends, a search is still the faster way.
    assert!(5 * looked_up < searched, "{looked_up} steps against {searched}");
}

fn keeps_to_its_memory(plain: impl Indexable) {
    let build = |memory| plain.build(memory, |_| ControlFlow::Continue(())).unwrap();
    let whole = build(None).memory_bytes();
    let sizes = [0, whole / 8, whole / 2, whole * 9 / 10].map(|memory| {
        let (index, mut map) = (build(Some(memory)), plain.clone());
        let size = index.memory_bytes();
        assert!(size <= memory);
        map.set(index).unwrap();
        compare([&plain, &map], 40);
        size
    });
    assert!(sizes[0] == 0 && sizes[3] > 0, "{sizes:?}");
}

fn reports_and_can_be_cancelled(map: impl Indexable) {
    let reports = RefCell::new(Vec::new());
    let watch = |progress| {
        reports.borrow_mut().push(progress);
        ControlFlow::Continue(())
    };
    map.build(None, watch).unwrap();
    let reports = reports.take();
    let last = reports[reports.len() - 1];
    assert!(reports.len() > 10 && reports[0].done > 0 && last.done == last.total);
    assert!(reports.is_sorted_by_key(|progress| progress.done));
    for stop in [1, last.total / 2, last.total] {
        let watch = |now: wayfare::Progress| {
            if now.done < stop { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        assert_eq!(map.build(None, watch).unwrap_err().kind(), ErrorKind::Cancelled);
    }
}

fn is_the_same_on_any_threads(map: impl Indexable) {
    for memory in [None, Some(200_000)] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let index = pool.install(|| map.build(memory, |_| ControlFlow::Continue(())));
            let mut map = map.clone();
            map.set(index.unwrap()).unwrap();
            map.bytes()
        });
        assert!(one == three);
    }
}

fn gives_tables(mut plain: impl Indexable) {
    let mut rng = fastrand::Rng::with_seed(1);
    let [from, mut to] =
        [5, 40].map(|count| (0..count).map(|_| any_point(&mut rng)).collect::<Vec<_>>());
    // Shuts the first room off.
    (0..6)
        .for_each(|along| _ = [[5.0, along as f32], [along as f32, 5.0]].map(|at| plain.block(at)));
    to.extend([from[0], [1.0, 1.0]]);
    for map in [&plain, &plain.indexed()] {
        let table = map.table(&from, &to).unwrap();
        let pairs = from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to)));
        assert!(table.len() == 5 * 42 && table[40] == 0.0 && table[41] == f64::INFINITY);
        assert!(
            pairs
                .zip(table)
                .all(|((from, to), cost)| is_close(cost, plain.walk(from, to).unwrap().0))
        );
        assert_eq!((map.table(&from, &[]), map.table(&[], &to)), (Ok(vec![]), Ok(vec![])));
    }
}

#[test]
fn an_index_of_another_map_is_refused() {
    let index = grid(false).indexed().index().unwrap().clone();
    let flat = mesh().indexed().index().unwrap().clone();
    let solid = NavMesh::<3>::from_tile(&Default::default());
    let refusals = [
        Grid::new(48, 48, Moves::Four).unwrap().set_index(index.clone()),
        Grid::new(48, 47, Moves::Eight).unwrap().set_index(index.clone()),
        graph().set_index(index.clone()),
        mesh().set_index(index),
        solid.and_then(|mut mesh| mesh.set_index(flat)),
    ];
    assert!(
        refusals.iter().all(|refusal| refusal.as_ref().unwrap_err().to_string().contains("index")),
        "{refusals:?}"
    );
}

#[test]
fn empty_maps_can_be_precomputed() {
    let mut grids = [0, 255].map(|kind| Grid::from_kinds(1, 1, Moves::Eight, &[kind]).unwrap());
    grids.iter_mut().for_each(Grid::precompute);
    assert_eq!(grids[0].distance([0, 0], [0, 0]), Ok(0.0));
    let mut graph = wayfare::waypoints::Graph::<3>::new();
    let mut mesh =
        NavMesh::<2>::from_sectors(&[wayfare::navmesh::AgentSize::with_radius(0.5)], &[]).unwrap();
    graph.precompute();
    mesh.precompute();
    assert!(grids[1].is_index_fresh() && graph.is_index_fresh() && mesh.is_index_fresh());
}

#[test]
fn a_table_with_a_bad_end_or_too_many_is_refused() {
    let (grid, query) = (grid(false), GridQuery::default());
    let kind = |from: &[_], to: &[_]| grid.distances(from, to, &query).unwrap_err().kind();
    assert_eq!(kind(&[[0, 0], [5, 5]], &[[1, 1]]), ErrorKind::Blocked);
    assert_eq!(kind(&[[0, 0]], &[[1, 1], [48, 0]]), ErrorKind::OffMap);
    assert_eq!(kind(&vec![[0, 0]; 1 << 14], &vec![[0, 0]; 1 << 14]), ErrorKind::TooLarge);
}
