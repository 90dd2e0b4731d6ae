//! Plain values to JavaScript.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use js_sys::{Array, Float32Array, Float64Array, Int32Array, Object, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

/// What can become a JavaScript value.
pub trait IntoJs {
    /// The value.
    fn into_js(self) -> JsValue;
}

/// Makes an object from fields whose values are [`IntoJs`].
#[macro_export]
macro_rules! object {
    ($($name:literal: $value:expr),* $(,)?) => {
        $crate::object(&[$(($name, $crate::IntoJs::into_js($value))),*])
    };
}

#[wasm_bindgen]
extern "C" {
    type Record;

    #[wasm_bindgen(method, indexing_setter)]
    fn set(this: &Record, key: &JsValue, value: &JsValue);
}

/// An object with those of the fields that are not `undefined`.
pub fn object(fields: &[(&'static str, JsValue)]) -> JsValue {
    let object: Record = Object::new().unchecked_into();
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_undefined()) {
        with_word(name, |key| object.set(key, value));
    }
    object.into()
}

/// An array.
pub fn list<T: IntoJs>(items: impl IntoIterator<Item = T>) -> JsValue {
    items.into_iter().map(T::into_js).collect::<Array>().into()
}

/// A string that is often needed.
pub fn word(text: &'static str) -> JsValue {
    with_word(text, JsValue::clone)
}

/// Decodes each of the module's own strings once: that costs more than many a query.
pub(crate) fn with_word<T>(text: &'static str, work: impl FnOnce(&JsValue) -> T) -> T {
    work(&decoded(text))
}

fn decoded(text: &'static str) -> Rc<JsValue> {
    thread_local! {
        static WORDS: RefCell<BTreeMap<(usize, usize), Rc<JsValue>>> = RefCell::default();
    }
    let key = (text.as_ptr().addr(), text.len());
    WORDS.with_borrow_mut(|words| words.entry(key).or_insert_with(|| Rc::new(text.into())).clone())
}

macro_rules! scalars {
    ($($type:ty),*) => {$(
        impl IntoJs for $type {
            fn into_js(self) -> JsValue {
                self.into()
            }
        }
    )*};
}

scalars!(JsValue, bool, u8, i32, u32, usize, u64, f32, f64, &str, &String);

macro_rules! typed_arrays {
    ($($type:ty: $array:ident),*) => {$(
        impl IntoJs for &[$type] {
            fn into_js(self) -> JsValue {
                $array::new_from_slice(self).into()
            }
        }
    )*};
}

typed_arrays!(u8: Uint8Array, i32: Int32Array, u32: Uint32Array, f32: Float32Array, f64: Float64Array);

impl<T: IntoJs> IntoJs for Option<T> {
    fn into_js(self) -> JsValue {
        self.map_or(JsValue::UNDEFINED, T::into_js)
    }
}

impl<T: IntoJs, const D: usize> IntoJs for [T; D] {
    fn into_js(self) -> JsValue {
        list(self)
    }
}
