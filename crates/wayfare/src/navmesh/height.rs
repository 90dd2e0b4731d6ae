//! The height of the surface, at a point and along a line.

use super::{
    ground::{Ground, Place, Point, Relief, plan},
    walk::Stretch,
};
use crate::geometry::Vec2;

/// A share of the way along a line, and the height there.
pub(super) type Sample = (f64, f32);

impl Ground {
    #[inline]
    pub(super) fn height(&self, polygon: u32, at: Vec2) -> f32 {
        let polygon = self.polygon(polygon);
        let anchor = self.edge(polygon.edge).start;
        match polygon.relief {
            Relief::Plane(slope) => anchor[2] + (at - plan(anchor)).dot(slope.into()) as f32,
            Relief::Detailed(range) => self.detailed_height(range, at).unwrap_or(anchor[2]),
        }
    }

    /// From the triangle that holds the point or, where rounding leaves a crack, the nearest one.
    fn detailed_height(&self, range: [u32; 2], at: Vec2) -> Option<f32> {
        let within = self.detail.range(range).find_map(|triangle| {
            let [a, b, c] = triangle.map(|point| plan(point) - at);
            let weights = [b.cross(c), c.cross(a), a.cross(b)];
            let whole = weights[0] + weights[1] + weights[2];
            let slack = -1e-9 * whole * whole;
            let holds = weights.iter().fold(whole != 0.0, |all, w| all & (w * whole >= slack));
            let rise =
                |index: usize| weights[index] * f64::from(triangle[index][2] - triangle[0][2]);
            holds.then(|| triangle[0][2] + ((rise(1) + rise(2)) / whole) as f32)
        });
        within.or_else(|| {
            let sides = self.detail.range(range).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
            let nearest = sides.filter(|[a, b]| plan(*a) != plan(*b)).map(|[a, b]| {
                let on = at.nearest_on(plan(a), plan(b));
                let share = plan(a).distance(on) / plan(a).distance(plan(b));
                ((on - at).dot(on - at), a[2] + (b[2] - a[2]) * share as f32)
            });
            nearest.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, height)| height)
        })
    }

    #[inline]
    pub(super) fn point(&self, place: Place) -> Point {
        let [x, y] = place.at.to_f32();
        [x, y, self.height(place.polygon, place.at)]
    }

    /// Adds, in order, each change of slope on one polygon's stretch of a line.
    pub(super) fn sample(&self, [from, to]: [Vec2; 2], stretch: Stretch, into: &mut Vec<Sample>) {
        let Stretch { polygon, enters, leaves } = stretch;
        let Relief::Detailed(range) = self.polygon(polygon).relief else {
            into.extend([enters, leaves].map(|t| (t, self.height(polygon, from.lerp(to, t)))));
            return;
        };
        let (first, along) = (into.len(), to - from);
        let scale = 1.0 / along.dot(along);
        for triangle in self.detail.range(range) {
            let sides = triangle.map(|point| along.cross(plan(point) - from));
            let [a, b, c] = sides.map(|side| side > 0.0);
            if (a == b) & (b == c) {
                continue;
            }
            let lone = if a == b { 2 } else { usize::from(a == c) };
            let [mut near, mut far] = [(lone + 1) % 3, (lone + 2) % 3].map(|other| {
                let share = sides[lone] / (sides[lone] - sides[other]);
                let (a, b) = (triangle[lone], triangle[other]);
                let t = (plan(a).lerp(plan(b), share) - from).dot(along) * scale;
                (t, a[2] + (b[2] - a[2]) * share as f32)
            });
            if near.0 > far.0 {
                (near, far) = (far, near);
            }
            if near.0 < far.0 && near.0 < leaves && far.0 > enters {
                into.extend([near.0.max(enters), far.0.min(leaves)].map(|t| between(near, far, t)));
            }
        }
        into[first..].sort_unstable_by_key(|&(t, height)| (t.to_bits(), height.to_bits()));
    }
}

fn between(near: Sample, far: Sample, t: f64) -> Sample {
    (t, near.1 + (far.1 - near.1) * ((t - near.0) / (far.0 - near.0)) as f32)
}

/// Calls `keep`, in order, with inner samples such that straight lines through them pass within
/// `tolerance` of all the others. Each line runs as far as it can.
pub(super) fn simplify(samples: &[Sample], tolerance: f32, mut keep: impl FnMut(Sample)) {
    let tolerance = f64::from(tolerance);
    let mut anchor = 0;
    while anchor + 2 < samples.len() {
        let (start, mut reached) = (samples[anchor], anchor + 1);
        let (mut lowest, mut highest) = (f64::NEG_INFINITY, f64::INFINITY);
        for (index, sample) in samples.iter().enumerate().skip(anchor + 1) {
            let scale = 1.0 / (sample.0 - start.0).max(1e-12);
            let rise = f64::from(sample.1 - start.1);
            if (lowest..=highest).contains(&(rise * scale)) {
                reached = index;
            }
            lowest = lowest.max((rise - tolerance) * scale);
            highest = highest.min((rise + tolerance) * scale);
            if lowest > highest {
                break;
            }
        }
        if reached + 1 < samples.len() {
            keep(samples[reached]);
        }
        anchor = reached;
    }
}
