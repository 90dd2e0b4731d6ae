//! Lower bounds on the way between nodes, from their distances to a few chosen ones (Goldberg and
//! Harrelson, 2005).
//!
//! The distances are true shortest ones, with links taken either way. So the bounds still hold when
//! terrain is made dearer or forbidden, and when ways are taken away.

use crate::geometry::coordinates::distance;
use std::array::from_fn;
use wide::i16x16;

/// Landmarks to a connected part of a map: one vector register of distances.
pub(crate) const COUNT: usize = 16;
const LONGEST: f64 = 32_000.0;

/// A node's distance to each landmark, in units, rounded down.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Distances(pub(crate) [i16; COUNT]);

#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    pub(crate) unit: f64,
    /// One for each node.
    pub(crate) distances: Vec<Distances>,
}

/// What the landmarks tell of a goal, gathered from the nodes that lead to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bearings {
    /// The least of a node's distance plus its way to the goal, and the most of it less that way.
    far: [i16; COUNT],
    near: [i16; COUNT],
}

impl Default for Bearings {
    fn default() -> Self {
        Self { far: [i16::MAX; COUNT], near: [i16::MIN; COUNT] }
    }
}

impl Bearings {
    /// Makes bearings from just any nodes near the goal hold for all ways to it, with one more unit
    /// of rounding. The goal's own distances lie between `near` and `far`.
    pub(crate) fn of_any_nodes(self) -> Self {
        Self { far: self.near, near: self.far }
    }
}

impl Landmarks {
    /// Bounds of zero.
    pub(crate) fn none(nodes: usize) -> Self {
        Self { unit: 0.0, distances: vec![Distances::default(); nodes] }
    }

    /// From each node's finite distances.
    pub(crate) fn from_rows(rows: &[[f32; COUNT]]) -> Self {
        let unit = f64::from(rows.as_flattened().iter().copied().fold(0.0, f32::max)) / LONGEST;
        let rounded = |row: &[f32; COUNT]| Distances(row.map(|far| (f64::from(far) / unit) as i16));
        Self { unit, distances: rows.iter().map(rounded).collect() }
    }

    /// Takes in a node that lies `length` from the goal.
    #[inline(always)]
    pub(crate) fn add(&self, bearings: &mut Bearings, node: u32, length: f64) {
        let (distances, length) = (&self.distances[node as usize].0, (length / self.unit) as i16);
        bearings.far = from_fn(|i| bearings.far[i].min(distances[i].saturating_add(length)));
        bearings.near = from_fn(|i| bearings.near[i].max(distances[i].saturating_sub(length)));
    }

    /// A lower bound on any way from a node to the goal whose last node has been taken in.
    #[inline(always)]
    pub(crate) fn bound(&self, bearings: &Bearings, node: u32) -> f64 {
        // Explicit lanes: left to the compiler, this falls apart into scalar code once inlined.
        let distances = i16x16::from(self.distances[node as usize].0);
        let beyond = i16x16::from(bearings.far).saturating_sub(distances);
        let gaps = beyond.max(distances.saturating_sub(i16x16::from(bearings.near)));
        // One unit for rounding down, and a little for the sums in `f32`.
        (f64::from(gaps.reduce_max().max(0)) - 1.02) * self.unit
    }

    /// The most by which a new way between two nodes can make any bound too high.
    pub(crate) fn overshoot(&self, [a, b]: [u32; 2], cost: f64) -> f64 {
        let [a, b] = [a, b].map(|node| self.distances[node as usize].0);
        let widest = a.into_iter().zip(b).map(|(a, b)| a.abs_diff(b)).fold(0, u16::max);
        ((f64::from(widest) + 1.0) * self.unit - cost).max(0.0)
    }
}

/// Places in a list of positions, without end. They repel each other as charges do, which spreads
/// them round the rim.
pub(crate) fn spread_out<const D: usize>(positions: &[[f32; D]]) -> impl Iterator<Item = usize> {
    let mut remoteness = vec![0.0; positions.len()];
    std::iter::successors(positions.len().checked_sub(1), move |&last| {
        let (mut most, mut next) = (f64::NEG_INFINITY, last);
        for (place, (&position, sum)) in positions.iter().zip(&mut remoteness).enumerate() {
            *sum -= 1.0 / distance(position, positions[last]);
            if *sum > most {
                (most, next) = (*sum, place);
            }
        }
        Some(next)
    })
}
