//! Worlds that change: the cases that others get wrong, snapshots, and what an edit has touched.

use crate::{
    oracle::{Convex, exact, gap},
    sectors::{floor, square},
    shapes::*,
};
use fastrand::Rng;
use std::sync::RwLock;
use wayfare::{ErrorKind, Filter, Footprint, ObstacleId, Status, navmesh::*};

fn block(x: [f32; 2], y: [f32; 2]) -> Footprint<2> {
    Footprint::polygon(rectangle(x, y))
}

/// A wall at x 19 to 21, with doors at y 8 to 12 and 28 to 32.
fn two_doors() -> NavMesh<2> {
    let walls = [[0.0, 8.0], [12.0, 28.0], [32.0, 40.0]].map(|y| rectangle([19.0, 21.0], y));
    mesh(&room(40.0, 40.0, walls.to_vec()), 0.5)
}

#[test]
fn a_thousand_obstacles_all_carve_and_leave_nothing_behind() {
    let (mut mesh, mut rng) = (floor(20, 0.5), Rng::with_seed(1));
    let original = outlines(&mesh);
    let disc = |_| ([(); 2].map(|()| rng.f32() * 220.0 - 10.0), 0.1 + rng.f32() * 1.5);
    let mut discs: Vec<(Point, f32)> = (0..999).map(disc).collect();
    discs.push(([100.0, 100.0], 25.0));
    let add = |&(center, radius): &(Point, f32)| {
        mesh.add_obstacle(Footprint::circle(center, radius)).unwrap()
    };
    let ids: Vec<ObstacleId> = discs.iter().map(add).collect();
    mesh.validate().unwrap();
    let surface = mesh.surface();
    for _ in 0..5000 {
        let point = [(); 2].map(|()| rng.f32() * 200.0);
        let beyond = |share: f64, margin: f64| {
            discs.iter().all(|&(center, radius)| {
                distance(point, center) >= f64::from(radius) * share + margin
            })
        };
        let is_on_mesh = surface.nearest(point).unwrap().point() == point;
        assert!(if is_on_mesh { beyond(1.0, 0.4999) } else { !beyond(1.02, 0.545) }, "{point:?}");
    }
    ids.into_iter().for_each(|id| mesh.remove_obstacle(id).unwrap());
    mesh.validate().unwrap();
    assert_eq!(outlines(&mesh), original);
}

#[test]
fn no_path_comes_nearer_than_each_sizes_radius() {
    let radii = [0.0, 0.4, 1.3];
    let mut mesh = NavMesh::from_level(&room(40.0, 40.0, vec![]), &radii).unwrap();
    let arms = [rectangle([10.0, 30.0], [10.0, 12.0]), rectangle([10.0, 12.0], [10.0, 30.0])];
    let corners =
        [[10.0, 10.0], [30.0, 10.0], [30.0, 12.0], [12.0, 12.0], [12.0, 30.0], [10.0, 30.0]];
    mesh.add_obstacle(Footprint::polygon(corners)).unwrap();
    mesh.add_obstacle(Footprint::polygon([[30.0, 11.0], [36.0, 5.0]])).unwrap();
    mesh.validate().unwrap();
    for (size, radius) in radii.into_iter().enumerate() {
        let path =
            path_for(&mesh, [20.0, 5.0], [20.0, 16.0], NavQuery { size, ..NavQuery::default() });
        assert!(path.status == Status::Complete && path.length > 35.0, "{path:?}");
        let clearance = |point: Point| {
            let nearest =
                |arm: &Vec<Point>| [0, 1].map(|axis| point[axis].clamp(arm[0][axis], arm[2][axis]));
            arms.iter()
                .map(|arm| gap(exact(point), exact(nearest(arm))))
                .fold(f64::INFINITY, f64::min)
        };
        assert!(
            track(&path, 0.01)
                .into_iter()
                .all(|point| clearance(point) >= f64::from(radius) - 1e-5)
        );
        let enters = |leg: &[Point]| {
            Convex::new(&arms[0]).covers(exact(leg[0]), exact(leg[1]), -1e-5).is_some()
        };
        assert!(!path.points.windows(2).any(enters));
    }
}

