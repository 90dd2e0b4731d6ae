//! Calls the reader for each format, with the caller's options.

use std::path::Path;

use wasm_bindgen::JsValue;
use wayfare::bake::Surface;
use wayfare::grid::WALL;
use wayfare::navmesh::Level;
use wayfare::save;
use wayfare_import::grids::{self, Terrain, TerrainMap};
use wayfare_import::tiles::{Choices, Levels, ReadOptions, TileMap};
use wayfare_import::{Files, Format, Memory, levels, meshes, text, waypoints};
use wayfare_web_values::{Costs, Error, Fields, list, object};

pub enum Failure {
    Options(Error),
    File(wayfare_import::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Options(error)
    }
}

impl From<wayfare_import::Error> for Failure {
    fn from(error: wayfare_import::Error) -> Self {
        Self::File(error)
    }
}

type Result<T> = std::result::Result<T, Failure>;

pub struct Reader<'a> {
    pub files: &'a Memory,
    pub file: &'a Path,
    pub options: Fields,
}

impl Reader<'_> {
    pub fn read(&self) -> Result<JsValue> {
        let Self { files, file, .. } = *self;
        match Format::of(files, file)? {
            Format::TextGrid => {
                let prices = self.prices()?;
                let names: Vec<_> = prices.iter().map(|(name, _)| &**name).collect();
                self.priced(self.parse(|text| grids::parse_text_with(text, &names))?)
            }
            Format::Mask => self.priced(grids::parse_mask(&files.read(file)?)?),
            Format::Tiled => self.tiles(&TileMap::read_tiled_in(files, file, &self.part()?)?),
            Format::Ldtk => self.tiles(&TileMap::read_ldtk_in(files, file, &self.part()?)?),
            Format::Level2d => Ok(outlines(&self.parse(meshes::level::parse)?, 0.5, None)),
            Format::Mesh => {
                let level =
                    self.parse(|text| Ok(Level::from_tile(&meshes::mesh::parse(text)?)?))?;
                Ok(outlines(&level, 0.0, None))
            }
            Format::Level3d => self.level(),
            Format::Waypoints => graph(&self.parse(waypoints::parse)?),
            Format::Saved => Ok(object! { "type": "saved", "bytes": &*files.read(file)? }),
        }
    }

    fn parse<T>(&self, parse: impl FnOnce(&str) -> wayfare_import::Result<T>) -> Result<T> {
        Ok(text::parse_in(self.files, self.file, parse)?)
    }

    fn names(&self, option: &'static str) -> Result<Vec<String>> {
        Ok(self.options.or(option, Vec::new())?)
    }

    fn costs(&self) -> Result<Vec<(String, f32)>> {
        Ok(self.options.get::<Fields>("costs")?.entries()?)
    }

    /// Each terrain that has a cost, then each that is forbidden.
    fn prices(&self) -> Result<Vec<(String, Option<f32>)>> {
        let costs = self.costs()?.into_iter().map(|(name, cost)| (name, Some(cost)));
        Ok(costs.chain(self.names("forbid")?.into_iter().map(|name| (name, None))).collect())
    }

    fn priced(&self, mut map: TerrainMap) -> Result<JsValue> {
        for (name, cost) in self.prices()? {
            if !map.set_cost(&name, cost) {
                map.warnings.push(format!("the map has no terrain {}", text::quote(&name)));
            }
        }
        grid(map)
    }

    fn part(&self) -> Result<ReadOptions> {
        let levels = match self.options.get("ldtkLevel")? {
            level if self.options.or("world", false)? => Levels::World(level),
            level => level.map_or(Levels::First, Levels::Named),
        };
        let (layers, cost_property) = (self.names("layers")?, self.options.get("costProperty")?);
        Ok(ReadOptions { layers, levels, cost_property })
    }

    fn tiles(&self, tiles: &TileMap) -> Result<JsValue> {
        let choices = Choices {
            walls: self.names("walls")?,
            floor: self.names("floor")?,
            costs: self.costs()?,
            forbidden: self.names("forbid")?,
        };
        if !self.options.or("outlines", false)? {
            return grid(tiles.to_terrain(&choices)?);
        }
        let tiled = tiles.to_level(&choices)?;
        // Half a tile would close every corridor that is one tile wide.
        Ok(outlines(&tiled.level, tiled.tile_size / 4.0, Some(&tiled.ground)))
    }

    fn level(&self) -> Result<JsValue> {
        let (prices, costs) = (self.prices()?, self.costs()?);
        if costs.len() >= WALL.into() {
            return Err(Error::invalid("costs", "for at most 254 materials").into());
        }
        let surface = |(index, (name, cost)): (usize, (String, Option<f32>))| {
            (name, cost.map_or(Surface::Obstacle, |_| Surface::Ground(index as u8 + 1)))
        };
        let options = levels::Options {
            scale: self.options.or("scale", 1.0)?,
            z_up: self.options.or("zUp", false)?,
            materials: prices.into_iter().enumerate().map(surface).collect(),
        };
        let by_kind = Costs((1..WALL).zip(&costs).map(|(kind, (_, cost))| (kind, *cost)).collect());
        let level = levels::read_in(self.files, self.file, &options)?;
        Ok(object! { "type": "level", "level": &level, "costs": by_kind })
    }
}

fn grid(map: TerrainMap) -> Result<JsValue> {
    // Building it checks the size and the costs.
    map.to_grid()?;
    let (kinds, width, height) = (map.kinds(), map.width, map.height);
    let costs = (0..WALL).zip(&map.terrains).filter_map(|(kind, own)| Some((kind, own.cost?)));
    let grid = object! {
        "width": width, "height": height, "moves": map.moves, "kinds": &*kinds,
        "costs": Costs(costs.collect()), "fences": map.fences.as_flattened().as_flattened(),
    };
    Ok(object! {
        "type": "grid", "grid": grid, "origin": map.origin(), "terrains": terrains(&map),
        "notes": notes(&map),
    })
}

fn outlines(level: &Level, radius: f32, ground: Option<&TerrainMap>) -> JsValue {
    object! {
        "type": "outlines", "outlines": level, "radius": radius, "terrains": ground.map(terrains),
        "notes": ground.map(notes),
    }
}

fn terrains(map: &TerrainMap) -> JsValue {
    let terrain = |Terrain { name, cost, assumed }: &Terrain| {
        object! { "name": name, "cost": *cost, "assumed": *assumed }
    };
    list(map.terrains.iter().map(terrain))
}

fn notes(map: &TerrainMap) -> JsValue {
    list(map.warnings.iter().chain(&map.notes))
}

fn graph(file: &waypoints::WaypointFile) -> Result<JsValue> {
    let bytes = match file.dimensions() {
        Some(3) => save::to_bytes(&file.to_graph::<3>()?, ""),
        _ => save::to_bytes(&file.to_graph::<2>()?, ""),
    };
    let linked_in = file.linked_in.as_ref().map(|linked_in| {
        let options = serde_json::Value::from(linked_in.options.clone()).to_string();
        object! { "level": &linked_in.level, "options": js_sys::JSON::parse(&options).ok() }
    });
    Ok(object! {
        "type": "waypoints", "bytes": &*bytes, "linkKinds": list(&file.kinds()), "linkedIn": linked_in,
    })
}
