//! Moving towards a point, and along the walls in the way.

use super::ground::{Ground, Place};
use crate::geometry::Vec2;

impl Ground {
    /// Goes on for as long as that comes nearer. A polygon whose price is infinite is a wall.
    #[inline(always)]
    pub(super) fn slide(&self, from: Place, to: Vec2, price: impl Fn(u32) -> f64 + Copy) -> Place {
        match self.walk(from, to, price, |_| {}) {
            Ok(polygon) => Place { at: to, polygon },
            Err(_) => self.slide_along_walls(from, to, price),
        }
    }

    fn slide_along_walls(
        &self,
        mut place: Place,
        to: Vec2,
        price: impl Fn(u32) -> f64 + Copy,
    ) -> Place {
        // A line along a wall, from a point that rounding has left beside it, misses the polygon.
        place.at = place.at.lerp(self.middle(place.polygon), 1e-9);
        loop {
            let edge = match self.walk(place, to, price, |_| {}) {
                Ok(polygon) => return Place { at: to, polygon },
                Err(blocked) => blocked.edge,
            };
            let [start, end] = self.ends(edge);
            let next = Place { at: to.nearest_on(start, end), polygon: self.edge(edge).polygon };
            let is_nearer = next.at.distance(to) < place.at.distance(to);
            if is_nearer {
                place = self.settle(next, |depth| depth >= 0.0);
            }
            if !is_nearer || next.at != start && next.at != end {
                return place;
            }
        }
    }
}
