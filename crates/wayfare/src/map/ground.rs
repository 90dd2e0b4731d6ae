//! Any map as a trait object, so that the crowd is compiled once and not for each kind of map.

use super::{Body, Navigator, Route, Spot, Trip};
use crate::{
    Change, Version,
    geometry::{Vec2, coordinates::Point},
};
use std::any::Any;

/// The memory of a search on whichever kind of map last [adopted](Ground::adopt) it.
#[derive(Debug, Default)]
pub(crate) struct AnySearch(Option<Box<dyn Any + Send + Sync>>);

impl AnySearch {
    fn typed<Search: 'static>(&mut self) -> &mut Search {
        self.0.as_mut().and_then(|search| search.downcast_mut()).expect("the map has adopted it")
    }
}

/// The methods of [`Navigator`].
pub(crate) trait Ground: Sync {
    /// Makes a search one for this kind of map, and tells whether it already was.
    fn adopt(&self, search: &mut AnySearch) -> bool;
    fn version(&self) -> Version;
    fn visit_changes(&self, since: Version, visit: &mut dyn FnMut(Change)) -> bool;
    fn edition(&self) -> u64;
    fn has_walls(&self) -> bool;
    fn least_price(&self, body: Body) -> f64;
    fn locate(&self, body: Body, near: Spot, reach: f64) -> Option<Spot>;
    fn slide(&self, body: Body, from: Spot, to: Vec2, height: f32) -> Spot;
    fn is_clear(&self, body: Body, from: Spot, to: Point) -> bool;
    fn is_cheapest(&self, body: Body, from: Spot, to: Point) -> bool;
    fn begin(&self, search: &mut AnySearch, trip: Trip);
    fn advance(&self, search: &mut AnySearch, trip: Trip, route: &mut Route) -> u32;
}

pub(crate) struct GroundOf<'a, M, const D: usize>(pub(crate) &'a M);

impl<M: Navigator<D>, const D: usize> Ground for GroundOf<'_, M, D> {
    fn adopt(&self, search: &mut AnySearch) -> bool {
        let is_own = search.0.as_ref().is_some_and(|search| search.is::<M::Search>());
        if !is_own {
            search.0 = Some(Box::new(M::Search::default()));
        }
        is_own
    }

    fn version(&self) -> Version {
        self.0.version()
    }

    fn visit_changes(&self, since: Version, visit: &mut dyn FnMut(Change)) -> bool {
        self.0.visit_changes(since, visit)
    }

    fn edition(&self) -> u64 {
        self.0.edition()
    }

    fn has_walls(&self) -> bool {
        self.0.has_walls()
    }

    fn least_price(&self, body: Body) -> f64 {
        self.0.least_price(body)
    }

    fn locate(&self, body: Body, near: Spot, reach: f64) -> Option<Spot> {
        self.0.locate(body, near, reach)
    }

    fn slide(&self, body: Body, from: Spot, to: Vec2, height: f32) -> Spot {
        self.0.slide(body, from, to, height)
    }

    fn is_clear(&self, body: Body, from: Spot, to: Point) -> bool {
        self.0.is_clear(body, from, to)
    }

    fn is_cheapest(&self, body: Body, from: Spot, to: Point) -> bool {
        self.0.is_cheapest(body, from, to)
    }

    fn begin(&self, search: &mut AnySearch, trip: Trip) {
        self.0.begin(search.typed(), trip);
    }

    fn advance(&self, search: &mut AnySearch, trip: Trip, route: &mut Route) -> u32 {
        self.0.advance(search.typed(), trip, route)
    }
}
