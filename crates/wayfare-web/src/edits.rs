//! Obstacles, areas and links.

use wasm_bindgen::prelude::*;
use wayfare::save::Map as Any;
use wayfare_web_values::{IntoJs, Result, list, object, read};

use crate::map::{Native, on};

macro_rules! on_ground {
    ($map:expr, $name:pat => $body:expr) => {
        on!($map, Grid | NavMesh2 | NavMesh3, $name => $body)
    };
}

macro_rules! on_linked {
    ($map:expr, $name:pat => $body:expr) => {
        on!($map, Graph2 | Graph3 | NavMesh2 | NavMesh3, $name => $body)
    };
}

#[wasm_bindgen]
impl Native {
    pub fn add_obstacle(&self, shape: &JsValue) -> Result<JsValue> {
        Ok(on_ground!(&mut *self.any.edit()?, map => map.add_obstacle(read(shape, "footprint")?))?
            .into_js())
    }

    pub fn move_obstacle(&self, id: &JsValue, shape: &JsValue) -> Result<()> {
        let id = read(id, "obstacle")?;
        Ok(
            on_ground!(&mut *self.any.edit()?, map => map.move_obstacle(id, read(shape, "footprint")?))?,
        )
    }

    pub fn remove_obstacle(&self, id: &JsValue) -> Result<()> {
        let id = read(id, "obstacle")?;
        Ok(on_ground!(&mut *self.any.edit()?, map => map.remove_obstacle(id))?)
    }

    pub fn obstacles(&self) -> Result<JsValue> {
        Ok(on_ground!(&*self.any.get()?, map => {
            list(map.obstacles().map(|(id, shape)| object! { "id": id, "footprint": shape }))
        }))
    }

    pub fn add_area(&self, shape: &JsValue, kind: &JsValue) -> Result<JsValue> {
        let kind = read(kind, "kind")?;
        Ok(on_ground!(&mut *self.any.edit()?, map => map.add_area(read(shape, "footprint")?, kind))?.into_js())
    }

    pub fn set_area(&self, id: &JsValue, shape: &JsValue, kind: &JsValue) -> Result<()> {
        let (id, kind) = (read(id, "area")?, read(kind, "kind")?);
        Ok(
            on_ground!(&mut *self.any.edit()?, map => map.set_area(id, read(shape, "footprint")?, kind))?,
        )
    }

    pub fn enable_area(&self, id: &JsValue, enabled: &JsValue) -> Result<()> {
        let (id, enabled) = (read(id, "area")?, read(enabled, "enabled")?);
        Ok(on_ground!(&mut *self.any.edit()?, map => map.enable_area(id, enabled))?)
    }

    pub fn remove_area(&self, id: &JsValue) -> Result<()> {
        let id = read(id, "area")?;
        Ok(on_ground!(&mut *self.any.edit()?, map => map.remove_area(id))?)
    }

    pub fn areas(&self) -> Result<JsValue> {
        Ok(on_ground!(&*self.any.get()?, map => list(map.areas().map(|(id, shape, kind, enabled)| {
            object! { "id": id, "footprint": shape, "kind": kind, "enabled": enabled }
        }))))
    }

    pub fn add_link(&self, link: &JsValue) -> Result<JsValue> {
        Ok(on_linked!(&mut *self.any.edit()?, map => map.add_link(read(link, "link")?))?.into_js())
    }

    pub fn set_link(&self, id: &JsValue, link: &JsValue) -> Result<()> {
        let id = read(id, "link")?;
        Ok(on_linked!(&mut *self.any.edit()?, map => map.set_link(id, read(link, "link")?))?)
    }

    pub fn enable_link(&self, id: &JsValue, enabled: &JsValue) -> Result<()> {
        let (id, enabled) = (read(id, "link")?, read(enabled, "enabled")?);
        Ok(on_linked!(&mut *self.any.edit()?, map => map.enable_link(id, enabled))?)
    }

    pub fn remove_link(&self, id: &JsValue) -> Result<()> {
        let id = read(id, "link")?;
        Ok(on_linked!(&mut *self.any.edit()?, map => map.remove_link(id))?)
    }

    pub fn links(&self) -> Result<JsValue> {
        Ok(match &*self.any.get()? {
            any @ (Any::Graph2(_) | Any::Graph3(_)) => on!(any, Graph2 | Graph3, graph => {
                list(graph.links().map(|(id, link)| object! { "id": id, "link": link }))
            }),
            any => {
                on!(any, NavMesh2 | NavMesh3, mesh => list(mesh.links().map(|(id, link, enabled)| {
                    object! { "id": id, "link": &link, "enabled": enabled }
                })))
            }
        })
    }

    pub fn refresh(&self) -> Result<()> {
        on_linked!(&mut *self.any.edit()?, map => map.refresh());
        Ok(())
    }
}
