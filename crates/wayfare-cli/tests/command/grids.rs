use std::f64::consts::SQRT_2;

use serde_json::json;
use wayfare::Sight;
use wayfare::grid::{Grid, GridQuery, HexLayout, Moves, WALL};

use crate::audit::numbers;
use crate::{Folder, assert_near, repository};

const POND: &str = ".....\n.~~~.\n.....\n";

#[test]
fn a_path_lists_every_cell() {
    let folder = Folder::with(&[("a.txt", ".#.\n...\n")]);
    let points = [[0, 0], [0, 1], [1, 1], [2, 1], [2, 0]];
    let expected = json!({"status": "complete", "cost": 4.0, "length": 4.0, "points": points});
    assert_eq!(folder.json("path a.txt --from 0,0 --to 2,0"), expected);
    let words = folder.run("path a.txt --from 0,0 --to 2,0");
    assert_eq!(words.out, "complete: cost 4, length 4, 5 points\n0,0 0,1 1,1 2,1 2,0\n");
    assert_eq!(words.err, "");
}

#[test]
fn each_kind_of_move_has_its_own_distance() {
    let folder = Folder::with(&[("open.csv", "0,0\n0,0\n"), ("corner.txt", ".#\n..\n")]);
    let cost = |line: &str| folder.json(&format!("path {line} --from 0,0 --to 1,1"))["cost"].take();
    assert_near(&cost("open.csv"), SQRT_2, 1e-6);
    assert_near(&cost("corner.txt"), 2.0, 0.0);
    assert_near(&cost("corner.txt --moves 8-cut-corners"), SQRT_2, 1e-6);
    let steps = [("4", 2), ("hex", 2), ("hex-even-rows", 1)];
    for (moves, steps) in steps.into_iter().chain([("hex-odd-columns", 2), ("hex-even-columns", 1)])
    {
        assert_near(&cost(&format!("open.csv --moves {moves}")), steps.into(), 1e-6);
    }
}

#[test]
fn terrain_is_priced_and_forbidden() {
    let folder = Folder::with(&[("pond.txt", POND)]);
    let path = |options| folder.json(&format!("path pond.txt --from 0,1 --to 4,1 {options}"));
    assert_near(&path("")["cost"], 4.0, 1e-6);
    assert_near(&path("--cost ~=0.5")["cost"], 2.5, 1e-6);
    assert_near(&path("--cost ~=0.5")["length"], 4.0, 1e-6);
    assert_near(&path("--cost ~=5")["cost"], 2.0 + 2.0 * SQRT_2, 1e-6);
    assert_near(&path("--forbid ~")["cost"], 6.0, 1e-6);
}

#[test]
fn assumptions_and_likely_mistakes_are_pointed_out() {
    let folder = Folder::with(&[("pond.txt", POND)]);
    assert!(folder.run("info pond.txt").err.contains("\"~\" taken as floor"));
    assert_eq!(folder.run("info pond.txt --cost ~=2").err, "");
    let typo = folder.run("info pond.txt --cost ~=2 --cost w=2");
    assert_eq!(typo.status, 0);
    assert!(typo.err.starts_with("warning: --cost: the map has no terrain \"w\""), "{}", typo.err);
}

#[test]
fn the_named_algorithms_agree() {
    let folder = Folder::with(&[]);
    let map = folder.borrow(&repository().join("examples/keep.txt"));
    let line = format!("path {map} --from 3,20 --to 39,8 --cost ~=9 --cost f=3");
    let cost = |options| folder.json(&format!("{line} {options}"))["cost"].take();
    let cheapest = cost("--algorithm dijkstra").as_f64().unwrap();
    assert_near(&cost(""), cheapest, 1e-4);
    assert_near(&cost("--algorithm a-star"), cheapest, 1e-4);
    assert_near(&cost("--within 1.5"), 1.25 * cheapest, 0.25 * cheapest + 1e-4);
}

#[test]
fn smoothing_leaves_the_corners() {
    let folder = Folder::with(&[("a.txt", &".....\n".repeat(4))]);
    let path = folder.json("path a.txt --from 0,0 --to 4,3 --smooth");
    assert_eq!(path["points"], json!([[0, 0], [4, 3]]));
    assert_near(&path["length"], 5.0, 1e-6);
}

#[test]
fn a_wide_unit_does_not_fit_a_narrow_door() {
    let room = "....#....\n....#....\n.........\n....#....\n....#....\n";
    let folder = Folder::with(&[("a.txt", room)]);
    assert_eq!(folder.json("path a.txt --from 1,2 --to 7,2")["status"], "complete");
    assert_eq!(folder.json("path a.txt --from 1,2 --to 7,2 --width 2")["status"], "partial");
}

#[test]
fn a_partial_path_is_an_answer() {
    let folder = Folder::with(&[("a.txt", "..#.\n")]);
    for goal in ["2,0", "3,0"] {
        let path = folder.json(&format!("path a.txt --from 0,0 --to {goal}"));
        assert_eq!(
            (&path["status"], &path["points"]),
            (&json!("partial"), &json!([[0, 0], [1, 0]]))
        );
    }
}

