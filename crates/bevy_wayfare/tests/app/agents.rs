//! Orders, and what comes back.

use crate::game::*;
use bevy_app::{FixedUpdate, Update};
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_time::{Time, TimeUpdateStrategy, Virtual};
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use std::time::Duration;
use wayfare::crowd::{AgentSettings, Crowd};

fn in_yard() -> Game {
    let mut game = Game::new();
    game.spawn(NavMap(yard()));
    game
}

#[test]
fn fixed_steps_give_the_bits_of_plain_rust_at_any_frame_rate() {
    let trips = (0..8).map(|row| ([2.0, 1.5 + 1.2 * row as f32], [18.0, 10.0 - 1.2 * row as f32]));
    let (mut crowd, mesh) = (Crowd::new(), yard());
    for (from, to) in trips.clone() {
        let id = crowd.add(from, &AgentSettings::default()).unwrap();
        crowd.set_destination(id, to).unwrap();
    }
    (0..128).for_each(|_| crowd.step(&mesh, 1.0 / 64.0).unwrap());

    for rate in [8, 64, 200] {
        let mut game = Game::with(WayfarePlugin::in_schedule(FixedUpdate));
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate));
        let map = game.spawn(NavMap(mesh.clone()));
        let agents =
            Vec::from_iter(trips.clone().map(|([a, b], [x, y])| game.send(xy(a, b), xy(x, y))));
        game.run(1 + 2 * rate as usize);
        assert_eq!(game.get::<NavCrowd<2>>(map).hash(), crowd.hash());
        assert!(
            agents.iter().map(|&agent| game.at(agent).truncate().to_array()).eq(crowd.positions())
        );
    }
}

#[test]
fn agents_follow_waypoints_in_2d_and_3d() {
    let mut game = Game::new();
    let flat = game.spawn(NavMap(chain(&[[0.0, 0.0], [8.0, 0.0], [8.0, 8.0]])));
    let stairs = game.spawn(NavMap(chain(&[[0.0, 0.0, 0.0], [8.0, 2.0, 0.0], [8.0, 4.0, 8.0]])));
    for (map, corner, end) in
        [(flat, xy(8.0, 0.0), xy(8.0, 8.0)), (stairs, xy(8.0, 2.0), Vec3::new(8.0, 4.0, 8.0))]
    {
        let agent = game.spawn((NavAgent::default(), OnMap(map), Destination::Point(end)));
        let trail = game.walk(agent, AgentState::Arrived);
        assert!(trail.iter().any(|at| at.distance(corner) < 1.0));
        assert_near(game.at(agent), end);
    }
}

#[test]
fn a_sight_keeps_an_agent_from_joining_a_graph_through_a_wall() {
    let mut game = Game::new();
    let graph = chain(&[[0.0, 0.0], [10.0, 0.0], [10.0, 4.0], [0.0, 4.0]]);
    let wall = wayfare::Footprint::polygon([[-5.0, 3.0], [8.0, 3.0]]);
    game.spawn((
        NavMap(graph),
        NavSight::<2>(Box::new(move |from, to| !wall.blocks(from, to, 0.1, 0.0))),
    ));
    let agent = game.send(xy(1.0, 2.5), xy(0.0, 4.0));
    assert!(game.walk(agent, AgentState::Arrived).iter().any(|at| at.x > 8.0));
}

#[test]
fn an_agent_stops_resumes_speeds_up_and_rests() {
    let mut game = in_yard();
    let agent = game.send(xy(1.0, 6.0), xy(19.0, 6.0));
    let speed = |game: &mut Game| {
        game.run(15);
        game.get::<AgentStatus>(agent).velocity
    };
    assert_near(speed(&mut game), xy(3.5, 0.0));
    assert!((game.get::<AgentStatus>(agent).remaining - (19.0 - game.at(agent).x)).abs() < 0.01);
    game.entity(agent).insert(NavStopped);
    assert_near(speed(&mut game), Vec3::ZERO);
    game.entity(agent).remove::<NavStopped>();
    game.edit::<NavAgent>(agent).speed = 6.0;
    assert_near(speed(&mut game), xy(6.0, 0.0));
    game.entity(agent).remove::<Destination>();
    assert_near(speed(&mut game), Vec3::ZERO);
    assert_eq!(game.state(agent), AgentState::Idle);
}

#[test]
fn an_agent_at_rest_or_in_a_paused_game_changes_no_component() {
    #[derive(Resource, Default)]
    struct Changes(usize);
    let mut game = in_yard();
    let count = |changed: Query<(), Or<(Changed<Transform>, Changed<AgentStatus>)>>,
                 mut changes: ResMut<Changes>| changes.0 = changed.count();
    game.app.init_resource::<Changes>().add_systems(Update, count);
    let changes_after = |game: &mut Game, frames| {
        game.run(frames);
        game.app.world().resource::<Changes>().0
    };
    let agent = game.send(xy(1.0, 6.0), xy(6.0, 6.0));
    game.edit::<NavAgent>(agent).forward = Some(Dir3::Y);
    assert_eq!(changes_after(&mut game, 10), 1);
    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    assert_eq!(changes_after(&mut game, 2), 0);
    game.app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!(changes_after(&mut game, 2), 1);
    assert_eq!(changes_after(&mut game, 120), 0);
}

