//! Edits of a baked level with three storeys, ramps and a hill.

use crate::{
    baked::{brute_force, prop, tower},
    shapes::*,
};
use fastrand::Rng;
use std::process::Command;
use wayfare::{
    Footprint, ObstacleId, Status,
    navmesh::*,
    save::{self, Map},
};

#[test]
fn an_obstacle_carves_only_the_storeys_that_it_touches() {
    let mut mesh = tower(0.0);
    let upstairs = mesh.find_path([16.0, 3.0, 9.0], [26.0, 3.0, 9.0]).unwrap();
    let cases = [
        ([0.0, 3.0], [true, false, false]),
        ([0.0, 3.5], [true, true, false]),
        ([0.0, 0.3], [false; 3]),
        ([2.1, 3.3], [false; 3]),
        ([1.9, 2.0], [true, false, false]),
        ([4.9, 7.0], [false, true, true]),
        ([f32::NEG_INFINITY, f32::INFINITY], [true; 3]),
    ];
    for ([bottom, top], expected) in cases {
        let mut carved = mesh.clone();
        carved
            .add_obstacle(Footprint::prism(rectangle([19.0, 21.0], [8.0, 10.0]), bottom, top))
            .unwrap();
        carved.validate().unwrap();
        let is_gone = |y: f32| {
            carved.surface().height_at([20.0, y, 9.0]).is_none_or(|floor| (floor - y).abs() > 1.0)
        };
        assert_eq!([0.0, 3.0, 6.0].map(is_gone), expected, "{bottom} to {top}");
        assert_eq!(carved.is_current(&upstairs), !expected[1], "{bottom} to {top}");
    }
    mesh.add_area(Footprint::cylinder([20.0, 3.0, 9.0], 2.0, 1.0), 5).unwrap();
    let surface = mesh.surface();
    assert_eq!(
        [0.0, 3.0, 6.0].map(|y| surface.kind_at(surface.locate([20.0, y, 9.0]).unwrap()).unwrap()),
        [0, 5, 0]
    );
}

#[test]
fn paths_equal_brute_force_and_those_of_a_fresh_mesh() {
    let (original, mut search) = (tower(0.0), NavSearch::new());
    let sectors: Vec<_> = original.sector_keys().map(|key| original.sector(key).unwrap()).collect();
    for seed in seeds(4) {
        let (mut mesh, mut rng, mut ids) =
            (original.clone(), Rng::with_seed(seed), Vec::<ObstacleId>::new());
        for step in 0..40 {
            match (rng.u8(..8), ids.get(rng.usize(..25))) {
                (0, _) => mesh.insert_sector(&sectors[rng.usize(..sectors.len())]).unwrap(),
                (_, None) => ids.push(mesh.add_obstacle(prop(&original, &mut rng)).unwrap()),
                (1..3, Some(_)) => mesh.remove_obstacle(ids.swap_remove(0)).unwrap(),
                (_, Some(&id)) => mesh.move_obstacle(id, prop(&original, &mut rng)).unwrap(),
            }
            mesh.validate().unwrap_or_else(|fault| panic!("seed {seed}, step {step}: {fault}"));
            let query = NavQuery { size: step % 2, ..NavQuery::default() };
            let mut surface = mesh.surface_for(&query).unwrap();
            let ends = [(); 2].map(|()| surface.random_point(rng.u64(..)).unwrap());
            let path = search.find_path(&mesh, ends[0].point(), ends[1].point(), &query).unwrap();
            let expected = brute_force(&surface, ends);
            assert_eq!(
                (path.status == Status::Complete, surface.is_reachable(ends[0], ends[1])),
                (expected.is_finite(), expected.is_finite())
            );
            assert!(
                expected.is_infinite() || (path.cost - expected).abs() < 1e-3,
                "seed {seed}, step {step}: {path:?}, {expected}"
            );
        }
        let mut fresh =
            NavMesh::from_sectors(&original.sizes().collect::<Vec<_>>(), &sectors).unwrap();
        mesh.obstacles()
            .for_each(|(_, footprint)| _ = fresh.add_obstacle(footprint.clone()).unwrap());
        assert_same_costs(&mesh, &fresh, 100, &format!("seed {seed}"));
    }
}

#[test]
fn a_baked_level_streams_into_an_empty_mesh_with_its_drops() {
    let (mut original, mut rng) = (tower(4.0), Rng::with_seed(1));
    let mut sectors: Vec<_> =
        original.sector_keys().map(|key| original.sector(key).unwrap()).collect();
    let mut mesh = NavMesh::from_sectors(&original.sizes().collect::<Vec<_>>(), &[]).unwrap();
    assert!(mesh.find_path([1.0; 3], [2.0; 3]).is_err() && original.surface().links().len() > 5);
    for footprint in (0..15).map(|_| prop(&original, &mut rng)).collect::<Vec<_>>() {
        _ = [&mut mesh, &mut original].map(|mesh| mesh.add_obstacle(footprint.clone()).unwrap());
    }
    rng.shuffle(&mut sectors);
    for sector in &sectors {
        mesh.insert_sector(sector).unwrap();
        mesh.validate().unwrap();
    }
    assert_same_costs(&mesh, &original, 200, "streamed");
    mesh.refresh();
    mesh.validate().unwrap();
    assert_same_costs(&mesh, &original, 200, "refreshed");
}

/// Runs itself again, with the file named in the environment.
#[test]
fn an_edited_mesh_is_loaded_in_another_process_and_still_editable() {
    let (original, mut rng) = (tower(4.0), Rng::with_seed(2));
    let mut mesh = original.clone();
    let ids: Vec<_> =
        (0..20).map(|_| mesh.add_obstacle(prop(&original, &mut rng)).unwrap()).collect();
    mesh.remove_obstacle(ids[3]).unwrap();
    let area = mesh.add_area(Footprint::cylinder([20.0, 3.0, 9.0], 3.0, 1.0), 5).unwrap();
    let link = mesh.add_link(Link::new([2.0, 0.0, 9.0], [2.0, 6.0, 9.0])).unwrap();
    let Some(file) = std::env::var_os("WAYFARE_SAVED_TOWER") else {
        let file = format!("{}/tower-{}.wayfare", env!("CARGO_TARGET_TMPDIR"), std::process::id());
        std::fs::write(&file, save::to_bytes(&mesh, "")).unwrap();
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again
            .arg("loaded_in_another_process")
            .env("WAYFARE_SAVED_TOWER", &file)
            .output()
            .unwrap();
        std::fs::remove_file(file).unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains(" 1 passed"), "{report}");
    };
    let Map::NavMesh3(mut loaded) = save::from_bytes(&std::fs::read(file).unwrap()).unwrap().map
    else {
        panic!()
    };
    loaded.validate().unwrap();
    assert!(loaded.version() == mesh.version() && loaded.obstacles().eq(mesh.obstacles()));
    assert_same_costs(&loaded, &mesh, 200, "loaded");
    let far = Footprint::cylinder([99.0; 3], 1.0, 1.0);
    assert_eq!(loaded.add_obstacle(far.clone()), mesh.add_obstacle(far));
    assert_eq!(ids.into_iter().filter(|&id| loaded.remove_obstacle(id).is_ok()).count(), 19);
    loaded.remove_area(area).and(loaded.remove_link(link)).unwrap();
    assert_eq!(outlines(&loaded), outlines(&original));
    assert_same_costs(&loaded, &original, 200, "cleared");
}
