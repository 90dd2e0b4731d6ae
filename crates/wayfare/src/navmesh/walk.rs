//! Follows a straight line from polygon to polygon.

use super::ground::{Ground, NONE, Place};
use crate::geometry::Vec2;

/// The part of a line within one polygon, as shares of its length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub(super) polygon: u32,
    pub(super) enters: f64,
    pub(super) leaves: f64,
}

/// Where a line meets a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blocked {
    pub(super) edge: u32,
    pub(super) share: f64,
}

enum Exit {
    Across(u32),
    /// Through the vertex where this edge starts.
    Vertex(u32),
}

impl Ground {
    /// Walks from a place towards `to`, and gives the polygon where it arrives. Polygons with an
    /// infinite `price` are walls; along an edge from a vertex, it keeps to the cheaper side.
    #[inline(always)]
    pub(super) fn walk(
        &self,
        from: Place,
        to: Vec2,
        price: impl Fn(u32) -> f64 + Copy,
        mut visit: impl FnMut(Stretch),
    ) -> Result<u32, Blocked> {
        let along = to - from.at;
        if along == Vec2::ZERO {
            return Ok(from.polygon);
        }
        let (mut entry, mut enters) = (self.polygon(from.polygon).edge, 0.0);
        // No line enters a convex polygon twice; the count only guards against rounding.
        for _ in 0..=self.edges.len() {
            let edges = self.edges_with(entry);
            let polygon = edges(entry).polygon;
            let Some(exit) = self.exit(entry, from.at, along) else { break };
            let (beyond, leaves) = match exit {
                Exit::Across(edge) => {
                    let [a, b] = [edge, edges(edge).next].map(|end| edges(end).at());
                    ((a - to).cross(b - to), (a - from.at).cross(b - a) / along.cross(b - a))
                }
                Exit::Vertex(edge) => {
                    let at = self.edge(edge).at();
                    ((at - to).dot(along), (at - from.at).dot(along) / along.dot(along))
                }
            };
            if beyond >= 0.0 {
                visit(Stretch { polygon, enters, leaves: 1.0 });
                return Ok(polygon);
            }
            let leaves = leaves.max(enters).min(1.0);
            visit(Stretch { polygon, enters, leaves });
            let next = match exit {
                Exit::Across(edge) => match edges(edge).twin {
                    twin if twin != NONE && price(self.edge(twin).polygon) < f64::INFINITY => {
                        Ok(twin)
                    }
                    _ => Err(edge),
                },
                Exit::Vertex(edge) => self.pass_vertex(edge, along, price),
            };
            (entry, enters) = (next.map_err(|edge| Blocked { edge, share: leaves })?, leaves);
        }
        Err(Blocked { edge: entry, share: enters })
    }

    /// Where a line leaves the polygon of `entry`: there, its outline passes from right to left.
    #[inline(always)]
    fn exit(&self, entry: u32, origin: Vec2, along: Vec2) -> Option<Exit> {
        let edges = self.edges_with(entry);
        let first = edges(entry).next;
        let (mut edge, mut before) = (first, along.cross(edges(first).at() - origin));
        loop {
            let next = edges(edge).next;
            let after = along.cross(edges(next).at() - origin);
            if (before <= 0.0) & (after >= 0.0) & (before != after) {
                return Some(match (before == 0.0, after == 0.0) {
                    (true, _) => Exit::Vertex(edge),
                    (_, true) => Exit::Vertex(next),
                    _ => Exit::Across(edge),
                });
            }
            if next == first {
                return None;
            }
            (edge, before) = (next, after);
        }
    }

    /// An edge of the polygon in which a line goes on from the start of `edge`, or else the wall
    /// there that leads more nearly the same way.
    #[inline(never)]
    fn pass_vertex(
        &self,
        edge: u32,
        along: Vec2,
        price: impl Fn(u32) -> f64 + Copy,
    ) -> Result<u32, u32> {
        let at = self.edge(edge).at();
        let toward = |edge: u32| self.edge(edge).at() - at;
        let (mut best, mut walls) = ((f64::INFINITY, None), None);
        for edge in self.fan(edge, |polygon| price(polygon) < f64::INFINITY) {
            let record = self.edge(edge);
            walls = Some([walls.map_or(edge, |[first, _]: [u32; 2]| first), record.prev]);
            if along.is_between(toward(record.next), toward(record.prev))
                && price(record.polygon) < best.0
            {
                best = (price(record.polygon), Some(edge));
            }
        }
        best.1.ok_or_else(|| {
            let [first, last] = walls.unwrap_or([edge; 2]);
            let [right, left] = [self.edge(first).next, last].map(|end| toward(end).unit());
            if right.dot(along) >= left.dot(along) { first } else { last }
        })
    }

    /// The polygon where a straight line arrives, and the line's cost.
    #[inline(always)]
    pub(super) fn priced_walk(
        &self,
        from: Place,
        to: Vec2,
        price: impl Fn(u32) -> f64 + Copy,
    ) -> Option<(u32, f64)> {
        // Summed as changes of price, so that a line at one price costs just its length times that.
        let (mut mean, mut last) = (0.0, 0.0);
        let end = self.walk(from, to, price, |stretch| {
            let price = price(stretch.polygon);
            if price != last && stretch.leaves > stretch.enters {
                mean += (price - last) * (1.0 - stretch.enters);
                last = price;
            }
        });
        Some((end.ok()?, mean * from.at.distance(to)))
    }

    /// The cost of the straight line between two places, if it stays on the mesh and arrives on the
    /// right floor and the right side of any wall.
    pub(super) fn line_cost(
        &self,
        from: Place,
        to: Place,
        price: impl Fn(u32) -> f64 + Copy,
    ) -> Option<f64> {
        let (end, cost) = self.priced_walk(from, to.at, price)?;
        let open = |polygon| price(polygon) < f64::INFINITY;
        let leads_to_end = |edge: u32| {
            self.across(edge) == Some(end)
                || self.edge(edge).at() == to.at
                    && self.fan(edge, open).any(|edge| self.edge(edge).polygon == end)
        };
        (end == to.polygon || self.ring(to.polygon).any(leads_to_end)).then_some(cost)
    }
}
