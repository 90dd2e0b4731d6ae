//! A changed level rebakes only its own tiles, and ends as if it had been baked afresh.

use crate::{scenes::*, yard::*};
use wayfare::{
    ErrorKind, Footprint, Status,
    bake::{Baker, Level, Settings, Shape, Transform},
    navmesh::NavMesh,
};

#[test]
fn after_any_changes_the_mesh_is_as_if_baked_afresh() {
    for seed in 0..6 {
        let (mut random, leap) = (fastrand::Rng::with_seed(seed), 2.5 * (seed % 2) as f32);
        let agents = vec![with_radius(0.5), with_radius(0.9)];
        let mut baker = yard(Settings {
            agents,
            drop_height: leap,
            jump_distance: leap,
            ..Settings::default()
        });
        let mut pieces: Vec<_> =
            (0..8).map(|_| baker.add(any_piece(&mut random)).unwrap()).collect();
        let mut mesh = bake(&mut baker);
        for _ in 0..6 {
            let (index, piece) = (random.usize(..pieces.len()), any_piece(&mut random));
            match random.u8(..3) {
                0 => pieces.push(baker.add(piece).unwrap()),
                1 => baker.replace(pieces[index], piece).unwrap(),
                _ => baker.remove(pieces.swap_remove(index)).unwrap(),
            }
            baker.update(&mut mesh).unwrap();
            assert_alike(&mesh, &bake(&mut baker.clone()));
        }
    }
}

#[test]
fn a_crater_in_a_terrain_changes_only_its_own_tile() {
    let terrain = |depth: f32| {
        let (mut heights, mut level) = (vec![0.0; 91 * 91], Level::new());
        heights[45 * 91 + 75] = -depth;
        let shape = Shape::Heightfield { heights: &heights, columns: 91, spacing: 1.0 };
        level.add(shape, Transform::IDENTITY).unwrap();
        level
    };
    let mut baker = Baker::new(&Settings::default()).unwrap();
    let id = baker.add(terrain(0.0)).unwrap();
    let mut mesh = bake(&mut baker);
    baker.replace(id, terrain(5.0)).unwrap();
    assert!(baker.changed_tiles().eq([baker.tile_at([75.0, 0.0, 45.0])]));
    baker.update(&mut mesh).unwrap();
    assert!(mesh.find_path([70.0, 0.0, 45.0], [80.0, 0.0, 45.0]).unwrap().length > 10.3);
    assert_eq!(baker.changed_tiles().len(), 0);
}

#[test]
fn jobs_run_on_other_threads_and_a_late_one_undoes_nothing() {
    let mut baker = yard(Settings::default());
    let mut mesh = bake(&mut baker);
    let across =
        |mesh: &NavMesh<3>| mesh.find_path([2.0, 0.0, 9.0], [30.0, 0.0, 9.0]).unwrap().status;
    let wall = baker.add(block([15.0, 0.0, -1.0], [17.0, 3.0, 33.0])).unwrap();
    let built = baker.job();
    baker.remove(wall).unwrap();
    let [built, razed] =
        [built, baker.job()].map(|job| std::thread::spawn(move || job.run().unwrap()));
    let [built, razed] = [built, razed].map(|thread| thread.join().unwrap());
    assert_eq!(across(&mesh), Status::Complete);
    for (rebaked, status) in
        [(&built, Status::Partial), (&razed, Status::Complete), (&built, Status::Complete)]
    {
        baker.commit(&mut mesh, rebaked).unwrap();
        assert_eq!(across(&mesh), status);
    }
    assert_eq!(baker.remove(wall).unwrap_err().kind(), ErrorKind::Stale);
    let mut other = bake(&mut yard(with_radius(1.0).into()));
    assert!(baker.commit(&mut other, &built).is_err());
}

#[test]
fn tiles_stream_in_and_out_in_any_order_under_an_obstacle() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut baker = yard(Settings { drop_height: 3.0, jump_distance: 2.0, ..Settings::default() });
    (0..12).for_each(|_| _ = baker.add(any_piece(&mut random)).unwrap());
    let (mut mesh, mut whole) = (baker.empty_mesh().unwrap(), bake(&mut baker.clone()));
    for mesh in [&mut mesh, &mut whole] {
        mesh.add_obstacle(Footprint::cylinder([16.0, 0.0, 16.0], 3.0, 2.0)).unwrap();
    }
    let mut keys: Vec<_> = baker.changed_tiles().collect();
    for leaving in [9, 0] {
        random.shuffle(&mut keys);
        for &key in &keys {
            let rebaked = baker.job_for([key]).run().unwrap();
            baker.commit(&mut mesh, &rebaked).unwrap();
        }
        assert_alike(&mesh, &whole);
        keys.truncate(leaving);
        keys.iter().for_each(|&key| _ = mesh.remove_sector(key));
    }
}

#[test]
fn a_piece_that_covers_too_many_tiles_is_refused() {
    let mut baker = yard(Settings::default());
    baker.assume_baked();
    let error = baker.add(block([-1e6, 0.0, -1e6], [1e6, 1.0, 1e6])).unwrap_err();
    assert_eq!((error.kind(), baker.changed_tiles().len()), (ErrorKind::TooLarge, 0));
}
