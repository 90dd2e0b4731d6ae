//! From a point in space to a place on the mesh.

use super::{
    AgentSize,
    ground::{Ground, Place, Point, plan},
};
use crate::geometry::{Bounds, Quartet, Vec2};
use std::array::from_fn;

/// How far from the mesh a point may lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Snap {
    pub(super) sideways: f32,
    pub(super) vertically: f32,
}

impl Snap {
    pub(super) const ANYWHERE: Self = Self { sideways: f32::INFINITY, vertically: f32::INFINITY };

    /// Enough for a point against a wall or in a room's corner.
    pub(super) fn near(size: AgentSize) -> Self {
        Self { sideways: 2.0 * size.radius + 0.25, vertically: 2.0 * size.height }
    }

    pub(super) fn times(self, factor: f32) -> Self {
        Self { sideways: self.sideways * factor, vertically: self.vertically * factor }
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
        self.underfoot(point, open).or_else(|| self.locate_off_mesh(point, snap, open))
    }

    /// The polygon straight above or below a point, within a step.
    #[inline(always)]
    fn underfoot(&self, point: Point, open: impl Fn(u32) -> bool) -> Option<Place> {
        let (at, step) = (plan(point), self.size.step);
        let mut best = (step, None);
        self.tree.touching(Bounds::around([point]).grown(0.0, step), |polygon| {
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
        let size = self.size;
        let nearest = self.lowest_score(point, open, |sideways, above| {
            let overhead = if above > size.step { size.height } else { 0.0 };
            let is_near = (sideways <= snap.sideways) & (above.abs() <= snap.vertically);
            if is_near { sideways + above.abs() / 2.0 + overhead } else { f32::INFINITY }
        })?;
        if self.is_level() {
            return Some(nearest);
        }
        // On a slope the best score may lie to one side, though the same floor passes under the point.
        let (at, price) = (plan(point), |polygon| if open(polygon) { 1.0 } else { f64::INFINITY });
        Some(self.walk(nearest, at, price, |_| {}).map_or(nearest, |polygon| Place { at, polygon }))
    }

    /// The nearest place in space.
    pub(super) fn nearest(&self, point: Point, open: impl Fn(u32) -> bool) -> Option<Place> {
        self.lowest_score(point, open, |sideways, above| sideways * sideways + above * above)
    }

    /// `score` takes a distance on the ground and a height above the point, and grows with both.
    #[inline(always)]
    fn lowest_score(
        &self,
        point: Point,
        open: impl Fn(u32) -> bool,
        score: impl Fn(f32, f32) -> f32,
    ) -> Option<Place> {
        let least = |boxes: &Quartet| {
            from_fn(|child| {
                let [x, y, above] = from_fn(|axis| {
                    let before = boxes.min[axis][child] - point[axis];
                    let after = boxes.max[axis][child] - point[axis];
                    let before = if before > 0.0 { before } else { 0.0 };
                    if after < before { after } else { before }
                });
                score((x * x + y * y).sqrt(), above)
            })
        };
        let (target, mut best) = (plan(point), (f32::MAX, None));
        self.tree.lowest(best.0, least, |polygon| {
            if open(polygon) {
                let at = self.nearest_in(polygon, target);
                let sideways = at.distance(target) as f32;
                if score(sideways, 0.0) < best.0 {
                    let score = score(sideways, self.height(polygon, at) - point[2]);
                    if score < best.0 {
                        best = (score, Some(Place { at, polygon }));
                    }
                }
            }
            best.0
        });
        best.1.map(|place| self.settle(place, |depth| depth >= 0.0))
    }

    fn nearest_in(&self, polygon: u32, point: Vec2) -> Vec2 {
        let mut best = (f64::INFINITY, point);
        for [from, to] in self.ring(polygon).map(|edge| self.ends(edge)) {
            if (from - point).cross(to - point) < 0.0 {
                let at = point.nearest_on(from, to);
                let squared = (at - point).dot(at - point);
                if squared < best.0 {
                    best = (squared, at);
                }
            }
        }
        best.1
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
        self.tree.touching(reach, |polygon| {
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
