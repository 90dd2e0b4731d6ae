//! Sharpens a search's estimates with the index, where that does not hold the path itself.

use super::{
    Method, Shortcut, Stamp, Survey,
    corners::{is_one_jump, length},
    drift::Opening,
    shortcut::Trip,
};
use crate::{
    grid::{
        Grid,
        lattice::Point,
        targets::{Target, Targets},
    },
    index::{Lookup, Potential, Seed, fields::Span},
    search::Goal,
};
use std::{cell::RefCell, f64::consts::SQRT_2};

/// Openings that cover more cells than this are not measured against the landmarks.
const MOST_OPENED: usize = 4096;
/// Keeps keys from overflowing.
const FURTHEST: f64 = (1_u64 << 60) as f64;

/// What a search must remember of its guide between two turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guide {
    stamp: Option<Stamp>,
    /// The least that the unit pays, in its own whole numbers, for a unit of indexed cost.
    rate: f64,
}

impl Shortcut {
    pub(super) fn ready_guide(&mut self, trip: Trip, looked_up: f64) {
        let Trip { grid, drift, survey, unit, start, targets } = trip;
        let rate = |kind| {
            let half = unit.half(kind);
            2.0 * (half.straight as f64).min(half.long as f64 / SQRT_2)
                / f64::from(survey.base.cost(kind))
        };
        let rate =
            grid.kinds_in_use().map(rate).filter(|&rate| rate > 0.0).fold(f64::MAX, f64::min);
        let guide = Guide { stamp: grid.index_stamp(), rate };
        let straight =
            targets.iter().map(|&target| trip.metric().of(target - start)).min().unwrap_or(0);
        let indexed_cost = match &survey.method {
            // Joining a cell to the corners is too slow for a search by steps.
            Method::Corners(..) if !(unit.is_plain && unit.is_uniform) => return,
            // Fences shut the goal off.
            Method::Cells(..) if looked_up.is_infinite() && drift.openings.is_empty() => return,
            Method::Corners(_, hubs) | Method::Cells(_, hubs) => {
                self.join_goals(trip);
                self.lookup.aim(hubs, self.goals.iter().copied());
                self.potential.reset();
                looked_up
            }
            Method::Fields(tiles, fields) => {
                let (start, openings) = (tiles.number(start), &drift.openings);
                let span = fields.span(targets.iter().map(|&goal| tiles.number(goal)));
                self.spans.splice(.., [span]);
                if openings.iter().map(Opening::area).sum::<usize>() <= MOST_OPENED {
                    let mut wary = span;
                    for opening in openings {
                        let known =
                            opening.points().filter(|&point| survey.base.cells.is_open(point));
                        wary.allow_for(&fields.span(known.map(|point| tiles.number(point))));
                    }
                    self.spans.push(wary);
                }
                fields.bound(&span, start)
            }
        };
        self.guide = (indexed_cost * rate > straight as f64).then_some(guide);
    }

    pub fn is_guiding(&self) -> bool {
        self.guide.is_some()
    }

    /// Whether the grid no longer has the index that guides the search.
    pub fn has_lost_guide(&self, grid: &Grid) -> bool {
        self.guide.as_ref().is_some_and(|guide| guide.stamp != grid.index_stamp())
    }

    /// The guide's part in a turn of the search, if there is one.
    #[inline]
    pub fn guiding<'a>(&'a mut self, grid: &'a Grid) -> Option<Guiding<'a>> {
        self.guide?;
        let indexed = grid.indexed.as_ref()?;
        self.guiding_by(indexed.tables.survey.as_ref()?, &indexed.drift.openings)
    }

    #[inline]
    pub(super) fn guiding_by<'a>(
        &'a mut self,
        survey: &'a Survey,
        openings: &'a [Opening],
    ) -> Option<Guiding<'a>> {
        Some(Guiding {
            guide: self.guide?,
            survey,
            openings,
            spans: &self.spans,
            lookup: &self.lookup,
            scratch: RefCell::new((&mut self.potential, &mut self.starts)),
        })
    }
}

