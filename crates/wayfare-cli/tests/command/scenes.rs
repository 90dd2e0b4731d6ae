use serde_json::{Value, json};

use crate::audit::{Run, depth, distance};
use crate::tile_maps::INFINITE;
use crate::{Folder, assert_near, repository};

/// A wall at x = 10, with a door 1.2 wide at y = 2 and one 3 wide at y = 16.
pub const TWO_DOORS: &str = r#"{"walkable": [[[0, 0], [20, 0], [20, 20], [0, 20]]], "obstacles": [
  [[9.5, 0], [10.5, 0], [10.5, 1.4], [9.5, 1.4]], [[9.5, 2.6], [10.5, 2.6], [10.5, 14.5], [9.5, 14.5]],
  [[9.5, 17.5], [10.5, 17.5], [10.5, 20], [9.5, 20]]]}"#;

fn doors() -> Folder {
    Folder::with(&[("doors.json", TWO_DOORS)])
}

pub fn examples() -> Folder {
    let folder = Folder::with(&[]);
    for entry in repository().join("examples").read_dir().unwrap() {
        folder.borrow(&entry.unwrap().path());
    }
    folder
}

fn one_agent(map: &str, from: Value, to: Value) -> Value {
    json!({"map": map, "agents": [{"position": from, "destination": to}]})
}

fn through_the_doors() -> Value {
    one_agent("doors.json", json!([2, 2]), json!([18, 2]))
}

fn door_taken(run: &Run, agent: usize) -> &'static str {
    if run.track(agent).find(|at| at[0] >= 10.0).unwrap()[1] < 10.0 { "near" } else { "far" }
}

#[test]
fn a_run_ends_five_seconds_after_the_last_move_or_event_or_at_its_limit() {
    let (folder, mut scene) = (doors(), through_the_doors());
    let run = Run::of(&folder, &scene, "");
    assert!(run.have_all_arrived() && run.worst_miss() == 0.0);
    let last_move = run.steps.iter().find(|step| step.positions[0] == [18.0, 2.0]).unwrap();
    assert_near(&run.report["seconds"], last_move.time + 5.0, 0.051);
    assert_eq!((run.steps[0].time, run.steps[2].time), (0.05, 0.15));
    assert_eq!(
        (&*run.steps[9].states[0], &run.report["steps"]),
        ("moving", &json!(run.steps.len()))
    );
    assert!(run.report["step_ms_max"].as_f64() >= run.report["step_ms_mean"].as_f64());
    scene["events"] = json!([{"at": 20, "add_obstacle": {"center": [5, 15], "radius": 1}}]);
    assert_eq!(Run::of(&folder, &scene, "").report["seconds"], 25.0);
    scene["seconds"] = json!(0.3);
    let run = Run::of(&folder, &scene, "");
    assert_eq!((run.steps.len(), &run.report["arrived"]), (6, &json!(0)));
    assert!(folder.run("simulate scene.json").err.contains("1 agent had yet to arrive"));
}

#[test]
fn a_navmesh_is_baked_for_each_radius() {
    let agent =
        |y: f64, radius| json!({"position": [2, y], "destination": [18, y], "radius": radius});
    let mut scene = json!({"map": "doors.json", "agents": [agent(2.0, 0.3), agent(5.0, 1.0)]});
    let (folder, level) = (doors(), serde_json::from_str(TWO_DOORS).unwrap());
    let run = Run::of(&folder, &scene, "");
    assert_eq!([0, 1].map(|agent| door_taken(&run, agent)), ["near", "far"]);
    folder.json("bake doors.json -o doors.wayfare");
    scene["map"] = json!("doors.wayfare");
    std::fs::write(folder.file("wide.json"), scene.to_string()).unwrap();
    folder.assert_fails(
        "simulate wide.json",
        1,
        "agent 1: the radius is 1, but the map was baked for 0.5",
    );
    let many =
        (0..16).map(|index| agent(2.0 + 1.1 * f64::from(index), 0.2 + 0.02 * f64::from(index)));
    let run = Run::of(&folder, &json!({"map": "doors.json", "agents": Vec::from_iter(many)}), "");
    assert!(run.have_all_arrived() && run.deepest_in_wall(&level) < 0.01);
}

