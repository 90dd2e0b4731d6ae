//! Renders shapes to an SVG file.

use std::fmt::{self, Write};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};

use super::Picture;
use super::palette::Colour;
use super::shape::{Pixel, Shape};

pub fn render(picture: &Picture) -> Result<String> {
    let [width, height] = picture.size;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" stroke-linecap=\"round\" stroke-linejoin=\"round\" \
         font-family=\"monospace\" font-size=\"11.6\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#ffffff\"/>\n"
    );
    picture.shapes.iter().try_for_each(|shape| draw(&mut svg, shape))?;
    Ok(svg + "</svg>\n")
}

fn draw(svg: &mut String, shape: &Shape) -> Result<()> {
    match shape {
        Shape::Fill { polygons, colour } => path(svg, polygons, &paint("fill", *colour))?,
        Shape::Stroke { lines, colour, width, dashed } => {
            let mut style =
                format!(r#"fill="none" {} stroke-width="{width}""#, paint("stroke", *colour));
            if *dashed {
                write!(style, r#" stroke-dasharray="{} {}""#, 2.0 * width, 2.5 * width)?;
            }
            path(svg, lines, &style)?;
        }
        Shape::Discs { centres, radius, colour } => {
            let fill = paint("fill", *colour);
            for [x, y] in centres.iter().copied().map(short) {
                writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="{radius}" {fill}/>"#)?;
            }
        }
        Shape::Text { at, text, colour } => {
            let ([x, y], fill) = (short([at[0], at[1] + 12.0]), paint("fill", *colour));
            let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            writeln!(svg, r#"<text x="{x}" y="{y}" {fill} xml:space="preserve">{text}</text>"#)?;
        }
        Shape::Clipped { at: [x, y], size: [width, height], shapes } => {
            write!(svg, r#"<svg x="{x}" y="{y}" width="{width}" height="{height}" "#)?;
            writeln!(svg, r#"viewBox="{x} {y} {width} {height}">"#)?;
            shapes.iter().try_for_each(|shape| draw(svg, shape))?;
            writeln!(svg, "</svg>")?;
        }
        Shape::Image { at: [x, y], pixels } => {
            let (width, height) = (pixels.width(), pixels.height());
            let data = BASE64_STANDARD.encode(pixels.encode_png()?);
            write!(svg, r#"<image x="{x}" y="{y}" width="{width}" height="{height}" "#)?;
            writeln!(
                svg,
                r#"style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>"#
            )?;
        }
    }
    Ok(())
}

fn path(svg: &mut String, lines: &[Vec<Pixel>], style: &str) -> fmt::Result {
    if lines.is_empty() {
        return Ok(());
    }
    write!(svg, r#"<path {style} d=""#)?;
    for line in lines {
        for (index, [x, y]) in line.iter().copied().map(short).enumerate() {
            write!(svg, "{}{x},{y}", if index == 0 { 'M' } else { ' ' })?;
        }
    }
    writeln!(svg, r#""/>"#)
}

/// A hundredth of a pixel is enough, even for those who zoom in.
fn short(pixel: Pixel) -> Pixel {
    pixel.map(|value| (value * 100.0).round() / 100.0)
}

fn paint(attribute: &str, [red, green, blue, opacity]: Colour) -> String {
    let colour = format!(r##"{attribute}="#{red:02x}{green:02x}{blue:02x}""##);
    match opacity {
        255 => colour,
        _ => format!(r#"{colour} {attribute}-opacity="{:.2}""#, f32::from(opacity) / 255.0),
    }
}
