//! Which polygons can be reached from which.

use super::{
    ground::{Ground, NONE},
    heal::Wound,
    links::Links,
    walkable::Walkable,
};
use crate::{pages::Slab, sort::Sort};
use std::{collections::BTreeMap, sync::Arc};

/// The islands whose numbers the polygons hold, and the one-way links between them.
#[derive(Clone, Debug, Default)]
pub(super) struct Islands {
    pub(super) count: u32,
    /// The number of polygons in each.
    pub(super) sizes: Slab<u32, 256>,
    /// How many lanes lead from an island to another.
    pub(super) crossings: Arc<BTreeMap<[u32; 2], u32>>,
}

/// The polygons that can be reached from one, and it from them, in one step.
#[inline(always)]
fn neighbours<'a>(ground: &'a Ground, links: &'a Links, polygon: u32) -> impl Iterator<Item = u32> {
    let walked =
        ground.sides(polygon).iter().filter_map(|edge| Some(ground.edges.get(edge.twin)?.polygon));
    let stops = links.stops_in(ground, polygon).filter(|&stop| !links.link(stop).one_way);
    walked.chain(stops.map(|stop| links.place(stop ^ 1).polygon))
}

/// Numbers the groups of polygons that are joined by walking, or by a stop that `joins`.
pub(super) fn groups(ground: &Ground, links: &Links, joins: impl Fn(u32) -> bool) -> Vec<u32> {
    let (mut groups, mut count) = (vec![NONE; ground.polygons.len() as usize], 0);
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

/// The reusable memory of [`Islands::heal`].
#[derive(Debug, Default)]
pub(super) struct Floods {
    seeds: Vec<[u32; 2]>,
    /// Each polygon that has been reached, and by which flood.
    queue: Vec<[u32; 2]>,
    /// For each polygon, one more than its place in the queue, or 0.
    places: Vec<u32>,
    /// For each flood, the one that it has run into, or itself, and how many polygons it has waiting.
    floods: Vec<[u32; 2]>,
    beside: Vec<u32>,
}

impl Floods {
    fn leader(&mut self, mut flood: u32) -> u32 {
        loop {
            let next = self.floods[flood as usize][0];
            if next == flood {
                return flood;
            }
            self.floods[flood as usize][0] = self.floods[next as usize][0];
            flood = next;
        }
    }

    fn reach(&mut self, polygon: u32, flood: u32) {
        self.queue.push([polygon, flood]);
        self.places[polygon as usize] = self.queue.len() as u32;
        self.floods[flood as usize][1] += 1;
    }

    /// Floods from all seeds at one pace, until at most one flood is left running. Gives that one.
    fn run(&mut self, ground: &Ground, links: &Links, seeds: std::ops::Range<usize>) -> u32 {
        self.queue.clear();
        self.floods.clear();
        for (index, flood) in seeds.zip(0..) {
            self.floods.push([flood, 0]);
            self.reach(self.seeds[index][1], flood);
        }
        let (mut running, mut done) = (self.floods.len(), 0);
        while running > 1 {
            let [polygon, flood] = self.queue[done];
            let flood = self.leader(flood);
            for next in neighbours(ground, links, polygon) {
                let Some(place) = self.places[next as usize].checked_sub(1) else {
                    self.reach(next, flood);
                    continue;
                };
                let other = self.leader(self.queue[place as usize][1]);
                if other != flood {
                    self.floods[flood as usize][1] += self.floods[other as usize][1];
                    (self.floods[other as usize], running) = ([flood, 0], running - 1);
                }
            }
            self.floods[flood as usize][1] -= 1;
            running -= usize::from(self.floods[flood as usize][1] == 0);
            done += 1;
        }
        self.queue.iter().for_each(|&[polygon, _]| self.places[polygon as usize] = 0);
        let last = self.queue.get(done).unwrap_or(&self.queue[done.max(1) - 1]);
        self.leader(last[1])
    }
}

impl Islands {
    /// Also notes each polygon's island in it.
    pub(super) fn find(ground: &mut Ground, links: &mut Links) -> Self {
        let mut islands = Self::default();
        let groups = groups(ground, links, |stop| !links.link(stop).one_way);
        for (island, polygon) in groups.into_iter().zip(0..) {
            if island == islands.count {
                islands.found();
            }
            ground.polygons[polygon].island = island;
            islands.sizes[island] += 1;
        }
        (0..links.lanes.len()).for_each(|lane| islands.note_crossing(ground, links, lane));
        islands
    }

    fn found(&mut self) -> u32 {
        self.count += 1;
        self.sizes.take(1)
    }

    /// Counts a polygon out of its island, if it has one.
    pub(super) fn leave(&mut self, island: u32) {
        if island != NONE {
            self.sizes[island] -= 1;
            if self.sizes[island] == 0 {
                self.sizes.release(island, 1);
                self.count -= 1;
            }
        }
    }

    fn enter(
        &mut self,
        ground: &mut Ground,
        links: &Links,
        lanes: &mut Vec<u32>,
        [polygon, island]: [u32; 2],
    ) {
        self.sizes[island] += 1;
        self.leave(std::mem::replace(&mut ground.polygons[polygon].island, island));
        lanes.extend(links.stops_in(ground, polygon).map(|stop| stop / 2));
    }

    /// Brings a lane's entry among the crossings up to date.
    pub(super) fn note_crossing(&mut self, ground: &Ground, links: &mut Links, number: u32) {
        let lane = &links.lanes[number];
        let islands = || lane.footing.places.map(|place| ground.polygon(place.polygon).island);
        let (old, new) =
            (lane.crossing, lane.is_attached().then(islands).filter(|[from, to]| from != to));
        if old != new {
            let crossings = Arc::make_mut(&mut self.crossings);
            for (crossing, change) in [(old, -1), (new, 1)] {
                let Some(crossing) = crossing else { continue };
                let count = crossings.entry(crossing).or_default();
                *count = count.wrapping_add_signed(change);
                if *count == 0 {
                    crossings.remove(&crossing);
                }
            }
            links.lanes[number].crossing = new;
        }
    }

    /// Joins and parts islands round a wound. Joining visits the smaller side. To tell whether
    /// an island has been parted, the sides are flooded equally deep until they meet or one runs out.
    pub(super) fn heal(
        &mut self,
        ground: &mut Ground,
        links: &Links,
        wound: &mut Wound,
        floods: &mut Floods,
    ) {
        wound.polygons.order();
        wound.polygons.dedup();
        wound.polygons.retain(|&polygon| ground.is_there(polygon));
        for &polygon in &wound.polygons {
            self.join_neighbours(ground, links, &mut wound.lanes, polygon, &mut floods.beside);
        }
        floods.seeds.clear();
        floods.seeds.extend(
            wound.polygons.drain(..).map(|polygon| [ground.polygon(polygon).island, polygon]),
        );
        floods.seeds.order_stably_by_key(|seed| seed[0]);
        if floods.places.len() < ground.polygons.len() as usize {
            floods.places = vec![0; 2 * ground.polygons.len() as usize];
        }
        let mut first = 0;
        while let Some(&[island, _]) = floods.seeds.get(first) {
            let end = floods.seeds.partition_point(|seed| seed[0] <= island);
            let kept = floods.run(ground, links, first..end);
            self.part(ground, links, &mut wound.lanes, floods, kept);
            first = end;
        }
    }

    fn join_neighbours(
        &mut self,
        ground: &mut Ground,
        links: &Links,
        lanes: &mut Vec<u32>,
        polygon: u32,
        waiting: &mut Vec<u32>,
    ) {
        loop {
            let island = ground.polygon(polygon).island;
            let differs = |&next: &u32| ![island, NONE].contains(&ground.polygon(next).island);
            let Some(other) = neighbours(ground, links, polygon).find(differs) else {
                if island == NONE {
                    let island = self.found();
                    self.enter(ground, links, lanes, [polygon, island]);
                }
                return;
            };
            let (own, beyond) = (island, ground.polygon(other).island);
            if own == NONE {
                self.enter(ground, links, lanes, [polygon, beyond]);
                continue;
            }
            let (start, [old, new]) = match self.sizes[own] <= self.sizes[beyond] {
                true => (polygon, [own, beyond]),
                false => (other, [beyond, own]),
            };
            waiting.push(start);
            while let Some(next) = waiting.pop() {
                if ground.polygon(next).island == old {
                    self.enter(ground, links, lanes, [next, new]);
                    waiting.extend(neighbours(ground, links, next));
                }
            }
        }
    }

    /// Makes a new island of what each flood but one has reached.
    fn part(
        &mut self,
        ground: &mut Ground,
        links: &Links,
        lanes: &mut Vec<u32>,
        floods: &mut Floods,
        kept: u32,
    ) {
        if (0..floods.floods.len() as u32).all(|flood| floods.leader(flood) == kept) {
            return;
        }
        floods.beside.resize(floods.floods.len(), NONE);
        for index in 0..floods.queue.len() {
            let [polygon, flood] = floods.queue[index];
            let flood = floods.leader(flood);
            if flood != kept {
                if floods.beside[flood as usize] == NONE {
                    floods.beside[flood as usize] = self.found();
                }
                self.enter(ground, links, lanes, [polygon, floods.beside[flood as usize]]);
            }
        }
        floods.beside.clear();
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
        let Islands { sizes, crossings, .. } = &walkable.islands;
        self.members.drain(..).for_each(|island| self.marks[island as usize] = false);
        self.marks.resize(sizes.len() as usize, false);
        from.iter().for_each(|&polygon| self.add(walkable.ground.polygon(polygon).island));
        let mut done = 0;
        while let Some(&island) = self.members.get(done) {
            crossings.range([island, 0]..[island, NONE]).for_each(|([_, to], _)| self.add(*to));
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
