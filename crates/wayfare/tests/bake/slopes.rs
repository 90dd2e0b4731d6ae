//! Where slopes meet steps and other floors.

use crate::scenes::*;

/// A strip across X, between two points of a profile, that climbs along Z at a grade.
fn strip(scene: &mut Scene, [[x, y], [right, top]]: [[f32; 2]; 2], grade: f32) {
    let at = |x, y, z| [x, y + grade * z, z];
    scene.quad([at(x, y, -6.0), at(x, y, 6.0), at(right, top, 6.0), at(right, top, -6.0)]);
}

/// At how many of 24 rotations a profile can be walked from end to end.
fn crossings(profile: &[[f32; 2]], grade: f32) -> usize {
    let is_crossed = |&turn: &u8| {
        let mut scene = Scene::placed(7.0 * f32::from(turn), [0.013 * f32::from(turn), 0.0, 0.0]);
        profile.array_windows().for_each(|&ends| strip(&mut scene, ends, grade));
        let [from, to] = [profile[0], profile[profile.len() - 1]].map(|[x, y]| [0.75 * x, y, 0.0]);
        scene.connects(&scene.bake(), from, to)
    };
    (0..24).filter(is_crossed).count()
}

#[test]
fn a_slope_on_top_of_a_step_does_not_lower_it() {
    let bank =
        |step| [[-4.0, 0.0], [0.0, 0.0], [0.0, step], [1.0, step + 0.58], [4.0, step + 0.58]];
    assert_eq!([0.4, 0.5].map(|step| crossings(&bank(step), 0.0)), [24, 0]);
}

#[test]
fn a_bevelled_kerb_is_walked_over_on_a_hill() {
    let kerb = |height| [[-4.0, 0.0], [0.0, 0.0], [0.9 * height, height], [4.0, height]];
    assert_eq!([0.3, 0.6].map(|height| crossings(&kerb(height), 0.05)), [24, 0]);
}

#[test]
fn a_floor_under_a_ramp_does_not_show_through_its_seams() {
    let mut scene = Scene::new();
    scene.quad([[0.0, 0.0, 0.0], [0.0, 0.0, 6.0], [6.0, 0.5, 6.0], [6.0, 0.5, 0.0]]);
    let mesh = scene.floor([-4.0; 2], [12.0; 2], 0.0).bake();
    for along in (6..27_u8).map(|sixths| f32::from(sixths) / 6.0) {
        let height = mesh.surface().height_at([along, 1.0, along]).unwrap();
        assert!((height - along / 12.0).abs() < 0.1, "{along}: {height}");
    }
}
