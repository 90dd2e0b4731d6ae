//! Checks a trace against its scene, with none of the library's geometry.

use serde::Deserialize;
use serde_json::Value;

use crate::Folder;

pub type Point = [f64; 2];

#[derive(Deserialize)]
pub struct Step {
    pub time: f64,
    pub positions: Vec<Vec<f64>>,
    pub states: Vec<String>,
}

/// What `simulate` printed and recorded.
pub struct Run {
    pub report: Value,
    pub steps: Vec<Step>,
    scene: Value,
}

pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()
}

pub fn numbers<T: serde::de::DeserializeOwned>(value: &Value) -> T {
    serde_json::from_value(value.clone()).unwrap()
}

impl Run {
    pub fn of(folder: &Folder, scene: &Value, options: &str) -> Self {
        std::fs::write(folder.file("scene.json"), scene.to_string()).unwrap();
        let report = folder.json(&format!("simulate scene.json --trace steps.jsonl {options}"));
        let text = folder.read("steps.jsonl");
        let steps = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        Self { report, steps, scene: scene.clone() }
    }

    fn agents(&self) -> &[Value] {
        self.scene["agents"].as_array().unwrap()
    }

    fn each(&self, key: &str, usual: f64) -> Vec<f64> {
        self.agents().iter().map(|agent| agent[key].as_f64().unwrap_or(usual)).collect()
    }

    pub fn track(&self, agent: usize) -> impl Iterator<Item = &[f64]> + Clone {
        self.steps.iter().map(move |step| &step.positions[agent][..])
    }

    pub fn end(&self, agent: usize) -> &[f64] {
        self.track(agent).last().unwrap()
    }

    pub fn have_all_arrived(&self) -> bool {
        let states = &self.steps.last().unwrap().states;
        states.iter().all(|state| state == "arrived")
            && self.report["arrived"] == self.agents().len()
    }

    /// How far the agent ends from its destination who ends furthest from it.
    pub fn worst_miss(&self) -> f64 {
        let goals = self.agents().iter().map(|agent| numbers::<Vec<f64>>(&agent["destination"]));
        goals.enumerate().map(|(agent, goal)| distance(self.end(agent), &goal)).fold(0.0, f64::max)
    }

    /// As a share of the distance at which two just touch.
    pub fn worst_overlap(&self) -> f64 {
        let radii = &self.each("radius", 0.5);
        let pairs = || (0..radii.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let overlaps = self.steps.iter().flat_map(|Step { positions, .. }| {
            pairs().map(move |(a, b)| {
                1.0 - distance(&positions[a], &positions[b]) / (radii[a] + radii[b])
            })
        });
        overlaps.fold(0.0, f64::max)
    }

    /// The longest move, as a share of what the agent's speed allows.
    pub fn longest_stride(&self) -> f64 {
        let (dt, speeds) = (self.steps[0].time, self.each("speed", 3.5));
        let longest = |(agent, speed): (usize, &f64)| {
            let start: Vec<f64> = numbers(&self.agents()[agent]["position"]);
            let before = std::iter::once(&start[..]).chain(self.track(agent));
            before.zip(self.track(agent)).map(|(a, b)| distance(a, b)).fold(0.0, f64::max)
                / (speed * dt)
        };
        speeds.iter().enumerate().map(longest).fold(0.0, f64::max)
    }

    /// How far any body reaches into the walls of a 2D level with one walkable polygon.
    pub fn deepest_in_wall(&self, level: &Value) -> f64 {
        let floor: Vec<Point> = numbers(&level["walkable"][0]);
        let obstacles: Vec<Vec<Point>> =
            numbers::<Option<_>>(&level["obstacles"]).unwrap_or_default();
        let room = |at: &[f64]| {
            let gaps = obstacles.iter().map(|obstacle| -depth(obstacle, at));
            gaps.fold(depth(&floor, at), f64::min)
        };
        let deepest = |(agent, radius): (usize, f64)| {
            self.track(agent).map(|at| radius - room(at)).fold(0.0, f64::max)
        };
        self.each("radius", 0.5).into_iter().enumerate().map(deepest).fold(0.0, f64::max)
    }
}

/// How far a point lies within a polygon; negative outside it.
pub fn depth(polygon: &[Point], at: &[f64]) -> f64 {
    let (mut nearest, mut is_inside) = (f64::MAX, false);
    for (a, b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (along, to) = ([b[0] - a[0], b[1] - a[1]], [at[0] - a[0], at[1] - a[1]]);
        let share = (to[0] * along[0] + to[1] * along[1]) / (distance(a, b) * distance(a, b));
        nearest = nearest.min(distance(&to, &along.map(|run| run * share.clamp(0.0, 1.0))));
        is_inside ^= (a[1] > at[1]) != (b[1] > at[1]) && to[0] < along[0] * to[1] / along[1];
    }
    if is_inside { nearest } else { -nearest }
}
