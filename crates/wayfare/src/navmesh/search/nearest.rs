//! The cheapest of several goals: each is searched for in turn, unless it cannot beat the best.

use super::{NavSearch, Request, snap_for};
use crate::{
    Error, Result, Status, Version,
    geometry::coordinates::{checked, distance, inward},
    navmesh::{NavMesh, NavPath, NavQuery, ground::plan},
    search::after_restarts,
    sort::Sort,
};
use std::mem::{replace, swap};

#[derive(Clone, Debug, Default)]
pub(super) struct Rivals<const D: usize> {
    /// Nearest first. Empty in a search for one goal.
    pub(super) goals: Vec<[f32; D]>,
    /// The one being searched for, or past the last once the search has ended.
    turn: usize,
    has_begun_turn: bool,
    /// Of the mesh on which the first was begun, and how often that has changed since.
    pub(super) version: Version,
    restarts: u32,
    best: NavPath<D>,
}

impl<const D: usize> Rivals<D> {
    /// What a path to the present goal must beat, unless that is the first.
    pub(super) fn ceiling(&self) -> Option<f64> {
        let is_complete = self.best.status == Status::Complete;
        let cost = if is_complete { self.best.cost } else { f64::INFINITY };
        (!self.goals.is_empty() && self.turn > 0).then_some(cost)
    }

    fn is_beaten_by(&self, cost: f64) -> bool {
        self.ceiling().is_none_or(|ceiling| cost < ceiling)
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
        let begun = self.begin(mesh, from, first, query);
        let rivals = &mut self.rivals;
        (rivals.goals, rivals.turn, rivals.restarts) = (goals, 0, 0);
        (rivals.version, rivals.has_begun_turn) = (mesh.version(), begun.is_ok());
        begun
    }

    pub(super) fn resume_nearest(
        &mut self,
        mesh: &NavMesh<D>,
        request: Request<D>,
        steps: u64,
    ) -> Result<()> {
        if replace(&mut self.rivals.version, mesh.version()) != mesh.version() {
            self.rivals.restarts += u32::from(self.path.status == Status::OutOfBudget);
            (self.rivals.turn, self.rivals.has_begun_turn) = (0, false);
        }
        let last = self.expanded.saturating_add(after_restarts(steps, self.rivals.restarts));
        while let Some(&to) = self.rivals.goals.get(self.rivals.turn) {
            if !self.rivals.has_begun_turn {
                if self.expanded == last {
                    self.clear_path();
                    break;
                }
                self.restart(mesh, Request { to, ..request })?;
                (self.expanded, self.rivals.has_begun_turn) = (self.expanded + 1, true);
            }
            self.advance(mesh, request.query, last - self.expanded)?;
            if self.path.status == Status::OutOfBudget {
                break;
            }
            self.end_turn(mesh, request.query)?;
        }
        Ok(())
    }

    /// Keeps the path if it is the best, and goes on to the next goal that could beat that.
    fn end_turn(&mut self, mesh: &NavMesh<D>, query: NavQuery) -> Result<()> {
        let snap = f64::from(snap_for(mesh.walkable(query.size)?, &query)?.sideways);
        let (rate, Self { rivals, path, .. }) = (self.least_rate(mesh, query), self);
        let cost = if path.status == Status::Complete { path.cost } else { f64::INFINITY };
        if rivals.is_beaten_by(cost) {
            swap(path, &mut rivals.best);
        }
        let start = plan(inward(rivals.best.points[0]));
        let least = |goal| (start.distance(plan(inward(goal))) - snap).max(0.0) * rate;
        (rivals.turn, rivals.has_begun_turn) = (rivals.turn + 1, false);
        while let Some(&goal) = rivals.goals.get(rivals.turn) {
            if rivals.is_beaten_by(least(goal)) {
                return Ok(());
            }
            rivals.turn += 1;
        }
        swap(path, &mut rivals.best);
        Ok(())
    }
}
