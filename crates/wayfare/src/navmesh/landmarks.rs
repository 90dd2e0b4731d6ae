//! Chooses landmarks among the corners, and measures the true shortest way from each to the rest.

use super::{
    corners::Role,
    graph::{Glimpses, Graph, Line},
    ground::{Ground, NONE},
    islands::groups,
    links::Links,
    sweep::{Eye, Open, Sweep},
};
use crate::{
    index::landmarks::{COUNT, Landmarks},
    search::{Buckets, Everywhere, Reach, Search, Space, Via},
    sort::Sort,
};
use std::array::from_fn;

/// A part gets a landmark for each so many corners.
const CORNERS_PER_LANDMARK: usize = 24;
/// A large part whose corners have more lines than is usual gets fewer landmarks, which help less
/// there and take longer. Measuring may follow this many lines in any case.
const MOST_LINES_FOLLOWED: usize = 1 << 23;
const USUAL_LINES: usize = 8;
/// How many of the queue's buckets span a part.
const BUCKETS: f64 = 1024.0;
/// A way counts as straight within this share of its length.
const STRAIGHT: f64 = 0.01;

pub(super) fn measure(
    ground: &Ground,
    links: &Links,
    graph: &Graph,
    glimpses: &[Glimpses],
) -> Landmarks {
    let polygon_parts = groups(ground, links, |_| true);
    let part_of =
        |corner| polygon_parts[graph.corner(corner).place(ground, links).polygon as usize];
    let used = (0..graph.corners.len()).filter(|&corner| graph.corner(corner).edge != NONE);
    let mut order: Vec<(u32, u32)> = used.map(|corner| (part_of(corner), corner)).collect();
    order.order();
    let mut table = vec![[0.0; COUNT]; graph.corners.len() as usize];
    order.iter().for_each(|&(_, corner)| table[corner as usize] = [f32::INFINITY; COUNT]);
    let mut surveyor =
        Surveyor { ground, links, graph, engine: Search::default(), sweep: Sweep::default() };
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
    Landmarks::from_rows(&table)
}

struct Surveyor<'a> {
    ground: &'a Ground,
    links: &'a Links,
    graph: &'a Graph,
    /// In the open a corner's cost is lowered hundreds of times, which would swamp a heap.
    engine: Search<Via<f64>, Buckets<f64>, 32>,
    sweep: Sweep,
}

impl Surveyor<'_> {
    /// Takes as each landmark the corner furthest from those before it.
    fn measure_part(&mut self, part: &[(u32, u32)], table: &mut [[f32; COUNT]]) {
        let at = |corner: u32| self.graph.corner(corner).at;
        let corners = || part.iter().map(|&(_, corner)| corner);
        let away = |corner: &u32| at(*corner).distance(at(part[0].1)).to_bits();
        let mut landmark = corners().max_by_key(away);
        let span = landmark.map_or(0.0, |far| at(far).distance(at(part[0].1)));
        let lines: usize =
            corners().map(|corner| self.graph.lines_of(self.graph.corner(corner)).len()).sum();
        let affordable = MOST_LINES_FOLLOWED
            .max(part.len().saturating_mul(COUNT * USUAL_LINES))
            .div_ceil(lines.max(1));
        for column in 0..COUNT.min(part.len() / CORNERS_PER_LANDMARK).min(affordable) {
            let Some(source) = landmark else { return };
            self.measure(source, span / BUCKETS);
            for (corner, label) in self.engine.nodes.iter() {
                table[corner as usize][column] = label.cost as f32;
            }
            if column == 0 && self.is_open(source) {
                return;
            }
            let nearest = |corner: u32| {
                let row = &table[corner as usize][..=column];
                (row.iter().fold(f32::INFINITY, |a, &b| a.min(b)).to_bits(), corner)
            };
            let reached = corners().filter(|&corner| table[corner as usize][column].is_finite());
            landmark = reached.map(nearest).max().map(|(_, corner)| corner);
        }
    }

    /// Whether the ways just measured from `source` are so straight that landmarks add nothing.
    fn is_open(&self, source: u32) -> bool {
        let at = |corner: u32| self.graph.corner(corner).at;
        let (mut bent, mut all) = (0, 0);
        for (corner, label) in self.engine.nodes.iter() {
            let straight = at(source).distance(at(corner));
            bent += usize::from((label.cost - straight).abs() > straight * STRAIGHT);
            all += 1;
        }
        bent * 10 < all
    }

    fn measure(&mut self, source: u32, bucket: f64) {
        let Self { ground, links, graph, engine, sweep } = self;
        engine.reset(f64::INFINITY);
        engine.queue.fit(bucket, 0.0);
        engine.seed(source, Via::new(0.0, source, 0), &Everywhere);
        let corner = graph.corner(source);
        let eye = Eye { ground, links, at: corner.at, within: None };
        for seen in sweep.look(eye, corner.homes(ground, links), &mut Open) {
            engine.seed(seen.corner, Via::new(seen.offset.length(), source, 0), &Everywhere);
        }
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
        reach.reach_all(self.graph.lines_of(corner), |&line| {
            let line = Line(line);
            let length = corner.at.distance(self.graph.at(line.corner()));
            (line.corner(), Via::new(label.cost + length, node, 0))
        });
        if corner.role == Role::Stop {
            let (landing, cost) =
                (self.links.corner(corner.edge ^ 1), self.links.cost(corner.edge));
            reach.reach(landing, Via::new(label.cost + cost, node, 0));
        }
    }
}
