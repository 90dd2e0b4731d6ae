use crate::{corners, normal};
use wayfare::bake::Surface;
use wayfare_import::levels::{Options, parse_obj, read};

const SQUARE: &str = "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 4\n";

fn parse(text: &str) -> Vec<[[f32; 3]; 3]> {
    corners(&parse_obj(text, &Options::default()).unwrap())
}

#[test]
fn every_way_of_writing_a_face_gives_the_same_triangles() {
    let square = parse(SQUARE);
    assert_eq!(
        square.iter().map(|&triangle| normal(triangle)).collect::<Vec<_>>(),
        [[0.0, 16.0, 0.0]; 2]
    );
    for text in [
        SQUARE.replace('\n', "\r\n"),
        SQUARE.replace('\n', "\r"),
        SQUARE.replace(' ', " \t"),
        SQUARE.to_uppercase(),
        SQUARE.replace('\n', " # note \\\n\n  "),
        SQUARE.replace("f 1 2 3 4", "f -4 -3 -2 -1"),
        SQUARE.replace("f 1 2 3 4", "f 1/1/1 2//9 \\\n 3/7 4"),
        SQUARE.replace("v 4 0 4", "v +4.0 0e0 .4e1 0.5 0.5 0.5"),
        format!("mtllib gone.mtl\no floor\nusemtl stone\nvn 0 1 0\n{SQUARE}l 1 2\nv nan 0 0"),
        format!("f 1 2 3 4\n{}", SQUARE.replace("f 1 2 3 4", "")),
    ] {
        assert_eq!(parse(&text), square, "{text:?}");
    }
}

#[test]
fn a_concave_face_keeps_its_area_and_winding() {
    let triangles = parse("v 6 0 0\nv 0 0 0\nv 0 0 6\nv 2 0 6\nv 2 0 2\nv 6 0 2\nf 3 4 5 6 1 2");
    assert!(triangles.iter().all(|&triangle| normal(triangle)[1] > 0.0));
    assert_eq!(triangles.iter().map(|&triangle| normal(triangle)[1] / 2.0).sum::<f32>(), 20.0);
}

#[test]
fn other_units_and_z_up_are_converted() {
    let options = Options { scale: 0.5, z_up: true, ..Options::default() };
    let level = parse_obj("v 0 0 6\nv 4 0 6\nv 0 2 6\nf 1 2 3", &options).unwrap();
    assert_eq!(corners(&level), [[[0.0, 3.0, 0.0], [2.0, 3.0, 0.0], [0.0, 3.0, -1.0]]]);
}

#[test]
fn materials_give_surfaces_and_an_unknown_one_is_an_error() {
    let text = format!("{SQUARE}usemtl deep mud\nf 1 2 3\nusemtl water\nf 1 3 4");
    let materials =
        vec![("deep mud".into(), Surface::Ground(3)), ("water".into(), Surface::Obstacle)];
    let level = parse_obj(&text, &Options { materials, ..Options::default() }).unwrap();
    let surfaces: Vec<_> = level.triangles().map(|(_, surface)| surface).collect();
    assert_eq!(
        surfaces,
        [Surface::Ground(0), Surface::Ground(0), Surface::Ground(3), Surface::Obstacle]
    );
    let materials = vec![("lava".into(), Surface::Obstacle)];
    let error = parse_obj(&text, &Options { materials, ..Options::default() }).unwrap_err();
    assert_eq!(error.to_string(), r#"no material is named "lava"; it has "deep mud", "water""#);
}

#[test]
fn faults_name_the_file_the_line_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Level.OBJ");
    for (text, cause) in [
        (SQUARE.replace("v 0 0 4", "v 0 0"), "line 2: a vertex needs three numbers"),
        (SQUARE.replace("v 0 0 4", "v 0 0 4,5"), "line 2: \"4,5\" is not a number"),
        (SQUARE.replace("v 0 0 4", "v 0 nan 4"), "line 5: this face (triangle 0) uses vertex 2"),
        (SQUARE.replace("3 4\n", "3 9\n"), "line 5: the face uses vertex 9, but there are only 4"),
        (SQUARE.replace("f 1", "f 0"), "line 5: \"0\" names no vertex"),
        (SQUARE.replace("f 1", "f -5"), "line 5: \"-5\" names no vertex"),
        (SQUARE.replace(" 3 4\n", "\n"), "line 5: a face needs three"),
        (String::new(), "no faces"),
    ] {
        std::fs::write(&file, text).unwrap();
        let error = read(&file, &Options::default()).unwrap_err().to_string();
        assert!(error.contains("Level.OBJ") && error.contains(cause), "{error}");
    }
}