pub(in crate::grid) struct Guiding<'a> {
    guide: Guide,
    survey: &'a Survey,
    openings: &'a [Opening],
    spans: &'a [Span],
    lookup: &'a Lookup,
    scratch: RefCell<(&'a mut Potential, &'a mut Vec<Seed>)>,
}

/// Targets whose estimates the index sharpens.
pub(in crate::grid) struct Guided<'a, 'b, const SIMPLE: bool> {
    pub targets: Targets<'a, SIMPLE>,
    pub by: Guiding<'b>,
}

impl<const SIMPLE: bool> Guided<'_, '_, SIMPLE> {
    /// Holds wherever the grid has only been made dearer.
    #[inline(never)]
    fn by_hubs(&self, point: Point) -> f64 {
        let Guiding { survey: survey @ Survey { base, .. }, lookup, scratch, .. } = &self.by;
        let (potential, seeds) = &mut *scratch.borrow_mut();
        let (corners, hubs) = match &survey.method {
            Method::Corners(corners, hubs) => (corners, hubs),
            Method::Cells(cells, hubs) => {
                return cells.number(point).map_or(0.0, |node| potential.of(hubs, lookup, node));
            }
            Method::Fields(..) => return 0.0,
        };
        let targets = || self.targets.all.iter().map(|target: &Target| target.point);
        if !base.cells.is_open(point) || targets().any(|target| is_one_jump(base, point, target)) {
            return 0.0;
        }
        // The hubs know only the taut ways on from a corner. New walls can make a path leave one in
        // any direction, so even a corner is joined to them as a start is.
        seeds.clear();
        survey.join(point, seeds);
        let price = f64::from(base.cost(base.cells.kind(point)));
        let through = |&(node, cost): &Seed| {
            let corner = corners.point(node);
            let in_sight = targets().filter(|&target| is_one_jump(base, target, corner));
            let direct = in_sight.map(|target| price * length(base, corner - target));
            cost + direct.fold(potential.of(hubs, lookup, node), f64::min)
        };
        seeds.iter().map(through).fold(f64::INFINITY, f64::min)
    }

    #[inline(always)]
    fn whole(&self, cost: f64) -> u64 {
        let cost = cost * self.by.guide.rate;
        (if cost < FURTHEST { cost } else { FURTHEST }) as i64 as u64
    }

    /// Lowers a bound to what a way through an opening may cost.
    #[inline(never)]
    fn mind_openings(&self, point: Point, bound: u64) -> u64 {
        let (Guiding { spans, survey, openings, .. }, metric) = (&self.by, &self.targets.metric);
        if !survey.base.cells.is_open(point) {
            return 0;
        }
        let through = |opening: &Opening| {
            let rest = self.targets.all.iter().map(|target| opening.away(metric, target.point));
            opening.away(metric, point) + rest.min().unwrap_or(0)
        };
        let bound = openings.iter().map(through).fold(bound, u64::min);
        match (&survey.method, spans.get(1)) {
            (Method::Fields(tiles, fields), Some(wary)) => {
                bound.max(self.whole(fields.bound(wary, tiles.number(point))))
            }
            _ => bound,
        }
    }
}

impl<const SIMPLE: bool> Goal<u64> for Guided<'_, '_, SIMPLE> {
    #[inline(always)]
    fn estimate(&self, node: u32) -> u64 {
        let point = Point::of_node(node);
        let bound = self.whole(match &self.by.survey.method {
            Method::Fields(tiles, fields) => fields.bound(&self.by.spans[0], tiles.number(point)),
            _ => self.by_hubs(point),
        });
        let bound =
            if self.by.openings.is_empty() { bound } else { self.mind_openings(point, bound) };
        bound.max(self.targets.estimate(node))
    }

    #[inline(always)]
    fn fetch(&self, node: u32) {
        if let Method::Fields(tiles, fields) = &self.by.survey.method {
            fields.fetch(tiles.number(Point::of_node(node)));
        }
    }

    #[inline(always)]
    fn finish(&self, node: u32) -> Option<u64> {
        self.targets.finish(node)
    }
}
