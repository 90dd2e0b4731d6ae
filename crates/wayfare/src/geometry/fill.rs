//! Covers the region to the left of some edges with convex polygons, adding no point.
//!
//! A few edges are triangulated by gift wrapping, which needs no set-up and no knowledge of which
//! loops are holes. Success proves the result: every triangle runs counter-clockwise, and their
//! sides cancel but for the given edges.

use super::{Bounds, BoxTree, Vec2, convex::Dissolver, sides, triangulate};
use crate::sort::Sort;

/// Gift wrapping takes time that grows with the square of the edges.
const MOST_WRAPPED: usize = 256;
const INNER: u32 = u32::MAX;
/// Marks a tag that is the index of a given edge, and not of a triangle's side.
const GIVEN: u32 = 1 << 31;

/// A side of a polygon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    /// A given edge that starts at the same point.
    pub(crate) edge: u32,
    /// Whether it is that edge, and not a diagonal.
    pub(crate) is_given: bool,
}

/// An edge whose left is still to be covered.
#[derive(Clone, Copy, Debug)]
struct Front {
    ends: [u32; 2],
    tag: u32,
}

/// Reusable memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filler {
    keys: Vec<(u64, u32)>,
    points: Vec<Vec2>,
    /// For each point, a given edge that starts there.
    firsts: Vec<u32>,
    front: Vec<Front>,
    hidden: Vec<u32>,
    /// For each side of each triangle, its start and the given edge that it is, if any.
    halves: Vec<[u32; 2]>,
    shared: Vec<[usize; 2]>,
    dissolver: Dissolver,
    ring: Vec<Side>,
}

fn key([x, y]: [f32; 2]) -> u64 {
    u64::from(x.to_bits()) << 32 | u64::from(y.to_bits())
}

impl Filler {
    /// Hands each polygon to `emit`, or none and gives false if the edges enclose no proper region.
    /// Edges that run opposite ways between two points cancel.
    pub(crate) fn fill(&mut self, edges: &[[[f32; 2]; 2]], mut emit: impl FnMut(&[Side])) -> bool {
        self.halves.clear();
        self.shared.clear();
        let is_covered = self.number(edges)
            && if edges.len() <= MOST_WRAPPED { self.wrap() } else { self.triangulate() };
        if !is_covered {
            return false;
        }
        let Self { points, firsts, halves, shared, dissolver, ring, .. } = self;
        let next = (0..halves.len()).map(|half| half / 3 * 3 + (half + 1) % 3);
        let point = |half: usize| points[halves[half][0] as usize];
        dissolver.dissolve(next, point, shared.iter().copied(), |polygon| {
            ring.clear();
            ring.extend(polygon.iter().map(|&half| match halves[half] {
                [start, INNER] => Side { edge: firsts[start as usize], is_given: false },
                [_, edge] => Side { edge, is_given: true },
            }));
            emit(ring);
        });
        true
    }

    /// Numbers the distinct points, and makes the edges the front. Tells whether each leads on.
    fn number(&mut self, edges: &[[[f32; 2]; 2]]) -> bool {
        let Self { keys, points, firsts, front, .. } = self;
        keys.clear();
        keys.extend(edges.iter().zip(0..).map(|(edge, index)| (key(edge[0]), index)));
        keys.order();
        keys.dedup_by_key(|entry| entry.0);
        firsts.clear();
        firsts.extend(keys.iter().map(|entry| entry.1));
        points.clear();
        points.extend(firsts.iter().map(|&edge| Vec2::from(edges[edge as usize][0])));
        front.clear();
        for (edge, index) in edges.iter().zip(0..) {
            let find = |end| keys.binary_search_by_key(&key(end), |entry| entry.0);
            let [Ok(from), Ok(to)] = edge.map(find) else { return false };
            front.push(Front { ends: [from as u32, to as u32], tag: index | GIVEN });
        }
        let comes_back =
            |edge: &Front| front[firsts[edge.ends[1] as usize] as usize].ends[1] == edge.ends[0];
        if keys.len() < edges.len() || front.iter().any(comes_back) {
            cancel(front);
        }
        true
    }

    fn wrap(&mut self) -> bool {
        // A region with n edges has fewer than 3n triangles; only crossed edges can lead past that.
        for _ in 0..3 * self.front.len() {
            let Some(base) = self.front.pop() else { break };
            let Some(apex) = self.apex(base.ends) else { return false };
            let [from, to] = base.ends;
            self.add_half(from, Some(base.tag));
            for ends in [[to, apex], [apex, from]] {
                let waiting = self.front.iter().position(|edge| edge.ends == ends);
                let tag = waiting.map(|index| self.front.swap_remove(index).tag);
                if tag.is_none() {
                    self.front
                        .push(Front { ends: [ends[1], ends[0]], tag: self.halves.len() as u32 });
                }
                self.add_half(ends[0], tag);
            }
        }
        self.front.is_empty()
    }

    /// Adds a triangle's side, which may lie on an edge of the front with this tag.
    #[inline]
    fn add_half(&mut self, start: u32, tag: Option<u32>) {
        let given = tag.filter(|tag| tag & GIVEN != 0).map_or(INNER, |tag| tag & !GIVEN);
        if let Some(other) = tag.filter(|tag| tag & GIVEN == 0) {
            self.shared.push([other as usize, self.halves.len()]);
        }
        self.halves.push([start, given]);
    }

