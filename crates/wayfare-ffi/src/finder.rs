//! One shape for the searches of all kinds of map.

use crate::{
    error::{Result, invalid},
    grid::cell_under,
    path::{WfPathInfo, WfPathStatus},
    pointers::List,
    query::Query,
    sight::with_sight,
};
use wayfare::{
    Status,
    grid::{Cell, Grid, GridPath, GridSearch, Moves},
    navmesh::{NavMesh, NavSearch},
    waypoints::{End, Graph, GraphPath, GraphQuery, GraphSearch},
};

pub trait Finder<const D: usize> {
    type Map;

    fn start(
        &mut self,
        map: &Self::Map,
        from: [f32; D],
        goals: &[[f32; D]],
        query: &Query,
    ) -> Result<()>;
    fn advance(&mut self, map: &Self::Map, steps: u64) -> Result<()>;
    fn smooth(&mut self, map: &Self::Map, query: &Query) -> Result<()>;
    fn is_current(&self, map: &Self::Map) -> bool;
    fn measure(&mut self, map: &Self::Map, ends: [[f32; D]; 2], query: &Query) -> Result<f64>;
    fn info(&self) -> WfPathInfo;
    fn list_points(&self, list: List<f32>) -> Result<()>;
}

#[inline]
fn info(status: Status, cost: f64, length: f64, point_count: usize) -> WfPathInfo {
    let status = match status {
        Status::Complete => WfPathStatus::Complete,
        Status::Partial => WfPathStatus::Partial,
        Status::OutOfBudget => WfPathStatus::OutOfBudget,
    };
    WfPathInfo { status, point_count: point_count as u32, cost, length }
}

#[derive(Default)]
pub struct GridFinder {
    pub search: GridSearch,
    smoothed: Option<GridPath>,
    goals: Vec<Cell>,
    /// Where the cells lay when the path was found, so that it can be read without its grid.
    moves: Moves,
    placement: ([f32; 2], [f32; 2]),
}

impl GridFinder {
    #[inline]
    pub fn start_at(&mut self, grid: &Grid, [from, to]: [Cell; 2], query: &Query) -> Result<()> {
        Ok(self.search.begin(grid, from, to, &query.on_grid())?)
    }

    #[inline]
    pub fn path(&self) -> &GridPath {
        self.smoothed.as_ref().unwrap_or(self.search.path())
    }
}

impl Finder<2> for GridFinder {
    type Map = Grid;

    fn start(
        &mut self,
        grid: &Grid,
        from: [f32; 2],
        goals: &[[f32; 2]],
        query: &Query,
    ) -> Result<()> {
        self.goals.clear();
        for &goal in goals {
            self.goals.push(cell_under(grid, goal)?);
        }
        Ok(self.search.begin_nearest(
            grid,
            cell_under(grid, from)?,
            &self.goals,
            &query.on_grid(),
        )?)
    }

    #[inline]
    fn advance(&mut self, grid: &Grid, steps: u64) -> Result<()> {
        (self.smoothed, self.moves, self.placement) = (None, grid.moves(), grid.placement());
        Ok(self.search.resume(grid, steps).map(drop)?)
    }

    fn smooth(&mut self, grid: &Grid, query: &Query) -> Result<()> {
        self.smoothed =
            Some(self.search.path().smoothed(grid, query.given.clearance, &query.on_grid())?);
        Ok(())
    }

    fn is_current(&self, grid: &Grid) -> bool {
        self.smoothed
            .as_ref()
            .map_or_else(|| self.search.is_current(grid), |path| grid.is_current(path))
    }

    fn measure(&mut self, grid: &Grid, [from, to]: [[f32; 2]; 2], query: &Query) -> Result<f64> {
        Ok(self.search.distance(
            grid,
            cell_under(grid, from)?,
            cell_under(grid, to)?,
            &query.on_grid(),
        )?)
    }

    #[inline]
    fn info(&self) -> WfPathInfo {
        let path = self.path();
        info(path.status, path.cost, path.length, path.cells.len())
    }

    fn list_points(&self, list: List<f32>) -> Result<()> {
        let (origin, spacing) = self.placement;
        let placed =
            |center: [f32; 2]| [0, 1].map(|axis| origin[axis] + center[axis] * spacing[axis]);
        list.fill_groups(self.path().cells.iter().map(|&cell| placed(self.moves.center(cell))))
    }
}

