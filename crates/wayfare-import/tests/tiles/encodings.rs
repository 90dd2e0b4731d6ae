use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use crate::{error, layer, load, rows, tmx};

/// Flip flags alone make no tile.
const IDS: [u32; 6] = [0, 7, 0, 0x8000_0000, 0, 0xf000_0007];

fn packed(ids: &[u32], compression: &str) -> String {
    let raw: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let mut bytes = Vec::new();
    match compression {
        "gzip" => drop(GzEncoder::new(&*raw, Compression::fast()).read_to_end(&mut bytes)),
        "zlib" => drop(ZlibEncoder::new(&*raw, Compression::fast()).read_to_end(&mut bytes)),
        "zstd" => bytes = compress_to_vec(&*raw, CompressionLevel::Fastest),
        _ => bytes = raw,
    }
    BASE64_STANDARD.encode(bytes)
}

fn with_data(attributes: &str, data: &str) -> String {
    tmx(
        3,
        2,
        &format!(r#"<layer name="Collision" visible="0"><data {attributes}>{data}</data></layer>"#),
    )
}

fn as_json(mut layer: serde_json::Value) -> String {
    layer["name"] = json!("Collision");
    let infinite = layer.get("chunks").is_some();
    json!({"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 8, "tileheight": 8,
        "infinite": infinite, "layers": [{"name": "a group", "layers": [layer]}]})
    .to_string()
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let mut maps = vec![
        with_data(r#"encoding="csv""#, &IDS.map(|id| id.to_string()).join(",\r\n")),
        with_data(
            "",
            &IDS.map(|id| format!(r#"<tile gid="{id}"/>"#).replace(r#"gid="0""#, "")).concat(),
        ),
        as_json(json!({"data": IDS})),
    ];
    for compression in ["", "gzip", "zlib", "zstd"] {
        let data = packed(&IDS, compression);
        let attributes = format!(r#"encoding="base64" compression="{compression}""#);
        maps.push(with_data(&attributes, &format!("\n   {data}\n  ")));
        maps.push(as_json(json!({"encoding": "base64", "compression": compression, "data": data})));
    }
    for map in maps {
        assert_eq!(rows(&load(&map)), ".#./..#", "{map}");
    }
}

#[test]
fn an_infinite_map_spans_its_tiles_and_keeps_its_numbers() {
    let chunks = r#"<chunk x="-2" y="-2" width="2" height="2">0,0,0,1</chunk>
        <chunk x="0" y="0" width="2" height="2">0,1,0,0</chunk>"#;
    let xml = with_data(r#"encoding="csv""#, chunks).replace("<map ", r#"<map infinite="1" "#);
    let chunk = |at, data| json!({"x": at, "y": at, "width": 2, "height": 2, "data": data});
    let json = as_json(json!({"chunks": [chunk(-2, [0, 0, 0, 1]), chunk(0, [0, 1, 0, 0])]}));
    for map in [load(&xml), load(&json)] {
        assert_eq!(rows(&map), "#../..#");
        assert_eq!(map.numbering.to_grid([-1, -1]), [0, 0]);
        assert_eq!(map.numbering.to_editor([2, 1]), [1, 0]);
    }
}

#[test]
fn a_groups_offset_moves_its_tiles() {
    let moved = format!(r#"<group offsetx="10">{}</group>"#, layer("Walls", "1,0,1"));
    assert_eq!(rows(&load(&tmx(3, 1, &(layer("Ground", "1,1,1") + &moved)))), ".#.");
}

#[test]
fn the_offset_of_a_backdrop_moves_no_wall() {
    let sky = format!(r#"<group offsetx="-10">{}</group>"#, layer("Sky", "1,1,1"));
    assert_eq!(rows(&load(&tmx(3, 1, &(sky + &layer("Walls", "0,1,0"))))), ".#.");
}

#[test]
fn damaged_files_are_refused_with_the_cause() {
    let zlib = r#"encoding="base64" compression="zlib""#;
    let far = |x: i64| json!({"x": x, "y": 0, "width": 1, "height": 1, "data": [1]});
    let cases = [
        (with_data(r#"encoding="csv""#, "1,2"), "layer \"Collision\": it has 2 of its 6 tiles"),
        (with_data(r#"encoding="csv""#, "1,x"), "\"x\" is no tile ID"),
        (with_data(zlib, &packed(&[1; 100_000], "zlib")), "more than its 6 tiles"),
        (with_data(zlib, "AAAA"), "damaged"),
        (with_data(r#"encoding="base64" compression="lzma""#, ""), "\"lzma\" is unknown"),
        (tmx(3, 2, "\n<objectgroup><object x='left'/></objectgroup>"), "line 2: the x \"left\""),
        (tmx(3, 2, "<layer>"), "malformed"),
        (tmx(3, 2, &("<group>".repeat(100) + &"</group>".repeat(100))), "nest over"),
        (tmx(99_999, 2, ""), "each side must be from 1 to 16384"),
        (tmx(3, 2, r#"<objectgroup><object template="a.tx"/></objectgroup>"#), "a.tx is missing"),
        (as_json(json!({"chunks": [far(-1_000_000), far(1_000_000)]})), "each side"),
        (as_json(json!({"chunks": [far(2_147_483_647)]})), "from the origin"),
    ];
    for (map, expected) in cases {
        assert!(error(&map).contains(expected), "{map} gave {}", error(&map));
    }
}
