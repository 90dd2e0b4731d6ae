//! Builds hubs on the sight lines of one size of agent, as if all ground had the lowest price.
//!
//! A node is a corner. A link's stop is two: its corner, where one walks up and takes off, and a
//! [`landing`], from which one walks on.

use super::pockets::Pockets;
use crate::{
    Filter, Result,
    filter::checked_cost,
    index::{
        Hubs, Job, Sides, Sparse, Stop,
        trial::{Dice, PATIENCE, TRIALS},
    },
    navmesh::{
        NavMesh,
        corners::{Corner, Role},
        graph::Line,
        ground::{NONE, Place},
        prices::Prices,
        route::Trip,
        router::Router,
        sweep::{Open, Sweep},
        walkable::Walkable,
    },
};
use serde::{Deserialize, Serialize};

/// The most that a mesh holds, height detail aside.
pub(super) const BYTES_A_POLYGON: usize = 500;
/// The steps that a build may take: so many a polygon, within these bounds.
const STEPS_A_POLYGON: u64 = 270_000;
const STEPS_IN_ALL: [u64; 2] = [550_000_000, 5_000_000_000];
/// Beyond a few steps, it must be able to repay them in so many queries.
const FEW_STEPS: u64 = 250_000_000;
const QUERIES: u64 = 200_000;
/// The steps that a sweep takes to cross a polygon, and a search to expand a corner.
const STEPS_A_CROSSING: u64 = 15;
const STEPS_AN_EXPANSION: u64 = 90;
/// A look-up takes about this many steps at least, for each sight line of each corner that the start
/// sees. Where searches take fewer, as on open ground, no index is tried.
const STEPS_A_LINE: f64 = 6.0;
/// A trial's search is cut off here.
const MOST_EXPANDED: u64 = 2000;

/// The order and types of these fields are part of the save format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::navmesh) struct Survey {
    /// The lowest price of the ground.
    pub price: f64,
    pub hubs: Hubs,
    #[serde(skip)]
    pub pockets: Pockets,
}

/// The node from which one walks on after landing at a stop.
#[inline(always)]
pub(in crate::navmesh) fn landing(walkable: &Walkable, stop: u32) -> u32 {
    walkable.graph.corners.len() + stop
}

fn node_count(walkable: &Walkable) -> usize {
    landing(walkable, 2 * walkable.links.lanes.len()) as usize
}

impl Survey {
    pub(super) fn new<const D: usize>(
        base: &NavMesh<D>,
        size: usize,
        job: &mut Job,
    ) -> std::result::Result<Self, Stop> {
        let (walkable, sizes_left) = (&*base.walkables[size], base.walkables.len() - size);
        let steps = STEPS_A_POLYGON * u64::from(walkable.ground.count);
        job.begin(1.0 / sizes_left as f64, steps.clamp(STEPS_IN_ALL[0], STEPS_IN_ALL[1]));
        let mut router = Router::default();
        router.prices.set(walkable, &base.terrain, Filter::NONE);
        router.prices.flatten();
        let (searches, degree) =
            (searches(walkable, &mut router), degree(walkable, &router.prices));
        let gain =
            |search: &Search| search.graph as f64 - STEPS_A_LINE * degree * search.seeds as f64;
        if searches.iter().map(gain).sum::<f64>() <= 0.0 {
            return Err(Stop::TooDear);
        }
        let spared =
            searches.iter().map(|search| search.graph).sum::<u64>() / searches.len() as u64;
        job.steps = job.steps.min(FEW_STEPS.max(QUERIES * spared));
        let sides = if walkable.links.has_lanes() { Sides::Two } else { Sides::One };
        let edges = edges(walkable, &router.prices, job)?;
        let graph = Sparse::new(node_count(walkable), sides).with_edges(edges);
        let pockets = Pockets::new(walkable);
        job.hold(pockets.bytes())?;
        // Each size has its share of the memory.
        let spared = job.bytes - job.bytes / sizes_left;
        job.hold(spared)?;
        let hubs = Hubs::new(graph, job);
        job.bytes += spared;
        let survey = Self { price: router.prices.least, hubs: hubs?, pockets };
        let saved = |search: &Search| {
            let looked_up = survey.look_up(walkable, &mut router, search.ends);
            (search.graph.min(PATIENCE * looked_up) + search.sweeps) as i64 - looked_up as i64
        };
        let pays = searches.iter().map(saved).sum::<i64>() > 0;
        if pays { Ok(survey) } else { Err(Stop::TooDear) }
    }

    /// Checks one that was loaded: each edge must lead between nodes that a path can pass.
    pub(super) fn restore(self, walkable: &Walkable) -> Result<Self> {
        let is_used = |node: u32| match node.checked_sub(landing(walkable, 0)) {
            Some(stop) => walkable.links.lane(stop).is_attached(),
            None => walkable.graph.corner(node).edge != NONE,
        };
        checked_cost(0, self.price as f32)?;
        let hubs = self.hubs.restore(node_count(walkable), |ends| ends.into_iter().all(is_used))?;
        Ok(Self { hubs, pockets: Pockets::new(walkable), ..self })
    }

