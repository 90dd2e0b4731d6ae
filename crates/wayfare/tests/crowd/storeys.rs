//! Agents in 3D.

use wayfare::{
    crowd::{AgentSettings, Crowd, EventKind, State},
    navmesh::{AgentSize, Layer, Link, NavMesh, Tile},
};

/// Each strip is 6 wide, and runs from one x and height to another.
fn mesh(strips: &[[f32; 4]], links: Vec<Link<3>>) -> NavMesh<3> {
    let mut tile = Tile::new(Vec::new());
    for &[from, low, to, high] in strips {
        let first = tile.vertices.len() as u32;
        tile.vertices.extend([
            [from, low, -3.0],
            [to, high, -3.0],
            [to, high, 3.0],
            [from, low, 3.0],
        ]);
        tile.add_polygon(&[first, first + 1, first + 2, first + 3], 0);
    }
    NavMesh::from_layers(&[Layer { size: AgentSize::with_radius(0.5), tiles: vec![tile], links }])
        .unwrap()
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f32>().sqrt()
}

/// Runs until all rest where they were sent, and gives each step's positions and all events.
#[track_caller]
fn run(
    mesh: &NavMesh<3>,
    trips: &[[[f32; 3]; 2]],
    steps: usize,
) -> (Vec<Vec<[f32; 3]>>, Vec<EventKind>) {
    let mut crowd = Crowd::new();
    for &[from, to] in trips {
        let id = crowd.add(from, &AgentSettings::default()).unwrap();
        crowd.set_destination(id, to).unwrap();
    }
    let (mut frames, mut events) = (vec![crowd.positions().collect::<Vec<_>>()], Vec::new());
    for _ in 0..steps {
        crowd.step(mesh, 0.02).unwrap();
        events.extend(crowd.events().iter().map(|event| event.kind));
        let now: Vec<_> = crowd.positions().collect();
        for (index, (&at, &before)) in now.iter().zip(frames.last().unwrap()).enumerate() {
            assert!(distance(at, before) <= 3.5 * 0.02 * 1.21, "from {before:?} to {at:?}");
            assert!(
                now[..index].iter().all(|&other| distance(at, other) > 0.975),
                "{at:?} among {now:?}"
            );
        }
        frames.push(now);
    }
    for (agent, [_, to]) in crowd.agents().zip(trips) {
        assert!(agent.state == State::Arrived && distance(agent.position, *to) < 0.02, "{agent:?}");
    }
    (frames, events)
}

#[test]
fn agents_on_different_storeys_ignore_each_other() {
    let mesh = mesh(&[[-10.0, 0.0, 10.0, 0.0], [-10.0, 3.0, 10.0, 3.0]], Vec::new());
    let (frames, _) = run(
        &mesh,
        &[[[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]], [[5.0, 3.0, 0.0], [-5.0, 3.0, 0.0]]],
        170,
    );
    assert!(
        frames
            .iter()
            .all(|frame| frame[0] == [-frame[1][0], 0.0, 0.0] && frame[1][1..] == [3.0, 0.0])
    );
}

#[test]
fn stairs_and_ramps_are_climbed_at_walking_speed_and_passed_on() {
    let treads = (0..10).map(|n| {
        [0.4 * n as f32, 0.3 * (n + 1) as f32, 0.4 * (n + 1) as f32, 0.3 * (n + 1) as f32]
    });
    let strips: Vec<_> = treads
        .chain([
            [-10.0, 0.0, 0.0, 0.0],
            [4.0, 3.0, 8.0, 3.0],
            [8.0, 3.0, 12.0, 7.0],
            [12.0, 7.0, 20.0, 7.0],
        ])
        .collect();
    let trips = [-1.5, 0.0, 1.5]
        .map(|z| [[[-5.0, 0.0, z], [18.0, 7.0, z]], [[15.0, 7.0, z], [-8.0, 0.0, z]]]);
    let (frames, _) = run(&mesh(&strips, Vec::new()), trips.as_flattened(), 700);
    let floor = |x: f32| (0.75 * x + 0.15).clamp(0.0, 3.0) + (x - 8.0).clamp(0.0, 4.0);
    assert!(frames.iter().flatten().all(|&[x, y, _]| (y - floor(x)).abs() < 0.45));
}

#[test]
fn spawned_in_the_air_it_says_so_comes_down_and_keeps_its_goal() {
    let (_, events) = run(
        &mesh(&[[-10.0, 0.0, 10.0, 0.0]], Vec::new()),
        &[[[-5.0, 7.0, 0.0], [5.0, 0.0, 0.0]]],
        290,
    );
    assert_eq!(events, [EventKind::LeftMap, EventKind::FoundMap, EventKind::Arrived]);
}

#[test]
fn a_ladder_is_climbed_in_turn_both_ways() {
    let mesh = mesh(
        &[[-15.0, 0.0, 5.0, 0.0], [0.0, 4.0, 15.0, 4.0]],
        vec![Link::new([0.2, 0.0, 0.0], [0.2, 4.0, 0.0])],
    );
    let trips = [-2.0, 0.0, 2.0]
        .map(|z| [[[-5.0, 0.0, z], [12.0, 4.0, z]], [[5.0, 4.0, z], [-12.0, 0.0, z]]]);
    let (_, events) = run(&mesh, trips.as_flattened(), 1100);
    assert_eq!(events.iter().filter(|&&kind| kind == EventKind::LeftLink).count(), 6);
}
