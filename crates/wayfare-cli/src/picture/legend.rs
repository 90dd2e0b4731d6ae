//! The caption and the key under the map.

use super::frame::MARGIN;
use super::palette::{Colour, GOAL, INK, OBSTACLE, PAPER, START};
use super::panel::Panel;
use super::shape::{LETTER, Pixel, Shape, closed, text_width};
use super::{Picture, Request};

const LINE_HEIGHT: f32 = LETTER[1] + 6.0;
const SWATCH: f32 = 14.0;
/// A narrow map still needs room for its caption.
const NARROWEST: f32 = 520.0;
const MOST_KEYS: usize = 24;
const LONGEST_LABEL: usize = 60;

/// What a colour means.
#[derive(Clone)]
pub struct Key {
    pub colour: Colour,
    pub label: String,
}

impl Key {
    pub fn new(colour: Colour, label: impl Into<String>) -> Self {
        Self { colour, label: label.into() }
    }
}

/// Completes a picture whose map reaches to `far_corner`.
pub fn finish(
    mut shapes: Vec<Shape>,
    panels: Vec<Panel>,
    far_corner: Pixel,
    keys: Vec<Key>,
    request: &Request,
) -> Picture {
    let caption = format!("{}  {}", shortened(&request.title), request.caption);
    let right = far_corner[0].max(NARROWEST).max(MARGIN + text_width(&caption));
    let mut at = [MARGIN, far_corner[1] + 10.0];
    let caption_end = [MARGIN + text_width(&caption), at[1]];
    shapes.push(Shape::text(at, caption.trim_end(), INK));
    at[1] += LINE_HEIGHT;
    for Key { colour, label } in with_trip_keys(keys, request) {
        let label = shortened(&label);
        let width = SWATCH + 6.0 + text_width(&label);
        if at[0] > MARGIN && at[0] + width > right {
            at = [MARGIN, at[1] + LINE_HEIGHT];
        }
        shapes.extend(swatch(at, colour));
        shapes.push(Shape::text([at[0] + SWATCH + 6.0, at[1]], &label, INK));
        at[0] += width + 18.0;
    }
    Picture {
        size: [(right + MARGIN) as u32, (at[1] + LINE_HEIGHT + 6.0) as u32],
        shapes,
        panels,
        caption_end,
    }
}

fn with_trip_keys(mut keys: Vec<Key>, request: &Request) -> Vec<Key> {
    if keys.len() > MOST_KEYS {
        let more = keys.drain(MOST_KEYS - 1..).count();
        keys.push(Key::new(PAPER, format!("and {more} more")));
    }
    keys.extend(request.network.iter().flat_map(|network| network.keys(request.network_colour())));
    keys.extend((!request.obstacles.is_empty()).then(|| Key::new(OBSTACLE, "obstacle")));
    keys.extend(request.film_keys.iter().flatten().cloned());
    if !request.trips.is_empty() {
        keys.extend([Key::new(START, "start"), Key::new(GOAL, "goal")]);
    }
    keys
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_LABEL) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

fn swatch([x, y]: Pixel, colour: Colour) -> [Shape; 2] {
    let corners = [[0.0, 0.0], [SWATCH, 0.0], [SWATCH, SWATCH], [0.0, SWATCH]];
    let outline = closed(corners.map(|[dx, dy]| [x + dx + 0.5, y + dy + 0.5]).to_vec());
    [
        Shape::rectangle([x, y], [x + SWATCH + 1.0, y + SWATCH + 1.0], colour),
        Shape::solid(vec![outline], [0, 0, 0, 90], 1.0),
    ]
}
