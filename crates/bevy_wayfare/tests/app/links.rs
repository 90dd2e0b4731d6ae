//! Links, crossed by the plugin or by the game.

use crate::game::*;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use wayfare::{
    Status,
    waypoints::{Link, Waypoint},
};

fn banks() -> NavMesh<2> {
    mesh_of(vec![rectangle([0.0; 2], [8.0, 12.0]), rectangle([12.0, 0.0], [20.0, 12.0])])
}

fn bridge(game: &mut Game) -> Entity {
    let link = NavLink { tag: 7, ..NavLink::new(xy(-3.0, 0.0), xy(3.0, 0.0)) };
    game.spawn((link, Transform::from_xyz(10.0, 6.0, 0.0)))
}

#[test]
fn an_agent_crosses_a_link_once_it_is_enabled() {
    use AgentEventKind::*;
    let mut game = Game::new();
    game.spawn(NavMap(banks()));
    let link = bridge(&mut game);
    game.edit::<NavLink>(link).enabled = false;
    let agent = game.send(xy(2.0, 2.0), xy(18.0, 2.0));
    game.walk(agent, AgentState::AtPartialEnd);

    game.edit::<NavLink>(link).enabled = true;
    game.walk(agent, AgentState::OnLink);
    let crossing = LinkCrossing { link: Some(link), tag: 7, from: xy(7.0, 6.0), to: xy(13.0, 6.0) };
    assert_eq!(*game.get::<LinkCrossing>(agent), crossing);
    game.walk(agent, AgentState::Arrived);
    assert!(!game.entity(agent).contains::<LinkCrossing>());
    assert_eq!(game.events_of(agent), [AtPartialEnd, EnteredLink, LeftLink, Arrived]);
}

#[test]
fn the_game_can_take_an_agent_across() {
    let mut game = Game::new();
    game.spawn(NavMap(banks()));
    bridge(&mut game);
    let entity = game.send(xy(2.0, 2.0), xy(18.0, 2.0));
    game.edit::<NavAgent>(entity).crosses_links = false;
    game.walk(entity, AgentState::OnLink);
    game.edit::<Transform>(entity).translation = xy(10.0, 9.0);
    game.run(60);
    assert_eq!((game.state(entity), game.at(entity)), (AgentState::OnLink, xy(10.0, 9.0)));

    game.app.world_mut().trigger(FinishLink { entity });
    assert!(game.walk(entity, AgentState::Arrived)[0].distance(xy(13.0, 6.0)) < 0.5);
}

#[test]
fn links_move_widen_and_go_on_a_3d_mesh() {
    let mut game = Game::new();
    let map = game.spawn(NavMap(storeys(&[0.0, 5.0])));
    let drop = NavLink { one_way: true, ..NavLink::new(xy(0.0, 5.0), xy(1.0, 0.0)) };
    let link = game.spawn((drop, Transform::from_xyz(10.0, 0.0, 6.0)));
    let takeoff = |game: &mut Game, from: f32, to: f32| {
        game.run(1);
        let path = game
            .get::<NavMap<NavMesh<3>>>(map)
            .find_path([2.0, from, 3.0], [18.0, to, 3.0])
            .unwrap();
        path.links.first().map(|taken| path.points[taken.point].into())
    };
    assert_near(takeoff(&mut game, 5.0, 0.0).unwrap(), [10.0, 5.0, 6.0].into());
    assert_eq!(takeoff(&mut game, 0.0, 5.0), None);
    game.edit::<Transform>(link).translation.x = 12.0;
    game.edit::<NavLink>(link).half_width = xz(0.0, 2.0);
    assert_near(takeoff(&mut game, 5.0, 0.0).unwrap(), [12.0, 5.0, 4.0].into());
    game.entity(link).despawn();
    assert_eq!(takeoff(&mut game, 5.0, 0.0), None);
}

#[test]
fn a_link_joins_the_nearest_waypoints_of_a_graph() {
    let mut game = Game::new();
    let waypoints = [0.0, 6.0, 14.0, 20.0].map(|x| Waypoint::at([x, 6.0]));
    let map = game
        .spawn(NavMap(Graph::from_parts(waypoints, [Link::new(0, 1), Link::new(2, 3)]).unwrap()));
    let status = |game: &mut Game| {
        game.run(1);
        game.get::<NavMap<Graph<2>>>(map).find_path([0.0, 6.0], [20.0, 6.0]).unwrap().status
    };
    let link = bridge(&mut game);
    assert_eq!(status(&mut game), Status::Complete);
    game.edit::<NavLink>(link).enabled = false;
    assert_eq!(status(&mut game), Status::Partial);
    game.entity(link).remove::<NavLink>();
    game.run(1);
    assert_eq!(game.get::<NavMap<Graph<2>>>(map).links().len(), 2);
}