#[test]
fn thousands_overlap_and_a_huge_one_covers_all() {
    let (mut mesh, mut rng) = (two_doors(), Rng::with_seed(2));
    let original = outlines(&mesh);
    let mut pile = |index: u32| match index % 16 {
        0 => block([18.0, 22.0], [8.0, 12.0]),
        _ => Footprint::rectangle(
            [(); 2].map(|()| 9.0 + rng.f32() * 2.0),
            [3.0, 2.0],
            rng.f32() * 3.0,
        ),
    };
    let ids: Vec<_> = (0..2000).map(|index| mesh.add_obstacle(pile(index)).unwrap()).collect();
    let around = mesh.find_path([3.0, 10.0], [37.0, 10.0]).unwrap();
    assert!(around.status == Status::Complete && around.length > 50.0);
    let huge = mesh.add_obstacle(block([-1e9, 1e9], [-1e9, 1e9])).unwrap();
    assert_eq!(mesh.find_path([3.0, 10.0], [37.0, 10.0]).unwrap_err().kind(), ErrorKind::OffMap);
    mesh.move_obstacle(huge, block([30.0, 1e6], [-1e6, 1e6])).unwrap();
    assert_near(mesh.find_path([25.0, 20.0], [37.0, 20.0]).unwrap().length, 4.5, 1e-4);
    mesh.remove_obstacle(huge).unwrap();
    mesh.validate().unwrap();
    assert_eq!(mesh.find_path([3.0, 10.0], [37.0, 10.0]).unwrap().points, around.points);
    ids.into_iter().step_by(100).for_each(|id| mesh.remove_obstacle(id).unwrap());
    mesh.validate().unwrap();
    assert_ne!(outlines(&mesh), original);
}

/// With `WAYFARE_ROUNDS=100` it makes a million edits.
#[test]
fn endless_edits_leave_no_drift_and_no_growth() {
    let (mut mesh, mut rng) = (two_doors(), Rng::with_seed(3));
    let (original, before) = (outlines(&mesh), mesh.find_path([3.0, 3.0], [37.0, 20.0]).unwrap());
    let mut shape =
        || Footprint::rectangle([(); 2].map(|()| rng.f32() * 40.0), [1.0, 3.0], rng.f32() * 3.0);
    let ids: Vec<_> = (0..20).map(|_| mesh.add_obstacle(shape()).unwrap()).collect();
    let mut warm = 0;
    for edit in seeds(10_000) {
        mesh.move_obstacle(ids[edit as usize % 20], shape()).unwrap();
        warm = if edit == 3000 { mesh.memory_bytes() } else { warm };
        assert!(edit % 500 != 0 || mesh.validate().is_ok(), "edit {edit}");
    }
    assert!(mesh.memory_bytes() < warm * 5 / 4, "{warm} grew to {}", mesh.memory_bytes());
    ids.into_iter().for_each(|id| mesh.remove_obstacle(id).unwrap());
    assert_eq!(outlines(&mesh), original);
    assert_eq!(mesh.find_path([3.0, 3.0], [37.0, 20.0]).unwrap().points, before.points);
}

