//! Animated GIF files. Each frame holds only the pixels that have changed.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use foldhash::fast::RandomState;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;
use tiny_skia::Pixmap;

/// The palette's last index, which leaves a pixel as it was.
const UNCHANGED: u8 = 63;
/// How many frames the palette is chosen from.
const SAMPLES: usize = 12;
/// How many frames in a row one thread paints.
const BATCH: usize = 16;
/// How many pixels are compared at once.
const PIECE: usize = 32;

type Rgb = [u8; 3];
type ByColour<T> = HashMap<Rgb, T, RandomState>;

/// `paint` makes each of `count` frames, all of one size. The delays, in hundredths of a second, are
/// that of a frame and that of the last.
pub fn encode(
    count: usize,
    paint: impl Fn(usize) -> Pixmap + Sync,
    delays: [u16; 2],
) -> Result<Vec<u8>> {
    let first = paint(0);
    let [width, height] = [u16::try_from(first.width())?, u16::try_from(first.height())?];
    let samples = (0..SAMPLES).map(|sample| paint(sample * (count - 1) / (SAMPLES - 1)));
    let palette = palette(samples);
    let batch = |start: usize| {
        let (mut indices, mut before) = (ByColour::default(), start.checked_sub(1).map(&paint));
        let frame = |index: usize| {
            let pixels = paint(index);
            let index_of =
                |colour| *indices.entry(colour).or_insert_with(|| nearest(&palette, colour));
            let mut frame = changes(before.as_ref(), &pixels, index_of);
            frame.delay = delays[usize::from(index + 1 == count)];
            frame.make_lzw_pre_encoded();
            before = Some(pixels);
            frame
        };
        (start..count.min(start + BATCH)).map(frame).collect::<Vec<_>>()
    };
    let frames: Vec<_> = (0..count).into_par_iter().step_by(BATCH).flat_map_iter(batch).collect();
    let mut table = palette.concat();
    table.resize(3 * (usize::from(UNCHANGED) + 1), 0);
    let mut encoder = Encoder::new(Vec::new(), width, height, &table)?;
    encoder.set_repeat(Repeat::Infinite)?;
    frames.iter().try_for_each(|frame| encoder.write_lzw_pre_encoded_frame(frame))?;
    Ok(encoder.into_inner()?)
}

fn pixels(image: &Pixmap) -> &[[u8; 4]] {
    image.data().as_chunks().0
}

fn squared_distance(a: Rgb, b: Rgb) -> u64 {
    (0..3).map(|channel| u64::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

/// Takes again and again the colour that is worst served, so flat colours come out exact.
fn palette(samples: impl Iterator<Item = Pixmap>) -> Vec<Rgb> {
    let mut counts = ByColour::<u64>::default();
    for sample in samples {
        for run in pixels(&sample).chunk_by(|a, b| a == b) {
            *counts.entry([run[0][0], run[0][1], run[0][2]]).or_default() += run.len() as u64;
        }
    }
    let mut wanted: Vec<_> =
        counts.into_iter().map(|(colour, count)| (colour, count, 1 << 18)).collect();
    let mut pick = || {
        let &(best, ..) =
            wanted.iter().max_by_key(|&&(colour, count, error)| (count * error, colour))?;
        wanted
            .iter_mut()
            .for_each(|(colour, _, error)| *error = squared_distance(*colour, best).min(*error));
        Some(best)
    };
    (0..UNCHANGED).map_while(|_| pick()).collect()
}

fn nearest(palette: &[Rgb], colour: Rgb) -> u8 {
    let numbered = (0..UNCHANGED).zip(palette);
    numbered.min_by_key(|(_, own)| squared_distance(**own, colour)).map_or(0, |(index, _)| index)
}

/// The rectangle round the pixels that differ from the frame before.
fn changes(
    before: Option<&Pixmap>,
    now: &Pixmap,
    mut index_of: impl FnMut(Rgb) -> u8,
) -> Frame<'static> {
    let (width, before, now) = (now.width() as usize, before.map(pixels), pixels(now));
    // Whole pieces of a row are compared far faster than their pixels.
    let pieces = (0..now.len()).step_by(width).flat_map(|row| {
        (row..row + width).step_by(PIECE).map(move |start| start..(start + PIECE).min(row + width))
    });
    let is_new =
        |piece: &Range<usize>| before.is_none_or(|old| old[piece.clone()] != now[piece.clone()]);
    let new: Vec<_> = pieces.filter(is_new).collect();
    let [top, bottom] =
        [new.first(), new.last()].map(|piece| piece.map_or(0, |at| at.start / width));
    let left = new.iter().map(|piece| piece.start % width).min().unwrap_or(0);
    let across =
        new.iter().map(|piece| piece.start % width + piece.len() - left).max().unwrap_or(1);
    let mut buffer = vec![UNCHANGED; across * (bottom + 1 - top)];
    for at in new.into_iter().flatten().filter(|&at| before.is_none_or(|old| old[at] != now[at])) {
        let [red, green, blue, _] = now[at];
        buffer[(at / width - top) * across + at % width - left] = index_of([red, green, blue]);
    }
    Frame {
        left: left as u16,
        top: top as u16,
        width: across as u16,
        height: (bottom + 1 - top) as u16,
        buffer: buffer.into(),
        transparent: Some(UNCHANGED),
        dispose: DisposalMethod::Keep,
        ..Frame::default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_changes_laid_over_a_frame_give_the_next() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut before = Pixmap::new(75, 9).unwrap();
        for count in 0..40 {
            let mut now = before.clone();
            (0..count % 4).for_each(|_| now.data_mut()[4 * rng.usize(..75 * 9)] = rng.u8(..60));
            let frame = changes(Some(&before), &now, |[red, ..]| red);
            let [left, top, width] = [frame.left, frame.top, frame.width].map(usize::from);
            assert!(left + width <= 75 && frame.buffer.len() == width * usize::from(frame.height));
            for (at, &index) in frame.buffer.iter().enumerate().filter(|(_, i)| **i != UNCHANGED) {
                before.data_mut()[4 * ((top + at / width) * 75 + left + at % width)] = index;
            }
            assert_eq!(before, now);
        }
    }
}
