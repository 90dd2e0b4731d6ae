//! Finds what can be seen from a point, by pushing cones of sight from polygon to polygon
//! (triangular expansion: Bungiu et al., 2014). Following neighbours keeps storeys apart.
//!
//! Cones include their sides but always have some width. That finds every line that passes
//! through no corner, and a path that grazes a corner simply has one more leg.

use super::{
    ground::{Edge, Ground, NONE},
    links::Links,
};
use crate::geometry::Vec2;

/// The directions from the first counter-clockwise to the second, less than a half turn.
pub(super) type Window = [Vec2; 2];

/// What stops sight, other than walls.
pub(super) trait Gate {
    /// Sight reaches `edge` from inside. Tells whether it should pass, if there is no wall.
    fn passes(&mut self, eye: &Eye, edge: u32, window: Window) -> bool;

    /// Hands back cones that it stopped in an earlier sweep from the same eye, to go on.
    fn release(&mut self, _cones: &mut Vec<Cone>) {}
}

/// Only walls stop sight.
pub(super) struct Open;

impl Gate for Open {
    #[inline(always)]
    fn passes(&mut self, _: &Eye, _: u32, _: Window) -> bool {
        true
    }
}

impl<F: FnMut(u32, Window) -> bool> Gate for F {
    #[inline(always)]
    fn passes(&mut self, _: &Eye, edge: u32, window: Window) -> bool {
        self(edge, window)
    }
}

/// A corner or a stop in sight.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seen {
    pub(super) offset: Vec2,
    pub(super) corner: u32,
    /// The edge that starts at the corner, in the polygon through which it was seen.
    pub(super) edge: u32,
}

/// Moves what `keeps` holds for to the front, in order and without a branch.
#[inline(always)]
pub(super) fn retain(seen: &mut [Seen], keeps: impl Fn(&Seen) -> bool) -> &[Seen] {
    let mut count = 0;
    for index in 0..seen.len() {
        let one = seen[index];
        seen[count] = one;
        count += usize::from(keeps(&one));
    }
    &seen[..count]
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cone {
    pub(super) window: Window,
    /// The edge by which it enters a polygon.
    pub(super) entry: u32,
}

/// A point to look out from.
#[derive(Clone, Copy)]
pub(super) struct Eye<'a> {
    pub(super) ground: &'a Ground,
    pub(super) links: &'a Links,
    pub(super) at: Vec2,
    /// Where to look, if not all round.
    pub(super) within: Option<Window>,
}

/// The reusable memory of a sweep.
#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    cones: Vec<Cone>,
    seen: Vec<Seen>,
    /// How many polygons it has crossed, ever.
    pub(super) crossed: u64,
}

impl Sweep {
    /// What can be seen through `homes`, which are polygons that hold the eye. Some may come twice.
    #[inline(always)]
    pub(super) fn look(
        &mut self,
        eye: Eye,
        homes: impl IntoIterator<Item = u32>,
        gate: &mut impl Gate,
    ) -> &mut [Seen] {
        self.seen.clear();
        // Room for all but the rarest views, so that a kept search is warm after its first.
        self.seen.reserve(128);
        self.cones.reserve(64);
        gate.release(&mut self.cones);
        for home in homes {
            self.open(&eye, home, gate);
        }
        self.spread(&eye, gate);
        &mut self.seen
    }

    #[inline(always)]
    fn open(&mut self, eye: &Eye, home: u32, gate: &mut impl Gate) {
        let Eye { ground, at, within, .. } = *eye;
        self.note_stops(eye, home, within);
        let edges = ground.edges_with(ground.polygon(home).edge);
        for index in ground.ring(home) {
            let edge = edges(index);
            let (from, to) = (edge.at() - at, edges(edge.next).at() - at);
            let is_within = within.is_none_or(|[right, left]| from.is_between(right, left));
            self.note(is_within & (from != Vec2::ZERO), index, edge, from);
            let (window, overlaps) = within.map_or(([from, to], true), |w| overlap(w, [from, to]));
            if overlaps & (from.cross(to) > 0.0)
                && gate.passes(eye, index, window)
                && edge.twin != NONE
            {
                self.cones.push(Cone { window, entry: edge.twin });
            }
        }
    }

