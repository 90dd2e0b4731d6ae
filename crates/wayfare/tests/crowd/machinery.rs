//! Budgets, threads and memory.

use crate::{
    floor::Floor,
    world::{ALL, EDITABLE, Map, STEP, Sort, World},
};
use fastrand::Rng;
use wayfare::crowd::{AgentSettings, Crowd, CrowdSettings, State};

const SIDE: f32 = 96.0;

/// Pillars on a square lattice, which leaves aisles along every multiple of 8.
fn town() -> Floor {
    let pillar = |n: usize| [8.0 * (n / 12) as f32 + 3.0, 8.0 * (n % 12) as f32 + 3.0];
    let walls: Vec<_> =
        (0..144).map(pillar).map(|[x, y]| [x, y, x + 2.0 + (y % 3.0), y + 2.0]).collect();
    Floor::new([0.0, 0.0, SIDE, SIDE], &walls)
}

/// Places that are clear of the walls and of each other, in a random order.
fn places(floor: &Floor, seed: u64) -> Vec<[f32; 2]> {
    let all = (0..48 * 48).map(|n| [1.0 + 2.0 * (n / 48) as f32, 1.0 + 2.0 * (n % 48) as f32]);
    let mut places: Vec<_> = all.filter(|&place| floor.clearance(place) > 0.9).collect();
    Rng::with_seed(seed).shuffle(&mut places);
    places
}

pub fn busy(sort: Sort, count: usize) -> World {
    let mut world = World { is_checked: false, ..World::new(sort, &town()) };
    let trips = places(&world.floor, 1).into_iter().zip(places(&world.floor, 2));
    trips.take(count).for_each(|(from, to)| _ = world.send(from, to));
    world
}

pub fn set_budget(world: &mut World, budget: u32) {
    let settings = CrowdSettings { planning_budget: Some(budget), ..CrowdSettings::default() };
    world.crowd.set_settings(&settings).unwrap();
}

#[test]
fn eight_hundred_orders_at_once_keep_the_budget_and_are_served_in_turn() {
    const BUDGET: u64 = 6000;
    for sort in ALL {
        let mut world = busy(sort, 0);
        let mut trips = places(&world.floor, 1).into_iter().zip(places(&world.floor, 2)).take(800);
        set_budget(&mut world, BUDGET as u32);
        let (mut total, mut steps, mut started) = (0, 0, vec![0; 800]);
        world.until(15.0, |world| {
            // Half are ordered a step after the others, and must be served after them.
            trips.by_ref().take(400).for_each(|(from, to)| _ = world.send(from, to));
            (total, steps) = (total + world.crowd.planning_work(), steps + 1);
            assert!(
                world.crowd.planning_work() < BUDGET * 5 / 4,
                "{sort:?}: {}",
                world.crowd.planning_work()
            );
            let waiting = world
                .crowd
                .agents()
                .zip(&mut started)
                .filter(|(agent, _)| agent.state == State::Planning);
            waiting.map(|(_, started)| *started = steps).count() == 0
        });
        assert!(steps > 3 && total <= BUDGET * steps, "{sort:?}: {total} in {steps} steps");
        let (first, second) = started.split_at(400);
        assert!(
            first.iter().sum::<u64>() * 2 < second.iter().sum()
                && first.iter().max() < second.iter().max(),
            "{sort:?}"
        );
    }
}

#[test]
fn eight_hundred_cross_the_map_and_all_arrive() {
    busy(Sort::NavMesh, 800).all_arrive(70.0);
}

#[test]
fn agents_with_one_goal_share_the_search() {
    for sort in EDITABLE {
        let [shared, apart] = [0.0, 0.001].map(|spread| {
            let (mut world, mut work) = (World::new(sort, &town()), 0);
            for n in 0..40 {
                world.send(
                    [1.0 + 1.1 * (n / 2) as f32, 1.0 + 1.1 * (n % 2) as f32],
                    [90.0 + spread * n as f32, 89.0],
                );
            }
            world.until(5.0, |world| {
                work += world.crowd.planning_work();
                world.crowd.agents().all(|agent| agent.state == State::Moving)
            });
            work
        });
        assert!(shared * 3 < apart * 2, "{sort:?}: {shared} against {apart}");
    }
}

/// Steps with edits and orders that follow from the step's number alone, and gives each hash.
pub fn play(map: &mut Map, crowd: &mut Crowd<2>, steps: std::ops::Range<u64>) -> Vec<u64> {
    let play_one = |step: u64| {
        let mut rng = Rng::with_seed(step);
        let mut point = || [rng.f32(), rng.f32()].map(|share| 2.0 + share * (SIDE - 4.0));
        let ([x, y], id) = (point(), crowd.agents().nth(step as usize).unwrap().id);
        match step % 8 {
            0 if !matches!(map, Map::Waypoints(..)) => _ = map.block([x, y, x + 2.0, y + 1.0]),
            3 => crowd.remove(id).unwrap(),
            5 => {
                _ = crowd
                    .add([x, y], &AgentSettings { radius: 0.3, ..AgentSettings::default() })
                    .unwrap()
            }
            _ => crowd.set_destination(id, point()).unwrap(),
        }
        map.step(crowd, STEP);
        crowd
            .events()
            .iter()
            .fold(crowd.hash(), |hash, event| hash.rotate_left(7) ^ event.agent.to_bits())
    };
    steps.map(play_one).collect()
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    for sort in [Sort::NavMesh, Sort::Squares] {
        let [one, two, five] = [1, 2, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut world = busy(sort, 1200);
            pool.install(|| play(&mut world.map, &mut world.crowd, 0..90))
        });
        assert!(one == two && one == five, "{sort:?}");
    }
}

#[test]
fn a_warm_crowd_allocates_nothing() {
    let mut world = busy(Sort::NavMesh, 300);
    let (ids, goals): (Vec<_>, _) =
        (world.crowd.agents().map(|agent| agent.id).collect(), places(&world.floor, 3));
    let mut run = |steps: std::ops::Range<usize>| {
        for step in steps {
            world.crowd.set_destination(ids[step % ids.len()], goals[step % goals.len()]).unwrap();
            world.map.step(&mut world.crowd, STEP);
        }
    };
    run(0..900);
    assert_eq!(allocation_counter::measure(|| run(900..1200)).count_total, 0);
}

#[test]
fn a_crowd_is_send_and_sync() {
    let crowd = Crowd::<3>::new();
    assert!(std::thread::scope(|scope| scope.spawn(|| crowd.is_empty()).join().unwrap()));
    assert_eq!(std::thread::spawn(move || crowd.len()).join().unwrap(), 0);
}
