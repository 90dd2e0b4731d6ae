//! Keeps each crowd's members in step with their entities.

use super::{
    AgentStatus, Crowds, LinkCrossing, MovingObstacle, NavAgent, Seat,
    briefing::{Briefing, Walker},
    poses::feet,
};
use crate::{
    MapPlane, NavCrowd, OnMap,
    events::Reports,
    roster::{Homes, Member, Roster},
};
use bevy_ecs::{prelude::*, query::QueryData, system::SystemParam};
use bevy_math::Vec3;
use bevy_transform::helper::TransformHelper;
use wayfare::crowd::{AgentSettings, Crowd};

#[derive(QueryData)]
struct Carried {
    entity: Entity,
    obstacle: Ref<'static, MovingObstacle>,
    choice: Option<&'static OnMap>,
}

#[derive(SystemParam)]
pub(super) struct Orders<'w, 's, const D: usize> {
    walkers: Query<'w, 's, Walker>,
    carried: Query<'w, 's, Carried, Without<NavAgent>>,
    maps: Query<'w, 's, (Entity, &'static mut NavCrowd<D>, Ref<'static, MapPlane>)>,
    flat_maps: Query<'w, 's, (), With<NavCrowd<2>>>,
    helper: TransformHelper<'w, 's>,
    homes: Homes<'w, 's>,
    reports: Reports<'w, 's>,
    due: Local<'s, Vec<(u64, Entity)>>,
}

impl<const D: usize> Orders<'_, '_, D> {
    pub(super) fn give(&mut self, crowds: &mut Crowds<D>) {
        self.find_lost(crowds);
        self.call_roll(crowds);
        self.free_seats(crowds);
        let mut due = std::mem::take(&mut *self.due);
        due.sort_unstable();
        due.drain(..).for_each(|(_, entity)| _ = self.instruct(entity, crowds));
        *self.due = due;
        self.carry_obstacles(crowds);
        self.finish_links(crowds);
    }

    /// The game may have replaced a crowd, or turned its map.
    fn find_lost(&mut self, crowds: &mut Crowds<D>) {
        for (map, crowd, plane) in &mut self.maps {
            if crowd.is_changed() || plane.is_changed() {
                let is_lost = |seat: &Seat| {
                    seat.ground != plane.ground::<D>() || crowd.agent(seat.id).is_err()
                };
                crowds.agents.unseat(map, is_lost);
                crowds.obstacles.unseat(map, is_lost);
            }
        }
    }

    fn call_roll(&mut self, crowds: &mut Crowds<D>) {
        let is_quiet = D == 3 && !self.flat_maps.is_empty();
        (crowds.agents.is_quiet, crowds.obstacles.is_quiet) = (is_quiet, is_quiet);
        crowds.parents.clear();
        crowds.agents.begin(&self.homes);
        for walker in &self.walkers {
            let member =
                crowds.agents.call(walker.entity, walker.choice, &self.homes, &mut self.reports);
            if let Some(child) = walker.child {
                crowds.parents.measure(child, &self.helper);
            }
            if member.is_due || walker.has_news(member.seat.as_ref()) {
                if member.map.is_some_and(|map| self.maps.contains(map)) {
                    self.due.push((member.number, walker.entity));
                } else {
                    // The news would be forgotten by the time that its map is there.
                    member.is_due = true;
                }
            }
        }
        crowds.agents.end();
        crowds.obstacles.begin(&self.homes);
        for carried in &self.carried {
            let member = crowds.obstacles.call(
                carried.entity,
                carried.choice,
                &self.homes,
                &mut self.reports,
            );
            member.is_due |= carried.obstacle.is_changed();
        }
        crowds.obstacles.end();
    }

    fn free_seats(&mut self, crowds: &mut Crowds<D>) {
        for vacated in [&mut crowds.agents.vacated, &mut crowds.obstacles.vacated] {
            vacated.retain(|vacated| {
                match self.maps.get_mut(vacated.map) {
                    // A seat that is gone already is as good as freed.
                    Ok((_, mut crowd, _)) => _ = crowd.remove(vacated.seat.id),
                    Err(_) if self.homes.is_gone(vacated.map) => {}
                    Err(_) => return true,
                }
                crowds.is_reseated = true;
                crowds.entities.remove(&(vacated.map, vacated.seat.id));
                self.reports.commands.queue(clear_status(vacated.entity));
                false
            });
        }
    }

