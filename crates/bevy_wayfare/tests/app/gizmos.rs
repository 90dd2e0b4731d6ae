//! The lines that would go to the renderer.

use crate::game::*;
use bevy_asset::Assets;
use bevy_color::{Color, LinearRgba};
use bevy_gizmos::{GizmoHandles, GizmoPlugin, prelude::*};
use bevy_math::prelude::*;
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use std::any::TypeId;

fn game() -> Game {
    Game::with((WayfarePlugin::default(), WayfareGizmosPlugin, GizmoPlugin))
}

/// The corners of the box round all that is drawn in a colour, less the lift.
fn extent(game: &Game, color: Option<Color>, up: Vec3) -> Option<[Vec3; 2]> {
    let world = game.app.world();
    let handle = world.resource::<GizmoHandles>().handles()[&TypeId::of::<NavGizmos>()].as_ref()?;
    let lines = world.resource::<Assets<GizmoAsset>>().get(handle)?.buffer();
    let points = lines.strip_positions.iter().zip(lines.strip_colors.iter());
    let points =
        points.filter(|(at, its)| at.is_finite() && Some(**its) == color.map(LinearRgba::from));
    let points = points.map(|(&at, _)| at - up * NavGizmos::default().lift);
    Some([points.clone().reduce(Vec3::min)?, points.reduce(Vec3::max)?])
}

#[track_caller]
fn assert_drawn(game: &Game, color: Option<Color>, up: Vec3, corners: [Vec3; 2]) {
    let found = extent(game, color, up).unwrap();
    (0..2).for_each(|corner| assert_near(found[corner], corners[corner]));
}

#[test]
fn a_navmesh_is_drawn_with_its_parts_and_agents() {
    let (mut game, style) = (game(), NavGizmos::default());
    game.spawn(NavMap(storeys(&[0.0])));
    game.spawn((NavObstacle::new(Cuboid::from_length(2.0)), Transform::from_xyz(10.0, 1.0, 9.0)));
    game.spawn(NavLink::new(xz(15.0, 8.0), xz(17.0, 10.0)));
    let agent = game.send(xz(2.0, 2.0), xz(8.0, 2.0));
    game.run(5);
    assert_drawn(&game, style.walls, Vec3::Y, [xz(0.5, 0.5), xz(19.5, 11.5)]);
    assert_drawn(&game, style.obstacles, Vec3::Y, [xz(9.0, 8.0), Vec3::new(11.0, 2.0, 10.0)]);
    assert_drawn(&game, style.links, Vec3::Y, [xz(15.0, 8.0), xz(17.0, 10.0)]);
    assert_drawn(&game, style.routes, Vec3::Y, [game.at(agent), xz(8.0, 2.0)]);
    assert_drawn(
        &game,
        style.agents,
        Vec3::Y,
        [-0.5, 0.5].map(|side| game.at(agent) + xz(side, side)),
    );

    game.app.world_mut().resource_mut::<GizmoConfigStore>().config_mut::<NavGizmos>().1.walls =
        None;
    game.run(1);
    assert_eq!(extent(&game, style.walls, Vec3::Y), None);
}

#[test]
fn grids_and_graphs_are_drawn_in_their_planes() {
    let (mut game, style, mut grid) = (game(), NavGizmos::default(), grid());
    grid.set_kind([3, 4], 1).unwrap();
    let [x, z] = grid.center([3, 4]);
    game.spawn((NavMap(grid), MapPlane::Xz));
    game.spawn(NavMap(chain(&[[1.0, 2.0], [5.0, 7.0]])));
    game.run(2);
    assert_drawn(&game, style.terrain, Vec3::Y, [-0.3, 0.3].map(|side| xz(x + side, z + side)));
    assert_drawn(&game, style.links, Vec3::Z, [xy(1.0, 2.0), xy(5.0, 7.0)]);
}
