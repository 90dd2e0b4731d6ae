//! What is thrown to JavaScript.

use wasm_bindgen::prelude::*;
use wayfare::ErrorKind;

/// The result of a call from JavaScript.
pub type Result<T> = std::result::Result<T, Error>;

/// A `WayfareError`, or whatever a callback threw.
#[derive(Debug)]
pub struct Error(JsValue);

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    type WayfareError;

    #[wasm_bindgen(constructor)]
    fn new(kind: &str, message: &str) -> WayfareError;
}

impl Error {
    /// An error of a kind that `error.ts` lists.
    pub fn new(kind: &str, message: &str) -> Self {
        Self(WayfareError::new(kind, message).into())
    }

    /// The error for a value called `name` that is not what it `must_be`.
    pub fn invalid(name: &str, must_be: &str) -> Self {
        Self::new("invalid", &[name, " must be ", must_be].concat())
    }
}

impl From<wayfare::Error> for Error {
    fn from(error: wayfare::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::OffMap => "off_map",
            ErrorKind::Blocked => "blocked",
            ErrorKind::TooLarge => "too_large",
            ErrorKind::Stale => "stale",
            ErrorKind::Unreadable => "unreadable",
            _ => "invalid",
        };
        Self::new(kind, &error.to_string())
    }
}

impl From<JsValue> for Error {
    fn from(thrown: JsValue) -> Self {
        Self(thrown)
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        error.0
    }
}