    #[inline(never)]
    fn spread(&mut self, eye: &Eye, gate: &mut impl Gate) {
        while let Some(mut cone) = self.cones.pop() {
            while cone.entry != NONE {
                if eye.links.has_lanes() {
                    self.note_stops(eye, eye.ground.edge(cone.entry).polygon, Some(cone.window));
                }
                self.crossed += 1;
                cone = self.cross_polygon(eye, cone, gate);
            }
        }
    }

    /// Goes round the far side of a polygon from right to left. Gives the cone's leftmost part, and
    /// leaves the others for later.
    #[inline(always)]
    fn cross_polygon(&mut self, eye: &Eye, cone: Cone, gate: &mut impl Gate) -> Cone {
        let Cone { entry, window: [mut right, left] } = cone;
        let edges = eye.ground.edges_with(entry);
        let mut index = edges(entry).next;
        let mut edge = edges(index);
        while edge.next != entry {
            let next = edges(edge.next);
            let offset = next.at() - eye.at;
            let (past_right, before_left) = (right.cross(offset), offset.cross(left));
            if past_right > 0.0 {
                if before_left <= 0.0 {
                    if before_left == 0.0 {
                        self.graze(eye, edge.next, cone);
                    }
                    break;
                }
                if gate.passes(eye, index, [right, offset]) && edge.twin != NONE {
                    self.cones.push(Cone { window: [right, offset], entry: edge.twin });
                }
                right = offset;
            }
            if past_right >= 0.0 {
                self.note(true, edge.next, next, offset);
            }
            (index, edge) = (edge.next, next);
        }
        let window = [right, left];
        Cone { window, entry: if gate.passes(eye, index, window) { edge.twin } else { NONE } }
    }

    /// Notes the run of vertices, from the start of `index`, that lie on a cone's left side.
    #[cold]
    fn graze(&mut self, eye: &Eye, mut index: u32, cone: Cone) {
        while index != cone.entry {
            let edge = eye.ground.edge(index);
            let offset = edge.at() - eye.at;
            if offset.cross(cone.window[1]) != 0.0 {
                return;
            }
            self.note(true, index, edge, offset);
            index = edge.next;
        }
    }

    /// Adds and takes back, since a branch here could not be predicted.
    #[inline(always)]
    fn note(&mut self, is_seen: bool, index: u32, edge: &Edge, offset: Vec2) {
        let count = self.seen.len() + usize::from(is_seen & (edge.corner != NONE));
        self.seen.push(Seen { offset, corner: edge.corner, edge: index });
        self.seen.truncate(count);
    }

    #[inline(always)]
    fn note_stops(&mut self, eye: &Eye, polygon: u32, within: Option<Window>) {
        for stop in eye.links.stops_in(eye.ground, polygon) {
            let offset = eye.links.place(stop).at - eye.at;
            if within.is_none_or(|[right, left]| offset.is_between(right, left)) {
                self.seen.push(Seen { offset, corner: eye.links.corner(stop), edge: NONE });
            }
        }
    }
}

/// What two windows have in common, and whether that has any width.
#[inline(always)]
fn overlap(one: Window, other: Window) -> (Window, bool) {
    let side = |side: usize| {
        let is_own = one[side].is_between(other[0], other[1]);
        let exists = is_own | other[side].is_between(one[0], one[1]);
        ([other[side], one[side]][usize::from(is_own)], exists)
    };
    let [(right, has_right), (left, has_left)] = [side(0), side(1)];
    ([right, left], has_right & has_left & (right.cross(left) > 0.0))
}
