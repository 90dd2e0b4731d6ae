//! Obstacles and areas.

use crate::game::*;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};
use wayfare::{Filter, Footprint, Outline, Status};

#[test]
fn agents_reach_their_goals_round_an_obstacle_that_appears() {
    for (mut game, place) in grounds() {
        let rows = [4.5, 6.0, 7.5];
        let agents = rows.map(|row| game.send(place(2.0, row), place(18.0, row)));
        game.run(20);
        for (agent, row) in agents.into_iter().zip(rows) {
            let at = game.at(agent);
            assert!(
                at.x > 3.0 && at.distance(place(at.x, row)) < 0.6,
                "{at} is off the straight way"
            );
        }

        let (center, radius) = (place(11.0, 6.0), 2.5);
        game.spawn((NavObstacle::new(Circle::new(radius)), Transform::from_translation(center)));
        game.run_until(|game| {
            for agent in agents {
                assert!(
                    game.at(agent).distance(center) > radius + 0.49,
                    "{} is in it",
                    game.at(agent)
                );
            }
            agents.iter().all(|&agent| game.state(agent) == AgentState::Arrived)
        });

        let events = game.take::<AgentEvent>();
        assert_eq!(events.len(), agents.len(), "{events:?}");
        for (entity, row) in agents.into_iter().zip(rows) {
            assert_near(game.at(entity), place(18.0, row));
            assert!(events.contains(&AgentEvent { entity, kind: AgentEventKind::Arrived }));
        }
    }
}

#[test]
fn a_door_holds_an_agent_until_it_slides_away() {
    for (mut game, place) in grounds() {
        let frame = game.spawn(Transform::from_translation(place(10.0, 6.0)));
        game.spawn((NavObstacle::new(Rectangle::new(1.0, 14.0)), ChildOf(frame)));
        let agent = game.send(place(2.0, 3.0), place(18.0, 3.0));
        game.walk(agent, AgentState::AtPartialEnd);
        assert!((8.0..9.01).contains(&game.at(agent).x), "{}", game.at(agent));

        game.edit::<Transform>(frame).translation = place(10.0, 13.0);
        game.walk(agent, AgentState::Arrived);
        assert_eq!(game.events_of(agent), [AgentEventKind::AtPartialEnd, AgentEventKind::Arrived]);
    }
}

#[test]
fn an_obstacle_carves_only_the_storeys_that_it_touches() {
    let mut game = Game::new();
    let map = game.spawn(NavMap(storeys(&[0.0, 5.0])));
    let wall = game.spawn((
        NavObstacle::new(Cuboid::new(1.0, 2.0, 14.0)),
        Transform::from_xyz(10.0, 6.0, 6.0),
    ));
    let are_open = |game: &mut Game| {
        game.run(1);
        let mesh = game.get::<NavMap<NavMesh<3>>>(map);
        [0.0, 5.0].map(|y| {
            mesh.find_path([2.0, y, 6.0], [18.0, y, 6.0]).unwrap().status == Status::Complete
        })
    };
    assert_eq!(are_open(&mut game), [true, false]);
    game.edit::<Transform>(wall).translation.y = 1.0;
    assert_eq!(are_open(&mut game), [false, true]);
    *game.edit(wall) = NavObstacle::new(Rectangle::new(1.0, 14.0));
    assert_eq!(are_open(&mut game), [false, false]);
}

fn footprint(shape: impl Into<NavShape>, pose: Transform) -> Footprint<3> {
    let mut game = Game::new();
    let map = game.spawn(NavMap(storeys(&[0.0])));
    game.spawn((NavObstacle::new(shape), pose));
    game.run(1);
    game.get::<NavMap<NavMesh<3>>>(map).obstacles().next().unwrap().1.clone()
}

#[track_caller]
fn assert_fills(footprint: &Footprint<3>, low: [f32; 3], high: [f32; 3]) {
    let Outline::Polygon(corners) = footprint.outline() else { panic!("{footprint:?}") };
    let points = corners.iter().flat_map(|&[x, z]| footprint.heights().map(|y| Vec3::new(x, y, z)));
    assert_near(points.clone().reduce(Vec3::min).unwrap(), low.into());
    assert_near(points.reduce(Vec3::max).unwrap(), high.into());
}

