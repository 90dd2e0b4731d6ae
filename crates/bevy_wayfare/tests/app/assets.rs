//! `.wayfare` files.

use crate::game::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::prelude::*;
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use std::path::Path;
use wayfare::{crowd::Crowd, save::to_bytes};

const FILE: &str = "level.wayfare";

fn load(game: &mut Game, bytes: Vec<u8>) -> Entity {
    game.files.insert_asset(Path::new(FILE), bytes);
    let handle = game.app.world().resource::<AssetServer>().load(FILE);
    game.spawn(NavMapHandle(handle))
}

#[test]
fn agents_walk_on_each_kind_of_saved_map() {
    let saved: [(Vec<u8>, Place); 5] = [
        (to_bytes(&grid(), "note"), xy),
        (to_bytes(&yard(), "note"), xy),
        (to_bytes(&storeys(&[0.0]), "note"), xz),
        (to_bytes(&chain(&[[2.0, 6.0], [9.0, 6.0]]), "note"), xy),
        (to_bytes(&chain(&[[2.0, 0.0, 6.0], [9.0, 0.0, 6.0]]), "note"), xz),
    ];
    for (bytes, place) in saved {
        let mut game = Game::new();
        let (entity, agent) = (load(&mut game, bytes), game.send(place(2.0, 6.0), place(9.0, 6.0)));
        assert_eq!(game.wait_for::<MapEvent>(), [MapEvent { entity, kind: MapEventKind::Loaded }]);
        game.walk(agent, AgentState::Arrived);
        assert_near(game.at(agent), place(9.0, 6.0));
        assert_eq!(game.take::<MapEvent>(), []);
        let assets = game.app.world().resource::<Assets<NavMapAsset>>();
        assert_eq!(assets.get(&game.get::<NavMapHandle>(entity).0).unwrap().0.note, "note");
    }
}

#[test]
fn a_changed_file_replaces_the_map_under_its_obstacles() {
    let mut game = Game::new();
    let map = load(&mut game, to_bytes(&yard(), ""));
    game.spawn((NavObstacle::new(Circle::new(1.0)), Transform::from_xyz(10.0, 6.0, 0.0)));
    #[derive(Component)]
    struct Seen(usize);
    game.entity(map).observe(
        |event: On<MapEvent>, maps: Query<&NavMap<NavMesh<2>>>, mut commands: Commands| {
            commands.entity(event.entity).insert(Seen(maps.single().unwrap().obstacles().len()));
        },
    );
    game.wait_for::<MapEvent>();
    assert_eq!(game.entity(map).take::<Seen>().unwrap().0, 1);
    let agent = game.send(xy(2.0, 6.0), xy(28.0, 6.0));
    game.walk(agent, AgentState::AtPartialEnd);

    let longer = mesh_of(vec![rectangle([0.0; 2], [30.0, 12.0])]);
    game.files.insert_asset(Path::new(FILE), to_bytes(&longer, ""));
    game.app.world().resource::<AssetServer>().reload(FILE);
    game.wait_for::<MapEvent>();
    assert_eq!(game.get::<Seen>(map).0, 1);
    game.walk(agent, AgentState::Arrived);
}

#[test]
fn a_bad_file_is_reported_with_its_name_and_cause() {
    let whole = to_bytes(&yard(), "");
    let bad = [(b"type octile".to_vec(), "not a saved"), (whole[..40].to_vec(), "cut short")];
    for (bytes, cause) in bad {
        let mut game = Game::new();
        let map = load(&mut game, bytes);
        let [NavError { entity, fault }] = &game.wait_for()[..] else { panic!("several errors") };
        assert!(
            *entity == map && [FILE, cause].iter().all(|words| fault.to_string().contains(words)),
            "{fault}"
        );
        game.run(5);
    }
    let mut game = Game::new();
    load(&mut game, to_bytes(&Crowd::<2>::new(), ""));
    assert!(game.wait_for::<NavError>()[0].fault.to_string().contains("no map"));
}
