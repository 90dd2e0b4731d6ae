//! Paths on a grid with thin walls between its cells, through a graph of those cells.

use anyhow::{Context, Result};
use wayfare::waypoints::{Graph, GraphQuery, GraphSearch, WaypointId};
use wayfare_import::grids::TerrainMap;
use wayfare_import::queries::Ends;

use super::grid::locate;
use super::{Finder, indexing};
use crate::route::{Points, Route};

pub struct CellGraph {
    graph: Graph<2>,
    /// In the order of the map's cells.
    waypoints: Vec<WaypointId>,
}

impl CellGraph {
    /// A graph takes about a kilobyte a cell.
    pub const MOST_CELLS: usize = 1 << 20;

    pub fn new(map: &TerrainMap) -> Result<Self> {
        let graph = map.to_graph()?;
        Ok(Self { waypoints: graph.waypoints().map(|(id, _)| id).collect(), graph })
    }

    pub fn precompute(&mut self) -> Result<()> {
        let index = indexing::build(|settings, watch| self.graph.build_index(settings, watch))?;
        Ok(self.graph.set_index(index)?)
    }

    pub fn island_count(&self, map: &TerrainMap) -> usize {
        let walls =
            map.cells.iter().filter(|&&cell| map.terrains[usize::from(cell)].cost.is_none());
        self.graph.islands().len() - walls.count()
    }

    pub fn finder<'a>(&'a self, map: &'a TerrainMap) -> impl Finder + 'a {
        CellFinder { cells: self, map, search: GraphSearch::new(), path: Vec::new() }
    }
}

struct CellFinder<'a> {
    cells: &'a CellGraph,
    map: &'a TerrainMap,
    search: GraphSearch<2>,
    path: Vec<wayfare::grid::Cell>,
}

impl Finder for CellFinder<'_> {
    fn find(&mut self, ends: Ends) -> Result<Route<'_>> {
        let (CellGraph { graph, waypoints }, map) = (self.cells, self.map);
        let [from, to] =
            locate(map, ends)?.map(|cell| map.index(cell).map(|index| waypoints[index]));
        let (from, to) = from.zip(to).context("an end is off the map")?;
        let path = self.search.find_path(graph, from, to, &GraphQuery::default())?;
        self.path.clear();
        self.path.extend(
            path.points.iter().map(|&point| map.numbering.to_editor(map.moves.cell_at(point))),
        );
        let points = Points::Cells(&self.path);
        Ok(Route { status: path.status, cost: path.cost, length: path.length, points, links: &[] })
    }
}
