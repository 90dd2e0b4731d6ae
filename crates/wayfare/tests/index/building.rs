//! What a build promises: its limits, its progress, and the same result everywhere.

use crate::maps::*;
use std::{
    cell::{Cell, RefCell},
    ops::ControlFlow,
};
use wayfare::{
    ErrorKind, Progress,
    grid::{Grid, GridQuery, Moves, WALL},
    index::{Index, IndexSettings},
    navmesh::{Level, NavMesh},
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
        let watch = |now: Progress| {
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

/// How often a build reports, which it does for each corner that it reads and each round of
/// contraction, and the bytes of its index.
fn effort(
    build: impl Fn(&dyn Fn(Progress) -> ControlFlow<()>) -> wayfare::Result<Index>,
) -> [usize; 2] {
    let reports = Cell::new(0);
    let watch = |_| {
        reports.set(reports.get() + 1);
        ControlFlow::Continue(())
    };
    let bytes = build(&watch).unwrap().memory_bytes();
    [reports.get(), bytes]
}

#[test]
fn an_open_mesh_is_given_up_before_anything_is_built() {
    let mut rng = fastrand::Rng::with_seed(1);
    let square =
        |[x, y]: [f32; 2], side| vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side]];
    let obstacles = (0..90).map(|_| square([(); 2].map(|()| 120.0 * rng.f32()), 1.0)).collect();
    let level = Level { walkable: vec![square([0.0; 2], 120.0)], obstacles, ..Level::default() };
    let mesh = NavMesh::from_level(&level, &[0.5]).unwrap();
    assert_eq!(effort(|watch| mesh.build_index(&IndexSettings::default(), watch)), [1, 0]);
}

#[test]
fn hubs_that_will_not_fit_are_given_up_on_a_sample() {
    let mut rng = fastrand::Rng::with_seed(1);
    let kinds: Vec<u8> = (0..400 * 400).map(|_| [0, 0, 0, 0, 1, WALL][rng.usize(..6)]).collect();
    let mut grid = Grid::from_kinds(400, 400, Moves::Eight, &kinds).unwrap();
    grid.set_cost(1, 3.0).unwrap();
    let settings = IndexSettings { memory: Some(12_000_000) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let build = || assert!(effort(|watch| grid.build_index(&settings, watch))[1] > 0);
    let peak = pool.install(|| allocation_counter::measure(build).bytes_max);
    assert!(peak < 24_000_000, "{peak}");
}
