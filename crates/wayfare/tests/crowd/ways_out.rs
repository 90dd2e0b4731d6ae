//! Agents that cannot stand where they are, with open ground just behind a wall.

use crate::{
    floor::{Floor, Rectangle, outside},
    world::{ALL, EDITABLE, Map, Sort, World},
};
use fastrand::Rng;
use wayfare::crowd::{AgentId, AgentSettings, State};

/// A blind passage 1.5 wide, which leaves a hall at (0, -8), runs up beside it and turns right.
fn passage() -> Floor {
    let walls = [
        [-1.5, -8.0, -0.5, 6.5],
        [1.0, -8.0, 2.0, 4.0],
        [1.0, 3.0, 9.0, 4.0],
        [-1.5, 5.5, 9.0, 6.5],
        [8.0, 3.0, 9.0, 6.5],
    ];
    Floor::new([-12.0, -14.0, 16.0, 14.0], &walls)
}

const DEEP_INSIDE: [f32; 2] = [6.25, 4.75];
const MOUTH: Rectangle = [-0.5, -8.0, 1.0, -7.0];
const GOAL: [f32; 2] = [-7.0, 5.0];

fn world(sort: Sort) -> World {
    let floor = passage();
    World {
        map: Map::new(sort, &floor, &[0.25, 1.0]),
        is_checked: false,
        ..World::new(sort, &floor)
    }
}

fn sized(radius: f32) -> AgentSettings {
    AgentSettings { radius, ..AgentSettings::default() }
}

/// Steps until something holds, with nobody's middle ever in a wall.
#[track_caller]
fn keep_out_until(world: &mut World, seconds: f32, holds: impl Fn(&World) -> bool) {
    world.until(seconds, |world| {
        for agent in world.crowd.agents() {
            assert!(world.floor.clearance(agent.position) > 0.0, "{:?}: {agent:?}", world.sort);
        }
        holds(world)
    });
}

#[track_caller]
fn arrives(world: &mut World, id: AgentId) {
    keep_out_until(world, 30.0, |world| world.agent(id).state == State::Arrived);
}

#[test]
fn one_who_grows_in_a_passage_squeezes_out_along_it() {
    for sort in ALL {
        let mut world = world(sort);
        let id = world.send_with([0.25, 2.0], GOAL, sized(0.25));
        world.tick();
        world.crowd.set_agent_settings(id, &sized(1.0)).unwrap();
        if sort == Sort::Waypoints {
            // Its lattice does not enter the passage.
            keep_out_until(&mut world, 6.0, |world| world.time > 5.0);
        } else {
            arrives(&mut world, id);
        }
    }
}

#[test]
fn one_who_is_added_or_warped_where_it_does_not_fit_goes_round_the_bend() {
    for sort in EDITABLE {
        let mut world = world(sort);
        let id = world.send_with(DEEP_INSIDE, GOAL, sized(1.0));
        arrives(&mut world, id);
        // Nearer to the wall than even the narrowest size may stand.
        world.crowd.warp(id, [5.0, 5.3]).unwrap();
        arrives(&mut world, id);
    }
}

#[test]
fn one_who_is_too_wide_waits_behind_a_shut_door() {
    for sort in EDITABLE {
        let mut world = world(sort);
        let door = world.map.block(MOUTH);
        let id = world.send_with([0.25, -5.0], GOAL, sized(1.0));
        keep_out_until(&mut world, 6.0, |world| world.time > 5.0);
        assert!(world.agent(id).state == State::OffMap && outside(MOUTH, world.at(id)) > 1.0);
        world.map.unblock(door);
        arrives(&mut world, id);
    }
}

#[test]
fn a_file_of_agents_under_a_crate_leaves_round_the_bend() {
    for (sort, seed) in EDITABLE.into_iter().flat_map(|sort| (0..4).map(move |seed| (sort, seed))) {
        let (mut world, mut rng) = (world(sort), Rng::with_seed(seed));
        for n in 0..12 {
            let from = [1.5 + (n / 2) as f32, 4.35 + 0.65 * (n % 2) as f32 + 0.1 * rng.f32()];
            world.send_with(from, [-7.0, n as f32], sized(0.25));
        }
        world.tick();
        world.map.block([-1.0, -2.0, 8.5, 6.0]);
        keep_out_until(&mut world, 40.0, |world| {
            world.crowd.agents().all(|agent| agent.state == State::Arrived)
        });
    }
}
