//! Finds what can be seen from a point, by pushing cones of sight from polygon to polygon
//! (triangular expansion: Bungiu et al., 2014). Following neighbours keeps storeys apart.
//!
//! Cones include their sides but always have some width. That finds every line that passes
//! through no corner, and a path that grazes a corner simply has one more leg.

use super::ground::{Edge, Ground, NONE};
use crate::geometry::Vec2;

/// The directions from the first counter-clockwise to the second, less than a half turn.
pub(super) type Window = [Vec2; 2];

/// What a sweep tells of.
pub(super) trait Sight {
    /// Sight reaches `edge` from inside. Tells whether it should pass, if there is no wall.
    #[inline(always)]
    fn passes(&mut self, _edge: u32, _window: Window) -> bool {
        true
    }

    /// Sight fills a polygon, within a window or else wholly.
    #[inline(always)]
    fn enters(&mut self, _polygon: u32, _window: Option<Window>) {}

    /// The corner where `edge` starts is in sight, at `offset` from the origin. It may come twice.
    fn corner(&mut self, edge: u32, corner: u32, offset: Vec2);
}

#[derive(Clone, Copy, Debug)]
struct Cone {
    /// The edge by which it enters a polygon.
    entry: u32,
    window: Window,
}

/// The reusable memory of a sweep.
#[derive(Clone, Debug, Default)]
pub(super) struct Sweep {
    cones: Vec<Cone>,
}

impl Sweep {
    /// Looks out from `origin` through the polygon `home`, which holds it.
    #[inline(always)]
    pub(super) fn look(
        &mut self,
        ground: &Ground,
        origin: Vec2,
        home: u32,
        within: Option<Window>,
        sight: &mut impl Sight,
    ) {
        sight.enters(home, within);
        for index in ground.ring(home) {
            let edge = ground.edge(index);
            let (from, to) = (edge.at() - origin, ground.edge(edge.next).at() - origin);
            if from != Vec2::ZERO && within.is_none_or(|[right, left]| from.is_between(right, left))
            {
                report(index, edge, from, sight);
            }
            if from.cross(to) > 0.0
                && let Some(window) = within.map_or(Some([from, to]), |w| overlap(w, [from, to]))
            {
                self.reach(index, edge, window, sight);
            }
        }
        while let Some(cone) = self.cones.pop() {
            self.cross_polygon(ground, origin, cone, sight);
        }
    }

    #[inline(always)]
    fn reach(&mut self, index: u32, edge: &Edge, window: Window, sight: &mut impl Sight) {
        if sight.passes(index, window) && edge.twin != NONE {
            self.cones.push(Cone { entry: edge.twin, window });
        }
    }

    /// Goes round the far side of a polygon from right to left.
    #[inline(always)]
    fn cross_polygon(&mut self, ground: &Ground, origin: Vec2, cone: Cone, sight: &mut impl Sight) {
        let Cone { entry, window: [mut right, left] } = cone;
        sight.enters(ground.edge(entry).polygon, Some(cone.window));
        let mut index = ground.edge(entry).next;
        let mut edge = ground.edge(index);
        while edge.next != entry {
            let next = ground.edge(edge.next);
            let offset = next.at() - origin;
            let past_right = right.cross(offset);
            if past_right > 0.0 {
                let before_left = offset.cross(left);
                if before_left <= 0.0 {
                    if before_left == 0.0 {
                        graze(ground, origin, edge.next, cone, sight);
                    }
                    break;
                }
                self.reach(index, edge, [right, offset], sight);
                right = offset;
            }
            if past_right >= 0.0 {
                report(edge.next, next, offset, sight);
            }
            (index, edge) = (edge.next, next);
        }
        self.reach(index, edge, [right, left], sight);
    }
}

#[inline(always)]
fn report(index: u32, edge: &Edge, offset: Vec2, sight: &mut impl Sight) {
    if edge.corner != NONE {
        sight.corner(index, edge.corner, offset);
    }
}

/// Reports the run of vertices, from the start of `index`, that lie on a cone's left side.
#[inline(always)]
fn graze(ground: &Ground, origin: Vec2, mut index: u32, cone: Cone, sight: &mut impl Sight) {
    while index != cone.entry {
        let edge = ground.edge(index);
        let offset = edge.at() - origin;
        if offset.cross(cone.window[1]) != 0.0 {
            return;
        }
        report(index, edge, offset, sight);
        index = edge.next;
    }
}

fn overlap(one: Window, other: Window) -> Option<Window> {
    let side = |side: usize| {
        let is_within = |direction: Vec2, [right, left]: Window| direction.is_between(right, left);
        let own = Some(one[side]).filter(|&direction| is_within(direction, other));
        own.or(Some(other[side]).filter(|&direction| is_within(direction, one)))
    };
    Some([side(0)?, side(1)?]).filter(|[right, left]| right.cross(*left) > 0.0)
}
