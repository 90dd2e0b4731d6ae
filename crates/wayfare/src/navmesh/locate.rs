//! From a point in space to a place on the mesh.

use super::{
    AgentSize,
    ground::{Edge, Ground, Place, Point, plan},
    walkable::Walkable,
};
use crate::geometry::{Bounds, Quartet, Vec2};
use std::hint::select_unpredictable;
use wide::f32x4;

/// How far from the mesh a point may lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Snap {
    pub(super) sideways: f32,
    /// Straight out from the nearest side of the mesh. A point that is well over the radius out is
    /// inside the wall, or even in the room behind it.
    pub(super) outward: f32,
    /// To a floor below the point, and to one above it.
    pub(super) down: f32,
    pub(super) up: f32,
}

impl Snap {
    pub(super) const ANYWHERE: Self = Self::within(f32::INFINITY);

    pub(super) const fn within(far: f32) -> Self {
        Self { sideways: far, outward: f32::INFINITY, down: far, up: far }
    }

    /// Enough for a point against a wall or in a room's corner, but not for one deep in a solid
    /// to count as being on its roof, nor for one with room for a storey below it.
    pub(super) fn near(size: AgentSize) -> Self {
        const SLACK: f32 = 0.25;
        let (sideways, outward) =
            (2.0 * size.radius + SLACK, size.radius + SLACK.max(0.5 * size.radius));
        Self { sideways, outward, down: size.height + size.step, up: size.height }
    }

    /// For what must be put somewhere, even from within a wall.
    pub(super) fn times(self, factor: f32) -> Self {
        let [sideways, down, up] = [self.sideways, self.down, self.up].map(|far| far * factor);
        Self { sideways, down, up, ..Self::ANYWHERE }
    }
}

impl Walkable {
    /// The nearest place of the uncarved ground that is on a point's own storey.
    #[cold]
    pub(super) fn locate_uncarved(&self, at: Vec2, height: f32, reach: f64) -> Option<Place> {
        let (ground, base, [x, y]) = (&self.ground, &self.base.ground, at.to_f32());
        let (mut best, rise) = (None::<Place>, ground.size.step.max(0.3 * ground.size.height));
        let bounds = Bounds::around([[x, y, height]]).grown(reach as f32, rise);
        ground.cells_touching(bounds, |polygon| {
            if base.is_there(polygon) {
                let place = Place { at: base.nearest_in(polygon, at).0, polygon };
                if place.at.distance(at) <= best.map_or(reach, |best| best.at.distance(at))
                    && (base.height(polygon, place.at) - height).abs() <= rise
                {
                    best = Some(place);
                }
            }
            true
        });
        best.map(|place| base.settle(place, |depth| depth >= 0.0))
    }
}

impl Ground {
    /// The place that a point belongs to. Height counts half as much as distance on the ground,
    /// and a floor more than a step above the point counts as the agent's height further off.
    #[inline]
    pub(super) fn locate(
        &self,
        point: Point,
        snap: Snap,
        open: impl Fn(u32) -> bool + Copy,
    ) -> Option<Place> {
        self.underfoot(point, open).or_else(|| {
            let place = self.locate_off_mesh(point, snap, open)?;
            (!self.is_behind_wall(place, plan(point), snap.outward.into())).then_some(place)
        })
    }

    /// Whether a point lies more than `far` out from a side that ends the mesh at its nearest place.
    #[inline]
    fn is_behind_wall(&self, nearest: Place, point: Vec2, far: f64) -> bool {
        let gap = point - nearest.at;
        gap.dot(gap) > far * far
            && self.ring(nearest.polygon).filter(|&edge| self.across(edge).is_none()).any(|edge| {
                let [from, to] = self.ends(edge);
                nearest.at.distance(nearest.at.nearest_on(from, to)) < 0.1 * far
                    && gap.cross((to - from).unit()) > far
            })
    }

    /// The polygon straight above or below a point, within a step.
    #[inline(always)]
    fn underfoot(&self, point: Point, open: impl Fn(u32) -> bool) -> Option<Place> {
        let (at, step) = (plan(point), self.size.step);
        let mut best = (step, None);
        self.touching(Bounds::around([point]).grown(0.0, step), |polygon| {
            if self.depth(polygon, at) < 0.0 || !open(polygon) {
                return true;
            }
            let gap = (self.height(polygon, at) - point[2]).abs();
            if gap <= best.0 {
                best = (gap, Some(Place { at, polygon }));
            }
            gap > step / 2.0
        });
        best.1
    }

