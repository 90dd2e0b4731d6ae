//! Tiled's files, in the shape of its JSON format. XML is brought into that shape first.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::data::Data;
use super::xml;
use crate::error::EMPTY;
use crate::tiles::marks::{Mark, Way};
use crate::{Error, Result};

/// Parses a map, a tileset or a template, in either format.
pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    match text.trim_start().chars().next() {
        Some('<') => Ok(serde_json::from_value(xml::to_json(text)?)?),
        Some('{') => Ok(serde_json::from_str(text)?),
        Some(_) => Err(Error::new("it is neither XML nor JSON, so it is not from Tiled")),
        None => Err(Error::new(EMPTY)),
    }
}

#[derive(Deserialize)]
pub(super) struct Map {
    pub orientation: String,
    #[serde(default)]
    pub width: u32,
    #[serde(default)]
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub hexsidelength: u32,
    pub staggeraxis: Option<String>,
    pub staggerindex: Option<String>,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    #[serde(default)]
    pub layers: Vec<Layer>,
}

/// A tile layer, an object layer, an image layer or a group.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub encoding: String,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

/// What an object leaves out comes from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub template: Option<PathBuf>,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: Properties,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub capsule: bool,
    pub text: Option<Value>,
    pub polygon: Option<Vec<Offset>>,
    pub polyline: Option<Vec<Offset>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub(super) struct Offset {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
pub(super) struct Template {
    pub object: Object,
    pub tileset: Option<Tileset>,
    /// Where XML puts the one tileset.
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    pub source: Option<PathBuf>,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Offset,
    pub objectalignment: String,
    pub tilerendersize: String,
    pub tiles: Tiles,
    /// Where files before Tiled 1.2 keep the tiles' properties.
    pub tileproperties: BTreeMap<String, Properties>,
    pub wangsets: Vec<WangSet>,
    /// What came before Wang sets.
    pub terrains: Vec<Named>,
}

/// Files before Tiled 1.2 key tiles by their ID.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a tileset's tiles are malformed")]
pub(super) enum Tiles {
    Listed(Vec<Tile>),
    Keyed(BTreeMap<String, Tile>),
}

impl Default for Tiles {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub properties: Properties,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    pub objectgroup: Shapes,
    /// For each corner, an index into the tileset's terrains, or -1.
    pub terrain: Vec<i64>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Shapes {
    pub objects: Vec<Object>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct WangSet {
    pub colors: Vec<Named>,
    pub wangtiles: Vec<WangTile>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct WangTile {
    pub tileid: u32,
    /// For each edge and corner, a colour counted from 1, or 0.
    pub wangid: Vec<i64>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Named {
    pub name: String,
    pub properties: Properties,
}

/// Names with their values as text. The members of a property that is a class count as properties.
#[derive(Clone, Default, Deserialize)]
#[serde(from = "Value")]
pub(super) struct Properties(BTreeMap<String, String>);

impl From<Value> for Properties {
    fn from(value: Value) -> Self {
        let mut properties = Self::default();
        properties.add_all(&value);
        properties
    }
}

impl Properties {
    /// Takes a list of names and values or, as before Tiled 1.2 and within classes, a map.
    fn add_all(&mut self, all: &Value) {
        let listed = all.as_array().into_iter().flatten();
        let listed = listed.filter_map(|entry| Some((entry["name"].as_str()?, &entry["value"])));
        let keyed = all.as_object().into_iter().flatten().map(|(name, value)| (&**name, value));
        for (name, value) in listed.chain(keyed) {
            match value {
                Value::Array(_) | Value::Object(_) => self.add_all(value),
                Value::String(text) => drop(self.0.insert(name.to_owned(), text.clone())),
                other => drop(self.0.insert(name.to_owned(), other.to_string())),
            }
        }
    }

    /// These properties, and those of `base` that they do not override.
    pub fn over(&self, base: &Self) -> Self {
        Self(
            base.0
                .iter()
                .chain(&self.0)
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect(),
        )
    }

    pub fn marks(&self) -> impl Iterator<Item = Mark> {
        self.0.iter().map(|(name, value)| Mark::with_value(Way::Property, name, value))
    }
}

/// The first of these names that is set. Tiled 1.9 wrote `class` where other versions write `type`.
pub(super) fn class_of<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<&'a String> {
    names.into_iter().find(|name| !name.is_empty())
}
