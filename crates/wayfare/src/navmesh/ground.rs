//! The polygons that one size of agent walks on.
//!
//! Records have a fixed size and refer to each other by index, so a few polygons can be replaced
//! without moving the rest. Every polygon is exactly convex and counter-clockwise, and the two
//! halves of an edge have exactly the same ends on the ground plane.
//!
//! An uncarved polygon is a *cell*. While it is carved, its number stands for no polygon, and holds
//! the tree of its *pieces*.

use super::{
    AgentSize,
    detail::Detail,
    zones::{Zone, zone_of},
};
use crate::{
    Kind,
    geometry::{Bounds, Root, Trees, Vec2},
    pages::Slab,
};
use serde::{Deserialize, Serialize};
use std::{iter::successors, ops::Range, sync::Arc};

pub(super) use crate::geometry::coordinates::Point;

/// In place of an index: there is no such record.
pub(super) const NONE: u32 = u32::MAX;
/// In place of a corner, in the middle of an edit.
pub(super) const UNKNOWN: u32 = NONE - 1;
/// The edges of a polygon lie side by side on one page of this many.
pub(super) const EDGE_PAGE: usize = 256;
pub(super) const MOST_SIDES: usize = 64;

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

impl Default for Edge {
    fn default() -> Self {
        Self { start: [0.0; 3], next: NONE, prev: NONE, twin: NONE, polygon: NONE, corner: NONE }
    }
}

/// The edges of a polygon, with no twins yet, if the first has this index.
#[inline(always)]
pub(super) fn ring_edges(
    first: u32,
    ring: impl ExactSizeIterator<Item = Point>,
    polygon: u32,
) -> impl Iterator<Item = Edge> {
    let last = first + ring.len() as u32 - 1;
    ring.zip(first..).map(move |(start, index)| Edge {
        start,
        next: if index == last { first } else { index + 1 },
        prev: if index == first { last } else { index - 1 },
        polygon,
        ..Edge::default()
    })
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
    pub(super) cell: u32,
    pub(super) tile: u32,
    /// Changes whenever this number gets another polygon, or that other walls, corners or stops.
    pub(super) stamp: u32,
    pub(super) pieces: Root,
    /// Of its cell.
    pub(super) zone: Zone,
    pub(super) kind: Kind,
    /// None if the number stands for no polygon.
    pub(super) sides: u8,
}

impl Default for Polygon {
    fn default() -> Self {
        let (edge, cell, tile, stamp, pieces, zone, kind, sides) = Default::default();
        let (island, first_stop, relief) = (NONE, NONE, Relief::Plane([0.0; 2]));
        Self { edge, island, first_stop, relief, cell, tile, stamp, pieces, zone, kind, sides }
    }
}

/// What the polygons of one tile share.
#[derive(Clone, Debug, Default)]
pub(super) struct TileFacts {
    pub(super) detail: Detail,
    /// Edges that must not be joined.
    pub(super) walls: Arc<[[Point; 2]]>,
}

/// The heights within a polygon.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Relief {
    /// A plane through the start of its first edge, with this rise along each axis.
    Plane([f32; 2]),
    /// A range of the blocks of its tile's [`Detail`].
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
    pub(super) edges: Slab<Edge, EDGE_PAGE>,
    pub(super) polygons: Slab<Polygon, 128>,
    pub(super) tiles: Slab<TileFacts, 16>,
    pub(super) trees: Trees,
    /// The tree of cells, and the box round them.
    pub(super) cells: Root,
    pub(super) bounds: Bounds,
    /// The number of polygons.
    pub(super) count: u32,
    /// The kinds that occur, in order, and how many polygons have each.
    pub(super) kinds: Vec<Kind>,
    tallies: Vec<u32>,
}

