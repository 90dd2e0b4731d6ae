//! What an agent needs of any map.
//!
//! All points here are stored ones: the two ground axes in the world, then height.

mod ground;
mod post;
mod route;

pub(crate) use ground::{AnySearch, Ground, GroundOf};
pub(crate) use route::{Corner, Passage, Route, is_leap, length};
pub use route::{DROP_TAG, JUMP_TAG};

use crate::{
    Change, Filter, Version,
    geometry::{Vec2, coordinates::Point},
};
use serde::{Deserialize, Serialize};

/// A map that a [`Crowd`](crate::crowd::Crowd) can walk on, in `D` dimensions: a navmesh, a grid or
/// a waypoint graph. It cannot be implemented outside this crate.
#[expect(private_bounds, reason = "the supertrait is the crate's own business")]
pub trait Walkable<const D: usize>: Navigator<D> {}

impl<const D: usize, M: Navigator<D>> Walkable<D> for M {}

/// Who asks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body<'a> {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) filter: &'a Filter,
    /// Only the map's own walls stop it, and no obstacle. It never plans a route.
    pub(crate) is_ghost: bool,
}

/// A place where a body can stand. It is good only for that body, and until the map changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub(crate) at: Vec2,
    pub(crate) height: f32,
    /// The map's own note of where this is, such as a polygon.
    pub(crate) cell: u32,
}

impl Spot {
    /// A point that the map has yet to find.
    pub(crate) fn near([x, y, height]: Point) -> Self {
        Self { at: [x, y].into(), height, cell: 0 }
    }

    pub(crate) fn point(self) -> Point {
        let [x, y] = self.at.to_f32();
        [x, y, self.height]
    }
}

/// Someone who stands in the way and will not move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Post {
    pub(crate) foot: Point,
    pub(crate) radius: f32,
}

/// A route to be found.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trip<'a> {
    pub(crate) body: Body<'a>,
    pub(crate) from: Spot,
    /// It may lie anywhere, even off the map.
    pub(crate) to: Point,
    /// To be walked round as if they were obstacles. There are seldom any, so they may be slow.
    pub(crate) posts: &'a [Post],
}

/// The questions that agents ask. Each answer depends on nothing but the map and the arguments.
pub(crate) trait Navigator<const D: usize>: Sync {
    /// Reusable memory for one search.
    type Search: Default + Send + Sync + 'static;

    fn version(&self) -> Version;

    /// Differs if the map may number its cells otherwise, or has another index. Unlike all else
    /// here it may differ between runs, so nothing that follows from it may change a result.
    fn edition(&self) -> u64;

    /// Calls `visit` with each change since a version, with its bounds in the world. Gives false
    /// if they are not known.
    fn visit_changes(&self, since: Version, visit: impl FnMut(Change)) -> bool;

    /// Whether it knows where one can walk between its routes. If not, agents keep close to them.
    fn has_walls(&self) -> bool {
        true
    }

    /// No unit of length on the ground costs less. It tells which openings could shorten a route.
    fn least_price(&self, body: Body) -> f64;

    /// The nearest place where the body can stand, within `reach` on the ground plane and whatever
    /// lies between. It is at exactly `near.at` if the body can stand there. `near.cell` may be out
    /// of date, and is at most a hint.
    fn locate(&self, body: Body, near: Spot, reach: f64) -> Option<Spot>;

    /// Moves straight towards `to`, and along any walls in the way for as long as that comes
    /// nearer. It ends exactly at `to` if nothing is in the way, and never passes through a wall,
    /// however long the move. A map without floors takes `height` as the new height.
    fn slide(&self, body: Body, from: Spot, to: Vec2, height: f32) -> Spot;

    /// Whether the body can walk straight to a corner of a route, whatever that costs. Corners are
    /// rounded to `f32` and legs graze walls, which must not count as being in the way.
    fn is_clear(&self, body: Body, from: Spot, to: Point) -> bool;

    /// Whether that line is clear, and all on ground of the least price. Only then can a body
    /// join another's route without a search of its own.
    fn is_cheapest(&self, body: Body, from: Spot, to: Point) -> bool;

    /// Sets up a search. The map does not change until it has ended or another is begun.
    fn begin(&self, search: &mut Self::Search, trip: Trip);

    /// Searches on for a fixed slice of about 200 units of work, and gives the work done, with that
    /// of `begin`. A unit takes about a tenth of a microsecond. When the search ends, this fills
    /// `route`, which is empty until then. With no way at all, it is partial and only the start.
    fn advance(&self, search: &mut Self::Search, trip: Trip, route: &mut Route) -> u32;
}
