use wayfare_import::queries::parse;

#[test]
fn every_spelling_of_a_query_gives_the_same_points() {
    let spellings = [
        "1.5 2 -3 4",
        "# from, to\r\n\r\n1.5,2,-3,4,anything at all # more\r\n",
        "1.5,2 -3,4 7.25",
        "(1.5, 2) (-3, 4)",
        "Queries for level 2\nfrom_x;from_y;to_x;to_y\n;;;\n1,5;2;-3;4",
        "\"1.5\"\t\"2\"\t\"-3\"\t\"4e0\"",
        "to_y,to_x,note,from_y,from_x\n4,-3,\"a, b\",2,1.5",
        "sx,sy,gx,gy\n(m),(m),(m),(m)\n1.5,2,-3,4",
        "agent,goal_pos_x,goal_pos_y,start_pos_x,start_pos_y\n0,-3,4,1.5,2",
        "query,x1,y1,x2,y2,dx,dy\n0,1.5,2,-3,4,-4.5,2",
        ";x1;x2;y1;y2\n0;1,5;-3;2;4",
        "id StartX StartZ GoalX GoalZ\n7 1.5 2 -3 4",
        "version 1\n0\tmaps/a.map\t9\t9\t1.5\t2\t-3\t4\t7",
        "Version 1.0\n0 my first.map 9 9 1.5 2 -3 4 7",
        "0 a.map 9 9 1.5 2 -3 4 7",
        "version 1\n0\tlevel 2\t9\t9\t1.5\t2\t-3\t4\t7",
        "version 1\n0\tcave #2 (1).map\t9\t9\t1.5\t2\t-3\t4\t7",
        "#,from_x,from_y,to_x,to_y\n9,1.5,2,-3,4",
        "#,,,\n#, a comment\n1.5,2,-3,4",
        "start_row,start_col,goal_row,goal_col\n2,1.5,4,-3",
        "name,x1,y1,x2,y2\nfirst,1.5,2,-3,4\nTotal,1.5,2,-3,4\n",
    ];
    for text in spellings {
        let rows = parse(text, 2).unwrap().rows;
        assert_eq!(rows.len(), 1, "{text:?}");
        assert_eq!(rows[0].ends, Ok([[1.5, 2.0, 0.0], [-3.0, 4.0, 0.0]]), "{text:?}");
    }
}

#[test]
fn points_in_space_take_six_numbers() {
    let rows = parse("1 2 3 4 5 6 7\n1 2 3 4 5", 3).unwrap().rows;
    assert_eq!(rows[0].ends, Ok([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]));
    assert!(rows[1].ends.as_ref().unwrap_err().contains("6 numbers"));
}

#[test]
fn a_bad_row_keeps_its_place_and_says_why() {
    let text = "x 0 1 1\n0 0 1 1\n\nnonsense\n0,,1,1,1\n0 0 nan 1\n1,5 2,5 3,5 4,5\n0 0 1 1";
    let rows = parse(text, 2).unwrap().rows;
    let outcomes: Vec<_> = rows.iter().map(|row| (row.line, row.ends.is_ok())).collect();
    let expected = [1, 2, 4, 5, 6, 7, 8].map(|line| (line, line == 2 || line == 8));
    assert_eq!(outcomes, expected);
    assert!(rows[5].ends.as_ref().unwrap_err().contains("decimal"));
}

#[test]
fn a_file_of_words_is_an_error() {
    assert_eq!(parse("\ndear reader\n", 2).unwrap_err().line(), Some(2));
}

#[test]
fn columns_in_space_are_not_taken_for_a_plane() {
    let error = parse("sx,sy,sz,gx,gy,gz\n1,2,3,4,5,6", 2).unwrap_err();
    assert!(error.to_string().contains("3D, but the map is 2D"));
}

#[test]
fn an_id_is_not_taken_for_a_coordinate() {
    let error = parse("id,from,to\n9,\"1,1\",\"2,2\"", 2).unwrap_err();
    assert!(error.to_string().contains("line 1: the start is not in the first column"), "{error}");
    assert!(parse(",start,goal\n0,\"(1, 2)\",\"(5, 0)\"", 2).is_err());
}
