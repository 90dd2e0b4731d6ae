//! Plain values from JavaScript.

use js_sys::{Array, Float32Array, Function, Int32Array, Object, Reflect, Uint8Array, Uint32Array};
use wasm_bindgen::prelude::*;

use crate::{Error, Result, output::with_word};

/// What can be read from a JavaScript value.
pub trait FromJs: Sized {
    /// Reads a value, which errors call `name`.
    fn from_js(value: &JsValue, name: &str) -> Result<Self>;
}

/// Reads an argument.
pub fn read<T: FromJs>(value: &JsValue, name: &str) -> Result<T> {
    T::from_js(value, name)
}

/// The fields of an object. `undefined` has none.
#[derive(Clone, Debug)]
pub struct Fields(Option<JsValue>);

impl Fields {
    /// A field.
    pub fn get<T: FromJs>(&self, name: &'static str) -> Result<T> {
        read(&self.value(name)?, name)
    }

    /// A field, or `usual` if it is missing.
    pub fn or<T: FromJs>(&self, name: &'static str, usual: T) -> Result<T> {
        Ok(self.maybe(name)?.unwrap_or(usual))
    }

    /// A field, unless it is missing.
    pub fn maybe<T: FromJs>(&self, name: &'static str) -> Result<Option<T>> {
        if self.0.is_some() { self.get(name) } else { Ok(None) }
    }

    fn value(&self, name: &'static str) -> Result<JsValue> {
        let Some(object) = &self.0 else { return Ok(JsValue::UNDEFINED) };
        Ok(with_word(name, |key| Reflect::get(object, key))?)
    }

    /// Every field, with its name.
    pub fn entries<T: FromJs>(&self) -> Result<Vec<(String, T)>> {
        let Some(object) = &self.0 else { return Ok(Vec::new()) };
        let entry = |key: JsValue| {
            let name = key.as_string().unwrap_or_default();
            let value = read(&Reflect::get(object, &key)?, &["the value of ", &name].concat())?;
            Ok((name, value))
        };
        Object::keys(object.unchecked_ref::<Object>()).iter().map(entry).collect()
    }
}

impl FromJs for Fields {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        if value.is_undefined() {
            Ok(Self(None))
        } else if value.is_object() {
            Ok(Self(Some(value.clone())))
        } else {
            Err(Error::invalid(name, "an object"))
        }
    }
}

impl FromJs for JsValue {
    fn from_js(value: &JsValue, _: &str) -> Result<Self> {
        Ok(value.clone())
    }
}

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        (!value.is_undefined()).then(|| read(value, name)).transpose()
    }
}

/// Implements [`FromJs`] by a function that gives `None` for a value that is not as it must be.
macro_rules! scalars {
    ($($type:ty, $must_be:literal, $read:expr;)*) => {$(
        impl FromJs for $type {
            fn from_js(value: &JsValue, name: &str) -> Result<Self> {
                let read: fn(&JsValue) -> Option<Self> = $read;
                read(value).ok_or_else(|| Error::invalid(name, $must_be))
            }
        }
    )*};
}

scalars! {
    bool, "true or false", JsValue::as_bool;
    String, "a string", JsValue::as_string;
    Function, "a function", |value| value.dyn_ref().cloned();
    f64, "a number", JsValue::as_f64;
    f32, "a number", |value| Some(value.as_f64()? as f32);
    u8, "a whole number from 0 to 255", whole;
    i32, "a whole number", whole;
    u32, "a whole number from 0 up", whole;
    usize, "a whole number from 0 up", whole;
    u64, "a whole number from 0 up", |value| whole(value).or_else(|| value.clone().try_into().ok());
}

fn whole<T: TryFrom<i64>>(value: &JsValue) -> Option<T> {
    let number = value.as_f64().filter(|number| number.fract() == 0.0)?;
    T::try_from(number as i64).ok()
}

/// How many items an array or a typed array has.
fn length(value: &JsValue) -> Result<Option<u32>> {
    if !value.is_object() {
        return Ok(None);
    }
    Ok(whole(&with_word("length", |key| Reflect::get(value, key))?))
}

