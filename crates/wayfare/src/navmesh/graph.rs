//! The sight lines between corners that a shortest path can use: those tangent at both ends.
//!
//! They are only a cache. A corner without them is swept whenever a search expands it, so any
//! corner's lines can be dropped, to save memory or because the mesh near them has changed.

use super::{
    corners::{Corner, Role},
    ground::{Ground, NONE},
    links::Links,
    sweep::{Eye, Open, Seen, Sweep, Window},
};
use crate::geometry::Vec2;
use rayon::prelude::*;

/// Corners to a parallel job.
const BATCH: usize = 256;
/// Finding every line takes time and memory that grow with how many corners see each other. It is
/// left to the searches where they see more than this on average, and more than the other in all.
const MOST_SEEN: usize = 128;
const MOST_SEEN_IN_ALL: usize = 1 << 22;

/// A corner, and in the lowest bit the side on which the line arrives there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line(pub(super) u32);

impl Line {
    #[inline(always)]
    pub(super) fn corner(self) -> u32 {
        self.0 >> 1
    }

    #[inline(always)]
    pub(super) fn side(self) -> u16 {
        self.0 as u16 & 1
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Graph {
    pub(super) corners: Vec<Corner>,
    /// On each side of a corner they run from the wall outward, so the taut ones come first.
    pub(super) lines: Vec<Line>,
    /// Whether every corner has its lines.
    pub(super) is_whole: bool,
}

/// For each corner, those that it sees along a line that is tangent only at its own end.
pub(super) type Glimpses = Vec<[u32; 2]>;

/// What some corners see.
#[derive(Default)]
struct Survey {
    lines: Vec<Line>,
    /// For each corner, its number of lines on each side, and whether it is plain.
    corners: Vec<([usize; 2], bool)>,
    glimpses: Glimpses,
}

impl Graph {
    /// Gives no glimpses if the mesh is too open for every corner to have its lines.
    pub(super) fn new(
        ground: &Ground,
        links: &Links,
        corners: Vec<Corner>,
    ) -> (Self, Option<Vec<Glimpses>>) {
        let mut graph = Self { corners, ..Self::default() };
        let count = graph.corners.len();

        if count > MOST_SEEN_IN_ALL.isqrt() {
            let sample =
                Survey::new(ground, links, &graph.corners, (0..count).step_by((count / 128) | 1));
            let seen = (sample.lines.len() + sample.glimpses.len()) / sample.corners.len();
            if seen > MOST_SEEN.max(MOST_SEEN_IN_ALL / count) {
                return (graph, None);
            }
        }
        let batch = |first: usize| {
            Survey::new(ground, links, &graph.corners, (first * BATCH..count).take(BATCH))
        };
        let surveys: Vec<Survey> = (0..count.div_ceil(BATCH)).into_par_iter().map(batch).collect();
        graph.lines = surveys.iter().flat_map(|survey| &survey.lines).copied().collect();
        let (mut first, mut is_whole) = (0, true);
        let found = surveys.iter().flat_map(|survey| &survey.corners);
        for (corner, &(counts, is_plain)) in graph.corners.iter_mut().zip(found) {
            match (u32::try_from(first), counts.map(u16::try_from)) {
                (Ok(first), [Ok(a), Ok(b)]) => (corner.lines, corner.counts) = (first, [a, b]),
                _ => is_whole = false,
            }
            corner.is_plain = is_plain;
            first += counts[0] + counts[1];
        }
        graph.is_whole = is_whole;
        (graph, is_whole.then(|| surveys.into_iter().map(|survey| survey.glimpses).collect()))
    }

    #[inline(always)]
    pub(super) fn corner(&self, corner: u32) -> &Corner {
        &self.corners[corner as usize]
    }

    /// The lines that leave on one side of a corner that has them.
    #[inline(always)]
    pub(super) fn side(&self, corner: &Corner, side: usize) -> &[Line] {
        let first = corner.lines as usize + side * usize::from(corner.counts[0]);
        &self.lines[first..first + usize::from(corner.counts[side])]
    }

    /// The lines on both sides, if the corner has them.
    #[inline(always)]
    pub(super) fn lines_of(&self, corner: &Corner) -> &[Line] {
        let rest = self.lines.get(corner.lines as usize..).unwrap_or(&[]);
        &rest[..usize::from(corner.counts[0]) + usize::from(corner.counts[1])]
    }

    /// Drops the lines of the corners that have most, until the rest fit in `bytes`.
    pub(super) fn trim(&mut self, bytes: usize) {
        let mut excess = self.lines.len().saturating_sub(bytes / size_of::<Line>());
        if excess > 0 {
            self.is_whole = false;
            let sizes = self.corners.iter().map(|corner| self.lines_of(corner).len());
            let mut order: Vec<(usize, usize)> = sizes.zip(0..).collect();
            order.sort_unstable();
            while let Some((size, index)) = order.pop().filter(|_| excess > 0) {
                (self.corners[index].lines, self.corners[index].counts) = (NONE, [0; 2]);
                excess = excess.saturating_sub(size);
            }
            let mut lines = Vec::new();
            for index in 0..self.corners.len() {
                let (corner, first) = (self.corners[index], lines.len() as u32);
                if corner.lines != NONE {
                    lines.extend_from_slice(self.lines_of(&corner));
                    self.corners[index].lines = first;
                }
            }
            self.lines = lines;
        }
        self.lines.shrink_to_fit();
    }
}

/// A line from the corner under survey.
#[derive(Clone, Copy)]
struct Ray {
    /// Grows with the angle from the wall.
    angle: f64,
    offset: Vec2,
    line: Line,
}

impl Survey {
    fn new(
        ground: &Ground,
        links: &Links,
        corners: &[Corner],
        numbers: impl Iterator<Item = usize>,
    ) -> Self {
        let (mut survey, mut sweep, mut rays) = (Self::default(), Sweep::default(), Vec::new());
        for number in numbers {
            let corner = &corners[number];
            let (mut counts, mut is_plain) = ([0; 2], !corner.is_border);
            let kind = |polygon| ground.polygon(polygon).kind;
            let own_kind = kind(corner.place(ground).polygon);
            for (side, count) in counts.iter_mut().enumerate().take(corner.sides()) {
                let eye = Eye { ground, links, at: corner.at, within: corner.window(side) };
                let mut note_kind = |edge, _: Window| {
                    is_plain &= ground.across(edge).is_none_or(|next| kind(next) == own_kind);
                    true
                };
                let seen = match ground.kinds.len() {
                    1 => sweep.look(eye, corner.homes(ground), &mut Open),
                    _ => sweep.look(eye, corner.homes(ground), &mut note_kind),
                };
                for &mut Seen { offset, corner: other, .. } in seen {
                    let end = &corners[other as usize];
                    is_plain &= !end.is_border;
                    if end.is_tangent(offset) && other as usize != number {
                        let line = Line(other << 1 | u32::from(end.side(-offset)));
                        rays.push(Ray { angle: angle(corner.wall(side), offset), offset, line });
                    } else {
                        survey.glimpses.push([number as u32, other]);
                    }
                }
                put_in_order(&mut rays, corner, corners);
                *count = rays.len();
                survey.lines.extend(rays.drain(..).map(|ray| ray.line));
            }
            survey.corners.push((counts, is_plain));
        }
        survey
    }
}

/// Rises from -1 to 1 over a half turn from `wall`, either way round.
fn angle(wall: Vec2, offset: Vec2) -> f64 {
    let (ahead, aside) = (wall.dot(offset), wall.cross(offset));
    -ahead / (ahead.abs() + aside.abs() + f64::MIN_POSITIVE)
}

/// Sorts lines, and drops repeats and those that graze a nearer corner.
fn put_in_order(rays: &mut Vec<Ray>, corner: &Corner, corners: &[Corner]) {
    if corner.role != Role::Reflex {
        rays.sort_unstable_by_key(|ray| ray.line.0);
        rays.dedup_by_key(|ray| ray.line);
        return;
    }
    rays.sort_unstable_by(|a, b| a.angle.total_cmp(&b.angle).then(a.line.0.cmp(&b.line.0)));
    let is_reflex = |ray: &Ray| corners[ray.line.corner() as usize].role == Role::Reflex;
    rays.dedup_by(|next, kept| {
        let [near, far] = [kept.offset, next.offset].map(|offset| offset.dot(offset));
        let hides = kept.offset.cross(next.offset) == 0.0 && near != far;
        let repeats = next.line == kept.line || hides && is_reflex(kept) && is_reflex(next);
        if repeats && far < near {
            *kept = *next;
        }
        repeats
    });
}
