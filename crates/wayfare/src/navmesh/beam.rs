//! Where a path can go on to after it has crossed a border between prices.
//!
//! Snell's law gives one way on from each crossing. A point on a border stands for the crossings as
//! far as its neighbours, so it need look only where those lead. Whatever lies aside is reached more
//! cheaply from another point, or round a corner.

use super::ground::NONE;
use crate::geometry::Vec2;

/// What lies between two lines, as offsets from a point on a border.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beam {
    /// For each side, the unit vector that points out of it, and how far out the side lies.
    sides: [(Vec2, f64); 2],
    /// The edge that it starts on, if any.
    pub(super) border: u32,
}

impl Beam {
    pub(super) const ALL_ROUND: Self = Self { sides: [(Vec2::ZERO, 0.0); 2], border: NONE };

    /// After a leg `arrival` to an edge that runs `along`, with the far side on its left. The beam
    /// starts from as far as `reach` each way, and `ratio` is the leg's price over the next one's.
    pub(super) fn refracted(
        arrival: Vec2,
        (border, along): (u32, Vec2),
        reach: f64,
        ratio: f64,
    ) -> Self {
        let side = |aside: Vec2| {
            let ray = arrival + aside * reach;
            let sine = ratio * ray.dot(aside) / ray.length();
            let cosine = (1.0 - sine * sine).sqrt();
            match cosine > 0.0 {
                true => (aside * cosine - along.left() * sine, reach * cosine),
                // All on this hand is reflected, or the only way on is along the border.
                false => (Vec2::ZERO, 0.0),
            }
        };
        Self { sides: [side(along), side(-along)], border }
    }

    /// How far a point lies outside, at least.
    #[inline(always)]
    pub(super) fn gap(&self, offset: Vec2) -> f64 {
        let [a, b] = self.sides.map(|(outward, far)| outward.dot(offset) - far);
        if a > b { a } else { b }
    }

    #[inline(always)]
    pub(super) fn misses(&self, [from, to]: [Vec2; 2]) -> bool {
        let [a, b] =
            self.sides.map(|(outward, far)| (outward.dot(from) > far) & (outward.dot(to) > far));
        a | b
    }
}
