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
}

impl Trip {
    pub fn new(ends: Ends, route: &Route) -> Self {
        Self { ends, points: route.points.to_vec(), is_partial: route.status == Status::Partial }
    }

    pub(super) fn goal(&self) -> [f32; 3] {
        self.ends[1].map(|value| value as f32)
    }

    /// All that a picture of the trip must show.
    pub(super) fn extent(&self) -> impl Iterator<Item = [f32; 3]> {
        self.points.iter().copied().chain([self.goal()])
    }
}

/// Lines `width` pixels wide, with a dashed one from the end of a partial path to its goal.
pub fn draw(trips: &[Trip], width: f32, place: impl Fn([f32; 3]) -> Pixel) -> Vec<Shape> {
    let width = if trips.len() > 8 { width.min(2.0) * 0.75 } else { width };
    let line = |trip: &Trip| without_straights(trip.points.iter().map(|&point| place(point)));
    let lines: Vec<_> = trips.iter().map(line).collect();
    let gap = |trip: &Trip| Some(vec![place(*trip.points.last()?), place(trip.goal())]);
    let gaps = trips.iter().filter(|trip| trip.is_partial).filter_map(gap).collect();
    let starts = lines.iter().filter_map(|line| line.first().copied()).collect();
    let goals = trips.iter().map(|trip| place(trip.goal())).collect();
    let mut shapes = vec![
        Shape::solid(lines.clone(), [255, 255, 255, 200], width + 2.0),
        Shape::solid(lines, PATH, width),
        Shape::dashed(gaps, GOAL, (width * 0.6).max(1.5)),
    ];
    for (centres, colour) in [(goals, GOAL), (starts, START)] {
        let radius = 1.6 * width + 2.0;
        shapes.push(Shape::Discs {
            centres: Vec::clone(&centres),
            radius: radius + 2.0,
            colour: PAPER,
        });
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
