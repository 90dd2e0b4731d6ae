//! Whether a footprint stands in the way of a straight walk.

use crate::{
    Footprint, Outline,
    geometry::{Vec2, coordinates::inward, sides},
};

impl<const D: usize> Footprint<D> {
    /// Whether an upright cylinder touches it while its foot moves from one position to another.
    /// This tells which of a waypoint graph's links an obstacle closes. In 2D the height is ignored.
    pub fn blocks(
        &self,
        from: impl Into<[f32; D]>,
        to: impl Into<[f32; D]>,
        radius: f32,
        height: f32,
    ) -> bool {
        let [from, to] = [from.into(), to.into()].map(inward);
        let [bottom, top] = self.heights().map(f64::from);
        let heights = [from[2], to[2]].map(f64::from);
        let Some(shares) = shares_within(heights, bottom - f64::from(height), top) else {
            return false;
        };
        let [from, to] = [from, to].map(|[x, y, _]| Vec2::from([x, y]));
        let (walk, radius) = (shares.map(|share| from.lerp(to, share)), f64::from(radius));
        match self.outline() {
            Outline::Circle { center, radius: own } => {
                gap((*center).into(), walk) <= radius + f64::from(*own)
            }
            Outline::Polygon(corners) => {
                let sides = || sides(corners).map(|(from, to)| [from, to].map(Vec2::from));
                sides().any(|side| is_near(side, walk, radius))
                    || sides().map(|side| walk[0].winding(side)).sum::<i32>() != 0
            }
        }
    }
}

/// The part of a walk between two heights that lies from `low` to `high`.
fn shares_within([from, to]: [f64; 2], low: f64, high: f64) -> Option<[f64; 2]> {
    if from == to {
        return (low..=high).contains(&from).then_some([0.0, 1.0]);
    }
    let [a, b] = [low, high].map(|height| (height - from) / (to - from));
    Some([a.min(b).max(0.0), a.max(b).min(1.0)]).filter(|[first, last]| first <= last)
}

fn gap(point: Vec2, [from, to]: [Vec2; 2]) -> f64 {
    point.nearest_on(from, to).distance(point)
}

fn is_near(one: [Vec2; 2], other: [Vec2; 2], reach: f64) -> bool {
    let parts = |[from, to]: [Vec2; 2], ends: [Vec2; 2]| {
        (to - from).cross(ends[0] - from) * (to - from).cross(ends[1] - from) < 0.0
    };
    let touches = |line, ends: [Vec2; 2]| ends.into_iter().any(|end| gap(end, line) <= reach);
    (parts(one, other) && parts(other, one)) || touches(one, other) || touches(other, one)
}

#[cfg(test)]
mod tests {
    use crate::Footprint;

    #[test]
    fn a_polygon_blocks_what_crosses_it_lies_in_it_or_passes_near() {
        let crate_ = Footprint::rectangle([0.0, 0.0], [2.0, 2.0], 0.0);
        assert!(crate_.blocks([-5.0, 0.3], [5.0, -0.2], 0.0, 0.0));
        assert!(crate_.blocks([0.1, 0.1], [0.2, 0.2], 0.0, 0.0));
        assert!(crate_.blocks([-5.0, 1.4], [5.0, 1.4], 0.5, 0.0));
        assert!(!crate_.blocks([-5.0, 1.6], [5.0, 1.6], 0.5, 0.0));
    }

    #[test]
    fn a_cylinder_blocks_only_at_its_own_heights() {
        let barrel = Footprint::cylinder([0.0, 3.0, 0.0], 1.0, 1.0);
        let blocks = |from, to| barrel.blocks([-5.0, from, 0.0], [5.0, to, 0.0], 0.0, 2.0);
        assert!(blocks(3.0, 3.0) && blocks(1.5, 1.5) && blocks(0.0, 6.0));
        assert!(!blocks(0.0, 0.0) && !blocks(4.5, 4.5) && !blocks(3.0, 20.0));
    }
}