impl<const D: usize> Finder<D> for NavSearch<D> {
    type Map = NavMesh<D>;

    #[inline]
    fn start(
        &mut self,
        mesh: &NavMesh<D>,
        from: [f32; D],
        goals: &[[f32; D]],
        query: &Query,
    ) -> Result<()> {
        Ok(match *goals {
            [to] => self.begin(mesh, from, to, &query.on_navmesh()),
            _ => self.begin_nearest(mesh, from, goals, &query.on_navmesh()),
        }?)
    }

    #[inline]
    fn advance(&mut self, mesh: &NavMesh<D>, steps: u64) -> Result<()> {
        Ok(self.resume(mesh, steps).map(drop)?)
    }

    /// Its paths are taut already.
    fn smooth(&mut self, _: &NavMesh<D>, _: &Query) -> Result<()> {
        Ok(())
    }

    fn is_current(&self, mesh: &NavMesh<D>) -> bool {
        NavSearch::is_current(self, mesh)
    }

    fn measure(
        &mut self,
        mesh: &NavMesh<D>,
        [from, to]: [[f32; D]; 2],
        query: &Query,
    ) -> Result<f64> {
        Ok(self.distance(mesh, from, to, &query.on_navmesh())?)
    }

    #[inline]
    fn info(&self) -> WfPathInfo {
        let path = self.path();
        info(path.status, path.cost, path.length, path.points.len())
    }

    fn list_points(&self, list: List<f32>) -> Result<()> {
        list.copy(self.path().points.as_flattened())
    }
}

#[derive(Default)]
pub struct GraphFinder<const D: usize> {
    search: GraphSearch<D>,
    smoothed: Option<GraphPath<D>>,
    /// The handle of the query's sight, which a search may need again.
    sight: usize,
}

impl<const D: usize> GraphFinder<D> {
    #[inline]
    pub fn start_at<E: Into<End<D>> + Copy>(
        &mut self,
        graph: &Graph<D>,
        from: E,
        goals: &[E],
        query: &Query,
    ) -> Result<()> {
        self.sight = query.given.sight.addr();
        query.on_graph(|query| self.search.begin_nearest(graph, from, goals, query))
    }

    pub fn path(&self) -> &GraphPath<D> {
        self.smoothed.as_ref().unwrap_or(self.search.path())
    }
}

impl<const D: usize> Finder<D> for GraphFinder<D> {
    type Map = Graph<D>;

    #[inline]
    fn start(
        &mut self,
        graph: &Graph<D>,
        from: [f32; D],
        goals: &[[f32; D]],
        query: &Query,
    ) -> Result<()> {
        self.start_at(graph, from, goals, query)
    }

    #[inline]
    fn advance(&mut self, graph: &Graph<D>, steps: u64) -> Result<()> {
        self.smoothed = None;
        with_sight(std::ptr::without_provenance(self.sight), |sight| {
            let query = GraphQuery { sight, ..GraphQuery::default() };
            Ok(self.search.resume_with(graph, steps, &query).map(drop)?)
        })
    }

    fn smooth(&mut self, _: &Graph<D>, query: &Query) -> Result<()> {
        with_sight(query.given.sight, |sight| {
            let sight =
                sight.ok_or_else(|| invalid("smoothing on a graph needs the query's sight"))?;
            self.smoothed = Some(self.search.path().smoothed(&|from, to| sight.is_clear(from, to)));
            Ok(())
        })
    }

    fn is_current(&self, graph: &Graph<D>) -> bool {
        self.search.is_current(graph)
    }

    fn measure(
        &mut self,
        graph: &Graph<D>,
        [from, to]: [[f32; D]; 2],
        query: &Query,
    ) -> Result<f64> {
        query.on_graph(|query| self.search.distance(graph, from, to, query))
    }

    #[inline]
    fn info(&self) -> WfPathInfo {
        let path = self.path();
        info(path.status, path.cost, path.length, path.points.len())
    }

    fn list_points(&self, list: List<f32>) -> Result<()> {
        list.copy(self.path().points.as_flattened())
    }
}