#[test]
fn info_counts_cells_and_islands() {
    let info = Folder::with(&[("a.txt", "..#.\n.~#.\n")]).json("info a.txt --cost ~=0.1");
    let counts = ["width", "height", "passable_cells", "islands"].map(|key| info[key].clone());
    assert_eq!(counts, [4, 2, 6, 2]);
    assert_eq!(info["terrain"][2], json!({"name": "~", "cost": 0.1, "cells": 1}));
}

#[test]
fn bad_input_exits_with_1() {
    let folder =
        Folder::with(&[("a.txt", ".#~\n"), ("ragged.txt", "...\n..\n...\n"), ("a.doc", "")]);
    folder.assert_fails("info missing.txt", 1, "missing.txt");
    folder.assert_fails("info ragged.txt", 1, "ragged.txt, line 2");
    folder.assert_fails("info a.doc", 1, ".doc is no map format");
    folder.assert_fails("path a.txt --from 1,0 --to 0,0", 1, "wall");
    folder.assert_fails("path a.txt --from -1,0 --to 0,0", 1, "start");
    folder.assert_fails("path a.txt --from 0,0 --to 9,0", 1, "goal");
    folder.assert_fails("path a.txt --from 0.5,0 --to 0,0", 1, "whole numbers");
    folder.assert_fails("path a.txt --from 0,0,0 --to 0,0", 1, "--from has 3 numbers");
    folder.assert_fails("path a.txt --from 0,0 --to 0,0 --within 0.5", 1, "--within");
    for cost in ["0", "-1", "NaN", "inf"] {
        folder.assert_fails(&format!("info a.txt --cost ~={cost}"), 1, &format!("--cost ~={cost}"));
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    let folder = Folder::with(&[]);
    folder.assert_fails("", 2, "Usage");
    folder.assert_fails("path a.txt", 2, "--from");
    folder.assert_fails("path a.txt --from 0,0", 2, "--to");
    folder.assert_fails("path a.txt --from 0 --to 1,1", 2, "X,Y");
    folder.assert_fails("path a.txt --from 0,0 --to 1,1 --queries q.txt", 2, "--queries");
    folder.assert_fails("info a.txt --moves 6", 2, "hex");
    folder.assert_fails("info a.txt --cost 5", 2, "KIND=COST");
    folder.assert_fails("draw a.txt -o a.jpg", 2, ".png or .svg");
}

#[test]
fn hexes_become_a_navmesh_with_their_costs() {
    let folder = Folder::with(&[("a.txt", "~.f.\n####\n")]);
    let path = folder.json("path a.txt --moves hex --navmesh --cost ~=3 --from 0,0 --to 3,0");
    assert_eq!(path["status"], "complete");
    crate::assert_near(&path["cost"], 4.0, 0.01);
}

/// Where a point in columns and rows lies. The shift of hexes changes evenly from line to line.
fn in_plane(moves: Moves, [x, y]: [f32; 2]) -> [f32; 2] {
    let [low, high] = [f32::floor, f32::ceil].map(|round| [x, y].map(|at| round(at) as i32));
    let between = |[a, b]: [[f32; 2]; 2], share: f32| [0, 1].map(|i| a[i] + (b[i] - a[i]) * share);
    let row = |row| between([low[0], high[0]].map(|x| moves.center([x, row])), x - x.floor());
    between([low[1], high[1]].map(row), y - y.floor())
}

#[test]
fn a_smoothed_line_keeps_the_radius_from_walls() {
    let mut rng = fastrand::Rng::with_seed(1);
    let hexes = [("hex", HexLayout::OddRows), ("hex-even-columns", HexLayout::EvenColumns)];
    let hexes = hexes.map(|(name, layout)| (name, Moves::Hex(layout)));
    for (name, moves) in [("8", Moves::Eight), hexes[0], hexes[1]] {
        let (mut grid, mut rows) = (Grid::new(48, 48, moves).unwrap(), vec![["."; 48]; 48]);
        for [x, y] in (0..30).map(|_| [rng.usize(..48), rng.usize(..48)]) {
            grid.set_kind([x as i32, y as i32], WALL).unwrap();
            rows[y][x] = "#";
        }
        let level: String = rows.iter().map(|row| row.concat() + "\n").collect();
        let query = |_| [(); 4].map(|()| rng.u8(..48).to_string()).join(" ") + "\n";
        let queries: String = (0..100).map(query).collect();
        let folder = Folder::with(&[("a.txt", &level), ("q.txt", &queries)]);
        for radius in [0.55, 0.6, 0.9, 1.0, 1.3, 1.6, 2.0] {
            let sight = grid.sight(radius, &GridQuery::default()).unwrap();
            let line =
                format!("path a.txt --queries q.txt --smooth --moves {name} --radius {radius}");
            let mut legs = 0;
            for path in folder.json_lines(&line).iter().filter(|path| path["status"] != "invalid") {
                for leg in numbers::<Vec<[f32; 2]>>(&path["points"]).windows(2) {
                    let [from, to] = [leg[0], leg[1]].map(|at| in_plane(moves, at));
                    assert!(sight.is_clear(from, to), "{line}: {leg:?}");
                    legs += 1;
                }
            }
            assert!(legs > 30, "{line}: {legs}");
        }
    }
}
