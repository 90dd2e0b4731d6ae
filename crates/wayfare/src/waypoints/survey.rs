//! Measures landmarks on a graph, with every link taken both ways whether or not it is enabled.

use crate::{
    index::landmarks::{COUNT, Landmarks, spread_out},
    parallel,
    search::{Buckets, Everywhere, Reach, Search, Space, Via},
};

const BUCKETS_A_LINK: f64 = 256.0;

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
    pub fn landmarks<const D: usize>(&self, positions: &[[f32; D]], usual_cost: f64) -> Landmarks {
        let choose = |part: &Vec<u32>| {
            let own: Vec<[f32; D]> = part.iter().map(|&node| positions[node as usize]).collect();
            spread_out(&own).take(COUNT).map(|place| part[place]).collect()
        };
        let chosen: Vec<Vec<u32>> = self.parts().iter().map(choose).collect();
        let measure = |column: usize| {
            let mut search = Search::<Via<f64>, Buckets<f64>, 64>::default();
            search.reset(f64::INFINITY);
            search.queue.fit(usual_cost / BUCKETS_A_LINK, 0.0);
            chosen.iter().for_each(|part| {
                search.seed(part[column], Via::new(0.0, part[column], 0), &Everywhere)
            });
            search.run(&mut &*self, &mut Everywhere, &mut { u64::MAX });
            let mut distances = vec![0.0; positions.len()];
            search
                .nodes
                .iter()
                .for_each(|(node, label)| distances[node as usize] = label.cost as f32);
            distances
        };
        let columns: Vec<Vec<f32>> = parallel::map(COUNT, &measure);
        let row = |node: usize| std::array::from_fn(|column| columns[column][node]);
        Landmarks::from_rows(&(0..positions.len()).map(row).collect::<Vec<_>>())
    }
}

impl Space for &Adjacency {
    type Label = Via<f64>;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        reach.reach_all(self.of(node), |&(to, cost)| {
            (to, Via::new(label.cost + f64::from(cost), node, 0))
        });
    }
}
