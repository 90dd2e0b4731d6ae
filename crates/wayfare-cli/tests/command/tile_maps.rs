use serde_json::json;

use crate::{Folder, Outcome, assert_near, shared};

pub const INFINITE: &str = r#"<map orientation="orthogonal" infinite="1" tilewidth="8" tileheight="8">
  <layer name="Ground"><data encoding="csv"><chunk x="-3" y="-2" width="3" height="2">1,1,1,1,1,1</chunk></data></layer>
  <layer name="Walls"><data encoding="csv"><chunk x="-3" y="-2" width="3" height="2">0,2,0,0,0,0</chunk></data></layer>
</map>"#;

#[test]
fn cells_are_numbered_as_in_the_editor() {
    let folder = Folder::with(&[("a.tmx", INFINITE)]);
    let path = folder.json("path a.tmx --from -3,-2 --to -1,-2");
    assert_eq!(path["points"], json!([[-3, -2], [-3, -1], [-2, -1], [-1, -1], [-1, -2]]));
    folder.assert_fails("path a.tmx --from -2,-2 --to -1,-2", 1, "the start (-2, -2) is in a wall");
    folder.assert_fails("path a.tmx --from -3,-2 --to 0,0", 1, "the goal (0, 0) is off the map");
}

#[test]
fn the_command_says_what_it_took_for_walls_or_asks() {
    let folder =
        Folder::with(&[("a.tmx", INFINITE), ("b.tmx", &INFINITE.replace("Walls", "Rocks"))]);
    assert_eq!(folder.run("info a.tmx").err, "note: a.tmx: the walls are layer:Walls (1 tile)\n");
    folder.assert_fails("info b.tmx", 1, "--walls layer:Rocks");
    assert_eq!(folder.json("info b.tmx --walls layer:Rocks")["passable_cells"], 5);
}

/// Maps that mark their walls plainly, with their open cells as counted by another program.
const PLAIN: [(&str, u64); 8] = [
    ("manaworld/maps/001-1.tmx", 4736),
    ("manaworld/maps/009-2.tmx", 1373),
    ("tuxemon/maps/taba_town.tmx", 2557),
    ("tuxemon/maps/buddha_mountain.tmx", 9211),
    ("phaser-navmesh/demo/tilemaps/map.json", 780),
    ("phaser-navmesh/demo/tilemaps/map.tmx", 780),
    ("tuxemon-town.json", 909),
    ("Typical_2D_platformer_example.ldtk", 477),
];

#[test]
#[ignore = "needs the public test data"]
fn every_shared_map_loads_as_it_is_or_with_the_first_option_offered() {
    let folder = Folder::with(&[]);
    let list = std::fs::read_to_string(shared("WALLS.tsv")).unwrap();
    let mut counted = 0;
    for (name, walls) in list.lines().skip(1).filter_map(|row| row.split_once('\t')) {
        let info = |options: &[&str]| {
            Outcome::of(folder.command("info --json").arg(shared(name)).args(options))
        };
        let mut outcome = info(&[]);
        if outcome.status != 0 {
            assert!(
                walls.starts_with("no") || walls.starts_with("objects only"),
                "{}",
                outcome.err
            );
            let offer = outcome.err.lines().find_map(|line| line.strip_prefix("  --walls "));
            let selector = offer.unwrap().split("  ").next().unwrap();
            outcome = info(&["--walls", selector.trim_matches('"')]);
        }
        let open = outcome.json_lines()[0]["passable_cells"].take();
        if let Some((_, expected)) = PLAIN.iter().find(|(end, _)| name.ends_with(end)) {
            assert_eq!(open, *expected, "{name}");
            counted += 1;
        }
    }
    assert_eq!(counted, PLAIN.len());
}

#[test]
fn as_a_navmesh_objects_keep_their_outlines() {
    let map = r#"<map orientation="orthogonal" width="10" height="10" tilewidth="16" tileheight="16">
      <objectgroup name="Collision"><object x="70"><polygon points="0,0 20,0 10,43"/></object>
      <object x="120" y="160"><polyline points="0,0 0,-121"/></object></objectgroup></map>"#;
    let folder = Folder::with(&[("a.tmx", map)]);
    let path = folder.json("path a.tmx --navmesh --radius 0 --from 10,10 --to 150,100");
    assert_eq!(path["points"][1], json!([80.0, 43.0]));
    assert_near(&path["points"][2][0], 120.0, 1e-3);
    assert_near(&path["points"][2][1], 39.0, 1e-3);
    assert_eq!(folder.json("info a.tmx --navmesh")["radius"], 4.0);
}

#[test]
fn a_corridor_between_two_lines_stays_open() {
    let map = r#"<map orientation="orthogonal" width="3" height="3" tilewidth="10" tileheight="10">
      <objectgroup name="Collision"><object><polyline points="10,0 10,20"/></object>
      <object><polyline points="20,10 20,30"/></object></objectgroup></map>"#;
    let folder = Folder::with(&[("a.tmx", map)]);
    let winding = [[0, 0], [0, 1], [0, 2], [1, 2], [1, 1], [1, 0], [2, 0], [2, 1], [2, 2]];
    assert_eq!(folder.json("path a.tmx --from 0,0 --to 2,2")["points"], json!(winding));
    assert_eq!(folder.json("info a.tmx")["islands"], 1);
    crate::saved::assert_survives_baking(&folder, "a.tmx", "--from 0,0 --to 2,2");
    let bends = json!([[0, 0], [0, 2], [1, 2], [1, 0], [2, 0], [2, 2]]);
    assert_eq!(folder.json("path a.tmx --from 0,0 --to 2,2 --smooth")["points"], bends);
    assert_eq!(folder.run("export a.tmx -o a.obj").status, 0);
    let round = folder.json("path a.obj --radius 0.1 --from 0,0,0 --to 2,0,2");
    assert!(round["length"].as_f64().unwrap() > 4.0, "{round}");
}

#[test]
fn an_export_lies_where_the_editors_cells_do() {
    let folder = Folder::with(&[("a.tmx", INFINITE)]);
    assert_eq!(folder.run("export a.tmx -o a.obj").status, 0);
    assert!(folder.read("a.obj").contains("v -3.5 0 -2.5\n"));
}

#[test]
fn an_option_without_effect_is_pointed_out() {
    let folder = Folder::with(&[("a.tmx", INFINITE)]);
    let path = "path a.tmx --navmesh --from -20,-4 --to -4,-4";
    let outcome = folder.run(&format!("{path} --world --moves 4 --explored --picture a.svg"));
    for option in ["--world", "--moves", "--explored"] {
        assert!(outcome.err.contains(&format!("{option} has no effect")), "{}", outcome.err);
    }
    for line in [&format!("{path} --crop 0,0,1,1"), "simulate a.json --picture-size 99"] {
        folder.assert_fails(line, 2, "--picture <FILE>");
    }
}
