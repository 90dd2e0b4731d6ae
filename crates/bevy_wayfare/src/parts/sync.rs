//! Keeps maps in step with their parts' entities.

use super::{
    NavArea, NavLink, NavObstacle,
    edits::{Part, Site},
};
use crate::{
    MapEvent, OnMap,
    events::Reports,
    map::AnyMap,
    roster::{Homes, Roster, Vacated},
};
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_transform::components::GlobalTransform;
use wayfare::LinkId;

#[derive(Resource, Default)]
pub(crate) struct Parts {
    obstacles: Roster<<NavObstacle as Part>::Seat>,
    areas: Roster<<NavArea as Part>::Seat>,
    links: Roster<<NavLink as Part>::Seat>,
}

impl Parts {
    /// The entity that a link of a map stands for, if any.
    pub fn link_entity(&self, map: Entity, link: LinkId) -> Option<Entity> {
        let mut members = self.links.members.iter().filter(|(_, member)| member.map == Some(map));
        members.find_map(|(&entity, member)| (member.seat?.0 == link).then_some(entity))
    }
}

type Placed<'w, 's, P> =
    Query<'w, 's, (Entity, Ref<'static, P>, Ref<'static, GlobalTransform>, Option<&'static OnMap>)>;

#[derive(SystemParam)]
pub(crate) struct Editor<'w, 's> {
    maps: Query<'w, 's, AnyMap>,
    homes: Homes<'w, 's>,
    reports: Reports<'w, 's>,
    due: Local<'s, Vec<Entity>>,
}

pub(crate) fn edit_maps(
    mut editor: Editor,
    mut parts: ResMut<Parts>,
    (obstacles, areas, links): (Placed<NavObstacle>, Placed<NavArea>, Placed<NavLink>),
    mut arrivals: MessageReader<MapEvent>,
) {
    editor.sync(&mut parts.obstacles, &obstacles);
    editor.sync(&mut parts.areas, &areas);
    editor.sync(&mut parts.links, &links);
    // Only now, so that observers find a new map with its parts on it.
    arrivals.read().for_each(|&event| editor.reports.commands.trigger(event));
}

impl Editor<'_, '_> {
    fn sync<P: Part>(&mut self, roster: &mut Roster<P::Seat>, parts: &Placed<P>) {
        roster.begin(&self.homes);
        self.find_lost::<P>(roster);
        for (entity, part, pose, choice) in parts {
            let member = roster.call(entity, choice, &self.homes, &mut self.reports);
            member.is_due |= part.is_changed() || pose.is_changed();
            if member.is_due && member.map.is_some() {
                self.due.push(entity);
            }
        }
        roster.end();
        roster.vacated.retain(|vacated| !self.take_off::<P>(vacated));

        self.due.sort_by_cached_key(|entity| roster.members[entity].number);
        for (entity, part, pose, _) in parts.iter_many(self.due.drain(..)) {
            let Some(member) = roster.members.get_mut(&entity) else { continue };
            let mut home = member.map.and_then(|map| self.maps.get_mut(map).ok());
            let Some((map, ground)) = home.as_mut().and_then(|home| home.edit()) else { continue };
            let seat = part.put(Site { map, ground, pose: pose.affine() }, member.seat.as_ref());
            let outcome = seat.map(|seat| member.seat = Some(seat));
            member.is_due = false;
            self.reports.outcome(entity, &mut member.fault, outcome);
        }
    }

    /// The game may have replaced a map, or removed parts from it by hand.
    fn find_lost<P: Part>(&mut self, roster: &mut Roster<P::Seat>) {
        let changed = self.maps.iter_mut().filter(|map| map.is_changed() || map.plane.is_changed());
        self.due.extend(changed.map(|map| map.entity));
        for home in self.maps.iter_many(self.due.drain(..)) {
            let Some(map) = home.view() else { continue };
            roster.unseat(home.entity, |seat| !P::is_on(seat, map));
            if home.plane.is_changed() {
                roster.members.values_mut().for_each(|member| member.is_due = true);
            }
        }
    }

    /// Gives false if that has to wait, because the map is away.
    fn take_off<P: Part>(&mut self, vacated: &Vacated<P::Seat>) -> bool {
        let Some(map) = self.maps.get(vacated.map).ok().and_then(|home| home.view()) else {
            return self.homes.is_gone(vacated.map);
        };
        if P::is_on(&vacated.seat, map)
            && let Ok(mut home) = self.maps.get_mut(vacated.map)
            && let Some(Err(error)) = home.edit().map(|(map, _)| P::remove(&vacated.seat, map))
        {
            self.reports.fault(vacated.map, error);
        }
        true
    }
}
