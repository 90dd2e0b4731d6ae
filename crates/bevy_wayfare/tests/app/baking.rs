//! Navmeshes from `Mesh3d`s.

use crate::{errors::assert_one_error, game::*};
use bevy_app::Propagate;
use bevy_asset::{RenderAssetUsages, prelude::*};
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_mesh::{Indices, Mesh, Mesh3d, PrimitiveTopology};
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use wayfare::{
    Status,
    bake::{Agent, Settings},
    navmesh::NavPath,
};

fn settings() -> Settings {
    Settings { tile_size: Some(5.0), ..Settings::default() }
}

fn meshes(game: &mut Game) -> Mut<'_, Assets<Mesh>> {
    game.app.world_mut().resource_mut()
}

fn model(game: &mut Game, mesh: impl Into<Mesh>, at: [f32; 3]) -> (Mesh3d, Transform) {
    (Mesh3d(meshes(game).add(mesh)), Transform::from_translation(at.into()))
}

fn source(game: &mut Game, mesh: impl Into<Mesh>, at: [f32; 3]) -> Entity {
    let model = model(game, mesh, at);
    game.spawn((model, NavSource::default()))
}

/// A map with a floor from (0, 0) to (20, 12).
fn level() -> (Game, Entity) {
    let mut game = Game::new();
    // After start-up, no bake is committed in the frame that starts it.
    game.run(1);
    let map = game.spawn(NavBake(settings()));
    source(&mut game, Cuboid::new(20.0, 1.0, 12.0), [10.0, -0.5, 6.0]);
    (game, map)
}

#[track_caller]
fn path_after(game: &mut Game, entity: Entity, kind: MapEventKind) -> NavPath<3> {
    assert_eq!(game.wait_for::<MapEvent>(), [MapEvent { entity, kind }]);
    game.get::<NavMap<NavMesh<3>>>(entity).find_path(xz(2.0, 6.0), xz(18.0, 6.0)).unwrap()
}

#[test]
fn agents_reach_their_goals_on_a_baked_scene_round_an_obstacle_that_appears() {
    let mut game = Game::new();
    game.run(1);
    let map = game.spawn(NavBake(settings()));
    let scene = game.spawn((Propagate(NavSource::default()), Transform::from_xyz(10.0, 2.0, 6.0)));
    for (size, at) in [([20.0, 1.0, 12.0], [0.0, -0.5, 0.0]), ([1.0, 3.0, 4.0], [-4.0, 1.5, 0.0])] {
        let (model, node) = (
            model(&mut game, Cuboid::from_size(size.into()), at),
            game.spawn((Transform::default(), ChildOf(scene))),
        );
        game.spawn((model, ChildOf(node)));
    }
    let goals = [5.0, 7.0].map(|z| Vec3::new(18.0, 2.0, z));
    let agents = goals.map(|goal| game.send(goal.with_x(2.0), goal));
    game.run(1);
    assert!(
        game.get::<BakeStatus>(map).progress.is_some()
            && !game.entity(map).contains::<NavMap<NavMesh<3>>>()
    );
    game.wait_for::<MapEvent>();
    assert!(
        game.get::<BakeStatus>(map).progress.is_none()
            && game.get::<BakeStatus>(map).report.areas[0].walkable > 150.0
    );

    game.run(20);
    game.spawn((NavObstacle::new(Cylinder::new(2.5, 2.0)), Transform::from_xyz(13.0, 3.0, 6.0)));
    game.run_until(|game| {
        for at in agents.map(|agent| game.at(agent).xz()) {
            assert!(at.distance(Vec2::new(13.0, 6.0)) > 2.99, "{at} is in the obstacle");
            assert!((at.x - 6.0).abs() > 0.8 || (at.y - 6.0).abs() > 2.3, "{at} is in the wall");
        }
        agents.iter().all(|&agent| game.state(agent) == AgentState::Arrived)
    });
    agents.into_iter().zip(goals).for_each(|(agent, goal)| assert_near(game.at(agent), goal));
}

#[test]
fn changed_sources_are_rebaked() {
    use MapEventKind::{Baked, Rebaked};
    let (mut game, map) = level();
    assert_eq!(path_after(&mut game, map, Baked).length, 16.0);
    let wall = source(&mut game, Cuboid::new(1.0, 3.0, 14.0), [10.0, 1.5, 6.0]);
    assert_eq!(path_after(&mut game, map, Rebaked).status, Status::Partial);

    game.edit::<Transform>(wall).translation.z = 11.0;
    assert!((16.3..18.0).contains(&path_after(&mut game, map, Rebaked).length));
    let handle = game.get::<Mesh3d>(wall).0.clone();
    *meshes(&mut game).get_mut(&handle).unwrap() = Cuboid::new(1.0, 3.0, 30.0).into();
    assert_eq!(path_after(&mut game, map, Rebaked).status, Status::Partial);

    game.edit::<Transform>(wall).translation.y = -1.4;
    assert_eq!(path_after(&mut game, map, Rebaked).status, Status::Complete);
    game.entity(wall).insert(NavSource::Obstacle);
    assert_eq!(path_after(&mut game, map, Rebaked).status, Status::Partial);
    game.entity(wall).despawn();
    assert_eq!(path_after(&mut game, map, Rebaked).length, 16.0);

    game.run(5);
    assert_eq!((game.get::<BakeStatus>(map).progress, game.take::<MapEvent>()), (None, vec![]));
}

