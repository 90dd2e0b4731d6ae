//! Grids: cell by cell while cells can be told apart, and as an image beyond that.

use std::collections::BTreeMap;

use rayon::prelude::*;
use tiny_skia::Pixmap;
use wayfare::grid::{Cell, HexLayout, Moves};
use wayfare_import::grids::{Terrain, TerrainMap};

use super::frame::{Bounds, Frame};
use super::legend::{self, Key};
use super::palette::{self, Colour, EXPLORED, FLOOR, PAPER, TINTS, WALLS};
use super::shape::{Pixel, Shape, closed};
use super::{Picture, Request, trips};
use crate::console::{counted, rounded};

/// From this many pixels a cell, cells are polygons with lines between them.
const OUTLINED_FROM: f32 = 8.0;
const MOST_OUTLINED: f32 = 40_000.0;
const LARGEST_CELL: f32 = 96.0;

/// Draws a grid, the cells that a search explored, and the request's paths.
pub fn draw_grid(
    map: &TerrainMap,
    explored: impl Iterator<Item = Cell>,
    request: &Request,
) -> Picture {
    let canvas = Canvas::new(map, explored);
    let window = canvas.window(request);
    let bounds = canvas.bounds(window);
    let frame = Frame::new(bounds, scale(bounds, map.moves, request.size));
    let [width, height] = bounds.size();
    let mut shapes = if frame.scale >= OUTLINED_FROM && width * height <= MOST_OUTLINED {
        canvas.polygons(window, &frame)
    } else {
        canvas.image(&frame).into_iter().collect()
    };
    let place = |[x, y, _]: [f32; 3]| frame.pixel(map.moves.center([x as i32, y as i32]));
    let thinnest = (frame.size()[0].max(frame.size()[1]) / 450.0).clamp(2.0, 5.0);
    shapes.extend(trips::draw(&request.trips, (frame.scale / 5.0).clamp(thinnest, 8.0), place));
    legend::finish(shapes, frame.far_corner(), canvas.keys(request), request)
}

/// Pixels a cell. Square cells get a whole number where they can, which keeps them crisp.
fn scale(bounds: Bounds, moves: Moves, size: Option<u32>) -> f32 {
    let cells = bounds.longer_side();
    let is_hex = matches!(moves, Moves::Hex(_));
    match size {
        Some(pixels) => pixels as f32 / cells,
        None if is_hex => ((4.0 * cells).clamp(1024.0, 2048.0) / cells).min(LARGEST_CELL),
        None if cells > 2048.0 => 2048.0 / cells,
        None => (1024.0 / cells).round().clamp(1.0, LARGEST_CELL),
    }
}

/// The first and the last cell of a rectangle.
type Window = [Cell; 2];

struct Canvas<'a> {
    map: &'a TerrainMap,
    /// For each terrain: plain, and explored.
    colours: Vec<[Colour; 2]>,
    /// A bit a cell.
    explored: Vec<u64>,
}

impl<'a> Canvas<'a> {
    fn new(map: &'a TerrainMap, explored: impl Iterator<Item = Cell>) -> Self {
        let colours = terrain_colours(&map.terrains);
        let colours = colours.map(|colour| [colour, palette::mix(colour, EXPLORED, 55)]).collect();
        let mut canvas = Self { map, colours, explored: vec![0; map.cells.len().div_ceil(64)] };
        for cell in explored {
            if let Some(index) = canvas.index(cell) {
                canvas.explored[index / 64] |= 1 << (index % 64);
            }
        }
        canvas
    }

    fn index(&self, [x, y]: Cell) -> Option<usize> {
        let is_inside = (x as u32) < self.map.width && (y as u32) < self.map.height;
        is_inside.then(|| y as usize * self.map.width as usize + x as usize)
    }

    fn colour(&self, cell: Cell) -> Colour {
        let Some(index) = self.index(cell) else { return PAPER };
        let is_explored = (self.explored[index / 64] >> (index % 64)) & 1;
        self.colours[usize::from(self.map.cells[index])][is_explored as usize]
    }

    fn window(&self, request: &Request) -> Window {
        let last = [self.map.width as i32 - 1, self.map.height as i32 - 1];
        let points = request.trips.iter().flat_map(|trip| trip.extent()).map(|[x, y, _]| [x, y]);
        let Some(near) = Bounds::around(points).filter(|_| request.zoom) else {
            return [[0, 0], last];
        };
        let near = near.grown((near.longer_side() / 8.0).max(6.0));
        [near.min, near.max]
            .map(|point| [0, 1].map(|axis| (point[axis] as i32).clamp(0, last[axis])))
    }

    /// Two cells in from each corner cover both the shifted and the unshifted lines of hexes.
    fn bounds(&self, [first, last]: Window) -> Bounds {
        let lines = |axis: usize| {
            let (low, high) = (first[axis], last[axis]);
            [low, (low + 1).min(high), high]
        };
        let cells = lines(0).into_iter().flat_map(|x| lines(1).map(|y| [x, y]));
        Bounds::around(cells.flat_map(|cell| corners(self.map.moves, cell))).expect("nine cells")
    }

