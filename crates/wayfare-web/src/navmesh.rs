//! Navmeshes: making 2D ones, and all questions other than paths.

use wasm_bindgen::prelude::*;
use wayfare::Filter;
use wayfare::navmesh::{Hit, Location, NavMesh, NavQuery, Surface, Tile};
use wayfare::save::Map as Any;
use wayfare_web_values::{Error, Fields, Flat, IntoJs, Result, list, object, read};

use crate::kinds::{has, left_out, need};
use crate::map::{Native, is_3d, on};

/// Runs the same code on the surface, in 2D or 3D, that the options describe.
macro_rules! on_surface {
    ($native:expr, $options:expr, $name:pat => $body:expr) => {
        Ok(on!(&*$native.any.get()?, NavMesh2 | NavMesh3, mesh => {
            let $name = with_query(&read($options, "options")?, |query| Ok(mesh.surface_for(query)?))?;
            $body
        }))
    };
}

/// Runs `work` with the query that the options describe.
pub fn with_query<T>(options: &Fields, work: impl FnOnce(&NavQuery) -> Result<T>) -> Result<T> {
    let (filter, usual) = (options.or("filter", Filter::new())?, NavQuery::default());
    work(&NavQuery {
        filter: &filter,
        size: options.or("size", usual.size)?,
        snap: options.maybe("snap")?,
        height_tolerance: options.or("heightTolerance", usual.height_tolerance)?,
    })
}

fn from_polygons<const D: usize>(data: &Fields) -> Result<Box<NavMesh<D>>> {
    let mut tile = Tile::new(data.get::<Flat<f32>>("positions")?.groups("positions")?.to_vec());
    let indices: Flat<u32> = data.get("indices")?;
    for triangle in indices.groups::<3>("indices")? {
        tile.add_polygon(triangle, 0);
    }
    Ok(NavMesh::from_tile(&tile)?.into())
}

fn locate<const D: usize>(surface: &Surface<D>, point: &JsValue) -> Result<Option<Location<D>>> {
    Ok(surface.locate(read::<[f32; D]>(point, "point")?))
}

fn start<const D: usize>(surface: &Surface<D>, point: &JsValue) -> Result<Location<D>> {
    locate(surface, point)?.ok_or_else(|| Error::new("off_map", "the point is not on the navmesh"))
}

fn point<const D: usize>(location: Option<Location<D>>) -> JsValue {
    location.map(|location| location.point()).into_js()
}

fn hit<const D: usize>(hit: Option<Hit<D>>) -> JsValue {
    let describe = |hit: Hit<D>| {
        object! { "point": hit.location.point(), "normal": hit.normal, "distance": hit.distance }
    };
    hit.map(describe).into_js()
}

fn geometry<const D: usize>(surface: &Surface<D>) -> JsValue {
    let (mut positions, mut kinds, mut islands) = (Vec::new(), Vec::new(), Vec::new());
    let (mut edges, mut walls) = (Vec::new(), Vec::new());
    for polygon in surface.polygons() {
        // From X towards Z is clockwise from above, so that a renderer would cull it.
        let face_up = |[a, b, c]: [[f32; D]; 3]| if D == 3 { [a, c, b] } else { [a, b, c] };
        positions.extend(polygon.triangles().into_iter().map(face_up));
        kinds.resize(positions.len(), polygon.kind());
        islands.resize(positions.len(), polygon.island() as u32);
    }
    surface
        .sides()
        .for_each(|side| if side.is_wall { &mut walls } else { &mut edges }.extend(side.ends));
    let links: Vec<_> = surface.links().flat_map(|link| [link.from[0], link.to[0]]).collect();
    object! {
        "positions": positions.as_flattened().as_flattened(), "kinds": &*kinds, "islands": &*islands,
        "edges": edges.as_flattened(), "walls": walls.as_flattened(), "links": links.as_flattened(),
    }
}

#[wasm_bindgen]
impl Native {
    pub fn from_outlines(outlines: &JsValue, radii: &JsValue) -> Result<Native> {
        need(has!(NavMesh2))?;
        let mesh =
            NavMesh::from_level(&read(outlines, "outlines")?, &read::<Vec<_>>(radii, "radii")?)?;
        Ok(Any::NavMesh2(mesh.into()).into())
    }

