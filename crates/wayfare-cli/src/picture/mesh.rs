//! Navmeshes: a plan, or in 3D a plan for each storey and a view from the side.

use std::collections::BTreeMap;
use std::ops::Range;

use super::frame::{Bounds, Frame, MARGIN};
use super::legend::{self, Key};
use super::palette::{self, Colour, INK, LINES, LINK, WALLS};
use super::panel::{Panel, View};
use super::shape::{LETTER, Pixel, Shape, arrows, closed};
use super::{FILM_SIDE, Picture, Request, backdrop, rulers, storeys, trips};
use crate::console::rounded;

/// A position with Y up. A 2D map's X and Y are its X and Z.
pub type Point = [f32; 3];

/// Beyond this many polygons in a plan, their edges would hide the floor.
const MOST_OUTLINED: usize = 12_000;

/// In pixels. A 3D picture has up to six panels.
const LARGEST_PANEL: u32 = 4096;

/// A convex polygon, wound from X towards Z.
pub struct Facet {
    pub outline: Vec<Point>,
    /// For each side, whether it ends the mesh.
    pub is_wall: Vec<bool>,
    pub colour: Colour,
}

impl Facet {
    pub(super) fn height(&self) -> f32 {
        self.outline.iter().map(|point| point[1]).sum::<f32>() / self.outline.len() as f32
    }

    pub(super) fn bounds(&self) -> Option<Bounds> {
        Bounds::around(self.outline.iter().copied().map(plan))
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = [Point; 2]> {
        self.outline.iter().zip(self.outline.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
    }

    fn walls(&self) -> impl Iterator<Item = [Point; 2]> {
        self.sides().zip(&self.is_wall).filter(|(_, is_wall)| **is_wall).map(|(side, _)| side)
    }
}

pub struct Arrow {
    pub ends: [Point; 2],
    pub one_way: bool,
}

/// All that is drawn of a navmesh.
#[derive(Default)]
pub struct MeshView {
    pub is_flat: bool,
    /// How far the mesh keeps from the real walls.
    pub radius: f32,
    pub facets: Vec<Facet>,
    pub links: Vec<Arrow>,
    pub keys: Vec<Key>,
    /// What the mesh was baked from, if that is at hand.
    pub level: Vec<[Point; 3]>,
}

pub(super) fn plan([x, _, z]: Point) -> [f32; 2] {
    [x, z]
}

/// Seen from above the corner of highest X and Z.
fn oblique([x, y, z]: Point) -> [f32; 2] {
    [0.82 * x - 0.57 * z, 0.29 * x + 0.41 * z - 0.87 * y]
}

pub fn draw_mesh(mut view: MeshView, request: &Request) -> Picture {
    let mut crop = request.crop.and_then(Bounds::around);
    if request.is_film() {
        let whole =
            Bounds::around(view.facets.iter().flat_map(|facet| &facet.outline).copied().map(plan));
        crop = crop.map(|crop| whole.map_or(crop, |whole| crop.within(whole.grown(view.radius))));
    }
    let crop = crop.map(|crop| request.framing(Some(crop), std::iter::empty()));
    let has_walls = view.is_flat && !view.facets.is_empty();
    let is_shown =
        |facet: &Facet| crop.zip(facet.bounds()).is_none_or(|(crop, own)| crop.touches(own));
    view.facets.retain(is_shown);
    view.facets.sort_by(|a, b| a.height().total_cmp(&b.height()));
    let painter = Painter { view: &view, request, has_walls };
    let bounds = crop.unwrap_or_else(|| painter.bounds(plan));
    let bands = storeys::bands(if view.is_flat { &[] } else { &view.facets }, bounds);
    let usual = match bands.len() {
        _ if request.is_film() && view.is_flat => FILM_SIDE,
        _ if request.is_film() => FILM_SIDE * 3 / 4,
        _ if view.is_flat && view.facets.len() > 3000 => 1800,
        _ if view.is_flat => 1024,
        1..=3 => 900,
        _ => 620,
    };
    let side =
        request.size.unwrap_or(usual).min(if view.is_flat { u32::MAX } else { LARGEST_PANEL })
            as f32;
    let mut layout = Layout::new(if bands.len() > 3 { 3 } else { 2 }, !view.is_flat);
    let (mut shapes, mut panels) = (Vec::new(), Vec::new());
    for band in &bands {
        let frame = layout.place(bounds, side);
        let panel = if view.is_flat {
            Panel { frame, view: View::Flat, project: Box::new(|[x, y, _]| [x, y]) }
        } else {
            let floor = painter.heights(band).map_or(band.start, |heights| heights.start);
            Panel { frame, view: View::Plan { band: band.clone(), floor }, project: Box::new(plan) }
        };
        shapes.push(frame.clip(painter.storey(&panel, band)));
        panels.push(panel);
        shapes.extend(rulers::draw(&frame, ['x', if view.is_flat { 'y' } else { 'z' }]));
        shapes.extend((!view.is_flat).then(|| heading(&frame, &painter.title(band))));
    }
    if !view.is_flat {
        let frame = layout.place(painter.bounds(oblique), side);
        let panel = Panel { frame, view: View::Side, project: Box::new(oblique) };
        shapes.extend([frame.clip(painter.side_view(&panel)), heading(&frame, "from the side")]);
        panels.push(panel);
    }
    let link_key = (!view.links.is_empty()).then(|| Key::new(LINK, "link"));
    legend::finish(
        shapes,
        panels,
        layout.far_corner,
        view.keys.into_iter().chain(link_key).collect(),
        request,
    )
}

fn heading(frame: &Frame, text: &str) -> Shape {
    Shape::text([frame.corner[0], frame.corner[1] - rulers::ROOM[1] - LETTER[1]], text, INK)
}

/// Puts panels in rows.
struct Layout {
    columns: usize,
    placed: usize,
    /// What a panel needs to its left and above it.
    room: Pixel,
    next: Pixel,
    far_corner: Pixel,
}

impl Layout {
    fn new(columns: usize, has_headings: bool) -> Self {
        let room = [rulers::ROOM[0], rulers::ROOM[1] + if has_headings { 26.0 } else { 0.0 }];
        Self { columns, placed: 0, room, next: [0.0; 2], far_corner: [0.0; 2] }
    }

    fn place(&mut self, bounds: Bounds, side: f32) -> Frame {
        const NARROWEST: f32 = 220.0;
        if self.placed.is_multiple_of(self.columns) {
            self.next = [0.0, self.far_corner[1]];
        }
        let corner = [0, 1].map(|axis| self.next[axis] + self.room[axis]);
        let frame = Frame { corner, ..Frame::new(bounds, side / bounds.longer_side()) };
        self.placed += 1;
        self.next[0] = frame.far_corner()[0].max(corner[0] + NARROWEST) + MARGIN;
        self.far_corner =
            [self.far_corner[0].max(self.next[0]), self.far_corner[1].max(frame.far_corner()[1])];
        frame
    }
}

struct Painter<'a> {
    view: &'a MeshView,
    request: &'a Request,
    /// Whether all that is not floor is wall.
    has_walls: bool,
}

impl Painter<'_> {
    fn lift(&self, [x, y, z]: [f32; 3]) -> Point {
        if self.view.is_flat { [x, 0.0, y] } else { [x, y, z] }
    }

