//! The tilesets and templates that a map refers to.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::document::{self, Named, Object, Properties, Template, Tile, Tiles, Tileset, class_of};
use super::shapes;
use crate::tiles::lattice::{Orientation, Tiling};
use crate::tiles::marks::{Mark, Way};
use crate::tiles::outline::{Outline, Point};
use crate::{Error, Files, Result, text};

/// The bits of a global tile ID below its flip flags.
pub(super) const ID_BITS: u32 = 0x0fff_ffff;

/// What a tileset says about one tile.
#[derive(Clone, Default)]
pub(super) struct TileInfo {
    pub class: Option<String>,
    pub properties: Properties,
    pub terrains: Vec<String>,
    /// Collision shapes, from the top left of the tile's image.
    pub shapes: Vec<Outline>,
    pub size: Point,
    pub offset: Point,
    pub alignment: String,
    pub fills_cell: bool,
    /// Its tileset's file, if that is missing.
    pub missing: Option<PathBuf>,
}

impl TileInfo {
    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        let class = self.class.iter().map(|class| Mark::new(Way::Class, class));
        let shapes = (!self.shapes.is_empty()).then(|| Mark::new(Way::Shapes, "shapes"));
        let terrains = self.terrains.iter().map(|name| Mark::new(Way::Terrain, name));
        class.chain(shapes).chain(terrains).chain(self.properties.marks())
    }
}

#[derive(Default)]
struct LoadedTileset {
    /// For tiles that the tileset does not list.
    plain: TileInfo,
    tiles: HashMap<u32, TileInfo>,
}

/// The tilesets of one map or template, by their first global tile ID.
#[derive(Clone, Default)]
pub(super) struct Tilesets(BTreeMap<u32, Rc<LoadedTileset>>);

impl Tilesets {
    pub fn tile(&self, gid: u32) -> TileInfo {
        let id = gid & ID_BITS;
        let Some((first, tileset)) = self.0.range(..=id).next_back() else {
            return TileInfo::default();
        };
        tileset.tiles.get(&(id - first)).unwrap_or(&tileset.plain).clone()
    }
}

/// Reads each file once.
pub(super) struct Library<'f> {
    files: &'f dyn Files,
    tilesets: HashMap<PathBuf, Rc<LoadedTileset>>,
    templates: HashMap<PathBuf, Rc<Template>>,
}

