//! One agent, and the orders that it takes.

use crate::{
    floor::{Floor, distance},
    world::{ALL, EDITABLE, Map, Sort, World, hall, touches, two_doors},
};
use wayfare::{
    ErrorKind, Filter,
    crowd::{AgentSettings, Crowd, CrowdSettings, EventKind, State},
    waypoints::{Graph, Link, Waypoint},
};

fn with_speed(speed: f32) -> AgentSettings {
    AgentSettings { speed, ..AgentSettings::default() }
}

#[test]
fn a_destination_set_on_every_step_keeps_it_walking_even_out_of_reach() {
    for sort in ALL {
        let mut world =
            World::new(sort, &Floor::new([0.0, 0.0, 30.0, 10.0], &[[20.0, 0.0, 22.0, 10.0]]));
        let id = world.add([2.0, 5.0], AgentSettings::default());
        world.until(7.0, |world| {
            let wobble = 0.3 * libm::sinf(world.time.min(4.0) * 5.0);
            world.crowd.set_destination(id, [26.0 + wobble, 5.0]).unwrap();
            let agent = world.agent(id);
            let is_under_way = world.time > 0.5 && agent.position[0] < 17.5;
            assert!(!is_under_way || agent.velocity[0] > 3.0, "{sort:?}: {agent:?}");
            agent.state == State::AtPartialEnd
        });
        assert!(
            distance(world.at(id), [19.5, 5.0]) < if sort == Sort::NavMesh { 0.01 } else { 0.8 },
            "{sort:?}"
        );
        world.assert_still(1.0);
        assert_eq!(world.events, [(id, EventKind::AtPartialEnd)], "{sort:?}");
    }
}

#[test]
fn it_catches_a_slower_target_round_a_wall() {
    for sort in ALL {
        let mut world = World::new(sort, &two_doors());
        let id = world.add(
            [-15.0, 5.0],
            AgentSettings { stopping_distance: 1.0, ..AgentSettings::default() },
        );
        world.until(12.0, |world| {
            let target = [8.0, 14.0 - 1.5 * world.time];
            world.crowd.set_destination(id, target).unwrap();
            distance(world.at(id), target) < 1.5
        });
    }
}

#[test]
fn it_takes_a_corner_at_any_speed_and_step() {
    let floor = Floor::new([0.0, 0.0, 20.0, 20.0], &[[0.0, 3.0, 17.0, 20.0]]);
    for sort in ALL {
        let map = Map::new(sort, &floor, &[0.5]);
        for (speed, step) in [1.0, 10.0, 50.0]
            .into_iter()
            .flat_map(|speed| [240.0, 60.0, 15.0, 5.0].map(|rate| (speed, 1.0 / rate)))
        {
            let mut world = World { map: map.clone(), step, ..World::new(Sort::NavMesh, &floor) };
            let id = world.send_with([2.0, 2.0], [18.0, 18.0], with_speed(speed));
            let track = world.track(id, State::Arrived, 33.0 / speed + 1.0);
            let case = format!("{sort:?}, speed {speed}, step {step}");
            assert!(distance(world.at(id), [18.0, 18.0]) < 0.01, "{case}");
            let onward = |leg: &[[f32; 2]]| leg[1][0] + leg[1][1] - leg[0][0] - leg[0][1];
            assert!(track.windows(2).all(|leg| onward(leg) >= -1e-5), "{case}: it turned back");
            assert!(
                track.windows(2).all(|leg| distance(leg[0], leg[1]) <= speed * step * 1.01),
                "{case}"
            );
            world.assert_still(0.5);
        }
    }
}

#[test]
fn the_stopping_distance_is_measured_along_the_route() {
    let floor = Floor::new([-5.0, 0.0, 5.0, 14.0], &[[-0.1, 0.0, 0.1, 11.0]]);
    for sort in ALL {
        let x = if sort == Sort::NavMesh { 0.6 } else { 1.5 };
        let stopping_distance = 2.5 * x;
        let mut world = World::new(sort, &floor);
        let id = world.send_with(
            [-x, 2.0],
            [x, 2.0],
            AgentSettings { stopping_distance, ..AgentSettings::default() },
        );
        world.tick();
        assert!(
            (19.0..24.0).contains(&world.agent(id).remaining),
            "{sort:?}: {:?}",
            world.agent(id)
        );
        world.track(id, State::Arrived, 8.0);
        assert!(
            world.at(id)[0] > 0.0
                && (distance(world.at(id), [x, 2.0]) - stopping_distance).abs() < 0.25,
            "{sort:?}"
        );
        world.until(3.0, |world| {
            world.crowd.set_destination(id, [x, 2.0]).is_ok() && world.time > 8.0
        });
        assert_eq!(world.events, [(id, EventKind::Arrived)], "{sort:?}");
    }
}

