//! Brings corners, links and islands up to date after an edit has replaced some polygons.

use super::{
    carve::Carver,
    corners::{Corner, corner_of},
    ground::{NONE, UNKNOWN},
    islands::Floods,
    walkable::Walkable,
};
use crate::{Change, geometry::Bounds, sort::Sort};

/// What an edit has touched. Entries may repeat, and may name what has since been taken away.
#[derive(Debug, Default)]
pub(super) struct Wound {
    /// New polygons, and those that have lost or gained a neighbour or a link.
    pub(super) polygons: Vec<u32>,
    /// Old edges whose starts may have become corners, or ceased to be.
    pub(super) vertices: Vec<u32>,
    /// Corners that may be gone.
    pub(super) corners: Vec<u32>,
    /// Lanes whose ends may have to move.
    pub(super) lanes: Vec<u32>,
    pub(super) cells: Vec<u32>,
    /// Where the ground has changed.
    pub(super) windows: Vec<Bounds>,
    /// For the journal, each with the heights of the floors that it concerns.
    pub(super) changes: Vec<(Change, [f32; 2])>,
}

impl Wound {
    /// Notes a change for the journal, as part of one like it if they overlap.
    pub(super) fn report(&mut self, bounds: Bounds, closes: bool, opens: bool) {
        if bounds.is_empty() {
            return;
        }
        let change =
            Change { bounds: [bounds.min, bounds.max].map(|[x, y, _]| [x, y]), closes, opens };
        let [low, high] = bounds.heights();
        let is_like = |(other, _): &&mut (Change, [f32; 2])| {
            (other.closes, other.opens) == (closes, opens)
                && Bounds::flat(other.bounds.map(Into::into)).touches(&bounds)
        };
        match self.changes.iter_mut().rev().take(16).find(is_like) {
            Some((other, heights)) => {
                (*other, *heights) =
                    (other.join(change), [heights[0].min(low), heights[1].max(high)]);
            }
            None => self.changes.push((change, [low, high])),
        }
    }
}

/// The reusable memory of edits.
#[derive(Debug, Default)]
pub(super) struct Tools {
    pub(super) carver: Carver,
    pub(super) wound: Wound,
    fan: Vec<u32>,
    floods: Floods,
}

/// Tools hold nothing from one edit to the next, so a clone starts without them.
#[derive(Debug, Default)]
pub(super) struct Toolbox(Option<Box<Tools>>);

impl Toolbox {
    pub(super) fn get(&mut self) -> &mut Tools {
        self.0.get_or_insert_default()
    }
}

impl Clone for Toolbox {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Walkable {
    pub(super) fn heal(&mut self, Tools { wound, fan, floods, .. }: &mut Tools) {
        self.heal_corners(wound, fan);
        self.heal_links(wound);
        self.islands.heal(&mut self.ground, &self.links, wound, floods);
        for lane in wound.lanes.drain(..) {
            self.islands.note_crossing(&self.ground, &mut self.links, lane);
        }
        wound.cells.order();
        wound.cells.dedup();
        for cell in wound.cells.drain(..) {
            let is_as_surveyed = self.cells[cell].was_pristine && self.is_pristine(cell);
            let (zone, stamp) = (self.base.ground.polygon(cell).zone, self.polygon_stamp());
            self.graph.disturbances.set(cell, zone, !is_as_surveyed);
            self.zone_stamps.set(zone, stamp);
        }
    }

    /// Whether a cell is one polygon, with the walls and corners of the uncarved ground.
    pub(super) fn is_pristine(&self, cell: u32) -> bool {
        let (ground, base) = (&self.ground, &self.base.ground);
        let mut edges = ground.sides(cell).iter().zip(base.sides(cell));
        ground.is_there(cell)
            && edges.all(|(now, then)| {
                now.corner == then.corner && (now.twin == NONE) == (then.twin == NONE)
            })
    }

    /// Notes that what can be seen in a polygon has changed.
    pub(super) fn restamp(&mut self, polygon: u32, wound: &mut Wound) {
        let stamp = self.polygon_stamp();
        let polygon = &mut self.ground.polygons[polygon];
        polygon.stamp = stamp;
        wound.cells.push(polygon.cell);
    }

    fn heal_corners(&mut self, wound: &mut Wound, fan: &mut Vec<u32>) {
        for index in 0..wound.polygons.len() {
            for edge in self.ground.ring(wound.polygons[index]) {
                if self.ground.edge(edge).corner == UNKNOWN {
                    self.heal_vertex(edge, wound, fan);
                }
            }
        }
        while let Some(edge) = wound.vertices.pop() {
            if self.ground.edge(edge).polygon != NONE {
                self.heal_vertex(edge, wound, fan);
            }
        }
        for corner in wound.corners.drain(..) {
            if self.graph.corner(corner).edge != NONE && self.holder(corner).is_none() {
                self.graph.retire(corner);
            }
        }
    }

    /// An edge that starts at a corner, if the corner is in use.
    fn holder(&self, corner: u32) -> Option<u32> {
        let edge = self.graph.corner(corner).edge;
        (self.ground.edges.get(edge)?.corner == corner).then_some(edge)
    }

    fn heal_vertex(&mut self, edge: u32, wound: &mut Wound, fan: &mut Vec<u32>) {
        fan.clear();
        fan.extend(self.ground.fan(edge, |_| true));
        let number =
            corner_of(&self.ground, fan).map_or(NONE, |corner| self.number_for(corner, fan));
        for &edge in fan.iter() {
            let record = &mut self.ground.edges[edge];
            let (old, polygon) = (std::mem::replace(&mut record.corner, number), record.polygon);
            if old != number && old != UNKNOWN {
                wound.corners.extend(Some(old).filter(|&old| old != NONE));
                self.restamp(polygon, wound);
            }
        }
    }

    /// A corner keeps its number, and so its sight lines and landmark distances, while it is exactly
    /// as it was. It gets back that of the uncarved ground when it is as it was there.
    fn number_for(&mut self, corner: Corner, fan: &[u32]) -> u32 {
        let (ground, base) = (&self.ground, &self.base.ground);
        let cell = ground.polygon(ground.edge(fan[0]).polygon).cell;
        let uncarved = base.sides(cell).iter().find(|edge| edge.at() == corner.at);
        let mut known = uncarved
            .into_iter()
            .chain(fan.iter().map(|&edge| ground.edge(edge)))
            .map(|edge| edge.corner);
        let fits = |&number: &u32| {
            number < UNKNOWN
                && self.graph.corner(number).is_like(&corner)
                && self.holder(number).is_none_or(|edge| fan.contains(&edge))
        };
        let Some(number) = known.find(fits) else { return self.graph.corners.add(corner) };
        if number < self.graph.measured && !self.graph.corner(number).is_settled {
            self.unsettle();
        }
        self.graph.corners[number].edge = corner.edge;
        number
    }
}
