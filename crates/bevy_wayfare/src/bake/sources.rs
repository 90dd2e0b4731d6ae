//! Finds the meshes that have come, changed or gone, and hands them to their maps' ovens.

use super::{NavBake, NavSource, Ovens, oven::Oven, triangles::Triangles, work::Piece};
use crate::{
    Fault, OnMap,
    events::Reports,
    roster::{Homes, Member, Roster},
};
use bevy_asset::prelude::*;
use bevy_ecs::{message::MessageCursor, prelude::*, system::SystemParam};
use bevy_mesh::{Mesh, Mesh3d};
use bevy_transform::components::GlobalTransform;
use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, Weak},
};

/// Bevy's meshes, which an app may lack.
#[derive(SystemParam)]
pub(super) struct Meshes<'w, 's> {
    assets: Option<Res<'w, Assets<Mesh>>>,
    server: Option<Res<'w, AssetServer>>,
    events: Option<Res<'w, Messages<AssetEvent<Mesh>>>>,
    cursor: Local<'s, MessageCursor<AssetEvent<Mesh>>>,
    /// Shared by a mesh's entities, and still there once Bevy has moved it to the renderer.
    copies: Local<'s, HashMap<AssetId<Mesh>, Weak<Triangles>>>,
}

impl Meshes<'_, '_> {
    fn take_changed(&mut self) -> HashSet<AssetId<Mesh>> {
        let mut changed = HashSet::new();
        for event in
            self.events.as_ref().map(|events| self.cursor.read(events)).into_iter().flatten()
        {
            match *event {
                AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                    self.copies.remove(&id);
                    changed.insert(id);
                }
                AssetEvent::Unused { id } => _ = self.copies.remove(&id),
                _ => {}
            }
        }
        changed
    }

    /// `None` until the mesh is there.
    fn triangles(&mut self, id: AssetId<Mesh>) -> Result<Option<Arc<Triangles>>, Fault> {
        if let Some(copy) = self.copies.get(&id).and_then(Weak::upgrade) {
            return Ok(Some(copy));
        }
        let Some(mesh) = self.assets.as_ref().and_then(|assets| assets.get(id)) else {
            return Ok(None);
        };
        let copy = Arc::new(Triangles::of(mesh)?);
        self.copies.insert(id, Arc::downgrade(&copy));
        Ok(Some(copy))
    }

    fn is_loading(&self, id: AssetId<Mesh>) -> bool {
        self.server.as_ref().is_some_and(|server| server.load_state(id).is_loading())
    }
}

pub(super) fn gather(
    sources: Query<(Entity, Ref<NavSource>, Ref<Mesh3d>, Ref<GlobalTransform>, Option<&OnMap>)>,
    bakes: Query<(Entity, Ref<NavBake>)>,
    mut ovens: ResMut<Ovens>,
    mut roster: Local<Roster<Piece>>,
    mut meshes: Meshes,
    homes: Homes,
    mut reports: Reports,
) {
    ovens.0.retain(|&map, oven| bakes.get(map).is_ok_and(|(_, bake)| oven.bakes_with(&bake)));
    ovens.0.values_mut().for_each(|oven| oven.awaits_meshes = false);
    let lit = Vec::from_iter(bakes.iter().filter(|(map, _)| !ovens.0.contains_key(map)));
    ovens.0.extend(lit.iter().map(|(map, bake)| (*map, Oven::new(bake.0.clone()))));

    let changed = meshes.take_changed();
    roster.begin(&homes);
    for (entity, source, mesh, pose, choice) in &sources {
        let member = roster.call(entity, choice, &homes, &mut reports);
        let is_new = lit.iter().any(|&(map, _)| member.map == Some(map));
        member.is_due |= is_new
            || source.is_changed()
            || mesh.is_changed()
            || pose.is_changed()
            || changed.contains(&mesh.id());
        if member.is_due
            && let Some(oven) = member.map.and_then(|map| ovens.0.get_mut(&map))
        {
            let outcome = meshes.triangles(mesh.id()).map(|triangles| match triangles {
                Some(triangles) => hand_over(
                    member,
                    Piece { entity, triangles, pose: pose.affine(), source: *source },
                    oven,
                ),
                None => oven.awaits_meshes |= meshes.is_loading(mesh.id()),
            });
            member.is_due &= outcome.is_ok();
            reports.outcome(entity, &mut member.fault, outcome);
        }
    }
    roster.end();
    for vacated in roster.vacated.drain(..) {
        if let Some(oven) = ovens.0.get_mut(&vacated.map) {
            oven.edits.insert(vacated.number, None);
        }
    }
}

fn hand_over(member: &mut Member<Piece>, piece: Piece, oven: &mut Oven) {
    member.is_due = false;
    if oven.is_new() || member.seat.as_ref() != Some(&piece) {
        oven.edits.insert(member.number, Some(piece.clone()));
        member.seat = Some(piece);
    }
}
