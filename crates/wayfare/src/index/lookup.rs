//! Queries on [`Hubs`], between two ends that each join the graph at several nodes.
//!
//! Each end climbs the hierarchy until it has come to nodes with labels. The goal's labels are
//! spread over a table by hub, against which the start's are read.

use super::{
    hubs::Hubs,
    labels::{Mark, Trail},
    sparse::{BACKWARD, FORWARD, NONE},
};
use crate::search::{Everywhere, Heap, Reach, Search, Space, Via};

/// A node of the map's graph, and the cost between it and an end.
pub(crate) type Seed = (u32, f64);

/// Reusable memory for queries.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lookup {
    /// By hub: the least cost from it to the goal.
    table: Vec<f64>,
    /// The table holds a goal.
    is_aimed: bool,
    /// How many marks were spread over it.
    spread: usize,
    pub(super) climbs: [Climb; 2],
    /// Where the cheapest way leaves the start's climb, and its cost.
    best: (u32, f64),
    /// Marks read and nodes climbed, in steps of about a nanosecond, since it was last taken.
    pub(crate) work: u64,
}

/// All that one end reaches on its way up to the labels.
#[derive(Clone, Debug, Default)]
pub(super) struct Climb {
    seeds: Vec<Seed>,
    search: Search<Via<f64>, Heap, 1>,
    /// By rank: the nodes with labels, and those without.
    pub tops: Vec<Seed>,
    pub lows: Vec<Seed>,
}

struct Rises<'a> {
    hubs: &'a Hubs,
    side: usize,
    lows: &'a mut Vec<Seed>,
    tops: &'a mut Vec<Seed>,
}

impl Space for Rises<'_> {
    type Label = Via<f64>;

    #[inline(always)]
    fn expand(&mut self, rank: u32, label: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        if rank < self.hubs.labelled() {
            return self.tops.push((rank, label.cost));
        }
        self.lows.push((rank, label.cost));
        let rises = self.hubs.hierarchy.rises_of(rank, self.side);
        reach.reach_all(rises, |rise| (rise.to, Via::new(label.cost + rise.cost, rank, 0)));
    }
}

impl Climb {
    /// Gives the work that it took.
    #[inline(always)]
    pub fn run(&mut self, hubs: &Hubs, side: usize, seeds: impl IntoIterator<Item = Seed>) -> u64 {
        let Self { seeds: own, search, tops, lows } = self;
        own.clear();
        own.extend(seeds);
        tops.clear();
        lows.clear();
        let ranked = || own.iter().map(|&(node, cost)| (hubs.hierarchy.ranks[node as usize], cost));
        if ranked().all(|(rank, _)| rank < hubs.labelled()) {
            tops.extend(ranked());
        } else {
            search.reset(f64::INFINITY);
            ranked()
                .for_each(|(rank, cost)| search.seed(rank, Via::new(cost, rank, 0), &Everywhere));
            search.run(&mut Rises { hubs, side, lows, tops }, &mut Everywhere, &mut { u64::MAX });
        }
        30 + 120 * lows.len() as u64 + 20 * tops.len() as u64
    }

    /// The cost between the end and a node without a label, by climbing alone.
    #[inline(always)]
    pub fn cost_of(&self, rank: u32) -> f64 {
        let label = if self.lows.is_empty() { None } else { self.search.nodes.get(rank) };
        label.map_or(f64::INFINITY, |label| label.cost)
    }

    /// Adds the map's nodes from a rank that was reached down to its seed.
    fn descend(&self, hubs: &Hubs, side: usize, mut rank: u32, nodes: &mut Vec<u32>) {
        let hierarchy = &hubs.hierarchy;
        if !self.lows.is_empty() {
            for lower in self.search.nodes.ancestry(rank).skip(1) {
                nodes.extend(hierarchy.way(hierarchy.rise_between(lower, rank, side)).iter().rev());
                rank = lower;
            }
        }
        let mut seeds = self.seeds.iter().map(|seed| seed.0);
        nodes.extend(seeds.find(|&node| hierarchy.ranks[node as usize] == rank));
    }
}

impl Lookup {
    /// The least cost from a start to a goal, and the nodes on that way if `nodes` is given. It is
    /// infinite, with no nodes, if there is no way.
    #[inline]
    pub(crate) fn find(
        &mut self,
        hubs: &Hubs,
        starts: impl IntoIterator<Item = Seed>,
        goals: impl IntoIterator<Item = Seed>,
        nodes: Option<&mut Vec<u32>>,
    ) -> f64 {
        self.aim(hubs, goals);
        let cost = self.cost_from(hubs, starts);
        if let Some(nodes) = nodes {
            self.write_nodes(hubs, nodes);
        }
        self.release(hubs);
        cost
    }

