//! Crowds on the public levels, with their drops and jumps.

use crate::shared::level;
use std::ops::ControlFlow;
use wayfare::{
    Status,
    bake::Settings,
    crowd::{AgentSettings, Crowd, State},
    navmesh::NavMesh,
};

type Point = [f32; 3];

fn distance(a: Point, b: Point) -> f32 {
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f32>().sqrt()
}

/// 120 agents, whose destinations are so far from the rim: one who rests on a tiny ledge shuts it.
fn crowd(mesh: &NavMesh<3>, seed: u64, room: f32) -> Crowd<3> {
    let (mut surface, mut crowd, mut trips) = (mesh.surface(), Crowd::new(), Vec::new());
    for draw in (seed * 1_000_000 + 2..).step_by(2) {
        let [from, to] = [draw, draw + 1].map(|draw| surface.random_point(draw).unwrap());
        let trip = [from.point(), to.point()];
        let is_apart = |other: &[Point; 2]| (0..2).all(|end| distance(other[end], trip[end]) > 1.5);
        if surface.nearest_wall(to, room).is_none()
            && trips.iter().all(is_apart)
            && mesh.find_path(trip[0], trip[1]).unwrap().status == Status::Complete
        {
            let id = crowd.add(trip[0], &AgentSettings::default()).unwrap();
            crowd.set_destination(id, trip[1]).unwrap();
            trips.push(trip);
        }
        if trips.len() == 120 {
            break;
        }
    }
    crowd
}

#[test]
#[ignore = "needs the public test data"]
fn a_crowd_crosses_ledges_and_treads_and_ends_in_its_places() {
    for (file, scale, room, seeds) in [
        ("nav_test.obj", 1.0, 0.6, [29, 49, 86]),
        ("zdm2.obj", 0.125, 0.0, [20, 38, 61]),
        ("navcat_tower_big.glb", 8.0, 0.6, [3, 44, 65]),
    ] {
        let settings = Settings { drop_height: 3.0, jump_distance: 1.5, ..Settings::default() };
        let level = level(&format!("levels/{file}"), scale);
        let mesh = level.bake_with(&settings, |_| ControlFlow::Continue(())).unwrap().mesh;
        for seed in seeds {
            let mut crowd = crowd(&mesh, seed, room);
            let all_are_there = (0..12_000).any(|_| {
                crowd.step(&mesh, 0.05).unwrap();
                crowd.agents().all(|agent| {
                    let way = distance(agent.position, agent.destination.unwrap());
                    agent.state == State::Arrived && way < 1.0
                })
            });
            assert!(all_are_there, "{file} {seed}");
        }
    }
}
