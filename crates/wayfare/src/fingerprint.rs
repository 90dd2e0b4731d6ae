//! A hash of how a map was made and edited, by which a suspended search knows it.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    #[inline]
    pub(crate) fn note(&mut self, change: u64) {
        self.0 = (self.0.rotate_left(23) ^ change).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
}
