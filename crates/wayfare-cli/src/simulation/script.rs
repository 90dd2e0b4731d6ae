//! A scene's events, each played at its step.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use wayfare::Footprint;
use wayfare::crowd::{AgentId, Crowd};
use wayfare_import::scenes::{Action, Event, Scene};

use super::Stage;
use crate::maps::Handle;

pub struct Script<'a> {
    scene: &'a Scene,
    agents: &'a [AgentId],
    /// How many events are past.
    played: usize,
    /// The obstacles that are there, by the event that added each.
    standing: BTreeMap<usize, (Handle, Footprint<3>)>,
    named: BTreeMap<&'a str, usize>,
}

impl<'a> Script<'a> {
    /// Fails now for an event that would not suit the map.
    pub fn new<const D: usize>(scene: &'a Scene, agents: &'a [AgentId]) -> Result<Self> {
        for event in &scene.events {
            let suits = match &event.action {
                Action::AddObstacle(obstacle) => obstacle.footprint::<D>().map(drop),
                Action::Send(order) => order.destination.to_array::<D>().map(drop),
                Action::RemoveObstacle(_) => Ok(()),
            };
            suits.with_context(|| name(event))?;
        }
        Ok(Self { scene, agents, played: 0, standing: BTreeMap::new(), named: BTreeMap::new() })
    }

    pub fn is_over(&self) -> bool {
        self.played == self.scene.events.len()
    }

    pub fn obstacles(&self) -> impl Iterator<Item = &Footprint<3>> {
        self.standing.values().map(|(_, footprint)| footprint)
    }

    /// Plays the events that are due after so many steps, and tells whether there were any.
    pub fn play<const D: usize>(
        &mut self,
        steps: u64,
        crowd: &mut Crowd<D>,
        stage: &mut impl Stage<D>,
    ) -> Result<bool> {
        let (scene, before) = (self.scene, self.played);
        let is_due = |event: &&Event| scene.steps_until(event.at) <= steps;
        for event in scene.events[before..].iter().take_while(is_due) {
            self.act(&event.action, crowd, stage).with_context(|| name(event))?;
            self.played += 1;
        }
        Ok(self.played > before)
    }

    fn act<const D: usize>(
        &mut self,
        action: &'a Action,
        crowd: &mut Crowd<D>,
        stage: &mut impl Stage<D>,
    ) -> Result<()> {
        match action {
            Action::AddObstacle(obstacle) => {
                let handle = stage.add_obstacle(obstacle)?;
                self.standing.insert(self.played, (handle, obstacle.footprint()?));
                self.named.extend(obstacle.name.as_deref().map(|name| (name, self.played)));
            }
            Action::RemoveObstacle(name) => {
                let added =
                    self.named.remove(&**name).and_then(|event| self.standing.remove(&event));
                stage.remove_obstacle(added.context("there is no such obstacle")?.0)?;
            }
            Action::Send(order) => {
                let destination = stage.inward(order.destination.to_array()?);
                crowd.set_destination(self.agents[order.agent], destination)?;
            }
        }
        Ok(())
    }

    /// Takes away the obstacles that are still there.
    pub fn strike<const D: usize>(self, stage: &mut impl Stage<D>) -> Result<()> {
        self.standing.into_values().try_for_each(|(handle, _)| stage.remove_obstacle(handle))
    }
}

fn name(event: &Event) -> String {
    format!("the event at {} s", event.at)
}
