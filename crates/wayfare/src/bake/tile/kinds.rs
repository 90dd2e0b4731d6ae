//! The kind of terrain of each square.

use super::{
    columns::Columns,
    facet::{Facet, Role},
    frame::Frame,
    graph::Graph,
};
use crate::{
    Kind,
    bake::Volume,
    geometry::{Vec2, sides},
};

/// A volume in a tile's coordinates.
pub(super) struct Zone {
    outline: Vec<Vec2>,
    heights: std::ops::RangeInclusive<f32>,
    kind: Kind,
}

impl Zone {
    /// `None` if the volume is nowhere near the tile.
    pub(super) fn new(frame: &Frame, volume: &Volume) -> Option<Self> {
        let outline = volume.outline.iter().map(|&corner| frame.local_plan(corner));
        let [low, high] = frame.sides();
        let reaches = |axis: fn(Vec2) -> f64| {
            outline.clone().any(|at| axis(at) > low) && outline.clone().any(|at| axis(at) < high)
        };
        let [bottom, top] = [volume.bottom, volume.top].map(|y| frame.local([0.0, y, 0.0])[2]);
        (reaches(|at| at.x) && reaches(|at| at.y)).then(|| Self {
            outline: outline.collect(),
            heights: bottom - 0.01..=top + 0.01,
            kind: volume.kind,
        })
    }

    fn contains(&self, at: Vec2, height: f32) -> bool {
        let passes = |&(from, to): &(Vec2, Vec2)| {
            (from.y > at.y) != (to.y > at.y)
                && ((to - from).cross(at - from) > 0.0) == (to.y > at.y)
        };
        self.heights.contains(&height) && sides(&self.outline).filter(passes).count() % 2 == 1
    }
}

/// The kind of all floors, if they have only one.
pub(super) fn only_kind(facets: &[Facet]) -> Option<Kind> {
    let floors = facets.iter().filter(|facet| matches!(facet.role, Role::Floor | Role::Bevel));
    let mut kinds = floors.map(|facet| facet.kind);
    let first = kinds.next()?;
    kinds.all(|kind| kind == first).then_some(first)
}

pub(super) struct Kinds<'a> {
    pub(super) facets: &'a [Facet],
    pub(super) columns: &'a Columns,
    pub(super) graph: &'a Graph,
    pub(super) zones: &'a [Zone],
    pub(super) step: f32,
}

impl Kinds<'_> {
    /// That of the last volume round the square's centre, or else of the top floor there. Of floors
    /// at one height the last counts, so a road laid on the ground needs no lift.
    pub(super) fn of(&self, square: u32) -> Kind {
        let node = self.graph.node(square);
        let at = node.at() + Vec2::new(0.499, 0.498);
        if let Some(zone) = self.zones.iter().rev().find(|zone| zone.contains(at, node.height)) {
            return zone.kind;
        }
        let cell = self.graph.cell(node.x.into(), node.z.into());
        let near = self.columns.near(cell, node.height, self.step + node.rise);
        let top = near.max_by_key(|patch| {
            let covers = self.facets[patch.facet as usize].winding_at(at) > 0;
            (covers, ((patch.height - node.height) * 50.0) as i32, patch.facet)
        });
        top.map_or(0, |patch| self.facets[patch.facet as usize].kind)
    }
}
