//! Off-mesh links, as attached to one size's ground.
//!
//! A link has one lane, or several side by side if it is wide. The two ends of lane `n` are the
//! stops `2n` and `2n + 1`. A lane is loose while either end has no ground to snap to, and that of
//! a drop or a jump also while an obstacle is in its way.

use super::{
    AgentSize, Link,
    carve::Shapes,
    ground::{Ground, NONE, Place, Point, plan},
    locate::Snap,
    prices::Prices,
};
use crate::{
    Error, Kind, LinkId, Result,
    fingerprint::Fingerprint,
    geometry::{
        Bounds, Root, Trees, Vec2,
        coordinates::{checked, distance, outward},
    },
    map::is_leap,
    pages::Slab,
    sort::Sort,
};
use std::{collections::BTreeSet, iter::successors, ops::Range, sync::Arc};

/// A path is slid to the best point between two lanes, so a few are enough to choose the route.
const MOST_GAPS: f64 = 16.0;
const MOST_TRIES: f64 = 64.0;
const LARGEST_COST: f32 = 1e15;

/// What a link comes and goes with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    Tile(u32),
    Handle(LinkId),
}

/// A link as it was given, but with stored points.
#[derive(Clone, Debug)]
pub(super) struct Given {
    pub(super) link: Link<3>,
    pub(super) owner: Owner,
    pub(super) lanes: Range<u32>,
}

impl Default for Given {
    fn default() -> Self {
        Self { link: Link::new([0.0; 3], [0.0; 3]), owner: Owner::Tile(NONE), lanes: 0..0 }
    }
}

/// Where a lane meets the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Footing {
    /// Strictly inside their polygons, so that no sweep can miss them.
    pub(super) places: [Place; 2],
    pub(super) points: [Point; 2],
    pub(super) cells: [u32; 2],
    pub(super) cost: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lane {
    pub(super) link: u32,
    pub(super) footing: Footing,
    /// The corner at each end, or `NONE` while it is loose.
    pub(super) corners: [u32; 2],
    /// For each end, the next stop in its polygon.
    next: [u32; 2],
    /// The islands that it leads from and to, if it is one-way and they differ.
    pub(super) crossing: Option<[u32; 2]>,
    /// For each end, its corner and cell when the landmarks were measured.
    pub(super) measured: [[u32; 2]; 2],
    /// By how many of their units it can make the landmarks' bounds too high.
    pub(super) overshoot: u32,
}

impl Default for Lane {
    fn default() -> Self {
        let (link, corners, next, measured) = (NONE, [NONE; 2], [NONE; 2], [[NONE; 2]; 2]);
        Self {
            link,
            footing: Footing::default(),
            corners,
            next,
            crossing: None,
            measured,
            overshoot: 0,
        }
    }
}

impl Lane {
    #[inline(always)]
    pub(super) fn is_attached(&self) -> bool {
        self.corners[0] != NONE
    }
}

#[derive(Clone, Debug)]
pub(super) struct Links {
    pub(super) given: Slab<Given, 32>,
    pub(super) lanes: Slab<Lane, 32>,
    /// Each link's owner and number.
    owned: Arc<BTreeSet<(Owner, u32)>>,
    /// Of the ground that each end can snap to. An item is twice a link's number, plus the end.
    trees: Trees,
    reaches: Root,
    /// The kinds that have occurred, in order.
    pub(super) kinds: Vec<Kind>,
    /// No lane costs less for each unit of its length on the ground.
    pub(super) least_rate: f64,
}

/// Checks the user's link, and turns its points into stored ones.
pub(super) fn stored<const D: usize>(link: &Link<D>) -> Result<Link<3>> {
    let end = |point| checked("the end", point);
    let Link { from, to, cost, one_way, kind, tag } = *link;
    if let Some(cost) = cost.filter(|cost| !(0.0..=LARGEST_COST).contains(cost)) {
        let message = format!("the cost is {cost}; it must be from 0 to {LARGEST_COST:e}");
        return Err(Error::invalid(message));
    }
    let (from, to) = ([end(from[0])?, end(from[1])?], [end(to[0])?, end(to[1])?]);
    Ok(Link { from, to, cost, one_way, kind, tag })
}

