//! Bad input is reported once, harms nobody else, and can be mended.

use crate::game::*;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;

#[track_caller]
pub fn assert_one_error(game: &mut Game, entity: Entity, words: &str) {
    game.run(5);
    let errors = game.take::<NavError>();
    let is_right =
        |error: &NavError| error.entity == entity && error.fault.to_string().contains(words);
    assert!(matches!(&errors[..], [error] if is_right(error)), "{errors:?}");
}

#[test]
fn a_bad_agent_is_reported_and_walks_once_mended() {
    let mut game = Game::new();
    game.spawn(NavMap(yard()));
    let [bad, good] = [3.0, 9.0].map(|y| game.send(xy(2.0, y), xy(18.0, y)));
    game.edit::<NavAgent>(bad).radius = -1.0;
    assert_one_error(&mut game, bad, "radius");
    game.edit::<NavAgent>(bad).radius = 0.5;
    game.entity(bad).insert(Destination::Point(Vec3::NAN));
    assert_one_error(&mut game, bad, "destination");
    game.entity(bad).insert(Destination::Patrol(Vec::new()));
    assert_one_error(&mut game, bad, "patrol");
    game.edit::<Transform>(bad).translation.x = f32::INFINITY;
    assert_one_error(&mut game, bad, "position");
    game.app.world_mut().trigger(FinishLink { entity: bad });
    assert_one_error(&mut game, bad, "link");

    game.entity(bad).insert(Destination::Point(xy(18.0, 3.0)));
    game.walk(bad, AgentState::Arrived);
    assert_near(game.at(bad), xy(18.0, 3.0));
    assert_eq!(game.state(good), AgentState::Arrived);
}

#[test]
fn a_bad_obstacle_keeps_its_last_good_place() {
    let mut game = Game::new();
    let map = game.spawn(NavMap(yard()));
    let post =
        game.spawn((NavObstacle::new(Circle::new(-1.0)), Transform::from_xyz(10.0, 6.0, 0.0)));
    assert_one_error(&mut game, post, "radius");
    *game.edit(post) = NavObstacle::new(Cuboid::default());
    game.run(1);
    game.edit::<Transform>(post).translation.x = f32::NAN;
    assert_one_error(&mut game, post, "NaN");
    assert!(
        game.get::<NavMap<NavMesh<2>>>(map).find_path([8.0, 6.0], [12.0, 6.0]).unwrap().length
            > 4.5
    );

    let cart = game.spawn(MovingObstacle { radius: f32::NAN, ..MovingObstacle::default() });
    assert_one_error(&mut game, cart, "radius");
}

#[test]
fn a_part_that_its_map_cannot_have_is_reported() {
    let mut game = Game::new();
    let (grid, graph) = (game.spawn(NavMap(grid())), game.spawn(NavMap(Graph::<3>::new())));
    for (map, words) in [(grid, "no links"), (graph, "no waypoint")] {
        let link = game.spawn((NavLink::new(Vec3::ZERO, Vec3::X), OnMap(map)));
        assert_one_error(&mut game, link, words);
    }
    let obstacle = game.spawn((NavObstacle::new(Circle::new(1.0)), OnMap(graph)));
    assert_one_error(&mut game, obstacle, "obstacle");
    let area = game.spawn((NavArea::new(Circle::new(1.0), 1), OnMap(graph)));
    assert_one_error(&mut game, area, "area");
}

#[test]
fn an_agent_that_cannot_tell_its_map_is_reported() {
    let mut game = Game::new();
    let [first, _] = [game.spawn(NavMap(yard())), game.spawn(NavMap(storeys(&[0.0])))];
    let agent = game.send(xy(2.0, 6.0), xy(6.0, 6.0));
    assert_one_error(&mut game, agent, "several maps");
    game.entity(agent).insert(OnMap(agent));
    assert_one_error(&mut game, agent, "not a map");
    game.entity(agent).insert(OnMap(first));
    game.walk(agent, AgentState::Arrived);
}
