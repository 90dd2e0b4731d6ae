//! A few agents that meet.

use crate::{
    floor::{Floor, distance},
    world::{ALL, EDITABLE, FAR_DOOR, Map, NEAR_DOOR, Sort, World, hall, touches, two_doors},
};
use wayfare::crowd::{AgentId, AgentSettings, CrowdSettings, EventKind, State, WhenIdle};

fn holding() -> AgentSettings {
    AgentSettings { when_idle: WhenIdle::Hold, ..AgentSettings::default() }
}

#[test]
fn two_pass_exactly_head_on() {
    for sort in ALL {
        let mut world = World::new(sort, &hall());
        world.send([-5.0, 0.0], [5.0, 0.0]);
        world.send([5.0, 0.0], [-5.0, 0.0]);
        world.all_arrive(4.0);
    }
}

#[test]
fn agents_that_start_on_one_spot_separate_and_rest() {
    for (sort, count) in ALL.into_iter().flat_map(|sort| [(sort, 2), (sort, 12)]) {
        let mut world = World { is_checked: false, ..World::new(sort, &hall()) };
        (0..count).for_each(|_| _ = world.add([3.0, 3.0], AgentSettings::default()));
        world.wait(3.0);
        world.is_checked = true;
        world.assert_still(2.0);
        assert!(
            world
                .crowd
                .positions()
                .all(|at| distance(at, [3.0, 3.0]) < 1.2 * (count as f32).sqrt())
        );
    }
}

/// Among hexes, the middle of the door is not quite where the plan has it.
fn post_guard(world: &mut World, settings: AgentSettings) -> (AgentId, [f32; 2]) {
    let guard = world.add([0.0, 0.0], settings);
    world.wait(0.5);
    world.events.clear();
    (guard, world.at(guard))
}

#[test]
fn a_guard_that_holds_the_nearer_door_sends_the_walker_to_the_other() {
    for sort in ALL {
        let mut world = World::new(sort, &two_doors());
        let (guard, post) = post_guard(&mut world, holding());
        let walker = world.send([-8.0, 0.0], [8.0, 0.0]);
        let track = world.track(walker, State::Arrived, 16.0);
        assert!(touches(&track, FAR_DOOR) && world.at(guard) == post, "{sort:?}");
    }
}

#[test]
fn a_guard_that_yields_steps_aside_and_returns() {
    for sort in ALL {
        let mut world = World::new(sort, &two_doors());
        let (guard, post) = post_guard(&mut world, AgentSettings::default());
        let walker = world.send([-8.0, 0.0], [8.0, 0.0]);
        world.until(4.0, |world| distance(world.at(guard), post) > 0.4);
        assert!(touches(&world.track(walker, State::Arrived, 6.0), NEAR_DOOR), "{sort:?}");
        world.wait(2.0);
        assert!(distance(world.at(guard), post) < 0.02, "{sort:?}");
        assert_eq!((world.agent(guard).state, world.events.len()), (State::Idle, 1), "{sort:?}");
        world.assert_still(1.0);
    }
}

#[test]
fn a_walker_that_is_shut_in_says_it_is_stuck_and_goes_on_when_it_can() {
    for sort in EDITABLE {
        let mut world = World::new(sort, &Floor::parted(2.0, 1.0));
        world
            .crowd
            .set_settings(&CrowdSettings { stuck_after: 3.0, ..CrowdSettings::default() })
            .unwrap();
        let guard = world.add([0.0, 0.0], holding());
        let walker = world.send([-8.0, 0.0], [8.0, 0.0]);
        world.track(walker, State::Stuck, 9.0);
        world.wait(5.0);
        world.crowd.remove(guard).unwrap();
        world.all_arrive(4.0);
        assert_eq!(
            world.events,
            [(walker, EventKind::Stuck), (walker, EventKind::Arrived)],
            "{sort:?}"
        );
    }
}

#[test]
fn the_lower_priority_gives_way_in_a_passage() {
    for (sort, priorities) in [Sort::NavMesh, Sort::Squares]
        .into_iter()
        .flat_map(|sort| [(sort, [9, 200]), (sort, [200, 9])])
    {
        let mut world = World::new(
            sort,
            &Floor::new(
                [-20.0, -8.0, 20.0, 8.0],
                &[[-5.0, -8.0, 5.0, -0.5], [-5.0, 1.0, 5.0, 8.0]],
            ),
        );
        let ids = [0, 1].map(|side| {
            let (x, priority) = ([-10.0, 10.0][side], priorities[side]);
            world.send_with(
                [x, 0.25],
                [-x, 0.25],
                AgentSettings { priority, ..AgentSettings::default() },
            )
        });
        world.all_arrive(16.0);
        assert_eq!(world.events[0].0, ids[usize::from(priorities[1] > priorities[0])], "{sort:?}");
    }
}

