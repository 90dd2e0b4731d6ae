//! Distances from many landmarks, for graphs that are too wide to contract. They bound the way
//! between any two nodes as [`landmarks`](super::landmarks) do, but their number fits a budget.

use super::job::{Job, Stop};
use crate::parallel;
use serde::{Deserialize, Serialize};
use wide::i16x8;

/// Landmarks come in groups that fill a vector register.
pub(crate) const GROUP: usize = 8;
/// More groups than this cost more to read than they spare a search.
const MOST_GROUPS: usize = 4;
/// The difference of two stored distances may be this many units too high.
const ROUNDING: i16 = 2;

/// The order and types of these fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fields {
    unit: f64,
    groups: usize,
    /// Node by node, its distance to each landmark in units. Those too long to store are cut short.
    distances: Vec<[i16; GROUP]>,
}

/// The least and the most of each landmark's distances to some nodes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span([[i16x8; 2]; MOST_GROUPS]);

impl Fields {
    /// How many groups fit a job's limits, if a landmark takes so many steps.
    pub(crate) fn affordable(nodes: usize, steps: u64, job: &Job) -> usize {
        let most = (job.steps / (GROUP as u64 * steps).max(1)).min(MOST_GROUPS as u64) as usize;
        most.min(job.bytes / size_of::<[i16; GROUP]>() / nodes)
    }

    /// `measure` is given memory of its own, a landmark, and the row to write its distances to. Few
    /// of them should be longer than `longest`.
    pub(crate) fn new<Scratch: Default + Send>(
        [nodes, groups]: [usize; 2],
        longest: f64,
        measure: impl Fn(&mut Scratch, usize, &mut Row) + Sync,
        job: &mut Job,
    ) -> Result<Self, Stop> {
        job.hold(nodes * groups * size_of::<[i16; GROUP]>())?;
        let (unit, mut distances) =
            (longest / f64::from(i16::MAX), vec![[0; GROUP]; nodes * groups]);
        let each = GROUP.div_ceil(parallel::threads());
        let mut scratches: Vec<Scratch> =
            (0..GROUP.div_ceil(each)).map(|_| Scratch::default()).collect();
        let mut rows = vec![Row { distances: vec![0; nodes], per_length: 1.0 / unit }; GROUP];
        for group in 0..groups {
            let mut shares: Vec<_> = scratches.iter_mut().zip(rows.chunks_mut(each)).collect();
            parallel::each(&mut shares, &|share, (scratch, rows)| {
                let landmarks = (group * GROUP + share * each..).zip(&mut **rows);
                landmarks.for_each(|(landmark, row)| measure(scratch, landmark, row));
            });
            for (node, own) in distances.chunks_exact_mut(groups).enumerate() {
                own[group] = std::array::from_fn(|lane| rows[lane].distances[node]);
            }
            job.report((group + 1) as f64 / groups as f64)?;
        }
        Ok(Self { unit, groups, distances })
    }

    /// For fields that were loaded.
    pub(crate) fn is_sound(&self, nodes: usize) -> bool {
        (1..=MOST_GROUPS).contains(&self.groups)
            && self.distances.len() == nodes * self.groups
            && (0.0..1e100).contains(&self.unit)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.distances[..])
    }

    #[inline(always)]
    fn of(&self, node: u32) -> impl Iterator<Item = i16x8> {
        self.distances[node as usize * self.groups..][..self.groups].iter().map(|&own| own.into())
    }

    /// Brings a node's distances into the cache.
    #[inline(always)]
    pub(crate) fn fetch(&self, node: u32) {
        let own = &self.distances[node as usize * self.groups..][..self.groups];
        std::hint::black_box(own[0][0] ^ own[self.groups - 1][GROUP - 1]);
    }

    pub(crate) fn span(&self, nodes: impl Iterator<Item = u32>) -> Span {
        let mut span = [[i16x8::splat(i16::MAX), i16x8::splat(0)]; MOST_GROUPS];
        for node in nodes {
            for ([near, far], own) in span.iter_mut().zip(self.of(node)) {
                (*near, *far) = (own.min(*near), own.max(*far));
            }
        }
        Span(span)
    }

    /// A lower bound on the way from a node to the goals that have this span.
    #[inline(always)]
    pub(crate) fn bound(&self, goals: &Span, node: u32) -> f64 {
        let gap = |(own, &[near, far]): (i16x8, &[i16x8; 2])| {
            near.saturating_sub(own).max(own.saturating_sub(far))
        };
        let gaps = self.of(node).zip(&goals.0).map(gap).fold(i16x8::splat(ROUNDING), i16x8::max);
        f64::from(gaps.reduce_max() - ROUNDING) * self.unit
    }
}

impl Span {
    /// Keeps the bounds to these goals true, whatever new ways there are among some other nodes.
    pub(crate) fn allow_for(&mut self, others: &Self) {
        for ([near, far], &[low, high]) in self.0.iter_mut().zip(&others.0) {
            let spread = high
                .saturating_sub(low)
                .max(i16x8::splat(0))
                .saturating_add(i16x8::splat(ROUNDING));
            (*near, *far) = (near.saturating_sub(spread), far.saturating_add(spread));
        }
    }
}

/// One landmark's distances, as they are measured.
#[derive(Clone)]
pub(crate) struct Row {
    distances: Vec<i16>,
    per_length: f64,
}

impl Row {
    #[inline(always)]
    pub(crate) fn set(&mut self, node: u32, distance: f64) {
        self.distances[node as usize] = (distance * self.per_length) as i16;
    }
}