#[test]
fn its_track_stays_out_of_mud_and_of_what_its_filter_forbids() {
    let mud = [8.0, 0.0, 12.0, 16.0];
    for sort in EDITABLE {
        for (cost, filter, is_crossed) in [
            (10.0, Filter::new(), false),
            (1.0, Filter::new().forbid(1), false),
            (10.0, Filter::new().with_cost(1, 1.0).unwrap(), true),
        ] {
            let mut world = World::new(sort, &Floor::new([0.0, 0.0, 20.0, 20.0], &[]));
            world.map.paint(mud, 1, cost);
            let id = world.send([2.0, 2.0], [18.0, 2.0]);
            world.crowd.set_filter(id, &filter).unwrap();
            let track = world.track(id, State::Arrived, 13.0);
            let jagged = if sort == Sort::Hexes { 0.3 } else { 0.0 };
            let core = [mud[0] + jagged, mud[1], mud[2] - jagged, mud[3] - jagged];
            assert_eq!(touches(&track, core), is_crossed, "{sort:?}, {filter:?}");
        }
    }
}

#[test]
fn it_stops_resumes_and_clears() {
    for sort in ALL {
        let mut world = World::new(sort, &hall());
        let id = world.send([-15.0, 0.0], [15.0, 0.0]);
        assert_eq!(
            (world.agent(id).state, world.agent(id).remaining),
            (State::Planning, f32::INFINITY)
        );
        world.wait(2.0);
        world.crowd.stop(id).unwrap();
        world.wait(0.5);
        world.assert_still(1.0);
        let agent = world.agent(id);
        assert_eq!((agent.state, agent.destination), (State::Idle, Some([15.0, 0.0])));
        assert!((agent.remaining - (15.0 - agent.position[0])).abs() < 0.01, "{sort:?}");
        world.crowd.resume(id).unwrap();
        world.wait(2.0);
        assert!(world.at(id)[0] > agent.position[0] + 6.0, "{sort:?}");
        world.crowd.clear(id).unwrap();
        world.wait(0.5);
        world.assert_still(2.0);
        assert_eq!((world.agent(id).state, world.agent(id).destination), (State::Idle, None));
        assert!(world.events.is_empty());
    }
}

#[test]
fn a_warped_agent_keeps_its_destination() {
    for sort in ALL {
        let mut world = World::new(sort, &two_doors());
        let id = world.send([-15.0, 0.0], [15.0, 0.0]);
        world.wait(1.0);
        world.crowd.warp(id, [-5.0, 14.0]).unwrap();
        assert_eq!(world.at(id), [-5.0, 14.0]);
        assert!(
            touches(&world.track(id, State::Arrived, 10.0), crate::world::FAR_DOOR),
            "{sort:?}"
        );
    }
}

#[test]
fn it_patrols_until_told_otherwise() {
    let points = [[-10.0, 0.0], [10.0, 0.0], [10.0, 10.0]];
    for sort in ALL {
        let mut world = World::new(sort, &two_doors());
        let id = world.add([-12.0, 0.0], AgentSettings::default());
        world.crowd.patrol(id, &points).unwrap();
        for passed in 0..7 {
            world.until(10.0, |world| world.count(id, EventKind::PassedPatrolPoint) > passed);
            assert!(distance(world.at(id), points[passed % 3]) < 0.15, "{sort:?}");
        }
        world.crowd.set_destination(id, [-5.0, 5.0]).unwrap();
        world.track(id, State::Arrived, 5.0);
        world.assert_still(1.0);
    }
}