#[test]
fn one_who_rests_in_a_dead_end_or_a_bend_lets_another_past() {
    let dead_end =
        Floor::new([-10.0, -6.0, 10.0, 6.0], &[[0.0, -6.0, 10.0, -0.7], [0.0, 0.7, 10.0, 6.0]]);
    let bend = Floor::new(
        [-10.0, -6.0, 10.0, 12.0],
        &[
            [0.0, -6.0, 10.0, -0.6],
            [0.0, 0.6, 4.0, 6.0],
            [5.2, -0.6, 10.0, 6.0],
            [0.0, 6.0, 1.0, 12.0],
        ],
    );
    for (floor, rest, goal) in [(dead_end, [5.0, 0.0], [9.0, 0.0]), (bend, [2.0, 0.0], [8.0, 10.0])]
    {
        let mut world = World::new(Sort::NavMesh, &floor);
        let first = world.send([-4.0, 3.0], rest);
        world.all_arrive(5.0);
        world.send([-8.0, 0.0], goal);
        world.all_arrive(25.0);
        world.until(15.0, |world| distance(world.at(first), rest) < 0.02);
        assert_eq!(world.count(first, EventKind::Arrived), 1);
    }
}

#[test]
fn agents_keep_clear_of_a_moving_obstacle() {
    for sort in ALL {
        let mut world = World::new(sort, &hall());
        let cart = world.crowd.add_obstacle([-12.0, 0.0], 2.0, 2.0).unwrap();
        let idle = world.add([0.0, 0.3], AgentSettings::default());
        let walker = world.send([8.0, 0.0], [-15.0, 0.0]);
        world.until(13.0, |world| {
            assert!(
                [idle, walker].iter().all(|&id| distance(world.at(id), world.at(cart)) > 2.4),
                "{sort:?}"
            );
            world.crowd.set_position(cart, [-12.0 + 2.0 * world.time, 0.0]).unwrap();
            world.time > 12.0
        });
        assert!(
            world.agent(walker).state == State::Arrived
                && distance(world.at(idle), [0.0, 0.3]) < 0.02,
            "{sort:?}"
        );
    }
}

#[test]
fn those_who_do_not_avoid_walk_through_others() {
    let mut world = World { is_checked: false, ..World::new(Sort::NavMesh, &hall()) };
    let ghost = world.send_with(
        [-5.0, 0.0],
        [5.0, 0.0],
        AgentSettings { avoids: false, ..AgentSettings::default() },
    );
    let other = world.add([0.0, 0.0], AgentSettings::default());
    assert!(world.track(ghost, State::Arrived, 4.0).iter().all(|at| at[1] == 0.0));
    assert_eq!(world.at(other), [0.0, 0.0]);
}

#[test]
fn agents_that_close_on_a_target_take_slots_round_it() {
    let mut world = World::new(
        Sort::NavMesh,
        &Floor::new([-20.0, -12.0, 20.0, 12.0], &[[6.0, -12.0, 7.0, 8.0]]),
    );
    let at = |n: usize| [-15.0 + 1.5 * (n / 4) as f32, 1.5 * (n % 4) as f32];
    let ids: Vec<_> = (0..16).map(|n| world.add(at(n), AgentSettings::default())).collect();
    let Map::NavMesh(mesh) = world.map.clone() else { unreachable!() };
    world.crowd.add_obstacle([5.0, 0.0], 0.5, 2.0).unwrap();
    world.until(30.0, |world| {
        world.crowd.surround(&mesh, &ids, [5.0, 0.0], 2.0).unwrap();
        world.time > 20.0
    });
    world.assert_still(1.0);
    let on_ring = |ring: f32| {
        ids.iter().filter(|&&id| (distance(world.at(id), [5.0, 0.0]) - ring).abs() < 0.05).count()
    };
    // The wall leaves room for 5 of the first ring's 10 slots, and 10 of the second's 17.
    assert_eq!([2.0, 3.15, 4.3].map(on_ring), [5, 10, 1]);
    assert!(ids.iter().all(|&id| world.agent(id).state == State::Arrived && world.at(id)[0] < 6.0));
}
