//! A path query on a graph, from its ends to its answer.

mod further;
mod writing;

use super::{
    End, Graph, GraphPath, LinkId, WaypointId,
    edits::NO_NODE,
    index::Shortcut,
    join::{Direct, Heading, Ramp},
    network::{Edges, Engine, Exits, Prices},
};
use crate::{
    Change, Error, ErrorKind, Filter, Result, Sight, Status, batch::answer_all,
    geometry::coordinates::distance, search::after_restarts, sort::Sort,
};
use further::Further;

/// Who is walking, and what they can see.
#[derive(Clone, Copy)]
pub struct GraphQuery<'a, const D: usize> {
    /// The unit's own prices for kinds of link.
    pub filter: &'a Filter,
    /// With this, a position is joined only to what it can walk straight to. Without it, the graph
    /// knows of no walls.
    pub sight: Option<&'a dyn Sight<D>>,
}

impl<const D: usize> Default for GraphQuery<'_, D> {
    fn default() -> Self {
        Self { filter: Filter::NONE, sight: None }
    }
}

impl<const D: usize> GraphQuery<'_, D> {
    #[inline(always)]
    pub(super) fn sees(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.sight.is_none_or(|sight| from == to || sight.is_clear(from, to))
    }

    /// Whether whatever is in sight can be walked to, however far it lies from the links.
    pub(super) fn may_roam(&self) -> bool {
        self.sight.is_some_and(Sight::knows_all_walls)
    }
}

impl<const D: usize> Graph<D> {
    /// The cheapest path, or a partial one to the reachable point nearest the goal.
    /// [`GraphSearch`] offers more.
    pub fn find_path(
        &self,
        from: impl Into<End<D>>,
        to: impl Into<End<D>>,
    ) -> Result<GraphPath<D>> {
        let mut search = GraphSearch::new();
        search.find_path(self, from, to, &GraphQuery::default())?;
        Ok(search.path)
    }

    /// Finds many paths on all cores, and gives them in the order asked.
    pub fn find_paths<E: Into<End<D>> + Copy + Sync>(
        &self,
        ends: &[(E, E)],
        query: &GraphQuery<D>,
    ) -> Vec<Result<GraphPath<D>>> {
        answer_all(ends, |search: &mut GraphSearch<D>, &(from, to)| {
            search.find_path(self, from, to, query).cloned()
        })
    }
}

/// Reusable memory for path queries, and a query in progress. Once warm, it allocates nothing.
#[derive(Clone, Debug, Default)]
pub struct GraphSearch<const D: usize> {
    filter: Filter,
    prices: Prices,
    /// The ways onto the graph from the start, and off it to the goals.
    on: Vec<Ramp<D>>,
    off: Vec<Ramp<D>>,
    /// The start, and the goal that is nearest to it in a straight line.
    ends: Option<[[f32; D]; 2]>,
    /// Those two are off the graph and see each other, which will do if the graph does not.
    sees_goal: bool,
    has_sight: bool,
    further: Further<D>,
    /// The ways off to the nearest point that can be reached, once the goals have proved not to be.
    short: Vec<Ramp<D>>,
    direct: Option<Direct<D>>,
    restarts: u32,
    /// The nodes that those ways lead to and from, with their costs.
    starts: Vec<(u32, f64)>,
    exits: Vec<(u32, f64)>,
    shortcut: Shortcut,
    /// Nobody will read the path's points, or any path that is partial.
    is_for_cost: bool,
    engine: Engine,
    /// What the estimates in the queue rest on: the network's overshoot and least rate.
    bounds: [f64; 2],
    /// The kinds that have been priced.
    kinds: [u64; 4],
    nodes: Vec<u32>,
    path: GraphPath<D>,
}

impl<const D: usize> GraphSearch<D> {
    /// Empty memory, which grows with what the searches touch.
    pub fn new() -> Self {
        Self::default()
    }

    /// The cheapest path, or a partial one to the reachable point nearest the goal. Fails if the
    /// start is in a wall, or the graph has no enabled waypoint.
    pub fn find_path(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        to: impl Into<End<D>>,
        query: &GraphQuery<D>,
    ) -> Result<&GraphPath<D>> {
        self.find_nearest(graph, from, &[to.into()], query)
    }

