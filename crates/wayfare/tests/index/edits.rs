//! An index stays exact through edits, and keeps the speed that still holds.

use crate::{
    maps::*,
    plain_shapes::{self, convex_shape, room, scatter, seeds, with_area},
};
use fastrand::Rng;
use std::ops::ControlFlow;
use wayfare::{
    Filter, Footprint,
    grid::{Grid, Moves},
    navmesh::{Link, NavMesh, NavQuery, NavSearch},
};

on_every_map!(
    a_closing_costs_little_and_its_undoing_nothing,
    an_opening_matters_only_near_it,
    is_handed_to_a_map_that_has_moved_on
);

/// A door near the middle.
const DOOR: Point = [23.0, 18.0];

fn a_closing_costs_little_and_its_undoing_nothing<M: Indexable>(mut plain: M) {
    let mut indexed = plain.indexed();
    let [_, fresh] = compare([&plain, &indexed], 200);
    let blocks = [&mut plain, &mut indexed].map(|map| map.block(DOOR));
    let [searched, stale] = compare([&plain, &indexed], 200);
    assert!(
        !indexed.is_fresh() && fresh < stale && 2 * stale < searched,
        "{fresh} {stale} {searched}"
    );
    [&mut plain, &mut indexed].into_iter().zip(blocks).for_each(|(map, block)| map.unblock(block));
    assert!(indexed.is_fresh());
    assert_eq!(compare([&plain, &indexed], 200)[1], fresh);
}

fn an_opening_matters_only_near_it<M: Indexable>(mut plain: M) {
    for (at, most) in [([2.0, 45.0], 0.3), (DOOR, 1.0)] {
        let mut indexed = plain.clone();
        let block = indexed.block(at);
        indexed = indexed.indexed();
        indexed.unblock(block);
        let block = plain.block(at);
        plain.unblock(block);
        let [searched, stale] = compare([&plain, &indexed], 200);
        assert!(
            !indexed.is_fresh() && (stale as f64) < most * searched as f64,
            "{stale} {searched}"
        );
    }
}

fn is_handed_to_a_map_that_has_moved_on<M: Indexable>(mut map: M) {
    let (mut rng, first) = (Rng::with_seed(3), map.block(DOOR));
    let snapshot = map.clone();
    let index = std::thread::scope(|scope| {
        let builder = scope.spawn(|| snapshot.build(None, |_| ControlFlow::Continue(())));
        map.unblock(first);
        (0..8).for_each(|_| _ = map.block(any_point(&mut rng)));
        builder.join().unwrap().unwrap()
    });
    for edits in [0, 600] {
        for _ in 0..edits {
            let block = map.block([8.0, 8.0]);
            map.unblock(block);
        }
        let mut live = map.clone();
        live.set(index.clone()).unwrap();
        compare([&map, &live], 100);
    }
}

#[test]
fn an_obstacle_that_roams_a_mesh_leaves_no_trail() {
    let [moved, placed] = [0, 47].map(|first| {
        let mut mesh = mesh().indexed();
        let id = mesh.block([first as f32; 2]);
        (first..=47).for_each(|step| {
            mesh.move_obstacle(id, Footprint::circle([step as f32; 2], 0.7)).unwrap()
        });
        compare([&mesh, &mesh], 200)[0]
    });
    assert!(moved <= 2 * placed + 200, "{moved} {placed}");
}

/// New walls make paths leave the old corners in directions that were never taut.
#[test]
fn a_grid_agrees_with_its_search_among_long_new_walls() {
    for seed in seeds(30) {
        let mut rng = Rng::with_seed(seed);
        let moves = [Moves::Eight, Moves::Eight, Moves::Four][seed as usize % 3];
        let (mut plain, mut indexed) = (Grid::new(64, 64, moves).unwrap(), None::<Grid>);
        for count in 0..26 {
            if count == 16 {
                indexed.insert(plain.clone()).precompute();
            }
            let mut size = [rng.u8(4..30), rng.u8(1..3)].map(f32::from);
            rng.shuffle(&mut size);
            let wall = Footprint::rectangle([(); 2].map(|()| rng.f32() * 64.0), size, 0.0);
            for grid in indexed.iter_mut().chain([&mut plain]) {
                grid.add_obstacle(wall.clone()).unwrap();
            }
        }
        let indexed = indexed.unwrap();
        for _ in 0..600 {
            let [from, to] = [(); 2].map(|()| [(); 2].map(|()| rng.i32(0..64)));
            let [found, expected] = [&indexed, &plain].map(|grid| grid.distance(from, to).ok());
            let is_alike = found == expected || is_close(found.unwrap(), expected.unwrap());
            assert!(is_alike, "seed {seed}, {from:?} to {to:?}: {found:?} is not {expected:?}");
        }
    }
}

