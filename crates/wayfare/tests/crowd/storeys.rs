//! Agents in 3D.

use wayfare::{
    Footprint, Walkable,
    crowd::{AgentSettings, Crowd, EventKind, State},
    navmesh::{AgentSize, Layer, Link, NavMesh, Tile},
    waypoints::{self, Graph, Waypoint},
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
    map: &impl Walkable<3>,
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
        crowd.step(map, 0.02).unwrap();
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

#[test]
fn under_an_obstacle_that_covers_its_floor_it_leaves_by_no_other() {
    let mut mesh = mesh(&[[-10.0, 0.0, 10.0, 0.0], [-10.0, 3.0, 10.0, 3.0]], Vec::new());
    let mut crowd = Crowd::new();
    let id = crowd.add([0.0, 3.0, 0.0], &AgentSettings::default()).unwrap();
    let mut after_a_while = |mesh: &NavMesh<3>| {
        (0..200).for_each(|_| crowd.step(mesh, 0.02).unwrap());
        crowd.agent(id).map(|agent| (agent.state, agent.position)).unwrap()
    };
    let cover = |length| Footprint::cuboid([-1.0, 4.0, 0.0], [length, 2.0, 10.0], 0.0);
    let obstacle = mesh.add_obstacle(cover(30.0)).unwrap();
    assert_eq!(after_a_while(&mesh), (State::OffMap, [0.0, 3.0, 0.0]));
    mesh.move_obstacle(obstacle, cover(16.0)).unwrap();
    let (state, [x, y, _]) = after_a_while(&mesh);
    assert!(state == State::Idle && x >= 7.5 && y == 3.0, "{state:?} at {x}, {y}");
}

/// Two floors, with a ramp between them at one end and a ladder at the other.
#[test]
fn on_waypoints_too_storeys_are_apart_and_ramps_and_ladders_are_taken_both_ways() {
    let places = [
        [-20.0, 0.0, 0.0],
        [14.0, 0.0, 0.0],
        [20.0, 2.0, 6.0],
        [14.0, 4.0, 0.0],
        [-20.0, 4.0, 0.0],
    ];
    let links = (0..5).map(|from| waypoints::Link::new(from, (from + 1) % 5));
    let graph = Graph::from_parts(places.map(Waypoint::at), links).unwrap();
    let (frames, _) = run(
        &graph,
        &[[[-5.0, 0.0, 0.0], [5.0, 0.0, 0.0]], [[5.0, 4.0, 0.0], [-5.0, 4.0, 0.0]]],
        170,
    );
    assert!(frames.iter().flatten().all(|at| at[2] == 0.0));
    for (xs, ladders) in [([-16.0, -14.0], 4), ([11.0, 9.0], 0)] {
        let trips = xs.map(|x| [[[x, 0.0, 0.0], [x, 4.0, 0.0]], [[x, 4.0, 0.0], [x, 0.0, 0.0]]]);
        let (_, events) = run(&graph, trips.as_flattened(), 1000);
        assert_eq!(events.iter().filter(|&&kind| kind == EventKind::LeftLink).count(), ladders);
    }
}

#[test]
fn on_waypoints_it_gets_along_a_link_that_runs_far_under_the_floor() {
    let mesh =
        mesh(&[[-10.0, 6.0, 5.0, 6.0], [5.0, 6.0, 11.0, 0.0], [11.0, 0.0, 15.0, 0.0]], Vec::new());
    let ends = [[-9.0, 6.0, 0.0], [14.0, 0.0, 0.0]];
    let graph = Graph::from_parts(ends.map(Waypoint::at), [waypoints::Link::new(0, 1)]).unwrap();
    run(&graph.with_sight(&mesh.surface()), &[ends], 600);
}

#[test]
fn one_whose_floor_is_raised_is_never_under_it() {
    let [mut ground, raised] = [0.0, 0.5].map(|y| mesh(&[[-10.0, y, 10.0, y]], Vec::new()));
    let mut crowd = Crowd::new();
    let [_, walker] = [-2.0, 2.0].map(|z| crowd.add([0.0, 0.0, z], &Default::default()).unwrap());
    crowd.set_destination(walker, [9.0, 0.0, 2.0]).unwrap();
    (0..10).for_each(|_| crowd.step(&ground, 0.02).unwrap());
    let key = raised.sector_keys().next().unwrap();
    ground.insert_sector(&raised.sector(key).unwrap()).unwrap();
    crowd.step(&ground, 0.02).unwrap();
    assert_eq!(crowd.positions().map(|at| at[1]).collect::<Vec<_>>(), [0.5; 2]);
}

#[test]
fn on_waypoints_feet_keep_to_the_floor_that_a_sight_knows() {
    let level =
        mesh(&[[-12.0, 0.0, 0.0, 0.0], [0.0, 0.0, 4.0, 3.0], [4.0, 3.0, 16.0, 3.0]], Vec::new());
    let ends = [[-10.0, 0.0, 0.0], [14.0, 3.0, 0.0]];
    let graph = Graph::from_parts(ends.map(Waypoint::at), [waypoints::Link::new(0, 1)]).unwrap();
    let (frames, _) = run(&graph.with_sight(&level.surface()), &[ends], 500);
    for &[x, y, _] in frames.iter().flatten() {
        assert!((y - (0.75 * x).clamp(0.0, 3.0)).abs() < 0.3, "{x}, {y}");
    }
}

#[test]
fn one_who_crouches_goes_on_under_a_beam() {
    use wayfare::bake::{Agent, Level, Settings, Shape, Transform};
    let mut level = Level::new();
    level.add(Shape::Box { size: [20.0, 0.2, 6.0] }, Transform::at([0.0, -0.1, 0.0])).unwrap();
    level.add(Shape::Box { size: [1.0, 3.0, 8.0] }, Transform::at([0.0, 2.8, 0.0])).unwrap();
    let agents = [2.0, 1.0].map(|height| Agent { height, ..Agent::default() }).to_vec();
    let settings = Settings { agents, ..Settings::default() };
    let mesh = level.bake_with(&settings, |_| std::ops::ControlFlow::Continue(())).unwrap().mesh;
    let mut crowd = Crowd::new();
    let id = crowd.add([-8.0, 0.0, 0.0], &AgentSettings::default()).unwrap();
    crowd.set_destination(id, [8.0, 0.0, 0.0]).unwrap();
    for (height, state) in [(2.0, State::AtPartialEnd), (1.0, State::Arrived)] {
        crowd
            .set_agent_settings(id, &AgentSettings { height, ..AgentSettings::default() })
            .unwrap();
        (0..100).for_each(|_| crowd.step(&mesh, 0.05).unwrap());
        assert_eq!(crowd.agent(id).unwrap().state, state);
    }
}