impl Ground {
    /// From polygons whose edges lie side by side, in their order.
    pub(super) fn new(
        size: AgentSize,
        given_edges: &[Edge],
        given_polygons: &[Polygon],
        tiles: Slab<TileFacts, 16>,
    ) -> Self {
        let (edges, polygons, trees, cells, bounds, count, kinds, tallies) = Default::default();
        let mut ground =
            Self { size, edges, polygons, tiles, trees, cells, bounds, count, kinds, tallies };
        for (&Polygon { sides, relief, tile, kind, .. }, cell) in given_polygons.iter().zip(0..) {
            let edge = ground.edges.take(sides.into());
            ground.polygons.add(Polygon {
                edge,
                sides,
                relief,
                tile,
                kind,
                cell,
                ..Polygon::default()
            });
            ground.tally(kind, 1);
        }
        let moved = |edge: u32| {
            given_edges.get(edge as usize).map_or(NONE, |&Edge { polygon, .. }| {
                edge - given_polygons[polygon as usize].edge + ground.polygons[polygon].edge
            })
        };
        for (edge, index) in given_edges.iter().zip(0..) {
            let [next, prev, twin] = [edge.next, edge.prev, edge.twin].map(moved);
            ground.edges[moved(index)] = Edge { next, prev, twin, corner: NONE, ..*edge };
        }
        let boxes: Vec<Bounds> = ground.numbers().map(|index| ground.bounds_of(index)).collect();
        ground.cells = ground.trees.plant(&boxes, |cell| cell);
        ground.bounds = ground.trees.bounds(ground.cells);
        for cell in 0..ground.count {
            ground.polygons[cell].zone = zone_of(ground.middle(cell), &ground.bounds);
        }
        ground
    }

    /// What [`Ground::new`] takes: the edges and the polygons with no gaps between them.
    pub(super) fn packed(&self) -> (Vec<Edge>, Vec<Polygon>) {
        let (mut edges, mut polygons) = (Vec::new(), Vec::new());
        let mut moved = vec![NONE; self.edges.len() as usize];
        for (old, new) in self.numbers().zip(0..) {
            let edge = edges.len() as u32;
            self.ring(old).zip(edge..).for_each(|(old, new)| moved[old as usize] = new);
            let ring = ring_edges(edge, self.sides(old).iter().map(|edge| edge.start), new);
            edges
                .extend(ring.zip(self.sides(old)).map(|(new, old)| Edge { twin: old.twin, ..new }));
            polygons.push(Polygon { edge, ..*self.polygon(old) });
        }
        edges
            .iter_mut()
            .for_each(|edge| edge.twin = moved.get(edge.twin as usize).copied().unwrap_or(NONE));
        (edges, polygons)
    }

    /// Counts a polygon in or out.
    pub(super) fn tally(&mut self, kind: Kind, change: i32) {
        self.count = self.count.wrapping_add_signed(change);
        let index = self.kinds.partition_point(|&other| other < kind);
        if self.kinds.get(index) != Some(&kind) {
            self.kinds.insert(index, kind);
            self.tallies.insert(index, 0);
        }
        self.tallies[index] = self.tallies[index].wrapping_add_signed(change);
        if self.tallies[index] == 0 {
            self.kinds.remove(index);
            self.tallies.remove(index);
        }
    }

    /// The index of every polygon.
    pub(super) fn numbers(&self) -> impl Iterator<Item = u32> + Clone {
        (0..self.polygons.len()).filter(|&polygon| self.is_there(polygon))
    }

    #[inline(always)]
    pub(super) fn is_there(&self, polygon: u32) -> bool {
        self.polygon(polygon).sides > 0
    }

    /// Whether a number still stands for the polygon that had this stamp.
    #[inline(always)]
    pub(super) fn still_has(&self, polygon: u32, stamp: u32) -> bool {
        self.polygons
            .get(polygon)
            .is_some_and(|polygon| polygon.stamp == stamp && polygon.sides > 0)
    }

    /// Visits the cells whose boxes touch `bounds`, until `visit` returns false.
    #[inline(always)]
    pub(super) fn cells_touching(&self, bounds: Bounds, visit: impl FnMut(u32) -> bool) {
        self.trees.touching(self.cells, bounds, visit);
    }

    /// The same for the polygons of one cell. Tells whether `visit` never returned false.
    #[inline(never)]
    pub(super) fn pieces_touching(
        &self,
        cell: u32,
        bounds: Bounds,
        mut visit: impl FnMut(u32) -> bool,
    ) -> bool {
        if self.is_there(cell) {
            return visit(cell);
        }
        self.trees.touching(self.polygon(cell).pieces, bounds, visit)
    }

    /// Adds the polygons of a cell to a list.
    pub(super) fn pieces_of(&self, cell: u32, pieces: &mut Vec<u32>) {
        self.pieces_touching(cell, Bounds::around([[f32::MIN; 3], [f32::MAX; 3]]), |piece| {
            pieces.push(piece);
            true
        });
    }

