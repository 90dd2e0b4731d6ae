//! Adds and removes links, and snaps them again when the ground under them has changed.

use super::{
    Link,
    corners::Corner,
    ground::NONE,
    heal::Wound,
    links::{Footing, Owner},
    walkable::Walkable,
};
use crate::{
    geometry::{Bounds, coordinates::distance},
    sort::Sort,
};

/// More than any two landmark distances differ by.
const UNBOUNDED: u32 = 1 << 16;

impl Walkable {
    /// Replaces the links of an owner.
    pub(super) fn relink(&mut self, wound: &mut Wound, owner: Owner, links: &[Link<3>]) {
        // A loose link changes no path now, but will once its ends have ground again.
        let size = self.ground.size;
        for number in self.links.of(owner).collect::<Vec<_>>() {
            let given = &self.links.given[number];
            if !given.lanes.clone().all(|lane| self.links.lanes[lane].is_attached()) {
                given.link.reaches(size).into_iter().for_each(|end| wound.report(end, true, false));
            }
            for lane in self.links.given[number].lanes.clone() {
                self.move_lane(wound, lane, None);
                self.islands.note_crossing(&self.ground, &mut self.links, lane);
            }
            self.links.remove(size, number);
        }
        for &link in links {
            let [from, to] = link.reaches(size);
            wound.report(from.join(to), false, true);
            wound.lanes.extend(self.links.add(size, owner, link));
        }
        self.is_measured = false;
    }

    pub(super) fn heal_links(&mut self, wound: &mut Wound) {
        for window in wound.windows.drain(..) {
            self.links.lanes_near(window, &mut wound.lanes);
        }
        wound.lanes.order();
        wound.lanes.dedup();
        for index in 0..wound.lanes.len() {
            let lane = wound.lanes[index];
            self.move_lane(wound, lane, self.links.footing(&self.ground, &self.shapes, lane));
        }
    }

    fn move_lane(&mut self, wound: &mut Wound, lane: u32, new: Option<Footing>) {
        let old = Some(&self.links.lanes[lane])
            .filter(|lane| lane.is_attached())
            .map(|lane| lane.footing);
        let is_listed = |stop| {
            self.links
                .stops_in(&self.ground, self.links.place(stop).polygon)
                .any(|other| other == stop)
        };
        if old == new && (old.is_none() || is_listed(2 * lane) && is_listed(2 * lane + 1)) {
            return;
        }
        for (stop, place) in (2 * lane..).zip(old.iter().flat_map(|old| old.places)) {
            if self.links.pick_up(&mut self.ground, stop) {
                self.restamp(place.polygon, wound);
                wound.polygons.push(place.polygon);
            }
        }
        if let Some(new) = new {
            self.links.set_down(&mut self.ground, lane, new);
            for place in new.places {
                self.restamp(place.polygon, wound);
                wound.polygons.push(place.polygon);
            }
        }
        let spot = |footing: Footing| (footing.points, footing.cells);
        match new.filter(|_| old.map(spot) == new.map(spot)) {
            Some(new) => {
                for (corner, place) in self.links.lanes[lane].corners.into_iter().zip(new.places) {
                    self.graph.corners[corner].at = place.at;
                }
            }
            None => self.replace_stops(wound, lane, old, new),
        }
    }

    /// Gives a lane that has come, gone or moved new corners.
    fn replace_stops(
        &mut self,
        wound: &mut Wound,
        lane: u32,
        old: Option<Footing>,
        new: Option<Footing>,
    ) {
        for cell in [old, new].iter().flatten().flat_map(|footing| footing.cells) {
            self.cells[cell].was_pristine = false;
            wound.cells.push(cell);
        }
        let margin = self.ground.size.radius.max(0.5);
        if let Some(old) = old {
            self.links.lanes[lane].corners.into_iter().for_each(|corner| self.graph.retire(corner));
            wound.report(
                Bounds::around([old.points[0]]).grown(self.lane_gap(lane), 0.0),
                true,
                false,
            );
        }
        let corners = [2 * lane, 2 * lane + 1].map(|stop| match new {
            Some(_) => self.graph.corners.add(Corner::of_stop(&self.links, stop)),
            None => NONE,
        });
        let overshoot = new.map_or(0, |new| {
            self.unsettle();
            wound.report(Bounds::around(new.points).grown(margin, 0.0), false, true);
            self.overshoot(lane, new)
        });
        let record = &mut self.links.lanes[lane];
        self.allowance = self.allowance - u64::from(record.overshoot) + u64::from(overshoot);
        (record.corners, record.overshoot) = (corners, overshoot);
    }

    /// How far from a lane's start a path may have been slid, towards the next lane.
    fn lane_gap(&self, lane: u32) -> f32 {
        let given = &self.links.given[self.links.lanes[lane].link];
        let width = distance(given.link.from[0], given.link.from[1]);
        (width / (given.lanes.len() - 1).max(1) as f64) as f32
    }

    /// By how many of their units a lane can make the landmarks' bounds too high.
    fn overshoot(&self, lane: u32, footing: Footing) -> u32 {
        let anchor = |end: usize| {
            let (base, cell, at) = (&self.base.ground, footing.cells[end], footing.places[end].at);
            let [own, own_cell] = self.links.lanes[lane].measured[end];
            // The end's own cell, and each beside it with the point through which it is entered.
            let beside = base.ring(cell).filter_map(|edge| {
                let [from, to] = base.ends(edge);
                Some((base.across(edge)?, at.nearest_on(from, to)))
            });
            let ways = beside.chain([(cell, at)]).flat_map(|(cell, door)| {
                let is_own = own_cell == cell && self.cells[cell].is_measured;
                let length =
                    move |corner| at.distance(door) + door.distance(self.graph.corner(corner).at);
                self.beacons(cell)
                    .chain(is_own.then_some(own))
                    .map(move |corner| (length(corner), corner))
            });
            ways.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let [Some(from), Some(to)] = [0, 1].map(anchor) else { return UNBOUNDED };
        let length = self.landmarks.overshoot([from.1, to.1], footing.cost - from.0 - to.0);
        (libm::ceil(length / self.landmarks.unit) as u32).min(UNBOUNDED)
    }
}
