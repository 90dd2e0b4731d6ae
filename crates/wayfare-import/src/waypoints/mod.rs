//! Waypoint graphs as JSON, and waypoints alone as rows of numbers.
//!
//! ```
//! let file = wayfare_import::waypoints::parse(
//!     r#"{"waypoints": [{"name": "gate", "position": [0, 0]}, {"name": "well", "position": [4, 3]}],
//!         "links": [{"from": "gate", "to": "well"}]}"#,
//! )?;
//! assert_eq!(file.to_graph::<2>()?.find_path([0.0, 0.0], [4.0, 3.0])?.cost, 5.0);
//! # Ok::<(), wayfare_import::Error>(())
//! ```

mod rows;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use wayfare::Kind;
use wayfare::waypoints::{Graph, Link, Waypoint};

use crate::text::{self, quote};
use crate::{Error, Result};
pub use rows::parse_rows;

/// A file of waypoints. Unknown keys are refused, since a misspelt `one_way` would open a way in
/// silence. What a game keeps under `data` is written back to the letter.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WaypointFile {
    /// The level whose walls the links avoid.
    pub linked_in: Option<LinkedIn>,
    waypoints: Vec<FileWaypoint>,
    #[serde(default)]
    links: Vec<FileLink>,
    data: Option<Box<RawValue>>,
}

/// The level that waypoints were linked in.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkedIn {
    /// Its file, relative to the folder of the waypoints' file.
    pub level: String,
    /// The command's options that shaped it, by their names without dashes in front.
    #[serde(default, skip_serializing_if = "serde_json::Map::is_empty")]
    pub options: serde_json::Map<String, Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a waypoint: {\"position\", ...}")]
struct FileWaypoint {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    position: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Box<RawValue>>,
}

impl FileWaypoint {
    fn at(position: Vec<f64>) -> Self {
        Self { position, ..Self::default() }
    }
}

/// How a link names a waypoint or its own kind.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "a link's from, to and kind must each be a name or a whole number")]
enum Label {
    Name(String),
    Number(usize),
}

impl Default for Label {
    fn default() -> Self {
        Self::Number(0)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a link: {\"from\", \"to\", ...}")]
struct FileLink {
    from: Label,
    to: Label,
    #[serde(skip_serializing_if = "Option::is_none")]
    one_way: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    enabled: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Box<RawValue>>,
}

impl FileLink {
    fn kind_name(&self) -> Option<String> {
        self.kind.as_ref().map(|kind| match kind {
            Label::Name(name) => name.clone(),
            Label::Number(number) => number.to_string(),
        })
    }
}

/// Reads a graph's JSON.
pub fn read(file: &Path) -> Result<WaypointFile> {
    text::parse_file(file, parse)
}

/// Parses a graph's JSON, or a bare list of positions or of waypoints.
pub fn parse(text: &str) -> Result<WaypointFile> {
    if !text.trim_start().starts_with('[') {
        return Ok(serde_json::from_str(text)?);
    }
    let waypoint = |(index, item): (usize, &RawValue)| {
        let read = match item.get() {
            item if item.starts_with('[') => serde_json::from_str(item).map(FileWaypoint::at),
            item => serde_json::from_str(item),
        };
        read.map_err(|error| Error::new(format!("waypoint {index}: {error} of that waypoint")))
    };
    let waypoints =
        serde_json::from_str::<Vec<&RawValue>>(text)?.into_iter().enumerate().map(waypoint);
    Ok(WaypointFile { waypoints: waypoints.collect::<Result<_>>()?, ..WaypointFile::default() })
}

impl WaypointFile {
    /// How many coordinates the first position has; `None` if there is none.
    pub fn dimensions(&self) -> Option<usize> {
        self.waypoints.first().map(|waypoint| waypoint.position.len())
    }

    /// The names of the links' kinds. The graph numbers them from 1; a link with no kind has 0.
    pub fn kinds(&self) -> Vec<String> {
        BTreeSet::from_iter(self.links.iter().filter_map(FileLink::kind_name)).into_iter().collect()
    }

    /// The graph, with its waypoints and links in the file's order.
    pub fn to_graph<const D: usize>(&self) -> Result<Graph<D>> {
        let waypoints = self.waypoints.iter().enumerate().map(|(index, waypoint)| {
            let FileWaypoint { name, position, tags, enabled, .. } = waypoint.clone();
            let count = position.len();
            let position: [f64; D] = position.try_into().map_err(|_| {
                Error::new(format!("waypoint {index} has {count} coordinates, not {D}"))
            })?;
            let (position, enabled) = (position.map(|value| value as f32), enabled != Some(false));
            Ok(Waypoint { position, name, tags, enabled })
        });
        Ok(Graph::from_parts(waypoints.collect::<Result<Vec<_>>>()?, self.indexed_links()?)?)
    }

