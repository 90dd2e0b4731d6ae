//! One class for all that can be saved: each kind of map, and crowds.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use wayfare::save::{self, Map as Any};
use wayfare_web_values::{Error, Flat, Result, object, read};

use crate::kinds::{has, holds};
use crate::walls::Walls;

/// Runs the same code for whichever of the listed kinds a map is.
macro_rules! on {
    ($map:expr, $($kind:ident)|+, $name:pat => $body:expr) => {
        match $map {
            $(wayfare::save::Map::$kind($name) if $crate::kinds::has!($kind) => $body,)+
            _ => return Err($crate::map::unsupported()),
        }
    };
}
pub(crate) use on;

/// [`on`] for every kind of map.
macro_rules! on_any {
    ($map:expr, $name:pat => $body:expr) => {
        $crate::map::on!($map, Grid | NavMesh2 | NavMesh3 | Graph2 | Graph3, $name => $body)
    };
}
pub(crate) use on_any;

pub fn unsupported() -> Error {
    Error::new("invalid", "this kind of map cannot do that")
}

/// A map that a graph may also hold, as its walls.
#[derive(Clone)]
pub struct Shared(Rc<RefCell<Any>>);

impl Shared {
    pub fn get(&self) -> Result<Ref<'_, Any>> {
        self.0.try_borrow().map_err(|_| busy())
    }

    pub fn edit(&self) -> Result<RefMut<'_, Any>> {
        self.0.try_borrow_mut().map_err(|_| busy())
    }
}

fn busy() -> Error {
    Error::new("invalid", "a callback cannot use the map that calls it")
}

/// A grid, a navmesh, a graph or a crowd.
#[wasm_bindgen]
pub struct Native {
    pub(crate) any: Shared,
    pub(crate) walls: Option<Walls>,
}

impl From<Any> for Native {
    fn from(any: Any) -> Self {
        Self { any: Shared(Rc::new(RefCell::new(any))), walls: None }
    }
}

#[wasm_bindgen]
impl Native {
    /// Gives `{ native, note }`.
    pub fn load(bytes: &JsValue) -> Result<JsValue> {
        let loaded = save::from_bytes_if(&read::<Flat<u8>>(bytes, "bytes")?.0, holds)?;
        Ok(object! { "native": JsValue::from(Self::from(loaded.map)), "note": &loaded.note })
    }

    pub fn save(&self, note: &JsValue) -> Result<Vec<u8>> {
        let note: String = read(note, "note")?;
        Ok(on!(&*self.any.get()?, Grid | NavMesh2 | NavMesh3 | Graph2 | Graph3 | Crowd2 | Crowd3,
            map => save::to_bytes(&**map, &note)))
    }

    pub fn copy(&self) -> Result<Native> {
        macro_rules! cloned {
            ($($kind:ident)|+) => {
                match &*self.any.get()? {
                    $(Any::$kind(map) if has!($kind) => Any::$kind(map.clone()),)+
                    _ => return Err(unsupported()),
                }
            };
        }
        let any = cloned!(Grid | NavMesh2 | NavMesh3 | Graph2 | Graph3 | Crowd2 | Crowd3);
        Ok(Self { walls: self.walls.clone(), ..any.into() })
    }

    pub fn class(&self) -> Result<String> {
        let name = match &*self.any.get()? {
            Any::Grid(_) => "grid",
            Any::NavMesh2(_) | Any::NavMesh3(_) => "navmesh",
            Any::Graph2(_) | Any::Graph3(_) => "graph",
            Any::Crowd2(_) | Any::Crowd3(_) => "crowd",
            _ => return Err(unsupported()),
        };
        Ok(name.into())
    }

    pub fn dimensions(&self) -> Result<usize> {
        let is_3d = matches!(*self.any.get()?, Any::NavMesh3(_) | Any::Graph3(_) | Any::Crowd3(_));
        Ok(if is_3d { 3 } else { 2 })
    }

    pub fn cost(&self, kind: &JsValue) -> Result<f32> {
        let kind = read(kind, "kind")?;
        Ok(on_any!(&*self.any.get()?, map => map.cost(kind)))
    }

    pub fn set_cost(&self, kind: &JsValue, cost: &JsValue) -> Result<()> {
        let (kind, cost) = (read(kind, "kind")?, read(cost, "cost")?);
        Ok(on_any!(&mut *self.any.edit()?, map => map.set_cost(kind, cost))?)
    }
}

/// Whether `dimensions` is 3, as opposed to 2.
pub fn is_3d(dimensions: &JsValue) -> Result<bool> {
    match read::<u32>(dimensions, "dimensions")? {
        count @ (2 | 3) => Ok(count == 3),
        _ => Err(Error::invalid("dimensions", "2 or 3")),
    }
}
