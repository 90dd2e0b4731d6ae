//! The sight lines between corners that a shortest path can use: those tangent at both ends.
//!
//! They are only a cache. A corner without them is swept whenever a search expands it, so any
//! corner's lines can be dropped to save memory. They also count only while no edit has
//! disturbed what the corner sees: see [`super::zones`].

use super::{
    corners::{Corner, Role},
    ground::{Ground, NONE},
    links::Links,
    sweep::{Eye, Seen, Sweep, Window},
    zones::{Disturbances, View},
};
use crate::{geometry::Vec2, pages::Slab, parallel, sort::Sort};
use std::sync::Arc;

/// Corners to a parallel job.
const BATCH: usize = 256;
/// Finding every line takes time and memory that grow with how many corners see each other. It is
/// left to the searches where they see more than this on average, and more than the other in all.
/// Looking across four polygons counts as seeing one.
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
    pub(super) corners: Slab<Corner, 128>,
    /// The corners below this have landmark distances. Their numbers are never given to others.
    pub(super) measured: u32,
    /// Where those are, packed for the many that a search only reaches.
    pub(super) spots: Arc<[Vec2]>,
    /// For each corner that has them: its lines, side by side, and then the [`View`] of each side.
    /// On each side the lines run from the wall outward, so the taut ones come first.
    words: Arc<[u32]>,
    pub(super) disturbances: Disturbances,
    /// Whether every corner had its lines when they were found.
    pub(super) is_whole: bool,
    is_resurveyed: bool,
}

/// For each corner, those that it sees along a line that is tangent only at its own end.
pub(super) type Glimpses = Vec<[u32; 2]>;

/// What some corners see.
#[derive(Default)]
struct Survey {
    words: Vec<u32>,
    /// For each corner, its number of lines on each side, how many words it has, and whether it is plain.
    corners: Vec<([usize; 2], usize, bool)>,
    glimpses: Glimpses,
    sweep: Sweep,
    rays: Vec<Ray>,
}

