//! Paths on a grid with thin walls between its cells.

use anyhow::Result;
use wayfare_import::grids::{FencedGrid, FencedPath, FencedSearch, TerrainMap};
use wayfare_import::queries::Ends;

use super::Finder;
use super::grid::locate;
use crate::route::{Points, Route};

pub struct FencedFinder<'a> {
    grid: &'a FencedGrid,
    map: &'a TerrainMap,
    search: FencedSearch,
    path: Option<FencedPath>,
}

impl<'a> FencedFinder<'a> {
    pub fn new(grid: &'a FencedGrid, map: &'a TerrainMap) -> Self {
        Self { grid, map, search: FencedSearch::default(), path: None }
    }
}

impl Finder for FencedFinder<'_> {
    fn find(&mut self, ends: Ends) -> Result<Route<'_>> {
        let [from, to] = locate(self.map, ends)?;
        let path = self.path.insert(self.search.find_path(self.grid, from, to)?);
        path.cells.iter_mut().for_each(|cell| *cell = self.map.numbering.to_editor(*cell));
        let points = Points::Cells(&path.cells);
        Ok(Route { status: path.status, cost: path.cost, length: path.length, points, links: &[] })
    }
}
