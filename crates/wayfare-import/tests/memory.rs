//! Reading with no file system.

use std::path::Path;

use wayfare_import::tiles::{Choices, ReadOptions, TileMap};
use wayfare_import::{Files, Format, Memory};

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
    <tileset firstgid="1" source="../sets/stone.tsx"/>
    <layer name="ground" width="2" height="1"><data encoding="csv">1,2</data></layer></map>"#;
const TILESET: &str = r#"<tileset name="stone" tilewidth="8" tileheight="8"><tile id="1">
    <properties><property name="solid" type="bool" value="true"/></properties></tile></tileset>"#;

fn costs(files: &[(&str, &str)]) -> wayfare_import::Result<[Option<f32>; 2]> {
    let mut memory = Memory::default();
    files.iter().for_each(|&(name, text)| memory.insert(name, text));
    let tiles = TileMap::read_tiled_in(&memory, files[0].0.as_ref(), &ReadOptions::default())?;
    let map = tiles.to_terrain(&Choices::default())?;
    Ok([map.cost_at([0, 0]), map.cost_at([1, 0])])
}

#[test]
fn a_tileset_is_found_by_its_path_or_its_bare_name() {
    let walled = Ok([Some(1.0), None]);
    assert_eq!(costs(&[("./maps/a.tmx", MAP), ("sets/stone.tsx", TILESET)]), walled);
    assert_eq!(costs(&[("a.tmx", MAP), ("stone.tsx", TILESET)]), walled);
    let error = costs(&[("maps/a.tmx", MAP), ("other/stone.tsx", TILESET)]).unwrap_err();
    assert!(error.to_string().contains("stone.tsx is missing"), "{error}");
}

#[test]
fn json_is_told_apart_by_its_keys() {
    let mut memory = Memory::default();
    memory.insert("A.JSON", r#"{"waypoints": []}"#);
    assert_eq!(Format::of(&memory, "A.JSON".as_ref()), Ok(Format::Waypoints));
    let error = memory.read(Path::new("b.json")).unwrap_err();
    assert_eq!(error.file(), Some(Path::new("b.json")));
}
