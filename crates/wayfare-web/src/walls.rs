//! What a waypoint graph knows of the level round it.

use std::sync::OnceLock;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use wayfare::grid::GridQuery;
use wayfare::navmesh::{NavMesh, NavQuery, Surface};
use wayfare::save::Map as Any;
use wayfare::{ConvertedSight, Sight};
use wayfare_web_values::{Error, IntoJs, Result, read};

use crate::kinds::{has, need};
use crate::map::{Native, Shared, unsupported};

#[derive(Clone)]
pub enum Walls {
    /// A grid or a navmesh, and the walker's radius.
    Map(Shared, f32),
    /// The game's own test.
    Callback(Function),
}

#[wasm_bindgen]
impl Native {
    pub fn set_walls(&mut self, walls: &Native, radius: &JsValue) -> Result<()> {
        need(has!(Graph2))?;
        if walls.dimensions()? != self.dimensions()? {
            return Err(Error::invalid("the walls", "in as many dimensions as the graph"));
        }
        let walls = Walls::Map(walls.any.clone(), read(radius, "radius")?);
        with_sight::<2, _>(Some(&walls), |_| Ok(()))?;
        self.walls = Some(walls);
        Ok(())
    }

    pub fn set_sight(&mut self, is_clear: &JsValue) -> Result<()> {
        self.walls = read::<Option<_>>(is_clear, "the walls")?.map(Walls::Callback);
        Ok(())
    }
}

/// Runs `work` with the sight that the walls give. If a callback throws, it is not asked again:
/// nothing is clear from then on, and the exception is thrown on afterwards.
pub fn with_sight<const D: usize, T>(
    walls: Option<&Walls>,
    work: impl FnOnce(Option<&dyn Sight<D>>) -> Result<T>,
) -> Result<T> {
    let (map, thrown) = (map_of(walls)?, OnceLock::new());
    let sight: Option<Box<dyn Sight<D>>> = match (walls, map.as_deref()) {
        (Some(Walls::Callback(test)), _) => {
            Some(Box::new(|from, to| ask(test, [from, to], &thrown)))
        }
        (Some(&Walls::Map(_, radius)), Some(map)) => Some(sight_of(map, radius)?),
        _ => None,
    };
    let result = work(sight.as_deref());
    thrown.get().map_or(result, |thrown| Err(thrown.clone().into()))
}

fn map_of(walls: Option<&Walls>) -> Result<Option<std::cell::Ref<'_, Any>>> {
    if let Some(Walls::Map(map, _)) = walls { map.get().map(Some) } else { Ok(None) }
}

fn ask<const D: usize>(
    test: &Function,
    [from, to]: [[f32; D]; 2],
    thrown: &OnceLock<JsValue>,
) -> bool {
    thrown.get().is_none()
        && test
            .call2(&JsValue::UNDEFINED, &from.into_js(), &to.into_js())
            .map_err(|exception| thrown.set(exception))
            .is_ok_and(|answer| answer.is_truthy())
}

fn sight_of<const D: usize>(map: &Any, radius: f32) -> Result<Box<dyn Sight<D> + '_>> {
    Ok(match map {
        Any::Grid(grid) => boxed(grid.sight(radius, &GridQuery::default())?),
        Any::NavMesh2(mesh) => boxed(surface(mesh, radius)?),
        Any::NavMesh3(mesh) => boxed(surface(mesh, radius)?),
        _ => return Err(unsupported()),
    })
}

fn surface<const D: usize>(mesh: &NavMesh<D>, radius: f32) -> Result<Surface<'_, D>> {
    let too_wide = || Error::invalid("radius", "no more than the navmesh was made for");
    let size = mesh.size_for(radius).ok_or_else(too_wide)?;
    Ok(mesh.surface_for(&NavQuery { size, ..NavQuery::default() })?)
}

/// `set_walls` has seen to it that `N` is `D`, which the compiler cannot know.
fn boxed<'a, const N: usize, const D: usize>(sight: impl Sight<N> + 'a) -> Box<dyn Sight<D> + 'a> {
    let convert = |point: [f32; D]| -> [f32; N] { std::array::from_fn(|axis| point[axis]) };
    Box::new(ConvertedSight { sight, convert })
}
