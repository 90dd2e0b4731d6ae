use crate::Folder;
use crate::tile_maps::INFINITE;

/// Bakes a map, and checks that the saved one answers as the original does.
pub fn assert_survives_baking(folder: &Folder, map: &str, question: &str) {
    assert!(folder.json(&format!("bake {map} -o out.wayfare"))["bake_ms"].as_f64().unwrap() > 0.0);
    let answer = |map| folder.json(&format!("path {map} {question}"));
    assert_eq!(answer("out.wayfare"), answer(map), "{map}");
}

#[test]
fn a_saved_grid_keeps_its_moves_costs_names_and_numbering() {
    let folder = Folder::with(&[("a.txt", "#.~..\n..~..\n..~~.\n"), ("a.tmx", INFINITE)]);
    assert_survives_baking(&folder, "a.tmx", "--from -3,-2 --to -1,-2");
    assert_survives_baking(&folder, "a.txt --moves hex --cost ~=3", "--from 1,0 --to 4,2");
    assert_survives_baking(&folder, "a.txt --cost ~=3", "--from 1,0 --to 4,2 --cost ~=0.5");
    assert_survives_baking(&folder, "a.txt --cost ~=3", "--from 1,0 --to 4,2 --forbid ~");
}

#[test]
fn a_damaged_file_is_refused_and_a_failed_bake_leaves_the_old_one() {
    let folder = Folder::with(&[("a.txt", "..#\n"), ("bad.txt", "..\n.\n")]);
    folder.json("bake a.txt -o out.wayfare");
    let bytes = std::fs::read(folder.file("out.wayfare")).unwrap();
    folder.assert_fails("bake bad.txt -o out.wayfare", 1, "bad.txt");
    assert_eq!(std::fs::read(folder.file("out.wayfare")).unwrap(), bytes);
    assert_eq!(std::fs::read_dir(folder.file("")).unwrap().count(), 3);
    std::fs::write(folder.file("cut.wayfare"), &bytes[..bytes.len() - 1]).unwrap();
    folder.assert_fails("info cut.wayfare", 1, "cut.wayfare: the saved map is cut short");
}

#[test]
fn a_saved_navmesh_keeps_its_costs_and_its_radius() {
    let folder = Folder::with(&[("a.json", crate::navmeshes::MUD)]);
    assert_survives_baking(&folder, "a.json --radius 1", "--from 2,2 --to 18,2");
    folder.assert_fails("info out.wayfare --radius 2", 1, "baked for [1.0]");
    folder.assert_fails("bake a.json --forbid 1 -o out.wayfare", 1, "--forbid cannot be saved");
}
