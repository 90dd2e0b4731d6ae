//! Generated drops and jumps.

use crate::scenes::*;
use wayfare::bake::{DROP_TAG, JUMP_TAG, Settings};

fn settings(drop_height: f32, jump_distance: f32) -> Settings {
    Settings { drop_height, jump_distance, ..Settings::default() }
}

#[test]
fn a_drop_leads_one_way_off_a_ledge_that_is_low_enough() {
    for degrees in [0.0, 37.0] {
        let mut scene = Scene::placed(degrees, [0.0; 3]);
        scene.floor([-9.0; 2], [9.0; 2], 0.0).block([-3.0, 0.0, -3.0], [3.0, 2.5, 3.0]);
        let (top, ground) = ([0.0, 2.5, 1.0], [7.0, 0.0, 1.0]);
        for (height, is_taken) in [(0.0, false), (2.4, false), (2.5, true)] {
            let baked = scene.bake_with(settings(height, 0.0));
            assert_eq!(scene.connects(&baked.mesh, top, ground), is_taken, "{degrees}°, {height}");
            assert!(!scene.connects(&baked.mesh, ground, top));
            assert_eq!(baked.mesh.surface().loose_links().count(), 0);
            if is_taken {
                let path = baked
                    .mesh
                    .find_path(scene.place.apply(top), scene.place.apply(ground))
                    .unwrap();
                assert_eq!(path.links.iter().map(|link| link.tag).collect::<Vec<_>>(), [DROP_TAG]);
                assert!((4..=12).contains(&baked.report.links), "{}", baked.report.links);
            }
        }
    }
}

#[test]
fn a_jump_crosses_a_gap_that_is_narrow_enough_both_ways() {
    for degrees in [0.0, 61.0] {
        let mut scene = Scene::placed(degrees, [0.0; 3]);
        scene.floor([-6.0, -3.0], [0.0, 3.0], 0.0).floor([2.0, -3.0], [8.0, 3.0], 0.2);
        let (near, far) = ([-3.0, 0.0, 0.0], [5.0, 0.2, 0.0]);
        for (distance, is_taken) in [(1.9, false), (2.0, true), (5.0, true)] {
            let mesh = scene.bake_with(settings(0.0, distance)).mesh;
            assert_eq!(
                [scene.connects(&mesh, near, far), scene.connects(&mesh, far, near)],
                [is_taken; 2]
            );
            assert!(mesh.surface().links().all(|link| link.tag == JUMP_TAG));
        }
    }
}

#[test]
fn no_link_passes_through_a_wall_a_railing_or_a_floor() {
    let mut walled = Scene::placed(12.0, [0.0; 3]);
    walled.floor([-6.0, -3.0], [6.0, 3.0], 0.0).block([0.0, 0.0, -4.0], [0.05, 3.0, 4.0]);
    let mut railed = Scene::placed(12.0, [0.0; 3]);
    railed.floor([-6.0, -3.0], [0.0, 3.0], 3.0).floor([0.0, -3.0], [6.0, 3.0], 0.0);
    railed.block([-0.05, 3.9, -4.0], [0.0, 3.95, 4.0]);
    let mut roofed = Scene::placed(12.0, [0.0; 3]);
    roofed.floor([-6.0, -3.0], [0.0, 3.0], 3.5).floor([0.0, -3.0], [6.0, 3.0], 0.0);
    roofed.triangles(&square([0.0, -3.0], [6.0, 3.0], 2.5).map(|[a, b, c]| [a, c, b]));
    for scene in [walled, railed, roofed] {
        assert_eq!(scene.bake_with(settings(4.0, 3.0)).report.links, 0);
    }
}

#[test]
fn an_agent_with_no_width_jumps_gaps_but_not_through_walls() {
    let settings = Settings { agents: vec![with_radius(0.0)], ..settings(0.0, 2.0) };
    let mut walled = Scene::placed(27.0, [9.0, 0.0, 9.0]);
    walled.floor([-2.0, -1.0], [2.0, 1.0], 0.0).block([0.0, 0.0, -2.0], [0.05, 3.0, 2.0]);
    assert_eq!(walled.bake_with(settings.clone()).report.links, 0);
    let mut gap = Scene::placed(27.0, [9.0, 0.0, 9.0]);
    gap.floor([-2.0, -1.0], [0.0, 1.0], 0.0).floor([1.95, -1.0], [4.0, 1.0], 0.0);
    assert!(gap.connects(&gap.bake_with(settings).mesh, [-1.0, 0.0, 0.0], [3.0, 0.0, 0.0]));
}

#[test]
fn an_agent_drops_off_a_crate_that_it_barely_fits_on() {
    let mut scene = Scene::placed(0.0, [9.0, 0.0, 9.0]);
    scene.floor([-6.0; 2], [6.0; 2], 0.0).block([-0.65, 0.0, -0.65], [0.65, 1.5, 0.65]);
    let mesh = scene.bake_with(Settings { least_island: Some(0.0), ..settings(3.0, 0.0) }).mesh;
    assert!(scene.connects(&mesh, [0.0, 1.5, 0.0], [4.0, 0.0, 0.0]));
}

#[test]
fn a_jump_leads_on_from_the_end_of_a_narrow_walkway() {
    for degrees in (0..12).map(|turn| 7.5 * turn as f32) {
        let mut scene = Scene::placed(degrees, [0.03 * degrees, 0.0, 0.0]);
        scene.floor([-4.0, -0.6], [0.0, 0.6], 0.0).floor([1.0, -0.6], [5.0, 0.6], 0.0);
        let mesh = scene.bake_with(settings(0.0, 2.0)).mesh;
        let (near, far) = ([-2.0, 0.0, 0.0], [3.0, 0.0, 0.0]);
        assert!(scene.connects(&mesh, near, far) && scene.connects(&mesh, far, near), "{degrees}°");
    }
}

#[test]
fn a_drop_leads_down_a_cliff_that_leans_out() {
    for (degrees, height, run) in [(0.0, 2.5, 1.0), (37.0, 2.5, 2.2), (80.0, 4.0, 3.0)] {
        let mut scene = Scene::placed(degrees, [0.0; 3]);
        scene.floor([-5.0, -3.0], [0.0, 3.0], height).floor([run, -3.0], [9.0, 3.0], 0.0);
        let (top, ground) = ([-3.0, height, 0.0], [7.0, 0.0, 0.0]);
        let over_a_chasm = scene.bake_with(settings(4.0, 0.0));
        assert_eq!(over_a_chasm.report.links, 0, "{degrees}°");

        scene.quad([[0.0, height, -3.0], [0.0, height, 3.0], [run, 0.0, 3.0], [run, 0.0, -3.0]]);
        let mesh = scene.bake_with(settings(4.0, 0.0)).mesh;
        assert!(scene.connects(&mesh, top, ground), "{degrees}°");
        assert!(!scene.connects(&mesh, ground, top));
        assert_eq!(scene.bake_with(settings(height - 0.5, 0.0)).report.links, 0);
    }
}
