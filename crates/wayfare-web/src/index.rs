//! The precomputed index.

use wasm_bindgen::prelude::*;
use wayfare::index::IndexSettings;
use wayfare_web_values::{Fields, Result, read};

use crate::bake::watched;
use crate::map::{Native, on_any};

#[wasm_bindgen]
impl Native {
    pub fn precompute(&self, options: &JsValue) -> Result<()> {
        let settings = IndexSettings { memory: read::<Fields>(options, "options")?.get("memory")? };
        let index = on_any!(&*self.any.get()?, map => watched(options, |watch| map.build_index(&settings, watch)))?;
        Ok(on_any!(&mut *self.any.edit()?, map => map.set_index(index))?)
    }

    pub fn clear_index(&self) -> Result<()> {
        on_any!(&mut *self.any.edit()?, map => map.clear_index());
        Ok(())
    }

    pub fn is_index_fresh(&self) -> Result<bool> {
        Ok(on_any!(&*self.any.get()?, map => map.is_index_fresh()))
    }
}
