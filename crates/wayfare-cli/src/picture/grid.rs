//! Grids: cell by cell while cells can be told apart, and as an image beyond that.

use std::collections::BTreeMap;

use rayon::prelude::*;
use tiny_skia::Pixmap;
use wayfare::grid::{Cell, Moves};
use wayfare_import::grids::{Terrain, TerrainMap};

use super::frame::{Bounds, Frame};
use super::legend::{self, Key};
use super::palette::{self, Colour, EXPLORED, FLOOR, PAPER, TINTS, WALLS};
use super::panel::{Panel, View};
use super::shape::{Pixel, Shape, closed};
use super::{FILM_SIDE, Picture, Request};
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
    let frame = Frame::new(bounds, scale(bounds, map.moves, request));
    let [width, height] = bounds.size();
    let mut shapes = if frame.scale >= OUTLINED_FROM && width * height <= MOST_OUTLINED {
        canvas.polygons(window, &frame)
    } else {
        canvas.image(&frame).into_iter().collect()
    };
    shapes.push(canvas.fences(window, &frame));
    let panel = canvas.panel(frame, request);
    let place = |point| panel.pixel(point);
    let thinnest = (frame.size()[0].max(frame.size()[1]) / 450.0).clamp(2.0, 5.0);
    let width = (frame.scale / 5.0).clamp(thinnest, 8.0);
    let overlay = request.overlay(width, place, |_| true);
    // Markers may reach into the margin, but no line may run on over the legend.
    shapes.push(Shape::Clipped {
        at: [0.0; 2],
        size: frame.far_corner().map(|end| end + 9.0),
        shapes: overlay,
    });
    legend::finish(shapes, vec![panel], frame.far_corner(), canvas.keys(request), request)
}

