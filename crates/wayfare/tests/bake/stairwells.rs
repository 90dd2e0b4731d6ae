//! Narrow ways up beside floors, whose sides turn from walls into steps on the way.

use crate::scenes::*;

/// Builds a way of a width from the origin along +X, and gives a point at its top.
type Way = fn(&mut Scene, f32) -> Point;

fn flight(scene: &mut Scene, width: f32, count: u8) -> [f32; 2] {
    for step in (0..count).map(f32::from) {
        scene.block([0.28 * step, 0.0, 0.0], [0.28 * (step + 1.0), 0.1875 * (step + 1.0), width]);
    }
    [0.28, 0.1875].map(|size| size * f32::from(count))
}

/// A floor with a hole for the way.
fn round_a_well(scene: &mut Scene, width: f32, [end, top]: [f32; 2], bottom: f32) -> Point {
    scene.block([end, bottom, -4.0], [end + 3.0, top, 5.0]);
    scene.block([0.0, bottom, width], [end, top, 5.0]).block([0.0, bottom, -4.0], [end, top, 0.0]);
    [end + 2.0, top, 0.6]
}

fn through_a_slab(scene: &mut Scene, width: f32) -> Point {
    let end = flight(scene, width, 16);
    round_a_well(scene, width, end, 2.8)
}

fn railed(scene: &mut Scene, width: f32) -> Point {
    for z in [-0.05, width] {
        scene.block([0.0, 3.0, z], [4.48, 4.0, z + 0.05]);
    }
    through_a_slab(scene, width)
}

fn into_a_terrace(scene: &mut Scene, width: f32) -> Point {
    let end = flight(scene, width, 5);
    round_a_well(scene, width, end, 0.0)
}

fn ramp(scene: &mut Scene, width: f32) -> Point {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [0.0, 0.0, width], [6.0, 3.0, width], [6.0, 3.0, 0.0]];
    round_a_well(scene.triangles(&[[a, b, c], [a, c, d]]), width, [6.0, 3.0], 2.8)
}

fn switchback(scene: &mut Scene, width: f32) -> Point {
    let far = 2.0 * width + 0.1;
    for step in (0..8_u8).map(f32::from) {
        let (x, top) = (0.28 * step, 0.1875 * (step + 1.0));
        scene.block([x, top - 0.3, 0.0], [x + 0.28, top, width]);
        scene.block([1.96 - x, top + 1.2, width + 0.1], [2.24 - x, top + 1.5, far]);
    }
    scene.block([2.24, 1.3, 0.0], [4.0, 1.5, far]).block([-4.0, 0.0, -0.2], [4.0, 6.0, 0.0]);
    scene.block([-4.0, 2.8, 0.0], [0.0, 3.0, 5.0]).block([0.0, 2.8, far], [4.0, 3.0, 5.0]);
    [-2.0, 3.0, 2.0]
}

#[test]
fn a_way_a_little_wider_than_the_agent_is_open_at_any_rotation() {
    let ways: [(&str, Way); 5] = [
        ("slab", through_a_slab),
        ("rails", railed),
        ("terrace", into_a_terrace),
        ("ramp", ramp),
        ("switchback", switchback),
    ];
    let (mut random, mut shut) = (fastrand::Rng::with_seed(8), Vec::new());
    for (name, way) in ways {
        for width in [1.2, 1.3, 1.5] {
            for degrees in (0..360_u16).step_by(5) {
                let [x, z] = [(); 2].map(|()| between(&mut random, 10.0, 11.0));
                let mut scene = Scene::placed(degrees.into(), [x, 0.0, z]);
                let top = way(scene.floor([-4.0, -4.0], [9.0, 5.0], 0.0), width);
                if !scene.connects(&scene.bake(), [-3.0, 0.0, 0.6], top) {
                    shut.push((name, width, degrees));
                }
            }
        }
    }
    assert!(shut.is_empty(), "{} are shut: {shut:?}", shut.len());
}
