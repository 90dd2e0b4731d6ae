//! Which map each entity belongs to, and what it holds there.
//!
//! A roll call finds those who have gone. Unlike removal events, which expire, it misses nobody
//! while a schedule rests, and it treats despawned, disabled and stripped entities alike.

use crate::{
    Fault,
    events::{LastFault, Reports},
    map::IsMap,
};
use bevy_ecs::{
    entity::{Entities, EntityIndexMap},
    prelude::*,
    system::SystemParam,
};

/// Chooses the map of an agent, obstacle, area, link or source. Without it, an entity joins the map
/// that its nearest ancestor names or is, or else the only map. It stays there until its own
/// `OnMap` changes or the map is despawned.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
pub struct OnMap(#[entities] pub Entity);

#[derive(SystemParam)]
pub(crate) struct Homes<'w, 's> {
    maps: Query<'w, 's, Entity, IsMap>,
    choices: Query<'w, 's, &'static OnMap>,
    parents: Query<'w, 's, &'static ChildOf>,
    entities: &'w Entities,
}

impl Homes<'_, '_> {
    /// The map that an entity should join, or `None` while there is none to choose from.
    fn find(&self, entity: Entity) -> Result<Option<Entity>, Fault> {
        for relative in std::iter::once(entity).chain(self.parents.iter_ancestors(entity)) {
            match self.choices.get(relative) {
                Ok(&OnMap(map)) if self.maps.contains(map) => return Ok(Some(map)),
                Ok(&OnMap(other)) => return Err(Fault::NotAMap(other)),
                Err(_) if self.maps.contains(relative) => return Ok(Some(relative)),
                Err(_) => {}
            }
        }
        let mut maps = self.maps.iter();
        let first = maps.next();
        if maps.next().is_some() { Err(Fault::SeveralMaps) } else { Ok(first) }
    }

    pub fn is_gone(&self, map: Entity) -> bool {
        !self.entities.contains_spawned(map)
    }
}

pub(crate) struct Member<Seat> {
    pub map: Option<Entity>,
    /// What it holds on that map.
    pub seat: Option<Seat>,
    /// It has changed in a way that the map has yet to take in.
    pub is_due: bool,
    pub fault: LastFault,
    /// Its place in the order of arrival, which unlike an `Entity` is the same on every machine.
    pub number: u64,
    choice: Option<OnMap>,
    round: u32,
}

/// A seat that is to be given back to its map.
pub(crate) struct Vacated<Seat> {
    pub entity: Entity,
    pub map: Entity,
    pub seat: Seat,
    pub number: u64,
}

impl<Seat> Member<Seat> {
    #[cold]
    fn rehome(
        &mut self,
        entity: Entity,
        homes: &Homes,
        maps: &mut Vec<Entity>,
        reports: Option<&mut Reports>,
    ) -> Option<Vacated<Seat>> {
        let found = homes.find(entity);
        let map = found.clone().unwrap_or_default();
        if let Some(reports) = reports {
            reports.outcome(entity, &mut self.fault, found.map(drop));
        }
        if map == self.map {
            return None;
        }
        maps.extend(map.filter(|map| !maps.contains(map)));
        let vacated = self.vacate(entity);
        self.map = map;
        vacated
    }

    fn vacate(&mut self, entity: Entity) -> Option<Vacated<Seat>> {
        self.is_due = true;
        Some(Vacated { entity, map: self.map?, seat: self.seat.take()?, number: self.number })
    }
}

pub(crate) struct Roster<Seat> {
    pub members: EntityIndexMap<Member<Seat>>,
    pub vacated: Vec<Vacated<Seat>>,
    /// Another roster of the same entities reports those that find no map.
    pub is_quiet: bool,
    /// Those that members have joined.
    maps: Vec<Entity>,
    /// Members' indices in the order of the last roll call, which seldom changes.
    order: Vec<usize>,
    arrivals: u64,
    round: u32,
    present: usize,
}

impl<Seat> Default for Roster<Seat> {
    fn default() -> Self {
        let (members, vacated, maps, order) = Default::default();
        Self { members, vacated, is_quiet: false, maps, order, arrivals: 0, round: 0, present: 0 }
    }
}

impl<Seat> Roster<Seat> {
    /// Starts a roll call, and frees the members of despawned maps to join others.
    pub fn begin(&mut self, homes: &Homes) {
        (self.round, self.present) = (self.round.wrapping_add(1), 0);
        if self.maps.extract_if(.., |map| homes.is_gone(*map)).count() == 0 {
            return;
        }
        for (&entity, member) in &mut self.members {
            if member.map.is_some_and(|map| homes.is_gone(map)) {
                self.vacated.extend(member.vacate(entity));
                member.map = None;
            }
        }
    }

    /// Notes that an entity is present, and finds it a map if it needs one.
    #[inline(always)]
    pub fn call(
        &mut self,
        entity: Entity,
        choice: Option<&OnMap>,
        homes: &Homes,
        reports: &mut Reports,
    ) -> &mut Member<Seat> {
        let hint = self.order.get(self.present).copied();
        let is_right =
            |&index: &usize| self.members.get_index(index).is_some_and(|(&key, _)| key == entity);
        let index = hint.filter(is_right).unwrap_or_else(|| self.look_up(entity));
        let member = &mut self.members[index];
        member.round = self.round;
        self.present += 1;
        if member.map.is_none() || member.choice != choice.copied() {
            member.choice = choice.copied();
            let reports = (!self.is_quiet).then_some(reports);
            self.vacated.extend(member.rehome(entity, homes, &mut self.maps, reports));
        }
        member
    }

    /// The index of a member who is new, or answers out of the last roll call's order.
    #[cold]
    fn look_up(&mut self, entity: Entity) -> usize {
        let entry = self.members.entry(entity);
        let index = entry.index();
        entry.or_insert_with(|| {
            self.arrivals += 1;
            let (fault, number) = (LastFault::default(), self.arrivals);
            Member { map: None, seat: None, is_due: true, fault, number, choice: None, round: 0 }
        });
        self.order.resize(self.order.len().max(self.present + 1), 0);
        self.order[self.present] = index;
        index
    }

    /// Ends a roll call: those who did not answer give up their seats.
    pub fn end(&mut self) {
        // Swapping leaves the others at their indices, so that the next roll call's hints hold.
        let mut index = 0;
        while self.present < self.members.len() {
            if self.members[index].round == self.round {
                index += 1;
            } else if let Some((entity, mut member)) = self.members.swap_remove_index(index) {
                self.vacated.extend(member.vacate(entity));
            }
        }
        self.vacated.sort_by_key(|vacated| vacated.number);
    }

    /// Unseats the members of a map for whom `leaves` holds, so that they are seated afresh.
    pub fn unseat(&mut self, map: Entity, mut leaves: impl FnMut(&Seat) -> bool) {
        for (&entity, member) in &mut self.members {
            if member.map == Some(map) && member.seat.as_ref().is_none_or(&mut leaves) {
                self.vacated.extend(member.vacate(entity));
            }
        }
    }
}
