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

/// How many cells an agent under an obstacle looks for a way out on its own side of the walls.
const WAY_OUT: i32 = 32;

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
    fn locate(&self, body: Body, near: Spot) -> Option<Spot> {
        let hull = Hull::new(self, body)?;
        let at = hull.plane.local(near.at);
        if hull.can_stand(at) {
            return Some(spot(near.at));
        }
        way_out(&hull, at).map(|at| spot(hull.plane.world(at)))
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
            hull.crosses([from, to].map(|at| at - hull.offset()), |kind, _| is_dear(kind))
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

/// The nearest place to stand. From under an obstacle, it is not across a wall of the grid's own.
#[cold]
fn way_out(hull: &Hull, at: Vec2) -> Option<Vec2> {
    let grid = hull.plane.grid;
    let has_room = |point| hull.can_stand(hull.anchor(point));
    let is_built =
        |at| grid.ground(grid.cells.lattice.cell(hull.plane.point_near(at))) == Some(WALL);
    let is_on_this_side = |point| {
        // A line along the seam between two walls enters neither, so it is moved off any seam.
        let line = [at, hull.anchor(point)].map(|end| end + Vec2::new(1e-3, 1.3e-3));
        has_room(point)
            && !hull.crosses(line, |kind, center| kind == WALL && is_built(center))
            && !hull.crosses_fence(line)
    };
    let near = (!is_built(at)).then(|| hull.nearest_anchor(at, WAY_OUT, is_on_this_side)).flatten();
    let point = near.or_else(|| hull.nearest_anchor(at, i32::MAX, has_room))?;
    Some(hull.approach(hull.anchor(point), at))
}