#[test]
fn a_link_across_ten_tiles_survives_rebuilds_and_snaps_again() {
    let mut mesh = floor(11, 0.5);
    let link = Link { one_way: true, cost: Some(1.0), ..Link::new([5.0, 5.0], [105.0, 5.0]) };
    let id = mesh.add_link(link).unwrap();
    let cost = |mesh: &NavMesh<2>| {
        mesh.validate().unwrap();
        mesh.find_path([2.0, 5.0], [108.0, 5.0]).unwrap().cost
    };
    assert_eq!(mesh.find_path([2.0, 5.0], [108.0, 5.0]).unwrap().links[0].link, Some(id));
    assert_eq!(mesh.find_path([108.0, 5.0], [2.0, 5.0]).unwrap().cost, 106.0);
    for key in [[0, 0], [10, 0]] {
        mesh.insert_sector(&square(key)).unwrap();
        assert_near(cost(&mesh), 7.0, 1e-6);
        assert!(mesh.remove_sector(key) && mesh.surface().loose_links().eq([0]));
        mesh.insert_sector(&square(key)).unwrap();
        assert_near(cost(&mesh), 7.0, 1e-6);
    }
    let cover = mesh.add_obstacle(block([5.0, 9.0], [2.0, 8.0])).unwrap();
    assert_near(cost(&mesh), 6.5, 1e-5);
    mesh.move_obstacle(cover, block([103.0, 107.0], [3.0, 7.0])).unwrap();
    assert!(cost(&mesh) > 100.0);
    mesh.remove_obstacle(cover).unwrap();
    assert_near(cost(&mesh), 7.0, 1e-6);
    mesh.enable_link(id, false).unwrap();
    assert_eq!((cost(&mesh), mesh.link(id).unwrap()), (106.0, (link, false)));
}

#[test]
fn readers_see_whole_versions_while_a_writer_edits() {
    let doors = [block([19.0, 21.0], [8.0, 12.0]), block([19.0, 21.0], [28.0, 32.0])];
    let costs =
        |mesh: &NavMesh<2>| [10.0, 30.0].map(|y| mesh.find_path([5.0, y], [35.0, y]).unwrap().cost);
    let mut mesh = two_doors();
    let shut = mesh.add_obstacle(doors[0].clone()).unwrap();
    let (expected, published) = (costs(&mesh), RwLock::new((0, mesh.clone())));
    assert!(expected[0] > 45.0 && expected[1] == 30.0);
    std::thread::scope(|scope| {
        let read = || {
            for _ in 0..200 {
                let (door, snapshot): (usize, NavMesh<2>) = published.read().unwrap().clone();
                std::thread::yield_now();
                let found = costs(&snapshot);
                (0..2).for_each(|index| assert_near(found[index], expected[index ^ door], 1e-4));
            }
        };
        let readers: Vec<_> = (0..8).map(|_| scope.spawn(read)).collect();
        for door in [1, 0]
            .into_iter()
            .cycle()
            .take_while(|_| !readers.iter().all(|reader| reader.is_finished()))
        {
            mesh.move_obstacle(shut, doors[door].clone()).unwrap();
            *published.write().unwrap() = (door, mesh.clone());
        }
    });
}

#[test]
fn a_path_knows_whether_an_edit_touched_it() {
    let mut mesh = two_doors();
    let path = mesh.find_path([5.0, 10.0], [35.0, 10.0]).unwrap();
    let id = mesh.add_obstacle(Footprint::circle([10.0, 30.0], 1.0)).unwrap();
    assert!(
        mesh.is_current(&path)
            && !two_doors().is_current(&mesh.find_path([5.0; 2], [6.0; 2]).unwrap())
    );
    let mut muddy = mesh.clone();
    muddy.add_area(Footprint::circle([30.0, 10.0], 1.0), 3).unwrap();
    assert!(mesh.is_current(&path) && !muddy.is_current(&path));
    mesh.move_obstacle(id, Footprint::circle([10.0, 11.3], 1.0)).unwrap();
    assert!(!mesh.is_current(&path));
    let link =
        mesh.add_link(Link { cost: Some(0.0), ..Link::new([5.0, 20.0], [35.0, 20.0]) }).unwrap();
    let jump = mesh.find_path([4.0, 20.0], [36.0, 20.0]).unwrap();
    mesh.add_obstacle(Footprint::circle([12.0, 20.0], 1.0)).unwrap();
    assert!(jump.links.len() == 1 && mesh.is_current(&jump));
    mesh.enable_link(link, false).unwrap();
    assert!(!mesh.is_current(&jump));
}

