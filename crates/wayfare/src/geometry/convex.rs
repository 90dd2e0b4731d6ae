//! Convex polygons: testing, clipping, and making them from triangles.

use super::Vec2;
use crate::sort::Sort;

/// Larger polygons save few steps, and each step through them takes longer.
const MOST_VERTICES: usize = 8;

/// Each item of a ring with the one after it.
pub(crate) fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + '_ {
    ring.iter().copied().zip(ring.iter().skip(1).chain(ring.first()).copied())
}

/// Positive if the ring runs counter-clockwise.
pub(crate) fn doubled_area(ring: &[Vec2]) -> f64 {
    sides(ring).map(|(from, to)| (from - ring[0]).cross(to - ring[0])).sum()
}

/// Whether a ring turns left or goes straight on at `at`.
fn keeps_convex(before: Vec2, at: Vec2, after: Vec2) -> bool {
    let turn = (at - before).cross(after - at);
    turn > 0.0 || turn == 0.0 && (at - before).dot(after - at) > 0.0
}

/// Whether a ring goes once round counter-clockwise and never turns right.
pub(crate) fn is_convex(ring: &[Vec2]) -> bool {
    let [.., mut before, mut at] = *ring else { return false };
    let rises = |from: Vec2, to: Vec2| (to.y, to.x) > (from.y, from.x);
    let mut peaks = 0;
    for &after in ring {
        if !keeps_convex(before, at, after) {
            return false;
        }
        peaks += usize::from(rises(before, at) && !rises(at, after));
        (before, at) = (at, after);
    }
    peaks == 1
}

/// Cuts a convex ring down to its part inside the counter-clockwise convex `window`.
pub(crate) fn clip(ring: &mut Vec<Vec2>, window: &[Vec2]) {
    for (from, to) in sides(window) {
        let count = ring.len();
        for index in 0..count {
            let (a, b) = (ring[index], ring[(index + 1) % count]);
            let [depth_a, depth_b] = [a, b].map(|point| (to - from).cross(point - from));
            if depth_a >= 0.0 {
                ring.push(a);
            }
            if depth_a * depth_b < 0.0 {
                ring.push(a.lerp(b, depth_a / (depth_a - depth_b)));
            }
        }
        ring.drain(..count);
    }
}

/// Joins counter-clockwise triangles of equal label into convex polygons, and hands each to `emit`.
pub(crate) fn merge_convex<Label: Copy + PartialEq>(
    points: &[Vec2],
    triangles: &[([u32; 3], Label)],
    mut emit: impl FnMut(&[u32], Label),
) {
    let vertex = |edge: usize| triangles[edge / 3].0[edge % 3];
    let next = (0..3 * triangles.len()).map(|edge| edge / 3 * 3 + (edge + 1) % 3);
    let mut outline = Vec::new();
    Dissolver::default().dissolve(
        next,
        |edge| points[vertex(edge) as usize],
        shared_edges(triangles),
        |edges| {
            outline.clear();
            outline.extend(edges.iter().map(|&edge| vertex(edge)));
            emit(&outline, triangles[edges[0] / 3].1);
        },
    );
}

/// The reusable memory of [`Dissolver::dissolve`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Dissolver {
    halves: Vec<Half>,
    shared: Vec<(u64, [u32; 2])>,
    ring: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Half {
    next: u32,
    prev: u32,
    is_done: bool,
}

impl Dissolver {
    /// Removes as many `shared` edges as leave convex polygons, longest first (after Hertel and
    /// Mehlhorn, 1983). Each half of an edge has a `next` one and starts at a `point`. Hands the
    /// halves round each resulting polygon to `emit`.
    pub(crate) fn dissolve(
        &mut self,
        next: impl IntoIterator<Item = usize>,
        point: impl Fn(usize) -> Vec2,
        shared: impl IntoIterator<Item = [usize; 2]>,
        mut emit: impl FnMut(&[usize]),
    ) {
        let Self { halves, shared: ranked, ring } = self;
        halves.clear();
        halves.extend(next.into_iter().map(|next| Half {
            next: next as u32,
            prev: 0,
            is_done: false,
        }));
        for half in 0..halves.len() {
            let next = halves[half].next as usize;
            halves[next].prev = half as u32;
        }
        let length = |[one, other]: [usize; 2]| point(one).distance(point(other));
        ranked.clear();
        ranked.extend(
            shared.into_iter().map(|pair| (!length(pair).to_bits(), pair.map(|half| half as u32))),
        );
        ranked.order();
        ranked.iter().for_each(|&(_, pair)| try_to_remove(halves, &point, pair));
        for first in 0..halves.len() {
            let mut half = first;
            ring.clear();
            while !std::mem::replace(&mut halves[half].is_done, true) {
                ring.push(half);
                half = halves[half].next as usize;
            }
            if !ring.is_empty() {
                emit(ring);
            }
        }
    }
}

#[inline(always)]
fn try_to_remove(halves: &mut [Half], point: impl Fn(usize) -> Vec2, [one, other]: [u32; 2]) {
    let next = |half: u32| halves[half as usize].next;
    let size = |half: u32| {
        let ring = std::iter::successors(Some(half), |&at| Some(next(at)).filter(|&at| at != half));
        ring.take(MOST_VERTICES).count()
    };
    let stays_convex = |a: u32, b: u32| {
        let [before, at, after] =
            [halves[a as usize].prev, a, next(next(b))].map(|half| point(half as usize));
        keeps_convex(before, at, after)
    };
    if stays_convex(one, other)
        && stays_convex(other, one)
        && size(one) + size(other) - 2 <= MOST_VERTICES
    {
        for (a, b) in [(one, other), (other, one)] {
            let (before, after) = (halves[a as usize].prev, halves[b as usize].next);
            (halves[before as usize].next, halves[after as usize].prev) = (after, before);
            halves[a as usize].is_done = true;
        }
    }
}

/// The two halves of each edge between triangles of equal label.
fn shared_edges<Label: PartialEq>(triangles: &[([u32; 3], Label)]) -> Vec<[usize; 2]> {
    let ends = |(from, to): (u32, u32)| (from.min(to), from.max(to));
    let halves = triangles.iter().flat_map(|(triangle, _)| sides(triangle).map(ends));
    let mut halves: Vec<((u32, u32), usize)> = halves.zip(0..).collect();
    halves.order();
    let pair = |group: &[((u32, u32), usize)]| match *group {
        [(_, one), (_, other)] if triangles[one / 3].1 == triangles[other / 3].1 => {
            Some([one, other])
        }
        _ => None,
    };
    halves.chunk_by(|a, b| a.0 == b.0).filter_map(pair).collect()
}
