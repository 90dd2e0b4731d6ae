//! Paths on every kind of map.

use wasm_bindgen::prelude::*;
use wayfare::grid::{Grid, GridSearch};
use wayfare::navmesh::{NavMesh, NavQuery, NavSearch};
use wayfare::save::Map as Any;
use wayfare::waypoints::{End, Graph, GraphSearch};
use wayfare_web_values::{Fields, IntoJs, Points, Result, read};

use crate::kinds::has;
use crate::map::{Native, unsupported};
use crate::walls::{Walls, with_sight};
use crate::{graph, grid, navmesh};

/// A search's memory. All but that for its own kind of map stays empty.
#[wasm_bindgen]
#[derive(Default)]
pub struct NativeSearch {
    grid: GridSearch,
    mesh2: NavSearch<2>,
    mesh3: NavSearch<3>,
    graph2: GraphSearch<2>,
    graph3: GraphSearch<3>,
}

/// Runs the same code on a map and the memory for its kind.
macro_rules! on_search {
    ($self:expr, $native:expr, $search:ident, $map:ident => $body:expr) => {
        on_search!(@ $self, $native, $search, $map => $body;
            Grid grid, NavMesh2 mesh2, NavMesh3 mesh3, Graph2 graph2, Graph3 graph3)
    };
    (@ $self:expr, $native:expr, $search:ident, $map:ident => $body:expr; $($kind:ident $field:ident),*) => {
        match &*$native.any.get()? {
            $(Any::$kind($map) if has!($kind) => {
                let $search = &mut $self.$field;
                $body
            })*
            _ => Err(unsupported()),
        }
    };
}

/// What the caller wants of a search, apart from its ends.
struct Wishes<'a> {
    options: Fields,
    walls: Option<&'a Walls>,
}

impl<'a> Wishes<'a> {
    fn new(map: &'a Native, options: &JsValue) -> Result<Self> {
        Ok(Self { options: read(options, "options")?, walls: map.walls.as_ref() })
    }
}

/// The searches of all kinds of map, in JavaScript's values.
trait Searcher {
    type Map;
    fn start(&mut self, map: &Self::Map, ends: [&JsValue; 2], wishes: &Wishes) -> Result<()>;
    fn start_nearest(
        &mut self,
        map: &Self::Map,
        ends: [&JsValue; 2],
        wishes: &Wishes,
    ) -> Result<()>;
    fn advance(&mut self, map: &Self::Map, steps: u64, wishes: &Wishes) -> Result<JsValue>;
    fn measure(&mut self, map: &Self::Map, ends: [&JsValue; 2], wishes: &Wishes) -> Result<f64>;
}

impl Searcher for GridSearch {
    type Map = Grid;

    fn start(&mut self, map: &Grid, [from, to]: [&JsValue; 2], wishes: &Wishes) -> Result<()> {
        let (from, to) = (read(from, "from")?, read(to, "to")?);
        grid::with_query(&wishes.options, |query| Ok(self.begin(map, from, to, query)?))
    }

    fn start_nearest(
        &mut self,
        map: &Grid,
        [from, goals]: [&JsValue; 2],
        wishes: &Wishes,
    ) -> Result<()> {
        let (from, Points(goals)) = (read(from, "from")?, read(goals, "goals")?);
        grid::with_query(&wishes.options, |query| Ok(self.begin_nearest(map, from, &goals, query)?))
    }

    fn advance(&mut self, map: &Grid, steps: u64, wishes: &Wishes) -> Result<JsValue> {
        let path = self.resume(map, steps)?;
        let Some(radius) = wishes.options.maybe("smooth")? else { return Ok(path.into_js()) };
        grid::with_query(&wishes.options, |query| Ok(path.smoothed(map, radius, query)?.into_js()))
    }

    fn measure(&mut self, map: &Grid, [from, to]: [&JsValue; 2], wishes: &Wishes) -> Result<f64> {
        let (from, to) = (read(from, "from")?, read(to, "to")?);
        grid::with_query(&wishes.options, |query| Ok(self.distance(map, from, to, query)?))
    }
}

fn points<const D: usize>([from, to]: [&JsValue; 2]) -> Result<[[f32; D]; 2]> {
    Ok([read(from, "from")?, read(to, "to")?])
}

impl<const D: usize> Searcher for NavSearch<D> {
    type Map = NavMesh<D>;

    fn start(&mut self, map: &NavMesh<D>, ends: [&JsValue; 2], wishes: &Wishes) -> Result<()> {
        let [from, to] = points::<D>(ends)?;
        navmesh::with_query(&wishes.options, |query| Ok(self.begin(map, from, to, query)?))
    }

    fn start_nearest(
        &mut self,
        map: &NavMesh<D>,
        [from, goals]: [&JsValue; 2],
        wishes: &Wishes,
    ) -> Result<()> {
        let (from, goals): ([f32; D], Points<f32, D>) =
            (read(from, "from")?, read(goals, "goals")?);
        navmesh::with_query(&wishes.options, |query| {
            Ok(self.begin_nearest(map, from, &goals.0, query)?)
        })
    }

    fn advance(&mut self, map: &NavMesh<D>, steps: u64, _: &Wishes) -> Result<JsValue> {
        Ok(self.resume(map, steps)?.into_js())
    }

