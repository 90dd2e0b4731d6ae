use serde_json::json;

use crate::pictures::{PATH, count, picture};
use crate::{Folder, assert_near, shared};

pub const BOX: &str = r#"{"walkable": [[[0, 0], [40, 0], [40, 40], [0, 40]]],
    "obstacles": [[[18, 10], [22, 10], [22, 22], [18, 22]]]}"#;

pub const MUD: &str = r#"{"walkable": [[[0, 0], [20, 0], [20, 20], [0, 20]]],
    "areas": [{"polygon": [[8, 0], [12, 0], [12, 16], [8, 16]], "cost": 10}]}"#;

#[test]
fn a_path_bends_at_the_corners_and_keeps_the_radius() {
    let folder = Folder::with(&[("a.json", BOX)]);
    let path = folder.json("path a.json --from 5,20 --to 35,20 --radius 0");
    assert_eq!(path["points"], json!([[5.0, 20.0], [18.0, 22.0], [22.0, 22.0], [35.0, 20.0]]));
    assert_near(&path["length"], 30.306, 1e-3);
    assert_near(&folder.json("path a.json --from 5,20 --to 35,20")["length"], 30.477, 0.02);
    folder.assert_fails("info a.json --radius 30", 1, "no room for an agent of radius 30");
    folder.assert_fails("path a.json --from -50,0 --to 1,1", 1, "start");
    folder.assert_fails("info a.json --radius -1", 1, "radius");
}

#[test]
fn areas_can_be_repriced() {
    let folder = Folder::with(&[("a.json", MUD)]);
    let cost = |options| {
        folder.json(&format!("path a.json --from 2,2 --to 18,2 --radius 0 {options}"))["cost"]
            .take()
    };
    assert_near(&cost(""), 34.46, 0.01);
    assert_near(&cost("--cost 1=2"), 20.0, 0.01);
    assert_near(&cost("--cost 1=2 --forbid 1"), 34.46, 0.01);
}

#[test]
fn a_path_says_where_it_takes_a_link() {
    let level = r#"{"walkable": [[[0, 0], [100, 0], [100, 20], [0, 20]]], "links": [
        {"from": [5, 10], "to": [95, 10], "cost": 0}, {"from": [5, 10], "to": [500, 10]}]}"#;
    let outcome =
        Folder::with(&[("a.json", level)]).run("path a.json --from 10,10 --to 90,10 --json");
    let path = &outcome.json_lines()[0];
    assert_near(&path["cost"], 10.0, 1e-4);
    assert_eq!((&path["links"][0]["point"], &path["links"][0]["link"]), (&json!(1), &json!(0)));
    assert!(outcome.err.contains("1 link cannot be used"));
}

#[test]
fn an_option_for_another_kind_of_map_is_pointed_out() {
    let outcome = Folder::with(&[("a.json", BOX)]).run("info a.json --moves 4");
    assert_eq!(outcome.err, "warning: --moves has no effect on a 2D level\n");
}

#[test]
fn a_grid_becomes_a_navmesh_on_request() {
    let folder = Folder::with(&[("a.txt", "..#..\n.....\n")]);
    let path = folder.json("path a.txt --navmesh --radius 0 --from 0,0 --to 4,0");
    assert_eq!(path["points"], json!([[0.0, 0.0], [1.5, 0.5], [2.5, 0.5], [4.0, 0.0]]));
    assert_eq!(folder.json("path a.txt --navmesh --from 0,0 --to 4,0")["status"], "complete");
}

/// The area of an OBJ file's faces, each of which must look up.
pub fn upward_area(obj: &str) -> f64 {
    let rows = |tag| obj.lines().filter_map(move |line| line.strip_prefix(tag));
    let numbers = |row: &str| row.split(' ').map(|n| n.parse().unwrap()).collect::<Vec<f64>>();
    let vertices: Vec<_> = rows("v ").map(numbers).collect();
    let area = |face: Vec<f64>| {
        let corner = |index: usize| &vertices[face[index % face.len()] as usize - 1];
        (0..face.len())
            .map(|i| corner(i)[2] * corner(i + 1)[0] - corner(i)[0] * corner(i + 1)[2])
            .sum::<f64>()
    };
    let areas = rows("f ").map(numbers).map(area);
    areas.inspect(|area| assert!(*area > 0.0)).sum::<f64>() / 2.0
}

#[test]
fn an_export_covers_the_walkable_ground() {
    let folder = Folder::with(&[("a.json", BOX), ("a.txt", "..#.\n.~..\n")]);
    let hexes = 7.0 * 0.75_f64.sqrt();
    for (map, area) in [("a.json --radius 0", 1552.0), ("a.txt", 7.0), ("a.txt --moves hex", hexes)]
    {
        assert_eq!(folder.run(&format!("export {map} -o out.obj")).status, 0);
        assert_near(&upward_area(&folder.read("out.obj")).into(), area, 1e-3);
    }
    assert_near(&folder.json("info a.json --radius 0")["area"], 1552.0, 1e-3);
}

#[test]
fn the_cells_of_a_large_export_share_their_corners() {
    let folder = Folder::with(&[("a.txt", &".\n".repeat(12_000))]);
    assert_eq!(folder.run("export a.txt -o out.obj").status, 0);
    let obj = folder.read("out.obj");
    assert_near(&upward_area(&obj).into(), 12_000.0, 1e-3);
    assert_eq!(obj.lines().filter(|line| line.starts_with("v ")).count(), 2 * 12_001);
}

#[test]
fn a_picture_shows_the_path_even_when_zoomed() {
    let folder = Folder::with(&[("a.json", BOX)]);
    let red = |options| {
        count(
            &picture(&folder, &format!("path a.json --from 15,20 --to 25,20 {options} --picture")),
            PATH,
        )
    };
    assert!(red("") > 300 && red("--zoom") > 2 * red(""));
}

#[test]
#[ignore = "needs the public test data"]
fn both_mesh_versions_give_the_published_lengths() {
    let files = [
        ("v3/scene_mp_2p_01.mesh", "v3/scene_mp_2p_01.mesh.scen"),
        ("v2/aurora.mesh", "v2/aurora.queries"),
    ];
    for (mesh, queries) in files {
        let folder = Folder::with(&[]);
        let [mesh, queries] =
            [mesh, queries].map(|name| folder.borrow(&shared("meshes").join(name)));
        let paths = folder.json_lines(&format!("path {mesh} --queries {queries}"));
        let text = folder.read(&queries);
        let lengths = text.lines().skip(1).filter_map(|row| row.split_whitespace().last());
        assert_eq!(lengths.clone().count(), paths.len());
        paths
            .iter()
            .zip(lengths)
            .for_each(|(path, length)| assert_near(&path["length"], length.parse().unwrap(), 0.01));
    }
}
