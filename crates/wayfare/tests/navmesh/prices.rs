//! Paths over terrain of several prices, against a search on closely spaced border points.

use crate::{oracle::*, shapes::*};
use fastrand::Rng;
use wayfare::{ErrorKind, Filter, Status, navmesh::*};

struct Terrain {
    room: Room,
    /// Later ones lie on top.
    areas: Vec<(Convex, f64)>,
}

impl Terrain {
    /// A stretch along a border costs what its cheaper side does.
    fn cost(&self, from: Exact, to: Exact) -> f64 {
        let scale = 1e-5 / gap(from, to).max(1e-9);
        let aside = [(from[1] - to[1]) * scale, (to[0] - from[0]) * scale];
        let at =
            |t: f64, side: f64| [0, 1].map(|i| from[i] + (to[i] - from[i]) * t + aside[i] * side);
        let mut cuts = vec![0.0, 1.0];
        for side in [1.0, -1.0] {
            let spans =
                self.areas.iter().filter_map(|a| a.0.covers(at(0.0, side), at(1.0, side), 0.0));
            cuts.extend(spans.flatten());
        }
        cuts.sort_by(f64::total_cmp);
        let piece = |cut: &[f64]| {
            let [left, right] =
                [1.0, -1.0].map(|side| self.price(at((cut[0] + cut[1]) / 2.0, side)));
            (cut[1] - cut[0]) * left.min(right)
        };
        cuts.windows(2).filter(|cut| cut[0] < cut[1]).map(piece).sum::<f64>() * gap(from, to)
    }

    fn price(&self, at: Exact) -> f64 {
        let top = self.areas.iter().rfind(|area| area.0.covers(at, at, 0.0).is_some());
        if self.room.is_clear_by(at, at, -5e-6) { top.map_or(1.0, |area| area.1) } else { 100.0 }
    }

    fn cheapest(&self, from: Point, goals: &[Point], spacing: f64) -> Vec<f64> {
        let mut nodes: Vec<Exact> = [from].iter().chain(goals).copied().map(exact).collect();
        nodes.extend(self.room.corners());
        for (area, _) in &self.areas {
            let ring: Vec<Exact> = area.vertices(0.0).collect();
            for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let count = (gap(a, b) / spacing).ceil();
                let along =
                    |step: u32| [0, 1].map(|i| a[i] + (b[i] - a[i]) * f64::from(step) / count);
                nodes.extend((0..count as u32).map(along).filter(|&at| self.room.is_clear(at, at)));
            }
        }
        let costs = dijkstra(nodes.len(), 1, |a, b| match self.room.is_clear(nodes[a], nodes[b]) {
            true => self.cost(nodes[a], nodes[b]),
            false => f64::INFINITY,
        });
        costs[1..=goals.len()].to_vec()
    }
}

/// A convex shape moved off the whole numbers, and sometimes squeezed into a thin strip.
fn patch(rng: &mut Rng) -> Vec<Point> {
    let shape = convex_shape(rng, 7);
    let (shift, squeeze) = ([rng.f32(), rng.f32()], if rng.u8(0..4) == 0 { 0.1 } else { 1.0 });
    let middle = shape[0][1];
    shape.iter().map(|&[x, y]| [x + shift[0], middle + (y - middle) * squeeze + shift[1]]).collect()
}

#[test]
fn paths_are_within_one_percent_of_a_fine_search() {
    let mut worst: f64 = 0.0;
    for seed in seeds(20) {
        let mut rng = Rng::with_seed(seed);
        let obstacles: Vec<_> = (0..rng.u8(0..4)).map(|_| patch(&mut rng)).collect();
        let mut terrain = Terrain { room: Room::new(8.0, &obstacles), areas: Vec::new() };
        let mut level = room(8.0, 8.0, obstacles);
        for _ in 0..rng.u8(2..7) {
            let (polygon, cost) =
                (patch(&mut rng), [0.2, 0.6, 1.1, 1.5, 3.0, 10.0, 100.0][rng.usize(..7)]);
            terrain.areas.push((Convex::new(&polygon), cost.into()));
            level = with_area(level, polygon, cost);
        }
        let mesh = mesh(&level, 0.0);
        let points = std::iter::repeat_with(|| [rng.f32() * 8.0, rng.f32() * 8.0]);
        let free = points.filter(|&point| terrain.room.is_clear(exact(point), exact(point)));
        let ends: Vec<Point> = free.take(40).collect();
        for (&to, reference) in ends[1..].iter().zip(terrain.cheapest(ends[0], &ends[1..], 0.1)) {
            let path = mesh.find_path(ends[0], to).unwrap();
            assert_eq!(path.status == Status::Complete, reference.is_finite());
            let legs = || path.points.windows(2).map(|leg| (exact(leg[0]), exact(leg[1])));
            assert!(legs().all(|(from, to)| terrain.room.is_clear_by(from, to, -1e-4)));
            let walked: f64 = legs().map(|(from, to)| terrain.cost(from, to)).sum();
            assert!((walked / path.cost - 1.0).abs() < 2e-3, "seed {seed}: {walked} for {path:?}");
            assert!(path.cost <= reference * 1.01, "seed {seed}: {reference} beats {path:?}");
            worst = worst.max(path.cost / reference);
        }
    }
    println!("the dearest path costs {worst:.4} times the reference");
}

