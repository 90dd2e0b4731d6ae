//! How a position gets onto the graph, or off it.
//!
//! Heading for the nearest waypoint would often mean a step back. So a position beside a link heads
//! for either of its ends, and the search picks the better.

use super::{End, Graph, GraphQuery, Link, LinkId, LinkPoint, WaypointId, network::Prices};
use crate::{
    Error, ErrorKind, Result,
    geometry::coordinates::{checked, distance},
};

/// Waypoints and links count as near if they are at most this many times as far as the nearest, and
/// no more than a usual link further. Others may lie round a corner.
const NEARLY_AS_NEAR: f64 = 1.5;
/// Positions are rounded, so this share of their size is no distance.
const ROUNDING: f64 = 4e-7;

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

/// A way from the start to a goal that needs no waypoint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Direct<const D: usize> {
    pub cost: f64,
    pub link: Option<LinkId>,
    /// The points after the start.
    pub points: [[f32; D]; 3],
}

impl<const D: usize> Ramp<D> {
    pub fn straight(position: [f32; D], waypoint: WaypointId) -> Self {
        Self { position, waypoint, beside: None, is_bent: false }
    }

    pub fn bend(&self) -> Option<[f32; D]> {
        self.beside.filter(|_| self.is_bent).map(|point| point.position)
    }

    pub fn link(&self) -> Option<LinkId> {
        self.beside.map(|point| point.link)
    }

    /// What two ramps must share for their positions to walk straight to each other.
    pub fn landing(&self) -> std::result::Result<LinkId, WaypointId> {
        self.link().ok_or(self.waypoint)
    }
}

impl<const D: usize> Graph<D> {
    /// Adds the ramps of one end of a path. Gives its position, and whether that is a waypoint's.
    pub(super) fn add_ramps(
        &self,
        end: End<D>,
        heading: Heading,
        query: &GraphQuery<D>,
        ramps: &mut Vec<Ramp<D>>,
    ) -> Result<([f32; D], bool)> {
        let role = if heading == Heading::On { "the start" } else { "the goal" };
        match end {
            End::Position(position) => {
                checked(role, position)?;
                let mut is_on_waypoint = false;
                self.near_waypoints.within(position, 0.0, |id, _| {
                    ramps.push(Ramp::straight(position, id));
                    is_on_waypoint = true;
                });
                if !is_on_waypoint {
                    self.add_ramps_near(position, heading, query, ramps)?;
                }
                Ok((position, is_on_waypoint))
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
                Ok((waypoint.position, true))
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
        let to_waypoint = nearest.map_or(f64::INFINITY, |id| {
            distance(position, self.store.waypoints[id].waypoint.position)
        });
        let beside = self.link_point_within(position, to_waypoint, query);
        let gap = beside.map_or(to_waypoint, |point| distance(position, point.position));
        let usual = if self.network.usual_length > 0.0 { self.network.usual_length } else { gap };
        // The index measures from a link's end, so its rounding grows with the link.
        let span =
            beside.map_or(0.0, |point| self.store.length(&self.store.links[point.link].link));
        let reach = (NEARLY_AS_NEAR * gap).min(gap + usual)
            + ROUNDING * (gap + span + distance(position, [0.0; D]));
        if reach.is_infinite() {
            return Ok(());
        }
        self.near_links.within(position, reach, |id, _| {
            let point = self.project(position, id);
            let is_beside = 0.0 < point.share
                && point.share < 1.0
                && self.is_walkable(&self.store.links[id].link, query);
            if is_beside && query.sees(position, point.position) {
                self.add_ramps_along(position, point, heading, query, ramps);
            }
        });
        // With sight, and on plain ground, nothing speaks against cutting across.
        let (cut, mut may_cut) = (to_waypoint + 2.0 * usual, query.may_roam() && nearest.is_some());
        if may_cut {
            self.near_links.within(position, cut, |id, _| {
                may_cut &= self.is_plain(&self.store.links[id].link, query)
            });
        }
        self.near_waypoints.within(
            position,
            if may_cut { cut.max(reach) } else { reach },
            |id, [other]| {
                ramps.extend(query.sees(position, other).then(|| Ramp::straight(position, id)));
            },
        );
        Ok(())
    }

    /// Adds a ramp to or from each end of a link that it can be walked.
    pub(super) fn add_ramps_along(
        &self,
        position: [f32; D],
        point: LinkPoint<D>,
        heading: Heading,
        query: &GraphQuery<D>,
        ramps: &mut Vec<Ramp<D>>,
    ) {
        let link = &self.store.links[point.link].link;
        let ends = if heading == Heading::On { [link.to, link.from] } else { [link.from, link.to] };
        for waypoint in ends.into_iter().take(if link.one_way { 1 } else { 2 }) {
            let is_bent = !query.sees(position, self.store.waypoints[waypoint].waypoint.position);
            ramps.push(Ramp { position, waypoint, beside: Some(point), is_bent });
        }
    }

    fn is_plain(&self, link: &Link, query: &GraphQuery<D>) -> bool {
        !link.is_fixed() && query.filter.price(link.kind, self.cost(link.kind)) == Some(1.0)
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

    /// Whether one point of a link leads to another along it.
    pub(super) fn leads(&self, from: LinkPoint<D>, to: LinkPoint<D>) -> bool {
        from.link == to.link
            && (from.share <= to.share || !self.store.links[from.link].link.one_way)
    }

    /// The cheapest way between a start and a goal that share a landing. `off` is sorted by those.
    pub(super) fn cheapest_direct(
        &self,
        on: &[Ramp<D>],
        off: &[Ramp<D>],
        query: &GraphQuery<D>,
        prices: &Prices,
    ) -> Option<Direct<D>> {
        let pairs = on.iter().flat_map(|on| {
            let rest = &off[off.partition_point(|off| off.landing() < on.landing())..];
            rest.iter().take_while(|off| off.landing() == on.landing()).map(move |off| (on, off))
        });
        let ways = pairs.filter_map(|(on, off)| {
            let (start, goal, link) = (on.position, off.position, on.link());
            if start != goal
                && on.beside.zip(off.beside).is_some_and(|(from, to)| !self.leads(from, to))
            {
                return None;
            }
            let [first, second] = if query.sees(start, goal) {
                [start; 2]
            } else {
                [on.beside?.position, off.beside?.position]
            };
            let length = distance(start, first) + distance(first, second) + distance(second, goal);
            Some(Direct {
                cost: length * self.rate(link, prices),
                link,
                points: [first, second, goal],
            })
        });
        ways.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }
}
