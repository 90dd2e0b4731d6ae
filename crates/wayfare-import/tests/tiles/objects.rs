use wayfare::grid::{HexLayout, Moves};
use wayfare_import::grids::TerrainMap;
use wayfare_import::tiles::{Choices, ReadOptions};

use crate::{layer, load, read, rows, tileset, tmx};

fn with_objects(side: u32, objects: &str) -> String {
    tmx(side, side, &format!(r#"<objectgroup name="Collisions">{objects}</objectgroup>"#))
}

#[test]
fn shapes_take_the_cells_whose_centres_they_cover() {
    let cases = [
        (r#"<object x="9" y="1" width="23" height="10"/>"#, ".##./..../..../...."),
        (r#"<object x="20" y="0" width="30" height="10" rotation="90"/>"#, ".#../.#../.#../...."),
        (r#"<object width="40" height="40"><ellipse/></object>"#, ".##./####/####/.##."),
        (r#"<object y="10" width="40" height="20"><capsule/></object>"#, "..../####/####/...."),
        (r#"<object><polygon points="0,0 22,0 0,22"/></object>"#, "##../#.../..../...."),
        (r#"<object y="15"><polyline points="-1e9,0 1e9,0"/></object>"#, "..../####/..../...."),
        (r#"<object gid="1" x="10" y="30" width="20" height="10"/>"#, "..../..../.##./...."),
    ];
    let harmless = r#"<object x="35" y="35"><point/></object>
        <object width="40" height="40"><text>Hello</text></object>"#;
    for (object, expected) in cases {
        let map = load(&with_objects(4, &format!("{object}{harmless}")));
        assert_eq!((&*rows(&map), map.fences.len()), (expected, 0), "{object}");
    }
}

#[test]
fn a_thin_wall_between_cells_is_a_fence() {
    let line = r#"<object x="10"><polyline points="0,0 0,20"/></object>"#;
    for object in
        [line, r#"<object x="9" width="2" height="20"/>"#, r#"<object x="10" height="20"/>"#]
    {
        let map = load(&with_objects(3, object));
        assert_eq!(rows(&map), ".../.../...");
        assert_eq!(map.fences, [[[0, 0], [1, 0]], [[0, 1], [1, 1]]]);
    }
}

#[test]
fn templates_give_shape_class_and_tile() {
    let objects = r#"<objectgroup><object template="t/rock.tx" x="0" y="10"/>
        <object template="t/rock.tx" x="20" y="10" width="20"/>
        <object template="t/rock.tx" x="10" y="10"><properties><property name="solid" value="false"/></properties></object>
        </objectgroup>"#;
    let template = r#"<template><tileset firstgid="5" source="set.tsx"/><object gid="6" width="10" height="10"/></template>"#;
    let set = tileset(
        r#"<tile id="1"><properties><property name="solid" value="true"/></properties></tile>"#,
    );
    let files = [("a", &*tmx(5, 1, objects)), ("t/rock.tx", template), ("t/set.tsx", &set)];
    let map =
        read(&files, &ReadOptions::default()).unwrap().to_terrain(&Choices::default()).unwrap();
    assert_eq!(rows(&map), "#.##.");
}

#[test]
fn a_large_tiles_shapes_follow_its_flips() {
    let tree = tileset(
        r#"<tile id="0"><objectgroup><object x="10" width="10" height="10"/></objectgroup></tile>"#,
    );
    let tree =
        tree.replace(r#"tilewidth="10" tileheight="10""#, r#"tilewidth="20" tileheight="20""#);
    let flips: [(u32, _); 5] =
        [(0, ".#/.."), (8, "#./.."), (4, "../.#"), (2, "../#."), (10, "../.#")];
    for (flags, expected) in flips {
        let ids = format!("0,0,{},0", flags << 28 | 1);
        assert_eq!(
            rows(&load(&tmx(2, 2, &(tree.clone() + &layer("Trees", &ids))))),
            expected,
            "{flags}"
        );
    }
}

type Segment = [[f64; 2]; 2];

fn cross(a: Segment, b: Segment) -> bool {
    let side = |[p, q]: Segment, r: [f64; 2]| {
        (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])
    };
    side(a, b[0]) * side(a, b[1]) < 0.0 && side(b, a[0]) * side(b, a[1]) < 0.0
}

/// A map with some random lines and triangles, and their edges in pixels.
fn scribbles(rng: &mut fastrand::Rng) -> (TerrainMap, Vec<Segment>) {
    let (mut objects, mut edges) = (String::new(), Vec::new());
    for _ in 0..3 {
        let [a, b, c] = [(); 3].map(|()| [(); 2].map(|()| f64::from(rng.i32(-10..130))));
        let shape = if rng.u8(..4) == 0 { "polygon" } else { "polyline" };
        let points = [a, b, c].map(|[x, y]| format!("{x},{y}")).join(" ");
        objects += &format!(r#"<object><{shape} points="{points}"/></object>"#);
        edges.extend([[a, b], [b, c]].into_iter().chain((shape == "polygon").then_some([c, a])));
    }
    (load(&with_objects(12, &objects)), edges)
}

fn assert_crosses_nothing(cells: &[[i32; 2]], edges: &[Segment]) {
    for step in cells.array_windows::<2>() {
        let step = step.map(|cell| cell.map(|value| f64::from(value) * 10.0 + 5.0));
        assert!(!edges.iter().any(|&edge| cross(step, edge)), "{step:?} crosses one of {edges:?}");
    }
}

#[test]
fn no_path_crosses_a_drawn_line() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut steps = 0;
    for _ in 0..200 {
        let (map, edges) = scribbles(&mut rng);
        let grid = map.to_grid().unwrap();
        for _ in 0..60 {
            let [from, to] = [(); 2].map(|()| [rng.i32(0..12), rng.i32(0..12)]);
            let cells = grid.find_path(from, to).map(|path| path.cells).unwrap_or_default();
            assert_crosses_nothing(&cells, &edges);
            steps += cells.len();
        }
    }
    assert!(steps > 10_000);
}

#[test]
fn a_thin_arm_of_a_solid_shape_is_a_fence_too() {
    let shape = r#"<object><polygon points="0,10 20,10 20,0 30,0 30,11 0,11"/></object>"#;
    let map = load(&with_objects(3, shape));
    assert_eq!(rows(&map), "..#/.../...");
    assert_eq!(map.fences, [[[0, 0], [0, 1]], [[1, 0], [1, 1]]]);
}

#[test]
fn a_tile_is_floor_or_terrain_in_its_cell_whatever_its_shapes() {
    let rail = r#"<tile id="1"><objectgroup><object width="10" height="2"/></objectgroup></tile>"#;
    for set in [tileset(rail), tileset(rail).replace(r#"tileheight="10""#, r#"tileheight="20""#)] {
        let text = tmx(4, 1, &(set + &layer("Ground", "1,2,1,0")));
        let tiles = read(&[("a", &text)], &ReadOptions::default()).unwrap();
        let ground = String::from("layer:Ground");
        let floor = Choices { floor: vec![ground.clone()], ..crate::choose_walls("none") };
        assert_eq!(rows(&tiles.to_terrain(&floor).unwrap()), "...#");
        let mesh =
            wayfare::navmesh::NavMesh::from_level(&tiles.to_level(&floor).unwrap().level, &[0.0]);
        assert_eq!(mesh.unwrap().surface().area(), 300.0);
        let priced = Choices { costs: vec![(ground, 5.0)], ..crate::choose_walls("none") };
        assert_eq!(rows(&tiles.to_terrain(&priced).unwrap()), "555.");
    }
}

#[test]
fn other_moves_open_no_way_through_a_fence() {
    let mut map = load(&with_objects(3, r#"<object x="10" height="20"/>"#));
    map.set_moves(Moves::Four).unwrap();
    assert_eq!(map.fences.len(), 2);
    let refusal = map.set_moves(Moves::Hex(HexLayout::OddRows)).unwrap_err();
    assert!(refusal.to_string().contains("thin walls"));
}

#[test]
fn hexes_are_shifted_by_the_editors_lines() {
    let chunk = r#"<chunk x="1" y="1" width="2" height="2">1,1,1,1</chunk>"#;
    let text =
        tmx(4, 4, &(tileset("") + &layer("Ground", chunk))).replacen(' ', r#" infinite="1" "#, 1);
    for layout in [HexLayout::OddRows, HexLayout::OddColumns] {
        let mut map = crate::load_with(&text, &crate::choose_walls("none")).unwrap();
        map.set_moves(Moves::Hex(layout)).unwrap();
        let [from, to] = [[1, 1], [2, 2]].map(|cell| map.numbering.to_grid(cell));
        assert_eq!(map.to_grid().unwrap().find_path(from, to).unwrap().cost, 1.0);
    }
}

#[test]
fn shapes_that_cover_no_centre_take_no_cell() {
    for y in [6.5, 10.0] {
        let map = load(&with_objects(3, &format!(r#"<object y="{y}" width="30" height="3.5"/>"#)));
        assert_eq!((&*rows(&map), map.fences.len()), (".../.../...", 3), "{y}");
    }
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..50 {
        let post = |cell| {
            let [x, y] = [10 * cell, 10].map(|corner| corner - 1 - rng.i32(0..2));
            format!(r#"<object x="{x}" y="{y}" width="3" height="3"/>"#)
        };
        let posts = format!(
            r#"<objectgroup name="Collisions">{}</objectgroup>"#,
            (1..6).map(post).collect::<String>()
        );
        let map = load(&tmx(6, 2, &posts));
        assert_eq!((&*rows(&map), map.to_grid().unwrap().island_count()), ("....../......", 1));
        assert_eq!(map.to_grid().unwrap().distance([0, 0], [1, 1]).unwrap(), 2.0);
    }
}

#[test]
fn a_shape_that_changes_no_cell_is_still_a_navmeshs_wall() {
    let text = with_objects(3, r#"<object x="1" y="1" width="2" height="2"/>"#);
    let tiles = read(&[("a", &text)], &ReadOptions::default()).unwrap();
    assert_eq!(tiles.to_level(&Choices::default()).unwrap().level.obstacles.len(), 1);
}

#[test]
fn a_floor_takes_the_centres_on_all_its_sides() {
    let text = with_objects(4, r#"<object x="5" y="5" width="20" height="10"/>"#);
    let floor = Choices { floor: vec!["Collisions".into()], ..Choices::default() };
    assert_eq!(rows(&crate::load_with(&text, &floor).unwrap()), "...#/...#/####/####");
}