#[test]
fn a_thin_dear_strip_is_crossed_squarely_when_that_beats_the_way_round() {
    let strip = vec![[0.0, 20.0], [197.0, 20.0], [193.3, 20.05], [0.0, 20.05]];
    let mesh = mesh(&with_area(room(200.0, 40.0, vec![]), strip, 100.0), 0.0);
    for x in [3.1, 77.7, 150.2] {
        let path = mesh.find_path([x, 19.0], [x + 1.5, 21.05]).unwrap();
        assert_near(path.cost, 7.5, 0.01);
    }
}

#[test]
fn a_road_is_joined_at_the_critical_angle() {
    let mesh = mesh(
        &with_area(room(100.0, 30.0, vec![]), rectangle([0.0, 100.0], [20.0, 22.0]), 0.6),
        0.0,
    );
    let path = mesh.find_path([10.0, 12.0], [90.0, 16.0]).unwrap();
    assert_near(path.cost, 80.0 * 0.6 + 12.0 * 0.8, 1e-3);
    assert_near(distance(path.points[1], [16.0, 20.0]), 0.0, 0.01);
}

#[test]
fn a_filter_prices_or_forbids_an_area_for_one_query() {
    let mut mesh =
        mesh(&with_area(room(20.0, 20.0, vec![]), rectangle([8.0, 12.0], [0.0, 20.0]), 10.0), 0.0);
    let (from, to) = ([2.0, 2.0], [18.0, 2.0]);
    let with =
        |filter: &Filter| path_for(&mesh, from, to, NavQuery { filter, ..NavQuery::default() });
    assert_near(with(&Filter::new()).cost, 52.0, 1e-6);
    assert_near(with(&Filter::new().with_cost(1, 0.5).unwrap()).cost, 14.0, 1e-6);
    assert_near(with(&Filter::new().with_cost(0, 10.0).unwrap()).cost, 160.0, 1e-6);

    let dry = Filter::new().forbid(1);
    let stopped = with(&dry);
    assert_eq!((stopped.status, stopped.points), (Status::Partial, vec![from, [8.0, 2.0]]));
    let query = NavQuery { filter: &dry, ..NavQuery::default() };
    let stuck = NavSearch::new().find_path(&mesh, [10.0, 2.0], to, &query).unwrap_err();
    assert_eq!(stuck.kind(), ErrorKind::Blocked);

    mesh.set_cost(1, 2.0).unwrap();
    assert_near(mesh.find_path(from, to).unwrap().cost, 20.0, 1e-6);
    assert!(mesh.set_cost(1, 0.0).is_err());
}

#[test]
fn a_start_just_inside_dear_ground_leaves_it_at_once() {
    let level = room(100.0, 100.0, vec![rectangle([20.0, 40.0], [60.0, 62.0])]);
    let mesh = mesh(&with_area(level, rectangle([0.0, 100.0], [0.0, 50.0]), 10.0), 0.0);
    for depth in [0.0, 4e-6, 1e-4, 1e-3, 1e-2] {
        let (from, to) = ([30.3, 50.0 - depth], [30.0, 70.0]);
        assert_near(mesh.find_path(from, to).unwrap().cost, 28.75 + 9.0 * f64::from(depth), 0.02);
    }
}

