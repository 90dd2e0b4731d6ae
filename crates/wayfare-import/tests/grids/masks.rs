use png::{BitDepth, ColorType};
use wayfare_import::grids::parse_mask;

use crate::walls;

fn row(width: u32, colour: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(vec![255, 255, 255, 0, 0, 0]);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    bytes
}

#[test]
fn dark_pixels_are_walls_in_every_pixel_format() {
    let formats: [(_, _, &[u8]); 7] = [
        (ColorType::Grayscale, BitDepth::One, &[0b1010_0000]),
        (ColorType::Grayscale, BitDepth::Eight, &[255, 127, 128]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[255, 0, 0, 255, 200, 0]),
        (ColorType::Indexed, BitDepth::Eight, &[0, 1, 0]),
        (ColorType::Rgb, BitDepth::Eight, &[255, 255, 255, 0, 0, 255, 0, 255, 0]),
        // Black walls on an empty layer, then a white floor on one.
        (ColorType::Rgba, BitDepth::Eight, &[0, 0, 0, 0, 0, 0, 0, 255, 0, 0, 0, 0]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[255, 255, 255, 0, 255, 255]),
    ];
    for (colour, depth, samples) in formats {
        let map = parse_mask(&row(3, colour, depth, samples)).unwrap();
        assert_eq!(walls(&map), ".#.", "{colour:?} {depth:?}");
    }
}

#[test]
fn a_colour_can_be_priced() {
    let samples = [255, 255, 255, 0x8b, 0x45, 0x13, 255, 255, 255];
    let mut map = parse_mask(&row(3, ColorType::Rgb, BitDepth::Eight, &samples)).unwrap();
    assert!(map.set_cost("#8B4513", Some(5.0)));
    assert_eq!(map.to_grid().unwrap().find_path([0, 0], [2, 0]).unwrap().cost, 6.0);
}

#[test]
fn many_colours_become_dark_and_light() {
    let ramp: Vec<u8> = (0..=255).collect();
    let map = parse_mask(&row(256, ColorType::Grayscale, BitDepth::Eight, &ramp)).unwrap();
    assert_eq!(walls(&map), "#".repeat(128) + &".".repeat(128));
    assert_eq!([&*map.terrains[0].name, &*map.terrains[1].name], ["dark", "light"]);
}

#[test]
fn cut_and_oversized_pictures_are_refused() {
    let wide = row(20_000, ColorType::Grayscale, BitDepth::Eight, &[0; 20_000]);
    assert!(parse_mask(&wide).unwrap_err().to_string().contains("20000 by 1"));
    let good = row(3, ColorType::Grayscale, BitDepth::Eight, &[0; 3]);
    assert!(parse_mask(&good[..45]).unwrap_err().to_string().contains("not a readable PNG"));
}

#[test]
fn a_palette_with_part_of_a_colour_is_an_error() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![0; 5]);
    encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
    assert!(parse_mask(&bytes).unwrap_err().to_string().contains("its palette is damaged"));
}
