//! Converts between JavaScript's values and Wayfare's, for both WebAssembly modules.
//!
//! wasm-bindgen's own conversions would wrap 300 to a byte and turn `undefined` into NaN. These
//! check each value, and name it in the error.

mod error;
mod input;
mod level;
mod names;
mod output;
mod parts;
mod paths;

pub use error::{Error, Result};
pub use input::{Coordinate, Fields, Flat, FromJs, Points, read};
pub use output::{IntoJs, list, object, word};
pub use parts::Costs;
