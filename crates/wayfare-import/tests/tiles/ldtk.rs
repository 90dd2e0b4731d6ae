use serde_json::{Value, json};
use wayfare_import::Result;
use wayfare_import::grids::TerrainMap;
use wayfare_import::tiles::{Choices, Levels, ReadOptions};

use crate::{read, rows};

fn int_grid(uid: u32, name: &str, cell_size: u32, values: &[u32]) -> Value {
    json!({"__identifier": name, "__type": "IntGrid", "__cWid": values.len(), "__cHei": 1,
        "__gridSize": cell_size, "layerDefUid": uid, "intGridCsv": values})
}

/// Three cells in a row.
fn level(name: &str, x: i32, values: [u32; 3]) -> Value {
    json!({"identifier": name, "worldX": x, "worldY": 0, "pxWid": 48, "pxHei": 16,
        "layerInstances": [int_grid(1, "Collisions", 16, &values)]})
}

fn project(names: [Option<&str>; 2], levels: &[Value]) -> Value {
    let values =
        [1, 2].map(|value| json!({"value": value, "identifier": names[value - 1], "groupUid": 0}));
    json!({"defs": {"layers": [{"uid": 1, "intGridValues": values}]}, "worldLayout": "Free", "levels": levels})
}

fn load(project: &Value, levels: Levels, choices: &Choices) -> Result<TerrainMap> {
    let separate = level("Cave", 0, [1, 1, 0]).to_string();
    let files = [("a.ldtk", &*project.to_string()), ("a/Cave.ldtkl", &separate)];
    read(&files, &ReadOptions { levels, ..ReadOptions::default() })?.to_terrain(choices)
}

fn first(project: &Value) -> Result<String> {
    load(project, Levels::First, &Choices::default()).map(|map| rows(&map))
}

const NAMED: [Option<&str>; 2] = [Some("walls"), Some("water")];

#[test]
fn walls_are_known_by_value_by_group_or_by_layer() {
    let levels = [level("A", 0, [0, 1, 2])];
    assert_eq!(first(&project([None, None], &levels)).unwrap(), ".##");
    let mut unclear = project([Some("ladder"), Some("stone")], &levels);
    unclear["levels"][0]["layerInstances"][0]["__identifier"] = json!("Terrain");
    assert!(first(&unclear).unwrap_err().to_string().contains("--walls value:stone"));
    unclear["defs"]["layers"][0]["intGridValuesGroups"] =
        json!([{"uid": 4, "identifier": "Solid"}]);
    unclear["defs"]["layers"][0]["intGridValues"][1]["groupUid"] = json!(4);
    assert_eq!(first(&unclear).unwrap(), "..#");
}

#[test]
fn values_are_priced_by_name_or_number() {
    for name in ["Water", "2", "value:2"] {
        let choices = Choices { costs: vec![(name.into(), 4.0)], ..Choices::default() };
        let map = load(&project(NAMED, &[level("A", 0, [0, 1, 2])]), Levels::First, &choices);
        assert_eq!(rows(&map.unwrap()), ".#4");
    }
}

#[test]
fn levels_are_picked_or_joined() {
    let mut cave = level("Cave", -64, [0; 3]);
    (cave["layerInstances"], cave["externalRelPath"]) = (Value::Null, json!("a/Cave.ldtkl"));
    let mut attic = level("Attic", 0, [1; 3]);
    attic["worldDepth"] = json!(1);
    let mut project = project(NAMED, &[level("A", 0, [0, 1, 0]), cave, attic]);
    let load = |project: &Value, levels| load(project, levels, &Choices::default());
    assert!(load(&project, Levels::First).unwrap().notes[1].contains("A, Cave, Attic"));
    assert_eq!(rows(&load(&project, Levels::Named("cave".into())).unwrap()), "##.");
    assert!(load(&project, Levels::Named("B".into())).unwrap_err().to_string().contains("A, Cave"));

    let world = load(&project, Levels::World(None)).unwrap();
    assert_eq!((&*rows(&world), world.numbering.to_editor([0, 0])), ("##.#.#.", [-4, 0]));
    project["worlds"] =
        json!([{"worldLayout": "LinearVertical", "levels": project["levels"].take()}]);
    project["levels"] = json!([]);
    assert_eq!(rows(&load(&project, Levels::World(None)).unwrap()), ".#./##.");
}

#[test]
fn the_finest_layer_sets_the_size_of_a_cell() {
    let mut level = level("A", 0, [0, 1, 0]);
    level["layerInstances"].as_array_mut().unwrap().push(int_grid(2, "Decor", 8, &[0; 6]));
    assert_eq!(first(&project(NAMED, &[level.clone()])).unwrap(), "..##../..##..");
    level["layerInstances"][0]["intGridCsv"] = json!([1]);
    let message = first(&project(NAMED, &[level])).unwrap_err().to_string();
    assert!(message.contains(r#"level "A", layer "Collisions": intGridCsv has 1 values, not 3"#));
}

#[test]
fn in_a_collision_layer_every_value_blocks_but_the_plainly_passable() {
    let cases = [
        (["walls", "water"], ".##"),
        (["wall", "brick_wall"], ".##"),
        (["dirt", "Ladders"], ".#."),
        (["dirt", "wall"], "..#"),
        (["not_solid", "stone"], "..#"),
        (["wall", "wall_grass"], ".##"),
        (["locked_door", "no_entry"], ".##"),
    ];
    for (names, expected) in cases {
        let project = project(names.map(Some), &[level("A", 0, [0, 1, 2])]);
        assert_eq!(first(&project).unwrap(), expected, "{names:?}");
    }
    let project = project([Some("dirt"), Some("ladder")], &[level("A", 0, [0, 1, 2])]);
    let notes = load(&project, Levels::First, &Choices::default()).unwrap().notes;
    assert!(notes[1].contains("value:dirt, but not value:ladder"), "{notes:?}");
}

#[test]
fn in_another_layer_only_walls_block_unless_there_is_nothing_else() {
    let named = |layer: &str, names, values| {
        let mut project = project(names, &[level("A", 0, values)]);
        project["levels"][0]["layerInstances"][0]["__identifier"] = json!(layer);
        project
    };
    assert_eq!(
        first(&named("Map", [Some("stone_wall"), Some("water")], [0, 1, 2])).unwrap(),
        ".#."
    );
    let floor = named("Map", [Some("floor"), None], [1, 0, 1]);
    assert!(first(&floor).unwrap_err().to_string().contains("--floor value:floor"));
    for (layer, expected) in [("IntGrid", Some(".#.")), ("Floor", None)] {
        let mut new = named(layer, [None, None], [0, 1, 0]);
        assert!(first(&new).is_err());
        new["defs"]["layers"][0]["intGridValues"].as_array_mut().unwrap().pop();
        assert_eq!(first(&new).ok().as_deref(), expected);
    }
}
