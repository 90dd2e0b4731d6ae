//! Reads files into the plain data that the main module makes maps from. `web/src/readers.ts` has
//! the types.

mod maps;

use std::path::Path;

use wasm_bindgen::prelude::*;
use wayfare_import::{Format, Memory};
use wayfare_web_values::{Error, Result, read};

/// Files in memory.
#[wasm_bindgen]
#[derive(Default)]
pub struct Folder(Memory);

#[wasm_bindgen]
impl Folder {
    /// A folder with nothing in it.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file.
    pub fn insert(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.insert(name, bytes);
    }

    /// How surely a file is the map that is meant, and not something that lies beside one.
    /// It is `undefined` for a file that is no map.
    pub fn rank(&self, name: &str) -> Option<u8> {
        Some(match Format::of(&self.0, name.as_ref()).ok()? {
            // Waypoints come with their level, and levels with pictures and notes.
            Format::Waypoints => 3,
            Format::TextGrid => 1,
            Format::Mask => 0,
            _ => 2,
        })
    }

    /// Reads a map.
    pub fn read(&self, name: &str, options: &JsValue) -> Result<JsValue> {
        let file = Path::new(name);
        let reader = maps::Reader { files: &self.0, file, options: read(options, "options")? };
        reader.read().map_err(|failure| match failure {
            maps::Failure::Options(error) => error,
            maps::Failure::File(error) => {
                Error::new("unreadable", &error.in_file(file).to_string())
            }
        })
    }
}
