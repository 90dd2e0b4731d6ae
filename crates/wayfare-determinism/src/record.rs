//! A scene's random input, and the hash of its output.

use std::fmt::Debug;
use wayfare::save::{self, MapRef};

pub struct Record {
    random: fastrand::Rng,
    hash: u64,
}

impl Record {
    pub fn new(seed: u64) -> Self {
        Self { random: fastrand::Rng::with_seed(seed), hash: 0xcbf2_9ce4_8422_2325 }
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// Never a `usize`, which is drawn otherwise where it has 32 bits.
    pub fn below(&mut self, count: u32) -> u32 {
        self.random.u32(..count)
    }

    pub fn point(&mut self, side: f32) -> [f32; 2] {
        [self.between(0.0, side), self.between(0.0, side)]
    }

    /// `Debug` prints a float with enough digits to tell it from every other.
    pub fn note(&mut self, value: impl Debug) {
        self.note_bytes(format!("{value:?}").as_bytes());
    }

    pub fn note_saved<'a>(&mut self, map: impl Into<MapRef<'a>>) {
        self.note_bytes(&save::to_bytes(map, ""));
    }

    /// FNV-1a.
    fn note_bytes(&mut self, bytes: &[u8]) {
        let mix = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.hash = bytes.iter().fold(self.hash, mix);
    }

    pub fn hash(&self) -> u64 {
        self.hash
    }
}
