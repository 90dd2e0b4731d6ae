//! Entities and maps that come and go.

use crate::game::*;
use bevy_app::{FixedUpdate, PreUpdate};
use bevy_ecs::{entity_disabling::Disabled, prelude::*, query::Allow};
use bevy_math::prelude::*;
use bevy_time::{Time, Virtual};
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use fastrand::Rng;
use wayfare::{Footprint, Outline};

fn post(x: f32, y: f32) -> impl Bundle {
    (NavObstacle::new(Circle::new(0.5)), Transform::from_xyz(x, y, 0.0))
}

fn sorted(points: impl Iterator<Item = [f32; 2]>) -> Vec<[u32; 2]> {
    let mut points = Vec::from_iter(points.map(|point| point.map(f32::to_bits)));
    points.sort_unstable();
    points
}

fn center(footprint: &Footprint<2>) -> [f32; 2] {
    let &Outline::Circle { center, .. } = footprint.outline() else { panic!("{footprint:?}") };
    center
}

/// Where the entities with a `C` say that they are on a map.
fn wanted<C: Component, Pose: Component + Copy + Into<GlobalTransform>>(
    game: &mut Game,
    map: Entity,
) -> Vec<[u32; 2]> {
    let world = game.app.world_mut();
    let mut members = world.query_filtered::<(&Pose, &OnMap), With<C>>();
    let members = members.iter(world).filter(|(_, on)| on.0 == map);
    sorted(members.map(|(&pose, _)| pose.into().translation().truncate().into()))
}

fn meddle(world: &mut World, maps: [Entity; 2], random: &mut Rng) {
    let all = Vec::from_iter(
        world.query_filtered::<Entity, (With<OnMap>, Allow<Disabled>)>().iter(world),
    );
    let (map, someone) = (maps[random.usize(..2)], random.choice(all));
    let pose = Transform::from_xyz(1.0 + 18.0 * random.f32(), 1.0 + 10.0 * random.f32(), 0.0);
    let mut someone = match someone.filter(|_| random.u8(..6) > 0) {
        Some(entity) => world.entity_mut(entity),
        None => world.spawn((OnMap(map), pose)),
    };
    match random.u8(..16) {
        0 | 1 => _ = someone.insert(NavObstacle::new(Circle::new(0.1))),
        2 => _ = someone.insert(NavArea::new(Circle::new(1.0), 2)),
        3 | 4 => _ = someone.insert(NavAgent::default()),
        5 => _ = someone.remove::<(NavObstacle, NavArea)>(),
        6 => _ = someone.remove::<NavAgent>(),
        7 => _ = someone.insert(Disabled),
        8 => _ = someone.remove::<Disabled>(),
        9 => _ = someone.insert(OnMap(map)),
        10 => _ = someone.insert(pose),
        11 => someone.despawn(),
        12 => _ = someone.clone_and_spawn(),
        13 => _ = world.entity_mut(map).insert(NavMap(grid())),
        14 => _ = world.entity_mut(map).insert(NavCrowd::<2>::default()),
        _ => world.get_mut::<NavMap<Grid>>(map).unwrap().0 = grid(),
    }
}

#[test]
fn maps_and_crowds_match_their_entities_after_any_changes() {
    let (mut game, mut random) = (Game::new(), Rng::with_seed(3));
    let maps = [(); 2].map(|()| game.spawn(NavMap(grid())));
    // Nobody then moves but by this test's hand.
    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let mut most = 0;
    for _ in 0..400 {
        (0..random.usize(1..6)).for_each(|_| meddle(game.app.world_mut(), maps, &mut random));
        let agents = maps.map(|map| wanted::<NavAgent, Transform>(&mut game, map));
        game.run(1);
        for (map, agents) in maps.into_iter().zip(agents) {
            let obstacles = wanted::<NavObstacle, GlobalTransform>(&mut game, map);
            let areas = wanted::<NavArea, GlobalTransform>(&mut game, map);
            let grid = game.get::<NavMap<Grid>>(map);
            assert_eq!(sorted(grid.obstacles().map(|obstacle| center(obstacle.1))), obstacles);
            assert_eq!(sorted(grid.areas().map(|area| center(area.1))), areas);
            assert_eq!(sorted(game.get::<NavCrowd<2>>(map).positions()), agents);
            assert_eq!(wanted::<NavAgent, Transform>(&mut game, map), agents);
            most = most.max(obstacles.len().min(areas.len()).min(agents.len()));
        }
    }
    assert!(most > 3);
}