    /// Visits the polygons whose boxes touch `bounds`, until `visit` returns false.
    #[inline(always)]
    pub(super) fn touching(&self, bounds: Bounds, mut visit: impl FnMut(u32) -> bool) {
        self.cells_touching(bounds, |cell| match self.is_there(cell) {
            true => visit(cell),
            false => self.pieces_touching(cell, bounds, &mut visit),
        });
    }

    #[inline(always)]
    pub(super) fn edge(&self, edge: u32) -> &Edge {
        &self.edges[edge]
    }

    #[inline(always)]
    pub(super) fn polygon(&self, polygon: u32) -> &Polygon {
        &self.polygons[polygon]
    }

    #[inline(always)]
    pub(super) fn detail(&self, polygon: &Polygon) -> &Detail {
        &self.tiles[polygon.tile].detail
    }

    /// The polygon on the other side of an edge.
    #[inline(always)]
    pub(super) fn across(&self, edge: u32) -> Option<u32> {
        let twin = self.edge(edge).twin;
        (twin != NONE).then(|| self.edge(twin).polygon)
    }

    /// Looks up the edges of the polygon that has this one, faster than [`Ground::edge`].
    #[inline(always)]
    pub(super) fn edges_with<'a>(&'a self, edge: u32) -> impl Fn(u32) -> &'a Edge + Copy {
        let page = self.edges.page(edge);
        move |edge| &page[edge as usize % EDGE_PAGE]
    }

    #[inline(always)]
    pub(super) fn ends(&self, edge: u32) -> [Vec2; 2] {
        let edges = self.edges_with(edge);
        [edges(edge).at(), edges(edges(edge).next).at()]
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
    pub(super) fn ring(&self, polygon: u32) -> Range<u32> {
        let polygon = self.polygon(polygon);
        polygon.edge..polygon.edge + u32::from(polygon.sides)
    }

    /// The records of [`Ground::ring`].
    #[inline(always)]
    pub(super) fn sides(&self, polygon: u32) -> &[Edge] {
        let polygon = self.polygon(polygon);
        self.edges.run(polygon.edge, polygon.sides.into())
    }

    pub(super) fn outline(&self, polygon: u32) -> impl Iterator<Item = Vec2> + Clone {
        self.sides(polygon).iter().map(Edge::at)
    }

    pub(super) fn area(&self, polygon: u32) -> f64 {
        let origin = self.edge(self.polygon(polygon).edge).at();
        let doubled = |[from, to]: [Vec2; 2]| (from - origin).cross(to - origin);
        self.ring(polygon).map(|edge| doubled(self.ends(edge))).sum::<f64>() / 2.0
    }

    pub(super) fn bounds_of(&self, polygon: u32) -> Bounds {
        let mut bounds = Bounds::around(self.sides(polygon).iter().map(|edge| edge.start));
        if let Relief::Detailed(range) = self.polygon(polygon).relief {
            let detail =
                Bounds::around(self.detail(self.polygon(polygon)).triangles(range).flatten());
            bounds.min[2] = bounds.min[2].min(detail.min[2]);
            bounds.max[2] = bounds.max[2].max(detail.max[2]);
        }
        bounds
    }

    /// Negative outside a polygon, zero on its outline and positive inside.
    #[inline]
    pub(super) fn depth(&self, polygon: u32, point: Vec2) -> f64 {
        let sides = self.sides(polygon);
        let (mut from, mut least) = (sides[sides.len() - 1].at() - point, f64::INFINITY);
        for edge in sides {
            let to = edge.at() - point;
            let side = from.cross(to);
            (from, least) = (to, if side < least { side } else { least });
        }
        least
    }

    /// The mean of a polygon's vertices.
    pub(super) fn middle(&self, polygon: u32) -> Vec2 {
        let sum = self.outline(polygon).fold(Vec2::ZERO, |sum, point| sum + point);
        sum * (1.0 / f64::from(self.polygon(polygon).sides))
    }

    /// Moves a point that rounding has left beside a polygon towards its middle, until `depth`
    /// satisfies `is_deep_enough`.
    pub(super) fn settle(&self, place: Place, is_deep_enough: impl Fn(f64) -> bool) -> Place {
        let Place { mut at, polygon } = place;
        let mut share = 1e-12;
        while share < 2.0 && !is_deep_enough(self.depth(polygon, at)) {
            at = place.at.lerp(self.middle(polygon), share);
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

    pub(super) fn detail_bytes(&self) -> usize {
        self.tiles.iter().map(|tile| tile.detail.bytes()).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        self.edges.bytes() + self.polygons.bytes() + self.detail_bytes() + self.trees.bytes()
    }
}