    /// The path to the goal that is cheapest to reach. If none can be reached, the path is partial,
    /// towards the goal that is nearest in a straight line.
    pub fn find_nearest(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        goals: &[impl Into<End<D>> + Copy],
        query: &GraphQuery<D>,
    ) -> Result<&GraphPath<D>> {
        self.begin_nearest(graph, from, goals, query)?;
        self.resume_with(graph, u64::MAX, query)
    }

    /// The cost of the cheapest path, or infinity if there is none. It fails as
    /// [`find_path`](Self::find_path) does, and ends any search in progress.
    pub fn distance(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        to: impl Into<End<D>>,
        query: &GraphQuery<D>,
    ) -> Result<f64> {
        self.is_for_cost = true;
        let found = self.find_path(graph, from, to, query);
        let cost = found
            .map(|path| if path.status == Status::Complete { path.cost } else { f64::INFINITY });
        (self.is_for_cost, self.ends) = (false, None);
        cost
    }

    /// The last answer.
    pub fn path(&self) -> &GraphPath<D> {
        &self.path
    }

    /// Sets up [`find_path`](Self::find_path), to be run by [`resume`](Self::resume).
    pub fn begin(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        to: impl Into<End<D>>,
        query: &GraphQuery<D>,
    ) -> Result<()> {
        self.begin_nearest(graph, from, &[to.into()], query)
    }

    /// Sets up [`find_nearest`](Self::find_nearest), to be run by [`resume`](Self::resume).
    pub fn begin_nearest(
        &mut self,
        graph: &Graph<D>,
        from: impl Into<End<D>>,
        goals: &[impl Into<End<D>> + Copy],
        query: &GraphQuery<D>,
    ) -> Result<()> {
        (self.ends, self.restarts, self.has_sight) = (None, 0, query.sight.is_some());
        self.on.clear();
        self.off.clear();
        let (start, starts_on_waypoint) =
            graph.add_ramps(from.into(), Heading::On, query, &mut self.on)?;
        self.further.reset(Some(start).filter(|_| !starts_on_waypoint));
        let mut closest: Option<([f32; D], bool)> = None;
        for &goal in goals {
            let known = self.off.len();
            let goal = graph.add_ramps(goal.into(), Heading::Off, query, &mut self.off)?;
            // One with no ramp sees no waypoint at all.
            if !goal.1 && self.off.len() > known {
                self.further.goals.push(goal.0);
            }
            closest = closest
                .filter(|closest| distance(start, closest.0) <= distance(start, goal.0))
                .or(Some(goal));
        }
        let (goal, ends_on_waypoint) = closest.ok_or_else(no_goal)?;
        self.sees_goal = query.may_roam()
            && !(starts_on_waypoint && ends_on_waypoint)
            && query.sees(start, goal);
        if self.on.is_empty() && query.sight.is_none_or(|sight| !sight.is_clear(start, start)) {
            let cause =
                if self.has_sight { "is in a wall" } else { "has no enabled waypoint to walk to" };
            return Err(Error::new(ErrorKind::Blocked, format!("the start {start:?} {cause}")));
        }
        self.ends = Some([start, goal]);
        self.filter.copy_from(query.filter);
        self.prices.set(graph, &self.filter);
        self.off.order_by_key(Ramp::landing);
        self.further.near_ramps = [self.on.len(), self.off.len()];
        self.direct = graph.cheapest_direct(&self.on, &self.off, query, &self.prices);
        self.restart(graph, goal);
        Ok(())
    }

    /// Searches on through at most `steps` waypoints. The path does not depend on how the steps are
    /// shared out. If an edit has touched the search, it starts again, with twice the steps each
    /// further time. But if prices changed, or where its ends join the graph, it fails with
    /// [`ErrorKind::Stale`].
    ///
    /// If the query had a sight, use [`resume_with`](Self::resume_with).
    pub fn resume(&mut self, graph: &Graph<D>, steps: u64) -> Result<&GraphPath<D>> {
        self.resume_with(graph, steps, &GraphQuery::default())
    }

