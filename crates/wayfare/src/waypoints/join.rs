//! How a position gets onto the graph, or off it.
//!
//! Heading for the nearest waypoint would often mean a step back. So a position beside a link heads
//! for either of its ends, and the search picks the better.

use super::{End, Graph, GraphQuery, Link, LinkId, LinkPoint, WaypointId, network::Prices};
use crate::{
    Error, ErrorKind, Result,
    geometry::coordinates::{checked, distance},
};

/// Besides the nearest link, those at the same junction count if they are at most this many times
/// as far. Further ones may lie round a corner.
const NEARLY_AS_NEAR: f64 = 2.0;

/// A way on foot between a position and a waypoint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ramp<const D: usize> {
    pub position: [f32; D],
    pub waypoint: WaypointId,
    /// The point beside the position on the link that the ramp follows.
    pub beside: Option<LinkPoint<D>>,
    /// The way leads through that point, because the waypoint is out of sight.
    pub is_bent: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    On,
    Off,
}

impl<const D: usize> Ramp<D> {
    fn straight(position: [f32; D], waypoint: WaypointId) -> Self {
        Self { position, waypoint, beside: None, is_bent: false }
    }

    pub fn bend(&self) -> Option<[f32; D]> {
        self.beside.filter(|_| self.is_bent).map(|point| point.position)
    }

    pub fn link(&self) -> Option<LinkId> {
        self.beside.map(|point| point.link)
    }
}

impl<const D: usize> Graph<D> {
    /// Adds the ramps of one end of a path, and gives that end's position.
    pub(super) fn add_ramps(
        &self,
        end: End<D>,
        heading: Heading,
        query: &GraphQuery<D>,
        ramps: &mut Vec<Ramp<D>>,
    ) -> Result<[f32; D]> {
        let role = if heading == Heading::On { "the start" } else { "the goal" };
        match end {
            End::Position(position) => {
                checked(role, position)?;
                self.add_ramps_near(position, heading, query, ramps).map(|()| position)
            }
            End::Waypoint(id) => {
                let waypoint = self.waypoint(id)?;
                if !waypoint.enabled && heading == Heading::On {
                    return Err(Error::new(
                        ErrorKind::Blocked,
                        "the start is a waypoint that is not enabled",
                    ));
                }
                ramps.extend(waypoint.enabled.then(|| Ramp::straight(waypoint.position, id)));
                Ok(waypoint.position)
            }
        }
    }

    fn add_ramps_near(
        &self,
        position: [f32; D],
        heading: Heading,
        query: &GraphQuery<D>,
        ramps: &mut Vec<Ramp<D>>,
    ) -> Result<()> {
        let nearest = self.nearest_waypoint(position, query)?;
        let gap_to =
            |id: WaypointId| distance(position, self.store.waypoints[id].waypoint.position);
        let limit = nearest.map_or(f64::INFINITY, gap_to);
        if limit == 0.0 {
            ramps.extend(nearest.map(|id| Ramp::straight(position, id)));
            return Ok(());
        }
        let beside = self.link_point_within(position, limit, query);
        let reach =
            NEARLY_AS_NEAR * beside.map_or(limit, |point| distance(position, point.position));
        let link = beside.map(|point| (&self.store.links[point.link].link, point.share));
        let Some(junction) =
            link.map(|(link, share)| if share < 0.5 { link.from } else { link.to }).or(nearest)
        else {
            return Ok(());
        };
        self.add_ramps_along(junction, position, reach, heading, query, ramps)?;
        // With sight, and on plain ground, nothing speaks against cutting across.
        let may_cut =
            query.sight.is_some() && link.is_none_or(|(link, _)| self.is_plain(link, query));
        let Some(nearest) = nearest.filter(|_| limit <= reach || may_cut) else { return Ok(()) };
        ramps.push(Ramp::straight(position, nearest));
        for link in self.links_of(nearest)?.map(|id| &self.store.links[id].link).filter(|_| may_cut)
        {
            let other = if link.from == nearest { link.to } else { link.from };
            if self.is_plain(link, query) && query.sees(position, self.waypoint(other)?.position) {
                ramps.push(Ramp::straight(position, other));
            }
        }
        Ok(())
    }

    /// Adds the ramps along each link of a junction that passes the position within `reach`.
    fn add_ramps_along(
        &self,
        junction: WaypointId,
        position: [f32; D],
        reach: f64,
        heading: Heading,
        query: &GraphQuery<D>,
        ramps: &mut Vec<Ramp<D>>,
    ) -> Result<()> {
        for point in self.links_of(junction)?.map(|link| self.project(position, link)) {
            let link = self.link(point.link)?;
            let is_beside = 0.0 < point.share
                && point.share < 1.0
                && distance(position, point.position) <= reach;
            if is_beside && self.is_walkable(link, query) && query.sees(position, point.position) {
                let ends = if heading == Heading::On {
                    [link.to, link.from]
                } else {
                    [link.from, link.to]
                };
                for waypoint in ends.into_iter().take(if link.one_way { 1 } else { 2 }) {
                    let is_bent = !query.sees(position, self.waypoint(waypoint)?.position);
                    ramps.push(Ramp { position, waypoint, beside: Some(point), is_bent });
                }
            }
        }
        Ok(())
    }

    fn is_plain(&self, link: &Link, query: &GraphQuery<D>) -> bool {
        let price = query.filter.price(link.kind, self.cost(link.kind));
        self.store.is_open(link) && !link.one_way && link.cost.is_none() && price == Some(1.0)
    }

    /// What a unit of length costs along a link, or else on plain ground.
    pub(super) fn rate(&self, link: Option<LinkId>, prices: &Prices) -> f64 {
        link.map(|id| &self.store.links[id].link).map_or(1.0, |link| {
            prices.of(link.kind)
                * link.cost.map_or(1.0, |cost| f64::from(cost) / self.store.length(link))
        })
    }

    /// A ramp's node and cost.
    pub(super) fn weigh(&self, ramp: &Ramp<D>, prices: &Prices) -> (u32, f64) {
        let (placed, bend) =
            (&self.store.waypoints[ramp.waypoint], ramp.bend().unwrap_or(ramp.position));
        let length = distance(ramp.position, bend) + distance(bend, placed.waypoint.position);
        (placed.node, length * self.rate(ramp.link(), prices))
    }

    /// Whether a start and a goal lie along one link, in an order in which it can be walked.
    pub(super) fn are_abreast(&self, on: &Ramp<D>, off: &Ramp<D>) -> bool {
        on.beside.zip(off.beside).is_some_and(|(on, off)| {
            on.link == off.link
                && (on.share <= off.share || !self.store.links[on.link].link.one_way)
        })
    }
}
