//! What docs/limits.md promises. The shell holds each run to 2 GB, and stops one that runs away.
#![cfg(target_os = "linux")]

use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::navmeshes::BOX;
use crate::{Folder, Outcome};

impl Folder {
    fn run_within(&self, limits: &str, line: &str) -> Outcome {
        let script = format!("{limits}; exec \"$0\" {line} --threads 1");
        let mut shell = Command::new("sh");
        shell.current_dir(self.file("")).args(["-c", &script, env!("CARGO_BIN_EXE_wayfare")]);
        Outcome::of(&mut shell)
    }
}

/// `line` calls the file `FILE`. A level lies beside it.
#[track_caller]
fn assert_refused(line: &str, name: &str, content: impl AsRef<[u8]>, cause: &str) {
    let folder = Folder::with(&[("level.json", BOX)]);
    std::fs::write(folder.file(name), content).unwrap();
    let outcome = folder.run_within("ulimit -v 2000000; ulimit -t 3", &line.replace("FILE", name));
    assert_eq!(outcome.status, 1, "{}", outcome.err);
    assert!(outcome.err.contains(name) && outcome.err.contains(cause), "{}", outcome.err);
}

#[track_caller]
fn assert_no_map(name: &str, content: impl AsRef<[u8]>, cause: &str) {
    assert_refused("info FILE", name, content, cause);
}

