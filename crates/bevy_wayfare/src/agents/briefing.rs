//! One agent's components as orders to its crowd.

use super::{Destination, NavAgent, NavFilter, NavStopped, Ring, Seat, poses::feet};
use crate::{AgentState, MapPlane, OnMap};
use bevy_ecs::{prelude::*, query::QueryData};
use bevy_math::{Affine3A, Vec3};
use bevy_transform::{components::Transform, helper::TransformHelper};
use wayfare::{
    Filter, Result,
    crowd::{AgentId, Crowd},
};

/// A `Transform` that is off by less than this share of the agent's radius has only been rounded.
const STRAY: f32 = 1e-3;
/// Likewise, as a share of its largest coordinate.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

#[derive(QueryData)]
pub(super) struct Walker {
    pub entity: Entity,
    pub transform: Ref<'static, Transform>,
    pub choice: Option<&'static OnMap>,
    pub child: Option<&'static ChildOf>,
    agent: Ref<'static, NavAgent>,
    destination: Option<Ref<'static, Destination>>,
    filter: Option<Ref<'static, NavFilter>>,
    is_stopped: Has<NavStopped>,
}

impl WalkerItem<'_, '_> {
    /// Whether its crowd needs to be told anything. The plugin's own writes are no change to it.
    #[inline]
    pub fn has_news(&self, seat: Option<&Seat>) -> bool {
        let is_changed = self.agent.is_changed() || self.transform.is_changed();
        let Some(seat) = seat else { return is_changed };
        let has_orders = |to: &Ref<Destination>| to.is_changed() || to.target().is_some();
        is_changed
            || !self.agent.moves
            || self.is_stopped != seat.is_stopped
            || self.filter.as_ref().map_or(seat.has_filter, Ref::is_changed)
            || self.destination.as_ref().map_or(seat.has_destination, has_orders)
    }
}

impl Destination {
    fn target(&self) -> Option<Entity> {
        match *self {
            Self::Entity(target) | Self::Around { target, .. } => Some(target),
            Self::Point(_) | Self::Patrol(_) => None,
        }
    }
}

pub(super) struct Briefing<'a, 'w, 's, const D: usize> {
    pub walker: WalkerItem<'w, 's>,
    pub pose: Affine3A,
    pub map: Entity,
    pub crowd: &'a mut Crowd<D>,
    pub ground: MapPlane,
    /// Everything counts as changed.
    pub is_whole: bool,
}

impl<const D: usize> Briefing<'_, '_, '_, D> {
    /// Gives the first error, but one order that is refused holds up no other.
    pub fn give(
        &mut self,
        seat: &mut Option<Seat>,
        helper: &TransformHelper,
        rings: &mut Vec<Ring<D>>,
    ) -> Result<()> {
        let seat = match seat {
            Some(seat) => seat,
            None => {
                let id = self.crowd.add(self.feet(), &self.walker.agent.settings())?;
                seat.insert(Seat::new(id, self.ground))
            }
        };
        let outcomes = [
            self.tell_settings(seat.id),
            self.tell_filter(seat),
            self.tell_stop(seat),
            self.tell_position(seat.id),
            self.tell_heading(seat.id),
            self.tell_destination(seat, helper, rings),
        ];
        outcomes.into_iter().collect()
    }

    fn is_news(&self, component: &impl DetectChanges) -> bool {
        self.is_whole || component.is_changed()
    }

    fn feet(&self) -> [f32; D] {
        feet(self.pose.translation.into(), self.walker.agent.base_offset, self.ground)
    }

    fn tell_settings(&mut self, id: AgentId) -> Result<()> {
        if !self.is_news(&self.walker.agent) {
            return Ok(());
        }
        self.crowd.set_agent_settings(id, &self.walker.agent.settings())
    }

    fn tell_filter(&mut self, seat: &mut Seat) -> Result<()> {
        let had_filter = std::mem::replace(&mut seat.has_filter, self.walker.filter.is_some());
        match &self.walker.filter {
            Some(filter) if self.is_news(filter) => self.crowd.set_filter(seat.id, &filter.0),
            None if had_filter => self.crowd.set_filter(seat.id, &Filter::new()),
            _ => Ok(()),
        }
    }

    fn tell_stop(&mut self, seat: &mut Seat) -> Result<()> {
        match (std::mem::replace(&mut seat.is_stopped, self.walker.is_stopped), seat.is_stopped) {
            (false, true) => self.crowd.stop(seat.id),
            (true, false) => self.crowd.resume(seat.id),
            _ => Ok(()),
        }
    }

    fn tell_position(&mut self, id: AgentId) -> Result<()> {
        if !self.walker.agent.moves {
            return self.crowd.set_position(id, self.feet());
        }
        if !self.is_news(&self.walker.transform) {
            return Ok(());
        }
        let (view, feet) = (self.crowd.agent(id)?, self.feet());
        let rounding =
            STRAY * self.walker.agent.radius + ROUNDING * self.pose.translation.abs().max_element();
        if (0..D).all(|axis| {
            feet[axis].is_finite() && (feet[axis] - view.position[axis]).abs() <= rounding
        }) {
            Ok(())
        } else if view.state == AgentState::OnLink && !self.walker.agent.crosses_links {
            self.crowd.set_position(id, feet)
        } else {
            self.crowd.warp(id, feet)
        }
    }

    fn tell_heading(&mut self, id: AgentId) -> Result<()> {
        let is_news = self.is_news(&self.walker.transform) || self.walker.agent.is_changed();
        let Some(forward) = self.walker.agent.forward.filter(|_| is_news) else { return Ok(()) };
        let facing = self.pose.transform_vector3(*forward).reject_from_normalized(self.ground.up());
        let heading = self.ground.to_world(self.crowd.agent(id)?.heading, Vec3::ZERO);
        match facing.try_normalize().filter(|facing| !facing.abs_diff_eq(heading, STRAY)) {
            Some(facing) => self.crowd.set_heading(id, self.ground.to_map::<D>(facing)),
            None => Ok(()),
        }
    }

    fn tell_destination(
        &mut self,
        seat: &mut Seat,
        helper: &TransformHelper,
        rings: &mut Vec<Ring<D>>,
    ) -> Result<()> {
        let (id, ground) = (seat.id, self.ground);
        let had_destination = std::mem::replace(&mut seat.has_destination, true);
        let destination = self.walker.destination.as_ref();
        let is_news = destination.is_some_and(|destination| self.is_news(destination));
        let target = destination.and_then(|to| helper.compute_global_transform(to.target()?).ok());
        let center = target.map(|pose| ground.to_map::<D>(pose.translation()));
        match (destination.map(|destination| &**destination), center) {
            (Some(Destination::Point(_) | Destination::Patrol(_)), _) if !is_news => Ok(()),
            (Some(&Destination::Point(point)), _) => {
                self.crowd.set_destination(id, ground.to_map::<D>(point))
            }
            (Some(Destination::Patrol(points)), _) => {
                self.crowd.patrol(id, &Vec::from_iter(points.iter().map(|&at| ground.to_map(at))))
            }
            (Some(Destination::Entity(_)), Some(center)) => self.crowd.set_destination(id, center),
            (Some(&Destination::Around { target, distance }), Some(center)) => {
                rings.push(Ring { map: self.map, target, distance, center, agent: id });
                Ok(())
            }
            _ => {
                seat.has_destination = false;
                if had_destination { self.crowd.clear(id) } else { Ok(()) }
            }
        }
    }
}
