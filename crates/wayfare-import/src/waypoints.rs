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

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use wayfare::Kind;
use wayfare::waypoints::{Graph, Link, Waypoint};

use crate::text::{self, number, quote};
use crate::{Error, Result};

/// A file of waypoints. It keeps the keys that Wayfare does not use, and writes them back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct WaypointFile {
    /// The level whose walls the links avoid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub linked_in: Option<LinkedIn>,
    waypoints: Vec<FileWaypoint>,
    #[serde(default)]
    links: Vec<FileLink>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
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
struct FileWaypoint {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    position: Vec<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    enabled: Option<bool>,
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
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
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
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
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "each item must be a position, or an object with a \"position\"")]
    enum Item {
        Position(Vec<f64>),
        Waypoint(FileWaypoint),
    }
    if !text.trim_start().starts_with('[') {
        return Ok(serde_json::from_str(text)?);
    }
    let waypoints = serde_json::from_str::<Vec<Item>>(text)?.into_iter().map(|item| match item {
        Item::Position(position) => FileWaypoint { position, ..FileWaypoint::default() },
        Item::Waypoint(waypoint) => waypoint,
    });
    Ok(WaypointFile { waypoints: waypoints.collect(), ..WaypointFile::default() })
}

/// Parses rows that each hold a position of so many `dimensions`. A name may follow it or, in
/// every row, come first.
pub fn parse_rows(text: &str, dimensions: usize) -> Result<WaypointFile> {
    let mut file = WaypointFile::default();
    let (mut fields, mut name_first) = (Vec::new(), None);
    for (line, row) in text::lines(text) {
        text::split_fields(text::without_comment(row), &mut fields);
        if file.waypoints.is_empty() && fields.iter().all(|field| number(field).is_none()) {
            let x = fields.iter().position(|field| field.eq_ignore_ascii_case("x"));
            name_first = x.map(|column| column > 0).or(name_first);
        } else if let Some(first) = fields.first() {
            let name_first = *name_first.get_or_insert(number(first).is_none());
            let waypoint = row_waypoint(&fields, dimensions, name_first).ok_or_else(|| {
                let axes = if dimensions == 2 { "X,Y" } else { "X,Y,Z" };
                let form = if name_first {
                    format!("NAME,{axes}")
                } else {
                    format!("{axes} or {axes},NAME")
                };
                Error::at_line(line, format!("{} is no waypoint: write {form}", quote(row)))
            })?;
            file.waypoints.push(waypoint);
        }
    }
    Ok(file)
}

fn row_waypoint(fields: &[&str], dimensions: usize, name_first: bool) -> Option<FileWaypoint> {
    let (position, name) = if name_first {
        let words = 1 + fields[1..].iter().take_while(|field| number(field).is_none()).count();
        (&fields[words..], &fields[..words])
    } else {
        fields.split_at(fields.iter().take_while(|field| number(field).is_some()).count())
    };
    let position: Vec<f64> = position.iter().map(|field| number(field)).collect::<Option<_>>()?;
    let name = Some(name.join(" ")).filter(|name| !name.is_empty());
    (position.len() == dimensions).then(|| FileWaypoint {
        name,
        position,
        ..FileWaypoint::default()
    })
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

    /// The keys that have no meaning here, and so may be misspelt.
    pub fn unknown_keys(&self) -> BTreeSet<&String> {
        let on_waypoints = self.waypoints.iter().map(|waypoint| &waypoint.others);
        let all = on_waypoints.chain(self.links.iter().map(|link| &link.others));
        all.chain([&self.others]).flat_map(BTreeMap::keys).collect()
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

    /// Adds a waypoint with no name.
    pub fn add_waypoint(&mut self, position: &[f32]) {
        // Through its shortest spelling, 0.1 is written as that and not as 0.10000000149.
        let widen = |value: &f32| value.to_string().parse().unwrap_or(f64::NAN);
        let position = position.iter().map(widen).collect();
        self.waypoints.push(FileWaypoint { position, ..FileWaypoint::default() });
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
        let others =
            self.others.iter().map(|(key, value)| format!("  {}: {value}", Value::from(&**key)));
        let level = self.linked_in.as_ref().map(serde_json::to_string).transpose()?;
        let others = others.chain(level.map(|level| format!("  \"linked_in\": {level}")));
        let lists = [list("waypoints", &self.waypoints)?, list("links", &self.links)?];
        Ok(format!("{{\n{}\n}}\n", others.chain(lists).collect::<Vec<_>>().join(",\n")))
    }
}
