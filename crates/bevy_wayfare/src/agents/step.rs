//! Steps each crowd on its map.

use super::Crowds;
use crate::{NavCrowd, NavSight, events::Reports, map::AnyMapReadOnly};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_time::Time;
use wayfare::{
    Result, Walkable,
    crowd::{AgentId, Crowd},
    save::MapRef,
    waypoints::Graph,
};

/// An agent's wish for a slot round a target.
pub(super) struct Ring<const D: usize> {
    pub map: Entity,
    pub target: Entity,
    pub distance: f32,
    pub center: [f32; D],
    pub agent: AgentId,
}

impl<const D: usize> Ring<D> {
    fn group(&self) -> (Entity, Entity, u32) {
        (self.map, self.target, self.distance.to_bits())
    }
}

pub(super) struct Step<'a, const D: usize> {
    seconds: f32,
    /// Those of a group are together.
    rings: &'a [Ring<D>],
    sight: Option<&'a NavSight<D>>,
}

impl<const D: usize> Step<'_, D> {
    fn on(&self, crowd: &mut Crowd<D>, map: &impl Walkable<D>) -> Result<()> {
        let mut outcome = Ok(());
        for group in self.rings.chunk_by(|a, b| a.group() == b.group()) {
            let agents = Vec::from_iter(group.iter().map(|ring| ring.agent));
            outcome = outcome.and(crowd.surround(map, &agents, group[0].center, group[0].distance));
        }
        // A step that is refused would leave the last one's events.
        outcome.and(crowd.step(map, self.seconds).inspect_err(|_| _ = crowd.step(map, 0.0)))
    }

    fn on_graph(&self, crowd: &mut Crowd<D>, graph: &Graph<D>) -> Result<()> {
        match self.sight {
            Some(sight) => self.on(crowd, &graph.with_sight(&*sight.0)),
            None => self.on(crowd, graph),
        }
    }
}

/// Picks the kinds of map that have a crowd's dimensions.
pub(super) trait Steps<const D: usize> {
    fn take(&mut self, step: Step<D>, map: MapRef) -> Result<()>;
}

impl Steps<2> for Crowd<2> {
    fn take(&mut self, step: Step<2>, map: MapRef) -> Result<()> {
        match map {
            MapRef::Grid(grid) => step.on(self, grid),
            MapRef::NavMesh2(mesh) => step.on(self, mesh),
            MapRef::Graph2(graph) => step.on_graph(self, graph),
            _ => Ok(()),
        }
    }
}

impl Steps<3> for Crowd<3> {
    fn take(&mut self, step: Step<3>, map: MapRef) -> Result<()> {
        match map {
            MapRef::NavMesh3(mesh) => step.on(self, mesh),
            MapRef::Graph3(graph) => step.on_graph(self, graph),
            _ => Ok(()),
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Stepper<'w, 's, const D: usize> {
    maps: Query<'w, 's, (AnyMapReadOnly, &'static mut NavCrowd<D>, Option<&'static NavSight<D>>)>,
    time: Res<'w, Time>,
    reports: Reports<'w, 's>,
}

impl<const D: usize> Stepper<'_, '_, D>
where
    Crowd<D>: Steps<D>,
{
    pub(super) fn step(&mut self, crowds: &mut Crowds<D>) {
        crowds.faults.retain(|&map, _| self.maps.contains(map));
        crowds.rings.sort_by_key(Ring::group);
        for (home, mut crowd, sight) in &mut self.maps {
            let Some(map) = home.view() else { continue };
            let mut by_map = crowds.rings.chunk_by(|a, b| a.map == b.map);
            let rings = by_map.find(|rings| rings[0].map == home.entity).unwrap_or_default();
            let outcome = crowd.0.take(Step { seconds: self.time.delta_secs(), rings, sight }, map);
            crowds.stepped.push(home.entity);
            let last = crowds.faults.entry(home.entity).or_default();
            self.reports.outcome(home.entity, last, outcome.map_err(Into::into));
        }
        crowds.rings.clear();
    }
}
