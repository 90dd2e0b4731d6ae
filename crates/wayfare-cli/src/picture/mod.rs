//! Pictures of maps and paths. A map is turned into [`Shape`]s once; each file format renders those.

mod frame;
mod grid;
mod legend;
mod palette;
mod png;
mod shape;
mod svg;
mod trips;

use std::path::Path;

use anyhow::Result;

use crate::args::PictureArgs;
pub use grid::draw_grid;
use shape::Shape;
pub use trips::Trip;

/// What a picture should show besides the map.
pub struct Request {
    /// The map's name.
    pub title: String,
    /// A summary of the trips.
    pub caption: String,
    pub trips: Vec<Trip>,
    /// Whether to show what the search for the first trip explored.
    pub explored: bool,
    /// Whether to show only the trips' surroundings.
    pub zoom: bool,
    /// The map's longer side in pixels, if the user chose it.
    pub size: Option<u32>,
}

impl Request {
    /// The map alone.
    pub fn new(map: &Path, args: &PictureArgs) -> Self {
        Self {
            title: map.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            caption: String::new(),
            trips: Vec::new(),
            explored: false,
            zoom: false,
            size: args.picture_size,
        }
    }
}

/// Shapes in pixels, painted in order.
pub struct Picture {
    size: [u32; 2],
    shapes: Vec<Shape>,
}

impl Picture {
    /// The bytes of a file with this extension: `svg`, or else PNG.
    pub fn encode(&self, extension: &str) -> Result<Vec<u8>> {
        if extension == "svg" { Ok(svg::render(self)?.into_bytes()) } else { png::render(self) }
    }
}
