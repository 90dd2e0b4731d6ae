//! Crowds that are cloned, saved and loaded, also while their maps are.

use crate::{
    machinery::{busy, play, set_budget},
    world::{ALL, EDITABLE, Map, STEP, Sort, World, two_doors},
};
use wayfare::{
    crowd::{AgentSettings, AgentView, State, WhenIdle},
    navmesh::Link,
    save,
    waypoints::{self, Graph, Waypoint},
};

/// Takes a snapshot, which must then do what the crowd does for some steps.
#[track_caller]
fn assert_replayed(world: &mut World, steps: u32) {
    let mut snapshot = world.crowd.clone();
    for _ in 0..steps {
        world.tick();
        world.map.step(&mut snapshot, STEP);
        let [own, copy] =
            [&world.crowd, &snapshot].map(|crowd| (crowd.hash(), crowd.planning_work()));
        assert_eq!(own, copy, "at {}", world.time);
    }
}

#[test]
fn a_snapshot_restored_halfway_gives_the_same_run() {
    for sort in ALL {
        let mut world = busy(sort, 200);
        // So small that searches are under way at any snapshot.
        set_budget(&mut world, 500);
        for halfway in [21, 70, 115] {
            play(&mut world.map, &mut world.crowd, halfway - 20..halfway);
            let (map, clone, bytes) =
                (world.map.clone(), world.crowd.clone(), save::to_bytes(&world.crowd, ""));
            let unbroken = play(&mut world.map, &mut world.crowd, halfway..halfway + 25);
            let save::Map::Crowd2(loaded) = save::from_bytes(&bytes).unwrap().map else { panic!() };
            for mut crowd in [clone, *loaded] {
                assert_eq!(
                    play(&mut map.clone(), &mut crowd, halfway..halfway + 25),
                    unbroken,
                    "{sort:?}"
                );
            }
        }
    }
}

#[test]
fn a_crowd_and_its_map_can_both_be_saved() {
    for sort in EDITABLE {
        let mut world = busy(sort, 200);
        play(&mut world.map, &mut world.crowd, 0..60);
        let reload = |bytes: Vec<u8>| save::from_bytes(&bytes).unwrap().map;
        let map = reload(match &mut world.map {
            Map::NavMesh(mesh) => {
                mesh.refresh();
                save::to_bytes(&*mesh, "")
            }
            Map::Grid(grid) => save::to_bytes(&**grid, ""),
            Map::Waypoints(..) => unreachable!(),
        });
        let mut map = match map {
            save::Map::NavMesh2(mesh) => Map::NavMesh(*mesh),
            save::Map::Grid(grid) => Map::Grid(grid),
            _ => unreachable!(),
        };
        let save::Map::Crowd2(mut crowd) = reload(save::to_bytes(&world.crowd, "")) else {
            panic!()
        };
        assert_eq!(
            play(&mut map, &mut crowd, 60..150),
            play(&mut world.map, &mut world.crowd, 60..150),
            "{sort:?}"
        );
    }
}

/// Neither changes the version, but both number the polygons afresh.
#[test]
fn a_crowd_walks_on_when_its_navmesh_is_refreshed_or_loaded() {
    for is_loaded in [false, true] {
        let mut world = busy(Sort::NavMesh, 100);
        play(&mut world.map, &mut world.crowd, 0..60);
        let Map::NavMesh(mesh) = &mut world.map else { unreachable!() };
        mesh.add_link(Link::new([1.0, 1.0], [1.0, 9.0])).unwrap();
        world.crowd.step(mesh, STEP).unwrap();
        if is_loaded {
            *mesh = save::from_bytes(&save::to_bytes(&*mesh, "")).unwrap().map.try_into().unwrap();
        } else {
            mesh.refresh();
        }
        world.until(60.0, |world| {
            let is_clear = |agent: AgentView<2>| {
                agent.state == State::OffMap || world.floor.clearance(agent.position) > 0.49
            };
            assert!(world.crowd.agents().all(is_clear));
            world.crowd.agents().all(|agent| agent.state != State::Moving)
        });
    }
}

#[test]
fn a_snapshot_is_exact_when_the_map_gets_an_index_during_a_search() {
    let mut world = busy(Sort::Hexes, 50);
    set_budget(&mut world, 50);
    for steps in 1..8 {
        world.wait(steps as f32 * STEP);
        let Map::Grid(grid) = &mut world.map else { unreachable!() };
        if steps % 2 == 1 {
            grid.precompute()
        } else {
            grid.clear_index()
        }
        assert_replayed(&mut world, 10);
    }
}

#[test]
fn a_snapshot_is_exact_when_a_carved_navmesh_is_refreshed_during_a_search() {
    let mut world = busy(Sort::NavMesh, 100);
    set_budget(&mut world, 170);
    for round in 0..8 {
        for n in 0..11 {
            let [x, y] = [8.0 * n as f32 + 7.5, 8.0 * ((5 * n + round) % 11) as f32 + 7.5];
            world.map.block([x, y, x + 1.0, y + 1.0]);
        }
        world.tick();
        let Map::NavMesh(mesh) = &mut world.map else { unreachable!() };
        mesh.refresh();
        assert_replayed(&mut world, 10);
    }
}

/// The search runs dry, and only its sight can then join it to the waypoints of the far door.
#[test]
fn a_search_for_a_way_round_a_guard_keeps_its_sight_and_is_replayed_with_it() {
    let door = |y: f32| (-2..=2).map(move |x| [x as f32, y]);
    let back = (1..10).rev().map(|y| [2.0, y as f32]);
    let far = (0..10).map(|y| [-8.0, y as f32]).chain((-8..-2).map(|x| [x as f32, 10.0]));
    let places: Vec<_> = far.chain(door(10.0)).chain(back).chain(door(0.0).rev()).collect();
    let links = (1..places.len()).map(|to| waypoints::Link::new(to - 1, to));
    let graph = Graph::from_parts(places.into_iter().map(Waypoint::at), links).unwrap();
    let mut world = World::new(Sort::NavMesh, &two_doors());
    world.map = Map::Waypoints(Box::new(graph), world.floor.navmesh(&[0.5]));
    set_budget(&mut world, 20);
    world.add([0.0, 0.0], AgentSettings { when_idle: WhenIdle::Hold, ..AgentSettings::default() });
    let id = world.send([-2.0, 0.0], [2.0, 0.0]);
    (0..250).for_each(|_| assert_replayed(&mut world, 3));
    assert_eq!(world.agent(id).state, State::Arrived);
}