pub(super) fn all_stored<const D: usize>(links: &[Link<D>]) -> Result<Vec<Link<3>>> {
    let one = |(number, link)| stored(link).map_err(|error| error.within("link", number));
    links.iter().enumerate().map(one).collect()
}

/// Into how many gaps a link's width divides, so that no ground that an agent fits on lies between.
fn gaps_wanted(link: &Link<3>, size: AgentSize) -> f64 {
    let width = |[a, b]: [Point; 2]| plan(a).distance(plan(b));
    libm::ceil(width(link.from).max(width(link.to)) / f64::from(size.radius * 2.0).max(1.0))
}

/// On a border between kinds, an end belongs to the lower: a link beside a pond is not in it.
fn locate_end(ground: &Ground, point: Point) -> Option<Place> {
    let snap = Snap { outward: f32::INFINITY, ..Snap::near(ground.size) };
    let (place, mut homes) = (ground.locate(point, snap, |_| true)?, Vec::new());
    if ground.kinds.len() > 1 {
        ground.homes(place, |_| true, &mut homes);
    }
    let lowest = homes.into_iter().min_by_key(|&home| ground.polygon(home).kind);
    Some(Place { polygon: lowest.unwrap_or(place.polygon), ..place })
}

impl Links {
    /// Snaps links to the ground. Their stops are the first corners, in order.
    pub(super) fn attach(ground: &mut Ground, mut all: Vec<(Owner, Link<3>)>) -> Self {
        let (given, lanes, owned, trees, reaches, kinds) = Default::default();
        let mut links =
            Self { given, lanes, owned, trees, reaches, kinds, least_rate: f64::INFINITY };
        let mut corner = 0;
        all.order_stably_by_key(|link| link.0);
        for (owner, link) in all {
            for number in links.add(ground.size, owner, link) {
                if let Some(footing) = links.footing(ground, &Shapes::default(), number) {
                    links.set_down(ground, number, footing);
                    let lane = &mut links.lanes[number];
                    lane.corners = [corner, corner + 1];
                    lane.measured = [0, 1].map(|end| [lane.corners[end], footing.cells[end]]);
                    corner += 2;
                }
            }
        }
        links
    }

    /// Gives the link's lanes, which are loose.
    pub(super) fn add(&mut self, size: AgentSize, owner: Owner, link: Link<3>) -> Range<u32> {
        let count = gaps_wanted(&link, size).min(MOST_GAPS) as u32 + 1;
        let first = self.lanes.take(count as usize);
        let number = self.given.add(Given { link, owner, lanes: first..first + count });
        self.lanes.run_mut(first, count as usize).iter_mut().for_each(|lane| lane.link = number);
        Arc::make_mut(&mut self.owned).insert((owner, number));
        for (end, reach) in (2 * number..).zip(link.reaches(size)) {
            self.reaches = self.trees.insert(self.reaches, end, reach);
        }
        if let Some((Err(index), kind)) =
            link.kind.map(|kind| (self.kinds.binary_search(&kind), kind))
        {
            self.kinds.insert(index, kind);
        }
        first..first + count
    }

    /// Takes away a link whose lanes are loose.
    pub(super) fn remove(&mut self, size: AgentSize, number: u32) {
        let Given { link, owner, lanes } = self.given[number].clone();
        self.given.release(number, 1);
        self.lanes.release(lanes.start, lanes.len());
        Arc::make_mut(&mut self.owned).remove(&(owner, number));
        for (end, reach) in (2 * number..).zip(link.reaches(size)) {
            self.reaches = self.trees.remove(self.reaches, end, reach);
        }
        if self.owned.is_empty() {
            (self.kinds, self.least_rate) = (Vec::new(), f64::INFINITY);
        }
    }