    fn indexed_links(&self) -> Result<Vec<Link<usize>>> {
        let kinds = self.kinds();
        if kinds.len() > usize::from(Kind::MAX) {
            return Err(Error::new(format!("the links have over {} kinds", Kind::MAX)));
        }
        let named = self.waypoints.iter().enumerate();
        let indices: HashMap<&str, usize> = named
            .filter_map(|(index, waypoint)| Some((waypoint.name.as_deref()?, index)))
            .collect();
        let convert = |(number, link): (usize, &FileLink)| {
            let missing = |name| Error::new(format!("link {number}: there is no waypoint {name}"));
            let index = |end: &Label| match end {
                Label::Name(name) => {
                    indices.get(&**name).copied().ok_or_else(|| missing(quote(name)))
                }
                Label::Number(index) if *index < self.waypoints.len() => Ok(*index),
                Label::Number(index) => Err(missing(index.to_string())),
            };
            let kind = link.kind_name().and_then(|name| kinds.binary_search(&name).ok());
            Ok(Link {
                one_way: link.one_way == Some(true),
                cost: link.cost.map(|cost| cost as f32),
                kind: kind.map_or(0, |index| index as Kind + 1),
                enabled: link.enabled != Some(false),
                ..Link::new(index(&link.from)?, index(&link.to)?)
            })
        };
        self.links.iter().enumerate().map(convert).collect()
    }

    /// Adds a waypoint with no name at each position that has none yet.
    pub fn add_waypoints<'a>(&mut self, positions: impl IntoIterator<Item = &'a [f32]>) {
        let bits =
            |position: &[f64]| Vec::from_iter(position.iter().map(|&at| (at as f32).to_bits()));
        let mut taken: HashSet<_> = self.waypoints.iter().map(|old| bits(&old.position)).collect();
        // Through its shortest spelling, 0.1 is written as that and not as 0.10000000149.
        let widen = |value: &f32| value.to_string().parse().unwrap_or(f64::NAN);
        let positions = positions.into_iter().map(|at| Vec::from_iter(at.iter().map(widen)));
        self.waypoints.extend(positions.filter(|at| taken.insert(bits(at))).map(FileWaypoint::at));
    }

    /// Names each waypoint that has no name `w0`, `w1` and so on, skipping names that are taken.
    pub fn name_all(&mut self) {
        let taken: HashSet<_> = self.waypoints.iter().filter_map(|w| w.name.clone()).collect();
        let free =
            (0_usize..).map(|number| format!("w{number}")).filter(|name| !taken.contains(name));
        let unnamed = self.waypoints.iter_mut().filter(|waypoint| waypoint.name.is_none());
        unnamed.zip(free).for_each(|(waypoint, name)| waypoint.name = Some(name));
    }

    /// Adds a two-way link between the waypoints of these indices.
    pub fn add_link(&mut self, from: usize, to: usize) {
        let name = |index: usize| self.waypoints.get(index)?.name.clone();
        let [from, to] =
            [from, to].map(|index| name(index).map_or(Label::Number(index), Label::Name));
        self.links.push(FileLink { from, to, ..FileLink::default() });
    }

    /// The file's text, with a line for each waypoint and each link.
    pub fn to_json(&self) -> Result<String> {
        fn list<T: Serialize>(key: &str, items: &[T]) -> Result<String> {
            let line = |item| Ok(format!("\n    {}", serde_json::to_string(item)?));
            let lines = items.iter().map(line).collect::<Result<Vec<_>>>()?;
            Ok(format!("  \"{key}\": [{}\n  ]", lines.join(",")))
        }
        let data = self.data.iter().map(|data| format!("  \"data\": {data}"));
        let level = self.linked_in.as_ref().map(serde_json::to_string).transpose()?;
        let others = data.chain(level.map(|level| format!("  \"linked_in\": {level}")));
        let lists = [list("waypoints", &self.waypoints)?, list("links", &self.links)?];
        Ok(format!("{{\n{}\n}}\n", others.chain(lists).collect::<Vec<_>>().join(",\n")))
    }
}