    fn polygons(&self, [first, last]: Window, frame: &Frame) -> Vec<Shape> {
        let mut by_colour: BTreeMap<Colour, Vec<Vec<Pixel>>> = BTreeMap::new();
        for cell in (first[1]..=last[1]).flat_map(|y| (first[0]..=last[0]).map(move |x| [x, y])) {
            let polygon = corners(self.map.moves, cell).map(|corner| frame.pixel(corner));
            by_colour.entry(self.colour(cell)).or_default().push(polygon.collect());
        }
        let lines = match self.map.moves {
            Moves::Hex(_) => by_colour.values().flatten().cloned().map(closed).collect(),
            _ => square_lines(frame),
        };
        let fills =
            by_colour.into_iter().map(|(colour, polygons)| Shape::Fill { polygons, colour });
        fills.chain([Shape::solid(lines, palette::LINES, 1.0)]).collect()
    }

    /// Each pixel is the mean of the cells under it, so that thin walls fade but never vanish.
    fn image(&self, frame: &Frame) -> Option<Shape> {
        let [width, height] = frame.size().map(|side| side as u32);
        let mut pixels = Pixmap::new(width, height)?;
        let is_hex = matches!(self.map.moves, Moves::Hex(_));
        let samples = ((1.0 / frame.scale).ceil() as usize).max(1 + usize::from(is_hex));
        let step = 1.0 / (frame.scale * samples as f32);
        let position =
            |axis: usize, index: usize| frame.bounds.min[axis] + (index as f32 + 0.5) * step;
        pixels.data_mut().par_chunks_mut(4 * width as usize).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.chunks_exact_mut(4).enumerate() {
                let mut sum = [0_u32; 4];
                for down in y * samples..(y + 1) * samples {
                    for across in x * samples..(x + 1) * samples {
                        let cell = self.map.moves.cell_at([position(0, across), position(1, down)]);
                        let colour = self.colour(cell);
                        sum = std::array::from_fn(|i| sum[i] + u32::from(colour[i]));
                    }
                }
                pixel.copy_from_slice(&sum.map(|total| (total / (samples * samples) as u32) as u8));
            }
        });
        Some(Shape::Image { at: frame.corner, pixels })
    }

    fn keys(&self, request: &Request) -> Vec<Key> {
        let key = |(terrain, colours): (&Terrain, &[Colour; 2])| {
            let price =
                terrain.cost.map_or("wall".into(), |cost| format!("cost {}", rounded(cost)));
            let name = &terrain.name;
            let label = if name.chars().count() == 1 { format!("'{name}'") } else { name.clone() };
            Key::new(colours[0], if label == price { label } else { format!("{label} {price}") })
        };
        let mut keys: Vec<_> = self.map.terrains.iter().zip(&self.colours).map(key).collect();
        if request.explored {
            let count = self.explored.iter().map(|word| word.count_ones() as usize).sum();
            let label = format!("{} explored", counted(count, "cell"));
            keys.insert(0, Key::new(palette::mix(FLOOR, EXPLORED, 55), label));
        }
        keys
    }
}

/// A cell's corners, clockwise.
fn corners(moves: Moves, cell: Cell) -> impl Iterator<Item = [f32; 2]> {
    const TIP: f32 = 0.577_350_26;
    const SIDE: f32 = TIP / 2.0;
    let offsets: &[[f32; 2]] = match moves {
        Moves::Hex(HexLayout::OddRows | HexLayout::EvenRows) => {
            &[[0.0, -TIP], [0.5, -SIDE], [0.5, SIDE], [0.0, TIP], [-0.5, SIDE], [-0.5, -SIDE]]
        }
        Moves::Hex(_) => {
            &[[-TIP, 0.0], [-SIDE, -0.5], [SIDE, -0.5], [TIP, 0.0], [SIDE, 0.5], [-SIDE, 0.5]]
        }
        _ => &[[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]],
    };
    let [x, y] = moves.center(cell);
    offsets.iter().map(move |[dx, dy]| [x + dx, y + dy])
}

fn square_lines(frame: &Frame) -> Vec<Vec<Pixel>> {
    let Bounds { min, max } = frame.bounds;
    let steps =
        |axis: usize| (0..=frame.bounds.size()[axis] as u32).map(move |i| min[axis] + i as f32);
    let columns = steps(0).map(|x| [[x, min[1]], [x, max[1]]]);
    let rows = steps(1).map(|y| [[min[0], y], [max[0], y]]);
    // A line through the middle of its pixels is sharp.
    let place = |point| frame.pixel(point).map(|value| value + 0.5);
    columns.chain(rows).map(|line| line.map(place).to_vec()).collect()
}

/// Walls are dark and passable terrain is light, whatever else a name suggests.
fn terrain_colours(terrains: &[Terrain]) -> impl Iterator<Item = Colour> {
    let (mut walls, mut tints) = (WALLS.into_iter().cycle(), TINTS.into_iter().cycle());
    terrains.iter().map(move |terrain| {
        let name = terrain.name.to_lowercase();
        let is_water = matches!(&*terrain.name, "~" | "W") || name.contains("water");
        let is_plain = matches!(&*name, "." | "0" | "floor" | "light" | "#ffffff" | "transparent");
        match (terrain.cost, palette::parse(&name)) {
            (None, _) if is_water => palette::DEEP_WATER,
            (None, _) if terrain.name == "T" => palette::TREES,
            (None, Some(own)) => palette::mix(own, WALLS[0], 70),
            (None, None) => walls.next().unwrap_or(WALLS[0]),
            _ if is_plain => FLOOR,
            _ if is_water => palette::WATER,
            (_, Some(own)) => palette::mix(own, PAPER, 45),
            (_, None) => tints.next().unwrap_or(FLOOR),
        }
    })
}
