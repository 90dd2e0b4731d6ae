//! The polygons that one size of agent walks on.
//!
//! Records have a fixed size and refer to each other by index, so a few polygons can be replaced
//! without moving the rest. Every polygon is exactly convex and counter-clockwise, and the two
//! halves of an edge have exactly the same ends on the ground plane.

use super::{AgentSize, detail::Detail};
use crate::{
    Kind,
    geometry::{Bounds, BoxTree, Vec2},
};
use serde::{Deserialize, Serialize};
use std::iter::successors;

pub(super) use crate::geometry::coordinates::Point;

/// In place of an index: there is no such record.
pub(super) const NONE: u32 = u32::MAX;

#[inline(always)]
pub(super) fn plan(point: Point) -> Vec2 {
    [point[0], point[1]].into()
}

/// One side of a polygon, which lies to its left.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct Edge {
    pub(super) start: Point,
    pub(super) next: u32,
    pub(super) prev: u32,
    /// The same edge in the neighbouring polygon, or `NONE` at a wall.
    pub(super) twin: u32,
    pub(super) polygon: u32,
    /// The corner at `start`, if a path may bend there.
    pub(super) corner: u32,
}

impl Edge {
    #[inline(always)]
    pub(super) fn at(&self) -> Vec2 {
        plan(self.start)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Polygon {
    pub(super) edge: u32,
    /// Polygons between which an agent can go both ways have the same island.
    pub(super) island: u32,
    /// The first of the link ends that lie in it, or `NONE`.
    pub(super) first_stop: u32,
    pub(super) relief: Relief,
    pub(super) kind: Kind,
}

/// The heights within a polygon.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Relief {
    /// A plane through the start of its first edge, with this rise along each axis.
    Plane([f32; 2]),
    /// A range of [`Detail::blocks`].
    Detailed([u32; 2]),
}

/// A point on the ground plane, with a polygon that holds it and so names its storey.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Place {
    pub(super) at: Vec2,
    pub(super) polygon: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Ground {
    pub(super) size: AgentSize,
    pub(super) edges: Vec<Edge>,
    pub(super) polygons: Vec<Polygon>,
    pub(super) detail: Detail,
    pub(super) tree: BoxTree,
    pub(super) bounds: Bounds,
    /// The kinds that occur, in order.
    pub(super) kinds: Vec<Kind>,
}

impl Ground {
    pub(super) fn new(
        size: AgentSize,
        mut edges: Vec<Edge>,
        mut polygons: Vec<Polygon>,
        mut detail: Detail,
    ) -> Self {
        edges.shrink_to_fit();
        polygons.shrink_to_fit();
        detail.blocks.shrink_to_fit();
        let mut present = [false; 256];
        polygons.iter().for_each(|polygon| present[usize::from(polygon.kind)] = true);
        let kinds = (0..=Kind::MAX).filter(|&kind| present[usize::from(kind)]).collect();
        let (tree, bounds) = (BoxTree::default(), Bounds::EMPTY);
        let mut ground = Self { size, edges, polygons, detail, tree, bounds, kinds };
        let boxes: Vec<Bounds> = ground.numbers().map(|index| ground.bounds_of(index)).collect();
        ground.tree = BoxTree::new(&boxes);
        ground.bounds = boxes.into_iter().fold(Bounds::EMPTY, Bounds::join);
        ground
    }

    /// The index of every polygon.
    pub(super) fn numbers(&self) -> std::ops::Range<u32> {
        0..self.polygons.len() as u32
    }

    #[inline(always)]
    pub(super) fn edge(&self, edge: u32) -> &Edge {
        &self.edges[edge as usize]
    }

    #[inline(always)]
    pub(super) fn polygon(&self, polygon: u32) -> &Polygon {
        &self.polygons[polygon as usize]
    }

    /// The polygon on the other side of an edge.
    #[inline(always)]
    pub(super) fn across(&self, edge: u32) -> Option<u32> {
        self.edges.get(self.edge(edge).twin as usize).map(|twin| twin.polygon)
    }

    #[inline(always)]
    pub(super) fn ends(&self, edge: u32) -> [Vec2; 2] {
        let edge = self.edge(edge);
        [edge.at(), self.edge(edge.next).at()]
    }

