//! Lower bounds on the way between corners, from their distances to a few chosen ones (Goldberg and
//! Harrelson, 2005).
//!
//! The distances are true shortest ones, with links taken either way. So the bounds still hold when
//! terrain is made dearer or forbidden, and when ground is taken away.

use super::{
    corners::Spotter,
    graph::{Glimpses, Graph},
    ground::Ground,
    islands::groups,
    links::Links,
    route::Engine,
    sweep::Sweep,
};
use crate::search::{Everywhere, Reach, Space, Via};
use std::array::from_fn;

/// Landmarks to a connected part of the mesh: one vector register of distances.
pub(super) const COUNT: usize = 16;
/// A part gets a landmark for each so many corners.
const CORNERS_PER_LANDMARK: usize = 24;
const LONGEST: f64 = 32_000.0;

/// A corner's distance to each landmark, in units, rounded down.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Distances(pub(super) [i16; COUNT]);

#[derive(Clone, Debug, Default)]
pub(super) struct Landmarks {
    pub(super) unit: f64,
    /// One for each corner.
    pub(super) distances: Vec<Distances>,
}

/// What the landmarks tell of a goal, gathered from the corners that see it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bearings {
    /// The least of a corner's distance plus its way to the goal, and the most of it less that way.
    far: [i16; COUNT],
    near: [i16; COUNT],
}

impl Default for Bearings {
    fn default() -> Self {
        Self { far: [i16::MAX; COUNT], near: [i16::MIN; COUNT] }
    }
}

impl Landmarks {
    /// Bounds of zero.
    pub(super) fn none(graph: &Graph) -> Self {
        Self { unit: 0.0, distances: vec![Distances::default(); graph.corners.len()] }
    }

    pub(super) fn new(
        ground: &Ground,
        links: &Links,
        graph: &Graph,
        glimpses: &[Glimpses],
    ) -> Self {
        let polygon_parts = groups(ground, links, |_| true);
        let part_of = |corner| polygon_parts[graph.corner(corner).place(ground).polygon as usize];
        let mut order: Vec<(u32, u32)> =
            (0..graph.corners.len() as u32).map(|corner| (part_of(corner), corner)).collect();
        order.sort_unstable();
        let mut table = vec![[f32::INFINITY; COUNT]; graph.corners.len()];
        let mut surveyor = Surveyor { ground, links, graph, engine: Engine::default() };
        let parts = || order.chunk_by(|a, b| a.0 == b.0);
        for part in parts() {
            surveyor.measure_part(part, &mut table);
        }
        for &[from, to] in glimpses.iter().flatten() {
            let length = graph.corner(from).at.distance(graph.corner(to).at) as f32;
            let (from, to) = (table[from as usize], &mut table[to as usize]);
            *to = from_fn(|i| if from[i] + length < to[i] { from[i] + length } else { to[i] });
        }
        for part in parts() {
            let is_known = |i: usize| part.iter().all(|&(_, c)| table[c as usize][i].is_finite());
            let known: [bool; COUNT] = from_fn(is_known);
            for &(_, corner) in part {
                let row = &mut table[corner as usize];
                *row = from_fn(|i| if known[i] { row[i] } else { 0.0 });
            }
        }
        let longest = table.as_flattened().iter().copied().fold(0.0, f32::max);
        let unit = f64::from(longest) / LONGEST;
        let rounded = |row: &[f32; COUNT]| Distances(row.map(|far| (f64::from(far) / unit) as i16));
        Self { unit, distances: table.iter().map(rounded).collect() }
    }

    /// Takes in a corner that lies `length` from the goal.
    #[inline(always)]
    pub(super) fn add(&self, bearings: &mut Bearings, corner: u32, length: f64) {
        let (distances, length) = (&self.distances[corner as usize].0, (length / self.unit) as i16);
        bearings.far = from_fn(|i| bearings.far[i].min(distances[i].saturating_add(length)));
        bearings.near = from_fn(|i| bearings.near[i].max(distances[i].saturating_sub(length)));
    }

    /// A lower bound on any way from a corner to the goal whose last corner has been taken in.
    #[inline(always)]
    pub(super) fn bound(&self, bearings: &Bearings, corner: u32) -> f64 {
        let distances = &self.distances[corner as usize].0;
        let gaps: [i16; COUNT] = from_fn(|i| {
            let beyond = bearings.far[i].saturating_sub(distances[i]);
            beyond.max(distances[i].saturating_sub(bearings.near[i]))
        });
        // One unit for rounding down, and a little for the sums in `f32`.
        (f64::from(gaps.into_iter().fold(0, i16::max)) - 1.02) * self.unit
    }
}

struct Surveyor<'a> {
    ground: &'a Ground,
    links: &'a Links,
    graph: &'a Graph,
    engine: Engine,
}

impl Surveyor<'_> {
    /// Takes as each landmark the corner furthest from those before it.
    fn measure_part(&mut self, part: &[(u32, u32)], table: &mut [[f32; COUNT]]) {
        let at = |corner: u32| self.graph.corner(corner).at;
        let corners = || part.iter().map(|&(_, corner)| corner);
        let away = |corner: &u32| at(*corner).distance(at(part[0].1)).to_bits();
        let mut landmark = corners().max_by_key(away);
        for column in 0..COUNT.min(part.len() / CORNERS_PER_LANDMARK) {
            let Some(source) = landmark else { return };
            self.measure(source);
            for (corner, label) in self.engine.nodes.iter() {
                table[corner as usize][column] = label.cost as f32;
            }
            let nearest = |corner: u32| {
                let row = &table[corner as usize][..=column];
                (row.iter().fold(f32::INFINITY, |a, &b| a.min(b)).to_bits(), corner)
            };
            let reached = corners().filter(|&corner| table[corner as usize][column].is_finite());
            landmark = reached.map(nearest).max().map(|(_, corner)| corner);
        }
    }

    fn measure(&mut self, source: u32) {
        let Self { ground, links, graph, engine } = self;
        engine.reset(f64::INFINITY);
        engine.seed(source, Via::new(0.0, source, 0), &Everywhere);
        let corner = graph.corner(source);
        let spot = |other, offset: crate::geometry::Vec2| {
            engine.seed(other, Via::new(offset.length(), source, 0), &Everywhere);
        };
        let (mut spotter, mut sweep) =
            (Spotter { ground, links, origin: corner.at, spot }, Sweep::default());
        corner.homes(ground).for_each(|home| spotter.look(&mut sweep, home, None));
        engine.run(&mut AllLines { links, graph }, &mut Everywhere, &mut { u64::MAX });
    }
}

/// Every line whether taut or not, and every lane both ways.
struct AllLines<'a> {
    links: &'a Links,
    graph: &'a Graph,
}

impl Space for AllLines<'_> {
    type Label = Via<f64>;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        let corner = self.graph.corner(node);
        for line in self.graph.lines_of(corner) {
            let length = corner.at.distance(self.graph.corner(line.corner()).at);
            reach.reach(line.corner(), Via::new(label.cost + length, node, 0));
        }
        if let Some(lane) = self.links.lanes.get(node as usize / 2) {
            reach.reach(node ^ 1, Via::new(label.cost + lane.cost, node, 0));
        }
    }
}