#[test]
fn entities_wait_for_a_map_and_outlive_it() {
    let mut game = Game::new();
    game.spawn(post(10.0, 6.0));
    let agent = game.send(xy(2.0, 6.0), xy(18.0, 6.0));
    game.run(5);
    assert_eq!((game.at(agent), game.get::<AgentStatus>(agent).seat), (xy(2.0, 6.0), None));

    let first = game.spawn(NavMap(yard()));
    game.run(20);
    game.entity(first).despawn();
    game.run(2);
    assert!(game.at(agent).x > 3.0);
    assert_eq!(*game.get::<AgentStatus>(agent), AgentStatus::default());

    let second = game.spawn(NavMap(grid()));
    game.walk(agent, AgentState::Arrived);
    assert_eq!(game.get::<NavMap<Grid>>(second).obstacles().len(), 1);
}

#[test]
fn the_last_events_are_not_told_again_while_a_map_is_away() {
    let mut game = Game::new();
    let map = game.spawn(NavMap(yard()));
    let agent = game.send(xy(2.0, 6.0), xy(4.0, 6.0));
    game.walk(agent, AgentState::Arrived);
    game.entity(map).remove::<NavMap<NavMesh<2>>>();
    game.run(5);
    assert_eq!(game.events_of(agent), [AgentEventKind::Arrived]);
}

#[test]
fn a_map_can_become_another_kind_in_another_plane() {
    let mut game = Game::new();
    let map = game.spawn(NavMap(grid()));
    game.spawn((NavObstacle::new(Circle::new(0.5)), Transform::from_xyz(10.0, 3.0, 9.0)));
    let agent = game.send(xz(2.0, 6.0), xz(18.0, 6.0));
    game.run(1);
    game.entity(map).insert(MapPlane::Xz);
    game.run(20);
    assert_eq!(
        Vec::from_iter(game.get::<NavMap<Grid>>(map).obstacles().map(|(_, shape)| center(shape))),
        [[10.0, 9.0]]
    );

    game.entity(map).insert(NavMap(storeys(&[0.0])));
    game.walk(agent, AgentState::Arrived);
    assert_near(game.at(agent), xz(18.0, 6.0));
    assert_eq!(game.get::<NavMap<NavMesh<3>>>(map).obstacles().len(), 1);
    assert!(
        !game.entity(map).contains::<NavMap<Grid>>() && !game.entity(map).contains::<NavCrowd<2>>()
    );
}

#[test]
fn a_stranger_with_the_same_handle_is_left_alone() {
    let mut game = Game::new();
    let (map, entity) = (game.spawn(NavMap(grid())), game.spawn(post(10.0, 6.0)));
    game.run(1);
    let mut other = grid();
    other.add_obstacle(Footprint::circle([3.0, 3.0], 1.0)).unwrap();
    game.edit::<NavMap<Grid>>(map).0 = other;
    game.entity(entity).despawn();
    game.run(1);
    assert_eq!(game.get::<NavMap<Grid>>(map).obstacles().len(), 1);
}

#[test]
fn descendants_join_the_map_that_an_ancestor_is_or_names() {
    let mut game = Game::new();
    let maps = [(); 2].map(|()| game.spawn((NavMap(grid()), Transform::default())));
    let room = game.spawn((OnMap(maps[1]), Transform::default()));
    for (parent, x) in [(maps[0], 3.0), (room, 6.0), (room, 9.0)] {
        game.spawn((post(x, 6.0), ChildOf(parent)));
    }
    game.run(1);
    assert_eq!(maps.map(|map| game.get::<NavMap<Grid>>(map).obstacles().len()), [1, 2]);
}

#[test]
fn nothing_is_missed_while_agents_are_switched_off() {
    #[derive(Resource)]
    struct InMenu;
    for fixed in [false, true] {
        let mut game =
            if fixed { Game::with(WayfarePlugin::in_schedule(FixedUpdate)) } else { Game::new() };
        let playing = || WayfareSystems::MoveAgents.run_if(not(resource_exists::<InMenu>));
        game.app.configure_sets(PreUpdate, playing()).configure_sets(FixedUpdate, playing());
        let map = game.spawn(NavMap(yard()));
        let [gone, left] = [3.0, 9.0].map(|y| game.send(xy(2.0, y), xy(18.0, y)));
        game.run(10);

        game.app.insert_resource(InMenu);
        game.entity(gone).despawn();
        game.entity(left).remove::<Destination>();
        game.run(10);
        game.app.world_mut().remove_resource::<InMenu>();
        game.run(20);
        assert_eq!((game.get::<NavCrowd<2>>(map).len(), game.state(left)), (1, AgentState::Idle));
    }
}
