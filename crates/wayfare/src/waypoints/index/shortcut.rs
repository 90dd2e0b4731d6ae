//! Looks a path up in the index, and guides the search where that path no longer holds.

use super::{
    Survey,
    drift::{Drift, MOST_GAINS},
};
use crate::{
    Change,
    index::{Hubs, Lookup, Potential, Seed},
    search::Goal,
    waypoints::{
        Graph,
        network::{Exits, Prices},
    },
};
use std::cell::RefCell;

/// A query weighs this many one-way gains, in this many passes, before it gives up its guide.
const MOST_WEIGHED: usize = 48;
const MOST_PASSES: usize = 6;

/// Reusable memory for queries on an index.
#[derive(Clone, Debug, Default)]
pub(in crate::waypoints) struct Shortcut {
    lookup: Lookup,
    potential: Potential,
    /// The least that the query pays for a unit of indexed cost.
    rate: f64,
    /// The graph's nodes from which the cost to the goal is bounded other than by the index: the
    /// exits, and those from which a gain leads.
    ends: Vec<Seed>,
    /// The gains that could matter to this query.
    gains: Vec<([u32; 2], f64)>,
    /// The stamp of the tables that guide the search.
    guide: Option<u64>,
}

/// What the index says of a query.
#[derive(Clone, Copy)]
pub(in crate::waypoints) struct Answer {
    /// No path costs less, unless it takes a gain.
    pub cost: f64,
    /// The graph and the prices are as they were indexed, so some path costs just that.
    pub is_sure: bool,
}

impl Answer {
    pub fn is_met_by(self, cost: f64) -> bool {
        cost <= self.cost * (1.0 + Hubs::ROUNDING) + f64::from(f32::MIN_POSITIVE)
    }
}

impl Shortcut {
    /// Gives `None` if the index is no help between ends that are `span` apart. Unless it is sure
    /// and they are not wanted, it lists the nodes of its path, some of which may be gone.
    #[inline]
    pub fn look_up<const D: usize>(
        &mut self,
        (graph, prices): (&Graph<D>, &Prices),
        [starts, exits]: [&[Seed]; 2],
        span: f64,
        (nodes, are_wanted): (&mut Vec<u32>, bool),
    ) -> Option<Answer> {
        self.guide = None;
        let is_useful = |(survey, drift): &(&Survey, &Drift)| {
            span >= survey.near && drift.gains.len() <= MOST_GAINS
        };
        let (survey, drift) = graph.survey().filter(is_useful)?;
        let rates = graph
            .terrain
            .in_use()
            .map(|kind| prices.of(kind) / f64::from(survey.prices[usize::from(kind)]));
        let [least, most] = rates
            .fold([f64::INFINITY, 0.0], |[least, most], rate| [least.min(rate), most.max(rate)]);
        self.rate = Some(least).filter(|rate| rate.is_finite())?;
        let is_sure = least == most && drift.is_none() && !Self::is_off_index(graph, starts);
        nodes.clear();
        let [starts, exits] = [starts, exits].map(|seeds| numbered(drift, seeds, least));
        let cost = self.lookup.find(
            &survey.hubs,
            starts,
            exits,
            (are_wanted || !is_sure).then_some(nodes),
        );
        nodes.iter_mut().for_each(|node| *node = drift.node(*node));
        Some(Answer { cost: cost * least, is_sure })
    }

    /// Whether any of these nodes is newer than the index.
    #[inline]
    pub fn is_off_index<const D: usize>(graph: &Graph<D>, seeds: &[Seed]) -> bool {
        graph
            .survey()
            .is_some_and(|(_, drift)| seeds.iter().any(|seed| drift.number(seed.0).is_none()))
    }

    /// Lists the gains through which a path could cost as little as `limit`, and tells whether there
    /// are any. The two goals bound the way from the start and to the goal.
    pub fn has_gains<const D: usize>(
        &mut self,
        (graph, prices): (&Graph<D>, &Prices),
        [start, goal]: [&Exits<D>; 2],
        limit: f64,
    ) -> bool {
        let links = graph.survey().into_iter().flat_map(|(_, drift)| &drift.gains);
        let ways = links.flat_map(|&id| graph.store.edges(id));
        let priced = ways.map(|(from, edge)| ([from, edge.to], edge.priced(prices)));
        self.gains.clear();
        self.gains.extend(priced.filter(|&([from, to], cost)| {
            let least = start.estimate(from) + cost + goal.estimate(to);
            least.is_finite() && least <= limit * (1.0 + Hubs::ROUNDING)
        }));
        !self.gains.is_empty()
    }