    /// [`resume`](Self::resume) with the query that the search began with, whose sight a search
    /// cannot keep. If the waypoints near the ends give no way, it tries all that they can see.
    pub fn resume_with(
        &mut self,
        graph: &Graph<D>,
        steps: u64,
        query: &GraphQuery<D>,
    ) -> Result<&GraphPath<D>> {
        let [start, goal] = self.ends.ok_or_else(no_goal)?;
        if self.path.version != graph.version() || self.shortcut.has_lost_guide(graph) {
            self.catch_up(graph, goal)?;
        }
        let mut budget = after_restarts(steps, self.restarts);
        while self.path.status == Status::OutOfBudget {
            let mut exits = Exits::new(
                &graph.network,
                &self.prices,
                &self.exits,
                self.short.first().map_or(goal, |ramp| ramp.position),
            );
            let mut edges = Edges { network: &graph.network, prices: &self.prices };
            let guided = self.shortcut.guided(graph, &exits);
            let has_ended =
                guided.map(|mut goal| self.engine.run(&mut edges, &mut goal, &mut budget));
            if !has_ended.unwrap_or_else(|| self.engine.run(&mut edges, &mut exits, &mut budget)) {
                break;
            }
            let direct = if self.short.is_empty() { self.direct } else { self.direct_short(graph) };
            if self.engine.arrival().is_some() || direct.is_some() {
                self.write_path(graph, start, direct);
            } else if self.may_look_further(query) {
                if !self.look_further(graph, query, &mut budget) {
                    break;
                }
                self.restart(graph, goal);
            } else if self.sees_goal
                || self.is_for_cost
                || !self.short.is_empty()
                || !self.head_for_nearest(graph, start, goal)
            {
                let end = if self.sees_goal { goal } else { start };
                self.write_path(
                    graph,
                    start,
                    Some(Direct { cost: 0.0, link: None, points: [end; 3] }),
                );
                self.path.status = if end == goal { Status::Complete } else { Status::Partial };
            }
        }
        Ok(&self.path)
    }

    /// Whether no edit has touched what a suspended search has explored, so that it can go on, or
    /// the path of one that has ended.
    pub fn is_current(&self, graph: &Graph<D>) -> bool {
        if self.path.status != Status::OutOfBudget {
            return graph.is_current(&self.path);
        }
        // A waypoint's first link gives it other landmark distances, which matters for a goal.
        let is_exit = |node| self.exits.binary_search_by_key(&node, |exit| exit.0).is_ok();
        let is_elsewhere = |(change, nodes): (&Change, &[u32; 2])| {
            !nodes.contains(&NO_NODE)
                && nodes.iter().all(|&node| self.engine.nodes.get(node).is_none() && !is_exit(node))
                // The way to the nearest point rests on a search that is no longer at hand.
                && self.short.is_empty()
                && !self.shortcut.minds(graph, change)
                && !(change.opens && self.kinds != graph.terrain.in_use_bits())
        };
        self.bounds == [graph.network.overshoot, graph.network.least_rate]
            && graph
                .journal
                .entries_since(self.path.version)
                .is_some_and(|mut all| all.all(is_elsewhere))
            && self.has_same_ramps(graph)
            && !self.shortcut.has_lost_guide(graph)
    }

    fn has_same_ramps(&self, graph: &Graph<D>) -> bool {
        let ramps = || self.on.iter().chain(&self.off);
        let (waypoints, links) =
            (ramps().map(|ramp| ramp.waypoint), ramps().filter_map(Ramp::link));
        graph.is_unchanged_since(self.path.version, waypoints, links)
    }

    #[cold]
    fn catch_up(&mut self, graph: &Graph<D>, goal: [f32; D]) -> Result<()> {
        let is_suspended = self.path.status == Status::OutOfBudget;
        if is_suspended && self.is_current(graph) {
            self.path.version = graph.version();
            return Ok(());
        }
        self.forget_further_ramps();
        let is_another = self.path.version != graph.version()
            && self.path.version.count >= graph.version().count;
        if is_another || !self.has_same_ramps(graph) {
            return Err(Error::new(
                ErrorKind::Stale,
                "the graph has changed under the search; begin it again",
            ));
        }
        self.prices.set(graph, &self.filter);
        self.restarts += u32::from(is_suspended);
        self.restart(graph, goal);
        Ok(())
    }

    fn restart(&mut self, graph: &Graph<D>, goal: [f32; D]) {
        self.path.clear();
        self.short.clear();
        (self.path.version, self.kinds) = (graph.version(), graph.terrain.in_use_bits());
        self.bounds = [graph.network.overshoot, graph.network.least_rate];
        self.launch(graph, goal, self.direct);
    }

