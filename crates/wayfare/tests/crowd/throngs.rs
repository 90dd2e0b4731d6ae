//! Many agents at once.

use crate::{
    floor::Floor,
    scene::{Scene, Walker, block, circle, classics, opposed, walker},
    world::{ALL, Map, Sort, World},
};
use fastrand::Rng;
use wayfare::crowd::AgentSettings;

#[track_caller]
fn passes(scene: &Scene, sort: Sort) -> crate::scene::Verdict {
    scene.passes_on(&Map::new(sort, &scene.floor, &scene.radii()))
}

#[test]
fn the_classic_scenes_pass_as_they_are_and_turned_and_jittered() {
    for scene in classics() {
        for seed in 0..3 {
            let verdict = passes(&scene.clone().shaken(seed), Sort::NavMesh);
            assert!(
                verdict.astray < if scene.name == "gather" { 7.0 } else { 0.02 },
                "{}: {verdict:?}",
                scene.name
            );
        }
    }
}

#[test]
fn fifty_sent_to_one_point_settle_there() {
    let walkers: Vec<_> = block(5, 10, -10.0, 0.0)
        .into_iter()
        .map(|walker| Walker { to: [5.0, 0.0], ..walker })
        .collect();
    for sort in ALL {
        let verdict = passes(
            &Scene::new(
                "gather",
                Floor::new([-22.0, -12.0, 15.0, 12.0], &[]),
                walkers.clone(),
                20.0,
            ),
            sort,
        );
        assert!(verdict.astray < 7.5 && verdict.still < 20.0, "{sort:?}: {verdict:?}");
    }
}

#[test]
fn twenty_against_twenty_stay_on_a_bridge() {
    let floor =
        Floor::new([-30.0, -8.0, 30.0, 8.0], &[[-10.0, -8.0, 10.0, -1.5], [-10.0, 1.5, 10.0, 8.0]]);
    for sort in ALL {
        passes(&Scene::new("bridge", floor.clone(), opposed(block(4, 5, -13.0, 40.0)), 70.0), sort);
    }
}

#[test]
fn doors_and_passages_of_any_width_clear_at_any_step() {
    let mut rng = Rng::with_seed(1);
    for seed in 1..=16 {
        let (width, thickness) = (1.05 + 2.0 * rng.f32(), [0.2, 1.0, 8.0][rng.usize(..3)]);
        let mut scene = Scene::new(
            &format!("{width} by {thickness}"),
            Floor::parted(width, thickness),
            opposed(block(3, 4, -7.0, 24.0)),
            60.0,
        );
        scene.step = [1.0 / 60.0, 0.05, 0.1, 0.2][rng.usize(..4)];
        assert!(passes(&scene.shaken(seed), Sort::NavMesh).astray < 0.02);
    }
}

#[test]
fn agents_of_mixed_sizes_and_speeds_get_through() {
    let mut rng = Rng::with_seed(2);
    let mut mixed = |walkers: Vec<Walker>| -> Vec<Walker> {
        let vary = |walker| Walker {
            radius: [0.25, 0.5, 0.85][rng.usize(..3)],
            speed: 2.0 + 4.0 * rng.f32(),
            ..walker
        };
        walkers.into_iter().map(vary).collect()
    };
    let scenes = [
        Scene::new(
            "mixed door",
            Floor::parted(2.5, 1.0),
            mixed(opposed(block(3, 6, -5.0, 24.0))),
            70.0,
        ),
        Scene::new(
            "mixed circle",
            Floor::new([-20.0, -20.0, 20.0, 20.0], &[]),
            mixed(circle(36, 15.0)),
            35.0,
        ),
    ];
    for scene in scenes {
        passes(&scene, Sort::Squares);
        passes(&scene.shaken(1), Sort::NavMesh);
    }
}

#[test]
fn a_world_in_pixels_behaves_the_same() {
    let floor = Floor::new([-16.0, -16.0, 16.0, 16.0], &[]);
    let walkers = vec![
        walker([0.0, -10.0], [0.0, 10.0]),
        walker([0.0, 10.0], [0.0, -10.0]),
        walker([-12.0, 0.0], [12.0, 0.0]),
    ];
    for sort in ALL {
        let [metres, pixels] = [1.0, 100.0].map(|scale| {
            passes(
                &Scene::new("pixels", Floor { scale, ..floor.clone() }, walkers.clone(), 9.0),
                sort,
            )
        });
        assert!(
            (metres.arrived.unwrap() - pixels.arrived.unwrap()).abs() < 0.2,
            "{sort:?}: {metres:?} {pixels:?}"
        );
    }
    let mut door = classics().pop().unwrap();
    door.floor.scale = 100.0;
    passes(&door, Sort::NavMesh);
}

#[test]
fn nobody_sticks_to_the_slanted_post_of_a_tight_door() {
    let mut door =
        Scene::new("tight door", Floor::parted(1.05, 0.5), opposed(block(3, 5, -5.0, 20.0)), 40.0);
    door.step = 0.05;
    (1..=12).for_each(|seed| _ = passes(&door.clone().shaken(seed), Sort::NavMesh));
}

/// Discs that are poured together cover about 0.8 of the ground, and those that keep a little apart 0.55.
#[test]
fn a_group_takes_little_more_room_than_it_must_even_in_a_corner() {
    for (goal, open_share) in [([0.0, 0.0], 1.0), ([0.0, 19.0], 0.5), ([19.0, 19.0], 0.25)] {
        let walkers =
            block(8, 10, -14.0, 0.0).into_iter().map(|walker| Walker { to: goal, ..walker });
        let floor = Floor::new([-32.0, -20.0, 20.0, 20.0], &[]);
        let verdict = passes(&Scene::new("group", floor, walkers.collect(), 30.0), Sort::NavMesh);
        let covered = 80.0 * 0.25 / (open_share * verdict.astray * verdict.astray);
        assert!(covered > 0.42, "{goal:?}: {covered}, {verdict:?}");
    }
}

#[test]
fn a_large_group_that_comes_from_one_side_lies_round_its_goal() {
    let walkers =
        block(10, 20, -10.0, 0.0).into_iter().map(|walker| Walker { to: [10.0, 0.0], ..walker });
    let floor = Floor::new([-40.0, -25.0, 30.0, 25.0], &[]);
    let scene = Scene { step: 0.05, ..Scene::new("large group", floor, walkers.collect(), 30.0) };
    let verdict = passes(&scene.shaken(1), Sort::NavMesh);
    assert!(verdict.astray < 11.0, "{verdict:?}");
}

#[test]
fn a_tight_formation_that_is_shuffled_comes_to_rest_in_its_places() {
    for seed in 0..3 {
        let places: Vec<_> =
            (0..49).map(|n| [n / 7, n % 7].map(|line| 1.3 * line as f32)).collect();
        let mut goals = places.clone();
        Rng::with_seed(seed).shuffle(&mut goals);
        let walkers = places.into_iter().zip(goals).map(|(from, to)| walker(from, to)).collect();
        let scene =
            Scene::new("formation", Floor::new([-9.0, -9.0, 18.0, 18.0], &[]), walkers, 20.0);
        assert!(passes(&scene, Sort::NavMesh).astray < 0.02);
    }
}

#[test]
fn a_heap_of_agents_on_one_point_spreads_out() {
    let floor = Floor::new([-30.0, -30.0, 30.0, 30.0], &[]);
    let mut world = World { is_checked: false, ..World::new(Sort::NavMesh, &floor) };
    (0..300).for_each(|_| _ = world.add([0.0, 0.0], AgentSettings::default()));
    world.wait(20.0);
    world.is_checked = true;
    world.tick();
}
