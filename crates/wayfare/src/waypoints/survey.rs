//! Measures landmarks on a graph, with every link taken both ways whether or not it is enabled.

use crate::{
    geometry::coordinates::distance,
    index::landmarks::{COUNT, Landmarks},
    search::{Buckets, Everywhere, Reach, Search, Space, Via},
};
use rayon::prelude::*;

/// Costs are measured in whole numbers, of which all links together come to about this many.
const TOTAL: f64 = (1_u64 << 56) as f64;
/// A bucket is as wide as the link that this share of links is cheaper than.
const NARROW_SHARE: usize = 50;

/// Each node's neighbours, in one list.
pub(super) struct Adjacency {
    starts: Vec<u32>,
    neighbours: Vec<(u32, f32)>,
}

impl Adjacency {
    pub fn new(nodes: usize, links: &[([u32; 2], f32)]) -> Self {
        let mut starts = vec![0; nodes + 1];
        links.iter().flat_map(|link| link.0).for_each(|end| starts[end as usize] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        let mut neighbours = vec![(0, 0.0); 2 * links.len()];
        for (from, to, cost) in
            links.iter().flat_map(|&([a, b], cost)| [(a, b, cost), (b, a, cost)])
        {
            starts[from as usize] -= 1;
            neighbours[starts[from as usize] as usize] = (to, cost);
        }
        Self { starts, neighbours }
    }

    #[inline(always)]
    fn of(&self, node: u32) -> &[(u32, f32)] {
        &self.neighbours
            [self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// The sets of nodes that are joined, each in order of discovery.
    pub fn parts(&self) -> Vec<Vec<u32>> {
        let mut seen = vec![false; self.starts.len() - 1];
        let mut is_new = |node: &u32| !std::mem::replace(&mut seen[*node as usize], true);
        let mut parts = Vec::new();
        for first in 0..self.starts.len() as u32 - 1 {
            let (mut part, mut done) = (Vec::from_iter(Some(first).filter(&mut is_new)), 0);
            while let Some(&node) = part.get(done) {
                part.extend(self.of(node).iter().map(|neighbour| neighbour.0).filter(&mut is_new));
                done += 1;
            }
            parts.extend((done > 0).then_some(part));
        }
        parts
    }

    /// Each column of the table has a landmark in every part, and the columns run in parallel.
    pub fn landmarks<const D: usize>(&self, positions: &[[f32; D]]) -> Landmarks {
        let chosen: Vec<[u32; COUNT]> =
            self.parts().iter().map(|part| spread_out(part, positions)).collect();
        let mut costs: Vec<f32> = self.neighbours.iter().map(|neighbour| neighbour.1).collect();
        let scale = TOTAL
            / costs.iter().map(|&cost| f64::from(cost)).sum::<f64>().max(f64::MIN_POSITIVE * TOTAL);
        let narrow = costs.len() / NARROW_SHARE;
        let narrow = if costs.is_empty() {
            0.0
        } else {
            *costs.select_nth_unstable_by(narrow, f32::total_cmp).1
        };
        let measure = |column: usize| {
            let mut search = Search::<Via<u64>, Buckets, 64>::default();
            search.reset(u64::MAX);
            search.queue.fit((f64::from(narrow) * scale) as u64, 0);
            chosen.iter().for_each(|part| {
                search.seed(part[column], Via::new(0, part[column], 0), &Everywhere)
            });
            search.run(&mut Scaled { adjacency: self, scale }, &mut Everywhere, &mut { u64::MAX });
            let mut distances = vec![0.0; positions.len()];
            search.nodes.iter().for_each(|(node, label)| {
                distances[node as usize] = (label.cost as f64 / scale) as f32
            });
            distances
        };
        let columns: Vec<Vec<f32>> = (0..COUNT).into_par_iter().map(measure).collect();
        let row = |node: usize| std::array::from_fn(|column| columns[column][node]);
        Landmarks::from_rows(&(0..positions.len()).map(row).collect::<Vec<_>>())
    }
}

/// Nodes that repel each other as charges do, which spreads them round the rim of a part.
fn spread_out<const D: usize>(part: &[u32], positions: &[[f32; D]]) -> [u32; COUNT] {
    let position = |node: u32| positions[node as usize];
    let mut remoteness = vec![0.0; part.len()];
    let mut chosen = part[part.len() - 1];
    std::array::from_fn(|_| {
        let own = chosen;
        let mut most = f64::NEG_INFINITY;
        for (&node, sum) in part.iter().zip(&mut remoteness) {
            *sum -= 1.0 / distance(position(node), position(own));
            if *sum > most {
                (most, chosen) = (*sum, node);
            }
        }
        own
    })
}

struct Scaled<'a> {
    adjacency: &'a Adjacency,
    scale: f64,
}

impl Space for Scaled<'_> {
    type Label = Via<u64>;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Via<u64>, reach: &mut impl Reach<Via<u64>>) {
        for &(to, cost) in self.adjacency.of(node) {
            reach.reach(
                to,
                Via::new(label.cost + (f64::from(cost) * self.scale) as i64 as u64, node, 0),
            );
        }
    }
}