#[test]
fn a_suspended_search_goes_on_unless_an_edit_bears_on_it() {
    let (mut kept, mut restarted, query) = (0, 0, NavQuery::default());
    for seed in seeds(150) {
        let (mut rng, size, obstacles) = scatter(seed);
        let (mut mesh, mut search, mut ids) =
            (mesh(&room(size, size, obstacles), 0.2), NavSearch::new(), vec![]);
        let [from, to] =
            [0, 1].map(|end| mesh.surface().random_point(2 * seed + end).unwrap().point());
        search.begin(&mesh, from, to, &query).unwrap();
        let found = loop {
            match rng.bool().then(|| ids.pop()).flatten() {
                Some(id) => mesh.remove_obstacle(id).unwrap(),
                None => ids.push(
                    mesh.add_obstacle(Footprint::circle([(); 2].map(|()| rng.f32() * size), 0.7))
                        .unwrap(),
                ),
            }
            *(if search.is_current(&mesh) { &mut kept } else { &mut restarted }) += 1;
            match search.resume(&mesh, 1) {
                Ok(path) if path.status == Status::OutOfBudget => {}
                answer => break answer.ok().cloned(),
            }
        };
        let expected = mesh.find_path(from, to).ok();
        assert!(found.iter().all(|path| mesh.is_current(path)));
        let summary = |path: &NavPath<2>| (path.status, (path.cost * 1e3).round());
        assert_eq!(found.as_ref().map(summary), expected.as_ref().map(summary), "seed {seed}");
    }
    assert!(kept > 200 && restarted > 100, "{kept}, {restarted}");
}

#[test]
fn later_areas_count_and_keep_their_order() {
    let mut mesh = mesh(&room(20.0, 20.0, vec![]), 0.0);
    let mud = mesh.add_area(block([8.0, 12.0], [0.0, 16.0]), 1).unwrap();
    mesh.set_cost(1, 10.0).unwrap();
    let cost = |mesh: &NavMesh<2>| mesh.find_path([2.0, 2.0], [18.0, 2.0]).unwrap().cost;
    assert_near(cost(&mesh), 34.46, 0.01);
    let bridge = mesh.add_area(block([7.0, 13.0], [1.0, 3.0]), 2).unwrap();
    mesh.set_area(mud, block([8.0, 12.0], [0.0, 20.0]), 1).unwrap();
    assert_near(cost(&mesh), 16.0, 1e-6);
    let filter = Filter::new().forbid(1).forbid(2);
    let query = NavQuery { filter: &filter, ..NavQuery::default() };
    assert_eq!(path_for(&mesh, [2.0, 2.0], [18.0, 2.0], query).status, Status::Partial);
    mesh.enable_area(bridge, false).unwrap();
    assert_near(cost(&mesh), 52.0, 1e-4);
    assert!(
        mesh.areas()
            .map(|(id, _, kind, is_on)| (id, kind, is_on))
            .eq([(mud, 1, true), (bridge, 2, false)])
    );
}

#[test]
fn bad_edits_are_refused_and_change_nothing() {
    let (mut mesh, disc) = (two_doors(), Footprint::circle([5.0, 5.0], 1.0));
    let (gone, area) =
        (mesh.add_obstacle(disc.clone()).unwrap(), mesh.add_area(disc.clone(), 1).unwrap());
    let link = mesh.add_link(Link::new([1.0; 2], [2.0; 2])).unwrap();
    (mesh.remove_obstacle(gone).and(mesh.remove_area(area)).and(mesh.remove_link(link))).unwrap();
    let (id, version) = (mesh.add_obstacle(disc.clone()).unwrap(), mesh.version());
    let stale = [
        mesh.remove_obstacle(gone),
        mesh.move_obstacle(gone, disc.clone()),
        mesh.remove_obstacle(ObstacleId::from_bits(0)),
        mesh.enable_area(area, true),
        mesh.remove_area(area),
        mesh.enable_link(link, true),
    ];
    assert!(stale.into_iter().all(|result| result.unwrap_err().kind() == ErrorKind::Stale));
    assert!(mesh.move_obstacle(id, Footprint::circle([f32::NAN, 0.0], 1.0)).is_err());
    assert!(mesh.add_link(Link { cost: Some(-1.0), ..Link::new([1.0; 2], [2.0; 2]) }).is_err());
    assert_eq!((mesh.version(), mesh.obstacle(id).unwrap()), (version, &disc));
}
