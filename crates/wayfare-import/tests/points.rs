//! The reader of waypoints in rows.

use wayfare_import::waypoints::parse_rows;

/// Each waypoint's name and position.
fn read(text: &str) -> Vec<(String, [f32; 2])> {
    let graph = parse_rows(text, 2).and_then(|file| file.to_graph::<2>()).expect(text);
    graph.waypoints().map(|(_, at)| (at.name.clone().unwrap_or_default(), at.position)).collect()
}

#[test]
fn every_spelling_gives_the_same_positions() {
    let spellings = [
        ("name,x,y\na,1.5,2\nb,3,4\nTotal,4.5,6\n", ["a", "b"]),
        ("1.5,2,a\n3,4,b\n4.5,6,SUM\n", ["a", "b"]),
        ("x;y\n1,5;2\n3;4\nGrand total:;6\n", ["", ""]),
        ("#,name,y,x\n1,a,2,1.5\n2,b,4,3\n", ["a", "b"]),
        ("Row,Column\n2,1.5\n4,3\n", ["", ""]),
        ("row,x,z\n1,1.5,2\n2,3,4\n", ["1", "2"]),
        ("x,y,type\n1.5,2,cover\n3,4,cover\n", ["", ""]),
        ("1,5;2;a;;\n3;4;b;;\n", ["a", "b"]),
        ("post 1,1.5,2\npost 2,3,4\n", ["post 1", "post 2"]),
        ("1.5,2,\"hall, 2; (old)\"\n3,4,12 steps\n", ["hall, 2; (old)", "12 steps"]),
        ("(1.5, 2) a\n3,4\tb # the last\n", ["a", "b"]),
    ];
    for (text, [a, b]) in spellings {
        assert_eq!(read(text), [(a.into(), [1.5, 2.0]), (b.into(), [3.0, 4.0])], "{text:?}");
    }
}

#[test]
fn a_failed_formula_is_no_comment() {
    assert_eq!(parse_rows("1,2\n#DIV/0!,4\n", 2).unwrap_err().line(), Some(2));
}
