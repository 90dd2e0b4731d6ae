//! Traffic both ways over a block that has a ladder on each side.

use fastrand::Rng;
use wayfare::{
    bake::{Agent, Level, Shape, Transform},
    crowd::{AgentSettings, Crowd, State},
    navmesh::{Link, NavMesh},
};

type Point = [f32; 3];

fn apart(a: Point, b: Point) -> f32 {
    libm::hypotf(a[0] - b[0], a[2] - b[2])
}

/// The ladders end so far from the block's edges.
fn block(height: f32, inset: f32, rng: &mut Rng) -> NavMesh<3> {
    let mut level = Level::new();
    for (size, y) in [([24.0, 1.0, 10.0], -0.5), ([8.0, height, 10.0], height / 2.0)] {
        level.add(Shape::Box { size }, Transform::at([0.0, y, 0.0])).unwrap();
    }
    let mut mesh = level.bake(Agent::default()).unwrap();
    for side in [-1.0, 1.0] {
        let z = rng.f32() * 8.6 - 4.3;
        let ends = [[side * (4.0 + inset), 0.0, z], [side * (4.0 - inset), height, z]];
        mesh.add_link(Link::new(ends[0], ends[1])).unwrap();
    }
    mesh
}

fn scattered(mesh: &NavMesh<3>, rng: &mut Rng) -> Vec<Point> {
    let mut points: Vec<Point> = Vec::new();
    while points.len() < 36 {
        let point = mesh.surface().random_point(rng.u64(..)).unwrap().point();
        let is_apart =
            |&other: &Point| libm::hypotf(apart(other, point), other[1] - point[1]) > 1.5;
        if points.iter().all(is_apart) {
            points.push(point);
        }
    }
    points
}

#[track_caller]
fn all_climb(height: f32, inset: f32, seed: u64) {
    let (mut rng, mut crowd) = (Rng::with_seed(seed), Crowd::new());
    let mesh = block(height, inset, &mut rng);
    for (from, to) in scattered(&mesh, &mut rng).into_iter().zip(scattered(&mesh, &mut rng)) {
        let id = crowd.add(from, &AgentSettings::default()).unwrap();
        crowd.set_destination(id, to).unwrap();
    }
    let have_arrived = (0..4000).any(|_| {
        crowd.step(&mesh, 0.05).unwrap();
        let places = Vec::from_iter(crowd.positions());
        for (index, &one) in places.iter().enumerate() {
            let is_clear =
                |&other: &Point| apart(one, other) > 0.975 || (one[1] - other[1]).abs() > 1.0;
            assert!(places[..index].iter().all(is_clear), "{seed}: {one:?}");
        }
        crowd.agents().all(|agent| agent.state == State::Arrived)
    });
    assert!(have_arrived, "{seed}");
}

#[test]
fn one_at_the_foot_of_a_ladder_lets_another_out_of_the_corner() {
    [14, 53, 59].into_iter().for_each(|seed| all_climb(3.0, 1.2, seed));
}

#[test]
fn nobody_climbs_through_one_who_is_held_up_ahead() {
    [2, 171].into_iter().for_each(|seed| all_climb(8.0, 0.8, seed));
}
