//! Linking the waypoints that can walk to each other.

use super::{
    Graph, Link,
    network::{Edge, Engine, Exits, Network, Prices},
};
use crate::{
    Error, ErrorKind, Kind, Result, Sight,
    geometry::{
        Bounds, BoxTree,
        coordinates::{distance, inward},
    },
    parallel,
    search::{Reach, Space, Via},
    sort::Sort,
};

/// The most pairs of waypoints that may lie within the linking distance.
pub const MAX_PAIRS: usize = 50_000_000;

/// How [`Graph::link_within`] links.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Linking {
    /// Leaves out each link for which other links give a way at most this many times as long. 1
    /// drops only those that run through another waypoint; 1.1 drops far more, and no path gets
    /// over a tenth longer. Only links like the new ones count: of their kind, both ways, and with
    /// no cost of their own. By default none is left out.
    pub prune: Option<f32>,
    /// The kind of the new links.
    pub kind: Kind,
}

impl<const D: usize> Graph<D> {
    /// Links both ways each pair of enabled waypoints that has no link yet, lies within
    /// `max_distance`, and is in `sight`. It asks about each pair once, on all cores, and
    /// [refreshes](Self::refresh) the graph. Gives the number of new links.
    pub fn link_within(
        &mut self,
        max_distance: f32,
        sight: &impl Sight<D>,
        linking: Linking,
    ) -> Result<usize> {
        if max_distance.is_nan() || max_distance <= 0.0 {
            return Err(Error::invalid(format!(
                "the linking distance is {max_distance}; it must be above 0"
            )));
        }
        if let Some(factor) = linking.prune.filter(|factor| !(1.0..=f32::MAX).contains(factor)) {
            return Err(Error::invalid(format!(
                "the pruning factor is {factor}; it must be at least 1"
            )));
        }
        let position = |node: u32| self.network.node(node).position;
        let is_clear = |&[a, b]: &[u32; 2]| sight.is_clear(position(a), position(b));
        let mut pairs = parallel::gather(&self.unlinked_pairs_within(max_distance)?, 64, &|near| {
            near.iter().copied().filter(is_clear).collect()
        });
        if linking.prune.is_some() {
            pairs.order_stably_by_key(|&[a, b]| distance(position(a), position(b)).to_bits());
        }
        let (before, mut engine) = (self.store.links.len(), Engine::default());
        for [a, b] in pairs {
            let is_redundant = linking
                .prune
                .is_some_and(|factor| self.has_detour(&mut engine, [a, b], factor, linking.kind));
            if !is_redundant {
                let [from, to] = [a, b].map(|node| self.network.node(node).id);
                let id = self.store_link(Link { kind: linking.kind, ..Link::new(from, to) })?;
                if linking.prune.is_some() {
                    self.string(id);
                }
            }
        }
        self.refresh();
        Ok(self.store.links.len() - before)
    }

    fn unlinked_pairs_within(&self, max_distance: f32) -> Result<Vec<[u32; 2]>> {
        let enabled = self.store.waypoints.iter().filter(|(_, placed)| placed.waypoint.enabled);
        let mut places: Vec<(u32, [f32; D])> =
            enabled.map(|(_, placed)| (placed.node, placed.waypoint.position)).collect();
        places.order_by_key(|place| place.0);
        let boxes: Vec<Bounds> =
            places.iter().map(|place| Bounds::around([inward(place.1)])).collect();
        let (tree, reach) = (BoxTree::new(&boxes), (1.001 * max_distance).min(1e10));
        let (mut pairs, mut is_linked) =
            (Vec::new(), vec![false; self.network.nodes.len() as usize]);
        for (&(node, position), bounds) in places.iter().zip(&boxes) {
            let neighbours = || self.network.node(node).edges.iter().map(|edge| edge.to as usize);
            neighbours().for_each(|other| is_linked[other] = true);
            tree.touching(bounds.grown(reach, reach), |item| {
                let (other, theirs) = places[item as usize];
                if other > node
                    && !is_linked[other as usize]
                    && distance(position, theirs) as f32 <= max_distance
                {
                    pairs.push([node, other]);
                }
                true
            });
            neighbours().for_each(|other| is_linked[other] = false);
            if pairs.len() > MAX_PAIRS {
                let message = format!(
                    "over {MAX_PAIRS} pairs of waypoints lie within {max_distance}; link over a shorter distance"
                );
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
        }
        Ok(pairs)
    }

    /// Shortest pairs come first, so this builds the greedy spanner (Althöfer et al., 1993).
    fn has_detour(
        &self,
        engine: &mut Engine,
        [from, to]: [u32; 2],
        factor: f32,
        kind: Kind,
    ) -> bool {
        let (network, prices, exits) = (&self.network, &Prices::default(), [(to, 0.0)]);
        let [start, goal] = [from, to].map(|node| network.node(node).position);
        let mut goal_test = Exits::new(network, prices, &exits, goal);
        let limit = distance(start, goal) * f64::from(factor) * (1.0 + 1e-6) + f64::MIN_POSITIVE;
        goal_test.launch(engine, [(from, 0.0)].into_iter(), limit);
        engine.run(&mut PlainEdges { network, kind }, &mut goal_test, &mut { u64::MAX });
        engine.arrival().is_some()
    }
}

/// The links of one kind that lead both ways and cost their length. No query can lose or reprice
/// them and keep a new link of that kind, so they can stand in for it.
struct PlainEdges<'a, const D: usize> {
    network: &'a Network<D>,
    kind: Kind,
}

impl<const D: usize> Space for PlainEdges<'_, D> {
    type Label = Via<f64>;

    #[inline(always)]
    fn expand(&mut self, node: u32, label: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        let step = |edge: &Edge| {
            let is_plain = !edge.is_fixed && edge.kind == self.kind;
            let length = if is_plain { edge.cost.into() } else { f64::INFINITY };
            (edge.to, Via::new(label.cost + length, node, 0))
        };
        reach.reach_all(&self.network.node(node).edges, step);
    }
}
