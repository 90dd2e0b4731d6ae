//! What waypoints ask of the map that they lie in.

use wayfare::Sight;

use super::padded;

/// A map's walls, whatever its kind. A 2D map's positions are [`padded`].
pub struct Walls<'a> {
    pub(super) sight: Box<dyn Sight<3> + 'a>,
    /// For ends that are nearer to a wall than the agent's radius, unless the sight allows those.
    pub(super) lenient: Option<Leeway<'a>>,
    /// How far from an obstacle, and how far under it, the agent may have no room.
    pub(super) reach: [f32; 2],
    /// Where the agent rounds the corners of the walls.
    pub corners: Box<dyn Fn() -> Vec<[f32; 3]> + Sync + 'a>,
}

/// What it takes to judge a body on a grid from a place nearby, where it has room.
pub(super) struct Leeway<'a> {
    /// The sight of a body of no size.
    pub point: Box<dyn Sight<3> + 'a>,
    /// The centre of a position's cell, if the body does not fit at the position itself.
    pub center: Box<dyn Fn([f32; 3]) -> Option<[f32; 3]> + Sync + 'a>,
    pub radius: f32,
}

impl Leeway<'_> {
    /// The nearest place with room for a `body` that fits neither at `end` nor at its cell's centre.
    fn room_near(&self, end: [f32; 3], body: &dyn Sight<3>) -> Option<[f32; 3]> {
        let is_short_of_room = |&at: &_| !body.is_clear(at, at) && self.point.is_clear(end, end);
        let [x, y, _] = (self.center)(end).filter(is_short_of_room)?;
        // Half cells find the middle of any passage. A very wide body takes longer strides.
        let stride = 0.5 * (self.radius / 8.0).ceil().max(1.0);
        let most = ((self.radius + 0.5) / stride).ceil() as i32;
        let offsets = || (-most..=most).map(|strides| strides as f32 * stride);
        let mut places: Vec<_> = offsets()
            .flat_map(|down| offsets().map(move |right| [x + right, y + down, 0.0]))
            .collect();
        let gap = |[x, y, _]: [f32; 3]| (x - end[0]) * (x - end[0]) + (y - end[1]) * (y - end[1]);
        places.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        places.into_iter().find(|&at| self.point.is_clear(end, at) && body.is_clear(at, at))
    }
}

impl Walls<'_> {
    pub(super) fn for_path(&self, ends: [[f32; 3]; 2]) -> PathSight<'_> {
        let room = |end| Some((end, self.lenient.as_ref()?.room_near(end, &*self.sight)?));
        PathSight { body: &*self.sight, leeway: self.lenient.as_ref(), rooms: ends.map(room) }
    }
}

/// The sight for one path, whose ends may lie right beside a wall, as a link may not.
pub(super) struct PathSight<'a> {
    body: &'a dyn Sight<3>,
    leeway: Option<&'a Leeway<'a>>,
    /// Each end whose cell has no room, with the place that it is judged from.
    rooms: [Option<([f32; 3], [f32; 3])>; 2],
}

impl<const D: usize> Sight<D> for PathSight<'_> {
    fn is_clear(&self, from: [f32; D], to: [f32; D]) -> bool {
        let line = [from, to].map(padded);
        let Some(leeway) = self.leeway else { return self.body.is_clear(line[0], line[1]) };
        let roomy = line.map(|at| match self.rooms.iter().flatten().find(|(end, _)| *end == at) {
            Some(&(_, room)) => room,
            None => (leeway.center)(at).unwrap_or(at),
        });
        self.body.is_clear(roomy[0], roomy[1])
            && (roomy == line || leeway.point.is_clear(line[0], line[1]))
    }
}

impl<const D: usize> Sight<D> for Walls<'_> {
    fn is_clear(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.sight.is_clear(padded(from), padded(to))
    }

    fn is_walkable(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.sight.is_walkable(padded(from), padded(to))
    }

    fn floor_height(&self, near: [f32; D]) -> Option<f32> {
        self.sight.floor_height(padded(near))
    }

    fn is_walkable_when_empty(&self, from: [f32; D], to: [f32; D]) -> bool {
        self.sight.is_walkable_when_empty(padded(from), padded(to))
    }
}
