//! Exact paths among thin walls, which a grid cannot hold.

use wayfare::grid::Cell;
use wayfare::waypoints::{Graph, Link, Waypoint};

use super::{TerrainMap, around};
use crate::Result;

impl TerrainMap {
    /// A waypoint at each cell's [centre](wayfare::grid::Moves::center), in the order of `cells`,
    /// and a link for each step. Unlike [`to_grid`](Self::to_grid), it loses no cell to a fence.
    pub fn to_graph(&self) -> Result<Graph<2>> {
        let (width, height) = (self.width as i32, self.height as i32);
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        let is_open = |cell| self.cost_at(cell).is_some();
        let is_fenced = |fence| self.fences.binary_search(&fence).is_ok();
        let links = cells.clone().filter(|&from| is_open(from)).flat_map(|from| {
            let ahead = around(from)
                .filter(move |&to| from < to && self.can_step([from, to], is_open, is_fenced));
            ahead.filter_map(move |to| self.link(from, to))
        });
        Ok(Graph::from_parts(cells.map(|cell| Waypoint::at(self.moves.center(cell))), links)?)
    }

    fn link(&self, from: Cell, to: Cell) -> Option<Link<usize>> {
        let length = if self.is_long([from, to]) { std::f32::consts::SQRT_2 } else { 1.0 };
        let cost = Some(length * (self.cost_at(from)? + self.cost_at(to)?) / 2.0);
        Some(Link { cost, ..Link::new(self.index(from)?, self.index(to)?) })
    }
}
