//! Builds a graph's index.

use super::{
    Survey,
    drift::{digest, slot},
};
use crate::{
    Kind,
    fingerprint::Fingerprint,
    geometry::coordinates::distance,
    index::{
        Hubs, Job, Lookup, Sides, Sparse, Stop,
        trial::{Dice, PATIENCE, TRIALS, Trial, break_even},
    },
    waypoints::{
        Graph,
        network::{Edges, Engine, Exits, Prices},
    },
};

/// The steps that a build may take for each waypoint, and in any case.
const STEPS_A_WAYPOINT: u64 = 40_000;
const FEWEST_STEPS: u64 = 800_000_000;
/// What a search takes to start, and for each waypoint that it expands.
const STEPS_A_SEARCH: [u64; 2] = [150, 60];

impl Survey {
    pub fn new<const D: usize>(graph: &Graph<D>, job: &mut Job) -> Result<Self, Stop> {
        let nodes = &graph.network.nodes;
        let count = nodes.len() as usize;
        job.begin(1.0, FEWEST_STEPS.max(STEPS_A_WAYPOINT * count as u64));
        let mut links =
            vec![0; graph.store.links.keys().map(slot).max().map_or(0, |last| last + 1)];
        job.hold(Self::own_bytes(count, links.len()))?;
        let prices = Prices::of_graph(graph);
        let (mut edges, mut sides) = (Vec::new(), Sides::One);
        for id in graph.store.links.keys() {
            let [(from, forth), (to, back)] = graph.store.edges(id);
            links[slot(id)] = digest([from, to], [forth, back]);
            if forth.cost.is_finite() {
                let cost = forth.priced(&prices);
                edges.push(([from, to], cost, back.cost.is_finite()));
                sides = if back.cost.is_finite() { sides } else { Sides::Two };
            }
        }
        let backward = edges.iter().filter(|edge| edge.2 && sides == Sides::Two);
        let backward = backward.map(|&([from, to], cost, _)| ([to, from], cost));
        let all = edges.iter().map(|&(ends, cost, _)| (ends, cost)).chain(backward);
        let sparse = Sparse::new(count, sides).with_edges(all);
        drop(edges);
        let hubs = Hubs::new(sparse, job)?;
        let by_kind: Vec<f32> = (0..=Kind::MAX).map(|kind| graph.cost(kind)).collect();
        let facts = links.iter().copied().chain(by_kind.iter().map(|price| price.to_bits().into()));
        let mut stamp = Fingerprint::default();
        facts.chain([hubs.bytes() as u64]).for_each(|fact| stamp.note(fact));
        Ok(Self {
            stamp: stamp.bits(),
            near: break_even(trials(graph, &prices, &hubs)).ok_or(Stop::TooDear)?,
            prices: by_kind,
            waypoints: nodes.iter().map(|node| node.id).collect(),
            links,
            hubs,
        })
    }
}

/// Nodes whose numbers are near lie near each other, so these are of all lengths.
fn trials<const D: usize>(
    graph: &Graph<D>,
    prices: &Prices,
    hubs: &Hubs,
) -> impl Iterator<Item = Trial> {
    let (network, count) = (&graph.network, graph.network.nodes.len() as usize);
    let (mut dice, mut lookup, mut engine) =
        (Dice::default(), Lookup::default(), Engine::default());
    (0..TRIALS.min(count)).map(move |_| {
        let from = dice.below(count);
        let reach = dice.reach(count.isqrt()).pow(2);
        let to = from.saturating_add_signed(dice.offset(reach)).min(count - 1);
        let [start, goal] = [from, to].map(|node| [(node as u32, 0.0)]);
        lookup.find(hubs, start, goal, None);
        let looked_up = std::mem::take(&mut lookup.work);
        let [from, to] = [from, to].map(|node| network.node(node as u32).position);
        let mut exits = Exits::new(network, prices, &goal, to);
        exits.launch(&mut engine, start.into_iter(), f64::INFINITY);
        let allowed = PATIENCE * looked_up / STEPS_A_SEARCH[1];
        let mut left = allowed;
        engine.run(&mut Edges { network, prices }, &mut exits, &mut left);
        let searched = STEPS_A_SEARCH[0] + STEPS_A_SEARCH[1] * (allowed - left);
        Trial { span: distance(from, to), searched, looked_up }
    })
}