    fn instruct(&mut self, entity: Entity, crowds: &mut Crowds<D>) -> Option<()> {
        let (walker, member) =
            (self.walkers.get(entity).ok()?, crowds.agents.members.get_mut(&entity)?);
        let (map, mut crowd, plane) = self.maps.get_mut(member.map?).ok()?;
        let was_seated = member.seat.is_some();
        let mut briefing = Briefing {
            map,
            crowd: &mut crowd,
            ground: plane.ground::<D>(),
            pose: crowds.parents.pose(&walker.transform, walker.child),
            walker,
            is_whole: std::mem::take(&mut member.is_due) || !was_seated,
        };
        let outcome = briefing.give(&mut member.seat, &self.helper, &mut crowds.rings);
        if !was_seated && let Some(seat) = member.seat {
            crowds.entities.insert((map, seat.id), entity);
            crowds.is_reseated = true;
        }
        self.reports.outcome(entity, &mut member.fault, outcome.map_err(Into::into));
        Some(())
    }

    fn carry_obstacles(&mut self, crowds: &mut Crowds<D>) {
        for CarriedItem { entity, obstacle, .. } in &self.carried {
            let Some(member) = crowds.obstacles.members.get_mut(&entity) else { continue };
            let Some(Ok((map, mut crowd, plane))) = member.map.map(|map| self.maps.get_mut(map))
            else {
                continue;
            };
            let Ok(pose) = self.helper.compute_global_transform(entity) else { continue };
            let (ground, was_seated) = (plane.ground::<D>(), member.seat.is_some());
            let outcome = carry(&mut crowd, member, &obstacle, pose.translation(), ground);
            if !was_seated && let Some(seat) = member.seat {
                crowds.entities.insert((map, seat.id), entity);
            }
            self.reports.outcome(entity, &mut member.fault, outcome.map_err(Into::into));
        }
    }

    fn finish_links(&mut self, crowds: &mut Crowds<D>) {
        for entity in crowds.finishing.drain(..) {
            if let Some(&Member { map: Some(map), seat: Some(seat), .. }) =
                crowds.agents.members.get(&entity)
                && let Ok((_, mut crowd, _)) = self.maps.get_mut(map)
                && let Err(error) = crowd.finish_link(seat.id)
            {
                self.reports.fault(entity, error);
            }
        }
    }
}

fn carry<const D: usize>(
    crowd: &mut Crowd<D>,
    member: &mut Member<Seat>,
    &MovingObstacle { radius, height, base_offset }: &MovingObstacle,
    origin: Vec3,
    ground: MapPlane,
) -> wayfare::Result<()> {
    let position = feet::<D>(origin, base_offset, ground);
    let Some(Seat { id, .. }) = member.seat else {
        member.seat = Some(Seat::new(crowd.add_obstacle(position, radius, height)?, ground));
        return Ok(());
    };
    crowd.set_position(id, position)?;
    if member.is_due {
        crowd.set_agent_settings(
            id,
            &AgentSettings { radius, height, ..crowd.agent_settings(id)? },
        )?;
        member.is_due = false;
    }
    Ok(())
}

/// Resets the status of one who has left a map, unless it has been seated again.
fn clear_status(entity: Entity) -> impl Command {
    move |world: &mut World| {
        let is_seated = |roster: &Roster<Seat>| {
            roster.members.get(&entity).is_some_and(|member| member.seat.is_some())
        };
        if !is_seated(&world.resource::<Crowds<2>>().agents)
            && !is_seated(&world.resource::<Crowds<3>>().agents)
            && let Ok(mut entity) = world.get_entity_mut(entity)
            && let Some(mut status) = entity.remove::<LinkCrossing>().get_mut::<AgentStatus>()
        {
            *status = AgentStatus::default();
        }
    }
}