#[test]
fn shapes_turn_tilt_and_scale_with_their_entities() {
    let at = Transform::from_xyz(10.0, 1.0, 6.0);
    let turned =
        footprint(Cuboid::new(4.0, 2.0, 1.0), at.with_rotation(Quat::from_rotation_y(FRAC_PI_2)));
    assert_fills(&turned, [9.5, 0.0, 4.0], [10.5, 2.0, 8.0]);
    let on_edge =
        footprint(Cuboid::from_length(2.0), at.with_rotation(Quat::from_rotation_z(FRAC_PI_4)));
    assert_fills(&on_edge, [8.586, -0.414, 5.0], [11.414, 2.414, 7.0]);

    let barrel = Cylinder::new(0.5, 3.0);
    let spun = at.with_rotation(Quat::from_rotation_y(1.0)).with_scale(Vec3::splat(2.0));
    let spun = footprint(barrel, spun);
    let &Outline::Circle { center, radius } = spun.outline() else { panic!("{spun:?}") };
    assert_near(Vec3::new(center[0], center[1], radius), Vec3::new(10.0, 6.0, 1.0));
    assert_near(Vec2::from(spun.heights()).extend(0.0), xy(-2.0, 4.0));
    let fallen = footprint(barrel, at.with_rotation(Quat::from_rotation_z(FRAC_PI_2)));
    assert_fills(&fallen, [8.5, 0.5, 5.5], [11.5, 1.5, 6.5]);
    let oval = footprint(barrel, at.with_scale(Vec3::new(4.0, 1.0, -1.0)));
    assert_fills(&oval, [8.0, -0.5, 5.5], [12.0, 2.5, 6.5]);

    let corners = vec![Vec2::ZERO, Vec2::new(3.0, 0.0), Vec2::new(0.0, 1.0)];
    let wedge = footprint(
        NavShape::Prism { corners, height: 1.0 },
        at.with_rotation(Quat::from_rotation_y(FRAC_PI_2)),
    );
    assert_fills(&wedge, [10.0, 0.5, 3.0], [11.0, 1.5, 6.0]);
}

#[test]
fn a_filter_keeps_an_agent_out_of_an_area_while_both_last() {
    const WATER: u8 = 3;
    for (mut game, place) in grounds() {
        let river = NavArea::new(Rectangle::new(4.0, 14.0), WATER);
        let river = game.spawn((river, Transform::from_translation(place(10.0, 6.0))));
        let agent = game.send(place(2.0, 6.0), place(18.0, 6.0));
        game.entity(agent).insert(NavFilter(Filter::new().forbid(WATER)));
        game.walk(agent, AgentState::AtPartialEnd);
        assert!(game.at(agent).x < 8.01);

        game.edit::<NavArea>(river).enabled = false;
        game.walk(agent, AgentState::Arrived);
        game.edit::<NavArea>(river).enabled = true;
        game.entity(agent).insert(Destination::Point(place(2.0, 6.0)));
        game.walk(agent, AgentState::AtPartialEnd);
        assert!(game.at(agent).x > 11.99);

        game.entity(agent).remove::<NavFilter>();
        game.walk(agent, AgentState::Arrived);
    }
}

#[test]
fn agents_avoid_a_moving_obstacle() {
    for (mut game, place) in grounds() {
        let cart = MovingObstacle { radius: 1.0, ..MovingObstacle::default() };
        let cart = game.spawn((cart, Transform::from_translation(place(16.0, 6.0))));
        let agent = game.send(place(2.0, 6.0), place(18.0, 6.0));
        let mut nearest = f32::INFINITY;
        for _ in 0..240 {
            game.edit::<Transform>(cart).translation.x -= FRAME;
            game.run(1);
            nearest = nearest.min(game.at(agent).distance(game.at(cart)));
        }
        assert!((1.35..2.5).contains(&nearest), "{nearest}");
        assert_eq!(game.state(agent), AgentState::Arrived);
    }
}