    fn locate_off_mesh(
        &self,
        point: Point,
        snap: Snap,
        open: impl Fn(u32) -> bool + Copy,
    ) -> Option<Place> {
        if self.is_level() {
            let is_near = (-snap.up..=snap.down).contains(&(point[2] - self.bounds.min[2]));
            let most = snap.sideways * snap.sideways;
            let score = |squared: f32x4, _| squared;
            return self.lowest_score(point, most, false, open, score).filter(|_| is_near);
        }
        let [step, height] = [self.size.step, self.size.height].map(f32x4::splat);
        let [widest, highest, lowest] = [snap.sideways, snap.up, -snap.down].map(f32x4::splat);
        let nearest = self.lowest_score(point, f32::MAX, false, open, |squared, above| {
            let sideways = squared.sqrt();
            let is_far = sideways.simd_gt(widest) | above.simd_gt(highest) | above.simd_lt(lowest);
            let penalty = (above.simd_gt(step) & height) + (is_far & f32x4::splat(f32::INFINITY));
            sideways + above.abs() * 0.5 + penalty
        })?;
        // On a slope the best score may lie to one side, though the same floor passes under the point.
        let (at, price) = (plan(point), |polygon| if open(polygon) { 1.0 } else { f64::INFINITY });
        Some(self.walk(nearest, at, price, |_| {}).map_or(nearest, |polygon| Place { at, polygon }))
    }

    /// The nearest place in space.
    pub(super) fn nearest(&self, point: Point, open: impl Fn(u32) -> bool) -> Option<Place> {
        self.lowest_score(point, f32::MAX, !self.is_level(), open, |squared, above| {
            squared + above * above
        })
    }

    /// The nearest place on the ground plane, if there is one within `reach`.
    pub(super) fn nearest_on_any_floor(
        &self,
        at: Vec2,
        reach: f64,
        open: impl Fn(u32) -> bool,
    ) -> Option<Place> {
        let [x, y] = at.to_f32();
        self.lowest_score([x, y, 0.0], (reach * reach) as f32, false, open, |squared, _| squared)
    }

    /// `score` takes the square of a distance on the ground and a height above the point, and grows
    /// with both. Scores above `most` do not count.
    #[inline(always)]
    fn lowest_score(
        &self,
        point: Point,
        most: f32,
        is_in_space: bool,
        open: impl Fn(u32) -> bool,
        score: impl Fn(f32x4, f32x4) -> f32x4,
    ) -> Option<Place> {
        let least = |boxes: &Quartet| {
            let gap = |axis: usize| {
                let [before, after] =
                    [boxes.min, boxes.max].map(|side| f32x4::from(side[axis]) - point[axis]);
                before.fast_max(f32x4::ZERO).fast_min(after)
            };
            score(gap(0) * gap(0) + gap(1) * gap(1), gap(2)).to_array()
        };
        let score = |squared: f32, above: f32| score(squared.into(), above.into()).to_array()[0];
        let mut limit = most.next_up().min(f32::MAX);
        let (target, mut best) = (plan(point), (limit, None));
        let mut visit = |polygon| {
            let (at, squared) = self.nearest_in(polygon, target);
            if score(squared as f32, 0.0) < best.0 && open(polygon) {
                let at = if is_in_space { self.nearest_in_space(polygon, point, at) } else { at };
                let squared = if is_in_space { (at - target).dot(at - target) } else { squared };
                let score = score(squared as f32, self.height(polygon, at) - point[2]);
                if score < best.0 {
                    best = (score, Some(Place { at, polygon }));
                }
            }
            best.0
        };
        self.trees.lowest(self.cells, limit, least, |cell| {
            limit = match self.is_there(cell) {
                true => visit(cell),
                false => self.lowest_piece(cell, limit, &least, &mut visit),
            };
            limit
        });
        best.1.map(|place| if place.at == target { place } else { self.off_the_wall(place) })
    }

