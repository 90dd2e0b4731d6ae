//! Renders shapes to a PNG file.

use anyhow::{Context, Result};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tiny_skia::{
    Color, ColorU8, FillRule, IntRect, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap,
    PixmapPaint, Stroke, StrokeDash, Transform,
};

use super::Picture;
use super::palette::Colour;
use super::shape::{LETTER, Pixel, Shape};

pub fn render(picture: &Picture) -> Result<Vec<u8>> {
    let pixels = paint_all(picture)?;
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.width(), pixels.height());
    // A map's rows mostly repeat the one above, which leaves a harder search little to find.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::Up);
    encoder.set_color(png::ColorType::Rgb);
    let opaque = pixels.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(opaque.collect::<Vec<_>>().as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

pub fn paint_all(picture: &Picture) -> Result<Pixmap> {
    let mut canvas = Canvas::new([0.0; 2], picture.size).context("the picture is too large")?;
    canvas.pixels.fill(Color::WHITE);
    Ok(paint_over(canvas.pixels, &picture.shapes))
}

/// Paints more shapes on a picture.
pub fn paint_over(pixels: Pixmap, shapes: &[Shape]) -> Pixmap {
    let mut canvas = Canvas { pixels, shift: Transform::identity() };
    shapes.iter().for_each(|shape| canvas.draw(shape));
    canvas.pixels
}

/// The shapes within a rectangle of the picture, on a transparent ground.
pub fn paint_on_nothing(shapes: &[Shape], corner: Pixel, size: Pixel) -> Option<Pixmap> {
    let mut canvas = Canvas::new(corner, size.map(|side| side as u32))?;
    shapes.iter().for_each(|shape| canvas.draw(shape));
    Some(canvas.pixels)
}

struct Canvas {
    pixels: Pixmap,
    /// From the picture's pixels to this canvas's.
    shift: Transform,
}

impl Canvas {
    fn new([x, y]: Pixel, [width, height]: [u32; 2]) -> Option<Self> {
        Some(Self { pixels: Pixmap::new(width, height)?, shift: Transform::from_translate(-x, -y) })
    }

    fn draw(&mut self, shape: &Shape) {
        match shape {
            Shape::Fill { polygons, colour } => self.fill(path(polygons), *colour),
            Shape::Stroke { lines, colour, width, dashed } => {
                self.stroke(lines, *colour, *width, *dashed)
            }
            Shape::Discs { centres, radius, colour } => {
                for &[x, y] in centres {
                    self.fill(PathBuilder::from_circle(x, y, *radius), *colour);
                }
            }
            Shape::Text { at, text, colour } => {
                for (index, letter) in text.chars().enumerate() {
                    if let Some(glyph) = glyph(letter, *colour) {
                        self.stamp([at[0] + index as f32 * LETTER[0], at[1]], &glyph);
                    }
                }
            }
            Shape::Image { at, pixels } => self.stamp(*at, pixels),
            Shape::Clipped { at, size, shapes } => _ = self.draw_within(*at, *size, shapes),
        }
    }

    /// Paints on a copy of the rectangle, which is several times as fast as blending a layer in.
    fn draw_within(&mut self, at: Pixel, size: Pixel, shapes: &[Shape]) -> Option<()> {
        let ((x, y), width) = (self.position(at), self.pixels.width());
        let whole = IntRect::from_xywh(0, 0, width, self.pixels.height())?;
        let within = IntRect::from_xywh(x, y, size[0] as u32, size[1] as u32)?.intersect(&whole)?;
        let shift = self.shift.post_translate(-within.x() as f32, -within.y() as f32);
        let mut part = Self { pixels: self.pixels.clone_rect(within)?, shift };
        shapes.iter().for_each(|shape| part.draw(shape));
        let rows = self.pixels.pixels_mut().chunks_mut(width as usize).skip(within.y() as usize);
        for (row, painted) in rows.zip(part.pixels.pixels().chunks(within.width() as usize)) {
            row[within.left() as usize..within.right() as usize].copy_from_slice(painted);
        }
        Some(())
    }

    fn position(&self, [x, y]: Pixel) -> (i32, i32) {
        ((x + self.shift.tx) as i32, (y + self.shift.ty) as i32)
    }

    fn fill(&mut self, path: Option<Path>, colour: Colour) {
        if let Some(path) = path {
            self.pixels.fill_path(&path, &paint(colour), FillRule::Winding, self.shift, None);
        }
    }

    fn stroke(&mut self, lines: &[Vec<Pixel>], colour: Colour, width: f32, dashed: bool) {
        let dash = StrokeDash::new(vec![2.0 * width, 2.5 * width], 0.0).filter(|_| dashed);
        let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
        let stroke = Stroke { width, line_cap, line_join, dash, ..Stroke::default() };
        // One path takes more than linear time in its edges.
        for path in lines.chunks(4096).filter_map(path) {
            self.pixels.stroke_path(&path, &paint(colour), &stroke, self.shift, None);
        }
    }

    fn stamp(&mut self, at: Pixel, image: &Pixmap) {
        let ((x, y), paint) = (self.position(at), PixmapPaint::default());
        self.pixels.draw_pixmap(x, y, image.as_ref(), &paint, Transform::identity(), None);
    }
}

fn path(lines: &[Vec<Pixel>]) -> Option<Path> {
    let mut builder = PathBuilder::new();
    for (&[x, y], rest) in lines.iter().filter_map(|line| line.split_first()) {
        builder.move_to(x, y);
        rest.iter().for_each(|&[x, y]| builder.line_to(x, y));
    }
    builder.finish()
}

fn paint([red, green, blue, opacity]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

fn glyph(letter: char, [red, green, blue, _]: Colour) -> Option<Pixmap> {
    let raster = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
    let raster = raster(letter).or_else(|| raster('?'))?;
    let mut glyph = Pixmap::new(raster.width() as u32, raster.height() as u32)?;
    for (pixel, &cover) in glyph.pixels_mut().iter_mut().zip(raster.pixels()) {
        *pixel = ColorU8::from_rgba(red, green, blue, cover).premultiply();
    }
    Some(glyph)
}