    /// The steps that a look-up takes.
    fn look_up(&self, walkable: &Walkable, router: &mut Router, [start, goal]: [Place; 2]) -> u64 {
        let swept = router.swept();
        router.look_up(walkable, self, start, walkable.ground.point(goal), Some(goal));
        router.take_lookup_work() + STEPS_A_CROSSING * (router.swept() - swept)
    }
}

/// What one query takes with no index.
struct Search {
    ends: [Place; 2],
    /// The corners that the start sees.
    seeds: u64,
    /// The steps among the corners, which an index spares, and those of looking round.
    graph: u64,
    sweeps: u64,
}

/// Polygons whose numbers are near lie near each other, so these are of all lengths.
fn searches(walkable: &Walkable, router: &mut Router) -> Vec<Search> {
    let (ground, mut dice) = (&walkable.ground, Dice::default());
    let polygons: Vec<u32> = ground.numbers().collect();
    let middle = |polygon: u32| {
        let [a, b, c] = [0, 1, 2].map(|side| ground.sides(polygon)[side].at());
        Place { at: a.lerp(b, 0.5).lerp(c, 0.3), polygon }
    };
    let search = |_| {
        let (from, reach) = (dice.below(polygons.len()), dice.reach(polygons.len()));
        let to = from.saturating_add_signed(dice.offset(reach)).min(polygons.len() - 1);
        let [start, goal] = [from, to].map(|place| middle(polygons[place]));
        let (swept, mut left) = (router.swept(), MOST_EXPANDED);
        router.begin(walkable, start, ground.point(goal), Some(goal));
        router.resume(walkable, &mut left);
        let (seeds, sweeps) = (router.seed_count(), STEPS_A_CROSSING * (router.swept() - swept));
        let graph = STEPS_AN_EXPANSION * (MOST_EXPANDED - left + seeds / 3);
        Search { ends: [start, goal], seeds, graph, sweeps }
    };
    (0..TRIALS.min(polygons.len())).map(search).collect()
}

fn corners(walkable: &Walkable) -> impl Iterator<Item = (&Corner, u32)> {
    walkable.graph.corners.iter().zip(0..).filter(|(corner, _)| corner.edge != NONE)
}

/// The mean number of a corner's sight lines, from a sample.
fn degree(walkable: &Walkable, prices: &Prices) -> f64 {
    let (mut sweep, mut lines, mut count) = (Sweep::default(), 0_u32, 0);
    for (corner, _) in corners(walkable).step_by(walkable.graph.corners.len() as usize / TRIALS + 1)
    {
        visit_lines(walkable, prices, corner, &mut sweep, &mut |_| lines += 1);
        count += 1;
    }
    f64::from(lines) / f64::from(count.max(1))
}

/// Calls `visit` with the far corner of each sight line.
fn visit_lines(
    walkable: &Walkable,
    prices: &Prices,
    corner: &Corner,
    sweep: &mut Sweep,
    visit: &mut dyn FnMut(u32),
) {
    for side in 0..corner.sides() {
        if let Some(lines) = walkable.graph.side(corner, side) {
            lines.iter().for_each(|&line| visit(Line(line).corner()));
        } else {
            let trip = Trip { walkable, prices, start: corner.at, goal: corner.at };
            let eye = walkable.eye(corner.at, corner.window(side));
            let homes = corner.homes(&walkable.ground, &walkable.links);
            trip.tangents(sweep, eye, homes, &mut Open, |to, _, _| visit(to));
        }
    }
}

fn edges(
    walkable: &Walkable,
    prices: &Prices,
    job: &mut Job,
) -> std::result::Result<Vec<([u32; 2], f64)>, Stop> {
    let Walkable { links, graph, .. } = walkable;
    let (mut edges, mut sweep) = (Vec::new(), Sweep::default());
    for (corner, own) in corners(walkable) {
        let (count, swept) = (edges.len(), sweep.crossed);
        let from = if corner.role == Role::Stop { landing(walkable, corner.edge) } else { own };
        visit_lines(walkable, prices, corner, &mut sweep, &mut |to| {
            edges.push(([from, to], corner.at.distance(graph.corner(to).at) * prices.least));
        });
        // Contraction will take at least this long over the corner, which bounds the edges kept.
        let degree = (edges.len() - count) as u64;
        job.afford(STEPS_A_CROSSING * (sweep.crossed - swept) + degree * (degree + 200))?;
        job.report(0.0)?;
    }
    for stop in links.stops() {
        let ends = [links.corner(stop), landing(walkable, stop ^ 1)];
        edges.extend(links.price(stop, prices).map(|price| (ends, price * links.cost(stop))));
    }
    Ok(edges)
}
