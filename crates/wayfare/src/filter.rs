//! Per-query prices for kinds of terrain.

use crate::{Error, Result};

/// A kind of terrain. What each number means is up to the game; 0 is plain ground.
pub type Kind = u8;

/// The range of a terrain's cost per unit of length.
/// What a kind of terrain may cost.
pub const COSTS: std::ops::RangeInclusive<f32> = 0.001..=1e6;

/// What one type of unit thinks of each kind of terrain. Kinds that it does not name cost what the
/// map says.
///
/// ```
/// # use wayfare::Filter;
/// let (mud, water) = (2, 3);
/// let cart = Filter::new().with_cost(mud, 8.0)?.forbid(water);
/// # Ok::<(), wayfare::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Filter {
    /// Sorted by kind; `None` forbids.
    prices: Vec<(Kind, Option<f32>)>,
}

impl Filter {
    /// The filter of a default query.
    pub(crate) const NONE: &'static Self = &Self::new();

    /// A filter that leaves every cost as the map has it.
    pub const fn new() -> Self {
        Self { prices: Vec::new() }
    }

    /// Prices a kind, per unit of length. Fails unless the cost is from 0.001 to 1,000,000.
    pub fn with_cost(self, kind: Kind, cost: f32) -> Result<Self> {
        Ok(self.with_price(kind, Some(checked_cost(kind, cost)?)))
    }

    /// Keeps the unit off a kind.
    #[must_use]
    pub fn forbid(self, kind: Kind) -> Self {
        self.with_price(kind, None)
    }

    fn with_price(mut self, kind: Kind, price: Option<f32>) -> Self {
        match self.position(kind) {
            Ok(index) => self.prices[index].1 = price,
            Err(index) => self.prices.insert(index, (kind, price)),
        }
        self
    }

    fn position(&self, kind: Kind) -> std::result::Result<usize, usize> {
        self.prices.binary_search_by_key(&kind, |price| price.0)
    }

    /// The cost of a kind that the map prices at `map_cost`, or `None` if it is forbidden.
    pub(crate) fn price(&self, kind: Kind, map_cost: f32) -> Option<f32> {
        self.position(kind).map_or(Some(map_cost), |index| self.prices[index].1)
    }

    /// Checks the costs of a filter that has been loaded.
    pub(crate) fn check(&self) -> Result<()> {
        let mut costs = self.prices.iter().filter_map(|&(kind, price)| Some((kind, price?)));
        costs.try_for_each(|(kind, cost)| checked_cost(kind, cost).map(drop))
    }

    /// Copies `other` into this filter's memory, for a search that outlives its query.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.prices.clone_from(&other.prices);
    }
}

/// Passes on a terrain cost that is in range.
pub(crate) fn checked_cost(kind: Kind, cost: f32) -> Result<f32> {
    if COSTS.contains(&cost) {
        return Ok(cost);
    }
    let (low, high) = COSTS.into_inner();
    Err(Error::invalid(format!(
        "the cost of terrain {kind} is {cost}; it must be from {low} to {high}"
    )))
}
