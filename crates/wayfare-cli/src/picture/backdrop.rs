//! A level's own triangles behind its navmesh, which shows what is not walkable.

use std::ops::Range;

use super::frame::Frame;
use super::mesh::{Point, plan};
use super::palette::{LEVEL_FLOOR, LEVEL_WALL};
use super::png;
use super::shape::Shape;

/// The triangles that reach into a range of heights, as an image: there may be millions.
pub fn draw(level: &[[Point; 3]], frame: &Frame, heights: Range<f32>) -> Option<Shape> {
    let (mut floors, mut walls) = (Vec::new(), Vec::new());
    for &corners in level {
        let is_below = corners.iter().all(|point| point[1] < heights.start - 0.5);
        if is_below || corners.iter().all(|point| point[1] > heights.end + 0.5) {
            continue;
        }
        let [a, b, c] = corners.map(|point| frame.pixel(plan(point)));
        let [across, up, along] = normal(corners);
        if 4.0 * up * up < across * across + along * along {
            walls.push(vec![a, b, c, a]);
        } else {
            floors.push(if up > 0.0 { vec![a, b, c] } else { vec![a, c, b] });
        }
    }
    // One path takes more than linear time in its edges.
    let fill = |polygons: &[_]| Shape::Fill { polygons: polygons.to_vec(), colour: LEVEL_FLOOR };
    let shapes: Vec<_> =
        floors.chunks(4096).map(fill).chain([Shape::solid(walls, LEVEL_WALL, 1.0)]).collect();
    Some(Shape::Image {
        at: frame.corner,
        pixels: png::paint_on_nothing(&shapes, frame.corner, frame.size())?,
    })
}

fn normal([a, b, c]: [Point; 3]) -> Point {
    let [u, v] = [b, c].map(|end| [0, 1, 2].map(|axis| end[axis] - a[axis]));
    [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]
}
