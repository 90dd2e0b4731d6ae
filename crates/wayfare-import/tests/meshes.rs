//! The readers of 2D levels and `.mesh` files, and the published lengths on public meshes.

use std::path::PathBuf;
use wayfare::{
    Status,
    navmesh::{NavMesh, NavQuery},
};
use wayfare_import::{
    meshes::{level, mesh},
    queries,
};

/// An L of three unit squares.
const VERSION_2: &str = "mesh\n2\n8 3\n0 0 0\n1 0 0\n2 0 0\n0 1 0\n1 1 0\n2 1 0\n1 2 0\n2 2 0\n\
    4 0 1 4 3 -1 -1 1 -1\n4 1 2 5 4 0 -1 -1 2\n4 4 5 7 6 -1 1 -1 -1\n";
/// The same, with a fourth square that cannot be walked on.
const VERSION_3: &str = "mesh\n3\n9 4 // counts\n0 0\n1 0\n2 0\n0 1\n1 1\n2 1\n0 2\n1 2\n2 2\n\
    0 4 4 5 8 7 0 -2 -4 0\n1 4 1 2 5 4 0 0 3 -1\n1 4 2 3 6 5 2 0 0 4\n1 4 5 6 9 8 -1 3 0 0\n";

fn built(text: &str) -> Result<NavMesh<2>, String> {
    NavMesh::from_tile(&mesh::parse(text).map_err(|e| e.to_string())?).map_err(|e| e.to_string())
}

#[test]
fn both_versions_are_read_with_any_line_ends() {
    for text in [VERSION_2, VERSION_3] {
        for text in ["\n", "\r\n\r\n", "\r"].map(|end| text.replace('\n', end)) {
            let path = built(&text).unwrap().find_path([0.0, 0.75], [1.25, 2.0]).unwrap();
            assert_eq!(path.points, [[0.0, 0.75], [1.0, 1.0], [1.25, 2.0]]);
        }
    }
}

#[test]
fn an_edge_that_the_file_blocks_is_a_wall() {
    let blocked = built(&VERSION_3.replace("0 0 3 -1", "0 0 -3 -1")).unwrap();
    assert_eq!(blocked.find_path([0.5, 0.5], [1.5, 0.5]).unwrap().status, Status::Partial);
}

#[test]
fn a_faulty_mesh_is_refused_by_line_or_by_its_own_polygon_number() {
    for (text, words) in [
        (VERSION_2.replace("mesh\n2", "mesh\n4"), "line 2: expected version 2 or 3"),
        (
            VERSION_2.replace("4 4 5 7 6", "4 4 5 7 8"),
            "line 14: expected a vertex from 0 to 7 in polygon 2",
        ),
        (VERSION_2.replace("8 3", "8 4000000000"), "the file ends"),
        (
            VERSION_2.replace("8 3", "8 2").replace("-1 -1 2", "-1 -1 -1"),
            "more after the 2 polygons",
        ),
        (VERSION_2.replace("2 2 0", "2 nan 0"), "line 11: expected a coordinate"),
        (VERSION_3.replace("\n2 2\n", "\n1.1 1.1\n"), "polygon 4 is not convex"),
    ] {
        let message = built(&text).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_level_has_areas_and_links() {
    let text = r#"{"walkable": [[[0, 0], [40, 0], [40, 10], [0, 10], [0, 0]]],
        "areas": [{"polygon": [[2, 0], [4, 0], [4, 10], [2, 10]], "cost": 5}],
        "links": [{"from": [[6, 1], [6, 9]], "to": [38, 2], "cost": 0, "one_way": true, "tag": 4}]}"#;
    let mesh = NavMesh::from_level(&level::parse(text).unwrap(), &[0.5]).unwrap();
    let path = mesh.find_path([1.0, 2.5], [39.0, 2.0]).unwrap();
    assert!((path.cost - 14.0).abs() < 1e-4 && path.links[0].tag == 4, "{path:?}");
    for (text, words) in [
        (text.replace("areas", "arenas"), "unknown field `arenas`"),
        (text.replace("\"cost\": 5", "\"cost\": -5"), "area 0"),
        (text.replace("[38, 2]", "[38]"), "a link's end must be"),
    ] {
        let message = level::parse(&text).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
#[ignore = "needs the public test data"]
fn every_published_length_is_met() {
    let beside_checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");
    let data = PathBuf::from(std::env::var_os("WAYFARE_DATA").unwrap_or(beside_checkout.into()));
    for (file, rows, count) in [
        ("v3/scene_mp_2p_01.mesh", "v3/scene_mp_2p_01.mesh.scen", 2000),
        ("v2/aurora.mesh", "v2/aurora.queries", 2990),
    ] {
        let [file, rows] = [file, rows].map(|name| data.join("meshes").join(name));
        let mesh = NavMesh::from_tile(&mesh::read(&file).unwrap()).unwrap();
        let text = std::fs::read_to_string(&rows).unwrap();
        let lines: Vec<&str> = text.lines().collect();
        let rows = queries::parse(&text, 2).unwrap().rows;
        let ends =
            rows.iter().map(|row| row.ends.clone().unwrap().map(|at| [at[0] as f32, at[1] as f32]));
        let ends: Vec<_> = ends.map(|[from, to]| (from, to)).collect();
        assert_eq!(ends.len(), count);
        let mut indexed = mesh.clone();
        indexed.precompute();
        let paths = [mesh, indexed].map(|mesh| mesh.find_paths(&ends, &NavQuery::default()));
        for (row, path) in rows.iter().cycle().zip(paths.into_iter().flatten()) {
            let published: f64 =
                lines[row.line - 1].split_whitespace().last().unwrap().parse().unwrap();
            let path = path.unwrap();
            assert_eq!(path.status, Status::Complete, "line {}", row.line);
            assert!((path.length - published).abs() < 1e-4, "line {}: {path:?}", row.line);
        }
    }
}
