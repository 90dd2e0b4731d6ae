//! Which polygons can be reached from which.

use super::{
    ground::{Ground, NONE},
    links::Links,
    prices::Prices,
    route::Engine,
    walkable::Walkable,
};
use crate::{
    geometry::Vec2,
    search::{Goal, Reach, Space, Via},
};

/// The one-way links between the islands whose numbers the polygons hold.
#[derive(Clone, Debug, Default)]
pub(super) struct Islands {
    pub(super) count: u32,
    /// From an island to another, in order.
    crossings: Vec<[u32; 2]>,
}

/// Numbers the groups of polygons that are joined by walking, or by a stop that `joins`.
pub(super) fn groups(ground: &Ground, links: &Links, joins: impl Fn(u32) -> bool) -> Vec<u32> {
    let (mut groups, mut count) = (vec![NONE; ground.polygons.len()], 0);
    let mut waiting = Vec::new();
    for first in ground.numbers() {
        if groups[first as usize] != NONE {
            continue;
        }
        waiting.push(first);
        while let Some(polygon) = waiting.pop() {
            if std::mem::replace(&mut groups[polygon as usize], count) == NONE {
                let walked = ground.ring(polygon).filter_map(|edge| ground.across(edge));
                let stops = links.stops_in(ground, polygon).filter(|&stop| joins(stop));
                let all = walked.chain(stops.map(|stop| links.place(stop ^ 1).polygon));
                waiting.extend(all.filter(|&next| groups[next as usize] == NONE));
            }
        }
        count += 1;
    }
    groups
}

impl Islands {
    /// Also notes each polygon's island in it.
    pub(super) fn find(ground: &mut Ground, links: &Links) -> Self {
        let islands = groups(ground, links, |stop| !links.link(stop).one_way);
        for (polygon, &island) in ground.polygons.iter_mut().zip(&islands) {
            polygon.island = island;
        }
        let lanes = links.lanes.iter().map(|lane| lane.places.map(|p| islands[p.polygon as usize]));
        let mut crossings: Vec<[u32; 2]> = lanes.filter(|[from, to]| from != to).collect();
        crossings.sort_unstable();
        crossings.dedup();
        Self { count: islands.iter().max().map_or(0, |last| last + 1), crossings }
    }
}

/// A set of islands, as reusable memory.
#[derive(Clone, Debug, Default)]
pub(super) struct IslandSet {
    members: Vec<u32>,
    marks: Vec<bool>,
}

impl IslandSet {
    /// Becomes the islands that can be reached from some polygons when nothing is forbidden.
    pub(super) fn fill(&mut self, walkable: &Walkable, from: &[u32]) {
        let Islands { count, crossings } = &walkable.islands;
        self.members.drain(..).for_each(|island| self.marks[island as usize] = false);
        self.marks.resize(*count as usize, false);
        from.iter().for_each(|&polygon| self.add(walkable.ground.polygon(polygon).island));
        let mut done = 0;
        while let Some(&island) = self.members.get(done) {
            let onward = &crossings[crossings.partition_point(|[from, _]| *from < island)..];
            onward.iter().take_while(|[from, _]| *from == island).for_each(|[_, to]| self.add(*to));
            done += 1;
        }
    }

    fn add(&mut self, island: u32) {
        if !std::mem::replace(&mut self.marks[island as usize], true) {
            self.members.push(island);
        }
    }

    #[inline]
    pub(super) fn holds(&self, ground: &Ground, polygon: u32) -> bool {
        self.marks[ground.polygon(polygon).island as usize]
    }
}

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
