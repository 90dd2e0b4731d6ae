//! Finds what a filter cuts off.

use super::{prices::Prices, route::Engine, walkable::Walkable};
use crate::{
    geometry::Vec2,
    search::{Goal, Reach, Space, Via},
};

/// A flood over the polygons that a filter allows, heading for a goal. Islands cannot tell what
/// forbidden terrain cuts off. If the flood does not arrive, its nodes are all that can be reached.
#[derive(Clone, Copy)]
pub(super) struct Flood<'a> {
    pub(super) walkable: &'a Walkable,
    pub(super) prices: &'a Prices,
    pub(super) toward: Vec2,
    pub(super) goals: &'a [u32],
}

impl Flood<'_> {
    pub(super) fn begin(&self, engine: &mut Engine, from: &[u32]) {
        engine.reset(f64::INFINITY);
        from.iter().for_each(|&polygon| engine.seed(polygon, Via::new(0.0, polygon, 0), self));
    }

    /// Tells whether the flood has ended.
    pub(super) fn run(self, engine: &mut Engine, budget: &mut u64) -> bool {
        engine.run(&mut { self }, &mut { self }, budget)
    }
}

impl Space for Flood<'_> {
    type Label = Via<f64>;

    fn expand(&mut self, polygon: u32, _: Via<f64>, reach: &mut impl Reach<Via<f64>>) {
        let Walkable { ground, links, .. } = self.walkable;
        let walked = ground.ring(polygon).filter_map(|edge| ground.across(edge));
        let stops = links.stops_in(ground, polygon);
        let usable = stops.filter(|&stop| links.price(stop, self.prices).is_some());
        for next in walked.chain(usable.map(|stop| links.place(stop ^ 1).polygon)) {
            if self.prices.allows(ground)(next) {
                reach.reach(next, Via::new(0.0, polygon, 0));
            }
        }
    }
}

impl Goal<f64> for Flood<'_> {
    /// Only an order: every step is free, so the first arrival ends the flood.
    fn estimate(&self, polygon: u32) -> f64 {
        let ground = &self.walkable.ground;
        ground.edge(ground.polygon(polygon).edge).at().distance(self.toward)
    }

    fn finish(&self, polygon: u32) -> Option<f64> {
        self.goals.contains(&polygon).then_some(0.0)
    }
}