#[test]
fn events_shut_and_open_a_door_and_give_new_orders() {
    let (folder, mut scene) = (doors(), through_the_doors());
    let gate = json!({"name": "gate", "polygon": [[9, 1], [11, 1], [11, 3], [9, 3]]});
    let shuts = json!({"at": 0.5, "add_obstacle": gate});
    scene["events"] = json!([shuts]);
    assert_eq!(door_taken(&Run::of(&folder, &scene, ""), 0), "far");
    let returns = json!({"at": 12, "send": {"agent": 0, "destination": [1, 1]}});
    scene["events"] = json!([returns, {"at": 1, "remove_obstacle": "gate"}, shuts]);
    let run = Run::of(&folder, &scene, "");
    assert_eq!((door_taken(&run, 0), run.end(0)), ("near", &[1.0, 1.0][..]));
}

#[test]
fn every_kind_of_map_is_walked_round_an_obstacle_that_appears() {
    let folder = examples();
    std::fs::write(folder.file("open.txt"), "..............\n".repeat(12)).unwrap();
    folder.json("bake open.txt -o grid.wayfare");
    folder.json("bake courtyard.obj -o court.wayfare");
    let points: String =
        (0..16).map(|at| format!("{} {}\n", 1 + at % 4 * 4, 1 + at / 4 * 3)).collect();
    std::fs::write(folder.file("points.txt"), points).unwrap();
    folder.json("link points.txt --level open.txt --max-distance 5 -o graph.json");
    let flat = [json!([1, 4]), json!([13, 4]), json!([7, 4])];
    let spatial = [json!([10, 0, 12]), json!([20, 0, 12]), json!([15, 0, 12])];
    let cases = [
        ("open.txt", "", &flat),
        ("open.txt", "--moves hex", &flat),
        ("open.txt", "--navmesh", &flat),
        ("grid.wayfare", "", &flat),
        ("graph.json", "", &flat),
        ("graph.json", "--no-level", &flat),
        ("courtyard.obj", "", &spatial),
        ("court.wayfare", "", &spatial),
    ];
    for (map, options, [from, to, middle]) in cases {
        let mut scene = one_agent(map, from.clone(), to.clone());
        scene["events"] = json!([{"at": 0.5, "add_obstacle": {"center": middle, "radius": 1}}]);
        let run = Run::of(&folder, &scene, options);
        assert!(
            run.have_all_arrived() && run.worst_miss() < 0.1,
            "{map} {options}: {:?}",
            run.end(0)
        );
        let middle: Vec<f64> = crate::audit::numbers(middle);
        assert!(run.track(0).all(|at| distance(at, &middle) > 1.45), "{map} {options}");
    }
}

#[test]
fn on_a_tile_map_positions_are_the_editors_cells() {
    let folder = Folder::with(&[("a.tmx", INFINITE)]);
    let run = Run::of(&folder, &one_agent("a.tmx", json!([-3, -2]), json!([-1, -2])), "");
    assert!(run.have_all_arrived() && run.worst_miss() == 0.0);
    let wall = [[-2.5, -2.5], [-1.5, -2.5], [-1.5, -1.5], [-2.5, -1.5]];
    assert!(run.track(0).all(|at| depth(&wall, at) < -0.499));
}

#[test]
fn a_scene_has_its_own_options_which_the_command_line_overrules() {
    let folder = Folder::with(&[("ford.txt", &"..~..\n".repeat(3))]);
    let mut scene = one_agent("ford.txt", json!([0, 1]), json!([4, 1]));
    (scene["options"], scene["seconds"]) = (json!({"forbid": ["~"]}), json!(5));
    assert_eq!(Run::of(&folder, &scene, "").steps.last().unwrap().states, ["at_partial_end"]);
    assert!(Run::of(&folder, &scene, "--cost ~=2").have_all_arrived());
}