#[test]
fn a_link_that_is_edited_while_an_obstacle_covers_it_is_not_forgotten() {
    let (link, ends) =
        (Link { cost: Some(1.0), ..Link::new([3.0; 2], [45.0; 2]) }, [[4.0; 2], [44.0; 2]]);
    for is_there_first in [true, false] {
        let mut mesh = mesh();
        let id = is_there_first.then(|| mesh.add_link(link).unwrap());
        mesh.precompute();
        let cover = mesh.add_obstacle(Footprint::circle([3.0; 2], 6.0)).unwrap();
        match id {
            Some(id) => mesh.remove_link(id).unwrap(),
            None => _ = mesh.add_link(link).unwrap(),
        }
        mesh.remove_obstacle(cover).unwrap();
        assert!(!mesh.is_index_fresh());
        assert_eq!(mesh.find_path(ends[0], ends[1]).unwrap().links.is_empty(), is_there_first);
    }
}

fn edit(rng: &mut Rng, mesh: &mut NavMesh<2>, size: f32) {
    let mut point = || [(); 2].map(|()| rng.f32() * size);
    let (at, other) = (point(), point());
    let shape = match rng.bool() {
        true => Footprint::circle(at, 0.2 + rng.f32()),
        false => Footprint::polygon(convex_shape(rng, size as i32)),
    };
    let obstacle = rng.choice(mesh.obstacles().map(|entry| entry.0).collect::<Vec<_>>());
    let area = rng.choice(mesh.areas().map(|entry| entry.0).collect::<Vec<_>>());
    let link = rng.choice(mesh.links().map(|entry| entry.0).collect::<Vec<_>>());
    let cost = rng.bool().then(|| rng.f32() * size);
    let new_link =
        Link { cost, one_way: rng.bool(), kind: rng.bool().then_some(2), ..Link::new(at, other) };
    match (rng.u8(..12), obstacle, area, link) {
        (0..3, Some(id), ..) => mesh.remove_obstacle(id),
        (3..5, Some(id), ..) => mesh.move_obstacle(id, shape),
        (5, _, Some(id), _) => mesh.remove_area(id),
        (5, ..) => mesh.add_area(shape, 1).map(drop),
        (6, .., Some(id)) => mesh.enable_link(id, rng.bool()),
        (7, ..) if rng.bool() => mesh.add_link(new_link).map(drop),
        (8, ..) if rng.bool() => mesh.set_cost(rng.u8(..3), [0.5, 1.0, 1.0, 2.0][rng.usize(..4)]),
        _ => mesh.add_obstacle(shape).map(drop),
    }
    .unwrap();
}

/// The mesh's own search is checked against brute force by the navmesh tests.
#[test]
fn a_mesh_agrees_with_its_search_through_random_edits() {
    let filters = [Filter::new(), Filter::new(), Filter::new().forbid(1), Filter::new().forbid(2)];
    let mut looked_up = 0;
    // The last has a goal just where two obstacles touch.
    for seed in seeds(60).chain([354]) {
        let (mut rng, size, obstacles) = scatter(seed);
        let level =
            with_area(room(size, size, obstacles), convex_shape(&mut rng, size as i32), 1.0);
        let (mut mesh, mut search) =
            (plain_shapes::mesh(&level, [0.0, 0.3][seed as usize % 2]), NavSearch::new());
        for round in 0..12 {
            (0..rng.u8(1..4)).for_each(|_| edit(&mut rng, &mut mesh, size));
            if round % 5 == 1 {
                mesh.precompute();
            } else if round == 9 {
                mesh = NavMesh::load(&mesh.bytes()).unwrap();
            }
            let mut plain = mesh.clone();
            plain.clear_index();
            // Mixed prices are only searched to within 1%.
            let tolerance =
                if (0..2).all(|kind| mesh.cost(kind) == mesh.cost(0)) { 1e-4 } else { 0.01 };
            for _ in 0..12 {
                let [from, to] = [(); 2].map(|()| [(); 2].map(|()| rng.f32() * size));
                let query = NavQuery { filter: &filters[rng.usize(..4)], ..NavQuery::default() };
                let Ok(expected) = search.find_path(&plain, from, to, &query).cloned() else {
                    assert!(search.find_path(&mesh, from, to, &query).is_err(), "seed {seed}");
                    continue;
                };
                search.begin(&mesh, from, to, &query).unwrap();
                looked_up += usize::from(search.path().points.len() > 2);
                let found = search.resume(&mesh, u64::MAX).unwrap();
                let is_alike = found.status == expected.status
                    && (found.cost - expected.cost).abs() <= tolerance * (1.0 + expected.cost);
                assert!(is_alike, "seed {seed}, round {round}: {found:?} is not {expected:?}");
            }
        }
    }
    assert!(looked_up > 500, "{looked_up}");
}
