//! Snapping, budgets and batches.

use crate::shapes::*;
use wayfare::{ErrorKind, Filter, Status, navmesh::*};

/// A level with obstacles, terrain and a link.
pub fn busy(seed: u64) -> NavMesh<2> {
    let (mut rng, size, mut obstacles) = scatter(seed);
    obstacles.truncate(size as usize);
    let mut level = room(size, size, obstacles);
    for cost in [4.0, 0.5] {
        level = with_area(level, convex_shape(&mut rng, size as i32), cost);
    }
    level.links.push(Link {
        cost: Some(2.0),
        tag: seed,
        ..Link::new([1.0, 1.0], [size - 1.0, 2.0])
    });
    NavMesh::from_level(&level, &[0.0, 0.2]).unwrap()
}

pub fn random_ends<const D: usize>(mesh: &NavMesh<D>, count: u64) -> Vec<([f32; D], [f32; D])> {
    let mut surface = mesh.surface();
    let mut point = |seed| surface.random_point(seed).unwrap().point();
    (0..count).map(|index| (point(2 * index), point(2 * index + 1))).collect()
}

#[test]
fn budgets_and_batches_give_the_same_paths() {
    let mut search = NavSearch::new();
    for seed in seeds(12) {
        let mesh = busy(seed);
        let filter = if seed % 2 == 0 { Filter::new() } else { Filter::new().forbid(1) };
        let query = NavQuery {
            filter: &filter,
            size: seed as usize / 2 % 2,
            snap: Some(f32::INFINITY),
            ..NavQuery::default()
        };
        let ends = random_ends(&mesh, 10);
        for (&(from, to), whole) in ends.iter().zip(mesh.find_paths(&ends, &query)) {
            search.begin(&mesh, from, to, &query).unwrap();
            while search.resume(&mesh, 3).unwrap().status == Status::OutOfBudget {}
            assert_eq!(search.resume(&mesh, 0).unwrap(), &whole.unwrap());
        }
    }
}

#[test]
fn the_nearest_of_many_goals_is_the_cheapest_of_their_own_paths() {
    let (mut search, query) = (NavSearch::new(), NavQuery::default());
    for seed in seeds(24) {
        let mut mesh = busy(seed);
        // One price, so that costs are exact.
        [1, 2].into_iter().for_each(|kind| mesh.set_cost(kind, 1.0).unwrap());
        let (starts, goals): (Vec<_>, Vec<_>) = random_ends(&mesh, 6).into_iter().unzip();
        for from in starts {
            search.begin_nearest(&mesh, from, &goals, &query).unwrap();
            search.resume(&mesh, 2).unwrap();
            mesh.add_link(Link::new(goals[0], goals[1])).unwrap();
            while search.resume(&mesh, 2).unwrap().status == Status::OutOfBudget {}
            let sliced = search.resume(&mesh, 0).unwrap().clone();
            let path = search.find_nearest(&mesh, from, &goals, &query).unwrap();
            assert_eq!(path, &sliced);
            let costs = goals.iter().map(|&to| mesh.distance(from, to).unwrap());
            match costs.fold(f64::INFINITY, f64::min) {
                f64::INFINITY => assert_eq!(path.status, Status::Partial),
                least => assert_near(path.cost, least, 1e-9),
            }
        }
    }
}

#[test]
fn a_search_for_the_nearest_outlasts_a_covered_start_and_a_rollback() {
    let open = mesh(&room(40.0, 40.0, vec![rectangle([12.0, 13.0], [0.0, 38.0])]), 0.0);
    let (mut covered, mut search, query) = (open.clone(), NavSearch::new(), NavQuery::default());
    covered.add_obstacle(wayfare::Footprint::circle([10.0, 2.0], 20.0)).unwrap();
    assert!(
        search.begin_nearest(&covered, [10.0, 2.0], &[[14.0, 2.0], [2.0, 2.0]], &query).is_err()
    );
    for _ in 0..2 {
        assert_eq!(search.resume(&open, u64::MAX).unwrap().cost, 8.0);
        assert!(search.resume(&covered, u64::MAX).is_err());
    }
}

#[test]
fn with_no_goal_in_reach_the_path_leads_towards_the_nearest() {
    let mesh = mesh(&room(20.0, 20.0, vec![rectangle([9.0, 11.0], [0.0, 20.0])]), 0.0);
    let (mut search, query) = (NavSearch::new(), NavQuery::default());
    let path =
        search.find_nearest(&mesh, [2.0, 2.0], &[[18.0, 18.0], [15.0, 3.0]], &query).unwrap();
    assert_eq!((path.status, path.points[1]), (Status::Partial, [9.0, 3.0]));
    for goals in [&[][..], &[[3.0, 3.0], [f32::NAN, 0.0]]] {
        let error = search.find_nearest(&mesh, [2.0, 2.0], goals, &query).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
    }
}

#[test]
fn a_search_starts_again_on_a_mesh_that_has_changed() {
    let wall = |top| mesh(&room(20.0, 20.0, vec![rectangle([9.0, 11.0], [0.0, top])]), 0.5);
    let (low, high, mut search) = (wall(5.0), wall(15.0), NavSearch::new());
    assert!(search.resume(&low, 1).is_err());
    search.begin(&low, [2.0, 2.0], [18.0, 2.0], &NavQuery::default()).unwrap();
    assert_eq!(search.resume(&low, 1).unwrap().status, Status::OutOfBudget);
    let expected = high.find_path([2.0, 2.0], [18.0, 2.0]).unwrap();
    assert_eq!(search.resume(&high, u64::MAX).unwrap(), &expected);

    search.begin(&low, [2.0, 2.0], [18.0, 2.0], &NavQuery::default()).unwrap();
    let mut ever_changing = [&high, &low].into_iter().cycle().take(12);
    assert!(ever_changing.any(|mesh| search.resume(mesh, 1).unwrap().status == Status::Complete));
}

