//! Traffic in all directions over small islands that links join.

use crate::floor::distance;
use fastrand::Rng;
use wayfare::{
    crowd::{AgentSettings, AgentView, Crowd, State},
    navmesh::{Level, Link, NavMesh},
};

/// Four by four, each 5 wide. The links end so far in from the shore, and anywhere along it.
fn islands(inset: f32, rng: &mut Rng) -> NavMesh<2> {
    let mut level = Level::default();
    for [x, y] in (0..16_u8).map(|n| [n / 4, n % 4].map(|line| 7.0 * f32::from(line))) {
        level.walkable.push(vec![[x, y], [x + 5.0, y], [x + 5.0, y + 5.0], [x, y + 5.0]]);
        if x < 21.0 {
            let [near, far] = [x + 5.0 - inset, x + 7.0 + inset];
            let [a, b] = [(); 2].map(|()| y + 0.5 + 4.0 * rng.f32());
            level.links.extend([Link::new([near, a], [far, a]), Link::new([b, near], [b, far])]);
        }
    }
    NavMesh::from_level(&level, &[0.5]).unwrap()
}

fn scattered(mesh: &NavMesh<2>, rng: &mut Rng) -> Vec<[f32; 2]> {
    let mut points = Vec::new();
    while points.len() < 50 {
        let point = mesh.surface().random_point(rng.u64(..)).unwrap().point();
        if points.iter().all(|&other| distance(other, point) > 1.5) {
            points.push(point);
        }
    }
    points
}

#[track_caller]
fn all_cross(inset: f32, seed: u64) {
    let (mut rng, mut crowd) = (Rng::with_seed(seed), Crowd::new());
    let mesh = islands(inset, &mut rng);
    for (from, to) in scattered(&mesh, &mut rng).into_iter().zip(scattered(&mesh, &mut rng)) {
        let id = crowd.add(from, &AgentSettings::default()).unwrap();
        crowd.set_destination(id, to).unwrap();
    }
    let is_there = |agent: &AgentView<2>| {
        agent.state == State::Arrived && distance(agent.position, agent.destination.unwrap()) < 1.0
    };
    let all_are_there = (0..6000).any(|_| {
        crowd.step(&mesh, 0.05).unwrap();
        let agents = Vec::from_iter(crowd.agents());
        for (index, one) in agents.iter().enumerate() {
            let is_apart = |other: &AgentView<2>| distance(one.position, other.position) > 0.975;
            assert!(agents[..index].iter().all(is_apart), "{inset} {seed}: {one:?}");
        }
        agents.iter().all(is_there)
    });
    assert!(all_are_there, "{inset} {seed}");
}

#[test]
fn links_that_end_inland_take_traffic_both_ways() {
    [0, 1, 57, 98].into_iter().for_each(|seed| all_cross(1.2, seed));
}

#[test]
fn one_on_a_link_gets_past_those_whom_it_has_cornered() {
    [5, 11, 41, 52, 146].into_iter().for_each(|seed| all_cross(0.7, seed));
}

#[test]
fn one_on_a_link_backs_off_to_let_another_out() {
    [62, 107, 111].into_iter().for_each(|seed| all_cross(0.5, seed));
}
