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

    /// The same if the level had no obstacles, but only its own walls. An agent on whom an obstacle
    /// lands keeps within those. By default it is [`is_walkable`](Self::is_walkable), and such an
    /// agent makes straight for the nearest free place.
    fn is_walkable_when_empty(&self, from: [f32; N], to: [f32; N]) -> bool {
        self.is_walkable(from, to)
    }

    /// In 3D, the height of the floor at a position that is on or near it. Agents keep their feet
    /// there. By default it is unknown, and they follow the straight lines between waypoints.
    fn floor_height(&self, _near: [f32; N]) -> Option<f32> {
        None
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

/// A sight for positions of another kind, such as an engine's own axes.
pub struct ConvertedSight<S, F> {
    /// What is asked.
    pub sight: S,
    /// Turns a position into one of `sight`'s.
    pub convert: F,
}

impl<const M: usize, const N: usize, S, F> Sight<M> for ConvertedSight<S, F>
where
    S: Sight<N>,
    F: Fn([f32; M]) -> [f32; N] + Sync,
{
    fn is_clear(&self, from: [f32; M], to: [f32; M]) -> bool {
        self.sight.is_clear((self.convert)(from), (self.convert)(to))
    }

    fn is_walkable(&self, from: [f32; M], to: [f32; M]) -> bool {
        self.sight.is_walkable((self.convert)(from), (self.convert)(to))
    }

    fn is_walkable_when_empty(&self, from: [f32; M], to: [f32; M]) -> bool {
        self.sight.is_walkable_when_empty((self.convert)(from), (self.convert)(to))
    }

    /// Only a conversion that keeps Y up, and its scale, passes it on.
    fn floor_height(&self, near: [f32; M]) -> Option<f32> {
        let converted = (self.convert)(near);
        let rise = self.sight.floor_height(converted)? - converted[1];
        let raised = (self.convert)(std::array::from_fn(|axis| near[axis] + f32::from(axis == 1)));
        ((raised[1] - converted[1] - 1.0).abs() < 0.01).then_some(near[1] + rise)
    }

    fn knows_all_walls(&self) -> bool {
        self.sight.knows_all_walls()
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