    /// Sets the goal, for any number of starts.
    pub(crate) fn aim(&mut self, hubs: &Hubs, goals: impl IntoIterator<Item = Seed>) {
        if std::mem::replace(&mut self.is_aimed, true) {
            self.table.clear();
        }
        if self.table.len() < hubs.labelled() as usize {
            self.table.resize(hubs.labelled() as usize, f64::INFINITY);
        }
        let (climb, table) = (&mut self.climbs[BACKWARD], &mut self.table[..]);
        self.work += climb.run(hubs, BACKWARD, goals);
        self.spread = 0;
        climb.tops.retain(|&(rank, cost)| {
            let is_needed = cost < table[rank as usize];
            if is_needed {
                let label = hubs.label(rank, BACKWARD);
                self.spread += label.len();
                for mark in label {
                    let known = &mut table[mark.number()];
                    *known = lesser(*known, mark.0 + cost);
                }
            }
            is_needed
        });
        self.work += self.spread as u64;
    }

    /// Empties the table while the labels that filled it are at hand, which is the cheap way.
    pub(crate) fn release(&mut self, hubs: &Hubs) {
        self.is_aimed = false;
        let table = &mut self.table[..hubs.labelled() as usize];
        if table.len() < 3 * self.spread {
            return table.fill(f64::INFINITY);
        }
        for &(rank, _) in &self.climbs[BACKWARD].tops {
            hubs.label(rank, BACKWARD).iter().for_each(|mark| table[mark.number()] = f64::INFINITY);
        }
    }

    /// The least cost from a start to the goal.
    pub(crate) fn cost_from(&mut self, hubs: &Hubs, starts: impl IntoIterator<Item = Seed>) -> f64 {
        self.work += self.climbs[FORWARD].run(hubs, FORWARD, starts);
        let ([start, goal], mut best) = (&self.climbs, (NONE, f64::INFINITY));
        let mut offer = |rank, cost| best = if cost < best.1 { (rank, cost) } else { best };
        start.lows.iter().for_each(|&(rank, cost)| offer(rank, cost + goal.cost_of(rank)));
        for &(rank, cost) in &start.tops {
            let label = hubs.label(rank, FORWARD);
            self.work += label.len() as u64 / 2;
            offer(rank, cost + self.least_through(label));
        }
        self.best = best;
        best.1
    }

    /// The least cost to the goal through any of a label's hubs.
    #[inline(always)]
    pub(super) fn least_through(&self, label: &[Mark]) -> f64 {
        let table = &self.table[..];
        let through = |mark: &Mark| mark.0 + table[mark.number()];
        // Four running minima, so that none waits for the last.
        let ((fours, rest), mut least) = (label.as_chunks::<4>(), [f64::INFINITY; 4]);
        for four in fours {
            least = std::array::from_fn(|lane| lesser(least[lane], through(&four[lane])));
        }
        least.into_iter().chain(rest.iter().map(through)).fold(f64::INFINITY, lesser)
    }

    /// Lists the map's nodes along the way that [`cost_from`](Self::cost_from) last found.
    pub(crate) fn write_nodes(&self, hubs: &Hubs, nodes: &mut Vec<u32>) {
        nodes.clear();
        let ([start, goal], (mut rank, _)) = (&self.climbs, self.best);
        if rank == NONE {
            return;
        }
        start.descend(hubs, FORWARD, rank, nodes);
        nodes.reverse();
        if rank < hubs.labelled() {
            rank = self.cross(hubs, rank, nodes);
        }
        nodes.pop();
        goal.descend(hubs, BACKWARD, rank, nodes);
    }

    /// Adds the nodes from a top of the start's, over a hub, to the top of the goal's that it gives.
    /// That last node is only a stand-in.
    fn cross(&self, hubs: &Hubs, rank: u32, nodes: &mut Vec<u32>) -> u32 {
        let label = hubs.label(rank, FORWARD);
        let least = self.least_through(label);
        let place = label.iter().position(|mark| mark.0 + self.table[mark.number()] == least);
        let place = place.expect("the least is among them");
        let hub = label[place].number();
        let gave_cost = |&(top, cost): &Seed| {
            let label = hubs.label(top, BACKWARD);
            let place = label.binary_search_by_key(&hub, |mark| mark.number()).ok()?;
            (label[place].0 + cost == self.table[hub]).then_some((top, place))
        };
        let top = self.climbs[BACKWARD].tops.iter().find_map(gave_cost);
        let (top, top_place) = top.expect("a top filled the table");
        // Both are fetched before either is followed, so that they wait for memory together.
        let [up, down] =
            [(rank, FORWARD, place), (top, BACKWARD, top_place)].map(|(rank, side, place)| {
                hubs.labels.trails.of(hubs.hierarchy.sides.list(rank, side))[place]
            });
        follow(hubs, up, nodes);
        let turn = nodes.len() - 1;
        nodes[turn] = NONE;
        follow(hubs, down, nodes);
        nodes[turn..].reverse();
        top
    }
}

/// Adds the nodes along a trail, up to its hub.
#[inline(always)]
fn follow(hubs: &Hubs, mut trail: Trail, nodes: &mut Vec<u32>) {
    while trail.rise != NONE {
        let rise = trail.rise as usize;
        trail = hubs.labels.trails.items[trail.next as usize];
        nodes.extend_from_slice(hubs.hierarchy.way(rise));
    }
}

/// One instruction, where `f64::min` takes several to mind what is not a number.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
