//! The lines that would go to the renderer.

use crate::game::*;
use bevy_asset::{Assets, Handle};
use bevy_color::{Color, LinearRgba};
use bevy_gizmos::{GizmoHandles, GizmoPlugin, prelude::*};
use bevy_math::prelude::*;
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use std::any::TypeId;
use wayfare::grid::{Grid, Moves, WALL};

fn game() -> Game {
    Game::with((WayfarePlugin::default(), WayfareGizmosPlugin, GizmoPlugin))
}

fn kept(game: &Game) -> Vec<Handle<GizmoAsset>> {
    let world = game.app.world();
    let Some(mut gizmos) = world.try_query::<&Gizmo>() else { return Vec::new() };
    gizmos.iter(world).map(|gizmo| gizmo.handle.clone()).collect()
}

/// The corners of the box round all that is drawn in a colour, less the lift.
fn extent(game: &Game, color: Option<Color>, up: Vec3) -> Option<[Vec3; 2]> {
    let world = game.app.world();
    let passing = &world.resource::<GizmoHandles>().handles()[&TypeId::of::<NavGizmos>()];
    let handles = passing.iter().cloned().chain(kept(game));
    let assets = world.resource::<Assets<GizmoAsset>>();
    let points = Vec::from_iter(handles.flat_map(|handle| {
        let lines = assets.get(&handle).unwrap().buffer();
        let strips = lines.strip_positions.iter().zip(&lines.strip_colors);
        strips.chain(lines.list_positions.iter().zip(&lines.list_colors))
    }));
    let points = points
        .into_iter()
        .filter(|(at, its)| at.is_finite() && Some(**its) == color.map(LinearRgba::from));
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

#[test]
fn a_map_is_drawn_anew_only_when_it_changes() {
    let (mut game, style) = (game(), NavGizmos::default());
    let map = game.spawn(NavMap(Grid::new(3, 1, Moves::Four).unwrap()));
    game.run(2);
    assert_drawn(&game, style.walls, Vec3::Z, [xy(-0.5, -0.5), xy(2.5, 0.5)]);

    let handle = kept(&game).remove(0);
    game.app.world_mut().resource_mut::<Assets<GizmoAsset>>().get_mut(&handle).unwrap().clear();
    game.run(2);
    assert_eq!(extent(&game, style.walls, Vec3::Z), None);

    game.app.world_mut().get_mut::<NavMap<Grid>>(map).unwrap().set_kind([2, 0], WALL).unwrap();
    game.run(1);
    assert_drawn(&game, style.walls, Vec3::Z, [xy(-0.5, -0.5), xy(1.5, 0.5)]);

    for is_on in [false, true] {
        let mut store = game.app.world_mut().resource_mut::<GizmoConfigStore>();
        store.config_mut::<NavGizmos>().0.enabled = is_on;
        game.run(1);
        assert_eq!(kept(&game).len(), usize::from(is_on));
    }
    game.app.world_mut().despawn(map);
    game.run(1);
    assert!(kept(&game).is_empty());
}
