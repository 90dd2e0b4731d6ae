use tiny_skia::Pixmap;

use crate::Folder;

pub const PATH: [u8; 3] = [0xe0, 0x31, 0x2b];
const FLOOR: [u8; 3] = [0xf3, 0xef, 0xe4];
const WALL: [u8; 3] = [0x36, 0x3c, 0x4a];

/// Runs a command that writes `out.png`.
pub fn picture(folder: &Folder, line: &str) -> Pixmap {
    let outcome = folder.run(&format!("{line} out.png"));
    assert_eq!(outcome.status, 0, "{}", outcome.err);
    Pixmap::load_png(folder.file("out.png")).unwrap()
}

pub fn count(picture: &Pixmap, colour: [u8; 3]) -> usize {
    picture.data().chunks(4).filter(|pixel| pixel[..3] == colour).count()
}

/// The colour at a position on the map, in pixels from its corner.
fn colour(picture: &Pixmap, x: u32, y: u32) -> [u8; 3] {
    let pixel = picture.pixel(16 + x, 16 + y).unwrap();
    [pixel.red(), pixel.green(), pixel.blue()]
}

#[test]
fn cells_and_the_path_are_where_they_belong() {
    let folder = Folder::with(&[("a.txt", ".#.\n...\n...\n")]);
    let drawn = picture(&folder, "path a.txt --from 0,0 --to 2,0 --picture-size 300 --picture");
    let middle = [50, 150, 250].map(|y| colour(&drawn, 150, y));
    assert_eq!(middle, [WALL, PATH, FLOOR]);
}

#[test]
fn every_layout_is_drawn_in_proportion_at_any_size() {
    for side in [6, 600] {
        let row = ".".repeat(side * 2 / 3) + &"#".repeat(side / 3) + "\n";
        let folder = Folder::with(&[("a.txt", &row.repeat(side))]);
        for moves in ["8", "hex", "hex-even-rows", "hex-odd-columns", "hex-even-columns"] {
            let drawn =
                picture(&folder, &format!("draw a.txt --moves {moves} --picture-size 400 -o"));
            let ratio = count(&drawn, FLOOR) as f64 / count(&drawn, WALL) as f64;
            assert!((ratio - 2.0).abs() < 0.1, "{side} {moves}: {ratio}");
        }
    }
}

#[test]
fn explored_cells_show_on_request() {
    let folder = Folder::with(&[("a.txt", &(".".repeat(20) + "\n").repeat(20))]);
    let untouched = |options| {
        let line = format!("path a.txt --from 0,0 --to 15,0 {options} --picture");
        count(&picture(&folder, &line), FLOOR)
    };
    assert!(
        untouched("--explored --algorithm dijkstra") < untouched("--explored --algorithm a-star")
    );
    assert!(untouched("--explored --algorithm a-star") < untouched(""));
}

#[test]
fn a_maps_symbols_stay_text_in_an_svg() {
    let folder = Folder::with(&[("a&b.txt", ".<&\u{1}\n")]);
    assert_eq!(folder.run("draw a&b.txt -o out.svg").status, 0);
    let svg = folder.read("out.svg");
    assert!(
        svg.contains(">a&amp;b.txt<") && svg.contains("'&lt;' cost 1") && !svg.contains('\u{1}')
    );
}

#[test]
fn a_picture_never_replaces_its_map() {
    let folder = Folder::with(&[("a.txt", ".#\n")]);
    let before = picture(&folder, "draw a.txt -o");
    folder.assert_fails("draw out.png -o ./out.png", 1, "is an input");
    assert!(before == Pixmap::load_png(folder.file("out.png")).unwrap());
    folder.assert_fails("draw a.txt -o nowhere/a.png", 1, "cannot write nowhere/a.png");
}

#[test]
fn a_crop_within_an_obstacle_shows_wall() {
    let level = r#"{"walkable": [[[0,0],[40,0],[40,40],[0,40]]], "obstacles": [[[9,9],[30,9],[30,30],[9,30]]]}"#;
    let folder = Folder::with(&[("a.json", level)]);
    assert!(count(&picture(&folder, "draw a.json --crop 15,15,25,25 -o"), WALL) > 10_000);
}

#[test]
fn a_crop_shows_only_its_rectangle() {
    let folder = Folder::with(&[("a.txt", "....##\n....##\n"), ("a.json", crate::navmeshes::BOX)]);
    for (line, shown, hidden) in
        [("a.txt --crop 5,1,4,0", WALL, FLOOR), ("a.json --crop 2,2,9,9", FLOOR, WALL)]
    {
        let drawn = picture(&folder, &format!("draw {line} -o"));
        // The legend has a small swatch of each colour.
        assert!(count(&drawn, shown) > 10_000 && count(&drawn, hidden) < 300, "{line}");
    }
}
