//! Where a mesh differs from the one that its index was built on, gathered from its journal. A
//! thing that is put back as it was leaves no trace.

use crate::{
    AreaId, Change, LinkId, ObstacleId, Version,
    geometry::Bounds,
    navmesh::{NavMesh, edits::Patch},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// With more differences than this, checking a path against them costs more than the index saves.
const MOST_MARKS: usize = 512;

/// What an edit was made to. The journal keeps this beside each change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(in crate::navmesh) enum Cause {
    #[default]
    Tiles,
    Prices,
    Obstacle(ObstacleId),
    Area(AreaId),
    Link(LinkId),
}

/// The order and types of these fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::navmesh) struct Drift {
    /// Of the mesh when it was last followed.
    version: Version,
    marks: Arc<BTreeMap<Cause, Mark>>,
}

/// The lowest and highest corners of the boxes in which one thing has closed ways, and opened them.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Mark([Option<[[f32; 3]; 2]>; 2]);

const CLOSED: usize = 0;
const OPENED: usize = 1;

impl Mark {
    fn get(&self, effect: usize) -> Option<Bounds> {
        self.0[effect].map(|[min, max]| Bounds { min, max })
    }

    fn add(&mut self, effect: usize, bounds: Bounds) {
        let Bounds { min, max } = self.get(effect).map_or(bounds, |own| own.join(bounds));
        self.0[effect] = Some([min, max]);
    }

    fn boxes(&self) -> impl Iterator<Item = (usize, Bounds)> {
        [CLOSED, OPENED].into_iter().filter_map(|effect| Some((effect, self.get(effect)?)))
    }

    fn touches(&self, other: &Self) -> bool {
        self.boxes().any(|(_, own)| other.boxes().any(|(_, theirs)| own.touches(&theirs)))
    }
}

impl Drift {
    pub(super) fn at(version: Version) -> Self {
        Self { version, marks: Arc::default() }
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        self.marks.is_empty()
    }

    #[inline(always)]
    pub fn is_too_great(&self) -> bool {
        self.marks.len() > MOST_MARKS
    }

    /// Changes that stand for all the differences, each with the heights that it concerns.
    pub fn changes(&self) -> impl Iterator<Item = (Change, [f32; 2])> {
        self.marks.values().flat_map(Mark::boxes).map(|(effect, bounds)| {
            let corners = [bounds.min, bounds.max].map(|[x, y, _]| [x, y]);
            (
                Change { bounds: corners, closes: effect == CLOSED, opens: effect == OPENED },
                bounds.heights(),
            )
        })
    }

    pub(super) fn follow<const D: usize>(&mut self, base: &NavMesh<D>, mesh: &NavMesh<D>) {
        let entries =
            mesh.journal.entries_since(std::mem::replace(&mut self.version, mesh.version()));
        let marks = Arc::make_mut(&mut self.marks);
        let Some(entries) = entries else {
            let everywhere = Some([[f32::MIN; 3], [f32::MAX; 3]]);
            marks.insert(Cause::Tiles, Mark([everywhere; 2]));
            return;
        };
        // Queries weigh prices for themselves.
        let entries = entries.filter(|(_, (_, cause))| *cause != Cause::Prices);
        let causes = entries.clone().map(|(_, &(_, cause))| cause);
        causes.clone().for_each(|cause| shrink(marks, cause, base, mesh));
        for (change, &(heights, cause)) in entries {
            let bounds = Bounds::flat(change.bounds.map(Into::into)).between(heights);
            let opens = change.opens && may_open(cause, bounds, base, mesh);
            for effect in
                [change.closes.then_some(CLOSED), opens.then_some(OPENED)].into_iter().flatten()
            {
                marks.entry(cause).or_default().add(effect, bounds);
            }
        }
        causes
            .filter(|&cause| is_as_it_was(cause, base, mesh))
            .for_each(|cause| lift(marks, cause));
    }
}

/// Forgets where an obstacle has been before, so that one that roams leaves no trail.
fn shrink<const D: usize>(
    marks: &mut BTreeMap<Cause, Mark>,
    cause: Cause,
    base: &NavMesh<D>,
    mesh: &NavMesh<D>,
) {
    if let Cause::Obstacle(id) = cause
        && base.obstacles.get(id).is_none()
        && let Some((mark, footprint)) = marks.get_mut(&cause).zip(mesh.obstacles.get(id))
        && let (Some(closed), None) = (mark.get(CLOSED), mark.get(OPENED))
    {
        let margin = 2.0 * mesh.sizes().map(|size| size.radius).fold(0.0, f32::max);
        let around = Bounds::flat(footprint.bounds().map(Into::into)).grown(margin, 0.0);
        let kept = closed.common(around.between(closed.heights()));
        mark.0[CLOSED] = (!kept.is_empty()).then_some([kept.min, kept.max]);
    }
}

/// The index takes all ground to have the lowest price, and knows nothing of newer obstacles. So
/// neither can open a way that it lacks, unless by moving where a link meets the ground.
fn may_open<const D: usize>(
    cause: Cause,
    bounds: Bounds,
    base: &NavMesh<D>,
    mesh: &NavMesh<D>,
) -> bool {
    let has_lanes = || {
        let mut lanes = Vec::new();
        mesh.walkables.iter().for_each(|walkable| walkable.links.lanes_near(bounds, &mut lanes));
        !lanes.is_empty()
    };
    match cause {
        Cause::Obstacle(id) if base.obstacles.get(id).is_none() => has_lanes(),
        Cause::Area(_) => has_lanes(),
        _ => true,
    }
}

fn is_as_it_was<const D: usize>(cause: Cause, base: &NavMesh<D>, mesh: &NavMesh<D>) -> bool {
    let [old, new] = [base, mesh];
    match cause {
        Cause::Obstacle(id) => old.obstacles.get(id) == new.obstacles.get(id),
        Cause::Area(id) => {
            old.areas.get(id).and_then(Patch::shape) == new.areas.get(id).and_then(Patch::shape)
        }
        Cause::Link(id) => {
            let link = |mesh: &NavMesh<D>| {
                mesh.links.get(id).filter(|way| way.is_enabled).map(|way| way.link)
            };
            link(old) == link(new)
        }
        Cause::Tiles | Cause::Prices => false,
    }
}

/// Drops a thing's mark. What it did together with a neighbour may outlast it, so then that keeps it.
fn lift(marks: &mut BTreeMap<Cause, Mark>, cause: Cause) {
    let Some(mark) = marks.remove(&cause) else { return };
    let is_crowded = marks.len() > MOST_MARKS;
    if let Some(other) = marks.values_mut().find(|other| is_crowded || other.touches(&mark)) {
        mark.boxes().for_each(|(effect, bounds)| other.add(effect, bounds));
    }
}
