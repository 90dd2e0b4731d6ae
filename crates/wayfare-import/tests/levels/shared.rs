//! The public levels and glTF samples.

use crate::{corners, normal};
use std::{ops::ControlFlow, path::PathBuf};
use wayfare::{
    Status,
    bake::{Agent, Level},
};
use wayfare_import::levels::{Options, read};

const AGENT: Agent = Agent { radius: 0.5, height: 2.0, step: 0.6, slope: 45.0 };

fn data(file: &str) -> PathBuf {
    let beside_checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");
    PathBuf::from(std::env::var_os("WAYFARE_DATA").unwrap_or(beside_checkout.into())).join(file)
}

pub fn level(file: &str, scale: f32) -> Level {
    read(&data(file), &Options { scale, ..Options::default() }).unwrap()
}

#[test]
#[ignore = "needs the public test data"]
fn every_gltf_sample_has_its_triangles() {
    for name in ["04", "05", "06", "11", "12", "13", "14", "15"] {
        let square = level(&format!("gltf/asset-generator/Mesh_PrimitiveMode_{name}.gltf"), 1.0);
        assert_eq!(
            corners(&square).into_iter().map(normal).collect::<Vec<_>>(),
            [[0.0, 0.0, 1.0]; 2],
            "{name}"
        );
    }
    for (file, count) in [
        ("asset-generator/Buffer_Interleaved_03.gltf", 2),
        ("asset-generator/Mesh_PrimitiveMode_01.gltf", 0),
        ("asset-generator/Node_NegativeScale_01.gltf", 54),
        ("cesium/GpuInstancesMetadata.gltf", 120),
        ("draco/Box/glTF_Binary/Box.glb", 12),
        ("draco/CesiumMilkTruck/glTF/CesiumMilkTruck.gltf", 3624),
        ("draco/KhronosSampleModels/SimpleSparseAccessor/glTF/SimpleSparseAccessor.gltf", 12),
        ("draco/one_face_123_mirror.gltf", 1),
    ] {
        assert_eq!(level(&format!("gltf/{file}"), 1.0).triangles().len(), count, "{file}");
    }
}

/// The height of a triangle that faces up, over a point.
fn height([a, b, c]: [[f32; 3]; 3], [x, _, z]: [f32; 3]) -> Option<f32> {
    let weights =
        [(b, c), (c, a), (a, b)].map(|(p, q)| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z));
    let whole: f32 = weights.iter().sum();
    let is_over = whole > 0.0 && weights.iter().all(|&weight| weight >= 0.0);
    is_over.then(|| (weights[0] * a[1] + weights[1] * b[1] + weights[2] * c[1]) / whole)
}

#[test]
#[ignore = "needs the public test data"]
fn every_level_bakes_without_a_warning_and_close_to_its_floors() {
    for (file, scale) in [
        ("dungeon.obj", 1.0),
        ("nav_test.obj", 1.0),
        ("undulating.obj", 1.0),
        ("zdm2.obj", 0.125),
        ("pandora.obj", 0.125),
        ("auster.obj", 0.125),
        ("navcat_tower_big.glb", 8.0),
        ("godot_truck_town.gltf", 1.0),
    ] {
        let level = level(&format!("levels/{file}"), scale);
        let baked = level.bake_with(&AGENT.into(), |_| ControlFlow::Continue(())).unwrap();
        assert_eq!(baked.report.warnings, [""; 0], "{file}");
        let (floors, surface) = (corners(&level), baked.mesh.surface());
        let pieces: Vec<_> = surface.polygons().flat_map(|polygon| polygon.triangles()).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut strays = Vec::new();
        for [a, b, c] in (0..500).map(|_| pieces[random.usize(..pieces.len())]) {
            let point = [0, 1, 2].map(|axis| (a[axis] + b[axis] + c[axis]) / 3.0);
            let is_near = |floor: &&[[f32; 3]; 3]| {
                let reaches = |axis: usize, sign: f32| {
                    floor.iter().any(|at| (at[axis] - point[axis]) * sign > -0.31)
                };
                [0, 2].into_iter().all(|axis| reaches(axis, 1.0) && reaches(axis, -1.0))
            };
            let floors: Vec<_> = floors.iter().filter(is_near).copied().collect();
            let heights = |[x, z]: [f32; 2]| {
                let beside = [point[0] + x, 0.0, point[2] + z];
                let heights = floors.iter().filter_map(move |&floor| height(floor, beside));
                heights.map(|height| height - point[1]).filter(|gap| gap.abs() < 0.7)
            };
            // Within 0.3 of a step or its corner, it passes between one tread and the next.
            let steps = || (-10..=10_i8).map(|step| 0.03 * f32::from(step));
            let square = steps().flat_map(|x| steps().map(move |z| [x, z]));
            let around = square.filter(|[x, z]| x * x + z * z <= 0.3 * 0.3);
            let is_between =
                |sign: f32| around.clone().flat_map(heights).any(|gap| gap * sign > -0.1);
            if !(heights([0.0; 2]).any(|gap| gap.abs() <= 0.1)
                || is_between(1.0) && is_between(-1.0))
            {
                strays.push(point);
            }
        }
        assert!(strays.is_empty(), "{file}: {strays:?}");
    }
}

/// There, a ramp leads from a floor onto a deck that lies over the same triangles.
#[test]
#[ignore = "needs the public test data"]
fn a_deck_does_not_take_its_heights_from_the_floor_below() {
    let mesh = level("levels/auster.obj", 0.125).bake(Agent { radius: 0.6, ..AGENT }).unwrap();
    let height = mesh.surface().height_at([-69.5, 50.5, -39.0]).unwrap();
    assert!((height - 50.0).abs() < 0.3, "{height}");
}

/// Detour completes each of these paths, and finds each of these rays clear.
#[test]
#[ignore = "needs the public test data"]
fn recasts_own_cases_agree() {
    let mesh = level("levels/nav_test.obj", 1.0).bake(AGENT).unwrap();
    let (surface, mut count) = (mesh.surface(), 0);
    for file in ["nav_mesh_test.txt", "raycast_test.txt"] {
        for line in
            std::fs::read_to_string(data(&format!("levels/recast-cases/{file}"))).unwrap().lines()
        {
            let Some((kind @ ("pf" | "rc"), rest)) = line.split_once(' ') else { continue };
            let mut numbers = rest.split_whitespace().map(|number| number.parse().unwrap());
            let [from, to] = [(); 2].map(|()| [(); 3].map(|()| numbers.next().unwrap()));
            if kind == "pf" {
                assert_eq!(mesh.find_path(from, to).unwrap().status, Status::Complete, "{line}");
            } else {
                assert_eq!(surface.raycast(surface.locate(from).unwrap(), to), None, "{line}");
            }
            count += 1;
        }
    }
    assert_eq!(count, 25);
}