#[test]
fn a_patrol_can_be_ordered_on_every_frame_and_goes_on_after_a_chase() {
    let (points, mut world) =
        ([[-10.0, 0.0], [10.0, 0.0], [10.0, 10.0]], World::new(Sort::NavMesh, &hall()));
    let id = world.add([-12.0, 0.0], AgentSettings::default());
    let next_point = |world: &mut World| {
        world.crowd.patrol(id, &points).unwrap();
        world.agent(id).destination.unwrap()
    };
    world.until(8.0, |world| next_point(world) == points[2]);
    world.crowd.set_destination(id, [0.0, 5.0]).unwrap();
    world.track(id, State::Arrived, 5.0);
    assert_eq!(next_point(&mut world), points[2]);
    world.crowd.clear(id).unwrap();
    assert_eq!(next_point(&mut world), points[0]);
}

#[test]
fn one_who_has_arrived_and_is_carried_off_can_be_sent_to_the_same_place() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let id = world.send([0.0, 0.0], [2.0, 0.0]);
    for _ in 0..2 {
        let end = world.time + 4.0;
        world.until(5.0, |world| {
            world.crowd.set_destination(id, [2.0, 0.0]).unwrap();
            world.time > end
        });
        assert_eq!(world.at(id), [2.0, 0.0]);
        for step in 1..=30 {
            world.crowd.set_position(id, [2.0 + step as f32 / 6.0, 0.0]).unwrap();
            world.tick();
        }
    }
    assert_eq!(world.count(id, EventKind::Arrived), 2);
}

#[test]
fn an_idle_agent_stays_where_the_game_puts_it() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let id = world.add([0.0, 0.0], AgentSettings::default());
    for x in [0.25, 0.5, 3.0] {
        world.tick();
        world.crowd.set_position(id, [x, 0.0]).unwrap();
        world.tick();
        assert_eq!(world.at(id), [x, 0.0]);
    }
    world.assert_still(2.0);
}

#[test]
fn a_lower_speed_holds_at_once() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let id = world.send([-10.0, 0.0], [10.0, 0.0]);
    world.wait(1.0);
    world
        .crowd
        .set_agent_settings(id, &AgentSettings { speed: 1.0, ..AgentSettings::default() })
        .unwrap();
    assert_eq!(world.agent(id).velocity, [1.0, 0.0]);
}

#[test]
fn acceleration_braking_and_turning_rate_hold() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let gentle =
        AgentSettings { acceleration: Some(2.0), turning_rate: 1.0, ..AgentSettings::default() };
    let braking = world.send_with([10.0, 0.0], [-10.0, 0.0], gentle);
    let abrupt =
        world.send_with([10.0, 9.0], [-10.0, 9.0], AgentSettings { brakes: false, ..gentle });
    world.wait(1.0);
    assert!((world.agent(braking).velocity[0] + 2.0).abs() < 0.01);
    assert!((world.agent(braking).heading[0] - libm::cosf(1.0)).abs() < 0.01);
    for (id, speeds) in [(abrupt, 3.4..3.6), (braking, 1.0..1.4)] {
        world.until(9.0, |world| world.agent(id).remaining < 0.5);
        assert!(speeds.contains(&-world.agent(id).velocity[0]), "{:?}", world.agent(id));
    }
    world.all_arrive(2.0);
    assert_eq!((world.at(braking), world.agent(braking).heading), ([-10.0, 0.0], [-1.0, 0.0]));
}

#[test]
fn a_game_can_move_it_by_the_desired_velocity() {
    for sort in ALL {
        let mut world = World::new(sort, &two_doors());
        let (mut body, goal) = ([-10.0, 5.0], [10.0, 4.0]);
        let id = world.send(body, goal);
        world.until(16.0, |world| {
            let agent = world.agent(id);
            body = [0, 1].map(|axis| body[axis] + 0.6 * agent.velocity[axis] * world.step);
            world.crowd.set_position(id, body).unwrap();
            agent.state == State::Arrived
        });
        world.wait(1.0);
        assert!(
            world.time > 10.0 && distance(body, goal) < 0.1,
            "{sort:?}: {body:?} at {}",
            world.time
        );
        assert_eq!(world.events, [(id, EventKind::Arrived)], "{sort:?}");
    }
}