fn item<T: FromJs>(list: &JsValue, index: u32, name: &str) -> Result<T> {
    read(&Reflect::get_u32(list, index)?, name)
}

impl<T: FromJs> FromJs for Vec<T> {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let length = length(value)?.ok_or_else(|| Error::invalid(name, "an array"))?;
        let each = ["each of ", name].concat();
        (0..length).map(|index| item(value, index, &each)).collect()
    }
}

#[wasm_bindgen(raw_module = "../values.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    fn coordinate(
        point: &JsValue,
        axis: usize,
        dimensions: usize,
    ) -> std::result::Result<f64, JsValue>;

    #[wasm_bindgen(catch)]
    fn numbers(list: &JsValue) -> std::result::Result<Option<Vec<f64>>, JsValue>;
}

/// What points, cells and long lists are made of.
pub trait Coordinate: Copy + Default + FromJs {
    /// The words for such a value.
    const PLURAL: &str;

    /// The value for a number, if there is one.
    fn of(number: f64) -> Option<Self>;
}

impl Coordinate for f32 {
    const PLURAL: &str = "numbers";

    fn of(number: f64) -> Option<Self> {
        (!number.is_nan()).then_some(number as f32)
    }
}

macro_rules! whole_coordinates {
    ($($type:ty),*) => {$(
        impl Coordinate for $type {
            const PLURAL: &str = "whole numbers";

            fn of(number: f64) -> Option<Self> {
                Some(number as Self).filter(|&whole| f64::from(whole) == number)
            }
        }
    )*};
}

whole_coordinates!(u8, i32, u32);

/// A point or a cell: an array, or an object with `x`, `y` and in 3D `z`.
impl<T: Coordinate, const D: usize> FromJs for [T; D] {
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        let count = if D == 2 { "two " } else { "three " };
        let mut point = [T::default(); D];
        for (axis, own) in point.iter_mut().enumerate() {
            *own = T::of(coordinate(value, axis, D)?)
                .ok_or_else(|| Error::invalid(name, &[count, T::PLURAL].concat()))?;
        }
        Ok(point)
    }
}

/// Many numbers, which are copied at once.
#[derive(Clone, Debug, Default)]
pub struct Flat<T>(pub Vec<T>);

impl<T> Flat<T> {
    /// The numbers in groups of `N`.
    pub fn groups<const N: usize>(&self, name: &str) -> Result<&[[T; N]]> {
        match self.0.as_chunks() {
            (groups, []) => Ok(groups),
            _ => Err(Error::invalid(name, if N == 2 { "in pairs" } else { "in threes" })),
        }
    }
}

/// Only a list with a bad item is read one by one, which finds what to say of it.
fn converted<T: Coordinate>(list: &JsValue, name: &str) -> Result<Vec<T>> {
    let all = numbers(list)?.and_then(|all| all.into_iter().map(T::of).collect());
    all.map_or_else(|| read(list, name), Ok)
}

macro_rules! flat {
    ($($type:ty: $array:ident),*) => {$(
        impl FromJs for Flat<$type> {
            fn from_js(value: &JsValue, name: &str) -> Result<Self> {
                let fitting = value.dyn_ref().map($array::to_vec);
                fitting.map_or_else(|| converted(value, name), Ok).map(Self)
            }
        }
    )*};
}

flat!(u8: Uint8Array, i32: Int32Array, u32: Uint32Array, f32: Float32Array);

/// An array of points, or all their coordinates in one.
#[derive(Clone, Debug)]
pub struct Points<T, const D: usize>(pub Vec<[T; D]>);

impl<T: Coordinate, const D: usize> FromJs for Points<T, D>
where
    Flat<T>: FromJs,
{
    fn from_js(value: &JsValue, name: &str) -> Result<Self> {
        if value.dyn_ref::<Array>().is_some_and(|list| list.get(0).is_object()) {
            return read(value, name).map(Self);
        }
        Ok(Self(read::<Flat<T>>(value, name)?.groups(name)?.to_vec()))
    }
}
