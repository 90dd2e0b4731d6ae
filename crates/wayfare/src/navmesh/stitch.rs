//! Finds which polygons are neighbours, also where they share only part of an edge.

use super::ground::{Edge, NONE, Point, plan};
use crate::{
    geometry::{Bounds, BoxTree, Vec2},
    sort::{Sort, float_key},
};

/// How far apart rounding to `f32` can leave two points with coordinates of this size.
pub(super) fn tolerance(magnitude: f64) -> f64 {
    magnitude * 2.0 * f64::from(f32::EPSILON)
}

/// Equal for points that are the same on the ground plane.
pub(super) fn key(point: Point) -> u64 {
    u64::from(point[0].to_bits()) << 32 | u64::from(point[1].to_bits())
}

fn ends(edges: &[Edge], edge: u32) -> [Point; 2] {
    let edge = &edges[edge as usize];
    [edge.start, edges[edge.next as usize].start]
}

/// Edges that must not be joined.
pub(super) struct Walls(Vec<[(u64, u32); 2]>);

impl Walls {
    pub(super) fn new(walls: Vec<[Point; 2]>) -> Self {
        let mut keys: Vec<_> = walls.into_iter().map(Self::key).collect();
        keys.order();
        Self(keys)
    }

    fn key(ends: [Point; 2]) -> [(u64, u32); 2] {
        let [a, b] = ends.map(|end| (key(end), end[2].to_bits()));
        [a.min(b), a.max(b)]
    }

    pub(super) fn contains(&self, ends: [Point; 2]) -> bool {
        !self.0.is_empty() && self.0.binary_search(&Self::key(ends)).is_ok()
    }
}

/// Makes twins of edges that run opposite ways between the same points, at heights within `step`.
pub(super) fn pair_twins(edges: &mut [Edge], step: f32, walls: &Walls) {
    let line = |edge: u32| {
        let [a, b] = ends(edges, edge).map(key);
        (a.min(b), a.max(b), edge)
    };
    let mut lines: Vec<_> = (0..edges.len() as u32).map(line).collect();
    lines.order();
    for group in lines.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).filter(|group| group.len() > 1) {
        for &(.., one) in group {
            let [a, b] = ends(edges, one);
            if edges[one as usize].twin != NONE || walls.contains([a, b]) {
                continue;
            }
            let gap = |&(.., other): &(u64, u64, u32)| {
                let [c, d] = ends(edges, other);
                let gap = (a[2] - d[2]).abs().max((b[2] - c[2]).abs());
                let is_free = edges[other as usize].twin == NONE;
                (is_free && key(a) == key(d) && gap <= step && !walls.contains([c, d]))
                    .then_some((gap.to_bits(), other))
            };
            if let Some((_, other)) = group.iter().filter_map(gap).min() {
                edges[one as usize].twin = other;
                edges[other as usize].twin = one;
            }
        }
    }
}

/// The changes to outlines after which edges that run together have the same ends.
#[derive(Default)]
pub(super) struct Mending {
    /// An edge, a share of its length, and a point to add there. In order.
    added: Vec<(u32, f64, Point)>,
    /// The key of a point that moves, and where to. In order.
    welded: Vec<(u64, Point)>,
}

pub(super) fn find_mending(edges: &[Edge], step: f32, walls: &Walls) -> Option<Mending> {
    let is_loose =
        |&edge: &u32| edges[edge as usize].twin == NONE && !walls.contains(ends(edges, edge));
    let loose: Vec<u32> = (0..edges.len() as u32).filter(is_loose).collect();
    let reach = |&edge: &u32| {
        let ends = ends(edges, edge);
        let magnitude = plan(ends[0]).magnitude().max(plan(ends[1]).magnitude());
        Bounds::around(ends).grown(tolerance(magnitude) as f32, step / 2.0)
    };
    let boxes: Vec<Bounds> = loose.iter().map(reach).collect();
    let tree = BoxTree::new(&boxes);
    let mut mending = Mending::default();
    for (&one, &bounds) in loose.iter().zip(&boxes) {
        tree.touching(bounds, |other| {
            let other = loose[other as usize];
            if edges[one as usize].polygon < edges[other as usize].polygon {
                mending.join([one, other].map(|edge| Span::new(edges, edge)), step);
            }
            true
        });
    }
    mending.added.order_stably_by_key(|&(edge, share, _)| (u64::from(edge), float_key(share)));
    mending.welded.order_stably_by_key(|&(from, to)| (from, key(to)));
    (!mending.added.is_empty() || !mending.welded.is_empty()).then_some(mending)
}

#[derive(Clone, Copy)]
struct Span {
    edge: u32,
    ends: [Point; 2],
    start: Vec2,
    along: Vec2,
}

impl Span {
    fn new(edges: &[Edge], edge: u32) -> Self {
        let ends = ends(edges, edge);
        Self { edge, ends, start: plan(ends[0]), along: plan(ends[1]) - plan(ends[0]) }
    }

    fn share(&self, at: Vec2) -> f64 {
        (at - self.start).dot(self.along) / self.along.dot(self.along)
    }

    fn height(&self, at: Vec2) -> f32 {
        self.ends[0][2] + (self.ends[1][2] - self.ends[0][2]) * self.share(at) as f32
    }

    fn distance(&self, at: Vec2) -> f64 {
        at.distance(at.nearest_on(self.start, plan(self.ends[1])))
    }
}

impl Mending {
    /// Notes what two edges need if they run together for some way.
    fn join(&mut self, [one, other]: [Span; 2], step: f32) {
        if one.along.dot(other.along) >= 0.0 {
            return;
        }
        let magnitude = |span: Span| span.start.magnitude().max(plan(span.ends[1]).magnitude());
        let tolerance = tolerance(magnitude(one).max(magnitude(other)));
        // Each end of the common stretch is an end of one edge, and lies on the other.
        let common_end = |end: usize| {
            [(one.ends[end], other), (other.ends[1 - end], one)]
                .into_iter()
                .map(|(point, host)| (host.distance(plan(point)), point, host))
                .filter(|&(distance, ..)| distance <= tolerance)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, point, host)| (point, host))
                .filter(|(point, host)| (host.height(plan(*point)) - point[2]).abs() <= step)
        };
        let (Some(first), Some(last)) = (common_end(0), common_end(1)) else { return };
        if plan(first.0).distance(plan(last.0)) <= 2.0 * tolerance {
            return;
        }
        for (point, host) in [first, last] {
            let at = plan(point);
            match host.ends.into_iter().find(|&end| plan(end).distance(at) <= tolerance) {
                Some(end) if key(end) == key(point) => {}
                Some(end) if key(end) < key(point) => self.welded.push((key(point), end)),
                Some(end) => self.welded.push((key(end), point)),
                None => {
                    let added = [point[0], point[1], host.height(at)];
                    self.added.push((host.edge, host.share(at), added));
                }
            }
        }
    }

    /// The points that replace the start of an edge.
    pub(super) fn points_of(&self, edge: u32, start: Point) -> impl Iterator<Item = Point> {
        let added = self.added[self.added.partition_point(|added| added.0 < edge)..].iter();
        let added = added.take_while(move |added| added.0 == edge).map(|added| added.2);
        std::iter::once(start).chain(added).map(|point| self.moved(point))
    }

    /// A point only ever moves to a lower key, so this ends.
    fn moved(&self, mut point: Point) -> Point {
        loop {
            match self.welded.get(self.welded.partition_point(|weld| weld.0 < key(point))) {
                Some(&(from, to)) if from == key(point) => point = [to[0], to[1], point[2]],
                _ => return point,
            }
        }
    }
}
