//! The few things that pictures are made of.

use tiny_skia::Pixmap;

use super::palette::Colour;

/// A position in the picture, from its top left corner.
pub type Pixel = [f32; 2];

/// The size of a letter: the font has one width.
pub const LETTER: [f32; 2] = [7.0, 16.0];

pub enum Shape {
    /// Polygons painted as one, so that no seam shows between them. They must wind alike.
    Fill {
        polygons: Vec<Vec<Pixel>>,
        colour: Colour,
    },
    /// Open lines. One that ends where it starts is closed.
    Stroke {
        lines: Vec<Vec<Pixel>>,
        colour: Colour,
        width: f32,
        dashed: bool,
    },
    Discs {
        centres: Vec<Pixel>,
        radius: f32,
        colour: Colour,
    },
    /// One line of text, from its top left corner.
    Text {
        at: Pixel,
        text: String,
        colour: Colour,
    },
    /// For more detail than polygons could carry.
    Image {
        at: Pixel,
        pixels: Pixmap,
    },
    /// Shapes of which only what lies in a rectangle shows.
    Clipped {
        at: Pixel,
        size: Pixel,
        shapes: Vec<Shape>,
    },
}

impl Shape {
    pub fn solid(lines: Vec<Vec<Pixel>>, colour: Colour, width: f32) -> Self {
        Self::Stroke { lines, colour, width, dashed: false }
    }

    pub fn dashed(lines: Vec<Vec<Pixel>>, colour: Colour, width: f32) -> Self {
        Self::Stroke { lines, colour, width, dashed: true }
    }

    pub fn text(at: Pixel, text: &str, colour: Colour) -> Self {
        // XML allows neither control characters nor these two.
        let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        Self::Text { at, text: text.replace(is_unprintable, "\u{fffd}"), colour }
    }

    pub fn rectangle([left, top]: Pixel, [right, bottom]: Pixel, colour: Colour) -> Self {
        let corners = vec![[left, top], [right, top], [right, bottom], [left, bottom]];
        Self::Fill { polygons: vec![corners], colour }
    }
}

/// A polygon's outline as a closed line.
pub fn closed(mut polygon: Vec<Pixel>) -> Vec<Pixel> {
    polygon.extend(polygon.first().copied());
    polygon
}

/// The width of a text in pixels.
pub fn text_width(text: &str) -> f32 {
    text.chars().count() as f32 * LETTER[0]
}

/// Lines, each with a head near its end if it is one-way.
pub fn arrows(
    all: impl Iterator<Item = ([Pixel; 2], bool)>,
    colour: Colour,
    width: f32,
) -> [Shape; 2] {
    let (mut lines, mut heads) = (Vec::new(), Vec::new());
    for ([from, to], one_way) in all {
        lines.push(vec![from, to]);
        let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
        let length = (dx * dx + dy * dy).sqrt();
        if one_way && length > 1.0 {
            let size = (4.0 * width).min(length / 3.0) / length;
            let point = |along: f32, across: f32| {
                [
                    from[0] + dx * (0.7 + along * size) + dy * across * size,
                    from[1] + dy * (0.7 + along * size) - dx * across * size,
                ]
            };
            heads.push(vec![point(1.0, 0.0), point(-1.0, -0.9), point(-1.0, 0.9)]);
        }
    }
    [Shape::solid(lines, colour, width), Shape::Fill { polygons: heads, colour }]
}