#[test]
fn the_examples_arrive_with_one_hash_on_any_number_of_threads() {
    let folder = examples();
    for name in ["plaza", "keep"] {
        let scene = serde_json::from_str(&folder.read(&format!("{name}.scene.json"))).unwrap();
        let [one, three] =
            ["--threads 1", "--threads 3"].map(|threads| Run::of(&folder, &scene, threads));
        assert!(one.have_all_arrived() && one.worst_overlap() < 0.1, "{name}");
        assert_eq!(one.report["hash"], three.report["hash"]);
    }
}

#[test]
fn the_picture_shows_the_agent_at_its_start_and_then_moving_on() {
    let folder = doors();
    let run = Run::of(&folder, &through_the_doors(), "--picture walk.gif");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let bytes = std::fs::read(folder.file("walk.gif")).unwrap();
    let frames: Vec<_> =
        options.read_info(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
    let leftmost_blue = |frame: &gif::Frame| {
        let pixels = frame.buffer.chunks(4).enumerate();
        let blue = pixels.filter(|(_, pixel)| *pixel == [0x1f, 0x77, 0xd0, 255]);
        blue.map(|(at, _)| at % usize::from(frame.width)).min().unwrap() + usize::from(frame.left)
    };
    assert!(leftmost_blue(&frames[20]) + 200 < leftmost_blue(&frames[70]));
    assert!(frames.len() < run.steps.len() - 80 && bytes.len() < 200_000);
}

#[test]
fn mistakes_are_named_and_leave_no_file() {
    let folder = doors();
    let agent = r#"{"position": [2, 2]}"#;
    let with_event = |event| format!(r#""agents": [{agent}], "events": [{event}]"#);
    let cases = [
        (r#""agents": [{"position": [2, 2], "sped": 1}]"#.to_owned(), "unknown field `sped`"),
        (r#""agents": [], "evnets": []"#.into(), "unknown field `evnets`"),
        (r#""agents": [], "options": {"raduis": 1}"#.into(), "no option \"raduis\""),
        (r#""agents": [], "dt": 0"#.into(), "\"dt\" is 0"),
        (r#""agents": [], "seconds": 1e30"#.into(), "from 0 to 500000"),
        (r#""agents": [{"position": [2, 0, 2]}]"#.into(), "agent 0: [2.0, 0.0, 2.0] has 3 numbers"),
        (r#""agents": [{"position": [1e39, 2]}]"#.into(), "line 1"),
        (r#""agents": [{"position": [2, 2], "radius": -1}]"#.into(), "agent 0: the agent's radius"),
        (with_event(r#"{"at": 1, "remove_obstacle": "x"}"#), "no obstacle \"x\""),
        (with_event(r#"{"at": 1}"#), "exactly one of"),
        (with_event(r#"{"at": 1, "send": {"agent": 1, "destination": [1, 1]}}"#), "no agent 1"),
        (with_event(r#"{"at": 99, "add_obstacle": {"center": [1, 1, 1], "radius": 1}}"#), "is 2D"),
    ];
    for (keys, cause) in cases {
        std::fs::write(folder.file("bad.json"), format!(r#"{{"map": "doors.json", {keys}}}"#))
            .unwrap();
        for words in ["bad.json", cause] {
            folder.assert_fails("simulate bad.json --trace steps.jsonl", 1, words);
        }
    }
    assert_eq!(folder.file("").read_dir().unwrap().count(), 2);
    Run::of(&folder, &through_the_doors(), "");
    folder.assert_fails("simulate scene.json --trace doors.json", 1, "is an input");
    folder.assert_fails("simulate scene.json --trace scene.json", 1, "is an input");
    folder.assert_fails("simulate scene.json --picture a.png", 2, "must end in .gif");
    folder.assert_fails("info scene.json", 1, "is a scene");
}

#[cfg(unix)]
#[test]
fn a_trace_can_go_down_a_pipe() {
    let folder = doors();
    let run = Run::of(&folder, &through_the_doors(), "");
    assert_eq!(
        folder.json_lines("simulate scene.json --trace /dev/stdout").len(),
        run.steps.len() + 1
    );
}

#[test]
fn a_level_is_baked_for_the_height_of_its_agents() {
    // A floor, and a lid 2.5 above the middle of it.
    let level = "v 0 0 0\nv 0 0 4\nv 20 0 4\nv 20 0 0\nf 1 2 3 4\n\
                 v 8 2.5 -1\nv 8 2.5 5\nv 12 2.5 5\nv 12 2.5 -1\nf 5 6 7 8\n";
    for (height, arrived) in [(2, 1), (3, 0)] {
        let agent = json!({"position": [2, 0, 2], "destination": [18, 0, 2], "height": height});
        let scene = json!({"map": "a.obj", "seconds": 10, "agents": [agent]}).to_string();
        let folder = Folder::with(&[("a.obj", level), ("a.json", &scene)]);
        assert_eq!(folder.json("simulate a.json")["arrived"], arrived, "{height}");
    }
}

#[test]
fn agents_on_waypoints_keep_their_radius_from_the_walls_of_a_level() {
    let corridor = r#"{"walkable": [[[0, 0], [20, 0], [20, 2.4], [0, 2.4]]]}"#;
    let agent = |from: f32, to: f32| json!({"position": [from, 0.6], "destination": [to, 0.3]});
    let agents = [agent(1.0, 17.0), agent(3.0, 19.0), agent(19.0, 3.0), agent(17.0, 1.0)];
    let scene = json!({"map": "graph.json", "agents": agents}).to_string();
    let points = "1 0.6\n10 0.6\n19 0.6\n";
    let folder = Folder::with(&[("a.json", corridor), ("points.txt", points), ("s.json", &scene)]);
    folder.json("link points.txt --level a.json --max-distance 10 -o graph.json");
    assert_eq!(folder.json("simulate s.json --trace steps")["arrived"], 4);
    for line in folder.read("steps").lines() {
        let step: serde_json::Value = serde_json::from_str(line).unwrap();
        step["positions"]
            .as_array()
            .unwrap()
            .iter()
            .for_each(|at| crate::assert_near(&at[1], 1.2, 0.71));
    }
}

#[test]
fn a_scene_may_write_its_options_short() {
    let folder = Folder::with(&[("ford.txt", &"..~..\n".repeat(3))]);
    let mut scene = one_agent("ford.txt", json!([0, 1]), json!([4, 1]));
    scene["seconds"] = json!(5);
    for (options, arrives) in [
        (json!({"moves": 4, "forbid": "~"}), false),
        (json!({"cost": {"~": 2}}), true),
        (json!({"cost": [["~", 2]]}), true),
    ] {
        scene["options"] = options;
        assert_eq!(Run::of(&folder, &scene, "").have_all_arrived(), arrives, "{scene}");
    }
    for (options, cause) in [
        (json!({"moves": 5}), "\"moves\": unknown variant `5`"),
        (json!({"scale": "big"}), "\"scale\": invalid type"),
    ] {
        scene["options"] = options;
        std::fs::write(folder.file("bad.json"), scene.to_string()).unwrap();
        folder.assert_fails("simulate bad.json", 1, cause);
    }
}

#[test]
fn a_tall_agent_does_not_keep_a_short_one_from_under_a_gallery() {
    let scene = json!({"map": "courtyard.obj", "agents": [
        {"position": [9, 0, 18], "destination": [10, 0, 2], "height": 1.8},
        {"position": [25, 0, 18], "destination": [25, 0, 15], "height": 3.5},
        {"position": [25, 0, 16], "destination": [25, 0, 18], "height": 0.1}]});
    let run = Run::of(&examples(), &scene, "--step 0.4");
    assert!(run.have_all_arrived() && run.track(0).all(|at| at[1] < 1.0));
}

#[test]
fn no_output_takes_the_place_of_another() {
    let scene = through_the_doors().to_string();
    let folder = Folder::with(&[("doors.json", TWO_DOORS), ("s.json", &scene), ("log", "kept\n")]);
    folder.assert_fails("simulate s.json --trace ./a.gif --picture a.gif", 1, "one file");
    if cfg!(unix) {
        let log = std::fs::File::options().append(true).open(folder.file("log")).unwrap();
        let mut command = folder.command("simulate s.json --trace /dev/stdout --json");
        assert!(command.stdout(log).status().unwrap().success());
        let log = folder.read("log");
        assert!(log.starts_with("kept\n{\"time\"") && log.contains("\"hash\""));
    }
}