fn tmx(side: u32, content: &str) -> String {
    let size = format!(r#"width="{side}" height="{side}" tilewidth="8" tileheight="8""#);
    format!(r#"<map orientation="orthogonal" {size}>{content}</map>"#)
}

#[test]
fn grids_that_are_too_large_are_refused() {
    assert_no_map("a.map", "height 4000000000\nwidth 4000000000\nmap\n..\n", "16384");
    assert_no_map("a.txt", ".\n".repeat(5_000_000), "16384");
    assert_no_map("a.csv", "0,".repeat(5_000_000), "16384");
    assert_no_map("a.tmx", tmx(4_000_000_000, ""), "16384");
    assert_no_map("a.tmx", tmx(16_000, ""), "tiles in all");
    assert_no_map(
        "a.tmx",
        tmx(8000, &r#"<layer><data encoding="csv"/></layer>"#.repeat(2)),
        "tiles in all",
    );
    let layer = json!({"__identifier": "walls", "__type": "IntGrid", "__cWid": 1, "__cHei": 1,
        "__gridSize": 1, "layerDefUid": 1, "intGridCsv": [1]});
    let level = json!({"pxWid": 8000, "pxHei": 8000, "layerInstances": [layer, layer]});
    let project = json!({"defs": {"layers": []}, "levels": [level]});
    assert_no_map("a.ldtk", project.to_string(), "tiles in all");
    assert_no_map(
        "a.png",
        tiny_skia::Pixmap::new(20_000, 1).unwrap().encode_png().unwrap(),
        "16384",
    );
}

#[test]
fn levels_that_are_too_wide_are_refused() {
    let square =
        |side| format!("v 0 0 0\nv 0 0 {side}\nv {side} 0 {side}\nv {side} 0 0\nf 1 2 3 4\n");
    assert_no_map("a.obj", square("1e30"), "within ±2000000");
    assert_no_map("a.obj", square("1e6"), "scale");
    assert_no_map("a.json", r#"{"walkable": [[[0, 0], [1e30, 0], [0, 1e30]]]}"#, "within ±1e9");
    assert_no_map("a.json", r#"{"waypoints": [{"position": [1e30, 0]}]}"#, "1e9");
    assert_no_map("a.mesh", "mesh 3 4000000000 4000000000 0 0", "the file ends");
}

#[test]
fn data_that_inflates_without_end_is_refused() {
    // A Zstandard frame whose every four bytes stand for 128 KiB of zeros: 30 GB in all.
    let frame = [&[0x28, 0xb5, 0x2f, 0xfd, 0, 0x38], &[2, 0, 0x10, 0].repeat(240_000)[..]].concat();
    let data = BASE64_STANDARD.encode(frame);
    let layer =
        format!(r#"<layer><data encoding="base64" compression="zstd">{data}</data></layer>"#);
    assert_no_map("a.tmx", tmx(1000, &layer), "more than its 1000000 tiles");
    let entity = format!(r#"<!DOCTYPE map [<!ENTITY a "{}">]>"#, "x".repeat(300_000));
    let layer = format!(r#"<layer name="{}"/>"#, "&a;".repeat(100_000));
    assert_no_map("a.tmx", entity + &tmx(2, &layer), "entities");
}

#[test]
fn a_file_or_a_stream_that_is_too_long_is_refused() {
    let folder = Folder::with(&[("level.json", BOX)]);
    std::fs::File::create(folder.file("a.obj")).unwrap().set_len(3 << 30).unwrap();
    folder.assert_fails("info a.obj", 1, "a.obj: it holds over 2048 MiB");
    let endless = folder.run_within("ulimit -v 2000000", "path level.json --queries /dev/zero");
    assert!(endless.err.contains("/dev/zero: it holds over 128 MiB"), "{}", endless.err);
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    assert_no_map("a.tmj", nested(r#"{"layers": ["#, "]}"), "recursion limit");
    assert_no_map("a.tmx", tmx(2, &nested("<group>", "</group>")), "nest over 60 deep");
    assert_no_map(
        "a.json",
        format!(
            r#"{{"waypoints": [], "linked_in": {{"options": {{"a": {}}}}}}}"#,
            nested("[", "]")
        ),
        "recursion limit",
    );
}

#[test]
fn gltf_scenes_that_circle_or_multiply_are_refused() {
    let gltf = |primitives: usize, nodes: Value| {
        let zeros = json!({"componentType": 5126, "count": 1_000_000, "type": "VEC3"});
        let mesh = json!({"primitives": vec![json!({"attributes": {"POSITION": 0}}); primitives]});
        json!({"asset": {"version": "2.0"}, "accessors": [zeros], "meshes": [mesh], "nodes": nodes})
            .to_string()
    };
    let copies = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
    assert_no_map("a.gltf", gltf(1, json!([{"children": [1]}, {"children": [0]}])), "cycle");
    assert_no_map("a.gltf", gltf(1, json!([{"children": [1, 1]}, {}])), "more than once");
    assert_no_map("a.gltf", gltf(1000, json!([{"mesh": 0}])), "vertices and triangles");
    assert_no_map(
        "a.gltf",
        gltf(0, json!(vec![json!({"mesh": 0, "extensions": copies}); 99])),
        "vertices and triangles",
    );
}

#[test]
fn endless_scenes_and_huge_pictures_are_refused() {
    let scene = |rest: &str| format!(r#"{{"map": "level.json", "agents": []{rest}}}"#);
    assert_refused("simulate FILE", "a.json", scene(r#", "dt": 1e-9"#), "\"dt\"");
    assert_refused("simulate FILE", "a.json", scene(r#", "seconds": 1e30"#), "\"seconds\"");
    let folder = Folder::with(&[("level.json", BOX), ("a.json", &scene(""))]);
    folder.assert_fails("draw level.json -o a.png --picture-size 16384", 2, "8192");
    folder.assert_fails("simulate a.json --picture a.gif --picture-size 8192", 1, "2048");
}

#[test]
fn a_misspelt_key_is_an_error_in_each_of_our_formats() {
    let (info, simulate) = ("info FILE", "simulate FILE");
    let cases = [
        (info, r#"{"oops": []}"#),
        (info, r#"{"walkable": [], "oops": []}"#),
        (info, r#"{"walkable": [], "areas": [{"oops": 1}]}"#),
        (info, r#"{"walkable": [], "links": [{"oops": 1}]}"#),
        (info, r#"{"waypoints": [], "oops": []}"#),
        (info, r#"{"waypoints": [{"position": [0, 0], "oops": 1}]}"#),
        (
            info,
            r#"{"waypoints": [{"position": [0, 0]}], "links": [{"from": 0, "to": 0, "oops": 1}]}"#,
        ),
        (
            info,
            r#"{"waypoints": [], "linked_in": {"level": "level.json", "options": {"oops": 1}}}"#,
        ),
        (
            "link FILE --level level.json --max-distance 1 -o b.json",
            r#"[{"position": [0, 0], "oops": 1}]"#,
        ),
        ("info level.json --obstacles FILE", r#"[{"center": [0, 0], "radius": 1, "oops": 1}]"#),
        (simulate, r#"{"map": "level.json", "agents": [], "oops": 1}"#),
        (simulate, r#"{"map": "level.json", "agents": [], "options": {"oops": 1}}"#),
        (simulate, r#"{"map": "level.json", "agents": [{"position": [1, 1], "oops": 1}]}"#),
        (simulate, r#"{"map": "level.json", "agents": [], "events": [{"at": 1, "oops": 1}]}"#),
    ];
    cases.into_iter().for_each(|(line, text)| assert_refused(line, "a.json", text, "oops"));
}

#[test]
fn an_empty_or_foreign_file_is_called_that() {
    for name in ["a.tmx", "a.tmj", "a.ldtk", "a.json", "a.gltf"] {
        assert_no_map(name, "", "the file is empty");
    }
    assert_no_map("a.tmx", "hello", "neither XML nor JSON");
    assert_refused("simulate FILE", "a.txt", "..#", "a scene is JSON");
    for text in [r#"{"obstacles": []}"#, "[ [[0, 0], [1, 1]] ]"] {
        assert_refused("info level.json --obstacles FILE", "a.json", text, "a list of objects");
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let scene =
        r#"{"map": "level.json", "agents": [{"position": [2, 2], "destination": [30, 8]}]}"#;
    for (line, output) in [
        ("bake level.json -o", "old.wayfare"),
        ("draw level.json -o", "old.png"),
        ("export level.json -o", "old.obj"),
        ("link --corners --level level.json --max-distance 9 -o", "old.json"),
        ("simulate scene.json --trace", "old.jsonl"),
        ("simulate scene.json --picture-size 64 --picture", "old.gif"),
    ] {
        let folder = Folder::with(&[("level.json", BOX), ("scene.json", scene), (output, "old")]);
        // No file may grow, as on a full disk.
        let outcome = folder.run_within("trap '' XFSZ; ulimit -f 0", &format!("{line} {output}"));
        assert!(
            outcome.status == 1 && outcome.err.contains(&format!("cannot write {output}")),
            "{}",
            outcome.err
        );
        assert_eq!(folder.read(output), "old");
        assert_eq!(std::fs::read_dir(folder.file("")).unwrap().count(), 3, "{line} left a draft");
    }
}
