//! The waypoint, and the point on a link, that lie nearest to a position.

use super::{Graph, GraphQuery, Link, LinkId, WaypointId};
use crate::{Result, geometry::coordinates::checked};

/// A point on a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkPoint<const D: usize> {
    /// The link.
    pub link: LinkId,
    /// Where the point is.
    pub position: [f32; D],
    /// How far along the link it is, from 0 at `from` to 1 at `to`.
    pub share: f32,
}

impl<const D: usize> Graph<D> {
    /// The nearest enabled waypoint, of those in sight if the query has a [`Sight`](crate::Sight).
    pub fn nearest_waypoint(
        &self,
        position: impl Into<[f32; D]>,
        query: &GraphQuery<D>,
    ) -> Result<Option<WaypointId>> {
        let position = position.into();
        checked("the position", position)?;
        Ok(self
            .near_waypoints
            .nearest(position, f32::INFINITY, |_, [other]| query.sees(position, other)))
    }

    /// The nearest point on a link that the query's unit can walk along, of those in sight if the
    /// query has a [`Sight`](crate::Sight). Jumps are not walked; see [`Link::cost`].
    pub fn nearest_on_link(
        &self,
        position: impl Into<[f32; D]>,
        query: &GraphQuery<D>,
    ) -> Result<Option<LinkPoint<D>>> {
        let position = position.into();
        checked("the position", position)?;
        Ok(self.link_point_within(position, f64::INFINITY, query))
    }

    /// Only a point nearer than `limit` will do.
    pub(super) fn link_point_within(
        &self,
        position: [f32; D],
        limit: f64,
        query: &GraphQuery<D>,
    ) -> Option<LinkPoint<D>> {
        let is_usable = |id: LinkId, _| {
            self.is_walkable(&self.store.links[id].link, query)
                && query.sees(position, self.project(position, id).position)
        };
        self.near_links
            .nearest(position, limit as f32, is_usable)
            .map(|id| self.project(position, id))
    }

    pub(super) fn is_walkable(&self, link: &Link, query: &GraphQuery<D>) -> bool {
        self.store.is_open(link)
            && self.store.is_walked(link)
            && query.filter.price(link.kind, 1.0).is_some()
    }

    pub(super) fn project(&self, position: [f32; D], link: LinkId) -> LinkPoint<D> {
        let [from, to] =
            self.store.positions(&self.store.links[link].link).map(|end| end.map(f64::from));
        let along = |point: [f64; D]| {
            (0..D).map(|axis| (point[axis] - from[axis]) * (to[axis] - from[axis])).sum::<f64>()
        };
        let share =
            (along(position.map(f64::from)) / along(to).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        let position =
            std::array::from_fn(|axis| (from[axis] + (to[axis] - from[axis]) * share) as f32);
        LinkPoint { link, position, share: share as f32 }
    }
}
