//! Hub labels (Abraham et al., 2012) for the top of a hierarchy, as far down as the limits allow.
//!
//! A node's label lists the nodes that it can climb to by a shortest path, with the costs. The way
//! between two labelled nodes is then found by comparing two lists, with no search.

use super::{
    hierarchy::Hierarchy,
    job::{Job, Stop},
    lists::Lists,
    sparse::NONE,
};
use crate::{parallel, sort::Sort};
use serde::{Deserialize, Serialize};

/// How many nodes can have labels: as many as a [`Mark`] can name.
pub(super) const MOST_HUBS: usize = 1 << 16;
/// Costs that are equal but for a [`Mark`]'s rounding differ by less than this share.
const TIE: f64 = 2e-10;
/// The most nodes that are labelled between two looks at the limits.
const BATCH: usize = 256;
/// Nodes to a thread, below which sharing out a batch costs more than it saves.
const LEAST_SHARE: usize = 16;

/// A cost whose last 16 bits hold a number. That moves it by under 2 parts in 10¹¹.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark(pub f64);

impl Mark {
    /// Keeps a cost of 0 clear of the subnormal numbers, on which processors are slow.
    const FLOOR: f64 = 1e-200;

    #[inline(always)]
    pub fn new(cost: f64, number: usize) -> Self {
        Self(f64::from_bits((cost + Self::FLOOR).to_bits() & !0xFFFF | number as u64))
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        usize::from(self.0.to_bits() as u16)
    }
}

/// How a mark's hub is reached: by a rise, and on as the `next` mark says. A node's mark for itself
/// has neither.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Trail {
    pub rise: u32,
    pub next: u32,
}

const HERE: Trail = Trail { rise: NONE, next: NONE };

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Labels {
    /// By rank and side.
    pub trails: Lists<Trail>,
    /// One for each trail: a cost and a hub. They follow from the trails.
    #[serde(skip)]
    pub marks: Vec<Mark>,
}

/// One thread's memory for making labels.
struct Draft {
    /// By hub.
    costs: Vec<f64>,
    trails: Vec<Trail>,
    hubs: Vec<u16>,
    made: Lists<Trail>,
    steps: u64,
}

impl Labels {
    pub fn new(hierarchy: &Hierarchy, job: &mut Job) -> Result<Self, Stop> {
        let (mut labels, count) = (Self::default(), hierarchy.ranks.len().min(MOST_HUBS));
        let draft = |_| {
            let (costs, trails) = (vec![f64::INFINITY; count], vec![HERE; count]);
            Draft { costs, trails, hubs: Vec::new(), made: Lists::default(), steps: 0 }
        };
        let mut drafts: Vec<Draft> = (0..parallel::threads()).map(draft).collect();
        let (sides, allowed, mut done) = (hierarchy.sides.count(), job.steps, 0);
        while done < count {
            let is_ready = |&rank: &u32| {
                let rises = (0..sides).flat_map(|side| hierarchy.rises_of(rank, side));
                rises.into_iter().all(|rise| (rise.to as usize) < done)
            };
            let batch: Vec<u32> =
                (done as u32..count as u32).take(BATCH).take_while(is_ready).collect();
            let each = batch.len().div_ceil(drafts.len()).max(LEAST_SHARE);
            parallel::each(&mut drafts[..batch.len().div_ceil(each)], &|run, draft| {
                for &rank in &batch[parallel::span(batch.len(), each, run)] {
                    (0..sides).for_each(|side| draft.label(hierarchy, &labels, rank, side));
                }
            });
            let steps = drafts.iter_mut().map(|draft| std::mem::take(&mut draft.steps)).sum();
            let marks: usize = drafts.iter().map(|draft| draft.made.items.len()).sum();
            let bytes = marks * size_of::<(Mark, Trail)>() + batch.len() * sides * 4;
            if job.afford(steps).and_then(|()| job.hold(bytes)).is_err() {
                break;
            }
            for made in drafts.iter_mut().map(|draft| std::mem::take(&mut draft.made)) {
                (0..made.count()).for_each(|list| labels.push(hierarchy, made.of(list)));
            }
            done += batch.len();
            let spent = 1.0 - job.steps as f64 / allowed as f64;
            job.report(0.5 + 0.5 * spent.max(done as f64 / count as f64))?;
        }
        labels.trails.shrink_to_fit();
        labels.marks.shrink_to_fit();
        Ok(labels)
    }

