//! Agents on a map that is edited under them.

use crate::{
    floor::{Floor, distance},
    world::{EDITABLE, FAR_DOOR, Map, NEAR_DOOR, Sort, World, hall, touches, two_doors},
};
use wayfare::{
    crowd::{AgentSettings, CrowdSettings, EventKind, State},
    waypoints::Graph,
};

#[test]
fn a_door_that_shuts_is_never_entered() {
    for sort in EDITABLE {
        let mut world = World::new(sort, &two_doors());
        let id = world.send([-15.0, 0.0], [15.0, 0.0]);
        world.until(4.0, |world| world.at(id)[0] > -4.0);
        world.map.block(NEAR_DOOR);
        let track = world.track(id, State::Arrived, 12.0);
        assert!(touches(&track, FAR_DOOR) && !touches(&track, [-1.0, -1.0, 1.0, 1.0]), "{sort:?}");
    }
}

#[test]
fn a_door_that_opens_is_taken_if_it_is_shorter() {
    for (sort, wait, door) in
        EDITABLE.into_iter().flat_map(|sort| [(sort, 1.0, NEAR_DOOR), (sort, 4.6, FAR_DOOR)])
    {
        let mut world = World::new(sort, &two_doors());
        let shut = world.map.block(NEAR_DOOR);
        let id = world.send([-15.0, 0.0], [15.0, 0.0]);
        world.wait(wait);
        world.map.unblock(shut);
        assert!(touches(&world.track(id, State::Arrived, 10.0), door), "{sort:?} after {wait}");
    }
}

#[test]
fn a_waypoint_that_is_switched_off_and_on_is_left_and_taken() {
    let mut world = World::new(Sort::Waypoints, &two_doors());
    let switch = |world: &mut World, is_on| {
        let Map::Waypoints(graph, _) = &mut world.map else { unreachable!() };
        let graph: &mut Graph<2> = graph;
        let door =
            graph.waypoints().find(|(_, waypoint)| waypoint.position == [0.0, 0.0]).unwrap().0;
        graph.enable_waypoint(door, is_on).unwrap();
    };
    let id = world.send([-15.0, 0.0], [15.0, 2.0]);
    for (is_on, door) in [(false, [0.0, 10.0]), (true, [0.0, 0.0])] {
        world.wait(0.5);
        switch(&mut world, is_on);
        world.wait(0.5);
        assert!(
            world.crowd.route(id).unwrap().any(|corner| distance(corner, door) < 1.5),
            "{is_on}"
        );
    }
}

#[test]
fn at_the_end_of_a_partial_route_it_goes_on_once_the_way_opens() {
    for sort in EDITABLE {
        let mut world = World::new(sort, &Floor::parted(2.0, 1.0));
        let shut = world.map.block(NEAR_DOOR);
        let id = world.send([-8.0, 4.0], [8.0, 4.0]);
        world.track(id, State::AtPartialEnd, 4.0);
        let elsewhere = world.map.block([-9.0, -9.0, -8.0, -8.0]);
        world.tick();
        world.map.unblock(elsewhere);
        world.assert_still(1.0);
        world.map.unblock(shut);
        world.all_arrive(6.0);
        assert_eq!(
            world.events,
            [(id, EventKind::AtPartialEnd), (id, EventKind::Arrived)],
            "{sort:?}"
        );
    }
}

#[test]
fn under_a_crate_it_steps_out_on_the_near_side() {
    for (sort, is_walking) in EDITABLE.into_iter().flat_map(|sort| [(sort, false), (sort, true)]) {
        let mut world = World::new(sort, &hall());
        let id = world.add([-1.5, 0.0], AgentSettings::default());
        world.tick();
        if is_walking {
            world.crowd.set_destination(id, [10.0, 0.0]).unwrap();
        }
        world.map.block([-2.0, -3.0, 2.0, 3.0]);
        let mut track = Vec::new();
        world.until(1.0, |world| {
            track.push(world.at(id));
            world.count(id, EventKind::FoundMap) == 1
        });
        assert!(world.at(id)[0] < -2.49 && distance(world.at(id), [-2.5, 0.0]) < 0.7, "{sort:?}");
        assert!(
            track.windows(2).all(|leg| distance(leg[0], leg[1]) < 3.51 * world.step),
            "{sort:?}"
        );
        if is_walking {
            assert!(
                !touches(&world.track(id, State::Arrived, 7.0), [-2.4, -3.0, 2.4, 3.0]),
                "{sort:?}"
            );
        }
        world.assert_still(1.0);
    }
}