#[test]
fn a_long_border_does_not_mislead_the_estimates() {
    let crates = (0..60).map(|i| i as f32 * 15.0).map(|x| rectangle([x, x + 4.0], [20.0, 24.0]));
    let level = room(900.0, 80.0, crates.collect());
    let mesh = mesh(&with_area(level, rectangle([0.0, 900.0], [40.0, 44.0]), 5.0), 0.0);
    for x in (1..59).map(|i| i as f32 * 15.0 + 1.0) {
        let cost = mesh.find_path([x, 60.0], [x, 10.0]).unwrap().cost;
        assert!((66.0..66.2).contains(&cost), "{cost} at {x}");
    }
}

/// A search samples borders for the leg before, so a crossing that it misses shows one way only.
#[test]
fn a_path_costs_the_same_both_ways_among_wedges_of_any_price() {
    for seed in seeds(60) {
        let mut rng = Rng::with_seed(seed);
        let spread = |rng: &mut Rng| patch(rng).iter().map(|at| at.map(|v| v * 2.0)).collect();
        let mut level = room(14.0, 14.0, (0..rng.u8(0..5)).map(|_| spread(&mut rng)).collect());
        for _ in 0..rng.u8(2..9) {
            let cost = [0.25, 0.5, 1.2, 2.0, 5.0, 20.0, 120.0][rng.usize(..7)];
            level = with_area(level, spread(&mut rng), cost);
        }
        let mesh = mesh(&level, 0.0);
        for pair in 0..15 {
            let [a, b] = [0, 1].map(|end| mesh.surface().random_point(2 * pair + end).unwrap());
            let [there, back] =
                [[a, b], [b, a]].map(|[a, b]| mesh.find_path(a.point(), b.point()).unwrap());
            let is_alike = (there.cost / back.cost - 1.0).abs() < 0.01;
            assert!(is_alike || there.status == Status::Partial, "seed {seed}: {there:?} {back:?}");
        }
    }
}

#[test]
fn a_crossing_is_slid_before_it_is_skipped() {
    let areas = [
        (rectangle([4.0, 7.0], [3.0, 9.0]), 0.5),
        (vec![[9.0, 8.0], [10.0, 4.0], [1.0, 3.0]], 5.0),
        (rectangle([6.0, 11.0], [2.0, 6.0]), 0.5),
        (vec![[-2.0, 6.0], [4.0, 2.0], [4.0, 11.0]], 5.0),
    ];
    let level = room(12.0, 12.0, vec![rectangle([7.0, 12.0], [7.0, 11.0])]);
    let level = areas.into_iter().fold(level, |level, (area, cost)| with_area(level, area, cost));
    assert_near(mesh(&level, 0.0).find_path([6.25, 8.5], [7.75, 3.75]).unwrap().cost, 3.169, 0.01);
}

#[test]
fn a_link_close_behind_a_border_is_reached_as_cheaply_as_it_is_left() {
    for (strip, x) in [([20.0, 24.0], 20.05), ([20.0, 20.2], 20.5)] {
        let mut level = with_area(room(40.0, 40.0, vec![]), rectangle(strip, [0.0, 30.0]), 20.0);
        level.links.push(Link { cost: Some(0.0), ..Link::new([x, 17.0], [38.0, 20.0]) });
        let mesh = mesh(&level, 0.0);
        for start in (0..100).map(|i| [2.0 + (i % 10) as f32 * 1.7, 2.0 + (i / 10) as f32 * 3.4]) {
            let [there, back] = [[start, [30.0, 32.0]], [[30.0, 32.0], start]]
                .map(|[from, to]| mesh.find_path(from, to).unwrap().cost);
            assert_near(there / back, 1.0, 0.005);
        }
    }
}

#[test]
fn a_search_does_not_crawl_along_a_short_border() {
    let trail = vec![[300.0, 300.0], [700.0, 500.0], [700.0, 500.1], [300.0, 300.1]];
    let mesh = mesh(&with_area(room(1000.0, 1000.0, vec![]), trail, 0.5), 0.5);
    let (mut rng, mut search) = (Rng::with_seed(3), NavSearch::new());
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| [(); 2].map(|()| 1.0 + rng.f32() * 998.0));
        search.begin(&mesh, from, to, &NavQuery::default()).unwrap();
        assert_eq!(search.resume(&mesh, 3000).unwrap().status, Status::Complete, "{from:?} {to:?}");
    }
}
