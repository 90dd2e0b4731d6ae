//! The six crowd scenes with default settings: as they are, and turned and jittered.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::audit::{Point, Run, numbers};
use crate::{Folder, shared};

/// How many turned and jittered copies of each scene are run.
const COPIES: u64 = 5;
/// How far a start may move on each axis. In the circle, neighbours have 0.88 between them.
const JITTER: f64 = 0.2;

fn read(file: &str) -> Value {
    serde_json::from_slice(&std::fs::read(shared("scenes").join(file)).unwrap()).unwrap()
}

/// Turns every `[x, y]` within a value about the origin.
fn turn(value: &mut Value, (sin, cos): (f64, f64)) {
    match (serde_json::from_value::<Point>(value.clone()), value) {
        (Ok([x, y]), point) => *point = json!([x * cos - y * sin, x * sin + y * cos]),
        (_, Value::Array(items)) => items.iter_mut().for_each(|item| turn(item, (sin, cos))),
        (_, Value::Object(fields)) => fields.values_mut().for_each(|item| turn(item, (sin, cos))),
        _ => {}
    }
}

fn disturb(scene: &mut Value, level: &mut Value, rng: &mut Rng) {
    for agent in scene["agents"].as_array_mut().unwrap() {
        let position: Point = numbers(&agent["position"]);
        agent["position"] = json!(position.map(|at| at + JITTER * (2.0 * rng.f64() - 1.0)));
    }
    let angle = libm::sincos(std::f64::consts::TAU * rng.f64());
    [scene, level].into_iter().for_each(|value| turn(value, angle));
}

/// `miss` is how far from its destination an agent may end.
fn assert_right(name: &str, miss: f64) {
    for copy in 0..=COPIES {
        let (mut scene, file) = (read(&format!("{name}.scene.json")), format!("{name}.level.json"));
        let mut level = read(&file);
        if copy > 0 {
            disturb(&mut scene, &mut level, &mut Rng::with_seed(copy));
        }
        let run = Run::of(&Folder::with(&[(&file, &level.to_string())]), &scene, "");
        let (case, limit) = (format!("{name}, copy {copy}"), scene["seconds"].as_f64().unwrap());
        assert!(run.have_all_arrived(), "{case}: {}", run.report);
        assert!(run.steps.last().unwrap().time <= limit, "{case}: it ran over its time");
        let figures = [
            ("the distance left", run.worst_miss(), miss),
            ("the overlap", run.worst_overlap(), 0.1),
            ("the depth in a wall", run.deepest_in_wall(&level), 0.01),
            ("the longest stride", run.longest_stride(), 1.25),
        ];
        for (what, figure, most) in figures {
            assert!(figure <= most, "{case}: {what} is {figure}");
        }
    }
}

#[test]
#[ignore = "needs the public test data"]
fn two_swap_places() {
    assert_right("swap", 0.01);
}

#[test]
#[ignore = "needs the public test data"]
fn a_circle_crosses_itself() {
    assert_right("circle", 0.5);
}

/// Fifty discs of radius 0.5 fill a circle of radius 4 at the least.
#[test]
#[ignore = "needs the public test data"]
fn a_group_gathers_at_one_point() {
    assert_right("gather", 6.0);
}

#[test]
#[ignore = "needs the public test data"]
fn two_groups_pass_in_a_corridor() {
    assert_right("corridor", 0.5);
}

#[test]
#[ignore = "needs the public test data"]
fn two_groups_pass_a_wide_door() {
    assert_right("wide-door", 0.5);
}

#[test]
#[ignore = "needs the public test data"]
fn two_groups_take_turns_at_a_narrow_door() {
    assert_right("narrow-door", 0.5);
}
