//! Paths, with their starts and goals.

use wayfare::Status;
use wayfare_import::queries::Ends;

use super::palette::{GOAL, PAPER, PATH, START};
use super::shape::{Pixel, Shape};
use crate::route::Route;

/// A query and its path.
pub struct Trip {
    pub ends: Ends,
    pub points: Vec<[f32; 3]>,
    pub is_partial: bool,
    /// The points at which it takes a link, rising.
    pub links: Vec<usize>,
}

impl Trip {
    pub fn new(ends: Ends, route: &Route) -> Self {
        let links = route.links.iter().map(|link| link.point).collect();
        Self {
            ends,
            links,
            points: route.points.to_vec(),
            is_partial: route.status == Status::Partial,
        }
    }

    pub(super) fn goal(&self) -> [f32; 3] {
        self.ends[1].map(|value| value as f32)
    }

    /// The path in pieces, each with whether it is walked in the part of the map that is shown.
    fn stretches(&self, is_here: impl Fn([f32; 3]) -> bool) -> Vec<(bool, &[[f32; 3]])> {
        let is_walked = |step: usize| {
            let is_shown = is_here(self.points[step]) || is_here(self.points[step + 1]);
            is_shown && self.links.binary_search(&step).is_err()
        };
        let steps: Vec<usize> = (0..self.points.len().saturating_sub(1)).collect();
        let runs = steps.chunk_by(|&a, &b| is_walked(a) == is_walked(b));
        runs.map(|run| (is_walked(run[0]), &self.points[run[0]..=run[0] + run.len()])).collect()
    }

    /// All that a picture of the trip must show.
    pub(super) fn extent(&self) -> impl Iterator<Item = [f32; 3]> {
        self.points.iter().copied().chain([self.goal()])
    }
}

/// Lines `width` pixels wide. They are thin and dashed along links and where they are not `here`,
/// and a dashed line joins the end of a partial path to its goal.
pub fn draw(
    trips: &[Trip],
    width: f32,
    place: impl Fn([f32; 3]) -> Pixel + Copy,
    is_here: impl Fn([f32; 3]) -> bool + Copy,
) -> Vec<Shape> {
    let width = if trips.len() > 8 { width.min(2.0) * 0.75 } else { width };
    let (mut walked, mut faint) = (Vec::new(), Vec::new());
    for trip in trips {
        for (is_walked, points) in trip.stretches(is_here) {
            let line = without_straights(points.iter().copied().map(place));
            if is_walked { walked.push(line) } else { faint.push(line) }
        }
    }
    let gap = |trip: &Trip| Some(vec![place(*trip.points.last()?), place(trip.goal())]);
    let gaps = trips.iter().filter(|trip| trip.is_partial).filter_map(gap).collect();
    let mut shapes = vec![
        Shape::solid(faint.clone(), [255, 255, 255, 200], width),
        Shape::dashed(faint, PATH, (width * 0.6).max(1.5)),
        Shape::solid(walked.clone(), [255, 255, 255, 200], width + 2.0),
        Shape::solid(walked, PATH, width),
        Shape::dashed(gaps, GOAL, (width * 0.6).max(1.5)),
    ];
    let starts = trips.iter().filter_map(|trip| trip.points.first().copied()).collect();
    for (points, colour) in [(Vec::from_iter(trips.iter().map(Trip::goal)), GOAL), (starts, START)]
    {
        let centres: Vec<_> =
            points.into_iter().filter(|&point| is_here(point)).map(place).collect();
        let radius = 1.6 * width + 2.0;
        shapes.push(Shape::Discs { centres: centres.clone(), radius: radius + 2.0, colour: PAPER });
        shapes.push(Shape::Discs { centres, radius, colour });
    }
    shapes
}

/// Drops the points that a line passes straight through, and those too close to tell apart.
fn without_straights(points: impl Iterator<Item = Pixel>) -> Vec<Pixel> {
    let mut line: Vec<Pixel> = Vec::new();
    for point in points {
        if let [.., a, b] = line[..] {
            let (before, after) = ([b[0] - a[0], b[1] - a[1]], [point[0] - b[0], point[1] - b[1]]);
            let turn = before[0] * after[1] - before[1] * after[0];
            let ahead = before[0] * after[0] + before[1] * after[1];
            if turn.abs() < 1e-4 * ahead || before[0].abs() + before[1].abs() < 0.5 {
                line.pop();
            }
        }
        line.push(point);
    }
    line
}
