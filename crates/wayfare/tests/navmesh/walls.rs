//! Walls with no thickness, and shapes that only touch.

use crate::shapes::*;
use fastrand::Rng;
use wayfare::{Footprint, Status};

#[test]
fn what_has_no_width_still_blocks_in_a_level_and_when_carved() {
    let walls = [
        vec![[3.7, 3.2], [5.6, 8.1], [7.5, 13.0]],
        vec![[6.0, 3.0], [6.0, 13.0], [30.0, 13.0], [6.0, 13.0]],
        vec![[6.0, 3.0], [6.0, 13.0], [9.0, 13.0], [9.0, 15.0], [6.0, 15.0], [6.0, 13.0]],
    ];
    for (wall, radius) in walls.iter().flat_map(|wall| [(wall, 0.0), (wall, 0.5)]) {
        let mut carved = mesh(&room(100.0, 100.0, vec![]), radius);
        carved.add_obstacle(Footprint::polygon(wall.clone())).unwrap();
        for mesh in [mesh(&room(100.0, 100.0, vec![wall.clone()]), radius), carved] {
            let length = mesh.find_path([4.0, 9.0], [8.0, 7.0]).unwrap().length;
            assert!(length > 10.0, "{length} past {wall:?}, radius {radius}");
        }
    }
}

#[test]
fn a_door_that_is_flush_with_the_walls_leaves_no_gap() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..30 {
        let [low, high] = [1..60, 61..120].map(|tenths| rng.u8(tenths) as f32 / 10.0);
        let [before, door, after] =
            [[0.0, low], [low, high], [high, 40.0]].map(|span| rectangle([19.0, 21.0], span));
        let mut mesh = mesh(&room(40.0, 40.0, vec![before, after]), 0.0);
        mesh.add_obstacle(Footprint::polygon(door)).unwrap();
        let path = mesh.find_path([5.0, 20.0], [35.0, 20.0]).unwrap();
        assert_eq!(path.status, Status::Partial, "from {low} to {high}");
    }
}
