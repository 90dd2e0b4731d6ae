//! Waypoints that remember the level that they were linked in.

use serde_json::{Value, json};

use crate::{Folder, assert_near};

const ACROSS: &str = "--from 4,1 --to 6,1";

/// A wall with a gap at its foot, and a graph round it in another folder.
fn linked(wall: char, options: &str) -> Folder {
    let level = format!(".....{wall}.....\n").repeat(9) + "...........\n";
    let folder = Folder::with(&[("a.txt", &level), ("points.txt", "1 1\n1 9\n6 9\n6 1\n")]);
    std::fs::create_dir(folder.file("out")).unwrap();
    folder.json(&format!("link points.txt --level a.txt --max-distance 8 -o out/a.json {options}"));
    folder
}

fn goes_round(folder: &Folder, map: &str) -> bool {
    let path = folder.json(&format!("path {map} {ACROSS}"));
    assert_eq!(path["status"], "complete");
    path["length"].as_f64().unwrap() > 16.0
}

#[test]
fn paths_keep_out_of_the_walls_with_no_option() {
    let folder = linked('#', "");
    assert!(goes_round(&folder, "out/a.json") && goes_round(&folder, "out/a.json --smooth"));
    assert!(!goes_round(&folder, "out/a.json --no-level"));
    let smooth = folder.json("path out/a.json --from 1,1 --to 4,9 --smooth");
    assert_near(&smooth["length"], 73_f64.sqrt(), 1e-4);
    folder.json("bake out/a.json -o a.wayfare");
    assert!(goes_round(&folder, "a.wayfare"));
}

#[test]
fn the_options_are_remembered_until_they_are_overruled() {
    let folder = linked('~', "--forbid ~ --radius 0.3 --moves 4");
    let file: Value = serde_json::from_str(&folder.read("out/a.json")).unwrap();
    let options = json!({"forbid": ["~"], "moves": "4", "radius": 0.3});
    assert_eq!(file["linked_in"], json!({"level": "../a.txt", "options": options}));
    assert!(goes_round(&folder, "out/a.json --radius 0.1 --cost .=2"));
    assert!(!goes_round(&folder, "out/a.json --cost ~=1"));
    let misspelt = folder.read("out/a.json").replace("forbid", "forbids");
    std::fs::write(folder.file("out/a.json"), misspelt).unwrap();
    folder.assert_fails("info out/a.json", 1, "no option \"forbids\"");
}

#[test]
fn a_level_that_has_gone_stops_a_search_but_not_a_look() {
    let folder = linked('~', "--forbid ~");
    std::fs::rename(folder.file("a.txt"), folder.file("b.txt")).unwrap();
    folder.assert_fails(&format!("path out/a.json {ACROSS}"), 1, "a.txt, which is missing");
    assert_eq!(folder.json("info out/a.json")["links"], 3);
    assert!(goes_round(&folder, "out/a.json --level b.txt"));
}

#[test]
fn the_remembered_level_is_not_overwritten() {
    let folder = linked('#', "");
    folder.json("bake a.txt -o level.wayfare");
    folder.json("link points.txt --level level.wayfare --max-distance 8 -o b.json");
    folder.assert_fails("bake b.json -o level.wayfare", 1, "is an input");
}

#[test]
fn a_graph_is_not_its_own_level() {
    let graph = r#"{"linked_in": {"level": "a.json"}, "waypoints": [{"position": [0, 0]}]}"#;
    Folder::with(&[("a.json", graph)]).assert_fails(
        &format!("path a.json {ACROSS}"),
        1,
        "no walls",
    );
}

#[test]
fn smoothing_and_links_keep_half_a_cell_from_walls() {
    let level = "......\n......\n..#...\n";
    let folder = Folder::with(&[("a.txt", level), ("points.txt", "0 2\n5 0\n")]);
    for (radius, links) in [("", 0), ("--radius 0", 1)] {
        let line = format!("link points.txt --level a.txt --max-distance 9 -o a.json {radius}");
        assert_eq!(folder.json(&line)["links"], links);
        let path = folder.json(&format!("path a.txt --from 0,2 --to 5,0 --smooth {radius}"));
        assert_eq!(path["points"].as_array().unwrap().len(), 3 - links);
    }
}

#[test]
fn a_path_may_start_and_end_nearer_to_a_wall_than_the_radius() {
    let folder = linked('#', "");
    let path = folder.json("path out/a.json --from 4.4,1 --to 5.6,-0.3");
    assert_eq!(path["status"], "complete");
    assert!(path["length"].as_f64().unwrap() > 16.0);
    folder.assert_fails("path out/a.json --from 4.6,1 --to 6,1", 1, "is in a wall");
}

#[test]
fn a_wide_body_may_start_and_end_beside_a_wall() {
    let (open, blocked) = (".".repeat(21) + "\n", "........#####........\n");
    let level = [open.repeat(6), blocked.repeat(5), open.repeat(6)].concat();
    let folder = Folder::with(&[("a.txt", &level)]);
    for radius in [0.6, 0.8, 1.0, 2.2] {
        folder.json(&format!(
            "link --corners --level a.txt --radius {radius} --max-distance 30 -o a.json"
        ));
        for ends in ["7,8 --to 17,8", "3,8 --to 13,8", "0,0 --to 20,16", "7.4,8 --to 12.6,8"] {
            let path = folder.json(&format!("path a.json --smooth --from {ends}"));
            assert_eq!(path["status"], "complete", "{radius}: {ends}");
            assert!(path["points"].as_array().unwrap().len() > 2);
        }
        folder.assert_fails("path a.json --from 8,8 --to 17,8", 1, "is in a wall");
        assert_eq!(folder.json("path a.json --from 3,8 --to 12,8")["status"], "partial");
    }
}

#[test]
fn a_price_for_the_level_is_said_to_price_no_link() {
    let folder = linked('~', "--cost ~=100");
    let warns = |line: &str| folder.run(line).err.contains("no effect on what links cost");
    assert!(warns("link points.txt --level a.txt --max-distance 8 -o b.json --cost ~=100"));
    let path = |options| format!("path out/a.json {ACROSS} {options}");
    assert!(warns(&path("--cost ~=9")) && !warns(&path("")) && !warns(&path("--cost ~=1")));
}

#[test]
fn linking_again_adds_nothing_keeps_data_to_the_letter_and_points_out_new_walls() {
    let data = r#"{"id":123456789012345678901234567890,"x":21.518058988978538}"#;
    let points = format!(r#"[{{"position": [0, 0], "data": {data}}}, [4, 0]]"#);
    let folder = Folder::with(&[("a.txt", ".....\n.....\n..#..\n.....\n"), ("a.json", &points)]);
    let line = "link a.json --corners --level a.txt --max-distance 9 -o a.json";
    let [first, second] = [(); 2].map(|()| folder.json(line));
    assert_eq!((&first["waypoints"], &second["new_links"]), (&second["waypoints"], &json!(0)));
    assert!(folder.read("a.json").contains(data) && folder.run(line).err.is_empty());
    std::fs::write(folder.file("a.txt"), "..#..\n.....\n..#..\n.....\n").unwrap();
    assert!(folder.run(line).err.contains("a wall is in the way of"));
}
