//! Waypoint graphs.

use wasm_bindgen::prelude::*;
use wayfare::save::Map as Any;
use wayfare::waypoints::{Graph, GraphQuery, Link, Linking, Waypoint};
use wayfare::{Filter, Sight};
use wayfare_web_values::{Fields, IntoJs, Result, list, object, read};

use crate::kinds::{has, need};
use crate::map::{Native, is_3d, on};
use crate::walls::{Walls, with_sight};

macro_rules! on_graph {
    ($map:expr, $name:pat => $body:expr) => {
        on!($map, Graph2 | Graph3, $name => $body)
    };
}

/// Runs `work` with the query that the options and the graph's walls describe.
pub fn with_query<const D: usize, T>(
    options: &Fields,
    walls: Option<&Walls>,
    work: impl FnOnce(&GraphQuery<D>) -> Result<T>,
) -> Result<T> {
    let filter = options.or("filter", Filter::new())?;
    with_sight(walls, |sight| work(&GraphQuery { filter: &filter, sight }))
}

fn from_parts<const D: usize>(parts: &Fields) -> Result<Box<Graph<D>>> {
    Ok(Graph::from_parts(parts.or("waypoints", Vec::new())?, parts.or("links", Vec::new())?)?
        .into())
}

fn link_within<const D: usize>(
    graph: &mut Graph<D>,
    distance: f32,
    sight: Option<&dyn Sight<D>>,
    linking: Linking,
) -> Result<usize> {
    let is_clear = |from, to| sight.is_none_or(|sight| sight.is_clear(from, to));
    Ok(graph.link_within(distance, &is_clear, linking)?)
}

fn geometry<const D: usize>(graph: &Graph<D>) -> JsValue {
    let place = |waypoint: &Waypoint<D>| waypoint.enabled.then_some(waypoint.position);
    let ends = |link: &Link| {
        let [from, to] = [link.from, link.to].map(|id| place(graph.waypoint(id).ok()?));
        Some([from?, to?]).filter(|_| link.enabled)
    };
    let points = Vec::from_iter(graph.waypoints().filter_map(|(_, waypoint)| place(waypoint)));
    let links = Vec::from_iter(graph.links().filter_map(|(_, link)| ends(link)));
    object! { "points": points.as_flattened(), "links": links.as_flattened().as_flattened() }
}

#[wasm_bindgen]
impl Native {
    pub fn new_graph(dimensions: &JsValue, parts: &JsValue) -> Result<Native> {
        need(has!(Graph2) && has!(Graph3))?;
        let parts = read(parts, "the graph")?;
        let is_3d = is_3d(dimensions)?;
        Ok(if is_3d { Any::Graph3(from_parts(&parts)?) } else { Any::Graph2(from_parts(&parts)?) }
            .into())
    }

    pub fn add_waypoint(&self, waypoint: &JsValue) -> Result<JsValue> {
        let added = on_graph!(&mut *self.any.edit()?, graph => graph.add_waypoint(read(waypoint, "waypoint")?));
        Ok(added?.into_js())
    }

    pub fn move_waypoint(&self, id: &JsValue, to: &JsValue) -> Result<()> {
        let id = read(id, "waypoint")?;
        Ok(
            on_graph!(&mut *self.any.edit()?, graph => graph.move_waypoint(id, read::<[f32; _]>(to, "position")?))?,
        )
    }

    pub fn enable_waypoint(&self, id: &JsValue, enabled: &JsValue) -> Result<()> {
        let (id, enabled) = (read(id, "waypoint")?, read(enabled, "enabled")?);
        Ok(on_graph!(&mut *self.any.edit()?, graph => graph.enable_waypoint(id, enabled))?)
    }

    pub fn remove_waypoint(&self, id: &JsValue) -> Result<()> {
        let id = read(id, "waypoint")?;
        Ok(on_graph!(&mut *self.any.edit()?, graph => graph.remove_waypoint(id))?)
    }

    pub fn waypoint(&self, id: &JsValue) -> Result<JsValue> {
        let id = read(id, "waypoint")?;
        Ok(on_graph!(&*self.any.get()?, graph => graph.waypoint(id)?.into_js()))
    }

    pub fn waypoints(&self) -> Result<JsValue> {
        Ok(on_graph!(&*self.any.get()?, graph => {
            list(graph.waypoints().map(|(id, waypoint)| object! { "id": id, "waypoint": waypoint }))
        }))
    }

    pub fn graph_geometry(&self) -> Result<JsValue> {
        Ok(on_graph!(&*self.any.get()?, graph => geometry(graph)))
    }

    pub fn named(&self, name: &JsValue) -> Result<JsValue> {
        let name: String = read(name, "name")?;
        Ok(on_graph!(&*self.any.get()?, graph => graph.named(&name)).into_js())
    }

    pub fn tagged(&self, tag: &JsValue) -> Result<JsValue> {
        let tag: String = read(tag, "tag")?;
        Ok(on_graph!(&*self.any.get()?, graph => list(graph.tagged(&tag))))
    }

    pub fn islands(&self) -> Result<JsValue> {
        Ok(list(on_graph!(&*self.any.get()?, graph => graph.islands()).into_iter().map(list)))
    }

    pub fn nearest_waypoint(&self, position: &JsValue) -> Result<JsValue> {
        on_graph!(&*self.any.get()?, graph => with_sight(self.walls.as_ref(), |sight| {
            let query = GraphQuery { sight, ..GraphQuery::default() };
            Ok(graph.nearest_waypoint(read::<[f32; _]>(position, "position")?, &query)?.into_js())
        }))
    }

    pub fn link_within(&self, distance: &JsValue, options: &JsValue) -> Result<usize> {
        let (distance, options): (_, Fields) =
            (read(distance, "distance")?, read(options, "options")?);
        let linking = Linking { prune: options.get("prune")?, kind: options.or("kind", 0)? };
        on_graph!(&mut *self.any.edit()?, graph => {
            with_sight(self.walls.as_ref(), |sight| link_within(graph, distance, sight, linking))
        })
    }
}
