//! Answers a query from the index, if the path that it gives still holds and is still the cheapest.

use super::{NavSearch, Request, START_SNAP};
use crate::{
    Kind,
    geometry::coordinates::inward,
    navmesh::{NavMesh, index::Indexed, locate::Snap, refine::Pivot},
};

impl<const D: usize> NavSearch<D> {
    /// Writes the path and gives `Some` if the index knows it. It spoils the router's prices.
    pub(super) fn look_up(
        &mut self,
        mesh: &NavMesh<D>,
        request: Request<D>,
        snap: Snap,
    ) -> Option<()> {
        let (Indexed { tables, drift, .. }, query) = (mesh.indexed.as_ref()?, request.query);
        let (survey, walkable) =
            (tables.surveys[query.size].as_ref()?, &*tables.base.walkables[query.size]);
        let ([from, to], prices) =
            ([request.from, request.to].map(inward), &mut self.router.prices);
        prices.set(&mesh.walkables[query.size], &mesh.terrain, &self.filter);
        let least = prices.least;
        if drift.is_too_great() {
            return None;
        }
        let rate = least / survey.price;
        prices.set(walkable, &mesh.terrain, &self.filter);
        let link_rate = |kind: Option<Kind>| {
            kind.map_or(1.0, |kind| {
                self.filter.price(kind, mesh.cost(kind)).map_or(f64::INFINITY, f64::from)
                    / f64::from(tables.base.cost(kind))
            })
        };
        let mut kinds = walkable.links.kinds.iter().copied().map(Some).chain([None]);
        if prices.least != least
            || (walkable.links.has_lanes() && kinds.any(|kind| link_rate(kind) < rate))
        {
            return None;
        }
        let (is_uniform, forbids) = (prices.is_uniform, prices.forbids);
        prices.flatten();
        let start = walkable.ground.locate(from, snap.times(START_SNAP), |_| true)?;
        self.router.look_up(
            walkable,
            survey,
            start,
            to,
            walkable.ground.locate(to, snap, |_| true),
        );
        let is_as_dear = |pivot| !matches!(pivot, Pivot::Takeoff { stop } if link_rate(walkable.links.link(stop).kind) != rate);
        if !self.router.turns.iter().all(|turn| is_as_dear(turn.pivot))
            || !(is_uniform && !forbids || self.router.keeps_to_cheapest(walkable, forbids))
        {
            return None;
        }
        self.write_path(walkable, query.height_tolerance);
        (drift.is_none() || self.outlasts_drift(mesh, request)).then_some(())
    }

    fn outlasts_drift(&mut self, mesh: &NavMesh<D>, request: Request<D>) -> bool {
        let Some(Indexed { drift, .. }) = &mesh.indexed else { return true };
        let could_gain = self.could_gain(mesh, request);
        !drift.changes().any(|(change, heights)| {
            if change.closes { self.path.meets(&change, heights) } else { could_gain(&change) }
        })
    }
}
