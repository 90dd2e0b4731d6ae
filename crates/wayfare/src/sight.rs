//! The one question that waypoints ask of a level.

/// Tells whether a body can walk straight from one position to another. Grids and navmeshes can
/// give one, and so can any closure, such as one that calls your engine's raycast.
pub trait Sight<const N: usize>: Sync {
    /// Whether nothing is in the way.
    fn is_clear(&self, from: [f32; N], to: [f32; N]) -> bool;

    /// The same for an agent's own steps, where an end in a wall must not be forgiven. By default
    /// it is [`is_clear`](Self::is_clear).
    fn is_walkable(&self, from: [f32; N], to: [f32; N]) -> bool {
        self.is_clear(from, to)
    }

    /// Whether it knows the whole level, as it does by default. One that knows only some obstacles
    /// rules ways out, but gives a path no leave to cut across the open.
    fn knows_all_walls(&self) -> bool {
        true
    }
}

impl<const N: usize, F: Fn([f32; N], [f32; N]) -> bool + Sync> Sight<N> for F {
    fn is_clear(&self, from: [f32; N], to: [f32; N]) -> bool {
        self(from, to)
    }
}

/// A sight that knows only some of the walls.
pub(crate) struct Veto<'a, const N: usize>(pub &'a dyn Sight<N>);

impl<const N: usize> Sight<N> for Veto<'_, N> {
    fn is_clear(&self, from: [f32; N], to: [f32; N]) -> bool {
        self.0.is_clear(from, to)
    }

    fn knows_all_walls(&self) -> bool {
        false
    }
}
