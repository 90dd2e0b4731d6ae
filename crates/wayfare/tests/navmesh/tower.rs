//! Edits of a baked level with three storeys, ramps and a hill.

use crate::{
    oracle::{dijkstra, gap},
    shapes::*,
};
use fastrand::Rng;
use std::{collections::HashMap, process::Command};
use wayfare::{
    Footprint, ObstacleId, Status,
    bake::{self, Agent, Settings, Shape, Transform},
    navmesh::*,
    save::{self, Map},
};

type Spot = [f32; 3];

fn tower(drop_height: f32) -> NavMesh<3> {
    let mut level = bake::Level::new();
    let mut quad = |vertices: [Spot; 4]| {
        let shape = Shape::Mesh { vertices: &vertices, triangles: &[[0, 1, 2], [0, 2, 3]] };
        level.add(shape, Transform::IDENTITY).unwrap();
    };
    let slab = |[a, b]: Point, [c, d]: Point, [low, high]: Point| {
        [[a, low, c], [a, low, d], [b, high, d], [b, high, c]]
    };
    quad(slab([0.0, 30.0], [0.0, 20.0], [0.0; 2]));
    quad(slab([4.0, 14.0], [1.0, 5.0], [0.0, 3.0]));
    quad(slab([14.0, 28.0], [1.0, 19.0], [3.0; 2]));
    quad(slab([5.0, 14.0], [14.0, 19.0], [6.0, 3.0]));
    quad(slab([0.0, 5.0], [1.0, 19.0], [6.0; 2]));
    quad(slab([5.0, 24.0], [6.0, 12.0], [6.0; 2]));
    let hill = |x: u8, z: u8| {
        [
            f32::from(x) * 2.0,
            f32::from(z) * 0.2 * libm::sinf(f32::from(x) * 0.7),
            20.0 + f32::from(z) * 2.0,
        ]
    };
    for (x, z) in (0..15).flat_map(|x| (0..5).map(move |z| (x, z))) {
        quad([hill(x, z), hill(x, z + 1), hill(x + 1, z + 1), hill(x + 1, z)]);
    }
    let agents = [0.4, 0.9].map(|radius| Agent { radius, ..Agent::default() }).to_vec();
    let settings = Settings { agents, drop_height, tile_size: Some(8.0), ..Settings::default() };
    level.bake_with(&settings, |_| std::ops::ControlFlow::Continue(())).unwrap().mesh
}

fn prop(on: &NavMesh<3>, rng: &mut Rng) -> Footprint<3> {
    let [x, y, z] = on.surface().random_point(rng.u64(..)).unwrap().point();
    let height = [0.2, 1.0, 1.5, 2.5, 9.0][rng.usize(..5)];
    match rng.bool() {
        true => Footprint::cylinder([x, y, z], rng.f32() * 1.5, height),
        false => Footprint::cuboid(
            [x, y + height / 2.0, z],
            [rng.f32() * 6.0, height, rng.f32()],
            rng.f32() * 7.0,
        ),
    }
}

/// The shortest way through all corners that see each other, by flooding the polygons along each line.
fn brute_force(surface: &Surface<3>, ends: [Location<3>; 2]) -> f64 {
    let flat = |[x, _, z]: Spot| [f64::from(x), f64::from(z)];
    let polygons: HashMap<usize, (Vec<Spot>, Vec<Option<usize>>)> = surface
        .polygons()
        .map(|p| (p.index(), (p.vertices().collect(), p.neighbors().collect())))
        .collect();
    let mut nodes = ends.map(|end| (flat(end.point()), vec![end.polygon()])).to_vec();
    for corner in surface.corners() {
        let has_it = |ring: &[Spot]| {
            ring.iter().any(|&at| flat(at) == flat(corner) && (at[1] - corner[1]).abs() < 1.0)
        };
        nodes.push((
            flat(corner),
            polygons.iter().filter(|p| has_it(&p.1.0)).map(|p| *p.0).collect(),
        ));
    }
    let side = |a: [f64; 2], b: [f64; 2], c: [f64; 2]| {
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    let leg = |from: usize, to: usize| {
        let ((a, mut reached), (b, goals), mut done) = (nodes[from].clone(), &nodes[to], 0);
        while let Some(polygon) = reached.get(done) {
            if goals.contains(polygon) {
                return gap(a, *b);
            }
            let (ring, beyond) = &polygons[polygon];
            for (index, next) in beyond.iter().enumerate() {
                let [c, d] = [index, index + 1].map(|index| flat(ring[index % ring.len()]));
                let leaves = side(a, *b, c) <= 0.0 && side(a, *b, d) >= 0.0 && side(c, d, *b) < 0.0;
                reached.extend(next.filter(|next| leaves && !reached.contains(next)));
            }
            done += 1;
        }
        f64::INFINITY
    };
    dijkstra(nodes.len(), 1, leg)[1]
}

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
