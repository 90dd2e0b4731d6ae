//! What judges straight lines for one trip, and counts the work of that.

use super::hull::Hull;
use crate::{
    geometry::Vec2,
    grid::{Algorithm, disc::Disc},
    map::{Navigator, Post, Trip},
    sort::Sort,
};
use std::{cell::Cell, sync::Arc};

/// How many cells of a line are looked along in a unit of work.
const CELLS_A_UNIT: f64 = 8.0;

pub(super) struct Ruler<'a> {
    pub hull: Hull<'a>,
    pub trip: Trip<'a>,
    pub work: Cell<u32>,
}

impl Ruler<'_> {
    pub fn start(&self) -> Vec2 {
        self.hull.plane.local(self.trip.from.at)
    }

    pub fn destination(&self) -> Vec2 {
        self.hull.plane.local([self.trip.to[0], self.trip.to[1]].into())
    }

    pub fn charge(&self, work: u32) {
        self.work.set(self.work.get().saturating_add(work));
    }

    /// In the world.
    pub fn length(&self, from: Vec2, to: Vec2) -> f64 {
        self.hull.plane.stretched(to - from).length()
    }

    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        self.charge(1 + ((to - from).magnitude() / CELLS_A_UNIT) as u32);
        self.hull.is_clear(from, to) && !self.meets_post(from, to)
    }

    pub fn meets_post(&self, from: Vec2, to: Vec2) -> bool {
        self.trip.posts.iter().any(|post| {
            let ([from, to], foot) = ([from, to].map(|at| self.hull.plane.world(at)), foot(post));
            foot.nearest_on(from, to).distance(foot) < post.berth(self.trip)
        })
    }

    /// A unit pays for the cell that it is said to be on.
    pub fn mean_price(&self, point: &Disc, from: Vec2, to: Vec2) -> Option<f64> {
        self.charge(1 + ((to - from).magnitude() / CELLS_A_UNIT) as u32);
        let [from, to] = [from, to].map(|at| {
            let at = at - self.hull.offset();
            let cell = self.hull.plane.point_near(at);
            (cell, at - self.hull.plane.center(cell))
        });
        point.mean_price(from, to)
    }

    /// The search enters the cells that posts take up only when there is no other way, if they seem
    /// endlessly far from the goal.
    pub fn algorithm(&self) -> Algorithm {
        if self.trip.posts.is_empty() {
            return Algorithm::Fastest;
        }
        let (hull, grid) = (&self.hull, self.hull.plane.grid);
        let mut taken = Vec::new();
        for post in self.trip.posts {
            let at = hull.plane.local(foot(post)) - hull.offset();
            let reach = post.berth(self.trip) / hull.plane.cell_size();
            hull.plane.any_along([at; 2], Vec2::new(reach, reach), |_, center| {
                let point = hull.plane.point_near(center);
                let is_taken = self.meets_post(hull.anchor(point), hull.anchor(point));
                taken.extend(is_taken.then(|| grid.cells.lattice.cell(point)));
                false
            });
        }
        taken.order();
        let (moves, price) = (grid.moves(), grid.least_price(self.trip.body));
        Algorithm::Heuristic(Arc::new(move |from, to| match taken.binary_search(&from) {
            Ok(_) => f64::INFINITY,
            Err(_) => price * Vec2::from(moves.center(from)).distance(moves.center(to).into()),
        }))
    }
}

fn foot(post: &Post) -> Vec2 {
    [post.foot[0], post.foot[1]].into()
}