    /// On a slope, the nearest point in space lies uphill or downhill of `in_plan`: on a side, or
    /// square to the floor there.
    #[inline(never)]
    fn nearest_in_space(&self, polygon: u32, point: Point, in_plan: Vec2) -> Vec2 {
        let (target, sides) = (plan(point), self.sides(polygon));
        let above = |at: Vec2| f64::from(self.height(polygon, at) - point[2]);
        let on_side = |edge: &Edge| {
            let [from, to] = [edge.start, self.edge(edge.next).start];
            let (run, rise) = (plan(to) - plan(from), f64::from(to[2] - from[2]));
            let ahead = (target - plan(from)).dot(run) + f64::from(point[2] - from[2]) * rise;
            plan(from) + run * (ahead / (run.dot(run) + rise * rise)).clamp(0.0, 1.0)
        };
        let [x, y] =
            [[0.125, 0.0], [0.0, 0.125]].map(|step| above(in_plan + step.into()) - above(in_plan));
        let slope = Vec2::new(x, y) * 8.0;
        let over_target = above(in_plan) + slope.dot(target - in_plan);
        let square =
            self.nearest_in(polygon, target - slope * (over_target / (1.0 + slope.dot(slope)))).0;
        let squared = |at: Vec2| (at - target).dot(at - target) + above(at) * above(at);
        let nearer = |best: Vec2, at: Vec2| {
            if squared(at) < squared(best) * (1.0 - 1e-6) { at } else { best }
        };
        sides.iter().map(on_side).chain([square]).fold(in_plan, nearer)
    }

    /// Side tests are exact only for stored points. Any other point on a wall is moved so far into
    /// its polygon that they all agree on which side it is.
    #[inline]
    fn off_the_wall(&self, Place { at, polygon }: Place) -> Place {
        let stored = Vec2::from(at.to_f32());
        if (stored.x == at.x || stored.y == at.y) && self.depth(polygon, stored) == 0.0 {
            return Place { at: stored, polygon };
        }
        self.settle(Place { at: at.lerp(self.middle(polygon), 1e-9), polygon }, |depth| {
            depth >= 0.0
        })
    }

    /// Gives the score that is now to be beaten.
    #[inline(never)]
    fn lowest_piece(
        &self,
        cell: u32,
        mut limit: f32,
        least: &impl Fn(&Quartet) -> [f32; 4],
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        self.trees.lowest(self.polygon(cell).pieces, limit, least, |piece| {
            limit = visit(piece);
            limit
        });
        limit
    }

    /// With its squared distance. Which side is nearest cannot be predicted, so no branch asks.
    #[inline(always)]
    pub(super) fn nearest_in(&self, polygon: u32, point: Vec2) -> (Vec2, f64) {
        let (mut best, mut is_inside) = ((f64::INFINITY, 0), true);
        let edges = self.edges_with(self.polygon(polygon).edge);
        for edge in self.ring(polygon) {
            let [from, to] = [edge, edges(edge).next].map(|end| edges(end).at() - point);
            let along = to - from;
            let share = (-from.dot(along) / along.dot(along)).clamp(0.0, 1.0);
            let offset = from + along * share;
            is_inside &= from.cross(to) >= 0.0;
            best =
                select_unpredictable(offset.dot(offset) < best.0, (offset.dot(offset), edge), best);
        }
        let [from, to] = self.ends(best.1);
        if is_inside { (point, 0.0) } else { (point.nearest_on(from, to), best.0) }
    }

    /// Lists every open polygon that holds a place. There are several on an edge or a vertex, and
    /// where two obstacles touch they need not be neighbours.
    #[inline]
    pub(super) fn homes(&self, place: Place, open: impl Fn(u32) -> bool, homes: &mut Vec<u32>) {
        homes.clear();
        homes.push(place.polygon);
        if self.depth(place.polygon, place.at) > 0.0 {
            return;
        }
        let (point, step) = (self.point(place), self.size.step);
        let reach = Bounds::around([point]).grown(0.0, step);
        self.touching(reach, |polygon| {
            if polygon != place.polygon
                && open(polygon)
                && self.depth(polygon, place.at) >= 0.0
                && (self.height(polygon, place.at) - point[2]).abs() <= step
            {
                homes.push(polygon);
            }
            true
        });
    }
}