    /// Of the points in sight of an edge, the one from which it looks widest.
    fn apex(&mut self, ends: [u32; 2]) -> Option<u32> {
        let [from, to] = ends.map(|end| self.points[end as usize]);
        self.hidden.clear();
        loop {
            let mut best = (f64::INFINITY, INNER);
            for &Front { ends: [point, _], .. } in &self.front {
                let at = self.points[point as usize];
                let (area, dot) = ((from - at).cross(to - at), (from - at).dot(to - at));
                let cotangent = dot / area;
                let is_better = (area > 0.0) & (cotangent < best.0) & !self.hidden.contains(&point);
                best = std::hint::select_unpredictable(is_better, (cotangent, point), best);
            }
            let apex = *self.points.get(best.1 as usize)?;
            let mut is_hidden = false;
            for edge in &self.front {
                let line = edge.ends.map(|end| self.points[end as usize]);
                is_hidden |= crosses(line, [from, apex]) | crosses(line, [to, apex]);
            }
            if !is_hidden {
                return Some(best.1);
            }
            self.hidden.push(best.1);
        }
    }

    fn triangulate(&mut self) -> bool {
        let edges: Vec<[u32; 2]> = self.front.iter().map(|edge| edge.ends).collect();
        let Some(triangles) = triangulate(&self.points, &edges) else { return false };
        // With the given edges turned round, all edges must pair up.
        self.front.iter_mut().for_each(|edge| edge.ends.reverse());
        for (from, to) in triangles.iter().flat_map(|(triangle, _)| sides(triangle)) {
            self.front.push(Front { ends: [from, to], tag: self.halves.len() as u32 });
            self.halves.push([from, INNER]);
        }
        self.front.order_by_key(|edge| (edge.line(), edge.tag));
        self.front.chunk_by(|a, b| a.line() == b.line()).all(|group| match *group {
            [one, other] if one.ends != other.ends && one.tag & GIVEN == 0 => {
                match other.tag & GIVEN {
                    0 => self.shared.push([one.tag as usize, other.tag as usize]),
                    _ => self.halves[one.tag as usize][1] = other.tag & !GIVEN,
                }
                true
            }
            _ => false,
        })
    }
}

impl Front {
    /// The same for both directions.
    fn line(&self) -> [u32; 2] {
        let [from, to] = self.ends;
        [from.min(to), from.max(to)]
    }
}

fn cancel(front: &mut Vec<Front>) {
    front.order_by_key(|edge| (edge.line(), edge.tag));
    let mut kept = 0;
    for index in 0..front.len() {
        let edge = front[index];
        if kept > 0 && front[kept - 1].ends == [edge.ends[1], edge.ends[0]] {
            kept -= 1;
        } else {
            front[kept] = edge;
            kept += 1;
        }
    }
    front.truncate(kept);
}

/// Whether two segments cross at a point that is an end of neither.
#[inline(always)]
fn crosses([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    ((b - a).cross(c - a) * (b - a).cross(d - a) < 0.0)
        & ((d - c).cross(a - c) * (d - c).cross(b - c) < 0.0)
}

/// The points to blame where edges could not be filled: the loose ends, or else the ends of edges
/// that run into each other, or else of those that face the wrong way.
pub(crate) fn faults(edges: &[[[f32; 2]; 2]]) -> Vec<[f32; 2]> {
    let mut ends: Vec<_> = edges.iter().flat_map(|&[from, to]| [(from, 1), (to, -1)]).collect();
    ends.order_by_key(|end| key(end.0));
    let groups = ends.chunk_by(|a, b| a.0 == b.0);
    let loose = groups.filter(|group| group.iter().map(|end| end.1).sum::<i32>() != 0);
    let loose: Vec<_> = loose.map(|group| group[0].0).collect();
    if !loose.is_empty() {
        return loose;
    }
    let boxes: Vec<Bounds> = edges.iter().map(|edge| Bounds::flat(edge.map(Vec2::from))).collect();
    let tree = BoxTree::new(&boxes);
    let line = |index: u32| edges[index as usize].map(Vec2::from);
    let collides = |index: u32| {
        let mut collides = false;
        tree.touching(boxes[index as usize], |other| {
            let (one, other) = (line(index), line(other));
            collides = crosses(one, other) || holds_end(one, other) || holds_end(other, one);
            !collides
        });
        collides
    };
    let faces_wrong = |index: u32| {
        let [from, to] = line(index);
        let beside = (to - from).left().unit() * (from.magnitude().max(to.magnitude()) * 1e-13);
        let (at, mut winding) = (from.lerp(to, 0.5) + beside, 0);
        let mut ray = boxes[index as usize];
        ray.max[0] = f32::MAX;
        let mut has_opposite = false;
        tree.touching(ray, |other| {
            has_opposite |= line(other) == [to, from];
            winding += at.winding(line(other));
            true
        });
        winding != 1 && !has_opposite
    };
    let blame = |is_faulty: &dyn Fn(u32) -> bool| -> Vec<[f32; 2]> {
        edges.iter().zip(0..).filter(|edge| is_faulty(edge.1)).flat_map(|edge| *edge.0).collect()
    };
    Some(blame(&collides)).filter(|found| !found.is_empty()).unwrap_or_else(|| blame(&faces_wrong))
}

/// Whether an end of the second segment lies within the first.
fn holds_end([a, b]: [Vec2; 2], other: [Vec2; 2]) -> bool {
    other.into_iter().any(|at| (a - at).cross(b - at) == 0.0 && (a - at).dot(b - at) < 0.0)
}