    fn push(&mut self, hierarchy: &Hierarchy, trails: &[Trail]) {
        let rank = self.trails.count() / hierarchy.sides.count();
        trails.iter().for_each(|&trail| self.marks.push(self.mark(hierarchy, rank, trail)));
        self.trails.push(trails.iter().copied());
    }

    #[inline(always)]
    fn mark(&self, hierarchy: &Hierarchy, rank: usize, trail: Trail) -> Mark {
        let Some(&next) = self.marks.get(trail.next as usize) else { return Mark::new(0.0, rank) };
        Mark::new(next.0 + hierarchy.rises.items[trail.rise as usize].cost, next.number())
    }

    #[inline(always)]
    pub fn of(&self, list: usize) -> &[Mark] {
        &self.marks[self.trails.range(list)]
    }

    pub fn bytes(&self) -> usize {
        self.trails.bytes() + size_of_val(&self.marks[..])
    }

    /// Works out the marks of labels that were loaded, if all their trails lead upward.
    pub fn restore(mut self, hierarchy: &Hierarchy) -> Option<Self> {
        let sides = hierarchy.sides.count();
        let lists = self.trails.is_sound().then(|| self.trails.count())?;
        if lists % sides != 0 || lists / sides > hierarchy.ranks.len().min(MOST_HUBS) {
            return None;
        }
        self.marks.reserve_exact(self.trails.items.len());
        for list in 0..lists {
            for &trail in self.trails.of(list) {
                let leads_on = hierarchy.rises.range(list).contains(&(trail.rise as usize)) && {
                    let above = hierarchy.rises.items[trail.rise as usize].to as usize;
                    self.trails.range(above * sides + list % sides).contains(&(trail.next as usize))
                };
                let is_sound = leads_on || (trail.rise, trail.next) == (NONE, NONE);
                self.marks.push(is_sound.then(|| self.mark(hierarchy, list / sides, trail))?);
            }
            self.of(list).is_sorted_by(|a, b| a.number() < b.number()).then_some(())?;
        }
        Some(self)
    }
}

impl Draft {
    /// Merges the labels above a node, and leaves out each hub that a higher one serves as well.
    fn label(&mut self, hierarchy: &Hierarchy, labels: &Labels, rank: u32, side: usize) {
        for (rise, above) in hierarchy.numbers(rank, side).zip(hierarchy.rises_of(rank, side)) {
            let list = hierarchy.sides.list(above.to, side);
            for (next, mark) in labels.trails.range(list).zip(labels.of(list)) {
                let (hub, cost) = (mark.number(), mark.0 + above.cost);
                if cost < self.costs[hub] {
                    if self.costs[hub] == f64::INFINITY {
                        self.hubs.push(hub as u16);
                    }
                    self.costs[hub] = cost;
                    self.trails[hub] = Trail { rise: rise as u32, next: next as u32 };
                }
            }
            self.steps += 3 * labels.of(list).len() as u64;
        }
        self.hubs.order();
        let Self { costs, trails, hubs, made, steps } = self;
        let is_needed = |&hub: &usize| {
            // The last mark is the hub's own.
            let marks = labels.of(hierarchy.sides.list(hub as u32, 1 - side));
            let limit = costs[hub] * (1.0 + TIE);
            let mut higher = marks[..marks.len() - 1].iter().rev();
            let better = higher.position(|mark| costs[mark.number()] + mark.0 <= limit);
            *steps += 30 + better.unwrap_or(marks.len()) as u64;
            better.is_none()
        };
        let needed = hubs.iter().map(|&hub| usize::from(hub)).filter(is_needed);
        made.push(needed.map(|hub| trails[hub]).chain([HERE]));
        hubs.drain(..).for_each(|hub| costs[usize::from(hub)] = f64::INFINITY);
    }
}