    fn launch(&mut self, graph: &Graph<D>, center: [f32; D], direct: Option<Direct<D>>) {
        let off = if self.short.is_empty() { &self.off } else { &self.short };
        self.exits.clear();
        self.exits.extend(off.iter().map(|ramp| graph.weigh(ramp, &self.prices)));
        self.exits.order_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.exits.dedup_by_key(|exit| exit.0);
        self.starts.clear();
        self.starts.extend(self.on.iter().map(|ramp| graph.weigh(ramp, &self.prices)));
        let limit = direct.map_or(f64::INFINITY, |direct| direct.cost);
        let limit = self.consult_index(graph, center, limit);
        if self.path.status == Status::OutOfBudget {
            let exits = Exits::new(&graph.network, &self.prices, &self.exits, center);
            exits.launch(&mut self.engine, self.starts.iter().copied(), limit);
        }
    }

    /// Writes the indexed path if it holds and is the cheapest. Otherwise it gives the limit for
    /// the search: 0 if that would find nothing below `limit`.
    fn consult_index(&mut self, graph: &Graph<D>, goal: [f32; D], limit: f64) -> f64 {
        let start = self.ends.map_or(goal, |ends| ends[0]);
        let (seeds, nodes) =
            ([&self.starts[..], &self.exits], (&mut self.nodes, !self.is_for_cost));
        let Some(answer) =
            self.shortcut.look_up((graph, &self.prices), seeds, distance(start, goal), nodes)
        else {
            return limit;
        };
        if answer.is_sure && answer.cost >= limit {
            // A partial path is chosen among all that the search reaches.
            return if limit.is_finite() || self.is_for_cost { 0.0 } else { limit };
        }
        if answer.is_sure && self.is_for_cost {
            (self.path.status, self.path.cost) = (Status::Complete, answer.cost);
            return limit;
        }
        let cost = self.write_nodes(graph, start).filter(|&cost| cost < limit);
        let holds = cost.is_some_and(|cost| answer.is_met_by(cost));
        if holds && answer.is_sure {
            return limit;
        }
        let ends = [(&self.starts, start), (&self.exits, goal)];
        let [from, to] =
            ends.map(|(seeds, center)| Exits::new(&graph.network, &self.prices, seeds, center));
        let has_gains =
            self.shortcut.has_gains((graph, &self.prices), [&from, &to], cost.unwrap_or(limit));
        if has_gains || !holds || Shortcut::is_off_index(graph, &self.starts) {
            self.path.clear();
            self.shortcut.ready_guide(graph, &self.exits);
        }
        limit
    }

    /// After a search that has reached all it can, starts one for the point nearest the goal.
    /// Tells whether any is nearer than the start.
    fn head_for_nearest(&mut self, graph: &Graph<D>, start: [f32; D], goal: [f32; D]) -> bool {
        let query = GraphQuery { filter: &self.filter, sight: None };
        let is_reached =
            |id: WaypointId| self.engine.nodes.get(graph.store.waypoints[id].node).is_some();
        let is_walked = |id: LinkId, _| {
            let link = &graph.store.links[id].link;
            let is_ahead = |ramp: &Ramp<D>| {
                ramp.beside.is_some_and(|own| graph.leads(own, graph.project(goal, id)))
            };
            graph.is_walkable(link, &query)
                && (is_reached(link.from) || (is_reached(link.to) && self.on.iter().any(is_ahead)))
        };
        let waypoint = graph
            .near_waypoints
            .nearest(goal, distance(start, goal) as f32, |id, _| is_reached(id));
        let ramp =
            waypoint.map(|id| Ramp::straight(graph.store.waypoints[id].waypoint.position, id));
        let gap = distance(ramp.map_or(start, |ramp| ramp.position), goal);
        let point =
            graph.near_links.nearest(goal, gap as f32, is_walked).map(|id| graph.project(goal, id));
        match point.filter(|point| distance(point.position, goal) < gap) {
            Some(point) => {
                graph.add_ramps_along(point.position, point, Heading::Off, &query, &mut self.short)
            }
            None => self.short.extend(ramp),
        }
        let Some(center) = self.short.first().map(|ramp| ramp.position) else { return false };
        self.launch(graph, center, self.direct_short(graph));
        true
    }

    /// The query's sight is no longer at hand, so with one the way keeps to the link.
    fn direct_short(&self, graph: &Graph<D>) -> Option<Direct<D>> {
        let query =
            GraphQuery { filter: &self.filter, sight: self.has_sight.then_some(&|_, _| false) };
        graph.cheapest_direct(&self.on, &self.short, &query, &self.prices)
    }
}

fn no_goal() -> Error {
    Error::invalid("the search has no goal")
}
