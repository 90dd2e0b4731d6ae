use serde_json::json;
use wayfare_import::tiles::{Choices, ReadOptions};

use crate::{choose_walls, error, layer, load, load_with, read, rows, tileset, tmx};

fn tile_with(id: u32, name: &str, value: &str) -> String {
    format!(
        r#"<tile id="{id}"><properties><property name="{name}" value="{value}"/></properties></tile>"#
    )
}

/// A row of the tiles 0, 1 and 2.
fn ground(tiles: &str, more: &str) -> String {
    tmx(3, 1, &(tileset(tiles) + &layer("Ground", "1,2,3") + more))
}

#[test]
fn each_plain_way_of_marking_walls_is_found() {
    let shape = r#"<tile id="1"><objectgroup><object x="1" y="1" width="2" height="2"/></objectgroup></tile>"#;
    let marked_layer = layer("Rocks", "0,1,0")
        .replace("<data", r#"<properties><property name="solid" value="true"/></properties><data"#);
    let maps = [
        ground("", &layer("COLLISIONS", "0,1,0")),
        ground("", &layer("Wall_Layer 2", "0,1,0")),
        ground("", &layer("Not Walkable", "0,1,0")),
        ground("", &layer("Non-Walkable", "0,1,0")),
        ground("", &layer("nowalk", "0,1,0")),
        ground("", &layer("Barriers", "0,1,0")),
        ground("", &layer("Blocks", "0,1,0")),
        ground("", &(layer("Blocks", "1,0,0") + &layer("Collision", "0,1,0"))),
        ground(&tile_with(1, "type", "Wall"), ""),
        ground(r#"<tile id="1" class="BrickWall"/>"#, ""),
        ground(
            "",
            r#"<objectgroup><object name="wall 2" x="10" width="10" height="10"/>
            <object name="remove collision" width="10" height="10"/></objectgroup>"#,
        ),
        ground("", &marked_layer),
        ground(&(tile_with(1, "collides", "true") + &tile_with(2, "collides", "false")), ""),
        ground(&(tile_with(1, "isWalkable", "False") + &tile_with(2, "isWalkable", "1")), ""),
        ground(r#"<tile id="1" class="Wall"/>"#, ""),
        ground(shape, ""),
        ground(
            "",
            r#"<objectgroup><object type="obstacle" x="10" width="10" height="10"/></objectgroup>"#,
        ),
        // Two ways that agree, where the tile overrules the layer's name.
        ground(&(tile_with(0, "solid", "true") + &tile_with(1, "solid", "false")), "")
            .replace(&layer("Ground", "1,2,3"), &layer("Walls", "0,1,2")),
    ];
    for map in maps {
        let terrain = load(&map);
        assert_eq!(rows(&terrain), ".#.", "{map}");
        assert!(terrain.notes[0].starts_with("the walls are "), "{map}");
    }
}

#[test]
fn a_map_never_silently_loads_as_all_floor() {
    for name in ["Rocks", "NoCollision", "wall shadows", "Back Wall"] {
        let map = ground("", &layer(name, "0,1,0"));
        assert!(
            error(&map).contains("plainly marked")
                && error(&map).contains(&format!("layer:{name}"))
        );
        assert_eq!(rows(&load_with(&map, &choose_walls(name)).unwrap()), ".#.");
        assert_eq!(rows(&load_with(&map, &choose_walls("none")).unwrap()), "...");
    }
    assert!(error(&ground("", &layer("Collision", "0,0,0"))).contains("plainly marked"));
    assert!(error(&ground("", &layer("Collision", "1,2,1"))).contains("--walls tile:2"));
    let prop = r#"<objectgroup><object name="block" width="10" height="10"/></objectgroup>"#;
    assert!(error(&ground("", prop)).contains("plainly marked"));
    let typo = load_with(&ground("", ""), &choose_walls("Rock")).unwrap_err();
    assert!(typo.to_string().contains("matches nothing"));
}

#[test]
fn ways_that_differ_are_listed() {
    let map = ground(&tile_with(0, "blocked", "true"), &layer("Walls", "0,0,2"));
    let message = error(&map);
    assert!(
        message.contains("--walls property:blocked=true")
            && message.contains("--walls layer:Walls")
    );
    let both =
        Choices { walls: vec!["blocked".into(), "layer:walls".into()], ..Choices::default() };
    assert_eq!(rows(&load_with(&map, &both).unwrap()), "#.#");
}

#[test]
fn the_floor_can_be_named_in_place_of_the_walls() {
    let choices = Choices { floor: vec!["Road".into()], ..Choices::default() };
    assert_eq!(rows(&load_with(&ground("", &layer("Road", "1,0,1")), &choices).unwrap()), ".#.");
    let blocked = ground("", &(layer("Road", "1,0,1") + &layer("Collision", "0,0,1")));
    assert_eq!(rows(&load_with(&blocked, &choices).unwrap()), ".##");
    let inverted = Choices { floor: vec!["Collision".into()], ..Choices::default() };
    assert_eq!(rows(&load_with(&blocked, &inverted).unwrap()), "##.");
}

#[test]
fn costs_come_from_properties_and_from_the_caller() {
    let tiles = tile_with(0, "moveCost", "3") + &tile_with(1, "kind", "door");
    let map = ground(&tiles, &layer("Collision", "0,2,3"));
    assert_eq!(rows(&load(&map)), "3##");
    let priced = |name: &str| {
        load_with(&map, &Choices { costs: vec![(name.into(), 7.0)], ..Choices::default() }).unwrap()
    };
    assert_eq!(rows(&priced("kind=door")), "37#");
    assert_eq!(rows(&priced("door")), "37#");
    assert_eq!(rows(&priced("Ground")), "7##");
    assert_eq!(rows(&priced("Collision")), "377");
    assert!(priced("lava").warnings[0].contains("matches nothing"));
    assert!(error(&map.replace(r#"value="3""#, r#"value="high""#)).contains("moveCost=high"));
}

#[test]
fn a_tile_is_of_the_wang_colour_that_holds_half_of_it() {
    let sets = r#"<wangsets><wangset><wangcolor name="Grass"/><wangcolor name="Water"/>
        <wangtile tileid="0" wangid="0,1,0,1,0,1,0,2"/><wangtile tileid="1" wangid="0,1,0,1,0,2,0,2"/>
        </wangset></wangsets>"#;
    let old = r#"<terraintypes><terrain name="Grass"/><terrain name="Water"/></terraintypes>
        <tile id="0" terrain=",,,1"/><tile id="1" terrain="0,0,1,1"/>"#;
    for tiles in [sets, old] {
        assert_eq!(
            rows(&load_with(&ground(tiles, ""), &choose_walls("terrain:water")).unwrap()),
            ".#."
        );
    }
}

#[test]
fn external_tilesets_are_read_in_either_format_and_any_age() {
    let class = json!({"name": "physics", "type": "class", "value": {"solid": true}});
    let tilesets = [
        tileset(&tile_with(1, "solid", "true")),
        json!({"tiles": [{"id": 1, "properties": [{"name": "solid", "value": true}]}]}).to_string(),
        json!({"tiles": [{"id": 1, "properties": [class]}]}).to_string(),
        json!({"tileproperties": {"1": {"solid": "true"}}, "tiles": {"0": {}}}).to_string(),
    ];
    let sets = tileset("") + r#"<tileset firstgid="10" source="../sets/b"/>"#;
    let map = tmx(3, 1, &(sets + &layer("Ground", "2,11,10")));
    for tileset in tilesets {
        let tiles =
            read(&[("maps/a", &map), ("sets/b", &tileset)], &ReadOptions::default()).unwrap();
        assert_eq!(rows(&tiles.to_terrain(&Choices::default()).unwrap()), ".#.", "{tileset}");
    }
}

#[test]
fn layers_can_be_left_out() {
    let map = ground(&tile_with(0, "solid", "true"), &layer("Roofs", "0,0,1"));
    assert!(load(&map).notes[1].contains("layer:Ground, layer:Roofs"));
    let only = |name: &str| {
        read(&[("a", &map)], &ReadOptions { layers: vec![name.into()], ..ReadOptions::default() })
    };
    assert_eq!(rows(&only("ground").unwrap().to_terrain(&Choices::default()).unwrap()), "#..");
    assert!(only("Floor").unwrap_err().to_string().contains("Roofs"));
}

#[test]
fn a_map_that_marks_only_what_is_walkable_is_wall_elsewhere() {
    let tiles = tile_with(0, "walkable", "true") + &tile_with(2, "walkable", "true");
    for map in [ground(&tiles, ""), ground("", &layer("Walkable", "1,0,1"))] {
        assert_eq!(rows(&load(&map)), ".#.");
        assert!(load(&map).notes[0].starts_with("all is wall but"));
    }
    let message = error(&ground("", &layer("Floor", "1,0,1")));
    assert!(message.contains("--floor layer:Floor") && !message.contains("--walls layer:Floor"));
}

#[test]
fn a_walkable_tile_bridges_the_tiles_under_it_but_no_collision_layer() {
    let tiles = tile_with(0, "walkable", "false")
        + &tile_with(1, "walkable", "true")
        + &tile_with(2, "collides", "false");
    let map = |layers: &[(&str, &str)]| {
        let layers: String = layers.iter().map(|(name, ids)| layer(name, ids)).collect();
        tmx(3, 1, &(tileset(&tiles) + &layers))
    };
    let river = map(&[("Water", "1,1,1"), ("Bridge", "3,2,2"), ("Rocks", "0,0,1")]);
    assert_eq!(rows(&load(&river)), "#.#");
    assert!(load(&river).notes.iter().any(|note| note.contains("over 1 tile")));
    assert_eq!(rows(&load(&map(&[("Collision", "0,4,0"), ("Ground", "2,2,2")]))), ".#.");
    let level =
        read(&[("a", &river)], &ReadOptions::default()).unwrap().to_level(&Choices::default());
    assert_eq!(level.unwrap().level.obstacles.len(), 2);
}

#[test]
fn a_missing_tileset_matters_only_where_it_may_mark_the_walls() {
    let gone = r#"<tileset firstgid="5" source="gone.tsx"/>"#;
    let map = |ids| tmx(2, 1, &(tileset("") + gone + &layer("Collision", ids)));
    assert_eq!(rows(&load(&map("1,0"))), "#.");
    let message = error(&map("5,0"));
    assert!(message.contains("gone.tsx is missing") && message.contains("--walls layer:Collision"));
    let told = load_with(&map("5,0"), &choose_walls("layer:Collision")).unwrap();
    assert_eq!(rows(&told), "#.");
    assert!(told.warnings[0].contains("gone.tsx is missing"));
}

#[test]
fn a_misspelt_cost_property_gets_a_warning() {
    let map = tmx(2, 1, &(tileset(&tile_with(0, "effort", "3")) + &layer("Ground", "1,0")));
    let warnings = |name: &str| {
        let options = ReadOptions { cost_property: Some(name.into()), ..ReadOptions::default() };
        read(&[("map", &map)], &options)
            .unwrap()
            .to_terrain(&choose_walls("None"))
            .unwrap()
            .warnings
    };
    assert!(warnings("Effort").is_empty());
    assert!(warnings("efort")[0].contains("\"efort\" matches nothing"));
}

#[test]
fn a_tiles_property_overrides_its_layers() {
    let property = r#"<properties><property name="collides" value="true"/></properties><data"#;
    let rocks = layer("Rocks", "1,2,0").replace("<data", property);
    let map = tmx(3, 1, &(tileset(&tile_with(1, "collides", "false")) + &rocks));
    assert_eq!(rows(&load(&map)), "#..");
    let kinds = map.replace("collides", "type").replace("true", "wall").replace("false", "brick");
    assert_eq!(rows(&load(&kinds)), "##.");
}
