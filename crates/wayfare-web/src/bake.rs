//! Baking, and rebaking what has changed.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use wayfare::Progress;
use wayfare::bake::{Baked, Baker, Level};
use wayfare::save::Map as Any;
use wayfare_web_values::{Fields, IntoJs, Result, list, object, read};

use crate::kinds::{has, need};
use crate::map::{Native, on};

/// Runs long work that reports to the `onProgress` of its options, and stops if that throws.
pub fn watched<T>(
    options: &JsValue,
    work: impl FnOnce(&(dyn Fn(Progress) -> ControlFlow<()> + Sync)) -> wayfare::Result<T>,
) -> Result<T> {
    let callback: Option<Function> = read::<Fields>(options, "options")?.get("onProgress")?;
    let thrown = OnceLock::new();
    let result = work(&|Progress { done, total }| {
        if let Some(callback) = callback.as_ref().filter(|_| thrown.get().is_none())
            && let Err(exception) = callback.call2(&JsValue::UNDEFINED, &done.into(), &total.into())
        {
            thrown.get_or_init(|| exception);
        }
        thrown.get().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    thrown.into_inner().map_or_else(|| Ok(result?), |thrown| Err(thrown.into()))
}

fn baked(Baked { mesh, report }: Baked) -> JsValue {
    let native = JsValue::from(Native::from(Any::NavMesh3(mesh.into())));
    object! { "native": native, "warnings": list(&report.warnings) }
}

/// Gives `{ native, warnings }`.
#[wasm_bindgen]
pub fn bake(level: &JsValue, options: &JsValue) -> Result<JsValue> {
    need(has!(NavMesh3))?;
    let (level, settings): (Level, _) = (read(level, "level")?, read(options, "options")?);
    watched(options, |watch| level.bake_with(&settings, watch)).map(baked)
}

/// A level whose pieces change.
#[wasm_bindgen]
pub struct NativeBaker(Baker);

impl NativeBaker {
    #[inline(always)]
    fn baker(&mut self) -> Result<&mut Baker> {
        need(has!(NavMesh3)).map(|()| &mut self.0)
    }
}

#[wasm_bindgen]
impl NativeBaker {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &JsValue) -> Result<Self> {
        need(has!(NavMesh3))?;
        Ok(Self(Baker::new(&read(settings, "settings")?)?))
    }

    pub fn add(&mut self, level: &JsValue) -> Result<JsValue> {
        Ok(self.baker()?.add(read(level, "level")?)?.into_js())
    }

    pub fn replace(&mut self, id: &JsValue, level: &JsValue) -> Result<()> {
        Ok(self.baker()?.replace(read(id, "piece")?, read(level, "level")?)?)
    }

    pub fn remove(&mut self, id: &JsValue) -> Result<()> {
        Ok(self.baker()?.remove(read(id, "piece")?)?)
    }

    pub fn bake(&mut self, options: &JsValue) -> Result<JsValue> {
        let baker = self.baker()?;
        watched(options, |watch| baker.bake(watch)).map(baked)
    }

    pub fn update(&mut self, mesh: &Native) -> Result<()> {
        Ok(on!(&mut *mesh.any.edit()?, NavMesh3, mesh => self.0.update(mesh))?)
    }
}
