//! The ground round an agent, explored in short steps. It needs nothing of a map but to slide on it.

use super::agent::Agent;
use crate::{
    geometry::{Vec2, coordinates::Point},
    map::{Body, Corner, Ground, Spot},
};
use std::{f64::consts::FRAC_1_SQRT_2, iter::successors};

/// The most places of one flood. In a passage they reach over a hundred radii.
const MOST_PLACES: usize = 512;
/// In radii: the length of a step, and how near to each other two places may be.
const STEP: f64 = 1.5;
const SPACING: f64 = 0.75;

/// A body that a flood does not pass through.
#[derive(Clone, Copy, Debug)]
pub(super) struct Solid {
    pub(super) foot: Point,
    /// How near to it the flood may come.
    pub(super) reach: f64,
}

/// Who explores.
#[derive(Clone, Copy)]
pub(super) struct Scout<'a> {
    pub(super) map: &'a dyn Ground,
    pub(super) body: Body<'a>,
    pub(super) scale: f64,
    pub(super) height: f32,
}

impl Agent {
    pub(super) fn scout<'a>(&'a self, map: &'a dyn Ground) -> Scout<'a> {
        Scout {
            map,
            body: self.body(),
            scale: self.scale(),
            height: 0.9 * self.settings.height + 1e-6,
        }
    }
}

impl Scout<'_> {
    /// Whether a place is so wide, along a direction, that another can stand beside it.
    pub(super) fn has_room(&self, spot: Spot, across: Vec2, radius: f32) -> bool {
        let needed = 2.0 * f64::from(radius);
        let room = |side: Vec2| {
            let end = self.map.slide(self.body, spot, spot.at + side * needed, spot.height);
            (end.at - spot.at).dot(side)
        };
        room(across) + room(-across) >= 0.96 * needed
    }

    /// How far a place is from a leg, and the nearest point of that. On another storey it is endless.
    pub(super) fn gap(&self, spot: Spot, [from, to]: [Point; 2]) -> (f64, Spot) {
        let [from, to] = [from, to].map(Spot::near);
        let at = if from.at == to.at { to.at } else { spot.at.nearest_on(from.at, to.at) };
        // A leg does not tell where along it the floor rises.
        let height = spot.height.max(from.height.min(to.height)).min(from.height.max(to.height));
        let is_level = (height - spot.height).abs() <= self.height;
        (if is_level { at.distance(spot.at) } else { f64::INFINITY }, Spot { at, height, ..spot })
    }
}

#[derive(Debug, Default)]
pub(super) struct Flood {
    /// Nearest first, each with the number of the one from which it was reached.
    places: Vec<(Spot, usize)>,
    pub(super) solids: Vec<Solid>,
}

impl Flood {
    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether it was cut short, with more ground to explore.
    pub(super) fn is_full(&self) -> bool {
        self.len() >= MOST_PLACES
    }

    pub(super) fn spot(&self, place: usize) -> Spot {
        self.places[place].0
    }

    /// The places from this one back to the start.
    pub(super) fn way_back(&self, place: usize) -> impl Iterator<Item = usize> + Clone {
        successors(Some(place), |&place| (place > 0).then(|| self.places[place].1))
    }

    /// Leaves only the start, as place 0.
    pub(super) fn begin(&mut self, start: Spot) {
        self.places.clear();
        self.places.reserve(MOST_PLACES + 10);
        self.places.push((start, 0));
    }

    /// Explores until a place is wanted, and gives its number. Steps are at eighths of a turn from `axis`.
    pub(super) fn run(
        &mut self,
        scout: Scout,
        start: Spot,
        axis: Vec2,
        is_wanted: &dyn Fn(Spot) -> bool,
    ) -> Option<usize> {
        self.begin(start);
        let slanted = (axis + axis.left()) * FRAC_1_SQRT_2;
        let ways = [axis, slanted].map(|way| [-way.left(), way.left(), way, -way]);
        if is_wanted(start) {
            return Some(0);
        }
        let mut place = 0;
        while place < self.len() && !self.is_full() {
            for &way in ways.as_flattened() {
                let to = self.step(scout, self.spot(place), way * (STEP * scout.scale));
                let is_known = |(known, _): &(Spot, usize)| {
                    let (offset, least) = (known.at - to.at, SPACING * scout.scale);
                    offset.dot(offset) < least * least
                        && (known.height - to.height).abs() < scout.height
                };
                // The back of a shallow niche may be close to a place that is known.
                let is_found = to != self.spot(place) && is_wanted(to);
                if is_found || !self.places.iter().rev().any(is_known) {
                    self.places.push((to, place));
                }
                if is_found {
                    return Some(self.len() - 1);
                }
            }
            place += 1;
        }
        None
    }

    /// Where a short move ends. One that a solid is in the way of ends where it began.
    pub(super) fn step(&self, scout: Scout, from: Spot, offset: Vec2) -> Spot {
        let to = scout.map.slide(scout.body, from, from.at + offset, from.height);
        if self.is_free(scout, from, to) { to } else { from }
    }

    /// From too near a solid, any line is free that comes no nearer.
    fn is_free(&self, scout: Scout, from: Spot, to: Spot) -> bool {
        self.solids.iter().all(|solid| {
            let foot = Spot::near(solid.foot);
            let least = solid.reach.min(0.99 * foot.at.distance(from.at));
            scout.gap(foot, [from.point(), to.point()]).0 >= least
        })
    }

    /// Adds the place that a short move from another leads to, and gives its number.
    pub(super) fn extend(&mut self, scout: Scout, place: usize, offset: Vec2) -> usize {
        self.places.push((self.step(scout, self.spot(place), offset), place));
        self.len() - 1
    }

    /// How far a spot is from the way to a place, and the nearest point of that.
    pub(super) fn gap_to_way(&self, scout: Scout, spot: Spot, place: usize) -> (f64, Spot) {
        let leg = |place: usize| [self.places[place].1, place].map(|end| self.spot(end).point());
        let gaps = self.way_back(place).map(|place| scout.gap(spot, leg(place)));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a way has a place")
    }

    /// Writes the way from the start to a place, pulled straight.
    pub(super) fn write_way(&self, scout: Scout, place: usize, corners: &mut Vec<Corner>) {
        let corner = |spot: Spot| Corner { point: spot.point(), passage: None };
        let (mut bend, mut last) = (self.spot(place), self.spot(place));
        corners.clear();
        corners.reserve(MOST_PLACES);
        corners.push(corner(bend));
        for (count, spot) in self.way_back(place).map(|place| self.spot(place)).enumerate().skip(1)
        {
            let is_straight = scout.map.is_clear(scout.body, spot, bend.point())
                && self.is_free(scout, spot, bend);
            if count > 1 && !is_straight {
                bend = last;
                corners.push(corner(bend));
            }
            last = spot;
        }
        corners.extend((place > 0).then(|| corner(last)));
        corners.reverse();
    }
}