    fn bounds(&self, project: fn(Point) -> [f32; 2]) -> Bounds {
        let corners = self.view.facets.iter().flat_map(|facet| facet.outline.iter().copied());
        let level = self.view.level.as_flattened().iter().copied();
        let corners = corners.chain(level.take_while(|_| self.view.facets.is_empty()));
        let stops = self.request.network.iter().flat_map(|network| &network.stops);
        let whole =
            Bounds::around(corners.chain(stops.map(|stop| self.lift(stop.position))).map(project));
        // Waypoints alone need room for their names.
        let room = if self.view.facets.is_empty() { 0.08 } else { 0.0 };
        let whole = whole.map(|bounds| bounds.grown(room * bounds.longer_side()));
        let on_trips = self.request.trips.iter().flat_map(trips::Trip::extent);
        self.request.framing(whole, on_trips.map(|point| project(self.lift(point))))
    }

    fn in_band(&self, band: &Range<f32>) -> &[Facet] {
        let below = |height: f32| self.view.facets.partition_point(|facet| facet.height() < height);
        &self.view.facets[below(band.start)..below(band.end)]
    }

    /// The lowest and the highest point of a band's floor.
    fn heights(&self, band: &Range<f32>) -> Option<Range<f32>> {
        let heights =
            self.in_band(band).iter().flat_map(|facet| &facet.outline).map(|point| point[1]);
        Some(heights.clone().reduce(f32::min)?..heights.reduce(f32::max)?)
    }

    fn title(&self, band: &Range<f32>) -> String {
        let tenths = |height: f32| rounded((height * 10.0).round() / 10.0);
        let words =
            |y: Range<f32>| format!("from above, y {} to {}", tenths(y.start), tenths(y.end));
        self.heights(band).map_or("from above".into(), words)
    }

