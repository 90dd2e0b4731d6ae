//! Scenes as JSON: a map, the agents that walk on it, and what happens meanwhile.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};
use wayfare::crowd::{AgentSettings, WhenIdle};

use crate::obstacles::Obstacle;
use crate::{Error, Position, Result, text};

/// The most agents in a scene.
const MAX_AGENTS: usize = 1_000_000;
/// The most steps that a scene may last.
const MAX_STEPS: u64 = 10_000_000;
/// The range of a step's length, in seconds.
const STEP_LENGTHS: RangeInclusive<f64> = 1e-4..=10.0;

/// A scene. Unknown keys are refused: a misspelt one would otherwise change the run in silence.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scene: {\"map\", \"agents\", ...}")]
pub struct Scene {
    /// The map's file, relative to the folder of the scene's.
    pub map: String,
    /// The command's options that shape the map, by their names without dashes in front.
    #[serde(default)]
    pub options: Map<String, Value>,
    /// The length of a step, in seconds.
    #[serde(default = "usual_step")]
    pub dt: f64,
    /// The time limit.
    #[serde(default = "usual_limit")]
    pub seconds: f64,
    /// In the order of the file.
    pub agents: Vec<Agent>,
    /// In the order of their times, and at one time in that of the file.
    #[serde(default)]
    pub events: Vec<Event>,
}

fn usual_step() -> f64 {
    0.05
}

fn usual_limit() -> f64 {
    60.0
}

/// An agent, with those of the [`AgentSettings`] that its file gives.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an agent: {\"position\", \"destination\", ...}")]
pub struct Agent {
    /// Where it starts.
    pub position: Position,
    /// Where it is sent at the start.
    pub destination: Option<Position>,
    /// The points that it goes round, in place of a destination.
    pub patrol: Option<Vec<Position>>,
    radius: Option<f32>,
    height: Option<f32>,
    speed: Option<f32>,
    acceleration: Option<f32>,
    turning_rate: Option<f32>,
    stopping_distance: Option<f32>,
    brakes: Option<bool>,
    priority: Option<u8>,
    when_idle: Option<Idling>,
    avoids: Option<bool>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Idling {
    Yield,
    Hold,
}

impl Agent {
    /// Its settings, with the `usual` ones for all that its file leaves out.
    pub fn settings(&self, usual: &AgentSettings) -> AgentSettings {
        let when_idle = self.when_idle.map(|idling| match idling {
            Idling::Yield => WhenIdle::Yield,
            Idling::Hold => WhenIdle::Hold,
        });
        AgentSettings {
            radius: self.radius.unwrap_or(usual.radius),
            height: self.height.unwrap_or(usual.height),
            speed: self.speed.unwrap_or(usual.speed),
            acceleration: self.acceleration.or(usual.acceleration),
            turning_rate: self.turning_rate.unwrap_or(usual.turning_rate),
            stopping_distance: self.stopping_distance.unwrap_or(usual.stopping_distance),
            brakes: self.brakes.unwrap_or(usual.brakes),
            priority: self.priority.unwrap_or(usual.priority),
            when_idle: when_idle.unwrap_or(usual.when_idle),
            avoids: self.avoids.unwrap_or(usual.avoids),
            ..*usual
        }
    }
}

/// Something that happens during a scene.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Entry")]
pub struct Event {
    /// When, in seconds from the start.
    pub at: f64,
    /// What.
    pub action: Action,
}

/// What can happen.
#[derive(Clone, Debug)]
pub enum Action {
    /// An obstacle appears. No other that is there has its name.
    AddObstacle(Obstacle),
    /// The obstacle of this name, which is there, goes.
    RemoveObstacle(String),
    /// An agent gets a new destination.
    Send(Order),
}

/// A new destination for one agent.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an order: {\"agent\", \"destination\"}")]
pub struct Order {
    /// Its index among the scene's agents.
    pub agent: usize,
    /// Where to.
    pub destination: Position,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an event: {\"at\", \"add_obstacle\"} or the like")]
struct Entry {
    at: f64,
    add_obstacle: Option<Obstacle>,
    remove_obstacle: Option<String>,
    send: Option<Order>,
}

impl TryFrom<Entry> for Event {
    type Error = String;

    fn try_from(entry: Entry) -> std::result::Result<Self, String> {
        let Entry { at, add_obstacle, remove_obstacle, send } = entry;
        let action = match (add_obstacle, remove_obstacle, send) {
            _ if at < 0.0 => return Err(format!("\"at\" is {at}; it must be 0 or more")),
            (Some(obstacle), None, None) => Action::AddObstacle(obstacle),
            (None, Some(name), None) => Action::RemoveObstacle(name),
            (None, None, Some(order)) => Action::Send(order),
            _ => {
                let keys = "\"add_obstacle\", \"remove_obstacle\" and \"send\"";
                return Err(format!("an event needs exactly one of {keys}"));
            }
        };
        Ok(Self { at: at + 0.0, action })
    }
}

impl Scene {
    /// How many steps lead up to a time. The last may end just after it.
    pub fn steps_until(&self, time: f64) -> u64 {
        // Neither number is exact in binary, and 0.3 / 0.1 must be 3.
        (time / self.dt - 1e-6).ceil() as u64
    }

    fn check(&self) -> std::result::Result<(), String> {
        let Self { dt, seconds, agents, .. } = self;
        if !STEP_LENGTHS.contains(dt) {
            let (least, most) = STEP_LENGTHS.into_inner();
            return Err(format!("\"dt\" is {dt}; a step must last from {least} to {most} seconds"));
        }
        if *seconds < 0.0 || self.steps_until(*seconds) > MAX_STEPS {
            let most = MAX_STEPS as f64 * dt;
            return Err(format!(
                "\"seconds\" is {seconds:e}; with this \"dt\" it must be from 0 to {most}"
            ));
        }
        if agents.len() > MAX_AGENTS {
            return Err(format!("there are {} agents; the most is {MAX_AGENTS}", agents.len()));
        }
        match agents.iter().position(|agent| agent.destination.is_some() && agent.patrol.is_some())
        {
            Some(index) => Err(format!("agent {index} has both a destination and a patrol")),
            None => self.check_events(),
        }
    }

    fn check_events(&self) -> std::result::Result<(), String> {
        let mut present = BTreeSet::new();
        for Event { at, action } in &self.events {
            let cause = match action {
                Action::AddObstacle(Obstacle { name: Some(name), .. }) if !present.insert(name) => {
                    format!("there already is an obstacle {}", text::quote(name))
                }
                Action::RemoveObstacle(name) if !present.remove(name) => {
                    format!(
                        "there is no obstacle {} at that time that an event has added",
                        text::quote(name)
                    )
                }
                Action::Send(Order { agent, .. }) if *agent >= self.agents.len() => {
                    format!("there is no agent {agent}; they count from 0")
                }
                _ => continue,
            };
            return Err(format!("the event at {at} s: {cause}"));
        }
        Ok(())
    }
}

/// Reads a scene from a file.
pub fn read(file: &Path) -> Result<Scene> {
    text::parse_file(file, parse)
}

/// Reads a scene.
pub fn parse(text: &str) -> Result<Scene> {
    if text::opening(text)[0].is_some_and(|first| first != '{') {
        return Err(Error::new(
            r#"a scene is JSON that names its map: {"map": ..., "agents": [...]}"#,
        ));
    }
    let mut scene: Scene = serde_json::from_str(text)?;
    scene.events.sort_by(|a, b| a.at.total_cmp(&b.at));
    scene.check().map_err(Error::new)?;
    Ok(scene)
}