impl<'f> Library<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        Self { files, tilesets: HashMap::new(), templates: HashMap::new() }
    }

    pub fn tilesets<'a>(
        &mut self,
        entries: impl IntoIterator<Item = &'a Tileset>,
        folder: &Path,
    ) -> Result<Tilesets> {
        let mut tilesets = Tilesets::default();
        for entry in entries {
            let tileset = match &entry.source {
                // The editor's built-in tilesets, such as the one for automapping, have no file.
                Some(source) if !source.to_string_lossy().starts_with(':') => {
                    self.external_tileset(folder.join(source))?
                }
                _ => Rc::new(self.load(entry, folder)?),
            };
            tilesets.0.insert(entry.firstgid, tileset);
        }
        Ok(tilesets)
    }

    fn external_tileset(&mut self, file: PathBuf) -> Result<Rc<LoadedTileset>> {
        if let Some(known) = self.tilesets.get(&file) {
            return Ok(known.clone());
        }
        let loaded = if self.files.has(&file) {
            let tileset = text::parse_in(self.files, &file, document::parse)?;
            self.load(&tileset, crate::tiles::folder(&file))?
        } else {
            let plain = TileInfo { missing: Some(file.clone()), ..TileInfo::default() };
            LoadedTileset { plain, ..LoadedTileset::default() }
        };
        Ok(self.tilesets.entry(file).or_insert(loaded.into()).clone())
    }

    fn template(&mut self, file: &Path) -> Result<Rc<Template>> {
        if let Some(known) = self.templates.get(file) {
            return Ok(known.clone());
        }
        if !self.files.has(file) {
            return Err(Error::new(format!("its template {} is missing", file.display())));
        }
        let template = Rc::new(text::parse_in(self.files, file, document::parse)?);
        Ok(self.templates.entry(file.to_owned()).or_insert(template).clone())
    }

    /// The object with what it takes from its template.
    pub fn complete(&mut self, object: &Object, folder: &Path) -> Result<Object> {
        let Some(file) = &object.template else { return Ok(object.clone()) };
        let base = &self.template(&folder.join(file))?.object;
        let has_shape = object.polygon.is_some()
            || object.polyline.is_some()
            || object.ellipse
            || object.capsule;
        let class = class_of([&object.kind, &object.class, &base.kind, &base.class]);
        Ok(Object {
            name: if object.name.is_empty() { &base.name } else { &object.name }.clone(),
            kind: class.cloned().unwrap_or_default(),
            properties: object.properties.over(&base.properties),
            x: object.x,
            y: object.y,
            width: object.width.or(base.width),
            height: object.height.or(base.height),
            rotation: object.rotation.or(base.rotation),
            gid: object.gid.or(base.gid),
            ..if has_shape { object } else { base }.clone()
        })
    }

    /// The tile that an object shows. A template's tile ID counts in the template's own tileset.
    pub fn tile_of(
        &mut self,
        object: &Object,
        own: &Tilesets,
        folder: &Path,
    ) -> Result<Option<TileInfo>> {
        let (None, Some(file)) = (object.gid, &object.template) else {
            return Ok(object.gid.map(|gid| own.tile(gid)));
        };
        let file = folder.join(file);
        let template = self.template(&file)?;
        let entries = template.tileset.iter().chain(&template.tilesets);
        let tilesets = self.tilesets(entries, crate::tiles::folder(&file))?;
        Ok(template.object.gid.map(|gid| tilesets.tile(gid)))
    }

    fn load(&mut self, tileset: &Tileset, folder: &Path) -> Result<LoadedTileset> {
        let plain = TileInfo {
            size: [tileset.tilewidth, tileset.tileheight],
            offset: [tileset.tileoffset.x, tileset.tileoffset.y],
            alignment: tileset.objectalignment.clone(),
            fills_cell: tileset.tilerendersize == "grid",
            ..TileInfo::default()
        };
        let mut tiles = HashMap::new();
        for (id, tile) in listed(&tileset.tiles) {
            let mut info = self.describe(tile, &plain, folder)?;
            add_terrains(&mut info, &tile.terrain, &tileset.terrains, 0);
            tiles.insert(id, info);
        }
        for (id, properties) in by_id(&tileset.tileproperties) {
            tiles.entry(id).or_insert_with(|| plain.clone()).properties = properties.clone();
        }
        for set in &tileset.wangsets {
            for tile in &set.wangtiles {
                let info = tiles.entry(tile.tileid).or_insert_with(|| plain.clone());
                add_terrains(info, &tile.wangid, &set.colors, 1);
            }
        }
        Ok(LoadedTileset { plain, tiles })
    }

    fn describe(&mut self, tile: &Tile, plain: &TileInfo, folder: &Path) -> Result<TileInfo> {
        let flat = Tiling { orientation: Orientation::Orthogonal, tile: plain.size };
        let mut shapes = Vec::new();
        for object in &tile.objectgroup.objects {
            shapes.extend(shapes::of_object(&self.complete(object, folder)?, None, &flat));
        }
        let own_size = [tile.width.or(tile.imagewidth), tile.height.or(tile.imageheight)];
        Ok(TileInfo {
            class: class_of([&tile.kind, &tile.class]).cloned(),
            properties: tile.properties.clone(),
            shapes,
            size: [0, 1].map(|axis| own_size[axis].unwrap_or(plain.size[axis])),
            ..plain.clone()
        })
    }
}

fn listed(tiles: &Tiles) -> Vec<(u32, &Tile)> {
    match tiles {
        Tiles::Listed(tiles) => tiles.iter().map(|tile| (tile.id, tile)).collect(),
        Tiles::Keyed(tiles) => by_id(tiles).collect(),
    }
}

fn by_id<T>(keyed: &BTreeMap<String, T>) -> impl Iterator<Item = (u32, &T)> {
    keyed.iter().filter_map(|(id, value)| Some((id.parse().ok()?, value)))
}

/// A tile is of each terrain that holds at least half of its corners and edges, and takes that
/// terrain's properties. `first` is the index of the first terrain; lower ones mean none.
fn add_terrains(tile: &mut TileInfo, indices: &[i64], terrains: &[Named], first: i64) {
    let painted = indices.iter().filter(|&&index| index >= first).count().max(4);
    for (index, terrain) in (first..).zip(terrains) {
        if 2 * indices.iter().filter(|&&found| found == index).count() >= painted {
            tile.terrains.push(terrain.name.clone());
            tile.properties = tile.properties.over(&terrain.properties);
        }
    }
}
