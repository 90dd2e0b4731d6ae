//! The velocity nearest to a wish that keeps within some half-planes, exactly or as a compromise.

use crate::geometry::Vec2;

/// Allows velocities whose part along `normal` is at most `limit`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub(super) normal: Vec2,
    pub(super) limit: f64,
}

impl Plane {
    #[inline(always)]
    pub(super) fn excess(self, velocity: Vec2) -> f64 {
        velocity.dot(self.normal) - self.limit
    }
}

#[inline(always)]
pub(super) fn capped(vector: Vec2, most: f64) -> Vec2 {
    let squared = vector.dot(vector);
    if squared > most * most { vector * (most / squared.sqrt()) } else { vector }
}

/// The direction of a vector, or zero.
#[inline(always)]
pub(super) fn direction(vector: Vec2) -> Vec2 {
    let length = vector.length();
    if length > 0.0 { vector * (1.0 / length) } else { Vec2::ZERO }
}

/// A plane that may be passed, at a cost of `weight` times the square of the excess.
#[derive(Clone, Copy, Debug)]
pub(super) struct Soft {
    pub(super) plane: Plane,
    pub(super) weight: f64,
}

/// The velocity for which those costs and the squared distance from the wish are least, by Newton's
/// method. Unlike an exact answer, it changes little when a plane does, so a throng stays calm.
pub(super) fn compromise(planes: &[Soft], wish: Vec2, speed: f64) -> Vec2 {
    let mut best = wish;
    for round in 0..8 {
        let (mut xx, mut xy, mut yy, mut pull) = (1.0, 0.0, 1.0, wish);
        for &Soft { plane: plane @ Plane { normal, limit }, weight } in planes {
            let weight = if plane.excess(best) > 0.0 { weight } else { 0.0 };
            (xx, xy, yy) = (
                xx + weight * normal.x * normal.x,
                xy + weight * normal.x * normal.y,
                yy + weight * normal.y * normal.y,
            );
            pull = pull + normal * (weight * limit);
        }
        let next = Vec2::new(yy * pull.x - xy * pull.y, xx * pull.y - xy * pull.x)
            * (1.0 / (xx * yy - xy * xy));
        if next == best {
            break;
        }
        // Half steps end the rare cycle.
        best = if round < 4 { next } else { best.lerp(next, 0.5) };
    }
    capped(best, speed)
}

/// Earlier planes count for more: one that cannot be met as well is loosened until it can.
#[inline]
pub(super) fn nearest_allowed(planes: &mut [Plane], wish: Vec2, speed: f64) -> Vec2 {
    let slack = speed * 1e-9;
    let mut best = capped(wish, speed);
    for index in 0..planes.len() {
        let (earlier, plane) = (&planes[..index], planes[index]);
        if plane.excess(best) <= slack {
            continue;
        }
        best = nearest_on(plane, earlier, wish, speed)
            .unwrap_or_else(|| furthest(earlier, -plane.normal, speed).unwrap_or(best));
        planes[index].limit = plane.limit.max(best.dot(plane.normal));
    }
    best
}

/// The allowed velocity that goes furthest one way.
#[cold]
fn furthest(planes: &[Plane], way: Vec2, speed: f64) -> Option<Vec2> {
    let mut best = way * speed;
    for (index, &plane) in planes.iter().enumerate() {
        if plane.excess(best) > speed * 1e-9 {
            best = nearest_on(plane, &planes[..index], way * (speed * 4.0), speed)?;
        }
    }
    Some(best)
}

/// The allowed velocity on the border of `plane` that is nearest to the wish.
fn nearest_on(plane: Plane, others: &[Plane], wish: Vec2, speed: f64) -> Option<Vec2> {
    let room = speed * speed - plane.limit * plane.limit;
    if room < 0.0 {
        return None;
    }
    let (foot, along, slack) = (plane.normal * plane.limit, plane.normal.left(), speed * 1e-9);
    let (mut low, mut high) = (-room.sqrt(), room.sqrt());
    for other in others {
        let (rate, spare) = (along.dot(other.normal), slack - other.excess(foot));
        if rate > 1e-12 {
            high = high.min(spare / rate);
        } else if rate < -1e-12 {
            low = low.max(spare / rate);
        } else if spare < 0.0 {
            return None;
        }
    }
    (low <= high).then(|| foot + along * wish.dot(along).clamp(low, high))
}
