//! How the ways of two agents across links lie to each other.

use super::planes::direction;
use crate::geometry::Vec2;

/// The line along which an agent crosses, or would.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub(super) ends: [Vec2; 2],
    pub(super) heights: [f32; 2],
    pub(super) radius: f64,
    pub(super) height: f32,
}

impl Way {
    pub(super) fn along(self) -> Vec2 {
        self.ends[1] - self.ends[0]
    }

    pub(super) fn meets(self, other: Self) -> bool {
        let span = |way: Self| {
            [way.heights[0].min(way.heights[1]), way.heights[0].max(way.heights[1]) + way.height]
        };
        let ([a, b], [c, d], mine, theirs) = (self.ends, other.ends, span(self), span(other));
        let is_near = |point: Vec2, from, to| {
            point.nearest_on(from, to).distance(point) < self.radius + other.radius
        };
        let straddles = |from: Vec2, to: Vec2, p: Vec2, q: Vec2| {
            (to - from).cross(p - from) * (to - from).cross(q - from) < 0.0
        };
        mine[0] < theirs[1] + f32::EPSILON
            && theirs[0] < mine[1] + f32::EPSILON
            && (is_near(a, c, d)
                || is_near(b, c, d)
                || is_near(c, a, b)
                || is_near(d, a, b)
                || straddles(a, b, c, d) && straddles(c, d, a, b))
    }

    /// Whether it leads away from one who is at a point on another way. Unless that one `is_held_up`,
    /// perhaps by this very agent, it must also end clear of that way.
    pub(super) fn leaves(self, other: Self, at: Vec2, is_held_up: bool) -> bool {
        let ([from, to], [start, end]) = (self.ends, other.ends);
        let ahead = direction(at - from).dot(direction(to - from));
        let ends_clear = to.nearest_on(start, end).distance(to) >= self.radius + other.radius;
        if is_held_up { ahead < 0.7 } else { ahead <= 0.0 && ends_clear }
    }

    pub(super) fn goes_with(self, other: Self) -> bool {
        let along = |way: Self| (way.along(), f64::from(way.heights[1] - way.heights[0]));
        let dot = |(a, up): (Vec2, f64), (b, rise): (Vec2, f64)| a.dot(b) + up * rise;
        let (mine, theirs) = (along(self), along(other));
        dot(mine, theirs) > 0.9 * (dot(mine, mine) * dot(theirs, theirs)).sqrt()
    }
}
