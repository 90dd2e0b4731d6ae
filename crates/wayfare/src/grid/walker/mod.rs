//! Agents on a grid. They plan from cell to cell, and move freely in the world.

mod hull;
mod lines;
mod plan;
mod ruler;

use super::{Grid, WALL, plane::Plane};
use crate::{
    Change, Version,
    geometry::{Vec2, coordinates::Point},
    index::Index,
    map::{Body, Navigator, Route, Spot, Trip},
};
use hull::Hull;
use plan::Plan;

/// In cells. A body that cannot stand where it is will find no place as near as this.
const NO_REACH: f64 = 1e-3;

impl Navigator<2> for Grid {
    type Search = Plan;

    fn version(&self) -> Version {
        self.version()
    }

    fn edition(&self) -> u64 {
        self.index().map_or(0, Index::address)
    }

    fn visit_changes(&self, since: Version, visit: impl FnMut(Change)) -> bool {
        let Some(changes) = self.changes_since(since) else { return false };
        changes
            .map(|change| Change { bounds: self.in_world(change.bounds), ..*change })
            .for_each(visit);
        true
    }

    fn least_price(&self, body: Body) -> f64 {
        let prices =
            self.kinds_in_use().filter_map(|kind| body.filter.price(kind, self.cost(kind)));
        prices.reduce(f32::min).unwrap_or(1.0).into()
    }

    #[inline]
    fn locate(&self, body: Body, near: Spot, reach: f64) -> Option<Spot> {
        let hull = Hull::new(self, body)?;
        let at = hull.plane.local(near.at);
        if hull.can_stand(at) {
            return Some(spot(near.at));
        }
        let cells = reach / hull.plane.cell_size();
        let rings = (cells > NO_REACH).then_some((cells + 1.5) as i32)?;
        let point = hull.nearest_anchor(at, rings, |point| hull.can_stand(hull.anchor(point)))?;
        let found = hull.plane.world(hull.approach(hull.anchor(point), at));
        (found.distance(near.at) <= reach).then(|| spot(found))
    }

    #[inline]
    fn slide(&self, body: Body, from: Spot, to: Vec2, _: f32) -> Spot {
        let Some(hull) = Hull::new(self, body) else { return from };
        let end = hull.slide(hull.plane.local(from.at), hull.plane.local(to));
        spot(end.map_or(to, |end| hull.plane.world(end)))
    }

    fn is_clear(&self, body: Body, from: Spot, [x, y, _]: Point) -> bool {
        Hull::new(self, body).is_some_and(|hull| {
            hull.is_clear(hull.plane.local(from.at), hull.plane.local([x, y].into()))
        })
    }

    fn is_cheapest(&self, body: Body, from: Spot, to: Point) -> bool {
        let least = self.least_price(body) as f32;
        let is_dear = |kind| kind != WALL && body.filter.price(kind, self.cost(kind)) > Some(least);
        let crosses_dear_ground = |hull: Hull| {
            let [from, to] = [from.at, [to[0], to[1]].into()].map(|at| hull.plane.local(at));
            hull.crosses([from, to].map(|at| at - hull.offset()), is_dear)
        };
        self.is_clear(body, from, to)
            && !(self.kinds_in_use().any(is_dear)
                && Hull::new(self, body).is_some_and(crosses_dear_ground))
    }

    fn begin(&self, search: &mut Plan, _: Trip) {
        search.reset();
    }

    fn advance(&self, search: &mut Plan, trip: Trip, route: &mut Route) -> u32 {
        search.advance(self, trip, route)
    }
}

impl Grid {
    /// The box round the cells from a first to a last. It has a cell to spare, since routes keep to
    /// cells' centres and so pass an opening further off than they need.
    fn in_world(&self, cells: [[f32; 2]; 2]) -> [[f32; 2]; 2] {
        if cells == Change::EVERYWHERE {
            return cells;
        }
        let reach = Plane::of(self).spacing.magnitude() as f32 * 1.1;
        let [first, last] = cells.map(|cell| self.center(cell.map(|value| value as i32)));
        [
            [0, 1].map(|axis| first[axis].min(last[axis]) - reach),
            [0, 1].map(|axis| first[axis].max(last[axis]) + reach),
        ]
    }
}

fn spot(at: Vec2) -> Spot {
    Spot { at, ..Spot::default() }
}