    fn storey(&self, panel: &Panel, band: &Range<f32>) -> Vec<Shape> {
        let frame = &panel.frame;
        let place = |point| frame.pixel(plan(point));
        let ground = if self.has_walls { WALLS[0] } else { palette::EMPTY };
        let mut shapes = vec![Shape::rectangle(frame.corner, frame.far_corner(), ground)];
        let heights = self.heights(band).unwrap_or(band.clone());
        if !self.view.level.is_empty() {
            shapes.extend(backdrop::draw(&self.view.level, frame, heights));
        }
        let facets = self.in_band(band);
        if self.request.is_film() && self.has_walls {
            // Bodies reach up to the real walls, past the mesh on which their middles stay.
            let rim = facets.iter().flat_map(Facet::walls).map(|wall| wall.map(place).to_vec());
            shapes.push(Shape::solid(
                rim.collect(),
                palette::FLOOR,
                2.0 * self.view.radius * frame.scale,
            ));
        }
        let is_outlined = facets.len() <= MOST_OUTLINED && !self.request.is_film();
        shapes.extend(self.floor(facets, is_outlined, place));
        shapes.extend(panel.obstacles(&self.request.obstacles));
        let is_here = |point: Point| self.view.is_flat || band.contains(&point[1]);
        shapes.extend(self.links(|link| link.ends.into_iter().any(is_here), place));
        let lifted = |point| place(self.lift(point));
        shapes.extend(self.request.overlay(3.0, lifted, is_here));
        shapes
    }

    fn side_view(&self, panel: &Panel) -> Vec<Shape> {
        let place = |point| panel.pixel(point);
        let mut shapes = self.floor(&self.view.facets, false, place);
        shapes.extend(panel.obstacles(&self.request.obstacles));
        if self.view.facets.is_empty() {
            let wires = self.view.level.iter().map(|corners| closed(corners.map(place).to_vec()));
            shapes.push(Shape::solid(
                wires.take(MOST_OUTLINED).collect(),
                palette::LEVEL_WALL,
                1.0,
            ));
        }
        shapes.extend(self.links(|_| true, place));
        shapes.extend(self.request.overlay(3.0, place, |_| true));
        shapes
    }

    /// Paints from the bottom up, in slices of height, the lower ones darker.
    fn floor(
        &self,
        facets: &[Facet],
        outlined: bool,
        place: impl Fn(Point) -> Pixel + Copy,
    ) -> Vec<Shape> {
        const SLICES: f32 = 48.0;
        let [lowest, highest] = [self.view.facets.first(), self.view.facets.last()]
            .map(|facet| facet.map_or(0.0, Facet::height));
        let depth = |facet: &Facet| {
            ((highest - facet.height()) / (highest - lowest).max(4.0) * SLICES) as u32
        };
        let mut shapes = Vec::new();
        for slice in facets.chunk_by(|a, b| depth(a) == depth(b)) {
            let outline = |facet: &Facet| facet.outline.iter().copied().map(place).collect();
            let mut by_colour: BTreeMap<Colour, Vec<Vec<Pixel>>> = BTreeMap::new();
            for facet in slice {
                let colour = palette::mix(facet.colour, WALLS[0], depth(facet) * 2 / 5);
                by_colour.entry(colour).or_default().push(outline(facet));
            }
            shapes.extend(
                by_colour.into_iter().map(|(colour, polygons)| Shape::Fill { polygons, colour }),
            );
            if outlined {
                shapes.push(Shape::solid(
                    slice.iter().map(outline).map(closed).collect(),
                    LINES,
                    0.7,
                ));
            }
            if !self.view.is_flat {
                let walls =
                    slice.iter().flat_map(Facet::walls).map(|wall| wall.map(place).to_vec());
                shapes.push(Shape::solid(walls.collect(), WALLS[0], 1.0));
            }
        }
        shapes
    }

    fn links(
        &self,
        is_shown: impl Fn(&Arrow) -> bool,
        place: impl Fn(Point) -> Pixel + Copy,
    ) -> Vec<Shape> {
        let shown = self.view.links.iter().filter(|link| is_shown(link));
        let width = if self.view.links.len() > 40 { 1.0 } else { 2.0 };
        let ends = shown.clone().flat_map(|link| link.ends.map(place)).collect();
        let mut shapes =
            arrows(shown.map(|link| (link.ends.map(place), link.one_way)), LINK, width)
                .into_iter()
                .collect::<Vec<_>>();
        shapes.push(Shape::Discs { centres: ends, radius: 1.6 * width, colour: LINK });
        shapes
    }
}
