//! Runs a scene on any kind of map.

mod script;
mod tally;
mod trace;

use std::time::Instant;

use anyhow::{Context, Result};
use wayfare::Filter;
use wayfare::crowd::{AgentId, AgentSettings, Crowd};
use wayfare_import::Position;
use wayfare_import::scenes::Scene;

use crate::console;
use crate::maps::{Map, padded};
use crate::picture::{Figure, Film};
use crate::report::Report;
use script::Script;
use tally::Tally;
pub use trace::Trace;

/// A run ends once all have arrived, and nothing has moved or happened for this many seconds.
const CALM: f64 = 5.0;

/// A map that agents can walk on, in `D` dimensions.
pub trait Stage<const D: usize>: Map {
    /// Moves the crowd on by `dt` seconds.
    fn step(&self, crowd: &mut Crowd<D>, dt: f32) -> Result<()>;
    /// What the options forbid.
    fn filter(&self) -> Filter {
        Filter::new()
    }
    /// Fails if an agent is too wide for the map.
    fn admit(&self, _radius: f32) -> Result<()> {
        Ok(())
    }
    /// Where a point of the scene lies in the crowd's world.
    fn inward(&self, point: [f32; D]) -> [f32; D] {
        point
    }
    /// The reverse of [`inward`](Self::inward).
    fn outward(&self, point: [f32; D]) -> [f32; D] {
        point
    }
}

/// A scene that is ready to run, and what records it.
pub struct Run<'a> {
    pub scene: &'a Scene,
    /// Of each agent.
    pub settings: &'a [AgentSettings],
    pub trace: Option<&'a mut Trace>,
    pub film: Option<&'a mut Film>,
}

impl Run<'_> {
    /// Runs to the end. For a film, it leaves the map as it was.
    pub fn on<const D: usize>(mut self, stage: &mut impl Stage<D>) -> Result<Report> {
        let (scene, mut crowd) = (self.scene, Crowd::new());
        let add =
            |index| self.add(index, &mut crowd, stage).with_context(|| format!("agent {index}"));
        let ids = (0..scene.agents.len()).map(add).collect::<Result<Vec<_>>>()?;
        let (mut script, mut tally) = (Script::new::<D>(scene, &ids)?, Tally::new(&crowd));
        let (last, calm) = (scene.steps_until(scene.seconds), scene.steps_until(CALM));
        self.shoot(0, &crowd, stage, &script);
        for step in console::bar("Simulating", last as usize).wrap_iter(1..=last) {
            if script.play(step - 1, &mut crowd, stage)? {
                tally.disturb();
            }
            let start = Instant::now();
            stage.step(&mut crowd, scene.dt as f32)?;
            tally.count(start.elapsed(), &crowd);
            if let Some(trace) = &mut self.trace {
                let agents =
                    crowd.agents().map(|agent| (stage.outward(agent.position), agent.state));
                trace.add(time(step, scene), agents)?;
            }
            self.shoot(step, &crowd, stage, &script);
            if tally.calm_steps() >= calm && script.is_over() {
                break;
            }
        }
        if self.film.is_some() {
            script.strike(stage)?;
        }
        Ok(tally.report(&crowd, scene))
    }

    fn add<const D: usize>(
        &self,
        index: usize,
        crowd: &mut Crowd<D>,
        stage: &impl Stage<D>,
    ) -> Result<AgentId> {
        let (agent, settings) = (&self.scene.agents[index], &self.settings[index]);
        let place = |point: &Position| anyhow::Ok(stage.inward(point.to_array()?));
        stage.admit(settings.radius)?;
        let id = crowd.add(place(&agent.position)?, settings)?;
        crowd.set_filter(id, &stage.filter())?;
        if let Some(destination) = &agent.destination {
            crowd.set_destination(id, place(destination)?)?;
        }
        if let Some(points) = &agent.patrol {
            crowd.patrol(id, &points.iter().map(place).collect::<Result<Vec<_>>>()?)?;
        }
        Ok(id)
    }

    fn shoot<const D: usize>(
        &mut self,
        step: u64,
        crowd: &Crowd<D>,
        stage: &impl Stage<D>,
        script: &Script,
    ) {
        let Some(film) = self.film.as_deref_mut().filter(|film| film.wants(step)) else { return };
        let shown = |point| padded(stage.outward(point));
        let figures = crowd.agents().zip(self.settings).map(|(agent, settings)| {
            let ahead = |axis: usize| agent.position[axis] + agent.heading[axis] * settings.radius;
            let (position, nose) = (shown(agent.position), shown(std::array::from_fn(ahead)));
            Figure { position, nose, state: agent.state }
        });
        if step == 0 {
            let goals = crowd.agents().map(|agent| agent.destination.map(shown));
            film.set_goals(goals.collect(), D == 2);
        }
        film.add(figures.collect(), script.obstacles().cloned().collect());
    }
}

/// The seconds after so many steps, without the noise of binary fractions.
fn time(steps: u64, scene: &Scene) -> f64 {
    (steps as f64 * scene.dt * 1e9).round() / 1e9
}
