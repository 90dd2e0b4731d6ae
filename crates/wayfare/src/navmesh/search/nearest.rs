//! The cheapest of several goals: each is searched for in turn, unless it cannot beat the best.

use super::{NavSearch, Request, snap_for};
use crate::{
    Error, Result, Status, Version,
    geometry::coordinates::{checked, distance, inward},
    navmesh::{NavMesh, NavPath, NavQuery, ground::plan},
    search::after_restarts,
    sort::Sort,
};
use std::mem::swap;

#[derive(Clone, Debug, Default)]
pub(super) struct Rivals<const D: usize> {
    /// Nearest first. Empty in a search for one goal.
    pub(super) goals: Vec<[f32; D]>,
    /// The one being searched for, or past the last once the search has ended.
    turn: usize,
    /// Of the mesh on which the first was begun, and how often that has changed since.
    version: Option<Version>,
    restarts: u32,
    best: NavPath<D>,
}

impl<const D: usize> Rivals<D> {
    /// What a path to the present goal must beat.
    pub(super) fn ceiling(&self) -> f64 {
        let is_set = !self.goals.is_empty() && self.turn > 0;
        if is_set && self.best.status == Status::Complete { self.best.cost } else { f64::INFINITY }
    }
}

impl<const D: usize> NavSearch<D> {
    /// The path to the goal that is cheapest to reach. If none can be reached, the path is partial,
    /// towards the goal that is nearest in a straight line.
    pub fn find_nearest(
        &mut self,
        mesh: &NavMesh<D>,
        from: impl Into<[f32; D]>,
        goals: &[impl Into<[f32; D]> + Copy],
        query: &NavQuery,
    ) -> Result<&NavPath<D>> {
        self.begin_nearest(mesh, from, goals, query)?;
        self.resume(mesh, u64::MAX)
    }

    /// Sets up [`find_nearest`](Self::find_nearest), to be run by [`resume`](Self::resume). Any
    /// edit makes such a search start again.
    pub fn begin_nearest(
        &mut self,
        mesh: &NavMesh<D>,
        from: impl Into<[f32; D]>,
        goals: &[impl Into<[f32; D]> + Copy],
        query: &NavQuery,
    ) -> Result<()> {
        let mut list = std::mem::take(&mut self.rivals.goals);
        list.clear();
        list.extend(goals.iter().map(|&goal| goal.into()));
        self.enter(mesh, from.into(), list, query)
    }

    fn enter(
        &mut self,
        mesh: &NavMesh<D>,
        from: [f32; D],
        mut goals: Vec<[f32; D]>,
        query: &NavQuery,
    ) -> Result<()> {
        self.request = None;
        goals.iter().try_for_each(|&goal| checked("a goal", goal).map(drop))?;
        goals.order_by_key(|&goal| (distance(from, goal).to_bits(), goal.map(f32::to_bits)));
        let first = *goals.first().ok_or_else(|| Error::invalid("the search has no goal"))?;
        self.begin(mesh, from, first, query)?;
        let rivals = &mut self.rivals;
        (rivals.goals, rivals.turn, rivals.restarts) = (goals, 0, 0);
        rivals.version = Some(mesh.version());
        Ok(())
    }

    pub(super) fn resume_nearest(
        &mut self,
        mesh: &NavMesh<D>,
        request: Request<D>,
        steps: u64,
    ) -> Result<()> {
        if self.rivals.version != Some(mesh.version()) {
            self.rivals.restarts += u32::from(self.path.status == Status::OutOfBudget);
            self.rivals.turn = 0;
            self.restart(mesh, Request { to: self.rivals.goals[0], ..request })?;
            self.rivals.version = Some(mesh.version());
        }
        let last = self.expanded.saturating_add(after_restarts(steps, self.rivals.restarts));
        while self.rivals.turn < self.rivals.goals.len() {
            self.advance(mesh, request.query, last - self.expanded)?;
            let NavPath { status, cost, .. } = self.path;
            if status == Status::OutOfBudget {
                break;
            }
            if self.rivals.turn == 0 || status == Status::Complete && cost < self.rivals.ceiling() {
                swap(&mut self.path, &mut self.rivals.best);
            }
            match self.next_rival(mesh, request)? {
                Some(to) => self.restart(mesh, Request { to, ..request })?,
                None => swap(&mut self.path, &mut self.rivals.best),
            }
        }
        Ok(())
    }

    fn next_rival(&mut self, mesh: &NavMesh<D>, request: Request<D>) -> Result<Option<[f32; D]>> {
        let snap =
            f64::from(snap_for(mesh.walkable(request.query.size)?, &request.query)?.sideways);
        let (rate, rivals) = (self.least_rate(mesh, request.query), &mut self.rivals);
        let start = plan(inward(rivals.best.points[0]));
        loop {
            rivals.turn += 1;
            let Some(&goal) = rivals.goals.get(rivals.turn) else { return Ok(None) };
            if (start.distance(plan(inward(goal))) - snap).max(0.0) * rate < rivals.ceiling() {
                return Ok(Some(goal));
            }
        }
    }
}
