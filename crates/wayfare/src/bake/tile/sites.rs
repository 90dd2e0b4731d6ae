//! The exact piece of wall or ledge that ends the floor beside a node.
//!
//! Cells only say that something is near. Where it is comes from the triangles, and that is why
//! outlines are far finer than the cells.

use super::{
    columns::Columns,
    facet::{Facet, Role, plan},
    frame::Rules,
    graph::{Graph, NONE, Node},
};
use crate::geometry::Vec2;

/// The step to a neighbouring cell in each direction.
pub(super) const STEPS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// The square of the distance to the far corner of a neighbouring cell, and a little more.
pub(super) const NEIGHBOURHOOD: f64 = 6.0;

/// A site reaches this far each way, so that the sites of neighbouring nodes meet.
const HALF_LENGTH: f64 = 0.75;

/// A short segment on the ground plane that agents keep their radius from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    pub(super) at: Vec2,
    /// Of length 1, unless the site is a point.
    pub(super) direction: Vec2,
    pub(super) reach: [f64; 2],
}

impl Site {
    /// Farther from any node than anything else.
    pub(super) const NOWHERE: Self = Self::point(Vec2::new(-1e9, -1e9));

    pub(super) const fn point(at: Vec2) -> Self {
        Self { at, direction: Vec2::ZERO, reach: [0.0; 2] }
    }

    /// The part of a segment within `reach` of its point `at`.
    pub(super) fn around(at: Vec2, [from, to]: [Vec2; 2], reach: f64) -> Self {
        let direction = (to - from).unit();
        let end = |end: Vec2| (end - at).dot(direction).clamp(-reach, reach);
        Self { at, direction, reach: [end(from), end(to)] }
    }

    /// Its direction, unless that is along an axis or it has none.
    pub(super) fn slant(&self) -> Option<Vec2> {
        ((self.direction.x * self.direction.y).abs() > 1e-6).then_some(self.direction)
    }

    #[inline(always)]
    pub(super) fn distance_squared(&self, point: Vec2) -> f64 {
        let offset = point - self.at;
        let along = offset.dot(self.direction);
        let along = if along < self.reach[0] { self.reach[0] } else { along };
        let along = if along > self.reach[1] { self.reach[1] } else { along };
        let gap = offset - self.direction * along;
        gap.dot(gap)
    }
}

pub(super) struct Surroundings<'a> {
    pub(super) rules: &'a Rules,
    pub(super) facets: &'a [Facet],
    pub(super) columns: &'a Columns,
    pub(super) graph: &'a Graph,
}

/// The best site so far for one node.
pub(super) struct Nearest {
    from: Vec2,
    site: Site,
    distance_squared: f64,
}

impl Nearest {
    pub(super) fn to(from: Vec2) -> Self {
        Self { from, site: Site::NOWHERE, distance_squared: f64::INFINITY }
    }

    pub(super) fn offer(&mut self, site: Site) {
        let distance_squared = site.distance_squared(self.from);
        if distance_squared < self.distance_squared {
            (self.site, self.distance_squared) = (site, distance_squared);
        }
    }

    pub(super) fn found(&self) -> Option<Site> {
        self.distance_squared.is_finite().then_some(self.site)
    }
}

