//! Places in a passage that is too narrow for two, which must be filled from the back.

use crate::{
    floor::{Floor, distance},
    world::{Sort, World},
};
use wayfare::crowd::{AgentSettings, EventKind, State, WhenIdle};

const SORTS: [Sort; 2] = [Sort::NavMesh, Sort::Squares];

/// A yard, and a passage that leads 20 to the right from the origin.
fn yard() -> Floor {
    Floor::new([-20.0, -10.0, 20.0, 10.0], &[[0.0, -10.0, 20.0, 0.0], [0.0, 1.5, 20.0, 10.0]])
}

#[test]
fn twelve_fill_a_dead_end_from_the_back_however_they_stand() {
    for (sort, seed) in SORTS.into_iter().flat_map(|sort| (0..6).map(move |seed| (sort, seed))) {
        let mut places: Vec<_> = (0..12).map(|n| [19.0 - 1.5 * n as f32, 0.75]).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut places);
        let when_idle = if seed % 2 == 0 { WhenIdle::Yield } else { WhenIdle::Hold };
        let mut world = World::new(sort, &yard());
        for (n, &place) in places.iter().enumerate() {
            let start = [-5.0 - 2.0 * (n / 6) as f32, 2.0 * (n % 6) as f32 - 5.0];
            world.send_with(start, place, AgentSettings { when_idle, ..AgentSettings::default() });
        }
        world.all_arrive(16.0);
        let mut ends = world.crowd.positions().zip(places);
        assert!(ends.all(|(at, place)| distance(at, place) < 0.02), "{sort:?} {seed}");
    }
}

#[test]
fn one_who_waits_to_go_in_last_goes_on_when_the_reason_is_gone() {
    for (sort, reason) in SORTS.into_iter().flat_map(|sort| (0..3).map(move |n| (sort, n))) {
        let mut world = World::new(sort, &yard());
        let last = world.send([-3.0, 3.0], [5.0, 0.75]);
        let first = world.send([-18.0, 0.75], [15.0, 0.75]);
        world.wait(2.0);
        assert!(distance(world.at(last), [-3.0, 3.0]) < 0.5, "{sort:?}");
        match reason {
            0 => world.crowd.stop(first).unwrap(),
            1 => world.crowd.remove(first).unwrap(),
            _ => world.crowd.set_destination(last, [-3.0, 8.0]).unwrap(),
        }
        world.track(last, State::Arrived, if reason == 2 { 2.3 } else { 3.5 });
    }
}

#[test]
fn one_who_is_driven_from_its_place_for_good_says_so() {
    for sort in SORTS {
        let mut world = World::new(sort, &yard());
        let door = world.map.block([0.0, 0.0, 1.0, 1.5]);
        let trips = [[[5.0, 0.75], [4.0, 0.75]], [[2.0, 0.75], [17.0, 0.75]]];
        let driven = world.send(trips[0][0], trips[0][1]);
        world.all_arrive(2.0);
        let ids = [driven, world.send(trips[1][0], trips[1][1])];
        world.wait(300.0);
        world.assert_still(5.0);
        let is_far = |world: &World, n: usize| distance(world.at(ids[n]), trips[n][1]) > 4.0;
        assert!(is_far(&world, 0) || is_far(&world, 1));
        for (n, id) in ids.into_iter().enumerate() {
            assert_eq!(world.agent(id).state == State::Stuck, is_far(&world, n), "{sort:?}");
            assert!(!is_far(&world, n) || world.count(id, EventKind::Stuck) > 0);
        }

        world.map.unblock(door);
        (0..2).for_each(|n| world.crowd.set_destination(ids[n], trips[n][1]).unwrap());
        world.until(60.0, |world| (0..2).all(|n| distance(world.at(ids[n]), trips[n][1]) < 0.02));
        world.all_arrive(1.0);
    }
}
