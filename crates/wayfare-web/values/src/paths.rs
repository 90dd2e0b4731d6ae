//! Paths, which `web/src/values.ts` puts together.

use wasm_bindgen::prelude::*;
use wayfare::Status;
use wayfare::grid::GridPath;
use wayfare::navmesh::{NavPath, TakenLink};
use wayfare::waypoints::GraphPath;

use crate::{IntoJs, list, object};

#[wasm_bindgen(raw_module = "../values.js")]
extern "C" {
    #[wasm_bindgen(js_name = gridPath)]
    fn grid_path(status: u8, cost: f64, length: f64, cells: &[i32]) -> JsValue;

    #[wasm_bindgen(js_name = navPath)]
    fn nav_path(
        status: u8,
        cost: f64,
        length: f64,
        points: &[f32],
        dimensions: usize,
        links: &JsValue,
    ) -> JsValue;

    #[wasm_bindgen(js_name = graphPath)]
    fn graph_path(
        status: u8,
        cost: f64,
        length: f64,
        points: &[f32],
        dimensions: usize,
        waypoints: &[u64],
        links: &[u64],
    ) -> JsValue;
}

fn index(status: Status) -> u8 {
    match status {
        Status::Complete => 0,
        Status::Partial => 1,
        Status::OutOfBudget => 2,
    }
}

impl IntoJs for &GridPath {
    fn into_js(self) -> JsValue {
        grid_path(index(self.status), self.cost, self.length, self.cells.as_flattened())
    }
}

impl<const D: usize> IntoJs for &NavPath<D> {
    fn into_js(self) -> JsValue {
        let taken =
            |link: &TakenLink| object! { "point": link.point, "link": link.link, "tag": link.tag };
        let links = (!self.links.is_empty()).then(|| list(self.links.iter().map(taken))).into_js();
        nav_path(index(self.status), self.cost, self.length, self.points.as_flattened(), D, &links)
    }
}

impl<const D: usize> IntoJs for &GraphPath<D> {
    fn into_js(self) -> JsValue {
        let waypoints: Vec<_> = self.waypoints.iter().map(|id| id.to_bits()).collect();
        let links: Vec<_> = self.links.iter().map(|id| id.to_bits()).collect();
        let points = self.points.as_flattened();
        graph_path(index(self.status), self.cost, self.length, points, D, &waypoints, &links)
    }
}
