use serde_json::{Value, json};

use crate::audit::numbers;
use crate::pictures::{count, picture};
use crate::scenes::{TWO_DOORS, examples};
use crate::tile_maps::INFINITE;
use crate::{Folder, assert_near};

const OBSTACLE: [u8; 3] = [0xb9, 0x74, 0x3a];

fn put(folder: &Folder, obstacles: Value) {
    std::fs::write(folder.file("o.json"), obstacles.to_string()).unwrap();
}

#[test]
fn a_navmesh_is_carved_with_the_radius_as_margin() {
    let folder =
        Folder::with(&[("floor.json", r#"{"walkable": [[[0,0],[40,0],[40,40],[0,40]]]}"#)]);
    put(&folder, json!([{"polygon": [[18, 10], [22, 10], [22, 22], [18, 22]]}]));
    let path = |options| folder.json(&format!("path floor.json --from 5,20 --to 35,20 {options}"));
    assert_near(&path("--radius 0 --obstacles o.json")["length"], 30.306, 0.001);
    put(&folder, json!([{"center": [20, 20], "radius": 4}]));
    // Two tangents to a circle of 5 and the arc between them.
    assert_near(&path("--radius 1 --obstacles o.json")["length"], 31.683, 0.08);
}

#[test]
fn a_grid_loses_the_cells_that_an_obstacle_overlaps() {
    let folder = Folder::with(&[("open.txt", &".....\n".repeat(4)), ("a.tmx", INFINITE)]);
    put(&folder, json!([{"polygon": [[1.6, -1], [2.4, -1], [2.4, 2.4], [1.6, 2.4]]}]));
    let info = folder.json("info open.txt --obstacles o.json");
    assert_eq!((&info["passable_cells"], &info["obstacles"]), (&json!(17), &json!(1)));
    let path = |to| format!("path open.txt --moves 4 --obstacles o.json --from {to} --to 4,0");
    assert_eq!(folder.json(&path("0,0"))["cost"], 10.0);
    folder.assert_fails(&path("2,1"), 1, "in a wall");
    put(&folder, json!([{"center": [-2, -1], "radius": 0.2}]));
    assert_eq!(
        folder.json("path a.tmx --from -3,-2 --to -1,-2 --obstacles o.json")["status"],
        "partial"
    );
    put(&folder, json!([{"center": [4, 3], "radius": 0.2}]));
    folder.assert_fails(
        "path open.txt --moves hex --obstacles o.json --from 4,3 --to 0,0",
        1,
        "in a wall",
    );
}

#[test]
fn in_3d_an_obstacle_carves_only_the_storeys_that_it_reaches() {
    let floor = |y| format!("v 0 {y} 0\nv 0 {y} 20\nv 20 {y} 20\nv 20 {y} 0\nf -4 -3 -2 -1\n");
    let folder = Folder::with(&[("floors.obj", &(floor(0) + &floor(8)))]);
    let cases = [
        (json!({"center": [5, 5], "radius": 1}), [true, true]),
        (json!({"center": [5, 0, 5], "radius": 1}), [true, false]),
        (json!({"center": [5, 0, 5], "radius": 1, "height": 5}), [true, true]),
        (json!({"polygon": [[4, 4, 4], [6, 4, 4], [5, 4, 7]]}), [false, true]),
        (json!({"polygon": [[4, 4], [6, 4], [5, 7]], "bottom": 3.5, "top": 5}), [false, true]),
    ];
    for (obstacle, carved) in cases {
        put(&folder, json!([obstacle]));
        let bends = |y| {
            let ends = format!("--from 1,{y},5 --to 9,{y},5");
            let path =
                folder.json(&format!("path floors.obj --scale 0.5 --obstacles o.json {ends}"));
            path["cost"].as_f64().unwrap() > 8.1
        };
        assert_eq!([0, 4].map(bends), carved, "{obstacle}");
    }
}

#[test]
fn among_waypoints_blocked_links_are_switched_off() {
    let folder = examples();
    let path = |from| {
        folder.json(&format!(
            "path village.waypoints.json --from {from} --to 24,3 --obstacles o.json"
        ))
    };
    put(&folder, json!([{"center": [17, 2.5], "radius": 1}]));
    for from in ["0,10", "11,2"] {
        assert!(numbers::<Vec<[f32; 2]>>(&path(from)["points"]).contains(&[17.0, 10.0]));
    }
    // The mill is the nearest waypoint, but lies behind the obstacle.
    put(&folder, json!([{"polygon": [[22, -5], [22, 3.5]]}]));
    assert!(path("21,1")["length"].as_f64().unwrap() > 4.5);
    let info = folder.json("info village.waypoints.json --obstacles o.json");
    assert_eq!((&info["disabled_links"], &info["obstacles"]), (&json!(1), &json!(1)));
}

#[test]
fn saved_maps_keep_their_obstacles_and_take_more() {
    let wall = "..........#..........\n";
    let grid = [wall, wall, ".....................\n", &wall.repeat(13), ".....................\n"]
        .concat();
    let folder = Folder::with(&[("doors.json", TWO_DOORS), ("doors.txt", &grid)]);
    folder.json("link --corners --level doors.json --max-distance 30 -o graph.json");
    std::fs::write(folder.file("more.json"), r#"[{"center": [10, 16], "radius": 2}]"#).unwrap();
    put(&folder, json!([{"center": [10, 2], "radius": 0.4}]));
    for map in ["doors.json", "doors.txt", "graph.json"] {
        let path =
            |map: &str, options| folder.json(&format!("path {map} --from 2,2 --to 18,2 {options}"));
        let carved = path(map, "--obstacles o.json");
        assert!(
            carved["length"].as_f64() > Some(30.0) && path(map, "")["length"].as_f64() < Some(17.0)
        );
        folder.json(&format!("bake {map} --obstacles o.json -o once.wayfare"));
        folder.json("bake once.wayfare -o twice.wayfare");
        assert_eq!(path("twice.wayfare", ""), carved, "{map}");
        assert_eq!(path("twice.wayfare", "--obstacles more.json")["status"], "partial", "{map}");
    }
    let linked = folder
        .json("link --corners --level doors.json --max-distance 30 --obstacles o.json -o g.json");
    assert_eq!(linked["islands"], 1);
    assert!(folder.json("path g.json --from 2,2 --to 18,2")["length"].as_f64() > Some(30.0));
}

#[test]
fn pictures_show_obstacles() {
    let folder = examples();
    put(&folder, json!([{"center": [12, 12], "radius": 2}]));
    for map in ["keep.txt", "park.level.json", "courtyard.obj", "village.waypoints.json"] {
        let drawn =
            |options| count(&picture(&folder, &format!("draw {map} {options} -o")), OBSTACLE);
        assert!(drawn("--obstacles o.json") > drawn("") + 2000, "{map}");
    }
}

#[test]
fn mistakes_name_the_file_and_the_cause() {
    let folder = Folder::with(&[("doors.json", TWO_DOORS)]);
    let cases = [
        (json!([{"center": [1, 1], "radios": 1}]), "unknown field `radios`"),
        (json!([{"center": [1, 1]}]), "a \"center\" and a \"radius\""),
        (json!([{"center": [1, 1], "radius": -1}]), "the radius is -1"),
        (json!([{"polygon": [[1, 1]]}]), "from 2 to 100000 points"),
        (json!([{"polygon": [[1, 1], [1, 2, 3]]}]), "mixes points"),
        (json!([{"center": [1e12, 1], "radius": 1}]), "within ±1e9"),
        (json!([{"center": [1, 1], "radius": 1, "bottom": 2, "top": 1}]), "below the bottom"),
        (json!([{"center": [1, 1, 1], "radius": 1}]), "obstacle 0: it has points of three numbers"),
        (json!({"center": [1, 1], "radius": 1}), "a list of objects"),
    ];
    for (obstacles, cause) in cases {
        put(&folder, obstacles);
        for words in ["o.json", cause] {
            folder.assert_fails("info doors.json --obstacles o.json", 1, words);
        }
    }
}

#[test]
fn among_waypoints_an_obstacle_opens_no_way() {
    let places = [[0, 0], [10, 0], [10, 10], [100, 0], [110, 0]].map(|at| json!({"position": at}));
    let links = [[0, 1], [1, 2], [3, 4]].map(|[from, to]| json!({"from": from, "to": to}));
    let graph = json!({"waypoints": places, "links": links}).to_string();
    let agents = json!([{"position": [2, -3.2], "destination": [105, 1]}]);
    let scene = json!({"map": "a.json", "seconds": 40, "agents": agents}).to_string();
    let folder = Folder::with(&[("a.json", &graph), ("scene.json", &scene)]);
    let path = |to| folder.json(&format!("path a.json --from 2,-3.2 --to {to} --obstacles o.json"));
    put(&folder, json!([{"center": [5, -2], "radius": 0.5}]));
    let points = |path: Value| numbers::<Vec<[f32; 2]>>(&path["points"]);
    assert_eq!(path("105,1")["status"], "partial");
    assert_eq!(points(path("105,1")).last(), Some(&[10.0, 1.0]));
    assert!(points(path("10,10")).contains(&[10.0, 0.0]));
    assert_eq!(folder.json("simulate scene.json --obstacles o.json")["arrived"], 0);
    // This leaves only the far island in sight.
    put(&folder, json!([{"polygon": [[-20, -1], [40, -1]]}]));
    assert_eq!(path("105,1")["status"], "partial");
}

#[test]
fn saved_waypoints_keep_their_obstacles() {
    let flat = r#"{"waypoints": [{"position": [0, 0]}, {"position": [8, 0]}], "links": [{"from": 0, "to": 1}]}"#;
    let wall = r#"[{"polygon": [[9, -1], [11, -1], [11, 8], [9, 8]]}]"#;
    let barrel = r#"[{"center": [10, 0, 0], "radius": 1}]"#;
    for (graph, obstacles, ends) in [
        (flat.to_owned(), wall, "--from 0,0 --to 12,0"),
        (flat.replace(", 0]", ", 0, 0]"), barrel, "--from 0,0,0 --to 12,0,0"),
    ] {
        let folder = Folder::with(&[("a.json", &graph), ("o.json", obstacles)]);
        let path = folder.json(&format!("path a.json --obstacles o.json {ends}"));
        folder.json("bake a.json --obstacles o.json -o a.wayfare");
        assert_eq!(path["status"], "partial");
        assert_eq!(folder.json(&format!("path a.wayfare {ends}")), path);
    }
}
