use serde_json::{Value, json};

use crate::navmeshes::BOX;
use crate::pictures::{PATH, count, picture};
use crate::saved::assert_survives_baking;
use crate::{Folder, assert_near, repository};

/// A square with a one-way ferry across it, and a hut by itself.
const VILLAGE: &str = r#"{"waypoints": [
    {"name": "gate", "position": [0, 0]}, {"name": "well", "position": [4, 0]},
    {"name": "inn", "position": [4, 3]}, {"name": "pier", "position": [9, 3]}, {"name": "<hut>", "position": [20, 20]}],
  "links": [{"from": "gate", "to": "well"}, {"from": "well", "to": 2}, {"from": "inn", "to": "pier"},
    {"from": "gate", "to": "inn", "one_way": true, "cost": 6, "kind": "ferry"}]}"#;

#[test]
fn links_have_directions_costs_and_kinds() {
    let folder = Folder::with(&[("a.json", VILLAGE)]);
    let path = |question| folder.json(&format!("path a.json {question}"));
    assert_eq!(path("--from 0,0 --to 4,3")["points"], json!([[0.0, 0.0], [4.0, 3.0]]));
    assert_near(&path("--from 0,0 --to 4,3")["cost"], 6.0, 1e-5);
    assert_near(&path("--from 4,3 --to 0,0")["cost"], 7.0, 1e-5);
    assert_near(&path("--from 0,0 --to 4,3 --forbid ferry")["cost"], 7.0, 1e-5);
    assert_near(&path("--from 0,0 --to 4,3 --cost ferry=0.5")["cost"], 3.0, 1e-5);
    assert_eq!(path("--from 0,0 --to 20,20")["status"], "partial");
    assert_survives_baking(&folder, "a.json", "--from 0,0 --to 9,3 --forbid ferry");
}

#[test]
fn info_points_out_islands_and_dead_ends() {
    let info = Folder::with(&[("a.json", VILLAGE)]).json("info a.json");
    assert_eq!(info["largest_islands"][1], json!({"waypoints": 1, "with": "<hut>"}));
    assert_eq!(info["first_dead_ends"], json!(["pier"]));
}

