use wayfare_import::grids::{parse_text, parse_text_with, read_text};

use crate::walls;

fn error(text: &str) -> String {
    parse_text(text).unwrap_err().to_string()
}

#[test]
fn every_spelling_of_a_grid_gives_the_same_walls() {
    let spellings = [
        ".#.\n..#\n",
        ".#.\r\n..#",
        ".#.\r..#\r",
        "\n  .#.  \n\n  ..#\t\n\n",
        ".,#,.\n.,.,#\n",
        ". # .\n. . #\n",
        "010\n001\n",
        "S10\n0G1\n",
        "0|1|0\n0|0|1\n",
        "| 0 | 1 | 0 |\n| 0 | 0 | 1 |\n",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n",
        "0,0\t1\t2,5\n0\t0\t1,00\n",
        "[0,1,0;\n0,0,1];\n",
        "\t0,1,0\n\t0,0,1\n",
        "# the cellar\n\n# by me\n.#.\n..#\n",
        ".#.\n   \n..#\n",
        "0,1,0\n0,0,1\n",
        "0;1;0;\n;;;\n0;0;1;\n",
        "0\t1\t0\n0\t0\t1\n",
        " 0  1  0\n 0  0  1\n",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n",
        "0.0 1.000e+00 0.0\n0.0 0.0 1.0\n",
        "[[0, 1, 0],\n [0, 0, 1]]\n",
        "Level 1,,\na,b,c\n0,1,0\n0,0,1\n",
        "# a comment\n0,1,0\n0,0,1\n",
        "type octile\nheight 2\nwidth 3\nmap\n.@.\nGST\n",
        "TYPE octile\r\nWidth\t3\r\nHeight 2\r\nMAP\r\n.O. \r\n..W\r\n\r\n",
    ];
    for text in spellings {
        assert_eq!(walls(&parse_text(text).unwrap()), ".#./..#", "{text:?}");
    }
}

#[test]
fn spaces_and_commas_can_be_terrain() {
    assert_eq!(walls(&parse_text("#####\n# , #\n##   \n").unwrap()), "#####/#...#/##...");
}

#[test]
fn a_floor_of_spaces_keeps_its_rows_and_columns() {
    let grids = [
        "#####/#   #/     /#   #/#####",
        "###/   /###",
        "   /# #/   ",
        "#   #/#   #",
        "  #  /  #  ",
    ];
    for rows in grids {
        let map = parse_text(&(rows.replace('/', "\n") + "\n\n")).unwrap();
        assert_eq!(walls(&map), rows.replace(' ', "."));
    }
    assert!(error("#####\n#   #\n\n#####").contains("line 3: this line is empty"));
    assert_eq!(walls(&parse_text("# SG #\n#    #").unwrap()), "#....#/#....#");
    assert_eq!(walls(&parse_text("# map\n..#..").unwrap()), "..#..");
}

#[test]
fn a_comma_between_all_symbols_is_a_separator_unless_it_is_named() {
    let map = parse_text(".,#\n.,.").unwrap();
    assert_eq!(walls(&map), ".#/..");
    assert!(map.notes[0].contains("separator"));
    assert_eq!(walls(&parse_text_with(".,#\n.,.", &[","]).unwrap()), "..#/...");
    assert_eq!(walls(&parse_text(".|#\n.|.").unwrap()), "..#/...");
}

#[test]
fn one_row_or_one_column_is_a_grid() {
    assert_eq!(walls(&parse_text("0,1,0").unwrap()), ".#.");
    assert_eq!(walls(&parse_text("0\n1\n0").unwrap()), "./#/.");
    assert_eq!(walls(&parse_text("0,\n1,\n0,").unwrap()), "./#/.");
    assert_eq!(walls(&parse_text(".").unwrap()), ".");
}

#[test]
fn files_with_a_byte_order_mark_are_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text = "\u{feff}.#é\n..#\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        std::fs::write(&file, bytes).unwrap();
        assert_eq!(walls(&read_text(file.path()).unwrap()), ".#./..#");
    }
}

