//! Keeping clear of someone who stands in the way.

use super::{Post, Trip};
use crate::geometry::Vec2;

impl Post {
    /// How far a trip keeps from its middle. It starts and ends as near as it must.
    pub(crate) fn berth(&self, trip: Trip) -> f64 {
        let [foot, to] = [self.foot, trip.to].map(|[x, y, _]| Vec2::from([x, y]));
        let touching = f64::from(self.radius + trip.body.radius);
        0.99 * touching.min(foot.distance(trip.from.at)).min(foot.distance(to))
    }
}