#[test]
fn under_a_crate_it_never_steps_out_through_a_wall() {
    for sort in EDITABLE {
        let mut world =
            World::new(sort, &Floor::new([-10.0, -10.0, 10.0, 10.0], &[[0.0, -8.0, 0.5, 8.0]]));
        let id = world.add([-0.9, 0.0], AgentSettings::default());
        world.tick();
        world.map.block([-5.0, -4.0, 0.0, 4.0]);
        world.until(3.0, |world| world.count(id, EventKind::FoundMap) == 1);
        assert!(world.at(id)[0] < 0.0, "{sort:?}: {:?}", world.at(id));
    }
}

#[test]
fn a_group_under_a_crate_all_get_out() {
    for sort in EDITABLE {
        let mut world = World::new(sort, &hall());
        for n in 0..16 {
            let at = [1.2 * (n / 4) as f32 - 1.8, 1.2 * (n % 4) as f32 - 1.8];
            world.send(at, [at[0] * 2.0 + 12.0, at[1] * 2.0]);
        }
        world.tick();
        world.map.block([-3.0, -2.5, 3.0, 4.0]);
        world.all_arrive(20.0);
    }
}

#[test]
fn an_edit_far_from_its_route_costs_no_planning() {
    for sort in EDITABLE {
        let mut world = World::new(sort, &two_doors());
        world.send([-15.0, 3.0], [15.0, 3.0]);
        world.wait(1.0);
        let crate_ = world.map.block([-18.0, 13.0, -17.0, 14.0]);
        world.tick();
        let closing = world.crowd.planning_work();
        world.map.unblock(crate_);
        world.tick();
        assert_eq!([closing, world.crowd.planning_work()], [0, 0], "{sort:?}");
    }
}

#[test]
fn a_door_that_opens_as_it_stops_short_is_not_missed_while_the_planner_is_busy() {
    for sort in EDITABLE {
        let mut world = World::new(sort, &two_doors());
        let [door, _] = [NEAR_DOOR, FAR_DOOR].map(|door| world.map.block(door));
        let id = world.send([-8.0, 0.0], [8.0, 0.0]);
        world.until(5.0, |world| world.agent(id).remaining < 0.1);
        let budget = |planning_budget| CrowdSettings { planning_budget, ..Default::default() };
        world.crowd.set_settings(&budget(Some(1))).unwrap();
        (0..4).for_each(|n| _ = world.send([-15.0, 2.0 * n as f32], [15.0, 2.0 * n as f32]));
        world.map.unblock(door);
        world.track(id, State::AtPartialEnd, 1.0);
        world.crowd.set_settings(&budget(None)).unwrap();
        world.track(id, State::Arrived, 5.0);
    }
}

#[test]
fn one_whose_place_an_obstacle_takes_comes_back_when_that_is_gone() {
    for sort in EDITABLE {
        let mut world = World::new(sort, &Floor::parted(2.0, 1.0));
        let id = world.send([-8.0, 4.0], [-5.0, 4.0]);
        world.all_arrive(4.0);
        let building = world.map.block([-7.0, 2.0, -3.0, 6.0]);
        world.track(id, State::AtPartialEnd, 6.0);
        world.map.unblock(building);
        world.all_arrive(4.0);
        assert!(distance(world.at(id), [-5.0, 4.0]) < 0.01, "{sort:?}");
    }
}
