//! Threads, progress and cancelling.

use crate::scenes::*;
use std::{ops::ControlFlow, sync::Mutex};
use wayfare::{ErrorKind, Progress, bake::Settings, save};

fn town() -> (Scene, Settings) {
    let (mut scene, mut random) = (Scene::placed(13.0, [0.0; 3]), fastrand::Rng::with_seed(9));
    scene.floor([-20.0; 2], [20.0; 2], 0.0);
    for _ in 0..80 {
        let low = [
            between(&mut random, -20.0, 16.0),
            between(&mut random, -2.0, 3.0),
            between(&mut random, -20.0, 16.0),
        ];
        scene.block(low, low.map(|value| value + between(&mut random, 0.2, 4.0)));
    }
    let agents = vec![with_radius(0.5), with_radius(0.3)];
    (
        scene,
        Settings {
            agents,
            drop_height: 3.0,
            jump_distance: 2.0,
            tile_size: Some(8.0),
            ..Settings::default()
        },
    )
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let (scene, settings) = town();
    let bytes = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| save::to_bytes(&scene.bake_with(settings.clone()).mesh, ""))
    });
    assert!(bytes[0] == bytes[1] && bytes[0] == bytes[2]);
}

#[test]
fn progress_counts_each_tile_once() {
    let ((scene, settings), seen) = (town(), Mutex::new(Vec::new()));
    let watch = |progress: Progress| {
        seen.lock().unwrap().push((progress.done, progress.total));
        ControlFlow::Continue(())
    };
    scene.level.bake_with(&settings, watch).unwrap();
    let mut seen = seen.into_inner().unwrap();
    seen.sort_unstable();
    assert!(seen.len() > 50);
    assert_eq!(seen, (1..=seen.len()).map(|done| (done, seen.len())).collect::<Vec<_>>());
}

#[test]
fn a_cancelled_bake_stops_at_once() {
    let ((scene, settings), calls) = (town(), Mutex::new(0));
    let watch = |progress: Progress| {
        *calls.lock().unwrap() += 1;
        if progress.done == 3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let error = pool.install(|| scene.level.bake_with(&settings, watch)).unwrap_err();
    assert_eq!((error.kind(), calls.into_inner().unwrap()), (ErrorKind::Cancelled, 3));
}

#[test]
fn a_bake_can_be_cancelled_among_its_links() {
    let ((scene, settings), calls) = (town(), Mutex::new(Vec::new()));
    let unlinked = Settings { drop_height: 0.0, jump_distance: 0.0, ..settings.clone() };
    let count = |progress: Progress| {
        calls.lock().unwrap().push(progress.done);
        ControlFlow::Continue(())
    };
    scene.level.bake_with(&unlinked, count).unwrap();
    let tiles = calls.into_inner().unwrap().len();
    let watch = |Progress { done, .. }| {
        assert!(done <= tiles + 1);
        if done > tiles { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(scene.level.bake_with(&settings, watch).unwrap_err().kind(), ErrorKind::Cancelled);
}
