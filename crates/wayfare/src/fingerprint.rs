//! A hash of how a map was made and edited.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Fingerprint(pub(crate) u64);

impl Fingerprint {
    #[inline]
    pub(crate) fn note(&mut self, change: u64) {
        self.0 = (self.0.rotate_left(23) ^ change).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    #[inline]
    pub(crate) fn note_point(&mut self, [x, y]: [f32; 2]) {
        self.note(u64::from(x.to_bits()) << 32 | u64::from(y.to_bits()));
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}
