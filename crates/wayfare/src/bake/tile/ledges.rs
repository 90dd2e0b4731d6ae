//! Where a floor ends beside a node, if no wall ends it.

use super::{
    columns::Patch,
    facet::{Facet, Role},
    graph::{LEAST_TREAD, Node},
    sites::{NEIGHBOURHOOD, Nearest, Site, Surroundings, wall},
};
use crate::geometry::Vec2;

/// A ledge's site is not found straight across from its node, so it must reach farther than a wall's.
const HALF_LENGTH: f64 = 1.1;
/// A side with more floor at either of these distances across it is no ledge.
const CRACK: [f64; 2] = [0.5, 1.0];

/// Where a line leaves a floor.
#[derive(Clone, Copy)]
struct Exit {
    /// In lengths of the line's direction.
    run: f64,
    side: [Vec2; 2],
    height: f32,
}

impl Surroundings<'_> {
    /// Where the floor ends on the line through a node toward a neighbouring cell.
    pub(super) fn ledge(&self, node: &Node, toward: [i32; 2]) -> Option<Site> {
        let direction = Vec2::new(toward[0].into(), toward[1].into());
        let obstruction =
            || Site::point(self.obstruction(node, toward, node.at() + direction * 0.5));
        let Exit { run, side, height } = self.last_exit(node, toward, direction)?;
        if run > 0.51 {
            // The floor goes on, but something that this node is not level with closes it.
            return Some(obstruction());
        }
        let at = node.at() + direction * run;
        let mut site = Site::around(at, side, HALF_LENGTH);
        let (along, near_ends) = (site.direction, [site.reach[0] + 0.03, site.reach[1] - 0.03]);
        let goes_on = |floor: &Node, shift: f64| {
            let at = at + along * shift;
            CRACK.iter().any(|&by| self.has_floor(floor, at, at - along.left() * by))
        };
        let corner = |end: Vec2, from: Vec2| {
            if (end - from).dot(end - from) < NEIGHBOURHOOD {
                Site::point(end)
            } else {
                obstruction()
            }
        };
        if goes_on(node, 0.0) {
            // The line has left a plank by the gap to the next, and the ledge is where that ends.
            return Some(corner(side[usize::from(along.dot(direction) > 0.0)], at));
        }
        let mut tread = *node;
        tread.height = height;
        if height + LEAST_TREAD < node.height - node.rise
            && [0.0, near_ends[0], near_ends[1]].into_iter().any(|shift| goes_on(&tread, shift))
        {
            // The side is only a riser of lower stairs. The ledge is where they meet the node's floor.
            let [first, second] = side.map(|end| end.distance(node.at()));
            return Some(corner(side[usize::from(second < first)], node.at()));
        }
        // The side may go on past the mouth of a bridge, or along a crack.
        for (reach, shift) in site.reach.iter_mut().zip(near_ends) {
            *reach *= f64::from(!goes_on(node, shift));
        }
        Some(site)
    }

    /// Of the floors within a step of a node.
    #[inline(always)]
    fn last_exit(&self, node: &Node, toward: [i32; 2], direction: Vec2) -> Option<Exit> {
        let squareness = |Exit { side: [a, b], .. }| direction.cross((b - a).unit());
        let mut last: Option<Exit> = None;
        for back in [0, -1] {
            let cell = self.cell_beside(node, [toward[0] * back, toward[1] * back]);
            for patch in self.columns.near(cell, node.height, self.rules.step + node.rise) {
                let facet = &self.facets[patch.facet as usize];
                let Some((run, side)) = exit(facet, node.at(), direction) else { continue };
                let exit = Exit { run, side, height: patch.height };
                // Through a vertex, it leaves by the diagonals of quads too.
                let is_better = |best: Exit| {
                    run > best.run + 1e-6
                        || run > best.run - 1e-6 && squareness(exit) > squareness(best)
                };
                last = if last.map_or(run > -1.5, is_better) { Some(exit) } else { last };
            }
            if last.is_some_and(|exit| exit.run > -0.5) {
                break;
            }
        }
        last
    }

    /// Whether there is floor at a point just across a floor's side, and level with it at the side.
    /// So a ramp that leaves a landing counts, and a bank below a ledge does not.
    fn has_floor(&self, node: &Node, side: Vec2, at: Vec2) -> bool {
        let cell = self.graph.cell(at.x as u32 as usize, at.y as u32 as usize);
        let (reach, [x, z]) = (self.rules.step + node.rise, side.to_f32());
        let covers = |patch: &Patch| {
            let facet = &self.facets[patch.facet as usize];
            facet.bears(at) && (facet.height_at(x, z) - node.height).abs() <= reach
        };
        let widest = reach + 2.0 * self.columns.most_rise;
        cell < self.columns.heads.len() && self.columns.near(cell, node.height, widest).any(covers)
    }

    /// The point nearest to `border` of what keeps a node from a neighbouring cell: what closes the
    /// floor there, or the node's own rim if that floor is too low. Either may only touch its cell,
    /// as the slab round a stairwell does.
    #[cold]
    fn obstruction(&self, node: &Node, toward: [i32; 2], border: Vec2) -> Vec2 {
        let (cell, reach) =
            (self.cell_beside(node, toward), self.rules.step + self.columns.most_rise);
        let mut nearest = Nearest::to(border);
        let mut offer = |facet: u32, heights: &dyn Fn(Role) -> [f32; 2]| {
            let facet = &self.facets[facet as usize];
            let over = (facet.winding_at(border) != 0).then_some(Site::point(border));
            let site = over.or_else(|| wall(facet, heights(facet.role), border));
            site.into_iter().for_each(|site| nearest.offer(site));
        };
        for index in
            self.graph.nodes_between(cell, [node.height - 2.0 * reach, node.height + reach])
        {
            let (other, rules) = (self.graph.node(index), self.rules);
            let drop = node.height - other.height;
            if other.is_open() && (rules.step..2.0 * reach).contains(&drop) {
                let own = [node.height - LEAST_TREAD, node.height + LEAST_TREAD];
                let floors = self.floors_in(self.cell_beside(node, [0, 0]), own);
                floors.for_each(|facet| offer(facet, &|_| [f32::MIN, f32::MAX]));
            } else if !other.is_open() && drop.abs() <= reach {
                let overhead = self.floors_in(cell, other.room(Role::Floor, rules));
                let closers = self.graph.blockers(index).chain(overhead);
                closers.for_each(|facet| offer(facet, &|role| other.room(role, rules)));
            }
        }
        nearest.found().map_or(border, |site| site.at)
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
