//! What waypoints ask of the map that they lie in.

use wayfare::Sight;

use super::padded;

/// A map's walls, whatever its kind. A 2D map's positions are [`padded`].
pub struct Walls<'a> {
    pub(super) sight: Box<dyn Sight<3> + 'a>,
    /// The sight for ends that may be nearer to a wall than the agent's radius, if that differs.
    pub(super) lenient: Option<Box<dyn Sight<3> + 'a>>,
    /// How far from an obstacle, and how far under it, the agent may have no room.
    pub(super) reach: [f32; 2],
    /// Where the agent rounds the corners of the walls.
    pub corners: Box<dyn Fn() -> Vec<[f32; 3]> + Sync + 'a>,
}

impl Walls<'_> {
    /// Lets a path start and end right beside a wall, as a link may not.
    pub(super) fn lenient(self) -> Self {
        Self { sight: self.lenient.unwrap_or(self.sight), lenient: None, ..self }
    }
}

impl<const D: usize> Sight<D> for Walls<'_> {
    fn is_clear(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.sight.is_clear(padded(from), padded(to))
    }

    fn is_walkable(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.sight.is_walkable(padded(from), padded(to))
    }
}