#[test]
fn an_agent_chases_an_entity_while_that_exists() {
    let mut game = in_yard();
    let player = game.spawn(Transform::from_xyz(8.0, 2.0, 0.0));
    let guard = game.spawn((
        NavAgent::default(),
        Transform::from_xyz(2.0, 2.0, 0.0),
        Destination::Entity(player),
    ));
    for _ in 0..60 {
        game.edit::<Transform>(player).translation.y += 4.0 * FRAME;
        game.run(1);
    }
    game.walk(guard, AgentState::Arrived);
    assert_near(game.at(guard), xy(8.0, 10.0));

    game.edit::<Transform>(player).translation.x = 19.0;
    game.walk(guard, AgentState::Moving);
    game.entity(player).despawn();
    game.run(30);
    assert!(game.state(guard) == AgentState::Idle && game.at(guard).x < 10.0);
}

#[test]
fn agents_surround_an_entity() {
    let mut game = in_yard();
    let target = game.spawn(Transform::from_xyz(12.0, 6.0, 0.0));
    let order = Destination::Around { target, distance: 2.0 };
    let pack = [2.0, 4.0, 6.0, 8.0, 10.0].map(|y| {
        game.spawn((NavAgent::default(), Transform::from_xyz(2.0, y, 0.0), order.clone()))
    });
    game.run_until(|game| pack.iter().all(|&wolf| game.state(wolf) == AgentState::Arrived));
    for wolf in pack {
        assert!((game.at(wolf).distance(xy(12.0, 6.0)) - 2.0).abs() < 0.6, "{}", game.at(wolf));
    }
}

#[test]
fn an_observer_hears_of_each_point_of_a_patrol() {
    #[derive(Resource, Default)]
    struct Passed(Vec<Vec3>);
    let (mut game, points) = (in_yard(), [xy(3.0, 3.0), xy(9.0, 3.0), xy(9.0, 9.0)]);
    game.app.init_resource::<Passed>();
    let guard = game.spawn((
        NavAgent::default(),
        Transform::from_xyz(1.0, 1.0, 0.0),
        Destination::Patrol(points.into()),
    ));
    game.entity(guard).observe(
        |event: On<AgentEvent>, poses: Query<&Transform>, mut passed: ResMut<Passed>| {
            assert_eq!(event.kind, AgentEventKind::PassedPatrolPoint);
            passed.0.push(poses.get(event.entity).unwrap().translation);
        },
    );
    game.run_until(|game| game.app.world().resource::<Passed>().0.len() == 5);
    let passed = &game.app.world().resource::<Passed>().0;
    assert!(
        passed.iter().zip(points.iter().cycle()).all(|(at, point)| at.distance(*point) < 1.0),
        "{passed:?}"
    );
}

#[test]
fn writing_a_transform_teleports_but_sorting_sprites_does_not() {
    let mut game = in_yard();
    let layer =
        game.spawn(Transform::from_xyz(3.3, -0.7, 1.0).with_rotation(Quat::from_rotation_z(0.4)));
    let agent = game.send(xy(1.0, 6.0), xy(18.0, 6.0));
    game.entity(agent).insert(ChildOf(layer));
    for depth in 0..30 {
        game.edit::<Transform>(agent).translation.z = depth as f32;
        game.run(1);
    }
    assert!(game.get::<AgentStatus>(agent).velocity.length() > 3.4);
    assert_eq!(game.at(agent).z, 30.0);

    game.entity(agent).remove::<ChildOf>().insert(Transform::from_xyz(18.0, 2.0, 7.0));
    let trail = game.walk(agent, AgentState::Arrived);
    assert!(trail.iter().all(|at| (at.x - 18.0).abs() < 0.02 && at.z == 7.0), "{trail:?}");
}

#[test]
fn a_child_walks_and_turns_in_the_world() {
    let mut game = Game::new();
    game.spawn(NavMap(storeys(&[3.0])));
    let pose = Transform::from_xyz(5.0, 1.0, 5.0)
        .with_rotation(Quat::from_rotation_y(2.0))
        .with_scale(Vec3::splat(2.0));
    let parent = game.spawn(pose);
    let agent = NavAgent { forward: Some(Dir3::NEG_Z), base_offset: 1.0, ..NavAgent::default() };
    let agent = game.spawn((agent, Transform::from_xyz(0.0, 1.5, 0.0), ChildOf(parent)));
    let facing = |game: &Game| *game.get::<GlobalTransform>(agent).forward();
    game.run(10);
    assert_near(game.at(agent), Vec3::new(5.0, 4.0, 5.0));
    assert_near(facing(&game), *pose.forward());

    for (x, way) in [(15.0, Vec3::X), (3.0, Vec3::NEG_X)] {
        game.entity(agent).insert(Destination::Point(Vec3::new(x, 3.0, 5.0)));
        game.walk(agent, AgentState::Arrived);
        assert_near(game.at(agent), Vec3::new(x, 4.0, 5.0));
        assert_near(facing(&game), way);
    }
}

#[test]
fn a_game_can_do_the_moving() {
    let mut game = in_yard();
    game.spawn((NavObstacle::new(Circle::new(2.0)), Transform::from_xyz(10.0, 6.0, 0.0)));
    let agent = game.send(xy(2.0, 6.0), xy(18.0, 6.0));
    game.edit::<NavAgent>(agent).moves = false;
    game.run(30);
    assert_eq!(game.at(agent), xy(2.0, 6.0));

    game.app.add_systems(
        Update,
        |mut body: Single<(&mut Transform, &AgentStatus)>, time: Res<Time>| {
            let velocity = body.1.velocity;
            body.0.translation += 0.7 * velocity * time.delta_secs();
        },
    );
    let trail = game.walk(agent, AgentState::Arrived);
    assert!(trail.iter().all(|at| at.distance(xy(10.0, 6.0)) > 2.4));
    assert!(game.at(agent).distance(xy(18.0, 6.0)) < 0.5);
}
