//! Tiled's maps: <https://doc.mapeditor.org/en/stable/reference/tmx-map-format/>.

mod data;
mod document;
mod library;
mod shapes;
mod xml;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use wayfare::grid::Cell;

use super::hints::Words;
use super::lattice::{Lattice, Orientation, Tiling, Window, check_tile_count};
use super::marks::{Mark, Way};
use super::outline::{Point, add, subtract};
use super::sheet::{Content, Form, Patch};
use super::{ReadOptions, TileMap};
use crate::grids::Stagger;
use crate::text::quote;
use crate::{Error, Files, Result};
use data::Data;
use document::{Layer, Map, Object, class_of};
use library::{ID_BITS, Library, Tilesets};

pub(super) fn parse(
    text: &str,
    files: &dyn Files,
    folder: &Path,
    options: &ReadOptions,
) -> Result<TileMap> {
    let map: Map = document::parse(text)?;
    let mut layers = Vec::new();
    flatten(&map.layers, &Placed::default(), &mut layers);
    options.check_layers(
        &layers.iter().filter_map(|layer| layer.names().last()).collect::<Vec<_>>(),
    )?;
    let mut builder = Builder::new(&map, files, folder, &layers)?;
    layers.retain(|placed| options.includes(placed.names()));
    let patches = layers
        .iter()
        .filter_map(|placed| placed.lineage.last())
        .flat_map(|layer| patches(&map, layer));
    check_tile_count(patches.filter_map(|(first, size, _)| Window::new(first, size).ok()))?;
    for placed in &layers {
        let name = quote(placed.names().last().unwrap_or(""));
        builder.add(placed).map_err(|error| match error.file() {
            Some(_) => error,
            None => Error::new(format!("layer {name}: {error}")),
        })?;
    }
    let Builder { tiling, content, missing, .. } = builder;
    let (first, size) = match painted_area(&content).filter(|_| map.infinite) {
        Some([first, last]) => (first, [0, 1].map(|axis| last[axis].abs_diff(first[axis]) + 1)),
        None => ([0, 0], [map.width, map.height]),
    };
    let extent = vec![Window::new(first, size)?];
    let (lattice, cost_property) = (Lattice::new(tiling, &extent)?, options.cost_property.clone());
    Ok(TileMap { lattice, extent, content, cost_property, notes: Vec::new(), missing })
}

/// A layer's rectangles of tiles: the first cell, the size and the tiles of each.
fn patches<'a>(
    map: &Map,
    layer: &'a Layer,
) -> impl Iterator<Item = (Cell, [u32; 2], &'a Data)> + use<'a> {
    let size = [layer.width.unwrap_or(map.width), layer.height.unwrap_or(map.height)];
    let whole = layer.data.as_ref().filter(|_| !map.infinite).map(|data| ([0, 0], size, data));
    let chunks = layer.chunks.iter().map(|c| ([c.x, c.y], [c.width, c.height], &c.data));
    whole.into_iter().chain(chunks)
}

/// The first and the last cell of the box round all tiles. Chunks are padded, so their own box would
/// depend on how the map was saved.
fn painted_area(content: &Content) -> Option<[Cell; 2]> {
    let mut area = None;
    content.for_each_tile(|[x, y], _| {
        let [first, last] = area.unwrap_or([[x, y]; 2]);
        area = Some([[first[0].min(x), first[1].min(y)], [last[0].max(x), last[1].max(y)]]);
    });
    area
}

fn tiling(map: &Map) -> Result<Tiling> {
    let columns = map.staggeraxis.as_deref() == Some("x");
    let stagger = Stagger { columns, even: map.staggerindex.as_deref() == Some("even") };
    let orientation = match &*map.orientation {
        // An oblique map is only drawn skewed.
        "orthogonal" | "oblique" => Orientation::Orthogonal,
        "isometric" => Orientation::Isometric,
        "staggered" => Orientation::Staggered(stagger),
        "hexagonal" => Orientation::Hexagonal(stagger, map.hexsidelength.into()),
        other => return Err(Error::new(format!("the orientation {} is unknown", quote(other)))),
    };
    if map.tilewidth == 0 || map.tileheight == 0 {
        return Err(Error::new("tilewidth and tileheight must be at least 1"));
    }
    Ok(Tiling { orientation, tile: [map.tilewidth.into(), map.tileheight.into()] })
}

/// A layer after the groups that it is in.
#[derive(Clone, Default)]
struct Placed<'a> {
    lineage: Vec<&'a Layer>,
    offset: Point,
}

impl<'a> Placed<'a> {
    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.lineage.iter().map(|layer| &*layer.name)
    }

    /// All marks of a piece with these of its `own`, whose properties override the layers'. Kinds add up.
    fn marks(&self, own: impl Iterator<Item = Mark>) -> Vec<Mark> {
        let own: Vec<_> = own.collect();
        let is_overridden = |mark: &Mark| {
            let is_alike = |own: &Mark| own.way == Way::Property && own.name == mark.name;
            mark.way == Way::Property
                && own.iter().any(is_alike)
                && !Words::of(&mark.name).mean_kind()
        };
        let inherited = self.lineage.iter().flat_map(|layer| {
            let class = class_of([&layer.class]).map(|class| Mark::new(Way::Class, class));
            [Mark::new(Way::Layer, &layer.name)]
                .into_iter()
                .chain(class)
                .chain(layer.properties.marks())
        });
        let mut marks: Vec<_> = inherited.filter(|mark| !is_overridden(mark)).collect();
        marks.extend(own);
        marks
    }
}

