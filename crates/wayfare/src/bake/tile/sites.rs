//! The exact piece of wall or ledge that ends the floor beside a node.
//!
//! Cells only say that something is near. Where it is comes from the triangles, and that is why
//! outlines are far finer than the cells.

use super::{
    columns::{Columns, Patch},
    facet::{Facet, Role, plan},
    frame::Rules,
    graph::{Graph, LEAST_TREAD, NONE, Node},
};
use crate::geometry::Vec2;

/// The step to a neighbouring cell in each direction.
pub(super) const STEPS: [[i32; 2]; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// The square of the distance to the far corner of a neighbouring cell, and a little more.
const NEIGHBOURHOOD: f64 = 6.0;

/// A site reaches this far each way, so that the sites of neighbouring nodes meet.
const HALF_LENGTH: f64 = 0.75;
/// That of a ledge is not found straight across from its node, so it must reach farther.
const LEDGE_HALF_LENGTH: f64 = 1.1;
/// A side with more floor at either of these distances across it is no ledge.
const CRACK: [f64; 2] = [0.5, 1.0];

/// A short segment on the ground plane that agents keep their radius from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Site {
    at: Vec2,
    /// Of length 1, unless the site is a point.
    direction: Vec2,
    reach: [f64; 2],
}

impl Site {
    /// Farther from any node than anything else.
    pub(super) const NOWHERE: Self = Self::point(Vec2::new(-1e9, -1e9));

    const fn point(at: Vec2) -> Self {
        Self { at, direction: Vec2::ZERO, reach: [0.0; 2] }
    }

