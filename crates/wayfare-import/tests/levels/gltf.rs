use crate::{corners, normal};
use base64::Engine;
use serde_json::{Value, json};
use wayfare::bake::{Level, Surface};
use wayfare_import::{
    Memory, Result,
    levels::{Options, read, read_in},
};

const POINTS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0], [1.0, 0.0, 1.0]];

/// The points, and then four one-byte indices.
fn buffer() -> Vec<u8> {
    POINTS.as_flattened().iter().flat_map(|value| value.to_le_bytes()).chain([0, 1, 3, 2]).collect()
}

/// A unit square that faces up, as a strip.
fn document() -> Value {
    let encoded = base64::engine::general_purpose::STANDARD.encode(buffer());
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
        "materials": [{"name": "mud", "normalTexture": {"index": 77}}],
        "images": [{"uri": "missing.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 4, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 52}],
        "buffers": [{"uri": format!("data:application/octet-stream;base64,{encoded}")}],
    })
}

fn parse(edit: impl FnOnce(&mut Value)) -> Result<Level> {
    let mut document = document();
    edit(&mut document);
    parse_bytes(document.to_string().as_bytes())
}

fn parse_bytes(bytes: &[u8]) -> Result<Level> {
    let mut files = Memory::default();
    files.insert("level.glb", bytes);
    read_in(&files, "level.glb".as_ref(), &Options::default())
}

fn glb() -> Vec<u8> {
    let mut document = document();
    document["buffers"] = json!([{}]);
    let json = document.to_string().into_bytes();
    let chunk =
        |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let body = [chunk(b"JSON", &json), chunk(b"BIN\0", &buffer())].concat();
    [b"glTF", &2u32.to_le_bytes(), &(body.len() as u32 + 12).to_le_bytes(), &body[..]].concat()
}

#[test]
fn strips_fans_and_mirrored_nodes_face_up() {
    let fan = json!({"attributes": {"POSITION": 0}, "indices": 1, "mode": 6});
    for level in [
        parse(|_| ()),
        parse(|document| document["meshes"][0]["primitives"][0] = fan),
        parse(|document| document["nodes"][0]["scale"] = json!([-1, 1, 1])),
    ] {
        assert_eq!(
            corners(&level.unwrap()).into_iter().map(normal).collect::<Vec<_>>(),
            [[0.0, 1.0, 0.0]; 2]
        );
    }
}

#[test]
fn a_point_goes_through_its_instance_its_node_and_then_the_parents() {
    let level = parse(|document| {
        let half = 0.5f32.sqrt();
        let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}});
        document["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing", "EXT_texture_webp"]);
        document["nodes"] = json!([
            {"children": [1], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 100, 0, 0, 1]},
            {"mesh": 0, "scale": [2, 1, 3], "rotation": [0, half, 0, half], "translation": [0, 5, 0], "extensions": instancing},
            {"mesh": 0, "name": "in no scene"},
        ]);
    });
    let triangles = corners(&level.unwrap());
    assert_eq!(triangles.len(), 8);
    // (0, 0, 1) moves to (1, 0, 2), is scaled to (2, 0, 6), and turned to (6, 0, -2).
    assert_eq!(triangles[6][1].map(f32::round), [106.0, 5.0, -2.0]);
}

#[test]
fn sparse_and_quantised_positions_are_read() {
    let sparse = json!({
        "count": 1,
        "indices": {"bufferView": 0, "byteOffset": 49, "componentType": 5121},
        "values": {"bufferView": 0, "byteOffset": 36},
    });
    let level = parse(|document| document["accessors"][0]["sparse"] = sparse);
    assert_eq!(corners(&level.unwrap())[0], [POINTS[0], POINTS[3], POINTS[2]]);
    let bytes = json!({"bufferView": 0, "byteOffset": 43, "componentType": 5121, "normalized": true, "count": 3, "type": "VEC3"});
    let level = parse(|document| document["accessors"][0] = bytes);
    assert_eq!(corners(&level.unwrap())[0][2], [1.0 / 255.0, 3.0 / 255.0, 2.0 / 255.0]);
}

#[test]
fn a_buffer_may_be_embedded_binary_or_a_file_beside_it() {
    let (folder, mut document) = (tempfile::tempdir().unwrap(), document());
    document["buffers"] = json!([{"uri": "my%20data.bin"}, {"uri": "unused.bin"}]);
    std::fs::write(folder.path().join("my data.bin"), buffer()).unwrap();
    let options =
        Options { materials: vec![("mud".into(), Surface::Ground(2))], ..Options::default() };
    for (name, bytes) in [("a.gltf", format!("\u{feff}{document}").into_bytes()), ("b.glb", glb())]
    {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let level = read(&folder.path().join(name), &options).unwrap();
        assert_eq!(corners(&level), corners(&parse(|_| ()).unwrap()));
        assert!(level.triangles().all(|(_, surface)| surface == Surface::Ground(2)));
    }
}

#[test]
fn faults_name_their_cause() {
    for (place, value, cause) in [
        ("/asset/version", json!("1.0"), "version \"1.0\""),
        ("/scenes/0/nodes/0", json!(4), "node 4"),
        ("/nodes/0", json!({"children": [0]}), "more than once"),
        (
            "/nodes/0",
            json!({"mesh": 0, "name": "lift", "rotation": [0, 0, 0, 0]}),
            "node \"lift\": triangle 0",
        ),
        ("/accessors/0/count", json!(5), "do not fit in buffer view 0"),
        ("/accessors/0/type", json!("VEC2"), "not VEC3"),
        ("/bufferViews/0/byteLength", json!(99), "buffer 0 ends before"),
        ("/buffers/0/uri", json!("gone.bin"), "\"gone.bin\""),
    ] {
        let error = parse(|document| *document.pointer_mut(place).unwrap() = value).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
    let draco =
        parse(|document| document["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]));
    assert!(draco.unwrap_err().to_string().contains("KHR_draco_mesh_compression"));
}

#[test]
fn a_cut_binary_file_is_refused_and_a_damaged_one_never_panics() {
    let (whole, mut random) = (glb(), fastrand::Rng::with_seed(1));
    for end in 0..whole.len() {
        assert!(parse_bytes(&whole[..end]).is_err(), "{end}");
    }
    let damaged = (0..3000).map(|_| {
        let mut bytes = whole.clone();
        bytes[random.usize(..whole.len())] =
            if random.bool() { random.u8(b'0'..=b'9') } else { random.u8(..) };
        bytes
    });
    assert!(damaged.filter(|bytes| parse_bytes(bytes).is_err()).count() > 1000);
}

#[test]
fn whole_numbers_may_have_a_point() {
    let mut text = document().to_string();
    for number in ["0", "4", "5", "52", "5126"] {
        for (before, after) in [(':', ','), (':', '}'), ('[', ']')] {
            let [plain, dotted] = ["", ".0"].map(|end| format!("{before}{number}{end}{after}"));
            text = text.replace(&plain, &dotted);
        }
    }
    assert_eq!(corners(&parse_bytes(text.as_bytes()).unwrap()), corners(&parse(|_| ()).unwrap()));
    let error = parse(|document| document["nodes"][0]["mesh"] = json!(0.5)).unwrap_err();
    assert!(error.to_string().contains("0.5"), "{error}");
}
