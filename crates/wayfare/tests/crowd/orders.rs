//! Orders that a game gives on every frame, and agents that it moves itself.

use crate::{
    floor::distance,
    world::{ALL, Map, Sort, World, hall},
};
use wayfare::{
    crowd::{AgentSettings, EventKind, State},
    navmesh::Link,
};

#[test]
fn chasing_a_moving_obstacle_is_no_string_of_arrivals() {
    let mut world = World { is_checked: false, ..World::new(Sort::NavMesh, &hall()) };
    let player = world.crowd.add_obstacle([-10.0, 0.0], 0.5, 2.0).unwrap();
    let chaser = world.add([-14.0, 0.0], AgentSettings::default());
    while world.time < 10.0 {
        let at = [-10.0 + 2.0 * world.time, 0.0];
        world.crowd.set_position(player, at).unwrap();
        world.crowd.set_destination(chaser, at).unwrap();
        world.tick();
    }
    assert_eq!(world.count(chaser, EventKind::Arrived), 0);
    assert!(distance(world.at(chaser), world.at(player)) < 1.5);
    world.track(chaser, State::Arrived, 3.0);
}

#[test]
fn one_who_is_carried_away_from_its_group_can_be_sent_back() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let [_, id] = [-3.0, -6.0].map(|x| world.send([x, 0.0], [0.0, 0.0]));
    world.all_arrive(5.0);
    for _ in 0..100 {
        world.wait(0.5);
        let [x, y] = world.at(id);
        world.crowd.set_position(id, [(x - 0.2).max(-15.0), y]).unwrap();
    }
    world.tick();
    world.crowd.set_destination(id, [0.0, 0.0]).unwrap();
    world.until(8.0, |world| distance(world.at(id), [0.0, 0.0]) < 2.0);
}

#[test]
fn the_stopping_distance_holds_before_a_building() {
    let mut world = World::new(Sort::NavMesh, &hall());
    world.map.block([9.0, -1.0, 11.0, 1.0]);
    let archer = AgentSettings { stopping_distance: 10.0, ..AgentSettings::default() };
    let id = world.send_with([-15.0, 0.0], [10.0, 0.0], archer);
    world.track(id, State::AtPartialEnd, 8.0);
    assert!((9.0..10.1).contains(&distance(world.at(id), [10.0, 0.0])), "{:?}", world.at(id));
}

#[test]
fn a_new_teleporter_is_taken_by_one_on_a_straight_route() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let id = world.send([-18.0, 0.0], [18.0, 0.0]);
    world.wait(0.5);
    let Map::NavMesh(mesh) = &mut world.map else { unreachable!() };
    mesh.add_link(Link { cost: Some(0.0), ..Link::new([-15.0, 3.0], [17.0, 3.0]) }).unwrap();
    world.track(id, State::OnLink, 3.0);
}

#[test]
fn a_body_that_lags_takes_off_as_it_passes() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let Map::NavMesh(mesh) = &mut world.map else { unreachable!() };
    mesh.add_link(Link { cost: Some(0.0), ..Link::new([-10.0, 3.0], [17.0, 3.0]) }).unwrap();
    let id = world.send([-15.0, 0.0], [18.0, 0.0]);
    let (mut at, mut velocity) = ([-15.0, 0.0], [0.0, 2.0]);
    world.until(3.0, |world| {
        let agent = world.agent(id);
        for axis in 0..2 {
            velocity[axis] += (agent.velocity[axis] - velocity[axis]) * world.step / 0.2;
            at[axis] += velocity[axis] * world.step;
        }
        world.crowd.set_position(id, at).unwrap();
        agent.state == State::OnLink
    });
}

#[test]
fn one_at_rest_far_from_any_ground_waits_for_it() {
    let mut world = World { is_checked: false, ..World::new(Sort::NavMesh, &hall()) };
    let id = world.add([60.0, 0.0], AgentSettings::default());
    world.assert_still(2.0);
    world.crowd.set_destination(id, [0.0, 0.0]).unwrap();
    world.all_arrive(25.0);
}

#[test]
fn a_group_that_is_sent_to_an_unreachable_point_on_every_step_comes_to_rest() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let walkers = crate::scene::block(6, 10, 0.0, 0.0);
    let ids = Vec::from_iter(walkers.iter().map(|it| world.add(it.from, AgentSettings::default())));
    while world.time < 45.0 {
        ids.iter().for_each(|&id| world.crowd.set_destination(id, [30.0, 0.0]).unwrap());
        world.tick();
    }
    assert_eq!(world.events.len(), ids.len());
}

#[test]
fn those_kept_from_their_destination_by_a_moving_obstacle_go_there_once_it_has_gone() {
    for sort in ALL {
        for (count, exit) in
            [1, 12].into_iter().flat_map(|n| ["rolls", "warps", "goes"].map(|e| (n, e)))
        {
            let mut world = World { is_checked: false, ..World::new(sort, &hall()) };
            let cart = world.crowd.add_obstacle([0.0, 0.0], 2.0, 2.0).unwrap();
            let start = |n: usize| [-8.0 - 1.5 * (n / 3) as f32, 1.5 * (n % 3) as f32];
            let ids: Vec<_> = (0..count).map(|n| world.send(start(n), [0.0, 0.0])).collect();
            world
                .until(30.0, |world| ids.iter().all(|&id| world.agent(id).state == State::Arrived));
            world.wait(10.0);
            let told = world.count(ids[0], EventKind::Arrived);
            match exit {
                "rolls" => (1..600).for_each(|step| {
                    world.crowd.set_position(cart, [step as f32 * 0.02, 0.0]).unwrap();
                    world.tick();
                }),
                "warps" => world.crowd.warp(cart, [12.0, 0.0]).unwrap(),
                _ => world.crowd.remove(cart).unwrap(),
            }
            world.wait(15.0);
            let gaps = ids.iter().map(|&id| distance(world.at(id), [0.0, 0.0]));
            let nearest = gaps.fold(f32::INFINITY, f32::min);
            assert!(nearest < if count == 1 { 0.01 } else { 0.8 }, "{sort:?} {exit}: {nearest}");
            assert!(ids.iter().all(|&id| world.agent(id).state == State::Arrived));
            assert_eq!([told, world.count(ids[0], EventKind::Arrived)], [1, 2], "{sort:?} {exit}");
        }
    }
}