fn flatten<'a>(layers: &'a [Layer], group: &Placed<'a>, all: &mut Vec<Placed<'a>>) {
    for layer in layers {
        let mut placed = group.clone();
        placed.lineage.push(layer);
        placed.offset = add(group.offset, [layer.offsetx, layer.offsety]);
        all.push(placed.clone());
        flatten(&layer.layers, &placed, all);
    }
}

struct Builder<'a> {
    map: &'a Map,
    folder: &'a Path,
    tiling: Tiling,
    /// The least offset of a tile layer, whose cells are the map's.
    base: Point,
    library: Library<'a>,
    tilesets: Tilesets,
    content: Content,
    missing: Option<PathBuf>,
}

impl<'a> Builder<'a> {
    fn new(
        map: &'a Map,
        files: &'a dyn Files,
        folder: &'a Path,
        layers: &[Placed],
    ) -> Result<Self> {
        let has_tiles = |layer: &&Layer| layer.data.is_some() || !layer.chunks.is_empty();
        let tiled = layers.iter().filter(|placed| placed.lineage.last().is_some_and(has_tiles));
        let size = |[x, y]: &Point| x.abs() + y.abs();
        let least = tiled.map(|placed| placed.offset).min_by(|a, b| size(a).total_cmp(&size(b)));
        let base = least.unwrap_or([0.0; 2]);
        let mut library = Library::new(files);
        let (tiling, tilesets) = (tiling(map)?, library.tilesets(&map.tilesets, folder)?);
        Ok(Self {
            map,
            folder,
            tiling,
            base,
            library,
            tilesets,
            content: Content::default(),
            missing: None,
        })
    }

    fn add(&mut self, placed: &Placed) -> Result<()> {
        let Some(layer) = placed.lineage.last() else { return Ok(()) };
        let mut pieces = HashMap::from([(0, 0)]);
        for (first, size, data) in patches(self.map, layer) {
            let window = Window::new(self.shifted(first, placed), size)?;
            self.add_tiles(placed, window, data, &mut pieces)?;
        }
        layer.objects.iter().try_for_each(|object| self.add_object(placed, object))
    }

    /// Only on an orthogonal map does an offset move tiles to other cells; on the others, authors
    /// use it to show height.
    fn shifted(&self, cell: Cell, placed: &Placed) -> Cell {
        let Orientation::Orthogonal = self.tiling.orientation else { return cell };
        let offset = subtract(placed.offset, self.base);
        let cells = |axis: usize| (offset[axis] / self.tiling.tile[axis]).round_ties_even() as i32;
        [0, 1].map(|axis| cell[axis].saturating_add(cells(axis)))
    }

    /// `pieces` holds the layer's piece for each tile ID seen so far.
    fn add_tiles(
        &mut self,
        placed: &Placed,
        window: Window,
        data: &Data,
        pieces: &mut HashMap<u32, u32>,
    ) -> Result<()> {
        let mut tiles =
            data::decode(data, placed.lineage[placed.lineage.len() - 1], window.area())?;
        for run in tiles.chunk_by_mut(|a, b| a == b) {
            let gid = if run[0] & ID_BITS == 0 { 0 } else { run[0] };
            run.fill(*pieces.entry(gid).or_insert_with(|| {
                let tile = self.tilesets.tile(gid);
                self.missing = self.missing.take().or_else(|| tile.missing.clone());
                let id = Mark::new(Way::Tile, &(gid & ID_BITS).to_string());
                let marks = placed.marks(tile.marks().chain([id]));
                self.content.add(marks, shapes::of_tile(&tile, gid, &self.tiling))
            }));
        }
        self.content.place(Patch { window, tiles });
        Ok(())
    }

    fn add_object(&mut self, placed: &Placed, object: &Object) -> Result<()> {
        let tile = self.library.tile_of(object, &self.tilesets, self.folder)?;
        self.missing = self.missing.take().or_else(|| tile.as_ref()?.missing.clone());
        let object = self.library.complete(object, self.folder)?;
        let outlines = shapes::of_object(&object, tile.as_ref(), &self.tiling);
        if outlines.is_empty() {
            return Ok(());
        }
        let offset = subtract(placed.offset, self.base);
        let outlines = outlines.iter().map(|outline| outline.map(|point| add(point, offset)));
        // What the object says of itself overrides what its tile says.
        let mut own = tile.unwrap_or_default();
        own.properties = object.properties.over(&own.properties);
        own.class = class_of([&object.kind, &object.class]).cloned().or(own.class);
        let name = (!object.name.is_empty()).then(|| Mark::new(Way::Name, &object.name));
        self.content.add(placed.marks(own.marks().chain(name)), Form::Object(outlines.collect()));
        Ok(())
    }
}