impl Surroundings<'_> {
    /// The nearest site to an open node that lacks one of its eight neighbours, and is not at the
    /// edge of the frame. `seen` remembers, for each facet, the last node that looked at it.
    #[inline]
    pub(super) fn site(&self, index: u32, seen: &mut [(u32, bool)]) -> Option<Site> {
        let node = self.graph.node(index);
        let mut nearest = Nearest::to(node.at());
        let links = self.graph.links[index as usize];
        for direction in (0..4).filter(|&direction| links[direction] == NONE) {
            if !self.offer_walls(index, STEPS[direction], seen, &mut nearest) {
                self.ledge(node, STEPS[direction]).into_iter().for_each(|site| nearest.offer(site));
            }
        }
        for (before, after) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            let toward = [STEPS[before][0] + STEPS[after][0], STEPS[before][1] + STEPS[after][1]];
            // A side with no link leads to a neighbour that is nearer to the corner cell than this node.
            if links[before] != NONE
                && links[after] != NONE
                && self.graph.next(links[before], after) | self.graph.next(links[after], before)
                    == NONE
                && !self.offer_walls(index, toward, seen, &mut nearest)
            {
                self.ledge(node, toward).into_iter().for_each(|site| nearest.offer(site));
            }
        }
        nearest.found()
    }

    pub(super) fn cell_beside(&self, node: &Node, [x, z]: [i32; 2]) -> usize {
        self.graph.cell((i32::from(node.x) + x) as usize, (i32::from(node.z) + z) as usize)
    }

    /// Offers what stands in a neighbouring cell, and tells whether there is anything.
    #[inline(always)]
    fn offer_walls(
        &self,
        index: u32,
        toward: [i32; 2],
        seen: &mut [(u32, bool)],
        nearest: &mut Nearest,
    ) -> bool {
        let node = self.graph.node(index);
        let cell = self.cell_beside(node, toward);
        if self.columns.heads[cell] == 0 {
            return false;
        }
        let mut is_walled = false;
        let mut look_at = |facet: u32| {
            let memo = &mut seen[facet as usize];
            if memo.0 != index {
                let facet = &self.facets[facet as usize];
                let least = f64::from(facet.least_distance_squared(nearest.from.to_f32()));
                let is_wall = least > nearest.distance_squared - 1e-3 || {
                    let site = wall(facet, node.room(facet.role, self.rules), nearest.from);
                    site.inspect(|&site| nearest.offer(site)).is_some()
                };
                *memo = (index, is_wall);
            }
            is_walled |= memo.1;
        };
        let room = self.rules.height;
        for other in self.graph.nodes_between(cell, [node.height - room, node.height + room]) {
            if (self.graph.node(other).height - node.height).abs() < room {
                self.graph.blockers(other).for_each(&mut look_at);
            }
        }
        self.floors_in(cell, node.room(Role::Floor, self.rules)).for_each(look_at);
        is_walled
    }

    /// The floors that are between two heights in a cell.
    #[inline(always)]
    pub(super) fn floors_in(
        &self,
        cell: usize,
        [low, high]: [f32; 2],
    ) -> impl Iterator<Item = u32> {
        let patches = self.columns.between(cell, [low, high]);
        patches
            .filter(move |patch| patch.height > low && patch.height < high)
            .map(|patch| patch.facet)
    }
}

/// The nearest piece of the part of a facet between two heights, if that is in a neighbouring cell.
pub(super) fn wall(facet: &Facet, [low, high]: [f32; 2], from: Vec2) -> Option<Site> {
    let (outline, count) = slice(facet, low, high);
    let mut best = (NEIGHBOURHOOD, None);
    let mut b = *outline[..count].last()?;
    for &next in &outline[..count] {
        let a = std::mem::replace(&mut b, next);
        let at = from.nearest_on(a, b);
        let distance_squared = (at - from).dot(at - from);
        if distance_squared < best.0 {
            best = (distance_squared, Some((at, [a, b])));
        }
    }
    // Past its end, a side may run where it is no wall, as a riser does across its stairs. Near its
    // end, so may one that is only a little too high, as where stairs turn.
    let margin = if facet.top - low < 0.25 * (high - low) { HALF_LENGTH } else { 0.0 };
    best.1.map(|(at, side)| {
        let is_end = side.iter().any(|&end| (end - at).dot(end - at) <= margin * margin);
        if is_end { Site::point(at) } else { Site::around(at, side, HALF_LENGTH) }
    })
}

/// The outline on the ground plane of the part of a facet between two heights.
fn slice(facet: &Facet, low: f32, high: f32) -> ([Vec2; 6], usize) {
    let (mut outline, mut count) = ([Vec2::ZERO; 6], 0);
    let [first, second, third] = facet.corners;
    for (a, b) in [(first, second), (second, third), (third, first)] {
        let mut add = |point: Vec2| {
            outline[count] = point;
            count += 1;
        };
        if a[2] >= low && a[2] <= high {
            add(plan(a));
        }
        for level in if a[2] < b[2] { [low, high] } else { [high, low] } {
            if (a[2] < level && level < b[2]) || (b[2] < level && level < a[2]) {
                add(plan(a).lerp(plan(b), f64::from((level - a[2]) / (b[2] - a[2]))));
            }
        }
    }
    (outline, count)
}
