//! Obstacles, areas and links that come and go while the game runs.

use super::{
    Link, NavMesh, NavPath,
    carve::{Effect, Parts},
    heal::Tools,
    index::Cause,
    links::{Owner, stored},
    walkable::Walkable,
};
use crate::{
    AreaId, Change, Footprint, Kind, LinkId, ObstacleId, Outline, Result, Version,
    fingerprint::Fingerprint, geometry::Bounds, ids::stale, parallel,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Patch<const D: usize> {
    pub(super) footprint: Footprint<D>,
    kind: Kind,
    is_enabled: bool,
    /// Where areas overlap, the highest counts.
    pub(super) rank: u64,
}

impl<const D: usize> Patch<D> {
    pub(super) fn shape(&self) -> Option<(&Footprint<D>, Effect)> {
        self.is_enabled
            .then_some((&self.footprint, Effect::Prices { rank: self.rank, kind: self.kind }))
    }
}

/// A link with a handle. Its points are stored ones.
#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    pub(super) link: Link<3>,
    pub(super) is_enabled: bool,
    /// The only size that has it, if not all do.
    pub(super) size: Option<u32>,
}

impl Way {
    pub(super) fn for_size(&self, size: usize) -> Option<Link<3>> {
        (self.is_enabled && self.size.is_none_or(|only| only as usize == size)).then_some(self.link)
    }
}

/// Tells the shapes of an area from those of the obstacle with the same bits.
pub(super) fn area_owner(id: AreaId) -> u64 {
    id.to_bits() | 1 << 31
}

impl<const D: usize> NavMesh<D> {
    /// Cuts a shape out of the mesh, with each size's radius as margin. It counts on the floors
    /// where it would be in an agent's way: higher than its step, and lower than its height.
    pub fn add_obstacle(&mut self, footprint: Footprint<D>) -> Result<ObstacleId> {
        let (footprint, parts) = self.parts(footprint)?;
        let detail = detail_of(&footprint, Effect::Blocks);
        let id = self.obstacles.insert(footprint);
        self.reshape(Cause::Obstacle(id), detail, None, Some((&parts, Effect::Blocks)));
        Ok(id)
    }

    /// Gives an obstacle another place or shape.
    pub fn move_obstacle(&mut self, id: ObstacleId, footprint: Footprint<D>) -> Result<()> {
        if *self.obstacle(id)? != footprint {
            let (footprint, parts) = self.parts(footprint)?;
            let detail = detail_of(&footprint, Effect::Blocks);
            let old = self.obstacles.replace(id, Some(footprint));
            self.reshape(
                Cause::Obstacle(id),
                detail,
                old.as_deref(),
                Some((&parts, Effect::Blocks)),
            );
        }
        Ok(())
    }

