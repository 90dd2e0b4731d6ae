//! What one query pays for each kind of terrain on a mesh.

use super::{ground::Ground, walkable::Walkable};
use crate::{Filter, Kind, terrain::Terrain};

#[derive(Clone, Debug)]
pub(super) struct Prices {
    /// Infinite where forbidden. Only the kinds that occur are up to date.
    by_kind: [f32; 256],
    /// The lowest price of any ground.
    pub(super) least: f64,
    /// The lowest price that multiplies the cost of any link.
    pub(super) least_for_links: f64,
    /// All the ground has the lowest price.
    pub(super) is_uniform: bool,
    /// Some ground or link is forbidden.
    pub(super) forbids: bool,
}

impl Default for Prices {
    fn default() -> Self {
        let by_kind = [1.0; 256];
        Self { by_kind, least: 1.0, least_for_links: 1.0, is_uniform: true, forbids: false }
    }
}

impl Prices {
    #[inline]
    pub(super) fn set(&mut self, walkable: &Walkable, terrain: &Terrain, filter: &Filter) {
        let mut range = |kinds: &[Kind], start: [f32; 2]| {
            kinds.iter().fold(start, |[least, most], &kind| {
                let price = filter.price(kind, terrain.cost(kind)).unwrap_or(f32::INFINITY);
                self.by_kind[usize::from(kind)] = price;
                [least.min(price), most.max(price)]
            })
        };
        let ground = range(&walkable.ground.kinds, [f32::MAX, 0.0]);
        let links = range(&walkable.links.kinds, [1.0; 2]);
        (self.least, self.least_for_links) = (ground[0].into(), links[0].into());
        self.is_uniform = ground[0] == ground[1];
        self.forbids = ground[1].max(links[1]) == f32::INFINITY;
    }

    /// Lets all the ground pass for the cheapest. [`of`](Self::of) still tells the true prices.
    pub(super) fn flatten(&mut self) {
        (self.is_uniform, self.forbids) = (true, false);
    }

    #[inline(always)]
    pub(super) fn of(&self, kind: Kind) -> f64 {
        self.by_kind[usize::from(kind)].into()
    }

    /// The price of a polygon.
    #[inline(always)]
    pub(super) fn on(&self, ground: &Ground) -> impl Fn(u32) -> f64 + Copy {
        |polygon| if self.is_uniform { self.least } else { self.of(ground.polygon(polygon).kind) }
    }

    /// Whether a polygon may be entered.
    #[inline(always)]
    pub(super) fn allows(&self, ground: &Ground) -> impl Fn(u32) -> bool + Copy {
        |polygon| !self.forbids || self.of(ground.polygon(polygon).kind) < f64::INFINITY
    }
}