#[test]
fn ends_a_little_off_the_mesh_snap_to_it() {
    let mesh = mesh(&room(20.0, 20.0, vec![rectangle([8.0, 16.0], [8.0, 16.0])]), 0.5);
    let path = mesh.find_path([0.0, 0.0], [7.9, 10.0]).unwrap();
    assert_eq!((path.status, path.points), (Status::Complete, vec![[0.5, 0.5], [7.5, 10.0]]));
    let inside = mesh.find_path([1.0, 10.0], [10.0, 12.0]).unwrap();
    assert_eq!((inside.status, inside.points[1]), (Status::Partial, [7.5, 12.0]));
    let lenient = NavQuery { snap: Some(3.0), ..NavQuery::default() };
    assert_eq!(path_for(&mesh, [1.0, 10.0], [10.0, 12.0], lenient).status, Status::Complete);

    let error = mesh.find_path([-30.0, 4.0], [1.0, 1.0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OffMap);
    assert!(error.to_string().contains("nearest point is [0.5, 4.0]"), "{error}");
    assert_eq!(mesh.find_path([1.0, 1.0], [f32::NAN, 1.0]).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(mesh.find_path([1.0, 1.0], [1.0, 1.0]).unwrap().points, [[1.0, 1.0]; 2]);
}

#[test]
fn an_open_field_of_pillars_stays_exact_within_its_memory() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pillar = |index: u32| {
        let [x, y] =
            [index % 16, index / 16].map(|cell| cell as f32 * 10.0 + 1.0 + rng.f32() * 7.0);
        vec![[x, y], [x + 0.7, y], [x, y + 0.7]]
    };
    let pillars: Vec<_> = (0..256).map(pillar).collect();
    let mesh = mesh(&room(160.0, 160.0, pillars.clone()), 0.0);
    assert!(mesh.memory_bytes() <= 500 * mesh.surface().polygons().len());
    for (from, to) in random_ends(&mesh, 300) {
        let [there, back] = [(from, to), (to, from)].map(|(a, b)| mesh.find_path(a, b).unwrap());
        assert_near(there.cost, back.cost, 1e-9);
    }
    let oracle = crate::oracle::Room::new(160.0, &pillars);
    let paths =
        random_ends(&mesh, 60).into_iter().map(|(from, to)| mesh.find_path(from, to).unwrap());
    let path = paths.max_by_key(|path| path.points.len()).unwrap();
    let expected = oracle.shortest(path.points[0], path.points[path.points.len() - 1], &[]);
    assert!(path.points.len() > 3);
    assert_near(path.cost, expected.unwrap(), 1e-4);
}

#[test]
fn a_warm_search_and_surface_allocate_nothing() {
    fn check<const D: usize>(mesh: &NavMesh<D>, filter: &Filter) {
        let query = NavQuery { filter, snap: Some(f32::INFINITY), ..NavQuery::default() };
        let (ends, mut search) = (random_ends(mesh, 20), NavSearch::new());
        let mut surface = mesh.surface_for(&query).unwrap();
        let mut ask = || {
            for &(from, to) in &ends {
                search.find_path(mesh, from, to, &query).unwrap();
                let [start, goal] = [from, to].map(|end| surface.nearest(end).unwrap());
                _ = (
                    surface.raycast(start, to),
                    surface.slide(start, to),
                    surface.nearest_wall(start, 5.0),
                );
                _ = (
                    surface.is_reachable(start, goal),
                    surface.random_point(1),
                    surface.random_point_near(start, 4.0, 1),
                );
            }
        };
        ask();
        assert_eq!(allocation_counter::measure(ask).count_total, 0);
    }
    check(&busy(2), &Filter::new());
    check(&busy(3), &Filter::new().forbid(1));
    check(&crate::storeys::hills(), &Filter::new());
}

#[test]
fn a_level_of_very_many_points_is_cut_up_as_well() {
    let baffle = |i: u32| {
        rectangle(
            [3.0 * i as f32 + 2.0, 3.0 * i as f32 + 3.0],
            [(i % 2) as f32 * 2.0, (i % 2) as f32 * 2.0 + 4.0],
        )
    };
    let mesh = mesh(&room(15_002.0, 6.0, (0..5000).map(baffle).collect()), 0.0);
    assert_near(mesh.surface().area(), 15_002.0 * 6.0 - 5000.0 * 4.0, 1e-6);
    let path = mesh.find_path([2.0, 4.0], [15_000.0, 2.0]).unwrap();
    assert_near(path.length, 5000.0 + 4999.0 * 8_f64.sqrt(), 1e-6);
}

#[test]
fn a_goal_behind_a_wall_is_not_reached_from_this_side() {
    let block =
        |[x, y]: [f32; 2], [right, top]: [f32; 2]| vec![[x, y], [right, y], [right, top], [x, top]];
    let (wall, cupboard) = (block([9.9, 0.0], [10.1, 10.0]), block([11.0, 0.0], [13.0, 3.0]));
    let mesh = mesh(&room(20.0, 10.0, vec![wall, cupboard]), 0.5);
    let status = |goal: [f32; 2]| mesh.find_path([5.0, 2.0], goal).unwrap().status;
    assert_eq!(status([10.55, 2.0]), Status::Partial);
    assert_eq!([[9.9, 2.0], [9.9, 0.0], [10.0, -0.1]].map(status), [Status::Complete; 3]);
}
