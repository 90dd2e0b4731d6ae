//! Coordinates along a plan's edges, so that points can be read off the picture.

use super::frame::Frame;
use super::palette::FAINT_INK;
use super::shape::{LETTER, Pixel, Shape, text_width};
use crate::console::rounded;

/// The room that rulers need to the left of a plan and above it.
pub const ROOM: Pixel = [64.0, 26.0];
const TICK: f32 = 5.0;
const LEAST_SPACING: f32 = 70.0;

/// Rulers for the axes of these names: across, then down.
pub fn draw(frame: &Frame, axes: [char; 2]) -> Vec<Shape> {
    let ([left, top], spacing) = (frame.corner, spacing(LEAST_SPACING / frame.scale));
    let (mut shapes, mut ticks) = (Vec::new(), Vec::new());
    for axis in 0..2 {
        let multiples = |bound: [f32; 2]| f64::from(bound[axis]) / spacing;
        let (first, last) =
            (multiples(frame.bounds.min).ceil(), multiples(frame.bounds.max).floor());
        for multiple in (first as i64..=last as i64).take(256) {
            let value = multiple as f64 * spacing;
            let [x, y] = frame.pixel([value as f32; 2]);
            let name =
                if multiple == first as i64 { format!("{} ", axes[axis]) } else { String::new() };
            let label = format!("{name}{}", rounded(value));
            let width = text_width(&label);
            let (tick, at) = match axis {
                0 => ([[x, top - TICK], [x, top]], [x - width / 2.0, top - TICK - LETTER[1]]),
                _ => (
                    [[left - TICK, y], [left, y]],
                    [left - TICK - 3.0 - width, y - LETTER[1] / 2.0],
                ),
            };
            ticks.push(tick.to_vec());
            shapes.push(Shape::text(at, &label, FAINT_INK));
        }
    }
    shapes.push(Shape::solid(ticks, FAINT_INK, 1.0));
    shapes
}

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
fn spacing(least: f32) -> f64 {
    let powers = std::iter::successors(Some(0.001), |power| Some(power * 10.0)).take(40);
    let mut steps = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
    steps.find(|step| *step >= f64::from(least)).unwrap_or(f64::MAX)
}