#[test]
fn mistakes_in_a_graph_are_named() {
    let edits = [
        (r#""to": "well""#, r#""to": "wel""#, "link 0: there is no waypoint \"wel\""),
        (r#""to": 2"#, r#""to": 5"#, "link 1: there is no waypoint 5"),
        ("[4, 0]", "[4, 0, 1]", "waypoint 1 has 3 coordinates, not 2"),
        ("<hut>", "inn", "inn"),
        (r#""cost": 6"#, r#""cost": -6"#, "link 3"),
    ];
    for (right, wrong, message) in edits {
        Folder::with(&[("a.json", &VILLAGE.replace(right, wrong))]).assert_fails(
            "info a.json",
            1,
            message,
        );
    }
}

fn pairs(folder: &Folder) -> Vec<String> {
    let graph: Value = serde_json::from_str(&folder.read("out.json")).unwrap();
    let pair = |link: &Value| {
        let mut ends = ["from", "to"].map(|end| link[end].as_str().unwrap());
        ends.sort();
        ends.concat()
    };
    let mut pairs: Vec<_> = graph["links"].as_array().unwrap().iter().map(pair).collect();
    pairs.sort();
    pairs
}

#[test]
fn link_joins_the_pairs_that_are_near_and_in_sight() {
    let points = "x,y,name\n10,16,a\n30,16,b\n10,22.7,c\n30,22.7,d\n20,16,walled in\n";
    let folder = Folder::with(&[("level.json", BOX), ("points.csv", points)]);
    let link =
        |options| folder.run(&format!("link points.csv --level level.json -o out.json {options}"));
    assert!(
        link("--max-distance 25").err.contains("cannot stand at 1 waypoint, such as \"walled in\"")
    );
    assert_eq!(pairs(&folder), ["ac", "bd", "cd"]);
    for options in ["--max-distance 19", "--max-distance 25 --radius 1"] {
        link(options);
        assert_eq!(pairs(&folder), ["ac", "bd"]);
    }
}

#[test]
fn link_keeps_what_the_file_held() {
    let points = r#"{"data": {"by": "me"}, "waypoints": [{"name": "a", "position": [0.1, 0], "data": 3},
        {"name": "b", "position": [2, 0]}, {"name": "c", "position": [4, 0]}],
        "links": [{"from": "a", "to": "b", "one_way": true}]}"#;
    let folder = Folder::with(&[("a.txt", ".....\n"), ("out.json", points)]);
    assert_eq!(
        folder.json("link out.json --level a.txt --max-distance 9 --prune 1.01 -o out.json")["new_links"],
        2
    );
    let graph: Value = serde_json::from_str(&folder.read("out.json")).unwrap();
    assert_eq!(graph["waypoints"][0], json!({"name": "a", "position": [0.1, 0.0], "data": 3}));
    assert_eq!((&graph["data"]["by"], &graph["links"][0]["one_way"]), (&json!("me"), &json!(true)));
}

#[test]
fn waypoints_at_the_corners_give_the_navmeshes_own_path() {
    let folder = Folder::with(&[("level.json", BOX)]);
    folder.json("link --corners --level level.json --radius 0 --max-distance 99 -o out.json");
    let line = "path out.json --level level.json --radius 0 --from 5,20 --to 35,20 --smooth";
    assert_near(&folder.json(line)["length"], 30.306, 0.05);
    assert!(count(&picture(&folder, &format!("{line} --picture")), PATH) > 500);
}

#[test]
fn storeys_are_not_linked_through_their_floors() {
    let folder = Folder::with(&[
        ("points.txt", "8 0 2 a\n10 0 2 b\n8 3 2 c\n10 3 2 d\n"),
        ("flat.json", VILLAGE),
    ]);
    let level = folder.borrow(&repository().join("examples/courtyard.obj"));
    folder.json(&format!("link points.txt --level {level} --max-distance 9 -o out.json"));
    assert_eq!(pairs(&folder), ["ab", "cd"]);
    folder.assert_fails(&format!("info flat.json --level {level}"), 1, "2D, but the level is 3D");
}

#[test]
fn names_stay_text_in_a_picture() {
    let folder = Folder::with(&[("a.json", VILLAGE)]);
    assert_eq!(folder.run("draw a.json -o out.svg").status, 0);
    assert!(folder.read("out.svg").contains(">&lt;hut&gt;</text>"));
}

#[test]
fn smoothing_keeps_off_what_is_forbidden_in_the_level() {
    let files = [("a.txt", "..~..\n.....\n"), ("points.txt", "0 0\n1 1\n3 1\n4 0\n")];
    let folder = Folder::with(&files);
    folder.json("link points.txt --level a.txt --forbid ~ --max-distance 2 -o out.json");
    let length = |options| {
        folder.json(&format!("path out.json --level a.txt --from 0,0 --to 4,0 --smooth {options}"))
            ["length"]
            .take()
    };
    assert_near(&length("--cost ~=1"), 4.0, 1e-5);
    assert!(length("").as_f64().unwrap() > 4.4);
}

#[test]
fn a_first_row_with_a_mistake_is_no_heading() {
    let folder = Folder::with(&[("a.txt", ".....\n"), ("points.csv", "n/a,0,a\n2,0,b\n")]);
    folder.assert_fails(
        "link points.csv --level a.txt --max-distance 9 -o out.json",
        1,
        "points.csv, line 1",
    );
}

#[test]
fn points_are_read_as_people_list_them() {
    let files = [
        ("a.csv", "name,x,y\nw0,0,0\nw1,3,0\n", "w0w1"),
        ("a.csv", "north gate,0,0\nwell,3,0\n", "north gatewell"),
        ("a.csv", "id;X;Y\n7;0;0\n8;3;0\n", "78"),
        (
            "a.csv",
            "Level 1 posts\n\nY,seen,X,Name\n0,yes,0,\"hall, 2\"\n,,,\n0,no,3,#4\n",
            "#4hall, 2",
        ),
        ("a.csv", "x (m);y (m);id\r\n0,5;0;a\r\n3;0,0;b\r\n", "ab"),
        ("a.csv", "name x y\nnorth gate 0 0\nwell 3 0\n", "north gatewell"),
        ("a.json", "[[0, 0], [3, 0]]", "w0w1"),
        ("a.json", r#"[{"name": "a", "position": [0, 0]}, [3, 0]]"#, "aw0"),
    ];
    let link = |name| format!("link {name} --level a.txt --max-distance 3 -o out.json");
    for (name, text, pair) in files {
        let folder = Folder::with(&[("a.txt", ".....\n"), (name, text)]);
        folder.json(&link(name));
        assert_eq!(pairs(&folder), [pair], "{text}");
    }
    let folder = Folder::with(&[("a.txt", ".....\n"), ("a.csv", "a,0,0\nb,3,0,1\n")]);
    folder.assert_fails(&link("a.csv"), 1, "line 2: \"b,3,0,1\" is no waypoint: write NAME,X,Y");
}
