//! A path on a graph: building it leg by leg, smoothing it, and telling whether it still holds.

use super::{Graph, LinkId, WaypointId};
use crate::{Sight, Status, Version, geometry::coordinates::distance};

/// A path on a waypoint graph.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphPath<const D: usize> {
    /// Whether it reaches the goal.
    pub status: Status,
    /// The sum of its links' costs, each times its kind's price. The way onto or off a link costs
    /// as much for its length as the link does.
    pub cost: f64,
    /// In space, jumps included.
    pub length: f64,
    /// From the start, through the waypoints, to the end. Empty while the search is out of budget.
    pub points: Vec<[f32; D]>,
    /// The waypoints on the way.
    pub waypoints: Vec<WaypointId>,
    /// The link between each of those waypoints and the next.
    pub links: Vec<LinkId>,
    /// One between each point and the next.
    legs: Vec<Leg>,
    /// The points at which it passes the end of a link that is closed, fixed or dearer, without
    /// taking all of that link. A short cut past two of them might run along it.
    pub(super) gates: Vec<usize>,
    /// The links that it joins and leaves midway.
    pub(super) partly_used: [Option<LinkId>; 2],
    pub(super) version: Version,
}

/// What a straight piece of a path costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Leg {
    /// So much for each unit of length, on ground where a short cut would cost the same.
    Walk(f64),
    /// So much in all, on a link that must be kept to: one with one way or a cost of its own.
    Fixed(f64),
}

impl<const D: usize> GraphPath<D> {
    pub(super) fn clear(&mut self) {
        (self.status, self.cost, self.length, self.partly_used) =
            (Status::OutOfBudget, 0.0, 0.0, [None; 2]);
        self.points.clear();
        self.waypoints.clear();
        self.links.clear();
        self.legs.clear();
        self.gates.clear();
    }

    /// Goes on to a point. A walk that goes nowhere is left out.
    #[inline(always)]
    pub(super) fn go(&mut self, point: [f32; D], leg: Leg) {
        let length = self.points.last().map_or(0.0, |&last| distance(last, point));
        match leg {
            Leg::Walk(_) if length == 0.0 => return,
            Leg::Walk(rate) => self.cost += rate * length,
            Leg::Fixed(cost) => self.cost += cost,
        }
        self.length += length;
        self.points.push(point);
        self.legs.push(leg);
    }

    /// Leaves out the points that the walker can see past. It never cuts short a link with one way
    /// or a cost of its own, or a change of price, nor joins the ends of such a link, or of a
    /// closed or dearer one, that the path goes round. `waypoints` and `links` stay as they are.
    #[must_use]
    pub fn smoothed(&self, sight: &impl Sight<D>) -> Self {
        let mut smooth = Self { cost: 0.0, length: 0.0, ..self.clone() };
        smooth.points.truncate(1);
        smooth.legs.clear();
        smooth.gates.retain(|&gate| gate == 0);
        let mut anchor = 0;
        for run in self.legs.chunk_by(|a, b| a == b && matches!(a, Leg::Walk(_))) {
            let end = anchor + run.len();
            while anchor < end {
                let is_seen =
                    |point: &usize| sight.is_clear(self.points[anchor], self.points[*point]);
                let gates = &self.gates[self.gates.partition_point(|&gate| gate < anchor)..];
                let last = gates.get(1).map_or(end, |second| (second - 1).clamp(anchor + 1, end));
                let furthest = || (anchor + 2..last).take_while(is_seen).last();
                let from = anchor;
                anchor = Some(last).filter(is_seen).or_else(furthest).unwrap_or(anchor + 1);
                smooth.go(self.points[anchor], run[0]);
                // A skipped gate falls to the next point, so that smoothing again is safe too.
                let passed =
                    gates.iter().filter(|&&gate| gate > from).take_while(|&&gate| gate <= anchor);
                smooth.gates.extend(passed.map(|_| smooth.points.len() - 1));
            }
        }
        smooth
    }
}

impl<const D: usize> Graph<D> {
    /// Whether no edit has touched a path's waypoints, links or prices since it was found. An edit
    /// elsewhere may still have opened a better way. With no edit at all, it is one comparison.
    pub fn is_current(&self, path: &GraphPath<D>) -> bool {
        let links = path.links.iter().chain(path.partly_used.iter().flatten());
        self.is_unchanged_since(path.version, path.waypoints.iter().copied(), links.copied())
    }

    pub(super) fn is_unchanged_since(
        &self,
        version: Version,
        mut waypoints: impl Iterator<Item = WaypointId>,
        mut links: impl Iterator<Item = LinkId>,
    ) -> bool {
        let revision = version.count;
        let waypoint_holds =
            |id| self.store.waypoints.get(id).is_some_and(|placed| placed.changed <= revision);
        let link_holds = |id| {
            self.store.links.get(id).is_some_and(|strung| {
                strung.changed <= revision
                    && waypoint_holds(strung.link.from)
                    && waypoint_holds(strung.link.to)
            })
        };
        version == self.version()
            || (self.repriced <= revision && waypoints.all(waypoint_holds) && links.all(link_holds))
    }
}