    /// The point a share of the way along an edge.
    #[inline(always)]
    pub(super) fn along(&self, edge: u32, share: f64) -> Vec2 {
        let [from, to] = self.ends(edge);
        from.lerp(to, share)
    }

    /// [`Ground::along`], but a hair inside the polygon unless it is the edge's start.
    pub(super) fn place_on(&self, edge: u32, share: f64) -> Place {
        let place = Place { at: self.along(edge, share), polygon: self.edge(edge).polygon };
        if share == 0.0 { place } else { self.settle(place, |depth| depth > 0.0) }
    }

    /// The edges of a polygon, counter-clockwise.
    #[inline(always)]
    pub(super) fn ring(&self, polygon: u32) -> impl Iterator<Item = u32> + Clone {
        let first = self.polygon(polygon).edge;
        successors(Some(first), move |&edge| Some(self.edge(edge).next).filter(|&e| e != first))
    }

    pub(super) fn outline(&self, polygon: u32) -> impl Iterator<Item = Vec2> + Clone {
        self.ring(polygon).map(|edge| self.edge(edge).at())
    }

    pub(super) fn area(&self, polygon: u32) -> f64 {
        let origin = self.edge(self.polygon(polygon).edge).at();
        let doubled = |[from, to]: [Vec2; 2]| (from - origin).cross(to - origin);
        self.ring(polygon).map(|edge| doubled(self.ends(edge))).sum::<f64>() / 2.0
    }

    pub(super) fn bounds_of(&self, polygon: u32) -> Bounds {
        let mut bounds = Bounds::around(self.ring(polygon).map(|edge| self.edge(edge).start));
        if let Relief::Detailed(range) = self.polygon(polygon).relief {
            let detail = Bounds::around(self.detail.triangles(range).flatten());
            bounds.min[2] = bounds.min[2].min(detail.min[2]);
            bounds.max[2] = bounds.max[2].max(detail.max[2]);
        }
        bounds
    }

    /// Negative outside a polygon, zero on its outline and positive inside.
    #[inline]
    pub(super) fn depth(&self, polygon: u32, point: Vec2) -> f64 {
        let first = self.polygon(polygon).edge;
        let mut edge = self.edge(first);
        let (mut from, mut least) = (edge.at() - point, f64::INFINITY);
        loop {
            let next = self.edge(edge.next);
            let to = next.at() - point;
            let side = from.cross(to);
            least = if side < least { side } else { least };
            if edge.next == first {
                return least;
            }
            (edge, from) = (next, to);
        }
    }

    /// Moves a point that rounding has left beside a polygon towards its middle, until `depth`
    /// satisfies `is_deep_enough`.
    pub(super) fn settle(&self, place: Place, is_deep_enough: impl Fn(f64) -> bool) -> Place {
        let Place { mut at, polygon } = place;
        let mut share = 1e-12;
        while share < 2.0 && !is_deep_enough(self.depth(polygon, at)) {
            let add = |(sum, count), point| (sum + point, count + 1.0);
            let (sum, count) = self.outline(polygon).fold((Vec2::ZERO, 0.0), add);
            at = place.at.lerp(sum * (1.0 / count), share);
            share *= 100.0;
        }
        Place { at, polygon }
    }

    /// The edges that leave the vertex where `edge` starts, counter-clockwise, in the polygons
    /// that can be reached round it through `open` ones.
    pub(super) fn fan(
        &self,
        edge: u32,
        open: impl Fn(u32) -> bool + Copy,
    ) -> impl Iterator<Item = u32> {
        let leads_on = move |twin: &u32| *twin != NONE && open(self.edge(*twin).polygon);
        let mut first = edge;
        while let Some(twin) = Some(self.edge(first).twin).filter(leads_on) {
            first = self.edge(twin).next;
            if first == edge {
                break;
            }
        }
        successors(Some(first), move |&edge| {
            Some(self.edge(self.edge(edge).prev).twin).filter(|e| leads_on(e) && *e != first)
        })
    }

    pub(super) fn is_level(&self) -> bool {
        self.bounds.min[2] == self.bounds.max[2]
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.edges[..])
            + size_of_val(&self.polygons[..])
            + self.detail.bytes()
            + self.tree.bytes()
    }
}