/// Pixels a cell. Square cells get a whole number where they can, which keeps them crisp.
fn scale(bounds: Bounds, moves: Moves, request: &Request) -> f32 {
    let cells = bounds.longer_side();
    let is_hex = matches!(moves, Moves::Hex(_));
    match request.size {
        Some(pixels) => pixels as f32 / cells,
        None if request.is_film() => match FILM_SIDE as f32 / cells {
            scale @ 4.0.. => scale.round().min(LARGEST_CELL),
            scale => scale,
        },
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
        let colours = colours.map(|colour| [colour, palette::mix(colour, EXPLORED, 36)]).collect();
        let mut canvas = Self { map, colours, explored: vec![0; map.cells.len().div_ceil(64)] };
        for cell in explored {
            if let Some(index) = map.index(cell) {
                canvas.explored[index / 64] |= 1 << (index % 64);
            }
        }
        canvas
    }

    fn project(&self, point: [f32; 2]) -> [f32; 2] {
        project(self.map, point)
    }

    fn panel(&self, frame: Frame, request: &Request) -> Panel {
        let &TerrainMap { moves, numbering, isometric, .. } = self.map;
        let layout = TerrainMap { moves, numbering, isometric, ..TerrainMap::default() };
        let has_network = request.network.is_some();
        let project = move |point| project(&layout, in_plane(&layout, point, has_network));
        Panel { frame, view: View::Flat, project: Box::new(project) }
    }

    fn cell_at(&self, [x, y]: [f32; 2]) -> Cell {
        self.map.moves.cell_at(if self.map.isometric { [y + x / 2.0, y - x / 2.0] } else { [x, y] })
    }

    fn corners(&self, cell: Cell) -> impl Iterator<Item = [f32; 2]> {
        self.map.moves.corners(cell).map(|corner| self.project(corner))
    }

    /// Whether the cells are upright squares that fill a rectangle.
    fn is_chessboard(&self) -> bool {
        let has_outside = self.map.terrains.iter().any(|terrain| terrain.name == Terrain::OUTSIDE);
        !(has_outside || self.map.isometric || matches!(self.map.moves, Moves::Hex(_)))
    }

    fn cells_in(&self, [first, last]: Window) -> impl Iterator<Item = Cell> {
        let cells =
            (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| [x, y]));
        cells.filter(|&cell| self.colour(cell) != PAPER)
    }

    fn fences(&self, [first, last]: Window, frame: &Frame) -> Shape {
        let is_shown = |cell: &Cell| (0..2).all(|i| (first[i]..=last[i]).contains(&cell[i]));
        let line = |&fence: &[Cell; 2]| {
            self.map.fence_line(fence).map(|end| frame.pixel(self.project(end))).to_vec()
        };
        let lines = self.map.fences.iter().filter(|fence| fence.iter().all(is_shown)).map(line);
        Shape::solid(lines.collect(), WALLS[0], (frame.scale / 5.0).clamp(1.0, 6.0))
    }

    fn colour(&self, cell: Cell) -> Colour {
        let Some(index) = self.map.index(cell) else { return PAPER };
        self.colours[usize::from(self.map.cells[index])][usize::from(self.is_explored(index))]
    }

    fn is_explored(&self, index: usize) -> bool {
        (self.explored[index / 64] >> (index % 64)) & 1 == 1
    }

    /// The mean colour of some cells. One explored cell among many would not show in a mean.
    fn blend(&self, cells: impl Iterator<Item = Cell>) -> Colour {
        let (mut sum, mut count, mut explored) = ([0_u32; 4], 0, 0);
        cells.for_each(|cell| {
            let colour = self.colour(cell);
            sum = std::array::from_fn(|i| sum[i] + u32::from(colour[i]));
            count += 1;
            explored +=
                u32::from(self.map.index(cell).is_some_and(|index| self.is_explored(index)));
        });
        let mean = sum.map(|total| (total / count) as u8);
        if explored > 0 && 2 * explored < count { EXPLORED } else { mean }
    }

    fn window(&self, request: &Request) -> Window {
        let last = [self.map.width as i32 - 1, self.map.height as i32 - 1];
        let in_plane = |point| in_plane(self.map, point, request.network.is_some());
        let cell = |point| self.map.moves.cell_at(in_plane(point)).map(|value| value as f32);
        let on_trips = request.trips.iter().flat_map(|trip| trip.extent()).map(cell);
        let near = Bounds::around(on_trips).filter(|_| request.zoom);
        let near = near.map(|near| near.grown((near.longer_side() / 8.0).max(6.0)));
        let corners =
            |[[x0, y0], [x1, y1]]: [[f32; 2]; 2]| [[x0, y0], [x1, y0], [x0, y1], [x1, y1]];
        let crop = request
            .crop
            .and_then(|crop| Bounds::around(corners(crop).map(|[x, y]| cell([x, y, 0.0]))));
        let clamped =
            |point: [f32; 2]| [0, 1].map(|axis| (point[axis] as i32).clamp(0, last[axis]));
        near.or(crop).map_or([[0, 0], last], |shown| [shown.min, shown.max].map(clamped))
    }

    /// Two cells in from each corner cover both the shifted and the unshifted lines of hexes.
    fn bounds(&self, [first, last]: Window) -> Bounds {
        let shown = self.cells_in([first, last]).take_while(|_| self.map.isometric);
        if let Some(bounds) = Bounds::around(shown.flat_map(|cell| self.corners(cell))) {
            return bounds;
        }
        let lines = |axis: usize| {
            let (low, high) = (first[axis], last[axis]);
            [low, (low + 1).min(high), high]
        };
        let cells = lines(0).into_iter().flat_map(|x| lines(1).map(|y| [x, y]));
        Bounds::around(cells.flat_map(|cell| self.corners(cell))).expect("nine cells")
    }

    fn polygons(&self, window: Window, frame: &Frame) -> Vec<Shape> {
        let mut by_colour: BTreeMap<Colour, Vec<Vec<Pixel>>> = BTreeMap::new();
        for cell in self.cells_in(window) {
            let polygon = self.corners(cell).map(|corner| frame.pixel(corner));
            by_colour.entry(self.colour(cell)).or_default().push(polygon.collect());
        }
        let lines = if self.is_chessboard() {
            square_lines(frame)
        } else {
            by_colour.values().flatten().cloned().map(closed).collect()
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
                let under = |pixel: usize| pixel * samples..(pixel + 1) * samples;
                let cell = |across, down| self.cell_at([position(0, across), position(1, down)]);
                let cells =
                    under(y).flat_map(|down| under(x).map(move |across| cell(across, down)));
                pixel.copy_from_slice(&self.blend(cells));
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
        keys.retain(|key| key.colour != PAPER);
        if request.explored {
            let count = self.explored.iter().map(|word| word.count_ones() as usize).sum();
            let label = format!("{} explored", counted(count, "cell"));
            keys.insert(0, Key::new(palette::mix(FLOOR, EXPLORED, 36), label));
        }
        keys
    }
}

/// Where a point of the grid's plane is drawn: diamonds are twice as wide as high.
fn project(map: &TerrainMap, [x, y]: [f32; 2]) -> [f32; 2] {
    if map.isometric { [x - y, (x + y) / 2.0] } else { [x, y] }
}

/// A point is in the editor's cells, or else a position among waypoints.
fn in_plane(map: &TerrainMap, [x, y, _]: [f32; 3], has_network: bool) -> [f32; 2] {
    match map.origin().filter(|_| has_network) {
        Some([left, top]) => [x - left, y - top],
        None => map.to_plane([x, y]),
    }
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
            (None, _) if terrain.name == Terrain::OUTSIDE => PAPER,
            (None, _) if terrain.name == Terrain::OBSTACLE => palette::OBSTACLE,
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