    /// The numbers of an owner's links.
    pub(super) fn of(&self, owner: Owner) -> impl Iterator<Item = u32> {
        self.owned.range((owner, 0)..(owner, NONE)).map(|entry| entry.1)
    }

    /// Every link, by owner.
    pub(super) fn all(&self) -> impl ExactSizeIterator<Item = &Given> {
        self.owned.iter().map(|entry| &self.given[entry.1])
    }

    /// Adds the lanes of the links that could snap to ground within `bounds` to a list.
    pub(super) fn lanes_near(&self, bounds: Bounds, lanes: &mut Vec<u32>) {
        self.trees.touching(self.reaches, bounds, |end| {
            lanes.extend(self.given[end / 2].lanes.clone());
            true
        });
    }

    /// The same for the drops and jumps that could pass through `bounds`.
    pub(super) fn leaps_near(&self, bounds: Bounds, lanes: &mut Vec<u32>) {
        self.trees.touching(self.reaches, bounds, |end| {
            let given = &self.given[end / 2];
            lanes.extend(given.lanes.clone().filter(|_| is_leap(given.link.tag)));
            true
        });
    }

    /// Whether any stop is this near to a point, on the ground plane.
    #[inline]
    pub(super) fn has_stop_within(&self, at: Vec2, reach: f64) -> bool {
        let is_near = |lane: &Lane, end: u32| {
            lane.is_attached() && lane.footing.places[end as usize % 2].at.distance(at) < reach
        };
        self.has_lanes()
            && !self.trees.touching(
                self.reaches,
                Bounds::flat([at]).grown(reach as f32, 0.0),
                |end| {
                    !self.given[end / 2].lanes.clone().any(|lane| is_near(&self.lanes[lane], end))
                },
            )
    }

    /// Where a lane would meet the ground now. Those of a very wide link may move half way to their
    /// neighbours.
    pub(super) fn footing(&self, ground: &Ground, shapes: &Shapes, lane: u32) -> Option<Footing> {
        let Given { link, lanes, .. } = self.given.get(self.lanes[lane].link)?;
        let tries =
            libm::ceil(gaps_wanted(link, ground.size) / MOST_GAPS).clamp(1.0, MOST_TRIES) as i32;
        let places = (1..=tries).find_map(|turn| {
            let shift = (turn / 2 * if turn % 2 == 0 { 1 } else { -1 }) as f32 / tries as f32;
            let share = ((lane - lanes.start) as f32 + shift) / (lanes.len() - 1).max(1) as f32;
            let ends = [link.from, link.to]
                .map(|[a, b]| std::array::from_fn(|axis| a[axis] + (b[axis] - a[axis]) * share));
            let is_open =
                (0.0..=1.0).contains(&share) && !(is_leap(link.tag) && shapes.bars_leap(ends));
            is_open.then(|| Some([locate_end(ground, ends[0])?, locate_end(ground, ends[1])?]))?
        })?;
        let points = places.map(|place| ground.point(place));
        let cells = places.map(|place| ground.polygon(place.polygon).cell);
        let places = places.map(|place| ground.settle(place, |depth| depth > 0.0));
        Some(Footing { places, points, cells, cost: link.cost_between(points) })
    }

    /// Enters a lane's stops in the lists of their polygons.
    pub(super) fn set_down(&mut self, ground: &mut Ground, number: u32, footing: Footing) {
        let ([from, to], lane) = (footing.places, &mut self.lanes[number]);
        lane.footing = footing;
        for (end, place) in footing.places.into_iter().enumerate() {
            let first = &mut ground.polygons[place.polygon].first_stop;
            lane.next[end] = std::mem::replace(first, 2 * number + end as u32);
        }
        self.least_rate = self.least_rate.min(footing.cost / from.at.distance(to.at));
    }

