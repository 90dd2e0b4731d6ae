//! Convex polygons: testing, clipping, and making them from triangles.

use super::Vec2;

/// Larger polygons save few steps, and each step through them takes longer.
const MOST_VERTICES: u32 = 8;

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

/// Joins counter-clockwise triangles of equal label into convex polygons, by removing their longest
/// shared edges first (after Hertel and Mehlhorn, 1983), and hands each to `emit`.
pub(crate) fn merge_convex<Label: Copy + PartialEq>(
    points: &[Vec2],
    triangles: &[([u32; 3], Label)],
    mut emit: impl FnMut(&[u32], Label),
) {
    let vertex = |edge: usize| triangles[edge / 3].0[edge % 3];
    let point = |edge: usize| points[vertex(edge) as usize];
    let turned = |by| (0..3 * triangles.len()).map(move |edge| edge / 3 * 3 + (edge + by) % 3);
    let (mut next, mut prev): (Vec<usize>, Vec<usize>) = (turned(1).collect(), turned(2).collect());
    let mut done = vec![false; next.len()];
    let size = |edge: usize, next: &[usize]| {
        std::iter::successors(Some(edge), |&at| Some(next[at]).filter(|&at| at != edge)).count()
    };
    for [one, other] in shared_edges(points, triangles) {
        let stays_convex =
            |a: usize, b: usize| keeps_convex(point(prev[a]), point(a), point(next[next[b]]));
        if stays_convex(one, other)
            && stays_convex(other, one)
            && size(one, &next) + size(other, &next) - 2 <= MOST_VERTICES as usize
        {
            for (a, b) in [(one, other), (other, one)] {
                let (before, after) = (prev[a], next[b]);
                (next[before], prev[after], done[a]) = (after, before, true);
            }
        }
    }
    let mut outline = Vec::new();
    for first in 0..next.len() {
        outline.clear();
        let mut edge = first;
        while !std::mem::replace(&mut done[edge], true) {
            outline.push(vertex(edge));
            edge = next[edge];
        }
        if !outline.is_empty() {
            emit(&outline, triangles[first / 3].1);
        }
    }
}

/// The two halves of each edge between triangles of equal label, longest first.
fn shared_edges<Label: PartialEq>(
    points: &[Vec2],
    triangles: &[([u32; 3], Label)],
) -> impl Iterator<Item = [usize; 2]> {
    let ends = |(from, to): (u32, u32)| (from.min(to), from.max(to));
    let halves = triangles.iter().flat_map(|(triangle, _)| sides(triangle).map(ends));
    let mut halves: Vec<((u32, u32), usize)> = halves.zip(0..).collect();
    halves.sort_unstable();
    let mut shared = Vec::new();
    for group in halves.chunk_by(|a, b| a.0 == b.0) {
        if let [((from, to), one), (_, other)] = *group
            && triangles[one / 3].1 == triangles[other / 3].1
        {
            let length = points[from as usize].distance(points[to as usize]);
            shared.push((!length.to_bits(), [one, other]));
        }
    }
    shared.sort_unstable();
    shared.into_iter().map(|(_, pair)| pair)
}