impl Graph {
    /// With no lines yet.
    pub(super) fn new(corners: Vec<Corner>) -> Self {
        Self {
            measured: corners.len() as u32,
            spots: corners.iter().map(|corner| corner.at).collect(),
            corners: corners.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Finds all lines. Gives no glimpses if the mesh is too open for every corner to have them.
    pub(super) fn survey(&mut self, ground: &Ground, links: &Links) -> Option<Vec<Glimpses>> {
        let count = self.corners.len() as usize;
        self.is_resurveyed |= self.is_disturbed();
        self.disturbances = Disturbances::default();
        if count > MOST_SEEN_IN_ALL.isqrt() {
            let sample = Survey::new(ground, links, self, (0..count).step_by((count / 128) | 1));
            let lines: usize = sample.corners.iter().map(|([a, b], ..)| a + b).sum();
            let work = (lines + sample.glimpses.len()).max(sample.sweep.crossed as usize / 4);
            if work / sample.corners.len() > MOST_SEEN.max(MOST_SEEN_IN_ALL / count) {
                (0..count as u32).for_each(|corner| self.drop_lines(corner));
                self.take_words(Vec::new());
                return None;
            }
        }
        let batch =
            |first: usize| Survey::new(ground, links, self, (first * BATCH..count).take(BATCH));
        let surveys: Vec<Survey> = parallel::map(count.div_ceil(BATCH), &batch);
        let mut first = 0;
        for (&(counts, words, is_plain), number) in
            surveys.iter().flat_map(|survey| &survey.corners).zip(0..)
        {
            let corner = &mut self.corners[number];
            (corner.lines, corner.counts) = match (u32::try_from(first), counts.map(u16::try_from))
            {
                (Ok(first), [Ok(a), Ok(b)]) if corner.edge != NONE => (first, [a, b]),
                _ => (NONE, [0; 2]),
            };
            corner.is_plain = is_plain;
            first += words;
        }
        self.take_words(surveys.iter().flat_map(|survey| &survey.words).copied().collect());
        self.is_whole.then(|| surveys.into_iter().map(|survey| survey.glimpses).collect())
    }

    fn take_words(&mut self, words: Vec<u32>) {
        self.words = words.into();
        self.is_whole =
            self.corners.iter().all(|corner| corner.edge == NONE || corner.lines != NONE);
    }

    fn drop_lines(&mut self, corner: u32) {
        let corner = &mut self.corners[corner];
        (corner.lines, corner.counts) = (NONE, [0; 2]);
    }

    #[inline(always)]
    pub(super) fn corner(&self, corner: u32) -> &Corner {
        &self.corners[corner]
    }

    #[inline(always)]
    pub(super) fn at(&self, corner: u32) -> Vec2 {
        self.spots.get(corner as usize).copied().unwrap_or_else(|| self.corner(corner).at)
    }

    /// Takes a corner out of use.
    pub(super) fn retire(&mut self, corner: u32) {
        match corner < self.measured {
            true => self.corners[corner].edge = NONE,
            false => self.corners.release(corner, 1),
        }
    }

    /// The lines that leave on one side of a corner, if it has them and they still hold.
    #[inline(always)]
    pub(super) fn side(&self, corner: &Corner, side: usize) -> Option<&[u32]> {
        let ([right, left], first) = (corner.counts.map(usize::from), corner.lines as usize);
        let view = || View::from_word(self.words[first + right + left + side]);
        let holds = corner.lines != NONE
            && (self.disturbances.is_empty() || !self.disturbances.are_in(view()));
        holds.then(|| &self.words[first + side * right..][..corner.counts[side].into()])
    }

    /// Of the lines on one side of a corner, those that are taut, each with its length.
    #[inline(always)]
    pub(super) fn taut(
        &self,
        corner: &Corner,
        lines: &[u32],
        heading: Vec2,
    ) -> impl Iterator<Item = (Line, f64)> {
        lines.iter().copied().map(Line).map_while(move |line| {
            let offset = self.at(line.corner()) - corner.at;
            (heading.cross(offset) >= 0.0).then(|| (line, offset.length()))
        })
    }

    /// The lines on both sides, as they were found.
    #[inline(always)]
    pub(super) fn lines_of(&self, corner: &Corner) -> &[u32] {
        let rest = self.words.get(corner.lines as usize..).unwrap_or(&[]);
        &rest[..usize::from(corner.counts[0]) + usize::from(corner.counts[1])]
    }

    /// All the words of a corner, if it has lines and they are all there.
    fn words_of(&self, corner: &Corner) -> Option<&[u32]> {
        let (rest, lines) =
            (self.words.get(corner.lines as usize..)?, corner.counts.map(usize::from));
        rest.get(..lines[0] + lines[1] + 2)
    }

    #[inline(always)]
    pub(super) fn is_disturbed(&self) -> bool {
        !self.disturbances.is_empty()
    }

    /// Whether the corners and lines are those of a mesh that was never edited.
    pub(super) fn is_as_measured(&self) -> bool {
        !self.is_disturbed() && !self.is_resurveyed
    }

    /// Whether the lines of a corner that count lead where a new survey's would.
    pub(super) fn has_true_lines(&self, ground: &Ground, links: &Links, number: u32) -> bool {
        let (corner, survey) =
            (self.corner(number), Survey::new(ground, links, self, [number as usize]));
        let (first, second) = survey.words.split_at(survey.corners[0].0[0]);
        let found = [first, &second[..survey.corners[0].0[1]]];
        let sorted =
            |lines: &[u32]| lines.iter().copied().collect::<std::collections::BTreeSet<u32>>();
        (0..2).all(|side| {
            self.side(corner, side).is_none_or(|kept| sorted(kept) == sorted(found[side]))
        })
    }

    pub(super) fn line_bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Drops the lines of the corners that have most, until the rest fit in `bytes`.
    pub(super) fn trim(&mut self, bytes: usize) {
        let mut excess = self.words.len().saturating_sub(bytes / size_of::<u32>());
        if excess == 0 {
            return;
        }
        let sizes = self.corners.iter().map(|corner| self.words_of(corner).map_or(0, <[u32]>::len));
        let mut order: Vec<(usize, u32)> = sizes.zip(0..).collect();
        order.order();
        while let Some((size, corner)) = order.pop().filter(|_| excess > 0) {
            self.drop_lines(corner);
            excess = excess.saturating_sub(size);
        }
        let mut words = Vec::new();
        for number in 0..self.corners.len() {
            let first = words.len() as u32;
            if let Some(own) = self.words_of(self.corner(number)) {
                words.extend_from_slice(own);
                self.corners[number].lines = first;
            }
        }
        self.take_words(words);
    }

    /// For each measured corner its counts of lines and whether it is plain, and then all words.
    pub(super) fn to_saved(&self) -> (Vec<SavedCorner>, Vec<u32>) {
        let corners = self.corners.iter().take(self.measured as usize);
        let words =
            corners.clone().filter_map(|corner| self.words_of(corner)).flatten().copied().collect();
        (
            corners
                .map(|corner| ((corner.lines != NONE).then_some(corner.counts), corner.is_plain))
                .collect(),
            words,
        )
    }

    /// Takes what [`Graph::to_saved`] gave, and tells whether it fits.
    pub(super) fn load(&mut self, corners: &[SavedCorner], words: Vec<u32>) -> bool {
        if corners.len() != self.measured as usize || words.len() >= NONE as usize {
            return false;
        }
        let mut first = 0;
        self.words = words[..].into();
        for (&(counts, is_plain), number) in corners.iter().zip(0..) {
            let Some(counts) = counts else { continue };
            let corner = &mut self.corners[number];
            (corner.lines, corner.counts, corner.is_plain) = (first as u32, counts, is_plain);
            let Some(own) = self.words_of(self.corner(number)) else { return false };
            let ends_well = |&line: &u32| {
                self.corners.get(Line(line).corner()).is_some_and(|end| end.role != Role::Flat)
            };
            if !self.lines_of(self.corner(number)).iter().all(ends_well) {
                return false;
            }
            first += own.len();
        }
        self.take_words(words);
        first == self.words.len()
    }
}

pub(super) type SavedCorner = (Option<[u16; 2]>, bool);

/// A line from the corner under survey.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ray {
    /// Grows with the angle from the wall.
    angle: f64,
    offset: Vec2,
    pub(super) line: Line,
}

impl Ray {
    /// To the corner `end`, which has this number.
    #[inline(always)]
    pub(super) fn new(wall: Vec2, offset: Vec2, number: u32, end: &Corner) -> Self {
        Self {
            angle: angle(wall, offset),
            offset,
            line: Line(number << 1 | u32::from(end.side(-offset))),
        }
    }
}

impl Survey {
    fn new(
        ground: &Ground,
        links: &Links,
        graph: &Graph,
        numbers: impl IntoIterator<Item = usize>,
    ) -> Self {
        let mut survey = Self::default();
        for number in numbers {
            let (corner, first) = (graph.corner(number as u32), survey.words.len());
            let (mut counts, mut is_plain) = ([0; 2], !corner.is_border);
            if corner.edge != NONE {
                let mut views = [View::EMPTY; 2];
                for (side, count) in counts.iter_mut().enumerate().take(corner.sides()) {
                    let eye = Eye { ground, links, at: corner.at, within: corner.window(side) };
                    is_plain &= survey.look(eye, graph, number as u32, side, &mut views[side]);
                    *count = survey.rays.len();
                    survey.words.extend(survey.rays.drain(..).map(|ray| ray.line.0));
                }
                survey.words.extend(views.map(View::to_word));
            }
            survey.corners.push((counts, survey.words.len() - first, is_plain));
        }
        survey
    }