    /// Removes an obstacle. The ground under it is as it was.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        let old = self.obstacles.replace(id, None).ok_or_else(|| stale("obstacle"))?;
        self.reshape(Cause::Obstacle(id), 0, Some(&old), None);
        Ok(())
    }

    /// The shape of an obstacle.
    pub fn obstacle(&self, id: ObstacleId) -> Result<&Footprint<D>> {
        self.obstacles.get(id).ok_or_else(|| stale("obstacle"))
    }

    /// Every obstacle.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (ObstacleId, &Footprint<D>)> {
        self.obstacles.iter()
    }

    /// Gives a kind of terrain to the ground in a shape, on the floors within a step of its heights.
    /// It counts where an agent's centre is. Where areas overlap, the one added later counts.
    pub fn add_area(&mut self, footprint: Footprint<D>, kind: Kind) -> Result<AreaId> {
        let (footprint, parts) = self.parts(footprint)?;
        let rank = self.journal.version().count;
        let effect = Effect::Prices { rank, kind };
        let detail = detail_of(&footprint, effect);
        let id = self.areas.insert(Patch { footprint, kind, is_enabled: true, rank });
        self.reshape(Cause::Area(id), detail, None, Some((&parts, effect)));
        Ok(id)
    }

    /// Gives an area another shape or kind.
    pub fn set_area(&mut self, id: AreaId, footprint: Footprint<D>, kind: Kind) -> Result<()> {
        let Patch { is_enabled, rank, .. } = *self.patch(id)?;
        self.repatch(id, Some(Patch { footprint: footprint.checked()?, kind, is_enabled, rank }))
    }

    /// Switches an area on or off.
    pub fn enable_area(&mut self, id: AreaId, enabled: bool) -> Result<()> {
        self.repatch(id, Some(Patch { is_enabled: enabled, ..self.patch(id)?.clone() }))
    }

    /// Removes an area.
    pub fn remove_area(&mut self, id: AreaId) -> Result<()> {
        self.repatch(id, None)
    }

    /// The shape and kind of an area, and whether it is enabled.
    pub fn area(&self, id: AreaId) -> Result<(&Footprint<D>, Kind, bool)> {
        self.patch(id).map(|patch| (&patch.footprint, patch.kind, patch.is_enabled))
    }

    /// Every area that was added by handle, with its kind and whether it is enabled.
    pub fn areas(&self) -> impl ExactSizeIterator<Item = (AreaId, &Footprint<D>, Kind, bool)> {
        self.areas.iter().map(|(id, patch)| (id, &patch.footprint, patch.kind, patch.is_enabled))
    }

    /// Adds a link for all sizes. Its ends snap to the mesh, and again whenever that changes there.
    pub fn add_link(&mut self, link: Link<D>) -> Result<LinkId> {
        let id = self.links.insert(Way { link: stored(&link)?, is_enabled: true, size: None });
        self.relink(id);
        Ok(id)
    }

    /// Changes a link.
    pub fn set_link(&mut self, id: LinkId, link: Link<D>) -> Result<()> {
        self.replace_way(id, Way { link: stored(&link)?, ..self.way(id)? })
    }

    /// Switches a link on or off.
    pub fn enable_link(&mut self, id: LinkId, enabled: bool) -> Result<()> {
        self.replace_way(id, Way { is_enabled: enabled, ..self.way(id)? })
    }

    /// Removes a link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<()> {
        self.links.replace(id, None).ok_or_else(|| stale("link"))?;
        self.relink(id);
        Ok(())
    }

    /// A link, and whether it is enabled.
    pub fn link(&self, id: LinkId) -> Result<(Link<D>, bool)> {
        self.way(id).map(|way| (way.link.outward(), way.is_enabled))
    }

    /// Every link that has a handle, and whether it is enabled. Those of a level or its layers come
    /// first, in order. A tile's own links have no handles.
    pub fn links(&self) -> impl ExactSizeIterator<Item = (LinkId, Link<D>, bool)> {
        self.links.iter().map(|(id, way)| (id, way.link.outward(), way.is_enabled))
    }

    /// Prices a kind of terrain, per unit of length on the ground, for all queries. It starts at 1.
    pub fn set_cost(&mut self, kind: Kind, cost: f32) -> Result<()> {
        let old = self.cost(kind);
        if Arc::make_mut(&mut self.terrain).set_cost(kind, cost)? {
            let detail = u64::from(kind) << 32 | u64::from(cost.to_bits());
            self.journal.record(
                Change::repricing(old, cost),
                detail,
                ([f32::MIN, f32::MAX], Cause::Prices),
            );
            self.follow_edits();
        }
        Ok(())
    }

    /// The mesh's present state, to ask later what has changed.
    pub fn version(&self) -> Version {
        self.journal.version()
    }

    /// The changes since a version, oldest first. It is `None` if there have been over 1,024, or
    /// the version is another map's.
    pub fn changes_since(&self, version: Version) -> Option<impl Iterator<Item = &Change> + Clone> {
        self.journal.since(version)
    }

    /// Whether no edit may have blocked a path or made it dearer. An edit elsewhere may still have
    /// opened a better way. With no edit at all, it is one comparison.
    pub fn is_current(&self, path: &NavPath<D>) -> bool {
        let Some(changes) = self.journal.entries_since(path.version) else { return false };
        let mut closings = changes.filter(|(change, _)| change.closes);
        !closings.any(|(change, &(heights, _))| path.meets(change, heights))
    }

    /// Makes an edited mesh as fast to search as a new one, and changes no path's cost. It takes
    /// about as long as making a mesh from ready-made polygons.
    pub fn refresh(&mut self) {
        parallel::each(&mut self.walkables, &|_, walkable| {
            if !walkable.is_measured {
                let links = walkable.links.all().map(|given| (given.owner, given.link)).collect();
                *walkable = Arc::new(walkable.rebuilt(links));
            } else if walkable.graph.is_disturbed() {
                Arc::make_mut(walkable).resurvey();
            }
        });
    }

    fn parts(&self, footprint: Footprint<D>) -> Result<(Footprint<D>, Parts)> {
        let footprint = footprint.checked()?;
        Parts::new(&footprint, self.rounding).map(|parts| (footprint, parts))
    }

    fn patch(&self, id: AreaId) -> Result<&Patch<D>> {
        self.areas.get(id).ok_or_else(|| stale("area"))
    }

    fn repatch(&mut self, id: AreaId, patch: Option<Patch<D>>) -> Result<()> {
        let shape = patch.as_ref().and_then(Patch::shape);
        let is_change = self.patch(id)?.shape() != shape;
        let detail = shape.map_or(0, |(footprint, effect)| detail_of(footprint, effect));
        let parts = patch.as_ref().map(|patch| Parts::new(&patch.footprint, self.rounding));
        let new = parts.transpose()?.zip(shape.map(|shape| shape.1));
        if let Some(old) = self.areas.replace(id, patch).filter(|_| is_change) {
            let new = new.as_ref().map(|(parts, effect)| (parts, *effect));
            self.reshape(Cause::Area(id), detail, Some(&old.footprint), new);
        }
        Ok(())
    }

    /// Whether an area opens or closes ways depends on the filter, so it counts as both.
    fn reshape(
        &mut self,
        cause: Cause,
        detail: u64,
        old: Option<&Footprint<D>>,
        new: Option<(&Parts, Effect)>,
    ) {
        let (owner, is_area) = match cause {
            Cause::Obstacle(id) => (id.to_bits(), false),
            Cause::Area(id) => (area_owner(id), true),
            _ => unreachable!("only obstacles and areas have shapes"),
        };
        let old = old.map(|footprint| Bounds::flat(footprint.bounds().map(Into::into)));
        self.edit(cause, detail ^ owner, |walkable, _, Tools { carver, wound, .. }| {
            let [before, after] = carver.reshape(walkable, wound, owner, old, new);
            wound.report(before, is_area, true);
            wound.report(after, true, is_area);
        });
    }

    fn way(&self, id: LinkId) -> Result<Way> {
        self.links.get(id).copied().ok_or_else(|| stale("link"))
    }

    fn replace_way(&mut self, id: LinkId, way: Way) -> Result<()> {
        let old = self.links.replace(id, Some(way)).ok_or_else(|| stale("link"))?;
        if (old.link, old.is_enabled) != (way.link, way.is_enabled) {
            self.relink(id);
        }
        Ok(())
    }

    fn relink(&mut self, id: LinkId) {
        let (way, mut detail) = (self.links.get(id).copied(), Fingerprint::default());
        detail.note(id.to_bits());
        way.iter().filter(|way| way.is_enabled).for_each(|way| way.link.note_in(&mut detail));
        self.edit(Cause::Link(id), detail.bits(), |walkable, size, tools| {
            let link = way.and_then(|way| way.for_size(size));
            walkable.relink(&mut tools.wound, Owner::Handle(id), link.as_slice());
        });
    }

    /// Changes each size, and notes that in the journal. `detail` tells this edit from others.
    pub(super) fn edit(
        &mut self,
        cause: Cause,
        detail: u64,
        mut change: impl FnMut(&mut Walkable, usize, &mut Tools),
    ) {
        let tools = self.tools.get();
        for (size, walkable) in self.walkables.iter_mut().enumerate() {
            let walkable = Arc::make_mut(walkable);
            walkable.history.note(detail);
            change(walkable, size, tools);
            walkable.heal(tools);
        }
        if tools.wound.changes.is_empty() {
            let nowhere = Change { bounds: [[0.0; 2]; 2], closes: false, opens: false };
            self.journal.record(nowhere, detail, ([0.0; 2], cause));
        }
        for (change, heights) in tools.wound.changes.drain(..) {
            self.journal.record(change, detail, (heights, cause));
        }
        self.follow_edits();
    }
}

fn detail_of<const D: usize>(footprint: &Footprint<D>, effect: Effect) -> u64 {
    let mut detail = Fingerprint::default();
    match footprint.outline() {
        &Outline::Circle { center, radius } => {
            [center, [radius; 2]].into_iter().for_each(|pair| detail.note_point(pair))
        }
        Outline::Polygon(corners) => corners.iter().for_each(|&corner| detail.note_point(corner)),
    }
    detail.note_point(footprint.heights());
    if let Effect::Prices { kind, .. } = effect {
        detail.note(u64::from(kind) + 1);
    }
    detail.bits()
}
