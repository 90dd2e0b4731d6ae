//! Which kinds of map this module holds. The smaller modules have the same exports, so one glue
//! serves all, but the compiler drops the code behind each test that fails.

use wayfare_web_values::{Error, Result};

/// Numbered as in the save format.
#[derive(Clone, Copy)]
pub enum Kind {
    Grid,
    NavMesh2,
    NavMesh3,
    Graph2,
    Graph3,
    Crowd2,
    Crowd3,
}

/// A bit for each kind.
const HELD: u8 = match env!("CARGO_CRATE_NAME").as_bytes() {
    b"wayfare_web_grids" => 1 << Kind::Grid as u8 | 1 << Kind::Crowd2 as u8,
    b"wayfare_web_levels" => 1 << Kind::NavMesh3 as u8 | 1 << Kind::Crowd3 as u8,
    _ => (2 << Kind::Crowd3 as u8) - 1,
};

#[inline(always)]
pub const fn holds(number: u8) -> bool {
    number < 8 && HELD >> number & 1 == 1
}

/// Whether this module holds a kind, as a constant.
macro_rules! has {
    ($kind:ident) => {
        const { $crate::kinds::holds($crate::kinds::Kind::$kind as u8) }
    };
}
pub(crate) use has;

#[inline(always)]
pub fn need(is_held: bool) -> Result<()> {
    if is_held { Ok(()) } else { Err(left_out()) }
}

pub fn left_out() -> Error {
    Error::new("invalid", "the module that init was given leaves this out; wayfare.wasm has all")
}
