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
    scene.quad([[0.0, 0.0, 0.0], [0.0, 0.0, width], [6.0, 3.0, width], [6.0, 3.0, 0.0]]);
    round_a_well(scene, width, [6.0, 3.0], 2.8)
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

/// Steep steps to a square landing, and on to the left.
fn quarter_turn(scene: &mut Scene, width: f32) -> Point {
    for step in (0..4_u8).map(f32::from) {
        let (near, far) = (0.3 * step, 0.3 * (step + 1.0));
        scene.block([near, 0.0, 0.0], [far, far, width]);
        scene.block([1.2, 0.0, width + near], [1.2 + width, 1.5 + far, width + far]);
    }
    scene.block([1.2, 0.0, 0.0], [1.2 + width, 1.5, width]);
    scene.block([0.0, 0.0, width + 1.2], [5.0, 2.7, 5.0]);
    [3.0, 2.7, 4.0]
}

/// Three treads that fan out from one corner.
fn winder(scene: &mut Scene, width: f32) -> Point {
    let [x, top] = flight(scene, width, 6);
    let rim = [[0.0, 0.0], [0.577, 0.0], [1.0, 0.0], [1.0, 0.423], [1.0, 1.0]];
    for (side, tread) in rim.array_windows::<2>().zip([1.0, 2.0, 2.0, 3.0]) {
        let y = top + 0.1875 * tread;
        let [from, to] = side.map(|[right, ahead]| [x + width * right, y, width * ahead]);
        scene.triangles(&[[[x, y, width], to, from]]);
    }
    for step in (0..3_u8).map(f32::from) {
        let z = width + 0.28 * step;
        scene.block([x, 0.0, z], [x + width, top + 0.1875 * (step + 4.0), z + 0.28]);
    }
    scene.block([0.0, 2.0, width + 0.84], [5.0, 2.25, 5.0]);
    [3.0, 2.25, 4.0]
}

/// A ramp up beside one that is half as steep.
fn two_ramps(scene: &mut Scene, width: f32) -> Point {
    scene.quad([[0.0, 0.0, 0.0], [0.0, 0.0, width], [6.0, 3.0, width], [6.0, 3.0, 0.0]]);
    scene.quad([[0.0, 0.0, -width], [0.0, 0.0, 0.0], [6.0, 1.5, 0.0], [6.0, 1.5, -width]]);
    scene.floor([6.0, 0.0], [9.0, width], 3.0);
    [8.0, 3.0, width / 2.0]
}

#[test]
fn a_way_a_little_wider_than_the_agent_is_open_at_any_rotation() {
    let ways: [(&str, Way); 8] = [
        ("slab", through_a_slab),
        ("rails", railed),
        ("terrace", into_a_terrace),
        ("ramp", ramp),
        ("switchback", switchback),
        ("quarter turn", quarter_turn),
        ("winder", winder),
        ("two ramps", two_ramps),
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
