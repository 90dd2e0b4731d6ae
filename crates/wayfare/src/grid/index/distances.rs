//! Costs without paths, one at a time or in tables.

use crate::{
    Result,
    batch::answer_rows,
    grid::{Cell, Field, Grid, GridQuery, GridSearch},
};

/// A search takes about as long for each cell that it reaches as a field does for this many.
const FIELD_CELLS_A_NODE: u64 = 2;

impl Grid {
    /// The cost of the cheapest path, or infinity if there is none. Fails as
    /// [`find_path`](Self::find_path) does.
    pub fn distance(&self, from: Cell, to: Cell) -> Result<f64> {
        GridSearch::new().distance(self, from, to, &GridQuery::default())
    }

    /// The [`distance`](Self::distance) from each start to each goal, in a row for each start. It
    /// uses all cores.
    pub fn distances(&self, from: &[Cell], to: &[Cell], query: &GridQuery) -> Result<Vec<f64>> {
        to.iter().try_for_each(|&goal| self.locate("goal", goal).map(drop))?;
        let open = self.open_count() as u64;
        answer_rows(from, to.len(), |(search, field): &mut (GridSearch, Field), &from, row| {
            let mut spent = 0_u64;
            for (done, &goal) in to.iter().enumerate() {
                // Searches serve near goals best, and a field many far ones.
                if spent.saturating_mul((to.len() - done) as u64) > open * (done as u64 + 1) {
                    field.fill(self, &[from], query)?;
                    let costs = to.iter().map(|&goal| field.cost(goal).unwrap_or(f64::INFINITY));
                    row.iter_mut().zip(costs).for_each(|(place, cost)| *place = cost);
                    break;
                }
                row[done] = search.distance(self, from, goal, query)?;
                spent += FIELD_CELLS_A_NODE * search.explored(self).count() as u64;
            }
            Ok(())
        })
    }
}