    pub fn from_grid(grid: &Native, radii: &JsValue) -> Result<Native> {
        need(has!(NavMesh2))?;
        let mesh = NavMesh::from_grid(&*grid.grid()?, &read::<Vec<_>>(radii, "radii")?)?;
        Ok(Any::NavMesh2(mesh.into()).into())
    }

    pub fn from_triangles(dimensions: &JsValue, data: &JsValue) -> Result<Native> {
        let data = read(data, "the triangles")?;
        match is_3d(dimensions)? {
            true if has!(NavMesh3) => Ok(Any::NavMesh3(from_polygons(&data)?).into()),
            false if has!(NavMesh2) => Ok(Any::NavMesh2(from_polygons(&data)?).into()),
            _ => Err(left_out()),
        }
    }

    pub fn sizes(&self) -> Result<JsValue> {
        Ok(on!(&*self.any.get()?, NavMesh2 | NavMesh3, mesh => list(mesh.sizes().map(|size| {
            object! { "radius": size.radius, "height": size.height, "step": size.step }
        }))))
    }

    pub fn summary(&self, options: &JsValue) -> Result<JsValue> {
        on_surface!(self, options, surface => object! {
            "polygons": surface.polygons().len(), "area": surface.area(),
            "islands": surface.island_count(), "bounds": surface.bounds(),
        })
    }

    pub fn geometry(&self, options: &JsValue) -> Result<JsValue> {
        on_surface!(self, options, surface => geometry(&surface))
    }

    pub fn corners(&self, options: &JsValue) -> Result<Vec<f32>> {
        on_surface!(self, options, surface => surface.corners().into_flattened())
    }

    pub fn nearest(&self, at: &JsValue, options: &JsValue) -> Result<JsValue> {
        on_surface!(self, options, surface => point(surface.nearest(read::<[f32; _]>(at, "point")?)))
    }

    pub fn locate(&self, at: &JsValue, options: &JsValue) -> Result<JsValue> {
        on_surface!(self, options, surface => point(locate(&surface, at)?))
    }

    pub fn kind_at(&self, at: &JsValue, options: &JsValue) -> Result<Option<u8>> {
        on_surface!(self, options, surface => locate(&surface, at)?.and_then(|at| surface.kind_at(at)))
    }

    pub fn height_at(&self, at: &JsValue, options: &JsValue) -> Result<Option<f32>> {
        let at: [f32; 3] = read(at, "point")?;
        on!(&*self.any.get()?, NavMesh3, mesh => {
            with_query(&read(options, "options")?, |query| Ok(mesh.surface_for(query)?.height_at(at)))
        })
    }

    pub fn raycast(&self, from: &JsValue, to: &JsValue, options: &JsValue) -> Result<JsValue> {
        on_surface!(self, options, surface => {
            hit(surface.raycast(start(&surface, from)?, read::<[f32; _]>(to, "to")?))
        })
    }

    pub fn slide(&self, from: &JsValue, to: &JsValue, options: &JsValue) -> Result<JsValue> {
        on_surface!(self, options, surface => {
            point(Some(surface.slide(start(&surface, from)?, read::<[f32; _]>(to, "to")?)))
        })
    }

    pub fn nearest_wall(
        &self,
        at: &JsValue,
        reach: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        on_surface!(self, options, mut surface => {
            hit(surface.nearest_wall(start(&surface, at)?, read(reach, "reach")?))
        })
    }

    pub fn points_are_joined(
        &self,
        from: &JsValue,
        to: &JsValue,
        options: &JsValue,
    ) -> Result<bool> {
        on_surface!(self, options, mut surface => {
            let ends = locate(&surface, from)?.zip(locate(&surface, to)?);
            ends.is_some_and(|(from, to)| surface.is_reachable(from, to))
        })
    }

    pub fn random_point(&self, seed: &JsValue, options: &JsValue) -> Result<JsValue> {
        on_surface!(self, options, mut surface => point(surface.random_point(read(seed, "seed")?)))
    }

    pub fn random_point_near(
        &self,
        center: &JsValue,
        radius: &JsValue,
        seed: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        let (radius, seed) = (read(radius, "radius")?, read(seed, "seed")?);
        on_surface!(self, options, mut surface => {
            point(Some(surface.random_point_near(start(&surface, center)?, radius, seed)))
        })
    }
}
