//! Renders shapes to a PNG file.

use anyhow::{Context, Result};
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};
use tiny_skia::{
    Color, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke,
    StrokeDash, Transform,
};

use super::Picture;
use super::palette::{self, Colour};
use super::shape::{LETTER, Pixel, Shape};

pub fn render(picture: &Picture) -> Result<Vec<u8>> {
    let [width, height] = picture.size;
    let mut canvas = Pixmap::new(width, height).context("the picture is too large")?;
    canvas.fill(Color::WHITE);
    picture.shapes.iter().for_each(|shape| draw(&mut canvas, shape));
    Ok(canvas.encode_png()?)
}

fn draw(canvas: &mut Pixmap, shape: &Shape) {
    match shape {
        Shape::Fill { polygons, colour } => fill(canvas, path(polygons), *colour),
        Shape::Stroke { lines, colour, width, dashed } => {
            let stroke = Stroke {
                width: *width,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                dash: dashed
                    .then(|| StrokeDash::new(vec![2.0 * width, 2.5 * width], 0.0))
                    .flatten(),
                ..Stroke::default()
            };
            if let Some(path) = path(lines) {
                canvas.stroke_path(&path, &paint(*colour), &stroke, Transform::identity(), None);
            }
        }
        Shape::Discs { centres, radius, colour } => {
            for &[x, y] in centres {
                fill(canvas, PathBuilder::from_circle(x, y, *radius), *colour);
            }
        }
        Shape::Text { at, text, colour } => {
            for (index, letter) in text.chars().enumerate() {
                draw_letter(canvas, [at[0] + index as f32 * LETTER[0], at[1]], letter, *colour);
            }
        }
        Shape::Image { at, pixels } => {
            let (x, y, paint) = (at[0] as i32, at[1] as i32, PixmapPaint::default());
            canvas.draw_pixmap(x, y, pixels.as_ref(), &paint, Transform::identity(), None);
        }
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

fn fill(canvas: &mut Pixmap, path: Option<Path>, colour: Colour) {
    if let Some(path) = path {
        canvas.fill_path(&path, &paint(colour), FillRule::Winding, Transform::identity(), None);
    }
}

fn paint([red, green, blue, opacity]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

fn draw_letter(canvas: &mut Pixmap, at: Pixel, letter: char, colour: Colour) {
    let raster = |letter| get_raster(letter, FontWeight::Regular, RasterHeight::Size16);
    let Some(glyph) = raster(letter).or_else(|| raster('?')) else { return };
    let (width, height) = (i64::from(canvas.width()), i64::from(canvas.height()));
    let (pixels, _) = canvas.data_mut().as_chunks_mut::<4>();
    for (y, row) in (at[1] as i64..).zip(glyph.rows()) {
        for (x, &cover) in (at[0] as i64..).zip(row) {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel = &mut pixels[(y * width + x) as usize];
                *pixel = palette::mix(*pixel, colour, u32::from(cover) * 100 / 255);
            }
        }
    }
}
