//! Costs without paths, one at a time or in tables.

use crate::{
    Result,
    batch::answer_all,
    grid::{Cell, Field, Grid, GridQuery, GridSearch},
};

/// With no index, a field is cheaper than this many searches.
const SEARCHES_A_FIELD: [usize; 2] = [8, 128];

impl Grid {
    /// The cost of the cheapest path, or infinity if there is none. Fails as
    /// [`find_path`](Self::find_path) does.
    pub fn distance(&self, from: Cell, to: Cell) -> Result<f64> {
        GridSearch::new().distance(self, from, to, &GridQuery::default())
    }

    /// The [`distance`](Self::distance) from each start to each goal, in a row for each start. It
    /// uses all cores.
    pub fn distances(&self, from: &[Cell], to: &[Cell], query: &GridQuery) -> Result<Vec<f64>> {
        let rows = answer_all(from, |(search, field): &mut (GridSearch, Field), &from| {
            to.iter().map(|&to| search.distance(self, from, to, query)).collect::<Result<Vec<_>>>()
        });
        Ok(rows.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }
}