    /// Finds the rays and the view of one side of a corner, and tells whether it sees only one kind.
    fn look(&mut self, eye: Eye, graph: &Graph, number: u32, side: usize, view: &mut View) -> bool {
        let (Eye { ground, links, .. }, corner) = (eye, graph.corner(number));
        let own_kind = ground.polygon(corner.place(ground, links).polygon).kind;
        let mut is_plain = true;
        let mut note = |polygon: u32| {
            let polygon = ground.polygon(polygon);
            is_plain &= polygon.kind == own_kind;
            view.widen(polygon.zone);
        };
        corner.homes(ground, links).for_each(&mut note);
        let seen = self.sweep.look(eye, corner.homes(ground, links), &mut |edge, _: Window| {
            ground.across(edge).map(&mut note);
            true
        });
        for &mut Seen { offset, corner: other, .. } in seen {
            let end = graph.corner(other);
            is_plain &= !end.is_border;
            if end.is_tangent(offset) && other != number {
                self.rays.push(Ray::new(corner.wall(side), offset, other, end));
            } else {
                self.glimpses.push([number, other]);
            }
        }
        put_in_order(&mut self.rays, corner, graph);
        is_plain
    }
}

/// Rises from -1 to 1 over a half turn from `wall`, either way round.
fn angle(wall: Vec2, offset: Vec2) -> f64 {
    let (ahead, aside) = (wall.dot(offset), wall.cross(offset));
    -ahead / (ahead.abs() + aside.abs() + f64::MIN_POSITIVE)
}

/// Sorts lines, and drops repeats and those that graze a nearer corner.
pub(super) fn put_in_order(rays: &mut Vec<Ray>, corner: &Corner, graph: &Graph) {
    if corner.role != Role::Reflex {
        rays.order_by_key(|ray| ray.line.0);
        rays.dedup_by_key(|ray| ray.line);
        return;
    }
    rays.order_by(|a, b| a.angle.total_cmp(&b.angle).then(a.line.0.cmp(&b.line.0)));
    let is_reflex = |ray: &Ray| graph.corner(ray.line.corner()).role == Role::Reflex;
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