#[test]
fn terrain_is_priced_by_name_and_a_priced_wall_opens() {
    let mut map = parse_text("type octile\nheight 1\nwidth 3\nmap\n.W.\n").unwrap();
    assert!(!map.to_grid().unwrap().is_reachable([0, 0], [2, 0]));
    assert!(map.set_cost("W", Some(3.0)));
    assert!(!map.set_cost("w", Some(9.0)));
    assert_eq!(map.to_grid().unwrap().find_path([0, 0], [2, 0]).unwrap().cost, 4.0);

    let mut map = parse_text("0,300,0").unwrap();
    assert!(map.set_cost("300.0", Some(0.5)));
    assert_eq!(map.to_grid().unwrap().find_path([0, 0], [2, 0]).unwrap().cost, 1.5);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let header = "type octile\nheight 2\nwidth 3\nmap\n";
    let cases = [
        ("...\n..\n...", "line 2: this row has 2 cells, but line 1 has 3"),
        ("..a..b\n...\n...", "line 1: this row has 6 cells, but line 2 has 3; if it is a title"),
        ("0,0,0\n\n0,x,0\n0,0,0", "line 3: value 2, \"x\", is not a number"),
        ("#N/A,0,0\n0,0,0", "line 1: value 1, \"#N/A\", is not a number"),
        ("x,0,0\n0,0,0", "line 1: value 1, \"x\", is not a number"),
        ("0,0,0\n#,0,0\n0,0,0", "line 2: value 1, \"#\", is not a number"),
        ("0,0,0\n0,,0\n0,0,0", "line 2: value 2 is empty"),
        ("0,0,0\n0,nan,0", "line 2: value 2, \"nan\", is not a number"),
        (" \n", "no rows"),
        (&format!("{header}...\n"), "line 5: the header says 2 rows, but the map has 1"),
        (&format!("{header}...\n....\n"), "line 6: this row has 4 cells, but the header says 3"),
        ("type octile\nheight -2\nwidth 3\nmap\n", "line 2: the height \"-2\" is not"),
        ("type octile\nheight 2\nmap\n", "no width"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n", "each side must be from 1 to 16384"),
    ];
    for (text, expected) in cases {
        assert!(error(text).contains(expected), "{text:?} gave {:?}", error(text));
    }
}

#[test]
fn too_many_terrains_are_refused() {
    let row = |count: u32| (0..count).map(|n| n.to_string()).collect::<Vec<_>>().join(",");
    assert!(parse_text(&row(255)).unwrap().to_grid().is_ok());
    assert!(error(&row(256)).contains("over 255 kinds"));
}

#[test]
fn any_text_gives_an_error_or_a_whole_grid() {
    let pieces =
        [".", "#", "0", "1", ",", " ", "\n", "\n", "\r", "é", "\t", ";", "\u{a0}", "map", "|"];
    let mut rng = fastrand::Rng::with_seed(1);
    let mut grids = 0;
    for _ in 0..20_000 {
        let text: String = (0..rng.usize(..12)).map(|_| rng.choice(pieces).unwrap()).collect();
        if let Ok(map) = parse_text(&text) {
            assert_eq!(map.cells.len() as u32, map.width * map.height, "{text:?}");
            grids += 1;
        }
    }
    assert!(grids > 1000);
}

#[test]
fn a_title_above_symbols_is_skipped_but_a_short_row_is_not() {
    let map = parse_text("Level 1: the cellar\n\n.#.\n..#\n").unwrap();
    assert_eq!((&*walls(&map), map.notes.len()), (".#./..#", 1));
    assert!(parse_text("abcd\nabc\ncba\n").is_err());
}

#[test]
fn the_numbers_of_rows_and_columns_are_no_terrain() {
    let numbered = [
        ",A,B\n1,0,1\n2,0,0\n3,1,0\n",
        ",0,1\n0,0,1\n1,0,0\n2,1,0\n",
        "#;1;2\n1;0;1\n2;0;0\n3;1;0\n",
        "\tA\tB\n1\t0\t1\n2\t0\t0\n3\t1\t0\n",
    ];
    for text in numbered {
        assert_eq!(walls(&parse_text(text).unwrap()), ".#/../#.", "{text:?}");
    }
    let (counting, zeros) = ("0,1,2,3,4,5,6,7\n", "0,0,0,0,0,0,0,0\n");
    assert_eq!(walls(&parse_text(&[counting, zeros].concat()).unwrap()), "........");
    assert_eq!(walls(&parse_text(&counting.repeat(2)).unwrap()), ".#....../.#......");
    assert_eq!(walls(&parse_text("0,1,2\n1,0,0\n2,0,0").unwrap()), ".#./#../...");
}