    /// Readies estimates that allow for the gains that [`has_gains`](Self::has_gains) has listed.
    pub fn ready_guide<const D: usize>(&mut self, graph: &Graph<D>, exits: &[Seed]) {
        let Some((survey, drift)) = graph.survey().filter(|_| self.gains.len() <= MOST_WEIGHED)
        else {
            return;
        };
        exits.clone_into(&mut self.ends);
        for _ in 0..MOST_PASSES {
            self.lookup.aim(&survey.hubs, numbered(drift, &self.ends, self.rate));
            self.potential.reset();
            let count = self.ends.len();
            for place in 0..self.gains.len() {
                let ([from, to], cost) = self.gains[place];
                let through = cost + self.bound(survey, drift, to);
                if through < self.bound(survey, drift, from) * (1.0 - 4.0 * Hubs::ROUNDING) {
                    self.ends.push((from, through));
                }
            }
            if self.ends.len() == count {
                self.guide = Some(survey.stamp);
                return;
            }
        }
    }

    /// A lower bound on the cost from a node to the goal.
    fn bound(&mut self, survey: &Survey, drift: &Drift, node: u32) -> f64 {
        let indexed =
            drift.number(node).map(|number| self.potential.of(&survey.hubs, &self.lookup, number));
        let own = self.ends.iter().filter(|end| end.0 == node).map(|end| end.1);
        own.fold(indexed.map_or(f64::INFINITY, |cost| cost * self.rate), f64::min)
    }

    fn is_guiding(&self) -> bool {
        self.guide.is_some()
    }

    /// Whether an edit anywhere could spoil the guide. It allows only for the gains that could beat
    /// the indexed path, which a closing may cut.
    pub fn minds<const D: usize>(&self, graph: &Graph<D>, change: &Change) -> bool {
        let has_gains = graph.survey().is_some_and(|(_, drift)| !drift.gains.is_empty());
        self.is_guiding() && (change.opens || has_gains)
    }

    /// Whether the graph no longer has the index that guides the search.
    pub fn has_lost_guide<const D: usize>(&self, graph: &Graph<D>) -> bool {
        self.is_guiding() && self.guide != graph.survey().map(|(survey, _)| survey.stamp)
    }

    /// The exits with the index's estimates, if it is guiding.
    pub fn guided<'a, const D: usize>(
        &'a mut self,
        graph: &'a Graph<D>,
        exits: &'a Exits<'a, D>,
    ) -> Option<impl Goal<f64>> {
        let (survey, drift) = self.guide.and(graph.survey())?;
        Some(Guided { survey, drift, exits, shortcut: RefCell::new(self) })
    }
}

/// Seeds as the index knows them.
#[inline(always)]
fn numbered(drift: &Drift, seeds: &[Seed], rate: f64) -> impl Iterator<Item = Seed> {
    seeds.iter().filter_map(move |&(node, cost)| Some((drift.number(node)?, cost / rate)))
}

struct Guided<'a, const D: usize> {
    survey: &'a Survey,
    drift: &'a Drift,
    exits: &'a Exits<'a, D>,
    shortcut: RefCell<&'a mut Shortcut>,
}

impl<const D: usize> Goal<f64> for Guided<'_, D> {
    fn estimate(&self, node: u32) -> f64 {
        const NO_WAY: f64 = 1e200;
        let bound = self.shortcut.borrow_mut().bound(self.survey, self.drift, node);
        // A partial path is chosen among the nodes from which the goal cannot be reached. A vast
        // estimate would swallow their costs, and with that their order.
        self.exits.estimate(node).max(if bound < NO_WAY { bound } else { 0.0 })
    }

    fn finish(&self, node: u32) -> Option<f64> {
        self.exits.finish(node)
    }
}
