//! Handles as bigints, and enums as strings.

use wasm_bindgen::JsValue;
use wayfare::bake::PieceId;
use wayfare::crowd::{AgentId, WhenIdle};
use wayfare::grid::{HexLayout, Moves};
use wayfare::waypoints::WaypointId;
use wayfare::{AreaId, LinkId, ObstacleId};

use crate::{Error, FromJs, IntoJs, Result, word};

macro_rules! handles {
    ($($type:ty),*) => {$(
        impl FromJs for $type {
            fn from_js(value: &JsValue, name: &str) -> Result<Self> {
                let bits = value.clone().try_into().map_err(|_| Error::invalid(name, "a handle"))?;
                Ok(Self::from_bits(bits))
            }
        }

        impl IntoJs for $type {
            fn into_js(self) -> JsValue {
                self.to_bits().into()
            }
        }
    )*};
}

handles!(AgentId, AreaId, LinkId, ObstacleId, PieceId, WaypointId);

macro_rules! names {
    ($($type:ty { $($name:literal => $value:expr,)* })*) => {$(
        impl FromJs for $type {
            fn from_js(value: &JsValue, name: &str) -> Result<Self> {
                match value.as_string().as_deref() {
                    $(Some($name) => Ok($value),)*
                    _ => Err(Error::invalid(name, concat!("one of:" $(, " ", $name)*))),
                }
            }
        }

        impl IntoJs for $type {
            fn into_js(self) -> JsValue {
                let named = [$(($name, $value)),*].into_iter().find(|(_, value)| *value == self);
                named.map(|(name, _)| word(name)).into_js()
            }
        }
    )*};
}

names! {
    Moves {
        "four" => Moves::Four,
        "eight" => Moves::Eight,
        "eight_cutting_corners" => Moves::EightCuttingCorners,
        "hex_odd_rows" => Moves::Hex(HexLayout::OddRows),
        "hex_even_rows" => Moves::Hex(HexLayout::EvenRows),
        "hex_odd_columns" => Moves::Hex(HexLayout::OddColumns),
        "hex_even_columns" => Moves::Hex(HexLayout::EvenColumns),
    }
    WhenIdle {
        "yield" => WhenIdle::Yield,
        "hold" => WhenIdle::Hold,
    }
}
