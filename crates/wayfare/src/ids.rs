//! Handles. One to something that has been removed is an error, and never names anything else.

use crate::{Error, ErrorKind};

/// Declares handles: slot map keys that can also pass through other languages as numbers.
macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        slotmap::new_key_type! {
            $(#[$doc])*
            pub struct $name;
        }

        impl $name {
            /// The handle as a number, which is never 0.
            pub fn to_bits(self) -> u64 {
                slotmap::Key::data(&self).as_ffi()
            }

            /// The handle that [`to_bits`](Self::to_bits) made this number from.
            pub fn from_bits(bits: u64) -> Self {
                // Keys have odd versions, and the slot map would round an even one up to an alias.
                if bits >> 32 & 1 == 0 { Self::default() } else { slotmap::KeyData::from_ffi(bits).into() }
            }
        }
    )*};
}
pub(crate) use handles;

handles! {
    /// Names an obstacle of a map.
    ObstacleId,
    /// Names a cost area of a map.
    AreaId,
    /// Names a link of a map.
    LinkId,
}

/// The error for a handle to a `what` that is gone.
pub(crate) fn stale(what: &str) -> Error {
    Error::new(ErrorKind::Stale, format!("there is no such {what}; it may have been removed"))
}
