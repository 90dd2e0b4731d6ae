//! What can be asked of a navmesh, and what it answers.

use crate::{Change, Filter, LinkId, Status, Version, geometry::coordinates::inward};

/// Who is walking. The default is the mesh's first size of agent, at the mesh's own costs.
#[derive(Clone, Copy, Debug)]
pub struct NavQuery<'a> {
    /// The agent's own prices for terrain.
    pub filter: &'a Filter,
    /// The index of the agent's size among those that the mesh was made for.
    /// [`NavMesh::size_for`](super::NavMesh::size_for) finds it by radius.
    pub size: usize,
    /// How far from the mesh a goal may lie and still count as reached. By default it may be half
    /// the radius or 0.25 into a wall, the agent's width plus 0.25 from a corner, its height and step above a floor, or
    /// its height below. A start may lie four times as far, also within a wall.
    pub snap: Option<f32>,
    /// In 3D, a path gets a point wherever it would otherwise pass further than this above or below
    /// the surface. With infinity it has only its corners.
    pub height_tolerance: f32,
}

impl Default for NavQuery<'_> {
    fn default() -> Self {
        Self { filter: Filter::NONE, size: 0, snap: None, height_tolerance: 0.1 }
    }
}

/// A path on a navmesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NavPath<const D: usize> {
    /// Whether it reaches the goal.
    pub status: Status,
    /// Its length on the ground plane times the terrain's price, plus the cost of its links.
    pub cost: f64,
    /// Its length in space, links included.
    pub length: f64,
    /// From the start to the end, both on the mesh. Empty while the search is out of budget.
    pub points: Vec<[f32; D]>,
    /// The links that it takes, in order.
    pub links: Vec<TakenLink>,
    pub(super) version: Version,
    /// How far above or below its legs the floor may be.
    pub(super) leeway: f32,
}

impl<const D: usize> NavPath<D> {
    /// Whether it walks through a change to the floors between two heights.
    pub(super) fn meets(&self, change: &Change, [low, high]: [f32; 2]) -> bool {
        let meets = |ends: [[f32; D]; 2]| {
            let [[x, y, from], [u, v, to]] = ends.map(inward);
            from.min(to) - self.leeway <= high
                && from.max(to) + self.leeway >= low
                && change.meets([x, y], [u, v], 0.0)
        };
        self.points.windows(2).enumerate().any(|(index, leg)| {
            match self.links.iter().any(|link| link.point == index) {
                true => meets([leg[0]; 2]) || meets([leg[1]; 2]),
                false => meets([leg[0], leg[1]]),
            }
        })
    }
}

/// Where a path takes a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TakenLink {
    /// The link leads from the path's point of this index to the next.
    pub point: usize,
    /// Its handle, unless it is a tile's own.
    pub link: Option<LinkId>,
    /// The link's own tag.
    pub tag: u64,
}
