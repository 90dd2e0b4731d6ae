//! Pictures of maps and paths. A map is turned into [`Shape`]s once; each file format renders those.

mod backdrop;
mod film;
mod frame;
mod gif;
mod grid;
mod legend;
mod mesh;
mod network;
pub mod palette;
mod panel;
mod png;
mod rulers;
mod shape;
mod storeys;
mod svg;
mod trips;

use std::path::Path;

use anyhow::Result;
use wayfare::Footprint;

use crate::args::PictureArgs;
pub use film::{Figure, Film};
use frame::Bounds;
pub use grid::draw_grid;
pub use legend::Key;
pub use mesh::{Arrow, Facet, MeshView, draw_mesh};
pub use network::{Network, Stop};
use panel::Panel;
use shape::{Pixel, Shape};
pub use trips::Trip;

/// In pixels, the longer side of a 2D map in a film.
const FILM_SIDE: u32 = 640;

/// What a picture should show besides the map.
pub struct Request {
    /// The map's name.
    pub title: String,
    /// A summary of the trips.
    pub caption: String,
    pub trips: Vec<Trip>,
    /// Waypoints that lie in the map. The trips are then on those.
    pub network: Option<Network>,
    /// Whether to show what the search for the first trip explored.
    pub explored: bool,
    /// Whether to show only the trips' surroundings.
    pub zoom: bool,
    /// Two corners of the only part to show.
    pub crop: Option<[[f32; 2]; 2]>,
    /// The map's longer side in pixels, if the user chose it.
    pub size: Option<u32>,
    /// What has been carved out of the map, if the map does not show that itself.
    pub obstacles: Vec<Footprint<3>>,
    /// For the backdrop of a film, which is smaller and plainer: what the film's colours mean.
    pub film_keys: Option<Vec<Key>>,
}

impl Request {
    /// The map alone.
    pub fn new(map: &Path, args: &PictureArgs) -> Self {
        Self {
            title: map.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            caption: String::new(),
            trips: Vec::new(),
            network: None,
            explored: false,
            zoom: false,
            crop: args.crop,
            size: args.picture_size,
            obstacles: Vec::new(),
            film_keys: None,
        }
    }

    pub fn add_obstacles<'a, const D: usize>(
        &mut self,
        all: impl Iterator<Item = &'a Footprint<D>>,
    ) {
        self.obstacles.extend(all.map(|own| Footprint::new(own.outline().clone(), own.heights())));
    }

    /// In a film, waypoints must not be taken for agents.
    fn network_colour(&self) -> palette::Colour {
        if self.is_film() { palette::LEVEL_WALL } else { palette::LINK }
    }

    pub fn is_film(&self) -> bool {
        self.film_keys.is_some()
    }

    /// The trips, `width` pixels wide, over the network's links and under its waypoints.
    fn overlay(
        &self,
        width: f32,
        place: impl Fn([f32; 3]) -> Pixel + Copy,
        is_here: impl Fn([f32; 3]) -> bool + Copy,
    ) -> Vec<Shape> {
        let [links, stops] = self
            .network
            .as_ref()
            .map(|all| all.draw(self.network_colour(), place, is_here))
            .unwrap_or_default();
        links
            .into_iter()
            .chain(trips::draw(&self.trips, width, place, is_here))
            .chain(stops)
            .collect()
    }

    /// What to show of a map with these bounds, given the points of the trips.
    fn framing(&self, map: Option<Bounds>, trips: impl Iterator<Item = [f32; 2]>) -> Bounds {
        let map = map.unwrap_or(Bounds { min: [0.0; 2], max: [1.0; 2] });
        let shown = match Bounds::around(trips).filter(|_| self.zoom) {
            Some(near) => near.grown((near.longer_side() / 8.0).max(map.longer_side() / 100.0)),
            None => map,
        };
        let rounding = 1e-6 * shown.min[0].abs().max(shown.min[1].abs());
        shown.grown((shown.longer_side() / 50.0).max(rounding).max(0.01))
    }
}

/// Shapes in pixels, painted in order.
pub struct Picture {
    size: [u32; 2],
    shapes: Vec<Shape>,
    panels: Vec<Panel>,
    /// The top right corner of the caption.
    caption_end: Pixel,
}

impl Picture {
    /// The bytes of a file with this extension: `svg`, or else PNG.
    pub fn encode(&self, extension: &str) -> Result<Vec<u8>> {
        if extension == "svg" { Ok(svg::render(self)?.into_bytes()) } else { png::render(self) }
    }
}