    fn measure(&mut self, map: &NavMesh<D>, ends: [&JsValue; 2], wishes: &Wishes) -> Result<f64> {
        let [from, to] = points::<D>(ends)?;
        navmesh::with_query(&wishes.options, |query| Ok(self.distance(map, from, to, query)?))
    }
}

fn ends<const D: usize>([from, to]: [&JsValue; 2]) -> Result<[End<D>; 2]> {
    Ok([read(from, "from")?, read(to, "to")?])
}

impl<const D: usize> Searcher for GraphSearch<D> {
    type Map = Graph<D>;

    fn start(&mut self, map: &Graph<D>, given: [&JsValue; 2], wishes: &Wishes) -> Result<()> {
        let [from, to] = ends::<D>(given)?;
        graph::with_query(&wishes.options, wishes.walls, |query| {
            Ok(self.begin(map, from, to, query)?)
        })
    }

    fn start_nearest(
        &mut self,
        map: &Graph<D>,
        [from, goals]: [&JsValue; 2],
        wishes: &Wishes,
    ) -> Result<()> {
        let (from, goals): (End<D>, Vec<End<D>>) = (read(from, "from")?, read(goals, "goals")?);
        graph::with_query(&wishes.options, wishes.walls, |query| {
            Ok(self.begin_nearest(map, from, &goals, query)?)
        })
    }

    fn advance(&mut self, map: &Graph<D>, steps: u64, wishes: &Wishes) -> Result<JsValue> {
        graph::with_query(&wishes.options, wishes.walls, |query| {
            Ok(self.resume_with(map, steps, query).map(drop)?)
        })?;
        let (path, smooth) = (self.path(), wishes.options.or("smooth", false)?);
        with_sight(wishes.walls.filter(|_| smooth), |sight| {
            Ok(match sight {
                Some(sight) => path.smoothed(&|from, to| sight.is_clear(from, to)).into_js(),
                None => path.into_js(),
            })
        })
    }

    fn measure(&mut self, map: &Graph<D>, given: [&JsValue; 2], wishes: &Wishes) -> Result<f64> {
        let [from, to] = ends::<D>(given)?;
        graph::with_query(&wishes.options, wishes.walls, |query| {
            Ok(self.distance(map, from, to, query)?)
        })
    }
}

#[wasm_bindgen]
impl NativeSearch {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// `begin` and `resume` in one call.
    pub fn find(
        &mut self,
        native: &Native,
        from: &JsValue,
        to: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        let wishes = Wishes::new(native, options)?;
        on_search!(self, native, search, map => {
            search.start(map, [from, to], &wishes)?;
            search.advance(map, u64::MAX, &wishes)
        })
    }

    /// `find` on a navmesh, for ends and a tolerance that the caller has checked to be numbers.
    /// Reading them from here would add a fifth to a usual query.
    #[expect(clippy::too_many_arguments, reason = "only plain numbers cross for free")]
    pub fn find_on_mesh(
        &mut self,
        native: &Native,
        x: f32,
        y: f32,
        z: f32,
        to_x: f32,
        to_y: f32,
        to_z: f32,
        height_tolerance: Option<f32>,
    ) -> Result<JsValue> {
        let mut query = NavQuery::default();
        query.height_tolerance = height_tolerance.unwrap_or(query.height_tolerance);
        Ok(match &*native.any.get()? {
            Any::NavMesh2(mesh) if has!(NavMesh2) => {
                self.mesh2.find_path(mesh, [x, y], [to_x, to_y], &query)?.into_js()
            }
            Any::NavMesh3(mesh) if has!(NavMesh3) => {
                self.mesh3.find_path(mesh, [x, y, z], [to_x, to_y, to_z], &query)?.into_js()
            }
            _ => return Err(unsupported()),
        })
    }

    pub fn begin(
        &mut self,
        native: &Native,
        from: &JsValue,
        to: &JsValue,
        options: &JsValue,
    ) -> Result<()> {
        let wishes = Wishes::new(native, options)?;
        on_search!(self, native, search, map => search.start(map, [from, to], &wishes))
    }

    pub fn begin_nearest(
        &mut self,
        native: &Native,
        from: &JsValue,
        goals: &JsValue,
        options: &JsValue,
    ) -> Result<()> {
        let wishes = Wishes::new(native, options)?;
        on_search!(self, native, search, map => search.start_nearest(map, [from, goals], &wishes))
    }

    /// Without `steps`, it runs to the end.
    pub fn resume(
        &mut self,
        native: &Native,
        steps: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        let (steps, wishes) = (read::<Option<_>>(steps, "steps")?, Wishes::new(native, options)?);
        on_search!(self, native, search, map => search.advance(map, steps.unwrap_or(u64::MAX), &wishes))
    }

    pub fn distance(
        &mut self,
        native: &Native,
        from: &JsValue,
        to: &JsValue,
        options: &JsValue,
    ) -> Result<f64> {
        let wishes = Wishes::new(native, options)?;
        on_search!(self, native, search, map => search.measure(map, [from, to], &wishes))
    }

    pub fn is_current(&mut self, native: &Native) -> Result<bool> {
        on_search!(self, native, search, map => Ok(search.is_current(map)))
    }

    pub fn explored(&self, native: &Native) -> Result<Vec<i32>> {
        Ok(self.grid.explored(&*native.grid()?).flatten().collect())
    }
}
