//! A point in a file that goes with a map of two or three dimensions.

use serde::Deserialize;

use crate::{Error, Result};

/// No coordinate or size may be larger.
pub(crate) const LARGEST: f32 = 1e9;

/// Two coordinates, or three with Y up.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f32>")]
pub struct Position(Vec<f32>);

impl TryFrom<Vec<f32>> for Position {
    type Error = String;

    fn try_from(numbers: Vec<f32>) -> std::result::Result<Self, String> {
        if !(2..=3).contains(&numbers.len()) {
            return Err(format!("a point is [x, y] or [x, y, z], not {} numbers", numbers.len()));
        }
        numbers.iter().try_for_each(|&number| in_range("a coordinate", number))?;
        Ok(Self(numbers))
    }
}

impl Position {
    /// Its coordinates, if it has as many as the map.
    pub fn to_array<const D: usize>(&self) -> Result<[f32; D]> {
        let form = if D == 2 { "2D: write [x, y]" } else { "3D: write [x, y, z], with Y up" };
        let cause = |_| format!("{:?} has {} numbers, but the map is {form}", self.0, self.0.len());
        self.0.as_slice().try_into().map_err(cause).map_err(Error::new)
    }

    pub(crate) fn on_ground(&self) -> [f32; 2] {
        [self.0[0], self.0[self.0.len() - 1]]
    }

    pub(crate) fn height(&self) -> Option<f32> {
        (self.0.len() == 3).then(|| self.0[1])
    }
}

pub(crate) fn in_range(what: &str, number: f32) -> std::result::Result<(), String> {
    let cause = || format!("{what} is {number:e}; it must be within ±{LARGEST:e}");
    (number.abs() <= LARGEST).then_some(()).ok_or_else(cause)
}