#[test]
fn a_change_during_a_bake_is_not_lost() {
    let (mut game, map) = level();
    game.run(1);
    source(&mut game, Cuboid::new(1.0, 3.0, 14.0), [10.0, 1.5, 6.0]);
    assert_eq!(path_after(&mut game, map, MapEventKind::Baked).status, Status::Complete);
    assert_eq!(path_after(&mut game, map, MapEventKind::Rebaked).status, Status::Partial);
}

#[test]
fn new_settings_bake_afresh_and_keep_prices_and_obstacles() {
    let (mut game, map) = level();
    game.spawn((NavObstacle::new(Circle::new(1.0)), Transform::from_xyz(10.0, 0.0, 6.0)));
    let thin = path_after(&mut game, map, MapEventKind::Baked);
    game.edit::<NavMap<NavMesh<3>>>(map).set_cost(0, 2.0).unwrap();
    game.edit::<NavBake>(map).0.agents = vec![Agent { radius: 1.0, ..Agent::default() }];
    let wide = path_after(&mut game, map, MapEventKind::Baked);
    assert!(
        16.2 < thin.length
            && thin.length + 0.1 < wide.length
            && (wide.cost - 2.0 * wide.length).abs() < 0.01
    );
}

fn raw(topology: PrimitiveTopology, corners: &[[f32; 2]]) -> Mesh {
    let positions = Vec::from_iter(corners.iter().map(|&[x, z]| [x, 0.0, z]));
    Mesh::new(topology, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
}

#[test]
fn lists_and_strips_bake_alike_with_or_without_indices() {
    use PrimitiveTopology::{TriangleList, TriangleStrip};
    let [a, b, c, d] = [[0.0, 0.0], [0.0, 12.0], [20.0, 0.0], [20.0, 12.0]];
    let floors = [
        raw(TriangleList, &[a, b, c, c, b, d]),
        raw(TriangleStrip, &[a, b, c, d]),
        raw(TriangleStrip, &[a, b, c, d]).with_inserted_indices(Indices::U16(vec![
            0,
            1,
            2,
            u16::MAX,
            2,
            1,
            3,
        ])),
    ];
    for floor in floors {
        let mut game = Game::new();
        let map = game.spawn(NavBake(settings()));
        // The mesh comes after its entity, as when it is loaded.
        let handle = meshes(&mut game).reserve_handle();
        game.spawn((Mesh3d(handle.clone()), NavSource::Ground(4)));
        game.run(3);
        meshes(&mut game).insert(&handle, floor).unwrap();
        game.wait_for::<MapEvent>();
        let surface = game.get::<NavMap<NavMesh<3>>>(map).surface();
        assert!(
            (surface.area() - 19.0 * 11.0).abs() < 2.0
                && surface.polygons().all(|polygon| polygon.kind() == 4)
        );
    }
}

#[test]
fn bad_sources_are_reported_and_the_rest_is_baked() {
    let (mut game, map) = level();
    let empty = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
    let torn = raw(PrimitiveTopology::TriangleList, &[[0.0; 2]])
        .with_inserted_indices(Indices::U32(vec![0, 0, 9]));
    let bad = [empty, torn].map(|mesh| source(&mut game, mesh, [0.0; 3]));
    let far = source(&mut game, Cuboid::default(), [f32::NAN; 3]);
    assert_eq!(path_after(&mut game, map, MapEventKind::Baked).length, 16.0);
    assert!(game.take::<NavError>().iter().map(|error| error.entity).eq([bad[0], bad[1], far]));
}

#[test]
fn bad_settings_and_empty_bakes_are_reported() {
    let (mut game, map) = level();
    game.edit::<NavBake>(map).0.drop_height = f32::NAN;
    assert_one_error(&mut game, map, "drop height");
    game.entity(map).insert(NavBake(Agent { radius: 8.0, ..Agent::default() }.into()));
    game.wait_for::<MapEvent>();
    assert!(
        matches!(&game.take()[..], [NavError { fault: Fault::NoGround(why), .. }] if !why.is_empty())
    );
}

#[test]
fn a_map_may_be_despawned_while_it_bakes() {
    let (mut game, first) = level();
    game.run(1);
    game.entity(first).despawn();
    let second = game.spawn(NavBake(settings()));
    assert_eq!(path_after(&mut game, second, MapEventKind::Baked).length, 16.0);
}

#[test]
fn a_level_that_is_there_at_start_up_is_baked_once() {
    let mut game = Game::new();
    let map = game.spawn(NavBake(settings()));
    source(&mut game, Cuboid::new(20.0, 1.0, 12.0), [10.0, -0.5, 6.0]);
    assert_eq!(path_after(&mut game, map, MapEventKind::Baked).length, 16.0);
    while game.get::<BakeStatus>(map).progress.is_some() {
        game.run(1);
    }
    assert_eq!(game.take::<MapEvent>(), []);
}
