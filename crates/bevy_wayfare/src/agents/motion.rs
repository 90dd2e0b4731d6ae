//! Writes each agent's place, status and events back to its entity.

use super::{
    AgentStatus, Crowds, LinkCrossing, NavAgent,
    poses::{Parent, lift},
};
use crate::{AgentEvent, AgentState, MapPlane, NavCrowd, parts::Parts};
use bevy_ecs::{prelude::*, query::QueryData, system::SystemParam};
use bevy_math::{Dir3, Quat, Vec3};
use bevy_transform::components::Transform;
use wayfare::crowd::{AgentId, AgentView, Crossing};

#[derive(QueryData)]
#[query_data(mutable)]
struct Body {
    entity: Entity,
    agent: &'static NavAgent,
    transform: &'static mut Transform,
    status: &'static mut AgentStatus,
    child: Option<&'static ChildOf>,
}

#[derive(SystemParam)]
pub(super) struct Motion<'w, 's, const D: usize> {
    bodies: Query<'w, 's, Body>,
    maps: Query<'w, 's, (Entity, &'static NavCrowd<D>, &'static MapPlane)>,
    news: News<'w, 's>,
}

#[derive(SystemParam)]
struct News<'w, 's> {
    crossings: Query<'w, 's, &'static LinkCrossing>,
    parts: Res<'w, Parts>,
    events: MessageWriter<'w, AgentEvent>,
    commands: Commands<'w, 's>,
}

impl<const D: usize> Motion<'_, '_, D> {
    pub(super) fn write(&mut self, crowds: &mut Crowds<D>) {
        let is_reseated = std::mem::take(&mut crowds.is_reseated);
        let mut home: Option<(Entity, &NavCrowd<D>, &MapPlane)> = None;
        for mut body in &mut self.bodies {
            // A status that only this system has touched spares a look-up.
            let seat = if is_reseated || body.status.is_changed() {
                crowds.seat(body.entity)
            } else {
                body.status.seat
            };
            let Some((map, id)) = seat else { continue };
            if home.is_none_or(|(last, ..)| last != map) {
                home = self.maps.get(map).ok();
            }
            let Some((_, crowd, plane)) = home else { continue };
            let (Ok(view), ground) = (crowd.agent(id), plane.ground::<D>()) else { continue };
            let was_on_link = body.status.state == AgentState::OnLink;
            let origin = body.follow(map, &view, ground, crowds.parents.of(body.child));
            if was_on_link || view.state == AgentState::OnLink {
                self.news.mark_crossing(body.entity, map, view.crossing, |end| {
                    ground.to_world(end, origin)
                });
            }
        }
        for (map, crowd, _) in self.maps.iter_many(crowds.stepped.drain(..)) {
            for event in crowd.events() {
                if let Some(&entity) = crowds.entities.get(&(map, event.agent)) {
                    let event = AgentEvent { entity, kind: event.kind };
                    self.news.events.write(event);
                    self.news.commands.trigger(event);
                }
            }
        }
    }
}

impl<const D: usize> Crowds<D> {
    fn seat(&self, agent: Entity) -> Option<(Entity, AgentId)> {
        let member = self.agents.members.get(&agent)?;
        Some((member.map?, member.seat?.id))
    }
}

impl BodyItem<'_, '_> {
    /// Gives where it was in the world.
    #[inline(always)]
    fn follow<const D: usize>(
        &mut self,
        map: Entity,
        view: &AgentView<D>,
        ground: MapPlane,
        parent: Option<&Parent>,
    ) -> Vec3 {
        let local = self.transform.translation;
        let origin = parent.map_or(local, |parent| parent.to_world.transform_point3(local));
        let velocity = ground.to_world(view.velocity, Vec3::ZERO);
        let heading = ground.to_world(view.heading, Vec3::ZERO);
        if self.agent.moves {
            let place = ground.to_world(view.position, origin) + lift::<D>(self.agent.base_offset);
            put(&mut self.transform, origin, place, parent);
        }
        if let Some(forward) = self.agent.forward
            && heading != self.status.heading
        {
            turn(&mut self.transform, forward, heading, ground.up(), parent);
        }
        let (state, remaining, seat) = (view.state, view.remaining, Some((map, view.id)));
        let status = AgentStatus { state, velocity, heading, remaining, seat };
        // The first test settles it for nearly all who walk.
        if remaining != self.status.remaining || status != *self.status {
            *self.status = status;
        }
        origin
    }
}

impl News<'_, '_> {
    #[cold]
    fn mark_crossing<const D: usize>(
        &mut self,
        agent: Entity,
        map: Entity,
        crossing: Option<Crossing<D>>,
        place: impl Fn([f32; D]) -> Vec3,
    ) {
        let Some(Crossing { link, tag, from, to }) = crossing else {
            self.commands.entity(agent).try_remove::<LinkCrossing>();
            return;
        };
        let [from, to] = [from, to].map(place);
        if !self
            .crossings
            .get(agent)
            .is_ok_and(|old| (old.from, old.to, old.tag) == (from, to, tag))
        {
            let link = link.and_then(|link| self.parts.link_entity(map, link));
            self.commands.entity(agent).try_insert(LinkCrossing { link, tag, from, to });
        }
    }
}

/// Leaves the `Transform` of one who stands still unchanged, which spares Bevy's later systems.
#[inline]
fn put(transform: &mut Mut<Transform>, origin: Vec3, place: Vec3, parent: Option<&Parent>) {
    let local = parent.map_or(place, |parent| parent.from_world.transform_point3(place));
    // A parent that is scaled to nothing has no inverse.
    if place != origin && local != transform.translation && local.is_finite() {
        transform.translation = local;
    }
}

/// Turns about `up` alone, so that the model keeps any tilt that the game gave it.
fn turn(
    transform: &mut Mut<Transform>,
    forward: Dir3,
    heading: Vec3,
    up: Vec3,
    parent: Option<&Parent>,
) {
    let [heading, up] = [heading, up].map(|way| {
        parent.map_or(way, |parent| parent.from_world.transform_vector3(way).normalize())
    });
    let facing = (transform.rotation * *forward).reject_from_normalized(up);
    // The tangent of half the angle, in whichever form is exact. Trigonometry differs between machines.
    let (sine, cosine, one) = (facing.cross(heading).dot(up), facing.dot(heading), facing.length());
    let (along, real) = if cosine > 0.0 { (sine, one + cosine) } else { (one - cosine, sine) };
    // It is not finite if the model faces straight up.
    let rotation = (Quat::from_vec4((up * along).extend(real)) * transform.rotation).normalize();
    if rotation.is_finite() {
        transform.rotation = rotation;
    }
}