#[test]
fn knocked_off_the_map_it_says_so_comes_back_and_keeps_its_goal() {
    for sort in ALL {
        let mut world = World::new(sort, &hall());
        let id = world.send([-15.0, 10.0], [15.0, 10.0]);
        world.wait(2.0);
        world.crowd.set_position(id, [-5.0, 16.0]).unwrap();
        world.tick();
        assert_eq!(world.agent(id).state, State::OffMap, "{sort:?}");
        let track = world.track(id, State::Arrived, 10.0);
        assert!(
            track.windows(2).all(|leg| distance(leg[0], leg[1]) < 3.51 * world.step),
            "{sort:?}"
        );
        assert_eq!(
            world.events,
            [EventKind::LeftMap, EventKind::FoundMap, EventKind::Arrived].map(|kind| (id, kind))
        );
    }
}

#[test]
fn on_a_bare_graph_it_keeps_to_the_links() {
    let corners = [[0.0, 0.0, 0.0], [10.0, 2.0, 0.0], [10.0, 2.0, 10.0]];
    let graph =
        Graph::from_parts(corners.map(Waypoint::at), [Link::new(0, 1), Link::new(1, 2)]).unwrap();
    let mut crowd = Crowd::new();
    let id = crowd.add(corners[0], &AgentSettings::default()).unwrap();
    crowd.set_destination(id, corners[2]).unwrap();
    for _ in 0..220 {
        crowd.step(&graph, 1.0 / 30.0).unwrap();
        let [x, y, z] = crowd.agent(id).unwrap().position;
        assert!((z == 0.0 || x == 10.0) && (y - x / 5.0).abs() < 1e-3, "{x} {y} {z}");
    }
    assert_eq!(crowd.agent(id).unwrap().position, corners[2]);
}

#[test]
fn kept_from_its_place_on_a_one_way_ring_it_does_not_go_round() {
    let corners = [[0.0, 0.0], [50.0, 0.0], [0.0, 50.0]];
    let links = [(0, 1), (1, 2), (2, 0)].map(|(a, b)| Link { one_way: true, ..Link::new(a, b) });
    let graph = Graph::from_parts(corners.map(Waypoint::at), links).unwrap();
    let mut crowd = Crowd::new();
    let id = crowd.add([10.0, 0.0], &AgentSettings::default()).unwrap();
    crowd.set_destination(id, [12.0, 0.0]).unwrap();
    (0..50).for_each(|_| crowd.step(&graph, 0.1).unwrap());
    crowd.set_position(id, [13.5, 0.0]).unwrap();
    crowd.add_obstacle([12.0, 0.0], 0.5, 2.0).unwrap();
    for _ in 0..300 {
        crowd.step(&graph, 0.1).unwrap();
        let [x, y] = crowd.agent(id).unwrap().position;
        assert!((x - 12.0).abs() < 3.0 && y.abs() < 3.0, "{x} {y}");
    }
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut world = World::new(Sort::NavMesh, &hall());
    let (gone, usual) = (world.send([0.0, 0.0], [5.0, 0.0]), AgentSettings::default());
    world.crowd.remove(gone).unwrap();
    let id = world.add([1.0, 0.0], usual);
    let (crowd, Map::NavMesh(mesh)) = (&mut world.crowd, &world.map) else { unreachable!() };
    assert_eq!(crowd.stop(gone).unwrap_err().kind(), ErrorKind::Stale);
    let cart = crowd.add_obstacle([9.0, 9.0], 1.0, 2.0).unwrap();
    let faults = [
        ("position", crowd.add([f32::NAN, 0.0], &usual).map(drop)),
        ("radius", crowd.add([0.0, 0.0], &AgentSettings { radius: -1.0, ..usual }).map(drop)),
        (
            "acceleration",
            crowd.set_agent_settings(id, &AgentSettings { acceleration: Some(0.0), ..usual }),
        ),
        ("destination", crowd.set_destination(id, [f32::INFINITY, 0.0])),
        ("patrol", crowd.patrol(id, &[[0.0, 0.0]])),
        ("heading", crowd.set_heading(id, [0.0, 0.0])),
        ("link", crowd.finish_link(id)),
        ("obstacle", crowd.set_destination(cart, [0.0, 0.0])),
        (
            "budget",
            crowd.set_settings(&CrowdSettings {
                planning_budget: Some(0),
                ..CrowdSettings::default()
            }),
        ),
        ("step", crowd.step(mesh, f32::NAN)),
        ("step", crowd.step(mesh, -1.0)),
    ];
    for (word, result) in faults {
        assert!(result.unwrap_err().to_string().contains(word), "{word}");
    }
    assert_eq!(crowd.len(), 2);
    world.assert_still(1.0);
}