    /// The part of a segment within `reach` of its point `at`.
    fn around(at: Vec2, [from, to]: [Vec2; 2], reach: f64) -> Self {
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
struct Nearest {
    from: Vec2,
    site: Site,
    distance_squared: f64,
}

impl Nearest {
    fn to(from: Vec2) -> Self {
        Self { from, site: Site::NOWHERE, distance_squared: f64::INFINITY }
    }

    fn offer(&mut self, site: Site) {
        let distance_squared = site.distance_squared(self.from);
        if distance_squared < self.distance_squared {
            (self.site, self.distance_squared) = (site, distance_squared);
        }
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
        nearest.distance_squared.is_finite().then_some(nearest.site)
    }

    fn cell_beside(&self, node: &Node, [x, z]: [i32; 2]) -> usize {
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
    fn floors_in(&self, cell: usize, [low, high]: [f32; 2]) -> impl Iterator<Item = u32> {
        let patches = self.columns.between(cell, [low, high]);
        patches
            .filter(move |patch| patch.height > low && patch.height < high)
            .map(|patch| patch.facet)
    }

    /// Whether there is floor at a point just across a floor's side, and level with it at the side.
    /// So a ramp that leaves a landing counts, and a bank below a ledge does not.
    fn has_floor(&self, node: &Node, side: Vec2, at: Vec2) -> bool {
        let cell = self.graph.cell(at.x as u32 as usize, at.y as u32 as usize);
        let (reach, [x, z]) = (self.rules.step + node.rise, side.to_f32());
        let covers = |patch: &Patch| {
            let facet = &self.facets[patch.facet as usize];
            facet.winding_at(at) > 0 && (facet.height_at(x, z) - node.height).abs() <= reach
        };
        let widest = reach + 2.0 * self.columns.most_rise;
        cell < self.columns.heads.len() && self.columns.near(cell, node.height, widest).any(covers)
    }

    /// The point nearest to `border` of what closes the floor a step away in a neighbouring cell.
    /// That may only touch the cell, as the rim of a stairwell does where the treads rise under it.
    #[cold]
    fn overhang(&self, node: &Node, toward: [i32; 2], border: Vec2) -> Vec2 {
        let (cell, reach) =
            (self.cell_beside(node, toward), self.rules.step + self.columns.most_rise);
        let mut nearest = Nearest::to(border);
        for index in self.graph.nodes_between(cell, [node.height - reach, node.height + reach]) {
            let closed = self.graph.node(index);
            if closed.is_open() || (closed.height - node.height).abs() > reach {
                continue;
            }
            let overhead = self.floors_in(cell, closed.room(Role::Floor, self.rules));
            for facet in self.graph.blockers(index).chain(overhead) {
                let facet = &self.facets[facet as usize];
                if facet.winding_at(border) != 0 {
                    return border;
                }
                let site = wall(facet, closed.room(facet.role, self.rules), border);
                site.into_iter().for_each(|site| nearest.offer(site));
            }
        }
        if nearest.distance_squared.is_finite() { nearest.site.at } else { border }
    }

    /// Where a line through `at` meets the floors of a node's cell that are above a `tread`.
    #[cold]
    fn rim_along(&self, node: &Node, tread: f32, at: Vec2, along: Vec2) -> Option<Vec2> {
        let heights = [tread + LEAST_TREAD, node.height + LEAST_TREAD];
        let mut nearest = Nearest::to(at);
        for facet in self.floors_in(self.cell_beside(node, [0, 0]), heights) {
            for way in [along, along * -1.0] {
                let left = exit(&self.facets[facet as usize], at, way);
                left.into_iter().for_each(|(run, _)| nearest.offer(Site::point(at + way * run)));
            }
        }
        (nearest.distance_squared < NEIGHBOURHOOD).then_some(nearest.site.at)
    }

    /// Where the floor ends on the line through a node toward a neighbouring cell.
    fn ledge(&self, node: &Node, toward: [i32; 2]) -> Option<Site> {
        let (from, direction) = (node.at(), Vec2::new(toward[0].into(), toward[1].into()));
        let (mut farthest, mut last) = (None::<(f64, [Vec2; 2])>, *node);
        for back in [0, -1] {
            let cell = self.cell_beside(node, [toward[0] * back, toward[1] * back]);
            for patch in self.columns.near(cell, node.height, self.rules.step + node.rise) {
                if let Some(exit) = exit(&self.facets[patch.facet as usize], from, direction)
                    && exit.0 > farthest.map_or(-1.5, |best| best.0)
                {
                    (farthest, last.height) = (Some(exit), patch.height);
                }
            }
            if farthest.is_some_and(|exit| exit.0 > -0.5) {
                break;
            }
        }
        let (run, side) = farthest?;
        if run > 0.51 {
            // The floor goes on, but something that this node is not level with closes it.
            return Some(Site::point(self.overhang(node, toward, from + direction * 0.5)));
        }
        let at = from + direction * run;
        let mut site = Site::around(at, side, LEDGE_HALF_LENGTH);
        let along = site.direction;
        let is_crack =
            |at: Vec2| CRACK.iter().any(|&by| self.has_floor(node, at, at - along.left() * by));
        if is_crack(at) {
            // The line has left a plank by the gap to the next, and the ledge is where that ends.
            let end = side[usize::from(along.dot(direction) > 0.0)];
            let is_near = (end - at).dot(end - at) < NEIGHBOURHOOD;
            return Some(Site::point(if is_near { end } else { from + direction * 0.5 }));
        }
        if last.height + LEAST_TREAD < node.height - node.rise
            && self.has_floor(&last, at, at - along.left() * CRACK[0])
            && let Some(corner) = self.rim_along(node, last.height, at, along)
        {
            // The side is only a riser. The ledge starts where that meets the node's own floor.
            return Some(Site::point(corner));
        }
        // The side may go on past the mouth of a bridge, or along a crack.
        for (reach, back) in site.reach.iter_mut().zip([0.03, -0.03]) {
            *reach *= f64::from(!is_crack(at + along * (*reach + back)));
        }
        Some(site)
    }
}

/// How far along a line it leaves a floor, and by which side.
fn exit(floor: &Facet, from: Vec2, direction: Vec2) -> Option<(f64, [Vec2; 2])> {
    let corners = floor.outline();
    let offset = |corner: usize| direction.cross(corners[corner] - from);
    let offsets = [offset(0), offset(1), offset(2)];
    [(0, 1), (1, 2), (2, 0)].into_iter().find_map(|(a, b)| {
        (offsets[a] <= 0.0 && offsets[b] >= 0.0 && offsets[a] < offsets[b]).then(|| {
            let at = corners[a].lerp(corners[b], offsets[a] / (offsets[a] - offsets[b]));
            ((at - from).dot(direction) / direction.dot(direction), [corners[a], corners[b]])
        })
    })
}

/// The nearest piece of the part of a facet between two heights, if that is in a neighbouring cell.
fn wall(facet: &Facet, [low, high]: [f32; 2], from: Vec2) -> Option<Site> {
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
    // Past its end, a side may run where it is no wall, as a riser does across its stairs.
    best.1.map(|(at, side)| {
        if side.contains(&at) { Site::point(at) } else { Site::around(at, side, HALF_LENGTH) }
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