    /// Takes a stop off the list of its polygon, and tells whether that is still there.
    pub(super) fn pick_up(&mut self, ground: &mut Ground, stop: u32) -> bool {
        let (polygon, after) = (self.place(stop).polygon, self.next(stop));
        if ground.polygon(polygon).first_stop == stop {
            ground.polygons[polygon].first_stop = after;
            return true;
        }
        let before = self.stops_in(ground, polygon).find(|&other| self.next(other) == stop);
        before.map(|before| self.lanes[before / 2].next[before as usize % 2] = after).is_some()
    }

    #[inline(always)]
    pub(super) fn has_lanes(&self) -> bool {
        !self.reaches.is_empty()
    }

    /// The ends of the lanes that are not loose.
    pub(super) fn stops(&self) -> impl Iterator<Item = u32> {
        (0..2 * self.lanes.len()).filter(|&stop| self.lane(stop).is_attached())
    }

    #[inline(always)]
    pub(super) fn lane(&self, stop: u32) -> &Lane {
        &self.lanes[stop / 2]
    }

    #[inline(always)]
    fn next(&self, stop: u32) -> u32 {
        self.lane(stop).next[stop as usize % 2]
    }

    #[inline(always)]
    pub(super) fn place(&self, stop: u32) -> Place {
        self.lane(stop).footing.places[stop as usize % 2]
    }

    #[inline(always)]
    pub(super) fn corner(&self, stop: u32) -> u32 {
        self.lane(stop).corners[stop as usize % 2]
    }

    #[inline(always)]
    pub(super) fn cost(&self, stop: u32) -> f64 {
        self.lane(stop).footing.cost
    }

    pub(super) fn link(&self, stop: u32) -> &Link<3> {
        &self.given[self.lane(stop).link].link
    }

    /// What multiplies the cost of going from a stop to the lane's other end, if that is allowed.
    pub(super) fn price(&self, stop: u32, prices: &Prices) -> Option<f64> {
        let link = self.link(stop);
        let price = link.kind.map_or(1.0, |kind| prices.of(kind));
        (price < f64::INFINITY && !(link.one_way && stop % 2 == 1)).then_some(price)
    }

    #[inline(always)]
    pub(super) fn stops_in(
        &self,
        ground: &Ground,
        polygon: u32,
    ) -> impl Iterator<Item = u32> + use<'_> {
        let some = |stop: u32| Some(stop).filter(|&stop| stop != NONE);
        successors(some(ground.polygon(polygon).first_stop), move |&stop| some(self.next(stop)))
    }

    pub(super) fn bytes(&self) -> usize {
        let owned = self.owned.len() * size_of::<(Owner, u32)>();
        self.given.bytes() + self.lanes.bytes() + self.trees.bytes() + owned
    }
}

impl Link<3> {
    pub(super) fn cost_between(&self, [from, to]: [Point; 2]) -> f64 {
        self.cost.map_or_else(|| distance(from, to), f64::from)
    }

    /// From stored points to the user's.
    pub(super) fn outward<const D: usize>(&self) -> Link<D> {
        self.with_points(outward)
    }

    pub(super) fn note_in(&self, fingerprint: &mut Fingerprint) {
        for &[x, y, height] in self.from.iter().chain(&self.to) {
            fingerprint.note_point([x, y]);
            fingerprint.note_point([height, self.cost.unwrap_or(-1.0)]);
        }
        fingerprint.note(self.kind.map_or(256, u64::from) << 1 | u64::from(self.one_way));
        fingerprint.note(self.tag);
    }

    /// For each end, the box in which it may snap. The first of a drop or a jump holds its whole way.
    pub(super) fn reaches(&self, size: AgentSize) -> [Bounds; 2] {
        let snap = Snap::near(size);
        let [from, to] = [self.from, self.to]
            .map(|end| Bounds::around(end).grown(snap.sideways, snap.down.max(size.step)));
        [if is_leap(self.tag) { from.join(to) } else { from }, to]
    }
}
